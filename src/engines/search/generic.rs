//! The pruned search on any game, from its moves alone, on one thread.

use std::cell::OnceCell;
use std::hash::BuildHasher;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::facts::{Facts, Question};
use super::keyed_problem::Limits;
use super::portfolio::{Search, SearchFailure};
use super::shared_state::{Counters, SharedState};
use super::sums::{Piece, Sums};
use super::worker::{OpenQuestion, SearchProblem, Step, Stop, Worker};
use crate::base::engine::Recall;
use crate::base::{Budget, Error, Game, Halt, Memo, Nimber, Result, game};

impl From<Error> for SearchFailure {
    fn from(error: Error) -> Self {
        if error.is_stop() { Self::Stopped(error) } else { Self::Unsuited }
    }
}

pub(crate) struct GenericSearch<G: Game> {
    game: G,
    table: HashTable<Entry<G::State>>,
    hasher: RandomState,
    nodes: u64,
}

struct Entry<S> {
    state: S,
    facts: Facts,
    /// One more than the number of options.
    size: u32,
}

impl<G: Game> GenericSearch<G> {
    pub fn new(game: G) -> Self {
        Self { game, table: HashTable::new(), hasher: RandomState::default(), nodes: 0 }
    }

    fn entry(&self, state: &G::State, hash: u64) -> Option<&Entry<G::State>> {
        self.table.find(hash, |entry| entry.state == *state)
    }

    /// If the table is full and may not grow, forgets the smaller half of its parts.
    fn make_room(&mut self, budget: &Budget) {
        /// What a state may own besides, which the budget sees only once it is too late.
        const OWNED_BYTES: usize = 256;
        let count = self.table.len();
        let wanted = count * (3 * size_of::<Entry<G::State>>() + OWNED_BYTES);
        if count == self.table.capacity() && budget.claim::<u8>(wanted).is_err() {
            let mut entries: Vec<_> = self.table.drain().collect();
            entries.select_nth_unstable_by_key(count / 2, |entry| entry.size);
            let hash = |entry: &Entry<G::State>| self.hasher.hash_one(&entry.state);
            for entry in entries.drain(count / 2..) {
                self.table.insert_unique(hash(&entry), entry, hash);
            }
        }
    }
}

impl<G: Game> Search<G::State> for GenericSearch<G> {
    fn answer(
        &mut self,
        parts: &[G::State],
        question: Question,
        budget: &Budget,
    ) -> Result<Option<Nimber>, SearchFailure> {
        let (stop, failure, nodes) = (OnceLock::new(), OnceCell::new(), self.nodes);
        let should_continue = |counters: &Counters| {
            budget.tell_with("nodes", nodes + counters.nodes.load(Relaxed), || {
                counters.root_progress()
            });
            budget.poll().map_err(|error| stop.set(error)).is_ok()
        };
        let (shared, mut position) = (SharedState::new(1, &should_continue), Sums::default());
        position.add(0, parts.iter().map(|part| (part.clone(), 0)));
        let visit = GenericProblem { search: self, budget, failure: &failure };
        let answer = Worker::new(visit, &shared, position).answer(question);
        self.nodes += shared.into_counters().nodes.into_inner();
        answer.map(|value| value.map(|value| Nimber(value.into()))).map_err(|_| {
            let stopped = stop.into_inner().map(SearchFailure::Stopped);
            stopped.or(failure.into_inner()).unwrap_or(SearchFailure::Unsuited)
        })
    }

    fn recall(&self, state: &G::State) -> Recall {
        let entry = self.entry(state, self.hasher.hash_one(state));
        Recall {
            value: entry.and_then(|entry| entry.facts.value()).map(|value| Nimber(value.into())),
            size: entry.map_or(0, |entry| entry.size),
        }
    }

    fn expanded(&self, budget: &Budget) -> Result<Memo<G::State, ()>> {
        let (mut states, mut poller) = (Memo::default(), budget.poller());
        for entry in self.table.iter().filter(|entry| entry.facts != Facts::default()) {
            poller.tick()?;
            states.insert(entry.state.clone(), (), budget)?;
        }
        Ok(states)
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }
}

/// The search while it works on one question.
struct GenericProblem<'a, G: Game> {
    search: &'a mut GenericSearch<G>,
    budget: &'a Budget,
    failure: &'a OnceCell<SearchFailure>,
}

impl<G: Game> GenericProblem<'_, G> {
    /// Visits the options of `state` and counts them. The search ends if `visit` refuses one.
    fn walk(&self, state: &G::State, mut visit: impl FnMut(&[G::State]) -> bool) -> Step<u32> {
        let mut count = 0;
        let walk = game::walk(&self.search.game, state, self.budget, |parts| {
            count += 1;
            if count <= Limits::VALUE.options && visit(parts) { Ok(()) } else { Err(Halt::ENOUGH) }
        });
        match game::completed(walk) {
            Ok(true) => return Ok(count as u32),
            Ok(false) => self.failure.get_or_init(|| SearchFailure::Unsuited),
            Err(error) => self.failure.get_or_init(|| error.into()),
        };
        Err(Stop::Stopped)
    }
}

impl<G: Game> SearchProblem for GenericProblem<'_, G> {
    type Key = G::State;

    const ALWAYS_ENDS: bool = false;

    fn options(&mut self, line: &[OpenQuestion<G::State>], sums: &mut Sums<G::State>) -> Step<()> {
        let is_on_line = |part: &G::State| line.iter().any(|(piece, _)| piece.key == *part);
        let walked = self.walk(&line[line.len() - 1].0.key, |parts| {
            sums.add(0, parts.iter().map(|part| (part.clone(), 0)));
            line.len() <= Limits::VALUE.depth
                && self.failure.get().is_none()
                && !parts.iter().any(is_on_line)
        });
        walked.map(drop)
    }

    fn look_up(&self, pieces: &mut [Piece<G::State>]) {
        for piece in pieces {
            piece.hash = self.search.hasher.hash_one(&piece.key);
            if let Some(entry) = self.search.entry(&piece.key, piece.hash) {
                (piece.facts, piece.size) = (entry.facts, entry.size);
            }
        }
    }

    /// With nothing else to go by, a part is as large as its number of options.
    fn prepare(&mut self, piece: &mut Piece<G::State>) -> Step<()> {
        if piece.size == 0 {
            piece.size = 1 + self.walk(&piece.key, |_| true)?;
            self.store(piece, Facts::default());
        }
        Ok(())
    }

    fn facts(&self, piece: &Piece<G::State>) -> Facts {
        self.search.entry(&piece.key, piece.hash).map(|entry| entry.facts).unwrap_or_default()
    }

    fn store(&mut self, piece: &Piece<G::State>, facts: Facts) -> bool {
        if facts.value().is_some_and(|value| value >= Facts::SMALL) {
            self.failure.get_or_init(|| SearchFailure::Unsuited);
        }
        self.search.make_room(self.budget);
        let GenericSearch { table, hasher, .. } = &mut *self.search;
        let is_it = |entry: &Entry<_>| entry.state == piece.key;
        let new = || Entry { state: piece.key.clone(), facts, size: piece.size };
        let entry = table.entry(piece.hash, is_it, |entry| hasher.hash_one(&entry.state));
        let entry = entry.or_insert_with(new).into_mut();
        entry.facts = entry.facts.and(facts);
        false
    }
}
