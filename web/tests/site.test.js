// The solver in the browser.

import assert from "node:assert/strict";
import { at, editor, move, press, rules, see } from "./actions.js";
import { SINGLE_FILE, testOn } from "./harness.js";

const test = testOn("site");

test("the gallery shows before the solver has loaded", async (site) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const before = (context) =>
    context.route("**/solver.bin*", (route) => held.then(() => route.continue()));
  const page = await site.openApart("", { before });
  await page.locator(".thumbnail .board").nth(9).waitFor();
  assert.equal(await page.locator(".shelf").count(), 0);
  release();
  await page.getByRole("link", { name: "Notakto" }).waitFor();
});

test("the single file plays in Chromium with no network", async (site) => {
  const page = await site.openApart(SINGLE_FILE + at("play", { game: "nim(2)" }), {
    offline: true,
  });
  await move(page, "take 2").press("Enter");
  await see(page, "You win!");
});

test("Stop ends the worker", async (site) => {
  const page = await site.follow(at("rules", { rules: rules("    yield mine(n + 1)") }));
  await see(page, /Working… \d/);
  const ended = Promise.any(page.workers().map((worker) => worker.waitForEvent("close")));
  await press(page, "Stop");
  await ended;
});

test("a long game needs no deep stack", async (site) => {
  const loops = "    for a in [1]:\n        for b in [1]:\n            yield from steps(n)";
  const steps = "def steps(n):\n    for c in [1] * (n > 0):\n        yield mine(n - 1)";
  const state = { rules: rules(`${loops}\n\n${steps}`), game: "mine(3001)", answers: 1 };
  await see(await site.follow(at("play", state)), "The Grundy value is 1.");
});

test("work that outgrows the memory or the stack says so, and the page goes on", async (site) => {
  const hoard = "    kept = [str(k) * 10**7 for k in range(99)]\n    yield mine(len(kept))";
  const page = await site.follow(at("rules", { rules: rules(hoard) }));
  await page.getByRole("alert").filter({ hasText: "memory" }).waitFor();
  await editor(page).fill(rules("    yield mine(f(n))\n\ndef f(n):\n    return f(n + 1)"));
  await press(page, "Run");
  await page.getByRole("alert").filter({ hasText: "nested" }).waitFor();
  await editor(page).fill(rules("    if n > 0:\n        yield mine(n - 1)"));
  await press(page, "Run");
  await page.locator(".cell.P").first().waitFor();
});
