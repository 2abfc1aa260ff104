//! From text to a checked tree in which every name is resolved. Ruff's types go no further.

mod calls;
mod expressions;
mod functions;
mod hints;
mod imports;
pub(super) mod int_expr;
mod lower;
mod names;
mod parse;
mod statements;
pub(super) mod tree;
mod types;
mod warnings;

pub(super) use lower::{NameResolver, lower_expression, lower_file};
