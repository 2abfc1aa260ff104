//! Node Kayles and Arc Kayles. A graph that falls apart becomes a sum of its components.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::arena::{Arena, tuple};
use super::bit_set::{BitSet, BitSets};
use super::board::{Rectangle, Shape};
use super::call::Parameter::{self, Items, Required};
use super::{Call, Entry, Signature};
use crate::base::{Engine, Game, Options, Play, Result, Walk};
use crate::engines::label::MemoSearch;
use crate::engines::misere::Reduce;
use crate::engines::search::{GameBoard, PrunedSearch, RegionReducer, Removal, VertexGame};
use crate::graph::{Graph, Permutation, automorphisms};
use crate::position::{MisereClass, Position, Ruleset, Term};

const STATE: &[Parameter] = &[Required("G"), Items("removed")];

pub(super) const NODE_KAYLES: Entry = Entry {
    signature: Signature { name: "node_kayles", state: STATE, rules: &[] },
    summary: "delete a vertex of the graph `G` with its neighbours",
    example: "node_kayles(graph([(1, 2), (2, 3), (3, 4), (4, 5), (5, 6), (2, 7), (7, 4)]))",
    build: |call| build(call, Removal::Neighbourhood),
};

pub(super) const ARC_KAYLES: Entry = Entry {
    signature: Signature { name: "arc_kayles", state: STATE, rules: &[] },
    summary: "delete an edge of the graph `G` with both its ends",
    example: "arc_kayles(graph([(1, 2), (2, 3), (3, 4), (4, 5), (5, 6), (2, 7), (7, 4)]))",
    build: |call| build(call, Removal::Edge),
};

fn build(call: &Call<'_>, removal: Removal) -> Result<Term> {
    let arena = Arena::to_search(call)?;
    let left =
        BitSet::of(arena.order(), 0..arena.order()).without(arena.vertices(call, "removed")?);
    let mut neighbours = vec![Vec::new(); arena.order()];
    for (a, b) in arena.0.digraph().arcs().filter(|(a, b)| a != b) {
        neighbours[a as usize].push(b as usize);
        neighbours[b as usize].push(a as usize);
    }
    for list in &mut neighbours {
        list.sort_unstable();
        list.dedup();
    }
    let (grid, symmetries) = (as_grid(&neighbours), OnceLock::new());
    Ok(Term::Position(Position::of(
        GraphKayles { removal, arena, neighbours, grid, symmetries },
        left,
    )))
}

/// The rectangle, if the graph is a grid that is numbered row by row.
fn as_grid(neighbours: &[Vec<usize>]) -> Option<Rectangle> {
    let order = neighbours.len();
    let widths = (1..=order).rev().filter(|&cols| order.is_multiple_of(cols));
    widths.map(|cols| Rectangle { rows: order / cols, cols }).find(|rectangle| {
        (0..order).all(|vertex| rectangle.neighbours(vertex).eq(neighbours[vertex].iter().copied()))
    })
}

struct GraphKayles {
    removal: Removal,
    arena: Arena,
    /// Ascending, whichever way the arcs go, and without loops.
    neighbours: Vec<Vec<usize>>,
    grid: Option<Rectangle>,
    symmetries: OnceLock<Symmetries>,
}

struct Symmetries {
    all: Vec<Permutation>,
    /// For each vertex, the least that it can be taken to, and the symmetries that do so.
    lowest: Vec<(usize, Vec<usize>)>,
}

impl Symmetries {
    fn new(all: Vec<Permutation>, order: usize) -> Self {
        let lowest = |v: usize| {
            let least = all.iter().map(|image| image[v]).min().unwrap_or(v);
            (least, (0..all.len()).filter(|&index| all[index][v] == least).collect())
        };
        Self { lowest: (0..order).map(lowest).collect(), all }
    }
}

/// The two ends of the edge that is deleted, or the vertex that is deleted, twice.
type Choice = [usize; 2];

impl GraphKayles {
    fn adjacent(&self, vertex: usize) -> impl Iterator<Item = usize> {
        self.neighbours[vertex].iter().copied()
    }

    fn each_choice<E>(
        &self,
        left: &BitSet,
        mut visit: impl FnMut(Choice) -> Result<(), E>,
    ) -> Result<(), E> {
        left.iter().try_for_each(|a| match self.removal {
            Removal::Neighbourhood => visit([a, a]),
            Removal::Edge => self
                .adjacent(a)
                .filter(|&b| b > a && left.contains(b))
                .try_for_each(|b| visit([a, b])),
        })
    }

    /// The components that still have a move.
    fn after(&self, left: &BitSet, [a, b]: Choice) -> BitSets {
        let (rest, fewest) = match self.removal {
            Removal::Neighbourhood => (left.without(self.adjacent(a).chain([a])), 1),
            Removal::Edge => (left.without([a, b]), 2),
        };
        rest.split(fewest, |vertex| self.adjacent(vertex))
    }

