//! The module `itertools`.

use std::rc::Rc;

use super::lazy::{TupleCache, filter, iters, passes};
use super::{MANY, Native, native};
use crate::base::{Error, Result};
use crate::rules::interpreter::{Arguments, Interpreter, Iter, Stream};
use crate::rules::object::{Items, Object, order};
use crate::rules::syntax::tree::BinaryOp;

pub static FUNCTIONS: &[Native] = &[
    native("combinations", 1..=2, |vm, a| combinations(vm, a, 1)).with(&["r"]),
    native("combinations_with_replacement", 1..=2, |vm, a| combinations(vm, a, 0)).with(&["r"]),
    native("permutations", 1..=2, permutations).with(&["r"]),
    native("product", 0..=MANY, product).with(&["repeat"]),
    native("chain", 0..=MANY, |_, a| chain(Object::tuple(a.positional))),
    native("accumulate", 1..=2, accumulate).with(&["func", "initial"]),
    native("pairwise", 1..=1, pairwise),
    native("batched", 2..=2, batched),
    native("groupby", 1..=2, group_by).with(&["key"]),
    native("count", 0..=2, count).with(&["start", "step"]),
    native("cycle", 1..=1, cycle),
    native("repeat", 1..=2, repeat).with(&["times"]),
    native("islice", 2..=4, islice),
    native("takewhile", 2..=2, take_while),
    native("dropwhile", 2..=2, drop_while),
    native("filterfalse", 2..=2, |_, a| filter(a, false)),
    native("compress", 2..=2, compress),
    native("starmap", 2..=2, starmap),
    native("zip_longest", 0..=MANY, zip_longest).with(&["fillvalue"]),
];

pub static CHAIN_FROM_ITERABLE: Native = native("from_iterable", 1..=1, |_, a| chain(a[0].copy()));

/// The tuples of `width` items that `pick` finds at each setting of some indices, from `first` on.
fn by_indices(
    first: Option<Vec<usize>>,
    width: usize,
    mut advance: impl FnMut(&mut [usize]) -> bool + 'static,
    pick: impl Fn(usize, usize) -> Object + 'static,
) -> Object {
    let (mut indices, mut is_first, mut tuples) = (first, true, TupleCache::default());
    Stream::from_fn(move |_| {
        let Some(indices) = &mut indices else { return Ok(None) };
        let is_more = std::mem::take(&mut is_first) || advance(indices);
        Ok(is_more.then(|| tuples.of((0..width).map(|place| pick(place, indices[place])))))
    })
}

/// Ascending indices, each at least `gap` more than the one before.
fn combinations(vm: &mut Interpreter, a: Arguments, gap: usize) -> Result<Object> {
    let missing = || Error::input("say how many items to choose");
    let (pool, width) = (vm.collect(&a[0])?, a.optional(1, "r").ok_or_else(missing)?.count()?);
    let len = pool.len();
    let is_possible = width == 0 || (width - 1) * gap < len;
    vm.reserve(if is_possible { width } else { 0 })?;
    let first = is_possible.then(|| (0..width).map(|place| place * gap).collect());
    let advance = move |indices: &mut [usize]| {
        let has_room = |&place: &usize| indices[place] + (width - 1 - place) * gap + 1 < len;
        let Some(place) = (0..width).rfind(has_room) else { return false };
        indices[place] += 1;
        (place + 1..width).for_each(|later| indices[later] = indices[later - 1] + gap);
        true
    };
    Ok(by_indices(first, width, advance, move |_, index| pool[index].copy()))
}

fn permutations(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    let pool = vm.collect(&a[0])?;
    let width = a.optional(1, "r").map_or(Ok(pool.len()), Object::count)?;
    let first = (width <= pool.len()).then(|| (0..pool.len()).collect());
    // With the unused indices descending, the next whole permutation changes the used ones.
    let advance = move |indices: &mut [usize]| {
        indices[width..].reverse();
        let Some(pivot) = indices.windows(2).rposition(|pair| pair[0] < pair[1]) else {
            return false;
        };
        let larger = indices.iter().rposition(|&index| index > indices[pivot]).unwrap_or(pivot);
        indices.swap(pivot, larger);
        indices[pivot + 1..].reverse();
        true
    };
    Ok(by_indices(first, width, advance, move |_, index| pool[index].copy()))
}

