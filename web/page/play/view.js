// A match on the screen: its boards, its settings and what is said about it.

import { address, remember } from "../address.js";
import { arrange } from "../boards/index.js";
import { button, conventionSetting, prose, segments, setting, toggle } from "../controls.js";
import { classes, focus, html, narrowScreen, refill } from "../dom.js";
import { gameWords, say } from "../words/index.js";
import { Work } from "../work.js";
import { headline, insight, isComputer, lastMove, postMortem } from "./commentary.js";
import { moveFocus } from "./keys.js";
import { Match } from "./match.js";

/**
 * @typedef {object} Surroundings
 * @property {(misere: boolean) => Oracle} oracle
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

export class PlayView {
  /** @type {Match | undefined} */
  match;
  /** For work that does not hold up the match. */
  sideWork = new Work();
  #work = new Work();
  /** @type {Game[]} */
  #games = [];
  /** @type {Oracle | undefined} */
  #oracle;
  /** @type {Choice | undefined} The move that lost, while it is pointed out. */
  #blunder;
  #timer = 0;
  #surroundings;
  #heading = html("div", { class: "intro" });
  #status = html("div", { class: "status", role: "status" });
  #stage = html("div", { class: "stage", tabindex: -1, onkeydown: moveFocus });
  #actions = html("div", { class: "actions" });
  #insight = html("div", { class: "insight" });
  #settings = html("div", { class: "panel" });

  /**
   * @param {HTMLElement} main
   * @param {AbortSignal} signal
   * @param {Surroundings} surroundings
   */
  constructor(main, signal, surroundings) {
    const { state } = address();
    this.#surroundings = surroundings;
    /** @type {Setup} */
    this.setup = {
      misere: state.has("misere"),
      opponent: OPPONENTS.find(([name]) => name === state.get("opponent"))?.[0] ?? "",
      second: state.has("second"),
      answers: state.has("answers") && !surroundings.hidesAnswers,
    };
    const table = html("section", { class: "card table" });
    table.append(this.#status, this.#stage, this.#work.element, this.#actions);
    const side = html("aside", {}, this.#insight, this.#settings);
    refill(main, this.#heading, html("div", { class: "split" }, table, side));
    narrowScreen.addEventListener("change", () => this.#draw(), { signal });
    signal.addEventListener("abort", () => [this.#halt(), this.sideWork.cancel()]);
    this.open(state.get("moves")?.split(".").map(Number));
  }

  /** @param {number[]} moves To be played first. */
  open(moves = []) {
    this.#halt();
    [this.match, this.#blunder] = [undefined, undefined];
    const oracle = (this.#oracle = this.#surroundings.oracle(this.setup.misere));
    const prepare = async (/** @type {Watch} */ watch) => {
      const [opening, games] = await Promise.all([oracle.turn(null, watch), oracle.games()]);
      const parts = opening.parts.map((part) => part.position);
      const match = new Match(await arrange(parts, games, oracle), opening);
      for (const move of moves) {
        if (!match.now.options[move]) break;
        match.play(move);
        match.learn(await oracle.turn(match.now.pieces.flat(), watch));
      }
      return { match, games };
    };
    // Quick work keeps the old game on show, so that nothing flickers.
    const clear = () => [this.#draw(), this.#drawSettings()];
    this.#timer = setTimeout(clear, 250);
    this.#work.start(prepare, ({ match, games }) => {
      [this.match, this.#games] = [match, games];
      this.#proceed();
      this.#drawHeading();
      this.#drawSettings();
    });
  }

  /** @param {Board} board */
  words(board) {
    return gameWords(this.#games.find(({ name }) => name === board.game) ?? { name: board.game });
  }

  #halt() {
    clearTimeout(this.#timer);
    this.#work.cancel();
  }

  /** Asks for the next moves or schedules the reply of the computer, and shows the position. */
  #proceed() {
    const [match, oracle] = [this.match, this.#oracle];
    if (!match || !oracle) return;
    this.#halt();
    if (!match.now.turn) {
      this.#work.start(
        (watch) => oracle.turn(match.now.pieces.flat(), watch),
        (turn) => [match.learn(turn), this.#proceed()],
      );
    } else if (!match.isOver && isComputer(this.setup, match.length)) {
      const reply = () => this.#play(match.computersMove(this.setup.opponent !== "beatable"));
      this.#timer = setTimeout(reply, REPLY_DELAY);
    }
    // The request runs while the move is drawn.
    this.#draw();
    remember({
      ...this.setup,
      moves: match.frames
        .slice(0, -1)
        .map((it) => it.played)
        .join("."),
    });
  }

  /** @param {number} option */
  #play(option) {
    this.#blunder = undefined;
    this.match?.play(option);
    this.#proceed();
  }

  /**
   * @param {number} length
   * @param {Choice} [blunder]
   */
  #rewind(length, blunder) {
    this.#blunder = blunder;
    this.match?.rewind(length);
    this.#proceed();
  }

  /** @param {Partial<Setup>} changes */
  #change(changes) {
    Object.assign(this.setup, changes);
    this.#drawSettings();
    if ("misere" in changes) this.open();
    else if ("second" in changes) this.#rewind(0);
    else this.#proceed();
  }

  #drawHeading() {
    const words = (this.match?.places ?? []).map(({ board }) => this.words(board));
    const title = this.#surroundings.title ?? words.map(({ title }) => title).join(" + ");
    const rule = words.length === 1 ? words[0].move : say("sumRule");
    const ending = html("strong", {}, say(this.setup.misere ? "misereRule" : "normalRule"));
    document.title = title;
    refill(this.#heading, html("h1", {}, title), html("p", {}, prose(rule), " ", ending));
  }

  #drawSettings() {
    const { opponent, second, misere } = this.setup;
    /** @type {[boolean, Word][]} */
    const starters = [
      [false, "you"],
      [true, "computer"],
    ];
    refill(
      this.#settings,
      setting(
        "opponent",
        segments("opponent", OPPONENTS, opponent, (opponent) => this.#change({ opponent })),
      ),
      opponent !== "friend" &&
        setting(
          "firstMove",
          segments("firstMove", starters, second, (second) => this.#change({ second })),
        ),
      conventionSetting(misere, (misere) => this.#change({ misere })),
      this.#surroundings.editor?.(this),
    );
  }

  #draw() {
    const { match } = this;
    const hadFocus = this.#stage.contains(document.activeElement);
    refill(this.#status, match && this.#statusOf(match));
    refill(
      this.#stage,
      match?.places.map((_, place) => this.#board(match, place)),
    );
    refill(this.#actions, match && this.#buttons(match));
    // The old answers stay until the new ones arrive, so that nothing flickers.
    const title = (/** @type {Board} */ board) => this.words(board).title;
    if (!match || match.now.turn)
      refill(this.#insight, match && this.setup.answers && insight(match, this.setup, title));
    const first = this.#stage.querySelector("[data-move]");
    first?.setAttribute("tabindex", "0");
    if (hadFocus) focus(first ?? this.#stage);
  }

  /**
   * @param {Match} match
   * @param {number} place
   */
  #board(match, place) {
    const { board, labels } = match.places[place];
    const { options, pieces, turn } = match.now;
    const showsAnswers = this.setup.answers;
    const open = isComputer(this.setup, match.length) ? [] : options;
    const control = (/** @type {Choice} */ choice) => {
      const index = options.findIndex((option) => option.choice === choice);
      const wins = showsAnswers && choice.move.outcome === "P";
      return {
        class: classes({ move: true, wins, blunder: choice === this.#blunder }),
        role: "button",
        tabindex: -1,
        "data-move": index,
        "aria-label": wins ? `${choice.name} (${say("winningMove")})` : choice.name,
        onclick: () => this.match === match && this.#play(index),
      };
    };
    const drawn = board.draw({
      pieces: pieces[place],
      past: match.past(place),
      choices: open.filter((option) => option.place === place).map(({ choice }) => choice),
      labels: showsAnswers ? labels : [],
      showsAnswers,
      isNarrow: narrowScreen.matches || match.places.length > 1,
      control,
    });
    const { title, move } = this.words(board);
    const caption =
      match.places.length > 1 && html("figcaption", {}, html("b", {}, title), prose(move));
    const isCut = turn?.complete === false && place === 0;
    return html(
      "figure",
      { "aria-label": title },
      drawn,
      caption,
      isCut && html("p", { class: "aside" }, say("movesCut")),
    );
  }

  /** @param {Match} match */
  #statusOf(match) {
    const show = (/** @type {number} */ index, /** @type {Choice} */ blunder) => {
      this.setup.answers = true;
      this.#rewind(index, blunder);
      focus(this.#stage);
    };
    const isReviewed = match.isOver && !this.#surroundings.hidesAnswers;
    const detail = isReviewed ? postMortem(match, this.setup, show) : lastMove(match, this.setup);
    const pointer = this.#blunder && say("blunderShown", { move: this.#blunder.name });
    return [headline(match, this.setup), html("p", {}, pointer ?? detail)];
  }

  /** @param {Match} match */
  #buttons(match) {
    const back = match.length - (isComputer(this.setup, match.length + 1) ? 2 : 1);
    // A disabled button would drop the focus.
    const undo = () => back >= 0 && this.#rewind(back);
    return [
      button("undo", undo, { "aria-disabled": String(back < 0) }),
      button("newGame", () => this.#rewind(0)),
      !this.#surroundings.hidesAnswers &&
        toggle("showAnswers", this.setup.answers, (answers) => this.#change({ answers })),
    ];
  }
}
