// Joins the parts: a source of rows goes to the server, and its HTML report comes back.
import { explore, onRatioChange } from "./explorer.js";
import { glance } from "./preview.js";
import { listRuns } from "./runs.js";
import { address, curlCommand, quoted, send, useToken } from "./service.js";
import * as settings from "./settings.js";

const LONGEST_INLINE_DATA = 2000;
const element = (id) => document.getElementById(id);
const on = (id, type, listener) =>
  element(id).addEventListener(type, (event) => {
    event.preventDefault();
    listener(event);
  });

let source = null; // {name, curl} and either {body} or {run}
let shown = null; // {path, query, html, ratio}: the report on the page
let chosenRatio = null; // null until the user sets one
let pending = new AbortController();

function showProblem(problem) {
  const needsToken = problem.status === 401;
  const firstAsk = needsToken && element("token").value === "";
  element("problem").textContent = problem.message;
  element("problem").hidden = firstAsk;
  if (!needsToken) return;
  element("sign-in").hidden = false;
  element("token").select();
}

// `share` is how much is uploaded, or null once the reply is in.
function showProgress(share) {
  element("busy").hidden = share === null;
  element("result").setAttribute("aria-busy", share !== null);
  const percent = Math.floor(100 * share);
  element("stage").textContent = share < 1 ? `Uploading, ${percent}%` : "Evaluating";
  if (share < 1) element("progress").value = share;
  else element("progress").removeAttribute("value");
}

function withRatio(query) {
  const full = new URLSearchParams(query);
  if (chosenRatio !== null) full.set("cost_ratio", chosenRatio);
  return full;
}

const isStale = () => shown.ratio !== null && chosenRatio !== null && chosenRatio !== shown.ratio;

function showCommand() {
  const url = address(shown.path, withRatio(shown.query));
  element("command").textContent = curlCommand(url, source.curl);
  element("copied").textContent = "";
  element("stale").hidden = !isStale();
  element("report-ratio").textContent = shown.ratio;
}

function showReport(path, query, html) {
  // The server escaped all that is in it. Its head is left out: the page has the same styles.
  const report = element("report");
  report.innerHTML = html.slice(html.indexOf("<article"));
  if (source.body) settings.showColumnsOf(report);
  settings.showPositiveOf(report);
  shown = { path, query, html, ratio: explore(report, chosenRatio) };
  showCommand();
  element("result").hidden = false;
}

// True if the report is now on the page.
async function evaluate(path, query) {
  pending.abort();
  pending = new AbortController();
  element("problem").hidden = true;
  showProgress(source.body ? 0 : 1);
  const asked = withRatio(query);
  asked.set("format", "html");
  try {
    const { signal } = pending;
    const html = await send(address(path, asked), { ...source, signal, onProgress: showProgress });
    showReport(path, query, html);
    return true;
  } catch (problem) {
    element("result").hidden = true;
    showProblem(problem);
    return false;
  } finally {
    showProgress(null);
  }
}

function evaluateSettings() {
  const query = settings.settingsQuery();
  if (query.has("cost_ratio")) chosenRatio = null;
  if (!source.body) return evaluate(`v1/runs/${encodeURIComponent(source.run)}`, query);
  return evaluate(settings.isComparing() ? "v1/compare" : "v1/evaluate", query);
}

async function open(chosen) {
  pending.abort();
  source = chosen;
  chosenRatio = null;
  element("result").hidden = true;
  const preview = chosen.body ? await glance(chosen.body) : new Map();
  if (source !== chosen) return;
  element("source-name").textContent = chosen.name;
  element("settings").hidden = false;
  settings.resetSettings(preview);
  evaluateSettings();
}

function openFile(file) {
  open({ name: file.name, body: file, curl: { data: `--data-binary ${quoted(`@${file.name}`)}` } });
}

function openText(text) {
  const inline = text.length <= LONGEST_INLINE_DATA;
  const rows = text.replace(/\r\n?/g, "\n");
  const data = inline ? `--data-raw ${quoted(rows)}` : "--data-binary @rows.txt";
  open({ name: "Pasted rows", body: new Blob([text]), curl: { data } });
}

async function openExample() {
  const url = address("web/example.csv");
  const curl = { pipe: `curl -s ${quoted(url)} |`, data: "--data-binary @-" };
  open({ name: "example.csv", body: new Blob([await send(url)]), curl });
}

const showRuns = () => listRuns((run) => open({ name: run, run, curl: {} }), showProblem);

// From a drop or a paste.
function openTransfer(transfer) {
  const text = transfer.getData("text/plain");
  if (transfer.files.length > 0 && !text.includes("\n")) openFile(transfer.files[0]);
  else if (text.trim()) openText(text);
}

async function download() {
  if (isStale() && !(await evaluate(shown.path, shown.query))) return;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([shown.html], { type: "text/html" }));
  link.download = `${source.name.replace(/\.[a-z]+(\.gz|\.zst)?$/i, "")}-report.html`;
  link.click();
  URL.revokeObjectURL(link.href);
}

// The Clipboard API is missing on plain HTTP, which is how a server on a LAN is often reached.
function copyCommand() {
  getSelection().selectAllChildren(element("command"));
  element("copied").textContent = document.execCommand("copy") ? "Copied" : "Selected: now copy it";
}

on("choose", "click", () => element("file").click());
on("file", "change", ({ target }) => {
  if (target.files.length > 0) openFile(target.files[0]);
  target.value = ""; // so that the same file can be chosen again
});
on("example", "click", () => openExample().catch(showProblem));
on("typed", "submit", () => openText(element("rows").value));
on("settings", "submit", evaluateSettings);
on("update", "click", () => evaluate(shown.path, shown.query));
on("download", "click", download);
on("copy", "click", copyCommand);
on("sign-in", "submit", () => {
  useToken(element("token").value.trim());
  element("sign-in").hidden = element("problem").hidden = true;
  showRuns();
  if (source) evaluateSettings();
});
onRatioChange((ratio) => {
  chosenRatio = ratio;
  showCommand();
});

document.addEventListener("paste", (event) => {
  if (!event.target.closest?.("input, textarea")) openTransfer(event.clipboardData);
});
for (const type of ["dragover", "dragleave", "drop"])
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    element("drop").classList.toggle("ready", type === "dragover");
    if (type === "drop") openFile(event.dataTransfer.files[0]);
  });

showRuns();
