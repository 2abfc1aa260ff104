//! `kernel` and `function`: the kernels and the Grundy functions of any digraph.

mod vertices;
mod writer;

use std::io::Write;
use std::sync::Arc;

use clap::Args;
use serde::Deserialize;

use super::input::Input;
use super::output::Format;
use super::settings::at_most;
use super::{Command, Session, Settings, Subject};
use crate::base::Result;
use crate::engines::kernel::{Conditions, Faults};
use crate::graph::{Contents, Source, Stream};
use crate::planner::{GameGraph, Target};
use vertices::Sought;
use writer::{Ask, KernelWriter};

#[derive(Args, Default, Deserialize)]
#[serde(default)]
pub(crate) struct FindKernels {
    /// Only kernels that hold this vertex; may be repeated
    #[arg(long, value_name = "VERTEX", allow_negative_numbers = true)]
    with: Vec<String>,
    /// Only kernels that do not hold this vertex; may be repeated
    #[arg(long, value_name = "VERTEX", allow_negative_numbers = true)]
    without: Vec<String>,
    /// Say whether this set, such as a,c, is stable, absorbing and a kernel
    #[arg(long, value_name = "SET", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["with", "without", "all", "count", "limit", "summary"])]
    check: Option<VertexSet>,
    #[command(flatten)]
    #[serde(flatten)]
    common: FindFunctions,
}

#[derive(Args, Default, Deserialize)]
#[serde(default)]
pub(crate) struct FindFunctions {
    /// A position, a graph such as "grid(3, 3)", a graph file, or - for graphs on standard input
    target: Subject,
    /// Put a token on this vertex of the graph; repeat it for more tokens
    #[arg(long, value_name = "VERTEX", allow_negative_numbers = true)]
    from: Vec<String>,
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
    #[serde(flatten)]
    settings: Settings,
}

impl Command for FindKernels {
    fn settings(&self) -> Settings {
        self.common.settings.clone()
    }

    fn run(&self, session: &mut Session<'_>) -> Result<()> {
        let Self { with, without, check, common } = self;
        Question { sought: Sought::Kernel, with, without, check: check.as_ref(), common }
            .put(session)
    }
}

impl Command for FindFunctions {
    fn settings(&self) -> Settings {
        self.settings.clone()
    }

    fn run(&self, session: &mut Session<'_>) -> Result<()> {
        Question { sought: Sought::Function, with: &[], without: &[], check: None, common: self }
            .put(session)
    }
}

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "give a list of names")]
enum VertexSet {
    /// Such as `a,c`.
    Text(String),
    Names(Vec<String>),
}

impl From<String> for VertexSet {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

struct Question<'a> {
    sought: Sought,
    with: &'a [String],
    without: &'a [String],
    check: Option<&'a VertexSet>,
    common: &'a FindFunctions,
}

/// Graphs that come one by one, each with its line if it is of a stream.
enum Graphs<'a> {
    One(GameGraph),
    Many(Stream<'a>),
}

impl Graphs<'_> {
    fn for_each(
        &mut self,
        session: &mut Session<'_>,
        mut visit: impl FnMut(&GameGraph, Option<&str>, &mut Session<'_>) -> Result<()>,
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
            FindFunctions { count: true, .. } => Ask::Count,
            FindFunctions { all: false, limit: None, .. } => Ask::One,
            FindFunctions { limit, .. } => Ask::All { limit: at_most(*limit) },
        }
    }

    fn put(&self, session: &mut Session<'_>) -> Result<()> {
        let mut input = None;
        let mut graphs = self.open(&mut input, session)?;
        session.pass_on_notes();
        if self.common.summary {
            return self.take_census(&mut graphs, session);
        }
        if session.format == Format::Csv {
            let is_stream = matches!(graphs, Graphs::Many(_));
            writeln!(session.output, "{}", writer::csv_header(self.sought, self.ask(), is_stream))?;
        }
        graphs.for_each(session, |graph, code, session| self.answer(graph, code, session))
    }

    fn open<'a>(
        &'a self,
        input: &'a mut Option<Input>,
        session: &mut Session<'_>,
    ) -> Result<Graphs<'a>> {
        let FindFunctions { target, from, .. } = self.common;
        let (name, budget) = (target.name(), session.solver.budget.clone());
        let source = if from.is_empty()
            && let Some(stream) = session.input(name)
        {
            Source::Stream { name: "standard input", reader: input.insert(stream) }
        } else if from.is_empty() && Target::is_graph_file(name, session.solver) {
            Source::File(name)
        } else {
            let graph = GameGraph::of(&session.target(target, from)?, &budget)?;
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

    fn conditions(&self, graph: &GameGraph, session: &mut Session<'_>) -> Result<Conditions> {
        let mut named = |texts| vertices::each_named(session.solver, graph, texts);
        Ok(Conditions { with: named(self.with)?, without: named(self.without)? })
    }

    fn answer(
        &self,
        graph: &GameGraph,
        code: Option<&str>,
        session: &mut Session<'_>,
    ) -> Result<()> {
        let conditions = self.conditions(graph, session)?;
        let set = match self.check {
            Some(VertexSet::Text(text)) => Some(vertices::set_named(session.solver, graph, text)?),
            Some(VertexSet::Names(names)) => {
                Some(vertices::each_named(session.solver, graph, names)?)
            }
            None => None,
        };
        let Session { solver, output, format, spelling, .. } = session;
        let (sought, play, budget) = (self.sought, solver.play, &solver.budget);
        let is_conditional = !self.with.is_empty() || !self.without.is_empty();
        let report = KernelWriter {
            graph,
            sought,
            play,
            format: *format,
            spelling: *spelling,
            code,
            is_conditional,
            budget,
        };
        if let Some(set) = set {
            return report.check(&Faults::of(graph.digraph(), play, &set), output);
        }
        let solutions = vertices::solutions(solver, sought, graph, conditions)?;
        match self.ask() {
            Ask::Count => return report.count(&solutions.count(budget)?, output),
            Ask::All { limit } => report.all(&*solutions, limit, output)?,
            Ask::One | Ask::Check => report.one(&*solutions, output)?,
        }
        // Text says so itself.
        if solutions.is_endless() && code.is_none() && *format != Format::Text {
            let caveat = writer::caveat(sought, *spelling);
            session.note(caveat.replacen("Play", "play", 1));
        }
        Ok(())
    }

    fn take_census(&self, graphs: &mut Graphs, session: &mut Session<'_>) -> Result<()> {
        if let Graphs::Many(stream) = graphs {
            stream.may_be_empty = true;
        }
        let (mut seen, mut solvable) = (0, 0);
        let taken = graphs.for_each(session, |graph, _, session| {
            let conditions = self.conditions(graph, session)?;
            let solutions = vertices::solutions(session.solver, self.sought, graph, conditions)?;
            solvable += u64::from(solutions.find(&session.solver.budget)?.is_some());
            seen += 1;
            Ok(())
        });
        if taken.as_ref().err().is_none_or(|error| error.is_stop()) {
            writer::census(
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
