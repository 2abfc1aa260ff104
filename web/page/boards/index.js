// Chooses a board for each part of a start.

import { chompBoard } from "page/boards/chomp.js";
import { slidingBoard, turningBoard } from "page/boards/coins.js";
import { cramBoard } from "page/boards/cram.js";
import { notaktoBoard, treblecrossBoard } from "page/boards/crosses.js";
import { deletionBoard } from "page/boards/deletion.js";
import { cornerBoard, wythoffBoard } from "page/boards/grids.js";
import { hackenbushBoard } from "page/boards/hackenbush.js";
import { kaylesBoard } from "page/boards/kayles.js";
import { listBoard } from "page/boards/list.js";
import { pilesBoard } from "page/boards/piles.js";
import { raceBoard } from "page/boards/race.js";
import { heapBoard, nimBoard } from "page/boards/sticks.js";
import { tokenBoard } from "page/boards/tokens.js";
import { parseCall } from "page/notation.js";
import { gameWords } from "page/words/index.js";

/** @type {Map<string, (start: Call) => Board | null>} Each gives null for a size too large to draw. */
const BOARDS = new Map([
  ["race", raceBoard],
  ["nim", nimBoard],
  ["take", heapBoard],
  ["subtraction", heapBoard],
  ["all_but", heapBoard],
  ["corner", cornerBoard],
  ["wythoff", wythoffBoard],
  ["piles", pilesBoard],
  ["kayles", kaylesBoard],
  ["chomp", chompBoard],
  ["cram", cramBoard],
  ["notakto", notaktoBoard],
  ["treblecross", treblecrossBoard],
  ["turning_turtles", turningBoard],
  ["mock_turtles", turningBoard],
  ["ruler", turningBoard],
  ["grunt", turningBoard],
  ["acrostic_twins", turningBoard],
  ["turning_corners", turningBoard],
  ["nimble", slidingBoard],
  ["silver_dollar", slidingBoard],
  ["welter", slidingBoard],
]);

/** @type {Map<string, (start: Call, graph: Graph) => Board>} Those that are played on a graph. */
const GRAPH_BOARDS = new Map([
  ["node_kayles", deletionBoard],
  ["arc_kayles", deletionBoard],
  ["hackenbush", hackenbushBoard],
]);

/**
 * @param {string[]} parts
 * @param {Game[]} games
 * @param {Omit<Oracle, "games" | "turn">} oracle
 * @returns {Promise<Place[]>}
 */
export async function arrange(parts, games, oracle) {
  const isBare = oracle.namesVertices;
  const gameOf = (/** @type {string} */ name) => games.find((game) => game.name === name);
  /** @type {(part: string) => Call} */
  const callOf = (part) => parseCall(isBare ? "token(G)" : part);

  /** @param {string} part */
  function graphOfToken(part) {
    const { name, state } = callOf(part);
    return name === "token" && !gameOf(name)?.own && state[0];
  }

  /** @type {(call: Call, start: string[]) => Promise<[Board | null | undefined, Label[]?]>} */
  async function boardOf(call, start) {
    const { name } = call;
    // A user's game may have the name of a built-in one, and other rules.
    if (gameOf(name)?.own) return [null];
    if (BOARDS.has(name)) {
      const board = BOARDS.get(name)?.(call);
      return [board, board?.isMap ? await oracle.labels(start[0]) : []];
    }
    const hasTokens = name === "token" || name === "geography";
    const graph = (hasTokens || GRAPH_BOARDS.has(name)) && (await oracle.graph(start));
    if (!graph) return [null];
    if (!hasTokens) return [GRAPH_BOARDS.get(name)?.(call, graph)];
    const labels = name === "token" ? await oracle.vertexLabels(start) : [];
    return [tokenBoard(name, start, graph, oracle), labels];
  }

  /** @param {string[]} start */
  async function place(start) {
    const call = callOf(start[0]);
    const [board, labels = []] = await boardOf(call, start);
    const words = gameWords(gameOf(call.name) ?? call, call);
    return { board: board ?? listBoard(), start, labels, isBare, ...words };
  }

  /** @type {string[][]} Neighbouring tokens on one graph share their board. */
  const starts = [];
  for (const part of parts) {
    const [last, graph] = [starts.at(-1), graphOfToken(part)];
    if (last && graph && graph === graphOfToken(last[0])) last.push(part);
    else starts.push([part]);
  }
  return numbered(await Promise.all(starts.map(place)));
}

/** @param {Place[]} places Those with equal titles get numbers. */
function numbered(places) {
  return places.map((place) => {
    const equal = places.filter(({ title }) => title === place.title);
    return equal.length > 1
      ? { ...place, title: `${place.title} ${equal.indexOf(place) + 1}` }
      : place;
  });
}
