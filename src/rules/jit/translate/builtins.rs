//! The built-in functions and methods, on arguments that are not constants.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};

use super::arithmetic::NO_RESULT;
use super::calls::CallArguments;
use super::value::{Class, Int, Sequence, Val};
use super::{Translated, Translator, refuse};
use crate::base::value;
use crate::rules::object::Object;
use crate::rules::syntax::tree::{Aggregate, BinaryOp, Comparison, Expr};

extern "C" fn isqrt(number: i64, _: i64) -> i64 {
    number.checked_isqrt().unwrap_or(NO_RESULT)
}

extern "C" fn gcd(a: i64, b: i64) -> i64 {
    value::gcd(a.unsigned_abs(), b.unsigned_abs()) as i64
}

extern "C" fn nim_product(a: i64, b: i64) -> i64 {
    let product = (a >= 0 && b >= 0).then(|| value::nim_product(a as u128, b as u128));
    product.and_then(|product| i64::try_from(product).ok()).unwrap_or(NO_RESULT)
}

fn pair(first: Val, second: Val) -> Val {
    Val::Items(Sequence::Tuple, [first, second].into())
}

impl Translator<'_, '_> {
    pub(super) fn builtin(
        &mut self,
        name: &str,
        node: &Expr,
        given: &CallArguments,
    ) -> Translated<Val> {
        let mut fold = |aggregate, items: &Val, start: Option<&Val>| {
            self.fold(aggregate, start.cloned(), &mut |this, consumer| {
                this.each_of(node, items, consumer)
            })
        };
        let several = || Val::Items(Sequence::Tuple, given.positional.clone().into());
        match (name, &given.positional[..], &given.keywords[..]) {
            ("sorted", [items], [("reverse", reverse)])
                if let Some(reverse) = reverse.constant() =>
            {
                self.sorted(items, reverse.truth())
            }
            (_, _, [(keyword, _), ..]) => refuse(format!("`{name}` with `{keyword}=`")),
            ("sum", [items, start @ ..], _) if start.len() <= 1 => {
                fold(Aggregate::Sum, items, start.first())
            }
            ("any", [items], _) => fold(Aggregate::Any, items, None),
            ("all", [items], _) => fold(Aggregate::All, items, None),
            ("min", [items], _) => fold(Aggregate::Min, items, None),
            ("max", [items], _) => fold(Aggregate::Max, items, None),
            ("min", [_, _, ..], _) => fold(Aggregate::Min, &several(), None),
            ("max", [_, _, ..], _) => fold(Aggregate::Max, &several(), None),
            ("range", [_, ..], _) => self.range(&given.positional),
            (_, [Val::Int(_) | Val::Float(_) | Val::Constant(Object::Float(_)), ..], _) => {
                self.numeric(name, &given.positional)
            }
            _ => self.on_sequences(name, &given.positional),
        }
    }

    fn numeric(&mut self, name: &str, arguments: &[Val]) -> Translated<Val> {
        let zero = Int::constant(0);
        let int = match (name, arguments) {
            ("abs", [Val::Int(x)]) => self.emit.absolute(*x),
            ("abs" | "fabs", [Val::Float(x)]) => return Ok(Val::Float(self.emit.ins().fabs(*x))),
            ("bool", [Val::Int(x)]) => self.emit.compare(IntCC::NotEqual, *x, zero),
            ("int" | "trunc" | "floor" | "ceil", [Val::Int(x)]) => x.of_class(Class::Int),
            ("int" | "trunc", [Val::Float(x)]) => self.emit.truncate(*x),
            ("floor" | "ceil", [Val::Float(x)]) => {
                let (code, op) = match name {
                    "floor" => (FloatCC::GreaterThan, BinaryOp::Sub),
                    _ => (FloatCC::LessThan, BinaryOp::Add),
                };
                let whole = self.emit.truncate(*x);
                let back = self.emit.float_of(whole);
                let is_off = self.emit.compare_floats(code, back, *x);
                self.emit.integers(op, whole, is_off)
            }
            ("sqrt", [x]) => {
                let x = self.float(x)?;
                let root = self.emit.ins().sqrt(x);
                return Ok(Val::Float(self.emit.require_below(root, f64::INFINITY)));
            }
            ("divmod", [Val::Int(a), Val::Int(b)]) => {
                let (whole, rest) = self.emit.divide(*a, *b);
                return Ok(pair(whole.into(), rest.into()));
            }
            ("isqrt", [Val::Int(x)]) => {
                self.emit.helper(isqrt, *x, zero).within(0, x.high.max(0).isqrt())
            }
            ("gcd", [Val::Int(a), Val::Int(b)]) => {
                self.emit.helper(gcd, *a, *b).within(0, a.size().max(b.size()))
            }
            ("nim_product", [Val::Int(a), Val::Int(b)]) => self.emit.helper(nim_product, *a, *b),
            ("v2", [Val::Int(x)]) => {
                self.emit.require(*x);
                let x = self.emit.value(*x);
                Int::between(self.emit.ins().ctz(x), 0, 63)
            }
            _ => return refuse(format!("`{name}`")),
        };
        Ok(int.into())
    }

