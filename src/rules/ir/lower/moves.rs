//! The body of each game, the positions that it makes, and the questions that claims ask of them.

use std::rc::Rc;

use super::calls::{Activation, Closure, Given, Inlined, Role};
use super::gathering::{self, Step};
use super::iteration::{Consumer, Item};
use super::value::{Slice, Val};
use super::{Flow, Lowering, NoValue, Positions, site_within};
use crate::base::Play;
use crate::rules::Builtin;
use crate::rules::game::GameFunction;
use crate::rules::instance::Instance;
use crate::rules::interpreter;
use crate::rules::ir::signature::{Callee, MAX_POINT_TUPLE};
use crate::rules::ir::{
    Compare, Function, MAX_COORDINATES, Op, Operand, Question, Signature, Stmt, Type,
};
use crate::rules::object::Object;
use crate::rules::syntax::tree::{self, Aggregate, BinaryOp, Expr, Kind, Known};

const MAX_TARGETS: usize = 24;

/// The function of a game. Its defaults are part of positions, so nothing can change them.
fn game_closure(closure: &interpreter::Closure) -> Rc<Closure> {
    Closure::of_global(closure, false).expect("a game is defined at the top level")
}

impl<'a> Lowering<'a> {
    /// The moves of each target, of which there may be more as they are lowered.
    pub(super) fn all_moves(&mut self) -> Flow<Vec<Option<Function>>> {
        let mut all = Vec::new();
        while let Some(signature) = self.facts.targets.get(all.len()).cloned() {
            self.context.site = site_within(0, all.len());
            all.push(self.moves(&signature)?);
        }
        Ok(all)
    }

    fn moves(&mut self, signature: &Signature) -> Flow<Option<Function>> {
        let module =
            self.input.module.filter(|own| signature.module().is_some_and(|it| it == **own));
        let Some((module, variant)) = module.zip(signature.variant()) else { return Ok(None) };
        let definition = &module.games[module.registry.variant(variant).game];
        self.context.span = definition.function.span;
        let Ok(game) = Instance::of(module, self.input.budget)?.game(definition) else {
            return self.refuse_game("a game that is never defined");
        };
        let moves = self.function(signature.width(), |this, mut words| {
            let mut next = |ty: &Type| words.split_off(..ty.width()).unwrap_or_default();
            let mut parameters = signature
                .types
                .iter()
                .map(|ty| this.value_of_words(ty, next(ty)))
                .collect::<Flow<Vec<_>>>()?;
            game.with_rules(variant, &module.registry, |rules| {
                parameters.extend(rules.iter().cloned().map(Val::from))
            });
            let (closure, caller) = (game_closure(&game.closure), this.context.clone());
            let activation = Activation { closure, parameters, caller, role: Role::Game };
            this.by_cases(false, &mut |this| this.inline(&activation, &mut Self::option).map(drop))
        });
        moves.map(Some)
    }

    /// The function of a claim in so many integers.
    pub(super) fn claim(&mut self, variables: usize) -> Flow<Function> {
        self.function(variables, |this, words| {
            let closure = this.context.scope.close_over(this.input.root, Vec::new());
            let (parameters, caller) =
                (words.iter().copied().map(Val::int).collect(), this.context.clone());
            let value = this.inline(
                &Activation { closure, parameters, caller, role: Role::Other },
                &mut |_, _| Ok(()),
            )?;
            this.integer(&value).map(|result| this.push(Stmt::Return(result)))
        })
    }

    fn yield_position(&mut self, position: Val) -> Flow<()> {
        self.parts_of(position).map(|()| self.push(Stmt::Yield))
    }

    /// Loops over what a game delegates to, or returns. Nothing else sees a list that is written
    /// there, so it need not be made.
    pub(super) fn each_option(
        &mut self,
        scope: &Rc<Inlined>,
        options: &Expr,
        may_be_none: bool,
        consumer: Consumer<'_, 'a>,
    ) -> Flow<()> {
        match &options.kind {
            Kind::Comprehension(loops)
                if matches!(loops.aggregate, Aggregate::List | Aggregate::Tuple) =>
            {
                self.comprehension(scope, loops, consumer)
            }
            // Its items were handed over as they were added.
            Kind::Local(slot)
                if self.yields_early(scope)
                    && gathering::gathered(&scope.function) == Some(*slot) =>
            {
                Ok(())
            }
            _ if self.yields_early(scope)
                && let Some(lists) = gathering::joined_lists(options) =>
            {
                lists
                    .into_iter()
                    .try_for_each(|list| self.each_option(scope, list, false, consumer))
            }
            _ => match self.expr(scope, options)? {
                Val::Constant(Object::None) if may_be_none => Ok(()),
                Val::Optional(is_there, options) if may_be_none => {
                    self.when(is_there, |this| this.each(&options, consumer))
                }
                options => self.each(&options, consumer),
            },
        }
    }

