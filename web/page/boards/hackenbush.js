// Green Hackenbush, as a figure that stands on the ground. A cell is the place of an edge in the list.

import { boardSvg, disc, target, withRepeats } from "page/boards/shapes.js";
import { range, svg } from "page/dom.js";
import { fittedText, placed } from "page/marks.js";
import { items, parseCall, vertexName } from "page/notation.js";
import { say } from "page/words/index.js";

const [ACROSS, UP, BOW] = [96, 92, 30];

/**
 * @param {Call} start
 * @param {Graph} graph
 * @returns {Board}
 */
export function hackenbushBoard(start, { vertices: names, edges }) {
  const numberOf = (/** @type {string} */ literal) => names.indexOf(vertexName(literal));
  const [, roots] = start.state;
  const ground = (roots.startsWith("(") ? items(roots) : [roots]).map(numberOf);

  /** @param {Call} call The edges that it lists as cut. Of parallel edges, those are the last. */
  function cutIn({ rules }) {
    /** @type {number[]} */
    const cut = [];
    for (const pair of items(rules.cut)) {
      const ends = String(items(pair).map(numberOf));
      cut.push(edges.findLastIndex((it, edge) => String(it) === ends && !cut.includes(edge)));
    }
    return cut;
  }

  /** @param {Choice[]} past The edges that still stand, and the tree that holds them up. */
  function standing(past) {
    const cut = [...cutIn(start), ...past.map(({ cells }) => cells[0])];
    const uncut = range(edges.length).filter((edge) => !cut.includes(edge));
    const parents = new Map(ground.map((vertex) => [vertex, -1]));
    for (const vertex of parents.keys()) {
      const near = uncut.flatMap((edge) => (edges[edge].includes(vertex) ? edges[edge] : []));
      near.forEach((end) => parents.has(end) || parents.set(end, vertex));
    }
    return { up: uncut.filter((edge) => parents.has(edges[edge][0])), parents };
  }

  /** @type {Board["choices"]} */
  function choices(moves, past) {
    const { up } = standing(past);
    return moves.flatMap((move) => {
      const [before, after] = [move.from, move.to].map((part) => cutIn(parseCall(part)));
      const ends = edges[after.find((edge) => !before.includes(edge)) ?? -1];
      const name = say("cut", { name: ends.map((end) => names[end]).join(" – ") });
      const parallel = up.filter((edge) => String(edges[edge]) === String(ends));
      return withRepeats(parallel.map((edge) => ({ move, cells: [edge], name })));
    });
  }

  const whole = standing([]);
  const points = treeLayout(whole.parents);
  const strokes = new Map(whole.up.map((edge) => [edge, stroke(edge, whole.up, edges, points)]));
  const spots = [...points.values(), ...[...strokes.values()].map(({ middle }) => middle)];
  const [xs, ys] = [0, 1].map((axis) => spots.map((spot) => spot[axis]));
  const [left, right, top] = [Math.min(...xs) - 70, Math.max(...xs) + 70, Math.min(...ys) - 36];

  /** @param {Scene} scene */
  function draw(scene) {
    const [now, before] = [scene.past, scene.past.slice(0, -1)].map(standing);
    const kind = (/** @type {number} */ edge) =>
      now.up.includes(edge) ? "branch" : before.up.includes(edge) ? "trace" : "edge spent";
    const joint = (/** @type {number} */ vertex) =>
      placed(
        points.get(vertex) ?? [0, 0],
        disc("stop", [0, 0], 13),
        fittedText(names[vertex], 14, 22),
      );
    return boardSvg(
      [left, top, right - left, 28 - top],
      svg("path", { class: "ground", d: `M${left} 4H${right}` }),
      [...strokes].map(([edge, { path }]) => svg("path", { class: kind(edge), d: path })),
      scene.choices.map((choice) => {
        const { path, middle } = /** @type {Stroke} */ (strokes.get(choice.cells[0]));
        const reach = svg("path", { class: "reach wide", d: path });
        return target(scene, choice, { value: middle }, reach, disc("hit ring", middle, 12));
      }),
      [...now.parents.keys()].map(joint),
    );
  }

  return { isZoomable: true, choices, draw };
}

/**
 * Leaves stand side by side, and each other vertex below the middle of its children.
 * @param {Map<number, number>} parents
 */
function treeLayout(parents) {
  /** @type {Map<number, Point>} */
  const points = new Map();
  let leaves = 0;
  /** @type {(vertex: number, height: number) => number} */
  const place = (vertex, height) => {
    const children = [...parents].filter(([, parent]) => parent === vertex);
    const xs = children.map(([child]) => place(child, height + 1));
    const x = xs.length > 0 ? (Math.min(...xs) + Math.max(...xs)) / 2 : leaves++ * ACROSS;
    if (vertex >= 0) points.set(vertex, [x, -height * UP]);
    return x;
  };
  place(-1, -1);
  return points;
}

/**
 * @typedef {{ path: string, middle: Point }} Stroke
 * @param {number} edge
 * @param {number[]} all
 * @param {Graph["edges"]} edges
 * @param {Map<number, Point>} points
 * @returns {Stroke}
 */
function stroke(edge, all, edges, points) {
  const [[x, y], [toX, toY]] = edges[edge].map((end) => points.get(end) ?? [0, 0]);
  const parallel = all.filter((other) => String(edges[other]) === String(edges[edge]));
  const copy = parallel.indexOf(edge);
  if (x === toX && y === toY) {
    // Loops fan out from the left, over the top.
    const angle = Math.PI * (0.85 - (0.7 * copy) / Math.max(1, parallel.length - 1));
    /** @type {(turn: number, far: number) => Point} */
    const out = (turn, far) => [x + far * Math.cos(angle + turn), y - far * Math.sin(angle + turn)];
    return { path: `M${x},${y}C${out(0.5, 84)} ${out(-0.5, 84)} ${x},${y}`, middle: out(0, 55) };
  }
  const length = Math.hypot(toX - x, toY - y);
  // A level edge arches over the ground, or over the vertices between its ends.
  const isArch = y === toY && (y === 0 || length > 1.5 * ACROSS);
  const bow = BOW * (isArch ? (copy + 1.2) * Math.sign(x - toX) : copy - (parallel.length - 1) / 2);
  /** @type {(aside: number) => Point} */
  const beside = (aside) => [
    (x + toX) / 2 - ((toY - y) / length) * aside,
    (y + toY) / 2 + ((toX - x) / length) * aside,
  ];
  return { path: `M${x},${y}Q${beside(2 * bow)} ${toX},${toY}`, middle: beside(bow) };
}
