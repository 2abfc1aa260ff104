// The few kinds of control that every view is made of.

import { focus, html, isEdited } from "page/dom.js";
import { say } from "page/words/index.js";

/**
 * @param {Word} word
 * @param {(event: any) => unknown} onclick
 * @param {Attributes} attributes
 */
export function button(word, onclick, attributes = {}) {
  return html("button", { type: "button", onclick, ...attributes }, say(word));
}

/**
 * @param {string} sign
 * @param {string} name
 * @param {(event: any) => unknown} onclick
 */
export function signButton(sign, name, onclick) {
  const attributes = { type: "button", class: "sign", "aria-label": name, title: name };
  return html("button", { ...attributes, onclick }, sign);
}

/**
 * A button that may have nothing to do. One that is disabled would drop the focus.
 * @param {Word} word
 * @param {boolean} isEnabled
 * @param {() => unknown} act
 */
export function optionalButton(word, isEnabled, act) {
  return button(word, () => isEnabled && act(), { "aria-disabled": String(!isEnabled) });
}

/**
 * One choice among a few. Choosing it again does nothing.
 * @template T
 * @param {Word} word
 * @param {[value: T, word: Word][]} options
 * @param {T} chosen
 * @param {(value: T) => unknown} choose
 */
export function segments(word, options, chosen, choose) {
  const segment = (/** @type {[T, Word]} */ [value, name]) =>
    button(name, () => value !== chosen && choose(value), {
      "aria-pressed": String(value === chosen),
      "data-text": say(name),
    });
  const attributes = { class: "segments", role: "group", "aria-label": say(word) };
  return html("div", attributes, options.map(segment));
}

/**
 * The same under a caption.
 * @template T
 * @param {Word} word
 * @param {[value: T, word: Word][]} options
 * @param {T} chosen
 * @param {(value: T) => unknown} choose
 */
export function setting(word, options, chosen, choose, inert = false) {
  const caption = html("span", { class: "caption" }, say(word));
  return html("div", { class: "setting", inert }, caption, segments(word, options, chosen, choose));
}

/**
 * Whether the last move wins or loses.
 * @param {boolean} misere
 * @param {(misere: boolean) => unknown} choose
 */
export function conventionSetting(misere, choose) {
  /** @type {[boolean, Word][]} */
  const options = [
    [false, "lastWins"],
    [true, "lastLoses"],
  ];
  return setting("lastMove", options, misere, choose);
}

/**
 * @param {Word} word
 * @param {boolean} isOn
 * @param {(isOn: boolean) => unknown} turn
 */
export function toggle(word, isOn, turn) {
  const attributes = { class: "switch", role: "switch", "aria-checked": String(isOn) };
  return button(word, () => turn(!isOn), attributes);
}

/**
 * A button that opens a list. The arrow keys only move in it.
 * @param {Word} word
 * @param {Child} items Made with `menuItem`.
 * @param {Attributes} attributes Of the list.
 */
export function menu(word, items, attributes = {}) {
  const id = `menu-${word}`;
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const all = [...document.querySelectorAll(`#${id}:popover-open .item`)];
    if (!step || all.length === 0) return;
    event.preventDefault();
    const from = all.findIndex((item) => item === event.target);
    const to = all.at((Math.max(from, step > 0 ? -1 : 0) + step) % all.length);
    focus(to);
    to?.scrollIntoView({ block: "nearest" });
  };
  const list = { id, popover: true, role: "group", "aria-label": say(word), ...attributes };
  return html(
    "div",
    { class: "menu", onkeydown },
    html("button", { type: "button", popovertarget: id }, say(word)),
    html("div", list, html("h2", {}, say(word)), items),
  );
}

/**
 * @param {Child} text
 * @param {() => unknown} choose
 * @param {Attributes} attributes
 */
export function menuItem(text, choose, attributes = {}) {
  const onclick = (/** @type {any} */ event) => {
    event.target.closest("[popover]").hidePopover();
    choose();
  };
  return html("button", { type: "button", class: "item", onclick, ...attributes }, text);
}

/**
 * @param {Word} word
 * @param {string} value
 * @param {"input" | "change"} event When to tell of the text.
 * @param {(text: string) => unknown} tell
 * @param {string} key A field with another key starts afresh.
 */
export function textField(word, value, event, tell, key = word) {
  const plain = { spellcheck: "false", autocapitalize: "off", autocomplete: "off" };
  const listener = { [`on${event}`]: (/** @type {any} */ { target }) => tell(target.value) };
  const input = html("input", { type: "text", value, ...plain, ...listener });
  const caption = html("span", { class: "caption" }, say(word));
  return html("label", { class: "setting", key }, caption, input);
}

/**
 * A field that acts on Enter or on its button, and not when it is left.
 * @param {Word} word
 * @param {Word} action
 * @param {(text: string) => unknown} act
 */
export function prompt(word, action, act) {
  const onsubmit = (/** @type {any} */ event) => {
    event.preventDefault();
    const text = event.target.querySelector("input").value.trim();
    if (text) act(text);
  };
  const field = textField(word, "", "change", () => {});
  return html("form", { class: "prompt", onsubmit }, field, html("button", {}, say(action)));
}

/**
 * @param {Size} size
 * @param {(value: number) => unknown} choose
 */
export function stepper({ name, value, least, most }, choose) {
  const by = (/** @type {number} */ step) => (/** @type {any} */ event) => {
    const input = event.target.closest(".stepper").querySelector("input");
    const typed = input.value ? Math.round(input.valueAsNumber) : value;
    const wanted = Math.min(most, Math.max(least, typed + step));
    input.value = wanted;
    if (wanted !== value) choose(wanted);
  };
  const attributes = { type: "number", min: least, max: most, "aria-label": name };
  return html(
    "div",
    { class: "stepper" },
    html("span", {}, name),
    signButton("−", say("fewer", { name }), by(-1)),
    html("input", { ...attributes, value, onchange: by(0) }),
    signButton("+", say("more", { name }), by(1)),
  );
}

/**
 * Ctrl+Z and Ctrl+Shift+Z or Ctrl+Y, anywhere. Text that is still being typed has its own undo.
 * @param {AbortSignal} signal
 * @param {() => unknown} undo
 * @param {() => unknown} [redo]
 */
export function onUndoKeys(signal, undo, redo) {
  const listener = (/** @type {KeyboardEvent} */ event) => {
    const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
    const act = { z: event.shiftKey ? redo : undo, y: redo }[event.key.toLowerCase()];
    if (!isCommand || !act || isEdited(event.target)) return;
    event.preventDefault();
    act();
  };
  addEventListener("keydown", listener, { signal });
}

/** @param {unknown} error */
export function failure(error) {
  const text = error instanceof Error ? error.message : String(error);
  return html("pre", { class: "failure", role: "alert" }, text);
}

/**
 * @param {string} title
 * @param {Child[]} lead
 */
export function intro(title, ...lead) {
  return html("div", { class: "intro" }, html("h1", {}, title), html("p", {}, lead));
}

/** @param {Child[]} children */
export function aside(...children) {
  return html("p", { class: "aside" }, children);
}

/** @param {string} text What stands between backticks is code. */
export function prose(text) {
  return text.split("`").map((piece, index) => (index % 2 ? html("code", {}, piece) : piece));
}
