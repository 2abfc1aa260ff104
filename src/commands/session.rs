//! What every command has around it: a solver, an output, and a front end to tell of events.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::input::Input;
use super::output::csv::Sheet;
use super::output::json::Document;
use super::output::{Format, Output};
use super::settings::Writes;
use super::{Command, Settings};
use crate::base::message::{Message, Spelling, command, message, setting_to};
use crate::base::platform::Instant;
use crate::base::{Error, Result};
use crate::planner::{Findings, Labelling, Row, Solver, Target};

/// The command line, the JSON API or Python, as a command sees it.
pub(crate) struct Frontend<'a> {
    /// Takes the answer, unless the request names a file.
    pub out: &'a mut dyn Write,
    /// Whether `out` is standard output, and `-` is standard input.
    pub has_standard_streams: bool,
    /// The format of the answer, unless the request names another.
    pub format: Format,
    /// Asks for [`Data`] and for [rows](Event::Row), in place of long lists in `out`.
    pub wants_data: bool,
    pub spelling: Spelling,
    pub emit: &'a mut dyn FnMut(Event<'_>),
}

pub(crate) enum Event<'a> {
    Note(Message),
    /// One answer of a batch or a sweep has failed, and the others go on.
    Failure(Error),
    Row(Row<'a>),
}

/// How a command ended.
#[derive(Default)]
pub(crate) struct Report {
    pub data: Option<Data>,
    /// Whether what was written is JSON, with one document on each line.
    pub is_json: bool,
    /// Whether a claim or a proof is false.
    pub is_refuted: bool,
    /// After a limit or an interruption, what was written until then stands.
    pub error: Option<Error>,
}

/// An answer, for a front end that makes objects of it.
pub(crate) enum Data {
    Position(Box<Findings>),
    Labelling(Box<Labelling>),
    Table { variables: Vec<String>, is_complete: bool },
}

/// What a request is about.
#[derive(Clone, Deserialize)]
#[serde(from = "PathBuf")]
pub(crate) enum Subject {
    /// An expression, the name of a graph file, or `-` for standard input.
    Named(PathBuf),
    Given(Target),
}

impl Subject {
    pub fn name(&self) -> &Path {
        match self {
            Self::Named(name) => name,
            Self::Given(_) => Path::new(""),
        }
    }
}

impl Default for Subject {
    fn default() -> Self {
        Self::Named(PathBuf::new())
    }
}

impl From<PathBuf> for Subject {
    fn from(name: PathBuf) -> Self {
        Self::Named(name)
    }
}

impl From<OsString> for Subject {
    fn from(name: OsString) -> Self {
        Self::Named(name.into())
    }
}

pub(crate) struct Session<'a> {
    pub solver: &'a mut Solver,
    pub output: Output<'a>,
    pub format: Format,
    pub spelling: Spelling,
    pub wants_data: bool,
    pub report: Report,
    pub(super) emit: &'a mut dyn FnMut(Event<'_>),
    has_standard_streams: bool,
    /// Whether some answer of a batch or a sweep has reached a limit.
    is_incomplete: bool,
}

impl<'a> Session<'a> {
    /// Runs a command with a solver that was made for its [settings](Settings::solver).
    pub fn run(command: &dyn Command, solver: &'a mut Solver, frontend: Frontend<'a>) -> Report {
        let (settings, started) = (command.settings(), Instant::now());
        let mut session = match Self::open(&settings, solver, frontend) {
            Ok(session) => session,
            Err(error) => return Report { error: Some(error), ..Report::default() },
        };
        let result = session.load_rules(&settings).and_then(|()| command.run(&mut session));
        let was_sound = result.as_ref().err().is_none_or(Error::is_stop);
        if was_sound && session.solver.budget.has_idle_checkpoint() {
            session.note("no checkpoint was saved: the method for this game keeps none");
        }
        if settings.output.verbose {
            session.solver.planner.methods().into_iter().for_each(|method| session.note(method));
            session.note(format!("it took {:.3} s", started.elapsed().as_secs_f64()));
        }
        let saved = session.save(&result);
        session.pass_on_notes();
        let error = result.and(saved).err().filter(|_| !session.output.is_closed());
        Report { error, ..session.report }
    }

    fn open(settings: &Settings, solver: &'a mut Solver, frontend: Frontend<'a>) -> Result<Self> {
        let Frontend { out, has_standard_streams, format, wants_data, spelling, emit } = frontend;
        let format = settings.output.format().unwrap_or(format);
        if format.is_for_rows_only() && settings.writes != Writes::Rows {
            let error = Error::input("only the rows of a table have this format");
            return Err(error.note(message![command("table"), " makes one"]).help(message![
                "give ",
                setting_to("format", "text"),
                ", `json` or `csv`"
            ]));
        }
        let file = settings.output.output.as_deref();
        let output = Output::of_answer(file, out, has_standard_streams, &solver.budget)?;
        let is_json = format == Format::Json && settings.writes != Writes::File;
        Ok(Self {
            solver,
            output,
            format,
            spelling,
            wants_data,
            report: Report { is_json, ..Report::default() },
            emit,
            has_standard_streams,
            is_incomplete: false,
        })
    }

    fn load_rules(&mut self, settings: &Settings) -> Result<()> {
        settings.game.files.rules.iter().try_for_each(|file| self.solver.load_rules(file))?;
        self.pass_on_notes();
        Ok(())
    }

    fn save(&mut self, result: &Result<()>) -> Result<()> {
        match result {
            Ok(()) if !self.is_incomplete => return self.output.commit(),
            Err(error) if !error.is_stop() => return self.output.abandon(),
            _ => {}
        }
        if !self.output.has_text() {
            if !self.report.is_json {
                return self.output.abandon();
            }
            Document::new(&mut self.output).end(false)?;
        }
        if let Some(path) = self.output.commit_as_partial()? {
            self.note(format!("what is known so far is in `{}`", path.display()));
        }
        Ok(())
    }

    /// Standard input, if that is what `name` stands for.
    pub fn input(&self, name: &Path) -> Option<Input> {
        let is_meant = self.has_standard_streams && name == Path::new("-");
        is_meant.then(|| Input::open(self.solver.budget.clone()))
    }

    /// The position or the graph of a subject, with a token on each of the vertices `from`.
    pub fn target(&mut self, subject: &Subject, from: &[String]) -> Result<Target> {
        let target = match (subject, self.input(subject.name())) {
            (Subject::Given(target), _) => target.clone(),
            (_, Some(mut input)) => {
                Target::Graph(self.solver.graph_from("standard input", &mut input)?)
            }
            (Subject::Named(name), None) => Target::read(name, self.solver)?,
        };
        if let Target::Position(position) = &target {
            self.solver.note_finished_start(position)?;
        }
        self.pass_on_notes();
        target.with_tokens(from)
    }

    /// Writes the heading of a CSV answer whose rows come from several jobs.
    pub(super) fn csv_header<'s>(
        &mut self,
        names: impl IntoIterator<Item = &'s str>,
    ) -> Result<()> {
        if self.format == Format::Csv {
            let mut sheet = Sheet::new(&mut self.output);
            sheet.row(names)?;
            sheet.end()?;
        }
        Ok(())
    }

    pub fn pass_on_notes(&mut self) {
        self.solver.take_messages().into_iter().for_each(|note| self.note(note));
    }

    pub fn note(&mut self, note: impl Into<Message>) {
        (self.emit)(Event::Note(note.into()));
    }

    /// Tells of one failed answer among many.
    pub(super) fn fail(&mut self, error: Error) {
        self.is_incomplete |= error.is_stop();
        (self.emit)(Event::Failure(error));
    }
}
