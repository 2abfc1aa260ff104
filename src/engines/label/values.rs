//! The generalised Sprague-Grundy value of every vertex of a digraph.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::layers::TopologicalLayers;
use super::rounds::{self, INFINITE};
use crate::base::{Budget, Mex, Nimber, Play, Poller, Result, Value};
use crate::graph::{Digraph, Vertex, parallel};

/// What a token on each vertex is worth. A vertex with no move is worth what the convention says.
pub(crate) struct VertexValues {
    values: Vec<u32>,
    shape: Shape,
}

enum Shape {
    Acyclic {
        longest_game: u32,
    },
    /// A counter is 0 just where no cycle can be reached.
    Cyclic {
        counters: Vec<u32>,
    },
}

impl VertexValues {
    pub fn of(digraph: &Digraph, play: Play, budget: &Budget) -> Result<Self> {
        // Most graphs have no cycle, and then nothing needs the predecessors.
        let layers = TopologicalLayers::of(digraph, budget)?;
        if layers.order.len() == digraph.vertex_count() {
            let values = mex_along(digraph, layers.iter().rev(), play, budget)?;
            let longest_game = layers.iter().len().saturating_sub(1) as u32;
            return Ok(Self { values, shape: Shape::Acyclic { longest_game } });
        }
        drop(layers);
        let reversed = digraph.reversed(budget)?;
        let ending = TopologicalLayers::of(&reversed, budget)?;
        let mut values = mex_along(digraph, ending.iter(), play, budget)?;
        let counters =
            rounds::label_endless(digraph, &reversed, ending.order, &mut values, budget)?;
        Ok(Self { values, shape: Shape::Cyclic { counters } })
    }

    pub fn value(&self, digraph: &Digraph, v: Vertex) -> Value {
        let exits = || digraph.successors(v).iter().filter_map(|&option| self.finite(option));
        self.finite(v).map_or_else(|| Value::infinite(exits()), Value::from)
    }

    #[inline]
    pub fn finite(&self, v: Vertex) -> Option<Nimber> {
        let value = self.values[v as usize];
        (value != INFINITE).then_some(Nimber(value.into()))
    }

    /// Whether a cycle can be reached from `v`.
    pub fn is_endless(&self, v: Vertex) -> bool {
        self.counter(v) != 0
    }

    /// When `v`, whose value is finite, was labelled: 0 unless it is endless, and otherwise later
    /// for a greater value. From an endless `v`, every option that is infinite or of greater value
    /// has an option with the value of `v` and a smaller counter.
    pub fn counter(&self, v: Vertex) -> u32 {
        match &self.shape {
            Shape::Acyclic { .. } => 0,
            Shape::Cyclic { counters } => counters[v as usize],
        }
    }

    /// The most moves that any play lasts, unless there is a cycle.
    pub fn longest_game(&self) -> Option<u32> {
        match self.shape {
            Shape::Acyclic { longest_game } => Some(longest_game),
            Shape::Cyclic { .. } => None,
        }
    }
}

/// The values of the vertices of `layers`, whose options lie in earlier ones. The rest are infinite.
fn mex_along<'a>(
    digraph: &Digraph,
    layers: impl Iterator<Item = &'a [Vertex]>,
    play: Play,
    budget: &Budget,
) -> Result<Vec<u32>> {
    /// A vertex costs several cache misses.
    const STEPS_PER_VERTEX: usize = 64;
    budget.claim::<u32>(digraph.vertex_count())?;
    let values: Vec<_> = digraph.vertices().map(|_| AtomicU32::new(INFINITE)).collect();
    let label = |vertices: &[Vertex], poller: &mut Poller| {
        digraph.fetching(vertices).flatten().try_for_each(|&v| {
            let value = match digraph.successors(v) {
                [] => play.end_value().get() as u32,
                options => mex(options.iter().map(|&option| values[option as usize].load(Relaxed))),
            };
            values[v as usize].store(value, Relaxed);
            poller.tick()
        })
    };
    let mut poller = budget.poller();
    for layer in layers {
        match parallel::threads_for(STEPS_PER_VERTEX * layer.len(), budget) {
            1 => label(layer, &mut poller)?,
            threads => {
                let shares = layer.chunks(layer.len().div_ceil(threads));
                parallel::map::<_, _, Result<()>>(shares, |share| {
                    label(share, &mut budget.poller())
                })?;
            }
        }
    }
    Ok(values.into_iter().map(AtomicU32::into_inner).collect())
}

