//! Standard families of graphs. Their vertices are numbered from 0, and boards row by row.

use super::builder::Links;
use super::digraph::check_size;
use super::names::Names;
use super::{Graph, Vertex};
use crate::base::{Budget, Result};

impl Graph {
    pub fn path(n: u64, directed: bool, budget: &Budget) -> Result<Self> {
        numbered(n, n, (1..n).map(|v| (v - 1, v)), directed, budget)
    }

    pub fn cycle(n: u64, directed: bool, budget: &Budget) -> Result<Self> {
        numbered(n, n, (0..n).map(|v| (v, (v + 1) % n)), directed, budget)
    }

    pub fn grid(rows: u64, cols: u64, budget: &Budget) -> Result<Self> {
        let cells = rows.saturating_mul(cols);
        let right = (0..cells).filter(|v| (v + 1) % cols != 0).map(|v| (v, v + 1));
        let down = (cols..cells).map(|v| (v - cols, v));
        numbered(cells, cells.saturating_mul(2), right.chain(down), false, budget)
    }

    /// The generalised Petersen graph: an outer cycle `0..n`, a spoke from `v` to `n + v`, and
    /// inner vertices joined `k` apart, where `0 < k < n`.
    pub fn petersen(n: u64, k: u64, budget: &Budget) -> Result<Self> {
        let outer = (0..n).flat_map(|v| [(v, (v + 1) % n), (v, n + v)]);
        // Half way round, both ends would give the same edge.
        let chords = if n - k == k { k } else { n };
        let inner = (0..chords).map(|v| (n + v, n + (v + k) % n));
        numbered(n.saturating_mul(2), n.saturating_mul(3), outer.chain(inner), false, budget)
    }

    /// The squares of an `n` by `n` board, joined where a queen can move.
    pub fn queens(n: u64, budget: &Budget) -> Result<Self> {
        let squares = n.saturating_mul(n);
        let lines = |v: u64| {
            let (row, col) = (v / n, v % n);
            let (right, down) = (n - 1 - col, n - 1 - row);
            let rays = [(1, right), (n - 1, down.min(col)), (n, down), (n + 1, down.min(right))];
            rays.into_iter().flat_map(move |(step, far)| (1..=far).map(move |i| (v, v + i * step)))
        };
        let edges = squares.saturating_mul(n).saturating_mul(5) / 3;
        numbered(squares, edges, (0..squares).flat_map(lines), false, budget)
    }
}

/// The graph on `0..vertices` with `pairs`, of which there are at most `most`.
fn numbered(
    vertices: u64,
    most: u64,
    pairs: impl Iterator<Item = (u64, u64)>,
    directed: bool,
    budget: &Budget,
) -> Result<Graph> {
    let size = |count: u64| usize::try_from(count).unwrap_or(usize::MAX);
    let arcs = size(most).saturating_mul(if directed { 1 } else { 2 });
    check_size(size(vertices), "vertices")?;
    check_size(arcs, "arcs")?;
    budget.claim::<[Vertex; 4]>(arcs)?;
    let mut links = Links::new(budget);
    for (from, to) in pairs {
        links.add(from as Vertex, to as Vertex, directed)?;
    }
    links.draft(Names::Range(0..vertices as u32)).finish(budget)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::ErrorKind;

    #[test]
    fn each_family_has_the_edges_of_its_definition() {
        let budget = &Budget::new();
        let check = |graph: Result<Graph>, n: u32, joined: &dyn Fn(u32, u32) -> bool| {
            let pairs = (0..n).flat_map(|a| (a + 1..n).map(move |b| (a, b)));
            let graph = graph.unwrap();
            assert_eq!(graph.digraph().vertex_count(), n as usize);
            assert_eq!(graph.edges(), Vec::from_iter(pairs.filter(|&(a, b)| joined(a, b))));
        };
        let apart = |a: u32, b: u32, cols: u32| {
            ((a / cols).abs_diff(b / cols), (a % cols).abs_diff(b % cols))
        };
        check(Graph::path(5, false, budget), 5, &|a, b| b == a + 1);
        check(Graph::cycle(5, false, budget), 5, &|a, b| b == a + 1 || b == a + 4);
        check(Graph::grid(3, 4, budget), 12, &|a, b| matches!(apart(a, b, 4), (0, 1) | (1, 0)));
        check(Graph::grid(3, 0, budget), 0, &|_, _| false);
        check(Graph::queens(5, budget), 25, &|a, b| {
            let (rows, cols) = apart(a, b, 5);
            rows == 0 || cols == 0 || rows == cols
        });
        for k in [2, 3] {
            check(Graph::petersen(6, k.into(), budget), 12, &|a, b| match (a < 6, b < 6) {
                (true, true) => [1, 5].contains(&(b - a)),
                (true, false) => b == a + 6,
                _ => [k, 6 - k].contains(&(b - a)),
            });
        }
    }

    #[test]
    fn a_huge_one_is_refused_before_any_work() {
        let refusal = Graph::queens(1 << 40, &Budget::new()).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::TooLarge);
    }
}
