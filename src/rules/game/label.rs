//! The label of a move. It is worked out only when it is wanted, by finding the move again.

use super::{State, walk};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::game::{self, Halt};
use crate::position::{Part, Ruleset};
use crate::rules::module::Module;

/// The label of the move from `part` to `pieces`, if that is a move in a rule file's game.
///
/// Such a label is computed by the user's code, which can fail or run on.
pub(crate) fn label_of(
    part: &Part,
    pieces: &[Part],
    budget: &Budget,
) -> Option<Result<Option<String>>> {
    let (module, from) = part.downcast::<Module>()?;
    let to = Vec::from_iter(pieces.iter().filter_map(|piece| module.adopt(piece)));
    Some(find(module, from, &to, budget))
}

pub(super) fn find(
    module: &Module,
    from: &State,
    to: &[State],
    budget: &Budget,
) -> Result<Option<String>> {
    if let Some(label) = module.label_by_theorem(from, to) {
        return Ok(label);
    }
    let Ok(key) = from.key() else { return Ok(None) };
    let mut found = None;
    game::completed(walk::walk_labelling(module, key, budget, Some(&mut found), |parts| {
        if game::same_parts(parts, to) { Err(Halt::ENOUGH) } else { Ok(()) }
    }))?;
    Ok(found)
}
