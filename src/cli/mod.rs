//! The command line. Each command turns its flags into one query and renders the answer.

mod batch;
mod check;
mod convert;
mod draw;
pub(crate) mod embedded;
mod flags;
mod games;
mod iccma;
mod input;
mod kernel;
mod output;
mod pattern;
mod play;
mod progress;
mod quotient;
mod ranges;
#[cfg(feature = "serve")]
mod serve;
mod session;
mod solve;
mod table;
mod verify;

use std::ffi::OsString;
use std::io::Write;

use clap::{CommandFactory, Parser, Subcommand};

use crate::error::{Error, ErrorKind};
use session::Session;

/// Solves impartial games: who wins, with which move, and why.
#[derive(Parser)]
#[command(name = "grundy", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  grundy solve \"nim(3, 4, 5)\" --explain
  grundy solve moves.dot --from start
  grundy table \"wythoff(a, b)\" a=0..9 b=0..9
  grundy play \"race(target=21)\"";

#[derive(Subcommand)]
enum Command {
    /// Say who wins, the Grundy value and the winning moves
    Solve(solve::Arguments),
    /// Tabulate a family of positions over ranges
    Table(table::Arguments),
    /// Find the periods and formulas of a family, each proved or only observed
    Pattern(pattern::Arguments),
    /// Test a claim over ranges, and give its first counterexample
    Check(check::Arguments),
    /// Check a proof that `solve --proof` wrote
    Verify(verify::Arguments),
    /// Find the misère quotient of a position or a family
    Quotient(quotient::Arguments),
    /// Find, list, count or check kernels: sets of positions to move to
    Kernel(kernel::KernelArguments),
    /// Find, list or count Grundy functions, even of a graph with cycles
    Function(kernel::Arguments),
    /// Write a graph, or the graph of a game, in another format
    Convert(convert::Arguments),
    /// Draw a game graph, or plot a family of positions
    Draw(draw::Arguments),
    /// Play against a perfect opponent
    Play(play::Arguments),
    /// Open a web page to play, draw graphs and write rules on
    #[cfg(feature = "serve")]
    Serve(serve::Arguments),
    /// List the built-in games
    Games(games::Arguments),
    /// Find stable extensions, as an argumentation solver of ICCMA 2023 does
    Iccma(iccma::Arguments),
    /// Print a script that makes a shell complete commands and flags
    Completions {
        /// The shell that the script is for
        shell: clap_complete::Shell,
    },
}

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Answered = 0,
    /// A claim or a proof is false.
    Refuted = 1,
    BadInput = 2,
    LimitReached = 3,
    Interrupted = 130,
}

impl From<&Error> for Status {
    fn from(error: &Error) -> Self {
        match error.kind() {
            ErrorKind::Input => Self::BadInput,
            ErrorKind::Time | ErrorKind::Memory | ErrorKind::TooLarge => Self::LimitReached,
            ErrorKind::Interrupted => Self::Interrupted,
        }
    }
}

/// Runs the command line on `arguments`, the first of which names the program, and gives the exit
/// status. It takes over Ctrl-C and does not free its memory, so the process should then end.
pub fn run_command_line(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let command = match Cli::try_parse_from(iccma::respelt(arguments)) {
        Ok(cli) => cli.command,
        Err(error) => {
            let _ = error.print();
            return if error.use_stderr() { Status::BadInput } else { Status::Answered } as u8;
        }
    };
    let status = match command {
        Command::Solve(arguments) => {
            Session::run(&arguments.flags, |session| arguments.run(session))
        }
        Command::Table(arguments) => {
            Session::run(&arguments.flags(), |session| arguments.run(session))
        }
        Command::Pattern(arguments) => {
            Session::run(&arguments.flags, |session| arguments.run(session))
        }
        Command::Check(arguments) => {
            Session::run(&arguments.flags, |session| arguments.run(session))
        }
        Command::Verify(arguments) => {
            Session::run(&arguments.flags(), |session| arguments.run(session))
        }
        Command::Quotient(arguments) => {
            Session::run(&arguments.flags, |session| arguments.run(session))
        }
        Command::Kernel(arguments) => {
            Session::run(&arguments.common.flags, |session| arguments.run(session))
        }
        Command::Function(arguments) => {
            Session::run(&arguments.flags, |session| arguments.run(session))
        }
        Command::Convert(arguments) => {
            Session::run(&arguments.flags(), |session| arguments.run(session))
        }
        Command::Iccma(arguments) => {
            Session::run(&arguments.flags(), |session| arguments.run(session))
        }
        Command::Draw(arguments) => {
            Session::run(&arguments.flags(), |session| arguments.run(session))
        }
        Command::Play(arguments) => {
            Session::run(&arguments.flags(), |session| arguments.run(session))
        }
        #[cfg(feature = "serve")]
        Command::Serve(arguments) if arguments.worker => crate::serve::work(),
        #[cfg(feature = "serve")]
        Command::Serve(arguments) => {
            Session::run(&arguments.flags(), |session| arguments.run(session))
        }
        Command::Games(arguments) => {
            Session::run(&arguments.flags(), |session| arguments.run(session))
        }
        Command::Completions { shell } => Session::run(&flags::Flags::default(), |session| {
            // The generator panics on a failed write.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "grundy", &mut script);
            Ok(session.output.write_all(&script)?)
        }),
    };
    status as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flags_are_consistent() {
        Cli::command().debug_assert();
    }
}
