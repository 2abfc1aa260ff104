//! Short labels for positions, which leave out what all of them share.

use std::collections::HashMap;

/// One part of a position as it prints: a game's name and its arguments.
struct Call<'a> {
    game: &'a str,
    arguments: Vec<&'a str>,
}

/// `race(3, target=9)` and `race(4, target=9)` become `3` and `4`. Other names stay as they are.
pub(super) fn shortened(names: &[String]) -> Vec<String> {
    let sums: Option<Vec<_>> = names.iter().map(|name| calls(name)).collect();
    let Some(sums) = sums.filter(|sums| sums.len() > 1) else { return names.to_vec() };
    // For each game, the arguments that are the same in all its calls.
    let mut shared = HashMap::<&str, Vec<&str>>::new();
    let is_rule = |argument: &str| split(argument, "=").len() > 1;
    for call in sums.iter().flatten() {
        let kept = shared.entry(call.game).or_insert_with(|| call.arguments.clone());
        // A heap of Nim that never changes still holds the place of the next one.
        kept.retain(|it| call.arguments.contains(it) && (is_rule(it) || it.contains('(')));
    }
    let short = |call: &Call<'_>, is_alone: bool| {
        let mut own = call.arguments.clone();
        own.retain(|argument| !shared[call.game].contains(argument));
        let text = own.iter().map(|it| it.trim_matches('\'')).collect::<Vec<_>>().join(", ");
        match (shared.len() == 1 && !own.is_empty(), is_alone || own.len() == 1) {
            (true, true) => text,
            (true, false) => format!("({text})"),
            (false, _) => format!("{}({text})", call.game),
        }
    };
    let label = |sum: &Vec<Call<'_>>| match sum.len() {
        0 => "0".to_owned(),
        parts => sum.iter().map(|call| short(call, parts == 1)).collect::<Vec<_>>().join(" + "),
    };
    sums.iter().map(label).collect()
}

fn calls(name: &str) -> Option<Vec<Call<'_>>> {
    /// With more parts or arguments than this, no label is short enough to be shown.
    const MOST: usize = 200;
    let few = |pieces: &Vec<&str>| pieces.len() <= MOST;
    let parts = if name == "0" { Vec::new() } else { Some(split(name, " + ")).filter(few)? };
    let call = |part| {
        let (game, rest) = str::split_once(part, '(')?;
        let is_name = !game.is_empty() && game.chars().all(|c| c.is_alphanumeric() || c == '_');
        let arguments = Some(split(rest.strip_suffix(')')?, ", ")).filter(few)?;
        is_name.then_some(Call { game, arguments })
    };
    parts.into_iter().map(call).collect()
}

/// Splits at each `separator` that is outside brackets and quotes.
fn split<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let (mut pieces, mut start, mut depth, mut is_quoted) = (Vec::new(), 0, 0, false);
    for (at, c) in text.char_indices() {
        match c {
            '\'' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ if depth == 0 && at >= start && text[at..].starts_with(separator) => {
                pieces.push(&text[start..at]);
                start = at + separator.len();
            }
            _ => {}
        }
    }
    pieces.push(&text[start..]);
    pieces
}

/// A name as its numbers and the texts around them.
pub(super) fn numbers(name: &str) -> Option<(Vec<&str>, Vec<u64>)> {
    let runs = name.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
    let (mut texts, mut rest) = (Vec::new(), name);
    for run in runs.clone() {
        let (before, after) = rest.split_once(run)?;
        texts.push(before);
        rest = after;
    }
    texts.push(rest);
    Some((texts, runs.map(|run| run.parse().ok()).collect::<Option<_>>()?))
}

/// `text` with its middle left out if it has more than `most` characters.
pub(super) fn clipped(text: &str, most: usize) -> String {
    let (length, tail) = (text.chars().count(), most / 3);
    if length <= most {
        return text.to_owned();
    }
    text.chars()
        .take(most - tail - 1)
        .chain(['…'])
        .chain(text.chars().skip(length - tail))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_keep_only_what_differs() {
        for (names, labels) in [
            (["race(3, target=9)", "race(9, target=9)"], ["3", "9"]),
            (["nim(0, 2)", "nim(0, 1)"], ["0, 2", "0, 1"]),
            (["kayles(1) + kayles(3)", "0"], ["1 + 3", "0"]),
            (
                ["nim(1) + take(2, most=2)", "nim(0) + take(2, most=2)"],
                ["nim(1) + take(2)", "nim(0) + take(2)"],
            ),
            (["token(graph('g'), 'a, (')", "token(graph('g'), 'b')"], ["a, (", "b"]),
            (["start", "f(1)"], ["start", "f(1)"]),
        ] {
            assert_eq!(shortened(&names.map(String::from)), labels);
        }
    }
}
