//! `verify`: whether a proof is sound.

mod proofs;
mod writer;

use std::path::PathBuf;

use clap::Args;
use serde::Deserialize;

use super::settings::{Limits, OutputSettings, ReadSettings, RuleFiles};
use super::{Command, Session, Settings};
use crate::base::Result;
use proofs::Verification;
pub(super) use proofs::{check_provable, prove};

#[derive(Args, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Verify {
    /// A file written with --proof, by solve, check or pattern
    #[arg(value_name = "FILE")]
    file: PathBuf,
    #[command(flatten)]
    #[serde(flatten)]
    files: RuleFiles,
    #[command(flatten)]
    #[serde(flatten)]
    output: OutputSettings,
    #[command(flatten)]
    #[serde(flatten)]
    reading: ReadSettings,
    #[command(flatten)]
    #[serde(flatten)]
    limits: Limits,
}

impl Command for Verify {
    fn settings(&self) -> Settings {
        let (output, reading, limits) =
            (self.output.clone(), self.reading.clone(), self.limits.clone());
        Settings { game: self.files.clone().into(), output, reading, limits, ..Settings::default() }
    }

    fn run(&self, session: &mut Session<'_>) -> Result<()> {
        let verification = proofs::verify(session.solver, &self.file)?;
        session.report.is_refuted = matches!(verification, Verification::Invalid { .. });
        Ok(writer::write(&verification, session.format, &mut session.output)?)
    }
}
