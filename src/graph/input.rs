//! Reads a graph: decompresses and decodes the bytes, detects the format, and calls its reader.

use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

use super::formats::{Document, Format, declared_encoding, graph6, with_declared};
use super::gzip::{self, Decompressor};
use super::load::{load, load_file, open_file, unreadable};
use super::{Encoding, Graph, ReadOptions, Stream, text};
use crate::base::{Budget, Result};

/// Where a graph is read from.
pub(crate) enum Source<'a> {
    File(&'a Path),
    Stream { name: &'a str, reader: &'a mut dyn Read },
}

impl Source<'_> {
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Stream { name, .. } => (*name).to_owned(),
        }
    }
}

/// A graph, and whatever was skipped or ignored in reading it.
pub(crate) struct Reading {
    pub graph: Graph,
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub format: Format,
    pub notes: Vec<String>,
}

/// What a file holds. Only graph6 and its variants can hold more than one graph.
pub(crate) enum Contents<'a> {
    One(Box<Reading>),
    Many(Stream<'a>),
}

/// The graph of a source that must have just one.
pub(crate) fn read(source: Source, options: &ReadOptions, budget: &Budget) -> Result<Reading> {
    Ok(match open(source, options, budget)? {
        Contents::One(reading) => *reading,
        Contents::Many(stream) => {
            Reading { graph: stream.only_graph(budget)?, format: Format::Graph6, notes: Vec::new() }
        }
    })
}

pub(crate) fn open<'a>(
    source: Source<'a>,
    options: &ReadOptions,
    budget: &Budget,
) -> Result<Contents<'a>> {
    let name = source.name();
    let (mut reader, mut plain_file) = match source {
        Source::File(path) => {
            (buffered(open_file(path, budget)?), Some(path).filter(|path| path.is_file()))
        }
        Source::Stream { reader, .. } => (buffered(reader), None),
    };
    let failed = |error| unreadable(&name, error);
    if reader.fill_buf().map_err(failed)?.first() == Some(&gzip::MAGIC) {
        (reader, plain_file) = (buffered(Decompressor::new(&name, reader)), None);
    }
    if starts_stream(reader.fill_buf().map_err(failed)?, options) {
        return Ok(Contents::Many(Stream::new(name, reader, options)));
    }
    let bytes = match plain_file {
        Some(path) => load_file(path, budget)?,
        None => load(&name, &mut reader, budget)?,
    };
    parse(name, bytes, options, budget)
}

fn buffered<'a>(reader: impl Read + 'a) -> BufReader<Box<dyn Read + 'a>> {
    BufReader::with_capacity(1 << 16, Box::new(reader))
}

/// Whether `start` shows plain graph6, which may be endless and so is not loaded whole.
fn starts_stream(start: &[u8], options: &ReadOptions) -> bool {
    let lines = memchr::memrchr(b'\n', start).and_then(|end| str::from_utf8(&start[..end]).ok());
    options.format.is_none_or(Format::is_graph6)
        && (start.is_empty() || lines.is_some_and(graph6::detect))
}

/// The text of a file that is not a graph.
pub(crate) fn read_text(
    path: &Path,
    encoding: Option<Encoding>,
    budget: &Budget,
) -> Result<String> {
    let bytes = load_file(path, budget)?;
    let encoding = encoding.or_else(|| text::declared_encoding(&bytes));
    let mut text = text::decode(bytes, encoding, &path.display().to_string(), 1)?;
    blank_code_fence(&mut text);
    Ok(text)
}

fn parse(
    name: String,
    bytes: Vec<u8>,
    options: &ReadOptions,
    budget: &Budget,
) -> Result<Contents<'static>> {
    let encoding = options.encoding.or_else(|| declared_encoding(&bytes, budget));
    let mut text = text::decode(bytes, encoding, &name, 1)?;
    blank_code_fence(&mut text);
    let options = &with_declared(options, &text);
    let document = Document::new(&name, &text, options, budget);
    let format = document.format()?;
    let Some(mut draft) = document.read(format)? else {
        return Ok(Contents::Many(Stream::new(name, buffered(Cursor::new(text)), options)));
    };
    let notes = document.into_notes();
    drop(text);
    options.orient(&mut draft, format, budget)?;
    Ok(Contents::One(Box::new(Reading { graph: draft.finish(budget)?, format, notes })))
}

/// Text copied from a README or a chat often comes with its fence. The lines keep their numbers.
fn blank_code_fence(text: &mut String) {
    let start = text.len() - text.trim_start().len();
    if text[start..].starts_with("```") && text.trim_end().ends_with("\n```") {
        text.truncate(text.trim_end().len() - "```".len());
        text.replace_range(start..text[start..].find('\n').map_or(start, |end| start + end), "");
    }
}
