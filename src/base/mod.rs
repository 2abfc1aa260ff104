//! What everything else builds on: values, games, engines, limits, errors and tables.

pub(crate) mod budget;
pub(crate) mod engine;
pub(crate) mod error;
pub(crate) mod game;
pub(crate) mod keys;
pub(crate) mod memo;
pub(crate) mod message;
pub(crate) mod period;
pub(crate) mod platform;
pub(crate) mod stack;
pub(crate) mod store;
#[cfg(test)]
pub(crate) mod testing;
pub(crate) mod value;

// The vocabulary of nearly every module.
pub(crate) use budget::{Budget, Poller};
pub(crate) use engine::{Engine, Visit};
pub(crate) use error::{Error, ErrorKind, Result};
pub(crate) use game::{Game, Halt, Options, Walk};
pub(crate) use memo::Memo;
pub(crate) use value::{Length, Mex, Nimber, Outcome, Play, Value};
