//! A function under `@game`, in one thread. Calling it makes a position and runs none of its body.

use std::cell::RefCell;
use std::rc::Rc;

use super::state::{Decoder, Encoder};
use super::{Registry, State};
use crate::base::{Budget, Result};
use crate::position::Part;
use crate::rules::interpreter::{Closure, Slots};
use crate::rules::object::{Items, Object, order};

pub struct GameFunction {
    pub closure: Rc<Closure>,
    number: usize,
    /// The variant met last, with the values of its rules. The next call usually has the same.
    recent: RefCell<Option<(usize, Items)>>,
    /// A scratch buffer for keys.
    key: RefCell<Vec<u8>>,
}

impl GameFunction {
    pub fn new(closure: Rc<Closure>, number: usize) -> Self {
        Self { closure, number, recent: RefCell::default(), key: RefCell::default() }
    }

    /// The position that a call gives.
    pub fn part(
        &self,
        slots: &mut Slots,
        keywords: &[(&str, Object)],
        budget: &Budget,
    ) -> Result<Part> {
        let module = self.closure.instance.module();
        self.closure.bind(slots, keywords)?;
        let state = self.state(slots, &module.registry, &mut self.key.borrow_mut(), budget)?;
        Ok(Part::new(&module, state))
    }

    /// The state with these values of all the parameters. `key` is a scratch buffer.
    #[inline]
    pub fn state(
        &self,
        parameters: &[Object],
        registry: &Registry,
        key: &mut Vec<u8>,
        budget: &Budget,
    ) -> Result<State> {
        let (state, rules) = parameters.split_at(self.closure.function.parameters.state());
        let variant = self.variant(rules, registry, budget)?;
        super::reserve(super::encode(variant, state, registry, key)?, budget)?;
        Ok(State::of_key(key))
    }

    /// The number of the variant with these values of the keyword-only parameters.
    #[inline]
    pub fn variant(&self, rules: &[Object], registry: &Registry, budget: &Budget) -> Result<usize> {
        match &*self.recent.borrow() {
            Some((variant, recent)) if rules.iter().zip(recent.iter()).all(are_alike) => {
                return Ok(*variant);
            }
            _ => {}
        }
        self.register(rules, registry, budget)
    }

    fn register(&self, rules: &[Object], registry: &Registry, budget: &Budget) -> Result<usize> {
        let encode = |objects: &[Object]| {
            let mut key = Vec::new();
            let mut encoder = Encoder::new(&mut key, registry);
            encoder.objects(objects, 0)?;
            super::reserve(encoder.decoded_bytes(), budget).map(|()| key)
        };
        let function = &self.closure.function;
        let mut changed = Vec::new();
        for (slot, value) in (function.parameters.state()..).zip(rules) {
            let default = self.closure.default(slot).and_then(|it| encode(&[it.copy()]).ok());
            if default != Some(encode(&[value.copy()])?) {
                changed.push((&function.names[slot], value.to_term(budget)?));
            }
        }
        let write = || changed.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let variant = registry.variant_number(self.number, &encode(rules)?, write);
        self.with_rules(variant, registry, |_| ());
        Ok(variant)
    }

    /// Calls `read` with the keyword-only arguments of `variant`, which must be of this game.
    #[inline]
    pub fn with_rules<T>(
        &self,
        variant: usize,
        registry: &Registry,
        read: impl FnOnce(&[Object]) -> T,
    ) -> T {
        let mut recent = self.recent.borrow_mut();
        recent.take_if(|(number, _)| *number != variant);
        let decode =
            || (variant, Decoder { rest: &registry.variant(variant).rules, registry }.collect());
        read(&recent.get_or_insert_with(decode).1)
    }
}

/// A quick test that implies equal keys. The second was decoded, and so is immutable.
#[inline]
fn are_alike(pair: (&Object, &Object)) -> bool {
    match pair {
        (Object::Int(a), Object::Int(b)) => a == b,
        (Object::None, Object::None) | (Object::True, Object::True) => true,
        (Object::False, Object::False) => true,
        (Object::Graph(a), Object::Graph(b)) => std::sync::Arc::ptr_eq(a, b),
        (a, b) => {
            order::address(a).is_some_and(|address| order::address(b) == Some(address))
                || have_alike_items(a, b)
        }
    }
}

/// A literal such as `steps=(1, 3)` is rebuilt for each row of a table, so its address differs.
fn have_alike_items(given: &Object, decoded: &Object) -> bool {
    match (given, decoded) {
        (Object::Str(a), Object::Str(b)) => a.as_str() == b.as_str(),
        (Object::Tuple(_) | Object::List(_), Object::Tuple(_))
        | (Object::Set(_), Object::Set(_)) => {
            let same =
                |a: &[Object], b: &[Object]| a.len() == b.len() && a.iter().zip(b).all(are_alike);
            given.with_items(|a| decoded.with_items(|b| same(a, b))) == Some(Some(true))
        }
        _ => false,
    }
}
