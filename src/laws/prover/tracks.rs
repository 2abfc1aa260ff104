//! Which track holds what. Each coordinate lies beside what a move makes of it, which keeps the
//! diagrams of a move narrow.

use crate::laws::automata::Track;

/// The most positions that one move may leave.
pub(super) const MAX_PARTS: usize = 3;
pub(super) const MAX_WIDTH: usize = 24;
/// The Grundy value. The values of the parts of an option follow it.
pub(super) const VALUE: Track = source(MAX_WIDTH);

/// A coordinate of the position before a move.
pub(super) const fn source(index: usize) -> Track {
    (index * (MAX_PARTS + 1)) as Track
}

/// A coordinate of one part of the position after it.
pub(super) const fn part(part: usize, index: usize) -> Track {
    source(index) + 1 + part as Track
}

/// The coordinate that a track belongs to.
pub(super) fn index(track: Track) -> usize {
    track as usize / (MAX_PARTS + 1)
}

pub(super) fn sources(width: usize) -> Vec<Track> {
    (0..width).map(source).collect()
}

pub(super) fn parts(number: usize, width: usize) -> Vec<Track> {
    (0..width).map(|index| part(number, index)).collect()
}

/// The number on a track, if that is one of the coordinates `point` before a move.
pub(super) fn known(point: &[u128]) -> impl Fn(Track) -> Option<u128> {
    |track| point.get(index(track)).copied().filter(|_| track == source(index(track)))
}
