//! Runs the pruned search on a bit-set game, and looks after its transposition table.
//!
//! The search is interrupted whenever the table should grow or be saved. It then restarts from the
//! root, which costs little because the table has what was learnt.

use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::bitset_game::BitsetSearch;
use super::facts::{Attempt, Facts, Question};
use super::shared_state::{Counters, SharedState};
use super::table::TranspositionTable;
use crate::base::engine::Recall;
use crate::base::platform::threads;
use crate::base::store::{Checkpoint, Contents, Payload, read_u64, write_u64};
use crate::base::{Budget, ErrorKind, Nimber, Result};

/// The payload is the number of words in a key, and then the head and the key of each entry.
const CONTENTS: Contents = Contents { kind: "a search table", version: 1 };

const FIRST_TABLE_BYTES: usize = 1 << 17;
/// Threads are started only for a question that takes more nodes than this.
const SINGLE_THREAD_NODES: u64 = 1 << 10;

/// The search of one game. Positions are given as lists of vertices.
pub(super) struct Driver {
    game: Box<dyn BitsetSearch>,
    table: TranspositionTable,
    /// False once the budget has refused a larger table.
    may_grow: bool,
    checkpoint: Option<Checkpoint>,
    /// The number of parts that were expanded.
    pub nodes: u64,
    /// The number of nodes when the checkpoint was last saved.
    saved_nodes: u64,
}

impl Driver {
    /// With `fixed_bytes`, the table has that size and never grows.
    pub fn new(game: Box<dyn BitsetSearch>, fixed_bytes: Option<usize>) -> Result<Self> {
        let bytes = fixed_bytes.unwrap_or(FIRST_TABLE_BYTES);
        let (table, may_grow) =
            (TranspositionTable::new(bytes, game.key_words())?, fixed_bytes.is_none());
        Ok(Self { game, table, may_grow, checkpoint: None, nodes: 0, saved_nodes: 0 })
    }

    /// The value of a position, or `None` if it is not the one asked about.
    pub fn answer(
        &mut self,
        vertices: &[usize],
        question: Question,
        budget: &Budget,
    ) -> Result<Option<u32>> {
        let start = self.nodes;
        if let Some(Nimber(value)) = self.recall(vertices).value {
            return Ok(Some(value as u32));
        }
        loop {
            if self.room() == 0 {
                self.grow(budget);
            }
            let (threads, max_nodes) = if self.nodes - start < SINGLE_THREAD_NODES {
                (1, SINGLE_THREAD_NODES)
            } else {
                (budget.threads(), u64::MAX)
            };
            let attempt = self.run(vertices, question, threads, max_nodes, budget);
            // After an answer, save only if that is cheap beside the search since the last save.
            let is_worth_saving = match attempt {
                Ok(Attempt::Unfinished) => false,
                Ok(Attempt::Answered(_)) => {
                    self.nodes - self.saved_nodes > self.table.filled as u64 / 4
                }
                Err(_) => self.nodes > self.saved_nodes,
            };
            if is_worth_saving || self.checkpoint.as_ref().is_some_and(Checkpoint::is_due) {
                self.save()?;
            }
            if let Attempt::Answered(answer) = attempt? {
                return Ok(answer);
            }
        }
    }

    /// What is known of a position with no search.
    pub fn recall(&mut self, vertices: &[usize]) -> Recall {
        self.game.recall(self.table.words(), vertices)
    }

    /// Loads the checkpoint that `budget` asks for, if any, and keeps it up to date from now on.
    pub fn resume(&mut self, subject: &str, budget: &Budget) -> Result<()> {
        if let Some(mut checkpoint) = Checkpoint::of(budget, CONTENTS, subject)? {
            checkpoint.inherit(budget, |_, payload| self.load(payload, budget))?;
            self.checkpoint = Some(checkpoint);
        }
        Ok(())
    }

    /// How many more slots can be filled before the table should grow.
    fn room(&self) -> usize {
        if self.may_grow {
            (self.table.slots().div_ceil(2)).saturating_sub(self.table.filled)
        } else {
            usize::MAX
        }
    }

    /// Moves to a table four times as large, or as near to that as the budget allows. If the work is
    /// stopped meanwhile, the old table stays.
    fn grow(&mut self, budget: &Budget) {
        // Stacks and buffers must still fit beside the table.
        const SPARE_BYTES: usize = 3 << 20;
        const BYTES_PER_SHARE: usize = 1 << 20;
        let sizes = [16, 12, 8, 6, 5].map(|quarters| self.table.bytes() / 4 * quarters);
        let mut allowed =
            sizes.into_iter().filter(|bytes| budget.claim::<u8>(bytes + SPARE_BYTES).is_ok());
        match allowed.find_map(|bytes| TranspositionTable::new(bytes, self.game.key_words()).ok()) {
            Some(mut larger) => {
                let shares = 1 + self.table.bytes() / BYTES_PER_SHARE;
                let (old, new, next) = (self.table.words(), larger.words(), AtomicUsize::new(0));
                let filled = AtomicUsize::new(0);
                let is_stopped = || budget.poll().is_err_and(|it| it.kind() != ErrorKind::Memory);
                on_threads(budget.threads().min(shares), || {
                    while !is_stopped()
                        && let share = next.fetch_add(1, Relaxed)
                        && share < shares
                    {
                        filled.fetch_add(self.game.copy(old, new, share, shares), Relaxed);
                    }
                });
                if next.into_inner() >= shares {
                    larger.filled = filled.into_inner();
                    self.table = larger;
                }
            }
            None => self.may_grow = false,
        }
    }

