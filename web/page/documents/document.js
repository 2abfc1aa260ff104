// A drawing or a rule text of the user's, with its history. Each change is stored at once.

import { isOn } from "page/address.js";
import { store, stored } from "page/storage.js";

/**
 * @typedef {"graphs" | "rules"} Kind
 * @typedef {Record<string, string | undefined>} Fields Written as in a link.
 *
 * @typedef {object} Record1 The stored form.
 * @property {1} version
 * @property {Kind} kind
 * @property {number} used When it was last open.
 * @property {Fields} content
 * @property {Fields} view
 */

/** The fields of each kind. The first is the work itself. Undo leaves those of the view alone. */
export const FIELDS = {
  graphs: { content: ["graph", "tokens", "picked", "misere", "name"], view: ["tab", "step"] },
  rules: {
    content: ["rules", "family", "ranges", "claim", "start", "misere", "name"],
    view: ["tab"],
  },
};
export const KEY_PREFIX = "document ";
const MOST_UNDONE = 500;
/** Typing is undone in runs, which a pause of so many milliseconds ends. */
const PAUSE = 1000;

export class StoredDocument {
  /** False while the browser refuses to keep it. */
  isSaved = true;
  isDeleted = false;
  /** @type {StoredDocument | undefined} The one that was open before, where undoing leads last. */
  previous;
  /** @type {Fields[]} */
  #earlier = [];
  /** @type {Fields[]} */
  #later = [];
  #typing = { field: "", until: 0 };
  /** The content that this tab last saw in the store. */
  #seen = "";

  /**
   * @param {Kind} kind
   * @param {Fields} content
   * @param {string} id Later documents sort after earlier ones.
   */
  constructor(kind, content, id = newId()) {
    this.kind = kind;
    this.content = content;
    this.id = id;
    /** @type {Fields} */
    this.view = {};
    this.used = 0;
  }

  /**
   * @param {string} id
   * @returns {Record1 | null} Nothing if it is damaged, or of a later version.
   */
  static read(id) {
    try {
      const record = JSON.parse(stored(KEY_PREFIX + id) ?? "");
      const texts = [...Object.values(record.content), ...Object.values(record.view)];
      const isSound = record.kind in FIELDS && texts.every((text) => typeof text === "string");
      return record.version === 1 && isSound ? record : null;
    } catch {
      return null;
    }
  }

  /** @param {Record1} record What the store holds, which another tab may have changed. */
  adopt({ content, view, used }) {
    this.used = Math.max(this.used, used);
    if (JSON.stringify(content) === this.#seen || !this.isSaved) return;
    if (this.#seen) this.#earlier.push(this.content);
    [this.content, this.view, this.#seen] = [content, view, JSON.stringify(content)];
  }

  get misere() {
    return isOn(this.content.misere);
  }

  get canUndo() {
    return this.#earlier.length > 0;
  }

  get canRedo() {
    return this.#later.length > 0;
  }

  /** Every field of its content, for a link. */
  get fields() {
    return Object.fromEntries(FIELDS[this.kind].content.map((it) => [it, this.content[it]]));
  }

  /** @param {Fields} content Whether this holds the same work, under whatever name. */
  holds(content) {
    const isSame = (/** @type {string} */ it) => (this.content[it] ?? "") === (content[it] ?? "");
    return FIELDS[this.kind].content.every((field) => field === "name" || isSame(field));
  }

  /**
   * @param {Fields} changes
   * @param {string} typedIn The field, if this is a keystroke.
   */
  change(changes, typedIn = "") {
    if (Object.entries(changes).every(([field, text]) => this.content[field] === text)) return;
    const { field, until } = this.#typing;
    if (!typedIn || typedIn !== field || Date.now() > until) this.#earlier.push(this.content);
    if (this.#earlier.length > MOST_UNDONE) this.#earlier.shift();
    this.#later = [];
    this.#become({ ...this.content, ...changes }, typedIn);
  }

  /** @param {boolean} misere */
  setMisere(misere) {
    this.change({ misere: misere ? "1" : undefined });
  }

  undo() {
    this.#step(this.#earlier, this.#later);
  }

  redo() {
    this.#step(this.#later, this.#earlier);
  }

  /** @param {Fields} changes */
  changeView(changes) {
    this.view = { ...this.view, ...changes };
    if (!this.#isOutdated()) this.#save();
  }

  /** @param {boolean} isDeleted It can be restored for as long as the page is open. */
  setDeleted(isDeleted) {
    this.isDeleted = isDeleted;
    if (isDeleted) store(KEY_PREFIX + this.id, null);
    else this.#save();
  }

  /**
   * @param {Fields[]} from
   * @param {Fields[]} to
   */
  #step(from, to) {
    const content = from.pop();
    if (!content) return;
    to.push(this.content);
    this.#become(content, "");
  }

  /**
   * @param {Fields} content
   * @param {string} typedIn
   */
  #become(content, typedIn) {
    this.content = content;
    this.#typing = { field: typedIn, until: Date.now() + PAUSE };
    // What another tab has written stays, and this one goes on with a copy.
    if (this.#isOutdated()) this.id = newId();
    this.#save();
  }

  #isOutdated() {
    const record = StoredDocument.read(this.id);
    return record !== null && JSON.stringify(record.content) !== this.#seen;
  }

  #save() {
    const { kind, content, view } = this;
    [this.used, this.isDeleted] = [Date.now(), false];
    /** @type {Record1} */
    const record = { version: 1, kind, used: this.used, content, view };
    this.isSaved = store(KEY_PREFIX + this.id, JSON.stringify(record));
    if (this.isSaved) this.#seen = JSON.stringify(content);
  }
}

function newId() {
  return `${Date.now()}-${Math.random().toString(36).slice(2)}`;
}
