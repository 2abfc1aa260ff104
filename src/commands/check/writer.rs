//! The counterexamples to a claim, written as they come, and the verdict.

use std::io::{self, Write};

use serde::Serialize;

use super::claim::{Check, Counterexample, Tally};
use crate::base::Budget;
use crate::base::message::{Spelling, setting_to};
use crate::commands::output::Format;
use crate::commands::output::csv::{Sheet, cell};
use crate::commands::output::json::{Document, Json};
use crate::commands::output::theorem::explanation;
use crate::commands::output::variables::{document_at, setting, term_cell};
use crate::commands::output::words::{self, count, shown};
use crate::laws::prover::Theorem;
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

    /// What starts the verdict of a job in a sweep.
    fn lead(&self) -> String {
        let swept = self.check.family.setting(self.job, true);
        if swept.is_empty() { String::new() } else { format!("{}: ", setting(&swept)) }
    }

    pub fn end_proved(
        self,
        theorems: &[Theorem],
        explains: bool,
        budget: &Budget,
    ) -> io::Result<()> {
        let explanation = explains.then(|| explanation(&Vec::from_iter(theorems), budget));
        let lead = self.lead();
        match self.writer {
            Writer::Text(out) => {
                let settings = match theorems {
                    [only]
                        if only.proposition.variables.len()
                            == self.check.family.names(false).len()
                            && !only.proposition.variables.is_empty() =>
                    {
                        format!(" for all {}", shown(only.proposition.settings()))
                    }
                    _ => " in all cases".to_owned(),
                };
                writeln!(out, "{lead}The claim is proved{settings}.")?;
                explanation.map_or(Ok(()), |lines| writeln!(out, "\n{}", lines.join("\n")))
            }
            Writer::Json(mut document, _) => {
                document.field("holds", true)?;
                document.field("status", "proved")?;
                document.list("counterexamples")?;
                document.known("explanation", explanation)?;
                document.end(true)
            }
            Writer::Csv(sheet) => sheet.end(),
        }
    }

    /// Ends a list of counterexamples in ranges that have no end.
    pub fn end_refuted(self, are_first: bool, are_all: bool, wants_list: bool) -> io::Result<()> {
        let lead = self.lead();
        match self.writer {
            Writer::Text(out) => match (are_all, are_first, wants_list) {
                (true, ..) => writeln!(out, "{lead}There is no other counterexample."),
                (_, true, false) => writeln!(out, "{lead}That is the first counterexample."),
                (_, true, true) => writeln!(out, "{lead}Those are the first counterexamples."),
                _ => writeln!(out, "{lead}There may be other counterexamples, and earlier ones."),
            },
            Writer::Json(mut document, _) => {
                document.field("first", are_first)?;
                document.end(are_all || !wants_list)
            }
            Writer::Csv(sheet) => sheet.end(),
        }
    }

    /// The claim holds in so many cases, which are those of `ranges`.
    pub fn end_unproved(
        self,
        checked: u64,
        ranges: Option<&str>,
        obstacle: &str,
    ) -> io::Result<()> {
        let lead = self.lead();
        match (self.writer, ranges) {
            (Writer::Text(out), Some(ranges)) => {
                writeln!(
                    out,
                    "{lead}The claim holds for {}, and is not proved beyond.",
                    shown(ranges)
                )
            }
            (Writer::Text(_), None) => Ok(()),
            (Writer::Json(mut document, _), _) => {
                document.list("counterexamples")?;
                document.field("checked", checked)?;
                document.known("ranges", ranges)?;
                document.field("obstacle", obstacle)?;
                document.end(false)
            }
            (Writer::Csv(sheet), _) => sheet.end(),
        }
    }

    /// `is_whole`: every setting was tried. `is_complete`: everything that was asked for is there.
    pub fn end(self, tally: Tally, is_whole: bool, is_complete: bool) -> io::Result<()> {
        let lead = self.lead();
        match self.writer {
            Writer::Text(out) => {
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
