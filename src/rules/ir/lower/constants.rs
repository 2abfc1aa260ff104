//! Constants: computing them with the interpreter, and putting them in the program's data.

use std::time::Duration;

use foldhash::HashMap;

use super::value::{Container, Val, ZERO};
use super::{Flow, Lowering};
use crate::base::Result;
use crate::rules::interpreter::Interpreter;
use crate::rules::ir::runtime::objects::Writer;
use crate::rules::ir::runtime::{Name, is_shared};
use crate::rules::ir::types::{ContainerKind, entries};
use crate::rules::ir::{Operand, Type};
use crate::rules::object::{Items, Object, SortedSet, order};

/// The address of an object. What is cached under it includes the object, so it is not reused.
type Identity = *const ();

/// What one pass has worked out about constants, which can be large.
#[derive(Default)]
pub struct Constants {
    types: HashMap<Identity, (Object, Option<Type>)>,
    words: HashMap<(Identity, Type), (Object, Vec<Operand>)>,
    derived: HashMap<(Identity, &'static str), (Object, Object)>,
    /// The collections among the globals that have been read.
    pub globals: HashMap<Identity, (Object, Name)>,
}

impl Lowering<'_> {
    pub(super) fn constant_type(&mut self, object: &Object) -> Option<Type> {
        let ty = match order::address(object) {
            Some(address) => {
                let known = self.constants.types.entry(address);
                known.or_insert_with(|| (object.clone(), Type::of(object))).1.clone()
            }
            None => Type::of(object),
        };
        self.widened(&ty?)
    }

    pub(super) fn constant_words(&mut self, object: &Object, ty: &Type) -> Flow<Vec<Operand>> {
        const MAX_DATA: usize = 1 << 23;
        let key = order::address(object).map(|address| (address, ty.clone()));
        if let Some((_, words)) = key.as_ref().and_then(|key| self.constants.words.get(key)) {
            return Ok(words.clone());
        }
        let (data, mut words) = (&mut self.program.data, Vec::new());
        let mut place = |words: &[i64]| {
            data.extend(words);
            (data.len() <= MAX_DATA).then(|| data.len() - words.len())
        };
        let universes = self.facts.universes.clone();
        if (Writer { universes: &universes, place: &mut place })
            .write(object, ty, &mut words)
            .is_none()
        {
            self.facts.universes.admit(object);
            return match self.facts.universes == universes {
                true => self.refuse("a constant that is too large, or whose items differ in type"),
                false => self.restart(),
            };
        }
        let words = Vec::from_iter(words.into_iter().map(Operand::Int));
        self.constants.words.extend(key.map(|key| (key, (object.clone(), words.clone()))));
        Ok(words)
    }

    /// `derive(object)`, made once for each `purpose`.
    pub(super) fn derived(
        &mut self,
        object: &Object,
        purpose: &'static str,
        derive: impl FnOnce(&Object) -> Object,
    ) -> Object {
        let Some(address) = order::address(object) else { return derive(object) };
        let known = self.constants.derived.entry((address, purpose));
        known.or_insert_with(|| (object.clone(), derive(object))).1.clone()
    }

    /// The items of a constant collection as a tuple. Those of a dict are its entries.
    pub(super) fn constant_tuple(&mut self, object: &Object) -> Val {
        self.derived(object, "tuple", |it| Object::tuple(&entries(it)[..])).into()
    }

    /// The same, but those of a set are a frozenset.
    pub(super) fn constant_items(&mut self, object: &Object) -> Val {
        match object {
            Object::Set(set) if !set.is_frozen => self
                .derived(object, "frozenset", |_| SortedSet::of_sorted((*set.items()).into(), true))
                .into(),
            Object::List(_) | Object::Dict(_) => self.constant_tuple(object),
            _ => Val::Constant(object.clone()),
        }
    }

    /// The object that `value` is now, if that is the same in every run. A list or a set is a copy.
    pub(super) fn constant(&self, value: &Val) -> Option<Object> {
        let Val::Container(Container::Local(kind, place)) = value else { return value.constant() };
        let Val::Contents(items, _) = self.variables.get(place)? else { return None };
        let items = items.constant()?.with_items(|items| Items::from(items))?;
        match kind {
            ContainerKind::List => Some(Object::list(items)),
            ContainerKind::Set => Some(SortedSet::of_sorted(items, false)),
            ContainerKind::Dict => None,
        }
    }

    /// Computes a constant now, unless that is slow or would lose which objects are the same.
    /// `is_of_copies` says that some of its operands are copies of containers.
    pub(super) fn fold(
        &mut self,
        is_of_copies: bool,
        compute: impl FnOnce(&mut Interpreter) -> Result<Object>,
    ) -> Flow<Option<Val>> {
        if self.facts.slow_calls.contains(&self.context.site) {
            return Ok(None);
        }
        // It may be in a branch that is never taken, and need not end.
        let budget = self.input.budget.at_most(Duration::from_secs(1));
        let object = match compute(&mut Interpreter::new(&**self.input.host, &budget)) {
            Ok(object) => object,
            Err(error) if error.is_stop() => {
                self.facts.slow_calls.insert(self.context.site);
                return Ok(self.input.budget.poll().map(|()| None)?);
            }
            Err(_) => return self.fail(),
        };
        let is_immutable = |it: &Object| order::check_hashable(it).is_ok();
        if is_immutable(&object) || is_shared(&object) && !is_of_copies {
            return Ok(Some(object.into()));
        }
        let kind = match object {
            _ if is_shared(&object) || !entries(&object).iter().all(is_immutable) => {
                return Ok(None);
            }
            Object::List(_) => ContainerKind::List,
            Object::Set(_) => ContainerKind::Set,
            Object::Dict(_) => ContainerKind::Dict,
            _ => return Ok(None),
        };
        let items = self.constant_items(&object);
        self.new_container(kind, items, ZERO).map(Some)
    }
}
