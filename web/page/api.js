// Asks the server. docs/api.md describes the routes.

import { say } from "./words/index.js";

/** @typedef {{ options: Record<string, string | boolean>, example: string }} Reading */

export class ApiError extends Error {
  /** @param {{ message: string, report: string, line?: number, readings?: Reading[] }} error */
  constructor({ message, report, line, readings = [] }) {
    super(report);
    this.summary = message;
    /** The line of the rules that is at fault. */
    this.line = line;
    /** The ways to read a file that is ambiguous. */
    this.readings = readings;
  }
}

/**
 * Aborting the signal closes the connection, and that ends the job on the server.
 * @param {string} route
 * @param {object | Blob} request
 * @param {Watch} watch
 * @returns {Promise<any>}
 */
export async function ask(route, request, { signal, onProgress } = {}) {
  const body = request instanceof Blob ? request : JSON.stringify(request);
  const options = { method: "POST", headers: { accept: "application/x-ndjson" }, body, signal };
  const response = await fetch(`api/${route}`, options).catch(() => null);
  let answer;
  for await (const line of response?.body ? lines(response.body) : []) {
    answer = JSON.parse(line, keepBigIntegers);
    if (answer.progress) onProgress?.(answer.progress);
  }
  if (!answer || answer.progress) throw new Error(say("noServer"));
  if (answer.error) throw new ApiError(answer.error);
  return answer;
}

/** @param {ReadableStream<Uint8Array>} body */
async function* lines(body) {
  const [reader, decoder] = [body.getReader(), new TextDecoder()];
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const pieces = decoder.decode(read.value, { stream: true }).split("\n");
    pieces[0] = rest + pieces[0];
    rest = pieces.pop() ?? "";
    yield* pieces;
  }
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
 * Offers a file that the server made.
 * @param {string} name
 * @param {{ base64: string }} answer
 */
export function download(name, { base64 }) {
  const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
