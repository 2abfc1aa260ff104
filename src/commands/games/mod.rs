//! `games`: the catalogue.

pub(super) mod listing;

use clap::Args;
use serde::Deserialize;

use super::settings::{GameSettings, OutputSettings};
use super::{Command, Session, Settings};
use crate::base::{Error, Result};

#[derive(Args, Default, Deserialize)]
#[command(mut_arg("misere", |flag| flag.hide(true)))]
#[serde(default)]
pub(crate) struct ListGames {
    /// Show only this game, with its source if it is a rule file
    name: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    game: GameSettings,
    #[command(flatten)]
    #[serde(flatten)]
    output: OutputSettings,
}

impl Command for ListGames {
    fn settings(&self) -> Settings {
        Settings { game: self.game.clone(), output: self.output.clone(), ..Settings::default() }
    }

    fn run(&self, session: &mut Session<'_>) -> Result<()> {
        let mut lists = listing::catalogue(&session.solver.scope)?;
        if let Some(name) = &self.name {
            let names = || lists.iter().flatten().map(|entry| &entry.name);
            if names().all(|known| known != name) {
                return Err(
                    Error::input(format!("there is no game `{name}`")).suggest(name, names())
                );
            }
            lists.iter_mut().for_each(|list| list.retain(|entry| entry.name == *name));
        }
        Ok(listing::write(
            &lists[0],
            &lists[1],
            session.format,
            session.spelling,
            &mut session.output,
        )?)
    }
}
