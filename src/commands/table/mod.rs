//! `table`: the values of a family of positions, as rows or as totals.

mod bfile;
mod grid;
pub(super) mod latex;
mod rows;

use std::io::Write;

use clap::Args;
use serde::Deserialize;

use super::output::Format;
use super::output::summary::Figures;
use super::ranges::{Only, Ranges, for_each_job};
use super::settings::{MisereTheory, Writes, at_most};
use super::{Command, Data, Event, Session, Settings};
use crate::base::Result;
use crate::planner::{Solver, Summary, Table, Totals};
use crate::position::Term;
use crate::rules::{Expression, Role};
use bfile::BFile;
use rows::Ending;

#[derive(Args, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Tabulate {
    /// A position with variables, such as "wythoff(a, b)", or a code such as 0.77
    family: String,
    #[command(flatten)]
    #[serde(flatten)]
    ranges: Ranges,
    /// Keep only the positions that the player to move loses
    #[arg(long)]
    losing: bool,
    /// Give the total of this expression over the rows kept
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true, conflicts_with_all = ["genus", "form"])]
    sum: Option<String>,
    /// Give totals in place of rows
    #[arg(long)]
    summary: bool,
    /// Add a column for how long play lasts if the winner hurries and the loser stalls
    #[arg(long, conflicts_with_all = ["sum", "summary"])]
    remoteness: bool,
    /// Do no more work than this needs
    #[arg(long, value_name = "WHAT", conflicts_with = "summary")]
    only: Option<Only>,
    /// List at most this many rows; 0 for all
    #[arg(long, value_name = "N", conflicts_with_all = ["sum", "summary"])]
    limit: Option<usize>,
    /// Rely on a pattern that is only observed, and say so
    #[arg(long)]
    extrapolate: bool,
    #[command(flatten)]
    #[serde(flatten)]
    theory: MisereTheory,
    #[command(flatten)]
    #[serde(flatten)]
    settings: Settings,
}

impl Command for Tabulate {
    fn settings(&self) -> Settings {
        let writes = if self.is_totalled() { Writes::Answer } else { Writes::Rows };
        Settings { writes, ..self.settings.clone() }
    }

    fn run(&self, session: &mut Session<'_>) -> Result<()> {
        let mut family = self.ranges.family(session.solver)?;
        family.is_open_ended =
            self.limit.is_some_and(|limit| limit > 0) || self.settings.limits.time.is_some();
        let term = self
            .sum
            .as_ref()
            .map(|text| family.compile(session.solver, text, Role::Claim))
            .transpose()?;
        let mut table = Table::parse(session.solver, &self.family, family)?;
        table.losing_only = self.losing;
        table.outcomes_only = self.only == Some(Only::Outcome);
        table.extrapolates = self.extrapolate;
        if self.extrapolate {
            session.solver.extrapolate();
        }

        let format = session.format;
        table.wants_remoteness = self.remoteness;
        table.genus_options = self.theory.genus_options();
        if session.wants_data {
            return self.emit_rows(&table, session);
        }
        table.may_skip_values = self.only.is_none() && !self.summary && format != Format::Bfile;
        if format == Format::Bfile {
            BFile::check(&table)?;
        }
        if table.family.is_sweep() {
            let figures = self.figures(&self.zero());
            let header = if self.is_totalled() {
                figures.keys().collect()
            } else {
                rows::csv_header(&table)
            };
            session.csv_header(table.family.names(true).into_iter().chain(header))?;
        }
        for_each_job(&table.family, session, |job, solver, out| {
            if self.is_totalled() {
                self.write_totals(&table, term.as_ref(), job, format, solver, out)
            } else {
                self.write_rows(&table, job, format, solver, out)
            }
        })
    }
}

impl Tabulate {
    fn is_totalled(&self) -> bool {
        self.summary || self.sum.is_some()
    }

    fn zero(&self) -> Totals {
        let (summary, total) =
            (self.summary.then(Summary::default), self.sum.as_ref().map(|_| 0.into()));
        Totals { summary, total, ..Totals::default() }
    }

    fn figures(&self, totals: &Totals) -> Figures {
        let mut figures = Figures::default();
        figures.is_observed = self.extrapolate.then_some(totals.is_observed);
        totals.summary.iter().for_each(|summary| figures.add_summary(summary));
        totals.total.iter().for_each(|total| figures.add("total", "total", Some(total.clone())));
        figures
    }

    fn write_totals(
        &self,
        table: &Table,
        term: Option<&Expression>,
        job: &[Term],
        format: Format,
        solver: &mut Solver,
        out: &mut dyn Write,
    ) -> Result<()> {
        let mut totals = self.zero();
        let added = table.add_up(job, term, &mut totals, solver);
        if added.as_ref().err().is_none_or(|error| error.is_stop()) {
            self.figures(&totals).write(
                &table.family.setting(job, true),
                added.is_ok(),
                format,
                out,
            )?;
        }
        added
    }

    fn emit_rows(&self, table: &Table, session: &mut Session<'_>) -> Result<()> {
        let (job, limit) = (table.family.unset(), at_most(self.limit) as u64);
        let walked = table.rows(&job, limit, session.solver, &mut |row| {
            (session.emit)(Event::Row(row));
            Ok(())
        });
        let variables = table.family.variables().to_vec();
        let is_complete = matches!(walked, Ok(true));
        session.report.data = Some(Data::Table { variables, is_complete });
        walked.map(drop)
    }

    fn write_rows(
        &self,
        table: &Table,
        job: &[Term],
        format: Format,
        solver: &mut Solver,
        out: &mut dyn Write,
    ) -> Result<()> {
        // Nothing is written before the first row, so that a mistake in the family stands alone.
        let (mut unused, mut writer) = (Some(&mut *out), None);
        let mut is_observed = false;
        let limit = at_most(self.limit) as u64;
        let walked = table.rows(job, limit, solver, &mut |row| {
            is_observed |= row.is_observed;
            if let Some(out) = unused.take() {
                writer = Some(rows::begin(table, job, format, out)?);
            }
            Ok(writer.as_mut().map_or(Ok(()), |writer| writer.row(row))?)
        });
        if let Some(out) =
            unused.filter(|_| walked.as_ref().err().is_none_or(|error| error.is_stop()))
        {
            writer = Some(rows::begin(table, job, format, out)?);
        }
        let ending = match walked {
            Ok(true) => Ending::Whole,
            Ok(false) => Ending::Cut,
            Err(_) => Ending::Stopped,
        };
        let ended = writer.map_or(Ok(()), |writer| writer.end(ending));
        let marked = if is_observed { rows::mark_observed(format, out) } else { Ok(()) };
        walked.and(Ok(ended.and(marked)?))
    }
}
