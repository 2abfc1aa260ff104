//! The methods of lists, tuples, sets and dicts.

use std::cell::RefCell;
use std::rc::Rc;

use super::{MANY, Native, builtins, method, native};
use crate::base::{Error, Result};
use crate::rules::interpreter::{Arguments, Interpreter, Iter, clamp_index, get_item};
use crate::rules::object::{Dict, Items, Object, SortedSet, View, ViewKind, order};
use crate::rules::syntax::tree::BinaryOp;

pub static OF_SEQUENCES: &[Native] =
    &[method("count", 2..=2, count), method("index", 2..=4, index)];

pub static OF_LISTS: &[Native] = &[
    method("append", 2..=2, |_, a| change_list(&a[0], |items| items.push(a[1].copy()))),
    method("extend", 2..=2, extend),
    method("insert", 3..=3, insert),
    method("pop", 1..=2, pop),
    method("remove", 2..=2, remove),
    method("reverse", 1..=1, |_, a| change_list(&a[0], |items| items.reverse())),
    method("clear", 1..=1, |_, a| change_list(&a[0], |items| items.clear())),
    method("sort", 1..=1, sort_list).with(&["key", "reverse"]),
    method("copy", 1..=1, |vm, a| vm.collect(&a[0]).map(Object::list)),
];

pub static OF_ALL_SETS: &[Native] = &[
    method("union", 1..=MANY, |vm, a| combine(BinaryOp::Or, vm, a)),
    method("intersection", 1..=MANY, |vm, a| combine(BinaryOp::And, vm, a)),
    method("difference", 1..=MANY, |vm, a| combine(BinaryOp::Sub, vm, a)),
    method("symmetric_difference", 2..=2, |vm, a| combine(BinaryOp::Xor, vm, a)),
    method("copy", 1..=1, |vm, a| combine(BinaryOp::Or, vm, a)),
    method("issubset", 2..=2, |vm, a| Ok(set(&a[0])?.is_subset(&*to_set(vm, &a[1])?).into())),
    method("issuperset", 2..=2, |vm, a| Ok(to_set(vm, &a[1])?.is_subset(set(&a[0])?).into())),
    method("isdisjoint", 2..=2, |vm, a| Ok((!combine(BinaryOp::And, vm, a)?.truth()).into())),
];

pub static OF_MUTABLE_SETS: &[Native] = &[
    method("add", 2..=2, |_, a| mutable_set(&a[0])?.insert(a[1].copy()).map(|()| Object::None)),
    method("discard", 2..=2, |_, a| mutable_set(&a[0])?.remove(&a[1]).map(|_| Object::None)),
    method("remove", 2..=2, remove_from_set),
    method("pop", 1..=1, |_, a| mutable_set(&a[0])?.pop().ok_or_else(|| nothing_to_pop(&a[0]))),
    method("clear", 1..=1, |_, a| mutable_set(&a[0]).map(SortedSet::clear).map(|()| Object::None)),
    method("update", 1..=MANY, |vm, a| update_set(BinaryOp::Or, vm, a)),
    method("intersection_update", 1..=MANY, |vm, a| update_set(BinaryOp::And, vm, a)),
    method("difference_update", 1..=MANY, |vm, a| update_set(BinaryOp::Sub, vm, a)),
    method("symmetric_difference_update", 2..=2, |vm, a| update_set(BinaryOp::Xor, vm, a)),
];

pub static OF_DICTS: &[Native] = &[
    method("get", 2..=3, |_, a| {
        Ok(dict(&a[0])?.borrow().get(&a[1])?.map_or(third(a), Object::copy))
    }),
    method("keys", 1..=1, |_, a| view(&a[0], ViewKind::Keys)),
    method("values", 1..=1, |_, a| view(&a[0], ViewKind::Values)),
    method("items", 1..=1, |_, a| view(&a[0], ViewKind::Items)),
    method("setdefault", 2..=3, set_default),
    method("pop", 2..=3, pop_key),
    method("popitem", 1..=1, pop_item),
    method("update", 2..=2, update_dict),
    method("clear", 1..=1, |_, a| dict(&a[0]).map(|dict| dict.take()).map(|_| Object::None)),
    method("copy", 1..=1, builtins::dict),
];

