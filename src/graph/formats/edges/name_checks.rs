//! Checks the names of a list: `7.0` beside `7`, missing values such as `NaN`, and likely typos.

use hashbrown::HashMap;
use unicode_normalization::UnicodeNormalization;

use crate::base::{Budget, Result};
use crate::graph::builder::Arcs;
use crate::graph::formats::Document;
use crate::graph::formats::cells::is_number;
use crate::graph::formats::document::excerpt;
use crate::graph::interner::Interner;
use crate::graph::options::Choice;
use crate::graph::{Format, Vertex};

fn all(names: &Interner) -> impl Iterator<Item = &str> {
    (0..names.len() as Vertex).map(|v| names.name(v))
}

/// A whole number as NumPy, pandas or a spreadsheet may write it: `12.0`, `-1.2E+01`, `１２`.
pub(super) fn whole_decimal(cell: &str) -> Option<i64> {
    const EXACT: f64 = (1u64 << 53) as f64;
    let narrow = |c: char| match c {
        '０'..='９' => char::from(b'0' + (c as u32 - '０' as u32) as u8),
        _ => c,
    };
    let is_decimal_form = cell.contains(['.', '+']) && !cell.starts_with('+') || !cell.is_ascii();
    let value: f64 =
        is_decimal_form.then(|| cell.chars().map(narrow).collect::<String>())?.parse().ok()?;
    (value.fract() == 0.0 && value.abs() < EXACT).then_some(value as i64)
}

/// Where all arcs lead to numbers, `7.0` is `7`. Returns the new names, and the new vertex of each old.
pub(super) fn merged_numbers(
    names: &Interner,
    batches: &[Arcs],
    budget: &Budget,
) -> Result<Option<(Interner, Vec<Vertex>)>> {
    let ends = || batches.iter().flatten().map(|&(_, to)| is_number(names.name(to)));
    if ends().next() == Some(false)
        || !all(names).any(|name| whole_decimal(name).is_some())
        || !ends().all(|it| it)
    {
        return Ok(None);
    }
    let are_whole = all(names).all(|name| !name.contains('.') || whole_decimal(name).is_some());
    let mut merged = Interner::default();
    let vertex = |name| {
        let plain = whole_decimal(name).map(|whole| whole.to_string());
        let plain = plain.filter(|plain| are_whole || names.find(plain).is_some());
        merged.intern(plain.as_deref().unwrap_or(name), budget)
    };
    let here = all(names).map(vertex).collect::<Result<_>>()?;
    Ok(Some((merged, here)))
}

/// Fails if arcs lead to `NaN` or its like, and none leaves it.
pub(super) fn refuse_missing_value(
    document: &Document,
    names: &Interner,
    batches: &[Arcs],
) -> Result<()> {
    let are_numbers = all(names).filter(|name| !is_number(name)).nth(1).is_none();
    let words = ["NaN", "NA", "<NA>", "#N/A", "nan", "N/A", "n/a", "NULL", "null", "None"];
    let is_dead_end = |word: &&&str| {
        names.find(word).is_some_and(|v| batches.iter().flatten().all(|&(from, _)| from != v))
    };
    let missing = words[..if are_numbers { words.len() } else { 4 }].iter().find(is_dead_end);
    let Some(word) = missing.filter(|_| document.options.format.is_none()) else { return Ok(()) };
    let place = document.text.matches(word).next().unwrap_or(document.end());
    Err(document
        .error(place, format!("`{word}` could be a vertex, or a missing value"))
        .offer(Choice::Format(Format::Edges), "it as a vertex", word)
        .help("for a vertex with no arc, leave the second cell empty"))
}

/// In a list that is short enough to have been typed, `Start` and `start.` may be typos for `start`.
pub(in crate::graph::formats) fn note_lookalikes(document: &Document, names: &Interner) {
    const TYPED: usize = 10_000;
    let mut seen = HashMap::new();
    let plain = |name: &str| name.trim_end_matches('.').nfkc().collect::<String>().to_lowercase();
    let mut words = all(names)
        .take(TYPED)
        .filter(|name| name.chars().filter(|c| c.is_alphabetic()).count() > 2);
    if let Some((first, second)) =
        words.find_map(|name| Some((seen.insert(plain(name), name)?, name)))
    {
        document.note(format!(
            "{} and {} were read as two vertices",
            excerpt(first),
            excerpt(second)
        ));
    }
}
