//! `solve`: who wins a position, and how; or every position of a game, labelled.

pub(crate) mod answer;
mod batch;
mod explain;
mod explanation;
mod listing;

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde::Deserialize;

use super::output::csv::Sheet;
use super::output::json::Document;
use super::output::summary::Figures;
use super::output::{Format, Output, words};
use super::settings::{MisereTheory, at_most};
use super::{Command, Data, Session, Settings, Subject, verify};
use crate::base::message::{message, setting, setting_to};
use crate::base::{Error, ErrorKind, Result};
use crate::planner::{Findings, Labelling, Need, Target};
use crate::position::Position;
use explain::Explanation;
use listing::Listing;

#[derive(Args, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Solve {
    /// A position such as "nim(3, 4, 5)", a graph, a graph file, or - for a graph on standard input
    #[arg(required_unless_present = "batch")]
    pub target: Option<Subject>,
    /// Put a token on this vertex of the graph; repeat it for more tokens
    #[arg(long, value_name = "VERTEX", allow_negative_numbers = true)]
    from: Vec<String>,
    /// Label every position that can be reached
    #[arg(long, conflicts_with_all = ["genus", "form"])]
    all: bool,
    /// Give totals over every position that can be reached
    #[arg(long, conflicts_with = "explain")]
    summary: bool,
    /// Do no more work than this needs
    #[arg(long, value_name = "WHAT", conflicts_with = "explain")]
    only: Option<Only>,
    /// Find how long play lasts even in a large game or a sum, by listing it
    #[arg(long, conflicts_with_all = ["all", "summary", "batch", "extrapolate"])]
    remoteness: bool,
    /// Show the working
    #[arg(long)]
    explain: bool,
    /// List at most this many; 0 for all [default: 100 winning moves, and all positions]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Solve one position a line from this file, or from standard input for -
    #[arg(long, value_name = "FILE", conflicts_with_all = ["target", "from", "all", "summary", "explain"])]
    batch: Option<PathBuf>,
    /// Rely on a pattern that is only observed, and say so
    #[arg(long, conflicts_with_all = ["all", "summary", "explain"])]
    extrapolate: bool,
    /// Write a proof of the answer to this file, for `verify` to check
    #[arg(long, value_name = "FILE", conflicts_with_all = ["all", "summary", "batch", "extrapolate", "misere"])]
    proof: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    theory: MisereTheory,
    #[command(flatten)]
    #[serde(flatten)]
    settings: Settings,
}

#[derive(Clone, Copy, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Only {
    Outcome,
    Value,
    Move,
}

impl Command for Solve {
    fn settings(&self) -> Settings {
        self.settings.clone()
    }

    fn run(&self, session: &mut Session<'_>) -> Result<()> {
        session.solver.move_limit = self.limit.map(|_| at_most(self.limit));
        if self.extrapolate {
            session.solver.extrapolate();
        }
        let target = match (&self.target, &self.batch) {
            (Some(target), _) => target,
            (_, Some(file)) => {
                return batch::run(file, self.need(), self.theory.genus_options(), session);
            }
            _ => return Err(Error::input("the request has no `target`")),
        };
        match session.target(target, &self.from)? {
            Target::Position(position) if !self.all && !self.summary => {
                self.answer(position, session)
            }
            _ if self.theory.genus_options().any() => {
                Err(Error::input("a genus or a form belongs to one position, and this is a graph")
                    .help(message!["put a token on it with ", setting("from")]))
            }
            _ if self.proof.is_some() => {
                Err(Error::input("a proof is about one position, and this is a graph")
                    .help("write `token(graph('FILE'), 'VERTEX')`"))
            }
            target => self.label(&target, session),
        }
    }
}

impl Solve {
    fn need(&self) -> Need {
        match self.only {
            Some(Only::Outcome) => Need::Outcome,
            Some(Only::Value) => Need::Value,
            Some(Only::Move) => Need::Move,
            None => Need::All,
        }
    }

