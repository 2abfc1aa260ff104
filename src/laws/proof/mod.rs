//! Proofs of values, and their checker.
//!
//! Nothing here uses an engine. A proof is written by running the checker on the steps that an
//! [`Adviser`] suggests, so it holds just what the checker needs.

mod checker;
mod file;

pub(crate) use checker::{Adviser, Claim, Failure, Lemmas, MAX_OPTIONS, Reason, check};
pub(crate) use file::{Proof, StepReader};
