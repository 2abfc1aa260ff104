//! Games in which coins or pieces slide along a strip.

use super::{distinct, first_change, replaced, tuples, xor};
use crate::base::{Budget, Nimber, Result, Visit, Walk};
use crate::position::{Numbers, Term, Theorem};

pub(super) struct Nimble;

impl Theorem for Nimble {
    fn statement(&self) -> &'static str {
        "In Nimble, a coin on square n is a Nim heap of n."
    }

    fn value(&mut self, state: &[u64], _: &Budget) -> Result<Option<Nimber>> {
        Ok(Some(Nimber(state[0])))
    }

    fn options_worth(
        &mut self,
        state: &[u64],
        target: u64,
        _: &Budget,
        visit: Visit<'_, Numbers>,
    ) -> Walk {
        if target < state[0] { visit(&[vec![target]]) } else { Ok(()) }
    }

    fn label(&self, from: &[u64], to: &[Numbers]) -> Option<String> {
        Some(format!("move {} to {}", from[0], to[0][0]))
    }
}

pub(super) struct StaircaseNim;

fn odd_steps(steps: &[u64]) -> u64 {
    xor(steps.iter().copied().step_by(2))
}

impl Theorem for StaircaseNim {
    fn statement(&self) -> &'static str {
        "In staircase Nim, the value is the XOR of steps 1, 3, 5 and so on."
    }

    fn value(&mut self, steps: &[u64], _: &Budget) -> Result<Option<Nimber>> {
        Ok(Some(Nimber(odd_steps(steps))))
    }

    fn options_worth(
        &mut self,
        steps: &[u64],
        target: u64,
        _: &Budget,
        visit: Visit<'_, Numbers>,
    ) -> Walk {
        let change = odd_steps(steps) ^ target;
        for (index, &coins) in steps.iter().enumerate() {
            let moved = match index % 2 {
                0 => coins.saturating_sub(coins ^ change),
                _ => (steps[index - 1] ^ change).saturating_sub(steps[index - 1]),
            };
            if (1..=coins).contains(&moved) {
                let mut after = replaced(steps, index, coins - moved);
                after[..index].last_mut().into_iter().for_each(|below| *below += moved);
                visit(&[after])?;
            }
        }
        Ok(())
    }

    fn label(&self, from: &[u64], to: &[Numbers]) -> Option<String> {
        let step = from.iter().zip(&to[0]).position(|(before, after)| after < before)?;
        Some(format!("move {} down from step {}", from[step] - to[0][step], step + 1))
    }
}

pub(super) struct SilverDollar;

/// The number of empty squares just below a coin.
fn gap_below(coins: &[u64], index: usize) -> u64 {
    coins[index] - coins[..index].last().map_or(0, |below| below + 1)
}

fn alternate_gaps(coins: &[u64]) -> u64 {
    xor((0..coins.len()).rev().step_by(2).map(|index| gap_below(coins, index)))
}

impl Theorem for SilverDollar {
    fn statement(&self) -> &'static str {
        "In the Silver Dollar game, the value is the XOR of every other gap, starting with the \
        one below the highest coin."
    }

    fn read(&self, arguments: &[Term]) -> Option<Numbers> {
        distinct(Term::naturals(arguments)?)
    }

    fn value(&mut self, coins: &[u64], _: &Budget) -> Result<Option<Nimber>> {
        Ok(Some(Nimber(alternate_gaps(coins))))
    }

    fn options_worth(
        &mut self,
        coins: &[u64],
        target: u64,
        _: &Budget,
        visit: Visit<'_, Numbers>,
    ) -> Walk {
        let change = alternate_gaps(coins) ^ target;
        for (index, &coin) in coins.iter().enumerate() {
            let room = gap_below(coins, index);
            let distance = if (coins.len() - index) % 2 == 1 {
                room.saturating_sub(room ^ change)
            } else {
                let above = gap_below(coins, index + 1);
                (above ^ change).saturating_sub(above)
            };
            if (1..=room).contains(&distance) {
                visit(&[replaced(coins, index, coin - distance)])?;
            }
        }
        Ok(())
    }

    fn label(&self, from: &[u64], to: &[Numbers]) -> Option<String> {
        first_change(from, &to[0]).map(|coin| format!("slide {} to {}", from[coin], to[0][coin]))
    }
}

pub(super) struct Welter;

/// The squares in an order in which those that agree modulo any power of 2 are neighbours.
fn by_low_bits(coins: &[u64]) -> Vec<u64> {
    let mut coins = coins.to_vec();
    coins.sort_unstable_by_key(|coin| coin.reverse_bits());
    coins
}

/// The lowest bits, up to and including the first in which two squares differ.
fn mating(a: u64, b: u64) -> u64 {
    (a ^ b) ^ (a ^ b).wrapping_sub(1)
}

/// Conway's method: mate the two squares that agree in the most low bits, and go on with the rest.
fn welter_function(by_low_bits: &[u64]) -> u64 {
    let (mut single, mut value) = (Vec::new(), xor(by_low_bits.iter().copied()));
    for (index, &coin) in by_low_bits.iter().enumerate() {
        let with_next = by_low_bits.get(index + 1).map_or(0, |&next| mating(coin, next));
        single.push(coin);
        while let [.., a, b] = single[..]
            && mating(a, b) > with_next
        {
            value ^= mating(a, b);
            single.truncate(single.len() - 2);
        }
    }
    value
}

