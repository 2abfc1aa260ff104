// Two piles of coins. The cells are the piles that a coin is taken from.

import { html, range, svg } from "page/dom.js";
import { fittedText, placed } from "page/marks.js";
import { stateOf } from "page/notation.js";
import { say } from "page/words/index.js";
import { drawGrid, quadrant } from "page/boards/grids.js";
import { box, boardSvg, size, target } from "page/boards/shapes.js";

const [APART, COIN, TALLEST] = [120, 22, 24];

/**
 * @param {Call} start
 * @returns {Board | null}
 */
export function pilesBoard({ state }) {
  const [a, b] = state.map(Number);
  if (Math.max(a, b) > TALLEST) return null;
  return {
    isMap: true,
    sizes: [size("leftPile", a, 0, TALLEST), size("rightPile", b, 0, TALLEST)],
    resized: (piles) => `piles(${piles})`,
    choices: (moves) => moves.map(choice).sort((one, other) => across(one) - across(other)),
    draw(scene) {
      const map = scene.showsAnswers && drawGrid({ ...scene, choices: [] }, quadrant(a, b));
      return html("div", { class: "pair" }, draw(scene, [a, b]), map);
    },
  };
}

/** @param {Move} move */
function choice(move) {
  const cells = [0, 1].filter((pile) => stateOf(move.from)[pile] > stateOf(move.to)[pile]);
  return {
    move,
    cells,
    name: say(cells.length > 1 ? "fromBoth" : cells[0] ? "fromRight" : "fromLeft"),
  };
}

/** @param {{ cells: number[] }} choice The place of its button. */
function across({ cells }) {
  return cells.length > 1 ? 0 : (2 * cells[0] - 1) * APART;
}

/**
 * @param {Scene} scene
 * @param {number[]} start
 */
function draw(scene, start) {
  const now = stateOf(scene.pieces[0]);
  const height = Math.max(4, ...start) * COIN + 54;
  /** @type {(kind: string, pile: number, index: number) => Description} */
  const coin = (kind, pile, index) =>
    box(kind, [across({ cells: [pile] }), -index * COIN], 96, COIN - 3, 8);
  const pile = (/** @type {number} */ count, /** @type {number} */ which) => [
    range(count).map((index) => coin("wood", which, index)),
    scene.past.at(-1)?.cells.includes(which) && coin("trace", which, count),
    placed([across({ cells: [which] }), -count * COIN - 30], fittedText(String(count), 22)),
  ];
  return boardSvg(
    [-190, -height, 380, height + 100],
    svg("path", { class: "rail", d: "M-184 14H184" }),
    now.map(pile),
    scene.choices.map((choice) => {
      const [x, isOne] = [across(choice), choice.cells.length === 1];
      const taken = choice.cells.map((pile) => coin("veil", pile, now[pile] - 1));
      return target(
        scene,
        choice,
        { value: [x + 44, 36] },
        svg("g", { class: "preview" }, taken),
        isOne && box("reach", [x, 20 - height / 2], 104, height),
        box("hit ring", [x, 60], 96, 48, 24),
        placed([x, 60], fittedText(isOne ? "−1" : "−1  −1", 20)),
      );
    }),
  );
}
