//! Evaluates expressions.

use smallvec::smallvec;

use super::call::Callable;
use super::{Frame, Interpreter, Stream, claims, operators};
use crate::base::{Error, Result};
use crate::rules::instance::Instance;
use crate::rules::object::{Dict, Items, Object, format_field, number};
use crate::rules::syntax::tree::{
    BinaryOp, Comparison, Expr, FormatPart, Kind, Known, Literal, Slot,
};

impl Interpreter<'_> {
    /// The value of `expr`. The commonest kinds cost no call.
    #[inline(always)]
    pub fn value(&mut self, frame: &mut Frame, expr: &Expr) -> Result<Object> {
        match expr.kind {
            Kind::Int(number) => return Ok(Object::Int(number)),
            Kind::Local(slot) => match &frame.slots[slot] {
                Object::Int(number) => return Ok(Object::Int(*number)),
                Object::Tuple(items) => return Ok(Object::Tuple(items.clone())),
                _ => {}
            },
            _ => {
                if let Some(fast) = &expr.fast_path
                    && let Some(value) = frame.int_evaluator().object(fast)
                {
                    return Ok(value);
                }
            }
        }
        self.eval(frame, expr)
    }

    fn eval(&mut self, frame: &mut Frame, expr: &Expr) -> Result<Object> {
        let result = match &expr.kind {
            Kind::Local(slot) => local(frame, *slot),
            Kind::Global(slot) => frame.instance.global(*slot),
            Kind::Binary(op, operands) => self.arithmetic(frame, *op, operands),
            Kind::Compare(first, rest) => self.comparisons(frame, first, rest).map(Object::from),
            Kind::Index(operands) => self.indexed(frame, operands),
            Kind::Slice(slice) => self.sliced(frame, slice),
            Kind::Call(call) => self.evaluate_call(frame, call),
            Kind::Tuple(items) => self.items(frame, items).map(Object::tuple),
            _ => self.eval_uncommon(frame, expr),
        };
        result.map_err(|error| frame.blame(error, expr.span))
    }

    #[inline(never)]
    fn eval_uncommon(&mut self, frame: &mut Frame, expr: &Expr) -> Result<Object> {
        Ok(match &expr.kind {
            Kind::Literal(literal) => literal.into(),
            Kind::Known(known) => self.known(known)?,
            Kind::Constant(slot, literal) => self.constant(frame, *slot, literal)?,
            Kind::Invariant(_) => Object::from_term(&self.term(frame, expr)?),
            Kind::Unary(op, operand) => number::unary(*op, &self.value(frame, operand)?)?,
            Kind::Not(operand) => (!self.test(frame, operand)?).into(),
            Kind::Chain(first, rest) => self.chain(frame, first, rest)?,
            Kind::And(operands) => self.short_circuit(false, frame, operands)?,
            Kind::Or(operands) => self.short_circuit(true, frame, operands)?,
            Kind::If(parts) => {
                let [test, yes, no] = &**parts;
                let chosen = if self.test(frame, test)? { yes } else { no };
                self.value(frame, chosen)?
            }
            Kind::List(items) => Object::list(self.items(frame, items)?),
            Kind::Set(items) => {
                self.items(frame, items).and_then(|items| self.set_of(items, false))?
            }
            Kind::Dict(entries) => self.dict(frame, entries)?,
            Kind::Comprehension(comprehension) => self.comprehension(frame, comprehension)?,
            Kind::Generator(function, first) => {
                let first = self.value(frame, first)?;
                let closure = frame.close_over(function, Items::default());
                let mut slots = smallvec![Stream::over(first)?];
                closure.complete(&mut slots);
                self.generator(closure, slots)
            }
            Kind::Function(definition) => self.define(frame, definition)?,
            Kind::Method(owner, methods) => {
                let owner = self.value(frame, owner)?;
                Callable::partial(Object::Native(methods.of(&owner)?), &[owner])
            }
            Kind::Named(named) => {
                let value = self.value(frame, &named.1)?;
                self.assign(frame, &named.0, value.clone())?;
                value
            }
            Kind::Format(pieces) => self.formatted(frame, pieces)?.into(),
            _ => unreachable!("`value`, `eval` and `items` take the other kinds"),
        })
    }

    /// Whether `expr` is true.
    #[inline(always)]
    pub fn test(&mut self, frame: &mut Frame, expr: &Expr) -> Result<bool> {
        match (&expr.kind, &expr.fast_path) {
            (Kind::Local(slot), _) if let Object::Int(number) = frame.slots[*slot] => {
                Ok(number != 0)
            }
            (_, Some(fast)) if let Some(truth) = frame.int_evaluator().truth(fast) => Ok(truth),
            _ => self.test_general(frame, expr),
        }
    }

    fn test_general(&mut self, frame: &mut Frame, expr: &Expr) -> Result<bool> {
        match &expr.kind {
            Kind::Compare(first, rest) => {
                self.comparisons(frame, first, rest).map_err(|error| frame.blame(error, expr.span))
            }
            _ => {
                let value = self.value(frame, expr)?;
                if frame.is_expression() {
                    value.check_truth().map_err(|error| frame.blame(error, expr.span))?;
                }
                let truth = value.truth();
                value.discard();
                Ok(truth)
            }
        }
    }

    #[inline(always)]
    fn arithmetic(&mut self, frame: &mut Frame, op: BinaryOp, both: &[Expr; 2]) -> Result<Object> {
        match self.value(frame, &both[0])? {
            Object::Tuple(left) if op == BinaryOp::Add => self.add_to_tuple(frame, left, &both[1]),
            left => {
                let right = self.value(frame, &both[1])?;
                self.binary(op, left, right)
            }
        }
    }

    fn chain(
        &mut self,
        frame: &mut Frame,
        first: &Expr,
        rest: &[(BinaryOp, Expr)],
    ) -> Result<Object> {
        let mut total = self.value(frame, first)?;
        for (op, operand) in rest {
            self.step()?;
            let right = self.value(frame, operand)?;
            total = self.binary(*op, total, right).map_err(|e| frame.blame(e, operand.span))?;
        }
        Ok(total)
    }

    fn comparisons(
        &mut self,
        frame: &mut Frame,
        first: &Expr,
        rest: &[(Comparison, Expr)],
    ) -> Result<bool> {
        let mut left = self.value(frame, first)?;
        let (mut holds, mut written) = (true, first);
        for (op, operand) in rest {
            let right = self.value(frame, operand)?;
            holds = match (&left, &right) {
                (Object::Int(a), Object::Int(b))
                    if let Some(holds) = operators::small(*op, *a, *b) =>
                {
                    holds
                }
                _ => {
                    let holds = self.compare(*op, &left, &right)?;
                    if frame.is_expression() {
                        claims::check_comparison(
                            &frame.function.source,
                            *op,
                            (written, &left),
                            (operand, &right),
                            holds,
                        )?;
                    }
                    holds
                }
            };
            written = operand;
            std::mem::replace(&mut left, right).discard();
            if !holds {
                break;
            }
        }
        left.discard();
        Ok(holds)
    }

    /// The first operand whose truth is `wanted`, or else the last.
    fn short_circuit(
        &mut self,
        wanted: bool,
        frame: &mut Frame,
        operands: &[Expr],
    ) -> Result<Object> {
        let mut value = Object::None;
        for (at, operand) in operands.iter().enumerate() {
            value = self.value(frame, operand)?;
            if frame.is_expression() && at + 1 < operands.len() {
                value.check_truth().map_err(|error| frame.blame(error, operand.span))?;
            }
            if value.truth() == wanted {
                break;
            }
        }
        Ok(value)
    }

    #[inline]
    fn items(&mut self, frame: &mut Frame, exprs: &[Expr]) -> Result<Items> {
        let mut items = Items::default();
        self.push_values(frame, exprs, &mut items)?;
        Ok(items)
    }

    /// Appends the values of `exprs`, spreading out the starred ones.
    #[inline]
    pub(super) fn push_values<const N: usize>(
        &mut self,
        frame: &mut Frame,
        exprs: &[Expr],
        values: &mut smallvec::SmallVec<[Object; N]>,
    ) -> Result<()> {
        for expr in exprs {
            if let Kind::Starred(inner) = &expr.kind {
                let iterable = self.value(frame, inner)?;
                self.extend(values, &iterable).map_err(|error| frame.blame(error, expr.span))?;
            } else {
                values.push(self.value(frame, expr)?);
            }
        }
        Ok(())
    }

    fn dict(&mut self, frame: &mut Frame, entries: &[(Option<Expr>, Expr)]) -> Result<Object> {
        let mut dict = Dict::default();
        for (key, value) in entries {
            let key = key.as_ref().map(|key| self.value(frame, key)).transpose()?;
            match (key, self.value(frame, value)?) {
                (Some(key), value) => dict.insert(&key, value)?,
                (None, Object::Dict(other)) => dict.update(&other.borrow()),
                (None, other) => return Err(other.is_not("a dict")),
            }
        }
        Ok(dict.into())
    }

    fn constant(&mut self, frame: &mut Frame, slot: Slot, literal: &Expr) -> Result<Object> {
        if let Some(value) = frame.instance.get(slot) {
            return Ok(value);
        }
        let value = self.eval(frame, literal)?;
        frame.instance.set(slot, value.clone());
        Ok(value)
    }

    fn known(&mut self, known: &Known) -> Result<Object> {
        match known {
            Known::Native(native) => Ok(Object::Native(native)),
            Known::Float(number) => Ok((*number).into()),
            Known::Host(builtin) => Ok(Callable::Host(*builtin).into()),
            Known::Export(module, slot) => Instance::of(module, self.budget)?.global(*slot),
        }
    }

    fn formatted(&mut self, frame: &mut Frame, pieces: &[FormatPart]) -> Result<String> {
        let mut text = String::new();
        for piece in pieces {
            match piece {
                FormatPart::Text(literal) => text.push_str(literal),
                FormatPart::Field { value, conversion, spec } => {
                    let (value, spec) = (self.value(frame, value)?, self.formatted(frame, spec)?);
                    text.push_str(&format_field(&value, *conversion, &spec, self.budget)?);
                    self.reserve_text(text.len())?;
                }
            }
        }
        Ok(text)
    }
}

#[inline]
pub(super) fn local(frame: &Frame, slot: Slot) -> Result<Object> {
    let value = match &frame.slots[slot] {
        Object::Cell(shared) => shared.borrow().copy(),
        own => own.clone(),
    };
    match value {
        Object::Unbound => Err(unbound(&frame.function.names[slot])),
        _ => Ok(value),
    }
}

#[cold]
pub(in crate::rules) fn unbound(name: &str) -> Error {
    Error::input(format!("`{name}` is used before it is given a value"))
}

impl From<&Literal> for Object {
    fn from(literal: &Literal) -> Self {
        match literal {
            Literal::None => Self::None,
            Literal::Bool(truth) => (*truth).into(),
            Literal::Wide(number) => (**number).into(),
            Literal::Float(number) => (*number).into(),
            Literal::Str(text) => (**text).into(),
        }
    }
}
