// Zooming a picture or a board.

import { button, signButton } from "page/controls.js";
import { html } from "page/dom.js";
import { say } from "page/words/index.js";

const [ZOOM_STEP, MOST_ZOOM] = [1.4, 30];

/** @param {(factor: number | null, event: any) => unknown} zoom With no factor, it fits. */
export function zoomButtons(zoom) {
  return html(
    "div",
    { class: "zoom" },
    signButton("−", say("zoomOut"), (event) => zoom(1 / ZOOM_STEP, event)),
    signButton("+", say("zoomIn"), (event) => zoom(ZOOM_STEP, event)),
    button("fit", (event) => zoom(null, event)),
  );
}

/**
 * A frame that shows a picture whole, until it is zoomed. Then it scrolls.
 * @param {Child} picture
 * @param {string | number} key A frame with another key starts whole.
 */
export function zoomable(picture, key = "picture") {
  /** @type {(factor: number | null, event: any) => void} */
  const zoom = (factor, { target }) => {
    const frame = target.closest(".zoomable").querySelector(".frame");
    const before = Number(frame.style.getPropertyValue("--zoom")) || 1;
    const after = factor ? Math.min(MOST_ZOOM, Math.max(1, before * factor)) : 1;
    const { clientWidth: width, clientHeight: height, scrollLeft, scrollTop } = frame;
    const token = [...frame.querySelectorAll(".token")].find((it) => isInSight(it, frame));
    const [left, top] = [scrollLeft + width / 2, scrollTop + height / 2];
    frame.style.setProperty("--zoom", after);
    if (token) centreOn(token, frame);
    else frame.scrollTo((left * after) / before - width / 2, (top * after) / before - height / 2);
  };
  const frame = html("div", { class: "frame" }, picture);
  return html("div", { class: "zoomable", key }, frame, zoomButtons(zoom));
}

/** @param {Element} shape If it is out of sight, its zoomed frame scrolls to it. The page does not. */
export function reveal(shape) {
  const frame = shape.closest(".frame");
  if (frame && !isInSight(shape, frame)) centreOn(shape, frame);
}

/** @type {(shape: Element, frame: Element) => boolean} */
function isInSight(shape, frame) {
  const [inner, outer] = [shape, frame].map((it) => it.getBoundingClientRect());
  const fitsAcross = inner.left >= outer.left && inner.right <= outer.right;
  return fitsAcross && inner.top >= outer.top && inner.bottom <= outer.bottom;
}

/** @type {(shape: Element, frame: Element) => void} */
function centreOn(shape, frame) {
  const [inner, outer] = [shape, frame].map((it) => it.getBoundingClientRect());
  const across = inner.x + inner.width / 2 - (outer.x + outer.width / 2);
  frame.scrollBy(across, inner.y + inner.height / 2 - (outer.y + outer.height / 2));
}
