//! Rows of bits in words, the lowest first.

#[inline]
pub fn words_for(bits: i64) -> usize {
    (bits as u64).div_ceil(64) as usize
}

#[inline]
pub fn get(words: &[u64], bit: i64) -> bool {
    words[(bit >> 6) as usize] >> (bit & 63) & 1 == 1
}

#[inline]
pub fn set(words: &mut [u64], bit: i64) {
    words[(bit >> 6) as usize] |= 1 << (bit & 63);
}

/// The 64 bits from `bit` on. Those beyond either end are 0.
#[inline]
pub fn word_at(words: &[u64], bit: i64) -> u64 {
    let word = |at: i64| usize::try_from(at).ok().and_then(|at| words.get(at)).map_or(0, |&it| it);
    let pair = u128::from(word((bit >> 6) + 1)) << 64 | u128::from(word(bit >> 6));
    (pair >> (bit & 63)) as u64
}

/// For each period, a word with every so many bits set, and the remainder of 64.
static COMBS: [(u64, i64); 65] = {
    let (mut combs, mut at) = ([(0, 0); 65], 64);
    while at < 65 * 64 {
        let (period, bit) = (at / 64, at % 64);
        combs[period] = (combs[period].0 | ((bit % period == 0) as u64) << bit, 64 % period as i64);
        at += 1;
    }
    combs
};

/// For `count` bits that are `period` apart from `first` on, copies in the ones of `source`, which
/// gives the word that starts at a bit. The period is at most 64.
#[inline]
pub fn merge(words: &mut [u64], [first, period, count]: [i64; 3], source: impl Fn(i64) -> u64) {
    let last = first + period * (count - 1);
    let (comb, drift) = COMBS[period as usize];
    let (mut start, mut lead) = (first & !63, first & 63);
    for word in &mut words[(first >> 6) as usize..=(last >> 6) as usize] {
        *word |= source(start) & comb << lead & !0 >> (start + 63 - last).max(0);
        start += 64;
        lead = if lead < period { lead } else { lead % period } - drift;
        lead += if lead < 0 { period } else { 0 };
    }
}

/// The greatest of `near`, `near - step` and so on down to `far` whose bit is set.
#[inline]
pub fn last_one(words: &[u64], far: i64, mut near: i64, step: i64) -> Option<i64> {
    while near >= far {
        let below = words[(near >> 6) as usize] << (63 - (near & 63));
        if below >> 63 == 1 {
            return Some(near);
        }
        near -=
            if step == 1 { i64::from(below.leading_zeros()).min((near & 63) + 1) } else { step };
    }
    None
}

/// The first bit from `bit` on that is clear, or some number past the end.
#[inline]
pub fn next_zero(words: &[u64], mut bit: i64) -> i64 {
    while let Some(word) = words.get((bit >> 6) as usize) {
        match !word >> (bit & 63) {
            0 => bit = (bit | 63) + 1,
            zeros => return bit + i64::from(zeros.trailing_zeros()),
        }
    }
    bit
}
