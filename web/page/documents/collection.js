// All the user's documents. Nothing that is opened replaces one: it is found among them, or added.

import { address, isOn, remember } from "page/address.js";
import { FIELDS, KEY_PREFIX, StoredDocument } from "page/documents/document.js";
import { store, stored, storedNames } from "page/storage.js";
import { say } from "page/words/index.js";

/**
 * @typedef {import("./document.js").Kind} Kind
 * @typedef {import("./document.js").Fields} Fields
 */

/** @type {StoredDocument[]} Those that this tab knows, which keep their histories. */
const known = [];
/** @type {Partial<Record<Kind, StoredDocument>>} The last that this tab had open. */
const current = {};

/** @param {Kind} kind Oldest first, with those that were deleted during this visit. */
export function documents(kind) {
  for (const name of storedNames().filter((name) => name.startsWith(KEY_PREFIX))) {
    const id = name.slice(KEY_PREFIX.length);
    const record = StoredDocument.read(id);
    if (record?.kind !== kind) continue;
    if (known.every((it) => it.id !== id)) known.push(new StoredDocument(kind, {}, id));
    known.find((it) => it.id === id)?.adopt(record);
  }
  return known.filter((it) => it.kind === kind).sort((a, b) => (a.id < b.id ? -1 : 1));
}

/**
 * The document that holds this content. If there is none, it is added under a name of its own.
 * @param {Kind} kind
 * @param {Fields} content
 */
export function documentWith(kind, content) {
  const all = documents(kind).filter((it) => !it.isDeleted);
  const equal = all.filter((it) => it.holds(content));
  const found = equal.find((it) => it.content.name === content.name) ?? equal[0];
  if (found) return found;
  const wanted = content.name || say(kind === "graphs" ? "untitledDrawing" : "untitledRules");
  let name = wanted;
  for (let copy = 2; all.some((it) => it.content.name === name); copy++) name = `${wanted} ${copy}`;
  const added = new StoredDocument(kind, { ...content, name });
  known.push(added);
  added.changeView({});
  return added;
}

/**
 * The document of the address. A step of the history stands for a document as it is now, and a
 * link for the content that it holds. With neither, it is the one that was last in use.
 * @param {Kind} kind
 * @param {Fields} sample What a first visit starts from.
 * @param {URLSearchParams} state
 */
export function addressedDocument(kind, sample, state = address().state) {
  upgradeDraft(kind);
  const all = documents(kind).filter((it) => !it.isDeleted);
  const { content, view } = linked(kind, state);
  const last = () => current[kind] ?? all.sort((a, b) => b.used - a.used)[0];
  const document =
    all.find(({ id }) => id === history.state?.document) ??
    (Object.keys(content).length === 0 ? last() : undefined) ??
    documentWith(kind, { ...sample, ...content });
  current[kind] = document;
  document.changeView(view);
  return document;
}

/**
 * Puts a document into the address, so that a copy of that shares it.
 * @param {StoredDocument} document
 * @param {import("page/address.js").State} more
 */
export function rememberDocument(document, more = {}) {
  current[document.kind] = document;
  remember({ ...document.fields, ...more }, { document: document.id });
}

/**
 * @param {Kind} kind
 * @param {URLSearchParams} state
 */
export function linked(kind, state) {
  /** @type {(names: string[]) => Fields} */
  const pick = (names) => Object.fromEntries([...state].filter(([name]) => names.includes(name)));
  const { misere, ...content } = pick(FIELDS[kind].content);
  if (isOn(misere)) content.misere = "1";
  return { content, view: pick(FIELDS[kind].view) };
}

/** @param {Kind} kind Release 0.1 kept one draft of each kind, as the end of its link. */
function upgradeDraft(kind) {
  const draft = stored(kind);
  if (!draft) return;
  const { content, view } = linked(kind, new URLSearchParams(draft));
  const document = documentWith(kind, content);
  document.changeView(view);
  if (document.isSaved) store(kind, null);
}
