//! The mathematics: who wins, and what a position is worth in a sum.

mod divisors;
mod loopy;
mod mex;
mod nimber;
mod outcome;
mod product;

pub(crate) use divisors::divisors;
pub use loopy::Value;
pub(crate) use mex::Mex;
pub use nimber::Nimber;
pub(crate) use outcome::Length;
pub use outcome::{Outcome, Play};
pub(crate) use product::nim_product;
