// The page that `grundy draw -o game.html` writes. It plays from the table within it.

import { address, link } from "page/address.js";
import { playbookOracle } from "page/play/playbook.js";
import { PlayView } from "page/play/view.js";
import { start } from "page/shell.js";

const playbook = JSON.parse(document.getElementById("playbook")?.textContent ?? "");
const preset = Object.fromEntries(new URLSearchParams(playbook.preset));

if (!address().view) {
  history.replaceState(null, "", link("play", { misere: playbook.misere, ...preset }));
}

start(
  () => null,
  (main, signal) => {
    const oracle = (/** @type {Setup} */ { misere }) => playbookOracle(playbook, misere);
    const { title, blank: hidesAnswers } = playbook;
    new PlayView(main, signal, { oracle, title, hidesAnswers });
  },
);
