//! Finds the entries of a matrix among titles, names and brackets.

use std::borrow::Cow;

use hashbrown::HashSet;

use crate::base::error::Result;
use crate::graph::formats::Document;
use crate::graph::formats::cells::{self, Row, Rows, trim};

#[derive(Clone)]
pub(super) struct Grid<'a> {
    document: &'a Document<'a>,
    /// The rows that are still to come.
    rows: Rows<'a>,
    /// Whether it is a list of lists, as Python prints one.
    pub is_bracketed: bool,
    pub titles: Vec<Row<'a>>,
    pub header: Option<Row<'a>>,
    /// Whether each row starts with a name.
    pub has_labels: bool,
    /// Whether a line with the order comes first.
    pub is_counted: bool,
    pub order: usize,
    /// The columns of text, which are left out of every row, with their headings.
    pub remarks: Vec<(usize, Cow<'a, str>)>,
}

/// The value of a cell. An empty one is 0.
pub(super) fn entry(cell: &str) -> Option<f64> {
    match cell {
        "0" | "" | "False" | "FALSE" | "false" => Some(0.0),
        "1" | "True" | "TRUE" | "true" => Some(1.0),
        _ => cell.replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite()),
    }
}

/// Whether `row` is numbers, after a name if it has one.
fn is_of_entries(row: &Row) -> bool {
    (row.cells.len() > 1 || row.padded && entry(row.cell(0)).is_some())
        && row.cells[1..].iter().all(|cell| entry(cell).is_some())
}

impl<'a> Grid<'a> {
    pub fn of(document: &'a Document<'a>) -> Option<Self> {
        const MOST_ABOVE: usize = 12;
        let inside = document.text.trim_start().strip_prefix('[');
        let is_bracketed = inside.is_some_and(|rest| rest.trim_start().starts_with('['));
        let rows = match inside.filter(|_| is_bracketed) {
            Some(text) => Rows::new(document, text, cells::Separator::Blanks),
            None => cells::rows(document),
        };
        let mut grid = Self {
            document,
            rows,
            remarks: Vec::new(),
            is_bracketed,
            titles: Vec::new(),
            header: None,
            has_labels: false,
            is_counted: false,
            order: 0,
        };
        grid.remarks = grid.find_remarks(&grid.sample(MOST_ABOVE + 1)).unwrap_or_default();
        let rows = grid.sample(MOST_ABOVE + 1);
        let start = grid.find_start(&rows)?;
        let (first, mut above) = (&rows[start], rows[..start].to_vec());
        grid.has_labels = entry(first.cell(0)).is_none();
        grid.order = first.cells.len() - usize::from(grid.has_labels);
        grid.header = above.pop_if(|row| grid.fit_under(row, first));
        grid.is_counted = above
            .pop_if(|row| row.cells.iter().all(|cell| cell.parse() == Ok(grid.order)))
            .is_some();
        grid.titles = above;
        let mut skipped = Row::default();
        (0..start).try_for_each(|_| grid.advance(&mut skipped).ok().map(drop))?;
        Some(grid).filter(|grid| grid.order > 0)
    }

