// Writing a game, and asking about it.

import { link } from "page/address.js";
import { ApiError, ask } from "page/api.js";
import {
  aside,
  button,
  conventionSetting,
  failure,
  intro,
  menu,
  menuItem,
  segments,
  textField,
} from "page/controls.js";
import { DocumentBar } from "page/documents/bar.js";
import { addressedDocument } from "page/documents/collection.js";
import { classes, html, render } from "page/dom.js";
import { catalogue } from "page/play/oracle.js";
import { inspect } from "page/rules/checks.js";
import { Editor } from "page/rules/editor.js";
import { fileButtons } from "page/rules/files.js";
import { claimResult, patternResult, pictureResult, tableResult } from "page/rules/results.js";
import { FIRST_RULES, sourceOf, splitRanges } from "page/rules/starters.js";
import { gameWords, say } from "page/words/index.js";
import { Work, notices } from "page/work.js";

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
const MOST_STATES_DRAWN = 24;
/** How long after the last key the rules are checked, in milliseconds. */
const CHECK_DELAY = 500;

export class RulesView {
  #main;
  #bar;
  #checking;
  #work;
  #fileButtons;
  #editor = new Editor((rules) => this.#type("rules", { rules }));
  /** @type {Game[]} */
  #starters = [];
  /** @type {import("./checks.js").Findings} */
  #findings = { notes: [] };
  /** What a field holds until the user changes it. It follows the last game of the text. */
  #suggested = { family: "", ranges: "", claim: "", start: "" };
  /** An answer is shown only beside the question that it answers. */
  #result = { question: "", contents: /** @type {Child} */ (null) };
  /** What is on show, so that a change can be told from it. */
  #last = { document: {}, rules: "" };
  #timer = 0;

