// The page that `grundy draw -o game.html` writes. It plays from the table within it.

import { address, link } from "./address.js";
import { playbookOracle } from "./play/playbook.js";
import { PlayView } from "./play/view.js";
import { start } from "./shell.js";

const playbook = JSON.parse(document.getElementById("playbook")?.textContent ?? "");

if (!address().view) history.replaceState(null, "", link("play", { misere: playbook.misere }));

start(
  () => null,
  (main, signal) => {
    const oracle = (/** @type {boolean} */ misere) => playbookOracle(playbook, misere);
    const { title, blank: hidesAnswers } = playbook;
    new PlayView(main, signal, { oracle, title, hidesAnswers });
  },
);
