//! Relatives of Nim on one heap or several.

use super::{first_change, label_take, replaced};
use crate::base::value::zeckendorf;
use crate::base::{Budget, Nimber, Result, Visit, Walk};
use crate::position::{Numbers, Proves, Term, Theorem};

/// What a theorem on outcomes proves, where each heap can shrink to any size and a move changes
/// up to `changed` of them.
fn outcomes_of_heaps(heaps: &[u64], changed: usize) -> Proves {
    let positions: f64 = heaps.iter().map(|&heap| heap as f64 + 1.0).product();
    let counters: f64 = heaps.iter().map(|&heap| heap as f64).sum();
    let options = (counters / 2.0).powf(changed as f64).min(positions);
    Proves::Outcomes { is_search_long: positions * options > 1e8 }
}

pub(super) struct LaskersNim;

/// The value of a heap, and also the heap of a value.
fn lasker(n: u64) -> u64 {
    if n % 4 == 3 { n.saturating_add(1) } else { n - u64::from(n > 0 && n.is_multiple_of(4)) }
}

impl Theorem for LaskersNim {
    fn statement(&self) -> &'static str {
        "In Lasker's Nim, a heap of n is worth n, except that 4k + 3 and 4k + 4 change places."
    }

    fn value(&mut self, state: &[u64], _: &Budget) -> Result<Option<Nimber>> {
        Ok(Some(Nimber(lasker(state[0]))))
    }

    fn options_worth(
        &mut self,
        state: &[u64],
        target: u64,
        _: &Budget,
        visit: Visit<'_, Numbers>,
    ) -> Walk {
        let n = state[0];
        if lasker(target) < n {
            visit(&[vec![lasker(target)]])?;
        }
        // The last two bits of the values of a split fix their sum. With their XOR, that fixes the
        // bits that they share, and the higher bits of the XOR can be divided between them in any way.
        for low in 0..4 {
            let surplus = |low: u64| [1, 0, 0, -1][low as usize % 4];
            let sum = n.saturating_add_signed(surplus(low) + surplus(low ^ target));
            let Some(shared) = sum.checked_sub(target).map(|rest| rest / 2) else { continue };
            if 2 * shared + target != sum || shared & target != 0 || low & !target != shared & 3 {
                continue;
            }
            let free = target & !3;
            let next = |&subset: &u64| (subset != free).then(|| subset.wrapping_sub(free) & free);
            for value in std::iter::successors(Some(0), next).map(|subset| shared | subset | low) {
                let (a, b) = (lasker(value), lasker(value ^ target));
                if a > 0 && b > 0 {
                    visit(&[vec![a.min(b)], vec![a.max(b)]])?;
                }
            }
        }
        Ok(())
    }

    fn label(&self, from: &[u64], to: &[Numbers]) -> Option<String> {
        match to {
            [a, b] => Some(format!("split into {} and {}", a[0].min(b[0]), a[0].max(b[0]))),
            _ => label_take(from, &to[0]),
        }
    }
}

pub(super) struct Euclid;

fn euclid(a: u64, b: u64) -> u64 {
    let (small, large) = (a.min(b), a.max(b));
    large.checked_div(small).map_or(0, |q| q - u64::from(q <= euclid(small, large % small)))
}

impl Theorem for Euclid {
    fn statement(&self) -> &'static str {
        "In Euclid, if a = qb + r and (r, b) is worth v, then (a, b) is worth q if q > v, and \
        otherwise q - 1."
    }

    fn value(&mut self, pair: &[u64], _: &Budget) -> Result<Option<Nimber>> {
        Ok(Some(Nimber(euclid(pair[0], pair[1]))))
    }

    fn options_worth(
        &mut self,
        pair: &[u64],
        target: u64,
        _: &Budget,
        visit: Visit<'_, Numbers>,
    ) -> Walk {
        for (index, large, small) in [(0, pair[0], pair[1]), (1, pair[1], pair[0])] {
            if (1..=large).contains(&small) {
                let last = euclid(small, large % small);
                let kept = if target == last { 0 } else { target + u64::from(target < last) };
                if kept < large / small {
                    visit(&[replaced(pair, index, large % small + kept * small)])?;
                }
            }
        }
        Ok(())
    }

    fn label(&self, from: &[u64], to: &[Numbers]) -> Option<String> {
        first_change(from, &to[0]).map(|at| format!("subtract {}", from[at] - to[0][at]))
    }
}

/// A state is the heap and the most that may be taken.
pub(super) struct FibonacciNim;

fn is_lost(n: u64, most: u64) -> bool {
    zeckendorf(n).first().is_none_or(|&least| least > most)
}

impl Theorem for FibonacciNim {
    fn statement(&self) -> &'static str {
        "In Fibonacci Nim, write the heap as a sum of Fibonacci numbers, no two of them \
        neighbours. The player to move wins exactly if the least of them may be taken."
    }

    fn read(&self, arguments: &[Term]) -> Option<Numbers> {
        match arguments {
            [n, Term::None] => {
                Term::naturals(std::slice::from_ref(n)).map(|n| vec![n[0], n[0].saturating_sub(1)])
            }
            _ => Term::naturals(arguments),
        }
    }

    fn value(&mut self, state: &[u64], _: &Budget) -> Result<Option<Nimber>> {
        Ok(is_lost(state[0], state[1]).then_some(Nimber::ZERO))
    }

    /// What a winning move takes is some of the least terms.
    fn options_worth(
        &mut self,
        state: &[u64],
        _: u64,
        _: &Budget,
        visit: Visit<'_, Numbers>,
    ) -> Walk {
        let mut taken = 0;
        for term in zeckendorf(state[0]) {
            taken += term;
            let left = state[0] - taken;
            if taken <= state[1] && is_lost(left, 2 * taken) {
                visit(&[vec![left, left.min(2 * taken)]])?;
            }
        }
        Ok(())
    }

    fn label(&self, from: &[u64], to: &[Numbers]) -> Option<String> {
        label_take(from, &to[0])
    }

    fn proves(&self, state: &[u64]) -> Proves {
        Proves::Outcomes { is_search_long: state[0] > 1000 }
    }
}

