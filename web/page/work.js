// One piece of work at a time, with its progress and a button that stops it.

import { button, failure } from "./controls.js";
import { html, refill } from "./dom.js";
import { say, sayProgress } from "./words/index.js";

/** How long work runs, in milliseconds, before its progress is shown. */
const PROGRESS_DELAY = 300;

export class Work {
  element = html("div", { class: "work" });
  #controller = new AbortController();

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
    const [bar, text] = [html("progress"), html("span", {}, say("working"))];
    const again = button("again", () => this.start(task, use));
    const stop = button("stop", () => {
      this.cancel();
      refill(this.element, html("span", { role: "status" }, say("stopped")), again);
    });
    const timer = setTimeout(
      () => signal.aborted || refill(this.element, bar, text, stop),
      PROGRESS_DELAY,
    );
    const onProgress = (/** @type {Progress} */ progress) => {
      text.textContent = sayProgress(progress);
      if (progress.total) bar.value = progress.done / progress.total;
      else bar.removeAttribute("value");
    };
    try {
      const result = await task({ signal, onProgress });
      if (signal.aborted) return;
      refill(this.element);
      use(result);
    } catch (error) {
      if (!signal.aborted) refill(this.element, failure(error), again);
    } finally {
      clearTimeout(timer);
    }
  }

  cancel() {
    this.#controller.abort();
    this.#controller = new AbortController();
    refill(this.element);
  }
}
