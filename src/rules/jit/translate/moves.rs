//! The body of each game, and what it yields.

use std::mem::offset_of;

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;

use super::calls::bind;
use super::flow::Edges;
use super::loops::Item;
use super::value::{Class, Int, Sequence, Val};
use super::{Inlined, Translated, Translator, at, refuse};
use crate::base::Play;
use crate::rules::jit::search::{MOVED, NO_MOVE, WalkContext};
use crate::rules::jit::specialisation::{MAX_COORDINATES, Shape, Specialisation};
use crate::rules::object::Object;
use crate::rules::syntax::tree::{Aggregate, BinaryOp, Call, Expr, Kind};

/// The variable that holds the walk's return value.
const RESULT: usize = 0;

const MAX_SPECIALISATIONS: usize = 24;

impl Translator<'_, '_> {
    /// The whole function: it dispatches on the specialisation in [`WalkContext`] and walks its moves.
    pub(super) fn all_specs(&mut self) -> Translated<()> {
        let axes = &self.input.format.layout.axes;
        let mut point = Vec::new();
        for (at, axis) in axes.iter().enumerate() {
            let x = self.emit.read_shared(offset_of!(WalkContext, point) + at * size_of::<i64>());
            point.push(Int::between(x, axis.low, axis.high));
        }
        // In normal play the end of the game is worth the mex of nothing, so moves need not be noted.
        let result = if self.input.play == Play::Normal { MOVED } else { NO_MOVE };
        self.variables.push(Int::constant(result as i64).into());
        let mut ends = Edges::new();
        // A specialisation found in this pass is not in the box yet, so another pass follows.
        for number in 0..=axes[0].high {
            let is_it = self.emit.compare(IntCC::Equal, point[0], Int::constant(number));
            let (yes, no) =
                self.fork(if number == axes[0].high { Int::truth(true) } else { is_it });
            self.join(1, yes);
            self.walk(&self.facts.specs[number as usize].clone(), &point[1..])?;
            ends.extend(self.leave());
            self.join(1, no);
        }
        if self.join(1, ends) {
            let result = self.emit.value(self.variables[RESULT].int()?);
            self.emit.ins().return_(&[result]);
        }
        Ok(())
    }

    fn walk(&mut self, spec: &Specialisation, point: &[Int]) -> Translated<()> {
        let module = self.input.module;
        let definition = &module.games[module.registry.variant(spec.variant).game];
        let function = &definition.function;
        let Ok(game) = self.instance.game(definition) else {
            return at(function.span, refuse("a game that is never defined"));
        };
        let mut point = point.iter().copied();
        let mut parameters: Vec<_> =
            spec.shapes.iter().map(|it| self.argument(it, &mut point)).collect();
        game.with_rules(spec.variant, &module.registry, |rules| {
            parameters.extend(rules.iter().cloned().map(Val::from));
        });
        self.inline_generator(function, parameters, None, &mut |this, item| {
            let Item::Written(scope, expr) = item else {
                return refuse("a collection of positions");
            };
            let cell = this.option(scope, expr.label_and_option().1)?;
            this.emit.mark(cell);
            this.variables[RESULT] = Int::constant(MOVED as i64).into();
            Ok(())
        })
    }

    fn argument(&self, shape: &Shape, point: &mut dyn Iterator<Item = Int>) -> Val {
        match shape {
            Shape::Int => point.next().map_or(Val::Unusable, Val::from),
            Shape::Bool => {
                point.next().map_or(Val::Unusable, |x| x.within(0, 1).of_class(Class::Bool).into())
            }
            Shape::Tuple(inner) => Val::Items(
                Sequence::Tuple,
                inner.iter().map(|it| self.argument(it, point)).collect(),
            ),
            Shape::Fixed(state) => Shape::fixed(state, &self.input.module.registry).into(),
        }
    }

