//! Tests laws against the rules, at positions that no table reaches.
//!
//! A law that gave each position the mex of what it gives the options would be true by induction.
//! That is tried where a false law is most likely to show: along plays from the position asked, and
//! at round numbers and those made from the constants of the rules.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use super::family_index::FamilyIndex;
use super::notation::{Template, numbers};
use crate::base::platform::Instant;
use crate::base::{Halt, Nimber, Outcome, Play, Result, Value, game};
use crate::laws::pattern::{Law, Pattern, Quantity};
use crate::planner::Solver;
use crate::position::Position;

/// How many options of a position are looked at, for there may be no end of them.
const FEW_OPTIONS: usize = 32;
const MANY_OPTIONS: usize = 1 << 12;
/// The plays from one position: how many, how long, and how many options each may look at.
const PLAYS: u64 = 8;
const PLAY_LENGTH: usize = 128;
const PLAY_OPTIONS: usize = 1 << 10;
/// A position with no number this large is solved, if no law covers it.
pub(super) const SMALL: i64 = 1000;
/// Rules that take this long at several critical values in a row cannot handle such large numbers.
const SLOW: Duration = Duration::from_millis(10);
const MAX_SLOW: u32 = 3;
/// The most time for one critical value, or for solving one small position.
const TIME_PER_POSITION: Duration = Duration::from_millis(500);
/// The largest critical value, which leaves the rules room to calculate in 64 bits.
const MAX_CRITICAL_VALUE: i64 = 1 << 61;

/// What a law says of a position.
#[derive(Clone, Copy)]
pub(in crate::planner) struct Guess {
    pub outcome: Outcome,
    pub value: Option<Nimber>,
}

impl Guess {
    pub(super) fn worth(value: Nimber) -> Self {
        Self { outcome: Value::from(value.0).outcome(), value: Some(value) }
    }
}

/// A law, with the family that it is about.
pub(super) struct Conjecture {
    pub pattern: Pattern,
    pub family_index: Arc<FamilyIndex>,
    /// The table in which it holds.
    pub bounds: Vec<RangeInclusive<i64>>,
    pub constants: Arc<BTreeSet<u64>>,
    pub has_draw: bool,
}

impl Conjecture {
    /// What it says at `point`. Nothing is said of a point before the start of the table.
    pub fn at(&self, point: &[i64], play: Play) -> Option<Guess> {
        if point.iter().zip(&self.bounds).any(|(at, side)| at < side.start()) {
            return None;
        }
        let number = self.pattern.law.predict(point)?;
        Some(match self.pattern.of {
            Quantity::Value => Guess::worth(Nimber(number.try_into().ok()?)),
            Quantity::Outcome if number == 0 => Guess { outcome: Outcome::N, value: None },
            Quantity::Outcome => {
                Guess { outcome: Outcome::P, value: (play == Play::Normal).then_some(Nimber::ZERO) }
            }
        })
    }

    pub fn is_in_table(&self, point: &[i64]) -> bool {
        point.iter().zip(&self.bounds).all(|(at, side)| side.contains(at))
    }

    /// The points at `mark` and next to it: along each axis in turn, and then along all at once.
    fn points_near(&self, mark: i64) -> impl Iterator<Item = [Vec<i64>; 3]> {
        let anchor = &self.family_index.anchor;
        let point = move |axis: usize, offset: i64| {
            let coordinate = |(index, &small): (usize, &i64)| match axis {
                _ if axis == anchor.len() => mark + offset * index as i64,
                _ if axis == index => mark + offset,
                _ => small,
            };
            anchor.iter().enumerate().map(coordinate).collect()
        };
        let axes = 0..anchor.len() + usize::from(anchor.len() > 1);
        axes.map(move |axis| [0, 1, -1].map(|offset| point(axis, offset)))
    }

    /// The numbers past the table at which rules often change, or exceptions come back.
    fn critical_values(&self) -> BTreeSet<i64> {
        const MAX_CONSTANTS: usize = 12;
        let constants = self.constants.iter().rev().filter_map(|&it| i64::try_from(it).ok());
        let constants: Vec<_> = constants.filter(|&it| it > 0).take(MAX_CONSTANTS).collect();
        let geometric = |first: i64, ratio: i64| {
            std::iter::successors(Some(first), move |term| {
                term.checked_mul(ratio).filter(|_| first > 0 && ratio > 1)
            })
        };
        let end = self.bounds.iter().map(|side| *side.end()).min().unwrap_or(0);
        let mut marks: BTreeSet<_> = (1..=16).map(|step| end.saturating_add(3 * step)).collect();
        for &base in [2, 3, 5, 7, 10].iter().chain(&constants) {
            marks.extend(geometric(1, base).chain(geometric(3, base)));
        }
        for &a in &constants {
            marks.extend(geometric(a, 2).take(16));
            for &b in &constants {
                marks.extend([a.saturating_add(b), a.saturating_mul(b)]);
                marks.extend(constants.iter().map(|&c| a.saturating_mul(b).saturating_mul(c)));
            }
        }
        marks.extend((1..20).scan(1, |factorial, k| {
            *factorial *= k;
            Some(*factorial)
        }));
        if let Law::Period(periodic) = &self.pattern.law {
            let last = periodic.preperiod() as i64;
            for first in last.saturating_sub(2)..=last {
                marks.extend([2, 3].into_iter().flat_map(|ratio| geometric(first, ratio)));
            }
        }
        marks.retain(|mark| (end.saturating_add(1)..=MAX_CRITICAL_VALUE).contains(mark));
        marks
    }
}

