//! The other games that the moves of one game lead into, each solved by its own engine.

use super::{ByRuleset, Part, PartEngine};
use crate::base::{Budget, Nimber, Play, Result};

pub(crate) struct ForeignEngines {
    play: Play,
    engines: ByRuleset<PartEngine>,
}

impl ForeignEngines {
    pub fn new(play: Play) -> Self {
        Self { play, engines: ByRuleset::default() }
    }

    /// The value of `part`, only if play from it always ends and, in misère play, never splits.
    pub fn value(&mut self, part: &Part, budget: &Budget) -> Result<Option<Nimber>> {
        let engine = self.engines.get_or_insert_with(part, || part.engine(self.play)).get();
        if self.play == Play::Misere && engine.splits(part, budget)? {
            return Ok(None);
        }
        let value = engine.value(part, budget)?;
        Ok(value.finite().filter(|_| !engine.is_endless(part)))
    }
}
