//! The minimum excluded value of a set.

use super::Nimber;

/// Collects values and finds the least one missing. One `Mex` serves many positions in turn.
#[derive(Default)]
pub(crate) struct Mex {
    /// A bit for each value below [`Self::DENSE`] that was seen.
    words: Vec<u64>,
    /// The larger values, which matter only once every smaller one is present.
    large: Vec<u64>,
}

impl Mex {
    const DENSE: u64 = 1 << 24;

    pub fn of(values: impl IntoIterator<Item = Nimber>) -> Nimber {
        let mut mex = Self::default();
        values.into_iter().for_each(|value| mex.insert(value));
        mex.take()
    }

    #[inline]
    pub fn insert(&mut self, Nimber(value): Nimber) {
        match usize::try_from(value / 64).ok().and_then(|word| self.words.get_mut(word)) {
            Some(word) => *word |= 1 << (value % 64),
            None => self.insert_beyond(value),
        }
    }

    fn insert_beyond(&mut self, value: u64) {
        if value < Self::DENSE {
            self.words.resize((value / 64) as usize, 0);
            self.words.push(1 << (value % 64));
        } else {
            self.large.push(value);
        }
    }

    /// The least value not inserted. The set is then empty again.
    #[inline]
    pub fn take(&mut self) -> Nimber {
        let full = self.words.iter().take_while(|&&word| word == u64::MAX).count();
        let in_word = self.words.get(full).map_or(0, |word| word.trailing_ones());
        let mut least = 64 * full as u64 + u64::from(in_word);
        if least == Self::DENSE {
            self.large.sort_unstable();
            self.large.iter().for_each(|&value| least += u64::from(value == least));
        }
        self.clear();
        Nimber(least)
    }

    #[inline]
    pub fn clear(&mut self) {
        self.words.clear();
        self.large.clear();
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::testing::seeded(200))]

        #[test]
        fn agrees_with_a_plain_scan(run in 0..200u64, more in prop::collection::vec(0..210u64, 0..40)) {
            let values: Vec<_> = more.into_iter().chain(0..run).chain([u64::MAX]).collect();
            let plain = (0..).find(|value| !values.contains(value));
            prop_assert_eq!(Some(Mex::of(values.into_iter().map(Nimber)).0), plain);
        }
    }

    #[test]
    fn counts_on_past_the_dense_part() {
        let top = Mex::DENSE;
        let words = vec![u64::MAX; (top / 64) as usize];
        let mut mex = Mex { words, large: vec![top + 1, top + 3, top, top] };
        assert_eq!(mex.take(), Nimber(top + 2));
        assert_eq!(mex.take(), Nimber::ZERO);
    }
}
