// Reads and writes the notation of positions, as far as boards need it.

/**
 * Splits at each separator that is outside brackets and quotes.
 * @param {string} text
 * @param {RegExp} separator A sticky expression.
 */
export function splitOutside(text, separator) {
  const pieces = [];
  let [start, depth, quote] = [0, 0, ""];
  for (let at = 0; at < text.length; at++) {
    const sign = text[at];
    separator.lastIndex = at;
    if (quote) quote = sign === quote ? "" : quote;
    else if (`'"`.includes(sign)) quote = sign;
    else if ("([{".includes(sign)) depth++;
    else if (")]}".includes(sign)) depth--;
    else if (depth === 0 && at >= start && separator.test(text)) {
      pieces.push(text.slice(start, at));
      start = separator.lastIndex;
    }
  }
  return [...pieces, text.slice(start)].map((piece) => piece.trim()).filter(Boolean);
}

/**
 * @param {string} part
 * @returns {Call}
 */
export function parseCall(part) {
  const [, name = "", inside = ""] = part.match(/^([^\s(]+)\((.*)\)$/s) ?? [];
  /** @type {Call} */
  const call = { name, state: [], rules: Object.create(null) };
  for (const argument of splitOutside(inside, /,/y)) {
    const [, rule, value] = argument.match(/^([\p{L}\d_]+)\s*=(.*)$/su) ?? [];
    if (rule) call.rules[rule] = value;
    else call.state.push(argument);
  }
  return call;
}

/** @param {string} part The numbers of its state. */
export function stateOf(part) {
  return parseCall(part).state.map(Number);
}

/** @param {string} literal A string as positions print it. */
export function unquoted(literal) {
  const character = (/** @type {string} */ code) =>
    String.fromCharCode(parseInt(code.slice(2), 16));
  return literal.slice(1, -1).replace(/\\x[\da-f]{2}/g, character);
}

/** @param {string} literal A vertex as positions print it, where a number has no quotes. */
export function vertexName(literal) {
  return literal.startsWith("'") ? unquoted(literal) : literal;
}

/** @param {string} tuple The text of each of its items. */
export function items(tuple = "()") {
  return splitOutside(tuple.slice(1, -1), /,/y);
}

/** @param {string} text */
export function quoted(text) {
  const code = (/** @type {string} */ sign) =>
    `\\x${sign.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return `'${text.replace(/['\\\p{Cc}]/gu, code)}'`;
}

/** @param {Drawing} drawing */
export function graphNotation({ vertices, arcs }) {
  const names = vertices.map(({ name }) => quoted(name));
  const pairs = arcs.map(([from, to]) => `(${names[from]},${names[to]})`);
  return `graph([${pairs}], vertices=[${names}])`;
}
