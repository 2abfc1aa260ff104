//! `str.format` and `str.format_map`.

use crate::base::{Error, Result};
use crate::rules::interpreter::{Arguments, Interpreter, get_item};
use crate::rules::object::{Object, format_field};

pub fn format(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    let named = |name: &str| {
        a.keyword(name).cloned().ok_or_else(|| {
            Error::input(format!("`format` is given no value for `{{{name}}}`"))
                .help(format!("pass `{name}=...`, or use an f-string"))
        })
    };
    Formatter::new(vm, &a[1..], &named).render(a[0].text()?, 0).map(Object::from)
}

pub fn format_map(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    let named = |name: &str| get_item(&a[1], &name.into());
    Formatter::new(vm, &[], &named).render(a[0].text()?, 0).map(Object::from)
}

type Lookup<'a> = &'a dyn Fn(&str) -> Result<Object>;

struct Formatter<'a, 'vm> {
    vm: &'a Interpreter<'vm>,
    positional: &'a [Object],
    named: Lookup<'a>,
    /// How many fields have been `{}`, and whether any has been like `{0}`.
    unnumbered: usize,
    has_numbered: bool,
}

impl<'a, 'vm> Formatter<'a, 'vm> {
    fn new(vm: &'a Interpreter<'vm>, positional: &'a [Object], named: Lookup<'a>) -> Self {
        Self { vm, positional, named, unnumbered: 0, has_numbered: false }
    }

    /// `depth` counts the fields round `rest`, as the `{}` in `{:>{}}` has one.
    fn render(&mut self, mut rest: &str, depth: usize) -> Result<String> {
        let mut text = String::new();
        while let Some(brace) = rest.find(['{', '}']) {
            text.push_str(&rest[..brace]);
            rest = &rest[brace..];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                text.push_str(&rest[..1]);
                rest = &rest[2..];
                continue;
            }
            let end = closing_brace(rest).filter(|_| depth < 2).ok_or_else(|| {
                Error::input("the braces of this template do not match")
                    .help("a brace that is only text is written twice")
            })?;
            text.push_str(&self.field(&rest[1..end], depth)?);
            self.vm.reserve_text(text.len())?;
            rest = &rest[end + 1..];
        }
        Ok(text + rest)
    }

    /// `name[key]!conversion:spec`
    fn field(&mut self, field: &str, depth: usize) -> Result<String> {
        let (name, mut rest) =
            field.split_at(field.find(['[', '.', '!', ':']).unwrap_or(field.len()));
        let mut value = self.value(name)?;
        while let Some((key, after)) = rest.strip_prefix('[').and_then(|it| it.split_once(']')) {
            let key = number(key).map_or_else(|| key.into(), Object::size);
            (value, rest) = (get_item(&value, &key)?, after);
        }
        let (conversion, spec) = rest.split_once(':').unwrap_or((rest, ""));
        if !["", "!r", "!s", "!a"].contains(&conversion) {
            let error = Error::input(format!("the field `{{{field}}}` cannot be read"));
            return Err(error.help("use an f-string"));
        }
        format_field(
            &value,
            conversion.chars().nth(1),
            &self.render(spec, depth + 1)?,
            self.vm.budget,
        )
    }

    fn value(&mut self, name: &str) -> Result<Object> {
        let index = match number(name) {
            Some(index) => index,
            None if name.is_empty() => self.unnumbered,
            None => return (self.named)(name),
        };
        self.unnumbered += usize::from(name.is_empty());
        self.has_numbered |= !name.is_empty();
        if self.has_numbered && self.unnumbered > 0 {
            return Err(Error::input("a template cannot have both `{}` and numbered fields"));
        }
        self.positional.get(index).cloned().ok_or_else(|| {
            let (wanted, given) = (index + 1, self.positional.len());
            Error::input(format!("this template needs value {wanted}, and is given {given}"))
        })
    }
}

fn number(text: &str) -> Option<usize> {
    text.parse::<u32>().ok().filter(|_| !text.starts_with('+')).map(|number| number as usize)
}

/// Where the field ends with which `text` starts.
fn closing_brace(text: &str) -> Option<usize> {
    let mut open = 0_usize;
    for (at, brace) in text.match_indices(['{', '}']) {
        open = if brace == "{" { open + 1 } else { open.checked_sub(1)? };
        if open == 0 {
            return Some(at);
        }
    }
    None
}
