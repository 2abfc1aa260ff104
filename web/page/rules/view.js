// Writing a game, and asking about it.

import { address, link, rememberDraft } from "../address.js";
import { ApiError, ask } from "../api.js";
import { button, conventionSetting, failure, menu, segments, textField } from "../controls.js";
import { html, refill } from "../dom.js";

import { gameWords, say } from "../words/index.js";
import { Work } from "../work.js";
import { Editor } from "./editor.js";
import { claimResult, patternResult, pictureResult, tableResult } from "./results.js";
import { FIRST_RULES, firstQuestions, sourceOf, splitRanges } from "./starters.js";

/** @typedef {"family" | "ranges" | "claim" | "start"} Field */

/** @type {[string, Word][]} */
const TABS = [
  ["", "tabTable"],
  ["picture", "tabPicture"],
  ["pattern", "tabPattern"],
  ["claim", "tabClaim"],
  ["play", "play"],
];
const ROWS_SHOWN = 2500;
/** How long after the last key the rules are checked, in milliseconds. */
const CHECK_DELAY = 500;

export class RulesView {
  #state;
  #editor;
  #suggested = { family: "", ranges: "", claim: "", start: "" };
  #timer = 0;
  #checking = new Work();
  #work = new Work();
  #faults = html("div");
  #form = html("div", { class: "panel" });
  #result = html("div", { class: "result" });

  /**
   * @param {HTMLElement} main
   * @param {AbortSignal} signal
   */
  constructor(main, signal) {
    const { state } = address();
    const text = (/** @type {Field} */ field) => state.get(field) ?? "";
    this.#state = {
      rules: state.get("rules") ?? FIRST_RULES,
      tab: TABS.find(([tab]) => tab === state.get("tab"))?.[0] ?? "",
      misere: state.has("misere"),
      family: text("family"),
      ranges: text("ranges"),
      claim: text("claim"),
      start: text("start"),
    };
    this.#editor = new Editor(this.#state.rules, (rules) => this.#edit(rules));
    const starters = html(
      "div",
      { class: "actions" },
      html("p", { class: "aside" }, say("editorHelp")),
    );
    const writing = html(
      "section",
      { class: "card panel" },
      this.#editor.element,
      this.#faults,
      this.#checking.element,
      starters,
    );
    const asking = html(
      "section",
      { class: "card panel" },
      this.#form,
      this.#work.element,
      this.#result,
    );
    const intro = html(
      "div",
      { class: "intro" },
      html("h1", {}, say("rules")),
      html("p", {}, say("rulesLead")),
    );
    refill(main, intro, html("div", { class: "halves" }, writing, asking));
    main.addEventListener("keydown", (event) => {
      const isInField = event.target instanceof HTMLInputElement;
      if (event.key === "Enter" && (isInField || event.ctrlKey || event.metaKey)) this.#check(true);
    });
    signal.addEventListener("abort", () => [
      clearTimeout(this.#timer),
      this.#checking.cancel(),
      this.#work.cancel(),
    ]);
    this.#drawForm();
    this.#check(this.#state.tab !== "play");
    ask("games", {}, { signal }).then(
      ({ games }) => starters.prepend(startersMenu(games)),
      // The check of the rules reports a server that is gone.
      () => {},
    );
  }

