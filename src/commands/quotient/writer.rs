//! A misère quotient.

use std::io::{self, Write};

use serde::Serialize;

use super::search::{Coverage, Entry, QuotientAnswer};
use crate::commands::output::columns::{Align, Columns};
use crate::commands::output::csv::Sheet;
use crate::commands::output::json::{Json, Text};
use crate::commands::output::variables::{document_at, setting, term_cell};
use crate::commands::output::{Format, words};
use crate::position::{Position, Term};

pub(crate) struct QuotientWriter<'a> {
    pub answer: &'a QuotientAnswer,
    pub variables: &'a [&'a str],
    /// The setting of the swept variables, if there are any.
    pub at: &'a [(&'a str, &'a Term)],
    /// The most entries of the map to list.
    pub limit: usize,
    /// Leaves out the presentation and the map.
    pub is_summary: bool,
    pub is_whole: bool,
}

#[derive(Serialize)]
struct EntryJson<'a> {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    at: Vec<Json<&'a Term>>,
    position: Text<&'a Position>,
    element: String,
    order: usize,
}

/// The names of the columns after those of the swept variables.
pub(crate) fn header<'a>(variables: &[&'a str], is_summary: bool) -> Vec<&'a str> {
    match (is_summary, variables) {
        (true, _) => vec!["order", "losing", "all_heaps", "complete"],
        (false, []) => vec!["position", "element", "outcome", "order"],
        (false, _) => [variables, &["element", "outcome", "order"]].concat(),
    }
}

