//! Memory for a large hash table.

use std::io;
use std::ops::Deref;
use std::sync::atomic::AtomicU64;

use zerocopy::FromBytes;

/// Zeroed words for threads to share. Where the system maps memory, a page costs nothing until it
/// is used.
pub(crate) struct Pages<Word = AtomicU64> {
    #[cfg(any(unix, windows))]
    memory: (memmap2::MmapRaw, std::marker::PhantomData<Word>),
    #[cfg(not(any(unix, windows)))]
    memory: Vec<Word>,
}

impl<Word: FromBytes> Pages<Word> {
    /// Fails if the system has no room for so many `words`.
    pub fn zeroed(words: usize) -> io::Result<Self> {
        #[cfg(any(unix, windows))]
        let memory = {
            let memory = memmap2::MmapMut::map_anon(words.saturating_mul(size_of::<Word>()))?;
            // With small pages, nearly every probe would also miss the TLB.
            #[cfg(target_os = "linux")]
            let _ = memory.advise(memmap2::Advice::HugePage);
            (memory.into(), std::marker::PhantomData)
        };
        #[cfg(not(any(unix, windows)))]
        let memory = {
            let mut memory = Vec::new();
            memory.try_reserve_exact(words)?;
            memory.resize_with(words, Word::new_zeroed);
            memory
        };
        Ok(Self { memory })
    }
}

impl<Word: FromBytes> Deref for Pages<Word> {
    type Target = [Word];

    #[cfg(any(unix, windows))]
    #[allow(unsafe_code)]
    #[inline(always)]
    fn deref(&self) -> &[Word] {
        let (map, words) = (&self.memory.0, self.memory.0.len() / size_of::<Word>());
        // SAFETY: the map is private, writable, aligned to a page, and lives as long as `self`. It
        // is reached only through this slice, and any bytes are a valid `Word`.
        unsafe { std::slice::from_raw_parts(map.as_mut_ptr().cast(), words) }
    }

    #[cfg(not(any(unix, windows)))]
    fn deref(&self) -> &[Word] {
        &self.memory
    }
}

/// Asks for the cache line at `address`, where the processor has a way to.
#[allow(unsafe_code)]
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every such processor has SSE, and a prefetch cannot fault at any address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch changes nothing, and cannot fault at any address.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}
