// Node Kayles and Arc Kayles. The cells are the vertex that is chosen, or the ends of the edge.

import { boardSvg, disc, target, withRepeats } from "page/boards/shapes.js";
import { classes, range, svg } from "page/dom.js";
import { RADIUS, bounds, curves, vertexShape } from "page/graphs/figure.js";
import { layOut } from "page/graphs/layout.js";
import { placed } from "page/marks.js";
import { items, parseCall, vertexName } from "page/notation.js";
import { say } from "page/words/index.js";

/**
 * @param {Call} start
 * @param {Graph} graph
 * @returns {Board}
 */
export function deletionBoard({ name: game }, { vertices: names, edges: written }) {
  const isOnEdges = game === "arc_kayles";
  const edges = [...new Map(written.map((it) => [String(it), it])).values()].filter(
    ([a, b]) => a !== b,
  );
  const neighbours = range(names.length).map((vertex) =>
    edges.flatMap(([a, b]) => (a === vertex ? b : b === vertex ? a : [])),
  );
  const points = layOut(names.length, edges);
  const vertices = names.map((name, vertex) => ({ name, at: points[vertex] }));
  const drawing = { vertices, arcs: edges };

  /** @param {string} part The vertices that it has left. */
  function left(part) {
    const removed = new Set(items(parseCall(part).rules.removed).map(vertexName));
    return range(names.length).filter((vertex) => !removed.has(names[vertex]));
  }

  /** @param {number[]} cells The vertices that a choice deletes. */
  const deleted = (cells) => (isOnEdges ? cells : [cells[0], ...neighbours[cells[0]]]);

  /** @param {Move} move It names only what is left, so it may fit several choices. */
  function ways(move) {
    const [before, after] = [left(move.from), new Set(move.pieces.flatMap(left))];
    const lost = before.filter((vertex) => !after.has(vertex));
    const candidates = isOnEdges
      ? edges.filter((ends) => ends.every((end) => lost.includes(end)))
      : lost.map((vertex) => [vertex]);
    const fits = (/** @type {number[]} */ cells) => {
      const rest = new Set(before.filter((vertex) => !deleted(cells).includes(vertex)));
      // The pieces of Arc Kayles leave out a vertex with no edge.
      const kept = [...rest].filter((it) => !isOnEdges || neighbours[it].some((n) => rest.has(n)));
      return kept.length === after.size && kept.every((vertex) => after.has(vertex));
    };
    return candidates.filter(fits).map((cells) => {
      const name = say("deleteNamed", { name: cells.map((cell) => names[cell]).join(" – ") });
      return { move, cells, name };
    });
  }

  /** @param {Scene} scene */
  function draw(scene) {
    const [standing, paths] = [new Set(scene.pieces.flatMap(left)), curves(drawing)];
    const lineClass = (/** @type {number[]} */ ends) =>
      classes({ edge: true, spent: ends.some((end) => !standing.has(end)) });
    const vertex = (/** @type {number} */ index) => {
      const { name, at } = vertices[index];
      const isLast = scene.past.at(-1)?.cells.includes(index);
      const attributes = { class: classes({ spent: !standing.has(index) }) };
      const trace = isLast && disc("trace", at, RADIUS + 6);
      return [svg("g", attributes, placed(at, vertexShape(name))), trace];
    };
    const move = (/** @type {Choice} */ choice) => {
      const { cells } = choice;
      const veils = deleted(cells).map((cell) => disc("veil", points[cell], RADIUS + 3));
      const curve = paths[edges.findIndex((ends) => ends === cells)];
      const [[x, y], radius] = curve ? [curve.middle, 15] : [points[cells[0]], RADIUS + 5];
      return target(
        scene,
        choice,
        curve ? { value: [x, y] } : { value: [x - 24, y + 24], mark: [x + 24, y - 24] },
        svg("g", { class: "preview" }, veils),
        curve && svg("path", { class: "reach wide", d: curve.line }),
        disc("hit ring", [x, y], radius),
      );
    };
    return boardSvg(
      bounds(drawing),
      paths.map(({ line }, edge) => svg("path", { class: lineClass(edges[edge]), d: line })),
      range(names.length).map(vertex),
      scene.choices.map(move),
    );
  }

  return {
    isZoomable: true,
    choices: (moves) => moves.flatMap((move) => withRepeats(ways(move))),
    summands: ({ position, value }) => [[say("groupOf", { count: left(position).length }), value]],
    draw,
  };
}
