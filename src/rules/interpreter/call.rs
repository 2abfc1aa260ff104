//! Makes functions and calls them.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Frame, IntEvaluator, Interpreter, Sink, Slots};
use crate::base::{Error, Result};
use crate::position::Position;
use crate::rules::Builtin;
use crate::rules::game::GameFunction;
use crate::rules::instance::Instance;
use crate::rules::object::{Dict, Items, Object};
use crate::rules::syntax::tree::{Call, Definition, Function, Kind, Known, Stmt};

/// The arguments of one call.
#[derive(Clone, Copy)]
pub(in crate::rules) struct Arguments<'a> {
    pub positional: &'a [Object],
    pub keywords: &'a [(&'a str, Object)],
}

impl<'a> Arguments<'a> {
    pub fn keyword(&self, name: &str) -> Option<&'a Object> {
        self.keywords.iter().find(|(given, _)| *given == name).map(|(_, value)| value)
    }

    /// The argument at `index` or called `name`, unless it is `None`.
    pub fn optional(&self, index: usize, name: &str) -> Option<&'a Object> {
        let given = self.positional.get(index).or_else(|| self.keyword(name));
        given.filter(|value| !matches!(value, Object::None))
    }
}

impl std::ops::Deref for Arguments<'_> {
    type Target = [Object];

    fn deref(&self) -> &[Object] {
        self.positional
    }
}

/// A user's function, with its defaults and captured variables.
pub struct Closure {
    pub function: Arc<Function>,
    pub instance: Rc<Instance>,
    /// The default of each parameter, if any has one.
    defaults: Items,
    cells: Items,
}

/// A callable that is not a closure, a game or a library function.
pub enum Callable {
    Host(Builtin),
    /// A function with its first arguments given.
    Partial(Object, Items),
    /// A function under `functools.cache`.
    Cached(Object, RefCell<Dict>),
}

impl Callable {
    pub fn partial(callee: Object, first: &[Object]) -> Object {
        Self::Partial(callee, first.into()).into()
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Host(builtin) => builtin.name,
            Self::Partial(..) | Self::Cached(..) => "function",
        }
    }
}

impl Drop for Callable {
    fn drop(&mut self) {
        // Wrappers can nest without limit, and `Items` drops deep data without a stack overflow.
        if let Self::Partial(inner, _) | Self::Cached(inner, _) = self {
            drop(Items::from_iter([std::mem::take(inner)]));
        }
    }
}

impl From<Callable> for Object {
    fn from(callable: Callable) -> Self {
        Self::Callable(Rc::new(callable))
    }
}

impl Frame<'_> {
    /// Makes a closure of `function`. A variable moves into a cell when it is first shared.
    pub(super) fn close_over(&mut self, function: &Arc<Function>, defaults: Items) -> Rc<Closure> {
        let share = |slot: &mut Object| {
            if !matches!(slot, Object::Cell(_)) {
                *slot = Object::Cell(Rc::new(RefCell::new(std::mem::take(slot))));
            }
            slot.clone()
        };
        let cells = function.captures.iter().map(|it| share(&mut self.slots[it.outer])).collect();
        let (function, instance) = (function.clone(), self.instance.clone());
        Rc::new(Closure { function, instance, defaults, cells })
    }

    /// Frees recursive inner functions, whose reference cycles would otherwise leak.
    #[inline]
    pub(super) fn release_recursive_functions(&mut self) {
        if !self.function.defines_functions {
            return;
        }
        for slot in &*self.slots {
            if let Object::Cell(cell) = slot
                && Rc::strong_count(cell) == 2
                && is_only_self_referenced(&cell.borrow(), cell)
            {
                cell.take();
            }
        }
    }
}

/// Whether `function` shares `cell`, and has no other owner.
fn is_only_self_referenced(function: &Object, cell: &Rc<RefCell<Object>>) -> bool {
    let is_cell = |held: &Object| matches!(held, Object::Cell(held) if Rc::ptr_eq(held, cell));
    match function {
        Object::Function(closure) if Rc::strong_count(closure) == 1 => {
            closure.cells.iter().any(is_cell)
        }
        Object::Callable(callable) if Rc::strong_count(callable) == 1 => {
            matches!(&**callable, Callable::Cached(inner @ Object::Function(_), _) if is_only_self_referenced(inner, cell))
        }
        _ => false,
    }
}

impl Closure {
    pub fn default(&self, slot: usize) -> Option<&Object> {
        self.defaults.get(slot).filter(|default| !matches!(default, Object::Unbound))
    }

    /// Turns the positional arguments in `slots`, and `keywords`, into one value per parameter.
    #[inline]
    pub fn bind(&self, slots: &mut Slots, keywords: &[(&str, Object)]) -> Result<()> {
        let parameters = self.function.parameters;
        if keywords.is_empty()
            && slots.len() == parameters.positional
            && slots.len() == parameters.count()
        {
            return Ok(());
        }
        self.bind_by_name(slots, keywords)
    }

