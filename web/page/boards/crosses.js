// Notakto and Treblecross, where both players mark crosses. A cell has the number that the game gives it.

import { boardSvg, box, disc, size, target } from "page/boards/shapes.js";
import { classes, range, svg } from "page/dom.js";
import { placed } from "page/marks.js";
import { parseCall, stateOf } from "page/notation.js";
import { say } from "page/words/index.js";

const [SIDE, LONGEST] = [64, 40];

/** @returns {Board} */
export function notaktoBoard() {
  const marks = (/** @type {string} */ part) =>
    (parseCall(part).state[0]?.match(/\d/g) ?? []).map(Number);
  return crosses(range(9), 3, marks, (cell) =>
    say("square", { row: Math.floor(cell / 3) + 1, column: (cell % 3) + 1 }),
  );
}

/**
 * @param {Call} start
 * @returns {Board | null}
 */
export function treblecrossBoard({ state }) {
  const count = Number(state[0]);
  if (!(count > 0 && count <= LONGEST)) return null;
  const cells = range(count).map((index) => index + 1);
  const marks = (/** @type {string} */ part) => stateOf(part).slice(1);
  return {
    ...crosses(cells, count, marks, (number) => say("cell", { number })),
    sizes: [size("cells", count, 3, 24)],
    resized: ([count]) => `treblecross(${count})`,
  };
}

/**
 * @param {number[]} cells Row by row.
 * @param {number} columns
 * @param {(part: string) => number[]} marks
 * @param {(cell: number) => string} name
 * @returns {Board}
 */
function crosses(cells, columns, marks, name) {
  /** @type {(cell: number) => Point} */
  const at = (cell) => [
    ((cell - cells[0]) % columns) * SIDE,
    Math.floor((cell - cells[0]) / columns) * SIDE,
  ];
  /** @param {Move} move */
  function choice(move) {
    const marked = marks(move.to).filter((cell) => !marks(move.from).includes(cell));
    return { move, cells: marked, name: name(marked[0]) };
  }
  /** @param {Scene} scene */
  function draw(scene) {
    const cross = (/** @type {number} */ cell) => {
      const kind = classes({ mark: true, last: scene.past.at(-1)?.cells[0] === cell });
      return placed(at(cell), svg("path", { class: kind, d: "M-15-15 15 15M-15 15 15-15" }));
    };
    const moves = scene.choices
      .toSorted((a, b) => a.cells[0] - b.cells[0])
      .map((choice) => {
        const spot = at(choice.cells[0]);
        const hint = !scene.showsAnswers && disc("hint", spot, 6);
        return target(scene, choice, { value: spot }, box("hit", spot, SIDE, SIDE, 7), hint);
      });
    return boardSvg(
      [-36, -36, columns * SIDE + 8, (cells.length / columns) * SIDE + 8],
      cells.map((cell) => box("square dark", at(cell), SIDE - 6, SIDE - 6, 7)),
      marks(scene.pieces[0]).map(cross),
      moves,
    );
  }
  return { choices: (moves) => moves.map(choice), draw };
}
