// What is said about a match: whose turn it is, who won and why, and the answers.

import { aside, button } from "page/controls.js";
import { html } from "page/dom.js";
import { legend, valueText } from "page/marks.js";
import { say } from "page/words/index.js";
import { binaryColumns } from "page/play/columns.js";

/** @typedef {import("./match.js").Match} Match */

/**
 * @param {Setup} setup
 * @param {number} player Or the number of any move of that player's.
 */
export function isComputer({ opponent, second }, player) {
  return opponent !== "friend" && player % 2 === (second ? 0 : 1);
}

/**
 * @param {Setup} setup
 * @param {number} player
 */
function playerName(setup, player) {
  if (setup.opponent === "friend") return say("player", { number: (player % 2) + 1 });
  return say(isComputer(setup, player) ? "computer" : "you");
}

/**
 * @param {Match} match
 * @param {Setup} setup
 */
export function headline(match, setup) {
  const player = match.isOver ? match.loser + 1 : match.length;
  /** @type {Word[]} */
  const [you, computer, friend] = match.isOver
    ? ["youWin", "computerWins", "playerWins"]
    : ["yourTurn", "computersTurn", "playersTurn"];
  const word = setup.opponent === "friend" ? friend : isComputer(setup, player) ? computer : you;
  return html("h2", {}, say(word, { name: playerName(setup, player) }));
}

/**
 * @param {Match} match
 * @param {Setup} setup
 */
export function lastMove(match, setup) {
  const last = match.history.at(-1);
  return last && `${playerName(setup, match.length + 1)}: ${last.name}`;
}

/**
 * Names the move that lost a match that is over.
 * @param {Match} match
 * @param {Setup} setup
 * @param {(index: number, blunder: import("./match.js").Option) => void} show
 */
export function postMortem(match, setup, show) {
  const blunder = match.blunder();
  if (!blunder) return match.length > 0 && say("lostFromStart");
  const { index, played, better } = blunder;
  const names = { number: index + 1, move: played.name, better: better.name };
  const offer = button("showBlunder", () => show(index, played), { class: "primary" });
  return [say("blunder", names), !isComputer(setup, index) && offer];
}

/**
 * Who can win the position now, with the binary columns if it is a sum.
 * @param {Match} match
 * @param {Setup} setup
 */
export function insight({ now: { turn, pieces }, places }, setup) {
  if (!turn) return null;
  const owners = pieces.flatMap((own, place) => own.map(() => places[place]));
  const summands = turn.parts.flatMap((part, index) => {
    const { board, title } = owners[index];
    const own = board.summands?.(part) ?? [["", part.value]];
    const where = places.length > 1 ? title : "";
    /** @type {[string, Value][]} */
    const named = own.map(([name, value]) => [
      [where, name].filter(Boolean).join(": ") || title,
      value,
    ]);
    return named;
  });
  const value = turn.value !== null && html("p", {}, say("valueIs", { value: valueText(turn) }));
  const labels = places.flatMap((place) => place.labels);
  const draws = [turn, ...turn.moves, ...labels].some(({ outcome }) => outcome === "D");
  return html(
    "div",
    { class: "card panel" },
    html("h2", {}, say(`now${turn.outcome}`)),
    summands.length < 2
      ? value
      : setup.misere
        ? aside(say("noColumns"))
        : binaryColumns(summands, turn.value),
    labels.length > 0 && turn.parts.length > 1 && aside(say("mapInSum")),
    legend({ stars: true, draws }),
  );
}
