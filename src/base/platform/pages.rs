//! Memory for a large hash table.

use std::io;
use std::sync::atomic::AtomicU64;

/// Zeroed words. Where the system maps memory, a page costs nothing until it is used.
pub(crate) struct Pages {
    #[cfg(any(unix, windows))]
    memory: memmap2::MmapMut,
    #[cfg(not(any(unix, windows)))]
    memory: Vec<AtomicU64>,
}

impl Pages {
    /// Fails if the system has no room for so many `words`.
    pub fn zeroed(words: usize) -> io::Result<Self> {
        #[cfg(any(unix, windows))]
        let memory = memmap2::MmapMut::map_anon(words.saturating_mul(size_of::<u64>()))?;
        // With small pages, nearly every probe would also miss the TLB.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        #[cfg(not(any(unix, windows)))]
        let memory = {
            let mut memory = Vec::new();
            memory.try_reserve_exact(words)?;
            memory.resize_with(words, AtomicU64::default);
            memory
        };
        Ok(Self { memory })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.memory[..])
    }

    /// The words, for threads to share.
    pub fn words(&mut self) -> &[AtomicU64] {
        use zerocopy::{FromBytes, IntoBytes};
        <[AtomicU64]>::mut_from_bytes(self.memory[..].as_mut_bytes()).expect("pages are aligned")
    }
}
