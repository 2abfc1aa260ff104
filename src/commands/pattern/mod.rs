//! `pattern`: the laws of a family.

mod writer;

use clap::Args;
use serde::Deserialize;

use super::output::Format;
use super::ranges::{Only, Ranges, for_each_job};
use super::{Command, Session, Settings};
use crate::base::Result;
use crate::planner::{FamilyQuery, PatternSearch};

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
    #[command(flatten)]
    #[serde(flatten)]
    settings: Settings,
}

impl Command for FindPatterns {
    fn settings(&self) -> Settings {
        self.settings.clone()
    }

    fn run(&self, session: &mut Session<'_>) -> Result<()> {
        let outcomes_only = self.only == Some(Only::Outcome);
        let insists_on_values = self.only == Some(Only::Value);
        let request =
            FamilyQuery { outcomes_only, insists_on_values, ..self.ranges.request(&self.family) };
        let search = PatternSearch::parse(request, session.solver)?;
        let (family, format) = (&search.table.family, session.format);
        session.csv_header(family.names(true).into_iter().chain(writer::CSV_HEADER))?;
        for_each_job(family, session, |job, solver, out| {
            let (found, ended) = search.run(job, solver);
            let (at, is_complete) = (family.setting(job, true), ended.is_ok());
            // A sweep has a line for each setting, even one that was stopped at once.
            let is_stopped = ended.as_ref().is_err_and(|error| error.is_stop());
            let Some(found) = found.or((is_stopped && family.is_sweep()).then(Default::default))
            else {
                return ended;
            };
            match format {
                Format::Json => writer::json(&found, &at, is_complete, out)?,
                Format::Csv => writer::csv(&found, &at, out)?,
                _ if family.is_sweep() => writer::line(&found, &at, is_complete, out)?,
                _ => writer::text(&found, search.position(), solver.play, is_complete, out)?,
            }
            ended
        })
    }
}
