// Where rows come from. A source has a `name` and either a `run`, or a `body` with the `columns`
// that a glance found in it. Pasted rows also have their `text`, and the example its `url`.
import { element, on } from "./dom.js";
import { glance } from "./preview.js";
import { address, send } from "./service.js";

// By name, so that Back finds a file again.
const files = new Map();

// Undefined for a file that this tab was not given, as after a reload.
export async function sourceOf(view) {
  if (view.get("run")) return { name: view.get("run"), run: view.get("run"), columns: new Map() };
  if (!view.has("example")) return files.get(view.get("file"));
  const url = address("web/example.csv");
  const body = new Blob([await send(url)]);
  return { name: "example.csv", url, body, columns: await glance(body) };
}

// Calls open(name) for each file that is chosen, dropped, pasted or typed.
export function onFile(open) {
  async function take(name, body, text) {
    files.set(name, { name, body, text, columns: await glance(body) });
    open(name);
  }
  let pastes = 0;
  const takeFile = (file) => take(file.name, file);
  const takeText = (text) =>
    take(++pastes > 1 ? `Pasted rows ${pastes}` : "Pasted rows", new Blob([text]), text);

  on("choose", "click", () => element("file").click());
  on("file", "change", ({ target }) => {
    if (target.files.length > 0) takeFile(target.files[0]);
    target.value = ""; // so that the same file can be chosen again
  });
  on("typed", "submit", () => takeText(element("rows").value));
  document.addEventListener("paste", ({ target, clipboardData }) => {
    if (target.closest?.("input, textarea")) return;
    const text = clipboardData.getData("text/plain");
    if (clipboardData.files.length > 0 && !text.includes("\n")) takeFile(clipboardData.files[0]);
    else if (text.trim()) takeText(text);
  });
  for (const type of ["dragover", "dragleave", "drop"])
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      element("drop").classList.toggle("ready", type === "dragover");
      if (type === "drop") takeFile(event.dataTransfer.files[0]);
    });
}
