//! Wythoff's game. Who wins follows from the golden ratio; the values have no known formula, and
//! are tabulated with a set of bits for each row, column and diagonal.

use smallvec::SmallVec;

use crate::base::{Budget, Engine, Error, Nimber, Outcome, Play, Result, Value, Visit, Walk};

/// The values of all positions below those asked about so far.
pub(super) struct WythoffTable {
    play: Play,
    /// Indexed by the smaller heap, then the larger. No row is longer than the one before it.
    values: Vec<Vec<u32>>,
    rows: Vec<LineValues>,
    columns: Vec<LineValues>,
    /// The diagonals on or above the main one, and those below it.
    diagonals: [Vec<LineValues>; 2],
}

impl WythoffTable {
    /// The most positions that are computed for one value.
    const MOST_CELLS: u64 = 1 << 28;

    pub fn new(play: Play) -> Self {
        let (rows, columns, diagonals) = Default::default();
        Self { play, values: Vec::new(), rows, columns, diagonals }
    }

    fn at(&mut self, [a, b]: [u64; 2], budget: &Budget) -> Result<Nimber> {
        let (small, large) = (a.min(b), a.max(b));
        if small == 0 && large > 1 {
            return Ok(Nimber(large));
        }
        if (small + 1).saturating_mul(large + 1) > Self::MOST_CELLS {
            return Err(Error::too_large(format!(
                "the value of wythoff({a}, {b}) is out of reach"
            ))
            .note("values come from a table of at most 2^28 smaller positions")
            .note("who wins and how is known at any size, when the game stands alone"));
        }
        let (small, large) = (small as usize, large as usize);
        if self.values.get(small).is_none_or(|row| row.len() <= large) {
            self.extend(small + 1, large + 1, budget)?;
        }
        Ok(Nimber(self.values[small][large].into()))
    }

    fn extend(&mut self, height: usize, width: usize, budget: &Budget) -> Result<()> {
        let Self { play, values, rows, columns, diagonals: [above, below] } = self;
        budget.claim::<LineValues>(2 * width.saturating_sub(columns.len()))?;
        values.resize_with(values.len().max(height), Vec::new);
        for (lines, count) in
            [(&mut *rows, height), (columns, width), (above, width), (below, height)]
        {
            lines.resize_with(lines.len().max(count), LineValues::default);
        }
        let mut poller = budget.counting("positions", None);
        for a in values.partition_point(|row| row.len() >= width)..height {
            for b in values[a].len()..width {
                poller.tick()?;
                let diagonal = if b >= a { &mut above[b - a] } else { &mut below[a - b] };
                let lines = [&mut rows[a], &mut columns[b], diagonal];
                let value =
                    if a + b == 0 { play.end_value().0 as u32 } else { LineValues::mex(&lines) };
                lines.into_iter().for_each(|line| line.insert(value));
                values[a].push(value);
            }
        }
        Ok(())
    }
}

/// The values on one line, as the words of a bit set from the first that is not empty.
#[derive(Default)]
struct LineValues {
    first: u32,
    /// How many words from the very start are full.
    full: u32,
    words: SmallVec<[u64; 2]>,
}

impl LineValues {
    fn word(&self, index: u32) -> u64 {
        self.words.get(index.wrapping_sub(self.first) as usize).copied().unwrap_or(0)
    }

    fn mex(lines: &[&mut Self; 3]) -> u32 {
        let mut index = lines.iter().map(|line| line.full).max().unwrap_or(0);
        loop {
            match lines.iter().fold(0, |union, line| union | line.word(index)) {
                u64::MAX => index += 1,
                union => return 64 * index + union.trailing_ones(),
            }
        }
    }

    fn insert(&mut self, value: u32) {
        let index = value / 64;
        if self.words.is_empty() {
            self.first = index;
        } else if index < self.first {
            self.words.insert_many(0, (index..self.first).map(|_| 0));
            self.first = index;
        }
        let offset = (index - self.first) as usize;
        if offset >= self.words.len() {
            self.words.resize(offset + 1, 0);
        }
        self.words[offset] |= 1 << (value % 64);
        while self.word(self.full) == u64::MAX {
            self.full += 1;
        }
    }
}

/// ⌊n / φ⌋, which is ⌊(√(5n²) − n) / 2⌋, for n below 2^63.
fn over_golden_ratio(n: u64) -> u64 {
    // 5n² may overflow. With m = ⌊√(5n²/4)⌋, the root ⌊√(5n²)⌋ is 2m or 2m + 1.
    let square = u128::from(n) * u128::from(n);
    let quarter = square + square / 4;
    let m = quarter.isqrt();
    let root = 2 * m + u128::from(m * m + m + u128::from(square % 4 == 0) <= quarter);
    ((root - u128::from(n)) / 2) as u64
}