/// A position at which the rules contradict a law, with its largest number.
#[derive(Clone)]
pub(crate) struct Contradiction {
    pub position: String,
    pub(super) size: i128,
}

/// The results of the first moves from a position.
pub(super) struct FirstOptions {
    pub positions: Vec<Position>,
    /// Whether there are no other moves.
    is_complete: bool,
}

pub(super) struct Audit<'a> {
    laws: &'a [Arc<Conjecture>],
    solved: HashMap<String, Guess>,
    /// Set once a small position has turned out to be slow.
    solves_no_more: bool,
}

impl<'a> Audit<'a> {
    /// An audit of several laws at once, since a move may lead from one family to another.
    pub fn new(laws: &'a [Arc<Conjecture>]) -> Self {
        Self { laws, solved: HashMap::new(), solves_no_more: false }
    }

    /// Tests `guess` against the first few options of `position`.
    pub fn at_position(
        &mut self,
        position: &Position,
        guess: Guess,
        solver: &mut Solver,
    ) -> Result<Option<Contradiction>> {
        let Some(options) = timely_options(position, FEW_OPTIONS, solver)? else { return Ok(None) };
        Ok((!self.agrees(guess, &options, solver)?).then(|| contradiction(position)))
    }

    /// Tests `guess` against many options of `position`, and the laws along plays from there: by
    /// the first option each time, by the last, and by scattered ones.
    pub fn along_plays(
        &mut self,
        position: &Position,
        guess: Guess,
        solver: &mut Solver,
    ) -> Result<Option<Contradiction>> {
        let Some(start) = timely_options(position, MANY_OPTIONS, solver)? else { return Ok(None) };
        if !self.agrees(guess, &start, solver)? {
            return Ok(Some(contradiction(position)));
        }
        let mut scatter = 0u64;
        for play in 0..PLAYS {
            let (mut options, mut looked_at) = (start.positions.clone(), 0);
            for _ in 0..PLAY_LENGTH {
                scatter = scatter.wrapping_add(0x9e37_79b9_7f4a_7c15);
                let share = [0, u64::MAX].get(play as usize).copied().unwrap_or(scatter);
                let chosen =
                    options.get(((u128::from(share) * options.len() as u128) >> 64) as usize);
                let next = chosen.and_then(|chosen| self.beyond_tables(chosen, solver));
                let Some((next, guess)) = next.filter(|_| looked_at < PLAY_OPTIONS) else { break };
                let Some(following) = timely_options(&next, FEW_OPTIONS, solver)? else {
                    return Ok(None);
                };
                if !self.agrees(guess, &following, solver)? {
                    return Ok(Some(contradiction(&next)));
                }
                options = following.positions;
                looked_at += options.len();
            }
        }
        Ok(None)
    }

    /// Tests each law at its critical values, least first, until the rules become slow.
    pub fn at_critical_values(&mut self, solver: &mut Solver) -> Result<Option<Contradiction>> {
        for law in self.laws.iter().filter(|law| law.family_index.can_locate()) {
            let (mut slow, mut endless) = (0, 0);
            for points in law.critical_values().into_iter().flat_map(|mark| law.points_near(mark)) {
                if slow >= MAX_SLOW || endless >= MAX_SLOW {
                    break;
                }
                for point in points {
                    let Some(guess) = law.at(&point, solver.play) else { continue };
                    let started = Instant::now();
                    let listed = solver.briefly(TIME_PER_POSITION, |solver| {
                        let position = law.family_index.at(&point, solver)?;
                        Ok((first_options(&position, FEW_OPTIONS, solver)?, position))
                    });
                    slow = if started.elapsed() > SLOW { slow + 1 } else { 0 };
                    let (options, position) = match listed {
                        Ok(Some(listed)) => listed,
                        Err(error) if error.is_stop() => return Err(error),
                        // The rules refuse this position.
                        Err(_) => continue,
                        Ok(None) => {
                            endless += 1;
                            break;
                        }
                    };
                    if !self.agrees(guess, &options, solver)? {
                        return Ok(Some(contradiction(&position)));
                    }
                    // A partial list of options proves little, so skip the neighbouring points.
                    if !options.is_complete {
                        break;
                    }
                }
            }
        }
        Ok(None)
    }

