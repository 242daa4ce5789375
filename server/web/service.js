// Talks to the server. The token stays in this module.

let token = "";

export function useToken(text) {
  token = text;
}

export const hasToken = () => token !== "";

class Problem extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

function problemOf(request) {
  try {
    const { title, detail, column, row, line } = JSON.parse(request.responseText);
    const place = Object.entries({ column, row, line }).filter(([, at]) => at !== undefined);
    const where = place.length ? ` (${place.map((part) => part.join(" ")).join(", ")})` : "";
    return new Problem(request.status, `${title}${where}. ${detail}`);
  } catch {
    return new Problem(request.status, `The server answered with status ${request.status}.`);
  }
}

// Resolves to the reply's text, and never settles once `signal` aborts it.
// XMLHttpRequest, because fetch cannot tell how far an upload is.
export function send(url, { body, signal, onProgress } = {}) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(body ? "POST" : "GET", url);
    if (token) request.setRequestHeader("Authorization", `Bearer ${token}`);
    if (body) {
      // The server tells the format by the bytes; a browser goes by the file's name.
      request.setRequestHeader("Content-Type", "application/octet-stream");
      request.upload.onprogress = ({ loaded, total }) => onProgress(loaded, total);
    }
    request.onload = () =>
      request.status === 200 ? resolve(request.responseText) : reject(problemOf(request));
    request.onerror = () =>
      reject(new Problem(0, "The server cannot be reached, or the file changed on disk."));
    signal?.addEventListener("abort", () => request.abort());
    request.send(body);
  });
}

// A space is %20, and lists and paths stay readable.
export const queryText = (query) =>
  String(new URLSearchParams(query))
    .replaceAll("+", "%20")
    .replace(/%2C|%2F|%3A/g, decodeURIComponent);

// Relative to the page, and without any password that the page's own address holds.
export function address(path, query = []) {
  const url = new URL(path, location.origin + location.pathname);
  url.search = queryText(query);
  return url.href;
}
