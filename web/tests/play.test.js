import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { at, choose, makeMove, move, playOut, press, see } from "./actions.js";
import { PHONE, PROGRAM, ROOT, test, testOn } from "./harness.js";

/** For files that the program writes, which use neither transport. */
const testOnce = testOn("server");

const DIAMOND = "graph([(1, 2), (1, 3), (2, 3), (2, 4), (3, 4), (3, 1)])";
const WON_STARTS = [
  "race(target=6)",
  "nim(2, 3)",
  "subtraction(5, moves={1, 3})",
  "corner(rows=3, cols=3)",
  "piles(2, 3)",
  "wythoff(3, 4)",
  "kayles(6)",
  "chomp(2, 3)",
  "cram(3, 4)",
  `token(${DIAMOND}, 2) + token(${DIAMOND}, 4)`,
  "euclid(7, 2)",
  "turning_corners((1, 2))",
  "mock_turtles(1, 3)",
  "welter(1, 3)",
  "treblecross(5)",
  "notakto({0, 1, 3})",
  "node_kayles(path(5))",
  "arc_kayles(path(4))",
  "geography(path(4), 1)",
  "hackenbush(graph([(0, 1), (1, 2), (1, 2), (2, 2)]), 0)",
];

const moveNames = (page) =>
  page.locator(".move").evaluateAll((moves) => moves.map((it) => it.getAttribute("aria-label")));
const exported = (site, name) => pathToFileURL(join(site.folder, name)).href;

test("following the stars beats the perfect opponent on every board", async (site) => {
  for (const game of WON_STARTS) {
    const page = await site.follow(at("play", { game, answers: 1 }));
    await see(page, "The player to move can win");
    assert.equal((await page.locator(".board").count()) > 0, !game.startsWith("euclid"), game);
    assert.equal(await playOut(page, ".wins"), "You win!", game);
  }
});