    fn bind_by_name(&self, slots: &mut Slots, keywords: &[(&str, Object)]) -> Result<()> {
        let Function { name, parameters, names, .. } = &*self.function;
        let given = slots.len();
        if parameters.variadic {
            let rest: Items = slots.drain(parameters.positional.min(given)..).collect();
            slots.resize(parameters.positional, Object::Unbound);
            slots.push(Object::tuple(rest));
        } else if given > parameters.positional {
            return Err(self.too_many(given));
        }
        slots.resize_with(parameters.count(), || Object::Unbound);
        let nameable = (parameters.positional_only..parameters.positional)
            .chain(parameters.state()..parameters.count());
        for (keyword, value) in keywords {
            let Some(slot) = nameable.clone().find(|&slot| *names[slot] == **keyword) else {
                let error = Error::input(format!("`{name}` has no parameter `{keyword}`"));
                return Err(error.suggest(keyword, nameable.map(|slot| &names[slot])));
            };
            if !matches!(std::mem::replace(&mut slots[slot], value.copy()), Object::Unbound) {
                return Err(Error::input(format!("`{name}` is given `{keyword}` twice")));
            }
        }
        for (slot, value) in slots.iter_mut().enumerate() {
            if matches!(value, Object::Unbound) {
                let missing =
                    || Error::input(format!("`{name}` needs a value for `{}`", names[slot]));
                *value = self.default(slot).ok_or_else(missing)?.copy();
            }
        }
        Ok(())
    }

    #[cold]
    fn too_many(&self, given: usize) -> Error {
        let Function { name, parameters, names, .. } = &*self.function;
        let (most, plural) =
            (parameters.positional, if parameters.positional == 1 { "" } else { "s" });
        let error =
            Error::input(format!("`{name}` takes {most} positional argument{plural}, not {given}"));
        match parameters.keyword_only {
            0 => error,
            _ => error.help(format!("pass `{0}` by name: `{0}=...`", names[parameters.state()])),
        }
    }

    /// The result of a call that needs no frame, since the body is one fast-path expression.
    #[inline(always)]
    fn call_without_frame(&self, arguments: Arguments) -> Option<Object> {
        let Function { body, names, parameters, .. } = &*self.function;
        let [Stmt::Return(result)] = &**body else { return None };
        let count = arguments.len();
        if (names.len(), parameters.positional, arguments.keywords.len()) != (count, count, 0) {
            return None;
        }
        IntEvaluator { slots: &arguments, instance: &self.instance }
            .object(result.fast_path.as_ref()?)
    }

    /// Adds the slots of locals and captured variables to the parameters in `slots`.
    #[inline]
    pub fn complete(&self, slots: &mut Slots) {
        while slots.len() < self.function.names.len() {
            slots.push(Object::Unbound);
        }
        for (capture, cell) in self.function.captures.iter().zip(self.cells.iter()) {
            slots[capture.inner] = cell.clone();
        }
    }
}

pub type Keywords<'a> = SmallVec<[(&'a str, Object); 2]>;

