//! Runs the pruned search in stretches. Between two of them the table can grow or be saved, and
//! the next starts from the top again, which costs little since the table has what was learnt.

use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::bits::Layers;
use super::crew::{Crew, Tally};
use super::facts::{Facts, Question};
use super::regions::Regions;
use super::space::{Piece, Space, Sums};
use super::table::{Entry, SharedTable, Table, hash};
use super::worker::{Asked, Ground, Step, Stop, Worker};
use crate::base::budget::{Budget, Poller};
use crate::base::engine::Recall;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::store::{Checkpoint, Contents, Payload, read_u64, write_u64};
use crate::base::value::Nimber;

/// The payload is the number of words in a key, and then the head and the key of each entry.
const CONTENTS: Contents = Contents { kind: "a search table", version: 1 };

/// A smaller part is seldom paired, and soon searched.
const WORTH_PAIRING: u32 = 40;
const FIRST_TABLE_BYTES: usize = 1 << 17;
/// Threads are started only for a question that takes more nodes than this.
const NODES_ALONE: u64 = 1 << 10;

/// A search of one game, with its type erased. Positions are given as lists of vertices.
pub(super) trait Search: Send {
    /// The value of a position, or `None` if it is not the one asked about.
    fn answer(
        &mut self,
        vertices: &[usize],
        question: Question,
        budget: &Budget,
    ) -> Result<Option<u32>>;

    /// What the table has on a position.
    fn recall(&mut self, vertices: &[usize]) -> Recall;

    /// Loads the checkpoint that `budget` asks for, if any, and keeps it up to date from now on.
    fn resume(&mut self, subject: &str, budget: &Budget) -> Result<()>;

    /// The number of parts that were expanded.
    fn nodes(&self) -> u64;

    /// Gives up the table, and keeps only the moves.
    fn into_regions(self: Box<Self>) -> Box<dyn Regions>;
}

/// A game on bit sets with the table that all threads share.
struct Common<'a, const N: usize, const M: usize> {
    space: &'a dyn Space<N, M>,
    table: SharedTable<'a, N, M>,
    poller: Poller<'a>,
    failure: &'a OnceLock<Error>,
}

impl<const N: usize, const M: usize> Ground for Common<'_, N, M> {
    type Key = Layers<N, M>;

    const ALWAYS_ENDS: bool = true;

    fn options(&mut self, line: &[Asked<Self::Key>], sums: &mut Sums<Self::Key>) -> Step<()> {
        let part = line[line.len() - 1].0.key;
        let listed =
            self.poller.tick().and_then(|()| self.space.options(part, sums, &mut self.poller));
        listed.map_err(|error| {
            self.failure.get_or_init(|| error);
            Stop::Recalled
        })
    }

    fn look_up(&self, pieces: &mut [Piece<Self::Key>]) {
        let touched = pieces.iter_mut().fold(0, |touched, piece| {
            piece.hash = hash(&piece.key);
            touched | self.table.touch(piece.hash)
        });
        std::hint::black_box(touched);
        pieces.iter_mut().for_each(|piece| piece.facts = self.facts(piece));
    }

    fn appraise(&mut self, piece: &mut Piece<Self::Key>) -> Step<()> {
        if piece.size >= WORTH_PAIRING && self.space.is_paired(piece.key) {
            piece.facts = Facts::exactly(0);
        }
        Ok(())
    }

    #[inline]
    fn facts(&self, piece: &Piece<Self::Key>) -> Facts {
        self.table.get(&piece.key, piece.hash)
    }

    fn store(&mut self, piece: &Piece<Self::Key>, facts: Facts) -> bool {
        self.table.add(Entry::new(piece.key, piece.size, facts), piece.hash)
    }
}

pub(super) struct Driver<const N: usize, const M: usize> {
    space: Box<dyn Space<N, M>>,
    table: Table<N, M>,
    /// False once the budget has refused a larger table.
    may_grow: bool,
    checkpoint: Option<Checkpoint>,
    nodes: u64,
    /// The number of nodes when the checkpoint was last saved.
    saved_nodes: u64,
    scratch: Sums<Layers<N, M>>,
}

