//! Calls of library functions and methods. Each is made now, lowered here, inlined from
//! `library.py`, or else left to the interpreter.

use std::rc::Rc;

use super::calls::{Given, Inlined};
use super::iteration::Source;
use super::numbers::is_number;
use super::value::{ONE, Val, ZERO};
use super::{Flow, Lowering};
use crate::rules::interpreter::Arguments;
use crate::rules::ir::{Compare, Type};
use crate::rules::library::{self, Methods, Native};
use crate::rules::object::{Dict, Items, Object, SortedSet};
use crate::rules::syntax::tree::{Aggregate, BinaryOp, Call, Comparison, Kind, Known, Literal};

/// The methods that change their owner.
const CHANGING: &str = "append extend insert pop remove reverse clear sort add discard update \
    intersection_update difference_update symmetric_difference_update setdefault popitem";

fn changes_its_owner(native: &Native) -> bool {
    native.is_method() && CHANGING.split(' ').any(|name| name == native.name)
}

/// The functions of the module `operator`.
const OPERATORS: [(&str, BinaryOp); 12] = [
    ("add", BinaryOp::Add),
    ("concat", BinaryOp::Add),
    ("sub", BinaryOp::Sub),
    ("mul", BinaryOp::Mul),
    ("truediv", BinaryOp::Div),
    ("floordiv", BinaryOp::FloorDiv),
    ("mod", BinaryOp::Mod),
    ("lshift", BinaryOp::Shl),
    ("rshift", BinaryOp::Shr),
    ("and_", BinaryOp::And),
    ("or_", BinaryOp::Or),
    ("xor", BinaryOp::Xor),
];

const COMPARISONS: [(&str, Comparison); 6] = [
    ("eq", Comparison::Eq),
    ("ne", Comparison::Ne),
    ("lt", Comparison::Lt),
    ("le", Comparison::Le),
    ("gt", Comparison::Gt),
    ("ge", Comparison::Ge),
];

fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|it| it.0 == name).map(|it| it.1)
}

