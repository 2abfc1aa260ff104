//! Values that the caller knows by other means, such as a proved period, in place of a law.

use super::claim::{Query, coordinates};
use super::symbolic::{Arithmetic, Number};
use crate::base::{Play, Result};
use crate::laws::automata::Automaton;
use crate::laws::logic::{Formula, Linear};
use crate::laws::pattern::{Periodic, Quantity};
use crate::rules::ir::Signature;

/// What is known of a game with some of its arguments fixed.
pub(crate) enum Given {
    /// All are fixed. If only the outcome was asked, any value but 0 will do for a win.
    Value(u64),
    /// Its values, as the one that is not fixed runs from 0.
    Period(Periodic),
}

pub(crate) type Lookup<'a> =
    &'a mut dyn FnMut(&Signature, &[Option<i64>], (Quantity, Play)) -> Result<Option<Given>>;

/// The answer to `query` and where it is not known, if `lookup` gives it.
pub(super) fn answer(
    query: &Query,
    lookup: Lookup<'_>,
    arithmetic: &mut Arithmetic,
) -> Result<Option<(Number, Formula)>> {
    let [signature] = &query.subject.parts[..] else { return Ok(None) };
    let constant = |argument: &Number| argument.as_linear()?.as_constant()?.try_into().ok();
    let constants = Vec::from_iter(query.arguments.iter().map(constant));
    let is_outcome = query.quantity == Quantity::Outcome;
    let Periodic { terms, period, .. } =
        match lookup(signature, &constants, (query.quantity, query.play))? {
            None => return Ok(None),
            Some(Given::Value(value)) => {
                let number = if is_outcome { (value == 0).into() } else { value };
                return Ok(Some((Linear::constant(number.into()).into(), Formula::FALSE)));
            }
            Some(Given::Period(periodic)) => periodic,
        };
    // Its other arguments are rules, and none of those is negative.
    let (tracks, is_natural) = coordinates(query, arithmetic)?;
    let index = tracks[constants.iter().position(Option::is_none).expect("one is not fixed")];
    let number = if is_outcome {
        let zeros = Automaton::periodic_indices(&terms, period, 0, arithmetic.effort)?;
        let is_zero = arithmetic.member(zeros, &[index]);
        Number::truth(arithmetic.closed(is_zero))
    } else {
        let (value, values) =
            (arithmetic.logic.fresh(), Automaton::periodic(&terms, period, arithmetic.effort)?);
        let definition = arithmetic.member(values, &[index, value]);
        arithmetic.define(value, definition);
        Number::variable(value)
    };
    Ok(Some((number, !is_natural)))
}
