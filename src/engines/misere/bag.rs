//! A misère sum of any length, with equal summands counted.

use std::collections::BTreeMap;

use super::Form;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Summand {
    Form(Form),
    /// A Nim heap that has too many options to list, unless that is needed.
    NimHeap(u64),
    /// The same for a heap of the octal game of this number.
    Heap {
        game: usize,
        size: u64,
    },
}

impl Summand {
    pub fn is_nim_heap(self) -> bool {
        matches!(self, Self::NimHeap(_))
    }
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bag(BTreeMap<Summand, usize>);

impl Bag {
    pub fn add(&mut self, summand: Summand, count: usize) {
        *self.0.entry(summand).or_default() += count;
    }

    pub fn with(&self, summand: Summand) -> Self {
        let mut more = self.clone();
        more.add(summand, 1);
        more
    }

    /// `some` must be in the bag.
    pub fn without(&self, some: &[Summand]) -> Self {
        let mut left = self.clone();
        some.iter().for_each(|summand| *left.0.get_mut(summand).expect("it is in the bag") -= 1);
        left.0.retain(|_, count| *count > 0);
        left
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Summand, usize)> {
        self.0.iter().map(|(&summand, &count)| (summand, count))
    }

    /// The summands that are forms, each as often as it is there.
    pub(super) fn forms(&self) -> Vec<Form> {
        let copies = |(summand, count)| match summand {
            Summand::Form(form) => Some(std::iter::repeat_n(form, count)),
            Summand::NimHeap(_) | Summand::Heap { .. } => None,
        };
        self.iter().filter_map(copies).flatten().collect()
    }

    /// The game and the size of each distinct heap of an octal game.
    pub(super) fn heaps(&self) -> impl DoubleEndedIterator<Item = (usize, u64)> {
        self.0.keys().filter_map(|&summand| match summand {
            Summand::Heap { game, size } => Some((game, size)),
            Summand::Form(_) | Summand::NimHeap(_) => None,
        })
    }
}

impl Extend<Summand> for Bag {
    fn extend<I: IntoIterator<Item = Summand>>(&mut self, summands: I) {
        summands.into_iter().for_each(|summand| self.add(summand, 1));
    }
}
