//! The catalogue.

use std::io::{self, Write};

use serde::Serialize;

use crate::base::Result;
use crate::base::error::printable;
use crate::base::message::{Spelling, command_on, setting_to};
use crate::commands::output::Format;
use crate::commands::output::csv::Sheet;
use crate::commands::output::json::Document;
use crate::games::{self, Entry};
use crate::rules::{RuleGame, Scope};

/// A game or a graph constructor, as the catalogue shows it.
#[derive(Serialize)]
pub(crate) struct Description {
    pub name: String,
    pub signature: String,
    pub summary: String,
    pub example: String,
    /// The Python of a game that is written as a rule file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// Whether the game comes from one of the user's rule files.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub own: bool,
}

impl From<RuleGame> for Description {
    fn from(game: RuleGame) -> Self {
        let RuleGame { name, signature, summary, example, source } = game;
        Self {
            name,
            signature,
            summary,
            example: example.unwrap_or_default(),
            source: Some(source),
            own: false,
        }
    }
}

impl From<&Entry> for Description {
    fn from(entry: &Entry) -> Self {
        Self {
            name: entry.signature.name.to_owned(),
            signature: entry.signature.to_string(),
            summary: entry.summary.to_owned(),
            example: entry.example.to_owned(),
            source: None,
            own: false,
        }
    }
}

/// The games that `scope` knows, and the graph constructors.
pub(crate) fn catalogue(scope: &Scope) -> Result<[Vec<Description>; 2]> {
    let [mut games, graphs] = [games::GAMES, games::GRAPHS]
        .map(|entries| Vec::from_iter(entries.iter().map(Description::from)));
    games.extend(scope.shipped_games()?.into_iter().map(Description::from));
    let loaded = scope.loaded_games();
    games.retain(|game| loaded.iter().all(|own| own.name != game.name));
    games.extend(loaded.into_iter().map(|game| Description { own: true, ..game.into() }));
    Ok([games, graphs])
}

pub(crate) fn write(
    games: &[Description],
    graphs: &[Description],
    format: Format,
    spelling: Spelling,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Text | Format::Latex | Format::Bfile => text(games, graphs, spelling, out),
        Format::Json => {
            let mut document = Document::new(out);
            document.field("games", games)?;
            document.field("graphs", graphs)?;
            document.end(true)
        }
        Format::Csv => {
            let mut sheet = Sheet::new(out);
            sheet.row(["name", "signature", "summary", "example"])?;
            for Description { name, signature, summary, example, .. } in games.iter().chain(graphs)
            {
                sheet.row([name, signature, summary, example])?;
            }
            sheet.end()
        }
    }
}

fn solving(position: &str, spelling: Spelling) -> String {
    spelling(&command_on("solve", format!("\"{position}\"")))
}

fn one(game: &Description, spelling: Spelling, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}\n    {}", printable(&game.signature), printable(&game.summary))?;
    if !game.example.is_empty() {
        writeln!(out, "\nTry: {}", printable(&solving(&game.example, spelling)))?;
    }
    if let Some(source) = &game.source {
        let rules = spelling(&setting_to("rules", "FILE"));
        writeln!(out, "\nTo change the rules, save these lines in a file and add {rules}:\n")?;
        let mut lines = source.lines().map(|line| line.replace('\t', "    "));
        lines.try_for_each(|line| writeln!(out, "{}", printable(&line)))?;
    }
    Ok(())
}

fn text(
    games: &[Description],
    graphs: &[Description],
    spelling: Spelling,
    out: &mut dyn Write,
) -> io::Result<()> {
    if let ([only], []) | ([], [only]) = (games, graphs) {
        return one(only, spelling, out);
    }
    for (title, entries) in [("Games", games), ("Graphs", graphs)] {
        writeln!(out, "{title}:")?;
        entries.iter().try_for_each(|entry| {
            writeln!(out, "  {}\n      {}", printable(&entry.signature), printable(&entry.summary))
        })?;
        writeln!(out)?;
    }
    writeln!(out, "Arguments after the * are rules, given by name. Add games with +, as in")?;
    writeln!(out, "  {}", solving("nim(3) + take(6, most=3)", spelling))
}
