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
    /// `None` stands for a graph that is `reserved`.
    distinct: Vec<Option<Arc<Graph>>>,
    /// The graphs that a checkpoint names and this run has not met, with their numbers.
    reserved: HashMap<Fingerprint, usize>,
    /// One notation may stand for several graphs, if a file changed between two readings.
    by_notation: HashMap<String, Vec<usize>>,
    /// The last few graphs met, with their numbers, so that a move need not compare every arc.
    recent: VecDeque<(Weak<Graph>, usize)>,
}

impl GraphInterner {
    fn number(&mut self, graph: &Arc<Graph>) -> usize {
        const MAX_RECENT: usize = 64;
        let Self { distinct, reserved, by_notation, recent } = self;
        if let Some(&(_, number)) = recent.iter().find(|it| it.0.as_ptr() == Arc::as_ptr(graph)) {
            return number;
        }
        let numbers = by_notation.entry(graph.notation().into()).or_default();
        let is_it = |known: &Arc<Graph>| order::graphs(known, graph).is_eq();
        let known = numbers.iter().copied().find(|&it| distinct[it].as_ref().is_some_and(is_it));
        let number = known.unwrap_or_else(|| {
            let kept = (!reserved.is_empty()).then(|| reserved.remove(&fingerprint(graph)));
            let number = kept.flatten().unwrap_or(distinct.len());
            distinct.resize(distinct.len().max(number + 1), None);
            distinct[number] = Some(graph.clone());
            numbers.push(number);
            number
        });
        recent.truncate(MAX_RECENT - 1);
        recent.push_front((Arc::downgrade(graph), number));
        number
    }

    fn fingerprints(&self) -> Vec<Fingerprint> {
        let of = |graph: &Option<Arc<Graph>>| graph.as_deref().map(fingerprint).unwrap_or_default();
        let mut all = Vec::from_iter(self.distinct.iter().map(of));
        self.reserved.iter().for_each(|(&fingerprint, &number)| all[number] = fingerprint);
        all
    }
}

/// Identifies a graph in any run.
pub(super) type Fingerprint = [u8; 32];

/// The SHA-256 of all that tells two graphs apart.
pub(super) fn fingerprint(graph: &Graph) -> Fingerprint {
    let (mut hash, digraph, edges) = (hmac_sha256::Hash::new(), graph.digraph(), graph.edges());
    hash.update(format!("{:?} {} {}", graph.notation(), digraph.vertex_count(), edges.len()));
    digraph.vertices().for_each(|vertex| hash.update(format!("{:?}", graph.name(vertex))));
    for (from, to) in edges.into_iter().chain(digraph.arcs()) {
        hash.update([from, to].map(u32::to_le_bytes).as_flattened());
    }
    hash.finalize()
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
        lock(&self.graphs).distinct[number]
            .clone()
            .expect("a key that is read was made in this run")
    }

    /// All variants, by number.
    pub(super) fn variants(&self) -> Vec<Arc<Variant>> {
        lock(&self.variants).values().cloned().collect()
    }

    /// Those of all graphs, by number.
    pub(super) fn fingerprints(&self) -> Vec<Fingerprint> {
        lock(&self.graphs).fingerprints()
    }

    /// The number that each of these graphs has, or will get once it is met.
    pub(super) fn reserve_graphs(&self, wanted: &[Fingerprint]) -> Vec<usize> {
        let mut graphs = lock(&self.graphs);
        let mut numbers = HashMap::from_iter(graphs.fingerprints().into_iter().zip(0..));
        let mut reserve = |fingerprint| {
            let number = graphs.distinct.len();
            graphs.distinct.push(None);
            graphs.reserved.insert(fingerprint, number);
            number
        };
        wanted.iter().map(|&it| *numbers.entry(it).or_insert_with(|| reserve(it))).collect()
    }
}