    /// Searches until there is an answer, `max_nodes` are spent, or it is time to grow or save.
    fn run(
        &mut self,
        vertices: &[usize],
        question: Question,
        threads: usize,
        max_nodes: u64,
        budget: &Budget,
    ) -> Result<Attempt<Option<u32>>> {
        let (answer, failure) = (OnceLock::new(), OnceLock::new());
        let (room, nodes, filled, slots) =
            (self.room(), self.nodes, self.table.filled, self.table.slots());
        let should_continue = |counters: &Counters| {
            let (more_nodes, more_filled) =
                (counters.nodes.load(Relaxed), counters.filled.load(Relaxed));
            budget.tell_with("nodes", nodes + more_nodes, || {
                let percent = (100 * (filled + more_filled) / slots).min(100);
                format!("table {percent}% full, {}", counters.root_progress())
            });
            budget.poll().map_err(|error| failure.set(error)).is_ok()
                && more_nodes < max_nodes
                && more_filled < room
                && !self.checkpoint.as_ref().is_some_and(Checkpoint::is_due)
        };
        let (shared, table) = (SharedState::new(threads, &should_continue), self.table.words());
        let work = || {
            if let Ok(found) =
                self.game.search(table, vertices, question, &shared, budget, &failure)
            {
                answer.get_or_init(|| found);
            }
            shared.stop();
        };
        on_threads(threads, work);
        let counters = shared.into_counters();
        self.nodes += counters.nodes.into_inner();
        self.table.filled += counters.filled.into_inner();
        match (answer.into_inner(), failure.into_inner()) {
            (None, Some(error)) => Err(error),
            (answer, _) => Ok(answer.map_or(Attempt::Unfinished, Attempt::Answered)),
        }
    }

    fn save(&mut self) -> Result<()> {
        let Some(checkpoint) = &mut self.checkpoint else { return Ok(()) };
        self.saved_nodes = self.nodes;
        let (game, table) = (&*self.game, self.table.words());
        checkpoint.save_with_inherited(|inherited, out| {
            write_u64(out, game.key_words() as u64)?;
            let mut write = |entry: &[u64]| entry.iter().try_for_each(|&word| write_u64(out, word));
            // What the table has no room for must stay in the file. It goes first, since in a
            // small table the entries that are loaded last are the likeliest to stay.
            if let Some(payload) = inherited {
                let mut entry = vec![0; 1 + game.key_words()];
                for _ in 0..read_entry_count(payload, game.key_words())? {
                    read_entry(payload, &mut entry)?;
                    let known = game.get(table, &entry);
                    if known.and(Facts::from_bits(entry[0] as u32)) != known {
                        write(&entry)?;
                    }
                }
            }
            game.for_each_entry(table, &mut write)
        })
    }

    fn load(&mut self, payload: &mut Payload, budget: &Budget) -> io::Result<()> {
        let count = read_entry_count(payload, self.game.key_words())?;
        // Entries come in the order of their buckets, so a table that is too small would lose them.
        while self.room() < count {
            budget.poll().map_err(io::Error::other)?;
            self.grow(budget);
        }
        let mut poller = budget.counting("entries", Some(count as u64));
        let mut entry = vec![0; 1 + self.game.key_words()];
        for _ in 0..count {
            poller.tick().map_err(io::Error::other)?;
            read_entry(payload, &mut entry)?;
            self.table.filled += usize::from(self.game.add(self.table.words(), &entry));
        }
        Ok(())
    }
}

/// Reads the start of a checkpoint, and gives the number of entries that follow.
fn read_entry_count(payload: &mut Payload, key_words: usize) -> io::Result<usize> {
    if read_u64(payload)? != key_words as u64 {
        return Err(io::ErrorKind::InvalidData.into());
    }
    Ok(payload.limit() as usize / size_of::<u64>() / (1 + key_words))
}

fn read_entry(payload: &mut Payload, entry: &mut [u64]) -> io::Result<()> {
    entry.iter_mut().try_for_each(|word| read_u64(payload).map(|read| *word = read))
}

/// Runs `work` on up to `count` threads, of which this is one.
fn on_threads(count: usize, work: impl Fn() + Sync) {
    threads::with_helpers(count.saturating_sub(1), &work, |_| work());
}

#[cfg(test)]
mod tests {
    use super::super::pruned::{GameBoard, Removal};
    use super::*;
    use crate::base::Play;

    #[test]
    fn a_search_that_resumes_with_less_memory_keeps_all_of_its_checkpoint() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("run");
        let beside = |v: usize| Vec::from_iter((0..40).filter(|&next| v.abs_diff(next) == 1));
        let path = Vec::from_iter((0..40).map(beside));
        let run = |fixed_bytes, vertices: std::ops::Range<usize>| {
            let budget = Budget::new().with_checkpoint(file.clone());
            let board = GameBoard::Graph(&path, Removal::Neighbourhood);
            let mut search = Driver::new(board.game(Play::Normal), fixed_bytes).unwrap();
            search.resume("a path", &budget).unwrap();
            search.answer(&Vec::from_iter(vertices), None, &budget).unwrap();
            (search.nodes, file.metadata().unwrap().len())
        };
        let (_, first) = run(None, 0..20);
        let (nodes, second) = run(Some(128), 15..25);
        assert!(nodes > 0 && second > first, "{nodes} nodes, from {first} to {second} bytes");
        assert_eq!(run(None, 0..20), (0, second));
    }
}
