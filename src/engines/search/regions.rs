//! The misère forms of the games that delete vertices, from the moves that the pruned search makes.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use smallvec::SmallVec;

use super::bits::Layers;
use super::pruned::VertexGame;
use super::space::{Space, Sums};
use crate::base::engine::Visit;
use crate::base::error::Result;
use crate::base::game::{self, Game, Options, Walk};
use crate::base::value::Play;
use crate::engines::misere::{Depth, Form, Forms, Reduce, Reduced, Reducer, StepBudget};

/// The words of the key of a connected part. With none, it is a game of one move.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Region(SmallVec<[u64; 2]>);

impl Region {
    fn size(&self) -> Option<usize> {
        Some(self.0.iter().map(|word| word.count_ones() as usize).sum())
    }
}

/// A [`Space`] whose heaps are at most 1, with its type erased.
pub(super) trait Regions: Send + Sync {
    /// Visits the position on these vertices, as one sum.
    fn start(&self, vertices: &[usize], visit: Visit<'_, Region>) -> Walk;

    fn moves(&self, region: &Region, options: &mut dyn Options<Region>) -> Walk;
}

impl<const N: usize, const M: usize> Regions for Box<dyn Space<N, M>> {
    fn start(&self, vertices: &[usize], visit: Visit<'_, Region>) -> Walk {
        let mut sums = Sums::default();
        self.enter(vertices, &mut sums);
        each_sum(sums, visit)
    }

    fn moves(&self, Region(words): &Region, options: &mut dyn Options<Region>) -> Walk {
        if words.is_empty() {
            return options.sum(&[]);
        }
        let mut sums = Sums::default();
        self.options(
            Layers::from_words(|index| words[index]),
            &mut sums,
            &mut options.budget().poller(),
        )?;
        each_sum(sums, &mut |regions| options.sum(regions))
    }
}

fn each_sum<const N: usize, const M: usize>(
    mut sums: Sums<Layers<N, M>>,
    visit: Visit<'_, Region>,
) -> Walk {
    sums.pieces.sort_by_key(|piece| piece.sum);
    let (mut pieces, mut regions) = (sums.pieces.iter().peekable(), Vec::new());
    (0..).zip(sums.heaps).try_for_each(|(sum, heap)| {
        regions.clear();
        regions.extend((heap == 1).then(Region::default));
        while let Some(piece) = pieces.next_if(|piece| piece.sum == sum) {
            regions.push(Region(piece.key.words().collect()));
        }
        visit(&regions)
    })
}

impl Game for Box<dyn Regions> {
    type State = Region;

    fn options(&self, region: &Region, options: &mut impl Options<Region>) -> Walk {
        self.moves(region, options)
    }
}

/// Finds the forms of Cram, Node Kayles or Arc Kayles region by region.
pub(crate) struct RegionReducer<G> {
    game: Arc<G>,
    /// By the layout of the terrain.
    reducers: BTreeMap<(usize, usize), Reducer<Box<dyn Regions>>>,
}

impl<G> RegionReducer<G> {
    pub fn new(game: Arc<G>) -> Self {
        Self { game, reducers: BTreeMap::new() }
    }
}

impl<G: VertexGame> Reduce<G::State> for RegionReducer<G> {
    fn form(
        &mut self,
        state: &G::State,
        depth: Depth,
        forms: &mut Forms,
        steps_left: &mut StepBudget,
    ) -> Result<Reduced> {
        let terrain = self.game.game_board(state);
        let reducer = match self.reducers.entry(terrain.layout()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let regions = terrain.search(Play::Normal, Some(0))?.into_regions();
                entry.insert(Reducer::new(regions, Region::size))
            }
        };
        let places = Vec::from_iter(self.game.vertices(state).map(|vertex| terrain.place(vertex)));
        let mut regions = Vec::new();
        game::completed(reducer.game().start(&places, &mut |sum| {
            regions.extend_from_slice(sum);
            Ok(())
        }))?;
        let parts = regions.iter().map(|region| reducer.form(region, depth, forms, steps_left));
        match parts.collect::<Result<Reduced<Vec<_>>>>()? {
            Ok(parts) => forms.sum(&parts, steps_left).map(Ok),
            Err(cycle) => Ok(Err(cycle)),
        }
    }

    fn unfold(&mut self, atom: Form, forms: &mut Forms, steps_left: &mut StepBudget) -> Result<()> {
        self.reducers.values_mut().try_for_each(|reducer| reducer.unfold(atom, forms, steps_left))
    }
}
