//! The format specifications of f-strings and `format`.

use super::Object;
use super::format::{MAX_BYTES, float_repr, too_long};
use crate::base::{Budget, Error, Result};

/// `[[fill]align][sign][z][#][0][width][,][.precision][type]`
#[derive(Default)]
pub(super) struct Spec {
    pub fill: Option<char>,
    pub align: Option<char>,
    pub sign: Option<char>,
    /// Whether a float that rounds to zero loses its minus sign.
    pub is_zero_positive: bool,
    pub is_alternate: bool,
    pub is_zero_padded: bool,
    pub width: usize,
    pub separator: Option<char>,
    pub precision: Option<usize>,
    pub style: Option<char>,
    /// The precision of `%.3d`, which `format` has no way to say.
    pub least_digits: usize,
}

pub(super) fn take_one(rest: &mut &str, of: &str) -> Option<char> {
    let first = rest.chars().next().filter(|&first| of.contains(first))?;
    *rest = &rest[1..];
    Some(first)
}

pub(super) fn take_number(rest: &mut &str) -> Option<usize> {
    let digits;
    (digits, *rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
    (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
}

impl Spec {
    /// Well past the last digit of any float, and within what Rust will print.
    const MAX_PRECISION: usize = 10_000;

    fn parse(mut rest: &str) -> Option<Self> {
        const ALIGNS: &str = "<>^=";
        let mut spec = Self::default();
        let mut letters = rest.chars();
        if let Some(fill) = letters.next()
            && letters.as_str().starts_with(|align| ALIGNS.contains(align))
        {
            (spec.fill, rest) = (Some(fill), letters.as_str());
        }
        spec.align = take_one(&mut rest, ALIGNS);
        spec.sign = take_one(&mut rest, "+- ");
        spec.is_zero_positive = take_one(&mut rest, "z").is_some();
        spec.is_alternate = take_one(&mut rest, "#").is_some();
        spec.is_zero_padded = spec.fill.is_none() && take_one(&mut rest, "0").is_some();
        spec.width = take_number(&mut rest).unwrap_or(0);
        spec.separator = take_one(&mut rest, ",_");
        if take_one(&mut rest, ".").is_some() {
            spec.precision = Some(take_number(&mut rest)?);
        }
        spec.style = take_one(&mut rest, "sbcdoxXneEfFgG%");
        rest.is_empty().then_some(spec)
    }

    /// Formats `value`. A message quotes the specification as `written`.
    pub fn apply(&self, value: &Object, written: &str, budget: &Budget) -> Result<String> {
        if self.width.max(self.least_digits) > MAX_BYTES {
            return Err(too_long());
        }
        // The padding is copied once.
        budget.claim::<u8>(2 * self.width * self.fill().len_utf8())?;
        let is_for_floats = self.style.is_some_and(|style| "eEfFgG%".contains(style));
        let text = match (value, value.as_integer()) {
            (Object::Str(text), _) => {
                self.text(text.between(0, self.precision.unwrap_or(usize::MAX)))
            }
            (_, Some(number)) if !is_for_floats => self.integer(number),
            _ => value.as_float().and_then(|number| self.float(number)),
        };
        text.ok_or_else(|| {
            let error =
                Error::input(format!("the format `{written}` does not fit {}", value.a_type()));
            match value.as_float() {
                None if value.text().is_err() => error.help("format `str(...)` of it"),
                _ => error,
            }
        })
    }

    fn text(&self, text: &str) -> Option<String> {
        let is_for_text = matches!(self.style, None | Some('s'))
            && (self.sign, self.separator) == (None, None)
            && !(self.is_alternate || self.is_zero_positive)
            && self.align != Some('=');
        is_for_text.then(|| self.padded("", text, self.align.unwrap_or('<')))
    }

    fn integer(&self, number: i128) -> Option<String> {
        if self.precision.is_some() || self.is_zero_positive {
            return None;
        }
        let size = number.unsigned_abs();
        let (prefix, digits) = match (self.style.unwrap_or('d'), self.separator) {
            ('d', _) | ('n', None) => ("", size.to_string()),
            ('c', None) if self.sign.is_none() && !self.is_alternate => {
                let letter = char::from_u32(number.try_into().ok()?)?;
                return Some(self.padded("", &letter.to_string(), self.number_align()));
            }
            (_, Some(',')) => return None,
            ('b', _) => ("0b", format!("{size:b}")),
            ('o', _) => ("0o", format!("{size:o}")),
            ('x', _) => ("0x", format!("{size:x}")),
            ('X', _) => ("0X", format!("{size:X}")),
            _ => return None,
        };
        let digits = "0".repeat(self.least_digits.saturating_sub(digits.len())) + &digits;
        Some(self.number(number < 0, prefix, &digits, ""))
    }

    fn float(&self, number: f64) -> Option<String> {
        let places = Some(self.precision.unwrap_or(6)).filter(|&it| it <= Self::MAX_PRECISION)?;
        let is_percent = self.style == Some('%');
        let size = number.abs() * if is_percent { 100.0 } else { 1.0 };
        let mut text = match self.style {
            Some('s' | 'b' | 'c' | 'd' | 'o' | 'x' | 'X') => return None,
            Some('n') if self.separator.is_some() => return None,
            _ if !size.is_finite() => float_repr(size),
            Some('f' | 'F' | '%') => format!("{size:.places$}"),
            Some('e' | 'E') => {
                let (digits, power) = scientific(size, places);
                format!("{digits}e{power:+03}")
            }
            None if self.precision.is_none() => float_repr(size),
            _ => self.general(size, places.max(1)),
        };
        let whole = text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len());
        if self.is_alternate && size.is_finite() && !text.contains('.') {
            text.insert(whole, '.');
        }
        let is_dropped = number.is_nan() || self.is_zero_positive && text.parse() == Ok(0.0);
        if self.style.is_some_and(|style| style.is_ascii_uppercase()) {
            text.make_ascii_uppercase();
        }
        text.extend(is_percent.then_some('%'));
        let (digits, rest) = text.split_at(whole);
        Some(self.number(number.is_sign_negative() && !is_dropped, "", digits, rest))
    }

    /// `g`, or a precision with no type, which keeps a digit after the point.
    fn general(&self, size: f64, significant: usize) -> String {
        let trimmed = |digits: String| match digits.contains('.') && !self.is_alternate {
            true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
            false => digits,
        };
        let (digits, power) = scientific(size, significant - 1);
        let places = significant as i32 - 1 - power;
        if power < -4 || places < i32::from(self.style.is_none()) {
            return format!("{}e{power:+03}", trimmed(digits));
        }
        let text = trimmed(format!("{size:.*}", places as usize));
        if self.style.is_none() && !text.contains('.') { text + ".0" } else { text }
    }

    fn number_align(&self) -> char {
        self.align.unwrap_or(if self.is_zero_padded { '=' } else { '>' })
    }

    fn fill(&self) -> char {
        self.fill.unwrap_or(if self.is_zero_padded { '0' } else { ' ' })
    }

    /// Lays out a number from its whole `digits` and the `rest`.
    fn number(&self, is_negative: bool, prefix: &str, digits: &str, rest: &str) -> String {
        let plus = self.sign.filter(|&sign| sign != '-');
        let mut lead = String::from_iter(if is_negative { Some('-') } else { plus });
        lead.push_str(if self.is_alternate { prefix } else { "" });
        let align = self.number_align();
        let Some(separator) = self.separator.filter(|_| !digits.is_empty()) else {
            return self.padded(&lead, &[digits, rest].concat(), align);
        };
        // Zeros that pad a number are grouped with its digits.
        let is_filled = (self.fill(), align) == ('0', '=');
        let room = if is_filled { self.width.saturating_sub(lead.len() + rest.len()) } else { 0 };
        let group = if prefix.is_empty() { 3 } else { 4 };
        let count = digits.len().max(room - room.saturating_sub(1) / (group + 1));
        let all = std::iter::repeat_n('0', count - digits.len()).chain(digits.chars());
        let mut body = String::new();
        for (at, digit) in all.enumerate() {
            body.extend((at > 0 && (count - at).is_multiple_of(group)).then_some(separator));
            body.push(digit);
        }
        self.padded(&lead, &(body + rest), align)
    }

    fn padded(&self, lead: &str, body: &str, align: char) -> String {
        let spare = self.width.saturating_sub(lead.len() + body.chars().count());
        let pad = |count| String::from(self.fill()).repeat(count);
        match align {
            '<' => format!("{lead}{body}{}", pad(spare)),
            '^' => format!("{}{lead}{body}{}", pad(spare / 2), pad(spare - spare / 2)),
            '=' => format!("{lead}{}{body}", pad(spare)),
            _ => format!("{}{lead}{body}", pad(spare)),
        }
    }
}

/// The digits and the power of ten.
fn scientific(size: f64, places: usize) -> (String, i32) {
    let text = format!("{size:.places$e}");
    let (digits, power) = text.split_once('e').expect("a finite float has an exponent");
    (digits.into(), power.parse().expect("an exponent is an integer"))
}

/// `f"{value!conversion:spec}"`
pub fn format_field(
    value: &Object,
    conversion: Option<char>,
    spec: &str,
    budget: &Budget,
) -> Result<String> {
    match conversion {
        Some(conversion) => {
            format_field(&value.converted(conversion, budget)?.into(), None, spec, budget)
        }
        None if spec.is_empty() => value.str(budget),
        None => Spec::parse(spec)
            .ok_or_else(|| Error::input(format!("`{spec}` is not a format")))?
            .apply(value, spec, budget),
    }
}
