// Asks the solver, by the transport that the page's import map names. docs/api.md has the routes.

import { say } from "page/words/index.js";
import { send } from "transport";

/** @typedef {{ options: Record<string, string | boolean>, example: string }} Reading */

/** How the API spells a field or a route in its advice. */
const HINT = /`("\w+"(?:: [^`]*)?|\/api\/\w+)`/g;
/** A range in the quotes that a shell needs. */
const QUOTED_RANGE = /`"(\w+ in [^`]*)"`/g;
/** @type {Record<string, Word>} The control for each of those that the page has. */
const CONTROLS = {
  '"misere": true': "lastLoses",
  '"rules"': "rules",
  "/api/check": "tabClaim",
  "/api/draw": "tabPicture",
  "/api/games": "startFrom",
  "/api/kernel": "tabKernels",
  "/api/pattern": "tabPattern",
  "/api/table": "tabTable",
};

export class ApiError extends Error {
  /** @param {{ kind: string, message: string, report: string, line?: number, readings?: Reading[] }} error */
  constructor({ kind, message, report, line, readings = [] }) {
    super(reportForPage(report));
    this.kind = kind;
    this.summary = message;
    /** The line of the rules that is at fault. */
    this.line = line;
    /** The ways to read a file that is ambiguous. */
    this.readings = readings;
  }
}

/** @param {string} advice Its clauses name the page's controls, and go where there is none. */
function adviceForPage(advice) {
  const clauses = advice.split(/(?=; |, or )/);
  const canFollow = (/** @type {string} */ clause) =>
    [...clause.matchAll(HINT)].every(([, hint]) => hint in CONTROLS);
  // Without the first clause, only an alternative to it makes sense.
  const kept = clauses.filter(
    (it) => canFollow(it) && (canFollow(clauses[0]) || /^, or /.test(it)),
  );
  const text = kept
    .join("")
    .replace(/^, or /, "")
    .replace(HINT, (_, hint) => `“${say(CONTROLS[hint])}”`);
  return text.replace(QUOTED_RANGE, "`$1`");
}

/** @param {string} report */
function reportForPage(report) {
  const lines = report.split("\n").flatMap((line) => {
    const [, lead, advice] = line.match(/^( *= (?:help|note): )(.*)/) ?? [];
    return !lead ? line : adviceForPage(advice) ? lead + adviceForPage(advice) : [];
  });
  return lines.join("\n").replace(/\n *\|$/, "");
}

/**
 * @param {string} route
 * @param {object | Blob} request
 * @param {Watch} watch
 * @returns {Promise<any>}
 */
export async function ask(route, request, { signal, onProgress } = {}) {
  /** @type {any} */
  let answer;
  await send(route, request instanceof Blob ? request : JSON.stringify(request), signal, (line) => {
    answer = JSON.parse(line, /\d{16}/.test(line) ? keepBigIntegers : undefined);
    if (answer.progress) onProgress?.(answer.progress);
    return !answer.progress;
  });
  if (answer.error) throw new ApiError(answer.error);
  return { ...answer, notes: (answer.notes ?? []).map(adviceForPage).filter(Boolean) };
}

/**
 * Keeps the digits of an integer that a number cannot hold. An older browser can only round it.
 * @param {string} _key
 * @param {unknown} value
 * @param {{ source?: string }} [context]
 */
function keepBigIntegers(_key, value, context) {
  if (!Number.isInteger(value) || Number.isSafeInteger(value)) return value;
  return context?.source ?? `≈${value}`;
}
