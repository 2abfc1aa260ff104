//! Dominoes on a board of any shape. A board that falls apart becomes a sum of its regions.

use std::fmt;
use std::sync::Arc;

use smallvec::SmallVec;

use super::bit_set::BitSet;
use super::board::{Rectangle, Shape};
use super::call::Parameter::{Optional, Required};
use super::{Call, Entry, Signature};
use crate::base::{Engine, Error, Game, Options, Play, Result, Walk};
use crate::engines::label::MemoSearch;
use crate::engines::misere::Reduce;
use crate::engines::search::{GameBoard, PrunedSearch, RegionReducer, Removal, VertexGame};
use crate::position::{MisereClass, Position, Ruleset, Term};

const MOST_CELLS: u64 = 512;

pub(super) const ENTRY: Entry = Entry {
    signature: Signature { name: "cram", state: &[Required("rows"), Optional("cols")], rules: &[] },
    summary: "cover two neighbouring free cells of a rectangle, or of a board such as '..#|...'",
    example: "cram('..#.|....|.#..')",
    build,
};

fn build(call: &Call<'_>) -> Result<Term> {
    let board = match (call.term("rows"), call.term("cols")) {
        (Term::Str(picture), Term::None) => read(picture)?,
        (Term::Str(_) | Term::Tuple(_), _) | (_, Term::None) => {
            return Err(Error::input("`cram` needs two numbers, or one picture of the board")
                .help("write `cram(3, 4)`, or `cram('..#|...')` where `#` is a filled cell"));
        }
        _ => {
            let rectangle = rectangle(call.count("rows", 0)?, call.count("cols", 0)?)?;
            Board { rectangle, free: BitSet::of(rectangle.area(), 0..rectangle.area()) }
        }
    };
    Ok(Term::Position(Position::of(Cram, board)))
}

fn rectangle(rows: u64, cols: u64) -> Result<Rectangle> {
    if rows.max(1).saturating_mul(cols.max(1)) > MOST_CELLS {
        let message = format!("a {rows} by {cols} board is past the limit of {MOST_CELLS} cells");
        return Err(Error::too_large(message));
    }
    Ok(Rectangle { rows: rows as usize, cols: cols as usize })
}

/// Reads rows that end at `|` or at the end of a line. Spaces are ignored.
fn read(picture: &str) -> Result<Board> {
    let row = |text: &str| text.chars().filter(|c| !c.is_whitespace()).collect::<Vec<_>>();
    let rows: Vec<_> = picture.split(['|', '\n']).map(row).filter(|row| !row.is_empty()).collect();
    let cols = rows.first().map_or(0, Vec::len);
    for (number, row) in (1..).zip(&rows) {
        if let Some(other) = row.iter().find(|&&c| c != '.' && c != '#') {
            return Err(Error::input(format!("row {number} of the board has a {other:?}"))
                .help("`.` is a free cell, `#` is a filled one, and `|` ends a row"));
        }
        if row.len() != cols {
            let lengths =
                format!("row 1 has length {cols}, and row {number} has length {}", row.len());
            return Err(Error::input(format!("the board is ragged: {lengths}"))
                .help("fill out the shorter rows with `#`"));
        }
    }
    let rectangle = rectangle(rows.len() as u64, cols as u64)?;
    let free = rows.iter().flatten().enumerate().filter(|&(_, &c)| c == '.');
    Ok(Board { rectangle, free: BitSet::of(rectangle.area(), free.map(|(cell, _)| cell)) })
}

/// A region keeps the whole rectangle, so that rows and columns keep their numbers during play.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Board {
    rectangle: Rectangle,
    free: BitSet,
}

impl Board {
    fn dominoes(&self) -> impl Iterator<Item = [usize; 2]> {
        self.free.iter().flat_map(move |cell| {
            let is_other_half = move |&next: &usize| next > cell && self.free.contains(next);
            self.rectangle.neighbours(cell).filter(is_other_half).map(move |next| [cell, next])
        })
    }

    /// The regions that still have room for a domino.
    fn after(&self, domino: [usize; 2]) -> SmallVec<[Self; 2]> {
        let rectangle = self.rectangle;
        let regions = self.free.without(domino).split(2, |cell| rectangle.neighbours(cell));
        regions.into_iter().map(|free| Self { rectangle, free }).collect()
    }

    fn mark(&self, cell: usize) -> &'static str {
        if self.free.contains(cell) { "." } else { "#" }
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Cram;

impl Game for Cram {
    type State = Board;

    fn options(&self, board: &Board, options: &mut impl Options<Board>) -> Walk {
        board.dominoes().try_for_each(|domino| options.sum(&board.after(domino)))
    }

    fn write(&self, board: &Board, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Rectangle { rows, cols } = board.rectangle;
        if board.free.len() == rows * cols {
            return write!(f, "cram({rows}, {cols})");
        }
        let row = |row| (0..cols).map(|col| board.mark(row * cols + col)).collect::<String>();
        write!(f, "cram('{}')", (0..rows).map(row).collect::<Vec<_>>().join("|"))
    }

    fn label(&self, from: &Board, to: &[Board]) -> Option<String> {
        let domino = from.dominoes().find(|&domino| from.after(domino)[..] == *to)?;
        let [[row, col], [other_row, other_col]] =
            domino.map(|cell| from.rectangle.place(cell).map(|index| index + 1));
        Some(if row == other_row {
            format!("cover row {row}, columns {col} and {other_col}")
        } else {
            format!("cover rows {row} and {other_row}, column {col}")
        })
    }
}

impl VertexGame for Cram {
    fn game_board(&self, board: &Board) -> GameBoard<'_> {
        GameBoard::Grid(board.rectangle.grid(), Removal::Edge)
    }

    fn vertices(&self, board: &Board) -> impl Iterator<Item = usize> {
        board.free.iter()
    }
}

impl Ruleset for Cram {
    fn always_ends(&self) -> bool {
        true
    }

    fn engine(self: Arc<Self>, play: Play) -> Box<dyn Engine<Board>> {
        match play {
            Play::Normal => Box::new(PrunedSearch::new(self, play)),
            Play::Misere => Box::new(MemoSearch::new(self, play)),
        }
    }

    fn is_paired(&self, board: &Board) -> bool {
        board.rectangle.is_paired_by_half_turn(&board.free)
    }

    fn misere_class(&self) -> MisereClass {
        MisereClass::Splitting
    }

    fn reducer(self: Arc<Self>) -> Box<dyn Reduce<Board>> {
        Box::new(RegionReducer::new(self))
    }

    fn canonical(&self, board: &Board) -> Option<Board> {
        let shape = Shape::new(&board.free, board.rectangle);
        let Rectangle { rows, cols } = shape.bounding_box;
        let rectangle = Rectangle { rows: rows.min(cols), cols: rows.max(cols) };
        Some(Board { rectangle, free: shape.least_image(rectangle) })
    }

    fn board(&self, board: &Board) -> Option<String> {
        board.rectangle.draw(|cell| board.mark(cell))
    }
}
