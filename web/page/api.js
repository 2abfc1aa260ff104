// Asks the solver, by the transport that the page's import map names. docs/api.md has the routes.

import { say } from "page/words/index.js";
import { send } from "transport";

/** @typedef {{ options: Record<string, string | boolean>, example: string }} Reading */

/** How the API spells a field or a route in its advice. */
const HINT = /`("\w+"(?:: [^`]*)?|\/api\/\w+)`/g;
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
  const kept = canFollow(clauses[0]) ? clauses.filter(canFollow) : [];
  return kept.join("").replace(HINT, (_, hint) => `“${say(CONTROLS[hint])}”`);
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

/**
 * Offers a file that the solver made.
 * @param {string} title
 * @param {string} extension
 * @param {{ base64: string }} answer
 */
export function download(title, extension, { base64 }) {
  const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
  const words = title.replaceAll("'", "").match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["grundy"];
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = `${words.join("-").toLowerCase().slice(0, 60)}.${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
