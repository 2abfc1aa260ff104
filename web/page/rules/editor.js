// A text area for Python, with line numbers and a mark on the line at fault.

import { classes, html, range, refill } from "../dom.js";
import { say } from "../words/index.js";

const INDENT = "    ";
const FEWEST_LINES = 12;

export class Editor {
  #area = html("textarea", {
    "aria-label": say("rules"),
    spellcheck: "false",
    autocapitalize: "off",
    wrap: "off",
  });
  #lines = html("div", { class: "lines", "aria-hidden": "true" });
  element = html("div", { class: "editor" }, this.#lines, this.#area);
  /** After Escape, Tab leaves the editor. */
  #isLeaving = false;

  /**
   * @param {string} text
   * @param {(text: string) => void} onEdit
   */
  constructor(text, onEdit) {
    this.#area.value = text;
    this.#area.addEventListener("keydown", (event) => this.#key(event));
    this.#area.addEventListener("input", () => [this.mark(), onEdit(this.#area.value)]);
    this.mark();
  }

  /** @param {number} [faulty] The number of a line. */
  mark(faulty) {
    const count = this.#area.value.split("\n").length;
    this.#area.rows = Math.max(count + 1, FEWEST_LINES);
    this.#area.setAttribute("aria-invalid", String(faulty !== undefined));
    const line = (/** @type {number} */ index) =>
      html(
        "div",
        { class: classes({ faulty: index + 1 === faulty }) },
        html("span", {}, index + 1),
      );
    refill(this.#lines, range(count).map(line));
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
    // `execCommand` is deprecated, but nothing else keeps the undo history of the browser.
    if (typed && document.execCommand("insertText", false, typed)) event.preventDefault();
  }
}
