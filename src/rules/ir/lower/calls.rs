//! Calls. Those of helpers are inlined.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use super::iteration::{Consumer, Source};
use super::statements::Exits;
use super::value::Val;
use super::variables::Place;
use super::{Context, Flow, Lowering, Positions, Site, library, site_within};
use crate::rules::instance::Instance;
use crate::rules::interpreter::{self, Arguments, Callable};
use crate::rules::ir::{Compare, Operand};
use crate::rules::library::Methods;
use crate::rules::object::{Items, Object, order};
use crate::rules::source::{self, Span};
use crate::rules::syntax::tree::{Call, Expr, Function, Kind, Slot};

/// The arguments of a call.
#[derive(Clone, Default)]
pub struct Given {
    pub positional: Vec<Val>,
    /// A tuple of further positional ones, whose number is not known.
    pub rest: Option<Val>,
    pub keywords: Vec<(String, Val)>,
}

/// A function with its defaults, and the variables that it shares.
pub struct Closure {
    pub function: Arc<Function>,
    pub instance: Rc<Instance>,
    pub defaults: Vec<(Slot, Val)>,
    /// One for each of the function's captures.
    pub captured: Vec<Place>,
    pub is_cached: bool,
}

impl Closure {
    /// A function that was made when its file was loaded, unless it has a state of its own.
    pub fn of_global(closure: &interpreter::Closure, is_cached: bool) -> Option<Rc<Self>> {
        let (function, instance) = (closure.function.clone(), closure.instance.clone());
        let default = |slot| Some((slot, closure.default(slot)?));
        let defaults = Vec::from_iter((0..function.parameters.count()).filter_map(default));
        let is_stateless = function.captures.is_empty();
        let defaults = defaults.into_iter().map(|(slot, it)| (slot, it.clone().into())).collect();
        is_stateless
            .then(|| Self { function, instance, defaults, captured: Vec::new(), is_cached }.into())
    }
}

/// A call whose arguments are bound, and whose body has not been lowered.
pub struct Activation {
    pub closure: Rc<Closure>,
    pub parameters: Vec<Val>,
    pub caller: Context,
    pub role: Role,
}

impl Activation {
    /// Whether it is a call of the library that reads only its arguments, and that ends.
    pub fn is_self_contained(&self) -> bool {
        let function = &self.closure.function;
        library::defines(function)
            && function.captures.is_empty()
            && &*function.name != "builtin_count"
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The game whose moves are lowered.
    Game,
    /// If it cannot be lowered, the interpreter may make the call at this site.
    Interpretable(Site),
    Other,
}

/// A function whose body is being lowered.
pub struct Inlined {
    pub function: Arc<Function>,
    pub instance: Rc<Instance>,
    /// The place of each slot.
    pub places: Vec<Place>,
    pub site: Site,
    pub is_game: bool,
    pub interpretable_call: Option<Site>,
    caller: Option<Context>,
    /// Whether an inner function shares its variables, which may then outlive it.
    is_captured: Cell<bool>,
}

impl Inlined {
    /// Stands for whatever calls the first function.
    pub fn outermost(function: &Arc<Function>, instance: Rc<Instance>) -> Rc<Self> {
        let (function, places, is_captured) = (function.clone(), Vec::new(), Cell::default());
        let (site, is_game, interpretable_call, caller) = Default::default();
        Self { function, instance, places, site, is_game, interpretable_call, caller, is_captured }
            .into()
    }

    /// Itself, and the functions that it is inlined in.
    pub fn callers(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |scope| Some(&*scope.caller.as_ref()?.scope))
            .filter(|scope| scope.caller.is_some())
    }

    pub fn is_library(&self) -> bool {
        library::defines(&self.function)
    }

    pub fn close_over(&self, function: &Arc<Function>, defaults: Vec<(Slot, Val)>) -> Rc<Closure> {
        let captured = Vec::from_iter(function.captures.iter().map(|it| self.places[it.outer]));
        self.is_captured.update(|is_captured| is_captured || !captured.is_empty());
        let (function, instance) = (function.clone(), self.instance.clone());
        Closure { function, instance, defaults, captured, is_cached: false }.into()
    }
}

