//! `moves`: all that a player faces in one position.

mod turn;
mod writer;

use clap::Args;
use serde::Deserialize;

use super::settings::at_most;
use super::{Command, Session, Settings, Subject};
use crate::base::Result;
use turn::Turn;

#[derive(Args, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Moves {
    /// A position such as "nim(3, 4, 5)", or a graph or graph file with --from
    target: Subject,
    /// Put a token on this vertex of the graph; repeat it for more tokens
    #[arg(long, value_name = "VERTEX", allow_negative_numbers = true)]
    from: Vec<String>,
    /// List at most this many, of which the best is always one; 0 for all [default: 1000]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    #[serde(flatten)]
    settings: Settings,
}

impl Command for Moves {
    fn settings(&self) -> Settings {
        self.settings.clone()
    }

    fn run(&self, session: &mut Session<'_>) -> Result<()> {
        let position = session.target(&self.target, &self.from)?.into_position()?;
        let turn = Turn::of(position, at_most(self.limit.or(Some(1000))), session.solver)?;
        Ok(writer::write(&turn, session.solver.play, session.format, &mut session.output)?)
    }
}
