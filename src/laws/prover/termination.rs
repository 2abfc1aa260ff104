//! The proof that play ends. Without it, a kernel need not be the set of P-positions.
//!
//! It is a list of steps, each of which rules out some moves for all but finitely many turns. Play
//! ends if no move is left. In Nim one step does it: the total falls.

use serde::{Deserialize, Serialize};

use super::relations::Relations;
use super::symbolic::{Arithmetic, Number};
use super::tracks;
use crate::base::{Error, ErrorKind, Result};
use crate::laws::automata::{Effort, Relation, Track};
use crate::laws::logic::{Formula, Linear};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Step {
    /// The sum of the coordinates with these weights never rises, and has a lower bound. So the
    /// moves that lower it are ruled out.
    Sum(Vec<i8>),
    /// The same for the largest coordinate, after so many larger ones are set aside.
    Largest(usize),
    /// A move that no other can come before, or after, is ruled out.
    Trim,
}

/// A move to one part. A sum ends if its parts do.
#[derive(Clone, Copy)]
struct Arc {
    from: usize,
    to: usize,
    relation: Formula,
}

/// The coordinates before and after one move.
type Sample = [Vec<u128>; 2];

/// The moves that are not yet ruled out.
struct Remaining<'a> {
    relations: &'a mut Relations,
    arcs: Vec<Arc>,
}

/// Whether `steps` show that play ends.
pub(super) fn check(
    relations: &mut Relations,
    steps: &[Step],
    effort: &mut Effort,
) -> Result<bool> {
    let mut remaining = Remaining::new(relations, effort)?;
    for step in steps {
        if remaining.apply(step, effort)?.is_some() {
            return Ok(false);
        }
    }
    Ok(remaining.arcs.is_empty())
}

/// Steps that show that play ends.
pub(super) fn find(relations: &mut Relations, effort: &mut Effort) -> Result<Vec<Step>> {
    let mut suspect = None;
    search(relations, &mut suspect, effort).map_err(|error| match suspect {
        Some((kind, point)) if error.kind() == ErrorKind::TooLarge => {
            let position = relations.describe(kind, &point, effort);
            Error::too_large(format!("play from {position} was not shown to end"))
        }
        _ => error,
    })
}

/// Sample moves weed out the candidates before any automaton is made. Once none will do, `suspect`
/// is a position with a move that is left, and with its kind.
fn search(
    relations: &mut Relations,
    suspect: &mut Option<(usize, Vec<u128>)>,
    effort: &mut Effort,
) -> Result<Vec<Step>> {
    const MAX_STEPS: usize = 32;
    const MAX_TRIMS: usize = 8;
    let candidates = candidates(relations.kinds.iter().map(|kind| kind.width).max().unwrap_or(0));
    let (mut remaining, mut steps) = (Remaining::new(relations, effort)?, Vec::new());
    'steps: while !remaining.arcs.is_empty() {
        let mut samples = Vec::new();
        for arc in remaining.arcs.clone() {
            samples.extend(remaining.sample(arc, Formula::TRUE, effort)?);
        }
        if steps.len() == MAX_STEPS
            || steps.iter().filter(|it| **it == Step::Trim).count() > MAX_TRIMS
        {
            return Err(Error::too_large("play was not shown to end"));
        }
        // One that falls in every move makes the shortest argument.
        for is_strict in [true, false] {
            for step in &candidates {
                effort.spend(1)?;
                let mut falls =
                    samples.iter().map(|[before, after]| step.at(before) - step.at(after));
                if falls.clone().all(|fall| fall >= is_strict.into()) && falls.any(|fall| fall > 0)
                {
                    let Some(against) = remaining.apply(step, effort)? else {
                        steps.push(step.clone());
                        continue 'steps;
                    };
                    samples.push(against);
                }
            }
        }
        let falls =
            |[before, after]: &Sample| after.iter().sum::<u128>() < before.iter().sum::<u128>();
        let worst = remaining.arcs.iter().zip(&samples).min_by_key(|it| falls(it.1));
        *suspect = worst.map(|(arc, [before, _])| (arc.from, before.clone()));
        remaining.apply(&Step::Trim, effort)?;
        steps.push(Step::Trim);
    }
    Ok(steps)
}

/// The ranks to try, simplest first.
fn candidates(width: usize) -> Vec<Step> {
    let weights = |choices: &[i8]| {
        let count = choices.len().checked_pow(width as u32).filter(|&count| count <= 4096);
        let digit =
            |number: usize, at| choices[number / choices.len().pow(at as u32) % choices.len()];
        let all =
            (0..count.unwrap_or(0)).map(|number| (0..width).map(|at| digit(number, at)).collect());
        let mut all: Vec<Vec<i8>> = all.collect();
        all.sort_by_key(|weights| weights.iter().map(|weight| weight.abs()).sum::<i8>());
        all
    };
    let unit = |index| (0..width).map(|at| i8::from(at == index)).collect();
    let ramp: Vec<_> = (1..=width as i8).collect();
    let plain = [vec![1; width]].into_iter().chain((0..width).map(unit)).chain(weights(&[0, 1]));
    let weighted = [ramp.clone(), ramp.into_iter().rev().collect()].into_iter();
    let weighted = weighted.chain(weights(&[0, 1, 2, 3])).chain(weights(&[0, 1, -1]));
    plain
        .map(Step::Sum)
        .chain((0..width).map(Step::Largest))
        .chain(weighted.map(Step::Sum))
        .collect()
}

impl Step {
    fn at(&self, point: &[u128]) -> i128 {
        match self {
            Self::Sum(weights) => weights
                .iter()
                .zip(point)
                .map(|(&weight, &it)| i128::from(weight) * it as i128)
                .sum(),
            Self::Largest(skipped) => {
                let mut sorted = point.to_vec();
                sorted.sort_unstable();
                sorted.iter().rev().nth(*skipped).map_or(0, |&it| it as i128)
            }
            Self::Trim => 0,
        }
    }

