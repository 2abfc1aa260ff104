//! Translates calls. Those of helpers are inlined.

use std::cell::RefCell;
use std::rc::Rc;

use super::flow::Edges;
use super::loops::Consumer;
use super::statements::storable;
use super::value::{Sequence, Val};
use super::{Inlined, Translated, Translator, refuse};
use crate::rules::interpreter::{Arguments, Callable, Closure, Slots};
use crate::rules::object::{Object, order};
use crate::rules::syntax::tree::{Call, Expr, Function, Kind, Known};

/// The arguments of a call.
pub struct CallArguments<'c> {
    pub positional: Vec<Val>,
    pub keywords: Vec<(&'c str, Val)>,
}

/// The methods that change nothing, and so may be called while compiling.
const READING_METHODS: &str = "bit_count bit_length count index get keys values items union \
    intersection difference symmetric_difference issubset issuperset isdisjoint split find \
    startswith endswith";

/// The function itself, if `object` is one of the file's or a cache around one.
fn closure_of(object: &Object) -> Option<Rc<Closure>> {
    match object {
        Object::Function(closure) if closure.function.captures.is_empty() => Some(closure.clone()),
        Object::Callable(callable) => match &**callable {
            Callable::Cached(inner @ Object::Function(_), _) => {
                closure_of(inner).filter(|closure| !closure.function.is_generator)
            }
            _ => None,
        },
        _ => None,
    }
}

impl<'a, 'b> Translator<'a, 'b> {
    pub(super) fn call(&mut self, scope: &Inlined, call: &Call) -> Translated<Val> {
        let callee = match &call.callee.kind {
            Kind::Method(owner, methods) => {
                if let Some(number) = counts_ones(call, owner, methods.name) {
                    let number = self.expr(scope, number)?;
                    return self.method("bit_count", &[number]);
                }
                if !READING_METHODS.split(' ').any(|name| name == methods.name) {
                    return refuse(format!("the method `{}`", methods.name));
                }
                let owner = self.expr(scope, owner)?;
                let mut given = self.given(scope, call)?;
                given.positional.insert(0, owner);
                let method =
                    given.positional[0].constant().and_then(|owner| methods.of(&owner).ok());
                let computed =
                    method.and_then(|method| self.fold_call(&Object::Native(method), &given));
                return computed.unwrap_or_else(|| self.method(methods.name, &given.positional));
            }
            _ => self.expr(scope, &call.callee)?.constant().unwrap_or_default(),
        };
        let given = self.given(scope, call)?;
        self.call_given(&callee, &call.callee, given)
    }

    pub(super) fn call_given(
        &mut self,
        callee: &Object,
        node: &Expr,
        given: CallArguments,
    ) -> Translated<Val> {
        if let Some(computed) = self.fold_call(callee, &given) {
            return computed;
        }
        match (callee, closure_of(callee)) {
            (Object::Native(native), _) => self.builtin(native.name, node, &given),
            (Object::Game(_), _) => refuse("a position anywhere but in a `yield`"),
            (_, Some(closure)) if !closure.function.is_generator => {
                let (count, parameters) = (self.variables.len(), bind(&closure, given)?);
                let ends = self.inline(&closure.function, parameters, None, &mut |_, _| Ok(()))?;
                Ok(self.join_with_result(count, ends))
            }
            _ => refuse("a generator or a function that cannot be inlined"),
        }
    }

    /// Evaluates the call at compile time, if its arguments are constants that it cannot mutate.
    fn fold_call(&mut self, callee: &Object, given: &CallArguments) -> Option<Translated<Val>> {
        let is_safe = |argument: &Object| match callee {
            Object::Native(native) if native.is_method() => {
                READING_METHODS.split(' ').any(|name| name == native.name)
            }
            Object::Native(_) => {
                argument.type_name() != "function"
                    || matches!(argument, Object::Native(it) if !it.is_method())
            }
            _ => order::check_hashable(argument).is_ok(),
        };
        let constant = |value: &Val| value.constant().filter(is_safe);
        let positional = given.positional.iter().map(constant).collect::<Option<Slots>>()?;
        let keywords = given.keywords.iter().map(|(name, value)| Some((*name, constant(value)?)));
        let keywords = keywords.collect::<Option<Vec<_>>>()?;
        let arguments = Arguments { positional: &positional, keywords: &keywords };
        let is_plain = matches!(callee, Object::Native(_)) || closure_of(callee).is_some();
        is_plain.then(|| self.fold_constant(|vm| vm.call_with(callee, arguments)))
    }

