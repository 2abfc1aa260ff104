//! Dicts, which keep their keys in the order of insertion.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::order::check_hashable;
use super::{Items, Key, Object, SortedSet};
use crate::base::stack;
use crate::base::{Error, Result};

#[derive(Default)]
pub struct Dict(IndexMap<Key, Object, RandomState>);

fn checked(key: &Object) -> Result<Key> {
    check_hashable(key).map(|()| Key(key.copy()))
}

impl Dict {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn get(&self, key: &Object) -> Result<Option<&Object>> {
        Ok(self.0.get(&checked(key)?))
    }

    pub fn insert(&mut self, key: &Object, value: Object) -> Result<()> {
        self.0.insert(checked(key)?, value);
        Ok(())
    }

    pub fn remove(&mut self, key: &Object) -> Result<Option<Object>> {
        Ok(self.0.shift_remove(&checked(key)?))
    }

    pub fn pop(&mut self) -> Option<(Object, Object)> {
        self.0.pop().map(|(key, value)| (key.0, value))
    }

    pub fn entries(&self) -> impl Iterator<Item = (&Object, &Object)> {
        self.0.iter().map(|(key, value)| (&key.0, value))
    }

    /// The key, the value or the pair of entry number `index`.
    pub fn at(&self, index: usize, kind: ViewKind) -> Option<Object> {
        let (Key(key), value) = self.0.get_index(index)?;
        Some(match kind {
            ViewKind::Keys => key.copy(),
            ViewKind::Values => value.copy(),
            ViewKind::Items => Object::pair(key.copy(), value.copy()),
        })
    }

    pub fn update(&mut self, other: &Self) {
        self.0.extend(other.entries().map(|(key, value)| (Key(key.copy()), value.copy())));
    }

    pub fn copy(&self) -> Self {
        let mut copy = Self::default();
        copy.update(self);
        copy
    }

    pub fn missing(key: &Object) -> Error {
        Error::input(format!("there is no key {}", key.brief()))
    }
}

impl Drop for Dict {
    fn drop(&mut self) {
        stack::with_room(|| self.0.clear());
    }
}

impl From<Dict> for Object {
    fn from(dict: Dict) -> Self {
        Self::Dict(Rc::new(RefCell::new(dict)))
    }
}

/// `d.keys()`, `d.values()` or `d.items()`.
pub struct View {
    pub dict: Rc<RefCell<Dict>>,
    pub kind: ViewKind,
}

impl View {
    pub fn items(&self) -> Items {
        let dict = self.dict.borrow();
        (0..dict.len()).filter_map(|index| dict.at(index, self.kind)).collect()
    }

    /// Keys and items take part in the operations of sets. Values may repeat, and do not.
    pub fn is_set_like(&self) -> bool {
        !matches!(self.kind, ViewKind::Values)
    }

    pub fn to_set(&self) -> Result<Object> {
        SortedSet::of(self.items(), false)
    }
}

#[derive(Clone, Copy)]
pub enum ViewKind {
    Keys,
    Values,
    Items,
}
