//! What can go wrong, and where.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::message::{Message, Spelling, message, rust_spelling, setting};

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The position, file or request is wrong, or a file cannot be read or written.
    Input,
    /// The time limit was reached.
    Time,
    /// The memory limit was reached.
    Memory,
    /// The job is past one of the stated limits on size.
    TooLarge,
    /// The work was cancelled.
    Interrupted,
}

/// A cause, with the place in the input and a suggestion where those are known.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    place: Option<Place>,
    notes: Vec<Message>,
    help: Option<Message>,
    readings: Vec<serde_json::Value>,
}

impl Error {
    /// An error of any kind.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        let (place, notes, help, readings) = Default::default();
        Self(Box::new(Details { kind, message, place, notes, help, readings }))
    }

    /// Why there is no answer.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause alone, on one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn too_large(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::TooLarge, message)
    }

    /// Whether a limit or the user stopped a valid request, so that a partial answer still holds.
    pub(crate) fn is_stop(&self) -> bool {
        self.kind() != ErrorKind::Input
    }

    /// Points at `place`, unless the error already points somewhere: the innermost place is best.
    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.place.get_or_insert(place);
        self
    }

    /// Whether the error already points somewhere.
    pub(crate) fn has_place(&self) -> bool {
        self.0.place.is_some()
    }

    /// The number of the line that the error points at, if that is in `file`.
    pub(crate) fn line_in(&self, file: &str) -> Option<usize> {
        self.0.place.as_ref().filter(|place| place.file.as_deref() == Some(file)).map(|it| it.line)
    }

    /// Places an error in a one-line expression at line `line` of `file`.
    pub(crate) fn on_line(mut self, file: &str, line: usize) -> Self {
        match &mut self.0.place {
            Some(place) if place.file.is_none() => {
                place.file = Some(file.to_owned());
                place.line = line;
                self
            }
            _ => self.note(format!("at {file}:{line}")),
        }
    }

    /// Adds a fact about the circumstances.
    pub(crate) fn note(mut self, note: impl Into<Message>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    pub(crate) fn notes(&self) -> &[Message] {
        &self.0.notes
    }

    /// Adds a way to read an ambiguous file, for a program that offers the choice.
    pub(crate) fn with_reading(mut self, reading: serde_json::Value) -> Self {
        self.0.readings.push(reading);
        self
    }

    pub(crate) fn readings(&self) -> &[serde_json::Value] {
        &self.0.readings
    }

    pub(crate) fn without_place(mut self) -> Self {
        self.0.place = None;
        self
    }

    /// Says what to do about it.
    pub(crate) fn help(mut self, help: impl Into<Message>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Says how to raise the limit that was reached, for a front end whose user can.
    pub(crate) fn with_limit_help(self) -> Self {
        match self.kind() {
            ErrorKind::Time => self.help(message!["allow more with ", setting("time")]),
            ErrorKind::Memory => self.help(message![
                "allow more with ",
                setting("memory"),
                ", if the machine has it"
            ]),
            _ => self,
        }
    }

    pub(crate) fn has_help(&self) -> bool {
        self.0.help.is_some()
    }

    /// Suggests the candidate nearest to a mistyped word, if any is near.
    pub(crate) fn suggest<S: AsRef<str>>(
        self,
        typed: &str,
        candidates: impl IntoIterator<Item = S>,
    ) -> Self {
        match near_miss(typed, candidates) {
            Some(meant) => self.help(format!("did you mean `{}`?", meant.as_ref())),
            None => self,
        }
    }

    /// The report as plain text, with no "error:" before it.
    pub(crate) fn spelt(&self, spelling: Spelling) -> String {
        let report = self.report(spelling, false);
        report.strip_prefix("error: ").unwrap_or(&report).to_owned()
    }

    /// The whole report, in the style of a compiler's.
    pub(crate) fn report(&self, spelling: Spelling, colour: bool) -> String {
        let Details { message, place, notes, help, .. } = &*self.0;
        let mut group = Group::with_title(Level::ERROR.primary_title(message));
        if let Some(place) = place {
            group = group.element(
                Snippet::source(&place.text)
                    .line_start(place.line)
                    .path(place.file.as_deref())
                    .annotation(AnnotationKind::Primary.span(place.span.clone())),
            );
        }
        let spelt = |message: &Message| printable(&message.spelt(spelling)).into_owned();
        let notes = notes.iter().map(|note| Level::NOTE.message(spelt(note)));
        let help = help.iter().map(|help| Level::HELP.message(spelt(help)));
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group.elements(notes.chain(help))])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelt(rust_spelling))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        // A reader or writer that knows more wraps one of ours.
        error.downcast().unwrap_or_else(|error| Self::input(error.to_string()))
    }
}

