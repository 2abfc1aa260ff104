//! Keeps the table of a game, fills it as far as each question needs, and plans a larger one.

use std::time::Duration;

use super::chunk::Chunk;
use super::layout::Layout;
use super::outcomes::Outcomes;
use super::survey::Survey;
use super::values::Values;
use super::{Lines, Point, ends};
use crate::base::{Budget, ErrorKind, Play, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Each value is 0 or 1, for a P-position or an N-position.
    Outcomes,
    Values,
}

pub(crate) enum Lookup {
    Known(u64),
    /// It takes a new table, which [`LineSolver::start`] makes.
    Needs(Cost),
    /// The rules may fail, play may go round, or the table does not fit.
    Declined,
}

/// Rough times for a whole box.
#[derive(Clone, Copy)]
pub(crate) struct Cost {
    /// It includes a price on memory, since a search may need little.
    pub filling: Duration,
    /// Of a compiled search that met all the positions.
    pub searching: Duration,
}

pub(crate) struct LineSolver<L> {
    lines: L,
    goal: Goal,
    play: Play,
    survey: Survey,
    plan: Option<(Layout, Cost)>,
    table: Option<Table>,
    /// After each refusal, twice as many questions are declined unseen.
    refusals: u32,
    unseen: u64,
}

struct Table {
    layout: Layout,
    chunk: Chunk,
    cells: Cells,
}

enum Cells {
    Outcomes(Outcomes),
    Values(Values),
}

impl Table {
    fn len(&self) -> i64 {
        match &self.cells {
            Cells::Outcomes(outcomes) => outcomes.len,
            Cells::Values(values) => values.len(),
        }
    }

    #[inline]
    fn get(&self, index: i64) -> Option<u64> {
        match &self.cells {
            Cells::Outcomes(outcomes) => outcomes.get(index),
            Cells::Values(values) => values.get(index),
        }
    }

    fn fill_past(&mut self, index: i64, lines: &mut impl Lines, budget: &Budget) -> Result<()> {
        const CHUNKS_PER_POLL: u32 = 32;
        let mut chunks = 0;
        while self.len() <= index {
            let (len, Self { layout, chunk, cells }) = (self.len(), &mut *self);
            chunks = (chunks + 1) % CHUNKS_PER_POLL;
            if chunks == 0 {
                budget.report("positions", len as u64, Some(layout.volume as u64))?;
            }
            chunk.describe(len, lines, layout);
            match cells {
                Cells::Outcomes(outcomes) => outcomes.fill(chunk, layout, budget)?,
                Cells::Values(values) => values.fill(chunk, layout, budget)?,
            }
        }
        Ok(())
    }
}

impl<L: Lines> LineSolver<L> {
    pub fn new(lines: L, goal: Goal, play: Play) -> Self {
        let survey = Survey::default();
        Self { lines, goal, play, survey, plan: None, table: None, refusals: 0, unseen: 0 }
    }

    /// What has been filled, if anything has.
    pub fn method(&self) -> Option<String> {
        let len = self.table.as_ref()?.len();
        let what = if self.goal == Goal::Values { "values" } else { "outcomes" };
        Some(format!("lines of moves, with a table of {len} {what}"))
    }

    /// The value of `point`, if the table has it already.
    #[inline]
    pub fn known(&self, point: &Point) -> Option<u64> {
        let table = self.table.as_ref()?;
        table.get(table.layout.index(point).filter(|&index| index < table.len())?)
    }

    /// Whether `point` is in the box of the table.
    pub fn covers(&self, point: &Point) -> bool {
        self.table.as_ref().is_some_and(|table| table.layout.index(point).is_some())
    }

    /// The value of `point`, or what it would take.
    pub fn lookup(&mut self, point: &Point, budget: &Budget) -> Result<Lookup> {
        let index = self.reach(point, budget)?;
        if let Some(value) = index.and_then(|index| self.table.as_ref()?.get(index)) {
            return Ok(Lookup::Known(value));
        } else if let Some((layout, cost)) = &self.plan
            && layout.index(point).is_some()
        {
            return Ok(Lookup::Needs(*cost));
        } else if self.unseen > 0 {
            self.unseen -= 1;
            return Ok(Lookup::Declined);
        }
        if index.is_some() {
            self.trace(*point, budget)?;
        }
        Ok(self.plan(&[*point], budget).map_or(Lookup::Declined, Lookup::Needs))
    }

    /// How many of the `count` positions from `first` on, by `step`, are known to be N-positions
    /// before one is not.
    pub fn winning_run(
        &mut self,
        first: &Point,
        step: &Point,
        count: i64,
        budget: &Budget,
    ) -> Result<i64> {
        let last = std::array::from_fn(|axis| first[axis] + step[axis] * (count - 1));
        let (start, end) = (self.reach(first, budget)?, self.reach(&last, budget)?);
        let (Some(start), Some(end), Some(table)) = (start, end, &self.table) else { return Ok(0) };
        let stride = (end - start) / (count - 1).max(1);
        if let (Cells::Outcomes(outcomes), 1) = (&table.cells, stride) {
            return Ok(outcomes.winning_run(start, count));
        }
        Ok((0..count).find(|t| table.get(start + stride * t).unwrap_or(0) == 0).unwrap_or(count))
    }

