//! One heap, and a limit on how many may be taken: Bachet's game.

use std::fmt;
use std::sync::Arc;

use super::call::Parameter::Required;
use super::{Call, Entry, Signature};
use crate::base::{Budget, Engine, Game, Nimber, Options, Play, Result, Visit, Walk};
use crate::engines::label::{ClosedForm, Formula};
use crate::engines::misere::NimSum;
use crate::position::{Heaps, Position, Ruleset, Term};
use crate::rules::ShippedFile;

pub(super) const ENTRY: Entry = Entry {
    signature: Signature { name: "take", state: &[Required("n")], rules: &[Required("most")] },
    summary: "take 1 to `most` from a heap",
    example: "take(10, most=3)",
    build,
};

pub(super) static RULES: ShippedFile = ShippedFile::new(
    "take",
    "from grundy import game

@game
def take(n, *, most):
    assert n >= 0 and most >= 1
    for left in range(max(n - most, 0), n):
        yield take(left, most=most)
",
    None,
);

fn build(call: &Call<'_>) -> Result<Term> {
    Ok(Term::Position(Position::of(Take { most: call.count("most", 1)? }, call.count("n", 0)?)))
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Take {
    pub most: u64,
}

impl Take {
    /// The Nim heap that `n` equals. Whoever takes past a multiple of `most + 1` is answered by a
    /// move to the same remainder, which holds in misère sums too.
    pub fn remainder(&self, n: u64) -> u64 {
        n % (self.most + 1)
    }

    /// The one heap worth `target` that `n` can move to, if any.
    pub fn option_worth(&self, n: u64, target: Nimber, play: Play) -> Option<u64> {
        // Swapping 0 and 1 for misère play is its own inverse.
        let remainder =
            Some(NimSum::of(&[target.0]).value(play).0).filter(|&left| left <= self.most)?;
        let taken = self.remainder(self.remainder(n) + self.most + 1 - remainder);
        n.checked_sub(taken).filter(|_| taken > 0)
    }
}

impl Game for Take {
    type State = u64;

    fn options(&self, &n: &u64, options: &mut impl Options<u64>) -> Walk {
        (1..=self.most.min(n)).try_for_each(|taken| options.one(n - taken))
    }

    fn write(&self, n: &u64, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "take({n}, most={})", self.most)
    }

    fn label(&self, from: &u64, to: &[u64]) -> Option<String> {
        Some(format!("take {}", from - to[0]))
    }
}

impl ClosedForm for Take {
    fn value(&self, &n: &u64, play: Play) -> Nimber {
        NimSum::of(&[self.remainder(n)]).value(play)
    }

    fn options_worth(
        &self,
        &n: &u64,
        target: Nimber,
        play: Play,
        _: &Budget,
        visit: Visit<'_, u64>,
    ) -> Walk {
        self.option_worth(n, target, play).map_or(Ok(()), |left| visit(&[left]))
    }
}

impl Ruleset for Take {
    fn engine(self: Arc<Self>, play: Play) -> Box<dyn Engine<u64>> {
        Box::new(Formula { game: self, play })
    }

    fn nim_heaps(&self, &n: &u64) -> Option<Heaps> {
        Some(Heaps::from_slice(&[self.remainder(n)]))
    }
}
