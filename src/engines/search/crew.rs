//! What the threads of one stretch of search share, besides the table.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU16, AtomicU64, AtomicUsize};

/// Enough that two lines of search seldom meet by chance, which would only change their order.
const BUSY_PLACES: usize = 1 << 14;

pub(super) struct Crew<'a> {
    /// The number of threads.
    pub size: usize,
    /// By hash, how many threads are searching a part.
    busy: Vec<AtomicU16>,
    /// Asked now and then whether the search should go on.
    foreman: &'a (dyn Fn(&Tally) -> bool + Sync),
    /// Apart from the fields that are only read, so that counting does not slow the probes.
    tally: Box<Tally>,
}

/// How far a stretch of search has come.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Tally {
    pub nodes: AtomicU64,
    pub filled: AtomicUsize,
    /// The value sought among the options of the first part, how many are settled, and of how many.
    root: [AtomicUsize; 3],
    is_recalled: AtomicBool,
}

impl Tally {
    pub fn at_the_root(&self) -> String {
        let [value, settled, total] = self.root.each_ref().map(|figure| figure.load(Relaxed));
        format!("{settled} of {total} options settled for value {value}")
    }
}

/// Marks a part as busy until it is dropped.
pub(super) struct Presence<'a>(&'a AtomicU16);

impl Drop for Presence<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

impl<'a> Crew<'a> {
    pub fn new(size: usize, foreman: &'a (dyn Fn(&Tally) -> bool + Sync)) -> Self {
        let places = if size > 1 { BUSY_PLACES } else { 0 };
        let busy = (0..places).map(|_| AtomicU16::new(0)).collect();
        Self { size, busy, foreman, tally: Box::default() }
    }

    pub fn enter(&self, hash: u64) -> Presence<'_> {
        let place = self.place(hash);
        place.fetch_add(1, Relaxed);
        Presence(place)
    }

    pub fn is_busy(&self, hash: u64) -> bool {
        self.place(hash).load(Relaxed) > 0
    }

    fn place(&self, hash: u64) -> &AtomicU16 {
        &self.busy[(hash >> 32) as usize % BUSY_PLACES]
    }

    pub fn count(&self, nodes: u32, filled: u32) {
        self.tally.nodes.fetch_add(nodes.into(), Relaxed);
        self.tally.filled.fetch_add(filled as usize, Relaxed);
    }

    pub fn note_progress(&self, value: u32, settled: usize, total: usize) {
        let figures = [value as usize, settled, total];
        self.tally
            .root
            .iter()
            .zip(figures)
            .for_each(|(place, figure)| place.store(figure, Relaxed));
    }

    pub fn goes_on(&self) -> bool {
        if !(self.foreman)(&self.tally) {
            self.recall();
        }
        !self.tally.is_recalled.load(Relaxed)
    }

    /// Has every thread stop soon.
    pub fn recall(&self) {
        self.tally.is_recalled.store(true, Relaxed);
    }

    pub fn into_tally(self) -> Tally {
        *self.tally
    }
}