pub static OF_VIEWS: &[Native] = &[method("isdisjoint", 2..=2, |vm, a| {
    Ok((!vm.binary(BinaryOp::And, a[0].copy(), a[1].copy())?.truth()).into())
})];

pub static DICT_FROM_KEYS: Native = native("fromkeys", 1..=2, |vm, a| {
    let (mut dict, value) = (Dict::default(), a.get(1).unwrap_or(&Object::None));
    vm.collect(&a[0])?
        .iter()
        .try_for_each(|key| vm.step().and_then(|()| dict.insert(key, value.copy())))?;
    Ok(dict.into())
});

fn count(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    let (mut items, mut count) = (Iter::of(a[0].copy())?, 0);
    while let Some(item) = items.next(vm)? {
        count += i64::from(order::equal(&item, &a[1])?);
    }
    Ok(Object::Int(count))
}

fn index(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    if a.len() == 2 {
        return vm.position_in(&a[0], &a[1])?.map(Object::size).ok_or_else(|| absent(a));
    }
    let items = vm.collect(&a[0])?;
    let start = clamp_index(a[2].small_integer()?, items.len());
    let stop = clamp_index(a.get(3).map_or(Ok(i64::MAX), Object::small_integer)?, items.len());
    let found = vm.position_in(&Object::tuple(&items[start..stop.max(start)]), &a[1])?;
    found.map(|at| Object::size(start + at)).ok_or_else(|| absent(a))
}

pub fn absent(a: Arguments) -> Error {
    Error::input(format!("{} is not in {}", a[1].brief(), a[0].brief()))
}

fn nothing_to_pop(owner: &Object) -> Error {
    Error::input(format!("there is nothing to pop from an empty {}", owner.type_name()))
}

fn list(owner: &Object) -> Result<&RefCell<Items>> {
    if let Object::List(items) = owner { Ok(items) } else { Err(owner.is_not("a list")) }
}

#[inline]
fn change_list(owner: &Object, change: impl FnOnce(&mut Items)) -> Result<Object> {
    change(&mut list(owner)?.borrow_mut());
    Ok(Object::None)
}

fn extend(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    if !matches!(a[1], Object::Iterator(_)) {
        let more = vm.collect(&a[1])?;
        vm.reserve(more.len())?;
        return change_list(&a[0], |items| items.append_copies(&more));
    }
    // A generator may be looking at the list as it grows.
    let mut more = Iter::of(a[1].copy())?;
    while let Some(item) = more.next(vm)? {
        list(&a[0])?.borrow_mut().push(item);
    }
    Ok(Object::None)
}

fn insert(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let at = clamp_index(a[1].small_integer()?, list(&a[0])?.borrow().len());
    change_list(&a[0], |items| items.insert(at, a[2].copy()))
}

fn pop(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let items = list(&a[0])?;
    let Some(index) = a.get(1) else {
        return items.borrow_mut().pop().ok_or_else(|| nothing_to_pop(&a[0]));
    };
    get_item(&a[0], index)?;
    let at = clamp_index(index.small_integer()?, items.borrow().len());
    Ok(items.borrow_mut().remove(at))
}

fn remove(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    let at = vm.position_in(&a[0], &a[1])?.ok_or_else(|| absent(a))?;
    change_list(&a[0], |items| drop(items.remove(at)))
}

fn sort_list(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    let mut sorted = vm.collect(&a[0])?;
    sort(vm, &mut sorted, a)?;
    change_list(&a[0], |items| *items = sorted)
}

/// Sorts stably, by the `key` and `reverse` among `a`.
pub fn sort(vm: &mut Interpreter, items: &mut Items, a: Arguments) -> Result<()> {
    let (key, is_reversed) =
        (a.optional(MANY, "key"), a.keyword("reverse").is_some_and(Object::truth));
    if key.is_none() && items.iter().all(|item| matches!(item, Object::Int(_))) {
        vm.sort_by(items, order::total)?;
        if is_reversed {
            items.reverse();
        }
        return Ok(());
    }
    let sort_key = |key| {
        items
            .iter()
            .map(|item| vm.step().and_then(|()| vm.call(key, &[item.copy()])))
            .collect::<Result<Items>>()
    };
    let sort_keys = key.map(sort_key).transpose()?;
    let sort_keys = sort_keys.as_ref().unwrap_or(items);
    vm.reserve(2 * items.len())?;
    let mut order: Vec<usize> = (0..items.len()).collect();
    merge_sort(&mut order, &mut Vec::new(), &mut |a, b| {
        vm.step()?;
        let (a, b) = if is_reversed { (b, a) } else { (a, b) };
        order::less(&sort_keys[a], &sort_keys[b])
    })?;
    *items = order.into_iter().map(|at| std::mem::take(&mut items[at])).collect();
    Ok(())
}

