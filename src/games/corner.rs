//! A path of marked squares across a board, which is `piles` on the distances to the far corner.

use std::fmt;
use std::sync::Arc;

use super::call::Parameter::Int;
use super::piles::Piles;
use super::{Call, Entry, Signature};
use crate::base::{Engine, Error, Game, Mex, Nimber, Options, Play, Result, Walk};
use crate::engines::label::{ClosedForm, Formula};
use crate::position::{Position, Ruleset, Term};
use crate::rules::ShippedFile;

const SIDE: u64 = 5;
const EMPTY: [u64; 2] = [0, 0];

pub(super) const ENTRY: Entry = Entry {
    signature: Signature {
        name: "corner",
        state: &[Int("row", 0), Int("col", 0)],
        rules: &[Int("rows", SIDE), Int("cols", SIDE)],
    },
    summary: "mark the square below, right of, or diagonally on from the last one marked",
    example: "corner(rows=4, cols=6)",
    build,
};

pub(super) static RULES: ShippedFile = ShippedFile::new(
    "corner",
    "from grundy import game

@game
def corner(row=0, col=0, *, rows=5, cols=5):
    assert rows >= 1 and cols >= 1
    if row == 0 and col == 0:
        yield corner(1, 1, rows=rows, cols=cols)
        return
    assert 1 <= row <= rows and 1 <= col <= cols
    for down, right in ((1, 0), (0, 1), (1, 1)):
        if row + down <= rows and col + right <= cols:
            yield corner(row + down, col + right, rows=rows, cols=cols)
",
    None,
);

fn build(call: &Call<'_>) -> Result<Term> {
    let (rows, cols) = (call.count("rows", 1)?, call.count("cols", 1)?);
    let square @ [row, col] = [call.count("row", 0)?, call.count("col", 0)?];
    if square != EMPTY && !((1..=rows).contains(&row) && (1..=cols).contains(&col)) {
        let error =
            Error::input(format!("the square ({row}, {col}) is not on a {rows} by {cols} board"));
        return Err(match row.min(col) {
            0 => error.help("squares count from 1, and (0, 0) is the empty board"),
            _ => error.help(format!("for a {row} by {col} board, write `{}`", empty_board(square))),
        });
    }
    Ok(Term::Position(Position::of(Corner { rows, cols }, square)))
}

fn empty_board([rows, cols]: [u64; 2]) -> String {
    format!("corner(rows={rows}, cols={cols})")
}

#[derive(PartialEq, Eq, Hash)]
struct Corner {
    rows: u64,
    cols: u64,
}

impl Game for Corner {
    type State = [u64; 2];

    fn options(&self, &[row, col]: &[u64; 2], options: &mut impl Options<[u64; 2]>) -> Walk {
        if [row, col] == EMPTY {
            return options.one([1, 1]);
        }
        let next = [[row + 1, col], [row, col + 1], [row + 1, col + 1]];
        let mut on_board =
            next.into_iter().filter(|&[row, col]| row <= self.rows && col <= self.cols);
        on_board.try_for_each(|square| options.one(square))
    }

    fn write(&self, [row, col]: &[u64; 2], f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "corner({row}, {col}")?;
        for (rule, side) in [("rows", self.rows), ("cols", self.cols)] {
            if side != SIDE {
                write!(f, ", {rule}={side}")?;
            }
        }
        f.write_str(")")
    }

    fn label(&self, _: &[u64; 2], to: &[[u64; 2]]) -> Option<String> {
        Some(format!("mark row {}, column {}", to[0][0], to[0][1]))
    }
}

impl ClosedForm for Corner {
    fn value(&self, &square: &[u64; 2], play: Play) -> Nimber {
        match square {
            EMPTY => Mex::of([self.value(&[1, 1], play)]),
            [row, col] => Piles.value(&[self.rows - row, self.cols - col], play),
        }
    }
}

impl Ruleset for Corner {
    fn engine(self: Arc<Self>, play: Play) -> Box<dyn Engine<[u64; 2]>> {
        Box::new(Formula { game: self, play })
    }

    fn board(&self, &marked: &[u64; 2]) -> Option<String> {
        const LARGEST_DRAWN: u64 = 30;
        let line = |row| {
            let squares = (1..=self.cols).map(|col| if [row, col] == marked { "X" } else { "." });
            squares.collect::<Vec<_>>().join(" ")
        };
        (self.rows.max(self.cols) <= LARGEST_DRAWN)
            .then(|| (1..=self.rows).map(line).collect::<Vec<_>>().join("\n"))
    }

    fn likely_start(&self, &square: &[u64; 2]) -> Option<String> {
        Some(empty_board(square))
    }
}
