//! Says why a digraph has no kernel.
//!
//! A kernel's members in a part that no arc leaves are a kernel of that part. So one such part with
//! no kernel is a reason, and by Richardson's theorem it has an odd cycle. All that the odd cycles
//! lead to is such a part; a smaller one is looked for only as long as that is cheap.

use std::collections::VecDeque;

use hashbrown::{HashMap, HashSet};

use super::construct::sides;
use super::propagator::{Propagator, VertexState};
use super::search::{KernelSearch, SHORT_TURN, SearchStep};
use super::subgraphs::Remainder;
use crate::base::{Budget, Play, Result};
use crate::graph::{Components, Digraph, Vertex};

/// A part that no arc leaves and that has no solution.
#[derive(Debug)]
pub(crate) struct Obstacle {
    /// Ascending.
    pub part: Vec<Vertex>,
    /// Each has an arc to the next, and the last to the first.
    pub odd_cycle: Vec<Vertex>,
}

impl Obstacle {
    /// For a digraph that is known to have no kernel.
    pub(super) fn of(digraph: &Digraph, play: Play, budget: &Budget) -> Result<Option<Self>> {
        // The positions that are won or lost are the same in every kernel.
        let draws: Vec<_> =
            Propagator::new(digraph, play, budget)?.having(VertexState::Open).collect();
        let core = induced(digraph, &draws, budget)?;
        let components = core.strong_components(budget)?;
        let mut minimiser = Minimiser { digraph: &core, steps_left: 1 << 20, budget };
        let needed = minimiser.minimise(odd_components(&core, &components, budget)?)?;
        let Some(last) = needed.last() else { return Ok(None) };
        let within = Self {
            part: needed.iter().map(|component| component[0]).collect(),
            odd_cycle: short_odd_cycle(&core, last, &components, budget)?,
        };
        within.mapped(|v| draws[v as usize], digraph, budget).map(Some)
    }

    /// The obstacle in `digraph` whose vertices these stand for, with all that they lead to.
    pub(super) fn mapped(
        self,
        vertex: impl Fn(Vertex) -> Vertex,
        digraph: &Digraph,
        budget: &Budget,
    ) -> Result<Self> {
        let roots = self.part.into_iter().map(&vertex);
        let part = reach(digraph, roots, &mut { usize::MAX }, budget)?.unwrap_or_default();
        let mut odd_cycle: Vec<_> = self.odd_cycle.into_iter().map(&vertex).collect();
        let least = (0..odd_cycle.len()).min_by_key(|&at| odd_cycle[at]);
        odd_cycle.rotate_left(least.unwrap_or(0));
        Ok(Self { part, odd_cycle })
    }
}

/// The strong components that have an odd cycle, each after those that it leads to.
fn odd_components<'a>(
    digraph: &Digraph,
    components: &'a Components,
    budget: &Budget,
) -> Result<Vec<&'a [Vertex]>> {
    let sides = sides(digraph, components, budget)?;
    let label = |v: Vertex| (components.index_of(v), sides[v as usize]);
    let clashes = |&v: &Vertex| digraph.successors(v).iter().any(|&to| label(to) == label(v));
    Ok(components.iter().filter(|component| component.iter().any(clashes)).collect())
}

/// Shrinks a part that has no kernel, within a number of steps.
struct Minimiser<'a> {
    digraph: &'a Digraph,
    steps_left: usize,
    budget: &'a Budget,
}

impl Minimiser<'_> {
    /// Some of the `candidates`, such that what they lead to still has no kernel.
    fn minimise<'s>(&mut self, mut candidates: Vec<&'s [Vertex]>) -> Result<Vec<&'s [Vertex]>> {
        if candidates.len() == 1 {
            return Ok(candidates);
        }
        for most_steps in [16, 256, 1 << 14] {
            for &candidate in &candidates {
                if self.proves_no_kernel(&[candidate], most_steps)? {
                    return Ok(vec![candidate]);
                }
            }
        }
        for at in (0..candidates.len()).rev() {
            if self.steps_left == 0 {
                break;
            }
            let dropped = candidates.remove(at);
            if !self.proves_no_kernel(&candidates, usize::MAX)? {
                candidates.insert(at, dropped);
            }
        }
        Ok(candidates)
    }

    /// Whether what `candidates` lead to is found within `most_steps`, and soon shown to have no
    /// kernel.
    fn proves_no_kernel(&mut self, candidates: &[&[Vertex]], most_steps: usize) -> Result<bool> {
        let allowed = most_steps.min(self.steps_left);
        let mut left = allowed;
        let roots = candidates.iter().map(|candidate| candidate[0]);
        let part = reach(self.digraph, roots, &mut left, self.budget)?;
        self.steps_left -= allowed - left;
        let Some(part) = part else { return Ok(false) };
        let digraph = induced(self.digraph, &part, self.budget)?;
        let mut propagator = Propagator::new(&digraph, Play::Normal, self.budget)?;
        propagator.exclude_loops()?;
        let Some(remainder) = Remainder::of(&propagator, self.budget)? else { return Ok(true) };
        for subgraph in &remainder.subgraphs {
            let mut steps_left = 4 * SHORT_TURN;
            let step =
                KernelSearch::new(&subgraph.digraph, self.budget).advance(&mut steps_left)?;
            if let SearchStep::Exhausted = step {
                return Ok(true);
            }
            let spent = 8 * (4 * SHORT_TURN - steps_left) as usize;
            self.steps_left = self.steps_left.saturating_sub(spent);
        }
        Ok(false)
    }
}

