//! Interns what stays fixed during play, so that a key holds only a number for it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;

use crate::graph::Graph;

/// A game with values for its keyword-only parameters.
pub struct Variant {
    /// Its number among the games of the file.
    pub game: usize,
    /// The values, as in a key.
    pub rules: Box<[u8]>,
    /// Those that differ from their defaults, as `name=value`.
    pub written: Vec<String>,
}

/// The number of a game, and the values of its rules.
type VariantKey = (usize, Box<[u8]>);

/// The variants and graphs that one file has met, in all threads.
#[derive(Default)]
pub struct Registry {
    variants: Mutex<IndexMap<VariantKey, Arc<Variant>>>,
    graphs: Mutex<IndexMap<String, Arc<Graph>>>,
}

/// Entries are added atomically, so a poisoned lock still guards valid data.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Registry {
    /// The number of a variant, which is described by `write` if it is new.
    pub fn variant_number(
        &self,
        game: usize,
        rules: &[u8],
        write: impl FnOnce() -> Vec<String>,
    ) -> usize {
        let mut variants = lock(&self.variants);
        let entry = variants.entry((game, rules.into()));
        let number = entry.index();
        entry.or_insert_with(|| Arc::new(Variant { game, rules: rules.into(), written: write() }));
        number
    }

    pub fn variant(&self, number: usize) -> Arc<Variant> {
        lock(&self.variants)[number].clone()
    }

    pub fn graph_number(&self, graph: &Arc<Graph>) -> usize {
        let mut graphs = lock(&self.graphs);
        let known = graphs.get_index_of(graph.notation());
        known.unwrap_or_else(|| graphs.insert_full(graph.notation().into(), graph.clone()).0)
    }

    pub fn graph(&self, number: usize) -> Arc<Graph> {
        lock(&self.graphs)[number].clone()
    }
}
