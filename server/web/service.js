// Talks to the server, and says the same in curl.

let token = "";

export function useToken(text) {
  token = text;
}

export class Problem extends Error {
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
      request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    }
    request.onload = () =>
      request.status === 200 ? resolve(request.responseText) : reject(problemOf(request));
    request.onerror = () =>
      reject(new Problem(0, "The server cannot be reached, or the file changed on disk."));
    signal?.addEventListener("abort", () => request.abort());
    request.send(body);
  });
}

export function address(path, query = []) {
  const url = new URL(path, document.baseURI);
  // A space is %20, and the commas of a list stay readable.
  url.search = String(new URLSearchParams(query)).replaceAll("+", "%20").replaceAll("%2C", ",");
  return url.href;
}

// One word to a shell. Control characters could act on the terminal as they are pasted.
export function quoted(text) {
  return `'${text.replace(/[^\P{Cc}\n\t]/gu, "?").replaceAll("'", "'\\''")}'`;
}

// `pipe` goes before the command and `data` among its arguments. The token is never shown.
export function curlCommand(url, { pipe = "", data = "" }) {
  const header = token && '-H "Authorization: Bearer $CUTLINE_TOKEN"';
  return [pipe, "curl", header, data, quoted(url)].filter(Boolean).join(" ");
}
