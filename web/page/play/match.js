// A game in progress. It knows whose turn it is and what was played, and nothing of any rules.

/**
 * @typedef {{ place: number, choice: Choice, name: string }} Option In a sum, its name has that of its game.
 * @typedef {object} Frame One position of the match.
 * @property {string[][]} pieces What is left in each place.
 * @property {Turn} [turn] Absent until the oracle has answered.
 * @property {Option[]} options
 * @property {number} [played] Which of them was played.
 */

/** How often the beatable opponent plays at random. */
const RANDOM_MOVE_RATE = 0.4;

export class Match {
  /**
   * @param {Place[]} places
   * @param {Turn} opening
   */
  constructor(places, opening) {
    this.places = places;
    /** @type {Frame[]} */
    this.frames = [{ pieces: places.map((place) => place.start), options: [] }];
    this.learn(opening);
  }

  get now() {
    return this.frames[this.length];
  }

  /** The number of moves made. Player 0 makes the even ones. */
  get length() {
    return this.frames.length - 1;
  }

  get isOver() {
    return this.now.turn?.moves.length === 0;
  }

  /** @returns {Option[]} */
  get history() {
    return this.frames.flatMap(({ options, played }) =>
      played === undefined ? [] : options[played],
    );
  }

  /** @param {number} place */
  past(place) {
    return this.history.filter((option) => option.place === place).map(({ choice }) => choice);
  }

  /** @param {Turn} turn The oracle's answer for the position now. */
  learn(turn) {
    const { now } = this;
    now.turn = turn;
    const options = this.places.flatMap(({ board, title }, place) => {
      const moves = turn.moves.filter((move) => locate(now, move).place === place);
      const where = this.places.length > 1 ? ` · ${title}` : "";
      const choices = board.choices(moves, this.past(place), now.pieces[place]);
      return choices.map((choice) => ({ place, choice, name: choice.name + where }));
    });
    // Links count the options, so a board that gains more ways to make a move lists them last.
    now.options = options.sort((a, b) => Number(!!a.choice.isRepeat) - Number(!!b.choice.isRepeat));
  }

  /** @param {number} index Of one of the options now. */
  play(index) {
    const { now } = this;
    const { move } = now.options[index].choice;
    const { place, piece } = locate(now, move);
    now.played = index;
    const pieces = now.pieces.map((own) => [...own]);
    pieces[place].splice(piece, 1, ...move.pieces);
    this.frames.push({ pieces, options: [] });
  }

  /** @param {number} length The number of moves to keep. */
  rewind(length) {
    this.frames.length = length + 1;
    this.now.played = undefined;
  }

  /** @param {boolean} isPerfect */
  computersMove(isPerfect) {
    if (isPerfect || Math.random() >= RANDOM_MOVE_RATE) return best(this.now);
    return Math.floor(Math.random() * this.now.options.length);
  }

  /** Who has lost a match that is over. */
  get loser() {
    return (this.length + (this.now.turn?.outcome === "P" ? 0 : 1)) % 2;
  }

  /** The last move at which the loser could have done better, unless there never was one. */
  blunder() {
    const index = this.frames.findLastIndex(
      ({ turn }, index) => index % 2 === this.loser && turn?.outcome !== "P",
    );
    if (index < 0) return null;
    const [played, better] = [
      this.history[index],
      this.frames[index].options[best(this.frames[index])],
    ];
    return { index, played, better };
  }
}

/**
 * @param {Frame} frame
 * @param {Move} move
 */
function locate({ pieces }, move) {
  let [place, piece] = [0, move.component];
  while (piece >= pieces[place].length) piece -= pieces[place++].length;
  return { place, piece };
}

/**
 * The option that makes the best move. Of equal pieces on one board, it may be made in any.
 * @param {Frame} frame
 */
function best(frame) {
  const wanted = /** @type {Move} */ (frame.turn?.moves[frame.turn.best ?? 0]);
  return frame.options.findIndex(
    ({ place, choice: { move } }) =>
      place === locate(frame, wanted).place && move.from === wanted.from && move.to === wanted.to,
  );
}
