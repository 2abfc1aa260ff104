//! Edits the text of a position: to write a claim about it, or to make a family of it.

use crate::position::Term;
use crate::rules::MODULES;

/// The text in pieces: words, numbers, quoted strings and single other characters.
fn tokens(text: &str) -> Vec<&str> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut tokens, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let mut is_escaped = false;
        let closes = |c| {
            !std::mem::replace(&mut is_escaped, false) && {
                is_escaped = c == '\\';
                c == first
            }
        };
        let length = match first {
            '\'' | '"' => after.find(closes).map_or(after.len(), |end| end + 1),
            _ if first.is_ascii_digit() => {
                after.find(|c| !is_in_word(c) && c != '.').unwrap_or(after.len())
            }
            _ if is_in_word(first) => after.find(|c| !is_in_word(c)).unwrap_or(after.len()),
            _ => 0,
        };
        let token;
        (token, rest) = rest.split_at(first.len_utf8() + length);
        tokens.push(token);
    }
    tokens
}

/// The tokens on each side of number `index`, leaving out spaces.
fn neighbours<'a>(tokens: &[&'a str], index: usize) -> (&'a str, [&'a str; 2]) {
    let is_solid = |token: &&&str| !token.trim().is_empty();
    let mut after = tokens[index + 1..].iter().filter(is_solid).copied();
    let before = tokens[..index].iter().rfind(is_solid).copied().unwrap_or("");
    (before, [(); 2].map(|()| after.next().unwrap_or("")))
}

/// The whole numbers in a printed position, without their signs.
pub(super) fn numbers(text: &str) -> Vec<i128> {
    tokens(text).into_iter().filter_map(|token| token.parse().ok()).collect()
}

/// Whether token number `index` is a name that is read: not called, and not a keyword argument or
/// an attribute.
fn is_name_read(tokens: &[&str], index: usize) -> bool {
    let (before, after) = neighbours(tokens, index);
    let is_keyword = after[0] == "=" && after[1] != "=";
    tokens[index].starts_with(|c: char| c.is_alphabetic() || c == '_')
        && before != "."
        && after[0] != "("
        && !is_keyword
}

/// Whether the built-in name that is token number `index` stands where its own meaning is of use:
/// `map(nim, s)`, `key=abs`, `chain.from_iterable`, `most=inf` or `floor(n * pi)`.
fn is_used_as_builtin(tokens: &[&str], index: usize) -> bool {
    const TAKE_FUNCTIONS: [&str; 6] =
        ["map", "filter", "reduce", "starmap", "takewhile", "dropwhile"];
    const ROUND: [&str; 5] = ["int", "floor", "ceil", "round", "trunc"];
    let mut earlier = tokens[..index].iter().rev().filter(|token| !token.trim().is_empty());
    let [before, word] = [(); 2].map(|()| earlier.next().copied().unwrap_or(""));
    match tokens[index] {
        "e" | "pi" | "tau" => tokens.windows(2).any(|it| ROUND.contains(&it[0]) && it[1] == "("),
        "inf" => before == "=",
        _ => {
            before == "(" && TAKE_FUNCTIONS.contains(&word)
                || (word, before) == ("key", "=")
                || ["chain", "int", "str", "dict"].contains(&tokens[index])
                    && neighbours(tokens, index).1[0] == "."
        }
    }
}

/// Whether the text may bind names of its own, or hide some in a string.
fn has_inner_scope(tokens: &[&str]) -> bool {
    let is_f_string =
        |pair: &[&str]| pair[0].eq_ignore_ascii_case("f") && pair[1].starts_with(['\'', '"']);
    tokens.iter().any(|token| ["for", "lambda"].contains(token))
        || tokens.windows(2).any(is_f_string)
}

/// The names in `text` that stand for variables and are not taken, in order.
pub(super) fn free_names(
    text: &str,
    is_taken: impl Fn(&str) -> bool,
    is_builtin: impl Fn(&str) -> bool,
) -> Vec<String> {
    const WORDS: [&str; 10] =
        ["True", "False", "None", "and", "or", "not", "if", "else", "in", "is"];

    let tokens = tokens(text);
    let mut names = Vec::new();
    if has_inner_scope(&tokens) {
        return names;
    }
    for (index, &name) in tokens.iter().enumerate() {
        let is_module = MODULES.contains(&name) && neighbours(&tokens, index).1[0] == ".";
        let has_meaning = is_module
            || WORDS.contains(&name)
            || is_taken(name)
            || is_builtin(name) && is_used_as_builtin(&tokens, index);
        if is_name_read(&tokens, index) && !has_meaning && names.iter().all(|seen| seen != name) {
            names.push(name.to_owned());
        }
    }
    names
}