    /// The value of the sum `expr`, in the low 31 bits.
    fn option(&mut self, scope: &Inlined, expr: &Expr) -> Translated<Int> {
        self.count_node()?;
        let is_normal = self.input.play == Play::Normal;
        let cell = match &expr.kind {
            Kind::Int(0) => Ok(Int::constant(self.input.play.end_value().0 as i64)),
            Kind::Call(call) => self.called(scope, call),
            Kind::If(parts) => self
                .choice(scope, parts, &mut |this, it| this.option(scope, it).map(Val::from))?
                .int(),
            Kind::Binary(BinaryOp::Add, both) if is_normal => self.sum(scope, both.iter()),
            Kind::Chain(first, rest)
                if is_normal && rest.iter().all(|(op, _)| *op == BinaryOp::Add) =>
            {
                self.sum(scope, [&**first].into_iter().chain(rest.iter().map(|(_, part)| part)))
            }
            Kind::Comprehension(loops) if is_normal && loops.aggregate == Aggregate::Sum => {
                let total = self.variables.len();
                self.variables.push(Int::constant(0).into());
                self.run_loops(scope, loops, &mut |this, item| {
                    let Item::Written(scope, part) = item else {
                        unreachable!("the loops yield it")
                    };
                    let (cell, before) = (this.option(scope, part)?, this.variables[total].int()?);
                    this.variables[total] = this.emit.integers(BinaryOp::Xor, before, cell).into();
                    Ok(())
                })?;
                self.join_with_result(total, Edges::new()).int()
            }
            _ if is_normal => refuse("a move that is not written as calls of games"),
            _ => refuse("a sum, in misère play"),
        };
        at(expr.span, cell)
    }

    fn sum<'e>(
        &mut self,
        scope: &Inlined,
        mut parts: impl Iterator<Item = &'e Expr>,
    ) -> Translated<Int> {
        parts.try_fold(Int::constant(0), |total, part| {
            self.option(scope, part).map(|cell| self.emit.integers(BinaryOp::Xor, total, cell))
        })
    }

    fn called(&mut self, scope: &Inlined, call: &Call) -> Translated<Int> {
        let Val::Constant(Object::Game(game)) = self.expr(scope, &call.callee)? else {
            return refuse("a move that is not written as calls of games");
        };
        let mut state = bind(&game.closure, self.given(scope, call)?)?;
        let rules = state.split_off(game.closure.function.parameters.state());
        let Some(rules) = rules.iter().map(Val::constant).collect::<Option<Vec<_>>>() else {
            return refuse("a keyword-only argument that changes during play");
        };
        let Ok(variant) = game.variant(&rules, &self.input.module.registry, self.input.budget)
        else {
            return refuse("a call with the wrong arguments");
        };
        let mut point = vec![Int::constant(0)];
        let shapes =
            state.iter().map(|it| self.shape(it, &mut point)).collect::<Translated<_>>()?;
        let (spec, specs) = (Specialisation { variant, shapes }, &mut self.facts.specs);
        let number = specs.iter().position(|known| *known == spec).unwrap_or(specs.len());
        if number == MAX_SPECIALISATIONS || point.len() > 1 + MAX_COORDINATES {
            return refuse("positions that are not a few integers");
        }
        specs.extend((number == specs.len()).then_some(spec));
        point[0] = Int::constant(number as i64);
        Ok(self.look_up(point))
    }

    /// The shape of an argument, whose coordinates are added to `point`.
    fn shape(&mut self, argument: &Val, point: &mut Vec<Int>) -> Translated<Shape> {
        self.count_node()?;
        if let Val::Int(int) = argument {
            point.push(*int);
            return match int.class {
                Class::Int => Ok(Shape::Int),
                Class::Bool => Ok(Shape::Bool),
                Class::Either => {
                    refuse("an argument that is sometimes a bool and sometimes an int")
                }
            };
        }
        if let Some((_, items)) =
            argument.sequence().filter(|(_, items)| items.len() <= Shape::MAX_TUPLE_LEN)
        {
            return items
                .iter()
                .map(|it| self.shape(it, point))
                .collect::<Translated<_>>()
                .map(Shape::Tuple);
        }
        let registry = &self.input.module.registry;
        match argument.constant().and_then(|constant| Shape::of(&constant, registry).ok()) {
            Some(shape) => Ok(shape),
            None => refuse(format!("{} as part of a position", argument.described())),
        }
    }
}
