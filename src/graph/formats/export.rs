//! What the writers of all formats share.

use std::borrow::Cow;
use std::io::{self, Write};

use super::document::excerpt;
use crate::base::error::printable;
use crate::base::{Budget, Error, Play, Result};
use crate::graph::text::unescape_formula;
use crate::graph::{Digraph, Graph, Vertex};

pub(crate) struct Export<'a> {
    pub graph: &'a Graph,
    /// For the formats that hold them.
    pub attributes: &'a [Attribute<'a>],
    /// For the formula of the kernels.
    pub play: Play,
    pub budget: &'a Budget,
}

/// A vertex attribute, such as the outcome. A vertex may lack it.
pub(crate) struct Attribute<'a> {
    pub name: &'static str,
    /// Whether it is a whole number. Otherwise it is a word of plain letters.
    pub is_number: bool,
    pub of: &'a dyn Fn(Vertex) -> Option<String>,
}

impl Export<'_> {
    pub(super) fn digraph(&self) -> &Digraph {
        self.graph.digraph()
    }

    pub(super) fn order(&self) -> usize {
        self.digraph().vertex_count()
    }

    pub(super) fn name(&self, v: Vertex) -> Cow<'_, str> {
        self.graph.name(v)
    }

    /// Each attribute that `v` has, with its value, in quotes unless that is a number.
    pub(super) fn literals(&self, v: Vertex) -> impl Iterator<Item = (&str, String)> {
        self.attributes.iter().filter_map(move |attribute| {
            let value = (attribute.of)(v)?;
            Some((attribute.name, if attribute.is_number { value } else { format!("\"{value}\"") }))
        })
    }

    pub(super) fn each_vertex(
        &self,
        mut write: impl FnMut(Vertex) -> io::Result<()>,
    ) -> Result<()> {
        let mut poller = self.budget.counting("vertices", Some(self.order() as u64));
        self.digraph().vertices().try_for_each(|v| poller.tick().and_then(|()| Ok(write(v)?)))
    }

    pub(super) fn each_arc(
        &self,
        mut write: impl FnMut(Vertex, Vertex) -> io::Result<()>,
    ) -> Result<()> {
        let mut poller = self.budget.counting("arcs", Some(self.digraph().arc_count() as u64));
        self.digraph().arcs().try_for_each(|(a, b)| poller.tick().and_then(|()| Ok(write(a, b)?)))
    }

    /// Each arc, or each edge once, lesser end first, if the graph is not `directed`.
    pub(super) fn each_link(
        &self,
        directed: bool,
        mut write: impl FnMut(Vertex, Vertex) -> io::Result<()>,
    ) -> Result<()> {
        self.each_arc(|from, to| if directed || from <= to { write(from, to) } else { Ok(()) })
    }

    pub(super) fn link_count(&self, directed: bool) -> usize {
        self.digraph().arcs().filter(|(from, to)| directed || from <= to).count()
    }

    /// Fails, before anything is written, unless each name is one that the `format` can hold.
    pub(super) fn check_names(&self, format: &str, can_hold: impl Fn(&str) -> bool) -> Result<()> {
        let Some(v) = self.digraph().vertices().find(|&v| !can_hold(&self.name(v))) else {
            return Ok(());
        };
        let name = excerpt(&format!("{:?}", self.name(v)));
        Err(Error::input(format!("{format} cannot hold the name {name}"))
            .help("JSON can hold any name"))
    }

    /// For a format that numbers the vertices from 1, gives their names in comments after `mark`.
    pub(super) fn write_names(&self, mark: char, out: &mut dyn Write) -> Result<()> {
        if self.graph.is_numbered_from(1) {
            return Ok(());
        }
        self.each_vertex(|v| writeln!(out, "{mark} {} is {}", v + 1, printable(&self.name(v))))
    }
}

/// Whether `name` is safe on a line of its own.
pub(super) fn is_one_line(name: &str) -> bool {
    !name.is_empty() && name.trim() == name && !name.contains(char::is_control)
}

/// Whether `name` is safe in a table, where an apostrophe before a formula is no part of it.
pub(super) fn is_one_cell(name: &str) -> bool {
    is_one_line(name) && unescape_formula(name) == name
}

/// `name` as a cell between blanks: in quotes, with each of its own doubled, unless it is a word.
pub(super) fn word(name: &str) -> Cow<'_, str> {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c));
    if is_plain && !name.starts_with("--") && name != "-" {
        return name.into();
    }
    format!("\"{}\"", name.replace('"', "\"\"")).into()
}
