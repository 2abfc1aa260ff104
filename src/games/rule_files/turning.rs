//! Coin-turning games, in which a position is worth the XOR of its heads taken one at a time.

use std::collections::BTreeSet;

use super::{distinct, tuples};
use crate::base::value::nim_product;
use crate::base::{Budget, Engine, Error, Nimber, Play, Result, Visit, Walk};
use crate::engines::heap::{HeapRules, Sequence};
use crate::position::{Listed, Numbers, Term, Theorem};

/// A game whose coins have `N` coordinates.
pub(super) trait Turning<const N: usize>: Send {
    const STATEMENT: &str;

    /// The value of a lone head.
    fn worth(&mut self, head: [u64; N], budget: &Budget) -> Result<u64>;

    /// Visits each set of coins that can be turned with `head`, and whose worths XOR to `wanted`.
    fn companions(
        &mut self,
        head: [u64; N],
        wanted: u64,
        budget: &Budget,
        visit: Visit<'_, [u64; N]>,
    ) -> Walk;

    /// Names the move that turns these coins, which are in ascending order.
    fn label(turned: &[[u64; N]]) -> Option<String> {
        let names = Vec::from_iter(turned.iter().map(|coin| name(coin)));
        Some(match names.split_last()? {
            (last, []) => format!("turn {last}"),
            (last, others) => format!("turn {} and {last}", Listed(others)),
        })
    }

    /// The most heads that one move can add.
    fn most_added(_heads: &[[u64; N]]) -> usize {
        3
    }
}

fn name(coin: &[u64]) -> String {
    match coin {
        [place] => place.to_string(),
        _ => format!("({})", Listed(coin)),
    }
}

/// The coins that are in just one of two lists, in ascending order.
fn turn<const N: usize>(heads: &[[u64; N]], turned: &[[u64; N]]) -> Vec<[u64; N]> {
    let (heads, turned) = (BTreeSet::from_iter(heads), BTreeSet::from_iter(turned));
    heads.symmetric_difference(&turned).map(|&&coin| coin).collect()
}

/// The theorem of a coin-turning game. A state is the coordinates of its heads.
pub(super) struct Coins<const N: usize, T: Turning<N>>(pub T);

impl<const N: usize, T: Turning<N>> Coins<N, T> {
    fn total(&mut self, state: &[u64], budget: &Budget) -> Result<u64> {
        let mut poller = budget.poller();
        state.as_chunks().0.iter().try_fold(0, |total, &head| {
            poller.tick()?;
            Ok(total ^ self.0.worth(head, budget)?)
        })
    }
}

impl<const N: usize, T: Turning<N>> Theorem for Coins<N, T> {
    fn statement(&self) -> &'static str {
        T::STATEMENT
    }

    fn read(&self, arguments: &[Term]) -> Option<Numbers> {
        let coin = |terms: &[Term]| <[u64; N]>::try_from(Term::naturals(terms)?).ok();
        let head = |argument: &Term| match argument {
            Term::Tuple(coordinates) if N > 1 => coin(coordinates),
            place => coin(std::slice::from_ref(place)),
        };
        match coin(arguments) {
            Some(only) => Some(only.into()),
            None => Some(distinct(arguments.iter().map(head).collect::<Option<_>>()?)?.concat()),
        }
    }

    fn write(&self, state: &[u64]) -> Vec<Term> {
        if N == 1 { Term::integers(state) } else { tuples(state, N) }
    }

    fn value(&mut self, state: &[u64], budget: &Budget) -> Result<Option<Nimber>> {
        Ok(Some(Nimber(self.total(state, budget)?)))
    }

    fn options_worth(
        &mut self,
        state: &[u64],
        target: u64,
        budget: &Budget,
        visit: Visit<'_, Numbers>,
    ) -> Walk {
        let (heads, change) = (state.as_chunks().0, self.total(state, budget)? ^ target);
        if change == 0 {
            return Ok(());
        }
        let mut poller = budget.poller();
        heads.iter().try_for_each(|&head| {
            poller.tick()?;
            let wanted = self.0.worth(head, budget)? ^ change;
            self.0.companions(head, wanted, budget, &mut |others| {
                visit(&[turn(heads, &[others, &[head]].concat()).into_flattened()])
            })
        })
    }

    fn label(&self, from: &[u64], to: &[Numbers]) -> Option<String> {
        T::label(&turn(from.as_chunks().0, to[0].as_chunks().0))
    }

    fn option_cost(&self, state: &[u64]) -> usize {
        1 + state.len().max(T::most_added(state.as_chunks().0)) / 8
    }
}

