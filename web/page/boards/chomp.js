// A bar of chocolate. The cells are the row and the column of a bite.

import { range, svg } from "page/dom.js";
import { placed } from "page/marks.js";
import { parseCall } from "page/notation.js";
import { say } from "page/words/index.js";
import { box, disc, inOrder, boardSvg, size, target } from "page/boards/shapes.js";

const [SIDE, LONGEST] = [68, 20];

/**
 * @param {Call} start
 * @returns {Board | null}
 */
export function chompBoard(start) {
  const bar = lengths(start);
  if (Math.max(bar.length, bar[0]) > LONGEST) return null;
  return {
    sizes: [size("rows", bar.length, 1, 8), size("columns", bar[0], 1, 12)],
    resized: (sides) => `chomp(${sides})`,
    choices: (moves) => inOrder(moves.map(bite)),
    draw: (scene) => draw(scene, bar),
  };
}

/** @param {Call} bar Of its rows. */
function lengths({ state: [rows, columns] }) {
  return columns
    ? range(Number(rows)).map(() => Number(columns))
    : (rows.match(/\d+/g) ?? []).map(Number);
}

/** @param {Move} move */
function bite(move) {
  const [before, after] = [move.from, move.to].map((part) => lengths(parseCall(part)));
  const row = before.findIndex((length, row) => length !== after[row]);
  const column = after[row] ?? 0;
  return { move, cells: [row, column], name: say("square", { row: row + 1, column: column + 1 }) };
}

/**
 * @param {Scene} scene
 * @param {number[]} start
 */
function draw(scene, start) {
  /** @type {(cell: number[]) => Point} */
  const at = ([row, column]) => [column * SIDE, row * SIDE];
  /** @type {(bar: number[], cell: number[]) => boolean} */
  const has = (bar, [row, column]) => column < bar[row];
  const [now, before] = [scene.pieces[0], scene.past.at(-1)?.move.from ?? scene.pieces[0]].map(
    (part) => lengths(parseCall(part)),
  );
  const cells = start.flatMap((length, row) => range(length).map((column) => [row, column]));
  const square = (/** @type {number[]} */ cell) => {
    if (!has(now, cell))
      return box(has(before, cell) ? "trace" : "gone", at(cell), SIDE - 10, SIDE - 10, 6);
    return [
      box("chocolate", at(cell), SIDE - 3, SIDE - 3, 6),
      box("glaze", at(cell), SIDE - 21, SIDE - 21, 4),
    ];
  };
  const poison = [
    disc("poison", [0, 0], 18),
    svg("path", { class: "bones", d: "M-7-7 7 7M-7 7 7-7" }),
  ];
  return boardSvg(
    [-38, -38, start[0] * SIDE + 8, start.length * SIDE + 8],
    cells.map(square),
    placed([0, 0], poison),
    scene.choices.map((choice) => {
      const [row, column] = choice.cells;
      const eaten = cells.filter((cell) => has(now, cell) && cell[0] >= row && cell[1] >= column);
      const preview = svg(
        "g",
        { class: "preview" },
        eaten.map((cell) => box("veil", at(cell), SIDE)),
      );
      return target(
        scene,
        choice,
        { value: at(choice.cells) },
        preview,
        box("hit", at(choice.cells), SIDE, SIDE, 6),
      );
    }),
  );
}
