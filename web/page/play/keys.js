// The keyboard on a board. Its moves are one stop for Tab, and the arrows go among them.

import { focus } from "page/dom.js";

/** @param {Element} element */
function centre(element) {
  const { x, y, width, height } = (
    element.querySelector(".hit") ?? element
  ).getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/**
 * The nearest move above or below.
 * @param {Element} from
 * @param {Element[]} moves
 * @param {number} direction
 */
function nearestVertically(from, moves, direction) {
  const [x, y] = centre(from);
  const ahead = moves.map((move) => {
    const [across, down] = centre(move);
    return { move, aside: Math.abs(across - x), onwards: (down - y) * direction };
  });
  ahead.sort((a, b) => 2 * a.aside + a.onwards - (2 * b.aside + b.onwards));
  return ahead.find(({ onwards }) => onwards > 4)?.move;
}

/** @param {KeyboardEvent} event On the element that holds the boards. */
export function moveFocus(event) {
  const [stage, from] = /** @type {Element[]} */ ([event.currentTarget, event.target]);
  const moves = [...stage.querySelectorAll("[data-move]")];
  const index = moves.indexOf(from);
  if (from === stage && event.key.startsWith("Arrow")) focus(moves[0]);
  if (index < 0 || event.altKey || event.ctrlKey || event.metaKey) return;
  // A key that is held down plays once.
  const click = () =>
    event.repeat || from.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  const go = (/** @type {Element | undefined} */ to) => {
    focus(to);
    to?.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
  const action = {
    ArrowLeft: () => go(moves.at(index - 1)),
    ArrowRight: () => go(moves[(index + 1) % moves.length]),
    ArrowUp: () => go(nearestVertically(from, moves, -1)),
    ArrowDown: () => go(nearestVertically(from, moves, 1)),
    Enter: click,
    " ": click,
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}
