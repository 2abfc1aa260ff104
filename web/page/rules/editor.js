// A text area for Python, with line numbers and a mark on the line at fault.

import { classes, create, html, range, render } from "page/dom.js";
import { say } from "page/words/index.js";

const INDENT = "    ";
const FEWEST_LINES = 12;

export class Editor {
  /** @type {HTMLTextAreaElement} */
  #area = create(
    html("textarea", {
      "aria-label": say("rules"),
      spellcheck: "false",
      autocapitalize: "off",
      wrap: "off",
    }),
  );
  /** @type {HTMLElement} */
  element = create(html("div", { class: "editor" }));
  /** After Escape, Tab leaves the editor. */
  #isLeaving = false;

  /** @param {(text: string) => void} onEdit */
  constructor(onEdit) {
    this.#area.addEventListener("keydown", (event) => this.#key(event));
    this.#area.addEventListener("input", () => onEdit(this.#area.value));
  }

  /**
   * @param {string} text
   * @param {number} [faulty] The number of a line.
   */
  draw(text, faulty) {
    const lines = text.split(/\r\n?|\n/);
    this.#area.rows = Math.max(lines.length + 1, FEWEST_LINES);
    this.#area.setAttribute("aria-invalid", String(faulty !== undefined));
    this.#replace(lines.join("\n"));
    const line = (/** @type {number} */ index) =>
      html(
        "div",
        { class: classes({ faulty: index + 1 === faulty }) },
        html("span", {}, index + 1),
      );
    const numbers = range(lines.length).map(line);
    render(
      this.element,
      html("div", { class: "lines", "aria-hidden": "true" }, numbers),
      this.#area,
    );
  }

  /** @param {string} text If it differs, as after an undo, the caret goes to the end of the change. */
  #replace(text) {
    const old = this.#area.value;
    if (old === text) return;
    let [start, fromEnd] = [0, 0];
    const shorter = Math.min(old.length, text.length);
    while (start < shorter && old[start] === text[start]) start++;
    while (start + fromEnd < shorter && old.at(-1 - fromEnd) === text.at(-1 - fromEnd)) fromEnd++;
    const middle = text.slice(start, text.length - fromEnd);
    this.#area.setRangeText(middle, start, old.length - fromEnd, "end");
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const isLeaving = this.#isLeaving;
    this.#isLeaving = event.key === "Escape";
    if (event.shiftKey || event.ctrlKey || event.metaKey || event.altKey || event.isComposing)
      return;
    const { value, selectionStart, selectionEnd } = this.#area;
    const line = value.slice(0, selectionStart).split("\n").at(-1) ?? "";
    const deeper = line.trimEnd().endsWith(":") ? INDENT : "";
    const isTab = event.key === "Tab" && !isLeaving && selectionStart === selectionEnd;
    const typed = event.key === "Enter" ? `\n${line.match(/^\s*/)}${deeper}` : isTab && INDENT;
    // `execCommand` is deprecated, but nothing else types as a key does and keeps the caret in view.
    if (typed && document.execCommand("insertText", false, typed)) event.preventDefault();
  }
}