impl<const N: usize, const M: usize> Driver<N, M> {
    /// With `cramped`, the table has that many bytes for good.
    pub fn new(space: Box<dyn Space<N, M>>, cramped: Option<usize>) -> Result<Self> {
        let (table, may_grow) =
            (Table::new(cramped.unwrap_or(FIRST_TABLE_BYTES))?, cramped.is_none());
        Ok(Self {
            space,
            table,
            may_grow,
            checkpoint: None,
            nodes: 0,
            saved_nodes: 0,
            scratch: Sums::default(),
        })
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
        match allowed.find_map(|bytes| Table::new(bytes).ok()) {
            Some(mut larger) => {
                let shares = 1 + self.table.bytes() / BYTES_PER_SHARE;
                let (old, new, next) = (self.table.share(), larger.share(), AtomicUsize::new(0));
                let filled = AtomicUsize::new(0);
                let is_stopped = || budget.poll().is_err_and(|it| it.kind() != ErrorKind::Memory);
                on_threads(budget.threads().min(shares), || {
                    while !is_stopped()
                        && let share = next.fetch_add(1, Relaxed)
                        && share < shares
                    {
                        let entries = old.entries(share, shares);
                        filled.fetch_add(
                            entries.filter(|entry| new.add(*entry, hash(&entry.key))).count(),
                            Relaxed,
                        );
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

    /// Searches until there is an answer, or something is to be done between stretches.
    fn stretch(
        &mut self,
        vertices: &[usize],
        question: Question,
        threads: usize,
        most_nodes: u64,
        budget: &Budget,
    ) -> Result<Option<Option<u32>>> {
        let (answer, failure) = (OnceLock::new(), OnceLock::new());
        let (room, nodes, filled, slots) =
            (self.room(), self.nodes, self.table.filled, self.table.slots());
        let foreman = |tally: &Tally| {
            let (more_nodes, more_filled) = (tally.nodes.load(Relaxed), tally.filled.load(Relaxed));
            budget.tell_with("nodes", nodes + more_nodes, || {
                let percent = (100 * (filled + more_filled) / slots).min(100);
                format!("table {percent}% full, {}", tally.at_the_root())
            });
            budget.poll().map_err(|error| failure.set(error)).is_ok()
                && more_nodes < most_nodes
                && more_filled < room
                && !self.checkpoint.as_ref().is_some_and(Checkpoint::is_due)
        };
        let (crew, table) = (Crew::new(threads, &foreman), self.table.share());
        let work = || {
            let mut position = Sums::default();
            self.space.enter(vertices, &mut position);
            let common =
                Common { space: &*self.space, table, poller: budget.poller(), failure: &failure };
            if let Ok(found) = Worker::new(common, &crew, position).answer(question) {
                answer.get_or_init(|| found);
            }
            crew.recall();
        };
        on_threads(threads, work);
        let tally = crew.into_tally();
        self.nodes += tally.nodes.into_inner();
        self.table.filled += tally.filled.into_inner();
        match (answer.into_inner(), failure.into_inner()) {
            (None, Some(error)) => Err(error),
            (answer, _) => Ok(answer),
        }
    }

    fn save(&mut self) -> Result<()> {
        let Some(checkpoint) = &mut self.checkpoint else { return Ok(()) };
        self.saved_nodes = self.nodes;
        let table = self.table.share();
        checkpoint.save_with_inherited(|inherited, out| {
            write_u64(out, (N * M) as u64)?;
            let mut write = |Entry { key, head }: Entry<N, M>| {
                std::iter::once(head.into())
                    .chain(key.words())
                    .try_for_each(|word| write_u64(out, word))
            };
            // What the table has no room for must stay in the file. It goes first, since in a
            // small table the entries that are loaded last are the likeliest to stay.
            for entry in inherited.map(entries).transpose()?.into_iter().flatten() {
                let entry = entry?;
                let known = table.get(&entry.key, hash(&entry.key));
                if known.and(Facts::from_bits(entry.head)) != known {
                    write(entry)?;
                }
            }
            table.entries(0, 1).try_for_each(write)
        })
    }

    fn load(&mut self, payload: &mut Payload, budget: &Budget) -> io::Result<()> {
        let entries = entries(payload)?;
        // Entries come in the order of their homes, so a table that is too small would lose them.
        while self.room() < entries.len() {
            budget.poll().map_err(io::Error::other)?;
            self.grow(budget);
        }
        let mut poller = budget.counting("entries", Some(entries.len() as u64));
        for entry in entries {
            poller.tick().map_err(io::Error::other)?;
            let entry = entry?;
            self.table.filled += usize::from(self.table.share().add(entry, hash(&entry.key)));
        }
        Ok(())
    }
}

/// The entries of a checkpoint.
fn entries<const N: usize, const M: usize>(
    payload: &mut Payload,
) -> io::Result<impl ExactSizeIterator<Item = io::Result<Entry<N, M>>>> {
    if read_u64(payload)? != (N * M) as u64 {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut words = vec![0; N * M + 1];
    let count = payload.limit() as usize / size_of_val(&words[..]);
    Ok((0..count).map(move |_| {
        words.iter_mut().try_for_each(|word| read_u64(payload).map(|read| *word = read))?;
        Ok(Entry { key: Layers::from_words(|index| words[1 + index]), head: words[0] as u32 })
    }))
}

/// Runs `work` on up to `threads` threads. It must get done even if the system refuses some.
fn on_threads(threads: usize, work: impl Fn() + Sync) {
    std::thread::scope(|scope| {
        (1..threads).for_each(|_| _ = std::thread::Builder::new().spawn_scoped(scope, &work));
        work();
    });
}

impl<const N: usize, const M: usize> Search for Driver<N, M> {
    fn answer(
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
            let (threads, most_nodes) = if self.nodes - start < NODES_ALONE {
                (1, NODES_ALONE)
            } else {
                (budget.threads(), u64::MAX)
            };
            let searched = self.stretch(vertices, question, threads, most_nodes, budget);
            // At the end of a question, save unless that would be much of the work since last time.
            let is_worth_saving = match searched {
                Ok(None) => false,
                Ok(Some(_)) => self.nodes - self.saved_nodes > self.table.filled as u64 / 4,
                Err(_) => self.nodes > self.saved_nodes,
            };
            if is_worth_saving || self.checkpoint.as_ref().is_some_and(Checkpoint::is_due) {
                self.save()?;
            }
            if let Some(answer) = searched? {
                return Ok(answer);
            }
        }
    }

    fn recall(&mut self, vertices: &[usize]) -> Recall {
        self.scratch.clear();
        self.space.enter(vertices, &mut self.scratch);
        let (Sums { heaps, pieces }, table) = (&self.scratch, self.table.share());
        let value = |piece: &Piece<_>| {
            let has_twin = || pieces.iter().filter(|other| other.key == piece.key).count() == 2;
            let is_paired = || piece.size >= WORTH_PAIRING && self.space.is_paired(piece.key);
            let stored = table.get(&piece.key, hash(&piece.key)).value();
            if has_twin() { Some(0) } else { stored.or_else(|| is_paired().then_some(0)) }
        };
        let value = pieces.iter().try_fold(heaps[0], |sum, piece| Some(sum ^ value(piece)?));
        let size = pieces.iter().map(|piece| piece.size).max().unwrap_or(0);
        Recall { value: value.map(|value| Nimber(value.into())), size }
    }

    fn resume(&mut self, subject: &str, budget: &Budget) -> Result<()> {
        if let Some(mut checkpoint) = Checkpoint::of(budget, CONTENTS, subject)? {
            checkpoint.inherit(budget, |_, payload| self.load(payload, budget))?;
            self.checkpoint = Some(checkpoint);
        }
        Ok(())
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }

    fn into_regions(self: Box<Self>) -> Box<dyn Regions> {
        Box::new(self.space)
    }
}

#[cfg(test)]
mod tests {
    use super::super::pruned::{GameBoard, Removal};
    use super::*;
    use crate::base::value::Play;

    #[test]
    fn a_search_that_resumes_with_less_memory_keeps_all_of_its_checkpoint() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("run");
        let beside = |v: usize| Vec::from_iter((0..40).filter(|&next| v.abs_diff(next) == 1));
        let path = Vec::from_iter((0..40).map(beside));
        let run = |cramped, vertices: std::ops::Range<usize>| {
            let budget = Budget::new().with_checkpoint(file.clone());
            let terrain = GameBoard::Graph(&path, Removal::Neighbourhood);
            let mut search = terrain.search(Play::Normal, cramped).unwrap();
            search.resume("a path", &budget).unwrap();
            search.answer(&Vec::from_iter(vertices), None, &budget).unwrap();
            (search.nodes(), file.metadata().unwrap().len())
        };
        let (_, first) = run(None, 0..20);
        let (nodes, second) = run(Some(128), 15..25);
        assert!(nodes > 0 && second > first, "{nodes} nodes, from {first} to {second} bytes");
        assert_eq!(run(None, 0..20), (0, second));
    }
}