/// `text` with each variable replaced by its expression.
pub(crate) fn substituted(text: &str, replacements: &[(&str, &str)]) -> String {
    let changed: Vec<_> = replacements.iter().filter(|(name, by)| name != by).copied().collect();
    let tokens = tokens(text);
    if !changed.is_empty() && has_inner_scope(&tokens) {
        let (names, values): (Vec<_>, Vec<_>) = changed.into_iter().unzip();
        return format!("(lambda {}: {text})({})", names.join(", "), values.join(", "));
    }
    let replaced = tokens.iter().enumerate().map(|(index, &token)| {
        let Some((_, by)) =
            changed.iter().find(|(name, _)| *name == token && is_name_read(&tokens, index))
        else {
            return token.to_owned();
        };
        let (before, [after, _]) = neighbours(&tokens, index);
        let stands_alone =
            ["(", ",", "=", "[", "{"].contains(&before) && [")", ",", "]", "}"].contains(&after);
        if stands_alone || by.bytes().all(|byte| byte.is_ascii_digit()) {
            (*by).to_owned()
        } else {
            format!("({by})")
        }
    });
    replaced.collect()
}

/// A family whose variables stand for the large numbers of one position, and those numbers.
#[derive(Default)]
pub(super) struct Template {
    pub family: String,
    pub variables: Vec<String>,
    pub point: Vec<i64>,
}

impl Template {
    /// A table of more variables than this is too thin to trust.
    const NAMES: [&str; 4] = ["n", "m", "k", "j"];

    /// Makes variables of the numbers from `least` up in a printed position, except in rules and
    /// sets.
    pub fn of(position: &str, least: i64) -> Option<Self> {
        let tokens = tokens(position);
        let (mut template, mut depth, mut sets, mut is_rule) = (Self::default(), 0, 0, false);
        for (index, &token) in tokens.iter().enumerate() {
            depth += i32::from(token == "(") - i32::from(token == ")");
            sets += i32::from(token == "{") - i32::from(token == "}");
            is_rule = depth > 0 && (is_rule || token == "=");
            let is_state = || !is_rule && sets == 0 && neighbours(&tokens, index).0 != "-";
            match token.parse().ok().filter(|&number| number >= least && is_state()) {
                Some(number) => {
                    let name = *Self::NAMES.get(template.point.len())?;
                    template.family += name;
                    template.add(name, number);
                }
                None => template.family += token,
            }
        }
        (!template.point.is_empty()).then_some(template)
    }

    /// Fixes those `variables` of a family that are not numbers from `least` up in the row `at`.
    pub fn of_row(family: &str, variables: &[String], at: &[Term], least: i64) -> Option<Self> {
        let (mut template, mut fixed) = (Self::default(), Vec::new());
        for (name, term) in variables.iter().zip(at) {
            match *term {
                Term::Int(number) if number >= least.into() => {
                    template.add(name, number.try_into().ok()?)
                }
                _ => fixed.push((name, term.to_string())),
            }
        }
        let fixed: Vec<_> =
            fixed.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
        template.family =
            if fixed.is_empty() { family.to_owned() } else { substituted(family, &fixed) };
        (1..=Self::NAMES.len()).contains(&template.point.len()).then_some(template)
    }

    fn add(&mut self, name: &str, number: i64) {
        self.variables.push(name.to_owned());
        self.point.push(number);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_variable_itself_is_replaced() {
        let shift = |text| substituted(text, &[("n", "n - 3"), ("k", "k")]);
        assert_eq!(
            shift("f(n, 2 * n, k, n=n, code='n\\'n') + nim(n == 1)"),
            "f(n - 3, 2 * (n - 3), k, n=n - 3, code='n\\'n') + nim((n - 3) == 1)"
        );
        assert_eq!(
            shift("sum(f(n) for n in range(n))"),
            "(lambda n: sum(f(n) for n in range(n)))(n - 3)"
        );
    }

    #[test]
    fn a_built_in_name_is_a_variable_unless_it_is_used_as_itself() {
        let free =
            |text| free_names(text, |name| name == "K", |name| name.len() > 1 || name == "e");
        assert_eq!(free("f(b, a + b, most=k if True else K)"), ["b", "a", "k"]);
        assert_eq!(free("nim(e, pi + 1, value, nim, inf)"), ["e", "pi", "value", "nim", "inf"]);
        assert_eq!(free("f(floor(n * pi), math.e, most=inf)"), ["n"]);
        assert_eq!(free("sum(map(nim, sorted((a, b), key=abs)))"), ["a", "b"]);
    }

    #[test]
    fn a_template_frees_only_the_state() {
        let template =
            Template::of("f2(5, (900, -7), {800}, '1', most=700) + g(600)", 100).unwrap();
        assert_eq!(template.family, "f2(5, (n, -7), {800}, '1', most=700) + g(m)");
        assert_eq!(template.point, [900, 600]);
    }
}
