//! The moves of a game on keys and its table, as one thread of the pruned search sees them.
//!
//! A part is expanded in four steps, and most parts need only the first.
//!
//! 1. Its options are made and looked up a few at a time, until one answers the question.
//! 2. The open ones are sorted by their [keys](KeyOrders).
//! 3. Where that is cheap beside the search below them, they are sized, by counting their options.
//!    One that is less than half as large as another goes before it.
//! 4. In a game with sums every open piece is sized, and the [`Worker`] orders them.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use super::driver::Run;
use super::facts::{Facts, Question};
use super::key_orders::KeyOrders;
use super::keyed::{Head, KeyedTable};
use super::sums::{Piece, Sums};
use super::worker::{OpenQuestion, SearchProblem, Step, Stop, Worker};
use crate::base::keys::{Batch, KeyedGame};
use crate::base::{Error, Halt, Nimber, Play, Poller, Result, game};

/// Past these, the search gives up.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub depth: usize,
    pub options: usize,
}

impl Limits {
    /// A game with longer lines or more options has few positions for its size, or is out of reach.
    pub const VALUE: Self = Self { depth: 128, options: 1 << 11 };
    /// An outcome without sums expands no part twice, so the search loses less by going on.
    pub const OUTCOME: Self = Self { depth: 1 << 11, options: 1 << 16 };
}

/// The most that the options of one part may take.
const MAX_BYTES: usize = 4 << 20;
/// The least and the most nodes that must be searched for each option that is sized.
const SIZING_PRICES: (u64, u64) = (16, 1024);

/// A part of an option that is held at some depth of the line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct PartIndex {
    depth: u32,
    part: u32,
}

impl PartIndex {
    /// Stands for the options past the [`Limits`]. It is tried last, and ends the search.
    const LEFT_OUT: Self = Self { depth: 0, part: u32::MAX };
}

/// How far a walk of the options has gone.
#[derive(PartialEq)]
enum Walked {
    ToAnAnswer,
    ToTheEnd,
    ToTheLimit,
}

/// The options of the part at one depth of the line.
struct Level<S> {
    batch: Batch<S>,
    /// The thread's node count when it last expanded a part at this depth.
    visited: u64,
}

/// An option with a piece whose value is unknown.
#[derive(Clone, Copy)]
struct OpenOption {
    index: u32,
    /// The sum of its other pieces.
    heap: u32,
    first_part: u32,
    size: u32,
}

pub(super) struct KeyedProblem<'a, G: KeyedGame> {
    search: &'a KeyedTable<G>,
    run: &'a Run<'a>,
    levels: Vec<Level<G::State>>,
    open: Vec<OpenOption>,
    scratch: Batch<G::State>,
    nodes: u64,
    /// For the [`Forecast`](super::forecast::Forecast): all options, and the new ones.
    options: (u64, u64),
    /// Options are sized if so many nodes for each have been searched since the last visit to their
    /// depth. It rises while sizing leaves the same option first.
    sizing_price: u64,
    /// How many more options may be sized at any price. It serves the first line of each run.
    sizing_credit: u64,
    poller: Poller<'a>,
}

impl<'a, G: KeyedGame> KeyedProblem<'a, G> {
    /// Runs one thread of the search.
    pub fn search(
        search: &'a KeyedTable<G>,
        parts: &[G::State],
        question: Question,
        run: &'a Run<'a>,
    ) -> Step<Option<u32>> {
        let (mut batch, mut position) = (Batch::default(), Sums::default());
        parts.iter().for_each(|part| batch.push::<G>(part));
        batch.look_up(&search.table);
        position.add(0, []);
        position.pieces.extend((0..parts.len()).map(|part| piece(&batch, 0, part, 0, 0)));
        let problem = Self {
            search,
            run,
            levels: vec![Level { batch, visited: 0 }],
            open: Vec::new(),
            scratch: Batch::default(),
            nodes: 0,
            options: (0, 0),
            sizing_price: SIZING_PRICES.0,
            sizing_credit: 128 + search.nodes / 1024,
            poller: run.budget.poller(),
        };
        Worker::new(problem, run.shared, position).answer(question)
    }

