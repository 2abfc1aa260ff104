//! The constructors of the graphs that have names.

use std::sync::Arc;

use super::call::Parameter::{Bool, Required};
use super::{Call, Entry, Signature};
use crate::base::{Budget, Result};
use crate::graph::Graph;
use crate::position::Term;

pub(super) const PATH: Entry = Entry {
    signature: Signature {
        name: "path",
        state: &[Required("n")],
        rules: &[Bool("directed", false)],
    },
    summary: "vertices 0 to n-1, each joined to the next",
    example: "path(5)",
    build: |call| line(call, "path", Graph::path),
};

pub(super) const CYCLE: Entry = Entry {
    signature: Signature {
        name: "cycle",
        state: &[Required("n")],
        rules: &[Bool("directed", false)],
    },
    summary: "a path whose last vertex is joined to the first",
    example: "cycle(5)",
    build: |call| line(call, "cycle", Graph::cycle),
};

pub(super) const GRID: Entry = Entry {
    signature: Signature { name: "grid", state: &[Required("rows"), Required("cols")], rules: &[] },
    summary: "the cells of a board, numbered row by row and joined to their neighbours",
    example: "grid(3, 4)",
    build: |call| {
        let (rows, cols) = (call.count("rows", 0)?, call.count("cols", 0)?);
        Ok(term(Graph::grid(rows, cols, call.budget)?, format!("grid({rows}, {cols})")))
    },
};

pub(super) const PETERSEN: Entry = Entry {
    signature: Signature { name: "petersen", state: &[Required("n"), Required("k")], rules: &[] },
    summary: "a cycle of n, with spokes to n inner vertices that are joined k apart",
    example: "petersen(5, 2)",
    build: |call| {
        let (n, k) = (call.count("n", 3)?, call.count("k", 1)?);
        if k >= n {
            return Err(call.wrong("k", &format!("a number below {n}"), call.term("k")));
        }
        Ok(term(Graph::petersen(n, k, call.budget)?, format!("petersen({n}, {k})")))
    },
};

pub(super) const QUEENS: Entry = Entry {
    signature: Signature { name: "queens", state: &[Required("n")], rules: &[] },
    summary: "the squares of an n by n board, joined where a queen can move",
    example: "queens(4)",
    build: |call| {
        let n = call.count("n", 0)?;
        Ok(term(Graph::queens(n, call.budget)?, format!("queens({n})")))
    },
};

fn line(call: &Call, name: &str, make: fn(u64, bool, &Budget) -> Result<Graph>) -> Result<Term> {
    let (n, directed) = (call.count("n", 0)?, call.truth("directed")?);
    let rules = if directed { ", directed=True" } else { "" };
    Ok(term(make(n, directed, call.budget)?, format!("{name}({n}{rules})")))
}

fn term(graph: Graph, notation: String) -> Term {
    Term::Graph(Arc::new(graph.with_notation(notation)))
}
