//! The graph that a game is played on.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::Call;
use crate::base::{Error, Result};
use crate::graph::{Graph, Vertex};
use crate::position::Quoted;

/// A graph as part of the rules of a game: it is compared and hashed by its content.
pub(super) struct Arena(pub Arc<Graph>);

impl Arena {
    /// The most vertices of a game that is solved by search.
    const MOST_SEARCHED: usize = 1000;

    /// The argument `G`, if it is small enough to search.
    pub fn to_search(call: &Call<'_>) -> Result<Self> {
        let arena = Self(call.graph("G")?.clone());
        let (count, most) = (arena.order(), Self::MOST_SEARCHED);
        if count > most {
            return Err(Error::too_large(format!(
                "the graph has {count} vertices, which is past this game's limit of {most}"
            )));
        }
        Ok(arena)
    }

    /// The number of vertices.
    pub fn order(&self) -> usize {
        self.0.digraph().vertex_count()
    }

    /// The vertices that an argument lists.
    pub fn vertices(&self, call: &Call<'_>, parameter: &str) -> Result<Vec<usize>> {
        let vertex = |item| Ok(self.0.vertex(&call.as_vertex_name(parameter, item)?)? as usize);
        call.items(parameter)?.iter().map(vertex).collect()
    }

    pub fn name(&self, vertex: usize) -> std::borrow::Cow<'_, str> {
        self.0.name(vertex as Vertex)
    }

    /// A vertex as an argument: a number bare, and any other name in quotes.
    pub fn literal(&self, vertex: usize) -> String {
        let name = self.name(vertex);
        match name.parse::<u32>() {
            Ok(number) if number.to_string() == name => name.into_owned(),
            _ => Quoted(&name).to_string(),
        }
    }
}

/// Python's notation for a tuple.
pub(super) fn tuple(items: impl Iterator<Item = String>) -> String {
    let items: Vec<_> = items.collect();
    format!("({}{})", items.join(", "), if items.len() == 1 { "," } else { "" })
}

impl fmt::Display for Arena {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.notation())
    }
}

impl PartialEq for Arena {
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (&self.0, &other.0);
        // A file may change between two readings, so equal notation is not enough.
        let is_same_at =
            |v| a.name(v) == b.name(v) && a.digraph().successors(v) == b.digraph().successors(v);
        Arc::ptr_eq(a, b)
            || (a.notation() == b.notation()
                && self.order() == other.order()
                && a.digraph().vertices().all(is_same_at)
                && a.edges() == b.edges())
    }
}

impl Eq for Arena {}

impl Hash for Arena {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        // The notation can be as long as the graph, so its two ends stand for it.
        const ENOUGH: usize = 32;
        let text = self.0.notation().as_bytes();
        let ends = (&text[..text.len().min(ENOUGH)], &text[text.len().saturating_sub(ENOUGH)..]);
        (self.order(), self.0.digraph().arc_count(), ends).hash(hasher);
    }
}
