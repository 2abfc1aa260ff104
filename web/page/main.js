// The whole page: Play, Graphs and Rules.

import { address, link } from "page/address.js";
import { html } from "page/dom.js";
import { GraphsView } from "page/graphs/view.js";
import { showGame } from "page/play/editor.js";
import { showGallery } from "page/play/gallery.js";
import { RulesView } from "page/rules/view.js";
import { start } from "page/shell.js";
import { say } from "page/words/index.js";

const SECTIONS = /** @type {const} */ (["play", "graphs", "rules"]);

function section() {
  return SECTIONS.find((name) => name === address().view) ?? "play";
}

function header() {
  const tab = (/** @type {Word} */ name) =>
    html("a", { href: link(name), "aria-current": name === section() && "page" }, say(name));
  const logo = html("img", { src: import.meta.resolve("page/icon.svg"), alt: "" });
  const brand = { class: "brand", href: link("play"), "aria-label": "grundy" };
  return [html("a", brand, logo, html("span", {}, "grundy")), html("nav", {}, SECTIONS.map(tab))];
}

start(header, (main, signal) => {
  const { state } = address();
  document.title = `${say(section())} · grundy`;
  if (section() === "graphs") new GraphsView(main, signal);
  else if (section() === "rules") new RulesView(main, signal);
  else if (state.has("game") || state.has("graph")) showGame(main, signal);
  else showGallery(main, signal);
});
