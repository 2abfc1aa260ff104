//! Interns what stays fixed during play, so that a key holds only a number for it.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use foldhash::HashMap;
use indexmap::IndexMap;

use crate::graph::Graph;
use crate::rules::object::order;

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
    graphs: Mutex<GraphInterner>,
}

#[derive(Default)]
struct GraphInterner {
    distinct: Vec<Arc<Graph>>,
    /// One notation may stand for several graphs, if a file changed between two readings.
    by_notation: HashMap<String, Vec<usize>>,
    /// The last few graphs met, with their numbers, so that a move need not compare every arc.
    recent: VecDeque<(Weak<Graph>, usize)>,
}

impl GraphInterner {
    fn number(&mut self, graph: &Arc<Graph>) -> usize {
        const MAX_RECENT: usize = 64;
        let Self { distinct, by_notation, recent } = self;
        if let Some(&(_, number)) = recent.iter().find(|it| it.0.as_ptr() == Arc::as_ptr(graph)) {
            return number;
        }
        let numbers = by_notation.entry(graph.notation().into()).or_default();
        let known = numbers.iter().copied().find(|&it| order::graphs(&distinct[it], graph).is_eq());
        let number = known.unwrap_or_else(|| {
            numbers.push(distinct.len());
            distinct.push(graph.clone());
            distinct.len() - 1
        });
        recent.truncate(MAX_RECENT - 1);
        recent.push_front((Arc::downgrade(graph), number));
        number
    }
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
        lock(&self.graphs).number(graph)
    }

    pub fn graph(&self, number: usize) -> Arc<Graph> {
        lock(&self.graphs).distinct[number].clone()
    }
}