    fn key(&self, index: PartIndex) -> Result<&[u8], &G::State> {
        key_in(&self.levels, index)
    }

    fn has_split(&self) -> bool {
        self.search.has_split.load(Relaxed)
    }

    /// Stops the search. An error of the rules is left for listing to explain.
    fn fail(&self, error: Error) -> Stop {
        self.search.is_unsuited.fetch_or(!error.is_stop(), Relaxed);
        self.run.failure.get_or_init(|| error);
        Stop::Stopped
    }

    fn give_up(&self) -> Stop {
        self.fail(unsuited())
    }

    /// Step 1. Adds the options of known value to `sums` and the others to `self.open`.
    fn walk(
        &mut self,
        part: PartIndex,
        question: Question,
        sums: &mut Sums<PartIndex>,
    ) -> Result<Walked> {
        let Self { search, run, levels, open, poller, options, .. } = self;
        let (above, below) = levels.split_at_mut(part.depth as usize + 1);
        let (key, batch) =
            (key_in(above, part).expect("a part with no key is evaluated"), &mut below[0].batch);
        let (known_orders, mut done) = (KeyOrders(search.orders.load(Relaxed)), 0);
        let (mut orders, mut walked) = (known_orders, Walked::ToAnAnswer);
        let mut sort_out = |batch: &mut Batch<G::State>| {
            poller.tick()?;
            batch.look_up(&search.table);
            for index in std::mem::replace(&mut done, batch.len())..batch.len() {
                let parts = batch.option(index);
                let (mut heap, mut is_open, mut is_new) = (0, false, false);
                match parts.len() {
                    0 => heap = search.play.end_value().0 as u32,
                    1 => {}
                    _ if search.play == Play::Misere => return Err(unsuited().into()),
                    _ if search.has_split.load(Relaxed) => {}
                    _ => search.has_split.store(true, Relaxed),
                }
                for part in &batch.parts()[parts.clone()] {
                    let value = match batch.key(part) {
                        Ok(option) => {
                            if orders != KeyOrders::NONE {
                                orders.0 &= KeyOrders::of_move(key, option).0;
                            }
                            is_new |= Head(part.head).facts() == Facts::default();
                            Head(part.head).facts().value()
                        }
                        Err(state) => obvious_value::<G>(state, search.play),
                    };
                    (heap, is_open) = (heap ^ value.unwrap_or(0), is_open || value.is_none());
                }
                *options = (options.0 + 1, options.1 + u64::from(is_new));
                let is_won = || {
                    parts.len() == 1 && Head(batch.parts()[parts.start].head).facts().excludes(0)
                };
                if !is_open {
                    sums.heaps.push(heap);
                    if question == Some(heap) && heap < Facts::SMALL {
                        return Err(Halt::ENOUGH);
                    }
                } else if !(question == Some(0) && is_won()) {
                    let (index, first_part) = (index as u32, parts.start as u32);
                    open.push(OpenOption { index, heap, first_part, size: 0 });
                }
            }
            if batch.len() > search.limits.options || batch.bytes() > MAX_BYTES {
                walked = Walked::ToTheLimit;
                return Err(if question.is_some() { Halt::ENOUGH } else { unsuited().into() });
            }
            Ok(())
        };
        // Fewer at a time would overlap fewer cache misses, and more would overshoot the answer.
        let mask = if question.is_some() { 3 } else { 63 };
        batch.clear();
        let walk = search.game.add_options(key, run.budget, batch, |batch| {
            if batch.len() & mask == 0 || batch.bytes() > MAX_BYTES {
                sort_out(batch)
            } else {
                Ok(())
            }
        });
        let is_whole = game::completed(walk.and_then(|()| sort_out(batch)))?;
        if orders != known_orders {
            search.orders.fetch_and(orders.0, Relaxed);
        }
        if batch.len() == 0 && search.play == Play::Misere {
            // The end is worth 1, as if it had a move to a position worth 0.
            sums.heaps.push(0);
        }
        Ok(if is_whole { Walked::ToTheEnd } else { walked })
    }

