//! The value of each position of a box, in as few bytes as the largest needs.

use super::bits;
use super::chunk::{Chunk, Piece};
use super::layout::Layout;
use super::value_set::{Bits, Cell, ValueSet};
use crate::base::{Budget, Error, Play, Result};

pub struct Values {
    cells: Cells,
    sets: Sets,
}

enum Cells {
    One(Vec<u8>),
    Two(Vec<u16>),
    Four(Vec<u32>),
}

struct Sets {
    end_value: usize,
    sets: Vec<ValueSet>,
    /// A line of the game has a set for each remainder of an index by its step, once it needs any.
    /// This is the number of the first.
    first_sets: Vec<usize>,
    /// For each position of a chunk, a window on each line.
    windows: Vec<Window>,
    /// The values that the last position put in the set [`LOOSE`].
    listed: Vec<usize>,
}

/// The number of the set for options that are too few to have their own. It also has the end of
/// the game, whose line has an empty window.
const LOOSE: usize = 0;

/// The options of one position on one line.
#[derive(Clone, Copy)]
struct Window {
    far: i64,
    near: i64,
    step: i64,
    set: usize,
}

impl Window {
    const EMPTY: Self = Self { far: 1, near: 0, step: 1, set: LOOSE };
}

fn reserved<C>(layout: &Layout, budget: &Budget) -> Result<Vec<C>> {
    budget.claim::<C>(layout.volume as usize)?;
    Ok(Vec::with_capacity(layout.volume as usize))
}

fn widened<C: Copy, D: From<C>>(cells: &[C], layout: &Layout, budget: &Budget) -> Result<Vec<D>> {
    let mut wide = reserved(layout, budget)?;
    wide.extend(cells.iter().map(|&cell| D::from(cell)));
    Ok(wide)
}

impl Values {
    /// The length of a chunk, whose windows should stay in the nearest cache.
    pub const CHUNK: i64 = 256;

    pub fn new(layout: &Layout, chunk: &Chunk, play: Play, budget: &Budget) -> Result<Self> {
        let mut loose = ValueSet::default();
        loose.bits.word(0);
        let sets = Sets {
            end_value: play.end_value().0 as usize,
            first_sets: vec![LOOSE; chunk.tracks.len()],
            sets: vec![loose],
            windows: Vec::new(),
            listed: Vec::new(),
        };
        Ok(Self { cells: Cells::One(reserved(layout, budget)?), sets })
    }

    pub fn len(&self) -> i64 {
        match &self.cells {
            Cells::One(cells) => cells.len() as i64,
            Cells::Two(cells) => cells.len() as i64,
            Cells::Four(cells) => cells.len() as i64,
        }
    }

    #[inline]
    pub fn get(&self, index: i64) -> Option<u64> {
        let cell: u64 = match &self.cells {
            Cells::One(cells) => cells[index as usize].into(),
            Cells::Two(cells) => cells[index as usize].into(),
            Cells::Four(cells) => cells[index as usize].into(),
        };
        cell.checked_sub(1)
    }

    /// Adds the next chunk, or as much of it as the cells can hold, and then widens them.
    pub fn fill(&mut self, chunk: &Chunk, layout: &Layout, budget: &Budget) -> Result<()> {
        self.sets.lay_out(chunk, budget)?;
        let is_whole = match &mut self.cells {
            Cells::One(cells) => self.sets.fill(cells, chunk, budget),
            Cells::Two(cells) => self.sets.fill(cells, chunk, budget),
            Cells::Four(cells) => self.sets.fill(cells, chunk, budget),
        };
        if !is_whole? {
            self.cells = match &self.cells {
                Cells::One(cells) => Cells::Two(widened(cells, layout, budget)?),
                Cells::Two(cells) => Cells::Four(widened(cells, layout, budget)?),
                Cells::Four(_) => return Err(Error::too_large("a value passes 32 bits")),
            };
        }
        Ok(())
    }
}

