//! Arguments and results, on their way between Python and the solver.

use std::ops::Range;
use std::sync::Arc;

use crate::base::{Budget, Result};
use crate::graph::{self, Snapshot};
use crate::position::{Position, Term};

/// An immutable value of the rule language.
#[derive(Clone)]
pub enum Datum {
    None,
    Bool(bool),
    Int(i128),
    Float(f64),
    Str(Arc<str>),
    Tuple(Vec<Datum>),
    /// In any order.
    Set(Vec<Datum>),
    /// One or more consecutive numbers.
    Range(Range<i64>),
    Graph(Graph),
    Position(Position),
}

impl From<&Term> for Datum {
    fn from(term: &Term) -> Self {
        match term {
            Term::None => Self::None,
            Term::Bool(truth) => Self::Bool(*truth),
            Term::Int(number) => Self::Int(*number),
            Term::Float(number) => Self::Float(*number),
            Term::Str(text) => Self::Str(text.clone()),
            Term::Tuple(items) => Self::Tuple(items.iter().map(Self::from).collect()),
            Term::Set(items) => Self::Set(items.iter().map(Self::from).collect()),
            Term::Range(range) => Self::Range(range.clone()),
            Term::Graph(graph) => Self::Graph(Graph(graph.clone())),
            Term::Position(position) => Self::Position(position.clone()),
        }
    }
}

/// Sets come out unsorted, so the term must go through the interpreter before anything else.
impl From<&Datum> for Term {
    fn from(datum: &Datum) -> Self {
        match datum {
            Datum::None => Self::None,
            Datum::Bool(truth) => Self::Bool(*truth),
            Datum::Int(number) => Self::Int(*number),
            Datum::Float(number) => Self::Float(*number),
            Datum::Str(text) => Self::Str(text.clone()),
            Datum::Tuple(items) => Self::Tuple(items.iter().map(Self::from).collect()),
            Datum::Set(items) => Self::Set(items.iter().map(Self::from).collect()),
            Datum::Range(range) => Self::Range(range.clone()),
            Datum::Graph(graph) => Self::Graph(graph.0.clone()),
            Datum::Position(position) => Self::Position(position.clone()),
        }
    }
}

/// A digraph with named vertices.
#[derive(Clone)]
pub struct Graph(pub(super) Arc<graph::Graph>);

impl Graph {
    /// The graph that a part of a built-in game is played on, if there is one.
    pub fn of_part(part: &Position) -> Option<Self> {
        let [part] = part.parts() else { return None };
        part.graph().map(Self)
    }

    pub fn from_snapshot(notation: String, snapshot: &Snapshot) -> Result<Self> {
        let graph = graph::Graph::from_snapshot(snapshot, &Budget::new())?;
        Ok(Self(Arc::new(graph.with_notation(notation))))
    }

    pub fn snapshot(&self) -> Snapshot {
        self.0.snapshot()
    }

    /// The expression that makes it.
    pub fn notation(&self) -> &str {
        self.0.notation()
    }

    pub fn names(&self) -> Vec<String> {
        self.0.digraph().vertices().map(|vertex| self.0.name(vertex).into_owned()).collect()
    }

    /// Each arc, as the numbers of its ends among the names.
    pub fn arcs(&self) -> impl Iterator<Item = (u32, u32)> {
        self.0.digraph().arcs()
    }
}
