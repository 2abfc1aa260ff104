//! The engine for a game that is given as a graph: it labels all of it, once.

use std::sync::Arc;

use super::{Remoteness, VertexValues};
use crate::base::engine::{ProgressRank, VisitRanked};
use crate::base::{Budget, Engine, Length, Nimber, Play, Result, Value, Visit, Walk};
use crate::graph::{Graph, Vertex};

pub(crate) struct WholeGraph {
    graph: Arc<Graph>,
    play: Play,
    values: Option<VertexValues>,
    remoteness: Option<Remoteness>,
}

impl WholeGraph {
    pub fn new(graph: Arc<Graph>, play: Play) -> Self {
        Self { graph, play, values: None, remoteness: None }
    }

    fn values(&mut self, budget: &Budget) -> Result<&VertexValues> {
        Ok(match &mut self.values {
            Some(values) => values,
            none => none.insert(VertexValues::of(self.graph.digraph(), self.play, budget)?),
        })
    }
}

impl Engine<Vertex> for WholeGraph {
    fn method(&self) -> String {
        format!("labelling of all {} vertices", self.graph.digraph().vertex_count())
    }

    fn value(&mut self, &vertex: &Vertex, budget: &Budget) -> Result<Value> {
        let graph = self.graph.clone();
        Ok(self.values(budget)?.value(graph.digraph(), vertex))
    }

    fn options_worth(
        &mut self,
        vertex: &Vertex,
        target: Nimber,
        budget: &Budget,
        visit: Visit<'_, Vertex>,
    ) -> Walk {
        self.ranked_options(vertex, target, budget, &mut |parts, _| visit(parts))
    }

    fn ranked_options(
        &mut self,
        &vertex: &Vertex,
        target: Nimber,
        budget: &Budget,
        visit: VisitRanked<'_, Vertex>,
    ) -> Walk {
        let graph = self.graph.clone();
        let values = self.values(budget)?;
        let before = values.finite(vertex).map_or(0, |_| values.counter(vertex));
        let rank = |next| match values.counter(next) {
            0 => ProgressRank::IRREVERSIBLE,
            after => ProgressRank::reversible(0, before, after),
        };
        let options = graph.digraph().successors(vertex).iter();
        options
            .filter(|&&next| values.finite(next) == Some(target))
            .try_for_each(|&next| visit(&[next], rank(next)))
    }

    fn is_endless(&self, &vertex: &Vertex) -> bool {
        self.values.as_ref().is_some_and(|values| values.is_endless(vertex))
    }

    fn remoteness(&mut self, &vertex: &Vertex, budget: &Budget) -> Result<Option<Length>> {
        let remoteness = match &mut self.remoteness {
            Some(remoteness) => remoteness,
            none => none.insert(Remoteness::of(self.graph.digraph(), self.play, budget)?),
        };
        Ok(Some(remoteness.get(vertex).into()))
    }
}
