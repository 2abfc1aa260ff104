//! `check`: whether a claim holds over ranges.

mod claim;
mod writer;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use clap::Args;
use serde::Deserialize;

use super::ranges::{Ranges, for_each_job};
use super::settings::at_most;
use super::{Command, Session, Settings};
use crate::base::Result;
use claim::{Check, Tally};
use writer::{CheckWriter, csv_header};

#[derive(Args, Default, Deserialize)]
#[serde(default)]
pub(crate) struct CheckClaim {
    /// A Python condition, such as "value(nim(a, b)) == a ^ b"; it may use value, outcome and losing
    claim: String,
    #[command(flatten)]
    #[serde(flatten)]
    ranges: Ranges,
    /// List every counterexample, not only the first
    #[arg(long)]
    all: bool,
    /// List at most this many counterexamples; 0 for all
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    #[serde(flatten)]
    settings: Settings,
}

impl Command for CheckClaim {
    fn settings(&self) -> Settings {
        self.settings.clone()
    }

    fn run(&self, session: &mut Session<'_>) -> Result<()> {
        let mut family = self.ranges.family(session.solver)?;
        family.is_open_ended = self.settings.limits.time.is_some();
        let check = Check::parse(session.solver, &self.claim, family)?;
        let (format, spelling) = (session.format, session.spelling);
        session.csv_header(csv_header(&check))?;
        let wants_list = self.all || self.limit.is_some();
        let limit = if wants_list { at_most(self.limit) } else { 1 };
        let is_refuted = AtomicBool::new(false);
        let checked = for_each_job(&check.family, session, |job, solver, out| {
            let (mut writer, mut tally) =
                (CheckWriter::new(&check, job, format, spelling, out)?, Tally::default());
            let ran = check
                .run(job, limit as u64, &mut tally, solver, &mut |found| Ok(writer.add(&found)?));
            is_refuted.fetch_or(tally.failed > 0, Relaxed);
            if ran.as_ref().err().is_none_or(|error| error.is_stop() || tally.failed > 0) {
                let is_whole = matches!(ran, Ok(true));
                writer.end(tally, is_whole, is_whole || ran.is_ok() && !wants_list)?;
            }
            ran.map(drop)
        });
        session.report.is_refuted = is_refuted.into_inner();
        checked
    }
}
