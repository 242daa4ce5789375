// Joins the parts: a view names a source of rows and its options, and the server's report comes back.
import { languages } from "./calls.js";
import { resetColumns } from "./columns.js";
import { chosenThreshold, isKnown, onDecision, showDecision } from "./decision.js";
import { element, make, on } from "./dom.js";
import { hideRuns, onPrefix, showRuns } from "./runs.js";
import { address, send, useToken } from "./service.js";
import { showRatio, showSettings, viewOfSettings } from "./settings.js";
import { onFile, sourceOf } from "./sources.js";
import { clearProblem, clearProgress, showProblem, showProgress } from "./status.js";
import { onPeriod, showPeriod, showTrend } from "./trend.js";
import { callOf, changed, remember, viewInAddress } from "./view.js";

// A cut that has rested this long goes into the address, and to the server.
const REST_MS = 300;
// A report that took longer is not asked for again after every move.
const QUICK_MS = 2000;

let view = new URLSearchParams();
let source;
let shown = null; // {call, html, quick}: the report on the page
let pending = new AbortController();
let resting = null;

const callText = () => address(callOf(view).path, callOf(view).query);
const isStale = () => shown.call !== callText();

function stop() {
  pending.abort();
  pending = new AbortController();
  clearTimeout(resting);
  clearProgress();
  element("result").ariaBusy = false;
  return pending.signal;
}

function unfold(panel) {
  for (const button of document.querySelectorAll("header [aria-controls]")) {
    const id = button.getAttribute("aria-controls");
    button.ariaExpanded = id === panel;
    element(id).hidden = id !== panel;
  }
}

function showCall() {
  for (const [name, write] of Object.entries(languages))
    element(name).textContent = write(source, callOf(view));
  element("copied").textContent = "";
  element("result").classList.toggle("stale", isStale());
  element("stale").hidden = !isStale() || shown.quick;
}

function hideResult() {
  element("result").hidden = element("take-button").hidden = true;
}

function showReport(html) {
  // The server escaped all that is in it. Its head is left out: the page has the same styles.
  const report = element("report");
  report.innerHTML = html.slice(html.indexOf("<article"));
  // The header names the source.
  const origin = report.querySelector(".summary .source");
  const before = origin.previousSibling;
  if (before) before.data = before.data.replace(/ · $/, "");
  origin.remove();
  element("lead").replaceChildren(...report.querySelectorAll("article > :is(.summary, .verdict)"));
  showDecision(report, view);
  element("result").hidden = element("take-button").hidden = false;
  showCall();
  showTrend(view, chosenThreshold());
}

// True once its report is on the page. Only what the server accepts becomes the view, so a secret
// that is typed as an option stays out of the address.
async function evaluate(next = view) {
  const [signal, started] = [stop(), performance.now()];
  const { path, query } = callOf(next);
  const { body } = source;
  clearProblem();
  showProgress(0, body?.size);
  element("result").ariaBusy = true;
  try {
    const url = address(path, changed(query, { format: "html", source: source.name }));
    const html = await send(url, { body, signal, onProgress: showProgress });
    view = next;
    shown = { call: callText(), html, quick: performance.now() - started < QUICK_MS };
    showReport(html);
    return true;
  } catch (problem) {
    showProblem(problem);
    return false;
  } finally {
    stop();
  }
}

async function change(next) {
  if (!(await evaluate(next))) {
    hideResult();
    return false;
  }
  remember(view);
  showSettings(view, element("result"));
  showPeriod(view);
  if (view.has("run")) showRuns(view, showProblem);
  return true;
}

// The result takes the screen, or else the form that can mend the problem.
async function present(next) {
  if (!(await change(next))) return unfold(element("sign-in").hidden ? "setup" : null);
  unfold(null);
  scrollTo(0, 0);
  element("result").focus({ preventScroll: true });
}

function showSource(next) {
  hideResult();
  hideRuns();
  source = next;
  document.title = source ? `${source.name} · cutline` : "cutline";
  document.body.classList.toggle("start", !source);
  element("source-name").textContent = source?.name ?? "";
  element("settings").hidden = element("setup-button").hidden = !source;
  resetColumns(source?.columns ?? []);
  showSettings(view);
  showPeriod(source ? view : new URLSearchParams());
  unfold(source ? null : "setup");
}

async function open(next) {
  const signal = stop();
  clearProblem();
  const found = await sourceOf(next).catch(showProblem);
  if (signal.aborted) return;
  view = next;
  showSource(found);
  if (source) return present(view);
  showRuns(view, showProblem);
  if (view.has("file"))
    showProblem({ message: `Choose “${view.get("file")}” again to see this view of it.` });
}

function visit(next) {
  remember(next);
  open(next);
}

function moveCut(changes) {
  stop();
  view = changed(view, changes);
  showRatio(view.get("cost_ratio"));
  showCall();
  resting = setTimeout(() => {
    remember(view);
    if (isStale() && (shown.quick || !isKnown())) evaluate();
  }, REST_MS);
}

async function download() {
  if (isStale() && !(await evaluate())) return;
  const href = URL.createObjectURL(new Blob([shown.html], { type: "text/html" }));
  const name = source.name.replace(/\.[a-z]+(\.gz|\.zst)?$/i, "");
  make("a", { href, download: `${name}-report.html` }).click();
  URL.revokeObjectURL(href);
}

// The Clipboard API is missing on plain HTTP, which is how a server on a LAN is often reached.
function copy(language) {
  getSelection().selectAllChildren(element(language));
  element("copied").textContent = document.execCommand("copy") ? "Copied" : "Selected: now copy it";
}

// For what leaves the report as it is.
function changeBeside(changes, show) {
  view = changed(view, changes);
  remember(view);
  show();
}

onFile((file) => {
  const awaited = !source && view.get("file") === file;
  visit(awaited ? view : new URLSearchParams({ file }));
});
onDecision(moveCut);
onPeriod(
  (changes) => change(changed(view, changes)),
  (changes) => changeBeside(changes, () => showTrend(view, chosenThreshold())),
);
onPrefix((changes) => changeBeside(changes, () => showRuns(view, showProblem)), showProblem);
on("example", "click", () => visit(new URLSearchParams({ example: "1" })));
on("settings", "submit", () => present(viewOfSettings(view)));
on("update", "click", () => evaluate());
on("cancel", "click", () => {
  stop();
  if (element("result").hidden) unfold("setup");
});
on("download", "click", download);
for (const name of Object.keys(languages)) on(`copy-${name}`, "click", () => copy(name));
for (const panel of ["setup", "take"])
  on(`${panel}-button`, "click", () => unfold(element(panel).hidden ? panel : null));
on("sign-in", "submit", () => {
  useToken(element("token").value.trim());
  element("sign-in").hidden = true;
  open(view);
});
addEventListener("popstate", () => open(viewInAddress()));

open(viewInAddress());
