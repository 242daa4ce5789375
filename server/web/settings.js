// The form that says what each column holds, and the query that it stands for.

const MOST_SUGGESTIONS = 100;
const { columns, column, classes, positive, options, models, compare } = Object.fromEntries(
  [...document.querySelectorAll("#settings [id]")].map((element) => [element.id, element]),
);

// By column name: {values, select}.
const cards = new Map();

function addCard(name, values) {
  const card = column.content.cloneNode(true);
  card.querySelector(".name").textContent = name;
  card.querySelector(".sample").textContent = values.slice(0, 4).join(", ");
  const select = card.querySelector("select");
  select.setAttribute("aria-label", name);
  cards.set(name, { values, select });
  columns.append(card);
}

function namesIn(role) {
  return [...cards].filter(([, { select }]) => select.value === role).map(([name]) => name);
}

function offerChoices() {
  const labels = cards.get(namesIn("labels")[0])?.values ?? [];
  classes.replaceChildren(...labels.slice(0, MOST_SUGGESTIONS).map((text) => new Option("", text)));
  models.hidden = namesIn("scores").length < 2;
}

// The server's own choices are shown, but sent back only once the user has changed one.
let edited = false;

columns.addEventListener("change", () => {
  edited = true;
  offerChoices();
});

export function resetSettings(preview) {
  edited = false;
  cards.clear();
  columns.replaceChildren();
  positive.form.reset();
  positive.placeholder = "";
  for (const [name, values] of preview) addCard(name, values);
  offerChoices();
}

export function showColumnsOf(report) {
  for (const list of report.querySelectorAll("[data-role]"))
    for (const { textContent: name } of list.querySelectorAll("code")) {
      if (!cards.has(name)) addCard(name, []);
      cards.get(name).select.value = list.dataset.role === "ignored" ? "" : list.dataset.role;
    }
  offerChoices();
}

export function showPositiveOf(report) {
  positive.placeholder = report.querySelector("#positive-class")?.textContent ?? "";
}

export function isComparing() {
  return compare.checked && !models.hidden;
}

export function settingsQuery() {
  const query = new URLSearchParams();
  for (const { select } of edited || isComparing() ? cards.values() : [])
    if (select.value && !query.has(select.value)) query.set(select.value, namesIn(select.value));
  if (positive.value) query.set("positive", positive.value);
  // Typed by hand, so a plus sign is one: 1e+3.
  for (const [name, value] of new URLSearchParams(options.value.trim().replaceAll("+", "%2B")))
    query.set(name.trim(), value.trim());
  return query;
}
