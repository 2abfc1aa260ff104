//! Builds a kernel with no search, one strong component at a time from the ends of the game.
//!
//! A component with no odd cycle is bipartite, and what is open on one side will do (Richardson's
//! theorem). In a symmetric one with no loop, any maximal stable set will. So this always succeeds
//! where each component is of one of those kinds, and elsewhere it is a cheap first try.

use super::propagator::{Propagator, VertexState};
use crate::base::{Budget, Play, Result};
use crate::graph::{Components, Digraph, Vertex};

pub(super) fn kernel(digraph: &Digraph, budget: &Budget) -> Result<Option<Vec<Vertex>>> {
    let components = digraph.strong_components(budget)?;
    let sides = &sides(digraph, &components, budget)?;
    let mut propagator = Propagator::new(digraph, Play::Normal, budget)?;
    propagator.exclude_loops()?;
    for component in components.iter() {
        let on = |side| component.iter().filter(move |&&v| sides[v as usize] == side);
        for &v in on(false).chain(on(true)) {
            if propagator.state(v) == VertexState::Open && !propagator.is_contradictory() {
                propagator.choose(v, true)?;
            }
        }
    }
    Ok((!propagator.is_contradictory()).then(|| propagator.having(VertexState::Member).collect()))
}

/// A side for each vertex, such that every arc within a component changes sides unless the
/// component has an odd cycle.
pub(super) fn sides(
    digraph: &Digraph,
    components: &Components,
    budget: &Budget,
) -> Result<Vec<bool>> {
    let mut sides = vec![None; digraph.vertex_count()];
    let (mut poller, mut queue) = (budget.poller(), std::collections::VecDeque::new());
    for component in components.iter() {
        sides[component[0] as usize] = Some(false);
        queue.push_back((component[0], false));
        while let Some((v, side)) = queue.pop_front() {
            for &to in digraph.successors(v) {
                // The components that an arc can lead on to are done already.
                if sides[to as usize].is_none() {
                    sides[to as usize] = Some(!side);
                    queue.push_back((to, !side));
                }
            }
            poller.tick()?;
        }
    }
    Ok(sides.into_iter().map(|side| side == Some(true)).collect())
}
