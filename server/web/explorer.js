// The cost slider. It looks the threshold up in the report's `curves.cost`, and moves the marks on
// the server's plots.

const element = (id) => document.getElementById(id);
const amount = new Intl.NumberFormat("en", { maximumFractionDigits: 2 }).format;
const brief = (number) => Number(number.toPrecision(4));

function percent(share) {
  if (Number.isNaN(share)) return "n/a";
  if (share > 0 && share < 0.0005) return "<0.1%";
  return share < 1 && share >= 0.9995 ? ">99.9%" : `${(100 * share).toFixed(1)}%`;
}

let costs = null;
let ratio = 1;

function cutAt(costRatio) {
  const row = Math.max(costs.minCostRatio.findLastIndex((least) => least < costRatio), 0);
  const [fp, fn] = [costs.fp[row], costs.fn[row]];
  const [tp, tn] = [Math.max(costs.positives - fn, 0), Math.max(costs.negatives - fp, 0)];
  // No probability makes some cuts of saturated logits.
  const threshold = costs.threshold[row] ?? `logit ${costs.logit[row]}`;
  return { threshold, fp, fn, tp, tn };
}

// Returns where the marker now is, in the plot's own units.
function moveMarker(plot, x, y) {
  const frame = (name) => Number(plot.querySelector(".frame").getAttribute(name));
  const at = [frame("x") + x * frame("width"), frame("y") + (1 - y) * frame("height")];
  const marker = plot.querySelector(".cut");
  marker.setAttribute("visibility", Number.isNaN(y) ? "hidden" : "visible");
  marker.setAttribute("cx", at[0] || 0);
  marker.setAttribute("cy", at[1] || 0);
  return at;
}

function setLegend(part, text) {
  for (const entry of element("curves").querySelectorAll(part)) entry.textContent = text;
}

function show() {
  const { threshold, fp, fn, tp, tn } = cutAt(ratio);
  const [recall, precision] = [tp / costs.positives, tp / (tp + fp)];
  const slope = costs.negatives / (costs.positives * ratio);

  element("threshold").textContent = threshold;
  element("recall").textContent = percent(recall);
  element("precision").textContent = percent(precision);
  for (const [id, value] of Object.entries({ fp, fn, tp, tn, cost: ratio * fn + fp }))
    element(id).textContent = amount(value);
  element("slider").setAttribute("aria-valuetext", ratio);

  const [roc, pr] = [".roc", ".pr"].map((name) => element("curves").querySelector(name));
  if (pr) moveMarker(pr, recall, precision);
  if (roc) {
    const [x, y] = moveMarker(roc, fp / costs.negatives, recall);
    const transform = `translate(${x} ${y}) rotate(${(-Math.atan(slope) * 180) / Math.PI})`;
    roc.querySelector(".tangent")?.setAttribute("transform", transform);
  }
  setLegend(".threshold", `threshold ${threshold}`);
  setLegend(".slope", `cost ratio ${brief(ratio)}, slope ${brief(slope)}`);
}

// Takes the ROC and PR plots out of the report. Returns the report's cost ratio, or null where it
// has no cost table and so no slider.
export function explore(report, chosenRatio) {
  const table = report.querySelector("#costs");
  element("explorer").hidden = !table;
  if (!table) return null;
  costs = Object.fromEntries(
    Object.entries(table.dataset).map(([name, json]) => [name, JSON.parse(json)]),
  );
  element("side").textContent = costs.lower ? "below" : "above";
  element("curves").replaceChildren(...report.querySelectorAll(".roc, .pr"));
  // Only the last marker, that of all rows, has a table to follow. The others are groups'.
  for (const plot of element("curves").children)
    for (const marker of [...plot.querySelectorAll(".cut")].slice(0, -1)) marker.remove();
  ratio = chosenRatio ?? costs.ratio;
  element("ratio").value = ratio;
  element("slider").value = Math.log10(ratio);
  show();
  return costs.ratio;
}

export function onRatioChange(listener) {
  const change = (chosen) => {
    ratio = chosen;
    show();
    listener(ratio);
  };
  element("slider").addEventListener("input", ({ target }) => {
    change(Number((10 ** target.valueAsNumber).toPrecision(2)));
    element("ratio").value = ratio;
  });
  element("ratio").addEventListener("input", ({ target }) => {
    if (!(target.valueAsNumber > 0)) return;
    change(target.valueAsNumber);
    element("slider").value = Math.log10(ratio);
  });
  element("ratio").addEventListener("change", ({ target }) => (target.value = ratio));
}
