//! Bouton's rule for misère Nim: play as in normal Nim, unless no heap is larger than one.

use crate::base::{Nimber, Play};

/// All that matters about some Nim heaps.
#[derive(Clone, Copy, Default)]
pub(crate) struct NimSum {
    xor: Nimber,
    /// How many heaps are larger than one.
    large: usize,
}

impl NimSum {
    pub fn of(heaps: &[u64]) -> Self {
        let xor = heaps.iter().copied().map(Nimber).sum();
        Self { xor, large: heaps.iter().filter(|&&heap| heap > 1).count() }
    }

    /// What a tame game with this value in normal play counts as. It is firm if it acts like Nim
    /// with a heap larger than one.
    pub fn tame(value: Nimber, is_firm: bool) -> Self {
        Self { xor: value, large: is_firm.into() }
    }

    pub fn with(self, more: Self) -> Self {
        Self { xor: self.xor + more.xor, large: self.large + more.large }
    }

    pub fn times(self, count: usize) -> Self {
        Self { xor: Nimber(self.xor.0 * (count % 2) as u64), large: self.large * count }
    }

    pub fn without(self, some: Self) -> Self {
        Self { xor: self.xor + some.xor, large: self.large - some.large }
    }

    pub fn value(self, play: Play) -> Nimber {
        if self.large == 0 { self.xor + play.end_value() } else { self.xor }
    }

    /// The XORs that a move must leave if it is to leave the value `target`. Not every move that
    /// leaves one of them does.
    pub fn xors_for(self, target: Nimber, play: Play) -> impl Iterator<Item = Nimber> {
        let may_leave_no_large = self.large <= 1 && target.0 <= 1 && play == Play::Misere;
        [target].into_iter().chain(may_leave_no_large.then(|| target + play.end_value()))
    }
}
