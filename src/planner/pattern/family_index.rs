//! Maps the points of a family to its positions, and back.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::notation::numbers;
use crate::base::Result;
use crate::planner::Solver;
use crate::position::{Position, Term};
use crate::rules::{Evaluator, Expression, Role};

pub(super) struct FamilyIndex {
    expression: Expression,
    /// A point of the table, whose position is known to be valid.
    pub anchor: Vec<i64>,
    /// `None` unless the variables show as numbers when a position is printed.
    layout: Option<PrintedLayout>,
}

struct PrintedLayout {
    /// The numbers in the printed position at the anchor.
    numbers: Vec<i128>,
    /// For each variable, which of those it moves, and by how much for each step.
    places: Vec<(usize, i128)>,
    /// The numbers that no variable moves.
    fixed: Vec<i128>,
}

impl FamilyIndex {
    /// The family `text` in the variables `names`, whose positions are valid within `bounds`.
    pub fn new(
        text: &str,
        names: &[String],
        bounds: &[RangeInclusive<i64>],
        solver: &mut Solver,
    ) -> Result<Self> {
        let expression = solver.scope.compile(text, names, Role::Position)?;
        // Coordinates that differ can be told apart in a game that sorts them.
        let inside = |(axis, side): (i64, &RangeInclusive<i64>)| {
            side.end().saturating_sub(2 * axis).max(side.start().saturating_add(1))
        };
        let anchor = (0..).zip(bounds).map(inside).collect();
        let mut family_index = Self { expression, anchor, layout: None };
        family_index.layout = family_index.find_layout(solver);
        Ok(family_index)
    }

    fn find_layout(&self, solver: &mut Solver) -> Option<PrintedLayout> {
        let mut printed = |point: &[i64]| Some(numbers(&self.at(point, solver).ok()?.to_string()));
        let numbers = printed(&self.anchor)?;
        let (mut places, mut moves) = (Vec::new(), vec![false; numbers.len()]);
        for axis in 0..self.anchor.len() {
            let mut point = self.anchor.clone();
            point[axis] -= 1;
            let before = printed(&point).filter(|before| before.len() == numbers.len())?;
            let moved = || (0..numbers.len()).filter(|&place| numbers[place] != before[place]);
            let place = moved().find(|&place| !moves[place])?;
            places.push((place, numbers[place] - before[place]));
            moved().for_each(|place| moves[place] = true);
        }
        let fixed = numbers.iter().zip(moves).filter(|(_, moves)| !moves).map(|(&it, _)| it);
        Some(PrintedLayout { fixed: fixed.collect(), numbers, places })
    }

    pub fn at(&self, point: &[i64], solver: &mut Solver) -> Result<Position> {
        let at: Vec<_> = point.iter().map(|&number| Term::Int(number.into())).collect();
        Evaluator::new(&solver.scope).position(&self.expression, &at, &mut solver.context())
    }

    pub fn can_locate(&self) -> bool {
        self.layout.is_some()
    }

    /// The point of `position`, whose printed form has the numbers `printed`, if it is a member.
    pub fn locate(
        &self,
        position: &Position,
        printed: &[i128],
        solver: &mut Solver,
    ) -> Option<Vec<i64>> {
        let layout = self.layout.as_ref().filter(|it| it.numbers.len() == printed.len())?;
        let coordinate = |(&(place, step), &anchor): (&(usize, i128), &i64)| {
            let steps = (printed[place] - layout.numbers[place]) / step;
            i64::try_from(steps).ok()?.checked_add(anchor)
        };
        let point: Vec<_> =
            layout.places.iter().zip(&self.anchor).map(coordinate).collect::<Option<_>>()?;
        (self.at(&point, solver).ok()? == *position).then_some(point)
    }

    /// The constants of the rules, and the arguments that are the same in every member.
    pub fn constants(&self, solver: &mut Solver) -> Result<BTreeSet<u64>> {
        let fixed = self.layout.iter().flat_map(|layout| &layout.fixed);
        let mut constants: BTreeSet<_> =
            fixed.map(|&number| number.try_into().unwrap_or(u64::MAX)).collect();
        for part in self.at(&self.anchor, solver)?.parts() {
            constants.extend(solver.scope.host().constants(part, &solver.budget)?);
        }
        Ok(constants)
    }
}
