// A stored run's range of time, and its plots over that range.
import { element, make, on, setValue } from "./dom.js";
import { address, send } from "./service.js";
import { changed, only, runPath } from "./view.js";

// The options that bear on a step's numbers.
const SHARED = `from to step window where by positive classes task transform direction ignore_label
  score_type prevalence threshold cost_ratio miss_cost false_alarm_cost hit_cost`.split(/\s+/);
const [range, from, to, step, reference] = ["range", "from", "to", "step", "reference"].map(element);

let pending = new AbortController();

const usualStep = (view) => (view.get("from") === "now-24h/h" ? "1h" : "1d");

// A value that came by the address joins those that the list offers.
function choose(select, value) {
  if (!setValue(select, value)) select.add(new Option(value, value, false, true));
}

export function showPeriod(view) {
  element("period").hidden = !view.has("run");
  const [start, end] = [view.get("from") ?? "", view.get("to") ?? ""];
  const dated = [setValue(from, start), setValue(to, end)].every(Boolean) && start + end !== "";
  choose(range, dated ? "dates" : start);
  element("dates").hidden = !dated;
  choose(step, view.get("step") ?? usualStep(view));
  reference.value = view.get("reference") ?? "";
}

function chartsOf(view, threshold) {
  const charts = [{}];
  if (threshold != null)
    charts.push({ threshold, fields: "metrics.recall,metrics.precision,metrics.alert_rate" });
  const reference = view.get("reference");
  if (reference) charts.push({ reference, fields: "drift.psi,drift.ks" });
  if (reference && threshold != null) charts.push({ reference, fields: "drift.regret" });
  return charts;
}

function captionOf({ threshold, reference, fields }) {
  if (fields === "drift.regret") return "Extra cost of that run’s threshold";
  if (reference) return `Drift of the scores from ${reference}`;
  return fields ? `At threshold ${threshold}` : "Quality";
}

async function figureOf(view, chart, signal) {
  const query = changed(only(view, SHARED), { ...chart, format: "svg" });
  if (!query.has("step")) query.set("step", usualStep(view));
  const grouped = element("report").querySelector("[data-role='groups']");
  if (grouped && !query.has("by")) query.set("by", "none");
  const figure = make("figure", {}, make("figcaption", {}, captionOf(chart)));
  try {
    // The server escaped all that is in it.
    const svg = await send(address(runPath(view.get("run")), query), { signal });
    figure.insertAdjacentHTML("beforeend", svg);
  } catch (problem) {
    figure.append(make("p", { className: "notice" }, problem.message));
  }
  return figure;
}

// `threshold` is the cut on the page, where there is one.
export async function showTrend(view, threshold) {
  pending.abort();
  pending = new AbortController();
  const charts = element("charts");
  element("trend").hidden = !view.has("run") || view.has("compare");
  if (element("trend").hidden) return charts.replaceChildren();
  charts.ariaBusy = true;
  const figures = chartsOf(view, threshold).map((chart) => figureOf(view, chart, pending.signal));
  charts.replaceChildren(...(await Promise.all(figures)));
  const steps = new Set([...charts.querySelectorAll(".step")].map((dot) => dot.getAttribute("cx")));
  const single = steps.size === 1 && !charts.querySelector("polyline, .notice");
  element("one-step").hidden = !single;
  charts.hidden = single && !view.has("reference");
  charts.ariaBusy = false;
}

// Each listener gets the changes to the view. A new range changes the report too.
export function onPeriod(changeRange, changeTrend) {
  on("range", "change", () => {
    element("dates").hidden = range.value !== "dates";
    if (range.value !== "dates") changeRange({ from: range.value, to: null });
  });
  on("period", "submit", () => changeRange({ from: from.value, to: to.value }));
  on("step", "change", () => changeTrend({ step: step.value }));
  on("drift", "submit", () => changeTrend({ reference: reference.value }));
}
