//! Runs the body of a game, and turns what it yields into options.

use std::rc::Rc;

use smallvec::SmallVec;

use super::State;
use crate::base::{Budget, Error, Halt, Result, Walk, game};
use crate::position::Ruleset;
use crate::rules::SILENT_IN_PYTHON;
use crate::rules::instance::Instance;
use crate::rules::interpreter::{Frame, Interpreter, Iter, Keywords, Sink, Slots};
use crate::rules::module::Module;
use crate::rules::object::Object;
use crate::rules::syntax::tree::{BinaryOp, Expr, Function, Kind};

/// Calls `visit` with the parts of each option of the state `key`.
pub(super) fn walk(
    module: &Module,
    key: &[u8],
    budget: &Budget,
    visit: impl FnMut(&[State]) -> Walk,
) -> Walk {
    walk_labelling(module, key, budget, None, visit)
}

/// The labels that a walk works out, in the order of their options.
pub(super) struct Labels<'a> {
    pub found: &'a mut Vec<Option<String>>,
    /// Otherwise just that of the option at which the visitor stops.
    pub of_all: bool,
}

/// The same, with labels.
#[inline]
pub(super) fn walk_labelling(
    module: &Module,
    key: &[u8],
    budget: &Budget,
    labels: Option<Labels<'_>>,
    visit: impl FnMut(&[State]) -> Walk,
) -> Walk {
    let instance = Instance::of(module, budget)?;
    let (parts, scratch, game, halt) = Default::default();
    let mut walker =
        Walker { module, instance: &instance, labels, visit, parts, key: scratch, game, halt };
    let add_context = |error: Error| {
        let position = game::brief(module, &State::of_key(key));
        error.note(format!("while finding the moves from {position}"))
    };
    let mut vm = Interpreter::new(&*module.host, budget);
    vm.expansion = instance.next_expansion();
    walker.run(key, &mut vm).and_then(|()| vm.poll_if_due()).map_err(add_context)?;
    instance.steps.update(|steps| steps + vm.steps());
    walker.halt.map_or(Ok(()), Err)
}

struct Walker<'a, 'b, V> {
    module: &'a Module,
    instance: &'a Rc<Instance>,
    labels: Option<Labels<'b>>,
    visit: V,
    /// The option being put together.
    parts: SmallVec<[State; 2]>,
    key: Vec<u8>,
    game: Option<&'a Function>,
    /// Why the visitor stopped. It is kept apart from errors in the rules, which get a source span.
    halt: Option<Halt>,
}

impl<V: FnMut(&[State]) -> Walk> Walker<'_, '_, V> {
    fn run(&mut self, key: &[u8], vm: &mut Interpreter) -> Result<()> {
        let mut slots = Slots::new();
        let (variant, state) = self.module.registry.decode(key);
        slots.extend(state);
        let definition = &self.module.games[self.instance.game_of(variant, self.module)];
        let (function, game) = (&*definition.function, self.instance.game(definition)?);
        game.with_rules(variant, &self.module.registry, |rules| {
            slots.extend(rules.iter().cloned())
        });
        game.closure.complete(&mut slots);
        self.game = Some(function);
        let mut frame = Frame::new(&mut slots, function, self.instance);
        if function.is_generator {
            return vm.run_generator(&mut frame, self);
        }
        let fed = match vm.run_function(&mut frame)? {
            Object::None => Ok(()),
            options => match Iter::of(options.copy()) {
                Ok(mut all) => all.delegate_to(vm, self).map(drop),
                Err(_) => Err(refuse_returned(&options)),
            },
        };
        fed.map_err(|error| frame.blame(error, frame.returned_at))
    }

    /// The fast path for a sum of calls of this file's games, as nearly every move is. It encodes
    /// the states directly and builds no `Position`.
    #[inline]
    fn add_calls(&mut self, vm: &mut Interpreter, frame: &mut Frame, expr: &Expr) -> Result<()> {
        match &expr.kind {
            Kind::Binary(_, both) => both.iter().try_for_each(|it| self.add_calls(vm, frame, it)),
            Kind::Call(call) => {
                let Object::Game(game) = vm.value(frame, &call.callee)? else {
                    unreachable!("the name of a game is assigned once")
                };
                let (mut slots, mut keywords) = (Slots::new(), Keywords::new());
                vm.arguments(frame, call, &mut slots, &mut keywords)?;
                let registry = &self.module.registry;
                let bound = game.closure.bind(&mut slots, &keywords);
                let state =
                    bound.and_then(|()| game.state(&slots, registry, &mut self.key, vm.budget));
                self.parts.push(state.map_err(|error| frame.blame(error, expr.span))?);
                Ok(())
            }
            _ => unreachable!("`is_sum_of_calls` was asked first"),
        }
    }

    #[inline]
    fn is_sum_of_calls(&self, expr: &Expr) -> bool {
        match &expr.kind {
            Kind::Binary(BinaryOp::Add, both) => both.iter().all(|it| self.is_sum_of_calls(it)),
            Kind::Call(call) => {
                matches!(call.callee.kind, Kind::Global(slot) if self.module.is_game[slot])
            }
            _ => false,
        }
    }