    /// Whether options may be yielded before the game has listed them all. A search over integers
    /// looks at every option, so it still meets any error among them.
    fn yields_early(&self, scope: &Inlined) -> bool {
        scope.is_game && self.input.positions == Positions::Integers
    }

    /// Lowers `stmt`, if it adds to the list in which a game gathers its options.
    pub(super) fn gather(
        &mut self,
        scope: &Rc<Inlined>,
        stmt: &tree::Stmt,
        consumer: Consumer<'_, 'a>,
    ) -> Option<Flow<()>> {
        let step = self.yields_early(scope).then(|| gathering::step(&scope.function, stmt))??;
        Some(match step {
            Step::AddOne(option) => consumer(self, Item::Written(scope, option)),
            Step::AddAll(options) => self.each_option(scope, options, false, consumer),
        })
    }

    fn option(&mut self, item: Item) -> Flow<()> {
        let (scope, expr) = match item {
            Item::Written(scope, expr) => (scope, expr.label_and_option().1),
            Item::Value(value) => return self.labelled_option(value),
        };
        self.at(scope, &expr.span, expr.span, |this| match &expr.kind {
            Kind::If(parts) => {
                let test = this.test(scope, &parts[0])?;
                let option = |holds| Item::Written(scope, &parts[if holds { 1 } else { 2 }]);
                this.branch(test, |this, holds| this.option(option(holds)).map(|()| Val::NONE))
                    .map(drop)
            }
            _ if is_sum(scope, expr) => this.parts(scope, expr).map(|()| this.push(Stmt::Yield)),
            // `yield n - 1` must not pass for the empty sum when it happens to be 0.
            _ if expr.is_arithmetic() => this.fail(),
            _ => this.expr(scope, expr).and_then(|value| this.labelled_option(value)),
        })
    }

    fn labelled_option(&mut self, value: Val) -> Flow<()> {
        match self.present(value)? {
            Val::Record(pair) if pair.len() == 2 && pair[0].type_name() == "str" => {
                self.yield_position(pair[1].clone())
            }
            position => self.yield_position(position),
        }
    }

    /// Emits the parts of a sum as they are made, so that the sum needs no memory.
    fn parts(&mut self, scope: &Rc<Inlined>, expr: &Expr) -> Flow<()> {
        let mut part = |this: &mut Self, item: Item| match item {
            Item::Written(scope, part) => this.parts(scope, part),
            Item::Value(part) => this.parts_of(part),
        };
        self.at(scope, &expr.fast_path, expr.span, |this| match &expr.kind {
            _ if !is_sum(scope, expr) => this.expr(scope, expr).and_then(|it| this.parts_of(it)),
            Kind::Binary(_, both) => both.iter().try_for_each(|it| this.parts(scope, it)),
            Kind::Chain(first, rest) => [&**first]
                .into_iter()
                .chain(rest.iter().map(|it| &it.1))
                .try_for_each(|it| this.parts(scope, it)),
            Kind::If(parts) => {
                let test = this.test(scope, &parts[0])?;
                this.branch(test, |this, holds| {
                    this.parts(scope, &parts[if holds { 1 } else { 2 }]).map(|()| Val::NONE)
                })
                .map(drop)
            }
            Kind::Comprehension(loops) => this.comprehension(scope, loops, &mut part),
            Kind::Call(call) if let Kind::Known(Known::Native(_)) = call.callee.kind => {
                this.each_option(scope, &call.positional[0], false, &mut part)
            }
            _ => this.expr(scope, expr).and_then(|it| this.parts_of(it)),
        })
    }

    fn parts_of(&mut self, position: Val) -> Flow<()> {
        match self.as_sum(position)? {
            Val::Sum(parts) => parts
                .iter()
                .cloned()
                .for_each(|(target, arguments)| self.push(Stmt::Part { target, arguments })),
            Val::Slice(sum) => self.each_in_memory(&sum, &mut |this, part| {
                let words = this.words(&part, &sum.ty.item())?;
                for target in this.facts.stored_targets.clone() {
                    let is_it = this.compare(Compare::Eq, words[0], Operand::Int(target as i64));
                    this.when(is_it, |this| {
                        let arguments =
                            this.load_words(words[1], this.facts.targets[target].width());
                        this.push(Stmt::Part { target, arguments });
                        Ok(())
                    })?;
                }
                Ok(())
            })?,
            _ => unreachable!("a sum is known, or is in memory"),
        }
        Ok(())
    }

    fn as_sum(&mut self, position: Val) -> Flow<Val> {
        match self.present(position)? {
            position if position.is_zero() => Ok(Val::Sum(Rc::default())),
            Val::Constant(Object::Position(constant)) => {
                self.position(Callee::Position((*constant).clone()), &[])
            }
            position if position.type_name() == "position" => Ok(position),
            other => self.refuse(format_args!("{} as a position", other.described())),
        }
    }

