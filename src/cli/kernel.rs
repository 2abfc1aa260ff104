//! `grundy kernel` and `grundy function`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;

use super::flags::{Flags, at_most};
use super::input::Input;
use super::session::Session;
use crate::error::Result;
use crate::graph::{Contents, Source, Stream};
use crate::kernel::{Conditions, Faults};
use crate::query::{GameGraph, Sought};
use crate::render::Format;
use crate::render::kernel::{self, Ask, Report};

#[derive(Args)]
pub(super) struct KernelArguments {
    /// Only kernels that hold this vertex; may be repeated
    #[arg(long, value_name = "VERTEX", allow_negative_numbers = true)]
    with: Vec<String>,
    /// Only kernels that do not hold this vertex; may be repeated
    #[arg(long, value_name = "VERTEX", allow_negative_numbers = true)]
    without: Vec<String>,
    /// Say whether this set, such as a,c, is stable, absorbing and a kernel
    #[arg(long, value_name = "SET", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["with", "without", "all", "count", "limit", "summary"])]
    check: Option<String>,
    #[command(flatten)]
    pub common: Arguments,
}

#[derive(Args)]
pub(super) struct Arguments {
    /// A position, a graph such as "grid(3, 3)", a graph file, or - for graphs on standard input
    target: PathBuf,
    /// List them all, as they are found
    #[arg(long)]
    all: bool,
    /// List at most this many; 0 for all
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Count them exactly
    #[arg(long, conflicts_with_all = ["all", "limit"])]
    count: bool,
    /// Say only how many of the graphs of a graph6 or digraph6 file have one
    #[arg(long, conflicts_with_all = ["all", "limit", "count"])]
    summary: bool,
    #[command(flatten)]
    pub flags: Flags,
}

impl KernelArguments {
    pub fn run(&self, session: &mut Session) -> Result<()> {
        let Self { with, without, check, common } = self;
        Question { sought: Sought::Kernel, with, without, check: check.as_deref(), common }
            .put(session)
    }
}

impl Arguments {
    pub fn run(&self, session: &mut Session) -> Result<()> {
        Question { sought: Sought::Function, with: &[], without: &[], check: None, common: self }
            .put(session)
    }
}

struct Question<'a> {
    sought: Sought,
    with: &'a [String],
    without: &'a [String],
    check: Option<&'a str>,
    common: &'a Arguments,
}

/// Graphs that come one by one, each with its line if it is of a stream.
enum Graphs<'a> {
    One(GameGraph),
    Many(Stream<'a>),
}

impl Graphs<'_> {
    fn for_each(
        &mut self,
        session: &mut Session,
        mut visit: impl FnMut(&GameGraph, Option<&str>, &mut Session) -> Result<()>,
    ) -> Result<()> {
        let stream = match self {
            Self::One(graph) => return visit(graph, None, session),
            Self::Many(stream) => stream,
        };
        while let Some(graph) = stream.next_graph(&session.solver.budget)?.map(Arc::new) {
            visit(&GameGraph::Given(graph.clone()), Some(graph.notation()), session)
                .map_err(|error| error.at(stream.place()))?;
            if stream.may_block() {
                session.output.flush()?;
            }
        }
        Ok(())
    }
}

impl Question<'_> {
    fn ask(&self) -> Ask {
        match self.common {
            _ if self.check.is_some() => Ask::Check,
            Arguments { count: true, .. } => Ask::Count,
            Arguments { all: false, limit: None, .. } => Ask::One,
            Arguments { limit, .. } => Ask::All { limit: at_most(limit.unwrap_or(0)) },
        }
    }

    fn put(&self, session: &mut Session) -> Result<()> {
        let mut input = None;
        let mut graphs = self.open(&mut input, session)?;
        session.pass_on_notes();
        if self.common.summary {
            return self.take_census(&mut graphs, session);
        }
        if session.format == Format::Csv {
            let is_stream = matches!(graphs, Graphs::Many(_));
            writeln!(session.output, "{}", kernel::csv_header(self.sought, self.ask(), is_stream))?;
        }
        graphs.for_each(session, |graph, code, session| self.answer(graph, code, session))
    }

    fn open<'a>(
        &'a self,
        input: &'a mut Option<Input>,
        session: &mut Session,
    ) -> Result<Graphs<'a>> {
        let (target, budget) = (&*self.common.target, session.solver.budget.clone());
        let source = if target == Path::new("-") {
            Source::Stream { name: "standard input", reader: input.insert(Input::open(budget)) }
        } else if target.exists() && !target.is_dir() && target.extension() != Some("py".as_ref()) {
            Source::File(target)
        } else {
            let graph = GameGraph::of(&session.target(target)?, session.solver.play, &budget)?;
            return Ok(Graphs::One(match self.sought {
                Sought::Kernel => graph,
                Sought::Function => GameGraph::Given(graph.with_distinct_names(&budget)?),
            }));
        };
        Ok(match session.solver.open_graphs(source)? {
            Contents::One(reading) => Graphs::One(GameGraph::Given(Arc::new(reading.graph))),
            Contents::Many(stream) => Graphs::Many(stream),
        })
    }

    fn conditions(&self, graph: &GameGraph, session: &mut Session) -> Result<Conditions> {
        let mut named = |texts| session.solver.each_named(graph, texts);
        Ok(Conditions { with: named(self.with)?, without: named(self.without)? })
    }

    fn answer(&self, graph: &GameGraph, code: Option<&str>, session: &mut Session) -> Result<()> {
        let conditions = self.conditions(graph, session)?;
        let set = self.check.map(|set| session.solver.set_named(graph, set)).transpose()?;
        let Session { solver, output, format, .. } = session;
        let (sought, play, budget) = (self.sought, solver.play, &solver.budget);
        let is_conditional = !self.with.is_empty() || !self.without.is_empty();
        let report = Report { graph, sought, play, format: *format, code, is_conditional, budget };
        if let Some(set) = set {
            return report.check(&Faults::of(graph.digraph(), play, &set), output);
        }
        let solutions = solver.solutions(sought, graph, conditions)?;
        match self.ask() {
            Ask::Count => return report.count(&solutions.count(budget)?, output),
            Ask::All { limit } => report.all(&*solutions, limit, output)?,
            Ask::One | Ask::Check => report.one(&*solutions, output)?,
        }
        // Text says so itself.
        if solutions.is_endless() && code.is_none() && *format != Format::Text {
            session.note(&kernel::caveat(sought).replacen("Play", "play", 1));
        }
        Ok(())
    }

    fn take_census(&self, graphs: &mut Graphs, session: &mut Session) -> Result<()> {
        if let Graphs::Many(stream) = graphs {
            stream.may_be_empty = true;
        }
        let (mut seen, mut solvable) = (0, 0);
        let taken = graphs.for_each(session, |graph, _, session| {
            let conditions = self.conditions(graph, session)?;
            let solutions = session.solver.solutions(self.sought, graph, conditions)?;
            solvable += u64::from(solutions.find(&session.solver.budget)?.is_some());
            seen += 1;
            Ok(())
        });
        if taken.as_ref().err().is_none_or(|error| error.is_stop()) {
            kernel::census(
                self.sought,
                [seen, solvable],
                taken.is_ok(),
                session.format,
                &mut session.output,
            )?;
        }
        taken
    }
}
