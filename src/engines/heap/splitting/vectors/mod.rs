//! Runs a kernel with the widest vectors that the processor has.
//!
//! Kernels are generic over [`Simd`], and are compiled once for each instruction set. [`MemoSearch`] is
//! portable, and the compiler also makes AVX2 of it. Only AVX-512 is written in intrinsics.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
pub(super) mod x86;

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
    /// Moves bit `i` of every byte to place `i ^ twist`, where `twist` is below 8.
    fn twisted(self, line: Self::Line, twist: usize) -> Self::Line;

    /// May drop `values` whose mark is set, if that is quicker than marking them again. Those kept
    /// move to the front, and are counted.
    ///
    /// There is a mark for every value, and their number is a power of two and at least 64.
    fn drop_marked(self, values: &mut [u16], _marks: &[bool]) -> usize {
        values.len()
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Vectors {
    MemoSearch,
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
}

/// Evaluates an expression that is generic over [`Simd`]. Only what is inlined gets the wider vectors.
macro_rules! with_simd {
    ($vectors:expr, |$simd:ident| $body:expr) => {{
        use $crate::engines::heap::splitting::vectors::{MemoSearch, Vectors};
        match $vectors {
            Vectors::MemoSearch => MemoSearch.run(
                #[inline(always)]
                |$simd| $body,
            ),
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx2(avx2) => avx2.run(
                #[inline(always)]
                |$simd| $body,
            ),
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx512(avx512) => avx512.run(
                #[inline(always)]
                |$simd| $body,
            ),
        }
    }};
}
pub(super) use with_simd;

impl Vectors {
    /// From the narrowest to the widest.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let wider = [x86::Avx2::detect().map(Self::Avx2), x86::Avx512::detect().map(Self::Avx512)];
        #[cfg(not(target_arch = "x86_64"))]
        let wider = [None];
        [Self::MemoSearch].into_iter().chain(wider.into_iter().flatten())
    }

    pub fn widest() -> Self {
        Self::available().last().unwrap_or(Self::MemoSearch)
    }

    /// The most marks with which [`Simd::drop_marked`] drops anything.
    pub fn most_marks(self) -> usize {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => x86::MOST_MARKS,
            _ => 0,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct MemoSearch;

impl MemoSearch {
    #[inline(never)]
    pub fn run<R>(self, kernel: impl FnOnce(Self) -> R) -> R {
        kernel(self)
    }
}

#[inline(always)]
fn each(word: impl Fn(usize) -> u64) -> [u64; 8] {
    [word(0), word(1), word(2), word(3), word(4), word(5), word(6), word(7)]
}

impl Simd for MemoSearch {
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
    fn twisted(self, mut line: [u64; 8], twist: usize) -> [u64; 8] {
        for width in [1, 2, 4] {
            let lower = u64::MAX / ((1 << width) + 1);
            if twist & width != 0 {
                line = each(|index| (line[index] & lower) << width | line[index] >> width & lower);
            }
        }
        line
    }
}