/// The P-position whose heaps differ by `difference`: (⌊kφ⌋, ⌊kφ⌋ + k), by Wythoff's theorem.
/// Misère play differs only in the first two.
fn losing_pair(difference: u64, play: Play) -> [u128; 2] {
    let small = match (play, difference) {
        (Play::Misere, 0) => 2,
        (Play::Misere, 1) => 0,
        _ => u128::from(difference) + u128::from(over_golden_ratio(difference)),
    };
    [small, small + u128::from(difference)]
}

/// The heap that makes a P-position with `heap`. There is exactly one.
fn partner(heap: u64, play: Play) -> u128 {
    match (play, heap) {
        (Play::Misere, 0 | 1) => u128::from(1 - heap),
        (Play::Misere, 2) => 2,
        (_, 0) => 0,
        _ => match losing_pair(over_golden_ratio(heap) + 1, Play::Normal) {
            [small, large] if small == u128::from(heap) => large,
            _ => over_golden_ratio(heap).into(),
        },
    }
}

impl Engine<[u64; 2]> for WythoffTable {
    fn method(&self) -> String {
        let cells: usize = self.values.iter().map(Vec::len).sum();
        format!("golden ratio, and a table of {cells} values")
    }

    fn value(&mut self, &heaps: &[u64; 2], budget: &Budget) -> Result<Value> {
        self.at(heaps, budget).map(Value::from)
    }

    fn outcome(&mut self, &[a, b]: &[u64; 2], _: &Budget) -> Result<Outcome> {
        Ok(if partner(a, self.play) == u128::from(b) { Outcome::P } else { Outcome::N })
    }

    fn options_worth(
        &mut self,
        &[a, b]: &[u64; 2],
        target: Nimber,
        budget: &Budget,
        visit: Visit<'_, [u64; 2]>,
    ) -> Walk {
        if target == Nimber::ZERO {
            let [small, large] = losing_pair(a.abs_diff(b), self.play);
            let here = [u128::from(a), u128::from(b)];
            let on_diagonal = if a <= b { [small, large] } else { [large, small] };
            let losing =
                [[partner(b, self.play), here[1]], [here[0], partner(a, self.play)], on_diagonal];
            let mut within =
                losing.into_iter().filter(|&to| to != here && to[0] <= here[0] && to[1] <= here[1]);
            return within.try_for_each(|to| visit(&[to.map(|heap| heap as u64)]));
        }
        if a.min(b) == 0 && target.0 > 1 {
            let to = [a.min(target.0), b.min(target.0)];
            return if to == [a, b] { Ok(()) } else { visit(&[to]) };
        }
        // A line holds each value once. With one heap empty, the values 0 and 1 lie at its end.
        let reach = |heap: u64| if a.min(b) == 0 { heap.min(2) } else { heap };
        let column = (0..reach(a)).map(|left| [left, b]);
        let row = (0..reach(b)).map(|left| [a, left]);
        let diagonal = (1..=a.min(b)).map(|taken| [a - taken, b - taken]);
        self.at([a, b], budget)?;
        for to in column.chain(row).chain(diagonal) {
            if self.at(to, budget)? == target {
                visit(&[to])?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::testing::seeded(500))]

        #[test]
        fn the_golden_ratio_is_exact(n in prop_oneof![1..1000u64, 1..1u64 << 63]) {
            // x < n/φ exactly when x² + xn < n².
            let is_below = |x: u128, n: u128| x * x + x * n < n * n;
            let floor = u128::from(over_golden_ratio(n));
            prop_assert!(is_below(floor, n.into()) && !is_below(floor + 1, n.into()));
        }
    }

    #[test]
    fn the_table_is_the_plain_mex_in_whatever_order_it_grows() {
        const SIZE: usize = 150;
        let mut plain = vec![vec![0; SIZE]; SIZE];
        for (a, b) in (0..SIZE).flat_map(|a| (0..SIZE).map(move |b| (a, b))) {
            let mut seen = [false; 3 * SIZE];
            (0..a).for_each(|left| seen[plain[left][b]] = true);
            (0..b).for_each(|left| seen[plain[a][left]] = true);
            (1..=a.min(b)).for_each(|taken| seen[plain[a - taken][b - taken]] = true);
            plain[a][b] = seen.iter().position(|&seen| !seen).unwrap();
        }
        let (mut table, budget) = (WythoffTable::new(Play::Normal), Budget::new());
        for step in 0..SIZE * SIZE {
            let (a, b) = (step * 7919 / SIZE % SIZE, step * 7919 % SIZE);
            let heaps = [a as u64, b as u64];
            assert_eq!(table.at(heaps, &budget).unwrap().0, plain[a][b] as u64);
            assert_eq!(table.outcome(&heaps, &budget).unwrap() == Outcome::P, plain[a][b] == 0);
        }
    }
}
