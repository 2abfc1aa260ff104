// Any game at all, as its position and the list of its moves.

import { html } from "page/dom.js";
import { badge, icon, star } from "page/marks.js";
import { say } from "page/words/index.js";

/** @returns {Board} */
export function listBoard() {
  return {
    isList: true,
    choices: (moves) => moves.map((move) => ({ move, cells: [], name: nameOf(move, moves) })),
    summands: ({ position, value }) => [[position, value]],
    draw(scene) {
      const position = html("code", { class: "position" }, scene.pieces.join(" + ") || "0");
      const moves = scene.choices.map((choice) => item(scene, choice));
      return html("div", { class: "listed" }, position, html("div", { class: "moves" }, moves));
    },
  };
}

/**
 * @param {Move} move
 * @param {Move[]} moves
 */
function nameOf({ label, from, to }, moves) {
  const action = label ?? say("moveTo", { position: to });
  return moves[0].component === moves.at(-1)?.component ? action : `${from}: ${action}`;
}

/**
 * @param {Scene} scene
 * @param {Choice} choice
 */
function item(scene, choice) {
  const { move, name } = choice;
  const answers = scene.showsAnswers && [
    move.outcome === "P" && icon(star([0, 0], 12)),
    icon(badge([0, 0], move)),
  ];
  const words = html("span", {}, name, move.label && html("code", {}, move.to));
  return html("button", { ...scene.control(choice), role: null }, words, answers);
}
