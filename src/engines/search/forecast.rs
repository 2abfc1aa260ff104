//! Guesses whether the pruned search or listing will finish first.
//!
//! A search that prunes well keeps meeting new options. One that is visiting most of the game finds
//! them in its table already, and it then loses, since it expands a part again for each value that
//! it asks about. The constants were fitted to about thirty small games of many kinds. In those the
//! two methods tie at a value when two options in three are familiar.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The guess may be wrong, so neither method is starved.
const SHARES: (f32, f32) = (1.0 / 10.0, 12.0);

/// Counts of the options that the search has looked up, of which the recent ones weigh most.
#[derive(Default)]
pub(super) struct Forecast {
    all: AtomicU64,
    /// Those with a part that the table knew nothing about.
    new: AtomicU64,
}

impl Forecast {
    pub fn count(&self, all: u64, new: u64) {
        self.all.fetch_add(all, Relaxed);
        self.new.fetch_add(new, Relaxed);
    }

    pub fn begin_turn(&mut self) {
        *self.all.get_mut() /= 4;
        *self.new.get_mut() /= 4;
    }

    /// How much time the search should get, where listing gets 1 and takes a move `speedup` times
    /// as fast.
    pub fn time_share(&self, is_outcome: bool, speedup: f32) -> f32 {
        let [all, new] = [&self.all, &self.new].map(|count| count.load(Relaxed) as f32);
        // With nothing counted, this is the tie.
        let familiar = (all - new + 2.0) / (all + 3.0);
        // The options that the search will look up, where listing looks up 1.
        let work = if is_outcome { 0.6 * familiar } else { familiar / (1.0 - familiar) / 1.9 };
        (speedup * work).powi(-5).clamp(SHARES.0, SHARES.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_share_follows_the_recent_options() {
        let mut forecast = Forecast::default();
        forecast.count(1000, 700);
        assert_eq!(forecast.time_share(false, 1.0), SHARES.1);
        forecast.begin_turn();
        forecast.count(1500, 150);
        assert_eq!(forecast.time_share(false, 1.0), SHARES.0);
        assert_eq!(forecast.time_share(true, 1.0), SHARES.1);
        assert_eq!(forecast.time_share(true, 6.0), SHARES.0);
    }
}
