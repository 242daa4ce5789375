// The list of stored runs, a page at a time.
import { address, send } from "./service.js";

const [section, rows, more] = ["runs", "run-rows", "more-runs"].map((id) =>
  document.getElementById(id),
);

function addRow({ run, batches, rows: count, updated }, open) {
  const button = Object.assign(document.createElement("button"), { textContent: run, dir: "auto" });
  button.addEventListener("click", () => open(run));
  const heading = Object.assign(document.createElement("th"), { scope: "row" });
  heading.append(button);
  const row = rows.insertRow();
  row.append(heading);
  for (const value of [batches, count, new Date(updated)])
    row.insertCell().textContent = value.toLocaleString();
}

// Calls open(name) for the run that the user picks, and fail(problem) if a page cannot be had.
export async function listRuns(open, fail, after) {
  try {
    const { runs, next } = JSON.parse(await send(address("v1/runs", after ? { after } : {})));
    if (!after) rows.replaceChildren();
    for (const run of runs) addRow(run, open);
    section.hidden = rows.children.length === 0;
    more.hidden = next === null;
    more.onclick = () => listRuns(open, fail, next);
  } catch (problem) {
    const closedOrOff = problem.status === 403 || problem.status === 404;
    if (!closedOrOff) fail(problem);
  }
}
