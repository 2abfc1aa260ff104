//! The methods of strings.

use super::collections::absent;
use super::{ANY_KEYWORD, MANY, Native, method, str_format};
use crate::base::Result;
use crate::rules::interpreter::{Arguments, Interpreter, clamp_index};
use crate::rules::object::{Items, Object, format_field};

pub static METHODS: &[Native] = &[
    method("join", 2..=2, join),
    method("split", 1..=3, split).with(&["sep", "maxsplit"]),
    method("splitlines", 1..=1, |vm, a| list_of(vm, a[0].text()?.lines())),
    method("partition", 2..=2, partition),
    method("replace", 3..=4, replace),
    method("count", 2..=4, count),
    method("find", 2..=4, |_, a| Ok(search(a, false)?.map_or(Object::Int(-1), Object::size))),
    method("rfind", 2..=4, |_, a| Ok(search(a, true)?.map_or(Object::Int(-1), Object::size))),
    method("index", 2..=4, |_, a| index(a, false)),
    method("rindex", 2..=4, |_, a| index(a, true)),
    method("startswith", 2..=4, |_, a| has_end(a, |text, end| text.starts_with(end))),
    method("endswith", 2..=4, |_, a| has_end(a, |text, end| text.ends_with(end))),
    method("removeprefix", 2..=2, |_, a| without(a, |text, end| text.strip_prefix(end))),
    method("removesuffix", 2..=2, |_, a| without(a, |text, end| text.strip_suffix(end))),
    method("strip", 1..=2, |_, a| strip(a, true, true)),
    method("lstrip", 1..=2, |_, a| strip(a, true, false)),
    method("rstrip", 1..=2, |_, a| strip(a, false, true)),
    method("upper", 1..=1, |_, a| Ok(a[0].text()?.to_uppercase().into())),
    method("lower", 1..=1, |_, a| Ok(a[0].text()?.to_lowercase().into())),
    method("swapcase", 1..=1, swap_case),
    method("isdigit", 1..=1, |_, a| is_all(a, |letter| letter.is_ascii_digit())),
    method("isalpha", 1..=1, |_, a| is_all(a, char::is_alphabetic)),
    method("isalnum", 1..=1, |_, a| is_all(a, char::is_alphanumeric)),
    method("isspace", 1..=1, |_, a| is_all(a, char::is_whitespace)),
    method("isupper", 1..=1, |_, a| is_in_case(a, char::is_uppercase, char::is_lowercase)),
    method("islower", 1..=1, |_, a| is_in_case(a, char::is_lowercase, char::is_uppercase)),
    method("ljust", 2..=3, |vm, a| justify(vm, a, '<')),
    method("rjust", 2..=3, |vm, a| justify(vm, a, '>')),
    method("zfill", 2..=2, zfill),
    method("format", 1..=MANY, str_format::format).with(ANY_KEYWORD),
    method("format_map", 2..=2, str_format::format_map),
];

fn list_of<'a>(vm: &mut Interpreter, pieces: impl Iterator<Item = &'a str>) -> Result<Object> {
    pieces
        .map(|piece| vm.step().map(|()| piece.into()))
        .collect::<Result<Items>>()
        .map(Object::list)
}

fn join(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    let (glue, items) = (a[0].text()?, vm.collect(&a[1])?);
    let pieces = items.iter().map(Object::text).collect::<Result<Vec<_>>>()?;
    vm.reserve_text(pieces.iter().map(|piece| piece.len() + glue.len()).sum())?;
    Ok(pieces.join(glue).into())
}

/// How many times to do something. A negative number sets no limit.
fn at_most(given: Option<&Object>) -> Result<usize> {
    Ok(usize::try_from(given.map_or(Ok(-1), Object::small_integer)?).unwrap_or(usize::MAX))
}

fn separator(given: &Object) -> Result<&str> {
    Some(given.text()?).filter(|text| !text.is_empty()).ok_or_else(|| given.is_not("a separator"))
}

fn split(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    let (text, cuts) = (a[0].text()?, at_most(a.optional(2, "maxsplit"))?);
    vm.reserve(text.len())?;
    if let Some(given) = a.optional(1, "sep") {
        return list_of(vm, text.splitn(cuts.saturating_add(1), separator(given)?));
    }
    let (mut words, mut rest) = (Vec::new(), text.trim_start());
    while !rest.is_empty() {
        let cut = rest.split_once(char::is_whitespace).filter(|_| words.len() < cuts);
        let (word, after) = cut.unwrap_or((rest, ""));
        vm.step()?;
        words.push(word);
        rest = after.trim_start();
    }
    list_of(vm, words.into_iter())
}

