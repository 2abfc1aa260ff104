//! Finds the lines on which a rule's options lie, so that [`crate::engines::lines`] can fill its table.
//!
//! ```text
//! Program ─▶ flatten ─▶ moves as formulas ─▶ cases ─▶ runs ─▶ line ─▶ RuleLines
//! ```
//!
//! `engine` decides for each question whether a table is worth its cost, or a search is to answer.

mod cases;
mod engine;
mod flatten;
mod formula;
mod line;
mod operations;

use super::ir::{
    Declined, Feedback, Operand, Program, Signature, Stmt, Var, lower_integers, visit_all,
};
use crate::base::{Budget, Result};
use crate::engines::lines::{MAX_AXES, Point};
pub(super) use engine::LineEngine;
pub(crate) use line::RuleLines;

/// The options do not lie on a few lines, or the rule does more than arithmetic on integers.
struct NotLinear;

/// A game on a few integers, each of whose moves leads to one position of the same game, or ends it.
pub(crate) struct LinearRule {
    program: Program,
    /// The lines of all its positions, if they are the same.
    general: Option<RuleLines>,
    /// If not, the coordinates that no move changes are taken as constants, such as the `step` of
    /// `f(n - k * step, step)`.
    is_fixed: Vec<bool>,
}

impl LinearRule {
    pub fn of(signature: &Signature, budget: &Budget) -> Result<Option<Self>> {
        let axes = signature.width();
        if !(1..=MAX_AXES).contains(&axes) {
            return Ok(None);
        }
        let starts = std::slice::from_ref(signature);
        let program = match lower_integers(starts, &Feedback::default(), budget) {
            Ok(program) => program,
            Err(Declined::Reason(_)) => return Ok(None),
            Err(Declined::Error(error)) => return Err(error),
        };
        let Some(function) = &program.targets[0].moves else { return Ok(None) };
        let general = RuleLines::new(&program, &vec![None; axes]).ok();
        let is_fixed = |axis| general.is_none() && is_passed_on(axis, &function.body);
        let is_fixed = Vec::from_iter((0..axes).map(is_fixed));
        let may_have_lines = general.is_some() || is_fixed.contains(&true);
        Ok(may_have_lines.then_some(Self { program, general, is_fixed }))
    }

    /// Positions have the same lines if this is the same.
    pub fn constants(&self, point: &Point) -> Point {
        std::array::from_fn(
            |axis| if self.is_fixed.get(axis) == Some(&true) { point[axis] } else { 0 },
        )
    }

    pub fn lines(&self, point: &Point) -> Option<RuleLines> {
        self.general.clone().or_else(|| {
            let fixed = self.is_fixed.iter().zip(point).map(|(is_fixed, &x)| is_fixed.then_some(x));
            RuleLines::new(&self.program, &Vec::from_iter(fixed)).ok()
        })
    }
}

/// Whether every option has parameter number `axis` in its own place.
fn is_passed_on(axis: usize, body: &[Stmt]) -> bool {
    let mut is_passed_on = true;
    visit_all(body, &mut |statement| {
        if let Stmt::Part { arguments, .. } = statement {
            is_passed_on &= arguments.get(axis) == Some(&Operand::Var(Var(axis as u32)));
        }
    });
    is_passed_on
}

/// `coordinates` as a point, if they are few enough.
pub(crate) fn padded(coordinates: &[i64]) -> Option<Point> {
    let mut point = [0; MAX_AXES];
    point.get_mut(..coordinates.len())?.copy_from_slice(coordinates);
    Some(point)
}
