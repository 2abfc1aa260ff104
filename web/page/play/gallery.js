// The catalogue: the classic games with their boards, and then all the others.

import { link } from "page/address.js";
import { arrange } from "page/boards/index.js";
import { intro, prompt, prose } from "page/controls.js";
import { html, render } from "page/dom.js";
import { EXAMPLES, example } from "page/graphs/drawing.js";
import { graphNotation, parseCall, splitOutside } from "page/notation.js";
import { catalogue } from "page/play/oracle.js";
import { firstQuestions } from "page/rules/starters.js";
import { gameWords, say } from "page/words/index.js";
import { Work, notices } from "page/work.js";

const MAZE = example(`${EXAMPLES[0][1]} fh gh`);
const [ON_A, ON_B] = ["a", "b"].map((name) => `token(${graphNotation(MAZE)}, '${name}')`);

/** Each with a start that the first player wins, and a smaller one for sums. */
export const CLASSICS = [
  { name: "race", start: "race(target=21, most=3)", small: "race(target=10)" },
  { name: "nim", start: "nim(3, 5, 7)", small: "nim(5)" },
  { name: "take", start: "take(15, most=3)", small: "take(9, most=3)" },
  { name: "corner", start: "corner(rows=5, cols=7)", small: "corner(rows=3, cols=4)" },
  { name: "piles", start: "piles(7, 6)", small: "piles(3, 4)" },
  { name: "wythoff", start: "wythoff(11, 8)", small: "wythoff(4, 3)" },
  { name: "kayles", start: "kayles(10)", small: "kayles(5)" },
  { name: "chomp", start: "chomp(4, 6)", small: "chomp(2, 4)" },
  { name: "cram", start: "cram(4, 5)", small: "cram(3, 4)" },
  { name: "token", start: `${ON_A} + ${ON_B}`, small: ON_A },
];

/** @type {Record<string, { start?: string, past?: number[][] }>} For boards that start out bare. */
const PREVIEWS = {
  race: { start: "race(4, target=11)" },
  corner: { start: "corner(2, 2, rows=4, cols=5)" },
  wythoff: { start: "wythoff(5, 4)" },
  kayles: { start: "kayles(5)", past: [[3]] },
  cram: {
    past: [
      [1, 2],
      [10, 15],
      [8, 13],
    ],
  },
};

/** All that the pictures need to know, so that they show before the solver has loaded. */
const STILL = {
  namesVertices: false,
  drawing: MAZE,
  labels: async () => [],
  vertexLabels: async () => [],
  graph: async () => ({ vertices: MAZE.vertices.map((it) => it.name), arcs: MAZE.arcs, edges: [] }),
};

/**
 * @param {HTMLElement} main
 * @param {AbortSignal} signal
 */
export async function showGallery(main, signal) {
  const work = new Work(signal);
  const classics = await Promise.all(CLASSICS.map(classicCard));
  const isOther = (/** @type {Game} */ game) =>
    !game.own && CLASSICS.every(({ name }) => name !== game.name);
  const draw = (/** @type {Game[]} */ games) =>
    render(
      main,
      intro(say("galleryTitle"), say("galleryLead")),
      shelf(
        "ownGames",
        games.filter((game) => game.own),
      ),
      html("div", { class: "gallery" }, classics),
      prompt("anyPosition", "playIt", (game) => location.assign(link("play", { game }))),
      shelf("moreGames", games.filter(isOther)),
      notices(work),
    );
  draw([]);
  work.start(() => catalogue(), draw);
}

/**
 * @param {Word} heading
 * @param {Game[]} games
 */
function shelf(heading, games) {
  const cards = games.map((game) => card(game, firstQuestions(game).start));
  const contents = [html("h2", {}, say(heading)), html("div", { class: "shelf" }, cards)];
  return cards.length > 0 && html("section", {}, contents);
}

/**
 * @param {Pick<Game, "name">} game
 * @param {string} start
 * @param {Child} [picture]
 */
function card(game, start, picture) {
  const { title, rule } = gameWords(game, parseCall(splitOutside(start, /\+/y)[0]));
  const attributes = { class: "card", href: link("play", { game: start }) };
  return html("a", attributes, picture, html("h3", {}, title), html("p", {}, prose(rule)));
}

/** @param {{ name: string, start: string }} classic */
async function classicCard({ name, start }) {
  const pieces = (PREVIEWS[name]?.start ?? start).split(" + ");
  const past = /** @type {Choice[]} */ (PREVIEWS[name]?.past?.map((cells) => ({ cells })) ?? []);
  const [{ board }] = await arrange(pieces, [], STILL);
  const idle = { choices: [], picked: [], labels: [], control: () => ({}), picker: () => ({}) };
  const drawn = board.draw({ ...idle, pieces, past, showsAnswers: false, isNarrow: true });
  return card({ name }, start, html("div", { class: "thumbnail", "aria-hidden": "true" }, drawn));
}
