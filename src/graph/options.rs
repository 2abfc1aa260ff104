//! The options for reading a graph, and the values of them that an ambiguous file offers.

use std::str::FromStr;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Format;
use super::builder::Draft;
use crate::base::error::abridged;
use crate::base::message::{message, setting_to};
use crate::base::{Budget, Error, Result};

/// Each field overrides what the file says or leaves unsaid, and is named as in a request.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ReadOptions {
    #[serde(rename = "input_format")]
    pub format: Option<Format>,
    /// Whether the first row of a table is a header or a count, and not data.
    pub header: Option<bool>,
    pub columns: Option<Columns>,
    pub separator: Option<Separator>,
    /// Whether a line such as `#a b` is a comment, and not data.
    pub comments: Option<bool>,
    pub encoding: Option<Encoding>,
    pub directed: Option<bool>,
    /// Turns every arc around.
    pub reverse: bool,
}

impl ReadOptions {
    /// Returns the arcs that were read in `format` the directions that are asked for.
    pub(super) fn orient(&self, draft: &mut Draft, format: Format, budget: &Budget) -> Result<()> {
        let lists_both_ends = matches!(
            format,
            Format::Adjacency | Format::Adjlist | Format::Digraph6 | Format::Matrix
        );
        match self.directed {
            Some(true) => draft.direct(),
            Some(false) => draft.undirect(lists_both_ends, budget)?,
            None => {}
        }
        if self.reverse != format.holds_attacks() {
            draft.reverse();
        }
        Ok(())
    }
}

/// The columns that hold the ends of an arc.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) enum Columns {
    /// Counted from 0.
    At([usize; 2]),
    Headed([String; 2]),
}

impl FromStr for Columns {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let words: Vec<_> = text.split(',').map(str::trim).collect();
        let place = |word: &str| word.parse::<usize>().ok()?.checked_sub(1);
        match words[..] {
            [from, to] if place(from).is_some() && place(from) == place(to) || from == to => {
                Err("name two different columns")
            }
            [from, to] if !from.is_empty() && !to.is_empty() => {
                Ok(match place(from).zip(place(to)) {
                    Some(places) => Self::At(places.into()),
                    None => Self::Headed([from.into(), to.into()]),
                })
            }
            _ => Err("write two headings, or two numbers from 1, as in `from,to` or `1,3`"),
        }
    }
}

/// What stands between the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) enum Separator {
    /// Tabs in a row that has one, and otherwise any run of spaces.
    Blanks,
    Byte(u8),
    /// Nothing, in a matrix of this width with rows such as `0110`.
    Bits(usize),
    /// Commas or blanks, in a matrix with rows such as `[0, 1, 1, 0]`.
    Brackets,
}

const SEPARATORS: [(&str, Separator); 5] = [
    ("blank", Separator::Blanks),
    ("tab", Separator::Byte(b'\t')),
    ("comma", Separator::Byte(b',')),
    ("semicolon", Separator::Byte(b';')),
    ("bar", Separator::Byte(b'|')),
];

impl FromStr for Separator {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match (SEPARATORS.into_iter().find(|(name, _)| *name == text), text.as_bytes()) {
            (Some((_, separator)), _) => Ok(separator),
            (_, b" ") => Ok(Self::Blanks),
            (_, &[byte @ (b'\t' | b',' | b';' | b'|')]) => Ok(Self::Byte(byte)),
            _ => Err("write blank, tab, comma, semicolon or bar"),
        }
    }
}

/// An encoding of text, known by its WHATWG label.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Encoding(pub &'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = &'static str;

    fn from_str(label: &str) -> Result<Self, Self::Err> {
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())
            .map(Self)
            .ok_or("write the label of an encoding, such as windows-1252, latin2 or utf-16le")
    }
}

/// Lets serde read each of these types as `FromStr` does.
macro_rules! try_from_string {
    ($($name:ty),+) => {$(
        impl TryFrom<String> for $name {
            type Error = &'static str;

            fn try_from(text: String) -> Result<Self, Self::Error> {
                text.parse()
            }
        }
    )+};
}
try_from_string!(Columns, Separator, Encoding);

/// The value of an option that picks one reading of an ambiguous file.
pub(super) enum Choice {
    Format(Format),
    Header(bool),
    Columns(String),
    Separator(Separator),
    Comments(bool),
    Encoding(&'static str),
}

impl Error {
    /// Offers a reading. It has a `meaning` in English, and an `example` in the file's own words.
    pub(super) fn offer(self, choice: Choice, meaning: &str, example: &str) -> Self {
        let (option, value): (_, Value) = match choice {
            Choice::Format(format) => ("input_format", format.name().into()),
            Choice::Header(truth) => ("header", truth.into()),
            Choice::Columns(columns) => ("columns", columns.into()),
            Choice::Separator(separator) => {
                let known = SEPARATORS.into_iter().find(|it| it.1 == separator);
                ("separator", known.map(|it| it.0).into())
            }
            Choice::Comments(truth) => ("comments", truth.into()),
            Choice::Encoding(label) => ("encoding", label.into()),
        };
        let (example, colon) = (abridged(example, 60), if example.is_empty() { "" } else { ": " });
        self.note(message![
            setting_to(option, value.clone()),
            format!(" reads {meaning}{colon}{example}")
        ])
        .with_reading(json!({"options": {option: value}, "example": example}))
    }
}