    /// If rows bear the names of columns, the other columns that hold text.
    fn find_remarks(&self, rows: &[Row<'a>]) -> Option<Vec<(usize, Cow<'a, str>)>> {
        let heads = |at: &usize| {
            let (names, below) = (&rows[*at].cells[1..], &rows[at + 1..]);
            let column = |row: &Row| Some(1 + names.iter().position(|name| name == row.cell(0))?);
            let is_entry = |at| below.iter().all(|row| entry(row.cell(at)).is_some());
            let labels: HashSet<_> = below.iter().map(|row| row.cell(0)).collect();
            !cells::is_number(rows[*at].cell(0))
                && labels.len() == below.len().max(2)
                && below.iter().all(|row| column(row).is_some_and(is_entry))
        };
        let at = (0..rows.len()).find(heads)?;
        let mut others: Vec<_> = rows[at].cells.iter().cloned().enumerate().skip(1).collect();
        let (mut all, mut row) = (self.clone(), Row::default());
        let mut has_text = vec![false; rows[at].cells.len()];
        (0..=at).try_for_each(|_| all.advance(&mut row).ok().map(drop))?;
        while all.advance(&mut row).ok()? && self.document.budget.poll().is_ok() {
            others.retain(|(_, name)| name != row.cell(0));
            others.iter().for_each(|&(at, _)| has_text[at] |= entry(row.cell(at)).is_none());
        }
        others.retain(|&(at, _)| has_text[at]);
        Some(others)
    }

    /// Where the entries start. Names may be numbers too, and so may a line that gives the size.
    fn find_start(&self, rows: &[Row]) -> Option<usize> {
        let is_under_corner =
            |at: usize| at > 0 && rows[at].padded && rows[at - 1].cell(0).is_empty();
        let start = (0..rows.len()).find(|&at| is_of_entries(&rows[at]) || is_under_corner(at))?;
        let (row, Some(next)) = (&rows[start], rows.get(start + 1)) else { return Some(start) };
        let counts_from =
            |first: usize| row.cells.iter().zip(first..).all(|(cell, n)| cell.parse() == Ok(n));
        let is_numbering = row.cells.len() > 2
            && (counts_from(0) || counts_from(1))
            && self.sample(start + row.cells.len() + 2).len() == start + row.cells.len() + 1;
        let is_size = row.cells.len() == 2
            && next.cells.len() > 2
            && row.cells.iter().all(|cell| cell.parse() == Ok(next.cells.len()));
        let has_corner =
            row.cell(0).is_empty() && row.cells[1..].iter().all(|cell| !cell.is_empty());
        let is_printed = row.text.starts_with("  ") && row.cells.len() + 1 == next.cells.len();
        Some(start + usize::from(is_numbering || is_size || has_corner || is_printed))
    }

    /// Takes the shape from `header`, if that can name the columns of the `first` row.
    fn fit_under(&mut self, header: &Row, first: &Row) -> bool {
        let (own, below) = (header.cells.len(), first.cells.len());
        let has_corner =
            header.cell(0).is_empty() || self.has_labels && (own == below || first.padded);
        let has_labels = has_corner
            || own + 1 == below
                && own > 1
                && (self.has_labels || header.text.starts_with(['"', ' ']));
        let order = own - usize::from(has_corner);
        let full = order + usize::from(has_labels);
        let fits = order > 0 && (below == full || below < full && first.padded);
        if fits {
            (self.has_labels, self.order) = (has_labels, order);
        }
        fits
    }

    /// Whether it is more than some rows of an edge list that happen to hold numbers.
    pub fn stands_alone(&self) -> bool {
        let width = self.order + usize::from(self.has_labels);
        let has_corner = self.header.as_ref().is_some_and(|header| header.cell(0).is_empty());
        let alike = self.titles.iter().filter(|title| title.cells.len() == width).count();
        (self.order > 1 || has_corner) && alike <= usize::from(width > 3)
    }

    pub fn column_names(&self) -> &[Cow<'a, str>] {
        self.header.as_ref().map_or(&[], |header| &header.cells[header.cells.len() - self.order..])
    }

    /// Whether each of `rows` bears the name of a column.
    pub fn names_agree(&self, rows: &[Row]) -> bool {
        self.has_labels && rows.iter().all(|row| self.column_names().contains(&row.cells[0]))
    }

    pub fn entries<'r>(&self, row: &'r Row<'a>) -> &'r [Cow<'a, str>] {
        &row.cells[usize::from(self.has_labels)..]
    }

    /// The next rows, up to `most` of them or the first that is malformed.
    pub fn sample(&self, most: usize) -> Vec<Row<'a>> {
        let mut grid = self.clone();
        let next = || {
            let mut row = Row::default();
            grid.advance(&mut row).ok()?.then_some(row)
        };
        std::iter::from_fn(next).take(most).collect()
    }

    /// Puts the next row in `row`, unless there is none.
    pub fn advance(&mut self, row: &mut Row<'a>) -> Result<bool> {
        if self.is_bracketed {
            return self.advance_in_brackets(row);
        }
        let is_there = self.rows.advance(row)? && (!row.is_rule() || self.rows.advance(row)?);
        for &(at, _) in self.remarks.iter().rev() {
            row.cells.drain(at.min(row.cells.len())..(at + 1).min(row.cells.len()));
            row.padded = true;
        }
        if let [Cow::Borrowed(digits)] = row.cells[..]
            && digits.len() > 2
            && digits.bytes().all(|byte| byte == b'0' || byte == b'1')
            && row.text.len() <= 2 * cells::first_line(self.rows.rest).len().max(self.order)
        {
            row.cells = (0..digits.len()).map(|at| digits[at..=at].into()).collect();
        }
        Ok(is_there)
    }

    fn advance_in_brackets(&mut self, row: &mut Row<'a>) -> Result<bool> {
        let is_gap = |c: char| c.is_whitespace() || c == ',';
        let rest = self.rows.rest.trim_start_matches(is_gap);
        if trim(rest) == "]" {
            return Ok(false);
        }
        let Some((inside, after)) = rest.strip_prefix('[').and_then(|rest| rest.split_once(']'))
        else {
            let place = if rest.is_empty() { self.document.end() } else { cells::first_line(rest) };
            return Err(self.document.error(place, "expected a row in brackets, or the last `]`"));
        };
        row.cells = inside.split(is_gap).filter(|cell| !cell.is_empty()).map(Cow::from).collect();
        (row.text, self.rows.rest) = (&rest[..rest.len() - after.len()], after);
        if row.cells.is_empty() {
            return Err(self.document.error(row.text, "this row is empty"));
        }
        Ok(true)
    }
}
