//! Shares the processors between listing and the pruned search.
//!
//! A round is a turn in which listing runs, on one thread with the search on any others, and a turn
//! in which the search has all threads. Rounds grow, so that restarts cost little.

use std::time::Duration;

use crate::base::{Budget, Error, ErrorKind, Result};

/// The turn that settles most small games. Unoptimised code needs longer for the same games.
pub(crate) const FIRST_TURN: Duration =
    Duration::from_millis(if cfg!(debug_assertions) { 300 } else { 40 });

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Runner {
    Listing,
    Both,
    Search,
}

pub(crate) struct Turns {
    pub runner: Runner,
    pub time: Duration,
    round: Duration,
}

impl Turns {
    pub fn starting_with(runner: Runner, time: Duration) -> Self {
        Self { runner, time, round: FIRST_TURN / 2 }
    }

    /// Goes on to the next turn. The search is to get `share` times the processor time of listing.
    pub fn advance(&mut self, share: f32, threads: usize) {
        let alone = ((share + 1.0 - threads as f32) / (share + 1.0)).max(0.0);
        if self.runner != Runner::Search && alone > 0.0 {
            (self.runner, self.time) = (Runner::Search, self.round.mul_f32(alone));
        } else if threads == 1 {
            (self.runner, self.time) = (Runner::Listing, self.round.mul_f32(1.0 - alone));
            self.round += self.round / 2;
        } else {
            // Each new thread runs the top level of a rule file, so these rounds grow faster.
            (self.runner, self.time) = (Runner::Both, self.round.mul_f32(1.0 - alone));
            self.round *= 2;
        }
    }
}

/// Passes on any error but the end of `turn`, while the whole `budget` has time left.
pub(crate) fn end_of_turn(error: Error, turn: &Budget, budget: &Budget) -> Result<()> {
    if error.kind() != ErrorKind::Time || turn.poll().is_ok() {
        return Err(error);
    }
    // If it is the same limit, this error may have a note on the line of play.
    budget.poll().map_err(|stop| if stop.message() == error.message() { error } else { stop })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_gets_its_share_and_no_thread_is_idle() {
        for (share, threads, expected) in
            [(0.125, 1, 0.125), (8.0, 1, 8.0), (0.125, 2, 1.0), (8.0, 2, 8.0), (2.0, 4, 3.0)]
        {
            let mut turns = Turns::starting_with(Runner::Listing, Duration::ZERO);
            let (mut listed, mut all) = (0.0, 0.0);
            for _ in 0..10 {
                turns.advance(share, threads);
                assert!(threads == 1 || turns.runner != Runner::Listing);
                all += turns.time.as_secs_f32() * threads as f32;
                if turns.runner != Runner::Search {
                    listed += turns.time.as_secs_f32();
                }
            }
            assert!(((all - listed) / listed - expected).abs() < 0.01, "{share} on {threads}");
        }
    }
}