/// A span within one line of input.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    file: Option<String>,
    line: usize,
    text: String,
    span: Range<usize>,
}

impl Place {
    /// How many bytes of a long line are shown on each side of the start of the span.
    const CONTEXT: usize = 60;

    /// The bytes `span` of `source`, which is all of `file`, or an expression if there is no file.
    pub fn in_source(file: Option<&str>, source: &str, span: Range<usize>) -> Self {
        let start = source.floor_char_boundary(span.start);
        let line_start = source[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = source[start..].find('\n').map_or(source.len(), |at| start + at);
        let line = 1 + source[..line_start].matches('\n').count();
        let span = start - line_start..span.end.saturating_sub(line_start);
        Self::in_line(file, line, &source[line_start..line_end], span)
    }

    /// The bytes `span` of `text`, which is line number `line` of `file`, counted from 1.
    pub fn in_line(file: Option<&str>, line: usize, text: &str, span: Range<usize>) -> Self {
        let text = text.trim_end_matches(['\r', '\n']);
        let start = text.floor_char_boundary(span.start);
        let first = text.floor_char_boundary(start.saturating_sub(Self::CONTEXT));
        let last = text.ceil_char_boundary(start + 2 * Self::CONTEXT);
        let end = text.ceil_char_boundary(span.end).clamp(start, last);
        let before = if first > 0 { "..." } else { "" };
        let after = if last < text.len() { "..." } else { "" };
        Self {
            file: file.map(str::to_owned),
            line,
            text: format!("{before}{}{after}", &text[first..last]),
            span: start - first + before.len()..end - first + before.len(),
        }
    }
}

/// `text` with its control characters spelt out, so that users' text cannot drive a terminal.
pub(crate) fn printable(text: &str) -> std::borrow::Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let spelt =
        |c: char| if c.is_control() { c.escape_default().collect() } else { String::from(c) };
    text.chars().map(spelt).collect()
}

/// `text`, with its middle left out if it is longer than `bytes`.
pub(crate) fn abridged(text: &str, bytes: usize) -> std::borrow::Cow<'_, str> {
    if text.len() <= bytes {
        return text.into();
    }
    let start = &text[..text.floor_char_boundary(bytes / 2)];
    let end = &text[text.ceil_char_boundary(text.len() - bytes / 3)..];
    format!("{start} ... {end}").into()
}

/// The candidate that `typed` is most likely a misspelling of.
pub(crate) fn near_miss<S: AsRef<str>>(
    typed: &str,
    candidates: impl IntoIterator<Item = S>,
) -> Option<S> {
    // Edit distance is quadratic, and nobody mistypes a word this long.
    const LONGEST: usize = 64;
    let typed = typed.to_lowercase();
    let length = typed.chars().count();
    if length > LONGEST {
        return None;
    }
    let most_edits = (length + 1) / 3;
    candidates
        .into_iter()
        .filter(|word| word.as_ref().chars().count().abs_diff(length) <= most_edits)
        .map(|word| (strsim::osa_distance(&typed, &word.as_ref().to_lowercase()), word))
        .filter(|(distance, _)| *distance <= most_edits)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, word)| word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_names_file_and_line_and_points_at_the_span() {
        let place = Place::in_source(Some("g.txt"), "a b\r\nb ?\r\n", 7..8);
        let report =
            Error::input("no such vertex").at(place).help("add it").report(rust_spelling, false);
        assert!(report.contains("g.txt:2:3"), "{report}");
        assert!(report.contains("2 | b ?\n  |   ^"), "{report}");
        assert!(report.contains("help: add it"), "{report}");
    }

    #[test]
    fn a_long_line_is_cut_around_the_span() {
        let line = format!("{}X{}", "é".repeat(10_000), "é".repeat(10_000));
        let place = Place::in_source(None, &line, 20_000..20_001);
        assert_eq!(&place.text[place.span.clone()], "X");
        assert!(place.text.len() < 200);
    }

    #[test]
    fn control_characters_never_reach_the_terminal() {
        let place = Place::in_source(None, "\x1b[2J", 0..1);
        let error = Error::input("\x1b[2J").at(place).note("\x1b[2J").help("\x1b[2J");
        assert!(!error.report(rust_spelling, false).contains('\x1b'));
    }

    #[test]
    fn only_a_near_word_is_suggested() {
        assert_eq!(near_miss("wytoff", ["nim", "wythoff"]), Some("wythoff"));
        assert_eq!(near_miss("Nim", ["nim", "wythoff"]), Some("nim"));
        assert_eq!(near_miss("chess", ["nim", "wythoff"]), None);
        assert_eq!(near_miss("x", ["n"]), None);
    }
}
