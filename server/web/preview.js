// A glance at a file, to offer its columns and classes as choices. Only the server reads the data:
// where the glance fails there is less to pick from, and the report fills in the columns.

const GLANCE_BYTES = 4 << 20;
const GLANCE_ROWS = 2000;

function fields(line, separator) {
  const field = new RegExp(`(?:^|${separator}) *(?:"((?:[^"]|"")*)"|([^${separator}]*))`, "g");
  // The space keeps an empty first field from being skipped.
  return [...` ${line}`.matchAll(field)].map(([, inQuotes, bare]) =>
    (inQuotes?.replaceAll('""', '"') ?? bare).trim(),
  );
}

function delimitedColumns(text) {
  const lines = text.split(/[\r\n]+/, GLANCE_ROWS).filter((line) => /[^\s,;]/.test(line));
  const middle = lines[lines.length >> 1];
  const separator = ["\t", ";", ","].find((mark) => fields(middle, mark).length > 1);
  if (!separator) return [];
  const rows = lines.map((line) => fields(line.replace(/^# */, ""), separator));
  const [names, ...body] = rows.filter((row) => row.filter(Boolean).length > 1);
  const unnamed = Math.max(fields(middle, separator).length - names.length, 0);
  return names.map((name, i) => [name, body.map((row) => row[unnamed + i])]);
}

function jsonColumns(text) {
  const lines = text.split("\n", GLANCE_ROWS);
  const isJsonLines = /^\s*\{.*\}\s*$/.test(lines[0]) && lines[1]?.trim();
  const data = JSON.parse(isJsonLines ? `[${lines.slice(0, -1)}]` : text);
  if (Array.isArray(data))
    return Object.keys(data[0]).map((name) => [name, data.map((row) => row[name])]);
  return Object.entries(data)
    .filter(([, column]) => column instanceof Object)
    .map(([name, column]) => [name, Object.values(column)]);
}

// A map from each column's name to some of its distinct values.
export async function glance(blob) {
  try {
    const text = await blob.slice(0, GLANCE_BYTES).text();
    if (text.includes("\0")) return new Map();
    const columns = /^\s*[[{]/.test(text) ? jsonColumns(text) : delimitedColumns(text);
    const distinct = (values) => [...new Set(values.map((value) => String(value ?? "")))];
    return new Map(
      columns.filter(([name]) => name).map(([name, all]) => [name, distinct(all).filter(Boolean)]),
    );
  } catch {
    return new Map();
  }
}
