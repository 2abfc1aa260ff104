//! Who wins each position of a box, in one bit.

use super::bits;
use super::chunk::Chunk;
use super::layout::Layout;
use super::marks::Marks;
use crate::base::{Budget, Play, Result};

pub struct Outcomes {
    play: Play,
    losing: Marks,
    /// Made at the first failure, which most games never have.
    unknown: Option<Marks>,
    pub len: i64,
}

impl Outcomes {
    pub const CHUNK: i64 = 1 << 12;

    pub fn new(layout: &Layout, chunk: &Chunk, play: Play, budget: &Budget) -> Result<Self> {
        Ok(Self { play, losing: Marks::new(layout, chunk, budget)?, unknown: None, len: 0 })
    }

    /// 0 for a P-position, and 1 for an N-position.
    #[inline]
    pub fn get(&self, index: i64) -> Option<u64> {
        let is_unknown = self.unknown.as_ref().is_some_and(|marks| bits::get(&marks.bits, index));
        (!is_unknown).then(|| (!bits::get(&self.losing.bits, index)).into())
    }

    /// How many of the `count` positions from `start` on are N-positions before one is not.
    pub fn winning_run(&self, start: i64, count: i64) -> i64 {
        let unknown = self.unknown.as_ref().map_or(&[][..], |marks| &marks.bits);
        let first = (0..count).step_by(64).find_map(|t| {
            let others =
                bits::word_at(&self.losing.bits, start + t) | bits::word_at(unknown, start + t);
            (others != 0).then(|| t + i64::from(others.trailing_zeros()))
        });
        first.map_or(count, |first| first.min(count))
    }

    /// Adds the next chunk. If it is stopped, it can be called again.
    pub fn fill(&mut self, chunk: &mut Chunk, layout: &Layout, budget: &Budget) -> Result<()> {
        if chunk.inside.is_empty() {
            self.len += chunk.len;
            return Ok(());
        }
        // The positions that are not P.
        let mut hits = [0; Self::CHUNK as usize / 64];
        let hits = &mut hits[..bits::words_for(chunk.len)];
        let mut poller = budget.poller();

        // 1. The unknown ones.
        if self.unknown.is_none() && !chunk.failures.is_empty() {
            self.unknown = Some(Marks::new(layout, chunk, budget)?);
        }
        if let Some(unknown) = &mut self.unknown {
            chunk.failures.iter().for_each(|&failure| bits::merge(hits, failure, |_| !0));
            unknown.sieve(chunk, layout, hits, budget)?;
            for offset in chunk.inside.clone() {
                if bits::get(hits, offset)
                    || unknown.is_hit(offset, &mut chunk.tracks, hits, (&mut poller, budget))?
                {
                    bits::set(hits, offset);
                    bits::set(&mut unknown.bits, chunk.start + offset);
                }
            }
        }

        // 2. In normal play those that can end the game, and in misère play those with no move.
        if self.play == Play::Normal {
            chunk.endings.iter().for_each(|&ending| bits::merge(hits, ending, |_| !0));
        } else {
            let mut movable = [0; Self::CHUNK as usize / 64];
            chunk.endings.iter().for_each(|&ending| bits::merge(&mut movable, ending, |_| !0));
            for track in &chunk.tracks {
                for piece in track.pieces() {
                    bits::merge(&mut movable, [piece.offset, track.period, piece.length], |_| !0);
                }
            }
            hits.iter_mut().zip(movable).for_each(|(hit, movable)| *hit |= !movable);
        }

        // 3. Those with a move to a P-position. Few are left after the sieve.
        self.losing.sieve(chunk, layout, hits, budget)?;
        let mut offset = bits::next_zero(hits, chunk.inside.start);
        while offset < chunk.inside.end {
            if !self.losing.is_hit(offset, &mut chunk.tracks, hits, (&mut poller, budget))? {
                bits::set(&mut self.losing.bits, chunk.start + offset);
            }
            offset = bits::next_zero(hits, offset + 1);
        }
        self.len += chunk.len;
        Ok(())
    }
}