fn product(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    // A range may be too long to write out.
    let pool = |pool: &Object| match pool {
        Object::Range(_) => Ok(pool.clone()),
        _ => vm.collect(pool).map(Object::tuple),
    };
    let pools: Vec<_> = a.iter().map(pool).collect::<Result<_>>()?;
    let width = pools.len().saturating_mul(a.keyword("repeat").map_or(Ok(1), Object::count)?);
    vm.reserve(width)?;
    let lens: Vec<_> = pools.iter().filter_map(Object::len).map(|len| len as usize).collect();
    let first = (width == 0 || !lens.contains(&0)).then(|| vec![0; width]);
    let advance = move |indices: &mut [usize]| {
        (0..width).rev().any(|place| {
            indices[place] = (indices[place] + 1) % lens[place % lens.len()];
            indices[place] > 0
        })
    };
    Ok(by_indices(first, width, advance, move |place, index| match &pools[place % pools.len()] {
        Object::Range(range) => Object::Int(range.get(index as u64)),
        Object::Tuple(items) => items[index].copy(),
        _ => unreachable!("a pool is a range or a tuple"),
    }))
}

fn chain(iterables: Object) -> Result<Object> {
    let (mut iterables, mut items) = (Iter::of(iterables)?, Iter::Tuple(Rc::default(), 0..0));
    Ok(Stream::from_fn(move |vm| {
        loop {
            if let Some(item) = items.next(vm)? {
                return Ok(Some(item));
            }
            let Some(next) = iterables.next(vm)? else { return Ok(None) };
            items = Iter::of(next)?;
        }
    }))
}

fn accumulate(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let (mut items, join) = (Iter::of(a[0].copy())?, a.optional(1, "func").cloned());
    let (mut initial, mut total) = (a.optional(MANY, "initial").cloned(), None);
    Ok(Stream::from_fn(move |vm| {
        let item = if initial.is_some() { initial.take() } else { items.next(vm)? };
        total = match (total.take(), item, &join) {
            (Some(total), Some(item), Some(join)) => Some(vm.call(join, &[total, item])?),
            (Some(total), Some(item), None) => Some(vm.binary(BinaryOp::Add, total, item)?),
            (_, item, _) => item,
        };
        Ok(total.clone())
    }))
}

fn pairwise(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let (mut items, mut last) = (Iter::of(a[0].copy())?, None);
    Ok(Stream::from_fn(move |vm| {
        while let Some(item) = items.next(vm)? {
            if let Some(before) = last.replace(item.copy()) {
                return Ok(Some(Object::pair(before, item)));
            }
        }
        Ok(None)
    }))
}

fn batched(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let (mut items, size) = (Iter::of(a[0].copy())?, a[1].count()?);
    if size == 0 {
        return Err(a[1].is_not("1 or more"));
    }
    Ok(Stream::from_fn(move |vm| {
        let mut batch = Items::default();
        while batch.len() < size
            && let Some(item) = items.next(vm)?
        {
            batch.push(item);
        }
        Ok((!batch.is_empty()).then(|| Object::tuple(batch)))
    }))
}

/// Reads each group whole before giving it. As in Python, a group is spent once the next is taken.
fn group_by(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let (mut items, key) = (Iter::of(a[0].copy())?, a.optional(1, "key").cloned());
    let mut keyed = move |vm: &mut Interpreter| -> Result<_> {
        let Some(item) = items.next(vm)? else { return Ok(None) };
        let key = key.as_ref().map_or(Ok(item.copy()), |key| vm.call(key, &[item.copy()]))?;
        Ok(Some((key, item)))
    };
    let (mut ahead, mut group) = (None, Rc::new(std::cell::RefCell::new(Items::default())));
    Ok(Stream::from_fn(move |vm| {
        std::mem::take(&mut group).take();
        let first = if ahead.is_some() { ahead.take() } else { keyed(vm)? };
        let Some((key, item)) = first else { return Ok(None) };
        group.borrow_mut().push(item);
        while let Some((next_key, item)) = keyed(vm)? {
            if !order::equal(&key, &next_key)? {
                ahead = Some((next_key, item));
                break;
            }
            group.borrow_mut().push(item);
        }
        let mut members = Iter::of(Object::List(group.clone()))?;
        Ok(Some(Object::pair(key, Stream::from_fn(move |vm| members.next(vm)))))
    }))
}

