//! Sugiyama's method: layers from the end of play, an order with few crossings, then straight arcs.

use std::collections::{HashMap, VecDeque};

use crate::base::{Budget, Result};
use crate::graph::{Digraph, Vertex};

const SWEEPS: usize = 12;
/// The room across a layer for an arc that passes through it.
const ARC_ROOM: f32 = 14.0;

/// A slot is a vertex, or after the vertices, a place where an arc crosses a layer.
pub(super) struct Layout {
    pub layer: Vec<usize>,
    /// The place of each slot across its layer.
    pub across: Vec<f32>,
    /// The slots between the ends of each arc.
    pub bends: HashMap<(Vertex, Vertex), Vec<usize>>,
    /// The slots of each layer, in order.
    pub rows: Vec<Vec<usize>>,
    links: Vec<Vec<usize>>,
    room: Vec<f32>,
}

impl Layout {
    /// `room` is what each vertex takes up across a layer.
    pub fn of(digraph: &Digraph, room: Vec<f32>, budget: &Budget) -> Result<Self> {
        let layer = layers(digraph, budget)?;
        let (links, rows) = (vec![Vec::new(); layer.len()], Vec::new());
        let mut layout =
            Self { layer, across: Vec::new(), bends: HashMap::new(), rows, links, room };
        digraph.arcs().for_each(|(from, to)| layout.link(from, to));
        layout.rows.resize(layout.layer.iter().max().map_or(0, |top| top + 1), Vec::new());
        for (slot, &layer) in layout.layer.iter().enumerate() {
            layout.rows[layer].push(slot);
        }
        layout.across = vec![0.0; layout.layer.len()];
        layout.order(budget)?;
        for _ in 0..4 * SWEEPS {
            (0..layout.rows.len()).for_each(|layer| layout.straighten(layer));
        }
        Ok(layout)
    }

    /// How far aside an arc goes between this layer and the one above.
    pub fn widest_swerve(&self, layer: usize) -> f32 {
        let swerves = self.rows[layer].iter().flat_map(|&slot| {
            let above = self.links[slot].iter().filter(move |&&other| self.layer[other] > layer);
            above.map(move |&other| (self.across[other] - self.across[slot]).abs())
        });
        swerves.fold(0.0, f32::max)
    }

    fn link(&mut self, from: Vertex, to: Vertex) {
        let (first, last) = (self.layer[from as usize], self.layer[to as usize]);
        let mut chain = vec![from as usize];
        for step in 1..first.abs_diff(last) {
            chain.push(self.layer.len());
            self.layer.push(if first < last { first + step } else { first - step });
            self.room.push(ARC_ROOM);
            self.links.push(Vec::new());
        }
        self.bends.insert((from, to), chain[1..].to_vec());
        chain.push(to as usize);
        for pair in chain.windows(2).filter(|_| first != last) {
            self.links[pair[0]].push(pair[1]);
            self.links[pair[1]].push(pair[0]);
        }
    }

    /// Sorts each layer by where its neighbours are, down and up in turn, and keeps the best.
    fn order(&mut self, budget: &Budget) -> Result<()> {
        let count = self.rows.len();
        (0..count).for_each(|layer| self.number(layer));
        let mut best = (self.crossings(), self.rows.clone());
        for sweep in 0..SWEEPS {
            budget.poll()?;
            for step in 1..count {
                let (layer, fixed) = if sweep % 2 == 0 {
                    (count - 1 - step, count - step)
                } else {
                    (step, step - 1)
                };
                let mut row = std::mem::take(&mut self.rows[layer]);
                let wish = |slot| self.wish(slot, |other| self.layer[other] == fixed);
                row.sort_by(|&a, &b| wish(a).total_cmp(&wish(b)));
                self.rows[layer] = row;
                self.number(layer);
            }
            best = best.min((self.crossings(), self.rows.clone()));
        }
        self.rows = best.1;
        (0..count).for_each(|layer| self.number(layer));
        Ok(())
    }

    fn number(&mut self, layer: usize) {
        let middle = self.rows[layer].len() as f32 / 2.0;
        for (index, &slot) in self.rows[layer].iter().enumerate() {
            self.across[slot] = index as f32 - middle;
        }
    }

