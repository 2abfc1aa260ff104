//! Conway's genus: how a game behaves in misère play beside Nim heaps of two.

use std::fmt;

use smallvec::SmallVec;

use super::NimSum;
use crate::base::{Mex, Nimber, Play};

type Tail = SmallVec<[Nimber; 4]>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Genus {
    /// The value in normal play.
    pub value: Nimber,
    /// The misère values beside 0, 1, 2, ... heaps of two. The last two alternate for ever.
    pub tail: Tail,
    /// Whether every position of the canonical form has the genus of some Nim position, if known.
    pub is_tame: Option<bool>,
}

impl Genus {
    /// `tail` must go on until its last two entries alternate for ever.
    fn new(value: Nimber, mut tail: Tail, is_tame: Option<bool>) -> Self {
        while matches!(tail[..], [.., earlier, _, last] if earlier == last) {
            tail.pop();
        }
        Self { value, tail, is_tame }
    }

    pub fn of_tame(heaps: NimSum) -> Self {
        let tail =
            [&[][..], &[2], &[2, 2]].map(|twos| heaps.with(NimSum::of(twos)).value(Play::Misere));
        Self::new(heaps.value(Play::Normal), tail[..].into(), Some(true))
    }

    /// The genus of a game whose canonical form is not at hand.
    pub fn of_values(value: Nimber, tail: &[Nimber]) -> Self {
        let genus = Self::new(value, tail.into(), None);
        let is_like_nim = [true, false].into_iter().any(|is_firm| {
            (is_firm || value.0 <= 1)
                && Self::of_tame(NimSum::tame(value, is_firm)).tail == genus.tail
        });
        Self { is_tame: (!is_like_nim).then_some(false), ..genus }
    }

    /// The genus of a wild game from those of its options.
    pub(super) fn of_wild(value: Nimber, options: &[&Self]) -> Self {
        let settled = options.iter().map(|option| option.tail.len()).max().unwrap_or(0);
        let (mut tail, mut mex) = (Tail::new(), Mex::default());
        // Once the options alternate, each entry depends only on the one before and on its parity.
        while tail.len() <= settled || tail[tail.len() - 1] != tail[tail.len() - 3] {
            options.iter().for_each(|option| mex.insert(option.beside_twos(tail.len())));
            // A heap of two moves to 0, or to 1, which flips the lowest bit of the misère value.
            if let Some(&before) = tail.last() {
                mex.insert(before);
                mex.insert(before + Nimber(1));
            }
            tail.push(mex.take());
        }
        Self::new(value, tail, Some(false))
    }

    pub(super) fn beside_twos(&self, count: usize) -> Nimber {
        let last = self.tail.len() - 1;
        self.tail[if count <= last { count } else { last - (count - last) % 2 }]
    }
}

/// `4^146`, or `8^(8,10)` if an entry has several digits.
impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries: Vec<_> = self.tail.iter().map(Nimber::to_string).collect();
        if entries.iter().all(|entry| entry.len() == 1) {
            write!(f, "{}^{}", self.value, entries.concat())
        } else {
            write!(f, "{}^({})", self.value, entries.join(","))
        }
    }
}