    pub(super) fn add_positions(&mut self, left: Val, right: Val) -> Flow<Val> {
        let both = [self.as_sum(left)?, self.as_sum(right)?];
        if let [Val::Sum(left), Val::Sum(right)] = &both {
            return self
                .spend((left.len() + right.len()) / 8)
                .map(|()| Val::Sum([&left[..], &right[..]].concat().into()));
        }
        let (ty, mut pieces) = (Type::Tuple(Type::Position.item().into()), Vec::new());
        for sum in &both {
            pieces.push(Val::Slice(Slice {
                ty: ty.clone(),
                ..self.slice_of_type(sum, Type::Position)?
            }));
        }
        let parts = self.concatenate(&pieces).and_then(|parts| self.slice_of_type(&parts, ty))?;
        Ok(Val::Slice(Slice { ty: Type::Position, ..parts }))
    }

    /// The words of a sum that is to be kept in memory.
    pub(super) fn position_words(&mut self, parts: &[(usize, Vec<Operand>)]) -> Vec<Operand> {
        let mut items = Vec::new();
        for (target, words) in parts {
            self.is_stale |= self.facts.stored_targets.insert(*target);
            items.extend([Operand::Int(*target as i64), self.place_words(words)]);
        }
        vec![self.place_words(&items), Operand::Int(parts.len() as i64)]
    }

    pub(super) fn call_game(&mut self, game: &GameFunction, given: Given) -> Flow<Val> {
        let Some(mut state) = self.bind(&game_closure(&game.closure), given)? else {
            return self.fail();
        };
        let rules = state.split_off(game.closure.function.parameters.state());
        let Some(rules) = rules.iter().map(|rule| self.constant(rule)).collect::<Option<Vec<_>>>()
        else {
            return self.refuse_game("a keyword-only argument that changes during play");
        };
        let module = game.closure.instance.module();
        match game.variant(&rules, &module.registry, self.input.budget) {
            Ok(variant) => self.position(Callee::rule(&module, variant), &state),
            Err(error) if error.is_stop() => Err(NoValue::Stopped(error)),
            Err(_) => self.fail(),
        }
    }

    pub(super) fn call_builtin_game(&mut self, builtin: &Builtin, given: Given) -> Flow<Val> {
        let keywords = given.keywords.iter().map(|(name, _)| name.clone()).collect();
        let (host, has_rest) = (self.input.host.clone(), given.rest.is_some());
        let game = Callee::Builtin { host, builtin: *builtin, keywords, has_rest };
        self.position(game, &Vec::from_iter(given.values().cloned()))
    }

    /// The position of `game` with these arguments, for which a target is found or made.
    fn position(&mut self, game: Callee, arguments: &[Val]) -> Flow<Val> {
        let arguments = arguments.iter().map(|it| self.frozen(it)).collect::<Flow<Vec<_>>>()?;
        let is_point = self.input.positions == Positions::Integers;
        let types = arguments
            .iter()
            .map(|it| if is_point { self.shape(it, &game) } else { self.state_type(it, &game) });
        let own = Signature { types: types.collect::<Flow<_>>()?, game };
        let fitted = |(number, known): (usize, &Signature)| {
            Some((number, known.join(&own).filter(|_| !is_point || *known == own)?))
        };
        let targets = &mut self.facts.targets;
        let (target, signature) = targets
            .iter()
            .enumerate()
            .find_map(fitted)
            .unwrap_or_else(|| (targets.len(), own.clone()));
        if target == MAX_TARGETS || is_point && own.width() > MAX_COORDINATES {
            return self.refuse_game(if is_point {
                "positions that are not a few integers"
            } else {
                "too many kinds of position"
            });
        }
        match targets.get_mut(target) {
            Some(known) => {
                self.is_stale |= std::mem::replace(known, signature.clone()) != signature
            }
            None => targets.push(own),
        }
        let words = self.all_words(arguments.iter().zip(&signature.types))?;
        Ok(Val::Sum([(target, words)].into()))
    }

