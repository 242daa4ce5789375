// The decision for one binary model. The cut and the cost ratio each follow the other.
import { Cuts, callAlike } from "./cuts.js";
import { element, on } from "./dom.js";
import { amount, percent } from "./figures.js";
import { markCut, shareAlong } from "./marks.js";

const STRIDES = {
  Home: -Infinity,
  PageDown: -10,
  ArrowDown: -1,
  ArrowLeft: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageUp: 10,
  End: Infinity,
};
const [histogram, slider] = [element("histogram"), element("slider")];

let cuts = null;
let ratio = null;
let threshold = null; // null while the cut is the recommended one
let inUse = false; // the user named the threshold of `cuts.current`
let announce = () => {};

// Undefined until the server has answered, for a cut that did not come with the report.
const chosenCut = () =>
  threshold === null ? cuts.recommendedAt(ratio) : cuts.byThreshold.get(threshold);

export const chosenThreshold = () => cuts && (threshold ?? chosenCut()?.threshold);
export const isKnown = () => !cuts || (chosenCut() && cuts.cost(chosenCut(), ratio) !== null);

// No probability makes some cuts of saturated logits.
const nameOf = (cut) => String(cut.threshold ?? `logit ${cut.logit}`);

function write(texts) {
  for (const [id, text] of Object.entries(texts)) element(id).textContent = text;
}

function savingOf(cost) {
  const { current } = cuts;
  if (!current || cost === null) return "";
  const named = `${inUse ? "the threshold in use" : "the default"}, ${current.threshold}`;
  const basis = current.threshold === null ? "the predictions" : named;
  const before = cuts.cost(current, ratio);
  if (before === cost) return `The cost is the same as with ${basis}.`;
  if (before < cost) return `It costs ${amount(cost - before)} more than ${basis}.`;
  return `It saves ${amount(before - cost)} (${percent(1 - cost / before)}) against ${basis}.`;
}

function showOutcome(cut) {
  const cost = cut ? cuts.cost(cut, ratio) : null;
  for (const cell of element("decision").querySelectorAll("[data-count]"))
    cell.textContent = cut ? amount(cut[cell.dataset.count]) : "…";
  write({
    recall: cut ? percent(cut.recall) : "…",
    precision: cut ? percent(cut.precision) : "…",
    cost: cost === null ? "…" : amount(cost),
    saving: savingOf(cost),
  });
}

// `typing` is the control that must keep its text.
function show(typing) {
  const [cut, best] = [chosenCut(), cuts.recommendedAt(ratio)];
  const advised = threshold === null || (cut && callAlike(cut, best));
  const name = cut ? nameOf(cut) : String(threshold ?? "");
  write({
    heading: advised ? "Threshold to deploy" : "Your threshold",
    side: cuts.lower ? "below" : "above",
    best: best ? nameOf(best) : "",
  });
  element("better").hidden = advised;
  element("result").classList.toggle("own-cut", !advised);
  showOutcome(cut);
  markCut(element("result"), cut);

  if (typing !== "threshold") element("threshold").value = name;
  if (typing !== "ratio") element("ratio").value = ratio ?? "";
  if (typing !== "slider" && ratio !== null) slider.value = Math.log10(ratio);
  element("threshold").classList.toggle("long", name.length > 12);
  element("costs").hidden = ratio === null;
  slider.ariaValueText = ratio;
  histogram.ariaValueMin = cuts.ascending[0]?.threshold;
  histogram.ariaValueMax = cuts.ascending.at(-1)?.threshold;
  histogram.ariaValueNow = cut?.threshold;
  histogram.ariaValueText = cut
    ? `${name}: ${amount(cut.fn)} misses, ${amount(cut.fp)} false alarms`
    : name;
}

// Takes the histogram out of the report, if that has cuts to choose from.
export function showDecision(report, view) {
  const table = report.querySelector("#cuts");
  cuts = table && new Cuts(table);
  element("decision").hidden = !cuts;
  if (!cuts) return;
  histogram.replaceChildren(...report.querySelectorAll(".plot.histogram"));
  // The page says the rule, the outcome and the saving for its own cut, and has its own matrix.
  element("reasons").replaceChildren(...report.querySelectorAll(".advice p:nth-of-type(n + 4)"));
  for (const repeated of report.querySelectorAll(".advice, .plot.confusion")) repeated.remove();
  inUse = view.has("threshold");
  histogram.hidden = histogram.children.length === 0;
  ratio = cuts.ratio;
  threshold = view.has("cut") ? Number(view.get("cut")) : null;
  show(document.activeElement.id);
}

function setThreshold(value, typing) {
  threshold = value;
  show(typing);
  announce({ cut: threshold, cost_ratio: ratio });
}

function moveTo(cut) {
  if (cut.cost_ratio && !callAlike(cut, cuts.recommendedAt(ratio))) ratio = cut.cost_ratio;
  setThreshold(cut.threshold);
}

function setRatio(value, typing) {
  [ratio, threshold] = [value, null];
  show(typing);
  announce({ cut: null, cost_ratio: ratio });
}

function dragTo({ clientX }) {
  const frame = histogram.querySelector(".frame");
  const { left, width } = frame.getBoundingClientRect();
  const share = Math.min(Math.max((clientX - left) / width, 0), 1);
  const distance = (cut) => Math.abs(shareAlong(frame, "x", cut.threshold) - share);
  const nearest = cuts.ascending.reduce((a, b) => (distance(b) < distance(a) ? b : a));
  if (nearest.threshold !== threshold) moveTo(nearest);
}

function stepBy(event) {
  const { ascending } = cuts;
  const stride = STRIDES[event.key];
  if (!stride || event.altKey) return; // Alt with an arrow is Back or Forward
  event.preventDefault();
  const now = chosenThreshold() ?? ascending.at(-1).threshold;
  const ahead = ascending.filter((cut) => Math.sign(cut.threshold - now) === Math.sign(stride));
  if (stride < 0) ahead.reverse();
  const next = ahead[Math.min(Math.abs(stride), ahead.length) - 1];
  if (next) moveTo(next);
}

// Calls `listener` with the changes to the view, whenever the user moves the cut or the ratio.
export function onDecision(listener) {
  announce = listener;
  histogram.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    histogram.setPointerCapture(event.pointerId);
    if (event.pointerType !== "touch") dragTo(event); // a touch may be the start of a scroll
  });
  histogram.addEventListener("pointermove", (event) => {
    if (histogram.hasPointerCapture(event.pointerId)) dragTo(event);
  });
  histogram.addEventListener("pointerup", (event) => {
    if (event.pointerType === "touch") dragTo(event);
  });
  histogram.addEventListener("keydown", stepBy);
  on("slider", "input", () => setRatio(Number((10 ** slider.value).toPrecision(2)), "slider"));
  on("ratio", "input", ({ target }) => target.value > 0 && setRatio(target.valueAsNumber, "ratio"));
  // A typed threshold leaves the ratio alone, and so tells what it costs at the user's own.
  on("threshold", "input", ({ target: { value } }) => {
    if (value.trim() && Number.isFinite(Number(value))) setThreshold(Number(value), "threshold");
  });
  for (const id of ["ratio", "threshold"]) on(id, "blur", () => cuts && show());
  on("use-best", "click", () => {
    setRatio(ratio);
    histogram.focus();
  });
}
