import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { at, choose, editor, holds, press, rules, see } from "./actions.js";
import { PHONE, test, testOn } from "./harness.js";

function workers({ pid }) {
  const parents = execFileSync("ps", ["-A", "-o", "ppid="], { encoding: "utf8" }).split(/\s+/);
  return parents.filter((parent) => Number(parent) === pid).length;
}

test("a missing @game and a stale example are named", async (site) => {
  const text = rules('    """Example: mine(3)"""\n    if n > 0:\n        yield mine(n - 1)');
  const page = await site.follow(at("rules", { rules: text.replace("@game\n", "") }));
  await see(page, "mine is not a game yet. Put @game on the line above it.");
  for (const example of ["nim(3)", "mine(3, 4)"]) {
    await editor(page).fill(text.replace("mine(3)", example));
    await see(page, `The line “Example: ${example}” does not fit mine(n).`);
    await holds(page.getByLabel("Positions"), "mine(n)");
  }
});

test("an edit ends the work on the old text", async (site) => {
  const page = await site.follow(at("rules", { rules: rules("    yield mine(n + 2)"), tab: "" }));
  await see(page, /Working… \d/);
  await editor(page).fill(rules("    yield mine(m)"));
  await see(page, "unknown name `m`");
  assert.equal(await page.locator("progress").count(), 0);
});

test("advice names the page's controls, and no field of the API", async (site) => {
  const page = await site.follow(at("play", { game: "wythoff" }));
  await see(page, "“Start from a game” shows an example");
  await site.follow(at("play", { game: "path(3)" }));
  await see(page, "help: write `token(G, v)`");
  assert.doesNotMatch(await page.getByRole("alert").textContent(), /"from"/);
});

test("a mistake that only shows in play is also shown at its line", async (site) => {
  const page = await site.follow(
    at("rules", { rules: rules("    if n > 0:\n        yield mine(n // (n - 3))") }),
  );
  await see(page, "by zero");
  assert.equal(await page.locator(".faulty").textContent(), "6");
});

testOn("server")("the stop button ends the work on the server", async (site) => {
  const page = await site.follow(at("rules", { rules: rules("    yield mine(n + 1)") }));
  await see(page, /Working… \d/);
  assert.ok(workers(site.server) > 0);
  await press(page, "Stop");
  await see(page, "Stopped.");
  // The server's own limit would end it after 30 s.
  for (let tries = 0; tries < 150 && workers(site.server) > 0; tries++) await sleep(100);
  assert.equal(workers(site.server), 0);
});

test("every game of the catalogue can be started from", async (site) => {
  const page = await site.follow("#rules?name=Starters&tab=");
  const tabulated = async () => {
    const [{ ask }, starters] = await Promise.all([
      import("page/api.js"),
      import("page/rules/starters.js"),
    ]);
    const sizes = {};
    for (const game of (await ask("games", {})).games) {
      const rules = await starters.sourceOf(game);
      const own = (await ask("games", { rules })).games.findLast((game) => game.own);
      const { family, ranges } = starters.firstQuestions(own);
      const answer = await ask("table", {
        rules,
        family,
        ranges: starters.splitRanges(ranges),
        limit: 40,
      });
      sizes[game.name] = own.name === game.name ? answer.rows.length : 0;
    }
    return sizes;
  };
  const sizes = await page.evaluate(tabulated);
  assert.ok(Object.keys(sizes).length >= 50);
  assert.deepEqual(
    Object.keys(sizes).filter((name) => sizes[name] === 0),
    [],
  );
  await choose(page, "Start from a game", "Wythoff's queen");
  await page.locator(".grid .cell.P").first().waitFor();
  assert.match(await editor(page).inputValue(), /def wythoff/);
});

test("no view is wider than a phone, in any language", async (site) => {
  const page = await site.follow("", PHONE);
  const views = [
    ["play", {}, ".shelf"],
    ["play", { game: "wythoff(20, 9) + race(3) + dim(12)", answers: 1 }, ".columns"],
    ["graphs", { misere: 1 }, ".vertex .P"],
    ["rules", { misere: 1 }, ".cell"],
  ];
  for (const lang of ["en", "es", "pl"]) {
    for (const [view, state, ready] of views) {
      await site.follow(at(view, { ...state, lang }), PHONE);
      await page.locator(ready).first().waitFor();
      const width = await page.evaluate(() => document.documentElement.scrollWidth);
      assert.equal(width, PHONE.viewport.width, `${view} in ${lang}`);
    }
  }
});

test("a claim with no end is proved, and a law with no formula is drawn", async (site) => {
  const text = rules("    if n > 0:\n        yield mine(n - 1)\n        yield mine(n // 2)");
  const state = { rules: text, tab: "claim", claim: "n % 2 == 0 or not losing(mine(n))" };
  const page = await site.follow(at("rules", { ...state, ranges: "n=1.." }));
  await see(page, "Proved for all positions.");
  await page.getByText("Why is it true?").click();
  await see(page, "Play ends.");
  const doubling = "doubling(n, most)";
  const takes = "for k in range(1, min(n, most) + 1):\n        yield doubling(n - k, 2 * k)";
  const fibonacci = `from grundy import game\n\n@game\ndef ${doubling}:\n    ${takes}\n`;
  await site.follow(at("rules", { rules: fibonacci, tab: "pattern", family: doubling }));
  await see(page, "Its numeration: Fibonacci.");
  await page.locator(".pattern img").waitFor();
});