/// The one square to which moving `coin` changes the value by `change`, if it is empty.
///
/// Bit k of the value is that of the squares' XOR, plus the number of pairs that agree below bit k.
fn destination(by_low_bits: &[u64], coin: u64, change: u64) -> Option<u64> {
    fn with_bit(agreeing: &[u64], bit: u64, square: u64) -> &[u64] {
        let (clear, set) = agreeing.split_at(agreeing.partition_point(|it| it & bit == 0));
        if square & bit == 0 { clear } else { set }
    }
    let (mut like_coin, mut like_square, mut square) = (by_low_bits, by_low_bits, 0);
    for bit in (0..u64::BITS).map(|place| 1_u64 << place) {
        let counts_itself = (square ^ coin) & (bit - 1) == 0;
        let pairs = like_coin.len() - 1 + like_square.len() - usize::from(counts_itself);
        square |= (coin ^ change ^ if pairs % 2 == 1 { bit } else { 0 }) & bit;
        like_coin = with_bit(like_coin, bit, coin);
        like_square = with_bit(like_square, bit, square);
    }
    like_square.is_empty().then_some(square)
}

impl Theorem for Welter {
    fn statement(&self) -> &'static str {
        "In Welter's game, the value is the XOR of the squares and, for each two coins at a \
        distance d, of d XOR (d - 1)."
    }

    fn read(&self, arguments: &[Term]) -> Option<Numbers> {
        distinct(Term::naturals(arguments)?)
    }

    fn value(&mut self, coins: &[u64], _: &Budget) -> Result<Option<Nimber>> {
        Ok(Some(Nimber(welter_function(&by_low_bits(coins)))))
    }

    fn options_worth(
        &mut self,
        coins: &[u64],
        target: u64,
        budget: &Budget,
        visit: Visit<'_, Numbers>,
    ) -> Walk {
        let (ordered, mut poller) = (by_low_bits(coins), budget.poller());
        let change = welter_function(&ordered) ^ target;
        for (index, &coin) in coins.iter().enumerate() {
            poller.tick()?;
            if let Some(square) = destination(&ordered, coin, change).filter(|&it| it < coin) {
                let mut after = replaced(coins, index, square);
                after.sort();
                visit(&[after])?;
            }
        }
        Ok(())
    }

    fn label(&self, from: &[u64], to: &[Numbers]) -> Option<String> {
        let left = from.iter().find(|coin| to[0].binary_search(coin).is_err())?;
        Some(format!("move {left} to {}", to[0][first_change(from, &to[0])?]))
    }
}

/// Three numbers for each row: the squares behind the mover's piece, the gap, and those beyond.
pub(super) struct Northcott;

fn gaps(rows: &[u64]) -> impl Iterator<Item = u64> {
    rows.chunks(3).map(|row| row[1])
}

impl Theorem for Northcott {
    fn statement(&self) -> &'static str {
        "In Northcott's game, a retreat can be followed at once, so the value is the XOR of the gaps."
    }

    fn read(&self, arguments: &[Term]) -> Option<Numbers> {
        let row = |row: &Term| match row {
            Term::Tuple(squares) => Term::naturals(squares).filter(|row| row.len() == 3),
            gap => Term::naturals(&[Term::Int(0), gap.clone(), Term::Int(0)]),
        };
        Some(arguments.iter().map(row).collect::<Option<Vec<_>>>()?.concat())
    }

    fn write(&self, rows: &[u64]) -> Vec<Term> {
        tuples(rows, 3)
    }

    fn value(&mut self, rows: &[u64], _: &Budget) -> Result<Option<Nimber>> {
        Ok(Some(Nimber(xor(gaps(rows)))))
    }

    fn options_worth(
        &mut self,
        rows: &[u64],
        target: u64,
        _: &Budget,
        visit: Visit<'_, Numbers>,
    ) -> Walk {
        let (change, rows) = (xor(gaps(rows)) ^ target, rows.as_chunks().0);
        let turned =
            Vec::from_iter(rows.iter().map(|&[behind, gap, beyond]| [beyond, gap, behind]));
        for (index, &[behind, gap, beyond]) in rows.iter().enumerate() {
            if let Some(left) = (behind + gap).checked_sub(gap ^ change).filter(|_| change != 0) {
                let mut after = turned.clone();
                after[index] = [beyond, gap ^ change, left];
                visit(&[after.into_flattened()])?;
            }
        }
        Ok(())
    }

    fn label(&self, from: &[u64], to: &[Numbers]) -> Option<String> {
        let (index, (before, after)) = gaps(from)
            .zip(gaps(&to[0]))
            .enumerate()
            .find(|(_, (before, after))| before != after)?;
        let way = if after < before { "advance" } else { "retreat" };
        Some(format!("{way} {} in row {}", before.abs_diff(after), index + 1))
    }

    /// An advance shortens the gaps. A retreat that is followed leaves less room to retreat.
    fn counter(&self, rows: &[u64]) -> Option<i128> {
        let total = |first, step| {
            rows.iter().skip(first).step_by(step).copied().map(i128::from).sum::<i128>()
        };
        Some((total(0, 1) + 1).saturating_mul(total(1, 3)).saturating_add(total(0, 3)))
    }
}
