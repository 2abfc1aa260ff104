import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import {
  FIRST_DRAWING,
  at,
  choose,
  makeMove,
  move,
  openFile,
  outcomes,
  playOut,
  press,
  see,
  vertex,
} from "./actions.js";
import { PHONE, test } from "./harness.js";

async function drawCycle(site, length, join, options) {
  const page = await site.follow(FIRST_DRAWING, options);
  await press(page, "New");
  const corners = [
    [70, 70],
    [250, 70],
    [250, 250],
    [70, 250],
  ].slice(0, length);
  for (const [x, y] of corners) await page.locator(".canvas").click({ position: { x, y } });
  for (const from of corners.keys())
    await join(vertex(page, from), vertex(page, (from + 1) % length));
  await outcomes(page, "D".repeat(length));
  return page;
}

const drag = (from, to) => from.dragTo(to);
const tapBoth = (from, to) => from.tap().then(() => to.tap());

test("a 3-cycle has no kernel, and a way out of it decides everything", async (site) => {
  const page = await drawCycle(site, 3, drag);
  await press(page, "Kernels");
  await see(page, "There is no kernel");
  await see(page, "a → b → c → a");
  assert.equal(await page.locator(".canvas .arc.open").count(), 3);
  await press(page, "Draw");
  await press(page, "Add a vertex");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await drag(vertex(page, 2), vertex(page, 3));
  await outcomes(page, "NPNP");
  await page.reload();
  await outcomes(page, "NPNP");
});

test("a 4-cycle has two kernels, and a wrong set has its culprits marked", async (site) => {
  const page = await drawCycle(site, 4, tapBoth, PHONE);
  await press(page, "Kernels");
  await see(page, "Kernels: 2");
  await vertex(page, 0).tap();
  await vertex(page, 1).tap();
  await see(page, "the arc a → b lies inside");
  await see(page, "c has no arc into it");
  assert.equal(await page.locator(".culprit").count(), 2);
  const kernels = [];
  for (const number of [1, 2]) {
    await press(page, "Next");
    await see(page, `Kernel ${number} of 2`);
    await see(page, "It is a kernel.");
    kernels.push(
      (await page.locator('.vertex[aria-pressed="true"] .name').allTextContents()).join(""),
    );
  }
  assert.deepEqual(kernels.sort(), ["ac", "bd"]);
});

test("the labels spread back round by round", async (site) => {
  const page = await site.follow(FIRST_DRAWING);
  await outcomes(page, "NNPPNNP");
  await press(page, "Rounds");
  for (const letters of ["uuuuuuP", "uuuuNNP", "uuPPNNP", "NNPPNNP"]) {
    await press(page, "Next");
    await outcomes(page, letters);
  }
});

test("a vertex named <script> stays text, in play and in an export", async (site) => {
  const [page, name] = [await site.follow(FIRST_DRAWING), `<script>alert('\\")</script>`];
  await vertex(page, 0).click();
  await page.getByLabel("Name").fill(name);
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: `${name}: N` }).waitFor();
  const saved = page.waitForEvent("download");
  await choose(page, "Export", "GraphML");
  assert.match(readFileSync(await (await saved).path(), "utf8"), /id="&#60;script&#62;/);
  await press(page, "Play on this graph");
  await page.getByRole("button", { name: `${name} → c` }).waitFor();
  await page.getByRole("switch").click();
  assert.equal(await playOut(page, ".move.wins"), "You win!");
  assert.equal(await page.locator("body script").count(), 0);
  await page.getByRole("link", { name: "Graphs" }).click();
  await page.getByRole("button", { name: `${name}: N` }).waitFor();
});

test("a dropped file opens in any encoding, and a bad one loses nothing", async (site) => {
  const page = await site.follow(FIRST_DRAWING);
  const drop = async (bytes) => {
    const carrying = (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], "moves"));
      return transfer;
    };
    const dataTransfer = await page.evaluateHandle(carrying, [...bytes]);
    await page.locator(".canvas").dispatchEvent("drop", { dataTransfer });
  };
  await drop(Buffer.from("\ufeffdigraph { łódź -> b -> c }", "utf16le"));
  await outcomes(page, "PNP");
  await page.getByRole("button", { name: "łódź: P" }).waitFor();
  await drop(Buffer.from("digraph { a -> "));
  await page.getByRole("alert").waitFor();
  await outcomes(page, "PNP");
  await press(page, "Undo");
  await outcomes(page, "NNPPNNP");
});

test("an ambiguous file is opened by choosing among its readings", async (site) => {
  const page = await site.follow(FIRST_DRAWING);
  const buffer = Buffer.from("stan;ruch;potem\nGda\xf1sk;1;<b>\n", "latin1");
  await openFile(page, "g", buffer);
  await page.getByRole("button", { name: /Central European.*Gdańsk/ }).click();
  await page.getByRole("button", { name: "Columns stan,potem: Gdańsk → <b>" }).click();
  await outcomes(page, "NP");
  await page.getByRole("button", { name: "Gdańsk: N" }).waitFor();
});

test("play starts from the one source, and asks if there is none", async (site) => {
  const page = await site.follow(FIRST_DRAWING);
  await openFile(page, "up.dot", "digraph { 0; 1 -> 0; 2 -> 1 }");
  await outcomes(page, "PNP");
  await press(page, "Play on this graph");
  await move(page, "2 → 1").waitFor();
  await page.goBack();
  await choose(page, "Examples", "A cycle of 3");
  await press(page, "Play on this graph");
  await see(page, "Click the vertex where the token starts.");
  await vertex(page, 1).click();
  await move(page, "b → c").waitFor();
});

test("the largest graph is played on its drawing, which zooms and fits", async (site) => {
  const vertices = Array.from({ length: 300 }, (_, at) => [
    `position ${at}`,
    (at % 20) * 120,
    Math.floor(at / 20) * 120,
  ]);
  const steps = Array.from({ length: 10 }, (_, step) => step + 1);
  const ends = vertices.flatMap((_, from) => steps.flatMap((step) => [from, (from + step) % 300]));
  const graph = JSON.stringify([vertices, ends]);
  const page = await site.follow(at("play", { graph, tokens: "0.150", opponent: "friend" }));
  const width = async () => (await page.locator(".board").boundingBox()).width;
  await move(page, "position 0 → position 1").first().waitFor();
  const whole = await width();
  await press(page, "Zoom in");
  assert.ok((await width()) > 1.3 * whole);
  await makeMove(page.locator(".move").first());
  await see(page, "Player 1: position 0 → position 1");
  await press(page, "Fit");
  assert.equal(await width(), whole);
  assert.equal(await page.locator(".board .badge").count(), 300);
});