    /// The mean place of some neighbours of a slot, or its own if there are none.
    fn wish(&self, slot: usize, counts: impl Fn(usize) -> bool) -> f32 {
        let others = self.links[slot].iter().filter(|&&other| counts(other));
        match others.fold((0.0, 0u16), |(sum, count), &it| (sum + self.across[it], count + 1)) {
            (_, 0) => self.across[slot],
            (sum, count) => sum / f32::from(count),
        }
    }

    fn crossings(&self) -> usize {
        let below = |row: &Vec<usize>| {
            let arcs =
                row.iter().flat_map(|&slot| self.links[slot].iter().map(move |&to| (slot, to)));
            let down = arcs.filter(|&(from, to)| self.layer[to] < self.layer[from]);
            let ends: Vec<_> =
                down.map(|(from, to)| (self.across[from], self.across[to])).collect();
            let crossed = |a: &(f32, f32)| ends.iter().filter(|b| a.0 < b.0 && a.1 > b.1).count();
            ends.iter().map(crossed).sum::<usize>()
        };
        self.rows.iter().map(below).sum()
    }

    /// Puts a layer's slots as near their neighbours as their order and their room allow. Slots
    /// that would overlap are pooled and move as one.
    fn straighten(&mut self, layer: usize) {
        let row = &self.rows[layer];
        let (mut packed, mut end) = (Vec::new(), 0.0);
        let mut pools = Vec::<(f32, usize)>::new();
        for &slot in row {
            let place = end + self.room[slot] / 2.0;
            end += self.room[slot];
            packed.push(place);
            let (mut shift, mut count) = (self.wish(slot, |_| true) - place, 1);
            while let Some((other, more)) = pools.pop_if(|pool| pool.0 > shift) {
                shift = (shift * count as f32 + other * more as f32) / (count + more) as f32;
                count += more;
            }
            pools.push((shift, count));
        }
        let shifts = pools.into_iter().flat_map(|(shift, count)| std::iter::repeat_n(shift, count));
        for ((&slot, place), shift) in row.iter().zip(packed).zip(shifts) {
            self.across[slot] = place + shift;
        }
    }
}

/// The longest way from each vertex to the end of play. Within a cycle it is the shortest way out.
fn layers(digraph: &Digraph, budget: &Budget) -> Result<Vec<usize>> {
    let (components, reversed) = (digraph.strong_components(budget)?, digraph.reversed(budget)?);
    let mut layer = vec![None; digraph.vertex_count()];
    for members in components.iter() {
        let above = |&v: &Vertex| {
            digraph
                .successors(v)
                .iter()
                .filter_map(|&to| layer[to as usize])
                .max()
                .map(|top| top + 1)
        };
        let floor = members.iter().filter_map(above).max().unwrap_or(0);
        let mut queue: VecDeque<_> =
            members.iter().copied().filter(|v| above(v).is_some()).collect();
        if queue.is_empty() {
            queue.extend(members.iter().max());
        }
        queue.iter().for_each(|&exit| layer[exit as usize] = Some(floor));
        while let Some(vertex) = queue.pop_front() {
            for &before in reversed.successors(vertex) {
                let is_inside = components.index_of(before) == components.index_of(vertex);
                if is_inside && layer[before as usize].is_none() {
                    layer[before as usize] = layer[vertex as usize].map(|below| below + 1);
                    queue.push_back(before);
                }
            }
        }
    }
    Ok(layer.into_iter().flatten().collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::graph::testing::digraphs;

    proptest! {
        #![proptest_config(crate::base::testing::seeded(100))]

        #[test]
        fn nothing_overlaps_and_only_a_cycle_leads_up(digraph in digraphs(9)) {
            let budget = Budget::new();
            let layout = Layout::of(&digraph, vec![40.0; digraph.vertex_count()], &budget).unwrap();
            for pair in layout.rows.iter().flat_map(|row| row.windows(2)) {
                let needed = (layout.room[pair[0]] + layout.room[pair[1]]) / 2.0;
                prop_assert!(layout.across[pair[1]] - layout.across[pair[0]] > needed - 0.01);
            }
            let components = digraph.strong_components(&budget).unwrap();
            for (from, to) in digraph.arcs() {
                let leads_down = layout.layer[from as usize] > layout.layer[to as usize];
                prop_assert!(leads_down || components.index_of(from) == components.index_of(to));
            }
        }
    }
}
