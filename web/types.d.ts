// The types that the page's modules share. Those of answers follow docs/api.md.

type Outcome = "N" | "P" | "D";
/** An integer past 2^53 arrives as its digits. */
type Value = number | string | { infinite: number[] } | null;
type Point = [x: number, y: number];
type Attributes = Record<string, unknown>;
/** What `html` and `svg` give. */
interface Description {
  namespace: string;
  tag: string;
  attributes: Attributes;
  children: Child[];
}
type Child = Description | Node | string | number | false | null | undefined | Child[];
type Word = keyof typeof import("./page/words/en.js").en;

interface Verdict {
  outcome: Outcome;
  value: Value;
}

interface Label extends Verdict {
  position: string;
  remoteness?: number | null;
}

interface Move extends Verdict {
  component: number;
  from: string;
  to: string;
  pieces: string[];
  label?: string | null;
}

interface Turn extends Verdict {
  parts: Label[];
  moves: Move[];
  best: number | null;
  complete?: false;
}

interface Game {
  name: string;
  signature: string;
  summary: string;
  example: string;
  source?: string;
  own?: boolean;
}

interface Progress {
  unit: string;
  done: number;
  total: number | null;
}

/** How a request is stopped and followed. */
interface Watch {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** Sends a request, and passes on each line of JSON until `onLine` says that it was the last. */
type Transport = (
  route: string,
  body: string | Blob,
  signal: AbortSignal | undefined,
  onLine: (line: string) => boolean,
) => Promise<void>;

interface Window {
  trustedTypes?: {
    createPolicy(name: string, rules: object): { createScriptURL(url: string): string };
  };
}

/** The graph that a game is played on. Its `edges` have no direction, and keep parallel ones. */
interface Graph {
  vertices: string[];
  arcs: [from: number, to: number][];
  edges: [number, number][];
}

/** Where a match gets its answers: the solver, or the table in an exported file. */
interface Oracle {
  games(): Promise<Game[]>;
  /** The position of these parts; of none, the start. */
  turn(parts: string[] | null, watch: Watch): Promise<Turn>;
  /** What a part can reach. */
  labels(part: string): Promise<Label[]>;
  /** The graph that these parts of the start share, unless it is too large to draw. */
  graph(parts: string[]): Promise<Graph | null>;
  /** The vertices that these tokens can reach, with their names as positions. */
  vertexLabels(tokens: string[]): Promise<Label[]>;
  /** Whether parts print as the bare names of vertices. */
  namesVertices: boolean;
  /** Where the user has put the vertices. */
  drawing?: Drawing;
}

/** A call of a game, as a position prints. */
interface Call {
  name: string;
  /** The text of each positional argument. */
  state: string[];
  rules: Record<string, string>;
}

/** One way to make a move on a board. The board gives `cells` their meaning. */
interface Choice {
  move: Move;
  cells: number[];
  name: string;
  /** What must be picked before it is on offer. */
  picks?: number[];
  /** Whether an earlier choice makes the same move. */
  isRepeat?: boolean;
}

/** What a board draws. */
interface Scene {
  pieces: string[];
  past: Choice[];
  choices: Choice[];
  /** The cells that are picked on the way to a move. */
  picked: number[];
  /** Empty unless the answers are shown. */
  labels: Label[];
  showsAnswers: boolean;
  isNarrow: boolean;
  /** The attributes that make an element play a choice. */
  control(choice: Choice): Attributes;
  /** Those that make it change what is picked. */
  picker(name: string, picked: number[], wins?: boolean): Attributes;
}

interface Size {
  name: string;
  value: number;
  least: number;
  most: number;
}

interface Board {
  choices(moves: Move[], past: Choice[], pieces: string[]): Choice[];
  draw(scene: Scene): Child;
  isZoomable?: boolean;
  /** Whether it shows only the notation of the position and its moves. */
  isList?: boolean;
  /** Whether it has a place for every position, and so shows `labels`. */
  isMap?: boolean;
  sizes?: Size[];
  /** The start that has these sizes. */
  resized?(sizes: number[]): string;
  /** The graph that it shows with the tokens at the start, if it can be edited. */
  sketch?: Sketch;
  /** The summands of a part, if they are not the part itself. */
  summands?(part: Label): [name: string, value: Value][];
}

/** A board, and the parts of the start that are played on it. */
interface Place {
  board: Board;
  start: string[];
  /** Whether those are the bare names of vertices. */
  isBare: boolean;
  labels: Label[];
  title: string;
  rule: string;
}

interface Setup {
  /** The start. It is empty for the game of a drawing or of an exported file. */
  game: string;
  misere: boolean;
  opponent: string;
  second: boolean;
  answers: boolean;
}

interface Drawing {
  vertices: { name: string; at: Point }[];
  arcs: [from: number, to: number][];
}

/** A drawing, with the vertices that hold tokens and those that are picked for a kernel. */
interface Sketch {
  drawing: Drawing;
  tokens: number[];
  picked: number[];
}
