//! What the answers of several commands share: formats, phrases, and where they go.

pub(crate) mod columns;
pub(crate) mod csv;
mod destination;
pub(crate) mod genus;
pub(crate) mod json;
pub(crate) mod summary;
pub(crate) mod theorem;
pub(crate) mod variables;
pub(crate) mod words;

use clap::ValueEnum;
use serde::Deserialize;

pub(crate) use destination::Output;

/// How an answer is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Format {
    Text,
    Json,
    Csv,
    /// Only for the rows of a table
    #[value(alias = "tex")]
    Latex,
    /// A b-file of the OEIS; only for the rows of a table
    Bfile,
}

impl Format {
    /// Whether nothing but the rows of a table can be written so.
    pub fn is_for_rows_only(self) -> bool {
        matches!(self, Self::Latex | Self::Bfile)
    }
}