pub(super) struct TurningTurtles;

impl Turning<1> for TurningTurtles {
    const STATEMENT: &str = "In Turning Turtles, the value is the XOR of the places of the heads.";

    fn worth(&mut self, [head]: [u64; 1], _: &Budget) -> Result<u64> {
        Ok(head)
    }

    fn companions(
        &mut self,
        [head]: [u64; 1],
        wanted: u64,
        _: &Budget,
        visit: Visit<'_, [u64; 1]>,
    ) -> Walk {
        match wanted {
            _ if wanted >= head => Ok(()),
            0 => visit(&[]),
            _ => visit(&[[wanted]]),
        }
    }
}

pub(super) struct MockTurtles;

impl Turning<1> for MockTurtles {
    const STATEMENT: &str = "In Mock Turtles, a head at n is worth whichever of 2n and 2n + 1 has \
        an odd number of binary ones, and the value is the XOR of the heads.";

    fn worth(&mut self, [head]: [u64; 1], _: &Budget) -> Result<u64> {
        Ok(2 * head + u64::from(head.count_ones().is_multiple_of(2)))
    }

    /// One coin is worth a number with an odd count of ones, and two a number with an even count.
    fn companions(
        &mut self,
        [head]: [u64; 1],
        wanted: u64,
        _: &Budget,
        visit: Visit<'_, [u64; 1]>,
    ) -> Walk {
        let places = wanted / 2;
        if wanted == 0 {
            return visit(&[]);
        }
        if wanted.count_ones() % 2 == 1 {
            return if places < head { visit(&[[places]]) } else { Ok(()) };
        }
        // The higher of two coins has the top bit of their XOR.
        let top = 1 << places.ilog2();
        let higher = std::iter::successors(Some(top), |coin| Some((coin + 1) | top));
        higher.take_while(|&coin| coin < head).try_for_each(|it| visit(&[[it ^ places], [it]]))
    }
}

pub(super) struct Ruler;

impl Ruler {
    const LONGEST_RUN: u64 = 1 << 24;
}

impl Turning<1> for Ruler {
    const STATEMENT: &str = "In Ruler, a head at n is worth the largest power of 2 that divides \
        n, and the value is the XOR of the heads.";

    fn worth(&mut self, [head]: [u64; 1], _: &Budget) -> Result<u64> {
        Ok(head & head.wrapping_neg())
    }

    /// The coins 1 to n are together worth the Gray code of n.
    fn companions(
        &mut self,
        [head]: [u64; 1],
        wanted: u64,
        budget: &Budget,
        visit: Visit<'_, [u64; 1]>,
    ) -> Walk {
        let Some(last) = head.checked_sub(1) else { return Ok(()) };
        let code = last ^ (last >> 1) ^ wanted;
        let kept = [1, 2, 4, 8, 16, 32].into_iter().fold(code, |bits, by| bits ^ (bits >> by));
        let Some(length) = last.checked_sub(kept) else { return Ok(()) };
        if length > Self::LONGEST_RUN {
            let message =
                format!("the move that turns {} to {head} leaves too many heads", kept + 1);
            return Err(Error::too_large(format!("{message} to write out")).into());
        }
        budget.claim::<[Term; 4]>(length as usize)?;
        visit(&Vec::from_iter((kept + 1..head).map(|coin| [coin])))
    }

    fn label(turned: &[[u64; 1]]) -> Option<String> {
        match turned {
            [[first], .., [last]] => Some(format!("turn {first} to {last}")),
            _ => turned.first().map(|[only]| format!("turn {only}")),
        }
    }

