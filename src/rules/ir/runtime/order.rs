//! Sorting, searching and merging, in the order of `object::order::total`.

use std::cmp::Ordering;
use std::ops::Range;

use super::objects::Reader;
use crate::rules::ir::Type;
use crate::rules::ir::arithmetic::float;
use crate::rules::ir::feedback::Universes;
use crate::rules::object::order;
use crate::rules::syntax::tree::BinaryOp;

pub struct Order<'a> {
    pub memory: &'a [i64],
    pub universes: &'a Universes,
}

/// The width of `ty`, if its values are in the order of their words.
#[inline]
fn plain_width(ty: &Type) -> Option<usize> {
    let is_word = |ty: &Type| matches!(ty, Type::Int | Type::Bool | Type::Char);
    match ty {
        Type::Record(fields) => fields.iter().all(is_word).then_some(fields.len()),
        _ => is_word(ty).then_some(1),
    }
}

impl Order<'_> {
    /// Compares the values at two addresses.
    #[inline]
    fn compare(&self, ty: &Type, a: usize, b: usize) -> Ordering {
        match ty {
            Type::Int | Type::Bool | Type::Char => self.memory[a].cmp(&self.memory[b]),
            _ => self.compare_others(ty, a, b),
        }
    }

    fn compare_others(&self, ty: &Type, a: usize, b: usize) -> Ordering {
        let word = |address: usize| self.memory[address];
        match ty {
            Type::Float => float(word(a)).partial_cmp(&float(word(b))).unwrap_or(Ordering::Equal),
            Type::Mixed(_) => {
                let reader = Reader { universes: self.universes, memory: self.memory };
                let [a, b] =
                    [a, b].map(|it| reader.object(ty, &self.memory[it..]).unwrap_or_default());
                order::total(&a, &b)
            }
            Type::Record(fields) => {
                let mut offset = 0;
                for field in &**fields {
                    match self.compare(field, a + offset, b + offset) {
                        Ordering::Equal => offset += field.width(),
                        unequal => return unequal,
                    }
                }
                Ordering::Equal
            }
            Type::Optional(inner) if word(a) != 0 && word(b) != 0 => {
                self.compare(inner, a + 1, b + 1)
            }
            Type::Optional(_) => word(a).cmp(&word(b)),
            Type::FrozenSet(item) if let Some(universe) = self.universes.of(item) => {
                universe.members(self.memory, word(a)).cmp(universe.members(self.memory, word(b)))
            }
            Type::Str => self.compare_items(&Type::Char, a, b),
            Type::Tuple(item) | Type::FrozenSet(item) => self.compare_items(item, a, b),
            Type::Container(list) => {
                self.compare_items(&list.item, word(a) as usize, word(b) as usize)
            }
            _ => Ordering::Equal,
        }
    }

    fn compare_items(&self, item: &Type, a: usize, b: usize) -> Ordering {
        let [first, count, other, other_count] =
            [a, a + 1, b, b + 1].map(|it| self.memory[it] as usize);
        if let Some(width) = plain_width(item).filter(|&width| width > 0) {
            return self.memory[first..][..count * width]
                .cmp(&self.memory[other..][..other_count * width]);
        }
        let width = item.width();
        (0..count.min(other_count))
            .map(|at| self.compare(item, first + at * width, other + at * width))
            .find(|order| order.is_ne())
            .unwrap_or(count.cmp(&other_count))
    }

    pub fn search(
        &self,
        items: usize,
        count: usize,
        width: usize,
        key: &Type,
        wanted: usize,
    ) -> i64 {
        // A set is often built in ascending order.
        if count == 0 || self.compare(key, items + (count - 1) * width, wanted).is_lt() {
            return 2 * count as i64;
        }
        let (mut low, mut high) = (0, count);
        while low < high {
            let middle = low.midpoint(high);
            match self.compare(key, items + middle * width, wanted) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return 2 * middle as i64 + 1,
                Ordering::Greater => high = middle,
            }
        }
        2 * low as i64
    }

    /// Sets `merged` to the words of `left op right`, and gives the number of its items.
    pub fn merge(
        &self,
        left: [i64; 2],
        right: [i64; 2],
        item: &Type,
        op: BinaryOp,
        merged: &mut Vec<i64>,
    ) -> i64 {
        if plain_width(item) == Some(1) {
            let numbers = |[at, count]: [i64; 2]| &self.memory[at as usize..][..count as usize];
            merge_numbers(numbers(left), numbers(right), op, merged);
            return merged.len() as i64;
        }
        let width = item.width();
        let [[mut a, mut left], [mut b, mut right]] =
            [left, right].map(|it| it.map(|it| it as usize));
        let mut count = 0;
        merged.clear();
        while left + right > 0 {
            let order = match (left, right) {
                (0, _) => Ordering::Greater,
                (_, 0) => Ordering::Less,
                _ => self.compare(item, a, b),
            };
            if keeps(op, order) {
                let address = if order.is_gt() { b } else { a };
                merged.extend_from_slice(&self.memory[address..][..width]);
                count += 1;
            }
            if order.is_le() {
                (a, left) = (a + width, left - 1);
            }
            if order.is_ge() {
                (b, right) = (b + width, right - 1);
            }
        }
        count
    }
}

