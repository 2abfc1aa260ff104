//! Directed graphs, and the files that they come in.

mod automorphisms;
mod builder;
mod components;
mod digraph;
mod families;
mod formats;
pub(crate) mod fuzz;
mod gzip;
mod input;
mod interner;
mod load;
mod named;
mod names;
mod options;
pub(crate) mod parallel;
mod rows;
mod snapshot;
mod stream;
pub(crate) mod text;

pub(crate) use automorphisms::{Permutation, automorphisms};
pub(crate) use components::Components;
pub(crate) use digraph::{Digraph, Vertex};
pub(crate) use formats::{Attribute, Export, Format, in_quotes};
pub(crate) use input::{Contents, Reading, Source, open, read, read_text};
pub(crate) use load::load_file;
pub(crate) use named::Graph;
pub(crate) use options::{Columns, Encoding, ReadOptions, Separator};
pub(crate) use snapshot::Snapshot;
pub(crate) use stream::Stream;

#[cfg(test)]
pub(crate) use digraph::tests as testing;
