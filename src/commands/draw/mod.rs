//! `draw`: a picture of a game graph, a plot of a family, or a page that plays a game.

mod excerpt;
pub(crate) mod page;
mod picture;
mod playbook;
mod samples;

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde::Deserialize;

use super::settings::SolverSettings;
use super::{Command, Session, Settings, Subject};
use crate::base::message::{message, setting, setting_to};
use crate::base::{Error, Result};
use crate::planner::{Family, Table, Target};
pub(super) use picture::{Medium, Picture};

#[derive(Args, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Draw {
    /// A position, a graph, a graph file or - as for solve; or a position with variables
    target: Subject,
    /// The range of each variable, ends included: n=0..1000, or a=0..50 b=0..50
    #[arg(value_name = "RANGE")]
    ranges: Vec<String>,
    /// Write the picture to this file: .svg, .png, .dot, .tex, or .html for a page that plays the game
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The kind of file [default: by the extension of -o, or svg]
    #[arg(long, alias = "to")]
    #[serde(alias = "to")]
    format: Option<Kind>,
    /// Leave the answers off, for a worksheet
    #[arg(long)]
    blank: bool,
    /// Plot only who wins: a map of the positions that the player to move loses
    #[arg(long)]
    losing: bool,
    /// Keep only the settings for which this holds
    #[arg(long, value_name = "CLAIM", allow_hyphen_values = true)]
    r#where: Vec<String>,
    /// Put a token on this vertex of the graph; repeat it for more tokens
    #[arg(long, value_name = "VERTEX", allow_negative_numbers = true, conflicts_with = "ranges")]
    from: Vec<String>,
    /// The title [default: the position]
    #[arg(long)]
    title: Option<String>,
    /// How a page opens, written as in a link to it: "lang=es&opponent=friend"
    #[arg(long, value_name = "SETTINGS")]
    preset: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    settings: SolverSettings,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Svg,
    Png,
    #[value(alias = "gv")]
    Dot,
    #[value(aliases = ["tikz", "latex"])]
    Tex,
    #[value(alias = "htm")]
    Html,
}

impl Command for Draw {
    fn settings(&self) -> Settings {
        self.settings.writing(self.output.clone())
    }

    fn run(&self, session: &mut Session<'_>) -> Result<()> {
        if self.ranges.is_empty() && (self.losing || !self.r#where.is_empty()) {
            let help = message![setting("losing"), " and ", setting("where"), " go with ranges"];
            return Err(Error::input("only a family can be plotted").help(help));
        }
        let medium = match self.kind(session.output.is_terminal())? {
            Kind::Svg => Medium::Svg,
            Kind::Png => Medium::Png,
            Kind::Dot => Medium::Dot,
            Kind::Tex => Medium::Tikz,
            Kind::Html => return self.write_page(session),
        };
        let typed = self.target.name().to_string_lossy();
        let title = self.title.as_deref().unwrap_or(&typed);
        let mut picture = Picture { medium, title, is_blank: self.blank };
        let notes = if self.ranges.is_empty() {
            let target = session.target(&self.target, &self.from)?;
            if matches!(target, Target::Graph(_)) && title == "-" {
                picture.title = "graph";
            }
            picture.of_target(&target, session.solver, &mut session.output)?
        } else {
            let family = Family::parse(session.solver, &self.ranges, &self.r#where, &[])?;
            let mut table = Table::parse(session.solver, &typed, family)?;
            table.outcomes_only = self.losing;
            picture.of_family(&table, session.solver, &mut session.output)?
        };
        notes.into_iter().for_each(|note| session.note(note));
        Ok(())
    }
}

impl Draw {
    fn write_page(&self, session: &mut Session<'_>) -> Result<()> {
        if !self.ranges.is_empty() {
            return Err(Error::input("a page plays one position, and this is a family")
                .help("write a number in place of each variable"));
        }
        let start = session.target(&self.target, &self.from)?.into_position()?;
        let Session { solver, output, .. } = session;
        let (title, preset) = (self.title.as_deref(), self.preset.as_deref());
        let presentation = page::Presentation { title, is_blank: self.blank, preset };
        page::standalone(&start, &presentation, solver, output)
    }

    fn kind(&self, is_terminal: bool) -> Result<Kind> {
        let Some(file) = self.output.as_ref().filter(|file| file.as_os_str() != "-") else {
            if is_terminal && matches!(self.format, None | Some(Kind::Png)) {
                return Err(Error::input("a picture needs a file")
                    .help(message!["add ", setting_to("output", "picture.svg")]));
            }
            return Ok(self.format.unwrap_or(Kind::Svg));
        };
        let by_extension = || Kind::from_str(file.extension()?.to_str()?, true).ok();
        self.format.or_else(by_extension).ok_or_else(|| {
            Error::input(format!("`{}` names no kind of picture", file.display())).help(message![
                "end the name in .svg, .png, .dot, .tex or .html, or give ",
                setting("format")
            ])
        })
    }
}