    #[inline]
    fn deliver(&mut self, label: Option<&str>) -> bool {
        self.halt = (self.visit)(&self.parts).err();
        self.parts.clear();
        if let Some(labels) = &mut self.labels
            && (labels.of_all || self.halt.is_some())
        {
            labels.found.push(label.map(String::from));
        }
        self.halt.is_none()
    }

    #[cold]
    fn not_an_option(&self, found: &Object, written: Option<&str>) -> Error {
        let Function { name, parameters, .. } = self.game.expect("its body is running");
        let error = found.is_not("a position to move to");

        let help = match found {
            Object::None => {
                "to end the game, write `return`; to move to no game at all, `yield 0`".into()
            }
            Object::Iterator(_) => {
                "write `yield from` for several options, and `@game` above a game".into()
            }
            Object::Tuple(pair) if matches!(pair[..], [Object::Position(_), Object::Str(_)]) => {
                "the label comes first: `yield label, position`".into()
            }
            Object::Tuple(pair) if matches!(pair[..], [Object::Int(_), Object::Position(_)]) => {
                "a label is a string: `yield f\"take {k}\", position`".into()
            }
            _ if found.has_position() => {
                "join the parts of one option with `+`; for several options, write `yield from`"
                    .into()
            }
            _ => {
                let written = written.map_or_else(|| found.brief(), String::from);
                let is_spread = matches!(found, Object::Tuple(_)) && parameters.positional != 1;
                let inside = written.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
                let arguments = inside.filter(|_| is_spread).unwrap_or(&written);
                format!("call the game: `yield {name}({arguments})`")
            }
        };
        error.help(help)
    }

    #[inline]
    fn take_option(
        &mut self,
        vm: &mut Interpreter,
        frame: &mut Frame,
        expr: &Expr,
    ) -> Result<bool> {
        if self.is_sum_of_calls(expr) {
            self.add_calls(vm, frame, expr)?;
            return Ok(self.deliver(None));
        }
        if let Kind::If(parts) = &expr.kind {
            let [test, yes, no] = &**parts;
            let chosen = if vm.test(frame, test)? { yes } else { no };
            return self.take(vm, frame, chosen);
        }
        let item = vm.value(frame, expr)?;
        // `yield n - 1` must not pass for the empty sum when it happens to be 0.
        let is_suspect = !matches!(item, Object::Int(0)) || expr.is_arithmetic();
        let written = is_suspect.then(|| frame.function.source.slice(expr.span));
        self.accept_written(item, written).map_err(|error| frame.blame(error, expr.span))
    }

    fn accept_written(&mut self, item: Object, written: Option<&str>) -> Result<bool> {
        let (label, option) = match &item {
            Object::Tuple(pair) if let [Object::Str(label), option] = &pair[..] => {
                (Some(label.as_str()), option)
            }
            option => (None, option),
        };
        match option {
            Object::Position(sum) => {
                self.parts.extend(sum.parts().iter().filter_map(|it| self.module.adopt(it)))
            }
            Object::Int(0) if written.is_none() => {}
            _ => return Err(self.not_an_option(option, written.filter(|_| label.is_none()))),
        }
        Ok(self.deliver(label))
    }
}

/// How to say who has won, for a game that tries to with `return`.
pub(in crate::rules) const HOW_TO_END: &str = "where the player to move has lost, write a bare \
    `return`; where that player has won, `yield 0` and then `return`. In misère play, swap the two";

/// The error for a game that returns a value in place of yielding.
#[cold]
pub(in crate::rules) fn returned_no_options(returned: &str) -> Error {
    Error::input(format!("a game must `yield` its options, and this returns {returned}"))
        .note("a game only lists the positions to move to; grundy finds the values and the winner")
        .help(HOW_TO_END)
}

#[cold]
fn refuse_returned(value: &Object) -> Error {
    let error = returned_no_options(&value.brief());
    match value {
        Object::Position(_) => error.help("to make it a move, `yield` it"),
        _ if matches!(value, Object::Iterator(_)) || value.with_items(|_| ()).is_some() => {
            error.help("to make them moves, write `yield from`")
        }
        _ => error,
    }
}

impl<V: FnMut(&[State]) -> Walk> Sink for Walker<'_, '_, V> {
    fn accept(&mut self, _: &mut Interpreter, item: Object) -> Result<bool> {
        self.accept_written(item, None)
    }

    fn take(&mut self, vm: &mut Interpreter, frame: &mut Frame, expr: &Expr) -> Result<bool> {
        let (label, option) = expr.label_and_option();
        let goes_on = self.take_option(vm, frame, option)?;
        if let (Some(label), Some(labels)) = (label, &mut self.labels)
            && (labels.of_all || !goes_on)
            && let Some(last) = labels.found.last_mut()
        {
            let text = vm.value(frame, label)?;
            *last = Some(text.text().map_err(|error| frame.blame(error, label.span))?.into());
        }
        Ok(goes_on)
    }

    fn returned(&mut self, value: &Object) -> Result<()> {
        Err(refuse_returned(value).note(SILENT_IN_PYTHON))
    }
}
