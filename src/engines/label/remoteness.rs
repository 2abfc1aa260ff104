//! Who wins from each vertex of a digraph and how soon, by retrograde analysis.

use crate::base::{Budget, Outcome, Play, Result};
use crate::graph::{Digraph, Vertex};

/// How many moves are left when the winner wins as fast as possible and the loser delays.
pub(crate) struct Remoteness {
    moves: Vec<u32>,
    play: Play,
}

const DRAWN: u32 = u32::MAX;

impl Remoteness {
    pub fn of(digraph: &Digraph, play: Play, budget: &Budget) -> Result<Self> {
        let reversed = digraph.reversed(budget)?;
        let count = digraph.vertex_count();
        budget.claim::<[u32; 3]>(count)?;
        let mut poller = budget.counting("positions", Some(count as u64));
        let mut labels = Self { moves: vec![DRAWN; count], play };
        // For an undecided vertex, the options not yet known to lose. For a decided one, 0.
        let mut open_options: Vec<_> =
            digraph.vertices().map(|v| digraph.successors(v).len() as u32).collect();
        let mut layer: Vec<_> =
            digraph.vertices().filter(|&v| open_options[v as usize] == 0).collect();
        layer.iter().for_each(|&end| labels.moves[end as usize] = 0);
        // Layers ascend, so a win is found by its nearest option and a loss by its farthest.
        let mut next = Vec::new();
        while let Some(&first) = layer.first() {
            let is_lost = labels.outcome(first) == Outcome::P;
            let moves = labels.moves[first as usize] + 1;
            for &v in reversed.fetching(&layer).flatten() {
                for &before in reversed.successors(v) {
                    let open_options = &mut open_options[before as usize];
                    if *open_options > 0 {
                        *open_options = if is_lost { 0 } else { *open_options - 1 };
                        if *open_options == 0 {
                            labels.moves[before as usize] = moves;
                            next.push(before);
                        }
                    }
                }
                poller.tick()?;
            }
            std::mem::swap(&mut layer, &mut next);
            next.clear();
        }
        Ok(labels)
    }

    /// The moves left from `v`, unless it is a draw.
    #[inline]
    pub fn get(&self, v: Vertex) -> Option<u32> {
        Some(self.moves[v as usize]).filter(|&moves| moves != DRAWN)
    }

    #[inline]
    pub fn outcome(&self, v: Vertex) -> Outcome {
        match self.get(v) {
            None => Outcome::D,
            Some(moves) if u64::from(moves % 2) == self.play.end_value().get() => Outcome::P,
            Some(_) => Outcome::N,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engines::label::VertexValues;
    use crate::graph::testing::digraphs;

    /// Looks one move further ahead at a time.
    fn by_lookahead(digraph: &Digraph, end: Outcome) -> Vec<(Outcome, Option<u32>)> {
        let mut known = vec![(Outcome::D, None); digraph.vertex_count()];
        for moves in digraph.vertices() {
            let look = |v: Vertex| {
                let options = || digraph.successors(v).iter().map(|&w| known[w as usize].0);
                match known[v as usize] {
                    (_, Some(_)) => known[v as usize],
                    _ if options().len() == 0 => (end, Some(0)),
                    _ if options().any(|option| option == Outcome::P) => (Outcome::N, Some(moves)),
                    _ if options().all(|option| option == Outcome::N) => (Outcome::P, Some(moves)),
                    undecided => undecided,
                }
            };
            known = digraph.vertices().map(look).collect();
        }
        known
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(300))]

        #[test]
        fn agrees_with_lookahead_and_with_values(digraph in digraphs(12)) {
            for (play, end) in [(Play::Normal, Outcome::P), (Play::Misere, Outcome::N)] {
                let found = Remoteness::of(&digraph, play, &Budget::new()).unwrap();
                let values = VertexValues::of(&digraph, play, &Budget::new()).unwrap();
                for (v, plain) in digraph.vertices().zip(by_lookahead(&digraph, end)) {
                    prop_assert_eq!((found.outcome(v), found.get(v)), plain);
                    prop_assert_eq!(values.value(&digraph, v).outcome(), plain.0);
                }
            }
        }
    }
}
