//! Python's built-in functions that give or take iterators.

use std::rc::Rc;

use super::{MANY, Native, native};
use crate::base::{Error, Result};
use crate::rules::interpreter::{Arguments, Interpreter, Iter, Stream, get_item};
use crate::rules::object::{Items, Object};

pub static FUNCTIONS: &[Native] = &[
    native("enumerate", 1..=2, enumerate).with(&["start"]),
    native("zip", 0..=MANY, zip).with(&["strict"]),
    native("map", 2..=MANY, map),
    native("filter", 2..=2, |_, a| filter(a, true)),
    native("reversed", 1..=1, reversed),
    native("iter", 1..=1, iter),
    native("next", 1..=2, next),
];

/// Makes tuples, reusing the last one if nothing else refers to it, as after unpacking.
#[derive(Default)]
pub struct TupleCache(Rc<Items>);

impl TupleCache {
    #[inline]
    pub fn of(&mut self, items: impl IntoIterator<Item = Object>) -> Object {
        match Rc::get_mut(&mut self.0) {
            Some(old) => {
                old.clear();
                items.into_iter().for_each(|item| old.push(item));
            }
            None => self.0 = Rc::new(items.into_iter().collect()),
        }
        Object::Tuple(self.0.clone())
    }
}

pub fn iters(iterables: &[Object]) -> Result<Vec<Iter>> {
    iterables.iter().cloned().map(Iter::of).collect()
}

/// The next item of each source, up to the first that has run out.
fn row(vm: &mut Interpreter, sources: &mut [Iter]) -> Result<Items> {
    let mut row = Items::default();
    for source in sources {
        let Some(item) = source.next(vm)? else { break };
        row.push(item);
    }
    Ok(row)
}

fn enumerate(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let (mut items, mut tuples) = (Iter::of(a[0].copy())?, TupleCache::default());
    let mut next = i128::from(a.optional(1, "start").map_or(Ok(0), Object::small_integer)?);
    Ok(Stream::from_fn(move |vm| {
        next += 1;
        Ok(items.next(vm)?.map(|item| tuples.of([(next - 1).into(), item])))
    }))
}

fn zip(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let (mut sources, is_strict) = (iters(&a)?, a.keyword("strict").is_some_and(Object::truth));
    Ok(Stream::from_fn(move |vm| {
        let items = row(vm, &mut sources)?;
        if items.len() == sources.len() {
            return Ok((!items.is_empty()).then(|| Object::tuple(items)));
        }
        for source in sources.iter_mut().filter(|_| is_strict) {
            if !items.is_empty() || source.next(vm)?.is_some() {
                return Err(Error::input("the arguments of `zip` differ in length"));
            }
        }
        Ok(None)
    }))
}

fn map(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let (function, mut sources) = (a[0].copy(), iters(&a[1..])?);
    Ok(Stream::from_fn(move |vm| {
        let items = row(vm, &mut sources)?;
        (items.len() == sources.len()).then(|| vm.call(&function, &items)).transpose()
    }))
}

/// Whether `test` is true of `item`. `None` stands for the item's own truth.
pub fn passes(vm: &mut Interpreter, test: &Object, item: &Object) -> Result<bool> {
    match test {
        Object::None => Ok(item.truth()),
        _ => vm.holds(test, std::slice::from_ref(item)),
    }
}

pub fn filter(a: Arguments, wanted: bool) -> Result<Object> {
    let (test, mut items) = (a[0].copy(), Iter::of(a[1].copy())?);
    Ok(Stream::from_fn(move |vm| {
        while let Some(item) = items.next(vm)? {
            if passes(vm, &test, &item)? == wanted {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }))
}

fn reversed(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    let sequence = match &a[0] {
        Object::Tuple(_) | Object::List(_) | Object::Range(_) => a[0].copy(),
        Object::Str(_) | Object::Dict(_) | Object::View(_) => Object::tuple(vm.collect(&a[0])?),
        other => return Err(other.is_not("a sequence")),
    };
    let mut left = sequence.len().unwrap_or(0);
    Ok(Stream::from_fn(move |_| {
        if left == 0 || Some(left) > sequence.len() {
            return Ok(None);
        }
        left -= 1;
        get_item(&sequence, &i128::from(left).into()).map(Some)
    }))
}

fn iter(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    Ok(match Iter::of(a[0].copy())? {
        Iter::Stream(stream) => Object::Iterator(stream),
        mut items => Stream::from_fn(move |vm| items.next(vm)),
    })
}

fn next(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    let Object::Iterator(stream) = &a[0] else {
        return Err(a[0].is_not("an iterator").help("write `next(iter(...))`"));
    };
    stream.next(vm)?.or_else(|| a.get(1).cloned()).ok_or_else(|| {
        Error::input("there is no next item").help("give `next` a second argument for this case")
    })
}
