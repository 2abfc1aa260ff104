// Controls stay still, and do what was asked.

import assert from "node:assert/strict";
import { FIRST_DRAWING, at, button, editor, holds, makeMove, move, outcomes } from "./actions.js";
import { press, rules, see, vertex } from "./actions.js";
import { PHONE, test } from "./harness.js";

async function middle(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

async function isOnScreen(locator) {
  const { y, height } = await locator.boundingBox();
  return y >= 0 && y + height <= locator.page().viewportSize().height + 1;
}

test("a finger that stays on + counts from 21 to 41, while the board grows", async (site) => {
  const page = await site.follow(at("play", { game: "race(target=21)", answers: 1 }), PHONE);
  await button(page, "Target: more").scrollIntoViewIfNeeded();
  const finger = await middle(button(page, "Target: more"));
  for (let target = 22; target <= 41; target++) {
    await page.touchscreen.tap(...finger);
    // Some taps wait for the new board, and the others run ahead of it.
    if (target % 3 === 2) await see(page, `never pass ${target}.`);
  }
  await see(page, "Whoever cannot move loses.");
  assert.ok(Math.abs((await middle(button(page, "Target: more")))[1] - finger[1]) < 2);
});

test("a typed size is kept, with its caret and with the next click", async (site) => {
  const page = await site.follow(at("play", { game: "take(15, most=3)" }));
  const most = page.getByRole("spinbutton", { name: "Most to take" });
  await page.getByRole("spinbutton", { name: "Sticks" }).fill("9");
  await most.click();
  await page.keyboard.press("End");
  await page.keyboard.press("Backspace");
  await move(page, "take 1").waitFor();
  await page.keyboard.press("5");
  await press(page, "Loses (misère)");
  await see(page, "Take 1 to 5 sticks. Whoever cannot move wins.");
  assert.equal(await page.locator(".wood").count(), 9);
  await most.fill("500");
  await page.keyboard.press("Enter");
  await holds(most, "20");
});

test("a name that is typed is kept, and the next vertex is only selected", async (site) => {
  const page = await site.follow(FIRST_DRAWING, PHONE);
  await vertex(page, 0).tap();
  await page.getByLabel("Name").fill("one");
  await page.keyboard.press("Enter");
  await vertex(page, 1).tap();
  await page.getByLabel("Name").fill("two");
  await vertex(page, 2).tap();
  await page.getByLabel("Name").fill("3");
  await page.getByRole("switch", { name: "Token" }).tap();
  await page.locator('[data-vertex="2"] .token').waitFor();
  assert.equal((await page.locator(".vertex .name").allTextContents()).join(""), "onetwo3defg");
  assert.equal(await page.locator(".canvas .arc").count(), 10);
});

test("keys alone rename a vertex, and turn a coin", async (site) => {
  const page = await site.follow(FIRST_DRAWING);
  await page.locator('[data-vertex="4"]').focus();
  for (const key of ["F2", "x", "Enter"]) await page.keyboard.press(key);
  await page.getByRole("button", { name: "x: N" }).waitFor();
  await site.follow(at("play", { game: "turning_turtles(1, 3)", opponent: "friend" }));
  await move(page, "Coin 1, heads").focus();
  assert.ok(await page.getByLabel("Position").isHidden());
  for (const key of ["Enter", "Tab", "Enter"]) await page.keyboard.press(key);
  await see(page, "Player 1: turn 1");
});

test("arrow keys move in a list, and only Enter chooses", async (site) => {
  const page = await site.follow(FIRST_DRAWING);
  await button(page, "Examples").focus();
  for (const key of ["ArrowDown", "Enter", "ArrowDown", "ArrowDown"])
    await page.keyboard.press(key);
  await outcomes(page, "NNPPNNP");
  await page.keyboard.press("Enter");
  await outcomes(page, "DDD");
});

test("a double click plays one move", async (site) => {
  const page = await site.follow(at("play", { game: "piles(5, 5)", opponent: "friend" }));
  await page.mouse.move(...(await middle(move(page, "one from each pile").locator(".hit"))));
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await move(page, "one from each pile").waitFor();
  }
  assert.match(page.url(), /moves=1$/);
});

