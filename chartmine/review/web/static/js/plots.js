// The dashboard's small pictures.

import { h, svg } from "./dom.js";
import { count, counted, percent } from "./words.js";

const DAYS = 21;
const DAY_MS = 86_400_000;

export const fraction = (rate) => `${count(rate.count)} of ${count(rate.of)}`;
export const interval = (rate, digits) => (rate.of ? `${percent(rate.low, digits)} to ${percent(rate.high, digits)}` : "");

/** A share as a mark inside its interval, on a track from 0 to 100%, and the same in words. */
export function meter(rate, digits = 0) {
  if (!rate.of) return h("span", { class: "quiet" }, "–");
  const bar = (kind, from, width, inset) =>
    svg("rect", { class: kind, x: from, width, y: inset, height: 10 - 2 * inset, rx: 1 });
  return h(
    "span",
    { class: "meter" },
    svg(
      "svg",
      { viewBox: "-2 0 104 10", preserveAspectRatio: "none", "aria-hidden": "true" },
      bar("track", 0, 100, 3),
      bar("span", 100 * rate.low, 100 * (rate.high - rate.low), 2),
      bar("point", 100 * rate.share - 1.5, 3, 0),
    ),
    h("b", {}, percent(rate.share, digits)),
    h("small", {}, `${fraction(rate)} · ${interval(rate, digits)}`),
  );
}

/** The days up to the last on which something was decided, with the idle ones between. */
export function dailyBars(days) {
  if (!days.length) return h("p", { class: "quiet" }, "Nothing yet.");
  const last = Date.parse(days.at(-1).day);
  const decided = new Map(days.map(({ day, decisions }) => [day, decisions]));
  const shown = Array.from({ length: DAYS }, (_, index) => {
    const day = new Date(last - (DAYS - 1 - index) * DAY_MS).toISOString().slice(0, 10);
    return { day, decisions: decided.get(day) ?? 0 };
  });
  const most = Math.max(1, ...shown.map(({ decisions }) => decisions));
  const across = (place) => `${(100 * place) / DAYS}%`;
  const brief = new Intl.NumberFormat("en", { notation: "compact" });
  const bars = shown.map(({ day, decisions }, index) => {
    const height = (92 * decisions) / most;
    const label = (y, text) => svg("text", { x: across(index + 0.5), y, "text-anchor": "middle" }, text);
    return [
      svg("rect", { x: across(index + 0.15), width: across(0.7), y: 110 - height, height, rx: 2 }),
      decisions > 0 && label(106 - height, brief.format(decisions)),
      index % 4 === 0 && label(125, day.slice(5)),
    ];
  });
  const told = shown.filter(({ decisions }) => decisions).map(({ day, decisions }) => `${day}: ${counted(decisions, "decision")}`);
  return svg("svg", { class: "bars", role: "img", "aria-label": told.join(". ") }, svg("line", { x2: "100%", y1: 110, y2: 110 }), bars);
}
