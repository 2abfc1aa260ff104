// Drawing a digraph, with its outcomes, its rounds of labelling and its kernels.

import { link, numbers } from "page/address.js";
import { ask } from "page/api.js";
import {
  aside,
  button,
  conventionSetting,
  failure,
  intro,
  menu,
  menuItem,
  prose,
  segments,
  textField,
  toggle,
} from "page/controls.js";
import { DocumentBar } from "page/documents/bar.js";
import { focus, html, render, toggled } from "page/dom.js";
import { Canvas } from "page/graphs/canvas.js";
import { addressedDrawing, contentOf, sketchOf, startVertices } from "page/graphs/document.js";
import * as edit from "page/graphs/drawing.js";
import { exportMenu, fileOpener } from "page/graphs/files.js";
import { kernels, listKernels } from "page/graphs/kernels.js";
import { rounds } from "page/graphs/rounds.js";
import { legend } from "page/marks.js";
import { graphNotation } from "page/notation.js";
import { say } from "page/words/index.js";
import { Work, notices } from "page/work.js";
import { zoomButtons } from "page/zoom.js";

/**
 * @typedef {object} Selection
 * @property {number} [vertex]
 * @property {boolean} [startsArc] Until the vertex is edited, a click on another joins the two.
 * @property {number} [arc]
 * @property {boolean} [asksStart] The next vertex that is clicked starts a game.
 *
 * @typedef {object} Answers
 * @property {Label[]} [labels]
 * @property {import("./kernels.js").Kernels} [all]
 * @property {import("./kernels.js").Test} [test]
 */

/** @type {[string, Word][]} */
const TABS = [
  ["", "tabDraw"],
  ["rounds", "tabRounds"],
  ["kernels", "tabKernels"],
];