test("a click on a token picks it up", async (site) => {
  const graph = "graph([('a', 'b'), ('b', 'c'), ('a', 'c')])";
  const game = `token(${graph}, 'a') + token(${graph}, 'b')`;
  const page = await site.follow(at("play", { game, opponent: "friend" }), PHONE);
  await move(page, "Token on b").locator(".token").tap();
  await page.locator(".held").waitFor();
  assert.equal(await page.locator(".move").count(), 1);
  await move(page, "b → c").locator(".hit").tap();
  await see(page, "Player 1: b → c");
});

test("an answer goes when its question changes, and errors are in sight", async (site) => {
  const long = rules(`    if n > 0:\n        yield mine(n - 1)${"\n".repeat(40)}`);
  const state = { rules: long, tab: "claim", claim: "n < 99" };
  const page = await site.follow(at("rules", state), PHONE);
  await see(page, "It holds.");
  await page.getByLabel("Ranges").fill("n=1..200");
  await see(page, "Press Run");
  assert.equal(await page.locator(".holds").count(), 0);
  await page.getByLabel("Your claim").fill("losing(");
  await page.keyboard.press("Enter");
  assert.ok(await isOnScreen(page.getByRole("alert")));
  await press(page, "Close");
  await editor(page).fill(long.replace("n - 1", "m - 1"));
  await page.evaluate(() => document.querySelector(".editor").scrollIntoView());
  await see(page, "unknown name `m`");
  assert.ok(await isOnScreen(page.getByRole("alert")));
});

test("in a link, 0 is off and an empty list of moves is none", async (site) => {
  const page = await site.follow("#play?game=nim(3)&misere=0&second=0&answers=0&moves=");
  await makeMove(move(page, "take 3"));
  await see(page, "You win!");
  await site.follow(`${FIRST_DRAWING}&misere=0&tokens=&picked=`);
  await outcomes(page, "NNPPNNP");
  assert.equal(await page.locator(".token").count(), 0);
});

test("so does a double tap, which a phone reports as two single clicks", async (site) => {
  const page = await site.follow(at("play", { game: "piles(5, 5)", opponent: "friend" }), PHONE);
  const tap = (element, timeStamp) => {
    const click = new MouseEvent("click", { detail: 1, bubbles: true, clientX: -99 });
    element.dispatchEvent(Object.defineProperty(click, "timeStamp", { value: timeStamp }));
  };
  for (const time of [0, 250, 1000]) await move(page, "one from each pile").evaluate(tap, time);
  assert.match(page.url(), /moves=1\.1$/);
});

test("a double click that opens a game makes no move in it", async (site) => {
  const page = await site.follow(at("play", { game: "notakto()", opponent: "friend" }));
  const spot = await middle(move(page, "row 2, column 2").locator(".hit"));
  await site.follow("");
  await page.locator(".shelf").waitFor();
  await page.mouse.move(...spot);
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    if (clickCount === 2) break;
    await site.follow(at("play", { game: "notakto()", opponent: "friend" }));
    await move(page, "row 2, column 2").waitFor();
  }
  assert.doesNotMatch(page.url(), /moves=/);
});

test("a zoomed board keeps the token in sight as it moves", async (site) => {
  const vertices = Array.from({ length: 40 }, (_, at) => [`v${at}`, at * 120, 0]);
  const graph = JSON.stringify([vertices, [0, 39, 39, 20]]);
  const page = await site.follow(at("play", { graph, opponent: "friend" }), PHONE);
  const seesToken = async () => {
    const [x] = await middle(page.locator(".token"));
    assert.ok(x > 0 && x < PHONE.viewport.width, `the token is at ${x}`);
  };
  await move(page, "v0 → v39").waitFor();
  for (let step = 0; step < 4; step++) await button(page, "Zoom in").tap();
  await seesToken();
  await move(page, "v0 → v39").press("Enter");
  await move(page, "v39 → v20").waitFor();
  await seesToken();
});
