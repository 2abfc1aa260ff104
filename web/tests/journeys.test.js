// The main journeys, which every transport and browser must get through.

import assert from "node:assert/strict";
import { at, editor, holds, makeMove, move, openFile, outcomes } from "./actions.js";
import { playOut, press, rules, see, vertex } from "./actions.js";
import { testOn } from "./harness.js";

const test = testOn("server", "site", "firefox");

test("a game from the gallery is played by keyboard", async (site) => {
  const page = await site.follow("");
  await page.getByRole("link", { name: "The counting race" }).press("Enter");
  await move(page, "count to 1").waitFor();
  await page.getByRole("spinbutton", { name: "Target" }).focus();
  for (const key of ["Control+a", "6", "Enter"]) await page.keyboard.press(key);
  await see(page, "Count on by 1 to 3, and never pass 6.");
  await move(page, "count to 1").focus();
  for (const key of ["ArrowRight", "Enter"]) await page.keyboard.press(key);
  await page.locator(".move:focus").and(move(page, "count to 4")).waitFor();
  await page.keyboard.press("Control+z");
  await move(page, "count to 2").press("Enter");
  await page.locator(".move:focus").and(move(page, "count to 4")).waitFor();
  for (const key of ["ArrowLeft", " "]) await page.keyboard.press(key);
  await see(page, "You win!");
});

test("a file is opened, played on and edited again with nothing lost", async (site) => {
  const page = await site.open("#graphs");
  await outcomes(page, "NNPPNNP");
  await openFile(page, "countdown.csv", "from,to\n5,4\n4,3\n3,2\n2,1\n1,0\n");
  await outcomes(page, "PNPNPN");
  await vertex(page, 4).click();
  await page.getByRole("switch", { name: "Token" }).click();
  await press(page, "Loses (misère)");
  await press(page, "Play on this graph");
  await makeMove(move(page, "4 → 3"));
  assert.equal(await playOut(page, ".move"), "You win!");
  await page.getByRole("link", { name: "Edit the graph" }).click();
  await outcomes(page, "NPNPNP");
  assert.equal(await page.locator('[data-vertex="4"] .token').count(), 1);
  await press(page, "Undo");
  await outcomes(page, "PNPNPN");
  await page.reload();
  await press(page, "My drawings");
  await page.locator(".row").first().waitFor();
  assert.deepEqual(await page.locator(".row .item").allTextContents(), ["Drawing", "countdown"]);
});

test("a broken rule is fixed, tabulated, drawn, explained and played", async (site) => {
  const page = await site.follow("#rules?name=Mine&tab=");
  const text = rules("    for k in range(1, min(n, 2) + 1):\n        yield mine(m - k)");
  await editor(page).fill(text);
  await see(page, "unknown name `m`");
  assert.equal(await page.locator(".faulty").textContent(), "6");
  await editor(page).fill(text.replace("m - k", "n - k"));
  await page.keyboard.press("Control+Enter");
  await page.locator(".cell").first().waitFor();
  assert.equal((await page.locator(".cell").allTextContents()).join(""), "120".repeat(20));
  assert.equal(await page.locator(".faulty").count(), 0);

  await press(page, "Picture");
  await page.waitForFunction(() => document.querySelector(".picture")?.naturalWidth > 0);
  await press(page, "Claim");
  await see(page, "It is false at n = 2.");
  await press(page, "Pattern");
  await see(page, "value(mine(n)) == n % 3");
  await page.getByRole("button", { name: "Test it as a claim" }).first().click();
  await see(page, "It holds. Cases tried: 60.");

  await press(page, "Play");
  await page.getByLabel("Start", { exact: true }).fill("mine(4)");
  await press(page, "Play it");
  await page.getByRole("switch").click();
  assert.equal(await playOut(page, ".move.wins"), "You win!");
  await page.getByRole("link", { name: "Edit the rules" }).click();
  await holds(page.getByLabel("Start", { exact: true }), "mine(4)");
});

test("endless work shows its progress and is stopped, and the next is done", async (site) => {
  const page = await site.follow(at("rules", { rules: rules("    yield mine(n + 1)") }));
  await see(page, /Working… \d/);
  await press(page, "Stop");
  await see(page, "Stopped.");
  await editor(page).fill(rules("    if n > 0:\n        yield mine(n - 1)"));
  await press(page, "Run");
  await page.locator(".cell.P").first().waitFor();
});