/// All that `roots` lead to, ascending, unless that takes more than `steps`.
fn reach(
    digraph: &Digraph,
    roots: impl Iterator<Item = Vertex>,
    steps: &mut usize,
    budget: &Budget,
) -> Result<Option<Vec<Vertex>>> {
    let mut seen = HashSet::new();
    let mut found: Vec<_> = roots.filter(|&root| seen.insert(root)).collect();
    let (mut done, mut poller) = (0, budget.poller());
    while let Some(&v) = found.get(done) {
        *steps = steps.saturating_sub(1 + digraph.successors(v).len());
        if *steps == 0 {
            return Ok(None);
        }
        found.extend(digraph.successors(v).iter().filter(|&&to| seen.insert(to)));
        done += 1;
        poller.tick()?;
    }
    found.sort_unstable();
    Ok(Some(found))
}

/// The digraph on `vertices`, which are ascending.
fn induced(digraph: &Digraph, vertices: &[Vertex], budget: &Budget) -> Result<Digraph> {
    let places: HashMap<Vertex, Vertex> = vertices.iter().copied().zip(0..).collect();
    let row = |&v: &Vertex| digraph.successors(v).iter().filter_map(|to| places.get(to).copied());
    Digraph::from_distinct(vertices.iter().map(row), budget)
}

/// The shortest odd cycle that is seen from a few vertices of a `component` that has one.
fn short_odd_cycle(
    digraph: &Digraph,
    component: &[Vertex],
    components: &Components,
    budget: &Budget,
) -> Result<Vec<Vertex>> {
    if let Some(&v) = component.iter().find(|&v| digraph.successors(*v).contains(v)) {
        return Ok(vec![v]);
    }
    let arcs: usize = component.iter().map(|&v| digraph.successors(v).len()).sum();
    let roots = component.iter().take(((1 << 18) / arcs).max(1));
    let cycles = roots.map(|&root| odd_walk(digraph, root, components, budget).map(odd_cycle_in));
    Ok(cycles.collect::<Result<Vec<_>>>()?.into_iter().min_by_key(Vec::len).unwrap_or_default())
}

/// The shortest walk of odd length from `root` to itself, with `root` at both ends.
fn odd_walk(
    digraph: &Digraph,
    root: Vertex,
    components: &Components,
    budget: &Budget,
) -> Result<Vec<Vertex>> {
    let (start, goal) = ((root, false), (root, true));
    let (mut came_from, mut queue) =
        (HashMap::<_, _>::from_iter([(start, root)]), VecDeque::from([start]));
    let mut poller = budget.poller();
    while let Some((v, is_odd)) = queue.pop_front().filter(|&reached| reached != goal) {
        for &to in digraph.successors(v) {
            let is_inside = components.index_of(to) == components.index_of(root);
            if is_inside && came_from.try_insert((to, !is_odd), v).is_ok() {
                queue.push_back((to, !is_odd));
            }
        }
        poller.tick()?;
    }
    let back = |&at: &(Vertex, bool)| (at != start).then(|| (came_from[&at], !at.1));
    let mut walk: Vec<_> = std::iter::successors(Some(goal), back).map(|(v, _)| v).collect();
    walk.reverse();
    Ok(walk)
}

/// A shortest odd walk meets a vertex again only after an odd number of steps.
fn odd_cycle_in(walk: Vec<Vertex>) -> Vec<Vertex> {
    let mut places = HashMap::new();
    let repeat = walk.iter().enumerate().find_map(|(at, v)| Some(places.insert(v, at)?..at));
    walk[repeat.unwrap_or_default()].to_vec()
}
