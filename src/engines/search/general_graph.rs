//! Any small graph, with parts that are equal up to its automorphisms merged.

use super::bit_graph::BitGraph;
use super::bits::{Bitboards, Bits};
use super::lanes::Lanes;
use crate::graph::{Permutation, automorphisms};

pub(super) struct GeneralGraph<const N: usize> {
    neighbours: Vec<Bits<N>>,
    symmetries: Vec<Permutation>,
    /// For each vertex, the least that a symmetry takes it to, and the symmetries that do so.
    orbits: Vec<(usize, Vec<usize>)>,
    /// Each symmetry that is its own inverse, with the vertices that it fixes or takes to a
    /// neighbour. It cannot pair a part that has one of those.
    involutions: Vec<(usize, Bits<N>)>,
}

impl<const N: usize> GeneralGraph<N> {
    pub fn new(lists: &[Vec<usize>]) -> Self {
        let neighbours: Vec<_> = lists.iter().map(|list| Bits::of(list.iter().copied())).collect();
        let (symmetries, vertices) = (automorphisms(lists), 0..lists.len());
        let orbit = |v: usize| {
            let least = symmetries.iter().map(|image| image[v]).min().unwrap_or(v);
            (least, (0..symmetries.len()).filter(|&index| symmetries[index][v] == least).collect())
        };
        let involution = |(index, image): (usize, &Permutation)| {
            let is_unpaired = |&v: &usize| image[v] == v || neighbours[v].contains(image[v]);
            let is_involution = vertices.clone().all(|v| image[image[v]] == v);
            is_involution.then(|| (index, Bits::of(vertices.clone().filter(is_unpaired))))
        };
        let involutions = symmetries.iter().enumerate().filter_map(involution).collect();
        Self { orbits: vertices.map(orbit).collect(), involutions, neighbours, symmetries }
    }

    #[inline(always)]
    fn image<const M: usize>(&self, part: Bitboards<N, M>, symmetry: usize) -> Bitboards<N, M> {
        let image = &self.symmetries[symmetry];
        part.map(
            #[inline(always)]
            |layer| layer.union(|v| Bits::one(image[v])),
        )
    }

    /// The members that come first by their degree and then by their orbit. A symmetry takes the
    /// anchors of a set to those of its image.
    #[inline(always)]
    fn anchors(&self, set: Bits<N>) -> Bits<N> {
        let (mut least, mut anchors) = (usize::MAX, Bits::EMPTY);
        set.for_each(
            #[inline(always)]
            |v| {
                let rank = ((self.neighbours[v] & set).len() as usize) << 16 | self.orbits[v].0;
                if rank < least {
                    (least, anchors) = (rank, Bits::EMPTY);
                }
                if rank == least {
                    anchors = anchors | Bits::one(v);
                }
            },
        );
        anchors
    }

    /// The least of the images that take an anchor to the first vertex of its orbit.
    #[inline(always)]
    fn least_image<const M: usize>(&self, part: Bitboards<N, M>) -> Bitboards<N, M> {
        let mut least = None::<Bitboards<N, M>>;
        self.anchors(part.0[0]).for_each(
            #[inline(always)]
            |anchor| {
                for &symmetry in &self.orbits[anchor].1 {
                    let image = self.image(part, symmetry);
                    least = Some(least.map_or(image, |least| least.min(image, !Lanes::ZERO)));
                }
            },
        );
        least.unwrap_or(part)
    }
}

impl<const N: usize> BitGraph<N> for GeneralGraph<N> {
    #[inline(always)]
    fn adjacent<const L: usize>(&self, mut set: Bits<N, L>) -> Bits<N, L> {
        for lane in 0..L {
            set.set_lane(lane, set.lane(lane).union(|v| self.neighbours[v]));
        }
        set
    }

    #[inline(always)]
    fn adjacent_once_and_twice<const L: usize>(&self, set: Bits<N, L>) -> [Bits<N, L>; 2] {
        let mut both = Bitboards::EMPTY;
        for lane in 0..L {
            let [mut once, mut twice] = [Bits::EMPTY; 2];
            set.lane(lane).for_each(|v| {
                (once, twice) = (once | self.neighbours[v], twice | (once & self.neighbours[v]));
            });
            both.set_lane(lane, Bitboards([once, twice]));
        }
        both.0
    }

    #[inline(always)]
    fn each_edge(&self, set: Bits<N>, mut visit: impl FnMut(Bits<N>)) {
        let mut later = set;
        set.for_each(|end| {
            later = later - Bits::one(end);
            (self.neighbours[end] & later)
                .for_each(|other| visit(Bits::one(end) | Bits::one(other)));
        });
    }

    #[inline(always)]
    fn edge_counts<const L: usize>(&self, set: Bits<N, L>) -> Lanes<L> {
        let mut ends = Lanes::ZERO;
        for lane in 0..L {
            let set = set.lane(lane);
            set.for_each(
                #[inline(always)]
                |v| ends.0[lane] += u64::from((self.neighbours[v] & set).len()),
            );
        }
        ends.map(|ends| ends / 2)
    }

    #[inline(always)]
    fn key<const M: usize, const L: usize>(
        &self,
        mut part: Bitboards<N, M, L>,
    ) -> Bitboards<N, M, L> {
        if self.symmetries.len() > 1 {
            for lane in 0..L {
                part.set_lane(lane, self.least_image(part.lane(lane)));
            }
        }
        part
    }

    fn part<const M: usize>(&self, key: Bitboards<N, M>) -> Bitboards<N, M> {
        key
    }

    fn is_paired<const M: usize>(&self, part: Bitboards<N, M>) -> bool {
        self.involutions.iter().any(|&(symmetry, unpaired)| {
            (part.0[0] & unpaired).is_empty() && self.image(part, symmetry) == part
        })
    }
}