/// Nearly every mex is found in one word.
#[inline]
fn mex(values: impl Iterator<Item = u32> + Clone) -> u32 {
    match values.clone().fold(0, |seen, value| seen | 1u64.unbounded_shl(value)) {
        u64::MAX => Mex::of(values.map(|value| Nimber(value.into()))).get() as u32,
        seen => seen.trailing_ones(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engines::label::Remoteness;
    use crate::graph::testing::{digraph, digraphs};

    fn values(digraph: &Digraph, play: Play) -> VertexValues {
        VertexValues::of(digraph, play, &Budget::new()).unwrap()
    }

    /// The labelling of Smith and Fraenkel, one vertex at a time.
    fn by_definition(digraph: &Digraph) -> Vec<Option<Nimber>> {
        let mut finite = vec![None; digraph.vertex_count()];
        let mut unlabelled: Vec<_> = digraph.vertices().collect();
        for i in (0..=digraph.vertex_count() as u64).map(Nimber) {
            let reaches = |finite: &[Option<Nimber>], v| {
                digraph.successors(v).iter().any(|&w| finite[w as usize] == Some(i))
            };
            while let Some(at) = unlabelled.iter().position(|&u| {
                let harmless = |&w: &Vertex| finite[w as usize].is_some() || reaches(&finite, w);
                !reaches(&finite, u) && digraph.successors(u).iter().all(harmless)
            }) {
                finite[unlabelled.remove(at) as usize] = Some(i);
            }
            unlabelled.retain(|&u| reaches(&finite, u));
        }
        finite
    }

    /// The most moves from `v`, counting no further than `cap`.
    fn longest(digraph: &Digraph, v: Vertex, cap: usize) -> usize {
        let mut reached = vec![v];
        let step = |_: &usize| {
            reached = reached.iter().flat_map(|&v| digraph.successors(v)).copied().collect();
            reached.sort_unstable();
            reached.dedup();
            !reached.is_empty()
        };
        (0..cap).take_while(step).count()
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(400))]

        #[test]
        fn values_follow_the_definition(graph in digraphs(14)) {
            let (values, n) = (values(&graph, Play::Normal), graph.vertex_count());
            let found: Vec<_> = graph.vertices().map(|v| values.finite(v)).collect();
            prop_assert_eq!(found, by_definition(&graph));
            prop_assert!(graph.vertices().all(|v| values.is_endless(v) == (longest(&graph, v, n) == n)));
            let most = graph.vertices().map(|v| longest(&graph, v, n)).max().filter(|&most| most < n);
            prop_assert_eq!(values.longest_game().map(|moves| moves as usize), most);
        }

        #[test]
        fn misere_play_adds_one_move_to_each_end(graph in digraphs(12)) {
            let dead = graph.vertex_count() as Vertex;
            let ends = graph.vertices().filter(|&v| graph.successors(v).is_empty());
            let arcs: Vec<_> = graph.arcs().chain(ends.map(|v| (v, dead))).collect();
            let plain = by_definition(&digraph(dead as usize + 1, &arcs));
            let values = values(&graph, Play::Misere);
            prop_assert!(graph.vertices().all(|v| values.finite(v) == plain[v as usize]));
        }

        #[test]
        fn values_add_as_two_tokens_play(graph in digraphs(7)) {
            let n = graph.vertex_count() as Vertex;
            let both = |(a, b)| (0..n).flat_map(move |c| [(a * n + c, b * n + c), (c * n + a, c * n + b)]);
            let product = digraph((n * n) as usize, &graph.arcs().flat_map(both).collect::<Vec<_>>());
            let played = Remoteness::of(&product, Play::Normal, &Budget::new()).unwrap();
            let values = values(&graph, Play::Normal);
            for pair in product.vertices() {
                let sum = values.value(&graph, pair / n) + values.value(&graph, pair % n);
                prop_assert_eq!(sum.outcome(), played.outcome(pair));
            }
        }

        #[test]
        fn counters_make_progress_and_ignore_numbering(graph in digraphs(14)) {
            let last = graph.vertex_count() as Vertex - 1;
            let mut mirrored: Vec<_> = graph.arcs().map(|(a, b)| (last - a, last - b)).collect();
            mirrored.reverse();
            let mirrored = values(&digraph(graph.vertex_count(), &mirrored), Play::Normal);
            let values = values(&graph, Play::Normal);
            for u in graph.vertices().filter(|&u| values.is_endless(u)) {
                let Some(own) = values.finite(u) else { continue };
                prop_assert_eq!(values.counter(u), mirrored.counter(last - u));
                let earlier = |v| values.counter(v) < values.counter(u);
                let lesser = |v| values.finite(v).is_some_and(|value| value < own);
                prop_assert!(graph.vertices().filter(|&v| lesser(v)).all(earlier));
                for &option in graph.successors(u).iter().filter(|&&option| !lesser(option)) {
                    let mut replies = graph.successors(option).iter();
                    prop_assert!(replies.any(|&v| values.finite(v) == Some(own) && earlier(v)));
                }
            }
        }
    }

    #[test]
    fn large_values_are_found_with_and_without_a_cycle_below() {
        let mut arcs: Vec<_> = (0..150).flat_map(|v| (0..v).map(move |less| (v, less))).collect();
        for _ in 0..2 {
            let values = values(&digraph(151, &arcs), Play::Normal);
            assert!((0..150).all(|v| values.finite(v) == Some(Nimber(v.into()))));
            arcs.extend([(0, 1), (1, 150)]);
        }
    }

    #[test]
    fn threads_share_a_wide_layer() {
        const WIDTH: u32 = 10_000;
        let below = |v: Vertex| (v % WIDTH..v).step_by(WIDTH as usize).map(move |less| (v, less));
        let heaps =
            digraph(3 * WIDTH as usize, &(0..3 * WIDTH).flat_map(below).collect::<Vec<_>>());
        let budget = Budget::new().with_threads(2.try_into().unwrap());
        let values = VertexValues::of(&heaps, Play::Normal, &budget).unwrap();
        assert!(heaps.vertices().all(|v| values.finite(v) == Some(Nimber((v / WIDTH).into()))));
    }

    #[test]
    fn a_deep_chain_needs_no_deep_stack() {
        let mut arcs: Vec<_> = (0..100_000).map(|v| (v + 1, v)).collect();
        assert_eq!(values(&digraph(100_001, &arcs), Play::Normal).longest_game(), Some(100_000));
        arcs.push((1, 2));
        let values = values(&digraph(100_001, &arcs), Play::Normal);
        assert_eq!((values.finite(100_000), values.longest_game()), (Some(Nimber(0)), None));
    }
}
