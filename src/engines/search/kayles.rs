//! The moves of Node Kayles, and of Arc Kayles, which on a grid is Cram.
//!
//! What each move leaves is first listed whole. The list is then simplified, split and keyed `L`
//! entries at a time, and whatever splits off joins its end.

use std::convert::Infallible;
use std::marker::PhantomData;

use super::bits::{Bits, Layers};
use super::geometry::Geometry;
use super::lanes::{Lanes, widest};
use super::space::{Piece, Space, Sums};
use crate::base::budget::Poller;
use crate::base::error::Result;

/// A game whose moves delete vertices of a graph.
pub(super) trait Deletion<const N: usize, const M: usize>: Send + Sync {
    /// Visits what each move leaves.
    fn each_move(graph: &impl Geometry<N>, part: Layers<N, M>, visit: impl FnMut(Layers<N, M>));

    /// The same game with fewer vertices, in which a vertex on its own is a game of one move.
    fn simplified<const L: usize>(
        graph: &impl Geometry<N>,
        part: Layers<N, M, L>,
    ) -> Layers<N, M, L>;
}

/// A part is a set of vertices.
pub(super) struct NodeKayles;

impl<const N: usize> Deletion<N, 1> for NodeKayles {
    #[inline(always)]
    fn each_move(
        graph: &impl Geometry<N>,
        Layers([vertices]): Layers<N, 1>,
        mut visit: impl FnMut(Layers<N, 1>),
    ) {
        vertices.for_each(
            #[inline(always)]
            |chosen| {
                let chosen = Bits::one(chosen);
                visit(Layers([vertices - chosen - graph.around(chosen)]));
            },
        );
    }

    #[inline(always)]
    fn simplified<const L: usize>(_: &impl Geometry<N>, part: Layers<N, 1, L>) -> Layers<N, 1, L> {
        part
    }
}

/// A part is a set of vertices, and those of them that have a loop, which can be deleted alone.
///
/// Deleting the edge to a leaf takes nothing else that matters, so all the leaves of a vertex are
/// one loop. Parts that differ only in how many leaves they have, or where these point, are equal.
pub(super) struct ArcKayles;

impl<const N: usize> Deletion<N, 2> for ArcKayles {
    #[inline(always)]
    fn each_move(
        graph: &impl Geometry<N>,
        part: Layers<N, 2>,
        mut visit: impl FnMut(Layers<N, 2>),
    ) {
        let Layers([vertices, loops]) = part;
        graph.each_edge(
            vertices,
            #[inline(always)]
            |ends| visit(part.map(|layer| layer - ends)),
        );
        loops.for_each(
            #[inline(always)]
            |end| visit(part.map(|layer| layer - Bits::one(end))),
        );
    }

    #[inline(always)]
    fn simplified<const L: usize>(
        graph: &impl Geometry<N>,
        Layers([vertices, loops]): Layers<N, 2, L>,
    ) -> Layers<N, 2, L> {
        let [once, twice] = graph.around_once_and_twice(vertices);
        let playable = vertices & (once | loops);
        let ends = playable - twice - loops;
        // Where two ends are joined, neither hangs from the other.
        let leaves = ends - graph.around(ends);
        let core = playable - leaves;
        Layers([core, (loops | graph.around(leaves)) & core])
    }
}

/// A game of deletion on a graph, with `L` options made side by side.
pub(super) struct Kayles<D, G, const L: usize> {
    deletion: PhantomData<D>,
    graph: G,
}

impl<D, G, const L: usize> Kayles<D, G, L> {
    pub fn new(graph: G) -> Self {
        Self { deletion: PhantomData, graph }
    }

    /// Replaces each piece of `sums` by the keys of its components.
    #[inline(always)]
    fn split<const N: usize, const M: usize, const WIDTH: usize, E>(
        &self,
        sums: &mut Sums<Layers<N, M>>,
        mut tick: impl FnMut() -> Result<(), E>,
    ) -> Result<(), E>
    where
        D: Deletion<N, M>,
        G: Geometry<N>,
    {
        let (mut read, mut written) = (0, 0);
        while read < sums.pieces.len() {
            // Only on a large graph can one part take long.
            if N > 3 {
                tick()?;
            }
            let count = WIDTH.min(sums.pieces.len() - read);
            let mut batch = Layers::<N, M, WIDTH>::EMPTY;
            for lane in 0..WIDTH {
                batch.set_lane(lane, sums.pieces[read + lane.min(count - 1)].key);
            }
            let Cut { lone, key, size, rest } = self.cut(batch);
            for lane in 0..count {
                let sum = sums.pieces[read + lane].sum;
                sums.heaps[sum as usize] ^= lone.0[lane] as u32 % 2;
                sums.pieces[written] = Piece::new(key.lane(lane), sum, size.0[lane] as u32);
                written += usize::from(size.0[lane] > 0);
                // Whether there is a rest cannot be predicted, so this does not branch on it.
                let (rest, length) = (rest.lane(lane), sums.pieces.len());
                sums.pieces.push(Piece::new(rest, sum, 0));
                sums.pieces.truncate(length + usize::from(!rest.0[0].is_empty()));
            }
            read += count;
        }
        sums.pieces.truncate(written);
        Ok(())
    }

    #[inline(always)]
    fn cut<const N: usize, const M: usize, const WIDTH: usize>(
        &self,
        batch: Layers<N, M, WIDTH>,
    ) -> Cut<N, M, WIDTH>
    where
        D: Deletion<N, M>,
        G: Geometry<N>,
    {
        let graph = &self.graph;
        let whole = D::simplified(graph, batch);
        let joined = whole.0[0] & graph.around(whole.0[0]);
        let component = graph.first_component(joined);
        let part = whole.map(
            #[inline(always)]
            |layer| layer & component,
        );
        Cut {
            lone: (whole.0[0] - joined).lens(),
            key: graph.key(part),
            size: part.0[M - 1].lens() + graph.edge_counts(component),
            rest: whole.map(
                #[inline(always)]
                |layer| layer & (joined - component),
            ),
        }
    }
}

/// Positions with one component cut off each.
struct Cut<const N: usize, const M: usize, const L: usize> {
    /// How many vertices stood alone.
    lone: Lanes<L>,
    key: Layers<N, M, L>,
    /// The edges, and the loops or in Node Kayles the vertices. It is 0 if there was no component.
    size: Lanes<L>,
    rest: Layers<N, M, L>,
}

impl<D, G, const N: usize, const M: usize, const L: usize> Space<N, M> for Kayles<D, G, L>
where
    D: Deletion<N, M>,
    G: Geometry<N>,
{
    fn enter(&self, vertices: &[usize], sums: &mut Sums<Layers<N, M>>) {
        let mut whole = Layers::EMPTY;
        whole.0[0] = Bits::of(vertices.iter().copied());
        sums.add(0, [(whole, 0)]);
        let Ok(()) = self.split::<N, M, 1, Infallible>(sums, || Ok(()));
    }

    fn options(
        &self,
        key: Layers<N, M>,
        sums: &mut Sums<Layers<N, M>>,
        poller: &mut Poller,
    ) -> Result<()> {
        let mut result = Ok(());
        widest::<L>(
            #[inline(always)]
            || {
                D::each_move(
                    &self.graph,
                    self.graph.part(key),
                    #[inline(always)]
                    |left| sums.add(0, [(left, 0)]),
                );
                result = self.split::<N, M, L, _>(sums, || poller.tick());
            },
        );
        result
    }

    fn is_paired(&self, part: Layers<N, M>) -> bool {
        self.graph.is_paired(part)
    }
}
