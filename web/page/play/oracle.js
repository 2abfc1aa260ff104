// Answers from the solver.

import { ask } from "page/api.js";
import { parseCall } from "page/notation.js";

/** @type {{ rules?: string, games?: Promise<Game[]> }} The catalogue that was asked for last. */
let last = {};

/** @param {string} [rules] */
export function catalogue(rules) {
  if (!last.games || last.rules !== rules) {
    last = { rules, games: ask("games", { rules }).then(({ games }) => games) };
    last.games?.catch(() => (last = {}));
  }
  return /** @type {Promise<Game[]>} */ (last.games);
}

/**
 * With `from`, the target is a graph, and parts are the names of its vertices. That keeps the
 * answers short, since `token(G, v)` spells out the whole graph.
 * @param {{ target: string, from?: string[], rules?: string, misere: boolean }} start
 * @param {Drawing} [drawing] Where the user has put the vertices.
 * @returns {Oracle}
 */
export function solverOracle(start, drawing) {
  const { from, ...whole } = start;
  /** @type {(request: object) => Promise<Label[]>} */
  const labels = async (request) => (await ask("solve", { ...whole, ...request })).positions;
  return {
    namesVertices: Boolean(from),
    drawing,
    games: () => catalogue(start.rules),
    turn(parts, watch) {
      if (from) return ask("moves", { ...whole, from: parts ?? from, limit: 0 }, watch);
      const target = parts ? parts.join(" + ") || "0" : start.target;
      return ask("moves", { ...whole, target }, watch);
    },
    labels: (target) => labels({ target, all: true }),
    async graph([part]) {
      if (!from || !drawing) return (await ask("graph", { target: part })).graph;
      return { vertices: drawing.vertices.map(({ name }) => name), arcs: drawing.arcs, edges: [] };
    },
    vertexLabels: ([part]) => labels(from ? {} : { target: parseCall(part).state[0] }),
  };
}
