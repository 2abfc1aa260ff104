//! The constants of a rule: the numbers that it can work out without knowing the state.
//!
//! Every branch of the game, and of each function that it can reach, is visited with the state
//! unbound. Whatever can still be evaluated is a constant, however it is spelt or stored.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Duration;

use foldhash::{HashMap, HashSet};

use super::{Callable, Closure, Frame, Interpreter, Iter, Sink, Slots, Stream};
use crate::base::stack;
use crate::base::{Budget, Result};
use crate::position::Part;
use crate::rules::Host;
use crate::rules::instance::Instance;
use crate::rules::module::Module;
use crate::rules::object::{Items, Object, order};
use crate::rules::syntax::tree::{Call, Expr, For, Function, Kind, Stmt, Target};

/// The absolute values of the constants in the rules of `part`, if those are in a rule file.
pub(crate) fn constants_of(part: &Part, budget: &Budget) -> Result<BTreeSet<u64>> {
    let Some((module, state)) = part.downcast::<Module>() else { return Ok(BTreeSet::new()) };
    let Some(key) = state.key() else { return Ok(BTreeSet::new()) };
    let (instance, (variant, _)) = (Instance::of(module, budget)?, module.registry.decode(key));
    let game = instance.game(&module.games[instance.game_of(variant, module)])?;
    let mut slots = Slots::from_elem(Object::Unbound, game.closure.function.parameters.state());
    game.with_rules(variant, &module.registry, |rules| slots.extend(rules.iter().cloned()));
    let (found, visits, active, seen, kept) = Default::default();
    let mut finder =
        ConstantFinder { host: &*module.host, budget, found, visits, active, seen, kept };
    finder.function(&game.closure, slots)?;
    Ok(finder.found)
}

/// An expression in a branch that is never taken may not terminate.
const MAX_EVALUATION_TIME: Duration = Duration::from_millis(250);
/// A function is visited once for each call of it, up to this many times.
const MAX_VISITS: u32 = 32;
/// A loop over more items than this may be endless.
const MAX_LOOP_ITEMS: usize = 1 << 14;

struct ConstantFinder<'a> {
    host: &'a dyn Host,
    budget: &'a Budget,
    found: BTreeSet<u64>,
    visits: HashMap<*const Function, u32>,
    /// The functions being visited.
    active: Vec<*const Function>,
    /// The addresses of the collections already searched. `kept` prevents their reuse.
    seen: HashSet<usize>,
    kept: Vec<Object>,
}

/// Discards what a generator yields.
struct Discard;

impl Sink for Discard {
    fn accept(&mut self, _: &mut Interpreter, _: Object) -> Result<bool> {
        Ok(true)
    }
}

