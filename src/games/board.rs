//! A rectangle of cells, numbered row by row, and its symmetries.

use smallvec::SmallVec;

use super::bit_set::BitSet;
use crate::engines::search::Grid;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Rectangle {
    pub rows: usize,
    pub cols: usize,
}

impl Rectangle {
    pub fn area(self) -> usize {
        self.rows * self.cols
    }

    /// The row and the column, counted from 0.
    pub fn place(self, cell: usize) -> [usize; 2] {
        [cell / self.cols, cell % self.cols]
    }

    /// The cells that share a side with `cell`, ascending.
    pub fn neighbours(self, cell: usize) -> impl Iterator<Item = usize> {
        let [row, col] = self.place(cell);
        let above = (row > 0).then(|| cell - self.cols);
        let left = (col > 0).then(|| cell - 1);
        let right = (col + 1 < self.cols).then_some(cell + 1);
        let below = (row + 1 < self.rows).then_some(cell + self.cols);
        [above, left, right, below].into_iter().flatten()
    }

    /// Whether a half turn pairs off `cells`, each with one that is not its neighbour.
    pub fn is_paired_by_half_turn(self, cells: &BitSet) -> bool {
        let places = || cells.iter().map(|cell| self.place(cell));
        let [rows, cols] = [0, 1].map(|axis| {
            let along = || places().map(|place| place[axis]);
            along().min().unwrap_or(0) + along().max().unwrap_or(0)
        });
        cells.is_paired_by(|cell| rows * self.cols + cols - cell, |cell| self.neighbours(cell))
    }

    pub fn grid(self) -> Grid {
        Grid { rows: self.rows, cols: self.cols }
    }

    /// Lines for a terminal, with rows and columns numbered from 1, if the board is small enough.
    pub fn draw(self, mark: impl Fn(usize) -> &'static str) -> Option<String> {
        const LARGEST_DRAWN: usize = 36;
        if self.area() == 0 || self.rows.max(self.cols) > LARGEST_DRAWN {
            return None;
        }
        let [margin, width] = [self.rows, self.cols].map(|side| side.to_string().len());
        let mut text = " ".repeat(margin);
        text.extend((1..=self.cols).map(|col| format!(" {col:>width$}")));
        for row in 0..self.rows {
            text += &format!("\n{:>margin$}", row + 1);
            text.extend(
                (0..self.cols).map(|col| format!(" {:>width$}", mark(row * self.cols + col))),
            );
            text.truncate(text.trim_end().len());
        }
        Some(text)
    }
}

/// Some cells, moved up and left as far as they go.
pub(super) struct Shape {
    places: SmallVec<[[usize; 2]; 64]>,
    /// Their bounding box.
    pub bounding_box: Rectangle,
}

impl Shape {
    pub fn new(cells: &BitSet, rectangle: Rectangle) -> Self {
        let mut places: SmallVec<[_; 64]> =
            cells.iter().map(|cell| rectangle.place(cell)).collect();
        let [rows, cols] = [0, 1].map(|axis| {
            let least = places.iter().map(|place| place[axis]).min().unwrap_or(0);
            places.iter_mut().for_each(|place| place[axis] -= least);
            places.iter().map(|place| place[axis] + 1).max().unwrap_or(0)
        });
        Self { places, bounding_box: Rectangle { rows, cols } }
    }

    /// The least of the shape's turns and reflections, in a rectangle that holds at least one of them.
    pub fn least_image(&self, rectangle: Rectangle) -> BitSet {
        let Rectangle { rows, cols } = self.bounding_box;
        let image = |symmetry: u8| {
            let [flips_rows, flips_cols, transposes] = [1, 2, 4].map(|bit| symmetry & bit != 0);
            let cell = |&[row, col]: &[usize; 2]| {
                let row = if flips_rows { rows - 1 - row } else { row };
                let col = if flips_cols { cols - 1 - col } else { col };
                if transposes { col * rectangle.cols + row } else { row * rectangle.cols + col }
            };
            let (height, width) = if transposes { (cols, rows) } else { (rows, cols) };
            (height <= rectangle.rows && width <= rectangle.cols)
                .then(|| BitSet::of(rectangle.area(), self.places.iter().map(cell)))
        };
        (0..8).filter_map(image).min().expect("the rectangle holds the shape")
    }
}
