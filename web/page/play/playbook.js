// Answers from the table in an exported file, which src/commands/draw/page writes.

import { parseCall, vertexName } from "page/notation.js";

/**
 * @typedef {object} Playbook Parts are known by their places in `parts`.
 * @property {number[]} start
 * @property {string[]} parts
 * @property {[pieces: number[], label: number][][]} moves Of each part.
 * @property {(string | null)[]} labels
 * @property {number[][]} positions Each with its parts in ascending order.
 * @property {[normal: Solution, misere: Solution]} solutions
 * @property {Game[]} games
 * @property {boolean} vertices Whether parts print as the bare names of vertices.
 * @property {(Graph | null)[]} graphs That of each part of the start, unless it is too large to draw.
 *
 * @typedef {object} Solution
 * @property {[Outcome, Value][]} parts
 * @property {[Outcome, Value, best: [part: number, move: number] | null][]} positions
 */

const MOST_REACHED = 300;

/**
 * @param {Playbook} book
 * @param {boolean} misere
 * @returns {Oracle}
 */
export function playbookOracle(book, misere) {
  const solution = book.solutions[misere ? 1 : 0];
  const numbers = new Map(book.parts.map((name, part) => [name, part]));
  const rows = new Map(
    book.positions.map((parts, row) => [String(parts), solution.positions[row]]),
  );
  const numbered = (/** @type {string} */ name) => numbers.get(name) ?? -1;
  const named = (/** @type {number} */ part) => book.parts[part];

  /** @param {number[]} parts */
  function lookUp(parts) {
    const row = rows.get(String([...parts].sort((a, b) => a - b)));
    if (!row) throw new Error(`the table lacks ${parts.map(named).join(" + ")}`);
    return { outcome: row[0], value: row[1], best: row[2] };
  }

  /** @param {number} part */
  function label(part) {
    const [outcome, value] = solution.parts[part];
    return { position: named(part), outcome, value };
  }

  /** @param {number[]} parts */
  function turn(parts) {
    const moves = parts.flatMap((part, component) =>
      book.moves[part].map(([pieces, words]) => ({
        ...lookUp([...parts.filter((_, other) => other !== component), ...pieces]),
        component,
        from: named(part),
        to: pieces.map(named).join(" + ") || "0",
        pieces: pieces.map(named),
        label: book.labels[words],
      })),
    );
    const { best, ...verdict } = lookUp(parts);
    const index = best && moves.findIndex((move) => move.from === named(best[0])) + best[1];
    return { ...verdict, parts: parts.map(label), moves, best: index };
  }

  const successors = (/** @type {number} */ part) => book.moves[part].flatMap(([pieces]) => pieces);
  const vertexOf = (/** @type {number} */ part) =>
    book.vertices ? named(part) : vertexName(parseCall(named(part)).state[1]);

  /** @param {string[]} start */
  function reach(start) {
    const reached = new Set(start.map(numbered));
    for (const part of reached) successors(part).forEach((next) => reached.add(next));
    return [...reached];
  }

  /**
   * @param {string[]} tokens
   * @returns {Graph | null} As much of a large graph as they can reach.
   */
  function reachedGraph(tokens) {
    const parts = reach(tokens);
    if (parts.length > MOST_REACHED) return null;
    const arcs = parts.flatMap((part, from) =>
      successors(part).map((next) => /** @type {Point} */ ([from, parts.indexOf(next)])),
    );
    return { vertices: parts.map(vertexOf), arcs, edges: [] };
  }

  return {
    namesVertices: book.vertices,
    games: async () => book.games,
    turn: async (parts) => turn(parts ? parts.map(numbered) : book.start),
    labels: async (part) => reach([part]).map(label),
    async graph(parts) {
      const areTokens = book.vertices || parts[0].startsWith("token(");
      const whole = book.graphs[book.start.indexOf(numbered(parts[0]))];
      return whole ?? (areTokens ? reachedGraph(parts) : null);
    },
    vertexLabels: async (tokens) =>
      reach(tokens).map((part) => ({ ...label(part), position: vertexOf(part) })),
  };
}
