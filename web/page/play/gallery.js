// The catalogue: the games that have boards, and then all the others.

import { link } from "../address.js";
import { arrange } from "../boards/index.js";
import { failure, prose, textField } from "../controls.js";
import { html, refill } from "../dom.js";
import { firstQuestions } from "../rules/starters.js";
import { gameWords, say } from "../words/index.js";
import { serverOracle } from "./oracle.js";

const MAZE =
  "graph([('a', 'b'), ('a', 'c'), ('b', 'c'), ('b', 'd'), ('c', 'e'), ('d', 'e'), ('d', 'f'), " +
  "('e', 'g'), ('f', 'g'), ('f', 'h'), ('g', 'h'), ('e', 'f')])";

/** Each with a start that the first player wins, and a smaller one for sums. */
export const CLASSICS = [
  { name: "race", start: "race(target=21)", small: "race(target=10)" },
  { name: "nim", start: "nim(3, 5, 7)", small: "nim(5)" },
  { name: "take", start: "take(15, most=3)", small: "take(9, most=3)" },
  { name: "corner", start: "corner(rows=5, cols=7)", small: "corner(rows=3, cols=4)" },
  { name: "piles", start: "piles(7, 6)", small: "piles(3, 4)" },
  { name: "wythoff", start: "wythoff(11, 8)", small: "wythoff(4, 3)" },
  { name: "kayles", start: "kayles(10)", small: "kayles(5)" },
  { name: "chomp", start: "chomp(4, 6)", small: "chomp(2, 4)" },
  { name: "cram", start: "cram(4, 5)", small: "cram(3, 4)" },
  {
    name: "token",
    start: `token(${MAZE}, 'a') + token(${MAZE}, 'b')`,
    small: `token(${MAZE}, 'a')`,
  },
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

/** @param {HTMLElement} main */
export async function showGallery(main) {
  const [own, others] = [html("section"), html("section")];
  const intro = html("div", { class: "intro" }, html("h1", {}, say("galleryTitle")));
  intro.append(html("p", {}, say("galleryLead")));
  const any = textField("anyPosition", "", "change", (game) =>
    location.assign(link("play", { game })),
  );
  refill(
    main,
    intro,
    own,
    html("div", { class: "gallery" }, CLASSICS.map(classicCard)),
    others,
    any,
  );
  try {
    const games = await serverOracle({ target: "" }).games();
    const isOther = (/** @type {Game} */ game) =>
      !game.own && CLASSICS.every(({ name }) => name !== game.name);
    refill(
      own,
      shelf(
        "ownGames",
        games.filter((game) => game.own),
      ),
    );
    refill(others, shelf("moreGames", games.filter(isOther)));
  } catch (error) {
    refill(others, failure(error));
  }
}

/**
 * @param {Word} heading
 * @param {Game[]} games
 */
function shelf(heading, games) {
  const cards = games.map((game) => card(game, firstQuestions(game).start));
  return cards.length > 0 && [html("h2", {}, say(heading)), html("div", { class: "shelf" }, cards)];
}

/**
 * @param {Pick<Game, "name">} game
 * @param {string} start
 * @param {Child} [picture]
 */
function card(game, start, picture) {
  const { title, move } = gameWords(game);
  const attributes = { class: "card", href: link("play", { game: start }) };
  return html("a", attributes, picture, html("h3", {}, title), html("p", {}, prose(move)));
}

/** @param {{ name: string, start: string }} classic */
function classicCard({ name, start }) {
  const picture = html("div", { class: "thumbnail", "aria-hidden": "true" });
  const pieces = (PREVIEWS[name]?.start ?? start).split(" + ");
  const past = /** @type {Choice[]} */ (PREVIEWS[name]?.past?.map((cells) => ({ cells })) ?? []);
  const still = { past, choices: [], labels: [], showsAnswers: false, control: () => ({}) };
  arrange(pieces, [], serverOracle({ target: start })).then(
    ([{ board, labels }]) => {
      // A token's board knows its positions only as the library prints them.
      const printed = board.drawing ? [labels[0].position] : pieces;
      refill(picture, board.draw({ ...still, pieces: printed, isNarrow: true }));
    },
    // The list below says what went wrong.
    () => {},
  );
  return card({ name }, start, picture);
}
