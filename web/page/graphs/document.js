// A drawing as a stored document, for the editor and for play.

import { address, numbers } from "page/address.js";
import { addressedDocument } from "page/documents/collection.js";
import { BLANK, EXAMPLES, decoded, encoded, example } from "page/graphs/drawing.js";

/** @typedef {import("page/documents/document.js").Fields} Fields */

/** @type {WeakMap<Fields, Sketch>} */
const sketches = new WeakMap();

/** The document of the address. A link that was cut short opens the last one instead. */
export function addressedDrawing() {
  const { state } = address();
  const isDamaged = state.has("graph") && !decoded(state.get("graph"));
  const sample = { graph: encoded(example(EXAMPLES[0][1])) };
  const document = addressedDocument("graphs", sample, isDamaged ? new URLSearchParams() : state);
  return { document, isDamaged };
}

/**
 * @param {Fields} content
 * @returns {Sketch}
 */
export function sketchOf(content) {
  const known = sketches.get(content);
  if (known) return known;
  const drawing = decoded(content.graph) ?? BLANK;
  const [tokens, picked] = [content.tokens, content.picked].map((text) =>
    numbers(text).filter((vertex) => vertex < drawing.vertices.length),
  );
  sketches.set(content, { drawing, tokens, picked });
  return sketchOf(content);
}

/**
 * @param {Sketch} sketch
 * @returns {Fields}
 */
export function contentOf({ drawing, tokens, picked }) {
  const [someTokens, somePicked] = [tokens, picked].map((them) => them.join(".") || undefined);
  return { graph: encoded(drawing), tokens: someTokens, picked: somePicked };
}

/** @param {Sketch} sketch Its tokens, or else its only source. With neither, the user must say. */
export function startVertices({ drawing: { arcs }, tokens }) {
  if (tokens.length > 0) return tokens;
  const sources = new Set(arcs.map(([from]) => from));
  arcs.forEach(([, to]) => sources.delete(to));
  return sources.size === 1 ? [...sources] : null;
}
