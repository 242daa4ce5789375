// A card for each column, on which its role is chosen, and a row for each column of groups.
import { element } from "./dom.js";
import { itemsOf, listOf } from "./view.js";

const MOST_SUGGESTIONS = 100;
const copyOf = (template) => element(template).content.firstElementChild.cloneNode(true);
const ROLES = [...copyOf("column").querySelectorAll("option[value]:not([value=''])")].map(
  ({ value }) => value,
);

// The options of the other roles name one column, commas and all.
const LISTS = ["labels", "scores", "predictions", "groups"];

// By column name: {values, select, slice, by, where}.
const cards = new Map();
// The server's own choices are shown, but sent back only once the user has changed one.
let edited = false;
// Roles that have had a column, and so must be turned off by name.
const taken = new Set();

const suggestions = (values) =>
  values.slice(0, MOST_SUGGESTIONS).map((text) => new Option("", text));

function addCard(name, values = []) {
  const [card, slice] = [copyOf("column"), copyOf("slice")];
  const select = card.querySelector("select");
  const [by, where] = slice.querySelectorAll("input");
  card.querySelector(".name").textContent = slice.querySelector(".name").textContent = name;
  card.querySelector(".sample").textContent = values.slice(0, 4).join(", ");
  select.ariaLabel = name;
  where.ariaLabel = `Keep only rows whose ${name} is`;
  where.onfocus = () => element("values").replaceChildren(...suggestions(values));
  cards.set(name, { values, select, slice, by, where });
  element("columns").append(card);
}

export const namesIn = (role) =>
  [...cards].filter(([, { select }]) => select.value === role).map(([name]) => name);

function offerChoices() {
  element("classes").replaceChildren(...suggestions(cards.get(namesIn("labels")[0])?.values ?? []));
  element("slices").replaceChildren(...namesIn("groups").map((name) => cards.get(name).slice));
  const baseline = element("baseline");
  const [chosen, models] = [baseline.value, [...namesIn("scores"), ...namesIn("predictions")]];
  const options = models.map((name) => new Option(name, name, false, name === chosen));
  baseline.replaceChildren(baseline.options[0], ...options);
}

element("columns").addEventListener("change", () => {
  edited = true;
  offerChoices();
});

export function resetColumns(columns) {
  cards.clear();
  taken.clear();
  element("columns").replaceChildren();
  for (const [name, values] of columns) addCard(name, values);
}

function showRolesOf(report) {
  for (const list of report.querySelectorAll("[data-role]"))
    for (const { textContent: name } of list.querySelectorAll("code")) {
      const { role } = list.dataset;
      if (!cards.has(name)) addCard(name);
      if (!ROLES.includes(role)) continue;
      cards.get(name).select.value = role;
      taken.add(role);
    }
}

function showSlices(view, shown) {
  const groups = namesIn("groups");
  const by = view.has("by") ? itemsOf(view.getAll("by").join(",")) : groups;
  for (const name of groups) cards.get(name).by.checked = by.includes(name);
  if (groups.length > 0) shown.push("by");
  const kept = view.getAll("where").flatMap(itemsOf);
  const owners = kept.map((item) => groups.find((name) => item.startsWith(`${name}:`)));
  if (owners.includes(undefined) || new Set(owners).size < kept.length) return;
  for (const [i, name] of owners.entries())
    cards.get(name).where.value = kept[i].slice(name.length + 1);
  shown.push("where");
}

// Returns the keys of the view that the cards stand for. `report` may be missing.
export function showColumns(view, report) {
  for (const { select, where } of cards.values()) select.value = where.value = "";
  if (report) showRolesOf(report);
  const shown = [];
  for (const role of ROLES.filter((role) => view.has(role))) {
    const names = LISTS.includes(role) ? view.getAll(role).flatMap(itemsOf) : view.getAll(role);
    if (names[0] === "none") taken.add(role);
    else if (!names.every((name) => cards.has(name))) continue;
    for (const name of names) if (cards.has(name)) cards.get(name).select.value = role;
    shown.push(role);
  }
  edited = shown.length > 0;
  offerChoices();
  showSlices(view, shown);
  return shown;
}

export function addColumnsTo(view) {
  for (const role of edited ? ROLES : []) {
    const names = namesIn(role);
    if (names.length > 0) view.set(role, LISTS.includes(role) ? listOf(names) : names.join(","));
    else if (taken.has(role) && !view.has(role)) view.set(role, "none");
  }
  const groups = namesIn("groups").map((name) => ({ name, ...cards.get(name) }));
  const by = groups.filter(({ by }) => by.checked).map(({ name }) => name);
  if (by.length < groups.length) view.set("by", listOf(by) || "none");
  const kept = groups.filter(({ where }) => where.value !== "");
  if (kept.length > 0)
    view.set("where", listOf(kept.map(({ name, where }) => `${name}:${where.value}`)));
}