/// Whether `left op right` has an item that is only on the left, on both sides, or only on the right.
fn keeps(op: BinaryOp, order: Ordering) -> bool {
    match order {
        Ordering::Less => op != BinaryOp::And,
        Ordering::Equal => matches!(op, BinaryOp::And | BinaryOp::Or),
        Ordering::Greater => matches!(op, BinaryOp::Or | BinaryOp::Xor),
    }
}

/// Each item is written, and counted only if it is kept, so that no branch depends on the items.
fn merge_numbers(left: &[i64], right: &[i64], op: BinaryOp, merged: &mut Vec<i64>) {
    let is_kept = [Ordering::Less, Ordering::Equal, Ordering::Greater].map(|it| keeps(op, it));
    merged.resize(left.len() + right.len(), 0);
    let (mut a, mut b, mut count) = (0, 0, 0);
    while let (Some(&x), Some(&y)) = (left.get(a), right.get(b)) {
        merged[count] = x.min(y);
        count += usize::from(is_kept[usize::from(x >= y) + usize::from(x > y)]);
        (a, b) = (a + usize::from(x <= y), b + usize::from(x >= y));
    }
    merged.truncate(count);
    merged.extend_from_slice(if is_kept[0] { &left[a..] } else { &[] });
    merged.extend_from_slice(if is_kept[2] { &right[b..] } else { &[] });
}

/// Sorts the words `items` of `memory`, as items of `width` words that start with a `key`.
#[inline]
pub fn sort(
    memory: &mut [i64],
    items: Range<usize>,
    width: usize,
    key: &Type,
    is_reversed: bool,
    universes: &Universes,
    scratch: &mut Vec<i64>,
) {
    if width == 1 && matches!(key, Type::Int | Type::Bool | Type::Char) {
        let numbers = &mut memory[items];
        numbers.sort_unstable();
        if is_reversed {
            numbers.reverse();
        }
    } else if width == 2 && plain_width(key) == Some(2) && !is_reversed {
        memory[items].as_chunks_mut::<2>().0.sort_unstable();
    } else if width > 0 {
        // The addresses are sorted, and the items are then gathered behind them.
        let order = Order { memory, universes };
        scratch.clear();
        scratch.extend(items.clone().step_by(width).map(|address| address as i64));
        scratch.sort_by(|&a, &b| {
            let (a, b) = if is_reversed { (b, a) } else { (a, b) };
            order.compare(key, a as usize, b as usize)
        });
        let count = scratch.len();
        for at in 0..count {
            let address = scratch[at] as usize;
            scratch.extend(memory[address..][..width].iter().copied());
        }
        memory[items].copy_from_slice(&scratch[count..]);
    }
}
