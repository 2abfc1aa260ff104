//! The typed form of a rule, which machine code, lines of moves and proofs all start from.
//!
//! ```text
//! syntax tree ─▶ lower ─▶ simplify ─▶ Program ─▶ machine code, or the Evaluator
//!                  ▲                                   │
//!                  └──────────── Feedback ◀── Runtime ◀┘
//! ```
//!
//! `lower` evaluates what is constant, inlines helpers and generators, and infers a [`Type`] for
//! all that is left. A [`Program`] is then structured code on words. Tuples, strings and sets live in
//! the [`Memory`] of a [`Runtime`], which also sorts them and turns them into keys.
//!
//! A program may assume what it cannot prove, such as that the items of a set are small. Where that
//! is false it stops with a [`Fault`], and the interpreter or a better program takes over.

mod arithmetic;
mod evaluator;
mod feedback;
mod lower;
mod program;
mod runtime;
mod signature;
mod simplify;
mod types;

pub(crate) use evaluator::Evaluator;
pub(crate) use feedback::Feedback;
pub(super) use lower::lower_any;
pub(crate) use lower::{Declined, lower_claim, lower_integers};
pub(crate) use program::*;
pub(crate) use runtime::{Fault, Memory, Receiver, Routine, Runtime};
pub(crate) use signature::{MAX_COORDINATES, Point, Signature};
pub(crate) use types::Type;
