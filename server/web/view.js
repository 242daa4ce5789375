// A view is all that decides what the page shows: the server's options, and a few of the page's own.
// It is held as URLSearchParams and stands after the # of the address, which no server is sent.
import { queryText } from "./service.js";

export const SOURCE_KEYS = ["run", "file", "example"];
// For a stored run, these choose its trend and the runs beside it, and leave its report alone.
export const RUN_KEYS = ["step", "window", "reference", "prefix"];

export const viewInAddress = () => new URLSearchParams(location.hash.slice(1));

export function remember(view) {
  if (String(view) === String(viewInAddress())) return;
  history.pushState(null, "", `#${queryText(view)}`);
}

export const only = (view, keys) =>
  new URLSearchParams([...view].filter(([key]) => keys.includes(key)));

export const without = (view, keys) =>
  new URLSearchParams([...view].filter(([key]) => !keys.includes(key)));

// A change to null or "" removes the key.
export function changed(view, changes) {
  const next = new URLSearchParams(view);
  for (const [key, value] of Object.entries(changes))
    if (value === null || value === "") next.delete(key);
    else next.set(key, value);
  return next;
}

// The items of an option's list, in which \, is a comma.
export const itemsOf = (list) => list.split(/(?<!\\),/).map((item) => item.replaceAll("\\,", ","));
export const listOf = (items) => items.map((item) => item.replaceAll(",", "\\,")).join(",");

export const runPath = (run) => `v1/runs/${encodeURIComponent(run)}`;

// The call that gives a view's report.
export function callOf(view) {
  const [run, comparing] = [view.get("run"), view.has("compare")];
  const own = [...SOURCE_KEYS, "compare", "cut", "format", ...(run ? RUN_KEYS : [])];
  const query = without(view, own);
  if (view.has("cut")) query.set("at", [...view.getAll("at"), `threshold:${view.get("cut")}`]);
  if (run) return { path: runPath(run) + (comparing ? "/compare" : ""), query, comparing };
  return { path: comparing ? "v1/compare" : "v1/evaluate", query, comparing };
}