  /** @param {object} changes */
  #set(changes) {
    Object.assign(this.#state, changes);
    const blanks = Object.fromEntries(this.#untouched().map((field) => [field, ""]));
    rememberDraft({ ...this.#state, ...blanks });
  }

  /** @param {string} rules */
  #edit(rules) {
    this.#set({ rules });
    this.#result.classList.add("stale");
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#check(false), CHECK_DELAY);
  }

  /** @param {boolean} thenRun */
  #check(thenRun) {
    clearTimeout(this.#timer);
    const task = (/** @type {Watch} */ watch) =>
      ask("games", { rules: this.#state.rules }, watch).catch(inRules);
    this.#checking.start(task, (answer) => {
      this.#showFault(answer instanceof ApiError ? answer : undefined, answer.notes);
      if (answer instanceof ApiError) return;
      this.#suggestQuestions(answer.games);
      if (thenRun) this.#run();
    });
  }

  /**
   * @param {ApiError} [fault]
   * @param {string[]} notes
   */
  #showFault(fault, notes = []) {
    this.#editor.mark(fault?.line);
    refill(
      this.#faults,
      fault && failure(fault),
      notes.map((note) => html("p", { class: "aside" }, note)),
    );
  }

  /**
   * The questions follow the last game of the text, until the user changes them.
   * @param {Game[]} games
   */
  #suggestQuestions(games) {
    const game = games.findLast(({ own }) => own);
    if (!game) return;
    const [state, fields] = [this.#state, this.#untouched()];
    const suggested = (this.#suggested = firstQuestions(game));
    if (fields.every((field) => state[field] === suggested[field])) return;
    fields.forEach((field) => (state[field] = suggested[field]));
    this.#drawForm();
  }

  /** The fields that still hold what was suggested. The ranges go with the family. */
  #untouched() {
    const isSame = (/** @type {Field} */ field) => this.#state[field] === this.#suggested[field];
    const fields = /** @type {Field[]} */ (Object.keys(this.#suggested));
    return fields.filter((field) => isSame(field) && (field !== "ranges" || isSame("family")));
  }

  #run() {
    const { rules, misere, tab, start } = this.#state;
    if (tab === "play") return location.assign(link("play", { game: start, rules, misere }));
    refill(this.#result);
    this.#result.classList.remove("stale");
    const [route, request, render] = this.#question();
    const task = (/** @type {Watch} */ watch) =>
      ask(route, { rules, misere, ...request }, watch).catch(inRules);
    this.#work.start(task, (answer) => {
      if (answer instanceof ApiError) return this.#showFault(answer);
      const notes = (answer.notes ?? []).map((/** @type {string} */ note) =>
        html("p", { class: "aside" }, note),
      );
      refill(this.#result, render(answer), notes);
    });
  }

  /** @returns {[route: string, request: object, render: (answer: any) => Child]} */
  #question() {
    const { tab, family, claim } = this.#state;
    const ranges = splitRanges(this.#state.ranges);
    const test = (/** @type {string} */ claim) => this.#open({ tab: "claim", claim });
    if (tab === "picture") return ["draw", { target: family, ranges }, pictureResult];
    if (tab === "pattern")
      return ["pattern", { family, ranges }, (answer) => patternResult(answer, test)];
    if (tab === "claim") return ["check", { claim, ranges }, claimResult];
    if (ranges.length === 0)
      return ["solve", { target: family, all: true, limit: ROWS_SHOWN }, tableResult];
    return ["table", { family, ranges, limit: ROWS_SHOWN }, tableResult];
  }

  /** @param {object} changes */
  #open(changes) {
    this.#set(changes);
    this.#drawForm();
    this.#work.cancel();
    refill(this.#result);
    if (this.#state.tab !== "play") this.#check(true);
  }

  #drawForm() {
    const { tab, misere } = this.#state;
    /** @type {Field[]} */
    const fields = tab === "play" ? ["start"] : [tab === "claim" ? "claim" : "family", "ranges"];
    const field = (/** @type {Field} */ name) =>
      textField(name, this.#state[name], "input", (text) => this.#set({ [name]: text }));
    const run = button(tab === "play" ? "playIt" : "run", () => this.#check(true), {
      class: "primary",
    });
    refill(
      this.#form,
      segments("rules", TABS, tab, (tab) => this.#open({ tab })),
      html("div", { class: tab === "claim" ? "fields wide" : "fields" }, fields.map(field)),
      html(
        "div",
        { class: "fields" },
        conventionSetting(misere, (misere) => this.#open({ misere })),
        run,
      ),
    );
  }
}

/** @param {unknown} error One that points into the rules is an answer, to be shown beside them. */
function inRules(error) {
  if (error instanceof ApiError && error.line) return error;
  throw error;
}

/** @param {Game[]} games Choosing one is a step that the Back button undoes. */
function startersMenu(games) {
  /** @type {[string, string][]} */
  const options = games.map((game, index) => [String(index), gameWords(game).title]);
  options.sort(([, a], [, b]) => a.localeCompare(b));
  return menu("startFrom", options, async (index) =>
    location.assign(link("rules", { rules: await sourceOf(games[Number(index)]) })),
  );
}
