// How answers look. A shape says who wins, so that no meaning rests on colour.

import { html, range, svg } from "page/dom.js";
import { say } from "page/words/index.js";

/** @param {Verdict} verdict The outcome stands in where there is no value. */
export function valueText({ outcome, value }) {
  if (value === null) return outcome;
  if (typeof value !== "object") return String(value);
  return value.infinite.length ? `∞(${value.infinite})` : "∞";
}

/**
 * Round for P, square for N and six-sided for D, centred on the origin.
 * @param {Outcome | undefined} outcome
 * @param {number} radius
 */
export function outcomeShape(outcome, radius) {
  const attributes = { class: `shape ${outcome ?? "unknown"}` };
  if (outcome === "P") return svg("circle", { ...attributes, r: radius });
  if (outcome === "D")
    return svg("polygon", { ...attributes, points: corners(6, () => radius * 1.1) });
  const [half, rx] = [radius * 0.9, radius * (outcome ? 0.12 : 0.62)];
  return svg("rect", { ...attributes, x: -half, y: -half, width: 2 * half, height: 2 * half, rx });
}

/**
 * @param {number} count
 * @param {(index: number) => number} radius
 */
function corners(count, radius) {
  const corner = (/** @type {number} */ index) => {
    const angle = (2 * Math.PI * index) / count;
    return [radius(index) * Math.sin(angle), -radius(index) * Math.cos(angle)];
  };
  return range(count).map(corner).join(" ");
}

/**
 * @param {Point} at
 * @param {Child[]} children
 */
export function placed([x, y], ...children) {
  return svg("g", { transform: `translate(${x} ${y})` }, children);
}

/**
 * Centred text, which shrinks to stay within `width`.
 * @param {string} text
 * @param {number} size
 * @param {number} width
 * @param {Record<string, unknown>} attributes
 */
export function fittedText(text, size, width = Infinity, attributes = {}) {
  const fitting = Math.min(size, width / (0.6 * text.length));
  return svg("text", { "font-size": fitting, dy: "0.35em", ...attributes }, text);
}

/**
 * @param {Point} at
 * @param {Verdict} verdict
 */
export function badge(at, verdict, radius = 12) {
  const text = fittedText(valueText(verdict), radius * 1.1, radius * 1.6);
  const shape = outcomeShape(verdict.outcome, radius);
  return placed(at, svg("g", { class: "badge" }, shape, text));
}

/** @param {Point} at Of the mark of a winning move. */
export function star(at, radius = 10) {
  const points = corners(10, (index) => (index % 2 ? 0.45 * radius : radius));
  return placed(at, svg("polygon", { class: "star", points }));
}

/** @param {Child[]} children Drawn round the origin, to stand in a line of text. */
export function icon(...children) {
  return svg("svg", { class: "icon", viewBox: "-14 -14 28 28", "aria-hidden": "true" }, children);
}

/** @param {{ draws?: boolean, stars?: boolean, arrows?: boolean, values?: boolean }} shown */
export function legend({ draws, stars, arrows, values = true }) {
  /** @type {Outcome[]} */
  const outcomes = draws ? ["P", "N", "D"] : ["P", "N"];
  const shaft = svg("path", { class: "shaft", d: "M-12 0H4" });
  const arrow = svg("g", { class: "arc open" }, shaft, svg("polygon", { points: "13,0 2,6 2,-6" }));
  return html(
    "ul",
    { class: "legend" },
    outcomes.map((outcome) => html("li", {}, icon(outcomeShape(outcome, 11)), say(outcome))),
    (stars || arrows) && html("li", {}, icon(stars ? star([0, 0], 13) : arrow), say("winningMove")),
    values && html("li", {}, icon(fittedText("2", 20)), say("numbersAreValues")),
    values && draws && html("li", {}, icon(fittedText("∞", 22)), say("infinite")),
  );
}
