//! `pattern`: the laws of a family.

mod writer;

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde::Deserialize;

use super::draw::{Medium, Picture};
use super::output::Format;
use super::output::theorem::{ProofFile, explanation};
use super::ranges::{Only, Ranges, for_each_job};
use super::settings::Writes;
use super::{Command, Session, Settings};
use crate::base::message::{message, setting};
use crate::base::{Error, Result};
use crate::laws::pattern::{Law, Recogniser};
use crate::laws::prover::Theorem;
use crate::planner::{FamilyQuery, PatternSearch, Patterns, Solver};
use crate::position::Term;

#[derive(Args, Default, Deserialize)]
#[serde(default)]
pub(crate) struct FindPatterns {
    /// A position with variables, such as "wythoff(a, b)", or a code such as 0.77
    family: String,
    #[command(flatten)]
    #[serde(flatten)]
    ranges: Ranges,
    /// Do no more work than this needs
    #[arg(long, value_name = "WHAT")]
    only: Option<Only>,
    /// Say why each proved law is true
    #[arg(long, conflicts_with = "each")]
    explain: bool,
    /// Write a proof of the laws to this file, for `verify`; or for MONA, if it ends in .mona
    #[arg(long, value_name = "FILE", conflicts_with = "each")]
    proof: Option<PathBuf>,
    /// Draw the automaton in place of the answer [default: by the extension of -o]
    #[arg(long, value_name = "KIND")]
    picture: Option<Kind>,
    #[command(flatten)]
    #[serde(flatten)]
    settings: Settings,
}

#[derive(Clone, Copy, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Svg,
    Png,
    #[value(alias = "gv")]
    Dot,
}

impl Command for FindPatterns {
    fn settings(&self) -> Settings {
        let writes = if self.medium().is_some() { Writes::File } else { Writes::Answer };
        Settings { writes, ..self.settings.clone() }
    }

    fn run(&self, session: &mut Session<'_>) -> Result<()> {
        let outcomes_only = self.only == Some(Only::Outcome);
        let insists_on_values = self.only == Some(Only::Value);
        let request =
            FamilyQuery { outcomes_only, insists_on_values, ..self.ranges.request(&self.family) };
        let mut search = PatternSearch::parse(request, session.solver)?;
        search.wants_proofs = self.explain || self.proof.is_some();
        if let Some(medium) = self.medium() {
            return self.draw(&search, medium, session);
        }
        let (family, format) = (&search.table.family, session.format);
        session.csv_header(family.names(true).into_iter().chain(writer::CSV_HEADER))?;
        for_each_job(family, session, |job, solver, out| {
            self.answer(&search, job, format, solver, out)
        })
    }
}

impl FindPatterns {
    fn answer(
        &self,
        search: &PatternSearch,
        job: &[Term],
        format: Format,
        solver: &mut Solver,
        out: &mut dyn Write,
    ) -> Result<()> {
        let family = &search.table.family;
        let proof =
            self.proof.as_ref().map(|path| ProofFile::open(path, &solver.budget)).transpose()?;
        let (found, ended) = search.run(job, solver);
        let (at, is_complete) = (family.setting(job, true), ended.is_ok());
        // A sweep has a line for each setting, even one that was stopped at once.
        let is_stopped = ended.as_ref().is_err_and(|error| error.is_stop());
        let Some(found) = found.or((is_stopped && family.is_sweep()).then(Default::default)) else {
            return ended;
        };
        let theorems: Vec<&Theorem> =
            writer::strongest(&found).into_iter().filter_map(|it| it.proof.as_ref()).collect();
        let why =
            (self.explain && !theorems.is_empty()).then(|| explanation(&theorems, &solver.budget));
        match format {
            Format::Json => writer::json(&found, &at, why.as_deref(), is_complete, out)?,
            Format::Csv => writer::csv(&found, &at, out)?,
            _ if family.is_sweep() => writer::line(&found, &at, is_complete, out)?,
            _ => {
                writer::text(&found, search.position(), solver.play, is_complete, out)?;
                why.map_or(Ok(()), |lines| writeln!(out, "\n{}", lines.join("\n")))?;
            }
        }
        ended?;
        match proof {
            Some(_) if theorems.is_empty() => Err(unproved("there is no proof to write", &found)),
            Some(file) => file.write(&theorems, solver),
            None => Ok(()),
        }
    }

    /// The kind of picture that is asked for, if need be by the name of the output.
    fn medium(&self) -> Option<Medium> {
        let extension = || self.settings.output.output.as_ref()?.extension()?.to_str();
        Some(match self.picture.or_else(|| Kind::from_str(extension()?, true).ok())? {
            Kind::Svg => Medium::Svg,
            Kind::Png => Medium::Png,
            Kind::Dot => Medium::Dot,
        })
    }

    /// Draws the automaton of the outcomes, or of the values if only those are wanted.
    fn draw(
        &self,
        search: &PatternSearch,
        medium: Medium,
        session: &mut Session<'_>,
    ) -> Result<()> {
        if search.table.family.is_sweep() || search.wants_proofs {
            let help = message![
                "leave out ",
                setting("each"),
                ", ",
                setting("explain"),
                " and ",
                setting("proof")
            ];
            return Err(Error::input("a picture shows one automaton, and nothing else").help(help));
        }
        let found = search.automata(session.solver)?;
        let wanted = if self.only == Some(Only::Value) {
            found.statements.first()
        } else {
            found.statements.last()
        };
        let Some(Law::Automaton(law)) = wanted.map(|statement| &statement.pattern.law) else {
            return Err(unproved("there is no automaton to draw", &found));
        };
        let Recogniser { subject: title, .. } = &**law;
        Picture { medium, title, is_blank: false }.of_automaton(
            law,
            &session.solver.budget,
            &mut session.output,
        )
    }
}

fn unproved(consequence: &str, found: &Patterns) -> Error {
    let obstacle = found.obstacle.as_deref().unwrap_or("no law was proved by automata");
    Error::too_large(format!("{consequence}: {obstacle}"))
}
