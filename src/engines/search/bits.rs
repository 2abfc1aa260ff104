//! Sets of vertices in a fixed number of machine words, alone or several side by side.

use std::ops::{BitAnd, BitOr, BitXor, Shl, Shr, Sub};

use super::lanes::Lanes;
use crate::base::platform::vectors::vectorised;

/// An operation on a set of more words than this costs far more than a call.
pub(super) const MAX_NARROW_WORDS: usize = 3;

/// Runs `work` on sets of `N` words. For wide sets all callers share one copy of its code, since
/// inlining it everywhere would only lengthen the build.
#[inline(always)]
pub(super) fn inline_if_narrow<const N: usize, T>(work: impl Fn() -> T + Copy) -> T {
    #[inline(never)]
    fn shared<T>(work: impl Fn() -> T + Copy) -> T {
        vectorised::<1, _>(work).unwrap_or_else(work)
    }
    if const { N <= MAX_NARROW_WORDS } { work() } else { shared(work) }
}

/// `L` sets of numbers below `64 * N`, one in each SIMD lane, with the least word first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bits<const N: usize, const L: usize = 1>([Lanes<L>; N]);

impl<const N: usize> Bits<N> {
    #[inline(always)]
    pub fn one(member: usize) -> Self {
        Self::by_word(|index| Lanes([u64::from(N == 1 || index == member / 64) << (member % 64)]))
    }

    pub fn of(members: impl IntoIterator<Item = usize>) -> Self {
        members.into_iter().map(Self::one).fold(Self::EMPTY, BitOr::bitor)
    }

    pub fn contains(self, member: usize) -> bool {
        self.0[member / 64].0[0] >> (member % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        self.lens().0[0] as u32
    }

    /// The least member of a set that has one.
    #[inline(always)]
    pub fn first(self) -> usize {
        self.firsts().0[0] as usize
    }

    /// Visits the members, ascending.
    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for (index, Lanes([mut word])) in self.0.into_iter().enumerate() {
            while word != 0 {
                visit(64 * index + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }

    /// The union of the sets that `sets` gives for the members.
    #[inline(always)]
    pub fn union(self, sets: impl Fn(usize) -> Self) -> Self {
        let mut all = Self::EMPTY;
        self.for_each(|member| all = all | sets(member));
        all
    }

    /// This set in every lane.
    #[inline(always)]
    pub fn splat<const L: usize>(self) -> Bits<N, L> {
        Bits::by_word(|index| Lanes::splat(self.0[index].0[0]))
    }
}

impl<const N: usize, const L: usize> Bits<N, L> {
    pub const EMPTY: Self = Self([Lanes::ZERO; N]);

    #[inline(always)]
    fn by_word(word: impl Fn(usize) -> Lanes<L>) -> Self {
        let mut set = Self::EMPTY;
        for index in 0..N {
            set.0[index] = word(index);
        }
        set
    }

    /// Past either end there are empty words.
    #[inline(always)]
    fn word(&self, index: usize) -> Lanes<L> {
        if index < N { self.0[index] } else { Lanes::ZERO }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Bits<N> {
        Bits::by_word(|index| Lanes([self.0[index].0[lane]]))
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, set: Bits<N>) {
        (0..N).for_each(|index| self.0[index].0[lane] = set.0[index].0[0]);
    }

    /// Whether every lane is empty.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        !self.merged().any()
    }

    /// The mask of the lanes that are empty.
    #[inline(always)]
    pub fn empty_lanes(self) -> Lanes<L> {
        self.merged().is_zero()
    }

    #[inline(always)]
    fn merged(self) -> Lanes<L> {
        self.0.into_iter().fold(Lanes::ZERO, BitOr::bitor)
    }

    #[inline(always)]
    pub fn lens(self) -> Lanes<L> {
        self.0.into_iter().fold(Lanes::ZERO, |all, word| all + word.map(|w| w.count_ones().into()))
    }

    /// The least member of each lane that has one.
    #[inline(always)]
    pub fn firsts(self) -> Lanes<L> {
        (self.less_one() - self).lens()
    }

    /// Each lane with only its least member.
    #[inline(always)]
    pub fn lowest_bits(self) -> Self {
        self - self.less_one()
    }

    /// Subtracts 1 from each lane as a number.
    #[inline(always)]
    fn less_one(mut self) -> Self {
        let mut borrows = !Lanes::ZERO;
        for word in &mut self.0 {
            (*word, borrows) = (*word + borrows, borrows & word.is_zero());
        }
        self
    }

    /// Takes each member `i` to `64 * N - 1 - i`.
    #[inline(always)]
    pub fn reversed(self) -> Self {
        Self::by_word(
            #[inline(always)]
            |index| self.0[N - 1 - index].map(u64::reverse_bits),
        )
    }

    /// Exchanges the bits in `lower` with those `distance` above them.
    #[inline(always)]
    pub fn delta_swap(self, lower: Bits<N>, distance: usize) -> Self {
        let differing = (self ^ (self >> distance)) & lower.splat();
        self ^ differing ^ (differing << distance)
    }

    /// Shifts each lane right by its own number of `places`.
    #[inline(always)]
    pub fn shifted_down(mut self, places: Lanes<L>) -> Self {
        for step in (0..N.next_power_of_two().ilog2()).map(|power| 1 << power) {
            let stays = (places & Lanes::splat(64 * step as u64)).is_zero();
            self = Self::by_word(
                #[inline(always)]
                |index| stays.select(self.0[index], self.word(index + step)),
            );
        }
        Self::by_word(
            #[inline(always)]
            |index| {
                let carried = self.word(index + 1).zip(places, |word, by| word << 1 << (!by % 64));
                self.0[index].zip(places, |word, by| word >> (by % 64)) | carried
            },
        )
    }
}

impl<const N: usize, const L: usize> Shl<usize> for Bits<N, L> {
    type Output = Self;

    #[inline(always)]
    fn shl(mut self, mut places: usize) -> Self {
        while N > 1 && places >= 64 {
            (self, places) = (Self::by_word(|index| self.word(index.wrapping_sub(1))), places - 64);
        }
        Self::by_word(
            #[inline(always)]
            |index| {
                let below = self.word(index.wrapping_sub(1));
                self.0[index]
                    .zip(below, |word, below| word << (places % 64) | below >> 1 >> (!places % 64))
            },
        )
    }
}

impl<const N: usize, const L: usize> Shr<usize> for Bits<N, L> {
    type Output = Self;

    #[inline(always)]
    fn shr(mut self, mut places: usize) -> Self {
        while N > 1 && places >= 64 {
            (self, places) = (Self::by_word(|index| self.word(index + 1)), places - 64);
        }
        Self::by_word(
            #[inline(always)]
            |index| {
                let above = self.word(index + 1);
                self.0[index]
                    .zip(above, |word, above| word >> (places % 64) | above << 1 << (!places % 64))
            },
        )
    }
}

macro_rules! word_by_word {
    ($($operator:ident::$method:ident = |$a:ident, $b:ident| $result:expr;)*) => {$(
        impl<const N: usize, const L: usize> $operator for Bits<N, L> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for index in 0..N {
                    let ($a, $b) = (self.0[index], other.0[index]);
                    self.0[index] = $result;
                }
                self
            }
        }
    )*};
}

word_by_word! {
    BitAnd::bitand = |a, b| a & b;
    BitOr::bitor = |a, b| a | b;
    BitXor::bitxor = |a, b| a ^ b;
    Sub::sub = |a, b| a & !b;
}

/// `M` sets that together describe one part of a position. The first has all of its vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bitboards<const N: usize, const M: usize, const L: usize = 1>(
    pub [Bits<N, L>; M],
);

