//! Operations on 512 bits at a time.
//!
//! The hot loops are generic over [`Simd`], and are compiled once for each instruction set.
//! [`Portable`] is plain Rust, which the compiler also turns into AVX2. Only AVX-512 is written in
//! intrinsics.

#[cfg(target_arch = "x86_64")]
mod avx512;

use crate::base::platform::vectors::Vectors;

/// Operations on lines of 512 bits. A value of the type shows that the processor has them.
pub(super) trait Simd: Copy {
    type Line: Copy;

    fn line(self, words: [u64; 8]) -> Self::Line;
    /// Each word has its least byte first.
    fn line_of_bytes(self, bytes: &[u8; 64]) -> Self::Line;
    fn words(self, line: Self::Line) -> [u64; 8];
    fn or(self, a: Self::Line, b: Self::Line) -> Self::Line;
    /// The bits of `a` that `b` lacks.
    fn without(self, a: Self::Line, b: Self::Line) -> Self::Line;
    fn is_empty(self, line: Self::Line) -> bool;
    /// The bits of `words` from number `first` on, which is below 64.
    fn bits_from(self, words: &[u64; 9], first: u32) -> Self::Line;
    /// Moves bit `i` of every byte to place `i ^ xor`, where `xor` is below 8.
    fn xor_permuted(self, line: Self::Line, xor: usize) -> Self::Line;

    /// May drop `values` whose mark is set, if that is quicker than marking them again. Those kept
    /// move to the front, and are counted.
    ///
    /// There is a mark for every value, and their number is a power of two and at least 64.
    fn drop_marked(self, values: &mut [u16], _marks: &[bool]) -> usize {
        values.len()
    }
}

/// Evaluates an expression that is generic over [`Simd`]. Only what is inlined gets the wider vectors.
macro_rules! with_simd {
    ($vectors:expr, |$simd:ident| $body:expr) => {{
        use $crate::base::platform::vectors::Vectors;
        use $crate::engines::heap::splitting::simd::Portable;
        match $vectors {
            Vectors::Portable => Portable.run(
                #[inline(always)]
                |$simd| $body,
            ),
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx2(avx2) => avx2.run(
                #[inline(always)]
                || {
                    let $simd = Portable;
                    $body
                },
            ),
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx512($simd) => $simd.run(
                #[inline(always)]
                || $body,
            ),
        }
    }};
}
pub(super) use with_simd;

/// The most marks with which [`Simd::drop_marked`] drops anything.
pub(super) fn max_marks(vectors: Vectors) -> usize {
    match vectors {
        #[cfg(target_arch = "x86_64")]
        Vectors::Avx512(_) => avx512::MAX_MARKS,
        _ => 0,
    }
}

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Portable {
    #[inline(never)]
    pub fn run<R>(self, work: impl FnOnce(Self) -> R) -> R {
        work(self)
    }
}

#[inline(always)]
fn each(word: impl Fn(usize) -> u64) -> [u64; 8] {
    [word(0), word(1), word(2), word(3), word(4), word(5), word(6), word(7)]
}

impl Simd for Portable {
    type Line = [u64; 8];

    #[inline(always)]
    fn line(self, words: [u64; 8]) -> [u64; 8] {
        words
    }

    #[inline(always)]
    fn line_of_bytes(self, bytes: &[u8; 64]) -> [u64; 8] {
        let (words, _) = bytes.as_chunks();
        each(|index| u64::from_le_bytes(words[index]))
    }

    #[inline(always)]
    fn words(self, line: [u64; 8]) -> [u64; 8] {
        line
    }

    #[inline(always)]
    fn or(self, a: [u64; 8], b: [u64; 8]) -> [u64; 8] {
        each(|index| a[index] | b[index])
    }

    #[inline(always)]
    fn without(self, a: [u64; 8], b: [u64; 8]) -> [u64; 8] {
        each(|index| a[index] & !b[index])
    }

    #[inline(always)]
    fn is_empty(self, line: [u64; 8]) -> bool {
        line.into_iter().fold(0, |all, word| all | word) == 0
    }

    #[inline(always)]
    fn bits_from(self, words: &[u64; 9], first: u32) -> [u64; 8] {
        each(|index| words[index] >> first | words[index + 1] << 1 << (63 - first))
    }

    #[inline(always)]
    fn xor_permuted(self, mut line: [u64; 8], xor: usize) -> [u64; 8] {
        for width in [1, 2, 4] {
            let lower = u64::MAX / ((1 << width) + 1);
            if xor & width != 0 {
                line = each(|index| (line[index] & lower) << width | line[index] >> width & lower);
            }
        }
        line
    }
}
