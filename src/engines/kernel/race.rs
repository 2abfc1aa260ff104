//! One kernel of a piece, by whichever thread finds it first.
//!
//! On a small piece, one thread runs the SAT solver and the others share a search by branching.
//! On a large one, each runs a SAT solver of its own.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use super::branch::{self, Branching};
use super::easy;
use super::sat::Sat;
use super::search::{SHORT_TURN, Search, Step};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::graph::{Digraph, Vertex, parallel};

type Verdict = Result<Option<Vec<Vertex>>>;

pub(super) fn find(digraph: &Digraph, budget: &Budget) -> Verdict {
    // Most pieces are settled sooner than a thread could start.
    let mut branching = branch::start(digraph);
    match branching.as_mut().map(|tree| tree.advance(&mut { SHORT_TURN })) {
        Some(Step::Found(kernel)) => return Ok(Some(kernel)),
        Some(Step::Exhausted) => return Ok(None),
        Some(Step::Paused) | None => {}
    }
    if let Some(kernel) = easy::construct(digraph, budget)? {
        return Ok(Some(kernel));
    }
    let threads = budget.threads();
    if threads == 1 {
        return Search::new(digraph, budget).next_kernel();
    }
    let solvers = if branching.is_some() { 1 } else { threads };
    let pool = Pool { waiting: branching.into_iter().collect(), unfinished: 1 };
    let race = Race { digraph, budget, verdict: OnceLock::new(), pool: Mutex::new(pool) };
    parallel::map::<_, _, ()>(0..threads, |thread| {
        let ended = if thread < solvers { race.solve(thread) } else { race.branch() };
        ended.unwrap_or_else(|error| race.declare(Err(error)));
    });
    race.verdict.into_inner().expect("the threads end only once there is a verdict")
}

struct Race<'a> {
    digraph: &'a Digraph,
    budget: &'a Budget,
    verdict: OnceLock<Verdict>,
    pool: Mutex<Pool>,
}

/// The branches that no thread has taken up, and the number of all that are not searched through.
struct Pool {
    waiting: Vec<Box<dyn Branching>>,
    unfinished: usize,
}

impl Race<'_> {
    fn declare(&self, verdict: Verdict) {
        // The first one stands.
        let _ = self.verdict.set(verdict);
    }

    fn is_over(&self) -> bool {
        self.verdict.get().is_some()
    }

    fn pool(&self) -> MutexGuard<'_, Pool> {
        self.pool.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn solve(&self, seed: usize) -> Result<()> {
        let is_over = || self.is_over();
        let mut sat = Sat::new(self.digraph, seed, &is_over, self.budget)?;
        while !self.is_over() {
            match sat.advance(&mut { u64::MAX })? {
                Step::Found(kernel) => self.declare(Ok(Some(kernel))),
                Step::Exhausted => self.declare(Ok(None)),
                Step::Paused => {}
            }
        }
        Ok(())
    }

    fn branch(&self) -> Result<()> {
        while !self.is_over() {
            let taken = self.pool().waiting.pop();
            match taken {
                Some(tree) => self.search_through(tree)?,
                None => std::thread::sleep(Duration::from_micros(200)),
            }
        }
        Ok(())
    }

    fn search_through(&self, mut tree: Box<dyn Branching>) -> Result<()> {
        while !self.is_over() {
            let step = tree.advance(&mut { SHORT_TURN });
            let mut pool = self.pool();
            match step {
                Step::Found(kernel) => self.declare(Ok(Some(kernel))),
                Step::Exhausted => {
                    pool.unfinished -= 1;
                    if pool.unfinished == 0 {
                        self.declare(Ok(None));
                    }
                    break;
                }
                Step::Paused if pool.waiting.is_empty() => {
                    pool.waiting.extend(tree.split());
                    pool.unfinished += pool.waiting.len();
                }
                Step::Paused => {}
            }
            self.budget.poll()?;
        }
        Ok(())
    }
}
