//! The layout of a table: titles, a header, and the columns that hold the ends of an arc.
//!
//! Each function below is one rule of `docs/graphs.md`. Where none decides, the error offers the readings.

use std::cmp::Reverse;

use hashbrown::{HashMap, HashSet};

use super::cells::{Row, Rows, is_number};
use super::columns::{chosen_ends, heading_key, known_ends, which_columns};
use super::document::{counted, excerpt};
use super::{Document, Format, separator};
use crate::base::{Error, Result};
use crate::graph::options::Choice;
use crate::graph::{Columns, Separator};

/// How many rows the layout is judged by.
pub(super) const SAMPLE: usize = 200;
pub(super) const MAX_TITLES: usize = 11;

pub(super) struct TextTable<'a> {
    document: &'a Document<'a>,
    /// The rows below the header.
    pub body: Rows<'a>,
    /// The first of those.
    pub sample: Vec<Row<'a>>,
    pub titles: Vec<&'a str>,
    /// With a cell for each column, if there is one.
    pub header: Option<Row<'a>>,
    /// The columns of the source and the target, in a list of arcs.
    pub ends: [usize; 2],
}

/// Whether the user says how to read the table, or a header does in a file with a separator.
pub(super) fn is_certain(document: &Document) -> bool {
    let rows = separator::rows(document);
    document.options.columns.is_some()
        || document.options.separator.is_some()
        || rows.separator != Separator::Blanks
            && rows.sample(1).iter().any(|row| known_ends(&row.cells).is_some())
}

impl<'a> TextTable<'a> {
    /// The table of `body`, with its titles and header set apart.
    pub fn of(document: &'a Document<'a>, body: Rows<'a>) -> Self {
        let sample = body.clone().sample(SAMPLE);
        let mut table =
            Self { document, body, sample, titles: Vec::new(), header: None, ends: [0, 1] };
        if document.options.header != Some(false) && !table.sample.is_empty() {
            table.body.typical = Some(typical_row(&table.sample));
            table.find_header();
        }
        table.body.typical = Some(typical_row(&table.sample));
        table
    }

    /// The table of `document` as a list of arcs, with the columns of their ends.
    pub fn of_arcs(document: &'a Document<'a>) -> Result<Self> {
        let mut table = Self::of(document, separator::rows(document));
        separator::check_certain(document, &table.body)?;
        table.check_column_numbers()?;
        if let Some(first) = table.sample.first() {
            let place = table.header.as_ref().unwrap_or(first).text;
            table.ends = table.find_ends().map_err(|error| error.at(document.place(place)))?;
        }
        table.explain();
        Ok(table)
    }

    /// How many cells most rows have.
    pub fn width(&self) -> usize {
        self.body.typical.as_ref().map_or(2, |row| row.cells.len())
    }

