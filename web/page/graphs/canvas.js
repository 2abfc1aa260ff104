// The surface that a graph is drawn on. It turns the pointer and the keys into gestures.

import { classes, create, focus, narrowScreen, render, svg } from "page/dom.js";
import { fittedText, placed } from "page/marks.js";
import { say } from "page/words/index.js";
import { BLANK } from "page/graphs/drawing.js";
import { RADIUS, arrow, bounds, bowed, curves, distance, vertexShape } from "page/graphs/figure.js";

/**
 * @typedef {object} Gestures
 * @property {(vertex: number) => void} tapVertex
 * @property {(arc: number) => void} tapArc
 * @property {(at: Point) => void} tapPaper
 * @property {(from: number, to: number) => void} join
 * @property {(vertex: number, to: Point) => void} move
 * @property {(vertex: number) => void} erase
 * @property {(vertex: number) => void} rename
 *
 * @typedef {object} Look What a panel shows on the drawing.
 * @property {(vertex: number) => VertexLook} vertex
 * @property {(from: number, to: number) => string} arc Its classes.
 *
 * @typedef {object} VertexLook
 * @property {Verdict} [verdict]
 * @property {string} [text]
 * @property {string} [ring] The class of a ring round it.
 * @property {boolean} [hasToken]
 * @property {boolean} [isPressed]
 */

