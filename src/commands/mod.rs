//! The commands, which every front end runs in the same way.
//!
//! Each has a folder with its request, its steps, its text and its JSON. A request is a struct that
//! clap fills from flags and serde from fields, so the two have the same names and the same checks.

pub(crate) mod check;
pub(crate) mod convert;
pub(crate) mod count;
pub(crate) mod draw;
pub(crate) mod games;
pub(crate) mod kernel;
pub(crate) mod moves;
pub(crate) mod pattern;
pub(crate) mod quotient;
pub(crate) mod solve;
pub(crate) mod table;
pub(crate) mod verify;

// What several commands share.
mod fields;
pub(crate) mod input;
pub(crate) mod output;
mod ranges;
mod session;
pub(crate) mod settings;
mod sweep;

use clap::Subcommand;
use serde::Deserialize;

use crate::base::Result;
pub(crate) use fields::Fields;
pub(crate) use session::{Data, Event, Frontend, Session, Subject};
pub(crate) use settings::Settings;

pub(crate) trait Command {
    /// Its share of the settings that many commands have.
    fn settings(&self) -> Settings;

    fn run(&self, session: &mut Session<'_>) -> Result<()>;
}

macro_rules! requests {
    ($($(#[$summary:meta])* $name:ident($request:path),)*) => {
        #[derive(Subcommand, Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub(crate) enum Request {
            $($(#[$summary])* $name($request),)*
        }

        impl Request {
            pub fn command(&self) -> &dyn Command {
                match self {
                    $(Self::$name(request) => request,)*
                }
            }
        }
    };
}

requests! {
    /// Say who wins, the Grundy value and the winning moves
    Solve(solve::Solve),
    /// List every legal move, with who wins after it
    Moves(moves::Moves),
    /// Tabulate a family of positions over ranges
    Table(table::Tabulate),
    /// Count the sums of K members of a family that are lost, and those that are won
    Count(count::CountSums),
    /// Find the periods and formulas of a family, each proved or only observed
    Pattern(pattern::FindPatterns),
    /// Test a claim over ranges, and give its first counterexample
    Check(check::CheckClaim),
    /// Check a proof that `solve --proof` wrote
    Verify(verify::Verify),
    /// Find the misère quotient of a position or a family
    Quotient(quotient::FindQuotient),
    /// Find, list, count or check kernels: sets of positions to move to
    Kernel(kernel::FindKernels),
    /// Find, list or count Grundy functions, even of a graph with cycles
    Function(kernel::FindFunctions),
    /// Write a graph, or the graph of a game, in another format
    Convert(convert::Convert),
    /// Draw a game graph, or plot a family of positions
    Draw(draw::Draw),
    /// List the built-in games
    Games(games::ListGames),
}