/// The standard sort allows neither a comparison that fails nor a partial order.
fn merge_sort(
    order: &mut [usize],
    spare: &mut Vec<usize>,
    less: &mut impl FnMut(usize, usize) -> Result<bool>,
) -> Result<()> {
    let middle = order.len() / 2;
    if middle == 0 {
        return Ok(());
    }
    merge_sort(&mut order[..middle], spare, less)?;
    merge_sort(&mut order[middle..], spare, less)?;
    if !less(order[middle], order[middle - 1])? {
        return Ok(());
    }
    spare.clear();
    spare.extend(&order[..middle]);
    let mut right = middle;
    for (taken, &left) in spare.iter().enumerate() {
        while right < order.len() && less(order[right], left)? {
            order[taken + right - middle] = order[right];
            right += 1;
        }
        order[taken + right - middle] = left;
    }
    Ok(())
}

fn set(owner: &Object) -> Result<&Rc<SortedSet>> {
    if let Object::Set(set) = owner { Ok(set) } else { Err(owner.is_not("a set")) }
}

fn mutable_set(owner: &Object) -> Result<&SortedSet> {
    match owner {
        Object::Set(set) if !set.is_frozen => Ok(set),
        _ => Err(owner.is_not("a set")),
    }
}

fn to_set(vm: &mut Interpreter, iterable: &Object) -> Result<Rc<SortedSet>> {
    match iterable {
        Object::Set(set) => Ok(set.clone()),
        _ => set(&vm.collect(iterable).and_then(|items| vm.set_of(items, false))?).cloned(),
    }
}

fn combine(op: BinaryOp, vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    let first = set(&a[0])?;
    let result = SortedSet::of_sorted(vm.collect(&a[0])?, first.is_frozen);
    for other in &a[1..] {
        set(&result)?.update(op, &*to_set(vm, other)?)?;
    }
    Ok(result)
}

fn update_set(op: BinaryOp, vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    for other in &a[1..] {
        mutable_set(&a[0])?.update(op, &*to_set(vm, other)?)?;
    }
    Ok(Object::None)
}

fn remove_from_set(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    if mutable_set(&a[0])?.remove(&a[1])? { Ok(Object::None) } else { Err(absent(a)) }
}

fn dict(owner: &Object) -> Result<&Rc<RefCell<Dict>>> {
    if let Object::Dict(dict) = owner { Ok(dict) } else { Err(owner.is_not("a dict")) }
}

fn third(a: Arguments) -> Object {
    a.get(2).map_or(Object::None, Object::copy)
}

fn view(owner: &Object, kind: ViewKind) -> Result<Object> {
    Ok(Object::View(Rc::new(View { dict: dict(owner)?.clone(), kind })))
}

fn set_default(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let dict = dict(&a[0])?;
    let value = dict.borrow().get(&a[1])?.map_or(third(a), Object::copy);
    dict.borrow_mut().insert(&a[1], value.copy()).map(|()| value)
}

fn pop_key(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let removed = dict(&a[0])?.borrow_mut().remove(&a[1])?;
    removed.or_else(|| a.get(2).cloned()).ok_or_else(|| Dict::missing(&a[1]))
}

fn pop_item(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let last = dict(&a[0])?.borrow_mut().pop();
    last.map(|(key, value)| Object::pair(key, value)).ok_or_else(|| nothing_to_pop(&a[0]))
}

fn update_dict(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    let other = builtins::dict(vm, Arguments { positional: &a[1..], ..a })?;
    dict(&a[0])?.borrow_mut().update(&dict(&other)?.borrow());
    Ok(Object::None)
}
