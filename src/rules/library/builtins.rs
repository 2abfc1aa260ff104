//! Python's built-in functions, other than those that give iterators.

use std::rc::Rc;

use super::{ANY_KEYWORD, MANY, Native, collections, math, native};
use crate::base::{Error, Result};
use crate::rules::SILENT_IN_PYTHON;
use crate::rules::interpreter::{Arguments, Fold, Interpreter, Iter, set_item};
use crate::rules::object::{Dict, IntRange, Object, SortedSet, format_field, number, order};
use crate::rules::syntax::tree::{Aggregate, BinaryOp};

pub static FUNCTIONS: &[Native] = &[
    native("len", 1..=1, len),
    native("range", 1..=3, range),
    native("abs", 1..=1, abs),
    native("min", 1..=MANY, min).with(&["key", "default"]).aggregating(Aggregate::Min),
    native("max", 1..=MANY, max).with(&["key", "default"]).aggregating(Aggregate::Max),
    native("sum", 1..=2, sum).with(&["start"]).aggregating(Aggregate::Sum),
    native("any", 1..=1, |vm, a| Fold::new(Aggregate::Any).over(vm, &a[0]))
        .aggregating(Aggregate::Any),
    native("all", 1..=1, |vm, a| Fold::new(Aggregate::All).over(vm, &a[0]))
        .aggregating(Aggregate::All),
    native("sorted", 1..=1, sorted).with(&["key", "reverse"]),
    native("tuple", 0..=1, tuple).aggregating(Aggregate::Tuple),
    native("list", 0..=1, |vm, a| aggregated(Aggregate::List, vm, a)).aggregating(Aggregate::List),
    native("set", 0..=1, |vm, a| set(false, vm, a)).aggregating(Aggregate::Set),
    native("frozenset", 0..=1, |vm, a| set(true, vm, a)).aggregating(Aggregate::FrozenSet),
    native("dict", 0..=1, dict).with(ANY_KEYWORD).aggregating(Aggregate::Dict),
    native("bool", 0..=1, |vm, a| {
        vm.truth_of(a.first().unwrap_or(&Object::None)).map(Object::from)
    }),
    native("int", 0..=2, int).with(&["base"]),
    native("float", 0..=1, float),
    native("str", 0..=1, |vm, a| {
        a.first().map_or(Ok("".into()), |it| it.str(vm.budget).map(Object::from))
    }),
    native("repr", 1..=1, |vm, a| a[0].repr(vm.budget).map(Object::from)),
    native("format", 1..=2, |vm, a| formatted(vm, &a[0], a.get(1).map_or(Ok(""), Object::text)?)),
    native("bin", 1..=1, |vm, a| formatted(vm, &a[0], "#b")),
    native("oct", 1..=1, |vm, a| formatted(vm, &a[0], "#o")),
    native("hex", 1..=1, |vm, a| formatted(vm, &a[0], "#x")),
    native("chr", 1..=1, chr),
    native("ord", 1..=1, ord),
    native("divmod", 2..=2, divmod),
    native("pow", 2..=3, pow).with(&["mod"]),
    native("round", 1..=2, round).with(&["ndigits"]),
    native("isinstance", 2..=2, |_, a| is_instance(a, true)),
];

pub const TYPES: [&str; 10] =
    ["int", "bool", "float", "str", "tuple", "list", "set", "frozenset", "dict", "range"];

/// `isinstance` in a function that handles a list that arrives as a tuple.
pub static TOLERANT_ISINSTANCE: Native = native("isinstance", 2..=2, |_, a| is_instance(a, false));

/// What `NewType` makes.
pub static IDENTITY: Native = native("NewType", 1..=1, |_, a| Ok(a[0].copy()));

fn len(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    a[0].len().map(|len| i128::from(len).into()).ok_or_else(|| {
        let error = Error::input(format!("{} has no length", a[0].a_type()));
        if matches!(a[0], Object::Iterator(_)) {
            error.help("count `list(...)` of it")
        } else {
            error
        }
    })
}

fn range(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let (start, stop) = if a.len() == 1 { (0, &a[0]) } else { (a[0].small_integer()?, &a[1]) };
    match a.get(2).map_or(Ok(1), Object::small_integer)? {
        0 => Err(Error::input("the step of a range cannot be 0")),
        step => Ok(Object::Range(Rc::new(IntRange { start, stop: stop.small_integer()?, step }))),
    }
}