impl Interpreter<'_> {
    pub(super) fn define(&mut self, frame: &mut Frame, definition: &Definition) -> Result<Object> {
        let mut defaults = Items::default();
        for (slot, default) in &definition.defaults {
            defaults.resize(*slot, Object::Unbound);
            defaults.push(self.value(frame, default)?);
        }
        let closure = frame.close_over(&definition.function, defaults);
        Ok(match definition.game {
            Some(number) => Object::Game(Rc::new(GameFunction::new(closure, number))),
            None => Object::Function(closure),
        })
    }

    #[inline(never)]
    pub(super) fn evaluate_call(&mut self, frame: &mut Frame, call: &Call) -> Result<Object> {
        if let Kind::Known(Known::Host(builtin)) = &call.callee.kind
            && !call.positional.iter().any(|argument| matches!(argument.kind, Kind::Starred(_)))
        {
            return self.evaluate_host_call(frame, builtin, call);
        }
        let (mut positional, mut keywords) = (Slots::new(), Keywords::new());
        let callee = match &call.callee.kind {
            Kind::Known(Known::Native(native)) => Object::Native(native),
            Kind::Method(owner, methods) => {
                positional.push(self.value(frame, owner)?);
                Object::Native(methods.of(&positional[0])?)
            }
            _ => self.value(frame, &call.callee)?,
        };
        self.arguments(frame, call, &mut positional, &mut keywords)?;
        let arguments = Arguments { positional: &positional, keywords: &keywords };
        match &callee {
            Object::Function(closure) => match closure.call_without_frame(arguments) {
                Some(result) => Ok(result),
                None => self.enter(closure, &mut positional, &keywords),
            },
            Object::Game(game) => {
                Ok(Position::from(game.part(&mut positional, &keywords, self.budget)?).into())
            }
            _ => self.call_with(&callee, arguments),
        }
    }

    /// Evaluates the arguments of `call`.
    #[inline]
    pub fn arguments<'c>(
        &mut self,
        frame: &mut Frame,
        call: &'c Call,
        positional: &mut Slots,
        keywords: &mut Keywords<'c>,
    ) -> Result<()> {
        self.push_values(frame, &call.positional, positional)?;
        for (name, value) in &call.keywords {
            keywords.push((name, self.value(frame, value)?));
        }
        Ok(())
    }

    /// Whether `test` is true of `arguments`.
    #[inline(always)]
    pub fn holds(&mut self, test: &Object, arguments: &[Object]) -> Result<bool> {
        let result = self.call(test, arguments)?;
        let truth = result.truth();
        result.discard();
        Ok(truth)
    }

    #[inline(always)]
    pub fn call(&mut self, callee: &Object, positional: &[Object]) -> Result<Object> {
        let arguments = Arguments { positional, keywords: &[] };
        match callee {
            Object::Function(closure)
                if let Some(result) = closure.call_without_frame(arguments) =>
            {
                self.step().map(|()| result)
            }
            _ => self.call_with(callee, arguments),
        }
    }

    pub fn call_with(&mut self, callee: &Object, arguments: Arguments) -> Result<Object> {
        match callee {
            Object::Native(native) => native.call(self, arguments),
            Object::Function(closure) => {
                let mut slots = Slots::new();
                arguments.iter().for_each(|argument| slots.push(argument.copy()));
                self.enter(closure, &mut slots, arguments.keywords)
            }
            Object::Game(game) => {
                let mut slots = arguments.iter().map(Object::copy).collect();
                Ok(Position::from(game.part(&mut slots, arguments.keywords, self.budget)?).into())
            }
            Object::Callable(callable) => self.call_other(callable, arguments),
            _ => Err(not_callable(callee)),
        }
    }

    fn call_other(&mut self, callable: &Callable, arguments: Arguments) -> Result<Object> {
        match callable {
            Callable::Host(builtin) => self.call_host(builtin, arguments),
            Callable::Partial(callee, first) => {
                let positional: Slots = first.iter().chain(arguments.iter()).cloned().collect();
                self.nested_call(|vm| {
                    vm.call_with(callee, Arguments { positional: &positional, ..arguments })
                })
            }
            Callable::Cached(callee, memo) => {
                let named =
                    arguments.keywords.iter().map(|(k, v)| Object::pair((*k).into(), v.clone()));
                let key =
                    [Object::size(arguments.len())].into_iter().chain(arguments.iter().cloned());
                let key = Object::tuple(key.chain(named).collect::<Items>());
                if let Some(known) = memo.borrow().get(&key)? {
                    return Ok(known.clone());
                }
                let result = self.nested_call(|vm| vm.call_with(callee, arguments))?;
                // An iterator can be read only once, so each call makes its own.
                if !matches!(result, Object::Iterator(_)) {
                    memo.borrow_mut().insert(&key, result.clone())?;
                }
                Ok(result)
            }
        }
    }

    /// Calls `closure` on the positional arguments in `slots`.
    #[inline]
    fn enter(
        &mut self,
        closure: &Rc<Closure>,
        slots: &mut Slots,
        keywords: &[(&str, Object)],
    ) -> Result<Object> {
        closure.bind(slots, keywords)?;
        closure.complete(slots);
        if closure.function.is_generator {
            return Ok(self.generator(closure.clone(), std::mem::take(slots)));
        }
        self.run_function(&mut Frame::new(slots, &closure.function, &closure.instance))
    }

    /// Runs a generator until it ends or `sink` asks to stop. It cannot be resumed.
    #[inline]
    pub fn run_generator(&mut self, frame: &mut Frame, sink: &mut dyn Sink) -> Result<()> {
        self.nested_call(|vm| vm.run(frame, &frame.function.body, sink))?;
        frame.release_recursive_functions();
        Ok(())
    }

    /// Runs a function that is not a generator.
    #[inline]
    pub fn run_function(&mut self, frame: &mut Frame) -> Result<Object> {
        self.nested_call(|vm| {
            if let [Stmt::Return(value)] = &*frame.function.body {
                frame.returned_at = value.span;
                return vm.value(frame, value);
            }
            vm.run(frame, &frame.function.body, &mut None)?;
            frame.release_recursive_functions();
            Ok(std::mem::take(&mut frame.returned))
        })
    }
}

#[cold]
fn not_callable(callee: &Object) -> Error {
    let error = Error::input(format!("{} cannot be called", callee.a_type()));
    match callee {
        Object::Int(_) => error.help("for a product, write `*` before the bracket"),
        Object::Position(_) => error.help("join positions with `+`"),
        _ => error,
    }
}
