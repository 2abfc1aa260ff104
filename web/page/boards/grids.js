// A piece that crosses a grid, for `corner` and `wythoff`. The cells are the two numbers of a square.

import { range, svg } from "page/dom.js";
import { badge, fittedText, placed } from "page/marks.js";
import { stateOf } from "page/notation.js";
import { say } from "page/words/index.js";
import { box, disc, inOrder, boardSvg, size, target } from "page/boards/shapes.js";

const [SIDE, LONGEST] = [52, 30];
const CROWN = "M-11 8-13-7-6-1 0-11 6-1 13-7 11 8Z";

/**
 * @typedef {object} Grid
 * @property {number[][]} squares
 * @property {(square: number[]) => Point} at In squares, from the top left.
 * @property {number[]} start
 * @property {number[]} goal
 */

/**
 * @param {Call} start
 * @returns {Board | null}
 */
export function cornerBoard({ state, rules }) {
  const [rows, columns] = [rules.rows ?? 5, rules.cols ?? 5].map(Number);
  if (Math.max(rows, columns) > LONGEST) return null;
  /** @type {Grid} */
  const grid = {
    squares: pairs(rows, columns).map(([row, column]) => [row + 1, column + 1]),
    at: ([row, column]) => [column - 1, row - 1],
    start: state.map(Number),
    goal: [rows, columns],
  };
  return {
    isMap: true,
    sizes: [size("rows", rows, 1, 20), size("columns", columns, 1, 20)],
    resized: ([rows, columns]) => `corner(rows=${rows}, cols=${columns})`,
    choices: (moves) => steps(moves, ([row, column]) => say("square", { row, column })),
    draw: (scene) => drawGrid(scene, grid),
  };
}

/**
 * @param {Call} start
 * @returns {Board | null}
 */
export function wythoffBoard({ state }) {
  const [a, b] = state.map(Number);
  if (Math.max(a, b) > LONGEST) return null;
  return {
    isMap: true,
    sizes: [size("across", a, 0, 24), size("up", b, 0, 24)],
    resized: (sides) => `wythoff(${sides})`,
    choices: (moves) => steps(moves, ([a, b]) => say("moveTo", { position: `(${a}, ${b})` })),
    draw: (scene) => drawGrid(scene, quadrant(a, b)),
  };
}

/**
 * The positions of two heaps: the first runs across and the second up.
 * @param {number} a
 * @param {number} b
 * @returns {Grid}
 */
export function quadrant(a, b) {
  return { squares: pairs(a + 1, b + 1), at: ([x, y]) => [x, b - y], start: [a, b], goal: [0, 0] };
}

/** @type {(first: number, second: number) => number[][]} */
const pairs = (first, second) => range(first).flatMap((a) => range(second).map((b) => [a, b]));

/**
 * @param {Move[]} moves
 * @param {(square: number[]) => string} name
 */
function steps(moves, name) {
  return inOrder(
    moves.map((move) => ({ move, cells: stateOf(move.to), name: name(stateOf(move.to)) })),
  );
}

/**
 * @param {Scene} scene
 * @param {Grid} grid
 */
export function drawGrid(scene, grid) {
  /** @type {(square: number[], aside?: number) => Point} */
  const at = (square, aside = 0) => [
    grid.at(square)[0] * SIDE + aside,
    grid.at(square)[1] * SIDE - aside,
  ];
  const isOnBoard = (/** @type {number[]} */ square) => grid.at(square)[0] >= 0;
  const [columns, rows] = [0, 1].map(
    (axis) => 1 + Math.max(...grid.squares.map((it) => grid.at(it)[axis])),
  );
  const trail = [grid.start, ...scene.past.map(({ move }) => stateOf(move.to))].filter(isOnBoard);
  const now = trail.at(-1);
  const labels = scene.labels.filter(({ position }) => isOnBoard(stateOf(position)));
  const across = grid.at([1, 0])[0] === grid.at([0, 0])[0] ? 1 : 0;
  const tick = (/** @type {Point} */ at, /** @type {number} */ number) =>
    placed(at, fittedText(String(number), 15, 24, { class: "muted" }));
  const ticks = (/** @type {number[]} */ square) => [
    grid.at(square)[0] === 0 && tick([-42, at(square)[1]], square[1 - across]),
    grid.at(square)[1] === rows - 1 && tick([at(square)[0], rows * SIDE - 10], square[across]),
  ];
  return boardSvg(
    [-56, -32, columns * SIDE + 36, rows * SIDE + 36],
    grid.squares.map((it) => [
      box((it[0] + it[1]) % 2 ? "square" : "square dark", at(it), SIDE),
      ticks(it),
    ]),
    box("goal", at(grid.goal), SIDE - 8, SIDE - 8, 6),
    svg("polyline", { class: "trail", points: trail.map((square) => at(square)).join(" ") }),
    trail.map((square) => disc("footprint", at(square), 6)),
    labels.map((label) => badge(at(stateOf(label.position)), label, 16)),
    now && placed(at(now), disc("piece", [0, 0], 21), svg("path", { class: "emblem", d: CROWN })),
    scene.choices.map((choice) => {
      const reach = box(
        scene.showsAnswers ? "hit ring" : "hit",
        at(choice.cells),
        SIDE - 6,
        SIDE - 6,
        8,
      );
      const hint = !scene.showsAnswers && disc("hint", at(choice.cells), 8);
      return target(scene, choice, { mark: at(choice.cells, 17) }, reach, hint);
    }),
  );
}