    /// `value` as a game receives it: with tuples for lists and ranges, and frozensets for sets.
    fn frozen(&mut self, value: &Val) -> Flow<Val> {
        self.spend(1)?;
        match value {
            Val::Record(fields) => {
                fields.iter().map(|it| self.frozen(it)).collect::<Flow<_>>().map(Val::Record)
            }
            Val::Constant(Object::Tuple(_) | Object::List(_) | Object::Set(_)) | Val::Range(_)
                if let Some(object) = value.constant() =>
            {
                let budget = self.input.budget;
                let freeze = |it: &Object| {
                    it.to_term(budget).map_or(Object::Unbound, |it| Object::from_term(&it))
                };
                Ok(self.derived(&object, "frozen", freeze).into())
            }
            Val::Range(_) => self.collect(Aggregate::Tuple, value),
            Val::Container(_) if value.type_name() != "dict" => {
                self.freeze(value).and_then(|it| self.frozen(&it))
            }
            Val::Optional(is_there, inner)
                if self.type_of(inner).is_none_or(|ty| ty.has_containers()) =>
            {
                self.branch(
                    *is_there,
                    |this, is_there| if is_there { this.frozen(inner) } else { Ok(Val::NONE) },
                )
            }
            Val::Slice(slice) if slice.ty.has_containers() => {
                self.aggregate(Aggregate::Tuple, None, &mut |this, consumer| {
                    this.each_value(value, &mut |this, item| {
                        let context = super::Context {
                            site: site_within(this.context.site, "item"),
                            ..this.context.clone()
                        };
                        let item = this.within(context, |this| this.frozen(&item))?;
                        consumer(this, Item::Value(item))
                    })
                })
            }
            _ => Ok(value.clone()),
        }
    }

    /// The type of an argument as a point, as [`Signature::of_integers`] gives it.
    fn shape(&mut self, argument: &Val, game: &Callee) -> Flow<Type> {
        match (argument, argument.known_items().filter(|it| it.len() <= MAX_POINT_TUPLE)) {
            (Val::Scalar(ty @ (Type::Int | Type::Bool), _), _) => Ok(ty.clone()),
            (_, Some(items)) if argument.type_name() == "tuple" => {
                items.iter().map(|it| self.shape(it, game)).collect::<Flow<_>>().map(Type::Record)
            }
            _ => argument
                .constant()
                .and_then(|it| game.constant(&it))
                .map_or_else(|| self.is_no_state(argument), Ok),
        }
    }

    fn state_type(&mut self, argument: &Val, game: &Callee) -> Flow<Type> {
        let ty = match argument {
            Val::Constant(graph @ Object::Graph(_)) => game.constant(graph),
            _ => self.type_of(argument).filter(Type::is_data),
        };
        ty.map_or_else(|| self.is_no_state(argument), Ok)
    }

    fn is_no_state<T>(&self, argument: &Val) -> Flow<T> {
        self.refuse_game(format_args!("{} as part of a position", argument.described()))
    }

    /// `value(p)`, `losing(p)` or `outcome(p)`
    pub(super) fn ask(&mut self, name: &str, given: Given) -> Flow<Val> {
        let play = match &given.keywords[..] {
            [] => None,
            [(keyword, misere)]
                if let ("misere", Some(misere)) = (&**keyword, misere.constant()) =>
            {
                Some(if misere.truth() { Play::Misere } else { Play::Normal })
            }
            _ => return self.refuse_game("a convention that changes"),
        };
        let ([position], None, None) = (&given.positional[..], &given.rest, self.input.module)
        else {
            return self.fail();
        };
        let mut ask =
            |question| self.parts_of(position.clone()).map(|()| self.op(Op::Ask(question, play)));
        match name {
            "value" => ask(Question::Value).map(Val::int),
            "losing" => ask(Question::Losing).map(Val::bool),
            "outcome" => {
                let (loses, wins) = (ask(Question::Losing)?, ask(Question::Winning)?);
                let [p, n, d] = ['P', 'N', 'D'].map(|letter| Object::from(letter).into());
                self.choose(wins, &n, &d).and_then(|other| self.choose(loses, &p, &other))
            }
            _ => self.refuse_game(format_args!("`{name}`")),
        }
    }
}

/// Whether the text shows that `expr` is a position, or a sum whose terms can be taken one by one.
fn is_sum(scope: &Inlined, expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Binary(BinaryOp::Add, both) => both.iter().any(|it| is_sum(scope, it)),
        Kind::Chain(first, rest) => {
            rest.iter().all(|it| it.0 == BinaryOp::Add)
                && (is_sum(scope, first) || rest.iter().any(|it| is_sum(scope, &it.1)))
        }
        Kind::If(parts) => parts[1..].iter().any(|it| is_sum(scope, it)),
        Kind::Comprehension(loops) => loops.aggregate == Aggregate::Sum,
        Kind::Call(call) => match (&call.callee.kind, &*call.positional) {
            (Kind::Global(slot), _) => matches!(scope.instance.get(*slot), Some(Object::Game(_))),
            (Kind::Known(Known::Host(builtin)), _) => builtin.is_game,
            (Kind::Known(Known::Native(native)), [items]) => {
                native.name == "sum"
                    && call.keywords.is_empty()
                    && !matches!(items.kind, Kind::Starred(_))
            }
            _ => false,
        },
        _ => false,
    }
}
