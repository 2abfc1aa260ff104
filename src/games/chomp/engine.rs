//! Solves Chomp with an array of the values of all bars inside a given one.
//!
//! 1. Number those bars in dictionary order of their rows, so that a bite always lowers the rank.
//! 2. Go through them by rank. If a bar's transpose came earlier, copy its value.
//! 3. Otherwise take the mex over all bites, whose ranks cost one addition each.
//!
//! Inside the 2 by 2 bar, ranks 1 to 5 are (1), (1, 1), (2), (2, 1) and (2, 2). The bites of (2, 2)
//! leave ranks 2, 3 and 4, worth 1, 1 and 0, so it is worth 2.

use smallvec::SmallVec;

use crate::base::{
    Budget, Engine, Error, Game, Nimber, Outcome, Play, Result, Value, Visit, Walk, game,
};

/// The lengths of the rows, longest first. None is empty.
pub(super) type Bar = SmallVec<[u16; 16]>;

/// The engine of Chomp. It keeps the values inside the last bar that needed new ones.
pub(super) struct ChompEngine<G> {
    game: G,
    play: Play,
    solved: Option<(Ranking, Values)>,
}

/// A value is less than the number of cells, or is 1.
enum Values {
    Narrow(Vec<u8>),
    Wide(Vec<u16>),
}

impl<G> ChompEngine<G> {
    pub fn new(game: G, play: Play) -> Self {
        Self { game, play, solved: None }
    }

    fn known(&self, bar: &Bar) -> Option<Nimber> {
        let (ranking, values) = self.solved.as_ref()?;
        let rank = ranking.rank(bar).or_else(|| ranking.rank(&transposed(bar)))?;
        Some(Nimber(match values {
            Values::Narrow(values) => values[rank].into(),
            Values::Wide(values) => values[rank].into(),
        }))
    }

    fn solve(&mut self, bar: &Bar, budget: &Budget) -> Result<Nimber> {
        if self.known(bar).is_none() {
            self.solved = None;
            // Few long rows make the longest inner loops.
            let outline = if bar.len() > bar[0].into() { transposed(bar) } else { bar.clone() };
            let ranking = Ranking::new(outline)?;
            let values = if ranking.cells() <= u8::MAX.into() {
                Values::Narrow(ranking.values::<u8, 256>(self.play, budget)?)
            } else {
                Values::Wide(ranking.values::<u16, 65536>(self.play, budget)?)
            };
            self.solved = Some((ranking, values));
        }
        Ok(self.known(bar).expect("a bar is inside itself"))
    }
}

fn transposed(bar: &Bar) -> Bar {
    (0..bar[0]).map(|col| bar.partition_point(|&length| length > col) as u16).collect()
}

/// Numbers the bars inside an outline in dictionary order, so that a bite always lowers the rank.
struct Ranking {
    outline: Bar,
    /// `before[row][length]`: the ways to fill the rows from `row` on with that one shorter.
    before: Vec<Vec<usize>>,
}

impl Ranking {
    fn new(outline: Bar) -> Result<Self> {
        let mut before: Vec<Vec<usize>> = vec![Vec::new(); outline.len()];
        for row in (0..outline.len()).rev() {
            let mut counts = vec![0usize];
            for length in 0..=usize::from(outline[row]) {
                let below =
                    before.get(row + 1).map_or(1, |next| next[(length + 1).min(next.len() - 1)]);
                let count = counts[length].checked_add(below);
                counts.push(count.ok_or_else(|| {
                    Error::too_large("the bar has too many positions to find its value")
                })?);
            }
            before[row] = counts;
        }
        Ok(Self { outline, before })
    }

    fn cells(&self) -> usize {
        self.outline.iter().map(|&length| usize::from(length)).sum()
    }

    /// The number of bars, with the empty one.
    fn count(&self) -> usize {
        self.before[0][usize::from(self.outline[0]) + 1]
    }

    fn rank(&self, bar: &[u16]) -> Option<usize> {
        let term = |(row, &length): (usize, &u16)| {
            (length <= *self.outline.get(row)?).then(|| self.before[row][usize::from(length)])
        };
        bar.iter().enumerate().map(term).sum()
    }

    /// The values by rank. `T` holds any of them, and has `RANGE` values.
    fn values<T, const RANGE: usize>(&self, play: Play, budget: &Budget) -> Result<Vec<T>>
    where
        T: Copy + Default + Into<usize> + TryFrom<usize>,
    {
        let (count, cells) = (self.count(), self.cells());
        budget.claim::<T>(count)?;
        let narrowed = |value: usize| T::try_from(value).ok().expect("the type holds any value");
        // Rank 0 is the bar with its poison eaten, whose placeholder value no mex reaches.
        let mut values = vec![T::default(); count];
        values[0] = narrowed(RANGE - 1);
        values[1] = narrowed(play.end_value().0 as usize);
        let mut cursor = Cursor::new(self, budget)?;
        cursor.advance();
        let mut seen: Box<[u8; RANGE]> = vec![0; RANGE].try_into().expect("the lengths agree");
        let mut poller = budget.counting("positions", Some(count as u64));
        // Copies are made in batches, so that their cache misses overlap.
        let mut copies = Vec::new();
        for rank in 2..count {
            poller.tick()?;
            cursor.advance();
            if cursor.transposed_rank() < rank {
                copies.push((rank, cursor.transposed_rank()));
                continue;
            }
            copies.drain(..).for_each(|(to, from)| values[to] = values[from]);
            cursor.bitten().for_each(|option| seen[values[option].into()] = 1);
            values[rank] = narrowed(memchr::memchr(0, &seen[..]).expect("some value is not seen"));
            seen[..cells].fill(0);
        }
        copies.into_iter().for_each(|(to, from)| values[to] = values[from]);
        Ok(values)
    }
}

