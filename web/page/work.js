// One piece of work at a time, with its progress and a button that stops it.

import { button, failure, signButton } from "page/controls.js";
import { create, html, render } from "page/dom.js";
import { say, sayProgress } from "page/words/index.js";

/** How long work runs, in milliseconds, before its progress is shown. */
const PROGRESS_DELAY = 300;

export class Work {
  /** @type {HTMLElement} */
  element = create(html("div", { class: "work" }));
  #controller = new AbortController();

  /** @param {AbortSignal} signal The end of the view, and so of its work. */
  constructor(signal) {
    signal.addEventListener("abort", () => this.cancel());
  }

  /**
   * Stops the last piece of work and starts another. If that is stopped or fails, it says so and
   * offers to start again.
   * @template T
   * @param {(watch: Watch) => Promise<T>} task
   * @param {(result: T) => unknown} use
   */
  async start(task, use) {
    this.cancel();
    const { signal } = this.#controller;
    const again = button("again", () => this.start(task, use));
    const stop = button("stop", () => {
      this.cancel();
      this.tell(html("span", { role: "status" }, say("stopped")), again);
    });
    /** @type {Progress | undefined} */
    let progress;
    let isSlow = false;
    const draw = () => {
      if (!isSlow || signal.aborted) return;
      const bar = html("progress", { value: progress?.total && progress.done / progress.total });
      const text = progress ? sayProgress(progress) : say("working");
      render(this.element, bar, html("span", {}, text), stop);
    };
    const timer = setTimeout(() => [(isSlow = true), draw()], PROGRESS_DELAY);
    try {
      const result = await task({ signal, onProgress: (now) => [(progress = now), draw()] });
      if (signal.aborted) return;
      render(this.element);
      use(result);
    } catch (error) {
      if (!signal.aborted) this.tell(failure(error), again);
    } finally {
      clearTimeout(timer);
    }
  }

  /** @param {Child[]} message Stays until it is closed, or until the next piece of work. */
  tell(...message) {
    const close = signButton("×", say("close"), () => this.cancel());
    render(this.element, html("div", { class: "message" }, message), close);
  }

  cancel() {
    this.#controller.abort();
    this.#controller = new AbortController();
    render(this.element);
  }
}

/**
 * What the work has to say. It floats at the foot of the screen, so it is seen and moves nothing.
 * @param {Work[]} works
 */
export function notices(...works) {
  const elements = works.map(({ element }) => element);
  return html("div", { class: "notices" }, elements);
}
