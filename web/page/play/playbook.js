// Answers from the table in an exported file, which src/commands/draw/page writes.

/**
 * @typedef {object} Playbook Parts are known by their places in `parts`.
 * @property {number[]} start
 * @property {string[]} parts
 * @property {[pieces: number[], label: number][][]} moves Of each part.
 * @property {(string | null)[]} labels
 * @property {number[][]} positions Each with its parts in ascending order.
 * @property {[normal: Solution, misere: Solution]} solutions
 * @property {Game[]} games
 * @property {boolean} vertices
 *
 * @typedef {object} Solution
 * @property {[Outcome, Value][]} parts
 * @property {[Outcome, Value, best: [part: number, move: number] | null][]} positions
 */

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
    const successors = book.moves[part].flatMap(([pieces]) => pieces.map(named));
    return { position: named(part), outcome, value, successors };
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

  return {
    namesVertices: book.vertices,
    games: async () => book.games,
    turn: async (parts) => turn(parts ? parts.map(numbered) : book.start),
    async labels(name, most = Infinity) {
      const reached = new Set([numbered(name)]);
      for (const part of reached) {
        for (const [pieces] of book.moves[part]) pieces.forEach((piece) => reached.add(piece));
      }
      return reached.size > most ? null : [...reached].map(label);
    },
  };
}
