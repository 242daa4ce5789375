// The form of options, and the view that it stands for. A control's name is its option's.
import { addColumnsTo, showColumns } from "./columns.js";
import { element, setValue } from "./dom.js";
import { only, RUN_KEYS, SOURCE_KEYS, without } from "./view.js";

const COSTS_IN_MONEY = ["miss_cost", "false_alarm_cost", "hit_cost"];
const form = element("settings");
const controls = new Map([...form.querySelectorAll("[name]")].map((input) => [input.name, input]));

// The keys that other parts of the page set.
const keptElsewhere = (view) =>
  view.has("run") ? [...SOURCE_KEYS, ...RUN_KEYS, "from", "to"] : SOURCE_KEYS;

function showOption(name, value) {
  const control = controls.get(name);
  if (control?.type !== "checkbox") return control && setValue(control, value);
  control.checked = control.value === value;
  return control.checked;
}

// `report` tells what the server chose by itself, and is missing until there is one.
export function showSettings(view, report) {
  form.reset();
  element("roles").hidden = view.has("run");
  element("positive").placeholder = report?.querySelector("#positive-class")?.textContent ?? "";
  const rest = without(view, [...keptElsewhere(view), "cut", ...showColumns(view, report)]);
  element("options").value = [...new Set(rest.keys())]
    .map((name) => [name, rest.getAll(name).join(",")])
    .filter(([name, value]) => !showOption(name, value))
    .map(([name, value]) => `${name}=${value.replace(/[%&]/g, encodeURIComponent)}`)
    .join("&");
}

export const showRatio = (ratio) => showOption("cost_ratio", ratio ?? "");

// A dragged cut is left behind, since new options call for a new recommendation.
export function viewOfSettings(before) {
  const view = only(before, keptElsewhere(before));
  for (const [name, value] of new FormData(form)) if (value.trim()) view.set(name, value.trim());
  addColumnsTo(view);
  if (COSTS_IN_MONEY.some((name) => (view.get(name) ?? "none") !== "none"))
    view.delete("cost_ratio");
  if (!view.has("compare")) view.delete("baseline");
  // Typed by hand, so a plus sign is one: 1e+3.
  const typed = new URLSearchParams(element("options").value.trim().replaceAll("+", "%2B"));
  for (const name of typed.keys()) view.set(name.trim(), typed.getAll(name).join(",").trim());
  return view;
}
