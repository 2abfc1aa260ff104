// Runs the solver of web/solver for one job after another. Import maps do not reach a worker, so it
// imports nothing.

/** @type {any} The exports of the instance. */
let solver;
let panic = "";

/** @type {(start: number, length: number) => string} */
const textAt = (start, length) =>
  new TextDecoder().decode(new Uint8Array(solver.memory.buffer, start >>> 0, length));

const host = {
  milliseconds: () => performance.now(),
  /** @type {(start: number, length: number) => void} */
  send: (start, length) =>
    postMessage({ line: textAt(start, length), memory: solver.memory.buffer.byteLength }),
  /** @type {(start: number, length: number) => void} */
  panicked: (start, length) => void (panic = textAt(start, length)),
};

/** @param {unknown} error What ended the solver, as a word of the page. */
function faultOf(error) {
  if (panic) return "solverFailed";
  // Chromium and Safari throw the first when the stack is full, and Firefox the second.
  if (/^(RangeError: Maximum call|InternalError)/.test(String(error))) return "tooDeep";
  // An allocation that fails aborts with no panic.
  return /unreachable|memory/i.test(String(error)) ? "outOfMemory" : "solverFailed";
}

addEventListener("message", ({ data: { module, bytes, routeLength } }) => {
  try {
    solver ??= new WebAssembly.Instance(module, { grundy: host }).exports;
    const start = solver.reserve(bytes.byteLength) >>> 0;
    new Uint8Array(solver.memory.buffer).set(new Uint8Array(bytes), start);
    solver.answer(routeLength);
  } catch (error) {
    postMessage({ fault: faultOf(error), cause: panic || String(error) });
  }
});
