// Numbers and dates, as people read them.

export const amount = new Intl.NumberFormat("en", {
  maximumFractionDigits: 2,
  maximumSignificantDigits: 2,
  roundingPriority: "morePrecision",
}).format;

export const moment = new Intl.DateTimeFormat([], {
  dateStyle: "medium",
  timeStyle: "short",
}).format;

export const rate = (value) => value.toFixed(4);

export function percent(share) {
  if (share === null) return "n/a";
  if (share > 0 && share < 0.0005) return "<0.1%";
  return share < 1 && share >= 0.9995 ? ">99.9%" : `${(100 * share).toFixed(1)}%`;
}
