//! A rule file as the engines for keys see it.

use std::sync::Arc;

use super::saved_keys::SavedKeys;
use super::{Parts, State};
use crate::base::keys::{KeyedGame, OptionSink};
use crate::base::{Budget, Nimber, Play, Result, Walk};
use crate::engines::label::Shortcut;
use crate::engines::search::{KeyFormat, SearchedGame};
use crate::position::ForeignEngines;
use crate::rules::ir::Signature;
use crate::rules::module::Module;
use crate::rules::object::Object;

impl KeyedGame for Arc<Module> {
    #[inline]
    fn key(state: &State) -> Option<&[u8]> {
        state.key()
    }

    #[inline]
    fn state(key: &[u8]) -> State {
        State::of_key(key)
    }

    #[inline]
    fn add_options(&self, key: &[u8], budget: &Budget, sink: &mut impl OptionSink<State>) -> Walk {
        self.walk_keys(key, budget, &mut |parts| {
            if let Some(key) = parts.only_key() {
                sink.key(key);
            } else {
                add_parts(parts, sink);
            }
            sink.end_option()
        })
    }

    fn obvious_value(state: &State) -> Option<Nimber> {
        let State::Foreign(part) = state else { return None };
        Some(part.nim_heaps()?.into_iter().map(Nimber).sum())
    }
}

#[inline(never)]
fn add_parts(parts: &Parts, sink: &mut impl OptionSink<State>) {
    parts.keys().for_each(|key| sink.key(key));
    parts.foreign().iter().for_each(|part| sink.other(State::Foreign(part.clone())));
}

impl SearchedGame for Arc<Module> {
    /// A set or a string is taken to change during play, unless it is a short word beside integers.
    fn table_speedup(&self, state: &State) -> Option<f32> {
        const MAX_WORD: usize = 6;
        let key = state.key().filter(|_| cfg!(feature = "jit"))?;
        let is_board = |argument: Object| match argument {
            Object::Str(text) => text.len() > MAX_WORD,
            _ => matches!(argument, Object::Set(_)),
        };
        if self.registry.decode(key).1.any(is_board) {
            return None;
        }
        let (signature, point) = Signature::of_integers(self, key)?;
        // A long tuple is slow to rebuild for each move, and its table is usually hashed.
        let is_long_tuple = point.len() > 4 && signature.is_nested().contains(&true);
        (!point.is_empty()).then_some(if is_long_tuple { 1.4 } else { 6.0 })
    }

    fn other_games(&self, play: Play) -> Box<dyn Shortcut<State>> {
        Box::new(ForeignEngines::new(play))
    }

    fn notes(&self) -> Vec<String> {
        self.compilation_notes()
    }

    fn key_format(&self) -> Box<dyn KeyFormat> {
        Box::new(SavedKeys::new(self.clone()))
    }
}

impl Shortcut<State> for ForeignEngines {
    fn value(&mut self, state: &State, budget: &Budget) -> Result<Option<Nimber>> {
        let State::Foreign(part) = state else { return Ok(None) };
        // A checkpoint holds one game, which is that of the file.
        self.value(part, &budget.without_checkpoint())
    }
}