impl ConstantFinder<'_> {
    /// The result of `work`, unless it fails, as it does when it reads the state.
    fn attempt<T>(&self, work: impl FnOnce(&mut Interpreter) -> Result<T>) -> Result<Option<T>> {
        let result =
            work(&mut Interpreter::new(self.host, &self.budget.at_most(MAX_EVALUATION_TIME)));
        self.budget.poll().map(|()| result.ok())
    }

    fn function(&mut self, closure: &Closure, mut slots: Slots) -> Result<()> {
        let function = &*closure.function;
        let visits = self.visits.entry(function).or_default();
        if *visits == MAX_VISITS || self.active.contains(&std::ptr::from_ref(function)) {
            return Ok(());
        }
        *visits += 1;
        self.active.push(function);
        closure.complete(&mut slots);
        self.block(&mut Frame::new(&mut slots, function, &closure.instance), &function.body)?;
        self.active.pop();
        Ok(())
    }

    /// Visits a function or a game with those of its arguments that are known.
    fn callee(
        &mut self,
        callee: &Object,
        positional: &[Object],
        keywords: &[(&str, Object)],
    ) -> Result<()> {
        let (closure, unknown): (&Rc<Closure>, _) = match callee {
            Object::Function(closure) => (closure, 0),
            Object::Game(game) => (&game.closure, game.closure.function.parameters.state()),
            Object::Callable(callable) => {
                return match &**callable {
                    Callable::Host(_) => Ok(()),
                    Callable::Cached(inner, _) => self.callee(inner, positional, keywords),
                    Callable::Partial(inner, first) => {
                        first.iter().try_for_each(|argument| self.object(argument))?;
                        self.callee(inner, &[&first[..], positional].concat(), keywords)
                    }
                };
            }
            _ => return Ok(()),
        };
        let Function { parameters, names, .. } = &*closure.function;
        let argument = |slot: usize| {
            let by_place = positional.get(slot).filter(|_| slot < parameters.positional);
            let by_name = keywords.iter().find(|(name, _)| **name == *names[slot]);
            let given = by_place.or(by_name.map(|(_, value)| value)).or(closure.default(slot));
            given.filter(|_| slot >= unknown).cloned().unwrap_or_default()
        };
        self.function(closure, (0..parameters.count()).map(argument).collect())
    }

    fn block(&mut self, frame: &mut Frame, block: &[Stmt]) -> Result<()> {
        block.iter().try_for_each(|stmt| stack::with_room(|| self.statement(frame, stmt)))
    }

    fn statement(&mut self, frame: &mut Frame, stmt: &Stmt) -> Result<()> {
        match stmt {
            Stmt::Expr(expr) | Stmt::Return(expr) | Stmt::Yield(expr) | Stmt::YieldFrom(expr) => {
                self.expr(frame, expr).map(drop)
            }
            Stmt::Assign(targets, value) => {
                let value = self.expr(frame, value)?;
                targets.iter().try_for_each(|target| self.assign(frame, target, value.clone()))
            }
            Stmt::Update(target, op, value) => {
                self.expr(frame, value)?;
                if let Target::Local(_) = target {
                    self.attempt(|vm| vm.update(frame, target, *op, value))?;
                }
                Ok(())
            }
            Stmt::If(branches, otherwise) => {
                for (test, block) in branches {
                    self.expr(frame, test)?;
                    self.block(frame, block)?;
                }
                self.block(frame, otherwise)
            }
            Stmt::For(each) => self.whole_loop(frame, stmt, |it, frame| it.for_loop(frame, each)),
            Stmt::While { test, body, otherwise } => self.whole_loop(frame, stmt, |it, frame| {
                it.expr(frame, test)?;
                it.block(frame, body)?;
                it.block(frame, otherwise)
            }),
            // An assertion changes no value.
            Stmt::Assert(..) | Stmt::Delete(_) | Stmt::Break | Stmt::Continue => Ok(()),
        }
    }

    /// Visits a loop, and leaves the variables as the whole loop does if it needs no state.
    fn whole_loop(
        &mut self,
        frame: &mut Frame,
        stmt: &Stmt,
        visit: impl FnOnce(&mut Self, &mut Frame) -> Result<()>,
    ) -> Result<()> {
        let mut slots = frame.slots.to_vec();
        let mut copy = Frame::new(&mut slots, frame.function, frame.instance);
        let block = std::slice::from_ref(stmt);
        let has_run = self.attempt(|vm| vm.run(&mut copy, block, &mut Discard))?.is_some();
        visit(self, frame)?;
        if has_run {
            frame.slots.clone_from_slice(&slots);
        }
        Ok(())
    }

    /// Visits the body with the first item and with the last.
    fn for_loop(&mut self, frame: &mut Frame, each: &For) -> Result<()> {
        let iterable = self.expr(frame, &each.iterable)?;
        let items = self.attempt(|vm| {
            let (mut iterator, mut items) = (Iter::of(iterable)?, Vec::new());
            while items.len() < MAX_LOOP_ITEMS
                && let Some(item) = iterator.next(vm)?
            {
                items.push(item);
            }
            Ok(items)
        })?;
        let ends = match items.as_deref().filter(|items| items.len() < MAX_LOOP_ITEMS) {
            // Nested loops would double the work at each level.
            Some([first, .., last]) if self.kept.len() < MAX_LOOP_ITEMS => {
                vec![first.clone(), last.clone()]
            }
            Some([.., last]) => vec![last.clone()],
            _ => vec![Object::Unbound],
        };
        for item in ends {
            self.kept.push(item.clone());
            self.assign(frame, &each.target, item)?;
            self.block(frame, &each.body)?;
        }
        self.block(frame, &each.otherwise)
    }

    /// Only variables are assigned, so that no collection of the file is changed.
    fn assign(&mut self, frame: &mut Frame, target: &Target, value: Object) -> Result<()> {
        match target {
            Target::Local(slot) => frame.store(*slot, value),
            Target::Unpack { targets, .. } => {
                let items = self.attempt(|vm| vm.exactly(targets.len(), &value))?;
                for (index, target) in targets.iter().enumerate() {
                    let item = items.as_ref().map(|items| items[index].clone());
                    self.assign(frame, target, item.unwrap_or_default())?;
                }
            }
            Target::Index(_, operands) => self.all(frame, &**operands)?,
            Target::Global(_) | Target::Slice(..) => {}
        }
        Ok(())
    }

    /// Visits an expression and its operands. Its value is unbound unless it is constant.
    fn expr(&mut self, frame: &mut Frame, expr: &Expr) -> Result<Object> {
        stack::with_room(|| self.operands(frame, expr))?;
        if matches!(expr.kind, Kind::Starred(_)) {
            return Ok(Object::Unbound);
        }
        let value = self.attempt(|vm| vm.value(frame, expr))?.unwrap_or_default();
        self.object(&value)?;
        Ok(value)
    }

    fn all<'e>(
        &mut self,
        frame: &mut Frame,
        exprs: impl IntoIterator<Item = &'e Expr>,
    ) -> Result<()> {
        exprs.into_iter().try_for_each(|expr| self.expr(frame, expr).map(drop))
    }

    fn operands(&mut self, frame: &mut Frame, expr: &Expr) -> Result<()> {
        match &expr.kind {
            Kind::Unary(_, one) | Kind::Not(one) | Kind::Starred(one) | Kind::Method(one, _) => {
                self.all(frame, [&**one])
            }
            Kind::Binary(_, both) | Kind::Index(both) => self.all(frame, &**both),
            Kind::If(parts) => self.all(frame, &**parts),
            Kind::And(items)
            | Kind::Or(items)
            | Kind::Tuple(items)
            | Kind::List(items)
            | Kind::Set(items) => self.all(frame, items),
            Kind::Chain(first, rest) => {
                self.all(frame, [&**first].into_iter().chain(rest.iter().map(|(_, it)| it)))
            }
            Kind::Compare(first, rest) => {
                self.all(frame, [&**first].into_iter().chain(rest.iter().map(|(_, it)| it)))
            }
            Kind::Dict(entries) => {
                self.all(frame, entries.iter().flat_map(|(key, value)| key.iter().chain([value])))
            }
            Kind::Slice(slice) => {
                self.all(frame, slice.bounds.iter().flatten().chain([&slice.sequence]))
            }
            Kind::Named(named) => self.all(frame, [&named.1]),
            Kind::Comprehension(comprehension) => self.block(frame, &comprehension.body),
            Kind::Generator(function, first) => {
                let items = Stream::over(self.expr(frame, first)?).unwrap_or_default();
                let closure = frame.close_over(function, Items::default());
                self.function(&closure, Slots::from_iter([items]))
            }
            Kind::Call(call) => self.call(frame, call),
            _ => Ok(()),
        }
    }

    fn call(&mut self, frame: &mut Frame, call: &Call) -> Result<()> {
        let callee = self.expr(frame, &call.callee)?;
        let positional = call.positional.iter().map(|argument| self.expr(frame, argument));
        let positional = positional.collect::<Result<Vec<_>>>()?;
        let keywords = call.keywords.iter().map(|(name, it)| Ok((&**name, self.expr(frame, it)?)));
        let keywords = keywords.collect::<Result<Vec<_>>>()?;
        self.callee(&callee, &positional, &keywords)
    }

    /// Collects the numbers in a constant, and visits the functions in it.
    fn object(&mut self, object: &Object) -> Result<()> {
        let inside: Vec<Object> = match object {
            Object::Function(_) | Object::Game(_) | Object::Callable(_) => {
                return self.callee(object, &[], &[]);
            }
            Object::Range(range) => vec![Object::Int(range.start), Object::Int(range.stop)],
            Object::Str(text) => Vec::from_iter(text.as_str().parse().ok().map(Object::Int)),
            Object::Tuple(_) | Object::List(_) | Object::Set(_) | Object::Dict(_) => {
                if order::address(object).is_some_and(|address| !self.seen.insert(address as usize))
                {
                    return Ok(());
                }
                self.kept.push(object.clone());
                match object {
                    Object::Dict(dict) => {
                        dict.borrow().entries().flat_map(<[_; 2]>::from).cloned().collect()
                    }
                    _ => object.with_items(<[_]>::to_vec).unwrap_or_default(),
                }
            }
            _ => {
                let whole = object.as_integer().map(i128::unsigned_abs);
                let real = || object.as_float().filter(|x| x.is_finite()).map(|x| x.abs() as u128);
                self.found.extend(whole.or_else(real).map(|n| n.try_into().unwrap_or(u64::MAX)));
                return Ok(());
            }
        };
        inside.iter().try_for_each(|item| stack::with_room(|| self.object(item)))
    }
}