    /// The text below `row`.
    pub fn below(&self, row: &Row) -> &'a str {
        &self.document.text[self.document.offset(row.text) + row.text.len()..]
    }

    pub fn take_row(&mut self) -> Row<'a> {
        let row = self.sample.remove(0);
        self.body.rest = self.below(&row);
        row
    }

    pub fn take_title(&mut self) {
        let title = self.take_row().text;
        self.titles.push(title);
    }

    /// Makes the first row the header. If it `lacks_corner`, the first column has no heading.
    pub fn take_header(&mut self, lacks_corner: bool) {
        let mut header = self.take_row();
        if lacks_corner {
            header.cells.insert(0, "".into());
        }
        self.header = Some(header);
    }

    fn find_header(&mut self) {
        let top = self.sample.len().min(MAX_TITLES + 1);
        let headed = (0..top).find(|&at| self.names_the_ends(at) || self.is_ruled(at));
        let titles = headed.or_else(|| (1..top).rfind(|&at| self.are_titles(at))).unwrap_or(0);
        (0..titles).for_each(|_| self.take_title());
        let is_given = self.document.options.header.is_some() && self.count().is_none()
            || matches!(self.document.options.columns, Some(Columns::Headed(_)));
        let (has_index, is_ruled) = (self.lacks_index_heading(), self.is_ruled(0));
        if headed.is_some() || is_given || has_index || self.heads_its_columns() {
            self.take_header(has_index);
            if is_ruled {
                self.take_row();
            }
        }
    }

    /// Whether row `at` has the headings of the two ends, and only titles above it.
    fn names_the_ends(&self, at: usize) -> bool {
        let (row, options) = (&self.sample[at], self.document.options);
        let ends = match &options.columns {
            Some(chose @ Columns::Headed(_)) => {
                return chosen_ends(chose, &row.cells, row.cells.len()).is_ok();
            }
            _ => known_ends(&row.cells),
        };
        let has_blanks = self.body.separator == Separator::Blanks;
        let is_sentence = has_blanks && row.cells.len() > self.width().max(3);
        let is_move = has_blanks
            && (row.cell(0) == "start" && !self.is_isolated(at)
                || row.cells.len() > 2 && has_only_weights(row));
        let is_arc_like = |above: usize| self.sample[above].cells.len() == row.cells.len();
        let are_titles = (0..at).all(|above| self.is_isolated(above))
            && (!(0..at).any(is_arc_like) || self.has_gap_above(at) || options.header.is_some());
        ends.is_some() && !is_sentence && !is_move && are_titles
    }

    /// Whether dashes stand under row `at`: as a rule, or under known headings as their units.
    fn is_ruled(&self, at: usize) -> bool {
        self.sample.get(at + 1).is_some_and(|next| {
            let dashes = next.cells.iter().filter(|cell| ["-", "(-)", "[-]"].contains(&&***cell));
            let has_only_titles_above = || (0..at).all(|above| self.is_isolated(above));
            next.is_rule() && has_only_titles_above()
                || dashes.count() > 1 && self.names_the_ends(at)
        })
    }

    /// Whether the first `count` rows are prose, set off by an empty line or by numbers below.
    fn are_titles(&self, count: usize) -> bool {
        let last = &self.sample[count - 1];
        let is_phrase = last.cells.len() == 1 && !last.padded && last.cell(0).contains(' ');
        let is_set_off = self.has_gap_above(count)
            || is_phrase
            || self
                .body
                .typical
                .as_ref()
                .is_some_and(|row| is_number(row.cell(0)) && is_number(row.cell(1)));
        let is_prose = |at: usize| {
            let is_word = |cell: &str| cell.chars().filter(|c| c.is_alphabetic()).count() > 3;
            let row = &self.sample[at];
            let may_be_arc = is_number(row.cell(0)) || is_number(row.cell(1));
            row.cells.iter().any(|cell| is_word(cell))
                && self.is_isolated(at)
                && (!may_be_arc || self.has_gap_above(count))
        };
        last.cells.len() != self.width()
            && is_set_off
            && (0..count).all(is_prose)
            && !(count == 1 && self.lacks_index_heading())
    }

    fn has_gap_above(&self, at: usize) -> bool {
        let below = self.below(&self.sample[at - 1]);
        let length = self.document.offset(self.sample[at].text) - self.document.offset(below);
        below[..length].matches('\n').count() > 1
    }

    /// Whether no word of row `at` is in a later row, other than a copy of it.
    fn is_isolated(&self, at: usize) -> bool {
        let row = &self.sample[at];
        let later = self.sample[at + 1..].iter().filter(|other| other.cells != row.cells);
        let is_own = |cell: &&_| row.cells.iter().take(20).any(|own| own == *cell);
        !later
            .flat_map(|other| other.cells.iter().take(3))
            .filter(is_own)
            .any(|cell| !cell.is_empty() && !is_number(cell) && !cell.starts_with('{'))
    }

    /// R and a printed data frame give the column of row names no cell in the header.
    fn lacks_index_heading(&self) -> bool {
        let [header, body @ ..] = &self.sample[..] else { return false };
        let is_indented = |row: &Row| row.text.starts_with("  ");
        let are_headings = numbers_columns(header) || !is_number(header.cell(0));
        let has_row_name = |row: &Row| {
            is_indented(header) && !is_indented(row)
                || row.cell(0).parse::<u64>().is_ok()
                    && (row.text.starts_with('"') || !is_number(row.cell(2)))
                    && known_ends(&header.cells).is_some()
                || are_headings && row.text.starts_with('"') && header.text.starts_with('"')
        };
        header.cells.len() > 1
            && !body.is_empty()
            && body.iter().all(|row| row.cells.len() == header.cells.len() + 1 && has_row_name(row))
    }

    /// Whether the first row has an empty corner, or words where all the others have numbers.
    fn heads_its_columns(&self) -> bool {
        let [first, body @ ..] = &self.sample[..] else { return false };
        let heads = |at: usize| {
            let is_word = first.cell(at).contains(char::is_alphabetic)
                && first.cell(at).parse::<f64>().is_err();
            is_word
                && body.iter().any(|row| is_number(row.cell(at)))
                && body.iter().all(|row| is_number(row.cell(at)) || row.cell(at).is_empty())
        };
        let is_wordy = first.cells.len() > 2 && !first.cells.iter().any(|cell| is_number(cell));
        let has_corner = first.cell(0).is_empty() && body.iter().any(|row| !row.cell(0).is_empty());
        has_corner && first.cells.len() > 2
            || first.cells.len() >= self.width()
                && (heads(0) && heads(1)
                    || (if is_wordy { 0 } else { 2 }..first.cells.len().min(100)).any(heads))
                && self.is_isolated(0)
    }

    /// pandas heads columns that have no names `0,1`, which is an arc as well.
    fn check_column_numbers(&self) -> Result<()> {
        let is_undecided = self.body.separator != Separator::Blanks
            && self.header.is_none()
            && self.document.options.header.is_none();
        match &self.sample[..] {
            [first, _, ..] if is_undecided && numbers_columns(first) => {
                Err(self.header_or_arc(first, "a header"))
            }
            _ => Ok(()),
        }
    }

    fn find_ends(&self) -> Result<[usize; 2]> {
        let (options, first) = (self.document.options, &self.sample[0]);
        let headings = self.header.as_ref().map(|header| &header.cells[..]);
        let width = self.width().max(headings.map_or(0, <[_]>::len));
        let which = || which_columns(headings.unwrap_or_default(), &first.cells);
        if let Some(chose) = &options.columns {
            return chosen_ends(chose, headings.unwrap_or(&first.cells), width);
        }
        let Some(headings) = headings else {
            let lists = Choice::Format(Format::Adjacency);
            return match first.cell(1) {
                _ if options.format == Some(Format::Edges) => Ok([0, 1]),
                joint @ ("-" | "–" | "—" | "to" | "=")
                    if first.cells.len() > 2
                        && self.sample.iter().all(|row| row.cell(1) == joint) =>
                {
                    Err(Error::input(format!("`{joint}` is no arrow"))
                        .offer(Choice::Columns("1,3".into()), "an arc", first.text)
                        .help("write `a -> b` for an arc or `a -- b` for an edge"))
                }
                _ if self.starts_with_the_ends() => Ok([0, 1]),
                _ => Err(which().offer(lists, "a vertex and all its successors", first.text)),
            };
        };
        let index = usize::from(["", "index", "unnamed0"].contains(&&*heading_key(&headings[0])));
        let is_u_v = headings.get(index..index + 2).is_some_and(|pair| pair == ["u", "v"]);
        match known_ends(headings) {
            // It may be the first column that has no heading, or a name may have been split.
            _ if width > headings.len()
                && (self.numbers_its_rows() || !self.sample.iter().all(has_only_weights)) =>
            {
                Err(which_columns(&[""; 0], &first.cells))
            }
            Some(ends) => Ok(ends),
            None if width == 2 => Ok([0, 1]),
            None if width == index + 2 || is_u_v => Ok([index, index + 1]),
            None => Err(which()),
        }
    }

    /// With no header: whether all but two columns are weights, and no other two look like the ends.
    fn starts_with_the_ends(&self) -> bool {
        let rows = || self.sample.iter().filter(|row| row.cells.len() > 1);
        // Rows of different lengths are judged one by one.
        if rows().any(|row| row.cells.len() != self.width()) || self.width() == 2 {
            return true;
        }
        let column = |at: usize| rows().map(|row| row.cell(at)).collect::<HashSet<_>>();
        let [first, second, third] = [0, 1, 2].map(column);
        let shared = |a: &HashSet<&str>, b| a.intersection(b).count();
        let is_indexed = self.numbers_its_rows()
            && !self.sample[0].text.starts_with('1')
            && (shared(&second, &third) > 0
                || self.body.separator != Separator::Blanks && self.sample.len() > 3);
        let has_better_pair = self.sample.len() < SAMPLE
            && shared(&first, &third).max(shared(&second, &third)) > 2 * shared(&first, &second);
        rows().all(has_only_weights) && (third.len() == 1 || !is_indexed && !has_better_pair)
    }

    /// Whether the first column counts up from 0 or 1.
    fn numbers_its_rows(&self) -> bool {
        let counts_from = |first: usize| {
            self.sample.iter().zip(first..).all(|(row, n)| row.cell(0).parse() == Ok(n))
        };
        counts_from(0) || counts_from(1)
    }

    /// The numbers of the first row, if those may count the vertices and arcs.
    pub fn count(&self) -> Option<(u64, Option<u64>)> {
        let is_title = |header: &Row| {
            self.body.separator == Separator::Blanks && known_ends(&header.cells).is_none()
        };
        let options = self.document.options;
        let is_undecided = options.header != Some(false) && options.columns.is_none();
        let first =
            self.sample.first().filter(|_| is_undecided && self.header.iter().all(is_title))?;
        match &first.cells[..] {
            [vertices] if !first.padded && options.format.is_none() => {
                Some((vertices.parse().ok()?, None))
            }
            [vertices, arcs] => Some((vertices.parse().ok()?, Some(arcs.parse().ok()?))),
            _ => None,
        }
    }

    /// The first row, if it is unlike the rest and so may be a header. Only the whole file shows
    /// whether its ends are in other arcs.
    pub fn possible_header(&self) -> Option<&Row<'a>> {
        let [first, body @ ..] = &self.sample[..] else { return None };
        let [from, to] = self.ends.map(|at| first.cell(at));
        let others = || body.iter().flat_map(|row| self.ends.map(|at| row.cell(at)));
        let is_like_others =
            |name| stem(name).is_some() && others().any(|it| stem(it) == stem(name));
        let are_variables =
            [("u", "v"), ("x", "y"), ("i", "j"), ("s", "t"), ("A", "B")].contains(&(from, to));
        let has_weight = first.cells.len() > 2 && self.ends == [0, 1] && has_only_weights(first);
        let is_data = !are_variables && (is_like_others(from) || is_like_others(to))
            || has_weight && !numbers_columns(first)
            || from == to
            || ![from, to].iter().all(|name| name.contains(char::is_alphanumeric));
        let is_undecided = self.header.is_none() && self.document.options.header.is_none();
        Some(first).filter(|_| is_undecided && !is_data && !body.is_empty())
    }

    /// Asks whether `row` is an arc or `what` else.
    pub fn header_or_arc(&self, row: &Row, what: &str) -> Error {
        let arc = format!("{} → {}", row.cell(self.ends[0]), row.cell(self.ends[1]));
        self.document
            .error(row.text, format!("this row could be {what}, or an arc"))
            .offer(Choice::Header(true), &format!("it as {what}"), row.text)
            .offer(Choice::Header(false), "it as an arc", &arc)
    }

    pub fn note_titles(&self) {
        self.titles.iter().for_each(|title| self.document.skip(title, "a title"));
    }

    fn explain(&self) {
        self.note_titles();
        let (document, [from, to]) = (self.document, self.ends);
        if let Some(header) = &self.header {
            let line = document.line(header.text);
            let (from, to) = (excerpt(header.cell(from)), excerpt(header.cell(to)));
            document.note(format!("line {line} is a header, so arcs go from {from} to {to}"));
        }
        let width = self.sample.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        if width > 2 {
            let (from, to, extra) = (from + 1, to + 1, counted(width - 2, "more column"));
            document.note(format!("arcs go from column {from} to column {to}; ignored {extra}"));
        }
    }
}

