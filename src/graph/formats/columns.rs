//! Which two columns of a table, or keys of a record, hold the ends of an arc.

use super::document::excerpt;
use crate::base::message::{message, setting};
use crate::base::{Error, Result};
use crate::graph::Columns;
use crate::graph::options::Choice;

/// Headings for the two ends, reduced to lowercase and digits. The first pair found counts.
const HEADINGS: [(&str, &str); 7] = [
    (
        "source src from origin sender predecessor von quelle origen",
        "target tgt dst dest to destination receiver successor nach ziel destino cible",
    ),
    ("tail", "head"),
    ("parent", "child"),
    ("position state current", "next successor"),
    ("node1 vertex1 id1", "node2 vertex2 id2"),
    ("nodea vertexa", "nodeb vertexb"),
    ("start", "end"),
];

/// What may follow a heading, as in `from_node_id`.
const ENDINGS: [&str; 8] = ["", "id", "node", "nodeid", "vertex", "name", "state", "position"];

pub(super) fn heading_key(cell: &str) -> String {
    cell.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The columns that `headings` name as the ends of an arc.
pub(super) fn known_ends(headings: &[impl AsRef<str>]) -> Option<[usize; 2]> {
    let names: Vec<_> = headings.iter().take(100).map(|cell| heading_key(cell.as_ref())).collect();
    let find = |words: &str| {
        ENDINGS.iter().find_map(|ending| {
            let is_known = |stem: &str| words.split(' ').any(|word| word == stem);
            names.iter().position(|name| name.strip_suffix(ending).is_some_and(is_known))
        })
    };
    HEADINGS.iter().find_map(|(from, to)| Some([find(from)?, find(to)?]))
}

/// The columns that the user `chosen`, of a table with these `headings` and this `width`.
pub(super) fn chosen_ends(
    chosen: &Columns,
    headings: &[impl AsRef<str>],
    width: usize,
) -> Result<[usize; 2]> {
    let names = || headings.iter().map(AsRef::as_ref);
    let find = |name: &String| {
        let loosely = || names().position(|own| own.eq_ignore_ascii_case(name));
        names().position(|own| own == name).or_else(loosely).ok_or_else(|| {
            Error::input(format!("no column has the heading {}", excerpt(name)))
                .suggest(name, names())
        })
    };
    let ends = match chosen {
        Columns::Headed([from, to]) => [find(from)?, find(to)?],
        Columns::At(ends) => *ends,
    };
    match ends[0].max(ends[1]) {
        last if last >= width => {
            Err(Error::input(format!("there is no column {}: the table has {width}", last + 1)))
        }
        _ if ends[0] == ends[1] => Err(Error::input("name two different columns")),
        _ => Ok(ends),
    }
}

/// Asks which columns are meant, and offers pairs of the first few, as they are in the row `sample`.
pub(super) fn which_columns(headings: &[impl AsRef<str>], sample: &[impl AsRef<str>]) -> Error {
    const OFFERED: usize = 4;
    let heading = |at: usize| headings.get(at).map(AsRef::as_ref);
    let can_be_typed = |name: &&str| {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
            && headings.iter().filter(|other| other.as_ref() == *name).count() == 1
    };
    let cell = |at: usize| sample.get(at).map_or("", AsRef::as_ref);
    let width = sample.len().max(headings.len());
    let columns: Vec<_> = (0..width).filter(|&at| heading(at) != Some("")).take(OFFERED).collect();
    let mut error = Error::input("it is not certain which two columns hold the ends of an arc");
    for (index, &from) in columns.iter().enumerate() {
        for &to in &columns[index + 1..] {
            let value = match [from, to].map(|at| heading(at).filter(can_be_typed)) {
                [Some(from), Some(to)] => format!("{from},{to}"),
                _ => format!("{},{}", from + 1, to + 1),
            };
            let example = format!("{} → {}", cell(from), cell(to));
            error = error.offer(Choice::Columns(value), "arcs such as", &example);
        }
    }
    error.help(message![setting("columns"), " takes the two headings, or their numbers from 1"])
}