    /// Plans a table that holds all play from `points`, and tells its cost.
    pub fn plan(&mut self, points: &[Point], budget: &Budget) -> Option<Cost> {
        points.iter().for_each(|point| self.survey.explore(&mut self.lines, point));
        let current = self.table.as_ref().map(|table| &table.layout);
        let earlier = self.plan.as_ref().map(|(layout, _)| layout).or(current);
        let layout = [earlier, None]
            .into_iter()
            .filter_map(|earlier| self.survey.layout(self.lines.axes(), earlier))
            .find(|layout| budget.claim::<u8>(self.bytes(layout) as usize).is_ok())
            .filter(|layout| Some(layout) != current);
        let Some(layout) = layout else {
            self.refuse();
            return None;
        };
        let cost = self.estimate(&layout, points.last()?);
        self.plan = Some((layout, cost));
        Some(cost)
    }

    /// Replaces the table by the one that was planned.
    pub fn start(&mut self, budget: &Budget) {
        let Some((layout, _)) = self.plan.take() else { return };
        self.table = None;
        let chunk = self.chunk(&layout);
        let cells = match self.goal {
            Goal::Outcomes => {
                Outcomes::new(&layout, &chunk, self.play, budget).map(Cells::Outcomes)
            }
            Goal::Values => Values::new(&layout, &chunk, self.play, budget).map(Cells::Values),
        };
        match cells {
            Ok(cells) => self.table = Some(Table { layout, chunk, cells }),
            Err(_) => self.refuse(),
        }
    }

    fn chunk(&self, layout: &Layout) -> Chunk {
        let longest = if self.goal == Goal::Values { Values::CHUNK } else { Outcomes::CHUNK };
        Chunk::new(longest, &self.lines, layout)
    }

    fn refuse(&mut self) {
        (self.survey, self.plan) = Default::default();
        self.unseen = 1 << self.refusals.min(40);
        self.refusals += 1;
    }

    /// Fills the table as far as `point` and gives its index, if it is in the box and memory lasts.
    #[inline]
    pub fn reach(&mut self, point: &Point, budget: &Budget) -> Result<Option<i64>> {
        let Some(table) = &mut self.table else { return Ok(None) };
        let Some(index) = table.layout.index(point) else { return Ok(None) };
        match table.fill_past(index, &mut self.lines, budget) {
            Ok(()) => Ok(Some(index)),
            Err(error) if matches!(error.kind(), ErrorKind::Memory | ErrorKind::TooLarge) => {
                self.table = None;
                self.refusals = self.refusals.max(20);
                self.refuse();
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// Follows unknown options from `point` down to the cause, and shows the survey the way.
    fn trace(&mut self, mut point: Point, budget: &Budget) -> Result<()> {
        let Some(Table { layout, chunk, .. }) = &self.table else { return Ok(()) };
        let is_unknown =
            |&index: &i64| self.table.as_ref().is_some_and(|it| it.get(index).is_none());
        let mut poller = budget.poller();
        while let Some(own) = layout.index(&point) {
            poller.tick()?;
            let mut next = None;
            for (line, track) in chunk.tracks.iter().enumerate() {
                let Some(ends) = ends(&mut self.lines, line, &point) else { continue };
                let indices = ends.map(|end| layout.index(&end).filter(|&index| index < own));
                let [Some(a), Some(b)] = indices else {
                    next = None;
                    break;
                };
                let mut options = (a.min(b)..=a.max(b)).step_by(track.heading.step as usize);
                next = next.into_iter().chain(options.find(is_unknown)).min();
            }
            let Some(next) = next else { break };
            point = layout.point(next);
        }
        self.survey.observe(&mut self.lines, &point);
        Ok(())
    }

    /// The least that a table takes.
    fn bytes(&self, layout: &Layout) -> i64 {
        if self.goal == Goal::Values { layout.volume } else { layout.volume / 8 }
    }

    /// Judges by the rows of `sample` and of the middle of the box.
    fn estimate(&mut self, layout: &Layout, sample: &Point) -> Cost {
        // In nanoseconds.
        const PIECE: f64 = 100.;
        const BYTE: f64 = 8.;
        const SEARCHED_POSITION: f64 = 20.;
        let middle = std::array::from_fn(|axis| layout.low[axis].midpoint(layout.high[axis]));
        let mut chunk = self.chunk(layout);
        let (mut positions, mut filling, mut options) = (0., 0., 0.);
        for index in [sample, &middle].into_iter().filter_map(|point| layout.index(point)) {
            let before = (index % layout.width()).min(chunk.longest / 2);
            chunk.describe(index - before, &mut self.lines, layout);
            positions += (chunk.inside.end - chunk.inside.start) as f64;
            let phases = chunk.tracks.iter().map(|track| track.period).sum::<i64>();
            filling += PIECE / 2. * phases as f64;
            filling += PIECE * (chunk.failures.len() + chunk.endings.len()) as f64;
            for track in &chunk.tracks {
                for piece in track.pieces() {
                    let each = match self.goal {
                        Goal::Outcomes if piece.is_ray && chunk.failures.is_empty() => 0.06,
                        Goal::Outcomes => 2.,
                        Goal::Values => 10.,
                    };
                    let count =
                        1 + (piece.near - piece.far).get(piece.length / 2) / track.heading.step;
                    filling += PIECE / 2. + each * piece.length as f64;
                    options += count as f64 * piece.length as f64;
                }
            }
        }
        let whole = |time: f64| time / positions * layout.population();
        let time = |nanoseconds: f64| Duration::from_nanos(nanoseconds as u64);
        Cost {
            filling: time(whole(filling) + BYTE * self.bytes(layout) as f64),
            searching: time(whole(options + SEARCHED_POSITION * positions)),
        }
    }
}
