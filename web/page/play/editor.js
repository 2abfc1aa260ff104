// Play with the solver behind it, which can also change the game and export it.

import { address, link, query, remember } from "page/address.js";
import { ask } from "page/api.js";
import { menu, menuItem, signButton, stepper, textField, toggle } from "page/controls.js";
import { addressedDocument, linked, rememberDocument } from "page/documents/collection.js";
import { download } from "page/documents/files.js";
import { html } from "page/dom.js";
import { addressedDrawing, contentOf, sketchOf, startVertices } from "page/graphs/document.js";
import { graphNotation, quoted } from "page/notation.js";
import { CLASSICS } from "page/play/gallery.js";
import { solverOracle } from "page/play/oracle.js";
import { PlayView } from "page/play/view.js";
import { gameWords, language, say } from "page/words/index.js";

/** @typedef {import("page/documents/document.js").StoredDocument} StoredDocument */

/**
 * @param {HTMLElement} main
 * @param {AbortSignal} signal
 */
export function showGame(main, signal) {
  const { state } = address();
  const drawn = state.has("graph") ? addressedDrawing() : undefined;
  if (drawn?.isDamaged) return location.replace(link("graphs", Object.fromEntries(state)));
  // A link that names no document has its start only as the game.
  if (!state.has("name") && !state.has("start")) state.set("start", state.get("game") ?? "");
  const document = state.has("rules") ? addressedDocument("rules", {}, state) : drawn?.document;
  if (document) {
    // The document may have been edited since this step of the history.
    if (!document.holds(linked(document.kind, address().state).content) && history.state) {
      remember({ moves: "" });
    }
    rememberDocument(document);
  }
  const editor = new GameEditor(document);
  new PlayView(main, signal, {
    oracle: (setup) => editor.oracle(setup),
    editor: (view) => editor.draw(view),
  });
}

/** The controls that change which game is played. */
class GameEditor {
  /** @type {StoredDocument | undefined} The rules or the drawing that the game is played by. */
  #document;
  /** @type {Sketch | undefined} */
  #sketch;
  /**
   * What has been asked for each place. It runs ahead of the match until the next one is ready.
   * @type {{ match?: object, game?: string, starts: string[], sizes: Size[][] }}
   */
  #wanted = { starts: [], sizes: [] };
  #savesAnswers = true;

  /** @param {StoredDocument} [document] */
  constructor(document) {
    this.#document = document;
    this.#sketch = document?.kind === "graphs" ? sketchOf(document.content) : undefined;
  }

  /** @param {Setup} setup */
  oracle(setup) {
    if (this.#document) {
      this.#document.setMisere(setup.misere);
      rememberDocument(this.#document);
    }
    return solverOracle(this.#request(setup), this.#sketch?.drawing);
  }

  /** @param {Setup} setup With no game, it is the drawing and its tokens. */
  #request({ game, misere }) {
    const sketch = this.#sketch;
    if (game || !sketch) return { target: game, rules: this.#document?.content.rules, misere };
    const { vertices, arcs } = sketch.drawing;
    const starts = startVertices(sketch) ?? [arcs[0]?.[0] ?? 0];
    const from = starts.flatMap((vertex) => vertices[vertex]?.name ?? []);
    return { target: graphNotation(sketch.drawing), from, misere };
  }

  /** @param {PlayView} view */
  draw(view) {
    const [{ match, setup }, document] = [view, this.#document];
    const places = match?.places ?? [];
    if (this.#wanted.match !== match || this.#wanted.game !== setup.game) {
      const sizes = places.map(({ board }) => board.sizes ?? []);
      const starts = places.map((place) => this.#notation(place));
      this.#wanted = { match, game: setup.game, starts, sizes };
    }
    const add = (/** @type {(typeof CLASSICS)[0]} */ { name, small }) =>
      menuItem(gameWords({ name }).title, () =>
        this.#replace(view, this.#wanted.starts.length, small, { answers: true }),
      );
    const retype = (/** @type {string} */ game) => view.restart({ game });
    return [
      places.map((place, index) => this.#placeControls(view, place, index)),
      places.length === 0 && textField("position", setup.game, "change", retype),
      menu("addGame", CLASSICS.map(add)),
      this.#saveMenu(view),
      document &&
        html(
          "a",
          { href: link(document.kind, document.fields) },
          say(document.kind === "rules" ? "editRules" : "editGraph"),
        ),
    ];
  }

  /** @param {Place} place Its start, as a term of a sum. */
  #notation({ start, isBare }) {
    const graph = isBare && this.#sketch && graphNotation(this.#sketch.drawing);
    return start.map((part) => (graph ? `token(${graph}, ${quoted(part)})` : part)).join(" + ");
  }

  /**
   * @param {PlayView} view
   * @param {number} index
   * @param {string} start
   * @param {Partial<Setup>} more
   */
  #replace(view, index, start, more = {}) {
    this.#wanted.starts[index] = start;
    this.#wanted.game = this.#wanted.starts.filter(Boolean).join(" + ") || "0";
    view.restart({ game: this.#wanted.game, ...more });
  }

  /**
   * @param {PlayView} view
   * @param {Place} place
   * @param {number} index
   */
  #placeControls(view, { board: { resized, sketch, isList }, title }, index) {
    const { starts, sizes } = this.#wanted;
    const replace = (/** @type {string} */ start) => this.#replace(view, index, start);
    const control = (/** @type {Size} */ size, /** @type {number} */ which) =>
      stepper(size, (value) => {
        sizes[index] = sizes[index].with(which, { ...size, value });
        replace(resized?.(sizes[index].map((it) => it.value)) ?? "");
      });
    const remove = signButton("×", say("remove", { name: title }), () => replace(""));
    const asDrawing = sketch &&
      !this.#sketch && { ...contentOf(sketch), misere: view.setup.misere };
    const field = textField("position", starts[index], "change", replace);
    const summary = html("summary", {}, say("changeStart"));
    return html(
      "div",
      { class: "sizes" },
      view.match?.places.length !== 1 && html("h2", {}, title, remove),
      sizes[index].map(control),
      asDrawing && html("a", { href: link("graphs", asDrawing) }, say("editGraph")),
      // A pupil who has a board needs no notation.
      !resized && !sketch && (isList ? field : html("details", {}, summary, field)),
    );
  }

  /** @param {PlayView} view */
  #saveMenu(view) {
    const save = () => {
      const { setup, match } = view;
      const vertices = match?.places.flatMap(({ board }) => board.sketch?.drawing.vertices ?? []);
      const at = vertices?.length && JSON.stringify(vertices.map(({ name, at }) => [name, at]));
      const preset = query({
        lang: language(),
        opponent: setup.opponent,
        second: setup.second,
        at,
      });
      const title = this.#document?.content.name || undefined;
      const page = { format: "html", preset, title, blank: !this.#savesAnswers };
      view.sideWork.start(
        (watch) => ask("draw", { ...this.#request(setup), ...page }, watch),
        (file) => download(title ?? view.title, "html", file),
      );
    };
    const allow = (/** @type {boolean} */ isOn) => [(this.#savesAnswers = isOn), view.draw()];
    return menu("savePage", [
      html("p", { class: "aside" }, say("savePageHelp")),
      toggle("pupilsSeeAnswers", this.#savesAnswers, allow),
      menuItem(say("save"), save, { class: "item primary" }),
    ]);
  }
}