/** How far the pointer moves before a tap becomes a drag, and how far an arrow key moves a vertex. */
const [SLACK, NUDGE] = [8, 20];
/** The limits of zooming, as widths of the view. */
const [NARROWEST, WIDEST] = [150, 50_000];
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Canvas {
  /** @type {SVGSVGElement} */
  element = create(svg("svg", { class: "canvas", role: "group", "aria-label": say("drawing") }));
  #drawing = BLANK;
  #gestures;
  #ghost = create(svg("g", { class: "dragged" }));
  /** @type {{ vertex: number, from: Point, hasMoved: boolean } | null} */
  #drag = null;

  /** @param {Gestures} gestures */
  constructor(gestures) {
    this.#gestures = gestures;
    this.element.addEventListener("pointerdown", (event) => this.#press(event));
    this.element.addEventListener("pointermove", (event) => this.#moveDrag(event));
    this.element.addEventListener("pointerup", (event) => this.#release(event));
    this.element.addEventListener("pointercancel", () => [
      (this.#drag = null),
      render(this.#ghost),
    ]);
  }

  /** @param {Drawing} drawing To be all in view. */
  fit(drawing) {
    const least = narrowScreen.matches ? [360, 360] : [660, 420];
    this.element.setAttribute("viewBox", bounds(drawing, least).join(" "));
  }

  /** @param {number} factor Above 1, things grow. */
  zoom(factor) {
    const box = this.element.viewBox.baseVal;
    const [width, height] = [box.width / factor, box.height / factor];
    if (factor > 1 ? width < NARROWEST : width > WIDEST) return;
    Object.assign(box, {
      x: box.x + (box.width - width) / 2,
      y: box.y + (box.height - height) / 2,
      width,
      height,
    });
  }

  /** @returns {Point} The place in view that is furthest from every vertex. */
  freeSpot() {
    const { x, y, width, height } = this.element.viewBox.baseVal;
    const shares = [0.5, 0.33, 0.67, 0.15, 0.85];
    const spots = shares.flatMap((down) =>
      shares.map(
        (across) => /** @type {Point} */ ([x + across * width, y + down * height].map(Math.round)),
      ),
    );
    const room = (/** @type {Point} */ spot) =>
      Math.min(140, ...this.#drawing.vertices.map(({ at }) => distance(at, spot)));
    return spots.reduce((best, spot) => (room(spot) > room(best) ? spot : best));
  }

  /**
   * @param {Drawing} drawing
   * @param {Look} look
   */
  draw(drawing, look) {
    this.#drawing = drawing;
    const arcs = curves(drawing).map((curve, arc) => {
      const attributes = { class: `arc ${look.arc(...drawing.arcs[arc])}`, "data-arc": arc };
      return arrow(curve, attributes, svg("path", { class: "reach wide", d: curve.path }));
    });
    const vertices = drawing.vertices.map((_, vertex) => this.#vertex(vertex, look.vertex(vertex)));
    render(this.element, arcs, vertices, this.#ghost);
  }

  /**
   * @param {number} vertex
   * @param {VertexLook} look
   */
  #vertex(vertex, { verdict, text, ring, hasToken, isPressed = false }) {
    const { name, at } = this.#drawing.vertices[vertex];
    const attributes = {
      class: classes({ vertex: true, [ring ?? ""]: ring }),
      role: "button",
      tabindex: 0,
      "aria-label": verdict && text === undefined ? `${name}: ${say(verdict.outcome)}` : name,
      "aria-pressed": String(isPressed),
      "data-vertex": vertex,
      onkeydown: (/** @type {KeyboardEvent} */ event) => this.#key(event, vertex),
    };
    const alarm =
      ring === "culprit" &&
      placed([27, -27], svg("circle", { class: "alarm", r: 11 }), fittedText("!", 16));
    const token = hasToken && svg("circle", { class: "piece token", cx: -20, cy: -20, r: 12 });
    const halo = svg("circle", { class: "halo", r: RADIUS + 10 });
    return svg("g", attributes, placed(at, halo, vertexShape(name, verdict, text), token, alarm));
  }

  /**
   * @param {KeyboardEvent} event
   * @param {number} vertex
   */
  #key(event, vertex) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [[x, y], step] = [this.#drawing.vertices[vertex].at, ARROWS[event.key]];
    if (step) this.#gestures.move(vertex, [x + step[0] * NUDGE, y + step[1] * NUDGE]);
    else if (["Enter", " "].includes(event.key)) this.#gestures.tapVertex(vertex);
    else if (["Delete", "Backspace"].includes(event.key)) this.#gestures.erase(vertex);
    else if (event.key === "F2") this.#gestures.rename(vertex);
    else return;
    event.preventDefault();
  }

  /**
   * @param {PointerEvent} event
   * @returns {Point}
   */
  #place({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      this.element.getScreenCTM()?.inverse(),
    );
    return [Math.round(x), Math.round(y)];
  }

  /** @param {Point} point */
  #vertexAt(point) {
    return this.#drawing.vertices.findLastIndex(({ at }) => distance(at, point) < RADIUS + 10);
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button !== 0) return;
    // A finger leaves a field only after its tap has been handled, too late for what was typed.
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    const from = this.#place(event);
    this.#drag = { vertex: this.#vertexAt(from), from, hasMoved: false };
    if (this.#drag.vertex >= 0) this.element.setPointerCapture(event.pointerId);
  }

  /**
   * A vertex that is dropped on another makes an arc, and one dropped on the paper moves there.
   * The paper itself can be dragged too.
   * @param {PointerEvent} event
   */
  #moveDrag(event) {
    const [drag, at] = [this.#drag, this.#place(event)];
    if (!drag || event.buttons === 0) return;
    drag.hasMoved ||= distance(drag.from, at) > SLACK;
    if (!drag.hasMoved) return;
    if (drag.vertex < 0) {
      const box = this.element.viewBox.baseVal;
      return Object.assign(box, {
        x: box.x + drag.from[0] - at[0],
        y: box.y + drag.from[1] - at[1],
      });
    }
    const [{ vertices }, over] = [this.#drawing, this.#vertexAt(at)];
    const ghost =
      over >= 0 && over !== drag.vertex
        ? arrow(bowed(vertices[drag.vertex].at, vertices[over].at), { class: "arc open" })
        : placed(at, vertexShape(vertices[drag.vertex].name));
    render(this.#ghost, ghost);
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const [drag, at] = [this.#drag, this.#place(event)];
    this.#drag = null;
    render(this.#ghost);
    if (!drag || (drag.vertex < 0 && drag.hasMoved)) return;
    const arc = /** @type {Element} */ (event.target)
      .closest("[data-arc]")
      ?.getAttribute("data-arc");
    if (drag.vertex < 0)
      return arc ? this.#gestures.tapArc(Number(arc)) : this.#gestures.tapPaper(at);
    const over = this.#vertexAt(at);
    if (!drag.hasMoved) this.#gestures.tapVertex(drag.vertex);
    else if (over >= 0 && over !== drag.vertex) this.#gestures.join(drag.vertex, over);
    else this.#gestures.move(drag.vertex, at);
  }

  /** @param {number} vertex */
  focusOn(vertex) {
    focus(this.element.querySelector(`[data-vertex="${vertex}"]`));
  }
}
