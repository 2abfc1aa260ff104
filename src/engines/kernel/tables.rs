//! Counts kernels by dynamic programming along an order of elimination.
//!
//! A table says, for each state of a bag, in how many ways the vertices eliminated behind it can be
//! settled. Only states that occur have a row. Each vertex keeps one bit for as long as it is in any
//! bag, so rows are joined and carried on with no shuffling.

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use num_bigint::BigUint;

use super::order::{Elimination, EliminationOrder};
use crate::base::{Budget, Error};
use crate::graph::Vertex;

/// Called now and then with the number of rows made. It returns true to cancel the count.
pub(super) type Pause<'a> = &'a mut dyn FnMut(u64) -> Result<bool, Error>;

/// The number of kernels, unless `pause` cancels the count.
pub(super) fn count(
    order: &EliminationOrder,
    pause: Pause<'_>,
    budget: &Budget,
) -> Result<Option<BigUint>, Error> {
    let mut counter = Counter { order, bits: bits(order), rows: 0, pause, budget };
    let counted = match counter.run::<u128>() {
        Err(CountStop::Overflow) => counter.run::<BigUint>(),
        counted => counted,
    };
    match counted {
        Ok(count) => Ok(Some(count)),
        Err(CountStop::Failed(error)) => Err(error),
        Err(CountStop::Cancelled) => Ok(None),
        Err(CountStop::Overflow) => unreachable!("a big integer does not overflow"),
    }
}

/// For each vertex, a bit that no vertex of its bag has.
fn bits(order: &EliminationOrder) -> Vec<u64> {
    let mut bits = vec![0u64; order.steps.len()];
    for Elimination { vertex, bag } in order.steps.iter().rev() {
        let taken = bag.iter().fold(0, |taken, &v| taken | bits[v as usize]);
        bits[*vertex as usize] = 1 << taken.trailing_ones();
    }
    bits
}

enum CountStop {
    Overflow,
    Cancelled,
    Failed(Error),
}

trait Number: Clone + From<u8> + Into<BigUint> {
    fn add(&mut self, other: &Self) -> Option<()>;
    fn times(&self, other: &Self) -> Option<Self>;
}

impl Number for u128 {
    fn add(&mut self, other: &Self) -> Option<()> {
        self.checked_add(*other).map(|sum| *self = sum)
    }

    fn times(&self, other: &Self) -> Option<Self> {
        self.checked_mul(*other)
    }
}

impl Number for BigUint {
    fn add(&mut self, other: &Self) -> Option<()> {
        *self += other;
        Some(())
    }

    fn times(&self, other: &Self) -> Option<Self> {
        Some(self * other)
    }
}

/// A member counts as absorbed.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct BagState {
    members: u64,
    absorbed: u64,
}

struct CountTable<N> {
    /// The bits of the vertices that it covers.
    scope: u64,
    rows: HashMap<BagState, N>,
}

/// A vertex and its arcs within a bag, as bits.
struct Links {
    own: u64,
    successors: u64,
    predecessors: u64,
}

impl Links {
    /// `state` with what these arcs absorb, or `None` if one of them joins two members.
    #[inline]
    fn apply(&self, BagState { members, absorbed }: BagState) -> Option<BagState> {
        let absorbed = if members & self.own == 0 {
            absorbed | if members & self.successors == 0 { 0 } else { self.own }
        } else if members & (self.successors | self.predecessors) == 0 {
            absorbed | self.own | self.predecessors
        } else {
            return None;
        };
        Some(BagState { members, absorbed })
    }
}

struct Counter<'a, 'p> {
    order: &'a EliminationOrder,
    bits: Vec<u64>,
    rows: u64,
    pause: Pause<'p>,
    budget: &'a Budget,
}

impl Counter<'_, '_> {
    fn run<N: Number>(&mut self) -> Result<BigUint, CountStop> {
        let unit =
            || CountTable { scope: 0, rows: HashMap::from([(BagState::default(), N::from(1))]) };
        let mut waiting = HashMap::<Vertex, CountTable<N>>::new();
        let (mut total, steps) = (BigUint::from(1u8), &self.order.steps);
        for (step, done) in steps.iter().zip(0..) {
            self.budget.tell("vertices", done, Some(steps.len() as u64));
            let table = self.eliminate(step, &waiting.remove(&step.vertex).unwrap_or_else(unit))?;
            let Some(&parent) = step.bag.first() else {
                total *= table.rows.into_values().map(N::into).sum::<BigUint>();
                continue;
            };
            let table = match waiting.remove(&parent) {
                Some(other) => self.join(&table, &other)?,
                None => table,
            };
            waiting.insert(parent, table);
        }
        Ok(total)
    }

