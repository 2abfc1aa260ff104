//! One kernel of a subgraph, by whichever thread finds it first.
//!
//! On a small subgraph, one thread runs the SAT solver and the others share a search by branching.
//! On a large one, each runs a SAT solver of its own.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use super::branch::{self, Branching};
use super::construct;
use super::sat::Sat;
use super::search::{KernelSearch, SHORT_TURN, SearchStep};
use crate::base::platform::threads;
use crate::base::{Budget, Result};
use crate::graph::{Digraph, Vertex};

type KernelResult = Result<Option<Vec<Vertex>>>;

pub(super) fn find(digraph: &Digraph, budget: &Budget) -> KernelResult {
    // Most subgraphs are settled sooner than a thread could start.
    let mut branching = branch::start(digraph);
    match branching.as_mut().map(|tree| tree.advance(&mut { SHORT_TURN })) {
        Some(SearchStep::Found(kernel)) => return Ok(Some(kernel)),
        Some(SearchStep::Exhausted) => return Ok(None),
        Some(SearchStep::Paused) | None => {}
    }
    if let Some(kernel) = construct::kernel(digraph, budget)? {
        return Ok(Some(kernel));
    }
    let threads = budget.threads();
    if threads == 1 {
        return KernelSearch::new(digraph, budget).next_kernel();
    }
    let solvers = if branching.is_some() { 1 } else { threads };
    let queue = WorkQueue { waiting: branching.into_iter().collect(), unfinished: 1 };
    let search =
        SharedSearch { digraph, budget, result: OnceLock::new(), queue: Mutex::new(queue) };
    threads::map::<_, _, ()>(0..threads, |thread| {
        let ended = if thread < solvers { search.solve(thread) } else { search.branch() };
        ended.unwrap_or_else(|error| search.finish(Err(error)));
    });
    search.result.into_inner().expect("the threads end only once there is a result")
}

struct SharedSearch<'a> {
    digraph: &'a Digraph,
    budget: &'a Budget,
    result: OnceLock<KernelResult>,
    queue: Mutex<WorkQueue>,
}

/// The branches that no thread has taken, and the number of all unfinished ones.
struct WorkQueue {
    waiting: Vec<Box<dyn Branching>>,
    unfinished: usize,
}

impl SharedSearch<'_> {
    fn finish(&self, result: KernelResult) {
        // The first one stands.
        let _ = self.result.set(result);
    }

    fn is_over(&self) -> bool {
        self.result.get().is_some()
    }

    fn queue(&self) -> MutexGuard<'_, WorkQueue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn solve(&self, seed: usize) -> Result<()> {
        let is_over = || self.is_over();
        let mut sat = Sat::new(self.digraph, seed, &is_over, self.budget)?;
        while !self.is_over() {
            match sat.advance(&mut { u64::MAX })? {
                SearchStep::Found(kernel) => self.finish(Ok(Some(kernel))),
                SearchStep::Exhausted => self.finish(Ok(None)),
                SearchStep::Paused => {}
            }
        }
        Ok(())
    }

    fn branch(&self) -> Result<()> {
        while !self.is_over() {
            let taken = self.queue().waiting.pop();
            match taken {
                Some(tree) => self.search_through(tree)?,
                None => threads::sleep(Duration::from_micros(200)),
            }
        }
        Ok(())
    }

    fn search_through(&self, mut tree: Box<dyn Branching>) -> Result<()> {
        while !self.is_over() {
            let step = tree.advance(&mut { SHORT_TURN });
            let mut queue = self.queue();
            match step {
                SearchStep::Found(kernel) => self.finish(Ok(Some(kernel))),
                SearchStep::Exhausted => {
                    queue.unfinished -= 1;
                    if queue.unfinished == 0 {
                        self.finish(Ok(None));
                    }
                    break;
                }
                SearchStep::Paused if queue.waiting.is_empty() => {
                    queue.waiting.extend(tree.split());
                    queue.unfinished += queue.waiting.len();
                }
                SearchStep::Paused => {}
            }
            self.budget.poll()?;
        }
        Ok(())
    }
}
