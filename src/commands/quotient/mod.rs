//! `quotient`: the misère quotient of a position or a family.

mod search;
mod writer;

use std::time::Duration;

use clap::Args;
use serde::Deserialize;

use super::ranges::{Ranges, for_each_job};
use super::settings::at_most;
use super::{Command, Session, Settings};
use crate::base::Result;
use search::QuotientSearch;
use writer::{QuotientWriter, header};

#[derive(Args, Default, Deserialize)]
#[serde(default)]
pub(crate) struct FindQuotient {
    /// A position such as "notakto()", one with variables such as "kayles(n)", or a code such as 0.77
    family: String,
    #[command(flatten)]
    #[serde(flatten)]
    ranges: Ranges,
    /// Give only the order, the number of losing elements and for which heaps they hold
    #[arg(long)]
    summary: bool,
    /// List the elements of at most this many positions; 0 for all
    #[arg(long, value_name = "N", conflicts_with = "summary")]
    limit: Option<usize>,
    #[command(flatten)]
    #[serde(flatten)]
    settings: Settings,
}

/// How long a range with no end is followed, if no time limit is set.
const DEFAULT_TIME: Duration = Duration::from_secs(10);

impl Command for FindQuotient {
    fn settings(&self) -> Settings {
        self.settings.clone()
    }

    fn run(&self, session: &mut Session<'_>) -> Result<()> {
        let search = QuotientSearch::parse(self.ranges.request(&self.family), session.solver)?;
        if search.is_endless && !session.solver.budget.is_timed() {
            session.solver.budget = session.solver.budget.clone().with_time(DEFAULT_TIME);
        }
        let (family, format) = (&search.family, session.format);
        let variables = &family.names(false);
        if family.is_sweep() {
            session.csv_header(
                family.names(true).into_iter().chain(header(variables, self.summary)),
            )?;
        }
        for_each_job(family, session, |job, solver, out| {
            let (answer, ended) = search.run(job, solver);
            if let Some(answer) = &answer {
                let (at, limit) = (&family.setting(job, true), at_most(self.limit));
                QuotientWriter {
                    answer,
                    variables,
                    at,
                    limit,
                    is_summary: self.summary,
                    is_whole: ended.is_ok(),
                }
                .write(format, out)?;
            }
            ended
        })
    }
}
