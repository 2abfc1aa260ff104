//! Arcs as JSON lists them: pairs, records with two known keys, or the columns of a data frame.

use super::text::Json;
use crate::base::{Poller, Result};
use crate::graph::Vertex;
use crate::graph::builder::Draft;
use crate::graph::formats::Document;
use crate::graph::formats::columns::{chosen_ends, known_ends, which_columns};
use crate::graph::formats::id_builder::IdBuilder;

pub(super) struct Records<'a> {
    document: &'a Document<'a>,
    builder: IdBuilder<'a>,
    /// How many nodes have no id, so that a link may give their indices, as in D3.
    placed: usize,
    poller: Poller<'a>,
}

/// Cytoscape puts the fields in an object of their own.
fn unwrapped(item: Json) -> Json {
    let data = item.0.contains("\"data\"").then(|| item.field(&["data"])).flatten();
    data.filter(|data| data.is_object() && item.field(&["id", "source", "from"]).is_none())
        .unwrap_or(item)
}

impl<'a> Records<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        Self {
            document,
            builder: IdBuilder::new(document),
            placed: 0,
            poller: document.budget.poller(),
        }
    }

    /// Declares each node by the first of `id_keys` that it has, or else by its name or place.
    pub fn declare(
        &mut self,
        nodes: impl Iterator<Item = Json<'a>>,
        id_keys: &[&str],
    ) -> Result<()> {
        let mut has_ids = false;
        for node in nodes.map(unwrapped) {
            let id = node.field(id_keys).or(Some(node).filter(|node| !node.is_object()));
            has_ids |= id.is_some();
            let name = match id.or_else(|| node.field(&["name", "label"])) {
                Some(id) => id.name(self.document)?,
                None => self.builder.ids.len().to_string().into(),
            };
            self.builder.declare(&name, node.0)?;
            self.poller.tick()?;
        }
        self.placed = if has_ids { 0 } else { self.builder.ids.len() };
        Ok(())
    }

    /// Adds the arc from the vertex `from` to `to`.
    pub fn link_from(&mut self, from: Vertex, to: Json<'a>) -> Result<()> {
        let from = self.builder.ids.name(from).to_owned();
        self.builder.link([&from, &self.end(to, 0)?], None, to.0)
    }

    /// Adds an arc, or a vertex if it has no second end. An end may be an index into a list
    /// of which the first `skipped` items are not nodes.
    pub fn link(&mut self, [from, to]: [Json<'a>; 2], skipped: usize) -> Result<()> {
        let name = self.end(from, skipped)?;
        if to.is_missing() {
            return self.builder.mention(&name, from.0).map(drop);
        }
        self.builder.link([&name, &self.end(to, skipped)?], None, from.0)
    }

    fn end(&self, end: Json<'a>, skipped: usize) -> Result<String> {
        let place = end.0.parse::<usize>().ok().and_then(|place| place.checked_sub(skipped));
        Ok(match place.filter(|&place| place < self.placed) {
            Some(place) => self.builder.ids.name(place as Vertex).to_owned(),
            // D3 puts the nodes themselves in the links that it has laid out.
            None => end.field(&["id", "name"]).unwrap_or(end).name(self.document)?.into_owned(),
        })
    }

    /// Adds an arc for each of `rows`: a record, or a list under these `headings`, if any.
    pub fn link_rows(
        &mut self,
        rows: impl Iterator<Item = Json<'a>>,
        headings: &[String],
    ) -> Result<()> {
        // Rows are mostly alike, so the columns are found again only when the keys change.
        let mut known: Option<(Vec<_>, [usize; 2])> = None;
        let mut width = None;
        for row in rows.map(unwrapped) {
            let (keys, mut cells): (Vec<_>, Vec<_>) = row.entries().into_iter().unzip();
            if row.is_list() {
                cells = row.items().collect();
                if cells.len() > 2 && cells[2].is_object() && headings.is_empty() {
                    cells.truncate(2);
                }
            }
            if cells.len() < 2 || row.is_list() && *width.get_or_insert(cells.len()) != cells.len()
            {
                let message =
                    "a link needs a `source` and a `target`, or to be a pair like the others";
                return Err(self.document.error(row.0, message));
            }
            let ends = match &known {
                Some((same, ends)) if *same == keys => *ends,
                _ if row.is_list() => ends(self.document, headings, &cells)?,
                _ => ends(self.document, &keys, &cells)?,
            };
            known = Some((keys, ends));
            self.link(ends.map(|at| cells[at]), 0)?;
        }
        Ok(())
    }

    pub fn finish(self, directed: bool) -> Result<Draft> {
        self.builder.finish(directed)
    }
}

/// The places of the ends among the `cells` of a row, which have these `headings` or none.
pub(super) fn ends(
    document: &Document,
    headings: &[impl AsRef<str>],
    cells: &[Json],
) -> Result<[usize; 2]> {
    let is_weight = |cell: &Json| cell.is_object() || cell.0.parse::<f64>().is_ok();
    let is_numbered = headings.iter().zip(0..).all(|(key, at)| key.as_ref().parse() == Ok(at));
    let ends = match (&document.options.columns, known_ends(headings)) {
        (Some(chose), _) => chosen_ends(chose, headings, cells.len()),
        (_, Some(ends)) if ends.iter().all(|&at| at < cells.len()) => Ok(ends),
        _ if is_numbered && cells[2..].iter().all(is_weight) => Ok([0, 1]),
        _ => Err(which_columns(headings, &Vec::from_iter(cells.iter().map(|cell| cell.0)))),
    };
    ends.map_err(|error| error.at(document.place(cells[0].0)))
}
