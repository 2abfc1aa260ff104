//! What GraphML and GEXF share. No entity is expanded but those that XML itself defines.

use std::borrow::Cow;
use std::io::Write;

use quick_xml::events::{self, BytesStart};
use quick_xml::{Reader, XmlVersion};

use super::Document;
use super::document::{MAX_DEPTH, excerpt};
use super::export::Export;
use super::id_builder::{self, unescaped};
use crate::base::{Error, Result};

pub(super) enum Event<'a, 't> {
    Enter(Tag<'a, 't>),
    Leave,
    Text(&'t str),
}

/// A start tag.
pub(super) struct Tag<'a, 't> {
    document: &'a Document<'a>,
    start: &'t BytesStart<'t>,
    pub source: &'a str,
}

fn malformed(document: &Document, part: &str, error: quick_xml::Error) -> Error {
    document.error(part, format!("the XML is malformed: {error}"))
}

impl Tag<'_, '_> {
    pub fn name(&self) -> &str {
        self.start.local_name().into_inner()
    }

    pub fn attribute(&self, name: &str) -> Result<Option<Cow<'_, str>>> {
        let wrong = |error| malformed(self.document, self.source, error);
        let found = self.start.try_get_attribute(name).map_err(|error| wrong(error.into()))?;
        found.map(|it| it.normalized_value(XmlVersion::Implicit1_0).map_err(wrong)).transpose()
    }

    pub fn required(&self, name: &str) -> Result<Cow<'_, str>> {
        let lacking = || self.document.error(self.source, format!("this element has no `{name}`"));
        self.attribute(name)?.ok_or_else(lacking)
    }
}

/// Whether the text is XML whose first element has this `name`.
pub(super) fn has_root(document: &Document, name: &str) -> bool {
    let mut reader = Reader::from_str(document.text);
    while document.text.trim_start().starts_with('<') {
        match reader.read_event() {
            Ok(events::Event::Start(tag) | events::Event::Empty(tag)) => {
                return tag.local_name().into_inner() == name;
            }
            Ok(events::Event::Eof) | Err(_) => break,
            Ok(_) => {}
        }
    }
    false
}

/// Visits the whole document, and fails unless each element is closed.
pub(super) fn walk<'a>(
    document: &'a Document<'a>,
    mut visit: impl FnMut(Event<'a, '_>) -> Result<()>,
) -> Result<()> {
    // The reader would pass over a byte-order mark without counting it.
    let text = document.text.trim_start_matches('\u{feff}');
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let (mut open, mut poller) = (Vec::new(), document.budget.poller());
    loop {
        let at = |position: u64| text.floor_char_boundary(position as usize);
        let start = at(reader.buffer_position());
        let event = reader.read_event().map_err(|error| {
            let start = at(reader.error_position());
            malformed(document, &text[start..start], error)
        })?;
        let source = &text[start..at(reader.buffer_position()).max(start)];
        match event {
            events::Event::Start(_) if open.len() > MAX_DEPTH => {
                let message = format!("elements can be nested at most {MAX_DEPTH} deep");
                return Err(document.error(source, message));
            }
            events::Event::Start(start) => {
                open.push(source);
                visit(Event::Enter(Tag { document, start: &start, source }))?;
            }
            events::Event::End(_) => {
                open.pop();
                visit(Event::Leave)?;
            }
            events::Event::Text(_) | events::Event::GeneralRef(_) => {
                visit(Event::Text(&unescaped(source)))?;
            }
            events::Event::CData(data) => visit(Event::Text(&data))?,
            events::Event::Eof => break,
            _ => {}
        }
        poller.tick()?;
    }
    let Some(tag) = open.last() else { return Ok(()) };
    let (line, tag) = (document.line(tag), excerpt(tag));
    let message = format!("the file ends before {tag}, of line {line}, is closed");
    Err(document.error(document.end(), message))
}

/// Writes the declaration, unless XML cannot hold some name.
pub(super) fn begin(graph: &Export, out: &mut dyn Write) -> Result<()> {
    let is_xml = |c| matches!(c, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
    graph.check_names("XML", |name| name.chars().all(is_xml))?;
    Ok(writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?)
}

/// A tab or a line break in an attribute would be read as a space.
pub(super) fn escaped(name: &str) -> String {
    id_builder::escaped(name, |c| !c.is_control() && c != '<' && c != '>')
}
