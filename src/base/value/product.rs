//! Nim multiplication.

/// Conway's product of two nimbers.
pub(crate) fn nim_product(a: u128, b: u128) -> u128 {
    product_within(a, b, u128::BITS)
}

/// The product of two nimbers of at most `bits` bits, a power of 2.
///
/// With F = 2^(bits / 2), F times anything smaller is the ordinary product, and F F = F + F / 2.
fn product_within(a: u128, b: u128, bits: u32) -> u128 {
    if a <= 1 || b <= 1 {
        return a * b;
    }
    let half = bits / 2;
    let split = |x: u128| (x >> half, x & ((1 << half) - 1));
    let ((a_high, a_low), (b_high, b_low)) = (split(a), split(b));
    let low = product_within(a_low, b_low, half);
    if a_high | b_high == 0 {
        return low;
    }
    let both = product_within(a_high ^ a_low, b_high ^ b_low, half);
    let high = product_within(product_within(a_high, b_high, half), 1 << (half - 1), half);
    (both ^ low) << half | (low ^ high)
}
