//! Orders of keys that all the moves of a game may follow.
//!
//! In most games the keys only ever get shorter or longer, or at the same length sort earlier or
//! later. Such an order shows that play has no cycle. It also tells which options have gone
//! furthest, and trying those first everywhere leads the search to the same parts again and again.

use std::cmp::Ordering;

/// A set of the four orders, each by length and then by bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct KeyOrders(pub u8);

const SHORTER: u8 = 0b0011;
const LONGER: u8 = 0b1100;
const EARLIER: u8 = 0b0101;
const LATER: u8 = 0b1010;

impl KeyOrders {
    pub const ALL: Self = Self(SHORTER | LONGER);
    pub const NONE: Self = Self(0);

    /// The orders that one move follows.
    #[inline(always)]
    pub fn of_move(from: &[u8], to: &[u8]) -> Self {
        Self(match to.len().cmp(&from.len()) {
            Ordering::Less => SHORTER,
            Ordering::Greater => LONGER,
            Ordering::Equal => match compare_bytes(to, from) {
                Ordering::Less => EARLIER,
                Ordering::Greater => LATER,
                Ordering::Equal => 0,
            },
        })
    }

    /// Compares two keys by the first of these orders. The one that has gone further is less.
    #[inline(always)]
    pub fn compare(self, a: &[u8], b: &[u8]) -> Ordering {
        let first = self.0 & self.0.wrapping_neg();
        let along =
            |way: u8, order: Ordering| if first & way != 0 { order } else { order.reverse() };
        along(SHORTER, a.len().cmp(&b.len())).then_with(|| along(EARLIER, compare_bytes(a, b)))
    }
}

/// The order of two keys of one length. Keys are too short to repay a call to `memcmp`.
#[inline(always)]
fn compare_bytes(a: &[u8], b: &[u8]) -> Ordering {
    let (Some(a_end), Some(b_end)) = (a.last_chunk(), b.last_chunk()) else { return a.cmp(b) };
    let mut chunks = a.as_chunks::<8>().0.iter().zip(b.as_chunks().0);
    let (a, b) = chunks.find(|(a, b)| a != b).unwrap_or((a_end, b_end));
    u64::from_be_bytes(*a).cmp(&u64::from_be_bytes(*b))
}
