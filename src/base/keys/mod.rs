//! Games whose states are byte strings, and a compact table for them.

mod batch;
mod class;
mod packing;
mod shard;
mod table;

use crate::base::{Budget, Game, Nimber, Walk};
pub(crate) use batch::{Batch, BatchPart};
pub(crate) use table::KeyTable;

/// A game whose states are keys, so that an engine can handle a move without allocating.
///
/// A key is never empty. The states that have none are positions of other games, and no move leads
/// from them back to a key.
pub(crate) trait KeyedGame: Game {
    fn key(state: &Self::State) -> Option<&[u8]>;

    /// The inverse of [`KeyedGame::key`].
    fn state(key: &[u8]) -> Self::State;

    /// Gives `sink` each option of the state `key`.
    fn add_options(
        &self,
        key: &[u8],
        budget: &Budget,
        sink: &mut impl OptionSink<Self::State>,
    ) -> Walk;

    /// The value in normal play of a state with no key, if that takes no work.
    fn obvious_value(state: &Self::State) -> Option<Nimber>;
}

/// Takes the options of a [`KeyedGame`], part by part.
pub(crate) trait OptionSink<S> {
    fn key(&mut self, key: &[u8]);

    /// A part that has no key.
    fn other(&mut self, state: S);

    /// Makes an option of the parts since the last one.
    fn end_option(&mut self) -> Walk;
}