    fn answer(&self, position: Position, session: &mut Session<'_>) -> Result<()> {
        let proof_file = self.proof.as_ref().map(|path| {
            verify::check_provable(session.solver, &position)?;
            Output::open(path, "the proof", &session.solver.budget)
        });
        let proof_file = proof_file.transpose()?;
        // A proof is read from what the search remembers.
        session.solver.planner.allow_laws(proof_file.is_none());
        let mut findings = Findings::new(position, session.solver.play);
        let judged = session.solver.find_verdict(&mut findings, self.need()).and_then(|()| {
            findings.genus_and_form.find(
                &findings.position,
                self.theory.genus_options(),
                session.solver,
            )
        });
        if judged.as_ref().is_err_and(|error| !error.is_stop()) {
            return judged;
        }
        let judged = judged.map_err(|error| self.offer_extrapolation(error, &findings.position));
        session.pass_on_notes();
        // The moves can take much longer, so text gives the verdict as soon as it is known.
        if session.format == Format::Text && findings.outcome.is_some() {
            answer::verdict_text(&findings, &mut session.output)?;
            session.output.flush()?;
        }
        let Session { solver, output, .. } = session;
        let judged = judged.and_then(|()| {
            let Some(mut file) = proof_file else { return Ok(()) };
            verify::prove(solver, &findings)?.write(&mut file)?;
            file.commit()
        });
        let found = judged.and_then(|()| {
            solver.find_moves(&mut findings, self.need(), true)?;
            if self.remoteness { solver.insist_on_remoteness(&mut findings) } else { Ok(()) }
        });
        let explained = found.and_then(|()| {
            self.explain.then(|| Explanation::of(&findings.position, solver)).transpose()
        });
        let explanation = explained.as_ref().ok().and_then(Option::as_ref);
        let overtime = &mut solver.budget.overtime();
        match session.format {
            Format::Text | Format::Latex | Format::Bfile => {
                answer::moves_text(&findings, overtime, session.spelling, output)?;
                explanation
                    .map_or(Ok(()), |working| explanation::text(working, findings.play, output))?;
                if (explained.is_err() || overtime.result().is_err()) && output.has_text() {
                    writeln!(output, "\n{}", words::STOPPED)?;
                }
            }
            Format::Json => {
                let mut document = Document::new(output);
                let is_whole = answer::json(&findings, overtime, &mut document)?;
                explanation.map_or(Ok(()), |working| explanation::json(working, &mut document))?;
                document.end(is_whole && explained.is_ok())?;
            }
            Format::Csv => {
                let mut sheet = Sheet::new(output);
                sheet.row(answer::csv_header(self.extrapolate, self.theory.genus_options()))?;
                answer::csv(&findings, &mut sheet)?;
                sheet.end()?;
            }
        }
        session.report.data = session.wants_data.then(|| Data::Position(findings.into()));
        explained.and(overtime.result())
    }

    /// More time is no help to a position with a huge number in it, but a pattern may be.
    fn offer_extrapolation(&self, error: Error, position: &Position) -> Error {
        const HUGE_DIGITS: usize = 10;
        let text = position.to_string();
        let mut numbers = text.split(|letter: char| !letter.is_ascii_digit());
        let is_limit = error.kind() != ErrorKind::Interrupted;
        if is_limit && !self.extrapolate && numbers.any(|number| number.len() >= HUGE_DIGITS) {
            return error.note(message![
                setting_to("extrapolate", true),
                " may answer from a pattern in smaller positions"
            ]);
        }
        error
    }

    fn label(&self, target: &Target, session: &mut Session<'_>) -> Result<()> {
        let Session { solver, output, format, .. } = session;
        let labelling = if self.summary || matches!(self.only, Some(Only::Outcome | Only::Value)) {
            Labelling::without_remoteness(target, solver)?
        } else {
            Labelling::of(target, solver)?
        };
        if self.summary {
            return Ok(Figures::of_labelling(&labelling).write(&[], true, *format, output)?);
        }
        if session.wants_data {
            session.report.data = Some(Data::Labelling(labelling.into()));
            return Ok(());
        }
        let limit = at_most(self.limit);
        Listing { labelling: &labelling, limit, explain: self.explain, budget: &solver.budget }
            .write(*format, output)
    }
}
