// Reaches the solver as WebAssembly. Each job has a worker to itself, so any can be stopped at once.

import { say } from "page/words/index.js";

/** Memory is never given back, so a worker that has grown past this many bytes gets no more jobs. */
const LARGEST_KEPT = 64 << 20;
const MOST_IDLE = 3;
/** A job that is stopped has this many milliseconds to end by itself, which saves its worker. */
const GRACE_PERIOD = 100;

/** @type {Worker[]} */
const idle = [];
/** @type {Promise<[WebAssembly.Module, string]> | undefined} The solver, and the worker's script. */
let loaded;

async function load() {
  const [solver, script] = await Promise.all(
    ["solver", "page/transports/worker.js"].map((name) => fetch(import.meta.resolve(name))),
  );
  const missing = [solver, script].find(({ ok }) => !ok);
  if (missing) throw new Error(`${missing.url}: ${missing.status}`);
  const bytes = new Response(solver.body?.pipeThrough(new DecompressionStream("gzip")));
  // A page that is opened as a file can start a worker only from a blob.
  const url = URL.createObjectURL(new Blob([await script.text()], { type: "text/javascript" }));
  const policy = window.trustedTypes?.createPolicy("worker", { createScriptURL: () => url });
  const module = await WebAssembly.compile(await bytes.arrayBuffer());
  return /** @type {[WebAssembly.Module, string]} */ ([module, policy?.createScriptURL("") ?? url]);
}

/** @type {Transport} */
export async function send(route, body, signal, onLine) {
  const bytes = await new Blob([route, body]).arrayBuffer();
  const [module, url] = await (loaded ??= load()).catch((error) => {
    loaded = undefined;
    throw new Error(say("noSolver", { cause: error.message }));
  });
  signal?.throwIfAborted();
  const worker = idle.pop() ?? new Worker(url);
  const over = new AbortController();
  let timer = 0;
  const end = (/** @type {boolean} */ isFit) => {
    over.abort();
    clearTimeout(timer);
    if (isFit && idle.length < MOST_IDLE) idle.push(worker);
    else worker.terminate();
  };
  return new Promise((resolve, reject) => {
    const stop = () => {
      timer = setTimeout(() => end(false), GRACE_PERIOD);
      reject(signal?.reason);
    };
    /** @type {(word: Word, cause: string) => void} */
    const fail = (word, cause) => {
      end(false);
      reject(new Error(say(word, { cause })));
    };
    /** @param {MessageEvent} event */
    const hear = ({ data: { line, memory, fault, cause } }) => {
      if (fault) return fail(fault, cause);
      if (!onLine(line)) return;
      end(memory <= LARGEST_KEPT);
      resolve();
    };
    const options = { signal: over.signal };
    signal?.addEventListener("abort", stop, options);
    worker.addEventListener("message", hear, options);
    worker.addEventListener("error", ({ message }) => fail("noSolver", message), options);
    worker.postMessage({ module, bytes, routeLength: route.length }, [bytes]);
  });
}
