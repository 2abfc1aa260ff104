//! The engine for a game whose values have a closed form.

use crate::base::{Budget, Engine, Game, Nimber, Play, Result, Value, Visit, Walk, game};

/// A game that never splits or loops, with a proved formula for its values.
pub(crate) trait ClosedForm: Game + Sized {
    fn value(&self, state: &Self::State, play: Play) -> Nimber;

    /// Visits the options of value `target`. A game with very many options finds them directly.
    fn options_worth(
        &self,
        state: &Self::State,
        target: Nimber,
        play: Play,
        budget: &Budget,
        visit: Visit<'_, Self::State>,
    ) -> Walk {
        game::walk(self, state, budget, |option| {
            if self.value(&option[0], play) == target { visit(option) } else { Ok(()) }
        })
    }
}

pub(crate) struct Formula<G> {
    pub game: std::sync::Arc<G>,
    pub play: Play,
}

impl<G: ClosedForm> Engine<G::State> for Formula<G> {
    fn method(&self) -> String {
        "closed form".to_owned()
    }

    fn value(&mut self, state: &G::State, _: &Budget) -> Result<Value> {
        Ok(self.game.value(state, self.play).into())
    }

    fn options_worth(
        &mut self,
        state: &G::State,
        target: Nimber,
        budget: &Budget,
        visit: Visit<'_, G::State>,
    ) -> Walk {
        self.game.options_worth(state, target, self.play, budget, visit)
    }
}
