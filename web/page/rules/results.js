// The answers about a game of one's own.

import { button } from "page/controls.js";
import { html } from "page/dom.js";
import { legend, valueText } from "page/marks.js";
import { say } from "page/words/index.js";
import { zoomable } from "page/zoom.js";

/** @typedef {Verdict & { at: unknown[] }} Row */

const WIDEST_GRID = 60;

/** @param {unknown} term */
function termText(term) {
  return typeof term === "string"
    ? term
    : JSON.stringify(term).replace(/^(true|false)$/, (it) => (it === "true" ? "True" : "False"));
}

/** @param {Verdict} verdict */
function cell(verdict) {
  return html(
    "span",
    { class: `cell ${verdict.outcome}`, title: say(verdict.outcome) },
    valueText(verdict),
  );
}

/** @param {{ variables?: string[], rows?: Row[], positions?: Label[], complete?: false }} answer */
export function tableResult({ variables = [], positions = [], rows, complete }) {
  const all = rows ?? positions.map((label) => ({ ...label, at: [label.position] }));
  const entry = (/** @type {Row} */ row) =>
    html("li", {}, html("small", {}, row.at.map(termText).join(", ")), cell(row));
  return [
    (variables.length === 2 && grid(variables, all)) ||
      html("ol", { class: "strip" }, all.map(entry)),
    complete === false && html("p", { class: "aside" }, say("rowsCut", { count: all.length })),
    legend({ draws: all.some(({ outcome }) => outcome === "D") }),
  ];
}

/**
 * @param {string[]} variables
 * @param {Row[]} rows
 */
function grid(variables, rows) {
  const [down, across] = [0, 1].map((axis) =>
    [...new Set(rows.map(({ at }) => termText(at[axis])))].sort((a, b) => Number(a) - Number(b)),
  );
  if (across.length > WIDEST_GRID) return null;
  const cells = new Map(rows.map((row) => [row.at.map(termText).join("\n"), cell(row)]));
  const line = (/** @type {string} */ row) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, row),
      across.map((column) => html("td", {}, cells.get(`${row}\n${column}`))),
    );
  const headings = [variables.join(" \\ "), ...across].map((text) =>
    html("th", { scope: "col" }, text),
  );
  return html(
    "div",
    { class: "scroller", tabindex: 0 },
    html("table", { class: "grid" }, html("tr", {}, headings), down.map(line)),
  );
}

/**
 * An SVG in an `img` can run nothing.
 * @param {{ base64: string }} answer
 */
export function pictureResult({ base64 }) {
  const src = `data:image/svg+xml;base64,${base64}`;
  const save = html("a", { href: src, download: "picture.svg" }, say("savePicture"));
  return [zoomable(html("img", { class: "picture", src, alt: say("tabPicture") })), save];
}

/** @param {string[] | undefined} lines The solver gives them in English. */
function explanationOf(lines) {
  return (
    lines !== undefined &&
    html(
      "details",
      {},
      html("summary", {}, say("whyTrue")),
      lines.filter(Boolean).map((line) => html("p", { lang: "en" }, line)),
    )
  );
}

/**
 * @typedef {{ kind: string, of: string, claim: string, status: string, period?: number, preperiod?: number, doubt?: string, numeration?: string, states?: number }} Pattern
 * @param {{ patterns: Pattern[], explanation?: string[], automaton?: { base64: string } }} answer
 *   `automaton` is the picture of that of the outcomes.
 * @param {(claim: string) => void} test
 */
export function patternResult({ patterns, explanation, automaton }, test) {
  if (patterns.length === 0) return html("p", {}, say("noPattern"));
  /** @param {Pattern} pattern */
  const item = ({ kind, of, claim, status, period, preperiod, doubt, numeration, states }) =>
    html(
      "div",
      { class: "pattern" },
      html(
        "h3",
        {},
        say(of === "value" ? "ofValues" : "ofOutcomes"),
        kind === "period" && `: ${say("period", { period, preperiod })}`,
      ),
      html("code", {}, claim),
      html("p", { class: "aside" }, say(status === "proved" ? "proved" : "observed")),
      doubt !== undefined && html("p", { lang: "en" }, `Do not trust it further out: ${doubt}.`),
      kind === "automaton"
        ? [
            html("p", {}, say("automaton", { numeration, states })),
            of === "outcome" && automaton && pictureResult(automaton),
          ]
        : button("tryClaim", () => test(claim)),
    );
  return [patterns.map(item), explanationOf(explanation)];
}

/** @param {{ holds: boolean, status?: "proved", explanation?: string[], checked: number, counterexamples: { at: object, left?: unknown, right?: unknown }[] }} answer */
export function claimResult({ holds, status, explanation, checked, counterexamples: [first] }) {
  if (status === "proved")
    return [html("h3", { class: "holds" }, "✓ ", say("proved")), explanationOf(explanation)];
  if (holds)
    return [
      html("h3", { class: "holds" }, "✓ ", say("claimHolds", { count: checked })),
      html("p", { class: "aside" }, say("howToProve")),
    ];
  const at = Object.entries(first.at)
    .map(([name, term]) => `${name} = ${termText(term)}`)
    .join(", ");
  return [
    html("h3", { class: "fails" }, "✕ ", say(at ? "claimFailsAt" : "claimFails", { at })),
    first.left !== undefined &&
      html(
        "p",
        {},
        say("claimSides", { left: termText(first.left), right: termText(first.right) }),
      ),
  ];
}
