// Tests the vertices that are picked, and flips through the kernels.

import { ask } from "page/api.js";
import { signButton } from "page/controls.js";
import { html } from "page/dom.js";
import { say } from "page/words/index.js";

/**
 * @typedef {object} Kernels
 * @property {string[][]} kernels
 * @property {{ odd_cycle: string[] }} [obstacle]
 * @property {false} [complete]
 *
 * @typedef {object} Test
 * @property {string[]} check The vertices that were tested.
 * @property {boolean} stable
 * @property {boolean} absorbing
 * @property {boolean} is_kernel
 * @property {[string, string]} [inner_arc]
 * @property {string} [unabsorbed]
 * @property {string} [removed]
 */

const MOST_LISTED = 200;

/**
 * @param {object} subject
 * @param {Watch} watch
 * @returns {Promise<Kernels>}
 */
export async function listKernels(subject, watch) {
  const all = await ask("kernel", { ...subject, limit: MOST_LISTED }, watch);
  return all.kernels.length > 0 ? all : { ...all, ...(await ask("kernel", subject, watch)) };
}

/**
 * @param {Drawing} drawing
 * @param {string[]} picked
 * @param {{ all?: Kernels, test?: Test }} answers
 * @param {(names: string[]) => void} pick
 * @returns {{ look: import("./canvas.js").Look, panel: Child }}
 */
export function kernels({ vertices }, picked, { all, test }, pick) {
  const cycle = all?.obstacle?.odd_cycle ?? [];
  const name = (/** @type {number} */ vertex) => vertices[vertex].name;
  const shown =
    picked.length > 0 && JSON.stringify(test?.check) === JSON.stringify(picked) ? test : undefined;
  return {
    look: {
      vertex(vertex) {
        const isPressed = picked.includes(name(vertex));
        const ring = [shown?.unabsorbed, shown?.removed].includes(name(vertex)) ? "culprit" : "";
        return isPressed
          ? { verdict: { outcome: "P", value: 0 }, text: "✓", isPressed, ring }
          : { ring };
      },
      arc(from, to) {
        if (shown?.inner_arc?.[0] === name(from) && shown.inner_arc[1] === name(to))
          return "culprit";
        const index = cycle.indexOf(name(from));
        return index >= 0 && cycle[(index + 1) % cycle.length] === name(to) ? "open" : "";
      },
    },
    panel: [
      all && (all.kernels.length > 0 ? pager(all, picked, pick) : none(cycle)),
      html("div", { role: "status" }, shown ? checklist(shown) : html("p", {}, say("pickLead"))),
    ],
  };
}

/** @param {string[]} cycle */
function none(cycle) {
  const tour = [...cycle, cycle[0]].join(" → ");
  return [
    html("h2", {}, say("noKernel")),
    cycle.length > 0 && html("p", {}, say("oddCycle"), " ", html("b", {}, tour)),
  ];
}

/**
 * @param {Kernels} all
 * @param {string[]} picked
 * @param {(names: string[]) => void} pick
 */
function pager({ kernels, complete }, picked, pick) {
  const index = kernels.findIndex(
    (it) => it.length === picked.length && it.every((name) => picked.includes(name)),
  );
  const blanks = { number: index + 1, count: `${kernels.length}${complete === false ? "+" : ""}` };
  return html(
    "div",
    { class: "pager" },
    signButton("‹", say("previous"), () => pick(kernels.at(Math.max(index, 0) - 1) ?? [])),
    html("h2", {}, say(index < 0 ? "kernelCount" : "kernelNumber", blanks)),
    signButton("›", say("next"), () => pick(kernels[(index + 1) % kernels.length])),
  );
}

/** @param {Test} test */
function checklist({ stable, absorbing, is_kernel, inner_arc, unabsorbed, removed }) {
  /** @type {(holds: boolean, text: string) => Description} */
  const item = (holds, text) =>
    html(
      "li",
      { class: holds ? "holds" : "fails" },
      html("b", {}, holds ? "✓" : "✕"),
      html("span", {}, text),
    );
  return html(
    "ul",
    { class: "checklist" },
    item(stable, say(stable ? "stable" : "notStable", { arc: inner_arc?.join(" → ") })),
    item(absorbing, say(absorbing ? "absorbing" : "notAbsorbing", { name: unabsorbed })),
    removed !== undefined && item(false, say("removed", { name: removed })),
    item(is_kernel, say(is_kernel ? "isKernel" : "notKernel")),
  );
}