    /// Each is checked here, because the proof checker relies on them and must not trust a search.
    fn symmetries(&self) -> &Symmetries {
        let order = self.arena.order();
        let is_automorphism = |image: &Permutation| {
            let keeps_edges = |a: usize| {
                self.adjacent(a).all(|b| self.neighbours[image[a]].binary_search(&image[b]).is_ok())
            };
            BitSet::of(order, image.iter().copied()).len() == order && (0..order).all(keeps_edges)
        };
        let checked = || automorphisms(&self.neighbours).into_iter().filter(is_automorphism);
        self.symmetries.get_or_init(|| Symmetries::new(checked().collect(), order))
    }
}

impl PartialEq for GraphKayles {
    fn eq(&self, other: &Self) -> bool {
        self.removal == other.removal && self.arena == other.arena
    }
}

impl Eq for GraphKayles {}

impl Hash for GraphKayles {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.removal, &self.arena).hash(hasher);
    }
}

impl Game for GraphKayles {
    type State = BitSet;

    fn options(&self, left: &BitSet, options: &mut impl Options<BitSet>) -> Walk {
        self.each_choice(left, |choice| options.sum(&self.after(left, choice)))
    }

    fn write(&self, left: &BitSet, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entry = if self.removal == Removal::Edge { ARC_KAYLES } else { NODE_KAYLES };
        write!(f, "{}({}", entry.signature.name, self.arena)?;
        if left.len() < self.arena.order() {
            let removed = (0..self.arena.order()).filter(|&vertex| !left.contains(vertex));
            write!(f, ", removed={}", tuple(removed.map(|vertex| self.arena.literal(vertex))))?;
        }
        f.write_str(")")
    }

    fn label(&self, from: &BitSet, to: &[BitSet]) -> Option<String> {
        let stop_if_played =
            |choice| if self.after(from, choice)[..] == *to { Err(choice) } else { Ok(()) };
        let [a, b] = self.each_choice(from, stop_if_played).err()?.map(|end| self.arena.name(end));
        Some(match self.removal {
            Removal::Neighbourhood => format!("delete {a} and its neighbours"),
            Removal::Edge => format!("delete {a} and {b}"),
        })
    }
}

impl VertexGame for GraphKayles {
    fn game_board(&self, _: &BitSet) -> GameBoard<'_> {
        match self.grid.map(Rectangle::grid).filter(|grid| grid.span() <= GameBoard::MAX_BITS) {
            Some(grid) => GameBoard::Grid(grid, self.removal),
            None => GameBoard::Graph(&self.neighbours, self.removal),
        }
    }

    fn vertices(&self, left: &BitSet) -> impl Iterator<Item = usize> {
        left.iter()
    }
}

impl Ruleset for GraphKayles {
    fn always_ends(&self) -> bool {
        true
    }

    fn graph(&self) -> Option<Arc<Graph>> {
        Some(self.arena.0.clone())
    }

    fn engine(self: Arc<Self>, play: Play) -> Box<dyn Engine<BitSet>> {
        match play {
            Play::Normal => Box::new(PrunedSearch::new(self, play)),
            Play::Misere => Box::new(MemoSearch::new(self, play)),
        }
    }

    fn is_paired(&self, left: &BitSet) -> bool {
        let pairs_off = |image: &Permutation| left.is_paired_by(|v| image[v], |v| self.adjacent(v));
        match self.grid {
            Some(rectangle) => rectangle.is_paired_by_half_turn(left),
            None => self.symmetries().all.iter().any(pairs_off),
        }
    }

    fn misere_class(&self) -> MisereClass {
        MisereClass::Splitting
    }

    fn reducer(self: Arc<Self>) -> Box<dyn Reduce<BitSet>> {
        Box::new(RegionReducer::new(self))
    }

    fn canonical(&self, left: &BitSet) -> Option<BitSet> {
        if let Some(rectangle) = self.grid {
            return Some(Shape::new(left, rectangle).least_image(rectangle));
        }
        // It is enough to try the symmetries that lower a vertex of the least degree the most.
        let Symmetries { all, lowest } = self.symmetries();
        let rank = |v| (self.adjacent(v).filter(|&next| left.contains(next)).count(), lowest[v].0);
        let ranks: Vec<_> = left.iter().map(|v| (rank(v), v)).collect();
        let (least, _) = *ranks.iter().min()?;
        let tried =
            ranks.iter().filter(|(rank, _)| *rank == least).flat_map(|&(_, v)| &lowest[v].1);
        tried
            .map(|&index| BitSet::of(lowest.len(), ranks.iter().map(|&(_, v)| all[index][v])))
            .min()
    }

    fn board(&self, left: &BitSet) -> Option<String> {
        const LARGEST_DRAWN: usize = 36;
        let rectangle =
            self.grid.filter(|rectangle| rectangle.rows.max(rectangle.cols) <= LARGEST_DRAWN)?;
        let width = (0..rectangle.area()).map(|vertex| self.arena.name(vertex).len()).max()?;
        let shown = |vertex| {
            let name = if left.contains(vertex) { self.arena.name(vertex) } else { ".".into() };
            format!("{:>width$}", crate::base::error::printable(&name))
        };
        let line = |row| {
            (0..rectangle.cols)
                .map(|col| shown(row * rectangle.cols + col))
                .collect::<Vec<_>>()
                .join(" ")
        };
        Some((0..rectangle.rows).map(line).collect::<Vec<_>>().join("\n"))
    }
}
