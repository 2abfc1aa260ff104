//! `repr` and `str`.

use std::fmt::Write;

use super::traversal::deeper;
use super::{IntRange, Object, ViewKind};
use crate::base::{Budget, Error, Result};

/// The longest text that formatting will make.
pub(super) const MAX_BYTES: usize = 64 << 20;

pub(super) fn too_long() -> Error {
    Error::too_large(format!("this text would be longer than {} MiB", MAX_BYTES >> 20))
}

impl Object {
    pub fn repr(&self, budget: &Budget) -> Result<String> {
        let mut writer =
            Repr { text: String::new(), limit: MAX_BYTES, budget: Some(budget), polled: 0 };
        writer.object(self, 0).map(|()| writer.text)
    }

    pub fn str(&self, budget: &Budget) -> Result<String> {
        if let Self::Str(text) = self { Ok(text.as_str().into()) } else { self.repr(budget) }
    }

    /// What `!s`, `!r` or `!a` makes of it.
    pub(super) fn converted(&self, conversion: char, budget: &Budget) -> Result<String> {
        if conversion != 'a' {
            return if conversion == 's' { self.str(budget) } else { self.repr(budget) };
        }
        let mut text = String::new();
        for letter in self.repr(budget)?.chars() {
            match u32::from(letter) {
                ..0x80 => text.push(letter),
                code @ ..0x100 => text += &format!("\\x{code:02x}"),
                code @ ..0x10000 => text += &format!("\\u{code:04x}"),
                code => text += &format!("\\U{code:08x}"),
            }
        }
        Ok(text)
    }

    /// The start of its `repr`, for a message.
    pub fn brief(&self) -> String {
        const LONGEST: usize = 60;
        let mut writer = Repr { text: String::new(), limit: LONGEST, budget: None, polled: 0 };
        if writer.object(self, 0).is_err() || writer.text.len() > LONGEST {
            writer.text.truncate(writer.text.floor_char_boundary(LONGEST));
            writer.text.push_str("...");
        }
        writer.text
    }
}

struct Repr<'a> {
    text: String,
    limit: usize,
    budget: Option<&'a Budget>,
    /// How long the text was at the last poll.
    polled: usize,
}

impl Repr<'_> {
    fn object(&mut self, object: &Object, depth: usize) -> Result<()> {
        if self.text.len() > self.limit {
            return Err(too_long());
        }
        if let Some(budget) = self.budget.filter(|_| self.text.len() - self.polled > 1 << 14) {
            self.polled = self.text.len();
            // The caller is about to copy the text.
            budget.poll().and_then(|()| budget.claim::<u8>(self.polled))?;
        }
        match object {
            Object::Tuple(items) if items.len() == 1 => self.items("(", items, ",)", depth),
            Object::Tuple(items) => self.items("(", items, ")", depth),
            Object::List(items) => self.items("[", &items.borrow(), "]", depth),
            Object::Set(set) => match (set.is_frozen, set.len()) {
                (_, 0) => self.items(object.type_name(), &[], "()", depth),
                (true, _) => self.items("frozenset({", &set.items(), "})", depth),
                (false, _) => self.items("{", &set.items(), "}", depth),
            },
            Object::Dict(dict) => {
                self.text.push('{');
                for (at, (key, value)) in dict.borrow().entries().enumerate() {
                    self.text.push_str(if at > 0 { ", " } else { "" });
                    self.object(key, deeper(depth)?)?;
                    self.text.push_str(": ");
                    self.object(value, depth + 1)?;
                }
                self.text.push('}');
                Ok(())
            }
            Object::View(view) => {
                let open = match view.kind {
                    ViewKind::Keys => "dict_keys([",
                    ViewKind::Values => "dict_values([",
                    ViewKind::Items => "dict_items([",
                };
                self.items(open, &view.items(), "])", depth)
            }
            Object::Str(text) if text.as_str().len() > MAX_BYTES => Err(too_long()),
            _ => {
                self.text.push_str(&scalar(object));
                Ok(())
            }
        }
    }

    fn items(&mut self, open: &str, items: &[Object], close: &str, depth: usize) -> Result<()> {
        self.text.push_str(open);
        for (at, item) in items.iter().enumerate() {
            self.text.push_str(if at > 0 { ", " } else { "" });
            self.object(item, deeper(depth)?)?;
        }
        self.text.push_str(close);
        Ok(())
    }
}

fn scalar(object: &Object) -> String {
    match object {
        Object::None => "None".into(),
        Object::False => "False".into(),
        Object::True => "True".into(),
        Object::Int(number) => number.to_string(),
        Object::Wide(number) => number.to_string(),
        Object::Float(real) => float_repr(real.get()),
        Object::Str(text) => quoted(text.as_str()),
        Object::Range(range) => match **range {
            IntRange { start, stop, step: 1 } => format!("range({start}, {stop})"),
            IntRange { start, stop, step } => format!("range({start}, {stop}, {step})"),
        },
        Object::Position(position) => position.to_string(),
        Object::Graph(graph) => graph.notation().into(),
        Object::Native(native) => format!("<{}>", native.name),
        Object::Function(closure) => format!("<{}>", closure.function.name),
        Object::Callable(callable) => format!("<{}>", callable.name()),
        Object::Game(game) => format!("<{}>", game.closure.function.name),
        _ => "<...>".into(),
    }
}

pub(super) fn float_repr(number: f64) -> String {
    // Rust changes to an exponent at the same sizes as Python, but writes it more briefly.
    let shortest = format!("{number:?}").to_lowercase();
    // Of two spellings that are equally short and near, Python takes the even one.
    let fraction = shortest.split_once('.').map_or("", |(_, fraction)| fraction);
    let places = fraction.bytes().take_while(u8::is_ascii_digit).count();
    let even = match shortest.contains('e') {
        true => format!("{number:.places$e}"),
        false => format!("{number:.places$}"),
    };
    let text = if even.parse() == Ok(number) { even } else { shortest };
    match text
        .split_once('e')
        .and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?)))
    {
        Some((digits, power)) => format!("{digits}e{power:+03}"),
        None => text,
    }
}

fn quoted(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let mut quoted = String::from(quote);
    for letter in text.chars() {
        match letter {
            '\n' | '\r' | '\t' | '\\' => quoted.extend(letter.escape_default()),
            _ if letter == quote => quoted.extend(['\\', quote]),
            _ if letter.is_control() => drop(write!(quoted, "\\x{:02x}", u32::from(letter))),
            _ => quoted.push(letter),
        }
    }
    quoted.push(quote);
    quoted
}
