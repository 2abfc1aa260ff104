// Steps through the labelling backwards from the end. Round k settles what has remoteness k.

import { signButton } from "page/controls.js";
import { html } from "page/dom.js";
import { legend } from "page/marks.js";
import { say } from "page/words/index.js";

/**
 * @param {Drawing} drawing
 * @param {Label[]} labels
 * @param {number} wanted 0 is the bare graph, and each step after it one round.
 * @param {(step: number) => void} go
 * @returns {{ look: import("./canvas.js").Look, panel: Child }}
 */
export function rounds({ vertices }, labels, wanted, go) {
  const drawsAt = 2 + Math.max(-1, ...labels.map(({ remoteness }) => remoteness ?? -1));
  const stepOf = (/** @type {number} */ vertex) => (labels[vertex]?.remoteness ?? drawsAt - 1) + 1;
  const last = Math.max(0, ...labels.map((_, vertex) => stepOf(vertex)));
  const step = Math.min(wanted, last);
  const settled = labels.flatMap((_, vertex) => (stepOf(vertex) === step ? vertex : []));
  const outcome = labels[settled[0]]?.outcome;
  /** @type {Word} */
  const reason = !outcome
    ? "roundsLead"
    : step === 1 && outcome !== "D"
      ? `ends${outcome}`
      : `because${outcome}`;
  const heading = step === 0 ? "beforeRounds" : outcome === "D" ? "afterRounds" : "round";
  const back = signButton("‹", say("previous"), () => go(Math.max(0, step - 1)));
  const forward = signButton("›", say("next"), () => go(Math.min(last, step + 1)));
  return {
    look: {
      vertex(vertex) {
        if (!labels[vertex] || stepOf(vertex) > step) return {};
        const verdict = { outcome: labels[vertex].outcome, value: null };
        return { verdict, ring: stepOf(vertex) === step ? "fresh" : "" };
      },
      arc(from, to) {
        const isReason = outcome === "P" || (outcome === "N" && stepOf(to) === step - 1);
        return settled.includes(from) && isReason ? "open" : "";
      },
    },
    panel: [
      html(
        "div",
        { class: "pager" },
        back,
        html("h2", {}, say(heading, { number: step - 1 })),
        forward,
      ),
      html(
        "p",
        { role: "status" },
        say(reason),
        " ",
        html("b", {}, settled.map((it) => vertices[it].name).join(", ")),
      ),
      legend({ draws: labels.some((label) => label.outcome === "D"), values: false }),
    ],
  };
}
