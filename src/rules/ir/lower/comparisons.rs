//! Truth, equality, order and membership. Each gives a condition.

use super::numbers::is_number;
use super::value::{ONE, Slice, Val, ZERO};
use super::{Flow, Lowering, Positions};
use crate::rules::ir::{Binary, Compare, Op, Operand, Type};
use crate::rules::object::Object;
use crate::rules::syntax::tree::{BinaryOp, Comparison};

fn condition(truth: bool) -> Operand {
    Operand::Int(truth.into())
}

impl Lowering<'_> {
    pub(super) fn truth(&mut self, value: &Val) -> Flow<Operand> {
        Ok(match *value {
            Val::Scalar(Type::Bool, truth) => truth,
            Val::Scalar(Type::Char, _) => ONE,
            Val::Scalar(Type::Float, bits) => self.op(Op::CompareFloats(Compare::Ne, bits, ZERO)),
            _ if let Some(number) = value.as_integer() => self.compare(Compare::Ne, number, ZERO),
            _ if let Some(truth) =
                self.by_type(value, &mut |this, it| this.truth(&it).map(Val::bool)) =>
            {
                self.truth(&truth?)?
            }
            Val::Constant(ref object @ (Object::None | Object::Wide(_))) => {
                condition(object.truth())
            }
            Val::Optional(is_there, ref inner) => self.branch_on_tests(
                is_there,
                |this, is_there| if is_there { this.truth(inner) } else { Ok(ZERO) },
            )?,
            _ => self.len(value).map(|len| self.compare(Compare::Ne, len, ZERO))?,
        })
    }

    /// `left op right`
    pub(super) fn comparison(&mut self, op: Comparison, left: &Val, right: &Val) -> Flow<Operand> {
        use Comparison::{Eq, Ge, Gt, In, Is, IsNot, Le, Lt, Ne, NotIn};
        // The interpreter has more to say about a comparison in a claim than whether it holds.
        let is_plain = |value: &Val| !matches!(value.type_name(), "position" | "function" | "game");
        if let (Some(a), Some(b), false) =
            (left.constant(), right.constant(), matches!(op, Is | IsNot))
            && is_plain(left)
            && is_plain(right)
            && let Some(holds) = self.fold(false, |vm| vm.compare(op, &a, &b).map(Object::from))?
        {
            return self.truth(&holds);
        }
        let holds = match op {
            Ne if let (Some(a), Some(b)) = (left.as_integer(), right.as_integer()) => {
                return Ok(self.compare(Compare::Ne, a, b));
            }
            Eq | Ne => self.equal(left, right)?,
            In | NotIn => self.contains(right, left)?,
            Is | IsNot => self.identical(left, right)?,
            Lt => self.order(Compare::Lt, left.clone(), right.clone())?,
            Le => self.order(Compare::Le, left.clone(), right.clone())?,
            Gt => self.order(Compare::Gt, left.clone(), right.clone())?,
            Ge => self.order(Compare::Ge, left.clone(), right.clone())?,
        };
        Ok(if matches!(op, Ne | NotIn | IsNot) { self.not(holds) } else { holds })
    }

    fn identical(&mut self, a: &Val, b: &Val) -> Flow<Operand> {
        match (a, b) {
            _ if a.is_none() || b.is_none() => self.equal(a, b),
            (Val::Scalar(s @ (Type::Int | Type::Bool), _), Val::Scalar(t, _)) if s == t => {
                self.equal(a, b)
            }
            _ => self.refuse("`is`"),
        }
    }

    /// `a op b` for two numbers or two characters, if that is what they are.
    fn compare_scalars(&mut self, op: Compare, a: &Val, b: &Val) -> Flow<Option<Operand>> {
        let op = match (a, b) {
            (&Val::Scalar(Type::Char, a), &Val::Scalar(Type::Char, b)) => Op::Compare(op, a, b),
            _ if let (Some(a), Some(b)) = (a.as_integer(), b.as_integer()) => Op::Compare(op, a, b),
            _ if is_number(a) && is_number(b) => {
                Op::CompareFloats(op, self.float(a)?, self.float(b)?)
            }
            _ => return Ok(None),
        };
        Ok(Some(self.op(op)))
    }

    fn equal(&mut self, a: &Val, b: &Val) -> Flow<Operand> {
        self.spend(1)?;
        if let Some(holds) = self.compare_scalars(Compare::Eq, a, b)? {
            return Ok(holds);
        }
        if let Some(holds) =
            self.by_types(a, b, &mut |this, a, b| this.equal(&a, &b).map(Val::bool))
        {
            return self.truth(&holds?);
        }
        if let (Val::Optional(is_there, inner), other) | (other, Val::Optional(is_there, inner)) =
            (a, b)
        {
            return match other.is_none() {
                true => Ok(self.not(*is_there)),
                false => self.branch_on_tests(*is_there, |this, is_there| {
                    this.equal(if is_there { inner } else { &Val::NONE }, other)
                }),
            };
        }
        let family = |value: &Val| match value.type_name() {
            _ if is_number(value) => Some("number"),
            "set" | "frozenset" => Some("set"),
            name @ ("str" | "tuple" | "list") => Some(name),
            _ => None,
        };
        match (family(a), family(b)) {
            _ if a.is_none() || b.is_none() => Ok(condition(a.is_none() && b.is_none())),
            (Some("set"), Some("set")) => match self.alike_sets(a, b)? {
                [a, b] if self.is_bit_set(&a) => {
                    self.combine_to_nothing(BinaryOp::Xor, &Val::Slice(a), &Val::Slice(b))
                }
                both => {
                    let [a, b] = both.map(|set| {
                        Val::Slice(Slice { ty: Type::Tuple(set.ty.item().into()), ..set })
                    });
                    self.equal_items(&a, &b)
                }
            },
            (Some(first), Some(second)) if first == second => self.equal_items(a, b),
            // The tuple may have been given as a list. If the items agree, the interpreter decides.
            (Some("tuple" | "list"), Some("tuple" | "list")) => {
                let differ = self.equal_items(a, b).map(|agree| self.not(agree))?;
                self.require(differ).map(|()| ZERO)
            }
            (Some(_), Some(_)) if self.input.module.is_some() => Ok(ZERO),
            _ => self.refuse(format_args!("`==` on {} and {}", a.described(), b.described())),
        }
    }

    fn equal_items(&mut self, a: &Val, b: &Val) -> Flow<Operand> {
        const FEW: usize = 8;
        let (a, b) = (self.borrow(a)?, self.borrow(b)?);
        let (known, other) = match (a.known_items(), b.known_items()) {
            (Some(known), other) if known.len() <= FEW || other.is_some() => (known, &b),
            (_, Some(known)) if known.len() <= FEW => (known, &a),
            _ => return self.library_test("have_equal_items", [a, b]),
        };
        let len = self.len(other)?;
        let is_as_long = self.compare(Compare::Eq, len, Operand::Int(known.len() as i64));
        self.branch_on_tests(is_as_long, |this, is_as_long| {
            let pairs = (0..).zip(known.iter()).take_while(|_| is_as_long);
            pairs.into_iter().try_fold(condition(is_as_long), |all, (at, item)| {
                let theirs = match other {
                    Val::Slice(slice) => this.item_at(slice, Operand::Int(at))?,
                    _ => this.index(other, &Val::int(Operand::Int(at)))?,
                };
                // Only scalars are quick, and safe to compare after a difference.
                match (item, &theirs) {
                    (Val::Scalar(s, _), Val::Scalar(t, _)) if s == t => {
                        this.equal(item, &theirs).map(|it| this.op(Op::Both(all, it)))
                    }
                    _ => this.branch_on_tests(all, |this, all| {
                        if all { this.equal(item, &theirs) } else { Ok(ZERO) }
                    }),
                }
            })
        })
    }

    /// `a op b`, for `<`, `<=`, `>` and `>=`.
    pub(super) fn order(&mut self, op: Compare, a: Val, b: Val) -> Flow<Operand> {
        let (a, b) = (self.present(a)?, self.present(b)?);
        if let Some(holds) = self.compare_scalars(op, &a, &b)? {
            return Ok(holds);
        }
        if let Some(holds) =
            self.by_types(&a, &b, &mut |this, a, b| this.order(op, a, b).map(Val::bool))
        {
            return self.truth(&holds?);
        }
        let (low, high) = if matches!(op, Compare::Lt | Compare::Le) { (a, b) } else { (b, a) };
        let may_equal = matches!(op, Compare::Le | Compare::Ge);
        if low.is_set() && high.is_set() {
            let is_subset = self.combine_to_nothing(BinaryOp::Sub, &low, &high)?;
            let sizes = Op::Compare(Compare::Lt, self.len(&low)?, self.len(&high)?);
            let is_small = if may_equal { ONE } else { self.op(sizes) };
            return Ok(self.op(Op::Both(is_subset, is_small)));
        }
        match (low.type_name(), high.type_name()) {
            ("str", "str") | ("tuple", "tuple") | ("list", "list") => {
                self.library_test("comes_before", [low, high, Val::bool(condition(may_equal))])
            }
            ("str", _) | (_, "str") => self.fail(),
            _ => self.refuse(format_args!("`<` on {} and {}", low.described(), high.described())),
        }
    }

    /// `item in collection`
    pub(super) fn contains(&mut self, collection: &Val, item: &Val) -> Flow<Operand> {
        let collection = self.present(collection.clone())?;
        let item = item.clone();
        match (collection.type_name(), &collection) {
            ("dict", _) => return self.library_test("has_key", [collection, item]),
            ("str", _) => return self.library_test("has_text", [collection, item]),
            (_, &Val::Range([start, stop, Operand::Int(step @ 1..)]))
                if let Some(x) = item.as_integer() =>
            {
                let offset = self.integers(Binary::Sub, x, start);
                let rest = if step == 1 {
                    ZERO
                } else {
                    self.integers(Binary::Mod, offset, Operand::Int(step))
                };
                let tests = Op::Both(self.is_between(start, x, stop), self.not(rest));
                return Ok(self.op(tests));
            }
            ("set" | "frozenset", _) => self.check_hashable(&item)?,
            ("tuple" | "list", _) => {}
            _ => return self.library_test("contains", [collection, item]),
        }
        let items = self.borrow(&collection)?;
        let few = match self.input.positions {
            _ if self.input.feedback.is_for_proof => 1024,
            Positions::Integers => 16,
            Positions::Any => 4,
        };
        match (&items, items.known_items()) {
            (_, Some(all)) if all.len() <= few => all.iter().try_fold(ZERO, |found, other| {
                self.equal(other, &item).map(|is_it| self.op(Op::Either(found, is_it)))
            }),
            (Val::Slice(set @ Slice { ty: Type::FrozenSet(_), .. }), _) => {
                self.is_member(set, &item)
            }
            _ => {
                let constant = items
                    .constant()
                    .filter(|_| self.type_of(&item).is_some_and(|it| it.is_hashable()));
                let found =
                    constant.map(|it| self.is_constant_member(&it, &item)).transpose()?.flatten();
                found.map_or_else(|| self.library_test("contains", [items, item]), Ok)
            }
        }
    }
}