  /**
   * @param {HTMLElement} main
   * @param {AbortSignal} signal
   */
  constructor(main, signal) {
    const blank = { rules: FIRST_RULES };
    this.#main = main;
    this.#checking = new Work(signal);
    this.#work = new Work(signal);
    const document = addressedDocument("rules", blank);
    this.#bar = new DocumentBar(document, blank, signal, () => this.#update());
    this.#fileButtons = fileButtons(main, this.#work, this.#bar);
    main.addEventListener("keydown", ({ key, target, ctrlKey, metaKey }) => {
      const isInField = target instanceof HTMLInputElement && target.closest(".fields");
      if (key === "Enter" && (isInField || ctrlKey || metaKey)) this.#check(true);
    });
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
    this.#update();
    catalogue().then(
      (games) => signal.aborted || [(this.#starters = games), this.#draw()],
      // The check of the rules reports a solver that is out of reach.
      () => {},
    );
  }

  get #rules() {
    return this.#bar.document.content.rules ?? "";
  }

  get #tab() {
    return TABS.find(([tab]) => tab === this.#bar.document.view.tab)?.[0] ?? "";
  }

  /** @param {Field} field The suggested ranges go only with the suggested family. */
  #text(field) {
    const { content } = this.#bar.document;
    const hasOwnFamily = field === "ranges" && content.family !== undefined;
    return content[field] ?? (hasOwnFamily ? "" : this.#suggested[field]);
  }

  /**
   * @param {string} field
   * @param {Record<string, string>} changes
   */
  #type(field, changes) {
    const isPinned = field === "family" || (field === "ranges" && !changes.ranges);
    const pinned = isPinned && { family: this.#text("family"), ranges: this.#text("ranges") };
    this.#bar.document.change({ ...pinned, ...changes }, field);
    this.#update();
  }

  #update() {
    const [last, { document }, rules] = [this.#last, this.#bar, this.#rules];
    this.#last = { document, rules };
    this.#bar.remember();
    if (document !== last.document) {
      this.#findings = { notes: [] };
      this.#work.cancel();
      this.#check(this.#tab !== "play");
    } else if (rules !== last.rules) {
      clearTimeout(this.#timer);
      this.#checking.cancel();
      // A late answer about the old text would replace what is found in the new.
      this.#work.cancel();
      this.#timer = setTimeout(() => this.#check(false), CHECK_DELAY);
    }
    this.#draw();
  }

  /** @param {boolean} thenRun */
  #check(thenRun) {
    clearTimeout(this.#timer);
    this.#checking.start(
      (watch) => inspect(this.#rules, watch),
      (findings) => {
        this.#findings = findings;
        this.#suggested = findings.questions ?? this.#suggested;
        this.#draw();
        if (thenRun && findings.fault) this.#showFault();
        else if (thenRun) this.#run();
      },
    );
  }

  #showFault() {
    this.#work.cancel();
    this.#main.querySelector(".faults")?.scrollIntoView({ block: "nearest" });
  }

  #run() {
    const game = this.#text("start");
    if (this.#tab === "play") {
      return location.assign(link("play", { game, ...this.#bar.document.fields }));
    }
    const [route, request, present] = this.#question();
    const task = (/** @type {Watch} */ watch) =>
      (route === "pattern" ? askPattern(request, watch) : ask(route, request, watch)).catch(
        (error) => {
          // One that points into the rules is shown beside them.
          if (error instanceof ApiError && error.line) return { fault: error };
          throw error;
        },
      );
    this.#work.start(task, ({ fault, notes = [], ...answer }) => {
      const contents = !fault && [present(answer), notes.map((/** @type {any} */ it) => aside(it))];
      this.#result = { question: JSON.stringify([route, request]), contents };
      this.#findings = { ...this.#findings, fault };
      this.#draw();
      if (fault) this.#showFault();
    });
  }

  /** @returns {[route: string, request: object, present: (answer: any) => Child]} */
  #question() {
    const [tab, family, claim] = [this.#tab, this.#text("family"), this.#text("claim")];
    const game = { rules: this.#rules, misere: this.#bar.document.misere };
    const ranges = splitRanges(this.#text("ranges"));
    const test = (/** @type {string} */ claim) => {
      this.#bar.document.change({ claim });
      this.#openTab("claim");
    };
    if (tab === "picture") return ["draw", { ...game, target: family, ranges }, pictureResult];
    if (tab === "pattern")
      return [
        "pattern",
        { ...game, family, ranges, explain: true },
        (answer) => patternResult(answer, test),
      ];
    const explain = ranges.some((range) => range.trimEnd().endsWith(".."));
    if (tab === "claim") return ["check", { ...game, claim, ranges, explain }, claimResult];
    if (ranges.length === 0)
      return ["solve", { ...game, target: family, all: true, limit: ROWS_SHOWN }, tableResult];
    return ["table", { ...game, family, ranges, limit: ROWS_SHOWN }, tableResult];
  }

  /** @param {string} tab */
  #openTab(tab) {
    this.#bar.document.changeView({ tab });
    this.#work.cancel();
    this.#update();
    this.#check(tab !== "play");
  }

  #draw() {
    const { fault, notes } = this.#findings;
    const isAnswered = this.#result.question === JSON.stringify(this.#question().slice(0, 2));
    const result = isAnswered ? this.#result.contents : aside(say("pressRun"));
    this.#editor.draw(this.#rules, fault?.line);
    const writing = html(
      "section",
      { class: "card panel" },
      this.#editor.element,
      html("div", { class: "faults" }, fault && failure(fault.message), notes.map(note)),
      aside(say("editorHelp")),
    );
    const asking = html(
      "section",
      { class: "card panel" },
      this.#form(),
      this.#tab !== "play" && html("div", { class: "result", role: "status" }, result),
    );
    render(
      this.#main,
      intro(say("rules"), say("rulesLead")),
      this.#bar.draw(this.#startersMenu(), this.#fileButtons),
      html("div", { class: "halves" }, writing, asking),
      notices(this.#checking, this.#work),
    );
  }

  #form() {
    const [tab, { document }] = [this.#tab, this.#bar];
    /** @type {Field[]} */
    const fields = tab === "play" ? ["start"] : [tab === "claim" ? "claim" : "family", "ranges"];
    const field = (/** @type {Field} */ name) =>
      textField(name, this.#text(name), "input", (text) => this.#type(name, { [name]: text }));
    const run = button(tab === "play" ? "playIt" : "run", () => this.#check(true), {
      class: "primary",
    });
    const choose = (/** @type {boolean} */ misere) => {
      document.setMisere(misere);
      this.#openTab(tab);
    };
    return [
      segments("rules", TABS, tab, (tab) => this.#openTab(tab)),
      html("div", { class: classes({ fields: true, wide: tab === "claim" }) }, fields.map(field)),
      html("div", { class: "fields" }, conventionSetting(document.misere, choose), run),
    ];
  }

  #startersMenu() {
    const titled = this.#starters.map((game) => ({ game, name: gameWords(game).title }));
    const items = titled
      .sort((a, b) => a.name.localeCompare(b.name))
      .map(({ game, name }) =>
        menuItem(name, () =>
          this.#work.start(
            () => sourceOf(game),
            (rules) => this.#bar.openBeside({ name, rules }),
          ),
        ),
      );
    return menu("startFrom", items);
  }
}

/**
 * The laws, with a picture of the automaton of the outcomes if it is small enough to draw.
 * @param {object} request
 * @param {Watch} watch
 */
async function askPattern(request, watch) {
  const answer = await ask("pattern", request, watch);
  const isDrawn = (/** @type {import("./results.js").Pattern} */ { of, states }) =>
    of === "outcome" && states !== undefined && states <= MOST_STATES_DRAWN;
  if (!answer.patterns.some(isDrawn)) return answer;
  const drawing = { ...request, explain: false, picture: "svg" };
  return { ...answer, automaton: await ask("pattern", drawing, watch) };
}

/** @param {string} text */
function note(text) {
  return html("p", { class: "note", role: "status" }, text);
}