pub fn abs(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    match a[0].as_integer() {
        Some(number) => number.checked_abs().map(Object::from).ok_or_else(number::overflow),
        None => Ok(a[0].float()?.abs().into()),
    }
}

fn min(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    best(vm, a, order::less)
}

fn max(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    best(vm, a, |this, other| order::less(other, this))
}

/// The first item that no later one `beats`.
#[inline]
fn best(
    vm: &mut Interpreter,
    a: Arguments,
    beats: impl Fn(&Object, &Object) -> Result<bool>,
) -> Result<Object> {
    if let ([first, second], []) = (a.positional, a.keywords) {
        return Ok(if beats(second, first)? { second } else { first }.copy());
    }
    let key = a.optional(MANY, "key");
    let mut items = Iter::of(if a.len() == 1 { a[0].copy() } else { Object::tuple(a.positional) })?;
    let mut best: Option<(Object, Object)> = None;
    while let Some(item) = items.next(vm)? {
        let sort_key = key.map_or_else(|| Ok(item.copy()), |key| vm.call(key, &[item.copy()]))?;
        if best.as_ref().map_or(Ok(true), |(to_beat, _)| beats(&sort_key, to_beat))? {
            best = Some((sort_key, item));
        }
    }
    let best = best.map(|(_, item)| item).or_else(|| a.keyword("default").cloned());
    best.ok_or_else(Fold::nothing_to_choose)
}

fn sum(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    let start = a.optional(1, "start").cloned().unwrap_or(Object::Int(0));
    Fold::starting_at(start, Aggregate::Sum).over(vm, &a[0])
}

fn sorted(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    let mut items = vm.collect(&a[0])?;
    collections::sort(vm, &mut items, a)?;
    Ok(Object::list(items))
}

fn aggregated(aggregate: Aggregate, vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    match a.first() {
        Some(iterable) => Fold::new(aggregate).over(vm, iterable),
        None => Fold::new(aggregate).finish(vm),
    }
}

fn tuple(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    match a.first() {
        Some(tuple @ Object::Tuple(items)) if !items.is_argument => Ok(tuple.copy()),
        _ => aggregated(Aggregate::Tuple, vm, a),
    }
}

fn set(is_frozen: bool, vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    match a.first() {
        Some(set @ Object::Set(_)) => Ok(SortedSet::of_sorted(vm.collect(set)?, is_frozen)),
        Some(sized) if sized.len().is_some() => {
            vm.collect(sized).and_then(|items| vm.set_of(items, is_frozen))
        }
        _ => aggregated(if is_frozen { Aggregate::FrozenSet } else { Aggregate::Set }, vm, a),
    }
}

pub fn dict(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    let dict = match a.first() {
        Some(Object::Dict(dict)) => {
            vm.reserve(3 * dict.borrow().len())?;
            Dict::copy(&dict.borrow()).into()
        }
        _ => aggregated(Aggregate::Dict, vm, a)?,
    };
    for (key, value) in a.keywords {
        set_item(&dict, &(*key).into(), value.copy())?;
    }
    Ok(dict)
}

fn int(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let base = a.optional(1, "base").map(Object::integer).transpose()?;
    match (a.first(), base) {
        (None, _) => Ok(Object::Int(0)),
        (Some(Object::Float(real)), None) => number::to_integer(real.get().trunc()),
        (Some(text @ Object::Str(_)), _) | (Some(text), Some(_)) => {
            let base = base.unwrap_or(10);
            let failure =
                || Error::input(format!("{} is not an integer in base {base}", text.brief()));
            parse_integer(text.text()?, base).map(Object::from).ok_or_else(failure)
        }
        (Some(other), None) => other.integer().map(Object::from),
    }
}

