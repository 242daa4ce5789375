// What the page says while it waits, and when the server refuses.
import { element } from "./dom.js";

const megabytes = (bytes) => (bytes / 1e6).toFixed(1);

export function showProblem(problem) {
  const needsToken = problem.status === 401;
  const firstAsk = needsToken && element("token").value === "";
  element("problem").textContent = problem.message;
  element("problem").hidden = firstAsk;
  element("problem").scrollIntoView({ block: "nearest" });
  if (!needsToken) return;
  element("sign-in").hidden = false;
  element("token").focus();
  element("token").select();
}

export function clearProblem() {
  element("problem").hidden = true;
}

// Bytes of the upload. With all of them sent, the server is at work.
export function showProgress(sent, total) {
  const uploading = sent < total;
  element("busy").hidden = false;
  element("stage").textContent = uploading
    ? `Uploading, ${megabytes(sent)} of ${megabytes(total)} MB`
    : "Evaluating";
  if (uploading) element("progress").value = sent / total;
  else element("progress").removeAttribute("value");
}

export function clearProgress() {
  element("busy").hidden = true;
}
