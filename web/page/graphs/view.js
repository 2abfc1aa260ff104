// Drawing a digraph, with its outcomes, its rounds of labelling and its kernels.

import { address, link, rememberDraft } from "../address.js";
import { ask } from "../api.js";
import {
  button,
  conventionSetting,
  menu,
  segments,
  signButton,
  textField,
  toggle,
} from "../controls.js";
import { html, refill } from "../dom.js";
import { legend } from "../marks.js";
import { graphNotation, quoted } from "../notation.js";
import { say } from "../words/index.js";
import { Work } from "../work.js";
import { Canvas } from "./canvas.js";
import * as edit from "./drawing.js";
import { exportMenu, openButton } from "./files.js";
import { kernels, listKernels } from "./kernels.js";
import { rounds } from "./rounds.js";

/** @type {[string, Word][]} */
const TABS = [
  ["", "tabDraw"],
  ["rounds", "tabRounds"],
  ["kernels", "tabKernels"],
];

const ZOOM = 1.3;

export class GraphsView {
  #drawing;
  /** @type {Drawing[]} */
  #earlier = [];
  #options;
  /** @type {{ vertex?: number, arc?: number }} */
  #selected = {};
  /** @type {{ labels?: Label[], all?: import("./kernels.js").Kernels, test?: import("./kernels.js").Test }} */
  #answers = {};
  #work = new Work();
  #sideWork = new Work();
  #notes = html("div", { class: "aside" });
  #panel = html("div", { class: "card panel" });
  #selection = html("div", { class: "selection" });
  #canvas = new Canvas({
    tapVertex: (vertex) => this.#tapVertex(vertex),
    tapArc: (arc) => this.#select({ arc }),
    tapPaper: (at) => this.#tapPaper(at),
    join: (from, to) => this.#change(edit.withArcToggled(this.#drawing, from, to)),
    move: (vertex, at) => this.#change(edit.withChange(this.#drawing, vertex, { at })),
    erase: (vertex) => this.#change(edit.withoutVertex(this.#drawing, vertex)),
  });

  /**
   * @param {HTMLElement} main
   * @param {AbortSignal} signal
   */
  constructor(main, signal) {
    const { state } = address();
    const drawing =
      edit.decoded(state.get("graph")) ?? edit.example(edit.EXAMPLES.exampleGame ?? "");
    const names = (/** @type {string} */ key) =>
      (state.get(key)?.split(".") ?? []).flatMap(
        (vertex) => drawing.vertices[Number(vertex)]?.name ?? [],
      );
    this.#drawing = drawing;
    this.#options = {
      tab: TABS.find(([tab]) => tab === state.get("tab"))?.[0] ?? "",
      misere: state.has("misere"),
      step: Math.max(0, Number(state.get("step")) || 0),
      picked: names("picked"),
      tokens: names("tokens"),
    };
    const table = html("section", { class: "card table" }, this.#selection, this.#canvas.element);
    const tools = html(
      "div",
      { class: "panel" },
      this.#tools(main),
      this.#sideWork.element,
      this.#notes,
    );
    const side = html("aside", {}, this.#panel, this.#work.element);
    const intro = html(
      "div",
      { class: "intro" },
      html("h1", {}, say("graphs")),
      html("p", {}, say("graphsLead")),
    );
    refill(main, intro, html("div", { class: "split easel" }, table, side, tools));
    signal.addEventListener("abort", () => [this.#work.cancel(), this.#sideWork.cancel()]);
    this.#canvas.fit(drawing);
    this.#draw();
    this.#solve();
  }

  get #subject() {
    return { target: graphNotation(this.#drawing), misere: this.#options.misere };
  }

  /** @param {HTMLElement} main */
  #tools(main) {
    const examples = /** @type {[Word, string][]} */ (Object.entries(edit.EXAMPLES));
    const add = () => {
      this.#change(edit.withVertex(this.#drawing, this.#canvas.freeSpot()));
      this.#canvas.focusOn(this.#drawing.vertices.length - 1);
    };
    return html(
      "div",
      { class: "actions" },
      button("addVertex", add),
      button("undo", () => this.#undo()),
      button("clear", () => this.#replace(edit.BLANK)),
      menu(
        "examples",
        examples.map(([word, pairs]) => [pairs, say(word)]),
        (it) => this.#replace(edit.example(it)),
      ),
      openButton(main, this.#sideWork, (drawing, notes) => this.#replace(drawing, notes)),
      exportMenu(this.#sideWork, () => this.#subject),
      html(
        "span",
        { class: "zoom" },
        signButton("−", say("zoomOut"), () => this.#canvas.zoom(1 / ZOOM)),
        signButton("+", say("zoomIn"), () => this.#canvas.zoom(ZOOM)),
      ),
    );
  }

  /**
   * @param {Drawing} drawing
   * @param {string[]} notes
   */
  #replace(drawing, notes = []) {
    this.#sideWork.cancel();
    this.#canvas.fit(drawing);
    Object.assign(this.#options, { step: 0, picked: [], tokens: [] });
    this.#change(drawing);
    refill(
      this.#notes,
      notes.map((note) => html("p", {}, note)),
    );
  }

  #undo() {
    const drawing = this.#earlier.pop();
    if (!drawing) return;
    if (Math.abs(drawing.vertices.length - this.#drawing.vertices.length) > 1)
      this.#canvas.fit(drawing);
    this.#change(drawing);
    this.#earlier.pop();
  }

  /**
   * @param {Drawing} drawing
   * @param {{ vertex?: number }} selected
   */
  #change(drawing, selected = {}) {
    const before = this.#subject.target;
    const exists = (/** @type {string} */ name) =>
      drawing.vertices.some((vertex) => vertex.name === name);
    this.#earlier.push(this.#drawing);
    [this.#drawing, this.#selected] = [drawing, selected];
    refill(this.#notes);
    const { picked, tokens } = this.#options;
    this.#set(
      { picked: picked.filter(exists), tokens: tokens.filter(exists) },
      this.#subject.target !== before,
    );
  }

  /**
   * @param {object} options
   * @param {boolean} isNewQuestion Whether the answers so far no longer hold.
   */
  #set(options, isNewQuestion = false) {
    Object.assign(this.#options, options);
    const { picked, tokens, ...plain } = this.#options;
    const numbers = (/** @type {string[]} */ names) =>
      names
        .map((name) => this.#drawing.vertices.findIndex((vertex) => vertex.name === name))
        .join(".");
    rememberDraft({
      ...plain,
      picked: numbers(picked),
      tokens: numbers(tokens),
      graph: edit.encoded(this.#drawing),
    });
    if (isNewQuestion) this.#answers = {};
    this.#draw();
    this.#solve();
  }

  /** Requests the answers that the open tab does not have yet. */
  #solve() {
    const [subject, { tab, picked }, { labels, all }] = [
      this.#subject,
      this.#options,
      this.#answers,
    ];
    if (this.#drawing.vertices.length === 0 || (tab !== "kernels" && labels))
      return this.#work.cancel();
    const task = async (/** @type {Watch} */ watch) => {
      if (tab !== "kernels") return { labels: (await ask("solve", subject, watch)).positions };
      const listing = all ?? listKernels(subject, watch);
      const answers = await Promise.all([
        listing,
        ask("kernel", { ...subject, check: picked }, watch),
      ]);
      return { all: answers[0], test: answers[1] };
    };
    this.#work.start(task, (answers) => {
      Object.assign(this.#answers, answers);
      this.#draw();
    });
  }

  /** @param {{ vertex?: number, arc?: number }} selected */
  #select(selected) {
    this.#selected = selected;
    this.#draw();
  }

  /** @param {Point} at */
  #tapPaper(at) {
    if (Object.keys(this.#selected).length > 0) this.#select({});
    else if (this.#options.tab === "") this.#change(edit.withVertex(this.#drawing, at));
  }

  /** @param {number} vertex */
  #tapVertex(vertex) {
    const [{ vertex: from }, { name }] = [this.#selected, this.#drawing.vertices[vertex]];
    if (this.#options.tab === "kernels") this.#set({ picked: toggled(this.#options.picked, name) });
    else if (from === undefined) this.#select({ vertex });
    else if (from === vertex) this.#select({});
    else this.#change(edit.withArcToggled(this.#drawing, from, vertex));
  }

  #draw() {
    const { tab, misere, step, picked } = this.#options;
    const { look, panel } =
      tab === "rounds"
        ? rounds(this.#drawing, this.#answers.labels ?? [], step, (step) => this.#set({ step }))
        : tab === "kernels"
          ? kernels(this.#drawing, picked, this.#answers, (picked) => this.#set({ picked }))
          : this.#outcomes();
    const { vertex: chosen, arc = -1 } = this.#selected;
    this.#canvas.draw(this.#drawing, {
      vertex: (it) => ({
        ...look.vertex(it),
        ...(it === chosen && { ring: "selected", isPressed: true }),
      }),
      arc: (from, to) =>
        String([from, to]) === String(this.#drawing.arcs[arc]) ? "selected" : look.arc(from, to),
    });
    const open = (/** @type {string} */ tab) => [(this.#selected = {}), this.#set({ tab })];
    const convention = conventionSetting(misere, (misere) => this.#set({ misere }, true));
    refill(this.#panel, segments("graphs", TABS, tab, open), panel, convention);
    refill(this.#selection, this.#selectionTools());
  }

  /** @returns {{ look: import("./canvas.js").Look, panel: Child }} */
  #outcomes() {
    const [{ vertices }, { tokens, misere }, { labels = [] }] = [
      this.#drawing,
      this.#options,
      this.#answers,
    ];
    const starts = tokens.length > 0 ? tokens : vertices.slice(0, 1).map(({ name }) => name);
    const game = starts
      .map((name) => `token(${this.#subject.target}, ${quoted(name)})`)
      .join(" + ");
    const at = JSON.stringify(vertices.map(({ name, at }) => [name, at]));
    return {
      look: {
        vertex: (vertex) => ({
          verdict: labels[vertex],
          hasToken: tokens.includes(vertices[vertex].name),
        }),
        arc: (_, to) => (labels[to]?.outcome === "P" ? "open" : ""),
      },
      panel: [
        legend({ draws: true, arrows: true }),
        game &&
          html(
            "a",
            { class: "button primary", href: link("play", { game, at, misere }) },
            say("playGraph"),
          ),
      ],
    };
  }

  #selectionTools() {
    const [drawing, { vertex, arc }] = [this.#drawing, this.#selected];
    if (arc !== undefined) {
      const names = drawing.arcs[arc].map((end) => drawing.vertices[end].name).join(" → ");
      return [
        html("b", {}, names),
        button("delete", () => this.#change(edit.withArcToggled(drawing, ...drawing.arcs[arc]))),
      ];
    }
    if (vertex === undefined)
      return html(
        "p",
        { class: "aside" },
        say(this.#options.tab === "kernels" ? "pickHelp" : "drawHelp"),
      );
    const [{ name }, { tokens }] = [drawing.vertices[vertex], this.#options];
    const hasLoop = drawing.arcs.some(([from, to]) => from === vertex && to === vertex);
    return [
      textField("name", name, "change", (text) => this.#rename(vertex, text.trim().normalize())),
      toggle("loop", hasLoop, () =>
        this.#change(edit.withArcToggled(drawing, vertex, vertex), { vertex }),
      ),
      toggle("token", tokens.includes(name), () => this.#set({ tokens: toggled(tokens, name) })),
      button("delete", () => this.#change(edit.withoutVertex(drawing, vertex))),
    ];
  }

  /**
   * @param {number} vertex
   * @param {string} name
   */
  #rename(vertex, name) {
    const { vertices } = this.#drawing;
    if (!name || vertices.some((other, index) => index !== vertex && other.name === name)) {
      return refill(this.#notes, html("p", { role: "alert" }, say("nameTaken")));
    }
    this.#options.tokens = this.#options.tokens.map((old) =>
      old === vertices[vertex].name ? name : old,
    );
    this.#change(edit.withChange(this.#drawing, vertex, { name }), { vertex });
  }
}

/**
 * @param {string[]} names
 * @param {string} name
 */
function toggled(names, name) {
  return names.includes(name) ? names.filter((other) => other !== name) : [...names, name];
}