    /// Steps 2 and 3, for the options at `depth`, which were last visited so many `nodes` ago.
    fn order(&mut self, depth: usize, nodes: u64) -> Step<()> {
        let (orders, batch) =
            (KeyOrders(self.search.orders.load(Relaxed)), &self.levels[depth].batch);
        if orders != KeyOrders::NONE {
            let key =
                |option: &OpenOption| batch.key(&batch.parts()[option.first_part as usize]).ok();
            self.open.sort_unstable_by(|a, b| match (key(a), key(b)) {
                (Some(a), Some(b)) => orders.compare(a, b),
                (a, b) => b.is_some().cmp(&a.is_some()),
            });
        }
        let count = self.open.len() as u64;
        if nodes < self.sizing_price * count && self.sizing_credit < count {
            return Ok(());
        }
        for place in 0..self.open.len() {
            let part = self.open[place].first_part;
            self.open[place].size = match self.levels[depth].batch.parts()[part as usize].head {
                0 => self.size(PartIndex { depth: depth as u32, part })?,
                head => Head(head).size(),
            };
        }
        // One of unknown size counts as large.
        let largest = self.open.iter().map(|option| option.size).max().unwrap_or(0);
        let halvings = |option: &OpenOption| largest.checked_div(option.size).map_or(0, u32::ilog2);
        let first = self.open[0].index;
        self.open.sort_by_key(|option| Reverse(halvings(option)));
        let factor = if self.open[0].index == first { 9 } else { 4 };
        self.sizing_price =
            (self.sizing_price * factor / 8).clamp(SIZING_PRICES.0, SIZING_PRICES.1);
        Ok(())
    }

    /// With nothing else to go by, a part is as large as its number of options, plus one. One with no
    /// key gets 0.
    fn size(&mut self, part: PartIndex) -> Step<u32> {
        let Self { search, run, levels, scratch, poller, .. } = self;
        let Ok(key) = key_in(levels, part) else { return Ok(0) };
        let mut size = 1;
        let walk = search.game.add_options(key, run.budget, scratch, |batch| {
            batch.clear();
            size += 1;
            if size > search.limits.options { Err(Halt::ENOUGH) } else { Ok(poller.tick()?) }
        });
        let head = Head::sized(size as u32, Facts::default());
        if let Err(error) = game::completed(walk) {
            scratch.clear();
            return Err(self.fail(error));
        }
        head.store(key, &search.table);
        self.sizing_credit = self.sizing_credit.saturating_sub(1);
        Ok(head.size())
    }
}

impl<G: KeyedGame> Drop for KeyedProblem<'_, G> {
    fn drop(&mut self) {
        self.search.forecast.count(self.options.0, self.options.1);
    }
}

