//! The counterexamples to a claim, written as they come, and the verdict.

use std::io::{self, Write};

use serde::Serialize;

use super::claim::{Check, Counterexample, Tally};
use crate::base::message::{Spelling, setting_to};
use crate::commands::output::Format;
use crate::commands::output::csv::{Sheet, cell};
use crate::commands::output::json::{Document, Json};
use crate::commands::output::variables::{document_at, setting, term_cell};
use crate::commands::output::words::{self, count, shown};
use crate::position::Term;

pub(crate) struct CheckWriter<'a> {
    check: &'a Check,
    job: &'a [Term],
    spelling: Spelling,
    writer: Writer<'a>,
}

enum Writer<'a> {
    Text(&'a mut dyn Write),
    /// The document is begun by the first thing that goes into it.
    Json(Document<'a>, bool),
    Csv(Box<Sheet<'a>>),
}

#[derive(Serialize)]
struct CounterexampleJson<'a> {
    at: Json<&'a [(&'a str, &'a Term)]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    left: Option<Json<&'a Term>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    right: Option<Json<&'a Term>>,
}

/// CSV lists the counterexamples and nothing else.
pub(crate) fn csv_header(check: &Check) -> Vec<&str> {
    [check.family.names(true), check.family.names(false), vec!["left", "right"]].concat()
}

impl<'a> CheckWriter<'a> {
    pub fn new(
        check: &'a Check,
        job: &'a [Term],
        format: Format,
        spelling: Spelling,
        out: &'a mut dyn Write,
    ) -> io::Result<Self> {
        let writer = match format {
            Format::Json => {
                Writer::Json(document_at(&check.family.setting(job, true), out)?, false)
            }
            Format::Csv => Writer::Csv(Box::new(Sheet::new(out))),
            _ => Writer::Text(out),
        };
        Ok(Self { check, job, spelling, writer })
    }

    pub fn add(&mut self, found: &Counterexample<'_>) -> io::Result<()> {
        let family = &self.check.family;
        let at = family.setting(found.at, false);
        let sides = [0, 1].map(|side| found.sides.as_ref().map(|sides| &sides[side]));
        match &mut self.writer {
            Writer::Text(out) => {
                let place = [family.setting(found.at, true), at].concat();
                write!(
                    out,
                    "{}",
                    if place.is_empty() {
                        "False".to_owned()
                    } else {
                        format!("False at {}", setting(&place))
                    }
                )?;
                if let (Some([left, right]), [Some(is), Some(was)]) =
                    (self.check.side_texts(), sides)
                {
                    let mut sides = vec![(left, is), (right, was)];
                    // A literal speaks for itself.
                    sides.retain(|(text, value)| *text != value.to_string());
                    let sides: Vec<_> = sides
                        .iter()
                        .map(|(text, value)| format!("{} is {}", shown(text), shown(value)))
                        .collect();
                    write!(
                        out,
                        "{}{}",
                        if sides.is_empty() { "" } else { ": " },
                        sides.join(", and ")
                    )?;
                }
                writeln!(out)
            }
            Writer::Json(document, is_begun) => {
                if !std::mem::replace(is_begun, true) {
                    document.field("holds", false)?;
                    document.list("counterexamples")?;
                }
                let [left, right] = sides.map(|side| side.map(Json));
                document.item(CounterexampleJson { at: Json(&at), left, right })
            }
            Writer::Csv(sheet) => {
                let at = [true, false].into_iter().flat_map(|swept| family.values(found.at, swept));
                sheet.row(at.map(term_cell).chain(sides.map(|side| cell(side.map(term_cell)))))
            }
        }
    }

    /// `is_whole`: every setting was tried. `is_complete`: everything that was asked for is there.
    pub fn end(self, tally: Tally, is_whole: bool, is_complete: bool) -> io::Result<()> {
        match self.writer {
            Writer::Text(out) => {
                let swept = self.check.family.setting(self.job, true);
                let lead =
                    if swept.is_empty() { String::new() } else { format!("{}: ", setting(&swept)) };
                let cases = count(tally.checked, "case");
                match (tally.failed, is_whole) {
                    (0, true) if tally.checked == 1 => writeln!(out, "{lead}The claim holds."),
                    (0, true) => writeln!(out, "{lead}The claim holds in all {cases}."),
                    (0, false) => writeln!(
                        out,
                        "{lead}No counterexample in the first {cases}. {}",
                        words::STOPPED
                    ),
                    (failed, true) => {
                        writeln!(out, "{lead}The claim fails in {failed} of {cases}.")
                    }
                    (_, false) if is_complete => {
                        let all = (self.spelling)(&setting_to("all", true));
                        writeln!(out, "{lead}That is the first counterexample; `{all}` lists each.")
                    }
                    (failed, false) => writeln!(
                        out,
                        "{lead}The claim fails in {failed} of the first {cases}, and the rest were not tried."
                    ),
                }
            }
            Writer::Json(mut document, is_begun) => {
                if !is_begun {
                    document.known("holds", is_whole.then_some(true))?;
                    document.list("counterexamples")?;
                }
                document.field("checked", tally.checked)?;
                document.end(is_complete)
            }
            Writer::Csv(sheet) => sheet.end(),
        }
    }
}