impl Lowering<'_> {
    pub(super) fn call_native(&mut self, native: &'static Native, given: Given) -> Flow<Val> {
        if library::is_question(native.name) {
            return self.ask(native.name, given);
        }
        let (object, site) = (Object::Native(native), self.context.site);
        let has_containers =
            given.values().any(|it| matches!(it.type_name(), "list" | "set" | "dict"));
        // A function among the arguments could change a container among them.
        let is_safe = |it: &Object| {
            !has_containers
                || it.type_name() != "function"
                || matches!(it, Object::Native(it) if !it.is_method())
        };
        if !changes_its_owner(native)
            && let Some(result) = self.fold_call(&object, &given, &is_safe)?
        {
            return Ok(result);
        }
        let owner = given.positional.first().map_or("", Val::type_name);
        let is_its_method = || {
            Methods::named(native.name)
                .and_then(|it| it.of_type(owner))
                .is_some_and(|it| std::ptr::eq(it, native))
        };
        if native.is_method() && !is_its_method() {
            return self.refuse(format_args!("`{}` on a value of another type", native.name));
        }
        if !self.facts.interpreted.contains_key(&site) {
            let lowered = match native.is_method() {
                _ if given.rest.is_some() || !given.keywords.is_empty() => None,
                true => self.builtin_method(native.name, &given.positional)?,
                false => self.builtin_function(native, &given.positional)?,
            };
            if let Some(result) = lowered {
                return Ok(result);
            }
            let prefix = match owner {
                _ if !native.is_method() => "builtin",
                "tuple" | "list" | "range" if matches!(native.name, "count" | "index") => {
                    "sequence"
                }
                "frozenset" => "set",
                _ => owner,
            };
            let interpretable = Some(site)
                .filter(|_| !changes_its_owner(native) && !self.context.scope.is_library());
            let name = format!("{prefix}_{}", native.name);
            // Within its own stand-in, a function means the interpreter's.
            let scope = &self.context.scope;
            if !(scope.is_library() && *scope.function.name == *name)
                && let Some(closure) = self.library_function(&name)?
                && let Some(result) = self.call_library(&closure, given.clone(), interpretable)?
            {
                return Ok(result);
            }
        }
        match changes_its_owner(native) {
            true => self.refuse(format_args!("`{}` with these arguments", native.name)),
            false => self.call_interpreter(&object, given),
        }
    }

    fn builtin_function(
        &mut self,
        native: &'static Native,
        arguments: &[Val],
    ) -> Flow<Option<Val>> {
        let name = native.name;
        Ok(Some(match (name, arguments, native.aggregate) {
            (_, [items], Some(aggregate)) => self.collect(aggregate, items)?,
            (_, [_, _, ..], Some(best @ (Aggregate::Min | Aggregate::Max))) => {
                self.collect(best, &Val::Record(arguments.into()))?
            }
            ("sum", [items, start], _) if !start.is_none() => {
                self.aggregate(Aggregate::Sum, Some(start.clone()), &mut |this, it| {
                    this.each(items, it)
                })?
            }
            ("len", [of], _) => {
                let of = self.present(of.clone())?;
                Val::int(self.len(&of)?)
            }
            ("bool" | "truth", [value], _) => Val::bool(self.truth(value)?),
            ("range", [_] | [_, _] | [_, _, _], _) => {
                let mut bounds = [ZERO, ZERO, ONE];
                for (bound, value) in
                    bounds.iter_mut().skip(usize::from(arguments.len() == 1)).zip(arguments)
                {
                    *bound = self.integer(value)?;
                }
                let has_step = self.compare(Compare::Ne, bounds[2], ZERO);
                self.require(has_step).map(|()| Val::Range(bounds))?
            }
            ("reversed", [Val::Range(bounds)], _) => self.backwards(*bounds)?,
            ("iter", [iterator @ Val::Iterator(_)], _) => iterator.clone(),
            ("iter", [items], _)
                if matches!(items.type_name(), "tuple" | "str" | "frozenset" | "range") =>
            {
                self.iterator(Source::Items(items.clone()))
            }
            ("ord", &[Val::Scalar(Type::Char, code)], _) => Val::int(code),
            ("str", [text], _) if text.type_name() == "str" => text.clone(),
            ("str", [number @ Val::Scalar(Type::Int, _)], _) => {
                self.library("digits_of", [number.clone()])?
            }
            ("int", [text], _) if text.type_name() == "str" => {
                self.library("number_of", [text.clone()])?
            }
            ("isinstance", [value, types], _) => self.is_instance(native, value, types)?,
            ("getitem", [owner, index], _) => self.index(owner, index)?,
            ("pow", [a, b], _) if !matches!(library::member("math", name), Some(Known::Native(it)) if std::ptr::eq(it, native)) => {
                self.binary(BinaryOp::Pow, a.clone(), b.clone())?
            }
            (_, [a, b], _) if let Some(op) = find(&OPERATORS, name) => {
                self.binary(op, a.clone(), b.clone())?
            }
            (_, [a, b], _) if let Some(op) = find(&COMPARISONS, name) => {
                Val::bool(self.comparison(op, a, b)?)
            }
            _ if arguments.iter().all(is_number) => return self.numeric(name, arguments),
            _ => return Ok(None),
        }))
    }

    fn builtin_method(&mut self, name: &str, arguments: &[Val]) -> Flow<Option<Val>> {
        match (arguments[0].type_name(), name, arguments) {
            ("list", "append", [list, item]) => {
                self.changeable(list).and_then(|it| self.append(&it, item.clone()))?
            }
            ("list", "pop", [list]) => {
                return self.changeable(list).and_then(|it| self.pop(&it)).map(Some);
            }
            ("set", "add", [set, item]) => {
                self.changeable(set).and_then(|it| self.add(&it, item))?
            }
            ("set", "discard", [set, item]) => {
                self.changeable(set).and_then(|it| self.discard(&it, item))?
            }
            ("str", "join", [glue, items]) => {
                let items = self.collect(Aggregate::Tuple, items)?;
                let is_plain = self.len(glue)? == ZERO && self.item_type(&items)? == Type::Char;
                return if is_plain {
                    self.text_of(&items)
                } else {
                    self.library("joined", [glue.clone(), items])
                }
                .map(Some);
            }
            ("int" | "bool", ..) => return self.numeric(name, arguments),
            _ => return Ok(None),
        }
        Ok(Some(Val::NONE))
    }

    /// Asks the interpreter about some object of the same type.
    fn is_instance(&mut self, native: &'static Native, value: &Val, types: &Val) -> Flow<Val> {
        let sample = match (value, value.type_name()) {
            (Val::Optional(is_there, inner), _) => {
                return self.branch(*is_there, |this, is_there| {
                    this.is_instance(native, if is_there { inner } else { &Val::NONE }, types)
                });
            }
            _ if let Some(result) =
                self.by_type(value, &mut |this, it| this.is_instance(native, &it, types)) =>
            {
                return result;
            }
            (Val::Constant(object), _) => Some(object.clone()),
            (_, "int") => Some(Object::Int(0)),
            (_, "bool") => Some(Object::True),
            (_, "float") => Some(0.0.into()),
            (_, "str") => Some("".into()),
            (_, "tuple") => Some(Object::tuple(Items::default().marked(true))),
            (_, "list") => Some(Object::list(Items::default())),
            (_, "dict") => Some(Dict::default().into()),
            (_, name @ ("set" | "frozenset")) => {
                Some(SortedSet::of_sorted(Items::default().marked(true), name != "set"))
            }
            _ => None,
        };
        let mut vm =
            crate::rules::interpreter::Interpreter::new(&**self.input.host, self.input.budget);
        let ask = |both: (Object, Object)| {
            native
                .call(&mut vm, Arguments { positional: &<[_; 2]>::from(both), keywords: &[] })
                .ok()
        };
        sample
            .zip(types.constant())
            .and_then(ask)
            .map_or_else(|| self.refuse("`isinstance`"), |it| Ok(it.into()))
    }

    /// `bin(x).count("1")`, which is how bits were counted before `bit_count`.
    pub(super) fn count_of_ones(&mut self, scope: &Rc<Inlined>, call: &Call) -> Flow<Option<Val>> {
        if let (Kind::Method(owner, methods), [digit], []) =
            (&call.callee.kind, &*call.positional, &*call.keywords)
            && let (Kind::Call(inner), "count", Kind::Constant(_, digit)) =
                (&owner.kind, methods.name, &digit.kind)
            && matches!(&digit.kind, Kind::Literal(Literal::Str(digit)) if **digit == *"1")
            && let (Kind::Known(Known::Native(native)), [number], []) =
                (&inner.callee.kind, &*inner.positional, &*inner.keywords)
            && native.name == "bin"
            && !matches!(number.kind, Kind::Starred(_))
        {
            let number = self.expr(scope, number).and_then(|it| self.integer(&it))?;
            return self.numeric("bit_count", &[Val::int(number)]);
        }
        Ok(None)
    }
}
