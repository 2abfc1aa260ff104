//! The module `functools`.

use super::{MANY, Native, native};
use crate::base::{Error, Result};
use crate::rules::interpreter::{Arguments, Callable, Interpreter, Iter};
use crate::rules::object::Object;

pub static FUNCTIONS: &[Native] = &[
    native("reduce", 2..=3, reduce),
    native("cache", 1..=1, cache),
    native("lru_cache", 0..=1, lru_cache).with(&["maxsize"]),
    native("partial", 1..=MANY, |_, a| Ok(Callable::partial(a[0].copy(), &a[1..]))),
];

fn reduce(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    let mut items = Iter::of(a[1].copy())?;
    let first = if a.len() == 3 { Some(a[2].copy()) } else { items.next(vm)? };
    let mut total = first.ok_or_else(|| {
        Error::input("there are no items to reduce").help("give a third argument to start from")
    })?;
    while let Some(item) = items.next(vm)? {
        total = vm.call(&a[0], &[total, item])?;
    }
    Ok(total)
}

fn cache(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    Ok(Callable::Cached(a[0].copy(), Default::default()).into())
}

/// Never evicts, whatever `maxsize` is.
fn lru_cache(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    static CACHE: Native = native("cache", 1..=1, cache);
    match a.first() {
        None | Some(Object::None | Object::Int(_)) => Ok(Object::Native(&CACHE)),
        Some(_) => cache(vm, a),
    }
}
