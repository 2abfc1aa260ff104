//! `check`: whether a claim holds over ranges.

mod claim;
mod endless;
mod writer;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use clap::Args;
use serde::Deserialize;

use super::output::theorem::ProofFile;
use super::ranges::{Ranges, for_each_job};
use super::settings::at_most;
use super::{Command, Session, Settings};
use crate::base::{Error, Result};
use crate::planner::{Family, FamilyQuery, Region, Solver};
use crate::position::Term;
use claim::{Check, Tally};
use endless::{Ending, Endless};
use writer::{CheckWriter, csv_header};

#[derive(Args, Default, Deserialize)]
#[serde(default)]
pub(crate) struct CheckClaim {
    /// A Python condition, such as "value(nim(a, b)) == a ^ b"; it may use value, outcome and losing. With a range such as a=0.. it is proved for all a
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
    /// Prove the claim, and say why it is true
    #[arg(long)]
    explain: bool,
    /// Prove the claim, and write the proof to this file, for `verify`; or for MONA, if it ends in .mona
    #[arg(long, value_name = "FILE", conflicts_with = "each")]
    proof: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    settings: Settings,
}

impl Command for CheckClaim {
    fn settings(&self) -> Settings {
        self.settings.clone()
    }

    fn run(&self, session: &mut Session<'_>) -> Result<()> {
        let FamilyQuery { ranges, filters, .. } = self.ranges.request("");
        let region = Region::parse(session.solver, &ranges, &filters)?;
        let is_timed = self.settings.limits.time.is_some();
        let check = self.check(&region.cut_to(u64::MAX), is_timed, session.solver)?;
        let proof = self
            .proof
            .as_ref()
            .map(|path| ProofFile::open(path, &session.solver.budget))
            .transpose()?;
        let (format, spelling) = (session.format, session.spelling);
        session.csv_header(csv_header(&check))?;
        let (is_refuted, proved) = (AtomicBool::new(false), Mutex::new(Vec::new()));
        let checked = for_each_job(&check.family, session, |job, solver, out| {
            let needs_proof = self.explain || self.proof.is_some();
            if needs_proof || region.is_vast(job, solver) {
                let endless = Endless {
                    request: self,
                    region: &region,
                    check: &check,
                    job,
                    format,
                    spelling,
                };
                match endless.run(solver, out)? {
                    Ending::Proved(theorems) => {
                        *proved.lock().unwrap_or_else(PoisonError::into_inner) = theorems;
                        return Ok(());
                    }
                    Ending::Refuted => {
                        is_refuted.store(true, Relaxed);
                        return Ok(());
                    }
                    Ending::FailsEarly => {}
                    Ending::Unproved(obstacle) if self.proof.is_some() => {
                        return Err(Error::too_large(format!(
                            "the claim is not proved: {obstacle}"
                        )));
                    }
                    Ending::Unproved(obstacle) => {
                        solver.note(format!("each case is tried, for want of a proof: {obstacle}"))
                    }
                }
            }
            let writer = CheckWriter::new(&check, job, format, spelling, out)?;
            self.walk(&check, job, writer, &is_refuted, solver)
        });
        session.report.is_refuted = is_refuted.into_inner();
        let theorems = proved.into_inner().unwrap_or_else(PoisonError::into_inner);
        match proof.filter(|_| !theorems.is_empty()) {
            Some(file) => {
                checked.and_then(|()| file.write(&Vec::from_iter(&theorems), session.solver))
            }
            None => checked,
        }
    }
}

impl CheckClaim {
    fn wants_list(&self) -> bool {
        self.all || self.limit.is_some()
    }

    fn most_listed(&self) -> usize {
        if self.wants_list() { at_most(self.limit) } else { 1 }
    }

    /// The claim over `ranges`, in place of those that were given.
    fn check(&self, ranges: &[String], is_timed: bool, solver: &Solver) -> Result<Check> {
        let FamilyQuery { filters, swept, .. } = self.ranges.request("");
        let mut family = Family::parse(solver, ranges, &filters, &swept)?;
        family.is_open_ended = is_timed;
        Check::parse(solver, &self.claim, family)
    }

    /// Tries each setting of `job`.
    fn walk(
        &self,
        check: &Check,
        job: &[Term],
        mut writer: CheckWriter<'_>,
        is_refuted: &AtomicBool,
        solver: &mut Solver,
    ) -> Result<()> {
        let (limit, mut tally) = (self.most_listed() as u64, Tally::default());
        let ran = check.run(job, limit, &mut tally, solver, &mut |found| Ok(writer.add(&found)?));
        if ran.is_ok() && tally.checked == 0 && !check.family.is_sweep() {
            return Err(Check::nothing_to_check());
        }
        is_refuted.fetch_or(tally.failed > 0, Relaxed);
        if ran.as_ref().err().is_none_or(|error| error.is_stop() || tally.failed > 0) {
            let is_whole = matches!(ran, Ok(true));
            writer.end(tally, is_whole, is_whole || ran.is_ok() && !self.wants_list())?;
        }
        ran.map(drop)
    }
}
