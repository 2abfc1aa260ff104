//! Games whose states are byte strings, and a compact table for them.

mod batch;
mod packing;
mod shard;
mod table;

use crate::base::{Budget, Game, Nimber, Walk};
pub(crate) use batch::Batch;
pub(crate) use table::KeyTable;

/// A game whose states are keys, so that an engine can handle a move without allocating.
///
/// A key is never empty. The states that have none are positions of other games, and no move leads
/// from them back to a key.
pub(crate) trait KeyedGame: Game {
    fn key(state: &Self::State) -> Option<&[u8]>;

    /// The inverse of [`KeyedGame::key`].
    fn state(key: &[u8]) -> Self::State;

    /// Adds each option of the state `key` to `batch`, and calls `after_option` after each.
    fn add_options(
        &self,
        key: &[u8],
        budget: &Budget,
        batch: &mut Batch<Self::State>,
        after_option: impl FnMut(&mut Batch<Self::State>) -> Walk,
    ) -> Walk;

    /// The value in normal play of a state with no key, if that takes no work.
    fn obvious_value(state: &Self::State) -> Option<Nimber>;
}
