// Rows of sticks, for `nim` and the games of one heap. The cells are a row and what it is left with.

import { range, svg } from "page/dom.js";
import { fittedText, placed } from "page/marks.js";
import { stateOf } from "page/notation.js";
import { say } from "page/words/index.js";
import { box, inOrder, boardSvg, size, target } from "page/boards/shapes.js";

const [PITCH, LINE, MOST_ROWS, MOST_STICKS] = [46, 104, 8, 60];

/**
 * @param {Call} start
 * @returns {Board | null}
 */
export function nimBoard(start) {
  const heaps = start.state.map(Number);
  const board = sticks(start);
  const row = (/** @type {number} */ index) => say("row", { number: index + 1 });
  const lengths = heaps.map((heap, index) => ({
    ...size("sticks", heap, 1, 30),
    name: row(index),
  }));
  return (
    board && {
      ...board,
      sizes: [size("rows", heaps.length, 1, MOST_ROWS), ...lengths],
      resized: ([rows, ...heaps]) =>
        `nim(${range(rows).map((index) => heaps[index] ?? index + 1)})`,
      summands: ({ position }) =>
        stateOf(position).map((heap, index) => [heaps.length > 1 ? row(index) : "", heap]),
    }
  );
}

/**
 * @param {Call} start
 * @returns {Board | null}
 */
export function heapBoard(start) {
  const board = sticks(start);
  if (!board || start.name !== "take") return board;
  const [count, most] = [start.state[0], start.rules.most].map(Number);
  return {
    ...board,
    sizes: [size("sticks", count, 1, MOST_STICKS), size("mostTaken", most, 1, 20)],
    resized: ([count, most]) => `take(${count}, most=${most})`,
  };
}

/**
 * @param {Call} start
 * @returns {Board | null}
 */
function sticks({ state }) {
  const heaps = state.map(Number);
  if (heaps.length === 0 || heaps.length > MOST_ROWS || Math.max(...heaps) > MOST_STICKS)
    return null;

  /** @param {Move} move */
  function choice(move) {
    const [before, after] = [stateOf(move.from), stateOf(move.to)];
    const row = before.findIndex((heap, index) => heap !== after[index]);
    const left = after[row] ?? 0;
    const blanks = { count: before[row] - left, row: row + 1 };
    return {
      move,
      cells: [row, left],
      name: say(heaps.length > 1 ? "takeFromRow" : "take", blanks),
    };
  }

  return {
    choices: (moves) => inOrder(moves.map(choice)),
    draw: (it) => draw(it, heaps),
  };
}

/**
 * @param {Scene} scene
 * @param {number[]} heaps At the start.
 */
function draw(scene, heaps) {
  const longest = Math.max(1, ...heaps);
  const columns = Math.ceil(longest / Math.ceil(longest / (scene.isNarrow ? 9 : 16)));
  const tops = [0];
  heaps.forEach((heap, row) =>
    tops.push(tops[row] + Math.max(1, Math.ceil(heap / columns)) * LINE),
  );
  /** @type {(row: number, index: number, below?: number) => Point} */
  const at = (row, index, below = 0) => [
    (index % columns) * PITCH,
    tops[row] + Math.floor(index / columns) * LINE + below,
  ];
  const now = scene.pieces.length > 0 ? stateOf(scene.pieces[0]) : [0];
  const last = scene.past.at(-1);
  const justTaken = (/** @type {number} */ row, /** @type {number} */ index) =>
    last?.cells[0] === row && index < stateOf(last.move.from)[row];
  const stick = (/** @type {number} */ row, /** @type {number} */ index) => {
    if (index >= now[row])
      return box(justTaken(row, index) ? "trace" : "gone", at(row, index), 10, 66, 5);
    return [
      box("wood", at(row, index, 2), 10, 62, 3),
      box("piece", at(row, index, -25), 15, 20, 7.5),
    ];
  };
  const counter = (/** @type {number} */ heap, /** @type {number} */ row) =>
    placed([-48, tops[row]], fittedText(String(heap), 20, 40, { class: "muted" }));
  return boardSvg(
    [-72, -44, columns * PITCH + 60, tops[heaps.length] + 4],
    heaps.map((heap, row) => range(heap).map((index) => stick(row, index))),
    now.map(counter),
    scene.choices.map((choice) => {
      const [row, left] = choice.cells;
      const taken = range(now[row] - left).map((index) =>
        box("veil", at(row, left + index), PITCH, 76),
      );
      const reach = box("hit", at(row, left, 12), PITCH, LINE - 4, 8);
      const hint = !scene.showsAnswers && box("hint", at(row, left, 44), 7, 7, 4);
      return target(
        scene,
        choice,
        { value: at(row, left, 49) },
        svg("g", { class: "preview" }, taken),
        reach,
        hint,
      );
    }),
  );
}