test("after a loss the page points to the move that lost", async (site) => {
  const page = await site.follow("", PHONE);
  await page.getByRole("link", { name: "Take-away" }).tap();
  await page.getByRole("spinbutton", { name: "Sticks" }).fill("9");
  await page.keyboard.press("Enter");
  await page.waitForURL(/take\(9/);
  for (const name of ["take 1", "take 3"]) await makeMove(move(page, name));
  await see(page, "Computer: take");
  await press(page, "Undo");
  await makeMove(move(page, "take 2"));
  assert.equal(await playOut(page, ".move"), "The computer wins");
  await see(page, "Move 3 lost the game (take 2). Better was: take 3.");
  await press(page, "Show me");
  assert.equal(await page.locator(".blunder").getAttribute("aria-label"), "take 2");
});

test("the computer can start, and wins misère play", async (site) => {
  const page = await site.follow(at("play", { game: "nim(1, 1, 2)" }));
  await press(page, "Loses (misère)");
  await see(page, "Whoever cannot move wins.");
  await press(page, "Computer");
  assert.equal(await playOut(page, ".move"), "The computer wins");
  await see(page, "The loser never had a winning move.");
});

test("every pin and every free pair of squares can be played, though some results are equal", async (site) => {
  const page = await site.follow(at("play", { game: "kayles(5)", opponent: "friend" }));
  await makeMove(move(page, "pin 4"));
  await move(page, "pin 5").waitFor();
  const throws = ["pin 1", "pins 1 and 2", "pin 2", "pins 2 and 3", "pin 3", "pin 5"];
  assert.deepEqual(await moveNames(page), throws);
  await site.follow(at("play", { game: "cram('...#.|####.')" }));
  await move(page, "down from row 1, column 5").waitFor();
  assert.equal((await moveNames(page)).length, 3);
});

test("the binary columns of a sum follow the play, and a reload keeps it", async (site) => {
  const page = await site.follow(at("play", { game: "nim(6)", opponent: "friend" }));
  const total = async (row) =>
    page.locator("tfoot tr", { hasText: new RegExp(`^XOR${row}$`) }).waitFor();
  await move(page, "take 1").waitFor();
  await choose(page, "Add a game beside it", "Kayles");
  await total("2010");
  await makeMove(page.locator(".move.wins").first());
  await total("0000");
  await page.reload();
  await total("0000");
  await see(page, "Player 2 to move");
});

test("equal games in a sum are told apart, in the review too", async (site) => {
  const page = await site.follow(at("play", { game: "take(2, most=2) + take(1, most=5)" }));
  await see(page, "Take-away 2Take 1 to 5 sticks.");
  await makeMove(move(page, "take 1 · Take-away 2"));
  await see(page, "(take 1 · Take-away 2). Better was: take 1 · Take-away 1.");
});

test("every vertex, edge and loop can be played, though some results are equal", async (site) => {
  const loops = "graph([(1, 1), (2, 2)])";
  for (const [game, names] of [
    ["node_kayles(cycle(3))", ["delete 0", "delete 1", "delete 2"]],
    ["arc_kayles(path(3))", ["delete 0 – 1", "delete 1 – 2"]],
    ["hackenbush(graph([(0, 1), (1, 0), (2, 3)]), 0)", ["cut 0 – 1", "cut 0 – 1"]],
    [`token(${loops}, 1) + token(${loops}, 2)`, ["1 → 1", "2 → 2"]],
  ]) {
    const page = await site.follow(at("play", { game }));
    await move(page, names[0]).first().waitFor();
    assert.deepEqual(await moveNames(page), names);
  }
});

test("the page speaks the browser's language, or the one chosen", async (site) => {
  const page = await site.openApart(at("play", { game: "nim(1)" }), { locale: "pl-PL" });
  await see(page, "Twój ruch");
  await page.getByLabel("Język").selectOption("es");
  await page.reload();
  await see(page, "Te toca");
  assert.equal(await page.locator("html").getAttribute("lang"), "es");
});

testOnce(
  "an exported file plays perfectly in both conventions, and asks for nothing",
  async (site) => {
    site.grundy("draw", "kayles(4) + nim(2)", "-o", "game.html");
    const page = await site.follow(exported(site, "game.html"));
    await page.getByRole("switch").click();
    assert.equal(await playOut(page, ".move.wins"), "You win!");
    await press(page, "Loses (misère)");
    await see(page, "The player to move can win");
    await press(page, "Computer");
    assert.equal(await playOut(page, ".move"), "The computer wins");
    assert.equal(await page.evaluate(() => performance.getEntriesByType("resource").length), 0);
  },
);

testOnce(
  "a turned coin shows its other side, and a coin game is played in both conventions",
  async (site) => {
    site.grundy("draw", "ruler(2, 3)", "-o", "ruler.html");
    const page = await site.follow(exported(site, "ruler.html"));
    await page.getByRole("switch").click();
    await press(page, "A friend");
    for (const coin of ["Coin 3, heads", "Coin 2, heads", "Coin 1, tails", "turn 1, 2, 3"]) {
      await move(page, coin).press("Enter");
    }
    await move(page, "Coin 1, heads").waitFor();
    assert.deepEqual(await page.locator(".face").allTextContents(), ["H", "T", "T"]);
    await press(page, "Perfect");
    await press(page, "Loses (misère)");
    assert.equal(await playOut(page, ".wins"), "You win!");
  },
);

testOnce("names and titles stay text in an exported file", async (site) => {
  const name = "</script><script>alert(1)</script>";
  writeFileSync(join(site.folder, "g.dot"), `digraph { "${name}" -> "<!--" }`);
  site.grundy("draw", "g.dot", "--from", name, "--title", name, "--blank", "-o", "names.html");
  const page = await site.follow(exported(site, "names.html"));
  assert.equal(await page.locator("h1").textContent(), name);
  assert.equal(await page.getByRole("switch").count(), 0);
  await makeMove(move(page, `${name} → <!--`));
  await see(page, "You win!");
});

test("a saved page has its game's name, and opens as the teacher left it", async (site) => {
  const state = { game: "node_kayles(path(4))", opponent: "beatable", second: 1, lang: "es" };
  const page = await site.follow(at("play", state));
  await see(page, "Te toca");
  await press(page, "Guardar como página para la clase");
  await page.getByRole("switch", { name: "El alumnado puede ver" }).click();
  const [saved] = await Promise.all([page.waitForEvent("download"), press(page, "Guardar")]);
  assert.equal(saved.suggestedFilename(), "kayles-de-vértices.html");
  await saved.saveAs(join(site.folder, "saved.html"));
  await page.goto(exported(site, "saved.html"));
  await see(page, "Ordenador: borrar");
  const chosen = await page.locator("[aria-pressed=true]").allTextContents();
  assert.deepEqual(chosen, ["Falible", "Ordenador", "Gana"]);
  assert.equal(await page.getByRole("switch").count(), 0);
});

testOnce("every page of the class folder opens from its index", async (site) => {
  const env = { ...process.env, GRUNDY: PROGRAM };
  execFileSync(join(ROOT, "scripts/class-pages"), ["class"], { cwd: site.folder, env });
  const page = await site.follow(exported(site, "class/index.html"));
  const links = await page.getByRole("link").evaluateAll((links) => links.map((it) => it.href));
  assert.ok(links.length >= 10);
  for (const link of links) {
    await page.goto(link);
    await page.getByRole("switch").click();
    await page.locator("svg .move.wins").first().waitFor();
  }
});
