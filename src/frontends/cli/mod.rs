//! The command line, with the commands that only make sense there.

mod iccma;
mod play;
mod progress;
#[cfg(feature = "serve")]
mod serve;
mod terminal;

use std::ffi::OsString;
use std::io::Write;

use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::base::{Error, ErrorKind, Result};
use crate::commands::{Command, Request, Session, Settings};

/// Solves impartial games: who wins, with which move, and why.
#[derive(Parser)]
#[command(name = "grundy", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    action: Action,
}

const EXAMPLES: &str = "\
Examples:
  grundy solve \"nim(3, 4, 5)\" --explain
  grundy solve moves.dot --from start
  grundy table \"wythoff(a, b)\" a=0..9 b=0..9
  grundy play \"race(target=21)\"";

#[derive(Subcommand)]
enum Action {
    #[command(flatten)]
    Request(Box<Request>),
    /// Play against a perfect opponent
    Play(play::Arguments),
    /// Open a web page to play, draw graphs and write rules on
    #[cfg(feature = "serve")]
    Serve(serve::Arguments),
    /// Find stable extensions, as an argumentation solver of ICCMA 2023 does
    Iccma(iccma::Arguments),
    /// Print a script that makes a shell complete commands and flags
    Completions(Completions),
}

#[derive(Args)]
struct Completions {
    /// The shell that the script is for
    shell: clap_complete::Shell,
}

impl Command for Completions {
    fn settings(&self) -> Settings {
        Settings::default()
    }

    fn run(&self, session: &mut Session<'_>) -> Result<()> {
        // The generator panics on a failed write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "grundy", &mut script);
        Ok(session.output.write_all(&script)?)
    }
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
    let action = match Cli::try_parse_from(iccma::respelt(arguments)) {
        Ok(cli) => cli.action,
        Err(error) => {
            let _ = error.print();
            return if error.use_stderr() { Status::BadInput } else { Status::Answered } as u8;
        }
    };
    terminal::run(match &action {
        Action::Request(request) => request.command(),
        Action::Play(arguments) => arguments,
        #[cfg(feature = "serve")]
        Action::Serve(arguments) if arguments.worker => super::serve::work(),
        #[cfg(feature = "serve")]
        Action::Serve(arguments) => arguments,
        Action::Iccma(arguments) => arguments,
        Action::Completions(arguments) => arguments,
    }) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flags_are_consistent() {
        Cli::command().debug_assert();
    }
}
