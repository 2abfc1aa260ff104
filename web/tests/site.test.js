// The solver in the browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { at, editor, move, press, see } from "./actions.js";
import { sharedSite } from "./harness.js";
import { mainJourneys, rules } from "./journeys.js";

const site = await sharedSite("site");
const file = await sharedSite("file", "firefox");

mainJourneys(site, "on a static host");
mainJourneys(file, "from the single file in Firefox");

test("the gallery shows before the solver has loaded", async (t) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const before = (context) =>
    context.route("**/solver.bin", (route) => held.then(() => route.continue()));
  const page = await site.open(t, "", { before });
  await page.locator(".thumbnail .board").nth(9).waitFor();
  assert.equal(await page.locator(".shelf").count(), 0);
  release();
  await page.getByRole("link", { name: "Notakto" }).waitFor();
});

test("the single file plays in Chromium with no network", async (t) => {
  const page = await site.open(t, file.url + at("play", { game: "nim(2)" }), { offline: true });
  await move(page, "take 2").press("Enter");
  await see(page, "You win!");
});

test("Stop ends the worker", async (t) => {
  const page = await site.open(t, at("rules", { rules: rules("    yield mine(n + 1)") }));
  await see(page, /Working… \d/);
  const ended = Promise.any(page.workers().map((worker) => worker.waitForEvent("close")));
  await press(page, "Stop");
  await ended;
});

test("a long game needs no deep stack", async (t) => {
  const loops = "    for a in [1]:\n        for b in [1]:\n            yield from steps(n)";
  const steps = "def steps(n):\n    for c in [1] * (n > 0):\n        yield mine(n - 1)";
  const state = { rules: rules(`${loops}\n\n${steps}`), game: "mine(3001)", answers: 1 };
  await see(await site.open(t, at("play", state)), "The Grundy value is 1.");
});

test("work that outgrows the memory or the stack says so, and the page goes on", async (t) => {
  const hoard = "    kept = [str(k) * 10**7 for k in range(99)]\n    yield mine(len(kept))";
  const page = await site.open(t, at("rules", { rules: rules(hoard) }));
  await page.getByRole("alert").filter({ hasText: "memory" }).waitFor();
  await editor(page).fill(rules("    yield mine(f(n))\n\ndef f(n):\n    return f(n + 1)"));
  await press(page, "Run");
  await page.getByRole("alert").filter({ hasText: "nested" }).waitFor();
  await editor(page).fill(rules("    if n > 0:\n        yield mine(n - 1)"));
  await press(page, "Run");
  await page.locator(".cell.P").first().waitFor();
});
