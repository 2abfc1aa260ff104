// The open document of a view, and the controls that name it, undo its changes and open another.

import { link } from "page/address.js";
import {
  button,
  menu,
  menuItem,
  onUndoKeys,
  optionalButton,
  signButton,
  textField,
} from "page/controls.js";
import { documentWith, documents, rememberDocument } from "page/documents/collection.js";
import { FIELDS } from "page/documents/document.js";
import { focus, html } from "page/dom.js";
import { say } from "page/words/index.js";

/**
 * @typedef {import("./document.js").StoredDocument} StoredDocument
 * @typedef {import("./document.js").Fields} Fields
 */

export class DocumentBar {
  /** @type {StoredDocument[]} As they were when the list was opened. */
  #listed = [];
  /** @type {StoredDocument[]} Since the list was opened. */
  #deleted = [];
  #blank;
  #onChange;

  /**
   * @param {StoredDocument} document
   * @param {Fields} blank The content of a new one.
   * @param {AbortSignal} signal
   * @param {() => void} onChange Is told of all that the bar does.
   */
  constructor(document, blank, signal, onChange) {
    this.document = document;
    this.#blank = blank;
    this.#onChange = onChange;
    onUndoKeys(
      signal,
      () => this.#undo(),
      () => this.#redo(),
    );
  }

  /** Brings the address up to date. */
  remember() {
    const { kind, view } = this.document;
    const fields = Object.fromEntries(FIELDS[kind].view.map((name) => [name, view[name]]));
    rememberDocument(this.document, fields);
  }

  /** @param {Fields} content Opens beside the document that is open. */
  openBeside(content) {
    this.#open(documentWith(this.document.kind, content));
  }

  /** @param {StoredDocument} document */
  #open(document, isUndo = false) {
    if (document === this.document) return;
    if (!isUndo) document.previous = this.document;
    this.document = document;
    document.changeView({});
    history.pushState(null, "", link(document.kind));
    this.#onChange();
  }

  #undo() {
    const { document } = this;
    const { previous } = document;
    if (this.#deleted.length > 0) this.#deleted.pop()?.setDeleted(false);
    else if (document.canUndo) document.undo();
    else if (previous) {
      document.previous = undefined;
      return this.#open(previous, true);
    }
    this.#onChange();
  }

  #redo() {
    this.document.redo();
    this.#onChange();
  }

  /** @param {Child[]} others More ways to open one. */
  draw(...others) {
    const { document } = this;
    const rename = (/** @type {string} */ name) => {
      document.change({ name }, "name");
      this.#onChange();
    };
    const onbeforetoggle = (/** @type {ToggleEvent} */ { newState }) => {
      this.#deleted = [];
      if (newState === "open") this.#listed = documents(document.kind);
      this.#onChange();
    };
    const rows = this.#listed.map((it) => this.#row(it));
    return html(
      "div",
      { class: "documents" },
      textField("title", document.content.name ?? "", "input", rename),
      menu(document.kind === "graphs" ? "myDrawings" : "myRules", rows, { onbeforetoggle }),
      button("newDocument", () => this.openBeside(this.#blank)),
      others,
      html(
        "div",
        { class: "actions" },
        optionalButton("undo", document.canUndo || !!document.previous, () => this.#undo()),
        optionalButton("redo", document.canRedo, () => this.#redo()),
      ),
      !document.isSaved && html("p", { class: "failure", role: "alert" }, say("notSaved")),
    );
  }

  /** @param {StoredDocument} document */
  #row(document) {
    const { isDeleted, content } = document;
    const [name, isOpen] = [content.name || say("noTitle"), document === this.document];
    const flip = (/** @type {any} */ { target }) => {
      document.setDeleted(!isDeleted);
      this.#deleted = this.#deleted.filter((other) => other !== document);
      if (!isDeleted) this.#deleted.push(document);
      this.#onChange();
      focus(target);
    };
    const open = () => this.#open(document);
    return html(
      "div",
      { class: "row", key: document.id },
      menuItem(isDeleted ? html("s", {}, name) : name, open, { "aria-current": String(isOpen) }),
      !isOpen &&
        signButton(isDeleted ? "↩" : "×", say(isDeleted ? "restore" : "remove", { name }), flip),
    );
  }
}
