//! JSON documents, written field by field so that long lists stream. Each takes one line.

use std::fmt::Display;
use std::io::{self, Write};

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::base::{Outcome, Play, Value};
use crate::position::Term;

/// The top-level object of a document. Nothing is written before the first field.
pub(crate) struct Document<'a> {
    out: &'a mut dyn Write,
    has_field: bool,
    /// While a list is open: whether it has an item.
    list: Option<bool>,
}

impl<'a> Document<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { out, has_field: false, list: None }
    }

    pub fn field(&mut self, name: &str, value: impl Serialize) -> io::Result<()> {
        self.key(name)?;
        Ok(serde_json::to_writer(&mut *self.out, &value)?)
    }

    /// Writes the field only if it was computed.
    pub fn known(&mut self, name: &str, value: Option<impl Serialize>) -> io::Result<()> {
        value.map_or(Ok(()), |value| self.field(name, value))
    }

    /// Opens a list, which the next field or the end closes.
    pub fn list(&mut self, name: &str) -> io::Result<()> {
        self.key(name)?;
        self.list = Some(false);
        self.out.write_all(b"[")
    }

    pub fn item(&mut self, item: impl Serialize) -> io::Result<()> {
        if self.list.replace(true) == Some(true) {
            self.out.write_all(b",")?;
        }
        Ok(serde_json::to_writer(&mut *self.out, &item)?)
    }

    /// Ends the document, saying so if a list was cut or the run was stopped.
    pub fn end(mut self, is_complete: bool) -> io::Result<()> {
        self.known("complete", (!is_complete).then_some(false))?;
        self.close_list()?;
        self.out.write_all(if self.has_field { b"}\n" } else { b"{}\n" })
    }

    fn key(&mut self, name: &str) -> io::Result<()> {
        self.close_list()?;
        let lead = if std::mem::replace(&mut self.has_field, true) { ',' } else { '{' };
        write!(self.out, "{lead}\"{name}\":")
    }

    fn close_list(&mut self) -> io::Result<()> {
        self.list.take().map_or(Ok(()), |_| self.out.write_all(b"]"))
    }
}

/// The JSON form of one of our types. The wrapper keeps serde out of the public interface.
pub(crate) struct Json<T>(pub T);

/// Whatever prints, as a string.
pub(crate) struct Text<T>(pub T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl Serialize for Json<Outcome> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.letter())
    }
}

impl Serialize for Json<Play> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(super::words::play_name(self.0))
    }
}

impl Serialize for Json<&Option<Value>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.as_ref().map(Json).serialize(serializer)
    }
}

impl Serialize for Json<Option<&Value>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.map(Json).serialize(serializer)
    }
}

impl Serialize for Json<&Value> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(value) = self.0.finite() {
            return serializer.serialize_u64(value.0);
        }
        let exits: Vec<_> = self.0.exits().into_iter().flatten().map(|exit| exit.0).collect();
        let mut map = serializer.serialize_map(Some(1))?;
        map.serialize_entry("infinite", &exits)?;
        map.end()
    }
}

impl Serialize for Json<&Term> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Term::None => serializer.serialize_none(),
            Term::Bool(truth) => serializer.serialize_bool(*truth),
            Term::Int(number) => serializer.serialize_i128(*number),
            Term::Float(number) => serializer.serialize_f64(*number),
            Term::Str(text) => serializer.serialize_str(text),
            Term::Tuple(items) | Term::Set(items) => serializer.collect_seq(items.iter().map(Json)),
            Term::Range(_) | Term::Graph(_) | Term::Position(_) => serializer.collect_str(self.0),
        }
    }
}

/// Variables and their values, as an object.
impl Serialize for Json<&[(&str, &Term)]> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|&(name, value)| (name, Json(value))))
    }
}
