// Graphs from files, and to them.

import { ApiError, ask } from "page/api.js";
import { menu, menuItem, prompt } from "page/controls.js";
import { download, fileButton, titleOf } from "page/documents/files.js";
import { focus, html } from "page/dom.js";
import { say } from "page/words/index.js";
import { arranged } from "page/graphs/drawing.js";

/** @typedef {import("../work.js").Work} Work */
/** @typedef {import("../api.js").Reading} Reading */

/** @type {[route: string, format: string, extension: string, name: string][]} */
const EXPORTS = [
  ["draw", "svg", "svg", "SVG"],
  ["draw", "png", "png", "PNG"],
  ["draw", "tex", "tex", "TikZ"],
  ["convert", "dot", "dot", "DOT"],
  ["convert", "graphml", "graphml", "GraphML"],
  ["convert", "edges", "txt", "TXT"],
];

/**
 * The words for each reading, by its option and value, or by its option alone.
 * @type {Record<string, Word>}
 */
const READINGS = {
  "header true": "readHeader",
  "header false": "readArc",
  "comments true": "readComment",
  "comments false": "readData",
  "input_format edges": "readEdges",
  "input_format json": "readEdges",
  "input_format adjacency": "readLists",
  "input_format adjlist": "readLists",
  "input_format matrix": "readMatrix",
  "input_format tgf": "readVertices",
  "encoding windows-1252": "readWestern",
  "encoding windows-1250": "readCentral",
  encoding: "readEncoding",
  columns: "readColumns",
  separator: "readCells",
};

/** @type {[option: string, word: Word][]} The options with more values than can be offered. */
const TYPED_OPTIONS = [
  ["columns", "otherColumns"],
  ["encoding", "otherEncoding"],
];

/**
 * Asks how a file is meant.
 * @param {Reading[]} readings
 * @param {(options: Reading["options"]) => void} choose
 */
function question(readings, choose) {
  const offer = (/** @type {Reading} */ { options, example }) => {
    const [[option, value]] = Object.entries(options);
    const words = say(READINGS[`${option} ${value}`] ?? READINGS[option], { value });
    const attributes = { type: "button", onclick: () => choose(options) };
    return html("button", attributes, words, example && [": ", html("code", {}, example)]);
  };
  const fields = TYPED_OPTIONS.filter(([option]) =>
    readings.some((it) => option in it.options),
  ).map(([option, word]) => prompt(word, "openFile", (text) => choose({ [option]: text })));
  return [html("span", { role: "status" }, say("whichReading")), readings.map(offer), fields];
}

/** @param {File} file */
async function base64(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/**
 * The button that opens a graph file, which asks if that can be read in several ways.
 * @param {HTMLElement} zone
 * @param {Work} work
 * @param {(name: string, drawing: Drawing, notes: string[]) => void} use
 */
export function fileOpener(zone, work, use) {
  /**
   * @param {File} file
   * @param {Reading["options"]} [options] What has been chosen so far.
   */
  function open(file, options) {
    const read = async (/** @type {Watch} */ watch) => {
      const request = options ? { base64: await base64(file), ...options } : file;
      return ask("read", request, watch).catch((error) => {
        if (error instanceof ApiError && error.readings.length) return { readings: error.readings };
        throw error;
      });
    };
    work.start(read, ({ vertices, arcs, notes = [], readings }) => {
      if (!readings) return use(titleOf(file), arranged(vertices, arcs), notes);
      const choose = (/** @type {Reading["options"]} */ more) =>
        open(file, { ...options, ...more });
      work.tell(question(readings, choose));
      focus(work.element.querySelector("button"));
    });
  }

  return fileButton(zone, open);
}

/**
 * @param {Work} work
 * @param {string} title
 * @param {() => object} subject The target and the convention.
 */
export function exportMenu(work, title, subject) {
  const items = EXPORTS.map(([route, format, extension, name]) =>
    menuItem(name, () =>
      work.start(
        (watch) => ask(route, { ...subject(), format, ...(route === "draw" && { title }) }, watch),
        (file) => download(title, extension, file),
      ),
    ),
  );
  return menu("export", items);
}