    /// The rank of the position on `tracks`.
    pub(super) fn rank(&self, tracks: &[Track], arithmetic: &mut Arithmetic) -> Result<Number> {
        match self {
            Self::Sum(weights) => {
                let terms =
                    weights.iter().zip(tracks).map(|(&it, &at)| Linear::variable(at) * it.into());
                Ok(terms.fold(Linear::default(), |sum, term| sum + term).into())
            }
            &Self::Largest(skipped) if skipped < tracks.len() => {
                let mut numbers: Vec<_> = tracks.iter().map(|&it| Number::variable(it)).collect();
                for place in 0..=skipped {
                    for other in place + 1..numbers.len() {
                        let [less, more] = arithmetic.sorted(&numbers[other], &numbers[place])?;
                        (numbers[place], numbers[other]) = (more, less);
                    }
                }
                Ok(numbers.swap_remove(skipped))
            }
            _ => Ok(Number::constant(0)),
        }
    }
}

impl<'a> Remaining<'a> {
    fn new(relations: &'a mut Relations, effort: &mut Effort) -> Result<Self> {
        let mut arcs = Vec::new();
        for from in 0..relations.kinds.len() {
            for option in relations.kinds[from].moves.clone() {
                for (number, &to) in option.parts.iter().enumerate() {
                    let own = tracks::parts(number, relations.kinds[to].width);
                    let mut others = relations.part_tracks(&option);
                    others.retain(|track| !own.contains(track));
                    let logic = &mut relations.logic;
                    let alone = logic.exists(&others, option.relation);
                    let name = |it| if own.contains(&it) { it - number as Track } else { it };
                    let alone = logic.renamed(alone, name);
                    arcs.push(Arc {
                        from,
                        to,
                        relation: logic.and([alone, relations.kinds[from].domain]),
                    });
                }
            }
        }
        let mut remaining = Self { relations, arcs: Vec::new() };
        remaining.keep(arcs, effort)?;
        Ok(remaining)
    }

    fn tracks(&self, arc: Arc) -> [Vec<Track>; 2] {
        let kinds = &self.relations.kinds;
        [tracks::sources(kinds[arc.from].width), tracks::parts(0, kinds[arc.to].width)]
    }

    fn sample(
        &mut self,
        arc: Arc,
        condition: Formula,
        effort: &mut Effort,
    ) -> Result<Option<Sample>> {
        let tracks = self.tracks(arc);
        let logic = &mut self.relations.logic;
        let both = logic.and([arc.relation, condition]);
        let Some(mut before) = logic.witness(both, &tracks.concat(), effort)? else {
            return Ok(None);
        };
        let after = before.split_off(tracks[0].len());
        Ok(Some([before, after]))
    }

    /// Rules out what `step` does, or else gives a move for which it is wrong.
    fn apply(&mut self, step: &Step, effort: &mut Effort) -> Result<Option<Sample>> {
        let mut arcs = self.arcs.clone();
        for arc in &mut arcs {
            let stays = if *step == Step::Trim {
                self.is_between_others(*arc)
            } else {
                let [sources, parts] = self.tracks(*arc);
                let arithmetic = &mut Arithmetic::new(&mut self.relations.logic, effort);
                let (before, after) =
                    (step.rank(&sources, arithmetic)?, step.rank(&parts, arithmetic)?);
                let rises = !arithmetic.compare(&after, Relation::AtMost, &before)?;
                let is_unbounded =
                    arithmetic.compare(&before, Relation::AtMost, &Number::constant(-1 << 70))?;
                let stays = arithmetic.compare(&before, Relation::AtMost, &after)?;
                for is_wrong in [rises, is_unbounded] {
                    if let Some(sample) = self.sample(*arc, is_wrong, effort)? {
                        return Ok(Some(sample));
                    }
                }
                stays
            };
            arc.relation = self.relations.logic.and([arc.relation, stays]);
        }
        self.keep(arcs, effort).map(|()| None)
    }

    /// Some remaining move leads to the source of `arc`, and some leads on from its target.
    fn is_between_others(&mut self, arc: Arc) -> Formula {
        let (mut entries, mut exits) = (Vec::new(), Vec::new());
        for other in self.arcs.clone() {
            let [sources, parts] = self.tracks(other);
            let logic = &mut self.relations.logic;
            entries.extend((other.to == arc.from).then(|| logic.exists(&sources, other.relation)));
            exits.extend((other.from == arc.to).then(|| logic.exists(&parts, other.relation)));
        }
        let logic = &mut self.relations.logic;
        let (entries, exits) = (logic.or(entries), logic.or(exits));
        let both = [logic.renamed(entries, |it| it - 1), logic.renamed(exits, |it| it + 1)];
        logic.and(both)
    }

    /// Keeps those of `arcs` that have a move, and that lie on a cycle of kinds.
    fn keep(&mut self, arcs: Vec<Arc>, effort: &mut Effort) -> Result<()> {
        self.arcs.clear();
        for arc in arcs {
            if self.relations.logic.is_satisfiable(arc.relation, effort)? {
                self.arcs.push(arc);
            }
        }
        let mut reaches: Vec<u64> = (0..self.relations.kinds.len()).map(|kind| 1 << kind).collect();
        for _ in 0..reaches.len() {
            self.arcs.iter().for_each(|arc| reaches[arc.from] |= reaches[arc.to]);
        }
        self.arcs.retain(|arc| reaches[arc.to] >> arc.from & 1 == 1);
        Ok(())
    }
}