fn parse_integer(text: &str, base: i128) -> Option<i128> {
    let base = u32::try_from(base).ok().filter(|base| (2..=36).contains(base))?;
    let text = text.trim().to_ascii_lowercase();
    let (sign, unsigned) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    let prefix = [(2, "0b"), (8, "0o"), (16, "0x")].into_iter().find(|(radix, _)| *radix == base);
    let digits = prefix.and_then(|(_, prefix)| unsigned.strip_prefix(prefix)).unwrap_or(unsigned);
    if digits.starts_with(['+', '-']) || digits.split('_').any(str::is_empty) {
        return None;
    }
    i128::from_str_radix(&format!("{sign}{}", digits.replace('_', "")), base).ok()
}

fn float(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let number: f64 = match a.first() {
        None => 0.0,
        Some(Object::Str(text)) => {
            text.as_str().trim().parse().map_err(|_| a[0].is_not("a number"))?
        }
        Some(other) => other.float()?,
    };
    Ok(number.into())
}

fn formatted(vm: &Interpreter, value: &Object, spec: &str) -> Result<Object> {
    format_field(value, None, spec, vm.budget).map(Object::from)
}

fn chr(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let letter = u32::try_from(a[0].integer()?).ok().and_then(char::from_u32);
    letter.map(Object::from).ok_or_else(|| a[0].is_not("the code of a character"))
}

fn ord(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let mut letters = a[0].text()?.chars();
    match (letters.next(), letters.next()) {
        (Some(letter), None) => Ok(Object::Int(u32::from(letter).into())),
        _ => Err(a[0].is_not("one character")),
    }
}

fn divmod(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    let whole = vm.binary(BinaryOp::FloorDiv, a[0].copy(), a[1].copy())?;
    Ok(Object::pair(whole, vm.binary(BinaryOp::Mod, a[0].copy(), a[1].copy())?))
}

fn pow(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    match a.optional(2, "mod") {
        None => vm.binary(BinaryOp::Pow, a[0].copy(), a[1].copy()),
        Some(modulus) => math::modular_power(a[0].integer()?, a[1].integer()?, modulus.integer()?)
            .map(Object::from),
    }
}

/// Halves go to the even neighbour.
fn round(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let digits = a.optional(1, "ndigits").map(Object::small_integer).transpose()?;
    match (a[0].as_integer(), digits) {
        (Some(number), None | Some(0..)) => Ok(number.into()),
        (Some(number), Some(digits)) => {
            let unit =
                u32::try_from(digits.unsigned_abs()).ok().and_then(|n| 10_i128.checked_pow(n));
            let Some(unit) = unit else { return Ok(Object::Int(0)) };
            let (whole, rest) = (number.div_euclid(unit), number.rem_euclid(unit));
            let is_up = rest > unit - rest || rest == unit - rest && whole % 2 != 0;
            (whole + i128::from(is_up))
                .checked_mul(unit)
                .map(Object::from)
                .ok_or_else(number::overflow)
        }
        (None, None) => number::to_integer(a[0].float()?.round_ties_even()),
        (None, Some(digits @ 0..)) => {
            let (float, digits) = (a[0].float()?, digits.min(400) as usize);
            Ok(format!("{float:.digits$}").parse().unwrap_or(float).into())
        }
        (None, Some(_)) => Err(Error::input("a float cannot be rounded to tens; use `int` first")),
    }
}

/// With `is_strict`, asking whether a frozen argument is a list is an error: it may have been one.
fn is_instance(a: Arguments, is_strict: bool) -> Result<Object> {
    let wanted = match &a[1] {
        Object::Tuple(types) => types,
        one => std::slice::from_ref(one),
    };
    let (found, mut lost) = (a[0].type_name(), None);
    for class in wanted {
        match class {
            Object::Native(class) if TYPES.contains(&class.name) => match (class.name, found) {
                (wanted, _) if wanted == found => return Ok(Object::True),
                ("int", "bool") => return Ok(Object::True),
                ("list" | "range", "tuple") | ("set", "frozenset") => lost = Some(class.name),
                _ => {}
            },
            _ => return Err(class.is_not("a type")),
        }
    }
    match lost.filter(|_| is_strict && a[0].is_argument()) {
        Some(lost) => {
            Err(Error::input(format!("this is never a {lost}: a {lost} arrives as a {found}"))
                .note("whatever is given to a game or a variable is frozen")
                .note(SILENT_IN_PYTHON)
                .help(format!("test for `{found}`, or for `({lost}, {found})`")))
        }
        None => Ok(Object::False),
    }
}
