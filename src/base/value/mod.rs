//! The mathematics: who wins, and what a position is worth in a sum.

mod fibonacci;
mod loopy;
mod mex;
mod nimber;
mod outcome;
mod primes;
mod product;

pub(crate) use fibonacci::zeckendorf;
pub use loopy::Value;
pub(crate) use mex::Mex;
pub use nimber::Nimber;
pub(crate) use outcome::Length;
pub use outcome::{Outcome, Play};
pub(crate) use primes::{divisors, gcd, is_prime, prime_factors};
pub(crate) use product::nim_product;