impl QuotientWriter<'_> {
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Json => self.json(out),
            Format::Csv => self.csv(out),
            _ => self.text(out),
        }
    }

    fn losing(&self) -> Vec<String> {
        let QuotientAnswer { monoid, presentation, .. } = self.answer;
        let losing = presentation.elements().iter().filter(|&&element| monoid.is_losing(element));
        losing.map(|&element| presentation.name(element)).collect()
    }

    fn entries(&self) -> &[Entry] {
        &self.answer.entries[..self.limit.min(self.answer.entries.len())]
    }

    fn is_cut(&self) -> bool {
        !self.is_summary && self.limit < self.answer.entries.len()
    }

    fn holds_for_all_heaps(&self) -> Option<bool> {
        match self.answer.coverage? {
            Coverage::AllHeaps { .. } => Some(true),
            Coverage::FailsAt(_) => Some(false),
            Coverage::UpTo(_) => None,
        }
    }

    fn cells(&self, entry: &Entry) -> Vec<String> {
        let mut cells: Vec<_> = entry.at.iter().map(term_cell).collect();
        cells.extend(entry.at.is_empty().then(|| entry.position.to_string()));
        let outcome = if self.answer.monoid.is_losing(entry.element) { "P" } else { "N" };
        cells.extend([
            self.answer.presentation.name(entry.element),
            outcome.into(),
            entry.order.to_string(),
        ]);
        cells
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let QuotientAnswer { monoid, presentation, coverage, .. } = self.answer;
        let mut document = document_at(self.at, out)?;
        document.field("order", monoid.order())?;
        document.field("losing", self.losing().len())?;
        document.known("all_heaps", self.holds_for_all_heaps())?;
        match *coverage {
            Some(Coverage::AllHeaps { period, .. }) => {
                document.field("period", period.length)?;
                document.field("preperiod", period.start)?;
            }
            Some(Coverage::FailsAt(heap)) => document.field("last_heap", heap - 1)?,
            Some(Coverage::UpTo(heap)) => document.field("last_heap", heap)?,
            None => {}
        }
        if !self.is_summary {
            document.field("generators", Vec::from_iter(presentation.letters()))?;
            document.field("relations", Vec::from_iter(presentation.relations()))?;
            document.field("losing_elements", self.losing())?;
            document.known("variables", (!self.variables.is_empty()).then_some(self.variables))?;
            document.list("map")?;
            for Entry { at, position, element, order, .. } in self.entries() {
                let (at, element) = (at.iter().map(Json).collect(), presentation.name(*element));
                document.item(EntryJson {
                    at,
                    position: Text(position),
                    element,
                    order: *order,
                })?;
            }
        }
        document.end(self.is_whole && !self.is_cut())
    }

    fn csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut sheet = Sheet::new(out);
        if self.at.is_empty() {
            sheet.row(header(self.variables, self.is_summary))?;
        }
        let swept = || self.at.iter().map(|(_, value)| term_cell(value));
        if self.is_summary {
            let counts =
                [self.answer.monoid.order(), self.losing().len()].map(|count| count.to_string());
            let truths = [self.holds_for_all_heaps(), Some(self.is_whole)]
                .map(crate::commands::output::csv::cell);
            sheet.row(swept().chain(counts).chain(truths))?;
        } else {
            self.entries()
                .iter()
                .try_for_each(|entry| sheet.row(swept().chain(self.cells(entry))))?;
        }
        sheet.end()
    }

    fn text(&self, out: &mut dyn Write) -> io::Result<()> {
        let QuotientAnswer { monoid, presentation, entries, .. } = self.answer;
        if !self.at.is_empty() {
            writeln!(out, "{}:", setting(self.at))?;
        }
        let losing = self.losing();
        let (order, count) = (monoid.order(), words::count(losing.len(), "losing element"));
        writeln!(out, "The misère quotient has order {order}, with {count}.")?;
        writeln!(out, "{}", self.extent())?;
        if let Some(last) = entries.last().filter(|_| !self.is_whole) {
            writeln!(
                out,
                "The work was stopped after {}, so this is the last quotient finished.",
                words::shown(&last.position)
            )?;
        }
        if self.is_summary {
            return if self.at.is_empty() { Ok(()) } else { writeln!(out) };
        }
        writeln!(out)?;
        wrapped("Generators:", presentation.letters(), out)?;
        wrapped(
            "Relations:",
            presentation.relations().map(|[word, name]| format!("{word} = {name}")),
            out,
        )?;
        wrapped("Losing:", losing.into_iter(), out)?;
        writeln!(out)?;
        self.map_text(out)?;
        if self.at.is_empty() {
            writeln!(
                out,
                "\nMultiply the elements of the parts of a sum. If the product is losing, the player to move loses."
            )
        } else {
            writeln!(out)
        }
    }

    fn extent(&self) -> String {
        match self.answer.coverage {
            None => {
                "It is verified for every sum of these positions and of those they lead to.".into()
            }
            Some(Coverage::AllHeaps { period, checked }) => format!(
                "It holds for all heaps: the elements have period {} from heap {}, which the heaps up to {checked} prove.",
                period.length, period.start
            ),
            Some(Coverage::FailsAt(heap)) => format!(
                "It is verified for every sum of these heaps, and not for all heaps: heap {heap} makes it larger."
            ),
            Some(Coverage::UpTo(heap)) => format!(
                "It is verified only for every sum of heaps up to {heap}: no period is proved."
            ),
        }
    }

    /// The order is shown only where it grows.
    fn map_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let header = header(self.variables, false);
        let first = if self.variables.is_empty() { Align::Left } else { Align::Right };
        let mut aligns = vec![first; header.len() - 3];
        aligns.extend([Align::Left, Align::Left, Align::Right]);
        let (mut columns, mut order) = (Columns::new(out, "", aligns), 0);
        columns.row(header)?;
        for entry in self.entries() {
            let mut cells = self.cells(entry);
            cells.pop_if(|_| std::mem::replace(&mut order, entry.order) == entry.order);
            columns.row(cells)?;
        }
        let out = columns.end()?;
        if self.is_cut() { writeln!(out, "... and more") } else { Ok(()) }
    }
}

/// A list with commas after its label, broken into lines.
fn wrapped(
    label: &str,
    items: impl Iterator<Item = String>,
    out: &mut dyn Write,
) -> io::Result<()> {
    const INDENT: usize = 11;
    const WIDTH: usize = 100;
    let (mut line, mut items) = (format!("{label:INDENT$}"), items.peekable());
    if items.peek().is_none() {
        line += " none";
    }
    while let Some(item) = items.next() {
        if line.len() > INDENT && line.len() + item.len() + 2 > WIDTH {
            writeln!(out, "{}", std::mem::replace(&mut line, " ".repeat(INDENT)))?;
        }
        line += &format!(" {item}{}", if items.peek().is_some() { "," } else { "" });
    }
    writeln!(out, "{line}")
}
