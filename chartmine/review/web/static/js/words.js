// How values are written for people.

const TONES = {
  good: ["accept", "reviewed", "spot_checked", "write", "read"],
  bad: ["reject", "rejected", "reject_figure", "reject_reading"],
  warn: ["edit", "replaced", "disputed", "correct", "partial"],
};
const VERDICTS = {
  accept: "Accepted",
  reject: "Rejected",
  edit: "Edited",
  write: "Wrote",
  reject_figure: "Figure rejected",
  reject_reading: "Reading rejected",
  correct: "Kind corrected",
};

export const spaced = (name) => (name === "true_false" ? "true or false" : (name ?? "").replaceAll("_", " "));
export const capital = (name) => spaced(name).replace(/^./, (letter) => letter.toUpperCase());
export const done = (verdict) => VERDICTS[verdict] ?? capital(verdict);
export const tone = (word) => Object.keys(TONES).find((name) => TONES[name].includes(word)) ?? "";
export const count = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (share, digits = 0) => (share == null ? "–" : `${(100 * share).toFixed(digits)}%`);
export const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export function value(number) {
  if (typeof number !== "number") return number;
  const size = Math.abs(number);
  if (size >= 1e9 || (size && size < 1e-4)) return number.toExponential(3);
  return String(Number(number.toPrecision(Math.max(5, String(Math.round(size)).length))));
}
