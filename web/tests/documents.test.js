// The user's work is never lost.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { at, button, choose, editor, holds, move, openFile, outcomes } from "./actions.js";
import { press, rules, see, vertex } from "./actions.js";
import { PHONE, test } from "./harness.js";

const sample = (name) => JSON.parse(readFileSync(new URL(`samples/${name}`, import.meta.url)));
const ONE = rules("    if n > 0:\n        yield mine(n - 1)");
const TWO = ONE.replace("n > 0", "n > 1").replace("n - 1", "n - 2");

async function listed(page, menu) {
  await press(page, menu);
  await page.locator(":popover-open .item").first().waitFor();
  const names = await page.locator(":popover-open .item").allTextContents();
  await page.keyboard.press("Escape");
  return names;
}

for (const name of ["stored-0.1.json", "stored-1.json"]) {
  test(`what is stored as in ${name} opens whole, and once`, async (site) => {
    const page = await site.open("");
    await page.evaluate((items) => Object.assign(localStorage, items), sample(name));
    await page.getByRole("link", { name: "Graphs" }).click();
    await see(page, "It is a kernel.");
    await press(page, "Draw");
    await outcomes(page, "NPN");
    await page.getByRole("button", { name: "łódź: N" }).locator(".token").waitFor();
    await page.getByRole("link", { name: "Rules" }).click();
    await see(page, "It holds. Cases tried: 7.");
    assert.equal(await editor(page).inputValue(), ONE);
    await page.reload();
    assert.equal((await listed(page, "My games")).length, 1);
  });
}

test("the links of release 0.1 open what they showed", async (site) => {
  for (const [link, text] of sample("links-0.1.json")) await see(await site.follow(link), text);
});

test("a starter and a friend's link open beside the user's own rules", async (site) => {
  const page = await site.open("#rules");
  await editor(page).fill(ONE);
  await choose(page, "Start from a game", "Kayles");
  await holds(page.getByLabel("Title"), "Kayles");
  const other = await page.context().newPage();
  await other.goto(site.url + at("rules", { rules: TWO }));
  await holds(editor(other), TWO);
  await page.keyboard.press("Control+z");
  await holds(editor(page), ONE);
  await page.reload();
  await holds(editor(page), ONE);
  assert.deepEqual(await listed(page, "My games"), ["My game", "Kayles", "My game 2"]);
});

test("a rule file opens beside the user's own rules, and is saved again", async (site) => {
  const page = await site.follow(at("rules", { rules: ONE, tab: "" }));
  await openFile(page, "photo.jpg", [0xff, 0xd8, 0xff, 0]);
  await see(page, "photo.jpg is not a rule file.");
  await openFile(page, "by twos.py", `\ufeff${TWO}# Łódź\n`.replaceAll("\n", "\r\n"));
  await holds(page.getByLabel("Title"), "by twos");
  const [saved] = await Promise.all([page.waitForEvent("download"), press(page, "Save as a file")]);
  assert.equal(saved.suggestedFilename(), "by_twos.py");
  assert.equal(readFileSync(await saved.path(), "utf8"), `${TWO}# Łódź\n`);
  await press(page, "Undo");
  await holds(editor(page), ONE);
});

test("two tabs that edit one document both keep their work", async (site) => {
  const page = await site.open("#rules");
  await editor(page).waitFor();
  const other = await page.context().newPage();
  await other.goto(page.url());
  await editor(other).fill(TWO);
  await page.waitForFunction(() => Object.values(localStorage).some((it) => it.includes("n > 1")));
  await editor(page).fill(ONE);
  await Promise.all([page.reload(), other.reload()]);
  await Promise.all([holds(editor(page), ONE), holds(editor(other), TWO)]);
  assert.equal((await listed(page, "My games")).length, 2);
});

test("editing the rules after play keeps the claim, the ranges and misère", async (site) => {
  const state = { rules: ONE, claim: "losing(mine(n)) == (n % 2 == 1)", ranges: "n=2..9" };
  const page = await site.open(at("rules", { ...state, misere: 1, tab: "play" }));
  await press(page, "Play it");
  await move(page, "mine(9)").waitFor();
  await page.getByRole("link", { name: "Edit the rules" }).click();
  await press(page, "Claim");
  await see(page, "It holds. Cases tried: 8.");
  assert.deepEqual(await listed(page, "My games"), ["My game"]);
});

test("a drawing is undone and redone, and a removed one is restored, by touch", async (site) => {
  const page = await site.open("#graphs", PHONE);
  await vertex(page, 6).tap();
  await button(page, "Delete").tap();
  await outcomes(page, "NNPNNP");
  await button(page, "Undo").tap();
  await outcomes(page, "NNPPNNP");
  await button(page, "Redo").tap();
  await choose(page, "Examples", "A cycle of 3");
  await outcomes(page, "DDD");
  await choose(page, "My drawings", "Remove Drawing");
  await button(page, "Restore Drawing").tap();
  await button(page, "Drawing").tap();
  await outcomes(page, "NNPNNP");
  await choose(page, "My drawings", "Remove A cycle of 3");
  await page.reload();
  assert.deepEqual(await listed(page, "My drawings"), ["Drawing"]);
});

test("a link that was cut short, or a store that is full, is reported", async (site) => {
  const page = await site.open(at("graphs", { graph: '[[["a",0,0],["b",1' }));
  await see(page, "The drawing in this link is damaged");
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await press(page, "Add a vertex");
  await see(page, "This browser is not keeping your work");
  await outcomes(page, "NNPPNNPP");
  // The next test gets a store that works.
  await page.goto("about:blank");
});

test("a game in progress outlasts its own setting, and comes back after another", async (site) => {
  const page = await site.follow(at("play", { game: "nim(5)", opponent: "friend" }));
  await move(page, "take 2").press("Enter");
  await press(page, "Wins");
  await see(page, "Player 1: take 2");
  for (const change of ["Loses (misère)", "New game", "Row 1: more"]) {
    await press(page, change);
    await move(page, "take 5").waitFor();
    await page.keyboard.press("Control+z");
    await see(page, "Player 1: take 2");
    await see(page, "Whoever cannot move loses.");
  }
});
