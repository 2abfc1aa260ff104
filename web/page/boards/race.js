// The number line of `race`. A cell is a total.

import { classes, range, svg } from "page/dom.js";
import { badge, fittedText, placed } from "page/marks.js";
import { stateOf } from "page/notation.js";
import { say } from "page/words/index.js";
import { disc, boardSvg, size, target } from "page/boards/shapes.js";

const [PITCH, ROW, RADIUS, LONGEST] = [64, 98, 24, 120];

/**
 * @param {Call} start
 * @returns {Board | null}
 */
export function raceBoard({ state, rules }) {
  const [first, goal, most] = [state[0], rules.target ?? 31, rules.most ?? 3].map(Number);
  if (goal > LONGEST || first > goal) return null;
  return {
    isMap: true,
    sizes: [size("goal", goal, 1, LONGEST), size("longestStep", most, 1, 20)],
    resized: ([goal, most]) => `race(target=${goal}, most=${most})`,
    choices: (moves) =>
      moves.map((move) => {
        const [total] = stateOf(move.to);
        return { move, cells: [total], name: say("countTo", { total }) };
      }),
    draw: (scene) => draw(scene, first, goal),
  };
}

/**
 * @param {Scene} scene
 * @param {number} first
 * @param {number} goal
 */
function draw(scene, first, goal) {
  const rows = Math.ceil((goal + 1) / (scene.isNarrow ? 8 : 12));
  const columns = Math.ceil((goal + 1) / rows);
  /** @type {(total: number, below?: number, aside?: number) => Point} */
  const at = (total, below = 0, aside = 0) => [
    (total % columns) * PITCH + aside,
    Math.floor(total / columns) * ROW + below,
  ];
  const [now] = stateOf(scene.pieces[0]);
  const visited = [first, ...scene.past.map(({ cells }) => cells[0])];
  const stop = (/** @type {number} */ total) => {
    const kind = classes({ stop: true, visited: visited.includes(total), piece: total === now });
    return [
      total === goal && disc("goal", at(total), RADIUS + 5),
      placed(at(total), disc(kind, [0, 0], RADIUS), fittedText(String(total), 19)),
    ];
  };
  const rail = (/** @type {number} */ total) =>
    `M${at(total, 0, total > 0 ? -PITCH / 2 : 0)}L${at(total, 0, total < goal ? PITCH / 2 : 0)}`;
  return boardSvg(
    [-36, -38, (columns - 1) * PITCH + 72, rows * ROW + 6],
    svg("path", {
      class: "rail",
      d: range(goal + 1)
        .map(rail)
        .join(""),
    }),
    range(goal + 1).map(stop),
    scene.labels.map((label) => badge(at(stateOf(label.position)[0], 42), label, 14)),
    scene.choices.map((choice) => {
      const [total] = choice.cells;
      return target(
        scene,
        choice,
        { mark: at(total, -21, 21) },
        disc("hit ring", at(total), RADIUS),
      );
    }),
  );
}
