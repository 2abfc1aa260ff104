//! The label of a move. It is worked out only when it is wanted, by finding the move again.

use super::State;
use super::walk::{self, Labels};
use crate::base::{Budget, Halt, Result, Visit, Walk, game};
use crate::position::{Part, Pieces, Ruleset};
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

/// Visits the options of `part`. In a rule file's game, it also adds the label of each to `found`.
pub(crate) fn options_with_labels(
    part: &Part,
    budget: &Budget,
    found: &mut Vec<Option<String>>,
    visit: Visit<'_, Part>,
) -> Walk {
    let Some((module, Some(key))) = part.downcast::<Module>().map(|(it, state)| (it, state.key()))
    else {
        return part.options(budget, visit);
    };
    let mut poller = budget.poller();
    walk::walk_labelling(module, key, budget, Some(Labels { found, of_all: true }), |states| {
        poller.tick()?;
        visit(&Pieces::from_iter(states.iter().map(|state| Part::new(module, state.clone()))))
    })
}

pub(super) fn find(
    module: &Module,
    from: &State,
    to: &[State],
    budget: &Budget,
) -> Result<Option<String>> {
    if let Some((theorem, from)) = module.theorem(from)
        && let Some(to) =
            to.iter().map(|it| module.numbers(&*theorem, it)).collect::<Option<Vec<_>>>()
    {
        return Ok(theorem.label(&from, &to));
    }
    let Some(key) = from.key() else { return Ok(None) };
    let mut found = Vec::new();
    let labels = Some(Labels { found: &mut found, of_all: false });
    game::completed(walk::walk_labelling(module, key, budget, labels, |parts| {
        if game::same_parts(parts, to) { Err(Halt::ENOUGH) } else { Ok(()) }
    }))?;
    Ok(found.pop().flatten())
}
