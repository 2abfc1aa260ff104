//! Guesses a box that holds all play, and an order in which to fill it, from a sample of moves.

use std::collections::BTreeSet;

use super::layout::{Layout, Rise, Sense};
use super::{Affine, Lines, MAX_AXES, Point, ends};

#[derive(Default)]
pub struct Survey {
    /// The least and the greatest coordinates met.
    bounds: Option<[Point; 2]>,
    /// Whether each move met lowers, keeps or raises each coordinate.
    signs: BTreeSet<Point>,
    /// For each two axes, the least by which the second was above the first.
    gaps: Option<[Point; MAX_AXES]>,
}

impl Survey {
    fn include(&mut self, point: &Point) {
        let gaps = self.gaps.get_or_insert([[i64::MAX; MAX_AXES]; MAX_AXES]);
        for (gaps, lower) in gaps.iter_mut().zip(point) {
            *gaps = std::array::from_fn(|axis| gaps[axis].min(point[axis].saturating_sub(*lower)));
        }
        self.widen(point);
    }

    fn widen(&mut self, point: &Point) {
        let [low, high] = self.bounds.get_or_insert([*point; 2]);
        *low = std::array::from_fn(|axis| low[axis].min(point[axis]));
        *high = std::array::from_fn(|axis| high[axis].max(point[axis]));
    }

    /// Records the ends of all the lines of `point`, and gives them.
    pub fn observe(&mut self, lines: &mut impl Lines, point: &Point) -> Vec<(usize, [Point; 2])> {
        let runs = (0..lines.directions().len())
            .filter_map(|line| Some((line, ends(lines, line, point)?)));
        let runs: Vec<_> = runs.collect();
        for end in runs.iter().flat_map(|(_, ends)| ends) {
            self.include(end);
            self.signs.insert(std::array::from_fn(|axis| end[axis].cmp(&point[axis]) as i64));
        }
        runs
    }

    /// Plays a few games from `start`, with moves to the ends and the middles of lines.
    pub fn explore(&mut self, lines: &mut impl Lines, start: &Point) {
        const GAMES: usize = 8;
        const MOVES: usize = 16;
        self.include(start);
        if !start.iter().all(|&x| Affine::constant(x).is_moderate()) {
            return;
        }
        let mut random = 1_u32;
        for _ in 0..GAMES {
            let mut point = *start;
            for _ in 0..MOVES {
                let runs = self.observe(lines, &point);
                random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                let choice = (random >> 16) as usize;
                let Some((line, [first, last])) = runs.get(choice / 3 % runs.len().max(1)) else {
                    break;
                };
                let direction = lines.directions()[*line];
                let mut moving = (0..MAX_AXES).filter(|&axis| direction[axis] != 0);
                let steps = moving.next().map_or(0, |at| (last[at] - first[at]) / direction[at]);
                let steps = [0, steps / 2, steps][choice % 3];
                point = std::array::from_fn(|axis| first[axis] + steps * direction[axis]);
            }
        }
        // A coordinate that falls most likely ends near 0. Its last move may take it below.
        for axis in 0..lines.axes() {
            if start[axis] > 0 && self.signs.iter().any(|signs| signs[axis] < 0) {
                for x in 0..=start[axis].min(2) {
                    let mut point = *start;
                    point[axis] = x;
                    let runs = Self::default().observe(lines, &point);
                    let ends = runs.iter().flat_map(|(_, ends)| ends);
                    point[axis] = ends.map(|end| end[axis]).fold(x, i64::min);
                    self.widen(&point);
                }
            }
        }
    }

    /// A layout for all that was met. Where `earlier` was too small, it gains room to spare, so
    /// that a box is outgrown only a few times.
    pub fn layout(&self, axes: usize, earlier: Option<&Layout>) -> Option<Layout> {
        let [mut low, mut high] = self.bounds?;
        if let Some(earlier) = earlier {
            for axis in 0..axes {
                let (x, extent) = (low[axis], earlier.extent(axis));
                low[axis] = match x {
                    _ if x >= earlier.low[axis] => earlier.low[axis],
                    0.. => x.min(earlier.low[axis] - extent).max(0),
                    _ if earlier.high[axis] < 0 => x.min(earlier.low[axis] - extent),
                    _ => x.saturating_mul(2),
                };
                let is_outgrown = high[axis] > earlier.high[axis];
                high[axis] = high[axis].max(earlier.high[axis] + i64::from(is_outgrown) * extent);
            }
        }
        let order = self.order(axes, |axis| high[axis].abs_diff(low[axis]))?;
        let long = Vec::from_iter((0..axes).filter(|&axis| high[axis].abs_diff(low[axis]) > 2));
        Layout::new(low, high, self.rises(&long), order)
    }

    /// The pairs of coordinates that came close and never crossed, as sorted heaps do.
    fn rises(&self, axes: &[usize]) -> Vec<Rise> {
        let pairs = axes.iter().flat_map(|&lower| axes.iter().map(move |&upper| (lower, upper)));
        let rises = pairs.filter_map(|(lower, upper)| {
            let gap = self.gaps.as_ref()?[lower][upper];
            (lower != upper && matches!(gap, 0 | 1)).then_some(Rise { lower, upper, gap })
        });
        rises.collect()
    }

    /// An order of the axes in which every move goes back, with the longest last where possible.
    fn order(&self, axes: usize, extent: impl Fn(usize) -> u64) -> Option<Vec<Sense>> {
        let mut unplaced: Vec<_> = (0..axes).flat_map(|axis| [(axis, 1), (axis, -1)]).collect();
        unplaced.sort_by_key(|&(axis, _)| extent(axis));
        let (mut order, mut undecided) = (Vec::new(), Vec::from_iter(&self.signs));
        while !unplaced.is_empty() {
            let &(axis, sense) = unplaced
                .iter()
                .find(|&&(axis, sense)| undecided.iter().all(|signs| signs[axis] != sense))?;
            order.push((axis, sense));
            unplaced.retain(|&(other, _)| other != axis);
            undecided.retain(|signs| signs[axis] == 0);
        }
        undecided.is_empty().then_some(order)
    }
}
