// Marks a cut on the server's plots, whose frames say how their axes run.

// What of a cut lies along each axis. A plot with no y gets an upright line.
const AXES = {
  histogram: ["threshold"],
  thresholds: ["threshold"],
  cost: ["threshold"],
  net_benefit: ["threshold"],
  calibration: ["threshold"],
  roc: ["fpr", "recall"],
  pr: ["recall", "precision"],
  gains: ["alert_rate", "recall"],
};

const SCALES = {
  linear: (value) => value,
  log: (value) => Math.log10(Math.max(value, 0)),
  logit: (value) => Math.log(Math.max(value, 0) / Math.max(1 - value, 0)),
};

// How far along an axis of the frame a value lies, from 0 to 1.
export function shareAlong(frame, axis, value) {
  const [scale, low, high] = frame.dataset[axis].split(" ");
  const share = (SCALES[scale](value) / 2 - low / 2) / (high / 2 - low / 2);
  return Math.min(Math.max(share || 0, 0), 1);
}

function draw(plot, tag, attributes) {
  const mark = document.createElementNS(plot.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) mark.setAttribute(name, value);
  mark.classList.add("chosen");
  plot.append(mark);
}

// `cut` may be undefined, which clears the marks.
export function markCut(root, cut) {
  for (const mark of root.querySelectorAll(".plot .chosen")) mark.remove();
  for (const [name, [across, up]] of Object.entries(AXES)) {
    const frame = root.querySelector(`.plot.${name} .frame[data-x]`);
    if (!frame || !cut || cut[across] === null || cut[up] === null) continue;
    const [plot, box] = [frame.closest(".plot"), (side) => Number(frame.getAttribute(side))];
    const x = box("x") + box("width") * shareAlong(frame, "x", cut[across]);
    const [top, bottom] = [box("y"), box("y") + box("height")];
    if (up) {
      const y = bottom - box("height") * shareAlong(frame, "y", cut[up]);
      draw(plot, "circle", { cx: x, cy: y, r: 5.5 });
      continue;
    }
    draw(plot, "line", { x1: x, x2: x, y1: top, y2: bottom });
    if (name === "histogram")
      draw(plot, "rect", { x: x - 7, y: (top + bottom) / 2 - 16, width: 14, height: 32, rx: 7 });
  }
}
