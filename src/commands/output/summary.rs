//! Totals in place of rows.

use std::io::{self, Write};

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
    counts: Option<Vec<u64>>,
    /// Whether they rest on a pattern, if they were allowed to.
    pub is_observed: Option<bool>,
}

struct Figure {
    key: &'static str,
    caption: &'static str,
    number: Option<i128>,
}

impl Figures {
    pub fn of_labelling(labelling: &Labelling) -> Self {
        let mut figures = Self::default();
        figures.add_summary(&labelling.summary());
        figures.add("arcs", "moves", Some(labelling.move_count() as i128));
        figures.add(
            "longest_game",
            "moves in the longest game",
            labelling.longest_game().map(i128::from),
        );
        figures
    }

    pub fn add_summary(&mut self, summary: &Summary) {
        self.add("positions", "positions", Some(summary.positions.into()));
        self.add("losing", "where the player to move loses", Some(summary.losing.into()));
        self.add("drawn", "drawn by endless play", Some(summary.drawn.into()));
        self.add("sum", "sum of the finite values", Some(summary.sum as i128));
        self.add("max", "largest finite value", summary.max.map(i128::from));
        self.counts = summary.counts().map(<[u64]>::to_vec);
    }

    pub fn add(&mut self, key: &'static str, caption: &'static str, number: Option<i128>) {
        self.figures.push(Figure { key, caption, number });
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
                let figures = self
                    .figures
                    .iter()
                    .filter_map(|figure| Some(format!("{} {}", figure.key, figure.number?)));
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
                let numbers =
                    self.figures.iter().map(|figure| cell(figure.number.filter(|_| is_complete)));
                let numbers = numbers.chain(self.is_observed.map(words::status).map(str::to_owned));
                sheet.row(
                    at.iter().map(|(_, value)| super::variables::term_cell(value)).chain(numbers),
                )?;
                sheet.end()
            }
        }
    }

    pub fn json(&self, document: &mut Document<'_>) -> io::Result<()> {
        self.figures.iter().try_for_each(|figure| document.field(figure.key, figure.number))?;
        document.known("counts", self.counts.as_ref())?;
        document.known("status", self.is_observed.filter(|&it| it).map(words::status))
    }

    fn text(&self, is_complete: bool, out: &mut dyn Write) -> io::Result<()> {
        const MOST_COUNTS: usize = 20;
        let mut columns = Columns::new(out, "", vec![Align::Left, Align::Right]);
        for Figure { key, caption, number } in &self.figures {
            let unknown = if *key == "longest_game" { "endless" } else { "none" };
            columns
                .row([*caption, &number.map_or(unknown.to_owned(), |number| number.to_string())])?;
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