fn partition(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let (text, mark) = (a[0].text()?, separator(&a[1])?);
    let parts =
        text.split_once(mark).map_or([text, "", ""], |(before, after)| [before, mark, after]);
    Ok(Object::tuple(parts.into_iter().map(Object::from).collect::<Items>()))
}

fn replace(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    let (text, old, new, most) = (a[0].text()?, a[1].text()?, a[2].text()?, at_most(a.get(3))?);
    vm.reserve_text(text.matches(old).take(most).count().saturating_mul(new.len()))?;
    Ok(text.replacen(old, new, most).into())
}

/// The substring between the third and fourth arguments, and the index at which it starts.
fn window<'a>(a: Arguments<'a>) -> Result<Option<(usize, &'a str)>> {
    let Object::Str(text) = &a.positional[0] else { return Err(a[0].is_not("a string")) };
    let bound = |index, default| a.optional(index, "").map_or(Ok(default), Object::small_integer);
    let (given, stop) = (bound(2, 0)?, clamp_index(bound(3, i64::MAX)?, text.len()));
    let start = clamp_index(given, text.len());
    Ok((start <= stop && given <= text.len() as i64).then(|| (start, text.between(start, stop))))
}

fn count(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let wanted = a[1].text()?;
    Ok(Object::size(window(a)?.map_or(0, |(_, text)| text.matches(wanted).count())))
}

fn search(a: Arguments, from_the_end: bool) -> Result<Option<usize>> {
    let wanted = a[1].text()?;
    Ok(window(a)?.and_then(|(start, text)| {
        let offset = if from_the_end { text.rfind(wanted) } else { text.find(wanted) }?;
        Some(start + text[..offset].chars().count())
    }))
}

fn index(a: Arguments, from_the_end: bool) -> Result<Object> {
    search(a, from_the_end)?.map(Object::size).ok_or_else(|| absent(a))
}

fn has_end(a: Arguments, test: fn(&str, &str) -> bool) -> Result<Object> {
    let Some((_, text)) = window(a)? else { return Ok(Object::False) };
    let ends = match &a[1] {
        Object::Tuple(ends) => ends,
        one => std::slice::from_ref(one),
    };
    ends.iter().try_fold(false, |found, end| Ok(found || test(text, end.text()?))).map(Object::from)
}

fn without(a: Arguments, strip: for<'t> fn(&'t str, &str) -> Option<&'t str>) -> Result<Object> {
    let text = a[0].text()?;
    Ok(strip(text, a[1].text()?).unwrap_or(text).into())
}

fn strip(a: Arguments, at_start: bool, at_end: bool) -> Result<Object> {
    let (text, given) = (a[0].text()?, a.optional(1, "").map(Object::text).transpose()?);
    let goes = |letter: char| given.map_or(letter.is_whitespace(), |given| given.contains(letter));
    let text = if at_start { text.trim_start_matches(goes) } else { text };
    Ok(if at_end { text.trim_end_matches(goes) } else { text }.into())
}

fn swap_case(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    let swapped = |letter: char| match letter.is_uppercase() {
        true => letter.to_lowercase().to_string(),
        false => letter.to_uppercase().to_string(),
    };
    let letters = a[0].text()?.chars().map(|letter| vm.step().map(|()| swapped(letter)));
    letters.collect::<Result<String>>().map(Object::from)
}

fn is_all(a: Arguments, test: fn(char) -> bool) -> Result<Object> {
    let text = a[0].text()?;
    Ok((!text.is_empty() && text.chars().all(test)).into())
}

fn is_in_case(a: Arguments, wanted: fn(char) -> bool, other: fn(char) -> bool) -> Result<Object> {
    let text = a[0].text()?;
    Ok((text.contains(wanted) && !text.contains(other)).into())
}

fn justify(vm: &Interpreter, a: Arguments, align: char) -> Result<Object> {
    let (width, fill) = (a[1].small_integer()?.max(0), a.get(2).map_or(Ok(" "), Object::text)?);
    format_field(&a[0], Some('s'), &format!("{fill}{align}{width}"), vm.budget).map(Object::from)
}

fn zfill(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    let text = a[0].text()?;
    let (sign, digits) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    let width = a[1].small_integer()?.saturating_sub(sign.len() as i64).max(0);
    Ok(format!("{sign}{}", format_field(&digits.into(), None, &format!("0>{width}"), vm.budget)?)
        .into())
}
