//! The JSON API, apart from any transport: a route and a body in, and one JSON object out.

use std::io::{self, Write};
use std::num::NonZero;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use clap::Subcommand;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use crate::base::budget::Progress;
use crate::base::message::{Hint, Message};
use crate::base::{Budget, Error, ErrorKind, Result, stack};
use crate::commands::draw::page;
use crate::commands::output::Format;
use crate::commands::{Event, Fields, Frontend, Request, Session};
use crate::graph::{self, ReadOptions, Reading, Source};
use crate::planner::Solver;

/// What errors call the rule text of a request.
const RULES: &str = "<rules>";
/// A route that is no command. It stands in for the files that commands cannot name here.
const READ: &str = "read";
/// The other. It gives the graph that a position is played on, for drawing its board.
const GRAPH: &str = "graph";

/// The top-level fields of an answer. Their values are already written.
type Object = IndexMap<String, Box<RawValue>>;

/// Answers requests that may come from strangers, so none can read or write a file.
#[derive(Serialize, Deserialize)]
pub struct Api {
    /// The longest that a request may take, whatever it asks for.
    pub time: Duration,
    /// The same for the bytes that it may use.
    pub memory: u64,
    /// The name and the text of each rule file that every request has.
    pub rules: Vec<(String, String)>,
}

impl Api {
    /// Whether `route` is the name of one.
    pub fn has_route(route: &str) -> bool {
        [READ, GRAPH].contains(&route) || Request::has_subcommand(route)
    }

    /// The limits of one request, on one thread. `send` gets its progress, as JSON on one line.
    pub fn budget(&self, send: impl Fn(&str) + Send + Sync + 'static) -> Budget {
        let budget = Budget::new().with_time(self.time).with_memory(self.memory);
        budget.with_threads(NonZero::<usize>::MIN).with_watcher(move |it| send(&Self::progress(it)))
    }

    pub(crate) fn progress(&Progress { unit, done, total, .. }: &Progress) -> String {
        json!({"progress": {"unit": unit, "done": done, "total": total}}).to_string()
    }

    /// A solver for one request. The caller owns it, and so can answer before its memo is freed.
    pub fn solver(budget: Budget) -> Solver {
        Solver::without_files().with_budget(budget)
    }

    /// The answer, as JSON on one line, from a new [solver](Self::solver).
    pub fn answer(&self, route: &str, body: &[u8], solver: &mut Solver) -> Result<String> {
        // Where the size of the stack is unknown, each outermost `with_room` allocates one.
        let (mut answer, notes) = stack::with_room(|| match route {
            READ => read(body, &solver.budget),
            GRAPH => graph_of(body, solver),
            _ => self.run(route, body, solver),
        })?;
        if !notes.is_empty() {
            let notes = Vec::from_iter(notes.iter().map(|note| note.spelt(spelling)));
            answer.extend([field("notes", notes)?]);
        }
        Ok(serde_json::to_string(&answer).map_err(io::Error::from)?)
    }

    /// An error, as JSON on one line.
    pub fn refusal(error: &Error) -> String {
        let kind = match error.kind() {
            ErrorKind::Input => "input",
            ErrorKind::Time | ErrorKind::Interrupted => "time",
            ErrorKind::Memory => "memory",
            ErrorKind::TooLarge => "too_large",
        };
        let report = error.spelt(spelling);
        let mut fields = json!({"kind": kind, "message": error.message(), "report": report});
        if let Some(number) = error.line_in(RULES) {
            fields["line"] = number.into();
        }
        if !error.readings().is_empty() {
            fields["readings"] = error.readings().into();
        }
        json!({ "error": fields }).to_string()
    }

