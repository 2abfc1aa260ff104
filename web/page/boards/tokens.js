// Tokens on a graph. The cells are the two ends of an arc.

import { address } from "../address.js";
import { svg } from "../dom.js";
import { RADIUS, arrow, bounds, curves, vertexShape } from "../graphs/figure.js";
import { layOut } from "../graphs/layout.js";
import { fittedText, placed } from "../marks.js";
import { parseCall, unquoted } from "../notation.js";
import { say } from "../words/index.js";
import { disc, inOrder, boardSvg, target } from "./shapes.js";
import { listBoard } from "./list.js";

const MOST_VERTICES = 60;

/**
 * The board has the vertices that some token can reach.
 * @param {string[]} start
 * @param {Oracle} oracle
 * @returns {Promise<Place>}
 */
export async function tokenBoard(start, oracle) {
  const reached = await Promise.all(
    [...new Set(start)].map((it) => oracle.labels(it, MOST_VERTICES)),
  );
  const labels = [
    ...new Map(reached.flatMap((own) => own ?? []).map((it) => [it.position, it])).values(),
  ];
  if (reached.includes(null) || labels.length > MOST_VERTICES) {
    return { board: listBoard("token"), start, labels: [] };
  }
  const vertexOf = (/** @type {string} */ part) => labels.findIndex((it) => it.position === part);
  const names = labels.map(({ position }) =>
    oracle.namesVertices ? position : unquoted(parseCall(position).state[1]),
  );
  /** @type {Drawing["arcs"]} */
  const arcs = labels.flatMap(({ successors = [] }, from) =>
    successors.map((to) => /** @type {Point} */ ([from, vertexOf(to)])),
  );
  const points = drawnPlaces(names) ?? layOut(names.length, arcs);
  const drawing = { vertices: names.map((name, vertex) => ({ name, at: points[vertex] })), arcs };

  /** @param {Move} move */
  function slide(move) {
    const cells = [move.from, move.to].map(vertexOf);
    return { move, cells, name: `${names[cells[0]]} → ${names[cells[1]]}` };
  }

  /** @type {Board} */
  const board = {
    game: "token",
    drawing,
    choices: (moves) =>
      inOrder([...new Map(moves.map(slide).map((it) => [String(it.cells), it])).values()]),
    summands: ({ position, value }) => [
      [say("tokenOn", { name: names[vertexOf(position)] }), value],
    ],
    draw: (scene) => draw(scene, drawing, scene.pieces.map(vertexOf)),
  };
  return { board, start, labels };
}

/**
 * Where the vertices were drawn, if the game came from a drawing.
 * @param {string[]} names
 * @returns {Point[] | undefined}
 */
function drawnPlaces(names) {
  try {
    const places = new Map(JSON.parse(address().state.get("at") ?? "[]"));
    const points = names.map((name) => places.get(name));
    return points.every(([x, y]) => Number.isFinite(x) && Number.isFinite(y)) ? points : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {Scene} scene
 * @param {Drawing} drawing
 * @param {number[]} tokens
 */
function draw(scene, drawing, tokens) {
  const paths = curves(drawing);
  const arcOf = (/** @type {Choice | undefined} */ choice) =>
    drawing.arcs.findIndex((arc) => String(arc) === String(choice?.cells));
  const token = (/** @type {number} */ vertex) => {
    const count = tokens.filter((other) => other === vertex).length;
    return (
      count > 0 &&
      placed(
        [-20, -20],
        disc("piece token", [0, 0], 14),
        count > 1 && fittedText(String(count), 15),
      )
    );
  };
  const last = arcOf(scene.past.at(-1));
  return boardSvg(
    bounds(drawing),
    paths.map((curve, arc) => arrow(curve, { class: arc === last ? "arc last" : "arc" })),
    drawing.vertices.map(({ name, at }, vertex) =>
      placed(at, vertexShape(name, scene.labels[vertex]), token(vertex)),
    ),
    scene.choices.map((choice) => {
      const [curve, head] = [paths[arcOf(choice)], choice.cells[1]];
      // Where two tokens can reach one vertex, the choice is made on their arcs.
      const isShared = scene.choices.some((other) => other !== choice && other.cells[1] === head);
      const [[x, y], radius] = isShared
        ? [curve.middle, 15]
        : [drawing.vertices[head].at, RADIUS + 7];
      const reach = [
        svg("path", { class: "reach wide", d: curve.path }),
        disc("hit ring", [x, y], radius),
      ];
      return target(
        scene,
        choice,
        { mark: [x + 0.8 * radius, y - 0.8 * radius] },
        arrow(curve, { class: "arc open" }),
        reach,
      );
    }),
  );
}
