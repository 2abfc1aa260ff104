// Tokens on a graph, for `token` and `geography`. The cells are the two ends of an arc.

import { address } from "page/address.js";
import { boardSvg, disc, target } from "page/boards/shapes.js";
import { classes, svg } from "page/dom.js";
import { RADIUS, arrow, bounds, curves, vertexShape } from "page/graphs/figure.js";
import { layOut } from "page/graphs/layout.js";
import { fittedText, placed } from "page/marks.js";
import { items, parseCall, vertexName } from "page/notation.js";
import { say } from "page/words/index.js";

/**
 * @param {"token" | "geography"} game
 * @param {string[]} start
 * @param {Graph} graph
 * @param {Pick<Oracle, "namesVertices" | "drawing">} oracle
 * @returns {Board}
 */
export function tokenBoard(game, start, { vertices: names, arcs }, oracle) {
  const numbers = new Map(names.map((name, vertex) => [name, vertex]));
  const numberOf = (/** @type {string} */ literal) => numbers.get(vertexName(literal)) ?? -1;
  const vertexOf = (/** @type {string} */ part) =>
    oracle.namesVertices ? (numbers.get(part) ?? -1) : numberOf(parseCall(part).state[1]);
  const points = drawnPlaces(names, oracle.drawing) ?? layOut(names.length, arcs);
  const drawing = { vertices: names.map((name, vertex) => ({ name, at: points[vertex] })), arcs };
  const tokens = start.map(vertexOf);
  const order = nearestFirst(tokens, arcs);

  /** @type {(move: Move, cells?: number[]) => Choice} */
  const slide = (move, cells = [move.from, move.to].map(vertexOf)) => {
    return { move, cells, name: `${names[cells[0]]} → ${names[cells[1]]}` };
  };

  /** @type {Board["choices"]} */
  function choices(moves, _, pieces) {
    const listed = new Map(moves.map((it) => slide(it)).map((it) => [String(it.cells), it]));
    const rank = (/** @type {Choice} */ { cells }) =>
      order.indexOf(cells[0]) * names.length + order.indexOf(cells[1]);
    // Every loop leaves the position as it is, so the solver lists only one.
    const [pass, held] = [moves.find(({ from, to }) => from === to), pieces.map(vertexOf)];
    const loops = arcs.filter(([a, b]) => a === b && held.includes(a) && !listed.has(`${a},${b}`));
    return [
      ...[...listed.values()].sort((a, b) => rank(a) - rank(b)),
      ...(pass ? loops.map((loop) => ({ ...slide(pass, loop), isRepeat: true })) : []),
    ];
  }

  return {
    isZoomable: true,
    sketch: game === "token" ? { drawing, tokens, picked: [] } : undefined,
    choices,
    summands: ({ position, value }) => [
      [say("tokenOn", { name: names[vertexOf(position)] }), value],
    ],
    draw(scene) {
      const visited = game === "geography" ? items(parseCall(scene.pieces[0]).state[2]) : [];
      return draw(scene, drawing, scene.pieces.map(vertexOf), visited.map(numberOf));
    },
  };
}

/**
 * The vertices that each token reaches, breadth first. Links count the moves in this order.
 * @param {number[]} tokens
 * @param {Drawing["arcs"]} arcs
 */
function nearestFirst(tokens, arcs) {
  const sorted = arcs.toSorted((a, b) => a[1] - b[1]);
  return tokens.flatMap((token) => {
    const reached = new Set([token]);
    for (const vertex of reached) sorted.forEach(([a, b]) => a === vertex && reached.add(b));
    return [...reached];
  });
}

/**
 * Where the vertices were drawn, if the game came from a drawing. A saved page has that as `at`.
 * @param {string[]} names
 * @param {Drawing} [drawing]
 * @returns {Point[] | undefined}
 */
function drawnPlaces(names, drawing) {
  try {
    const pairs = drawing?.vertices.map(({ name, at }) => [name, at]);
    const places = new Map(pairs ?? JSON.parse(address().state.get("at") ?? "[]"));
    const points = names.map((name) => places.get(name));
    return points.every(([x, y]) => Number.isFinite(x) && Number.isFinite(y)) ? points : undefined;
  } catch {
    return undefined;
  }
}

/**
 * A click on a token never makes a move, unless another token has been picked up to go there.
 * @param {Scene} scene
 * @param {Drawing} drawing
 * @param {number[]} tokens
 * @param {number[]} visited
 */
function draw(scene, drawing, tokens, visited) {
  const [paths, [held]] = [curves(drawing), scene.picked];
  const choices = scene.choices.filter(({ cells }) => held === undefined || cells[0] === held);
  const labels = new Map(scene.labels.map((label) => [label.position, label]));
  const arcOf = (/** @type {Choice | undefined} */ choice) =>
    drawing.arcs.findIndex(([from, to]) => from === choice?.cells[0] && to === choice.cells[1]);
  const last = arcOf(scene.past.at(-1));
  const moved = scene.past.at(-1)?.cells[1] ?? tokens[0];

  /** @param {number} vertex */
  function token(vertex) {
    const { name, at } = drawing.vertices[vertex];
    const count = tokens.filter((other) => other === vertex).length;
    const isGoal = held !== vertex && choices.some(({ cells }) => cells[1] === vertex);
    const canPick = scene.choices.length > 0 && !(held !== undefined && isGoal);
    const attributes = canPick
      ? scene.picker(say("tokenOn", { name }), held === vertex ? [] : [vertex])
      : { class: "untouchable" };
    const shapes = [
      disc(classes({ hit: true, held: held === vertex }), [0, 0], RADIUS + 7),
      placed(
        [-20, -20],
        disc(classes({ "piece token": true, moved: vertex === moved }), [0, 0], 14),
        count > 1 && fittedText(String(count), 15),
      ),
    ];
    return svg("g", { ...attributes, "data-move": false }, placed(at, shapes));
  }

  /** @param {Choice} choice */
  function move(choice) {
    const [curve, [tail, head]] = [paths[arcOf(choice)], choice.cells];
    // Where the vertex could mean another move, or a token, the choice is made on the arc.
    const isShared = choices.some((other) => other !== choice && other.cells[1] === head);
    const isOnArc = isShared || tail === head || (held === undefined && tokens.includes(head));
    const [[x, y], radius] = isOnArc ? [curve.middle, 15] : [drawing.vertices[head].at, RADIUS + 7];
    return target(
      scene,
      choice,
      { mark: [x + 0.8 * radius, y - 0.8 * radius] },
      arrow(curve, { class: "arc open" }),
      svg("path", { class: "reach wide", d: curve.path }),
      disc("hit ring", [x, y], radius),
    );
  }

  const isSpent = (/** @type {number[]} */ ends) => ends.some((end) => visited.includes(end));
  return boardSvg(
    bounds(drawing),
    paths.map((curve, arc) => {
      const spent = arc !== last && isSpent(drawing.arcs[arc]);
      return arrow(curve, { class: classes({ arc: true, last: arc === last, spent }) });
    }),
    drawing.vertices.map(({ name, at }, vertex) => {
      const attributes = { class: classes({ spent: isSpent([vertex]) }) };
      return svg("g", attributes, placed(at, vertexShape(name, labels.get(name))));
    }),
    choices.map(move),
    [...new Set(tokens)].map(token),
  );
}
