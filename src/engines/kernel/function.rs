//! Grundy functions: labellings in which each value is the mex of those of the successors.
//!
//! They are the kernels of the digraph played beside a Nim heap, where `(v, i)` is a member just if
//! `v` has the value `i`. A vertex whose generalised Sprague-Grundy value is finite has that value
//! in every function, so only the others are multiplied out.

use std::ops::Range;

use num_bigint::BigUint;

use super::{Kernels, Obstacle, Solutions, Visit};
use crate::base::{Budget, Error, Mex, Nimber, Play, Result};
use crate::engines::label::VertexValues;
use crate::graph::{Digraph, Vertex};

/// The Grundy functions of a digraph. In misère play a vertex with no move has the value 1.
pub(crate) struct Functions<'a> {
    digraph: &'a Digraph,
    play: Play,
    values: VertexValues,
    /// The vertices of `product`: each value that each unsettled vertex may have, ascending.
    choices: Vec<(Vertex, u32)>,
    product: Digraph,
}

impl<'a> Functions<'a> {
    pub fn new(digraph: &'a Digraph, play: Play, budget: &Budget) -> Result<Self> {
        let values = VertexValues::of(digraph, play, budget)?;
        let choices = choices(digraph, &values, budget)?;
        let product = product(digraph, &choices, budget)?;
        Ok(Self { digraph, play, values, choices, product })
    }

    fn kernels(&self, budget: &Budget) -> Result<Kernels<'_>> {
        Kernels::new(&self.product, Play::Normal, budget)
    }

    /// The function that a kernel of the product stands for, checked against the definition.
    fn function(&self, kernel: &[Vertex]) -> Vec<u32> {
        let settled = |v| self.values.finite(v).map_or(u32::MAX, |value| value.get() as u32);
        let mut function: Vec<_> = self.digraph.vertices().map(settled).collect();
        for (v, value) in kernel.iter().map(|&member| self.choices[member as usize]) {
            function[v as usize] = value;
        }
        let at = |v: &Vertex| Nimber(function[*v as usize].into());
        let is_right = |v| match self.digraph.successors(v) {
            [] => at(&v) == self.play.end_value(),
            options => at(&v) == Mex::of(options.iter().map(at)),
        };
        assert!(self.digraph.vertices().all(is_right), "what was found is no Grundy function");
        function
    }
}

impl Solutions for Functions<'_> {
    fn find(&self, budget: &Budget) -> Result<Option<Vec<u32>>> {
        Ok(self.kernels(budget)?.find(budget)?.map(|kernel| self.function(&kernel)))
    }

    fn for_each(&self, budget: &Budget, visit: Visit<'_>) -> Result<()> {
        self.kernels(budget)?.for_each(budget, &mut |kernel| visit(&self.function(kernel)))
    }

    fn count(&self, budget: &Budget) -> Result<BigUint> {
        self.kernels(budget)?.count(budget)
    }

    /// No arc of the product raises the heap, so each of its cycles is one of the digraph.
    fn obstacle(&self, budget: &Budget) -> Result<Option<Obstacle>> {
        let vertex = |choice: Vertex| self.choices[choice as usize].0;
        let within = Obstacle::of(&self.product, Play::Normal, budget)?;
        within.map(|obstacle| obstacle.mapped(vertex, self.digraph, budget)).transpose()
    }

    fn is_endless(&self) -> bool {
        self.values.longest_game().is_none()
    }
}

/// The values that each unsettled vertex may have: those that no settled successor has, up to the
/// greatest mex that the others could bring about.
fn choices(
    digraph: &Digraph,
    values: &VertexValues,
    budget: &Budget,
) -> Result<Vec<(Vertex, u32)>> {
    /// Each pass lowers the bounds by what the last one found, as at the centre of a star.
    const PASSES: usize = 3;
    let mut bounds: Vec<_> =
        digraph.vertices().map(|v| digraph.successors(v).len() as u32).collect();
    let (mut choices, mut taken, mut reaches) = (Vec::new(), Vec::new(), Vec::new());
    let mut poller = budget.poller();
    for _ in 0..PASSES {
        choices.clear();
        for v in digraph.vertices().filter(|&v| values.finite(v).is_none()) {
            taken.clear();
            reaches.clear();
            for &to in digraph.successors(v) {
                match values.finite(to) {
                    Some(value) => taken.push(value.get() as u32),
                    None => reaches.push(bounds[to as usize]),
                }
            }
            taken.sort_unstable();
            reaches.sort_unstable();
            let mut unused = reaches.iter();
            for value in (0..).filter(|value| taken.binary_search(value).is_err()) {
                choices.push((v, value));
                bounds[v as usize] = value;
                if !unused.any(|&reach| reach >= value) {
                    break;
                }
            }
            poller.tick()?;
        }
    }
    Ok(choices)
}

/// A move lowers the value at one vertex, or carries it along an arc.
fn product(digraph: &Digraph, choices: &[(Vertex, u32)], budget: &Budget) -> Result<Digraph> {
    if Vertex::try_from(choices.len()).is_err() {
        return Err(Error::too_large("the vertices have more than 2^32 possible values in all"));
    }
    let mut starts = vec![0; digraph.vertex_count() + 1];
    choices.iter().for_each(|&(v, _)| starts[v as usize + 1] += 1);
    (1..starts.len()).for_each(|v| starts[v] += starts[v - 1]);
    let of = |v: Vertex| -> Range<usize> { starts[v as usize]..starts[v as usize + 1] };
    let rows = choices.iter().enumerate().map(|(own, &(v, value))| {
        let carried = digraph.successors(v).iter().filter_map(move |&to| {
            Some(of(to).start + choices[of(to)].binary_search(&(to, value)).ok()?)
        });
        (of(v).start..own).chain(carried).map(|choice| choice as Vertex)
    });
    Digraph::from_distinct(rows, budget)
}
