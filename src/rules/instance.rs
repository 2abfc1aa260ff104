//! The globals of a rule file in one thread.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, Weak};

use super::game::{GameFunction, Walkers};
use super::interpreter::{Frame, Interpreter, unbound};
use super::module::{GameDefinition, Module};
use super::object::{Object, order};
use super::syntax::tree::Slot;
use crate::base::{Budget, Error, Result};

/// Objects are not `Send`, so each thread runs the file's top level for itself.
#[derive(Default)]
pub(super) struct Instance {
    module: Weak<Module>,
    globals: RefCell<Vec<Object>>,
    /// A one-entry cache for `game_of`: a variant and the number of its game.
    recent: Cell<Option<(usize, usize)>>,
    /// The interpreter's steps in its games so far. The compiler decides by them.
    pub steps: Cell<u64>,
    /// How many positions it has generated the moves of.
    expansions: Cell<u64>,
    pub walkers: RefCell<Walkers>,
}

/// Breaks the reference cycle between an instance and the functions among its globals.
struct InstanceGuard(Rc<Instance>);

impl Drop for InstanceGuard {
    fn drop(&mut self) {
        self.0.globals.take();
    }
}

thread_local! {
    static INSTANCES: RefCell<Vec<InstanceGuard>> = const { RefCell::new(Vec::new()) };
}

impl Instance {
    /// This thread's instance of `module`. The first call runs the file's top level.
    pub fn of(module: &Module, budget: &Budget) -> Result<Rc<Self>> {
        let is_wanted =
            |guard: &&InstanceGuard| guard.0.module.as_ptr() == std::ptr::from_ref(module);
        let found = INSTANCES.with_borrow(|all| all.iter().find(is_wanted).map(|it| it.0.clone()));
        found.map_or_else(|| Self::run(module, budget), Ok)
    }

    #[cold]
    fn run(module: &Module, budget: &Budget) -> Result<Rc<Self>> {
        let globals = vec![Object::Unbound; module.globals.len() + module.constants].into();
        let instance = Rc::new(Self { module: module.this.clone(), globals, ..Self::default() });
        let guard = InstanceGuard(instance.clone());
        let mut slots = vec![Object::Unbound; module.top_level.names.len()];
        let mut frame = Frame::new(&mut slots, &module.top_level, &instance);
        Interpreter::new(&*module.host, budget).run_function(&mut frame)?;
        INSTANCES.with_borrow_mut(|all| {
            all.retain(|other| other.0.module.strong_count() > 0);
            all.push(guard);
        });
        Ok(instance)
    }

    pub fn module(&self) -> Arc<Module> {
        self.module.upgrade().expect("whoever runs a file's code holds the file")
    }

    /// The number of the game that `variant` belongs to, usually without taking a lock.
    #[inline]
    pub fn game_of(&self, variant: usize, module: &Module) -> usize {
        let recent = self.recent.get().filter(|(recent, _)| *recent == variant);
        let (_, game) = recent.unwrap_or_else(|| (variant, module.registry.variant(variant).game));
        self.recent.set(Some((variant, game)));
        game
    }

    pub fn game(&self, definition: &GameDefinition) -> Result<Rc<GameFunction>> {
        match self.global(definition.slot)? {
            Object::Game(game) => Ok(game),
            other => Err(other.is_not("a game")),
        }
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> Option<Object> {
        Some(self.globals.borrow()[slot].clone()).filter(|value| !matches!(value, Object::Unbound))
    }

    /// The global that holds this very object.
    pub fn slot_of(&self, object: &Object) -> Option<Slot> {
        let address = order::address(object)?;
        self.globals.borrow().iter().position(|it| order::address(it) == Some(address))
    }

    /// A serial number for the next position whose moves are generated.
    pub fn next_expansion(&self) -> u64 {
        self.expansions.update(|count| count + 1);
        self.expansions.get()
    }

    pub fn set(&self, slot: Slot, value: Object) {
        self.globals.borrow_mut()[slot] = value;
    }

    #[inline]
    pub fn global(&self, slot: Slot) -> Result<Object> {
        self.get(slot).ok_or_else(|| self.unbound(slot))
    }

    #[cold]
    fn unbound(&self, slot: Slot) -> Error {
        unbound(self.module().globals.get_index(slot).map_or("", |(name, _)| name))
    }
}