pub(super) struct GreedyNim;

/// The size of the largest heaps, and whether there is an odd number of them with any counters.
fn largest(heaps: &[u64]) -> (u64, bool) {
    let size = heaps.iter().copied().max().unwrap_or(0);
    (size, size > 0 && heaps.iter().filter(|&&heap| heap == size).count() % 2 == 1)
}

impl Theorem for GreedyNim {
    fn statement(&self) -> &'static str {
        "In greedy Nim, the player to move wins exactly if the number of largest heaps is odd."
    }

    fn value(&mut self, heaps: &[u64], _: &Budget) -> Result<Option<Nimber>> {
        Ok((!largest(heaps).1).then_some(Nimber::ZERO))
    }

    fn options_worth(
        &mut self,
        heaps: &[u64],
        _: u64,
        _: &Budget,
        visit: Visit<'_, Numbers>,
    ) -> Walk {
        let (size, true) = largest(heaps) else { return Ok(()) };
        let index = heaps.iter().position(|&heap| heap == size).expect("one is the largest");
        let winning = match largest(&replaced(heaps, index, 0)) {
            (next @ 1.., false) => 0..next,
            (next, _) => next..next + 1,
        };
        winning.rev().try_for_each(|left| visit(&[replaced(heaps, index, left)]))
    }

    fn label(&self, from: &[u64], to: &[Numbers]) -> Option<String> {
        label_take(from, &to[0])
    }

    fn proves(&self, heaps: &[u64]) -> Proves {
        outcomes_of_heaps(heaps, 1)
    }
}

/// A state is the heaps and then `k`.
pub(super) struct MooresNim;

/// The heaps, and how many of them one move can change.
fn heaps_and_most(state: &[u64]) -> (&[u64], usize) {
    let (&k, heaps) = state.split_last().expect("`k` has a default");
    (heaps, k.min(heaps.len() as u64) as usize)
}

/// Visits each way to choose `count` of `items`.
fn combinations(items: &[usize], count: usize, visit: Visit<'_, usize>) -> Walk {
    let Some(spare) = items.len().checked_sub(count) else { return Ok(()) };
    let mut places = Vec::from_iter(0..count);
    loop {
        visit(&Vec::from_iter(places.iter().map(|&place| items[place])))?;
        let Some(last) = (0..count).rfind(|&at| places[at] < spare + at) else { return Ok(()) };
        let next = places[last] + 1;
        places[last..].iter_mut().zip(next..).for_each(|(place, new)| *place = new);
    }
}

/// Visits each way to make the columns below `bits` add up to multiples of `most + 1`.
///
/// The `lowered` heaps have lost a higher bit, so their other bits can be chosen freely. Every
/// choice in one column can be completed in the rest.
fn balance(
    state: &[u64],
    lowered: &[usize],
    bits: u32,
    visit: &mut dyn FnMut(&[u64]) -> Walk,
) -> Walk {
    let Some(place) = bits.checked_sub(1) else { return visit(state) };
    let ((heaps, most), bit) = (heaps_and_most(state), 1 << place);
    let ones = Vec::from_iter((0..heaps.len()).filter(|&heap| heaps[heap] & bit != 0));
    for dropped in 0..=ones.len().min(most - lowered.len()) {
        let missing = (most + 1 - (ones.len() - dropped) % (most + 1)) % (most + 1);
        combinations(lowered, missing, &mut |raised| {
            combinations(&ones, dropped, &mut |dropped| {
                let mut after = state.to_vec();
                raised.iter().for_each(|&heap| after[heap] |= bit);
                dropped.iter().for_each(|&heap| after[heap] &= !(bit | (bit - 1)));
                balance(&after, &[lowered, dropped].concat(), place, visit)
            })
        })?;
    }
    Ok(())
}

impl Theorem for MooresNim {
    fn statement(&self) -> &'static str {
        "In Moore's Nim, write the heaps in binary. The player to move loses exactly if the ones \
        in each column add up to a multiple of k + 1."
    }

    fn write(&self, state: &[u64]) -> Vec<Term> {
        Term::integers(heaps_and_most(state).0)
    }

    fn value(&mut self, state: &[u64], _: &Budget) -> Result<Option<Nimber>> {
        let (heaps, most) = heaps_and_most(state);
        let ones = |place| heaps.iter().filter(|&&heap| heap >> place & 1 == 1).count();
        Ok((0..u64::BITS).all(|place| ones(place) % (most + 1) == 0).then_some(Nimber::ZERO))
    }

    fn options_worth(
        &mut self,
        state: &[u64],
        _: u64,
        budget: &Budget,
        visit: Visit<'_, Numbers>,
    ) -> Walk {
        budget.claim::<[u64; 128]>(state.len())?;
        let mut visit =
            |after: &[u64]| if after == state { Ok(()) } else { visit(&[after.into()]) };
        balance(state, &[], u64::BITS, &mut visit)
    }

    fn label(&self, _: &[u64], _: &[Numbers]) -> Option<String> {
        None
    }

    fn proves(&self, state: &[u64]) -> Proves {
        let (heaps, most) = heaps_and_most(state);
        outcomes_of_heaps(heaps, most)
    }
}
