// A match on the screen: its boards, its settings and what is said about it.

import { address, isOn, numbers, remember } from "page/address.js";
import { arrange } from "page/boards/index.js";
import {
  button,
  conventionSetting,
  intro,
  onUndoKeys,
  optionalButton,
  prose,
  setting,
  toggle,
} from "page/controls.js";
import { focus, html, narrowScreen, render } from "page/dom.js";
import { headline, insight, isComputer, lastMove, postMortem } from "page/play/commentary.js";
import { Match } from "page/play/match.js";
import { Stage } from "page/play/stage.js";
import { say } from "page/words/index.js";
import { Work, notices } from "page/work.js";

/**
 * @typedef {object} Surroundings
 * @property {(setup: Setup) => Oracle} oracle
 * @property {(view: PlayView) => Child} [editor] Controls that change the game.
 * @property {string} [title]
 * @property {boolean} [hidesAnswers]
 */

/** How long the computer waits, in milliseconds, so that the last move can be seen. */
const REPLY_DELAY = 600;

/** @type {[string, Word][]} */
const OPPONENTS = [
  ["", "perfect"],
  ["beatable", "beatable"],
  ["friend", "friend"],
];
/** @type {[boolean, Word][]} */
const STARTERS = [
  [false, "you"],
  [true, "computer"],
];

