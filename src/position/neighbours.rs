//! The other games that the moves of one game lead into, each solved by its own engine.

use super::Part;
use crate::base::budget::Budget;
use crate::base::engine::Engine;
use crate::base::error::Result;
use crate::base::value::{Nimber, Play};

pub(crate) struct Neighbours {
    play: Play,
    /// The engine of each game, with one of its parts.
    engines: Vec<(Part, Box<dyn Engine<Part>>)>,
}

impl Neighbours {
    pub fn new(play: Play) -> Self {
        Self { play, engines: Vec::new() }
    }

    /// The value of `part`, only if play from it always ends and, in misère play, never splits.
    pub fn value(&mut self, part: &Part, budget: &Budget) -> Result<Option<Nimber>> {
        let known = self.engines.iter().rposition(|(sample, _)| sample.same_rules(part));
        let index = known.unwrap_or_else(|| {
            self.engines.push((part.clone(), part.engine(self.play)));
            self.engines.len() - 1
        });
        let engine = &mut self.engines[index].1;
        if self.play == Play::Misere && engine.splits(part, budget)? {
            return Ok(None);
        }
        let value = engine.value(part, budget)?;
        Ok(value.finite().filter(|_| !engine.is_endless(part)))
    }
}
