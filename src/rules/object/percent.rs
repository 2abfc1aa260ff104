//! `template % values`

use super::format::{MAX_BYTES, too_long};
use super::spec::{Spec, take_number, take_one};
use super::{Dict, Object, number};
use crate::base::{Budget, Error, Result};

pub fn percent_format(template: &str, given: &Object, budget: &Budget) -> Result<String> {
    let mut values = match given {
        Object::Tuple(items) => items.iter(),
        _ => std::slice::from_ref(given).iter(),
    };
    let mismatch = || {
        let error = Error::input("the number of values does not match the `%` signs in the text");
        match given {
            Object::Tuple(items) if items.is_argument => error
                .note(super::order::ARRIVES_AS_TUPLE)
                .help("to show it as one value, write `% (values,)` or an f-string"),
            _ => error,
        }
    };
    let (mut text, mut rest) = (String::new(), template);
    while let Some((before, field)) = rest.split_once('%') {
        text.push_str(before);
        rest = field;
        if take_one(&mut rest, "%").is_some() {
            text.push('%');
            continue;
        }
        let named = take_named(&mut rest, given)?;
        if named.is_some() {
            values = [].iter();
        }
        let mut next = || values.next().ok_or_else(mismatch);
        let mut spec = take_spec(&mut rest, &mut next)?;
        let style = take_one(&mut rest, "diuoxXeEfFgGcrsa").ok_or_else(|| {
            let end = field.ceil_char_boundary(field.len() - rest.len() + 1);
            Error::input(format!("`%{}` is not a format", &field[..end]))
                .help("a percent sign is written `%%`")
        })?;
        let value = match &named {
            Some(value) => value,
            None => next()?,
        };
        let value = adapted(value, style, &mut spec, budget)?;
        text.push_str(&spec.apply(
            &value,
            &format!("%{}", &field[..field.len() - rest.len()]),
            budget,
        )?);
        if text.len() > MAX_BYTES {
            return Err(too_long());
        }
    }
    // Python lets whatever could have been asked for a key go unused.
    let may_be_unused = matches!(given, Object::Dict(_) | Object::List(_) | Object::Range(_));
    if values.next().is_some() && !may_be_unused { Err(mismatch()) } else { Ok(text + rest) }
}

/// The value that `(key)` names.
fn take_named(rest: &mut &str, given: &Object) -> Result<Option<Object>> {
    let Some((key, after)) = rest.strip_prefix('(').and_then(|it| it.split_once(')')) else {
        return Ok(None);
    };
    *rest = after;
    let Object::Dict(dict) = given else { return Err(given.is_not("a dict")) };
    let key = key.into();
    dict.borrow().get(&key)?.cloned().map(Some).ok_or_else(|| Dict::missing(&key))
}

/// The flags, the width and the precision. A `*` stands for the `next` value.
fn take_spec<'a>(rest: &mut &str, next: &mut impl FnMut() -> Result<&'a Object>) -> Result<Spec> {
    let flags = String::from_iter(std::iter::from_fn(|| take_one(rest, "-+ #0")));
    let mut size = |rest: &mut &str| match take_one(rest, "*") {
        Some(_) => next()?.small_integer(),
        None => Ok(i64::try_from(take_number(rest).unwrap_or(0)).unwrap_or(i64::MAX)),
    };
    let width = size(rest)?;
    let precision = take_one(rest, ".").map(|_| size(rest)).transpose()?;
    take_one(rest, "hlL");
    let is_left = flags.contains('-') || width < 0;
    let count = |size: u64| usize::try_from(size).unwrap_or(usize::MAX);
    Ok(Spec {
        align: is_left.then_some('<'),
        sign: ['+', ' '].into_iter().find(|&sign| flags.contains(sign)),
        is_alternate: flags.contains('#'),
        is_zero_padded: flags.contains('0') && !is_left,
        width: count(width.unsigned_abs()),
        precision: precision.map(|it| count(it.max(0).unsigned_abs())),
        ..Spec::default()
    })
}

/// Turns `value` and `spec` into those for which `format` gives the same as `style`.
fn adapted(value: &Object, style: char, spec: &mut Spec, budget: &Budget) -> Result<Object> {
    if "rsac".contains(style) {
        let (align, width) = (spec.align.or(Some('>')), spec.width);
        let precision = spec.precision.filter(|_| style != 'c');
        *spec = Spec { align, width, precision, ..Spec::default() };
    } else {
        spec.style = Some(if "iu".contains(style) { 'd' } else { style });
    }
    if "diuoxX".contains(style) {
        spec.least_digits = spec.precision.take().unwrap_or(0);
    }
    Ok(match (style, value) {
        ('r' | 's' | 'a', _) => value.converted(style, budget)?.into(),
        ('c', Object::Str(text)) if text.len() == 1 => value.copy(),
        ('c', _) => {
            let code = value.as_integer().and_then(|code| u32::try_from(code).ok());
            code.and_then(char::from_u32).ok_or_else(|| value.is_not("one character"))?.into()
        }
        ('d' | 'i' | 'u', Object::Float(real)) => number::to_integer(real.get().trunc())?,
        _ => value.float().map(|_| value.copy())?,
    })
}
