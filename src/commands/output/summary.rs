//! Totals in place of rows.

use std::io::{self, Write};

use num_bigint::{BigInt, BigUint};
use serde_json::value::RawValue;

use super::columns::{Align, Columns};
use super::csv::{Sheet, cell};
use super::json::Document;
use super::{Format, words};
use crate::planner::{Labelling, Summary};
use crate::position::Term;

/// Named totals, in the order in which they are shown.
#[derive(Default)]
pub(crate) struct Figures {
    figures: Vec<Figure>,
    counts: Option<Vec<BigUint>>,
    /// Whether they rest on a pattern, if they were allowed to.
    pub is_observed: Option<bool>,
}

struct Figure {
    key: &'static str,
    caption: &'static str,
    number: Option<BigInt>,
}

impl Figures {
    pub fn of_labelling(labelling: &Labelling) -> Self {
        let mut figures = Self::default();
        figures.add_summary(&labelling.summary());
        figures.add("arcs", "moves", Some(labelling.move_count()));
        figures.add("longest_game", "moves in the longest game", labelling.longest_game());
        figures
    }

    pub fn add_summary(&mut self, summary: &Summary) {
        self.add("positions", "positions", Some(summary.positions()));
        self.add("losing", "where the player to move loses", Some(summary.losing()));
        self.add("drawn", "drawn by endless play", Some(summary.drawn));
        self.add("sum", "sum of the finite values", Some(summary.sum()));
        self.add("max", "largest finite value", summary.max);
        self.counts = summary.counts();
    }

    pub fn add(
        &mut self,
        key: &'static str,
        caption: &'static str,
        number: Option<impl Into<BigInt>>,
    ) {
        self.figures.push(Figure { key, caption, number: number.map(Into::into) });
    }

    pub fn keys(&self) -> impl Iterator<Item = &'static str> {
        self.figures.iter().map(|figure| figure.key).chain(self.is_observed.map(|_| "status"))
    }

    /// Writes the figures. `at` is the setting of a sweep, whose CSV header is written elsewhere.
    pub fn write(
        &self,
        at: &[(&str, &Term)],
        is_complete: bool,
        format: Format,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        match format {
            Format::Text | Format::Latex | Format::Bfile if at.is_empty() => {
                self.text(is_complete, out)
            }
            Format::Text | Format::Latex | Format::Bfile => {
                let figures = self.figures.iter().filter_map(|figure| {
                    Some(format!("{} {}", figure.key, figure.number.as_ref()?))
                });
                let stopped = if is_complete { "" } else { " (stopped early)" };
                let observed = if self.is_observed == Some(true) { " (observed)" } else { "" };
                writeln!(
                    out,
                    "{}: {}{observed}{stopped}",
                    super::variables::setting(at),
                    figures.collect::<Vec<_>>().join(", ")
                )
            }
            Format::Json => {
                let mut document = super::variables::document_at(at, out)?;
                self.json(&mut document)?;
                document.end(is_complete)
            }
            Format::Csv => {
                let mut sheet = Sheet::new(out);
                if at.is_empty() {
                    sheet.row(self.keys())?;
                }
                // A partial total would pass for a whole one, so its cell stays empty.
                let numbers = self
                    .figures
                    .iter()
                    .map(|figure| cell(figure.number.as_ref().filter(|_| is_complete)));
                let numbers = numbers.chain(self.is_observed.map(words::status).map(str::to_owned));
                sheet.row(
                    at.iter().map(|(_, value)| super::variables::term_cell(value)).chain(numbers),
                )?;
                sheet.end()
            }
        }
    }

    pub fn json(&self, document: &mut Document<'_>) -> io::Result<()> {
        self.figures.iter().try_for_each(|figure| {
            document.field(figure.key, figure.number.as_ref().map(digits))
        })?;
        document.known(
            "counts",
            self.counts.as_ref().map(|it| Vec::from_iter(it.iter().map(digits))),
        )?;
        document.known("status", self.is_observed.filter(|&it| it).map(words::status))
    }

    fn text(&self, is_complete: bool, out: &mut dyn Write) -> io::Result<()> {
        const MOST_COUNTS: usize = 20;
        let mut columns = Columns::new(out, "", vec![Align::Left, Align::Right]);
        for Figure { key, caption, number } in &self.figures {
            let unknown = if *key == "longest_game" { "endless" } else { "none" };
            columns.row([
                *caption,
                &number.as_ref().map_or(unknown.to_owned(), |number| number.to_string()),
            ])?;
        }
        let counts =
            self.counts.as_deref().filter(|counts| counts.len() <= MOST_COUNTS).unwrap_or_default();
        for (value, count) in counts.iter().enumerate() {
            columns.row([format!("positions of value {value}"), count.to_string()])?;
        }
        let out = columns.end()?;
        if self.is_observed == Some(true) {
            writeln!(out, "{}", words::OBSERVED)?;
        }
        if is_complete { Ok(()) } else { writeln!(out, "{}", words::STOPPED) }
    }
}

/// A whole number of any length, as a JSON number.
fn digits(number: impl ToString) -> Box<RawValue> {
    RawValue::from_string(number.to_string()).expect("digits are JSON")
}
