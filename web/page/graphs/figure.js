// The geometry of a drawn digraph, for the editor and for the board of tokens.

import { svg } from "page/dom.js";
import { fittedText, outcomeShape, valueText } from "page/marks.js";

/**
 * @typedef {object} Curve
 * @property {string} path The shaft of an arrow.
 * @property {string} head
 * @property {string} line The same way from centre to centre, for an edge.
 * @property {Point} middle
 */

export const RADIUS = 25;
/** How far aside an arc may bow, in order of preference. */
const BOWS = [0, 42, -42, 70, -70, 105, -105];
const TWIN_BOWS = [14, 42, 70, 105];

/** @type {WeakMap<Drawing, Curve[]>} */
const routed = new WeakMap();

/**
 * The point `far` from `from` on the way to `to`, and `aside` to the right of that.
 * @type {(from: Point, to: Point, far: number, aside?: number) => Point}
 */
const towards = ([x, y], to, far, aside = 0) => {
  const length = distance([x, y], to) || 1;
  const [dx, dy] = [(to[0] - x) / length, (to[1] - y) / length];
  return [x + dx * far - dy * aside, y + dy * far + dx * aside];
};

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/**
 * A curve for each arc, which keeps clear of other vertices and of the arc that comes back.
 * @param {Drawing} drawing
 * @returns {Curve[]}
 */
export function curves(drawing) {
  if (!routed.has(drawing)) routed.set(drawing, route(drawing));
  return routed.get(drawing) ?? [];
}

/** @param {Drawing} drawing */
function route({ vertices, arcs }) {
  const [points, known] = [vertices.map(({ at }) => at), new Set(arcs.map(String))];
  return arcs.map(([from, to]) => {
    if (from === to) return loop(points[from]);
    const bows = known.has(String([to, from])) ? TWIN_BOWS : BOWS;
    const isClear = (/** @type {number} */ bow) =>
      !points.some((it) => passesTooClose(points[from], points[to], bow, it));
    return bowed(points[from], points[to], bows.find(isClear) ?? bows[0]);
  });
}

/** @type {(from: Point, to: Point, bow: number, other: Point) => boolean} */
const passesTooClose = (from, to, bow, other) => {
  const [dx, dy, x, y] = [to[0] - from[0], to[1] - from[1], other[0] - from[0], other[1] - from[1]];
  const along = (x * dx + y * dy) / (dx * dx + dy * dy);
  if (!(along > 0.01 && along < 0.99)) return false;
  return (
    Math.abs((y * dx - x * dy) / Math.hypot(dx, dy) - 4 * bow * along * (1 - along)) < RADIUS + 8
  );
};

/**
 * @param {Point} from
 * @param {Point} to
 * @returns {Curve}
 */
export function bowed(from, to, bow = 0) {
  const half = distance(from, to) / 2;
  const control = towards(from, to, half, 2 * bow);
  const { neck, head } = arrowhead(to, control);
  const path = `M${towards(from, control, RADIUS + 3)}Q${control} ${neck}`;
  return { path, head, line: `M${from}Q${control} ${to}`, middle: towards(from, to, half, bow) };
}

/**
 * @param {Point} at
 * @returns {Curve}
 */
function loop([x, y]) {
  const { neck, head } = arrowhead([x, y], [x + 36, y - 78]);
  const path = `M${towards([x, y], [x - 36, y - 78], RADIUS + 3)}C${x - 36},${y - 78} ${x + 36},${y - 78} ${neck}`;
  return { path, head, line: path, middle: [x, y - 65] };
}

/**
 * @param {Point} vertex
 * @param {Point} from
 */
function arrowhead(vertex, from) {
  const corners = [
    [4, 0],
    [16, 6],
    [16, -6],
  ].map(([far, aside]) => towards(vertex, from, RADIUS + far, aside));
  return { neck: towards(vertex, from, RADIUS + 14), head: corners.join(" ") };
}

/**
 * @param {Curve} curve
 * @param {Record<string, unknown>} attributes
 * @param {Child[]} children
 */
export function arrow({ path, head }, attributes, ...children) {
  return svg(
    "g",
    attributes,
    svg("path", { class: "shaft", d: path }),
    svg("polygon", { points: head }),
    children,
  );
}

/**
 * A vertex at the origin. A long name stands below it.
 * @param {string} name
 * @param {Verdict} [verdict]
 * @param {string} [text] In place of the value.
 */
export function vertexShape(name, verdict, text = verdict && valueText(verdict)) {
  const letters = [...name];
  const isLong = letters.length > 4;
  const shown = letters.length > 18 ? `${letters.slice(0, 17).join("")}…` : name;
  const isShared = Boolean(text) && !isLong;
  return svg(
    "g",
    { class: "badge" },
    svg("title", {}, name),
    outcomeShape(verdict?.outcome, RADIUS),
    isLong
      ? fittedText(shown, 15, Infinity, { class: "outside", y: RADIUS + 13 })
      : fittedText(name, isShared ? 15 : 18, 40, { y: isShared ? -9 : 0, class: "name" }),
    text && fittedText(text, isShared ? 14 : 17, 38, { y: isShared ? 10 : 0 }),
  );
}

/**
 * A box round the drawing, at least of the given size.
 * @param {Drawing} drawing
 * @returns {[number, number, number, number]}
 */
export function bounds(drawing, least = [0, 0]) {
  const { vertices } = drawing;
  const middles = curves(drawing).map(({ middle }) => middle);
  const [[x, width], [y, height]] = [0, 1].map((axis) => {
    const reach = vertices.flatMap(({ at }) => [at[axis] - 52, at[axis] + 52]);
    const all =
      reach.length > 0
        ? [...reach, ...middles.flatMap((at) => [at[axis] - 20, at[axis] + 20])]
        : [0];
    const [low, high] = [Math.min(...all), Math.max(...all)];
    const size = Math.max(high - low, least[axis]);
    return [(low + high - size) / 2, size];
  });
  return [x, y, width, height];
}