    fn most_added(heads: &[[u64; 1]]) -> usize {
        heads.last().map_or(0, |&[last]| last.try_into().unwrap_or(usize::MAX))
    }
}

/// Holds the values of Grundy's game.
pub(super) struct Grunt(Sequence);

impl Grunt {
    pub fn new() -> Self {
        Self(Sequence::new(HeapRules::UnequalSplit, Play::Normal))
    }
}

impl Turning<1> for Grunt {
    const STATEMENT: &str = "In Grunt, a head at n is worth a heap of n in Grundy's game, and the \
        value is the XOR of the heads.";

    fn worth(&mut self, [head]: [u64; 1], budget: &Budget) -> Result<u64> {
        Ok(self.0.value(&head, budget)?.finite().expect("a heap game has no cycle").0)
    }

    fn companions(
        &mut self,
        [head]: [u64; 1],
        wanted: u64,
        budget: &Budget,
        visit: Visit<'_, [u64; 1]>,
    ) -> Walk {
        let mut visit = |heaps: &[u64]| visit(&[[0], [heaps[0]], [heaps[1]]]);
        self.0.options_worth(&head, Nimber(wanted), budget, &mut visit)
    }
}

pub(super) struct AcrosticTwins;

impl Turning<2> for AcrosticTwins {
    const STATEMENT: &str = "In Acrostic Twins, a head at (x, y) is worth x XOR y, and the value \
        is the XOR of the heads.";

    fn worth(&mut self, [x, y]: [u64; 2], _: &Budget) -> Result<u64> {
        Ok(x ^ y)
    }

    fn companions(
        &mut self,
        [x, y]: [u64; 2],
        wanted: u64,
        _: &Budget,
        visit: Visit<'_, [u64; 2]>,
    ) -> Walk {
        let twins = [[wanted ^ y, y], [x, wanted ^ x]];
        twins.into_iter().filter(|&twin| twin < [x, y]).try_for_each(|twin| visit(&[twin]))
    }
}

pub(super) struct TurningCorners;

/// The nimbers below 2^64 are a field.
fn multiply(a: u64, b: u64) -> u64 {
    nim_product(a.into(), b.into()) as u64
}

/// A nimber times its conjugate lies in the field of half as many bits.
fn inverse(a: u64) -> u64 {
    if a <= 1 {
        return a;
    }
    let conjugate = a ^ (a >> ((a.ilog2() + 1).next_power_of_two() / 2));
    multiply(conjugate, inverse(multiply(a, conjugate)))
}

impl Turning<2> for TurningCorners {
    const STATEMENT: &str = "In Turning Corners, a head at (x, y) is worth the nim product of x \
        and y, and the value is the XOR of the heads.";

    fn worth(&mut self, [x, y]: [u64; 2], _: &Budget) -> Result<u64> {
        Ok(multiply(x, y))
    }

    /// The four corners are worth the product of `a ^ x` and `b ^ y`, so one side fixes the other.
    fn companions(
        &mut self,
        [x, y]: [u64; 2],
        wanted: u64,
        budget: &Budget,
        visit: Visit<'_, [u64; 2]>,
    ) -> Walk {
        let (all, short, long) = (wanted ^ multiply(x, y), x.min(y), x.max(y));
        let field_bits = (u64::BITS - long.leading_zeros()).next_power_of_two();
        if all.unbounded_shr(field_bits) != 0 {
            return Ok(());
        }
        let mut poller = budget.poller();
        for near in 0..short {
            poller.tick()?;
            let other = long ^ multiply(all, inverse(near ^ short));
            if other < long {
                let (a, b) = if x <= y { (near, other) } else { (other, near) };
                visit(&[[a, b], [a, y], [x, b]])?;
            }
        }
        Ok(())
    }

    fn label(turned: &[[u64; 2]]) -> Option<String> {
        Some(format!("turn the corners from {} to {}", name(turned.first()?), name(turned.last()?)))
    }
}
