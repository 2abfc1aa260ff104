//! Sets, kept sorted: they iterate in that order, and become part of a position as they are.

use std::cell::{Ref, RefCell};
use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::order::{check_hashable, check_items, total};
use super::{Items, Key, Object};
use crate::base::Result;
use crate::rules::syntax::tree::BinaryOp;

pub struct SortedSet {
    pub is_frozen: bool,
    storage: RefCell<Storage>,
}

#[derive(Default)]
struct Storage {
    sorted: Items,
    /// Items added to a long set, which are merged in when it is next read in order.
    added: BTreeSet<Key>,
}

impl SortedSet {
    /// Up to this length, inserting in place is the quicker way.
    const SHORT: usize = 256;

    pub fn of(mut items: Items, is_frozen: bool) -> Result<Object> {
        Self::normalise(&mut items).map(|()| Self::of_sorted(items, is_frozen))
    }

    /// Sorts `items` and drops the repeats.
    pub fn normalise(items: &mut Items) -> Result<()> {
        items.iter().try_for_each(check_hashable)?;
        if !items.is_sorted_by(|a, b| total(a, b).is_lt()) {
            items.sort_by(total);
            items.dedup_by(|a, b| total(a, b).is_eq());
        }
        Ok(())
    }

    /// From hashable items in strictly ascending order.
    pub fn of_sorted(sorted: Items, is_frozen: bool) -> Object {
        let storage = RefCell::new(Storage { sorted, added: BTreeSet::new() });
        Object::Set(Rc::new(Self { is_frozen, storage }))
    }

    pub fn len(&self) -> usize {
        let storage = self.storage.borrow();
        storage.sorted.len() + storage.added.len()
    }

    pub fn is_argument(&self) -> bool {
        self.is_frozen && self.storage.borrow().sorted.is_argument
    }

    #[inline]
    pub fn items(&self) -> Ref<'_, [Object]> {
        if !self.storage.borrow().added.is_empty() {
            self.merge_added();
        }
        Ref::map(self.storage.borrow(), |storage| &storage.sorted[..])
    }

    #[cold]
    fn merge_added(&self) {
        let Storage { sorted, added } = &mut *self.storage.borrow_mut();
        sorted.extend(std::mem::take(added).into_iter().map(|key| key.0));
        sorted.sort_by(total);
    }

    pub fn contains(&self, item: &Object) -> Result<bool> {
        check_searchable(item)?;
        let storage = self.storage.borrow();
        Ok(find(&storage.sorted, item).is_ok()
            || !storage.added.is_empty() && storage.added.contains(&Key(item.clone())))
    }

    pub fn insert(&self, item: Object) -> Result<()> {
        check_hashable(&item)?;
        let Storage { sorted, added } = &mut *self.storage.borrow_mut();
        match find(sorted, &item) {
            Ok(_) => {}
            Err(at) if added.is_empty() && sorted.len() - at < Self::SHORT => {
                sorted.insert(at, item)
            }
            Err(_) => drop(added.insert(Key(item))),
        }
        Ok(())
    }

    /// Removes `item`, and says whether it was there.
    pub fn remove(&self, item: &Object) -> Result<bool> {
        check_searchable(item)?;
        // The item may be this very set, so the search must not hold it for writing.
        let found = find(&self.items(), item);
        Ok(found.map(|at| self.storage.borrow_mut().sorted.remove(at)).is_ok())
    }

    /// Removes the least item.
    pub fn pop(&self) -> Option<Object> {
        let is_empty = self.items().is_empty();
        (!is_empty).then(|| self.storage.borrow_mut().sorted.remove(0))
    }

    pub fn clear(&self) {
        self.storage.take();
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        let (mine, theirs) = (self.items(), other.items());
        mine.len() <= theirs.len() && mine.iter().all(|item| find(&theirs, item).is_ok())
    }

    /// `self op other`, for `|`, `&`, `-` and `^`.
    pub fn combine(&self, op: BinaryOp, other: &Self) -> Option<Object> {
        Some(Self::of_sorted(merge(&self.items(), op, &other.items())?, self.is_frozen))
    }

    /// `self op= other`. Says whether `op` applies to sets.
    pub fn update(&self, op: BinaryOp, other: &Self) -> Result<bool> {
        if op == BinaryOp::Or && other.len() < self.len() / 16 {
            other.items().iter().try_for_each(|item| self.insert(item.clone()))?;
            return Ok(true);
        }
        let merged = merge(&self.items(), op, &other.items());
        Ok(merged.map(|merged| self.storage.borrow_mut().sorted = merged).is_some())
    }
}

/// Python lets a set be looked for in a set, as the frozenset that it equals.
fn check_searchable(item: &Object) -> Result<()> {
    if let Object::Set(set) = item { check_items(set) } else { check_hashable(item) }
}

#[inline]
fn find(sorted: &[Object], item: &Object) -> Result<usize, usize> {
    sorted.binary_search_by(|probe| total(probe, item))
}

fn merge(mut left: &[Object], op: BinaryOp, mut right: &[Object]) -> Option<Items> {
    let (keep_left, keep_both, keep_right) = match op {
        BinaryOp::Or => (true, true, true),
        BinaryOp::And => (false, true, false),
        BinaryOp::Sub => (true, false, false),
        BinaryOp::Xor => (true, false, true),
        _ => return None,
    };
    if !keep_right && left.len() < right.len() / 8 {
        let kept = left.iter().filter(|item| find(right, item).is_ok() == keep_both);
        return Some(kept.cloned().collect());
    }
    let most = if keep_right { left.len() + right.len() } else { left.len() };
    let mut merged = Items::with_capacity(most);
    while let ([a, more_left @ ..], [b, more_right @ ..]) = (left, right) {
        let kept;
        (kept, left, right) = match total(a, b) {
            Ordering::Less => (keep_left.then_some(a), more_left, right),
            Ordering::Equal => (keep_both.then_some(a), more_left, more_right),
            Ordering::Greater => (keep_right.then_some(b), left, more_right),
        };
        if let Some(item) = kept {
            merged.push(item.copy());
        }
    }
    merged.append_copies(if keep_left { left } else { &[] });
    merged.append_copies(if keep_right { right } else { &[] });
    Some(merged)
}
