// A row of pins. The cells are the pins knocked down.

import { range, svg } from "page/dom.js";
import { placed } from "page/marks.js";
import { stateOf } from "page/notation.js";
import { say } from "page/words/index.js";
import { box, disc, boardSvg, size, target } from "page/boards/shapes.js";

const [PITCH, LONGEST] = [52, 40];
const PIN =
  "M0-56C13-56 12-40 8-30 5-20 19-2 19 20 19 36 13 46 11 54H-11C-13 46-19 36-19 20-19-2-5-20-8-30-12-40-13-56 0-56Z";

/**
 * @param {Call} start
 * @returns {Board | null}
 */
export function kaylesBoard({ state }) {
  const count = Number(state[0]);
  if (count > LONGEST || count === 0) return null;
  return {
    sizes: [size("pins", count, 1, 24)],
    resized: ([count]) => `kayles(${count})`,
    choices: (moves, past) => choices(moves, standing(count, past)),
    summands: ({ position, value }) => [[say("groupOf", { count: stateOf(position)[0] }), value]],
    draw: (scene) => draw(scene, count),
  };
}

/**
 * @param {number} count
 * @param {Choice[]} past
 */
function standing(count, past) {
  return range(count).map((pin) => past.every(({ cells }) => !cells.includes(pin)));
}

/**
 * A move names only the sizes of the groups, so it stands for the throws on both sides of a group.
 * @param {Move[]} moves
 * @param {boolean[]} isUp
 */
function choices(moves, isUp) {
  /** @type {(before: number, after: number[]) => string} */
  const effect = (before, after) => `${before}: ${after.filter(Boolean).sort()}`;
  const sizeOf = (/** @type {string} */ piece) => stateOf(piece)[0];
  const byEffect = new Map(moves.map((it) => [effect(sizeOf(it.from), it.pieces.map(sizeOf)), it]));
  const throws = isUp.flatMap((_, pin) => [[pin], [pin, pin + 1]]);
  return throws.flatMap((cells) => {
    const [first, end] = [cells[0], cells[0] + cells.length];
    const left = first - 1 - isUp.lastIndexOf(false, first);
    const right = [...isUp, false].indexOf(false, end) - end;
    const move = byEffect.get(effect(left + cells.length + right, [left, right]));
    const name = say(cells.length > 1 ? "twoPins" : "onePin", { first: first + 1, second: end });
    return move && cells.every((pin) => isUp[pin]) ? { move, cells, name } : [];
  });
}

/**
 * @param {Scene} scene
 * @param {number} count
 */
function draw(scene, count) {
  const shape = (/** @type {string} */ kind, /** @type {number} */ pin) =>
    placed([pin * PITCH, 0], svg("path", { class: kind, d: PIN }));
  const pin = (/** @type {boolean} */ isUp, /** @type {number} */ pin) => {
    if (!isUp) return shape(scene.past.at(-1)?.cells.includes(pin) ? "trace" : "gone", pin);
    return [shape("pin", pin), box("piece", [pin * PITCH, -27], 15, 6)];
  };
  return boardSvg(
    [-32, -70, count * PITCH + 12, 200],
    standing(count, scene.past).map(pin),
    scene.choices.map((choice) => {
      const { cells } = choice;
      const x = (cells[0] + (cells.length - 1) / 2) * PITCH;
      const preview = svg(
        "g",
        { class: "preview" },
        cells.map((pin) => shape("veil", pin)),
      );
      if (cells.length === 1) {
        return target(
          scene,
          choice,
          { value: [x, 24] },
          preview,
          box("hit", [x, 0], PITCH - 2, 124, 10),
        );
      }
      const fork = svg("path", { class: "fork", d: `M${x - 18} 62 ${x} 84 ${x + 18} 62` });
      const ball = [
        fork,
        box("hit", [x, 94], PITCH - 2, 62, 10),
        !scene.showsAnswers && disc("hint", [x, 96], 14),
      ];
      return target(scene, choice, { value: [x, 96] }, preview, ball);
    }),
  );
}
