//! Grows the native stack on demand, since callers' threads may have little.

/// Enough for the deepest expression that the checker lets through. Unoptimised frames are larger.
const ROOM: usize = if cfg!(debug_assertions) { 1 << 20 } else { 1 << 18 };

/// WebAssembly keeps its calls on the host's stack, of which a browser gives about half a megabyte.
/// So recursion that is only a shortcut should stay shallow there.
pub(crate) const CAN_GROW: bool = !cfg!(target_family = "wasm");

/// Runs `work` with room for one more function call, or one more level of some recursion.
#[inline]
pub(crate) fn with_room<T>(work: impl FnOnce() -> T) -> T {
    with_extra_room(0, work)
}

#[inline]
pub(crate) fn with_extra_room<T>(extra: usize, work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(ROOM + extra, 8 * ROOM + extra, work)
}
