// The languages of the page.

import { address } from "page/address.js";
import { parseCall } from "page/notation.js";
import { store, stored } from "page/storage.js";
import { en, enGames } from "page/words/en.js";
import { es, esGames } from "page/words/es.js";
import { pl, plGames } from "page/words/pl.js";

/**
 * @typedef {Record<string, [title: string, move?: string]>} GameWords
 * @type {Record<string, { name: string, words: typeof en, games: GameWords }>}
 */
export const LANGUAGES = {
  en: { name: "English", words: en, games: enGames },
  es: { name: "Español", words: es, games: esGames },
  pl: { name: "Polski", words: pl, games: plGames },
};

let preferred = stored("language");

export function language() {
  const wishes = [address().state.get("lang"), preferred, ...navigator.languages];
  const codes = wishes.map((wish) => wish?.slice(0, 2) ?? "");
  return codes.find((code) => Object.hasOwn(LANGUAGES, code)) ?? "en";
}

/** @param {string} code */
export function chooseLanguage(code) {
  preferred = code;
  store("language", code);
}

/** That of the view on show. Finding it from a long address would be slow for each word. */
function current() {
  return LANGUAGES[document.documentElement.lang];
}

/**
 * @param {Word} word
 * @param {Record<string, unknown>} blanks What fills each `{name}`.
 */
export function say(word, blanks = {}) {
  return current().words[word].replace(/\{(\w+)\}/g, (_, name) => String(blanks[name]));
}

/** @param {Progress} progress */
export function sayProgress({ unit, done, total }) {
  if (unit === "waiting") return say("waiting");
  const counts = (total ? [done, total] : [done]).map((count) => count.toLocaleString(language()));
  return `${say("working")} ${counts.join(" / ")}`;
}

/**
 * The title of a game, and what a move is. Users' own games keep their own words.
 * @param {Pick<Game, "name"> & Partial<Game>} game
 * @param {Call} [call] Its rules, such as `most`, are filled in.
 */
export function gameWords({ name, signature = "", summary = "", own }, call) {
  const sentence = (/** @type {string} */ text) => text.charAt(0).toUpperCase() + text.slice(1);
  const [title, move = summary] = own ? [] : (current().games[name] ?? [name.replaceAll("_", " ")]);
  const rules = { ...parseCall(signature).rules, ...call?.rules };
  const filled = move.replace(/`(\w+)`/g, (code, rule) =>
    Object.hasOwn(rules, rule) ? rules[rule].replace(/^'(.*)'$/, "$1") : code,
  );
  const unsaid = Object.entries((own && call?.rules) || {})
    .filter(([rule]) => !move.includes(`\`${rule}\``))
    .map((rule) => ` \`${rule.join("=")}\``);
  const rule = sentence(filled).replace(/([^.])$/, "$1.") + unsaid.join("");
  return { title: title ? sentence(title) : name, rule };
}