    pub(super) fn given<'c>(
        &mut self,
        scope: &Inlined,
        call: &'c Call,
    ) -> Translated<CallArguments<'c>> {
        let positional = self.values(scope, &call.positional)?;
        let keywords =
            call.keywords.iter().map(|(name, value)| Ok((&**name, self.expr(scope, value)?)));
        Ok(CallArguments { positional, keywords: keywords.collect::<Translated<_>>()? })
    }

    /// The generator function that `callee` names, if it names one.
    pub(super) fn generator_function(&self, callee: &Expr) -> Option<Rc<Closure>> {
        let Kind::Global(slot) = callee.kind else { return None };
        closure_of(&self.instance.get(slot)?).filter(|closure| closure.function.is_generator)
    }

    pub(super) fn inline_generator(
        &mut self,
        function: &Function,
        parameters: Vec<Val>,
        parent: Option<&Inlined>,
        consumer: Consumer<'_, 'a, 'b>,
    ) -> Translated<()> {
        let count = self.variables.len();
        let ends = self.inline(function, parameters, parent, consumer)?;
        self.join(count, ends);
        Ok(())
    }

    /// Translates the body of `function`, which shares variables with `parent` if it has one.
    fn inline(
        &mut self,
        function: &Function,
        parameters: Vec<Val>,
        parent: Option<&Inlined>,
        consumer: Consumer<'_, 'a, 'b>,
    ) -> Translated<Edges> {
        // A generator may be inlined within the loop over another call of itself.
        const MAX_NESTED_COPIES: usize = 3;
        let copies = self.inlining.iter().filter(|&&other| std::ptr::eq(other, function)).count();
        if copies == MAX_NESTED_COPIES {
            return refuse(format!("the recursive helper `{}`", function.name));
        }
        let first = self.variables.len();
        self.variables.extend(parameters);
        self.variables.resize(first + function.names.len(), Val::Unusable);
        let mut places: Vec<_> = (first..self.variables.len()).collect();
        if let Some(parent) = parent {
            function.captures.iter().for_each(|it| places[it.inner] = parent.places[it.outer]);
        }
        let scope = Inlined { function, places, first, is_game: self.inlining.is_empty() };
        self.inlining.push(function);
        let ends = self.body(&scope, &function.body, first, consumer)?;
        self.inlining.pop();
        Ok(ends)
    }
}

/// The `x` of `bin(x).count("1")`, which is how bits were counted before `bit_count`.
fn counts_ones<'e>(call: &Call, owner: &'e Expr, method: &str) -> Option<&'e Expr> {
    use crate::rules::syntax::tree::Literal;
    let (Kind::Call(inner), [digit], "count") = (&owner.kind, &*call.positional, method) else {
        return None;
    };
    let (Kind::Known(Known::Native(native)), [number]) = (&inner.callee.kind, &*inner.positional)
    else {
        return None;
    };
    let Kind::Constant(_, digit) = &digit.kind else { return None };
    let is_one = matches!(&digit.kind, Kind::Literal(Literal::Str(digit)) if **digit == *"1");
    (native.name == "bin" && is_one && call.keywords.len() + inner.keywords.len() == 0)
        .then_some(number)
}

/// Binds arguments as the interpreter does, by handing it a numbered token in place of each.
pub fn bind(closure: &Closure, given: CallArguments) -> Translated<Vec<Val>> {
    let mut values = given.positional;
    let token = |number: usize| Object::Cell(Rc::new(RefCell::new(Object::size(number))));
    let mut slots: Slots = (0..values.len()).map(token).collect();
    let mut keywords = Vec::new();
    for (name, value) in given.keywords {
        keywords.push((name, token(values.len())));
        values.push(value);
    }
    if closure.bind(&mut slots, &keywords).is_err() {
        return refuse("a call with the wrong arguments");
    }
    let value = |object: &Object| match object {
        Object::Cell(token) => storable(values[token.borrow().count().unwrap_or(0)].clone()),
        default => Ok(default.clone().into()),
    };
    let parameters = closure.function.parameters;
    let parameter = |(slot, object): (usize, &Object)| match object {
        Object::Tuple(rest) if parameters.variadic && slot == parameters.positional => {
            Ok(Val::Items(Sequence::Tuple, rest.iter().map(value).collect::<Translated<_>>()?))
        }
        _ => value(object),
    };
    slots.iter().enumerate().map(parameter).collect()
}
