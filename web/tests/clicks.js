// Measures how soon each classic game answers a click: `GRUNDY=../target/release/grundy node tests/clicks.js`,
// or with the solver in the browser, `ON=site SITE=FOLDER node tests/clicks.js`.

import { PLACES, endAll } from "./harness.js";

/** Plays the first game of a page to its end, and gives the milliseconds until each next move can be made. */
async function timeGame() {
  const waits = [];
  const stage = document.querySelector(".stage");
  const isReady = () =>
    stage.querySelector(".move") || /wins/.test(document.querySelector(".status h2").textContent);
  for (let moves; (moves = stage.querySelectorAll(".move")).length > 0;) {
    const started = performance.now();
    await new Promise((resolve) => {
      new MutationObserver(() => isReady() && resolve()).observe(document.body, {
        characterData: true,
        childList: true,
        subtree: true,
      });
      moves[moves.length - 1].dispatchEvent(new MouseEvent("click"));
    });
    stage.getBoundingClientRect();
    waits.push(performance.now() - started);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return waits;
}

const site = await PLACES[process.env.ON ?? "server"]();
const page = await site.follow("");
await page.locator(".shelf").waitFor();
const links = await page
  .locator(".gallery a")
  .evaluateAll((cards) => cards.map(({ href }) => href));
for (const link of links) {
  await page.goto(`${link}&opponent=friend`);
  await page.locator("[aria-busy=false] .move").first().waitFor();
  const waits = (await page.evaluate(timeGame)).sort((a, b) => a - b).map(Math.round);
  console.log(
    `${await page.title()}: median ${waits[waits.length >> 1]} ms, longest ${waits.at(-1)} ms`,
  );
}
await endAll();
