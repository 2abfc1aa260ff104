//! Runs a command in this process: with its streams, a progress line, Ctrl-C and an exit status.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use serde_json::Value;

use super::Status;
use super::progress::ProgressLine;
use crate::base::error::printable;
use crate::base::message::Hint;
use crate::base::platform::memory::conserve_address_space;
use crate::base::{Budget, Error};
use crate::commands::output::Format;
use crate::commands::{Command, Event, Frontend, Session};

pub(super) fn run(command: &dyn Command) -> Status {
    conserve_address_space();
    survive_file_size_limit();
    let (settings, progress) = (command.settings(), ProgressLine::new());
    let mut budget = settings.limits.budget();
    if io::stderr().is_terminal() {
        let line = progress.clone();
        budget = budget.with_watcher(move |progress| line.show(progress));
    }
    cancel_on_ctrl_c(budget.clone());
    warn_of_idle_checkpoint(&budget, &progress);

    let (mut solver, mut status) = (settings.solver(budget), Status::Answered);
    let frontend = Frontend {
        out: &mut Stdout(io::stdout().is_terminal().then(|| progress.clone())),
        has_standard_streams: true,
        format: Format::Text,
        wants_data: false,
        spelling,
        emit: &mut |event| match event {
            Event::Note(note) => print_note(&note.spelt(spelling), &progress),
            Event::Failure(error) => status = status.max(print_error(error, &progress)),
            Event::Row(_) => {}
        },
    };
    let report = Session::run(command, &mut solver, frontend);
    // The process is about to end, and freeing a large memo takes long.
    std::mem::forget(solver);
    progress.clear();
    let ending = report.error.map(|error| print_error(error, &progress));
    ending.into_iter().chain(report.is_refuted.then_some(Status::Refuted)).fold(status, Status::max)
}

fn spelling(hint: &Hint) -> String {
    match hint {
        Hint::Setting { name, value } => {
            let flag = name.replace('_', "-");
            match value {
                Value::Null | Value::Bool(true) => format!("--{flag}"),
                Value::Bool(false) if flag == "directed" => "--undirected".to_owned(),
                Value::Bool(false) => format!("--no-{flag}"),
                Value::String(word) => format!("--{flag} {word}"),
                number => format!("--{flag} {number}"),
            }
        }
        Hint::Command { name, argument: None } => format!("grundy {name}"),
        Hint::Command { name, argument: Some(argument) } => format!("grundy {name} {argument}"),
    }
}

/// Standard output, with the progress line if the two share a terminal.
struct Stdout(Option<ProgressLine>);

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.iter().for_each(ProgressLine::clear);
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

fn print_note(note: &str, progress: &ProgressLine) {
    progress.clear();
    // There is nowhere to report a closed standard error.
    let _ = writeln!(io::stderr(), "note: {}", printable(note));
}

fn print_error(error: Error, progress: &ProgressLine) -> Status {
    let error = error.with_limit_help();
    // Older Windows consoles print colour codes as they are.
    let is_coloured =
        !cfg!(windows) && io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    progress.clear();
    let _ = writeln!(io::stderr(), "{}", error.report(spelling, is_coloured));
    Status::from(&error)
}

/// Whoever starts a long run should learn within seconds that it is not being saved.
fn warn_of_idle_checkpoint(budget: &Budget, progress: &ProgressLine) {
    const PATIENCE: Duration = Duration::from_secs(3);
    if budget.checkpoint().is_none() {
        return;
    }
    let (budget, progress) = (budget.clone(), progress.clone());
    // Without the thread, the note at the end still comes.
    let _ = std::thread::Builder::new().spawn(move || {
        std::thread::sleep(PATIENCE);
        if budget.has_idle_checkpoint() {
            let note = "no checkpoint has been begun: the method for this game may keep none";
            print_note(note, &progress);
        }
    });
}

/// The first Ctrl-C stops the work cleanly, and a second one ends the process at once.
fn cancel_on_ctrl_c(budget: Budget) {
    let mut is_second = false;
    // Without a handler Ctrl-C still ends the process, only less cleanly.
    let _ = ctrlc::set_handler(move || {
        if std::mem::replace(&mut is_second, true) {
            std::process::exit(Status::Interrupted as i32);
        }
        budget.cancel();
    });
}

/// Makes a write past the file-size limit fail like any other. By default it kills the process.
#[allow(unsafe_code)]
fn survive_file_size_limit() {
    // SAFETY: ignoring a signal installs no handler, so no code of ours runs on it.
    #[cfg(unix)]
    let _ = unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}
