// What is wrong with a rule text, before any question is asked about it.

import { ApiError, ask } from "page/api.js";
import { firstQuestions } from "page/rules/starters.js";
import { say } from "page/words/index.js";

/**
 * @typedef {object} Findings
 * @property {{ message: string, line?: number }} [fault] What keeps it from being run.
 * @property {string[]} notes
 * @property {ReturnType<typeof firstQuestions>} [questions] About its last game.
 */

/**
 * @param {string} rules
 * @param {Watch} watch
 * @returns {Promise<Findings>}
 */
export async function inspect(rules, watch) {
  const answer = await ask("games", { rules }, watch).catch(asFault);
  if (answer instanceof ApiError) return { fault: answer, notes: [] };
  /** @type {{ games: Game[], notes: string[] }} */
  const { games, notes } = answer;
  const game = games.findLast(({ own }) => own);
  if (!game) return { fault: noGame(rules), notes: [] };
  const flaw = game.example && (await flawOfExample(game, rules, watch));
  if (!flaw) return { notes, questions: firstQuestions(game) };
  const questions = firstQuestions({ ...game, example: "" });
  const blanks = { example: game.example, signature: game.signature, start: questions.start };
  return { notes: [...notes, say("staleExample", blanks)], questions };
}

/** @param {unknown} error */
function asFault(error) {
  if (error instanceof ApiError && error.kind === "input") return error;
  throw error;
}

/** @param {string} rules */
function noGame(rules) {
  const lines = rules.split("\n");
  const index = lines.findLastIndex((line) => /^def\s/.test(line));
  if (index < 0) return { message: say("noGame") };
  const [, name] = lines[index].split(/[\s(]+/);
  return { message: say("noDecorator", { name }), line: index + 1 };
}

/**
 * Whether the example calls some other game, or calls this one wrongly.
 * @param {Game} game
 * @param {string} rules
 * @param {Watch} watch
 */
async function flawOfExample({ name, example }, rules, watch) {
  if (!example.split(/[^\p{L}\p{N}_]+/u).includes(name)) return true;
  // This claim builds the position, and does not solve it.
  const claim = `len([${example}]) == 1`;
  const answer = await ask("check", { rules, claim }, watch).catch(asFault);
  return answer instanceof ApiError && !answer.line;
}
