//! `grundy iccma`: the interface of the solvers of ICCMA, 2023 and earlier, for stable semantics.

use std::ffi::OsString;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use crate::base::error::printable;
use crate::base::{Error, Play, Result};
use crate::commands::settings::{Limits, graph_format};
use crate::commands::{Command, Session, Settings};
use crate::engines::kernel::{Conditions, Kernels, Solutions};
use crate::graph::{self, Encoding, Format, Graph, ReadOptions, Reading, Source};

#[derive(Args)]
pub(super) struct Arguments {
    /// List the problems that can be solved
    #[arg(long, conflicts_with = "problem")]
    problems: bool,
    /// List the formats of the competitions
    #[arg(long, conflicts_with_all = ["problem", "problems"])]
    formats: bool,
    /// The problem
    #[arg(short, long, requires = "file", ignore_case = true)]
    problem: Option<Problem>,
    /// The framework: `p af`, apx, or any graph file whose arcs are attacks
    #[arg(short, long, requires = "problem")]
    file: Option<PathBuf>,
    /// The format of the file, also as -fo. With any but i23, answers are as they were before 2023
    #[arg(long = "fo", alias = "input-format", value_name = "FORMAT", requires = "file", value_parser = graph_format(Format::readable()))]
    format: Option<Format>,
    /// The encoding of a file that is not UTF-8, such as windows-1252
    #[arg(long, value_name = "LABEL")]
    encoding: Option<Encoding>,
    /// The argument whose acceptance is in question
    #[arg(short, long, requires = "problem")]
    argument: Option<String>,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Problem {
    /// Whether some stable extension holds the argument
    #[value(name = "DC-ST")]
    Credulous,
    /// Whether every stable extension holds the argument
    #[value(name = "DS-ST")]
    Sceptical,
    /// Some stable extension
    #[value(name = "SE-ST")]
    Extension,
    /// Every stable extension
    #[value(name = "EE-ST")]
    Extensions,
    /// The number of stable extensions
    #[value(name = "CE-ST")]
    Count,
}

/// The words of a command line, with `iccma`'s `-fo` as `--fo`, since clap would read `-f o`.
pub(super) fn respelt(words: impl IntoIterator<Item = impl Into<OsString>>) -> Vec<OsString> {
    let mut words: Vec<OsString> = words.into_iter().map(Into::into).collect();
    if words.get(1).is_some_and(|command| command == "iccma") {
        words.iter_mut().filter(|word| *word == "-fo").for_each(|word| *word = "--fo".into());
    }
    words
}

fn names(graph: &Graph, extension: &[u32]) -> Vec<String> {
    extension.iter().map(|&v| printable(&graph.name(v)).into_owned()).collect()
}

impl Command for Arguments {
    fn settings(&self) -> Settings {
        Settings { limits: self.limits.clone(), ..Settings::default() }
    }

    fn run(&self, session: &mut Session<'_>) -> Result<()> {
        match self.problem.zip(self.file.as_deref()) {
            Some((problem, file)) => return self.solve(problem, file, session),
            None if self.problems => writeln!(session.output, "[CE-ST,DC-ST,DS-ST,EE-ST,SE-ST]")?,
            None if self.formats => writeln!(session.output, "[apx,tgf,i23]")?,
            None => writeln!(
                session.output,
                "grundy {}\nThe grundy project",
                env!("CARGO_PKG_VERSION")
            )?,
        }
        Ok(())
    }
}

impl Arguments {
    /// The rules allow no other output, so nothing is noted.
    fn solve(&self, problem: Problem, file: &Path, session: &mut Session<'_>) -> Result<()> {
        let (budget, out) = (&session.solver.budget, &mut session.output);
        let is_decision = matches!(problem, Problem::Credulous | Problem::Sceptical);
        let name = self.argument.as_deref().filter(|_| is_decision);
        if name.is_none() && is_decision {
            return Err(
                Error::input("this problem is about one argument").help("name it with `-a`")
            );
        }
        let options =
            ReadOptions { format: self.format, encoding: self.encoding, ..ReadOptions::default() };
        let Reading { graph, format, .. } = graph::read(Source::File(file), &options, budget)?;
        let turned =
            (!format.holds_attacks()).then(|| graph.digraph().reversed(budget)).transpose()?;
        let asked = Vec::from_iter(name.map(|name| graph.vertex(name)).transpose()?);
        let conditions = match problem {
            Problem::Sceptical => Conditions { without: asked, ..Conditions::default() },
            _ => Conditions { with: asked, ..Conditions::default() },
        };
        let moves = turned.as_ref().unwrap_or(graph.digraph());
        let kernels = Kernels::meeting(conditions, moves, Play::Normal, budget)?;
        let listed = |extension: &[u32]| format!("[{}]", names(&graph, extension).join(","));
        if problem == Problem::Count {
            return Ok(writeln!(out, "{}", kernels.count(budget)?)?);
        } else if problem == Problem::Extensions {
            let mut comma = "";
            write!(out, "[")?;
            kernels.for_each(budget, &mut |extension| {
                write!(out, "{}{}", std::mem::replace(&mut comma, ","), listed(extension))?;
                Ok(ControlFlow::Continue(()))
            })?;
            return Ok(writeln!(out, "]")?);
        }
        let witness = kernels.find(budget)?;
        match (problem, witness.is_some()) {
            (Problem::Extension, true) => {}
            (Problem::Credulous, true) | (Problem::Sceptical, false) => writeln!(out, "YES")?,
            _ => writeln!(out, "NO")?,
        }
        match witness {
            Some(witness) if self.format.is_none_or(|format| format == Format::Af) => {
                write!(out, "w")?;
                names(&graph, &witness).iter().try_for_each(|name| write!(out, " {name}"))?;
                writeln!(out)?;
            }
            Some(witness) if !is_decision => writeln!(out, "{}", listed(&witness))?,
            _ => {}
        }
        Ok(())
    }
}
