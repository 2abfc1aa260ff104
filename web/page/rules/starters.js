// What the editor starts from: the text of a game, and a first question about it.

import { parseCall, splitOutside } from "page/notation.js";

export const FIRST_RULES = `from grundy import game


@game
def my_game(n):
    """Take 1, 3 or 4 counters.

    Example: my_game(20)
    """
    for taken in (1, 3, 4):
        if taken <= n:
            yield f"take {taken}", my_game(n - taken)
`;

/** @param {Game} game A game that is built in has its Python in one file with the others. */
export async function sourceOf({ name, source }) {
  if (source) return `${source}\n`;
  const file = (await (await fetch(import.meta.resolve("page/starters.py"))).text()).replaceAll(
    "\r\n",
    "\n",
  );
  const [, ...games] = file.trimEnd().split("\n\n\n");
  const own = games.find((text) => text.startsWith(`@game\ndef ${name}(`));
  const imports = own?.includes("components(") ? "components, game" : "game";
  return `from grundy import ${imports}\n\n\n${own}\n`;
}

/**
 * A family whose variables are numbers of the game's example.
 * @param {Game} game
 */
export function firstQuestions({ name, signature, example, source }) {
  const declared = parseCall(signature).state.map((parameter) => parameter.split(":")[0].trim());
  const star = [...declared, "*"].findIndex((parameter) => parameter.startsWith("*"));
  const named = declared.slice(0, star);
  const start =
    example ||
    `${name}(${[...named.map(() => "10"), ...declared.slice(star).flatMap(guess)].join(", ")})`;
  const { state, rules } = parseCall(splitOutside(start, /\+/y)[0]);
  const hasCheckedRow = /\*\w/.test(signature) && /^\s*assert /m.test(source ?? "");
  const free = variables(state, named, hasCheckedRow);
  const given = state.map((text, index) => free.find((it) => it.index === index)?.name ?? text);
  const family = `${name}(${[...given, ...Object.entries(rules).map((rule) => rule.join("="))].join(", ")})`;
  return {
    start,
    family,
    ranges: free.map(({ name, range }) => `${name}=${range}`).join("  "),
    claim: free[0] ? `losing(${family}) == (${free[0].name} % 2 == 0)` : `losing(${family})`,
  };
}

/** @param {string} parameter One from the star on. */
function guess(parameter) {
  if (parameter === "*") return [];
  return parameter.startsWith("*") ? "3, 4" : `${parameter}=3`;
}

/**
 * The first one or two numbers, or the last of a row.
 * @param {string[]} state
 * @param {string[]} named The names of the parameters.
 * @param {boolean} hasCheckedRow Whether the rules assert something of a row of numbers. Such a row
 *   is often a set: two equal numbers are illegal, and the positions double with each step.
 */
function variables(state, named, hasCheckedRow) {
  const count = [...state.slice(0, 2), ""].findIndex((text) => !/^\d+$/.test(text));
  const last = Number(state.at(-1));
  if (state.length > (hasCheckedRow ? 1 : 2) && named.length === 0 && Number.isInteger(last)) {
    const range = `${last}..${last + (hasCheckedRow ? 3 : 8)}`;
    return [{ index: state.length - 1, name: "n", range }];
  }
  const range = hasCheckedRow ? "1..8" : count === 1 ? "1..60" : "1..12";
  return ["a", "b"]
    .slice(0, count)
    .map((spare, index) => ({ index, name: named[index] ?? spare, range }));
}

/** @param {string} text Ranges, one after another. */
export function splitRanges(text) {
  return splitOutside(
    text,
    /\s*[,;]\s*|\s+(?=[\p{L}_][\p{L}\d_]*(\s*=(?!=)|\s+in\s))(?<!\bfor\s+)/uy,
  );
}
