// Says the page's call in curl and in Python. Both take the token from $CUTLINE_TOKEN.
import { address, hasToken } from "./service.js";

const LONGEST_INLINE_DATA = 2000;
// Their values are names, even those that look like numbers.
const NAMING = ["labels", "scores", "predictions", "groups", "positive", "baseline", "by", "title"];

// One word to a shell. Control characters could act on the terminal as they are pasted.
const quoted = (text) => `'${text.replace(/[^\P{Cc}\n\t]/gu, "?").replaceAll("'", "'\\''")}'`;

const inlineRows = ({ text }) => text?.length <= LONGEST_INLINE_DATA && text.replace(/\r\n?/g, "\n");
const fileName = (source) => (source.text ? "rows.txt" : source.name);

function curlData(source) {
  if (source.run) return "";
  if (source.url) return "--data-binary @-";
  if (inlineRows(source)) return `--data-raw ${quoted(inlineRows(source))}`;
  return `--data-binary ${quoted(`@${fileName(source)}`)}`;
}

function curl(source, { path, query }) {
  const pipe = source.url && `curl -s ${quoted(source.url)} |`;
  const header = hasToken() && '-H "Authorization: Bearer $CUTLINE_TOKEN"';
  const words = [pipe, "curl", header, curlData(source), quoted(address(path, query))];
  return words.filter(Boolean).join(" ");
}

// Every escape of a JSON string is Python's too.
const string = JSON.stringify;

function keyword(name, values) {
  const text = values.join(",");
  const isNumber = !NAMING.includes(name) && String(Number(text)) === text && /\d$/.test(text);
  return `${name === "from" ? "from_" : name}=${isNumber ? text : string(text)}`;
}

function python(source, { query, comparing }) {
  const imports = ["import cutline"];
  const steps = [`client = cutline.Client(${string(address(".").replace(/\/$/, ""))})`];
  const words = [...new Set(query.keys())].map((name) => keyword(name, query.getAll(name)));
  let method = comparing ? "compare" : "evaluate";
  if (source.run) {
    method = `run(${string(source.run)}).${comparing ? "compare" : "report"}`;
  } else if (source.url) {
    imports.unshift("from urllib.request import urlretrieve", "");
    words.unshift(`data=urlretrieve(${string(source.url)})[0]`);
  } else {
    words.unshift(`data=${string(fileName(source))}`);
    if (inlineRows(source)) {
      imports.unshift("from pathlib import Path", "");
      steps.push(`Path("rows.txt").write_text(${string(inlineRows(source))}, "utf-8")`);
    }
  }
  const list = words.length > 2 ? `\n    ${words.join(",\n    ")},\n` : words.join(", ");
  return [...imports, "", ...steps, `report = client.${method}(${list})`, "print(report)"].join("\n");
}

export const languages = { curl, python };