    /// Whether `guess` can be right for a position with these options.
    fn agrees(
        &mut self,
        guess: Guess,
        options: &FirstOptions,
        solver: &mut Solver,
    ) -> Result<bool> {
        let (is_complete, options) = (options.is_complete, &options.positions);
        let known = options.iter().map(|option| self.guess(option, solver));
        let known: Vec<_> = known.collect::<Result<_>>()?;
        let values: HashSet<_> = known.iter().filter_map(|option| option.as_ref()?.value).collect();
        // In misère play the end of the game is won, as if it had one option, worth 0.
        let is_won_end = options.is_empty() && is_complete && solver.play == Play::Misere;
        let can_win = is_won_end || known.iter().flatten().any(|it| it.outcome == Outcome::P);
        let may_draw = self.laws.iter().any(|law| law.has_draw);
        let outcome_fits = match guess.outcome {
            Outcome::P => !can_win,
            _ => can_win || may_draw || !is_complete || known.iter().any(Option::is_none),
        };
        let value_fits = guess.value.is_none_or(|value| {
            if is_complete && known.iter().all(|it| it.is_some_and(|it| it.value.is_some())) {
                (u64::from(is_won_end)..).map(Nimber).find(|it| !values.contains(it)) == Some(value)
            } else {
                !values.contains(&value)
            }
        });
        Ok(outcome_fits && value_fits)
    }

    /// The first law that covers `position`, and the point at which it does.
    pub fn locate(
        &self,
        position: &Position,
        solver: &mut Solver,
    ) -> Option<(&'a Conjecture, Vec<i64>)> {
        let printed = numbers(&position.to_string());
        let mut laws = self.laws.iter();
        laws.find_map(|law| Some((&**law, law.family_index.locate(position, &printed, solver)?)))
    }

    /// `position`, or else a part of it, if a law covers that and no table does.
    fn beyond_tables(&self, position: &Position, solver: &mut Solver) -> Option<(Position, Guess)> {
        let parts = position.parts().iter().map(|part| part.clone().into());
        [position.clone()].into_iter().chain(parts).find_map(|position| {
            let (law, point) = self.locate(&position, solver)?;
            let guess = law.at(&point, solver.play).filter(|_| !law.is_in_table(&point))?;
            Some((position, guess))
        })
    }

    /// What the laws say of `position`, or its exact value if it is small.
    fn guess(&mut self, position: &Position, solver: &mut Solver) -> Result<Option<Guess>> {
        let located = self.locate(position, solver);
        if let Some(guess) = located.and_then(|(law, point)| law.at(&point, solver.play)) {
            return Ok(Some(guess));
        }
        if solver.play == Play::Normal && position.parts().len() > 1 {
            let mut total = Nimber::ZERO;
            for part in position.parts() {
                match self.guess(&part.clone().into(), solver)?.and_then(|guess| guess.value) {
                    Some(value) => total += value,
                    None => return Ok(None),
                }
            }
            return Ok(Some(Guess::worth(total)));
        }
        let text = position.to_string();
        let is_nim = position.parts().iter().all(|part| part.nim_heaps().is_some());
        if let Some(&guess) = self.solved.get(&text) {
            return Ok(Some(guess));
        } else if !is_nim && (self.solves_no_more || Template::of(&text, SMALL).is_some()) {
            return Ok(None);
        }
        let value = solver.briefly(TIME_PER_POSITION, |solver| solver.value(position))?;
        self.solves_no_more |= value.is_none();
        let guess = value.flatten().as_ref().and_then(Value::finite).map(Guess::worth);
        self.solved.extend(guess.map(|guess| (text, guess)));
        Ok(guess)
    }
}

/// Gives `None` where the rules cannot be asked at this size, as when they try every divisor.
fn timely_options(
    position: &Position,
    most: usize,
    solver: &mut Solver,
) -> Result<Option<FirstOptions>> {
    solver.briefly(2 * TIME_PER_POSITION, |solver| first_options(position, most, solver))
}

pub(super) fn first_options(
    position: &Position,
    most: usize,
    solver: &Solver,
) -> Result<FirstOptions> {
    let mut options = Vec::new();
    let walk = position.parts().iter().enumerate().try_for_each(|(index, part)| {
        part.options(&solver.budget, &mut |pieces| {
            if options.len() == most {
                return Err(Halt::ENOUGH);
            }
            options.push(position.after(index, pieces));
            Ok(())
        })
    });
    let is_complete = game::completed(walk)?;
    Ok(FirstOptions { positions: options, is_complete })
}

fn contradiction(position: &Position) -> Contradiction {
    let position = position.to_string();
    Contradiction { size: numbers(&position).into_iter().max().unwrap_or(0), position }
}
