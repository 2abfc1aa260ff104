//! Engines for games that are too large to list.

// The pruned search itself.
mod crew;
mod facts;
mod space;
mod worker;

// Games on bit sets, and the table that threads share.
mod bits;
mod driver;
mod geometry;
mod journeys;
mod kayles;
mod lanes;
mod lattice;
mod network;
mod pruned;
mod regions;
mod table;

// Games of which only the moves are known.
mod explored;
mod generic;
mod portfolio;

#[cfg(test)]
mod tests;

pub(crate) use lattice::Grid;
pub(crate) use portfolio::Portfolio;
pub(crate) use pruned::{GameBoard, PrunedSearch, Removal, VertexGame};
pub(crate) use regions::RegionReducer;
