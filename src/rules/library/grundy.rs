//! The module `grundy`, and the questions that claims ask about positions.

use smallvec::{SmallVec, smallvec};

use super::math::{exact, natural};
use super::{Native, native};
use crate::base::value::nim_product;
use crate::base::{Budget, Error, Outcome, Play, Result, value};
use crate::position::Position;
use crate::rules::Oracle;
use crate::rules::interpreter::{Arguments, Interpreter};
use crate::rules::object::{Items, Object, SortedSet};

pub static HELPERS: &[Native] = &[
    native("divisors", 1..=1, |vm, a| numbers(vm, a, value::divisors)),
    native("factors", 1..=1, |vm, a| numbers(vm, a, value::prime_factors)),
    native("zeckendorf", 1..=1, |vm, a| numbers(vm, a, value::zeckendorf)),
    native("components", 2..=2, components),
    native("v2", 1..=1, v2),
    native("nim_product", 2..=2, |_, a| exact(nim_product(natural(&a[0])?, natural(&a[1])?))),
];

pub static QUESTIONS: &[Native] = &[
    native("value", 1..=1, value).with(&["misere"]),
    native("outcome", 1..=1, |vm, a| Ok(outcome(vm, a)?.letter().into())).with(&["misere"]),
    native("losing", 1..=1, |vm, a| Ok((outcome(vm, a)? == Outcome::P).into())).with(&["misere"]),
    native("remoteness", 1..=1, remoteness).with(&["misere"]),
    native("options", 1..=1, |vm, a| options(vm, a, |_| None)),
    native("winning_moves", 1..=1, |vm, a| options(vm, a, Some)).with(&["misere"]),
];

/// The list that `of` makes of a whole number.
fn numbers(vm: &mut Interpreter, a: Arguments, of: fn(u64) -> Vec<u64>) -> Result<Object> {
    let numbers = of(a[0].count()? as u64);
    vm.budget.poll()?;
    Ok(Object::list(numbers.into_iter().map(|it| Object::Int(it as i64)).collect::<Items>()))
}

/// The connected groups, in the order of their least items. `adjacent` is taken to be symmetric.
///
/// Items are added in ascending order, and tested against a group's latest members first.
/// Neighbours tend to be close in that order, so a connected board needs a few tests per cell, not
/// per pair.
fn components(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    let mut items = vm.collect(&a[0])?;
    if !matches!(a[0], Object::Set(_)) {
        vm.normalise(&mut items)?;
    }
    let mut groups = SmallVec::<[Group; 4]>::new();
    for new in 0..items.len() {
        let (mut target, mut at) = (None, 0);
        while at < groups.len() {
            let is_touched = touches(vm, &a[1], &mut items, &groups[at], new)?;
            match target {
                Some(target) if is_touched => {
                    let joined = groups.remove(at);
                    let target: &mut Group = &mut groups[target];
                    target.extend_from_slice(&joined);
                    continue;
                }
                None if is_touched => target = Some(at),
                _ => {}
            }
            at += 1;
        }
        match target {
            Some(target) => groups[target].push(new),
            None => groups.push(smallvec![new]),
        }
    }
    if groups.len() == 1 {
        return Ok(Object::list(Items::from_iter([SortedSet::of_sorted(items, true)])));
    }
    let set = |mut group: Group| {
        group.sort_unstable();
        SortedSet::of_sorted(group.iter().map(|&at| std::mem::take(&mut items[at])).collect(), true)
    };
    Ok(Object::list(groups.into_iter().map(set).collect::<Items>()))
}

/// The indices of the items in one component.
type Group = SmallVec<[usize; 24]>;

/// Whether the item at `new` is adjacent to any of `group`.
#[inline]
fn touches(
    vm: &mut Interpreter,
    adjacent: &Object,
    items: &mut [Object],
    group: &[usize],
    new: usize,
) -> Result<bool> {
    let mut pair = [Object::None, items[new].copy()];
    for &member in group.iter().rev() {
        // Swapping the item in avoids changing its reference count.
        std::mem::swap(&mut pair[0], &mut items[member]);
        let is_adjacent = vm.holds(adjacent, &pair)?;
        std::mem::swap(&mut pair[0], &mut items[member]);
        if is_adjacent {
            return Ok(true);
        }
    }
    Ok(false)
}

fn v2(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    match a[0].integer()? {
        0 => Err(Error::input("`v2(0)` has no value: 2 divides 0 without end")),
        number => exact(number.trailing_zeros().into()),
    }
}

fn ask<T>(
    vm: &mut Interpreter,
    a: Arguments,
    question: impl FnOnce(&mut dyn Oracle, &Position, Play, &Budget) -> Result<T>,
) -> Result<T> {
    let position = a[0].copy().into_position().map_err(|other| other.is_not("a position"))?;
    let (oracle, usual) =
        vm.oracle.as_mut().ok_or_else(|| Error::input("rules cannot ask who wins a position"))?;
    let chosen = a.keyword("misere").map(|it| if it.truth() { Play::Misere } else { Play::Normal });
    question(&mut **oracle, &position, chosen.unwrap_or(*usual), vm.budget)
}

/// An infinite value is its text, so that it equals only itself and takes part in no arithmetic.
fn value(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    Ok(match ask(vm, a, |oracle, position, play, budget| oracle.value(position, play, budget))? {
        Some(value) => match value.finite() {
            Some(heap) => i128::from(heap.get()).into(),
            None => value.to_string().into(),
        },
        None => Object::None,
    })
}

fn remoteness(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    let moves =
        ask(vm, a, |oracle, position, play, budget| oracle.remoteness(position, play, budget))?;
    Ok(moves.map_or(Object::None, |moves| Object::Int(moves.into())))
}

fn options(
    vm: &mut Interpreter,
    a: Arguments,
    winning_in: fn(Play) -> Option<Play>,
) -> Result<Object> {
    let options =
        ask(vm, a, |oracle, it, play, budget| oracle.options(it, winning_in(play), budget))?;
    Ok(Object::list(options.into_iter().map(Object::from).collect::<Items>()))
}

fn outcome(vm: &mut Interpreter, a: Arguments) -> Result<Outcome> {
    ask(vm, a, |oracle, position, play, budget| oracle.outcome(position, play, budget))
}
