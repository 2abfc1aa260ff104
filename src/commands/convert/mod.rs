//! `convert`: a graph, or the graph of a game, as a file.

mod export;

use std::path::{Path, PathBuf};

use clap::Args;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Deserialize;

use super::settings::{SolverSettings, graph_format};
use super::{Command, Session, Settings, Subject};
use crate::base::message::{command, message, setting};
use crate::base::{Error, Result};
use crate::graph::Format;

#[derive(Args, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Convert {
    /// A position, a graph, a graph file, or - for a graph on standard input
    target: Subject,
    /// Write the graph to this file; .gz after its extension packs it
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The format; cnf is the kernel problem, for a SAT solver [default: by the extension of -o]
    #[arg(long, alias = "format", value_name = "FORMAT", value_parser = graph_format(Format::all()))]
    #[serde(alias = "format")]
    to: Option<Format>,
    /// The same as --to json
    #[arg(long, conflicts_with = "to")]
    json: bool,
    /// Put a token on this vertex of the graph; repeat it for more tokens
    #[arg(long, value_name = "VERTEX", allow_negative_numbers = true)]
    from: Vec<String>,
    #[command(flatten)]
    #[serde(flatten)]
    settings: SolverSettings,
}

impl Command for Convert {
    fn settings(&self) -> Settings {
        self.settings.writing(self.output.clone())
    }

    fn run(&self, session: &mut Session<'_>) -> Result<()> {
        let file = self.output.as_deref().unwrap_or(Path::new(""));
        let is_packed =
            file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
        let format = self.format(&if is_packed { file.with_extension("") } else { file.into() })?;
        let target = session.target(&self.target, &self.from)?;
        let Session { solver, output, .. } = session;
        if !is_packed {
            return export::export(solver, &target, format, output);
        }
        let mut packer = std::io::BufWriter::new(GzEncoder::new(output, Compression::default()));
        export::export(solver, &target, format, &mut packer)?;
        packer.into_inner().map_err(|error| error.into_error())?.finish()?;
        Ok(())
    }
}

impl Convert {
    fn format(&self, file: &Path) -> Result<Format> {
        let extension = file.extension().unwrap_or_default().to_string_lossy();
        let format = self.to.or(self.json.then_some(Format::Json)).or(Format::named(&extension));
        format.ok_or_else(|| {
            let names: Vec<_> = Format::all().map(Format::name).collect();
            let error = match &*extension {
                "" => Error::input("say which format to write").help(message![
                    "give ",
                    setting("to"),
                    ", or a file with an extension"
                ]),
                _ => Error::input(format!("`.{extension}` is not the extension of a graph format")),
            };
            let error = error.note(message![setting("to"), " takes ", names.join(", ")]);
            match &*extension {
                "svg" | "png" | "tex" | "pdf" | "html" => {
                    error.help(message![command("draw"), " makes pictures"])
                }
                _ => error.suggest(&extension, names),
            }
        })
    }
}