/// The last row of the commonest length. The first may be a title or a count, so it is not counted.
fn typical_row<'a>(rows: &[Row<'a>]) -> Row<'a> {
    let mut votes = HashMap::<_, usize>::new();
    rows.iter().skip(1).for_each(|row| *votes.entry(row.cells.len()).or_default() += 1);
    let rank = |row: &&Row| (votes.get(&row.cells.len()), Reverse(row.cells.len()));
    let usual = rows.iter().filter(|row| row.cells.len() > 1).max_by_key(rank);
    usual.cloned().unwrap_or(Row { cells: vec!["".into(); 2], ..Row::default() })
}

/// What names of one kind have in common: `v12` is like `v3`, `7` is like `10`, and `a` is like `c`.
pub(super) fn stem(name: &str) -> Option<&str> {
    let letter = (name.chars().count() == 1).then_some("?");
    name.find(|c: char| c.is_ascii_digit()).map(|at| name[..at].trim_matches('-')).or(letter)
}

/// Whether `row` is `0, 1, ...`.
pub(super) fn numbers_columns(row: &Row) -> bool {
    row.cells.len() > 1 && row.cells.iter().zip(0..).all(|(cell, n)| cell.parse() == Ok(n))
}

/// Whether all that follows two cells is numbers, or one `dict` as networkx writes it.
pub(super) fn has_only_weights(row: &Row) -> bool {
    match row.cells.get(2..).unwrap_or_default() {
        [only] if only.starts_with(['{', '[']) => true,
        extra => extra.iter().all(|cell| cell.is_empty() || is_number(cell)),
    }
}
