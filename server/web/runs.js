// The list of stored runs, a page at a time. Those under a prefix stand side by side.
import { element, make, on } from "./dom.js";
import { amount, moment, rate } from "./figures.js";
import { address, queryText, send } from "./service.js";
import { changed, only } from "./view.js";

// The options that the numbers of the list share with the report above it.
const SHARED = ["from", "to", "cost_ratio", "threshold", "positive", "transform", "direction"];
const MEASURES = [
  { field: "auroc", heading: "AUROC" },
  { field: "auprc", heading: "AUPRC" },
  { field: "log_loss", heading: "Log loss", lessIsBetter: true },
];
const [table, more] = [element("run-table"), element("more-runs")];

let pending = new AbortController();
let listed = [];

// Up to a name's last slash, or else up to the number that ends it.
const familyOf = (run) => (run.match(/^.*\/(?=.)/) ?? run.match(/^.*\D(?=\d+$)/) ?? [run])[0];

function measureCell(run, { field, heading, lessIsBetter }) {
  const value = run[field];
  const cell = make("td", {}, "n/a");
  cell.dataset.label = heading; // which a phone shows in place of the table's head
  if (typeof value !== "number") return cell;
  const beaten = (other) => (lessIsBetter ? other < value : other > value);
  const best = !listed.some((other) => typeof other[field] === "number" && beaten(other[field]));
  cell.replaceChildren(make(best && listed.length > 1 ? "strong" : "span", {}, rate(value)));
  if (!lessIsBetter) cell.append(make("meter", { value, ariaHidden: true }));
  return cell;
}

function rowOf(run, view, measures) {
  const target = changed(only(view, [...SHARED, "prefix", "step", "reference"]), { run: run.run });
  const link = make("a", { href: `#${queryText(target)}`, dir: "auto" }, run.run);
  if (run.run === view.get("run")) link.ariaCurrent = "page";
  const cells = run.error
    ? [make("td", { colSpan: measures.length, className: "error" }, run.error.detail)]
    : measures.map((measure) => measureCell(run, measure));
  return make(
    "tr",
    {},
    make("th", { scope: "row" }, link),
    ...cells,
    make("td", { className: measures.length ? "aside" : "" }, amount(run.rows)),
    make("td", { className: "aside" }, moment(new Date(run.updated))),
  );
}

function showTable(view, measures) {
  const headings = ["Run", ...measures.map(({ heading }) => heading), "Rows", "Updated"];
  const cells = headings.map((text) => make("th", { scope: "col" }, text));
  for (const cell of cells.slice(measures.length ? -2 : -1)) cell.className = "aside";
  table.tHead.replaceChildren(make("tr", {}, ...cells));
  table.tBodies[0].replaceChildren(...listed.map((run) => rowOf(run, view, measures)));
  table.hidden = listed.length === 0;
  element("no-runs").hidden = listed.length > 0;
}

async function offerReferences() {
  const { runs } = JSON.parse(await send(address("v1/runs", { limit: 1000 })));
  element("run-names").replaceChildren(...runs.map(({ run }) => new Option("", run)));
}

export function hideRuns() {
  pending.abort();
  element("runs").hidden = true;
  element("runs").ariaBusy = false;
}

// Calls fail(problem) if a page cannot be had.
export async function showRuns(view, fail, after) {
  pending.abort();
  pending = new AbortController();
  const section = element("runs");
  const prefix = view.get("prefix") ?? (view.get("run") ? familyOf(view.get("run")) : "");
  // Only under a prefix, since each number costs an evaluation.
  const measures = prefix ? MEASURES : [];
  const fields = measures.map(({ field }) => field).join(",");
  const query = changed(only(view, prefix ? SHARED : []), { prefix, fields, after: after ?? null });
  element("prefix").value = prefix;
  section.ariaBusy = true;
  try {
    const { runs, next } = JSON.parse(await send(address("v1/runs", query), pending));
    listed = after ? [...listed, ...runs] : runs;
    showTable(view, measures);
    section.hidden = listed.length === 0 && !prefix;
    more.hidden = next === null;
    more.onclick = () => showRuns(view, fail, next);
  } catch (problem) {
    const closedOrOff = problem.status === 403 || problem.status === 404;
    if (!closedOrOff) fail(problem);
  }
  section.ariaBusy = false;
}

export function onPrefix(listener, fail) {
  on("family", "submit", () => listener({ prefix: element("prefix").value }));
  element("reference").addEventListener("focus", () => offerReferences().catch(fail));
}
