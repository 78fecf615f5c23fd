// Evidence and readings as layers for the viewer. Strokes keep their width at any zoom.

import { svg } from "./dom.js";

/** Image pixels. A box no larger marks a point, and gets a ring that leaves the point itself in sight. */
const POINT_SIZE = 14;
/** More marks than this get small rings and no numbers, which would hide the chart. */
export const MAX_NUMBERED = 12;
const COLOURS = ["#e6002e", "#0050e6", "#008a2e", "#e67300", "#8a00c2", "#008c99", "#7a4a00", "#55606e"];

const path = (points) => points.map((point, index) => `${index ? "L" : "M"}${point}`).join("");

function head(points) {
  const [x, y] = points.at(-1);
  const [fromX, fromY] = points.findLast((point) => Math.hypot(point[0] - x, point[1] - y) > 3) ?? points[0];
  const angle = Math.atan2(y - fromY, x - fromX);
  const barb = (turn) => [x - 10 * Math.cos(angle + turn), y - 10 * Math.sin(angle + turn)];
  return path([barb(0.5), [x, y], barb(-0.5)]);
}

function outline({ kind, points }, place) {
  const placed = points.map(place);
  if (kind === "dots") return placed.map((point) => `M${point}h0`).join("");
  return path(placed) + (kind === "outline" ? "Z" : kind === "arrow" ? head(placed) : "");
}

export const readingLayer = (shapes) => (place) => [
  svg("rect", { class: "veil", width: "100%", height: "100%" }),
  shapes.map((shape) =>
    svg("path", { class: shape.kind, d: outline(shape, place), stroke: COLOURS[shape.series % COLOURS.length] }),
  ),
];

export const marksOf = (evidence) => [...(evidence?.points ?? []), ...(evidence?.nodes ?? [])];

function mark([left, top, right, bottom], place, number) {
  const [[x0, y0], [x1, y1]] = [place([left, top]), place([right, bottom])];
  const isPoint = Math.max(right - left, bottom - top) <= POINT_SIZE;
  const room = isPoint ? Math.max((number ? 9 : 5) - (x1 - x0) / 2, 2) : 2;
  const [width, height] = [x1 - x0 + 2 * room, y1 - y0 + 2 * room];
  const box = { x: x0 - room, y: y0 - room, width, height, rx: isPoint ? width : 2 };
  return [
    svg("rect", { ...box, class: "halo" }),
    svg("rect", { ...box, class: "mark" }),
    number && svg("text", { x: x1 + room + 2, y: y0 - room + (isPoint ? 4 : -2) }, String(number)),
  ].filter(Boolean);
}

export const evidenceLayer = (evidence, arrows) => (place) => {
  const marks = marksOf(evidence);
  const numbered = marks.length <= MAX_NUMBERED;
  // Marks in one place, as where two curves cross, share a ring. Otherwise the last number would hide the others.
  const rings = new Map();
  marks.forEach(({ box }, index) => rings.set(`${box}`, [box, [...(rings.get(`${box}`)?.[1] ?? []), index + 1]]));
  return [
    arrows.map((shape) => svg("path", { class: "cited", d: outline(shape, place) })),
    [...rings.values()].map(([box, numbers]) => mark(box, place, numbered ? numbers.join(", ") : null)),
  ];
};

/** The box around all that is cited, or null. */
export const boundsOf = (evidence, arrows) =>
  around([
    ...marksOf(evidence).flatMap(({ box }) => [box.slice(0, 2), box.slice(2)]),
    ...arrows.flatMap(({ points }) => points),
  ]);

/** The box around the plot areas that are cited, or null. `panels` has each graphic's. */
export const panelsOf = (evidence, panels) =>
  around(marksOf(evidence).flatMap(({ graphic_id, panel = 0 }) => panels[graphic_id]?.[panel] ?? []));

function around(corners) {
  const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
  return corners.length ? [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)] : null;
}