    fn run(&self, route: &str, body: &[u8], solver: &mut Solver) -> Result<(Object, Vec<Message>)> {
        let mut fields = Fields::parse(if body.is_empty() { b"{}" } else { body })?;
        let rules = fields.0.remove("rules").unwrap_or(json!(""));
        let rules = rules.as_str().ok_or_else(|| Error::input("`rules` is the text of a file"))?;
        let request = fields.request(route, false)?;
        let settings = request.command().settings();

        let time = settings.limits.time.unwrap_or(Duration::MAX).min(self.time);
        let memory = settings.limits.memory.unwrap_or(u64::MAX).min(self.memory);
        solver.budget = solver.budget.clone().with_time(time).with_memory(memory);
        solver.play = settings.game.play();
        self.rules.iter().try_for_each(|(name, text)| solver.add_rules(name, text))?;
        solver.take_messages();
        if !rules.is_empty() {
            solver.add_rules(RULES, rules)?;
        }

        let (mut written, mut notes, mut failure) = (Bounded::default(), Vec::new(), None);
        let frontend = Frontend {
            out: &mut written,
            has_standard_streams: false,
            format: Format::Json,
            wants_data: false,
            spelling,
            emit: &mut |event| match event {
                Event::Note(note) => notes.push(note),
                Event::Failure(error) => drop(failure.get_or_insert(error)),
                Event::Row(_) => {}
            },
        };
        let report = Session::run(request.command(), solver, frontend);
        report.error.or(failure).map_or(Ok(()), Err)?;

        let documents =
            || serde_json::Deserializer::from_slice(&written.0).into_iter::<&RawValue>();
        let answer = if !report.is_json {
            [field("base64", BASE64_STANDARD.encode(&written.0))?].into()
        } else if fields.0.get("each").is_some_and(|each| *each != json!([])) {
            let answers = documents().collect::<Result<Vec<_>, _>>().map_err(io::Error::from)?;
            [field("answers", answers)?].into()
        } else {
            serde_json::from_slice(&written.0).map_err(io::Error::from)?
        };
        Ok((answer, notes))
    }
}

fn spelling(hint: &Hint) -> String {
    match hint {
        Hint::Setting { name, value: Value::Null } => format!("\"{name}\""),
        Hint::Setting { name, value } => format!("\"{name}\": {value}"),
        Hint::Command { name, .. } => format!("/api/{name}"),
    }
}

fn field(name: &str, value: impl Serialize) -> io::Result<(String, Box<RawValue>)> {
    Ok((name.to_owned(), to_raw_value(&value)?))
}

/// The vertices and arcs of a graph file, which is the body or else its field `base64`.
fn read(body: &[u8], budget: &Budget) -> Result<(Object, Vec<Message>)> {
    let mut fields = Fields::parse(body).unwrap_or_default();
    let (file, options) = match fields.0.remove("base64") {
        Some(Value::String(file)) => {
            let wrong = |error| Error::input(format!("`base64` is wrong: {error}"));
            (BASE64_STANDARD.decode(file).map_err(wrong)?, fields.read(|fields| fields)?)
        }
        _ => (body.to_vec(), ReadOptions::default()),
    };
    let source = Source::Stream { name: "the file", reader: &mut &file[..] };
    let Reading { graph, notes, .. } = graph::read(source, &options, budget)?;
    let digraph = graph.digraph();
    let mut written = Bounded::default();
    let vertices = Vec::from_iter(digraph.vertices().map(|vertex| graph.name(vertex)));
    serde_json::to_writer(&mut written, &(vertices, Vec::from_iter(digraph.arcs())))
        .map_err(io::Error::from)?;
    let lists: [Box<RawValue>; 2] = serde_json::from_slice(&written.0).map_err(io::Error::from)?;
    let answer = ["vertices", "arcs"].map(str::to_owned).into_iter().zip(lists).collect();
    Ok((answer, notes.into_iter().map(Message::from).collect()))
}

fn graph_of(body: &[u8], solver: &mut Solver) -> Result<(Object, Vec<Message>)> {
    #[derive(Default, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Question {
        target: String,
    }
    let Question { target } = Fields::parse(body)?.read(|fields| fields)?;
    let graph = solver.parse(&target)?.parts().first().map(page::graph);
    Ok(([field("graph", graph)?].into(), Vec::new()))
}

/// An answer, which is held until it has been sent.
#[derive(Default)]
struct Bounded(Vec<u8>);

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > 16 << 20 {
            let error = Error::too_large("the answer passes 16 MiB");
            return Err(io::Error::other(error.help("ask for less, or use the command line")));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
