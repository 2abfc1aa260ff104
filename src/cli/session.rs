//! What every command needs around its one query: a solver, an output, notes and an exit status.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use super::Status;
use super::flags::Flags;
use super::input::Input;
use super::output::{Output, survive_file_size_limit};
use super::progress::ProgressLine;
use crate::budget::{Budget, conserve_address_space};
use crate::error::{Error, ErrorKind, Result, printable};
use crate::query::{Solver, Target};
use crate::render::Format;
use crate::render::json::Document;

const WHO_SAVES: &str =
    "only built-in heap games, Geography, and in normal play Cram, Node and Arc Kayles keep one";

pub(super) struct Session {
    pub solver: Solver,
    pub output: Output,
    pub format: Format,
    /// The worst that has been reported.
    pub status: Status,
    progress: ProgressLine,
    /// Whether another program is to take the notes from the solver.
    is_embedded: bool,
}

impl Session {
    pub fn run(flags: &Flags, command: impl FnOnce(&mut Self) -> Result<()>) -> Status {
        let started = Instant::now();
        let mut session = match Self::open(flags) {
            Ok(session) => session,
            Err(error) => return report(&error),
        };
        let result = session.load_rules(flags).and_then(|()| command(&mut session));
        let was_sound = result.as_ref().err().is_none_or(Error::is_stop);
        if was_sound && session.solver.budget.has_idle_checkpoint() {
            session.note(&format!("no checkpoint was saved: {WHO_SAVES}"));
        }
        if flags.output.verbose {
            session.solver.planner.methods().iter().for_each(|method| session.note(method));
            session.note(&format!("it took {:.3} s", started.elapsed().as_secs_f64()));
        }
        session.close(result);
        // The process is about to end, and freeing a large memo takes long.
        std::mem::forget(session.solver);
        session.status
    }

    fn open(flags: &Flags) -> Result<Self> {
        if flags.output.format().is_for_rows_only() && !flags.is_of_rows {
            return Err(Error::input("only the rows of `grundy table` have this format")
                .help("give `--format text`, `json` or `csv`"));
        }
        conserve_address_space();
        let progress = ProgressLine::new();
        let mut budget = flags.resources.budget();
        if io::stderr().is_terminal() {
            let line = progress.clone();
            budget = budget.with_watcher(move |progress| line.show(progress));
        }
        cancel_on_ctrl_c(budget.clone());
        warn_of_idle_checkpoint(&budget, &progress);
        survive_file_size_limit();
        let output = Output::of_answer(flags.output.file.as_deref(), &budget, &progress)?;
        Ok(Self::new(flags, flags.solver(budget), output, progress))
    }

    fn new(flags: &Flags, solver: Solver, output: Output, progress: ProgressLine) -> Self {
        let (format, status) = (flags.output.format(), Status::Answered);
        Self { solver, output, format, status, progress, is_embedded: false }
    }

    /// Runs a command with the solver of another program, writing to `output` unless `-o` is given.
    pub fn run_embedded(
        flags: &Flags,
        solver: &mut Solver,
        output: Output,
        command: &dyn Fn(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (file, progress) = (flags.output.file.as_deref(), ProgressLine::new());
        let output = file
            .map_or(Ok(output), |file| Output::of_answer(Some(file), &solver.budget, &progress))?;
        let lent = std::mem::take(solver);
        let mut session = Self { is_embedded: true, ..Self::new(flags, lent, output, progress) };
        let result = command(&mut session);
        let saved = session.save(&result);
        *solver = session.solver;
        result.and(saved)
    }

    fn load_rules(&mut self, flags: &Flags) -> Result<()> {
        flags.game.rules.files.iter().try_for_each(|file| self.solver.load_rules(file))?;
        self.pass_on_notes();
        Ok(())
    }

    fn save(&mut self, result: &Result<()>) -> Result<()> {
        match result {
            // A sweep or a batch goes on past an answer that reaches a limit.
            Ok(()) if self.status >= Status::LimitReached => self.save_what_is_known(),
            Ok(()) => self.output.commit(),
            Err(error) if error.is_stop() => self.save_what_is_known(),
            Err(_) => self.output.abandon(),
        }
    }

    fn close(&mut self, result: Result<()>) {
        let saved = self.save(&result);
        self.pass_on_notes();
        self.progress.clear();
        if let Some(error) = result.and(saved).err().filter(|_| !self.output.is_closed()) {
            self.report(&error);
        }
    }

    fn save_what_is_known(&mut self) -> Result<()> {
        if !self.output.has_text() {
            if self.format != Format::Json {
                return self.output.abandon();
            }
            Document::new(&mut self.output).end(false)?;
        }
        if let Some(path) = self.output.commit_as_partial()? {
            self.note(&format!("what is known so far is in `{}`", path.display()));
        }
        Ok(())
    }

    /// Reads a target, where `-` is a graph on standard input.
    pub fn target(&mut self, text: &Path) -> Result<Target> {
        let target = if text == Path::new("-") {
            Target::Graph(
                self.solver
                    .graph_from("standard input", &mut Input::open(self.solver.budget.clone()))?,
            )
        } else {
            self.solver.target(text)?
        };
        if let Target::Position(position) = &target {
            self.solver.note_finished_start(position)?;
        }
        self.pass_on_notes();
        Ok(target)
    }

    /// The file of a proof, which appears once it is committed.
    pub fn open_output(&self, path: &Path) -> Result<Output> {
        Output::open(Some(path), "the proof", &self.solver.budget, &self.progress)
    }

    pub fn pass_on_notes(&mut self) {
        self.solver.take_notes().iter().for_each(|note| self.note(note));
    }

    pub fn note(&self, note: &str) {
        if self.is_embedded {
            return self.solver.note(note.to_owned());
        }
        self.progress.clear();
        // There is nowhere to report a closed standard error.
        let _ = writeln!(io::stderr(), "note: {}", printable(note));
    }

    /// Reports an error, and lets it count towards the exit status.
    pub fn report(&mut self, error: &Error) {
        self.progress.clear();
        self.status = self.status.max(report(error));
    }
}

fn report(error: &Error) -> Status {
    let help = match error.kind() {
        ErrorKind::Time => Some("allow more with `--time`"),
        ErrorKind::Memory => Some("allow more with `--memory`, if the machine has it"),
        _ => None,
    };
    let error = help.into_iter().fold(error.clone(), Error::help);
    // Older Windows consoles print colour codes as they are.
    let is_coloured =
        !cfg!(windows) && io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let _ = writeln!(io::stderr(), "{}", error.report(is_coloured));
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
            progress.clear();
            let _ = writeln!(io::stderr(), "note: no checkpoint has been begun: {WHO_SAVES}");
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