impl Context {
    /// The innermost node in the user's own text.
    pub fn origin(&self) -> (&Arc<source::Source>, Span) {
        match &self.scope.caller {
            Some(caller) if self.scope.is_library() => caller.origin(),
            _ => (&self.scope.function.source, self.span),
        }
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn call(&mut self, scope: &Rc<Inlined>, call: &Call) -> Flow<Val> {
        if let Some(count) = self.count_of_ones(scope, call)? {
            return Ok(count);
        }
        let (callee, owner) = match &call.callee.kind {
            Kind::Method(owner, methods) => {
                self.method(scope, owner, methods).map(|(it, owner)| (it, Some(owner)))?
            }
            _ => (self.expr(scope, &call.callee)?, None),
        };
        let (mut positional, rest) = self.spread(scope, &call.positional)?;
        positional.splice(..0, owner);
        let keywords =
            call.keywords.iter().map(|(name, it)| Ok((name.to_string(), self.expr(scope, it)?)));
        let given = Given { positional, rest, keywords: keywords.collect::<Flow<_>>()? };
        self.call_value(&callee, given)
    }

    /// The method for the type of `owner`, and the owner.
    pub(super) fn method(
        &mut self,
        scope: &Rc<Inlined>,
        owner: &Expr,
        methods: &Methods,
    ) -> Flow<(Val, Val)> {
        let owner = self.expr(scope, owner).and_then(|owner| self.present(owner))?;
        match methods.of_type(owner.type_name()) {
            Some(native) => Ok((Object::Native(native).into(), owner)),
            None => self.refuse(format_args!("`.{}` of {}", methods.name, owner.described())),
        }
    }

    pub(super) fn call_value(&mut self, callee: &Val, mut given: Given) -> Flow<Val> {
        let object = match callee {
            Val::Function(closure) => {
                let Some(parameters) = self.bind(closure, given)? else { return self.fail() };
                return self.call_closure(closure, parameters, None);
            }
            Val::Constant(object) => object,
            _ => return self.refuse(format_args!("a call of {}", callee.described())),
        };
        match object {
            Object::Native(native) => self.call_native(native, given),
            Object::Game(game) => self.call_game(game, given),
            Object::Function(closure) => {
                self.call_helper(object, Closure::of_global(closure, false), given)
            }
            Object::Callable(callable) => match &**callable {
                Callable::Host(builtin) if builtin.is_game => {
                    self.call_builtin_game(builtin, given)
                }
                Callable::Partial(inner, first)
                    if order::check_hashable(&Object::tuple(&first[..])).is_ok() =>
                {
                    given.positional.splice(..0, first.iter().cloned().map(Val::from));
                    self.call_value(&inner.clone().into(), given)
                }
                Callable::Cached(Object::Function(closure), _) => {
                    // Remembering beats computing again, unless the arguments are a whole position.
                    let is_small = |this: &mut Self, it| {
                        this.type_of(it).is_some_and(|ty| !ty.has_addresses())
                    };
                    let is_inlined = self.input.positions == Positions::Integers
                        || closure.function.is_generator
                        || !given.positional.iter().all(|it| is_small(self, it));
                    self.call_helper(
                        object,
                        Closure::of_global(closure, true).filter(|_| is_inlined),
                        given,
                    )
                }
                _ => self.call_helper(object, None, given),
            },
            _ => self.fail(),
        }
    }

    /// Calls a function of a file: now, by inlining `closure`, or by the interpreter.
    fn call_helper(
        &mut self,
        object: &Object,
        closure: Option<Rc<Closure>>,
        given: Given,
    ) -> Flow<Val> {
        if let Some(closure) = closure.as_ref().filter(|it| library::defines(&it.function)) {
            return self.call_library(closure, given, None)?.map_or_else(|| self.fail(), Ok);
        }
        let site = self.context.site;
        let is_immutable = |it: &Object| order::check_hashable(it).is_ok();
        // A generator is read later, and a position or a function is better known by its parts.
        if closure.as_ref().is_none_or(|it| !it.function.is_generator)
            && let Some(result) = self.fold_call(object, &given, &is_immutable)?
            && !matches!(result.type_name(), "position" | "function")
        {
            return Ok(result);
        }
        let has_state = |it: &Closure| {
            it.defaults.iter().any(|(_, it)| it.constant().is_none_or(|it| !is_immutable(&it)))
        };
        match closure.filter(|it| !has_state(it) && !self.facts.interpreted.contains_key(&site)) {
            Some(closure) => match self.bind(&closure, given)? {
                Some(parameters) => self.call_closure(&closure, parameters, Some(site)),
                None => self.fail(),
            },
            None => self.call_interpreter(object, given),
        }
    }

    /// Makes the call now, if its arguments are constants that `is_safe` accepts.
    pub(super) fn fold_call(
        &mut self,
        callee: &Object,
        given: &Given,
        is_safe: &dyn Fn(&Object) -> bool,
    ) -> Flow<Option<Val>> {
        let constant = |value| self.constant(value).filter(is_safe);
        let positional = given.positional.iter().map(constant).collect::<Option<Items>>();
        let keywords =
            given.keywords.iter().map(|(name, value)| Some((name.as_str(), constant(value)?)));
        let (Some(positional), Some(keywords), None) =
            (positional, keywords.collect::<Option<Vec<_>>>(), &given.rest)
        else {
            return Ok(None);
        };
        let is_of_copies = given.values().any(|value| matches!(value, Val::Container(_)));
        self.fold(is_of_copies, |vm| {
            vm.call_with(callee, Arguments { positional: &positional, keywords: &keywords })
        })
    }

    pub(super) fn call_closure(
        &mut self,
        closure: &Rc<Closure>,
        parameters: Vec<Val>,
        interpretable: Option<Site>,
    ) -> Flow<Val> {
        const MAX_DEPTH: usize = 100;
        let function = &closure.function;
        if self.facts.recursive.contains(&Arc::as_ptr(function)) {
            return self.call_recursive(closure, parameters, interpretable);
        }
        let is_open =
            self.context.scope.callers().any(|scope| Arc::ptr_eq(&scope.function, function));
        if is_open && !library::defines(function) {
            if closure.is_cached {
                return self.refuse(format_args!("the cache of `{}`", function.name));
            }
            self.facts.recursive.insert(Arc::as_ptr(function));
            return self.restart();
        }
        if self.context.scope.callers().count() > MAX_DEPTH {
            return self.refuse("helpers that are nested too deeply");
        }
        let role = interpretable.map_or(Role::Other, Role::Interpretable);
        let activation =
            Activation { closure: closure.clone(), parameters, caller: self.context.clone(), role };
        match function.is_generator {
            true => Ok(self.iterator(Source::Generator(activation))),
            false => self.inline(&activation, &mut |_, _| Ok(())),
        }
    }

    /// Lowers the body of a function, and gives what it returns.
    pub(super) fn inline(
        &mut self,
        activation: &Activation,
        consumer: Consumer<'_, 'a>,
    ) -> Flow<Val> {
        let Activation { closure, parameters, caller, role } = activation;
        let function = &closure.function;
        let site = site_within(caller.site, Arc::as_ptr(function));
        let place = |slot| match function.captures.iter().position(|it| it.inner == slot) {
            Some(capture) => closure.captured[capture],
            None => self.variable(site_within(site, slot)),
        };
        let places = Vec::from_iter((0..function.names.len()).map(place));
        places.iter().zip(parameters).for_each(|(&place, value)| self.assign(place, value.clone()));
        let scope = Rc::new(Inlined {
            function: function.clone(),
            instance: closure.instance.clone(),
            places,
            site,
            is_game: *role == Role::Game,
            interpretable_call: if let Role::Interpretable(call) = *role {
                Some(call)
            } else {
                None
            },
            caller: Some(caller.clone()),
            is_captured: Cell::default(),
        });
        self.at(&scope, &**function, function.span, |this| {
            this.block(|this, label| {
                this.statements(&scope, &function.body, Exits::of_function(label), consumer)?;
                this.forget_locals(&scope);
                Ok(Val::NONE)
            })
        })
    }

    /// Drops the variables of a function that ends, so that they are not joined.
    pub(super) fn forget_locals(&mut self, scope: &Inlined) {
        let is_own = |slot: &usize| scope.function.captures.iter().all(|it| it.inner != *slot);
        for slot in (0..scope.places.len()).filter(is_own).filter(|_| !scope.is_captured.get()) {
            self.variables.remove(&scope.places[slot]);
        }
    }

    /// A value for each parameter, unless the arguments do not fit.
    pub(super) fn bind(&mut self, closure: &Closure, given: Given) -> Flow<Option<Vec<Val>>> {
        let (parameters, names) = (closure.function.parameters, &closure.function.names);
        let Given { mut positional, mut rest, keywords } = given;
        if let Some(items) = rest.take() {
            // A tuple of unknown length is taken to fill the parameters that are left.
            let is_named = |slot: &usize| keywords.iter().any(|(name, _)| **name == *names[*slot]);
            let wanted = (positional.len()..parameters.positional)
                .take_while(|slot| !is_named(slot))
                .count() as i64;
            let len = self.len(&items)?;
            let fits = self.compare(
                if parameters.variadic { Compare::Ge } else { Compare::Eq },
                len,
                Operand::Int(wanted),
            );
            self.require(fits)?;
            for at in 0..wanted {
                positional.push(self.index(&items, &Val::int(Operand::Int(at)))?);
            }
            rest = parameters
                .variadic
                .then(|| self.part_of(&items, [Some(Operand::Int(wanted)), None], 1))
                .transpose()?;
        }
        let extra = positional.split_off(parameters.positional.min(positional.len()));
        let mut bound = Vec::from_iter(positional.into_iter().map(Some));
        bound.resize(parameters.count(), None);
        match (parameters.variadic, rest) {
            (true, Some(rest)) if extra.is_empty() => bound[parameters.positional] = Some(rest),
            (true, Some(rest)) => {
                bound[parameters.positional] = Some(self.concatenate(&[Val::record(extra), rest])?)
            }
            (true, None) => bound[parameters.positional] = Some(Val::record(extra)),
            _ if !extra.is_empty() => return Ok(None),
            _ => {}
        }
        for (name, value) in keywords {
            let mut nameable = (parameters.positional_only..parameters.positional)
                .chain(parameters.state()..parameters.count());
            match nameable
                .find(|&slot| *names[slot] == *name)
                .map(|slot| bound[slot].replace(value))
            {
                Some(None) => {}
                _ => return Ok(None),
            }
        }
        for (slot, default) in &closure.defaults {
            bound[*slot].get_or_insert_with(|| default.clone());
        }
        Ok(bound.into_iter().collect())
    }
}

impl Given {
    pub fn of(positional: impl Into<Vec<Val>>) -> Self {
        Self { positional: positional.into(), ..Self::default() }
    }

    /// All the arguments, with the named ones last.
    pub fn values(&self) -> impl Iterator<Item = &Val> {
        self.positional.iter().chain(&self.rest).chain(self.keywords.iter().map(|(_, value)| value))
    }
}