    /// The arcs between `v` and those of `others` that are in `scope`.
    fn links(&self, v: Vertex, others: &[Vertex], scope: u64) -> Links {
        let among = |is_linked: &dyn Fn(Vertex) -> bool| {
            let linked = others.iter().filter(|&&other| is_linked(other));
            linked.fold(0, |bits, &other| bits | self.bits[other as usize]) & scope
        };
        let arcs = &self.order.arcs;
        Links {
            own: self.bits[v as usize],
            successors: among(&|other| arcs.has(v, other)),
            predecessors: among(&|other| arcs.has(other, v)),
        }
    }

    /// Introduces the vertices of the step that `table` lacks, and then forgets the eliminated one.
    fn eliminate<N: Number>(
        &mut self,
        step: &Elimination,
        table: &CountTable<N>,
    ) -> Result<CountTable<N>, CountStop> {
        let all = [&[step.vertex], &step.bag[..]].concat();
        let (mut scope, mut introduced) = (table.scope, Vec::new());
        for &v in &all {
            if scope & self.bits[v as usize] == 0 {
                scope |= self.bits[v as usize];
                introduced.push(self.links(v, &all, scope));
            }
        }
        let forgotten = self.links(step.vertex, &all, scope);
        self.budget.claim::<[(BagState, N); 2]>(table.rows.len()).map_err(CountStop::Failed)?;
        let mut rows = HashMap::with_capacity(table.rows.len());
        for (&state, ways) in &table.rows {
            self.extend(state, &introduced, &forgotten, ways, &mut rows)?;
        }
        Ok(CountTable { scope: scope & !forgotten.own, rows })
    }

    /// Adds a row for each choice of the `introduced` vertices that leaves the `forgotten` one
    /// absorbed.
    fn extend<N: Number>(
        &mut self,
        state: BagState,
        introduced: &[Links],
        forgotten: &Links,
        ways: &N,
        rows: &mut HashMap<BagState, N>,
    ) -> Result<(), CountStop> {
        let Some((next, later)) = introduced.split_first() else {
            return match forgotten.apply(state).filter(|state| state.absorbed & forgotten.own != 0)
            {
                Some(BagState { members, absorbed }) => {
                    let rest = !forgotten.own;
                    self.add(
                        BagState { members: members & rest, absorbed: absorbed & rest },
                        ways,
                        rows,
                    )
                }
                None => Ok(()),
            };
        };
        for members in [state.members, state.members | next.own] {
            if let Some(state) = next.apply(BagState { members, ..state }) {
                self.extend(state, later, forgotten, ways, rows)?;
            }
        }
        Ok(())
    }

    /// Pairs the rows that agree on the members among the vertices that both tables cover.
    fn join<N: Number>(
        &mut self,
        left: &CountTable<N>,
        right: &CountTable<N>,
    ) -> Result<CountTable<N>, CountStop> {
        let shared = left.scope & right.scope;
        let mut partners = HashMap::<u64, Vec<_>>::new();
        for (state, ways) in &left.rows {
            partners.entry(state.members & shared).or_default().push((state, ways));
        }
        let mut rows = HashMap::new();
        for (state, ways) in &right.rows {
            for (other, more) in partners.get(&(state.members & shared)).into_iter().flatten() {
                let members = state.members | other.members;
                let both = BagState { members, absorbed: state.absorbed | other.absorbed };
                self.add(both, &ways.times(more).ok_or(CountStop::Overflow)?, &mut rows)?;
            }
        }
        Ok(CountTable { scope: left.scope | right.scope, rows })
    }

    #[inline]
    fn add<N: Number>(
        &mut self,
        state: BagState,
        ways: &N,
        rows: &mut HashMap<BagState, N>,
    ) -> Result<(), CountStop> {
        const ROWS_PER_PAUSE: u64 = 1 << 12;
        self.rows += 1;
        if self.rows.is_multiple_of(ROWS_PER_PAUSE)
            && (self.pause)(self.rows).map_err(CountStop::Failed)?
        {
            return Err(CountStop::Cancelled);
        }
        if rows.len() == rows.capacity() {
            self.budget.claim::<[(BagState, N); 3]>(rows.len()).map_err(CountStop::Failed)?;
            rows.reserve(1);
        }
        match rows.entry(state) {
            Entry::Occupied(row) => row.into_mut().add(ways).ok_or(CountStop::Overflow)?,
            Entry::Vacant(row) => _ = row.insert(ways.clone()),
        }
        Ok(())
    }
}
