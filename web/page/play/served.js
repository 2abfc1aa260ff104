// Play with the server behind it, which can also change the game and export it.

import { address, link, remember } from "../address.js";
import { ask, download } from "../api.js";
import { button, menu, signButton, stepper, textField } from "../controls.js";
import { html } from "../dom.js";
import { encoded } from "../graphs/drawing.js";
import { gameWords, say } from "../words/index.js";
import { CLASSICS } from "./gallery.js";
import { serverOracle } from "./oracle.js";
import { PlayView } from "./view.js";

/**
 * @param {HTMLElement} main
 * @param {AbortSignal} signal
 */
export function showGame(main, signal) {
  new PlayView(main, signal, { oracle: (misere) => serverOracle({ ...game(), misere }), editor });
}

function game() {
  const { state } = address();
  return { target: state.get("game") ?? "", rules: state.get("rules") ?? "" };
}

/**
 * The controls that change which game is played.
 * @param {PlayView} view
 */
function editor(view) {
  const places = view.match?.places ?? [];
  const starts = places.map(({ start }) => start.join(" + "));
  const change = (/** @type {string[]} */ parts) => {
    remember({ game: parts.filter(Boolean).join(" + ") || "0" });
    view.open();
  };
  const replace = (/** @type {number} */ index) => (/** @type {string} */ start) =>
    change(starts.map((old, other) => (other === index ? start : old)));
  const add = (/** @type {string} */ start) => {
    view.setup.answers = true;
    change([...starts, start]);
  };
  const exported = (/** @type {Watch} */ watch) =>
    ask("draw", { ...game(), misere: view.setup.misere, format: "html" }, watch);
  const { rules, target } = game();
  return [
    places.map((place, index) => sizes(view, place, index, replace(index))),
    places.length === 0 && textField("position", target, "change", (text) => change([text])),
    menu(
      "addGame",
      CLASSICS.map(({ name, small }) => [small, gameWords({ name }).title]),
      add,
    ),
    button("savePage", () => view.sideWork.start(exported, (file) => download("game.html", file))),
    view.sideWork.element,
    rules && html("a", { href: link("rules", { rules, start: target }) }, say("editRules")),
  ];
}

/**
 * @param {PlayView} view
 * @param {Place} place
 * @param {number} index
 * @param {(start: string) => void} replace
 */
function sizes(view, { board, start }, index, replace) {
  const { sizes = [], resized, drawing } = board;
  const { title } = view.words(board);
  const control = (/** @type {Size} */ size, /** @type {number} */ which) =>
    stepper(size, `size ${index} ${which}`, (value) => {
      const values = sizes.map((size, other) => (other === which ? value : size.value));
      replace(resized?.(values) ?? "");
    });
  const isInSum = view.match?.places.length !== 1;
  const remove = signButton("×", say("removeGame", { title }), () => replace(""));
  return html(
    "div",
    { class: "sizes" },
    isInSum && html("h2", {}, title, remove),
    sizes.map(control),
    drawing && html("a", { href: link("graphs", { graph: encoded(drawing) }) }, say("editGraph")),
    !resized && !drawing && textField("position", start.join(" + "), "change", replace),
  );
}