impl<const N: usize, const M: usize> Bitboards<N, M> {
    #[inline(always)]
    pub fn word(&self, index: usize) -> u64 {
        self.0[index / N].0[index % N].0[0]
    }

    #[inline(always)]
    pub fn words(&self) -> impl Iterator<Item = u64> {
        (0..N * M).map(|index| self.word(index))
    }

    /// The inverse of [`Bitboards::word`].
    pub fn from_words(word: impl Fn(usize) -> u64) -> Self {
        Self(std::array::from_fn(|layer| Bits::by_word(|index| Lanes([word(N * layer + index)]))))
    }
}

impl<const N: usize, const M: usize, const L: usize> Bitboards<N, M, L> {
    pub const EMPTY: Self = Self([Bits::EMPTY; M]);

    #[inline(always)]
    pub fn map(mut self, change: impl Fn(Bits<N, L>) -> Bits<N, L>) -> Self {
        for layer in 0..M {
            self.0[layer] = change(self.0[layer]);
        }
        self
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Bitboards<N, M> {
        let mut part = Bitboards::EMPTY;
        (0..M).for_each(|layer| part.0[layer] = self.0[layer].lane(lane));
        part
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, part: Bitboards<N, M>) {
        (0..M).for_each(|layer| self.0[layer].set_lane(lane, part.0[layer]));
    }

    /// In each lane of the mask `allowed`, the lesser of the two in a fixed order.
    #[inline(always)]
    pub fn min(mut self, other: Self, allowed: Lanes<L>) -> Self {
        let mut is_less = Lanes::ZERO;
        for index in 0..N * M {
            let (ours, theirs) = (self.0[index / N].0[index % N], other.0[index / N].0[index % N]);
            is_less = theirs.is_below(ours) | (is_less & (ours ^ theirs).is_zero());
        }
        for index in 0..N * M {
            let ours = &mut self.0[index / N].0[index % N];
            *ours = (is_less & allowed).select(other.0[index / N].0[index % N], *ours);
        }
        self
    }
}