export class PlayView {
  /** @type {Match | undefined} It stays on show until the next one is ready. */
  match;
  /** @type {Oracle | undefined} That of the match. There is none while the next is prepared. */
  #oracle;
  /** @type {number[]} The options that were played. */
  #moves = [];
  /** @type {{ setup: Setup, moves: number[] }[]} Games that were left, for undoing. */
  #earlier = [];
  /** @type {Child} */
  #insight;
  #stage = new Stage(
    (option) => this.#play(option),
    () => this.draw(),
  );
  #timer = 0;
  #main;
  #surroundings;
  #work;

  /**
   * @param {HTMLElement} main
   * @param {AbortSignal} signal
   * @param {Surroundings} surroundings
   */
  constructor(main, signal, surroundings) {
    const { state } = address();
    this.#main = main;
    this.#surroundings = surroundings;
    this.#work = new Work(signal);
    /** For work that does not hold up the match. */
    this.sideWork = new Work(signal);
    /** @type {Setup} */
    this.setup = {
      game: state.get("game") ?? "",
      misere: isOn(state.get("misere")),
      opponent: OPPONENTS.find(([name]) => name === state.get("opponent"))?.[0] ?? "",
      second: isOn(state.get("second")),
      answers: isOn(state.get("answers")) && !surroundings.hidesAnswers,
    };
    narrowScreen.addEventListener("change", () => this.draw(), { signal });
    signal.addEventListener("abort", () => this.#halt());
    onUndoKeys(signal, () => this.#undo());
    this.#open(numbers(state.get("moves")));
  }

  get title() {
    const names = this.match?.places.map((place) => place.title) ?? [];
    return this.#surroundings.title ?? names.join(" + ");
  }

  /** @param {Partial<Setup>} changes Start another game, from which Undo leads back. */
  restart(changes) {
    this.#earlier.push({ setup: this.setup, moves: this.#moves });
    this.setup = { ...this.setup, ...changes };
    this.#open([]);
  }

  /** @param {Partial<Setup>} changes Under which the game goes on. */
  #change(changes) {
    this.setup = { ...this.setup, ...changes };
    this.#proceed();
  }

  /** @param {number[]} moves To be played first. */
  #open(moves) {
    this.#halt();
    [this.#oracle, this.#moves] = [undefined, moves];
    const oracle = this.#surroundings.oracle(this.setup);
    const prepare = async (/** @type {Watch} */ watch) => {
      const [opening, games] = await Promise.all([oracle.turn(null, watch), oracle.games()]);
      const parts = opening.parts.map((part) => part.position);
      const match = new Match(await arrange(parts, games, oracle), opening);
      for (const move of moves) {
        if (!match.now.options[move]) break;
        match.play(move);
        match.learn(await oracle.turn(match.now.pieces.flat(), watch));
      }
      return match;
    };
    this.#work.start(prepare, (match) => {
      [this.match, this.#oracle] = [match, oracle];
      this.#stage.reset();
      this.#proceed();
    });
    this.#proceed();
  }

  #halt() {
    clearTimeout(this.#timer);
    this.#work.cancel();
  }

  /** Asks for the next moves or schedules the reply of the computer, and shows the position. */
  #proceed() {
    const [match, oracle] = [this.match, this.#oracle];
    if (match && oracle) {
      this.#halt();
      this.#moves = match.frames.flatMap(({ played }) => played ?? []);
      if (!match.now.turn) {
        this.#work.start(
          (watch) => oracle.turn(match.now.pieces.flat(), watch),
          (turn) => [match.learn(turn), this.#proceed()],
        );
      } else if (!match.isOver && isComputer(this.setup, match.length)) {
        const reply = () => this.#play(match.computersMove(this.setup.opponent !== "beatable"));
        this.#timer = setTimeout(reply, REPLY_DELAY);
      }
    }
    remember({ ...this.setup, moves: this.#moves.join(".") });
    this.draw();
  }

  /** @param {number} option */
  #play(option) {
    if (!this.#oracle) return;
    this.#stage.reset();
    this.match?.play(option);
    this.#proceed();
  }

  /**
   * @param {number} length
   * @param {import("./match.js").Option} [blunder]
   */
  #rewind(length, blunder) {
    this.#stage.reset(blunder);
    this.match?.rewind(length);
    this.#proceed();
  }

  /** How many moves are left once the user's last is taken back. It is negative if there is none. */
  get #beforeLastMove() {
    const { length } = this.#moves;
    return this.#oracle ? length - (isComputer(this.setup, length + 1) ? 2 : 1) : -1;
  }

  #undo() {
    if (this.#beforeLastMove >= 0) return this.#rewind(this.#beforeLastMove);
    const earlier = this.#earlier.pop();
    if (!earlier) return;
    this.setup = earlier.setup;
    this.#open(earlier.moves);
  }

  draw() {
    const { match, setup } = this;
    const isReady = Boolean(this.#oracle);
    // The old answers stay until the new ones arrive, so that nothing flickers.
    if (match?.now.turn && isReady) this.#insight = setup.answers && insight(match, setup);
    const isOpen = isReady && !isComputer(setup, this.#moves.length);
    const table = html(
      "section",
      { class: "card table", "aria-busy": String(!isReady) },
      html("div", { class: "status", role: "status" }, match && this.#status(match)),
      this.#stage.element,
      html("div", { class: "actions" }, this.#buttons()),
    );
    const isShared = setup.opponent === "friend";
    const settings = html(
      "div",
      { class: "panel" },
      setting("opponent", OPPONENTS, setup.opponent, (opponent) => this.#change({ opponent })),
      setting("firstMove", STARTERS, setup.second, (second) => this.restart({ second }), isShared),
      conventionSetting(setup.misere, (misere) => this.restart({ misere })),
      this.#surroundings.editor?.(this),
    );
    const rule = match?.places.length === 1 ? match.places[0].rule : match && say("sumRule");
    const ending = html("strong", {}, say(setup.misere ? "misereRule" : "normalRule"));
    document.title = this.title || document.title;
    this.#stage.draw(match, isOpen, setup.answers);
    render(
      this.#main,
      intro(this.title, prose(rule ?? ""), " ", ending),
      html("div", { class: "split" }, table, html("aside", {}, this.#insight, settings)),
      notices(this.#work, this.sideWork),
    );
  }

  /** @param {Match} match */
  #status(match) {
    /** @type {(index: number, blunder: import("./match.js").Option) => void} */
    const show = (index, blunder) => {
      if (!this.#oracle) return;
      this.setup = { ...this.setup, answers: true };
      this.#rewind(index, blunder);
      focus(this.#stage.element);
    };
    const isReviewed = match.isOver && !this.#surroundings.hidesAnswers;
    const detail = isReviewed ? postMortem(match, this.setup, show) : lastMove(match, this.setup);
    const { blunder } = this.#stage;
    const pointer = blunder && say("blunderShown", { move: blunder.name });
    return [headline(match, this.setup), html("p", {}, pointer ?? detail)];
  }

  #buttons() {
    const canUndo = this.#beforeLastMove >= 0 || this.#earlier.length > 0;
    return [
      optionalButton("undo", canUndo, () => this.#undo()),
      button("newGame", () => this.#moves.length > 0 && this.restart({})),
      !this.#surroundings.hidesAnswers &&
        toggle("showAnswers", this.setup.answers, (answers) => this.#change({ answers })),
    ];
  }
}
