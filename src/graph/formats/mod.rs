//! The file formats, each with a reader and a writer, and how to tell them apart.

mod adjacency;
mod af;
mod apx;
mod arrows;
mod cells;
mod cnf;
mod columns;
mod detect;
mod dimacs;
mod document;
mod dot;
mod edges;
mod export;
mod gexf;
mod gml;
pub(super) mod graph6;
mod graphml;
mod id_builder;
mod json;
mod matrix;
mod matrix_market;
mod multiline;
mod pairs;
mod pajek;
mod scanner;
mod separator;
mod table;
mod tgf;
mod xml;

use std::io::Write;

use serde::Deserialize;

use super::builder::Draft;
use crate::base::{Error, Result};
pub(crate) use cells::in_quotes;
pub(super) use detect::{declared_encoding, with_declared};
pub(super) use document::Document;
pub(crate) use export::{Attribute, Export};

/// A way to write down a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) enum Format {
    Adjacency,
    /// An adjacency list with no colons, as networkx has it.
    Adjlist,
    Af,
    Apx,
    /// The kernel problem, for a SAT solver. It is only written.
    Cnf,
    Csv,
    Digraph6,
    Dimacs,
    Dot,
    Edges,
    Gexf,
    Gml,
    Graph6,
    GraphMl,
    Json,
    Matrix,
    MatrixMarket,
    Pajek,
    Tgf,
}

/// Each format with its name, and then its other names and the extensions of its files.
const NAMES: [(Format, &str, &[&str]); 19] = [
    (Format::Edges, "edges", &["edgelist", "edge-list", "txt"]),
    (Format::Csv, "csv", &[]),
    (Format::Adjacency, "adjacency", &["adjacency-list", "adj"]),
    (Format::Adjlist, "adjlist", &[]),
    (Format::Matrix, "matrix", &["adjacency-matrix"]),
    (Format::Dot, "dot", &["gv"]),
    (Format::GraphMl, "graphml", &["xml"]),
    (Format::Gexf, "gexf", &[]),
    (Format::Gml, "gml", &[]),
    (Format::Json, "json", &["node-link"]),
    (Format::Pajek, "pajek", &["net"]),
    (Format::Dimacs, "dimacs", &["col", "gr"]),
    (Format::MatrixMarket, "mtx", &["matrix-market"]),
    (Format::Tgf, "tgf", &[]),
    (Format::Graph6, "graph6", &["g6"]),
    (Format::Digraph6, "digraph6", &["d6"]),
    (Format::Apx, "apx", &[]),
    (Format::Af, "af", &["i23", "iccma23"]),
    (Format::Cnf, "cnf", &[]),
];

impl TryFrom<String> for Format {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::named(&name).ok_or(format!("`{name}` is no format of graphs"))
    }
}

impl Format {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        NAMES.into_iter().map(|(format, ..)| format)
    }

    pub fn readable() -> impl Iterator<Item = Self> + Clone {
        Self::all().filter(|&format| format != Self::Cnf)
    }

    /// The format with this name, alias or extension.
    pub fn named(word: &str) -> Option<Self> {
        let is_it = |name: &&str| name.eq_ignore_ascii_case(word);
        Self::all().find(|format| is_it(&format.name()) || format.aliases().iter().any(is_it))
    }

    /// What users call it.
    pub fn name(self) -> &'static str {
        NAMES.iter().find(|(format, ..)| *format == self).map_or("", |(_, name, _)| name)
    }

    pub fn aliases(self) -> &'static [&'static str] {
        NAMES.iter().find(|(format, ..)| *format == self).map_or(&[], |(.., aliases)| aliases)
    }

    /// Whether it lists attacks, where `a` attacks `b` just if there is a move from `b` to `a`.
    pub fn holds_attacks(self) -> bool {
        matches!(self, Self::Af | Self::Apx)
    }

    pub fn holds_attributes(self) -> bool {
        matches!(self, Self::Dot | Self::GraphMl | Self::Gexf | Self::Gml | Self::Json)
    }

    /// The number of the first vertex, if the format has numbers in place of names.
    pub fn numbers_from(self) -> Option<u32> {
        match self {
            Self::Graph6 | Self::Digraph6 => Some(0),
            Self::Af | Self::Cnf | Self::Dimacs | Self::MatrixMarket => Some(1),
            _ => None,
        }
    }

    pub(super) fn is_graph6(self) -> bool {
        matches!(self, Self::Graph6 | Self::Digraph6)
    }

    pub fn write(self, graph: &Export, out: &mut dyn Write) -> Result<()> {
        match self {
            Self::Adjacency => adjacency::write(graph, out),
            Self::Adjlist => adjacency::write_bare(graph, out),
            Self::Af => af::write(graph, out),
            Self::Apx => apx::write(graph, out),
            Self::Cnf => cnf::write(graph, out),
            Self::Csv => edges::write_csv(graph, out),
            Self::Digraph6 => graph6::write(graph, true, out),
            Self::Dimacs => dimacs::write(graph, out),
            Self::Dot => dot::write(graph, out),
            Self::Edges => edges::write(graph, out),
            Self::Gexf => gexf::write(graph, out),
            Self::Gml => gml::write(graph, out),
            Self::Graph6 => graph6::write(graph, false, out),
            Self::GraphMl => graphml::write(graph, out),
            Self::Json => json::write(graph, out),
            Self::Matrix => matrix::write(graph, out),
            Self::MatrixMarket => matrix_market::write(graph, out),
            Self::Pajek => pajek::write(graph, out),
            Self::Tgf => tgf::write(graph, out),
        }
    }
}

impl Document<'_> {
    /// The graph as it is written, or `None` for graph6, which is read line by line.
    pub fn read(&self, format: Format) -> Result<Option<Draft>> {
        if self.text.trim().is_empty() && !format.is_graph6() {
            return Err(Error::input(format!("{} is empty", self.name)));
        }
        let draft = match format {
            Format::Adjacency if json::is_whole(self) => json::read(self)?,
            Format::Adjacency | Format::Adjlist => adjacency::read(self)?,
            Format::Af => af::read(self)?,
            Format::Apx => apx::read(self)?,
            Format::Cnf => return Err(Error::input("a formula cannot be read as a graph")),
            Format::Csv | Format::Edges if table::is_certain(self) => edges::read(self)?,
            Format::Csv | Format::Edges if pairs::detect(self) => pairs::read(self)?,
            Format::Csv | Format::Edges if arrows::detect(self) => arrows::read(self)?,
            Format::Csv | Format::Edges => edges::read(self)?,
            Format::Digraph6 | Format::Graph6 => return Ok(None),
            Format::Dimacs => dimacs::read(self)?,
            Format::Dot => dot::read(self)?,
            Format::Gexf => gexf::read(self)?,
            Format::Gml => gml::read(self)?,
            Format::GraphMl => graphml::read(self)?,
            Format::Json => json::read(self)?,
            Format::Matrix => matrix::read(self)?,
            Format::MatrixMarket => matrix_market::read(self)?,
            Format::Pajek => pajek::read(self)?,
            Format::Tgf => tgf::read(self)?,
        };
        let is_bare =
            matches!(format, Format::Edges | Format::Csv | Format::Adjacency | Format::Adjlist);
        if is_bare && draft.names.len() == 0 {
            return Err(Error::input(format!("{} has no arcs", self.name)));
        }
        if format.holds_attacks() {
            self.note(match self.options.reverse {
                false => {
                    "an attack of a on b is the move from b to a, so kernels are stable extensions"
                }
                true => "the arcs are reversed, so an attack of a on b is the move from a to b",
            });
        }
        Ok(Some(draft))
    }
}

#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
