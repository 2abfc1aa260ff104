// The SVG shapes and helpers that all boards use.

import { svg } from "page/dom.js";
import { badge, placed, star } from "page/marks.js";
import { say } from "page/words/index.js";

/**
 * A drawing that grows with the room it has, and scrolls before it gets too small to tap.
 * @param {[left: number, top: number, width: number, height: number]} box
 * @param {Child[]} children
 */
export function boardSvg(box, ...children) {
  const style = { "--width": `${box[2]}px`, "--shape": box[2] / box[3] };
  return svg("svg", { class: "board", viewBox: box.join(" "), role: "group", style }, children);
}

/**
 * @param {string} kind
 * @param {Point} centre
 * @param {number} width
 */
export function box(kind, [x, y], width, height = width, rx = 0) {
  return svg("rect", { class: kind, x: x - width / 2, y: y - height / 2, width, height, rx });
}

/**
 * @param {string} kind
 * @param {Point} centre
 * @param {number} r
 */
export function disc(kind, [cx, cy], r) {
  return svg("circle", { class: kind, cx, cy, r });
}

/**
 * A move to click. A shape of class `hit` takes the click, and one of class `preview` shows its effect.
 * @param {Scene} scene
 * @param {Choice} choice
 * @param {{ value?: Point, mark?: Point }} spots Where its value goes, and the star if it wins.
 * @param {Child[]} shapes
 */
export function target(scene, choice, { value, mark }, ...shapes) {
  const spot = mark ?? /** @type {Point} */ (value && [value[0] + 16, value[1] - 15]);
  const cross = svg("path", { class: "cross", d: "M-6-6 6 6M-6 6 6-6" });
  const answers = scene.showsAnswers && [
    value && badge(value, choice.move),
    choice.move.outcome === "P" ? star(spot) : placed(spot, cross),
  ];
  return svg("g", scene.control(choice), svg("title", {}, choice.name), shapes, answers);
}

/**
 * @param {Word} word
 * @param {number} value
 * @param {number} least
 * @param {number} most
 * @returns {Size}
 */
export function size(word, value, least, most) {
  return { name: say(word), value, least: Math.min(least, value), most: Math.max(most, value) };
}

/**
 * Choices in the order of their cells, which the arrow keys follow.
 * @param {Choice[]} choices
 */
export function inOrder(choices) {
  return choices.sort(({ cells: a }, { cells: b }) => a[0] - b[0] || (a[1] ?? -1) - (b[1] ?? -1));
}

/** @param {Choice[]} choices The ways to make one move. */
export function withRepeats(choices) {
  return choices.map((choice, index) => ({ ...choice, isRepeat: index > 0 }));
}
