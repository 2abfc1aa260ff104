// A board for dominoes. The cells are the two squares covered, numbered row by row.

import { range, svg } from "page/dom.js";
import { parseCall, unquoted } from "page/notation.js";
import { say } from "page/words/index.js";
import { box, disc, inOrder, boardSvg, size, target } from "page/boards/shapes.js";

const [SIDE, LONGEST] = [76, 16];

/**
 * @param {Call} start
 * @returns {Board | null}
 */
export function cramBoard(start) {
  const lines = picture(start);
  const [rows, columns] = [lines.length, lines[0]?.length ?? 0];
  if (Math.max(rows, columns) > LONGEST || rows * columns === 0) return null;
  return {
    sizes: [size("rows", rows, 1, 5), size("columns", columns, 1, 7)],
    resized: (sides) => `cram(${sides})`,
    choices: (moves) => inOrder(dominoes(moves, columns)),
    summands: ({ position, value }) => [[say("groupOf", { count: free(position).length }), value]],
    draw: (scene) => draw(scene, lines),
  };
}

/** @param {Call} region Its rows, with `.` for a free square. */
function picture({ state: [rows, columns] }) {
  return columns
    ? range(Number(rows)).map(() => ".".repeat(Number(columns)))
    : unquoted(rows).split("|");
}

/** @param {string} region */
function free(region) {
  return [...picture(parseCall(region)).join("")].flatMap((sign, square) =>
    sign === "." ? square : [],
  );
}

/**
 * A move names only the regions that it leaves, without lone squares, so it may fit several dominoes.
 * @param {Move[]} moves
 * @param {number} columns
 * @returns {Choice[]}
 */
function dominoes(moves, columns) {
  /** @type {(a: number, b: number) => boolean} */
  const touch = (a, b) =>
    Math.abs(a - b) === columns || (Math.abs(a - b) === 1 && Math.max(a, b) % columns > 0);
  return moves.flatMap((move) => {
    const left = move.pieces.flatMap(free);
    const lost = free(move.from).filter((square) => !left.includes(square));
    const pairs = lost.flatMap((a) => lost.filter((b) => a < b && touch(a, b)).map((b) => [a, b]));
    const leavesOnlyLoneSquares = (/** @type {number[]} */ cells) =>
      lost.every(
        (a) =>
          cells.includes(a) || [...lost, ...left].every((b) => cells.includes(b) || !touch(a, b)),
      );
    return pairs.filter(leavesOnlyLoneSquares).map((cells) => {
      const [row, column] = [Math.floor(cells[0] / columns) + 1, (cells[0] % columns) + 1];
      return {
        move,
        cells,
        name: say(cells[1] - cells[0] === columns ? "dominoDown" : "dominoAcross", { row, column }),
      };
    });
  });
}

/**
 * @param {Scene} scene
 * @param {string[]} lines At the start.
 */
function draw(scene, lines) {
  const columns = lines[0].length;
  /** @type {(...squares: number[]) => Point} */
  const at = (a, b = a) => [
    (((a % columns) + (b % columns)) / 2) * SIDE,
    ((Math.floor(a / columns) + Math.floor(b / columns)) / 2) * SIDE,
  ];
  /** @type {(kind: string, cells: number[], width: number, length: number) => Description} */
  const bar = (kind, [a, b], width, length) =>
    b - a === columns
      ? box(kind, at(a, b), width, length, 10)
      : box(kind, at(a, b), length, width, 10);
  const domino = (/** @type {string} */ kind, /** @type {number[]} */ cells) => [
    bar(kind, cells, SIDE - 12, 2 * SIDE - 12),
    cells.map((square) => disc("emblem", at(square), 6)),
  ];
  const square = (/** @type {string} */ sign, /** @type {number} */ index) =>
    sign === "." && box("square dark", at(index), SIDE - 6, SIDE - 6, 7);
  return boardSvg(
    [-42, -42, columns * SIDE + 8, lines.length * SIDE + 8],
    [...lines.join("")].map(square),
    scene.past.map(({ cells }, index) =>
      domino(index === scene.past.length - 1 ? "piece" : "domino", cells),
    ),
    scene.choices.map((choice) => {
      const [[x, y], half] = [at(...choice.cells), SIDE / 2];
      // The diamonds over the edges tile the board, so a tap anywhere lays the nearest domino.
      const reach = svg("path", {
        class: "hit bare",
        d: `M${x - half} ${y}l${half} ${-half} ${half} ${half} ${-half} ${half}z`,
      });
      const preview = svg(
        "g",
        { class: "preview" },
        bar("ghost", choice.cells, SIDE - 12, 2 * SIDE - 12),
      );
      return target(
        scene,
        choice,
        { value: [x, y] },
        preview,
        reach,
        !scene.showsAnswers && bar("hint", choice.cells, 8, 20),
      );
    }),
  );
}
