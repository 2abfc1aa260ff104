//! Detects the format from the content, since extensions are unreliable.

use super::{Document, Format, adjacency, af, apx, dimacs, dot, edges, gexf, gml, graph6, graphml};
use super::{json, matrix, matrix_market, pajek, table, tgf};
use crate::base::{Budget, Result};
use crate::graph::{Encoding, ReadOptions, text};

/// Whether a text looks like one of a format. It fails if the text could be read two ways.
type Test = fn(&Document) -> Result<bool>;

/// Formats with a signature come first. What passes no test is an edge list.
const TESTS: [(Format, Test); 15] = [
    (Format::MatrixMarket, |document| Ok(matrix_market::detect(document))),
    (Format::Gexf, |document| Ok(gexf::detect(document))),
    (Format::GraphMl, |document| Ok(graphml::detect(document))),
    (Format::Dot, |document| Ok(dot::detect(document))),
    (Format::Gml, |document| Ok(gml::detect(document))),
    (Format::Pajek, |document| Ok(pajek::detect(document))),
    (Format::Af, |document| Ok(af::detect(document))),
    (Format::Dimacs, |document| Ok(dimacs::detect(document))),
    (Format::Apx, |document| Ok(apx::detect(document))),
    (Format::Graph6, |document| Ok(graph6::detect(document.text))),
    (Format::Json, |document| Ok(json::detect(document) && !matrix::detect(document)?)),
    (Format::Csv, |document| Ok(table::is_certain(document) && !matrix::detect(document)?)),
    (Format::Adjlist, |document| Ok(adjacency::is_declared_bare(document))),
    (Format::Tgf, tgf::detect),
    (Format::Adjacency, |document| Ok(adjacency::detect(document))),
];

impl Document<'_> {
    pub fn format(&self) -> Result<Format> {
        if let Some(format) = self.options.format {
            return Ok(format);
        }
        for (format, detect) in TESTS {
            if detect(self)? {
                return Ok(format);
            }
        }
        Ok(if matrix::detect(self)? { Format::Matrix } else { Format::Edges })
    }
}

/// The encoding that a graph file names for itself.
pub(in crate::graph) fn declared_encoding(bytes: &[u8], budget: &Budget) -> Option<Encoding> {
    /// Graphviz and its users put the attributes of the graph first.
    const START: usize = 1 << 16;
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(START)]);
    let charset = || dot::charset(&Document::new("", &start, &ReadOptions::default(), budget));
    text::declared_encoding(bytes).or_else(charset)
}

/// The options for `text`, with what its first comments say where the user has said nothing.
pub(in crate::graph) fn with_declared(options: &ReadOptions, text: &str) -> ReadOptions {
    let mut options = options.clone();
    let comments = text.lines().map(str::trim).take_while(|line| line.starts_with(['#', '%']));
    for (index, line) in comments.take(20).enumerate() {
        let is_konect = |kind| index == 0 && line.split_whitespace().take(2).eq(["%", kind]);
        let is_snap = |start: &str| line.to_lowercase().starts_with(start);
        if is_konect("sym") || is_snap("# undirected graph") {
            options.directed.get_or_insert(false);
        }
        if is_konect("sym") || is_konect("asym") || index == 0 && line == edges::DECLARATION {
            options.format.get_or_insert(Format::Edges);
            options.header.get_or_insert(false);
        } else if is_snap("# fromnodeid") {
            options.header.get_or_insert(false);
        }
    }
    options
}
