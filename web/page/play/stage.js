// The boards of a match. It turns clicks and keys on them into moves.

import { aside, prose } from "page/controls.js";
import { classes, create, focus, html, narrowScreen, render } from "page/dom.js";
import { moveFocus } from "page/play/keys.js";
import { say } from "page/words/index.js";
import { reveal, zoomable } from "page/zoom.js";

/** @typedef {import("./match.js").Option} Option */

/** A second tap within so many milliseconds and pixels belongs to the first. */
const [DOUBLE_TAP_TIME, DOUBLE_TAP_DISTANCE] = [400, 24];

/** @type {MouseEvent | undefined} The last click that was no second tap, anywhere on the page. */
let firstTap;

/** @param {MouseEvent} click Whether it is the second half of a double tap. A key never is. */
function isSecondTap(click) {
  if (!firstTap || click === firstTap || click.detail === 0 || firstTap.detail === 0) return false;
  const distance = Math.hypot(click.clientX - firstTap.clientX, click.clientY - firstTap.clientY);
  const isSoon = click.detail > 1 || click.timeStamp - firstTap.timeStamp < DOUBLE_TAP_TIME;
  return isSoon && distance < DOUBLE_TAP_DISTANCE;
}

// The first tap may be on a link or in a list, which then gives way to a board.
addEventListener("click", (click) => isSecondTap(click) || (firstTap = click), { capture: true });

export class Stage {
  /** @type {HTMLElement} */
  element = create(html("div", { class: "stage", tabindex: -1, onkeydown: moveFocus }));
  /** @type {Option | undefined} The move that lost, while it is pointed out. */
  blunder;
  /** What is picked up on the way to a move. */
  #picked = { place: -1, cells: /** @type {number[]} */ ([]) };
  /** @type {object | undefined} The position that was drawn last. */
  #drawn;
  #play;
  #onChange;

  /**
   * @param {(option: number) => void} play
   * @param {() => void} onChange
   */
  constructor(play, onChange) {
    this.#play = play;
    this.#onChange = onChange;
  }

  /** @param {Option} [blunder] */
  reset(blunder) {
    this.blunder = blunder;
    this.#picked = { place: blunder?.place ?? -1, cells: blunder?.choice.picks ?? [] };
  }

  /**
   * @param {import("./match.js").Match | undefined} match
   * @param {boolean} isOpen Whether a move can be made by hand.
   * @param {boolean} showsAnswers
   */
  draw(match, isOpen, showsAnswers) {
    const { element } = this;
    const hadFocus = element.contains(document.activeElement);
    const figures = match?.places.map((_, place) =>
      this.#figure(match, place, isOpen ? match.now.options : [], showsAnswers),
    );
    render(element, figures);
    if (match?.now !== this.#drawn) element.querySelectorAll(".token.moved").forEach(reveal);
    this.#drawn = match?.now;
    const moves = [...element.querySelectorAll("[data-move]")];
    moves.forEach((move, index) => {
      const isTabStop = index === 0 || move.matches(".single > button");
      move.setAttribute("tabindex", isTabStop ? "0" : "-1");
    });
    const isLost = document.activeElement === element || !element.contains(document.activeElement);
    if (hadFocus && isLost) focus(moves[0] ?? element);
  }

  /**
   * @param {import("./match.js").Match} match
   * @param {number} place
   * @param {Option[]} options
   * @param {boolean} showsAnswers
   */
  #figure(match, place, options, showsAnswers) {
    const { board, labels, title, rule } = match.places[place];
    const indices = new Map(options.map(({ choice }, index) => [choice, index]));
    /** @type {(name: string, wins: boolean) => Attributes} */
    const target = (name, wins) => ({
      role: "button",
      "data-move": true,
      "aria-label": wins ? `${name} (${say("winningMove")})` : name,
    });
    /** @type {Scene["control"]} */
    const control = (choice) => {
      const index = indices.get(choice) ?? -1;
      const wins = showsAnswers && choice.move.outcome === "P";
      return {
        ...target(options[index].name, wins),
        key: choice.name,
        class: classes({ move: true, wins, blunder: choice === this.blunder?.choice }),
        onclick: (/** @type {MouseEvent} */ click) => isSecondTap(click) || this.#play(index),
      };
    };
    /** @type {Scene["picker"]} */
    const picker = (name, cells, wins = false) => ({
      ...target(name, wins),
      key: name,
      class: classes({ pick: true, wins }),
      onclick: (/** @type {MouseEvent} */ click) => {
        if (click.detail > 1 && isSecondTap(click)) return;
        this.#picked = { place, cells };
        this.#onChange();
      },
    });
    const drawn = board.draw({
      pieces: match.now.pieces[place],
      past: match.past(place),
      choices: options.filter((option) => option.place === place).map(({ choice }) => choice),
      picked: this.#picked.place === place ? this.#picked.cells : [],
      labels: showsAnswers ? labels : [],
      showsAnswers,
      isNarrow: narrowScreen.matches || match.places.length > 1,
      control,
      picker,
    });
    return html(
      "figure",
      { "aria-label": title },
      board.isZoomable ? zoomable(drawn, match.places.length) : drawn,
      match.places.length > 1 && html("figcaption", {}, html("b", {}, title), prose(rule)),
      match.now.turn?.complete === false && place === 0 && aside(say("movesCut")),
    );
  }
}