export class GraphsView {
  #main;
  #bar;
  #work;
  #sideWork;
  #openButton;
  /** @type {Selection} */
  #selected = {};
  /** @type {Answers} */
  #answers = {};
  /** What is on show, so that a change can be told from it. */
  #last = { id: "", question: "", content: {} };
  #canvas = new Canvas({
    tapVertex: (vertex) => this.#tapVertex(vertex),
    tapArc: (arc) => this.#select({ arc }),
    tapPaper: (at) => this.#tapPaper(at),
    join: (from, to) => this.#change({ drawing: edit.withArcToggled(this.#drawing, from, to) }),
    move: (vertex, at) => this.#change({ drawing: edit.withChange(this.#drawing, vertex, { at }) }),
    erase: (vertex) => this.#erase(vertex),
    rename: (vertex) => {
      this.#select({ vertex });
      const field = this.#main.querySelector(".selection input");
      focus(field);
      if (field instanceof HTMLInputElement) field.select();
    },
  });

  /**
   * @param {HTMLElement} main
   * @param {AbortSignal} signal
   */
  constructor(main, signal) {
    const { document, isDamaged } = addressedDrawing();
    this.#main = main;
    this.#work = new Work(signal);
    this.#sideWork = new Work(signal);
    const blank = { graph: edit.encoded(edit.BLANK) };
    this.#bar = new DocumentBar(document, blank, signal, () => this.#update());
    this.#openButton = fileOpener(main, this.#sideWork, (name, drawing, notes) => {
      this.#bar.openBeside({ name, graph: edit.encoded(drawing) });
      if (notes.length > 0) this.#sideWork.tell(notes.map((note) => aside(prose(note))));
    });
    this.#update();
    if (isDamaged) this.#sideWork.tell(failure(say("damagedLink")));
  }

  get #sketch() {
    return sketchOf(this.#bar.document.content);
  }

  get #drawing() {
    return this.#sketch.drawing;
  }

  get #tab() {
    return TABS.find(([tab]) => tab === this.#bar.document.view.tab)?.[0] ?? "";
  }

  get #subject() {
    return { target: graphNotation(this.#drawing), misere: this.#bar.document.misere };
  }

  /**
   * @param {Partial<Sketch>} changes
   * @param {Selection} selected
   */
  #change(changes, selected = {}) {
    this.#bar.document.change(contentOf({ ...this.#sketch, ...changes }));
    this.#update(selected);
  }

  /** @param {Record<string, string>} changes */
  #changeView(changes) {
    this.#bar.document.changeView(changes);
    this.#update({});
  }

  /** @param {Selection} [selected] Otherwise it stays, unless the document has changed. */
  #update(selected) {
    const { id, content } = this.#bar.document;
    const [last, question] = [this.#last, JSON.stringify(this.#subject)];
    this.#last = { id, question, content };
    this.#selected = selected ?? (content === last.content ? this.#selected : {});
    if (question !== last.question) this.#answers = {};
    if (id !== last.id) this.#canvas.fit(this.#drawing);
    this.#bar.remember();
    this.#draw();
    this.#solve();
  }

  /** Requests the answers that the open tab does not have yet. */
  #solve() {
    const [subject, tab, { labels, all }] = [this.#subject, this.#tab, this.#answers];
    if (this.#drawing.vertices.length === 0 || (tab !== "kernels" && labels))
      return this.#work.cancel();
    const check = this.#pickedNames();
    const task = async (/** @type {Watch} */ watch) => {
      if (tab !== "kernels") return { labels: (await ask("solve", subject, watch)).positions };
      const listing = all ?? listKernels(subject, watch);
      const answers = await Promise.all([listing, ask("kernel", { ...subject, check }, watch)]);
      return { all: answers[0], test: { ...answers[1], check } };
    };
    this.#work.start(task, (answers) => {
      Object.assign(this.#answers, answers);
      this.#draw();
    });
  }

  #pickedNames() {
    const { drawing, picked } = this.#sketch;
    return picked.map((vertex) => drawing.vertices[vertex].name);
  }

  /** @param {Selection} selected */
  #select(selected) {
    this.#selected = selected;
    this.#draw();
  }

  /** @param {Point} at */
  #tapPaper(at) {
    if (Object.keys(this.#selected).length > 0) this.#select({});
    else if (this.#tab === "") this.#change({ drawing: edit.withVertex(this.#drawing, at) });
  }

  /** @param {number} vertex */
  #tapVertex(vertex) {
    const { vertex: from = -1, startsArc, asksStart } = this.#selected;
    if (asksStart) {
      this.#change({ tokens: [vertex] });
      this.#play();
    } else if (this.#tab === "kernels") {
      this.#change({ picked: toggled(this.#sketch.picked, vertex) });
    } else if (!startsArc) this.#select({ vertex, startsArc: true });
    else if (from === vertex) this.#select({});
    else this.#change({ drawing: edit.withArcToggled(this.#drawing, from, vertex) });
  }

  /** @param {number} vertex */
  #erase(vertex) {
    const { drawing, tokens, picked } = this.#sketch;
    const renumbered = (/** @type {number[]} */ vertices) =>
      vertices.filter((it) => it !== vertex).map((it) => it - Number(it > vertex));
    this.#change({
      drawing: edit.withoutVertex(drawing, vertex),
      tokens: renumbered(tokens),
      picked: renumbered(picked),
    });
    this.#canvas.focusOn(Math.max(0, vertex - 1));
  }

  #play() {
    if (startVertices(this.#sketch))
      return location.assign(link("play", this.#bar.document.fields));
    this.#select({ asksStart: true });
    this.#canvas.focusOn(0);
    this.#canvas.element.parentElement?.scrollIntoView({ block: "nearest" });
  }

  #draw() {
    const [drawing, { document }] = [this.#drawing, this.#bar];
    const { look, panel } = this.#tabContents();
    const { vertex: chosen, arc = -1 } = this.#selected;
    const chosenArc = drawing.arcs[arc];
    this.#canvas.draw(drawing, {
      vertex: (it) => ({
        ...look.vertex(it),
        ...(it === chosen && { ring: "selected", isPressed: true }),
      }),
      arc: (from, to) =>
        from === chosenArc?.[0] && to === chosenArc[1] ? "selected" : look.arc(from, to),
    });
    const table = html(
      "section",
      { class: "card table" },
      html("div", { class: "selection" }, this.#selectionTools()),
      this.#canvas.element,
      this.#tools(),
    );
    const side = html(
      "aside",
      { class: "card panel" },
      segments("graphs", TABS, this.#tab, (tab) => this.#changeView({ tab })),
      conventionSetting(document.misere, (misere) => [document.setMisere(misere), this.#update()]),
      html("div", { class: "panel", key: this.#tab }, panel),
    );
    const example = (/** @type {[Word, string]} */ [word, pairs]) =>
      menuItem(say(word), () =>
        this.#bar.openBeside({ name: say(word), graph: edit.encoded(edit.example(pairs)) }),
      );
    render(
      this.#main,
      intro(say("graphs"), say("graphsLead")),
      this.#bar.draw(menu("examples", edit.EXAMPLES.map(example)), this.#openButton),
      html("div", { class: "split" }, table, side),
      notices(this.#work, this.#sideWork),
    );
  }

  #tools() {
    const add = () => {
      this.#change({ drawing: edit.withVertex(this.#drawing, this.#canvas.freeSpot()) });
      this.#canvas.focusOn(this.#drawing.vertices.length - 1);
    };
    return html(
      "div",
      { class: "actions" },
      button("addVertex", add),
      exportMenu(this.#sideWork, this.#bar.document.content.name ?? "", () => this.#subject),
      zoomButtons((factor) =>
        factor ? this.#canvas.zoom(factor) : this.#canvas.fit(this.#drawing),
      ),
    );
  }

  /** @returns {{ look: import("./canvas.js").Look, panel: Child }} */
  #tabContents() {
    const [{ drawing, tokens }, { labels = [] }] = [this.#sketch, this.#answers];
    if (this.#tab === "rounds") {
      const [step = 0] = numbers(this.#bar.document.view.step);
      return rounds(drawing, labels, step, (step) => this.#changeView({ step: String(step) }));
    }
    if (this.#tab === "kernels") {
      const numberOf = (/** @type {string} */ name) =>
        drawing.vertices.findIndex((vertex) => vertex.name === name);
      return kernels(drawing, this.#pickedNames(), this.#answers, (names) =>
        this.#change({ picked: names.map(numberOf) }),
      );
    }
    return {
      look: {
        vertex: (vertex) => ({ verdict: labels[vertex], hasToken: tokens.includes(vertex) }),
        arc: (_, to) => (labels[to]?.outcome === "P" ? "open" : ""),
      },
      panel: [
        legend({ draws: true, arrows: true }),
        drawing.arcs.length > 0 && button("playGraph", () => this.#play(), { class: "primary" }),
      ],
    };
  }

  #selectionTools() {
    const [{ drawing, tokens }, { vertex, arc, asksStart }] = [this.#sketch, this.#selected];
    if (asksStart) return html("b", { role: "status" }, say("whereToStart"));
    if (arc !== undefined) {
      const ends = drawing.arcs[arc];
      return [
        html("b", {}, ends.map((end) => drawing.vertices[end].name).join(" → ")),
        button("delete", () => this.#change({ drawing: edit.withArcToggled(drawing, ...ends) })),
      ];
    }
    if (vertex === undefined) return aside(say(this.#tab === "kernels" ? "pickHelp" : "drawHelp"));
    const hasLoop = drawing.arcs.some(([from, to]) => from === vertex && to === vertex);
    const rename = (/** @type {string} */ text) => this.#rename(vertex, text.trim().normalize());
    const onfocusin = () => (this.#selected = { vertex });
    return html(
      "div",
      { class: "selection", key: `vertex ${vertex}`, onfocusin },
      textField("name", drawing.vertices[vertex].name, "change", rename),
      toggle("loop", hasLoop, () =>
        this.#change({ drawing: edit.withArcToggled(drawing, vertex, vertex) }, { vertex }),
      ),
      toggle("token", tokens.includes(vertex), () =>
        this.#change({ tokens: toggled(tokens, vertex) }, { vertex }),
      ),
      button("delete", () => this.#erase(vertex)),
    );
  }

  /**
   * @param {number} vertex
   * @param {string} name
   */
  #rename(vertex, name) {
    const { vertices } = this.#drawing;
    if (!name || vertices.some((other, index) => index !== vertex && other.name === name)) {
      return this.#sideWork.tell(failure(say("nameTaken")));
    }
    this.#sideWork.cancel();
    this.#change({ drawing: edit.withChange(this.#drawing, vertex, { name }) }, { vertex });
  }
}
