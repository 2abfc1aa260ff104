//! The two counts, as text, JSON or CSV.

use std::io::{self, Write};

use num_bigint::BigUint;
use serde_json::value::RawValue;

use crate::base::Play;
use crate::commands::output::csv::Sheet;
use crate::commands::output::variables::{document_at, setting, term_cell};
use crate::commands::output::{Format, words};
use crate::laws::count::{Counts, Selection};
use crate::position::Term;

pub(super) struct Answer {
    pub counts: Counts,
    pub members: BigUint,
    pub selection: Selection,
    pub modulus: Option<u128>,
    pub play: Play,
    /// Whether it rests on a pattern, if it was allowed to.
    pub is_observed: Option<bool>,
}

/// The columns after those of the swept variables.
pub(super) fn header<'a>(has_status: bool) -> impl Iterator<Item = &'a str> {
    ["losing", "winning"].into_iter().chain(has_status.then_some("status"))
}

impl Answer {
    /// `at` is the setting of a sweep, whose CSV header is written elsewhere.
    pub fn write(
        &self,
        at: &[(&str, &Term)],
        format: Format,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let [losing, winning] = [&self.counts.losing, &self.counts.winning].map(BigUint::to_string);
        let is_observed = self.is_observed == Some(true);
        match format {
            Format::Json => {
                let mut document = document_at(at, out)?;
                document.field("losing", RawValue::from_string(losing)?)?;
                document.field("winning", RawValue::from_string(winning)?)?;
                document.known("status", is_observed.then_some(words::status(true)))?;
                document.end(true)
            }
            Format::Csv => {
                let mut sheet = Sheet::new(out);
                if at.is_empty() {
                    sheet.row(header(self.is_observed.is_some()))?;
                }
                let status = self.is_observed.map(words::status).map(str::to_owned);
                let at = at.iter().map(|(_, value)| term_cell(value));
                sheet.row(at.chain([losing, winning]).chain(status))?;
                sheet.end()
            }
            _ if at.is_empty() => {
                writeln!(out, "{}  ({})\n", self.heading(), words::convention(self.play))?;
                writeln!(out, "The player to move loses: {losing}")?;
                writeln!(out, "The player to move wins:  {winning}")?;
                if is_observed { writeln!(out, "{}", words::OBSERVED) } else { Ok(()) }
            }
            _ => {
                let observed = if is_observed { " (observed)" } else { "" };
                writeln!(out, "{}: losing {losing}, winning {winning}{observed}", setting(at))
            }
        }
    }

    fn heading(&self) -> String {
        let Selection { parts, is_ordered, is_distinct } = self.selection;
        format!(
            "{} sums of {parts} out of {}, {} repeats{}",
            if is_ordered { "Ordered" } else { "Unordered" },
            words::count(&self.members, "position"),
            if is_distinct { "without" } else { "with" },
            self.modulus.map_or(String::new(), |modulus| format!(", modulo {modulus}")),
        )
    }
}

/// Keeps the place in a sweep of an answer that reached a limit.
pub(super) fn write_stopped(
    at: &[(&str, &Term)],
    has_status: bool,
    format: Format,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Json => document_at(at, out)?.end(false),
        Format::Csv => {
            let mut sheet = Sheet::new(out);
            let at = at.iter().map(|(_, value)| term_cell(value));
            sheet.row(at.chain(header(has_status).map(|_| String::new())))?;
            sheet.end()
        }
        _ => writeln!(out, "{}: stopped early", setting(at)),
    }
}