    fn on_sequences(&mut self, name: &str, arguments: &[Val]) -> Translated<Val> {
        let iterator = |items: Vec<Val>| Val::Items(Sequence::Iterator, items.into());
        Ok(match (name, arguments) {
            ("len", [of]) if let Some((_, items)) = of.sequence() => {
                Int::constant(items.len() as i64).into()
            }
            ("tuple", [items]) => Val::Items(Sequence::Tuple, self.items_of(items)?.into()),
            ("list", [items]) => Val::Items(Sequence::List, self.items_of(items)?.into()),
            ("sorted", [items]) => self.sorted(items, false)?,
            ("reversed", [of]) if let Some((_, items)) = of.sequence() => {
                iterator(items.iter().rev().cloned().collect())
            }
            ("enumerate", [items]) => {
                let numbered = (0..).zip(self.items_of(items)?);
                iterator(numbered.map(|(at, item)| pair(Int::constant(at).into(), item)).collect())
            }
            ("zip", [first, second]) => {
                let both = self.items_of(first)?.into_iter().zip(self.items_of(second)?);
                iterator(both.map(|(a, b)| pair(a, b)).collect())
            }
            _ => return refuse(format!("`{name}`")),
        })
    }

    /// An insertion sort as a network of exchanges.
    fn sorted(&mut self, items: &Val, is_reversed: bool) -> Translated<Val> {
        let mut ints =
            self.items_of(items)?.iter().map(Val::int).collect::<Translated<Vec<_>>>()?;
        for at in (1..ints.len()).flat_map(|last| (1..=last).rev()) {
            self.count_node()?;
            let (a, b) = (ints[at - 1], ints[at]);
            let (low, high) = (self.emit.least(a, b), self.emit.greatest(b, a));
            (ints[at - 1], ints[at]) = if is_reversed { (high, low) } else { (low, high) };
        }
        Ok(Val::Items(Sequence::List, ints.into_iter().map(Val::from).collect()))
    }

    pub(super) fn method(&mut self, name: &str, arguments: &[Val]) -> Translated<Val> {
        let ("bit_count" | "bit_length", [Val::Int(x)]) = (name, arguments) else {
            return refuse(format!("the method `{name}`"));
        };
        let size = self.emit.absolute(*x);
        let size = self.emit.value(size);
        if name == "bit_count" {
            return Ok(Int::between(self.emit.ins().popcnt(size), 0, 64).into());
        }
        let zeros = Int::between(self.emit.ins().clz(size), 0, 64);
        Ok(self.emit.integers(BinaryOp::Sub, Int::constant(64), zeros).into())
    }

    /// `item in collection`
    pub(super) fn contains(&mut self, collection: &Val, item: &Val) -> Translated<Int> {
        const FEW: usize = 4;
        let range = match collection {
            Val::Range(start, stop, step) if step.known() == Some(1) => Some((*start, *stop)),
            Val::Constant(Object::Range(it)) if it.step == 1 => {
                Some((Int::constant(it.start), Int::constant(it.stop)))
            }
            Val::Constant(Object::Str(_)) => return refuse("a search in a string"),
            _ => None,
        };
        if let Some((start, stop)) = range {
            let is_from = self.emit.compare(IntCC::SignedGreaterThanOrEqual, item.int()?, start);
            let is_before = self.emit.compare(IntCC::SignedLessThan, item.int()?, stop);
            return Ok(self.emit.integers(BinaryOp::And, is_from, is_before));
        }
        let items = self.items_of(collection)?;
        let known = items.iter().map(|it| it.int().ok()?.known()).collect::<Option<Vec<_>>>();
        if let (Val::Int(x), Some(known)) = (item, known.filter(|known| known.len() > FEW))
            && let Some(found) = self.in_bitmap(*x, &known)
        {
            return Ok(found);
        }
        if matches!(collection, Val::Constant(Object::Set(_) | Object::Dict(_)))
            && matches!(item.sequence(), Some((Sequence::List, _)))
        {
            return refuse("a list as a key");
        }
        items.iter().try_fold(Int::truth(false), |found, other| {
            self.count_node()?;
            let equal = self.compare(Comparison::Eq, item, other)?;
            Ok(self.emit.integers(BinaryOp::Or, found, equal))
        })
    }

    /// Whether `x` is among `numbers`, unless they are too far apart for a bitmap.
    fn in_bitmap(&mut self, x: Int, numbers: &[i64]) -> Option<Int> {
        const MAX_WIDTH: i64 = 1 << 26;
        // Anything beyond either end is moved to a place just outside, whose bit is 0.
        let (low, high) =
            (numbers.iter().min()?.checked_sub(1)?, numbers.iter().max()?.checked_add(1)?);
        let mut words =
            vec![0; high.checked_sub(low).filter(|&width| width < MAX_WIDTH)? as usize / 64 + 1];
        numbers
            .iter()
            .for_each(|number| words[(number - low) as usize / 64] |= 1 << ((number - low) % 64));
        let x = self.emit.greatest(x, Int::constant(low));
        let x = self.emit.least(x, Int::constant(high));
        let offset = self.emit.integers(BinaryOp::Sub, x, Int::constant(low));
        let (word, bit) = self.emit.divide(offset, Int::constant(64));
        let word = self.emit.array_item(words.into(), word);
        let shifted = self.emit.integers(BinaryOp::Shr, word, bit);
        Some(self.emit.integers(BinaryOp::And, shifted, Int::constant(1)).of_class(Class::Bool))
    }
    fn range(&mut self, arguments: &[Val]) -> Translated<Val> {
        match arguments {
            [stop] => Ok(Val::Range(Int::constant(0), stop.int()?, Int::constant(1))),
            [start, stop] => Ok(Val::Range(start.int()?, stop.int()?, Int::constant(1))),
            [start, stop, step] => {
                self.emit.require(step.int()?);
                Ok(Val::Range(start.int()?, stop.int()?, step.int()?))
            }
            _ => refuse("a call with the wrong arguments"),
        }
    }
}