impl<G: KeyedGame> SearchProblem for KeyedProblem<'_, G> {
    type Key = PartIndex;

    const ALWAYS_ENDS: bool = false;
    const MIN_SHARED_SIZE: u32 = 0;

    fn evaluate(&mut self, piece: &Piece<PartIndex>) -> Step<Option<Facts>> {
        if piece.key == PartIndex::LEFT_OUT {
            return Err(self.give_up());
        }
        let Err(state) = self.key(piece.key) else { return Ok(None) };
        let mut others = self.search.others();
        let found = others.engines.value(state, self.run.budget);
        let value = found.map_err(|error| self.fail(error))?;
        let small = value.and_then(small).ok_or_else(|| self.give_up())?;
        others.values.insert(state.clone(), Nimber(small.into()));
        Ok(Some(Facts::exactly(small)))
    }

    fn options(
        &mut self,
        line: &[OpenQuestion<PartIndex>],
        sums: &mut Sums<PartIndex>,
    ) -> Step<()> {
        let ((part, question), above) = line.split_last().expect("a part is being searched");
        let is_part = |(other, _): &OpenQuestion<_>| {
            other.hash == part.hash && self.key(other.key).ok() == self.key(part.key).ok()
        };
        // While all moves follow one order, no line can meet itself.
        let may_loop = KeyOrders(self.search.orders.load(Relaxed)) == KeyOrders::NONE;
        if line.len() > self.search.limits.depth || may_loop && above.iter().any(is_part) {
            return Err(self.give_up());
        }
        let depth = part.key.depth as usize + 1;
        if self.levels.len() == depth {
            self.levels.push(Level { batch: Batch::default(), visited: self.nodes });
        }
        self.nodes += 1;
        let since_visit =
            self.nodes - std::mem::replace(&mut self.levels[depth].visited, self.nodes);
        self.open.clear();
        let walked = self.walk(part.key, *question, sums).map_err(|error| self.fail(error))?;
        if walked == Walked::ToAnAnswer {
            return Ok(());
        }
        let has_split = self.has_split();
        if self.open.len() > 1 && !has_split && !self.search.keeps_order {
            self.order(depth, since_visit)?;
        }
        // Pieces of one size stay in this order.
        let (batch, size) = (&self.levels[depth].batch, u32::from(!has_split));
        for option in &self.open {
            for part in batch.option(option.index as usize) {
                let is_open = match batch.key(&batch.parts()[part]) {
                    Ok(_) => Head(batch.parts()[part].head).facts().value().is_none(),
                    Err(state) => obvious_value::<G>(state, self.search.play).is_none(),
                };
                if is_open {
                    sums.pieces.push(piece(batch, depth, part, sums.heaps.len(), size));
                }
            }
            sums.heaps.push(option.heap);
        }
        if walked == Walked::ToTheLimit {
            sums.add(0, [(PartIndex::LEFT_OUT, 1 << 16)]);
        }
        Ok(())
    }

    /// Pieces are looked up as they are made.
    fn look_up(&self, _: &mut [Piece<PartIndex>]) {}

    fn prepare(&mut self, piece: &mut Piece<PartIndex>) -> Step<()> {
        if piece.size == 0 && self.has_split() {
            piece.size = self.size(piece.key)?;
        }
        Ok(())
    }

    fn facts(&self, piece: &Piece<PartIndex>) -> Facts {
        if piece.key == PartIndex::LEFT_OUT {
            return piece.facts;
        }
        self.key(piece.key)
            .map_or(piece.facts, |key| Head(self.search.table.get_hashed(key, piece.hash)).facts())
    }

    fn store(&mut self, piece: &Piece<PartIndex>, facts: Facts) -> bool {
        let Ok(key) = self.key(piece.key) else { return false };
        if facts.value().is_some_and(|value| value >= Facts::SMALL) {
            self.give_up();
        }
        let head = match piece.size {
            size @ 2.. => Head::sized(size, facts),
            _ if self.has_split() => Head::sized(1, facts),
            _ => Head::at_depth(piece.key.depth, facts),
        };
        head.store(key, &self.search.table)
    }
}

#[inline]
fn key_in<S>(levels: &[Level<S>], index: PartIndex) -> Result<&[u8], &S> {
    let batch = &levels[index.depth as usize].batch;
    batch.key(&batch.parts()[index.part as usize])
}

/// A part that has been looked up. With a `size` of 0, it gets that of the table.
#[inline]
fn piece<S>(
    batch: &Batch<S>,
    depth: usize,
    part: usize,
    sum: usize,
    size: u32,
) -> Piece<PartIndex> {
    let (found, key) = (batch.parts()[part], PartIndex { depth: depth as u32, part: part as u32 });
    let size = if size == 0 { Head(found.head).size() } else { size };
    Piece { key, sum: sum as u32, size, hash: found.hash, facts: Head(found.head).facts() }
}

fn obvious_value<G: KeyedGame>(state: &G::State, play: Play) -> Option<u32> {
    G::obvious_value(state).filter(|_| play == Play::Normal).and_then(small)
}

/// The value, if [`Facts`] can hold it.
fn small(value: Nimber) -> Option<u32> {
    (value.0 < 1 << Facts::SMALL).then_some(value.0 as u32)
}

fn unsuited() -> Error {
    Error::input("the game does not suit the pruned search")
}
