// Places vertices so that their distances on the page follow those in the graph. The method is the
// stochastic gradient descent on stress of Zheng, Pawar and Goodman, with a fixed seed.

import { range } from "page/dom.js";

const [ARC_LENGTH, CLOSEST, PASSES] = [125, 72, 40];

/**
 * @param {number} count
 * @param {Drawing["arcs"]} arcs
 * @returns {Point[]}
 */
export function layOut(count, arcs) {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const points = range(count).map(() => /** @type {Point} */ ([random(), random()]));
  const pairs = distances(count, arcs).map((pair) => ({ ...pair, order: random() }));
  pairs.sort((one, other) => one.order - other.order);
  const boldest = pairs.reduce((most, { steps }) => Math.max(most, steps ** 2), 1);
  for (const pass of range(PASSES)) {
    const stepSize = boldest * (0.02 / boldest) ** (pass / (PASSES - 1));
    for (const { a, b, steps } of pairs) {
      pull(points[a], points[b], steps * ARC_LENGTH, Math.min(1, stepSize / steps ** 2));
    }
  }
  for (let pass = 0; pass < PASSES; pass++) {
    for (const { a, b } of pairs) {
      const gap = Math.hypot(points[a][0] - points[b][0], points[a][1] - points[b][1]);
      if (gap < CLOSEST) pull(points[a], points[b], CLOSEST, 1);
    }
  }
  return oriented(points, arcs);
}

/**
 * The steps between each two vertices, whatever the directions of the arcs.
 * @param {number} count
 * @param {Drawing["arcs"]} arcs
 */
function distances(count, arcs) {
  const neighbours = range(count).map(() => /** @type {number[]} */ ([]));
  arcs.forEach(([from, to]) => [neighbours[from].push(to), neighbours[to].push(from)]);
  const reached = range(count).map((start) => {
    const steps = new Map([[start, 0]]);
    for (const [vertex, far] of steps) {
      neighbours[vertex].forEach((next) => steps.has(next) || steps.set(next, far + 1));
    }
    return steps;
  });
  const radius = reached.map((steps) => Math.max(...steps.values()) / 2);
  const apart = (/** @type {number} */ a, /** @type {number} */ b) =>
    Math.max(radius[a] + radius[b], Math.sqrt(count) / 3) + 0.5;
  return range(count).flatMap((a) =>
    range(a).map((b) => ({ a, b, steps: reached[a].get(b) ?? apart(a, b) })),
  );
}

/**
 * Moves two points this share of the way to being `length` apart.
 * @param {Point} a
 * @param {Point} b
 * @param {number} length
 * @param {number} share
 */
function pull(a, b, length, share) {
  const [dx, dy] = [a[0] - b[0], a[1] - b[1]];
  const step = (share / 2) * (1 - length / (Math.hypot(dx, dy) || 1));
  [a[0], a[1], b[0], b[1]] = [
    a[0] - dx * step,
    a[1] - dy * step,
    b[0] + dx * step,
    b[1] + dy * step,
  ];
}

/**
 * Lays the longer side across, with play running from left to right.
 * @param {Point[]} points
 * @param {Drawing["arcs"]} arcs
 * @returns {Point[]}
 */
function oriented(points, arcs) {
  const mean = (/** @type {(point: Point) => number} */ of) =>
    points.reduce((sum, point) => sum + of(point), 0) / points.length;
  const [cx, cy] = [mean(([x]) => x), mean(([, y]) => y)];
  const spread = mean(([x, y]) => (x - cx) ** 2 - (y - cy) ** 2);
  const angle = Math.atan2(2 * mean(([x, y]) => (x - cx) * (y - cy)), spread) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const level = points.map(([x, y]) => [
    (x - cx) * cos + (y - cy) * sin,
    (y - cy) * cos - (x - cx) * sin,
  ]);
  const drift = arcs.reduce((sum, [from, to]) => sum + level[to][0] - level[from][0], 0);
  return level.map(([x, y]) => [Math.round(drift < 0 ? -x : x), Math.round(y)]);
}