fn count(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let mut next = a.optional(0, "start").cloned().unwrap_or(Object::Int(0));
    let step = a.optional(1, "step").cloned().unwrap_or(Object::Int(1));
    next.float().and(step.float())?;
    Ok(Stream::from_fn(move |vm| {
        let after = vm.binary(BinaryOp::Add, next.copy(), step.copy())?;
        Ok(Some(std::mem::replace(&mut next, after)))
    }))
}

fn cycle(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let (mut items, mut seen, mut again) = (Iter::of(a[0].copy())?, Items::default(), 0_usize..);
    Ok(Stream::from_fn(move |vm| match items.next(vm)? {
        Some(item) => {
            seen.push(item.copy());
            Ok(Some(item))
        }
        None => Ok(again.next().and_then(|n| n.checked_rem(seen.len())).map(|at| seen[at].copy())),
    }))
}

fn repeat(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let mut rounds = 0..a.optional(1, "times").map_or(Ok(i64::MAX), Object::small_integer)?;
    let item = a[0].copy();
    Ok(Stream::from_fn(move |_| Ok(rounds.next().map(|_| item.copy()))))
}

fn islice(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let bound = |index, default| a.optional(index, "").map_or(Ok(default), Object::count);
    let (mut wanted, stop, step) = match a.len() {
        2 => (0, bound(1, usize::MAX)?, 1),
        _ => (bound(1, 0)?, bound(2, usize::MAX)?, bound(3, 1)?),
    };
    if step == 0 {
        return Err(a[3].is_not("1 or more"));
    }
    let (mut items, mut taken) = (Iter::of(a[0].copy())?, 0);
    Ok(Stream::from_fn(move |vm| {
        while taken < stop.max(wanted) {
            let Some(item) = items.next(vm)? else { break };
            taken += 1;
            if taken > wanted {
                wanted = wanted.saturating_add(step).min(stop);
                return Ok(Some(item));
            }
        }
        Ok(None)
    }))
}

fn take_while(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let (test, mut items) = (a[0].copy(), Iter::of(a[1].copy())?);
    Ok(Stream::from_fn(move |vm| match items.next(vm)? {
        Some(item) if passes(vm, &test, &item)? => Ok(Some(item)),
        _ => Ok(None),
    }))
}

fn drop_while(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let (test, mut items, mut is_dropping) = (a[0].copy(), Iter::of(a[1].copy())?, true);
    Ok(Stream::from_fn(move |vm| {
        while let Some(item) = items.next(vm)? {
            is_dropping = is_dropping && passes(vm, &test, &item)?;
            if !is_dropping {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }))
}

fn compress(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let (mut items, mut choices) = (Iter::of(a[0].copy())?, Iter::of(a[1].copy())?);
    Ok(Stream::from_fn(move |vm| {
        while let Some(item) = items.next(vm)?
            && let Some(choice) = choices.next(vm)?
        {
            if choice.truth() {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }))
}

fn starmap(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let (function, mut rows) = (a[0].copy(), Iter::of(a[1].copy())?);
    Ok(Stream::from_fn(move |vm| {
        let Some(row) = rows.next(vm)? else { return Ok(None) };
        let row = vm.collect(&row)?;
        vm.call(&function, &row).map(Some)
    }))
}

fn zip_longest(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let (mut sources, fill) = (iters(&a)?, a.keyword("fillvalue").cloned().unwrap_or(Object::None));
    Ok(Stream::from_fn(move |vm| {
        let row = sources.iter_mut().map(|source| source.next(vm)).collect::<Result<Vec<_>>>()?;
        let is_more = row.iter().any(Option::is_some);
        let row: Items = row.into_iter().map(|item| item.unwrap_or_else(|| fill.copy())).collect();
        Ok(is_more.then(|| Object::tuple(row)))
    }))
}
