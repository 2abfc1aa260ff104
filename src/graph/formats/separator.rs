//! Finds the separator of a table from its first rows.
//!
//! 1. The user, or a first line such as `sep=;`, may name it.
//! 2. The candidates are those of tab, `;`, `,` and `|` that split most rows, and then blanks.
//! 3. The first candidate is taken, unless it may be part of the names: a later one splits as many
//!    rows, and the first is not set off by blanks as in `a, b`.
//! 4. Then the one wins under which some name both starts an arc and ends one. In `0,1 0,0` above
//!    `1,1 0,1`, blanks give the name `0,1` on both sides, and commas give none. Rows of 0 and 1,
//!    as a matrix has, win too.
//! 5. Failing that, the user is asked about `|`, and about punctuation inside numbers.

use hashbrown::HashSet;

use super::Document;
use super::cells::{Row, Rows, comment_start, first_line, is_number};
use super::table::has_only_weights;
use crate::base::Result;
use crate::graph::Separator;
use crate::graph::options::Choice;

const SAMPLE: usize = 100;

/// The rows of the table in `document`.
pub(super) fn rows<'a>(document: &'a Document<'a>) -> Rows<'a> {
    let first = first_line(document.text);
    let (text, declared) = match first.trim_end_matches('\r').as_bytes() {
        [b's', b'e', b'p', b'=', byte @ ..0x80] => {
            (&document.text[first.len()..], Some(Separator::Byte(*byte)))
        }
        _ => (document.text, None),
    };
    let given = document.options.separator.or(declared);
    let mut rows = Rows::new(document, text, given.unwrap_or(Separator::Blanks));
    if given.is_none() {
        (rows.separator, rows.rival) = choose(document);
    }
    rows.has_single_quotes = quotes_every_name(document, &rows.clone().sample(SAMPLE));
    rows
}

/// The separator, and another that is as plausible.
fn choose(document: &Document) -> (Separator, Option<Separator>) {
    let split = |separator| Split {
        separator,
        rows: Rows::new(document, document.text, separator).sample(SAMPLE),
    };
    let splits = b"\t;,|".iter().map(|&byte| split(Separator::Byte(byte)));
    let mut candidates = splits.filter(Split::is_candidate);
    let Some(first) = candidates.next() else { return (Separator::Blanks, None) };
    let Separator::Byte(byte @ (b';' | b',' | b'|')) = first.separator else {
        return (first.separator, None);
    };
    let mark = char::from(byte);
    let words = |row: &Row| Vec::from_iter(row.text.split_whitespace().map(str::to_owned));
    let is_set_off =
        |row: &&Row| words(row).iter().any(|word| word.starts_with(mark) || word.ends_with(mark));
    if 2 * first.rows.iter().filter(is_set_off).count() > first.rows.len() {
        return (first.separator, None);
    }
    // Between blanks, a row that starts with `#` may be taken for a comment.
    let split_count = first.split_rows().filter(|row| comment_start(row.text).is_none()).count();
    let rivals: Vec<_> = candidates
        .chain([split(Separator::Blanks)])
        .filter(|other| other.split_rows().count() >= split_count.max(1))
        .collect();
    let coherent = rivals.iter().find(|rival| rival.gives_a_graph());
    // A pair such as `0,1`, a decimal comma, or the attributes that networkx puts after a blank.
    let is_foreign = |word: &String| {
        word.contains(mark) && word.split(mark).all(is_number) || word.ends_with('}')
    };
    let is_doubtful =
        mark == '|' || first.split_rows().all(|row| words(row).iter().any(is_foreign));
    match (first.gives_a_graph(), coherent) {
        (true, None) => (first.separator, None),
        (false, Some(rival)) => (rival.separator, None),
        _ => {
            let rival = coherent.or(rivals.last()).map(|rival| rival.separator);
            // Beside semicolons, commas are decimal.
            (first.separator, rival.filter(|&rival| is_doubtful && rival != Separator::Byte(b',')))
        }
    }
}

/// The first rows, as one separator splits them.
struct Split<'a> {
    separator: Separator,
    rows: Vec<Row<'a>>,
}

impl<'a> Split<'a> {
    fn split_rows(&self) -> impl Iterator<Item = &Row<'a>> {
        self.rows.iter().filter(|row| row.cells.len() > 1)
    }

    fn is_candidate(&self) -> bool {
        let (rows, split) = (&self.rows, self.split_rows().count());
        let below_titles = rows.iter().skip_while(|row| row.cells.len() < 2);
        let unsplit = below_titles.filter(|row| row.cells.len() < 2 && !row.padded).count();
        if split == 0 {
            let is_tab = self.separator == Separator::Byte(b'\t');
            return !is_tab && !rows.is_empty() && rows.iter().all(|row| row.padded);
        } else if split <= unsplit || 4 * split + 8 <= rows.len().min(24) {
            return false;
        }
        let has = |row: &Row, test: fn(&str) -> bool| row.cells.iter().any(|cell| test(cell));
        // Blanks read a table of tabs as well, unless a cell is empty or has a space or `#` in it.
        let needs_tabs = |cell: &str| cell.is_empty() || cell.contains([' ', '#']);
        let has_tab_or_half_a_quote = |cell: &str| {
            let opens_quote = cell.contains(" \"") || cell.contains(",\"");
            cell.contains('\t') || opens_quote && cell.matches('"').count() % 2 == 1
        };
        match self.separator {
            Separator::Byte(b'\t') => self.split_rows().any(|row| has(row, needs_tabs)),
            _ => !self.split_rows().all(|row| has(row, has_tab_or_half_a_quote)),
        }
    }

    /// Whether some name is the source of one arc and the target of another, or the rows are those
    /// of a matrix of 0 and 1.
    fn gives_a_graph(&self) -> bool {
        let arcs = || self.split_rows().filter(|row| has_only_weights(row));
        let sources: HashSet<_> = arcs().map(|row| row.cell(0)).collect();
        let is_of_bits = |row: &Row| {
            row.cells.len() > 3 && row.cells[1..].iter().all(|it| it == "0" || it == "1")
        };
        arcs().any(|row| sources.contains(row.cell(1))) || self.split_rows().all(is_of_bits)
    }
}

/// Whether the first two cells of each row are in quotes or are numbers. Beside a bare name, `'q'`
/// is a name with its quotes, since CSV and networkx write it so.
fn quotes_every_name(document: &Document, rows: &[Row]) -> bool {
    let is_quoted = |cell: &str| {
        let before = &document.text[..document.offset(cell)];
        // A cell with doubled quotes is a copy, which lies outside the text.
        before.len() == document.text.len() || before.ends_with(['"', '\'', '“'])
    };
    let mut cells = rows.iter().flat_map(|row| row.cells.iter().take(2));
    cells.all(|cell| cell.is_empty() || is_number(cell) || is_quoted(cell))
}

/// Fails if `rows` could be split in two ways.
pub(super) fn check_certain(document: &Document, rows: &Rows) -> Result<()> {
    let Some(rival) = rows.rival else { return Ok(()) };
    let first_row = |separator| {
        let sample = Rows::new(document, rows.rest, separator).sample(SAMPLE);
        sample.into_iter().find(|row| row.cells.len() > 1).unwrap_or_default()
    };
    let message = "it is not certain what separates the cells";
    let error = document.error(first_row(rows.separator).text, message);
    Err([rows.separator, rival].into_iter().fold(error, |error, separator| {
        let cells = first_row(separator).cells.join("] [");
        error.offer(Choice::Separator(separator), "cells such as", &format!("[{cells}]"))
    }))
}
