//! The ways in. Each turns its input into a request, and the report into its own kind of answer.

pub(crate) mod api;
#[cfg(feature = "cli")]
pub(crate) mod cli;
pub(crate) mod python;
#[cfg(feature = "serve")]
pub(crate) mod serve;
