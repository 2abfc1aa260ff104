// Reaches the solver in `grundy serve`.

import { say } from "page/words/index.js";

/** @type {Transport} Aborting the signal closes the connection, and that ends the job. */
export async function send(route, body, signal, onLine) {
  const options = { method: "POST", headers: { accept: "application/x-ndjson" }, body, signal };
  const response = await fetch(`api/${route}`, options).catch(() => null);
  const reader = response?.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read; (read = await reader?.read().catch(() => null))?.value !== undefined;) {
    const lines = String(read?.value).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    if (lines.some(onLine)) return;
  }
  throw new Error(say("noServer"));
}
