//! A table of two variables as a grid: the first runs down, the second across.

use std::collections::HashMap;
use std::io::{self, Write};

use crate::base::Outcome;
use crate::commands::output::columns::{Align, Columns};
use crate::commands::output::variables::term_cell;
use crate::position::Term;

#[derive(Default)]
pub(super) struct Grid {
    axes: [Axis; 2],
    cells: Vec<Cell>,
}

#[derive(Default)]
struct Axis {
    values: Vec<Term>,
    index_of: HashMap<String, usize>,
}

struct Cell {
    at: [usize; 2],
    outcome: Outcome,
    value: Option<String>,
}

impl Axis {
    fn index(&mut self, value: &Term) -> usize {
        *self.index_of.entry(value.to_string()).or_insert_with(|| {
            self.values.push(value.clone());
            self.values.len() - 1
        })
    }

    /// The indices with numbers ascending, and anything else in the order met.
    fn order(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.values.len()).collect();
        order.sort_by_key(|&index| {
            if let Term::Int(number) = self.values[index] { Some(number) } else { None }
        });
        order
    }
}

impl Grid {
    const MOST_COLUMNS: usize = 1024;
    const MOST_CELLS: usize = 1 << 21;

    pub fn add(&mut self, at: &[Term], outcome: Outcome, value: Option<String>) {
        let at = [0, 1].map(|axis| self.axes[axis].index(&at[axis]));
        self.cells.push(Cell { at, outcome, value });
    }

    fn area(&self) -> usize {
        self.axes[0].values.len() * self.axes[1].values.len()
    }

    pub fn is_too_large(&self) -> bool {
        self.axes[1].values.len() > Self::MOST_COLUMNS
            || self.area().max(self.cells.len()) > Self::MOST_CELLS
    }

    /// A large grid that is nearly all blank reads better as a list.
    pub fn is_worth_drawing(&self) -> bool {
        !self.cells.is_empty() && self.area() <= (8 * self.cells.len()).max(1000)
    }

    pub fn into_cells(self) -> impl Iterator<Item = ([Term; 2], Outcome, Option<String>)> {
        let Self { axes, cells } = self;
        cells.into_iter().map(move |Cell { at, outcome, value }| {
            ([0, 1].map(|axis| axes[axis].values[at[axis]].clone()), outcome, value)
        })
    }

    /// Whether the cells hold outcomes, because some value is missing.
    fn shows_outcomes(&self) -> bool {
        self.cells.iter().any(|cell| cell.value.as_deref().is_none_or(|value| value == "-"))
    }

    /// The cells line by line. The first line and the first cell of each are headings.
    pub fn lines(&self, variables: &[&str]) -> impl Iterator<Item = Vec<String>> {
        let ([down, across], shows_outcomes) = (&self.axes, self.shows_outcomes());
        let mut texts = vec![""; self.area()];
        for Cell { at, outcome, value } in &self.cells {
            let text = value.as_deref().filter(|_| !shows_outcomes).unwrap_or(outcome.letter());
            texts[at[0] * across.values.len() + at[1]] = text;
        }
        let order = across.order();
        let mut headings = vec![format!("{} \\ {}", variables[0], variables[1])];
        headings.extend(order.iter().map(|&column| term_cell(&across.values[column])));
        let line = move |row: usize| {
            let cells = order.iter().map(|&column| texts[row * order.len() + column].to_owned());
            [term_cell(&down.values[row])].into_iter().chain(cells).collect()
        };
        [headings].into_iter().chain(down.order().into_iter().map(line))
    }

    /// Writes the values, or the outcomes if some value is missing, and tells which it was.
    pub fn write(&self, variables: &[&str], out: &mut dyn Write) -> io::Result<bool> {
        let mut columns = Columns::new(out, "", vec![Align::Right; 2 + self.axes[1].values.len()]);
        for mut line in self.lines(variables) {
            line.insert(1, "|".to_owned());
            columns.row(line)?;
        }
        columns.end()?;
        Ok(self.shows_outcomes())
    }
}
