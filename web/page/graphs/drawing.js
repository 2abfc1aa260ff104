// A drawn digraph. Each change makes a new one, so that the old ones serve for undoing.

import { range } from "page/dom.js";
import { say } from "page/words/index.js";
import { layOut } from "page/graphs/layout.js";

const [MOST_VERTICES, MOST_ARCS] = [300, 3000];

/** @type {Drawing} */
export const BLANK = { vertices: [], arcs: [] };

/** @type {[Word, string][]} Each pair of letters is an arc. */
export const EXAMPLES = [
  ["exampleGame", "ab ac bc bd ce de df ef eg fg"],
  ["exampleTriangle", "ab bc ca"],
  ["exampleSquare", "ab bc cd da"],
  ["exampleDraws", "ab bc cd db de ef ga gf ch hi ic"],
];

/** @param {string} pairs */
export function example(pairs) {
  const names = [...new Set(pairs.replaceAll(" ", ""))].sort();
  const arc = (/** @type {string} */ pair) => [...pair].map((name) => names.indexOf(name));
  return arranged(names, /** @type {Drawing["arcs"]} */ (pairs.split(" ").map(arc)));
}

/**
 * @param {string[]} names
 * @param {Drawing["arcs"]} arcs
 * @returns {Drawing}
 */
export function arranged(names, arcs) {
  if (names.length > MOST_VERTICES || arcs.length > MOST_ARCS) {
    const blanks = { vertices: names.length, arcs: arcs.length, MOST_VERTICES, MOST_ARCS };
    throw new Error(say("tooLargeToDraw", blanks));
  }
  const points = layOut(names.length, arcs);
  return { vertices: names.map((name, vertex) => ({ name, at: points[vertex] })), arcs };
}

/**
 * @param {Drawing} drawing
 * @param {Point} at
 * @returns {Drawing}
 */
export function withVertex({ vertices, arcs }, at) {
  const letter = (/** @type {number} */ index) =>
    String.fromCharCode(97 + (index % 26)) + (index < 26 ? "" : Math.floor(index / 26));
  const names = range(vertices.length + 1).map(letter);
  const name = names.find((name) => vertices.every((vertex) => vertex.name !== name)) ?? "";
  return { vertices: [...vertices, { name, at }], arcs };
}

/**
 * @param {Drawing} drawing
 * @param {number} vertex
 * @param {Partial<Drawing["vertices"][0]>} changes
 * @returns {Drawing}
 */
export function withChange({ vertices, arcs }, vertex, changes) {
  return { vertices: vertices.with(vertex, { ...vertices[vertex], ...changes }), arcs };
}

/**
 * @param {Drawing} drawing
 * @param {number} vertex
 * @returns {Drawing}
 */
export function withoutVertex({ vertices, arcs }, vertex) {
  const renumbered = (/** @type {number} */ other) => other - Number(other > vertex);
  const kept = arcs.filter((arc) => !arc.includes(vertex));
  return {
    vertices: vertices.toSpliced(vertex, 1),
    arcs: kept.map(([from, to]) => [renumbered(from), renumbered(to)]),
  };
}

/**
 * Adds the arc, or removes it if it is there.
 * @param {Drawing} drawing
 * @param {number} from
 * @param {number} to
 * @returns {Drawing}
 */
export function withArcToggled({ vertices, arcs }, from, to) {
  const others = arcs.filter((arc) => arc[0] !== from || arc[1] !== to);
  return { vertices, arcs: others.length < arcs.length ? others : [...arcs, [from, to]] };
}

/** @param {Drawing} drawing */
export function encoded({ vertices, arcs }) {
  return JSON.stringify([vertices.map(({ name, at }) => [name, ...at]), arcs.flat()]);
}

/**
 * @param {string | null | undefined} text
 * @returns {Drawing | null} Nothing for an address that was cut short or mistyped.
 */
export function decoded(text) {
  try {
    /** @type {[[string, number, number][], number[]]} */
    const [rows, ends] = JSON.parse(text ?? "");
    const isVertex = (/** @type {(typeof rows)[0]} */ [name, x, y]) =>
      typeof name === "string" && Number.isFinite(x) && Number.isFinite(y);
    const isSound = rows.every(isVertex) && ends.every((end) => Number.isInteger(end) && rows[end]);
    const isNamed = new Set(rows.map(([name]) => name)).size === rows.length;
    if (!isSound || !isNamed || ends.length % 2) return null;
    return {
      vertices: rows.map(([name, x, y]) => ({ name, at: [x, y] })),
      arcs: range(ends.length / 2).map((arc) => [ends[2 * arc], ends[2 * arc + 1]]),
    };
  } catch {
    return null;
  }
}