/// Goes through the bars by rank, from the empty one.
///
/// A bite leaves the rank of the bar cut off at that column, plus what the rows above keep beyond
/// it. The second term is fixed once the cell is there, so each step changes only one cell's.
struct Cursor<'a> {
    ranking: &'a Ranking,
    bar: Vec<usize>,
    /// `cut[rows][col]`: the rank of the first `rows` rows, cut off at `col`.
    cut: Vec<Vec<usize>>,
    /// For each cell, row by row, its column and its second term.
    cells: Vec<(usize, usize)>,
    /// For each cell, the rank of the bar up to it, transposed. Past the outline it is `usize::MAX`.
    transposes: Vec<usize>,
}

impl<'a> Cursor<'a> {
    fn new(ranking: &'a Ranking, budget: &Budget) -> Result<Self> {
        let (rows, cols) = (ranking.outline.len() + 1, usize::from(ranking.outline[0]) + 1);
        budget.claim::<usize>(rows * cols)?;
        let (bar, cells, transposes) = Default::default();
        Ok(Self { ranking, bar, cut: vec![vec![0; cols]; rows], cells, transposes })
    }

    /// Drops the last rows that cannot grow, and adds a cell to the last that can.
    #[inline]
    fn advance(&mut self) {
        let Self { ranking: Ranking { outline, before }, bar, cut, cells, transposes } = self;
        if bar.len() < outline.len() {
            bar.push(0);
        }
        let mut row = bar.len() - 1;
        while bar[row] == usize::from(outline[row]) || row > 0 && bar[row] == bar[row - 1] {
            cells.truncate(cells.len() - bar[row]);
            row -= 1;
        }
        bar.truncate(row + 1);
        transposes.truncate(cells.len());
        let gain = match outline.get(bar[row]) {
            Some(&length) if row < length.into() => {
                before[bar[row]][row + 1] - before[bar[row]][row]
            }
            _ => usize::MAX,
        };
        transposes.push(gain.saturating_add(transposes.last().copied().unwrap_or(0)));
        let [above, here] = cut.get_disjoint_mut([row, row + 1]).expect("the rows differ");
        cells.push((bar[row], above[above.len() - 1] - above[bar[row]]));
        bar[row] += 1;
        let (length, ways) = (bar[row], before[row][bar[row]]);
        here[length..]
            .iter_mut()
            .zip(&above[length..])
            .for_each(|(here, above)| *here = above + ways);
    }

    /// The rank of the transposed bar, which has the same value.
    #[inline]
    fn transposed_rank(&self) -> usize {
        self.transposes[self.transposes.len() - 1]
    }

    /// The rank that each bite leaves.
    #[inline]
    fn bitten(&self) -> impl Iterator<Item = usize> {
        let cut = &self.cut[self.bar.len()][..];
        self.cells.iter().map(move |&(col, kept)| cut[col] + kept)
    }
}

impl<G: Game<State = Bar>> Engine<Bar> for ChompEngine<G> {
    fn method(&self) -> String {
        match &self.solved {
            Some((ranking, _)) => format!("an array of {} positions", ranking.count() - 1),
            None => "strategy stealing".to_owned(),
        }
    }

    fn value(&mut self, bar: &Bar, budget: &Budget) -> Result<Value> {
        Ok(self.solve(bar, budget)?.into())
    }

    fn outcome(&mut self, bar: &Bar, budget: &Budget) -> Result<Outcome> {
        // On a rectangle, any good reply to biting the far corner could have been played first.
        if self.play == Play::Normal && bar.first() == bar.last() && bar[..] != [1] {
            return Ok(Outcome::N);
        }
        Ok(self.value(bar, budget)?.outcome())
    }

    fn options_worth(
        &mut self,
        bar: &Bar,
        target: Nimber,
        budget: &Budget,
        visit: Visit<'_, Bar>,
    ) -> Walk {
        self.solve(bar, budget)?;
        game::walk(&self.game, bar, budget, |option| {
            if self.known(&option[0]) == Some(target) { visit(option) } else { Ok(()) }
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use proptest::prelude::*;

    use super::*;
    use crate::base::testing::seeded;

    fn plain(bar: &Bar, play: Play, memo: &mut HashMap<Bar, u64>) -> u64 {
        if let Some(&value) = memo.get(bar) {
            return value;
        }
        let cells = (0..bar.len()).flat_map(|row| (0..bar[row]).map(move |col| (row, col)));
        let bitten = |(row, col): (usize, u16)| {
            let lengths = bar[..row].iter().copied().chain(bar[row..].iter().map(|&n| n.min(col)));
            plain(&lengths.filter(|&length| length > 0).collect(), play, memo)
        };
        let seen: Vec<_> = cells.skip(1).map(bitten).collect();
        let mex = (0..).find(|value| !seen.contains(value)).unwrap();
        *memo.entry(bar.clone()).or_insert(if seen.is_empty() { play.end_value().0 } else { mex })
    }

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn the_array_agrees_with_plain_mex(mut rows in prop::collection::vec(1..7u16, 1..6)) {
            rows.sort_unstable_by(|a, b| b.cmp(a));
            let bar = Bar::from(rows);
            for play in [Play::Normal, Play::Misere] {
                let value = ChompEngine::new((), play).solve(&bar, &Budget::new()).unwrap();
                prop_assert_eq!(value.0, plain(&bar, play, &mut HashMap::new()));
            }
        }
    }

    #[test]
    fn a_value_may_pass_one_byte() {
        let mut engine = ChompEngine::new((), Play::Normal);
        assert_eq!(engine.solve(&[300, 1][..].into(), &Budget::new()).unwrap().0, 299 ^ 1);
    }
}
