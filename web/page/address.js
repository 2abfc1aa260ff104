// The state of a view lives after the `#` of its address, as in `#play?game=nim(3,4)&misere=1`.

/** @typedef {Record<string, string | number | boolean | null | undefined>} State */

export function address() {
  const [, view, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s) ?? [];
  return { view, state: new URLSearchParams(query) };
}

/** @param {string | null | undefined} text A setting of a link. Its name alone turns it on. */
export function isOn(text) {
  return typeof text === "string" && !/^(0|false|no|off)$/i.test(text);
}

/** @param {string | null | undefined} text Such as `3.0.12`. */
export function numbers(text) {
  return text?.match(/\d+/g)?.map(Number) ?? [];
}

/** @param {State} state What is false or empty is left out. */
export function query(state) {
  const fields = new URLSearchParams();
  for (const [name, value] of Object.entries(state)) {
    if (value) fields.set(name, value === true ? "1" : String(value));
  }
  return String(fields).replace(/%(28|29|2C)/g, decodeURIComponent);
}

/**
 * @param {string} view
 * @param {State} state
 */
export function link(view, state = {}) {
  const text = query({ lang: address().state.get("lang"), ...state });
  return `#${view}${text && "?"}${text}`;
}

let retry = 0;

/**
 * @param {State} changes Go into the address, with no new step for the Back button.
 * @param {unknown} kept Stays with this step of the history, and is no part of a copied link.
 */
export function remember(changes, kept = history.state) {
  const { view, state } = address();
  clearTimeout(retry);
  try {
    history.replaceState(kept, "", link(view, { ...Object.fromEntries(state), ...changes }));
  } catch {
    // Safari refuses more than ten changes a second.
    retry = setTimeout(() => address().view === view && remember(changes, kept), 1000);
  }
}
