// The frame of every view: the bar at the top, with the choice of language.

import { remember } from "page/address.js";
import { create, html, render } from "page/dom.js";
import { LANGUAGES, chooseLanguage, language, say } from "page/words/index.js";

/**
 * Shows a view, and makes it anew when the address or the language changes.
 * @param {() => Child} header
 * @param {(main: HTMLElement, signal: AbortSignal) => unknown} view The signal marks its end.
 */
export function start(header, view) {
  let life = new AbortController();
  const show = () => {
    life.abort();
    life = new AbortController();
    document.documentElement.lang = language();
    document.body.style.minHeight = "";
    const main = create(html("main"));
    render(document.body, html("header", {}, header(), languageList(show)), main);
    view(main, life.signal);
  };
  addEventListener("hashchange", () => {
    show();
    scrollTo(0, 0);
  });
  show();
}

/** @param {() => void} onChange */
function languageList(onChange) {
  const options = Object.entries(LANGUAGES).map(([code, { name }]) =>
    html("option", { value: code, lang: code }, name),
  );
  const onchange = (/** @type {any} */ { target }) => {
    chooseLanguage(target.value);
    remember({ lang: target.value });
    onChange();
  };
  return html("select", { "aria-label": say("language"), value: language(), onchange }, options);
}