impl Sets {
    /// Works out the windows of a chunk.
    fn lay_out(&mut self, chunk: &Chunk, budget: &Budget) -> Result<()> {
        /// So few options are quicker to look at than to keep in a set.
        const FEW: i64 = 4;
        let lines = chunk.tracks.len();
        self.windows.clear();
        self.windows.resize(chunk.inside.end as usize * lines, Window::EMPTY);
        for (line, (track, first_set)) in chunk.tracks.iter().zip(&mut self.first_sets).enumerate()
        {
            let step = track.heading.step;
            for &Piece { offset, length, far, near, .. } in track.pieces() {
                let is_long = |t| near.get(t) - far.get(t) >= FEW * step;
                if *first_set == LOOSE && (is_long(0) || is_long(length - 1)) {
                    budget.claim::<ValueSet>(self.sets.len() + step as usize)?;
                    *first_set = self.sets.len();
                    self.sets.resize(*first_set + step as usize, ValueSet::default());
                }
                let (mut remainder, drift) = (near.at % step, near.slope.rem_euclid(step));
                for t in 0..length {
                    let set = if is_long(t) { *first_set + remainder as usize } else { LOOSE };
                    self.windows[(offset + t * track.period) as usize * lines + line] =
                        Window { far: far.get(t), near: near.get(t), step, set };
                    remainder += if remainder + drift < step { drift } else { drift - step };
                }
            }
        }
        Ok(())
    }

    /// Tells whether all the values fitted.
    #[inline(never)]
    fn fill<C: Cell>(
        &mut self,
        cells: &mut Vec<C>,
        chunk: &Chunk,
        budget: &Budget,
    ) -> Result<bool> {
        let [fails, can_end] = [&chunk.failures, &chunk.endings].map(|ranges| {
            let mut words = [0; Values::CHUNK as usize / 64];
            ranges.iter().for_each(|&range| bits::merge(&mut words, range, |_| !0));
            words
        });
        let (lines, mut poller) = (chunk.tracks.len(), budget.poller());
        cells.resize((chunk.start + chunk.inside.start) as usize, C::default());
        for offset in chunk.inside.clone() {
            poller.tick()?;
            let windows = &self.windows[offset as usize * lines..][..lines];
            let can_end = bits::get(&can_end, offset);
            let value = if bits::get(&fails, offset) {
                None
            } else if !can_end && windows.iter().all(|window| window.near < window.far) {
                Some(self.end_value)
            } else {
                let loose = &mut self.sets[LOOSE].bits;
                self.listed.drain(..).for_each(|value| loose.0[value / 64] = 0);
                loose.0[0] = u64::from(can_end) << self.end_value;
                gather(windows, &mut self.sets, &mut self.listed, cells)
                    .map(|first_gap| mex(windows, &self.sets, first_gap))
            };
            let Ok(cell) = C::try_from(value.map_or(0, |value| value + 1)) else {
                return Ok(false);
            };
            cells.push(cell);
        }
        cells.resize((chunk.start + chunk.len) as usize, C::default());
        Ok(true)
    }
}

/// Brings the sets of `windows` up to date. Gives how many words one of them fills alone, unless
/// some option is unknown.
#[inline(always)]
fn gather<C: Cell>(
    windows: &[Window],
    sets: &mut [ValueSet],
    listed: &mut Vec<usize>,
    cells: &[C],
) -> Option<usize> {
    let mut first_gap = 0;
    for &Window { far, mut near, step, set: number } in windows {
        let set = &mut sets[number];
        if number == LOOSE {
            while near >= far {
                let value = (cells[near as usize].into() as usize).checked_sub(1)?;
                *set.bits.word(value) |= 1 << (value % 64);
                listed.push(value);
                near -= step;
            }
        } else {
            set.slide(far, near, step, cells);
            first_gap = first_gap.max(set.first_gap()?);
        }
    }
    Some(first_gap)
}

/// The least value in none of the sets, which fill all words before `at`.
#[inline(always)]
fn mex(windows: &[Window], sets: &[ValueSet], mut at: usize) -> usize {
    let sets = || windows.iter().map(|window| &sets[window.set].bits.0);
    // Most games have only small values.
    let first = sets().fold(0, |union, words| union | words.get(at).unwrap_or(&0));
    if first != !0 {
        return 64 * at + first.trailing_ones() as usize;
    }
    at += 1;
    loop {
        let mut union = [0; Bits::BLOCK];
        for block in sets().filter_map(|words| words.get(at..at + Bits::BLOCK)) {
            union = std::array::from_fn(|word| union[word] | block[word]);
        }
        let gaps = union.iter().rfold(0_u32, |gaps, &word| gaps << 1 | u32::from(word != !0));
        if gaps != 0 {
            let word = gaps.trailing_zeros() as usize;
            return 64 * (at + word) + union[word].trailing_ones() as usize;
        }
        at += Bits::BLOCK;
    }
}
