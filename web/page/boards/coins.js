// Coins that are turned over, and coins that slide. A cell is the number of a coin or a square.

import { boardSvg, box, disc, target } from "page/boards/shapes.js";
import { html, range, svg, toggled } from "page/dom.js";
import { badge, fittedText, icon, placed, star } from "page/marks.js";
import { parseCall, stateOf } from "page/notation.js";
import { say } from "page/words/index.js";

const [PITCH, LINE, RADIUS, MOST_COINS] = [62, 84, 26, 64];
/** More coins than this give more moves than the solver lists. */
const MOST_MOCK_TURTLES = 18;

/**
 * @param {number} count
 * @param {number} columns
 * @param {(at: (index: number, below?: number, aside?: number) => Point) => Child} contents
 */
function tray(count, columns, contents) {
  const size = [columns * PITCH + 12, Math.ceil(count / columns) * LINE + 8];
  return boardSvg(
    [-37, -40, size[0], size[1]],
    contents((index, below = 0, aside = 0) => [
      (index % columns) * PITCH + aside,
      Math.floor(index / columns) * LINE + below,
    ]),
  );
}

/** @type {(count: number, scene: Scene) => number} */
const columnsFor = (count, { isNarrow }) =>
  Math.ceil(count / Math.ceil(count / (isNarrow ? 8 : 12)));

/** @type {(at: Point, text: string) => Child} */
const caption = (at, text) => placed(at, fittedText(text, 14, 56, { class: "muted" }));

/**
 * A move is made by picking its coins, and then turning them.
 * @param {Call} start
 * @returns {Board | null}
 */
export function turningBoard(start) {
  const isFlat = ["acrostic_twins", "turning_corners"].includes(start.name);
  const first = ["turning_turtles", "ruler"].includes(start.name) ? 1 : 0;
  const numbers = (/** @type {Call} */ { state }) =>
    (String(state).match(/\d+/g) ?? []).map(Number);
  const width = 1 + Math.max(0, ...numbers(start).filter((_, index) => index % 2 === 0));
  /** @param {Call} call */
  function heads(call) {
    const all = numbers(call);
    if (!isFlat) return all.map((coin) => coin - first).filter((index) => index >= 0);
    return range(all.length / 2).map((pair) => all[2 * pair] + width * all[2 * pair + 1]);
  }
  const last = Math.max(-1, ...heads(start));
  const count = isFlat ? width * (1 + Math.floor(last / width)) : last + 1;
  const most = start.name === "mock_turtles" ? MOST_MOCK_TURTLES : isFlat ? MOST_COINS : 44;
  if (count === 0 || count > most) return null;
  const nameOf = (/** @type {number} */ coin) =>
    isFlat ? `(${coin % width}, ${Math.floor(coin / width)})` : String(coin + first);

  /** @param {Move} move */
  function choice(move) {
    const [before, after] = [move.from, move.to].map((part) => heads(parseCall(part)));
    const cells = range(count).filter((coin) => before.includes(coin) !== after.includes(coin));
    return {
      move,
      cells,
      picks: cells,
      name: say("turn", { coins: cells.map(nameOf).join(", ") }),
    };
  }

  /** @param {Scene} scene */
  function draw(scene) {
    const { picked, showsAnswers } = scene;
    const up = heads(parseCall(scene.pieces[0]));
    const open = scene.choices.filter(({ cells }) => picked.every((it) => cells.includes(it)));
    const whole = open.find(({ cells }) => cells.length === picked.length);
    const winners = showsAnswers ? open.filter(({ move }) => move.outcome === "P") : [];
    const advised = (winners.find((it) => it === whole) ?? winners[0])?.cells ?? [];
    const coins = tray(count, isFlat ? width : columnsFor(count, scene), (at) =>
      range(count).map((coin) => {
        const [isPicked, isUp] = [picked.includes(coin), up.includes(coin)];
        const wins = !isPicked && advised.includes(coin);
        const name = say(isUp ? "coinHeads" : "coinTails", { name: nameOf(coin) });
        const attributes = scene.picker(name, toggled(picked, coin), wins);
        const ring = disc(isPicked ? "hit held" : "hit ring", at(coin), RADIUS + 2);
        return [
          disc(isUp ? "coin heads" : "coin", at(coin), RADIUS - 2),
          placed(at(coin), fittedText(say(isUp ? "heads" : "tails"), 20, 40, { class: "face" })),
          caption(at(coin, 40), nameOf(coin)),
          scene.past.at(-1)?.cells.includes(coin) && disc("trace", at(coin), RADIUS - 7),
          open.some(({ cells }) => cells.includes(coin)) &&
            svg(
              "g",
              { ...attributes, "aria-pressed": String(isPicked) },
              ring,
              wins && star(at(coin, -21, 21)),
            ),
        ];
      }),
    );
    const answers = showsAnswers &&
      whole && [winners.includes(whole) && icon(star([0, 0], 12)), icon(badge([0, 0], whole.move))];
    const action = whole
      ? html("button", { ...scene.control(whole), role: null }, whole.name, answers)
      : open.length > 0 && html("p", { class: "aside" }, say("pickCoins"));
    return [coins, html("div", { class: "moves single" }, action)];
  }

  return { choices: (moves) => moves.map(choice), draw };
}

/**
 * A move is made by picking a coin, unless only one can move, and then its square.
 * @param {Call} start
 * @returns {Board | null}
 */
export function slidingBoard({ state }) {
  const count = 1 + Math.max(...state.map(Number));
  if (!(count > 0 && count <= MOST_COINS)) return null;

  /** @param {Move} move */
  function choice(move) {
    const [before, after] = [move.from, move.to].map(stateOf);
    const [from] = before.filter((square) => !after.includes(square));
    const [to] = after.filter((square) => !before.includes(square));
    return { move, cells: [from, to], picks: [from], name: `${from} → ${to}` };
  }

  /** @param {Scene} scene */
  function draw(scene) {
    const movers = [...new Set(scene.choices.map(({ cells }) => cells[0]))];
    const [held] = movers.length === 1 ? movers : scene.picked;
    const movesOf = (/** @type {number} */ coin) =>
      scene.choices.filter(({ cells }) => cells[0] === coin);
    const vacated = scene.past.at(-1)?.cells[0];
    return tray(count, columnsFor(count, scene), (at) => {
      const pick = (/** @type {number} */ coin) => {
        const canWin = movesOf(coin).some(({ move }) => move.outcome === "P");
        const wins = scene.showsAnswers && coin !== held && canWin;
        const name = say("coinOn", { name: coin });
        const attributes = scene.picker(name, coin === held ? [] : [coin], wins);
        const ring = disc(coin === held ? "hit held" : "hit ring", at(coin), RADIUS);
        return svg("g", attributes, ring, wins && star(at(coin, -21, 21)));
      };
      const slide = (/** @type {Choice} */ choice) => {
        const spot = at(choice.cells[1]);
        const hint = !scene.showsAnswers && disc("hint", spot, 8);
        return target(scene, choice, { value: spot }, box("hit", spot, PITCH, PITCH, 7), hint);
      };
      return [
        range(count).map((square) => [
          box("square dark", at(square), PITCH - 4, PITCH - 4, 7),
          caption(at(square, 41), String(square)),
        ]),
        vacated !== undefined && disc("trace", at(vacated), RADIUS - 4),
        stateOf(scene.pieces[0]).map((square) => disc("coin heads", at(square), RADIUS - 4)),
        movesOf(held).map(slide),
        movers.length > 1 && movers.map(pick),
      ];
    });
  }

  return { choices: (moves) => moves.map(choice), draw };
}
