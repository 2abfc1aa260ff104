//! The text that a reader parses, with its options, notes and located errors.

use std::sync::Mutex;

use super::cells::{CommentStart, comment_start, trim};
use crate::base::error::{Place, printable};
use crate::base::{Budget, Error, Result};
use crate::graph::interner::Interner;
use crate::graph::options::Choice;
use crate::graph::{ReadOptions, Vertex};

/// How deep anything in a file can be nested.
pub(super) const MAX_DEPTH: usize = 100;

/// A decoded file.
pub(in crate::graph) struct Document<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub options: &'a ReadOptions,
    pub budget: &'a Budget,
    notes: Mutex<Vec<String>>,
}

impl<'a> Document<'a> {
    pub fn new(name: &'a str, text: &'a str, options: &'a ReadOptions, budget: &'a Budget) -> Self {
        Self { name, text, options, budget, notes: Mutex::default() }
    }

    /// Tells the user of something that was guessed, skipped or ignored.
    pub fn note(&self, note: impl AsRef<str>) {
        let note = printable(&format!("{}: {}", self.name, note.as_ref())).into_owned();
        self.notes.lock().expect("nothing panics with the lock").push(note);
    }

    /// Appends the notes of `copy`.
    pub fn adopt_notes(&self, copy: Document) {
        self.notes.lock().expect("nothing panics with the lock").extend(copy.into_notes());
    }

    pub fn into_notes(self) -> Vec<String> {
        self.notes.into_inner().expect("nothing panics with the lock")
    }

    /// Where `part`, a slice of the text, starts.
    pub fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr()).min(self.text.len())
    }

    /// The number of the line on which `part`, a slice of the text, starts.
    pub fn line(&self, part: &str) -> usize {
        1 + memchr::memchr_iter(b'\n', &self.text.as_bytes()[..self.offset(part)]).count()
    }

    /// The place of `part`, a slice of the text.
    pub fn place(&self, part: &str) -> Place {
        let start = self.offset(part);
        Place::in_source(Some(self.name), self.text, start..start + part.len())
    }

    /// An error that points at `part`, a slice of the text.
    pub fn error(&self, part: &str, message: impl Into<String>) -> Error {
        Error::input(message).at(self.place(part))
    }

    /// The empty slice after the last word, for an error about what is missing there.
    pub fn end(&self) -> &'a str {
        let end = self.text.trim_end().len();
        &self.text[end..end]
    }

    /// Fails unless a header at `part` may declare `count` vertices, which need not appear again.
    pub fn check_declared(&self, part: &str, count: u64) -> Result<u32> {
        check_declared(count, self.text.len(), self.budget)
            .map_err(|error| error.at(self.place(part)))
    }

    /// The number that `word` of `line` is. `what` names it for an error.
    pub fn whole_number(&self, word: Option<&str>, line: &str, what: &str) -> Result<u64> {
        match word {
            Some(word) => word.parse().map_err(|_| {
                self.error(word, format!("expected {what}, and found {}", excerpt(word)))
            }),
            None => Err(self.error(line, format!("this line ends before {what}"))),
        }
    }

    /// The vertex that `word` of `line` names, where there are `order` of them, counted from 1.
    pub fn numbered_vertex(&self, word: Option<&str>, line: &str, order: u32) -> Result<Vertex> {
        let number = self.whole_number(word, line, "the number of a vertex")?;
        if !(1..=order.into()).contains(&number) {
            let message = format!("there is no vertex {number}: the file declares 1 to {order}");
            return Err(self.error(word.unwrap_or(line), message));
        }
        Ok(number as Vertex - 1)
    }

    /// Fails unless the `header` is right in promising `declared` lines, each one a `noun`.
    pub fn check_count(&self, header: &str, declared: u64, found: u64, noun: &str) -> Result<()> {
        if declared == found {
            return Ok(());
        }
        let message =
            format!("this promises {}, and the file has {found}", counted(declared as usize, noun));
        let error = self.error(header, message);
        Err(if found < declared { error.note("the file may have been cut short") } else { error })
    }

    /// Notes that the line `part` was passed over, and as `what`.
    pub fn skip(&self, part: &str, what: &str) {
        self.note(format!("line {}, {}, was skipped as {what}", self.line(part), excerpt(part)));
    }

    /// The lines that are neither empty nor comments.
    pub fn content(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let keeps_joined = self.options.comments == Some(false);
        self.lines(&[]).filter(move |line| {
            comment_start(line).is_none_or(|it| it == CommentStart::Joined && keeps_joined)
        })
    }

    /// Fails if a line that `content` left out starts with one of `names`, or with a board such as `#..`.
    pub fn check_comments(&self, names: &Interner) -> Result<()> {
        let is_doubtful = |line: &&str| {
            let word = line.split([' ', '\t', ':', ',']).next().unwrap_or_default();
            let is_board = word.contains('.') && word.chars().all(|c| "#./".contains(c));
            comment_start(line) == Some(CommentStart::Joined)
                && (is_board || names.find(word).is_some())
        };
        let doubtful = self.options.comments.is_none().then(|| self.lines(&[]).find(is_doubtful));
        doubtful.flatten().map_or(Ok(()), |line| Err(self.comment_or_name(line)))
    }

    pub fn comment_or_name(&self, part: &str) -> Error {
        self.error(part, "this could be a comment, or part of the graph")
            .offer(Choice::Comments(true), "it as a comment", part)
            .offer(Choice::Comments(false), "it as data", part)
    }

    /// The lines with something on them, trimmed, other than those that start with one of `marks`.
    pub fn lines(&self, marks: &'static [char]) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.text.lines().map(trim).filter(move |line| !line.is_empty() && !line.starts_with(marks))
    }
}

/// Fails unless a text of `length` bytes may declare `count` vertices.
pub(super) fn check_declared(count: u64, length: usize, budget: &Budget) -> Result<u32> {
    const UNMENTIONED: u64 = 100_000_000;
    if count > (UNMENTIONED + length as u64).min(crate::graph::digraph::MAX_SIZE as u64) {
        let message = format!("{count} vertices are too many for a file of this size");
        let limit =
            format!("a header can declare {UNMENTIONED} more vertices than there are bytes");
        return Err(Error::too_large(message).note(limit));
    }
    budget.claim::<[u32; 2]>(count as usize)?;
    Ok(count as u32)
}

/// The start of `text`, in backquotes.
pub(super) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let (text, end) = (text.trim(), text.trim().floor_char_boundary(LONGEST));
    format!("`{}{}`", &text[..end], if end < text.len() { "..." } else { "" })
}

/// "1 row", "2 rows".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
