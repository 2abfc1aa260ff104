//! Every way to choose one kernel of each piece, as an odometer turns.

use super::pieces::Piece;
use super::search::Search;
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::graph::Vertex;

/// A piece with more kernels than this is searched again each time round.
const MOST_KEPT: usize = 1 << 12;

pub(super) struct Odometer<'a> {
    /// The first turns fastest.
    wheels: Vec<Wheel<'a>>,
}

struct Wheel<'a> {
    piece: &'a Piece,
    budget: &'a Budget,
    /// `None` once all the kernels are kept.
    search: Option<Search<'a>>,
    /// The first kernels, and after those the latest.
    kept: Vec<Vec<Vertex>>,
    at: usize,
}

impl<'a> Odometer<'a> {
    /// The first choice, unless some piece has no kernel.
    pub fn start(pieces: &'a [Piece], budget: &'a Budget) -> Result<Option<Self>> {
        let mut poller = budget.poller();
        let wheels =
            pieces.iter().map(|piece| poller.tick().and_then(|()| Wheel::new(piece, budget)));
        Ok(wheels.collect::<Result<Option<_>>>()?.map(|wheels| Self { wheels }))
    }

    /// The members that the present choice has in all the pieces.
    pub fn members(&self) -> impl Iterator<Item = Vertex> {
        self.wheels.iter().flat_map(|wheel| wheel.piece.lift(&wheel.kept[wheel.at.min(MOST_KEPT)]))
    }

    /// Goes on to the next choice, unless that was the last.
    pub fn turn(&mut self) -> Result<bool> {
        for turning in 0..self.wheels.len() {
            if self.wheels[turning].turn()? {
                self.wheels[..turning].iter_mut().try_for_each(Wheel::rewind)?;
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl<'a> Wheel<'a> {
    fn new(piece: &'a Piece, budget: &'a Budget) -> Result<Option<Self>> {
        let mut search = Search::new(&piece.digraph, budget);
        let Some(first) = search.next_kernel()? else { return Ok(None) };
        Ok(Some(Self { piece, budget, search: Some(search), kept: vec![first], at: 0 }))
    }

    fn turn(&mut self) -> Result<bool> {
        self.at += 1;
        let Some(search) = &mut self.search else { return Ok(self.at < self.kept.len()) };
        let Some(kernel) = search.next_kernel()? else {
            self.search = None;
            return Ok(false);
        };
        self.kept.truncate(MOST_KEPT);
        self.kept.push(kernel);
        Ok(true)
    }

    fn rewind(&mut self) -> Result<()> {
        if self.at > MOST_KEPT {
            *self =
                Self::new(self.piece, self.budget)?.expect("it had kernels the last time round");
        }
        self.at = 0;
        Ok(())
    }
}
