//! Between abstract values and the words of a [`Type`].

use super::containers::Write;
use super::value::{Container, ONE, Slice, Val, ZERO};
use super::{Flow, Lowering};
use crate::rules::ir::types::ContainerType;
use crate::rules::ir::{Operand, Type};
use crate::rules::object::Object;

impl Lowering<'_> {
    /// The least type of `value`. A function has none, nor has a container without an address.
    pub(super) fn type_of(&mut self, value: &Val) -> Option<Type> {
        Some(match value {
            Val::Scalar(ty, _) | Val::Mixed(ty, _) | Val::Slice(Slice { ty, .. }) => ty.clone(),
            Val::Constant(object) => self.constant_type(object)?,
            Val::Record(fields) => {
                Type::Record(fields.iter().map(|it| self.type_of(it)).collect::<Option<_>>()?)
            }
            Val::Optional(_, inner) => Type::Optional(self.type_of(inner)?.into()),
            Val::Contents(items, _) => Type::Contents(self.type_of(items)?.into()),
            Val::Container(Container::Boxed(ty, _)) => Type::Container(ty.clone()),
            Val::Sum(_) => Type::Position,
            Val::Container(_) | Val::Range(_) | Val::Function(_) | Val::Iterator(_) => return None,
        })
    }

    /// The same, once the containers in `value` have been given addresses.
    pub(super) fn boxed_type(&mut self, value: &Val) -> Flow<Option<Type>> {
        let mut is_news = false;
        value.visit_containers(&mut |container| {
            if let Container::Local(_, place) = container {
                is_news |= self.facts.boxed.insert(self.places[place.0].site);
            }
        });
        if is_news { self.restart() } else { Ok(self.type_of(value)) }
    }

    /// The type of a value that is to be kept in memory.
    pub(super) fn stored_type(&mut self, value: &Val) -> Flow<Type> {
        let ty = self.boxed_type(value)?;
        ty.map_or_else(|| self.refuse(format_args!("{} as data", value.described())), Ok)
    }

    pub(super) fn join_types(&self, a: &Type, b: &Type) -> Flow<Type> {
        a.join(b).map_or_else(|| self.refuse("a collection whose items differ in type"), Ok)
    }

    /// `ty` with all that has been learnt of the items of its containers.
    pub(super) fn widened(&self, ty: &Type) -> Option<Type> {
        self.widened_within(ty, 16)
    }

    fn widened_within(&self, ty: &Type, depth: usize) -> Option<Type> {
        let inner = |ty: &Type| self.widened_within(ty, depth.checked_sub(1)?);
        Some(match ty {
            _ if !ty.has_containers() => ty.clone(),
            Type::Record(fields) => Type::Record(fields.iter().map(inner).collect::<Option<_>>()?),
            Type::Tuple(item) => Type::Tuple(inner(item)?.into()),
            Type::Optional(value) => Type::Optional(inner(value)?.into()),
            Type::Container(container) => {
                let mut item = inner(&container.item)?;
                while let Some(wider) = self.facts.widened.get(&item) {
                    item = item.join(&inner(wider)?).filter(|joined| *joined != item)?;
                }
                Type::Container(ContainerType { item, ..**container }.into())
            }
            _ => ty.clone(),
        })
    }

    /// Notes that containers of `item`s must be made for `wider` ones.
    pub(super) fn widen_containers<T>(&mut self, item: &Type, wider: &Type) -> Flow<T> {
        let known = self.facts.widened.get(item).unwrap_or(item);
        let wider = self.join_types(known, wider)?;
        if wider == *known {
            return self.refuse("a collection whose items differ in type");
        }
        self.facts.widened.insert(item.clone(), wider);
        self.facts.helpers.values_mut().for_each(|helper| helper.forget_types());
        self.restart()
    }

    pub(super) fn value_of_words(&mut self, ty: &Type, mut words: &[Operand]) -> Flow<Val> {
        Ok(match ty {
            Type::Never(_) => return self.fail(),
            Type::None => Val::NONE,
            Type::Constant(fixed) => Object::from_term(&fixed.term).into(),
            Type::Mixed(_) => Val::Mixed(ty.clone(), [words[0], words[1]]),
            Type::Int | Type::Bool | Type::Float | Type::Char => Val::Scalar(ty.clone(), words[0]),
            Type::Str | Type::Tuple(_) | Type::FrozenSet(_) | Type::Position => {
                Val::Slice(Slice { ty: ty.clone(), address: words[0], len: words[1] })
            }
            Type::Record(fields) => {
                let mut next = |field: &Type| words.split_off(..field.width()).unwrap_or_default();
                let values = fields.iter().map(|field| self.value_of_words(field, next(field)));
                Val::Record(values.collect::<Flow<_>>()?)
            }
            Type::Optional(inner) => {
                Val::Optional(words[0], self.value_of_words(inner, &words[1..])?.into())
            }
            Type::Container(container) => {
                Val::Container(Container::Boxed(container.clone(), words[0]))
            }
            Type::Contents(inner) => {
                Val::Contents(self.value_of_words(inner, words)?.into(), words[inner.width()])
            }
        })
    }

    pub(super) fn load(&mut self, ty: &Type, address: Operand) -> Flow<Val> {
        self.spend(ty.width())?;
        let words = self.load_words(address, ty.width());
        self.value_of_words(ty, &words)
    }

    pub(super) fn store(&mut self, value: &Val, ty: &Type, address: Operand) -> Flow<()> {
        self.words(value, ty).map(|words| self.store_words(address, &words))
    }

    /// The words of `value` as a `ty`, which includes its own type.
    pub(super) fn words(&mut self, value: &Val, ty: &Type) -> Flow<Vec<Operand>> {
        Ok(match (value, ty) {
            (_, Type::Constant(_)) => Vec::new(),
            (Val::Constant(Object::None), _) => vec![ZERO; ty.width()],
            (Val::Optional(is_there, inner), Type::Optional(wider)) => {
                if self.type_of(inner).is_some_and(|own| own.has_layout_of(wider)) {
                    return Ok([vec![*is_there], self.words(inner, wider)?].concat());
                }
                let converted = self.in_isolation(|this| {
                    this.branch(*is_there, |this, is_there| match is_there {
                        true => Ok(Val::Optional(ONE, this.convert(inner, wider)?.into())),
                        false => Ok(Val::NONE),
                    })
                })?;
                self.words(&converted, ty)?
            }
            (_, Type::Optional(inner)) => [vec![ONE], self.words(value, inner)?].concat(),
            (Val::Constant(object), _) => self.constant_words(object, ty)?,
            (Val::Scalar(Type::Char, code), Type::Str) => vec![self.place_words(&[*code]), ONE],
            (Val::Scalar(..), Type::Position) => vec![ZERO, ZERO],
            (Val::Scalar(own, word), Type::Mixed(_)) => {
                vec![Operand::Int(own.tag().unwrap_or(0) as i64), *word]
            }
            (Val::Scalar(_, word), _) => vec![*word],
            (Val::Mixed(_, words), _) => words.into(),
            (Val::Record(fields), Type::Record(types)) => {
                self.all_words(fields.iter().zip(&**types))?
            }
            (Val::Record(items), Type::Tuple(item)) => {
                let words = self.all_words(items.iter().map(|it| (it, &**item)))?;
                vec![self.place_words(&words), Operand::Int(items.len() as i64)]
            }
            (Val::Slice(slice), _) if slice.ty.has_layout_of(ty) => vec![slice.address, slice.len],
            (Val::Slice(slice), Type::Tuple(item)) => {
                let converted =
                    self.generate(slice.len, item, &mut |this, at| this.item_at(slice, at))?;
                vec![converted.address, converted.len]
            }
            (Val::Slice(slice), Type::FrozenSet(item)) => {
                let converted = self.in_isolation(|this| this.rebuild_set(slice, item))?;
                self.words(&converted, ty)?
            }
            (Val::Contents(items, capacity), Type::Contents(inner)) => {
                let stays = matches!(&**items, Val::Slice(slice) if slice.ty.has_layout_of(inner));
                [self.words(items, inner)?, vec![if stays { *capacity } else { ZERO }]].concat()
            }
            (Val::Container(Container::Boxed(own, address)), Type::Container(wider)) => {
                match own.item == wider.item {
                    true => vec![*address],
                    false => return self.widen_containers(&own.item, &wider.item),
                }
            }
            (Val::Sum(parts), Type::Position) => self.position_words(parts),
            _ => return self.refuse(format_args!("{} as data", value.described())),
        })
    }

    pub(super) fn all_words<'v>(
        &mut self,
        values: impl Iterator<Item = (&'v Val, &'v Type)>,
    ) -> Flow<Vec<Operand>> {
        let mut words = Vec::new();
        for (value, ty) in values {
            words.extend(self.words(value, ty)?);
        }
        self.spend(words.len() / 2).map(|()| words)
    }

    /// `value` with exactly the type `ty`.
    pub(super) fn convert(&mut self, value: &Val, ty: &Type) -> Flow<Val> {
        let words = self.words(value, ty)?;
        self.value_of_words(ty, &words)
    }

    /// The same, for a collection.
    pub(super) fn slice_of_type(&mut self, value: &Val, ty: Type) -> Flow<Slice> {
        let words = self.words(value, &ty)?;
        Ok(Slice { ty, address: words[0], len: words[1] })
    }

    /// Lowers code that uses no variable of the program, and so may stand in the middle of a join.
    pub(super) fn in_isolation<T>(&mut self, lower: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        let variables = std::mem::take(&mut self.variables);
        let result = lower(self);
        self.variables = variables;
        result
    }

    /// A new tuple of `len` items of the type `item`. `item_at` may use no variable of the program.
    pub(super) fn generate(
        &mut self,
        len: Operand,
        item: &Type,
        item_at: &mut dyn FnMut(&mut Self, Operand) -> Flow<Val>,
    ) -> Flow<Slice> {
        let (address, writes) = (self.allocate(len, item.width()), self.writes.len());
        self.in_isolation(|this| {
            this.repeat(Some((ZERO, len, 1)), &mut |this, at| {
                let (value, to) =
                    (item_at(this, at)?, this.item_address(address, at, item.width()));
                this.writes.extend(item.has_addresses().then_some(Write::Memory));
                this.store(&value, item, to)
            })
        })?;
        // The tuple is as young as its items, so a loop around it may free both.
        self.writes.truncate(writes);
        Ok(Slice { ty: Type::Tuple(item.clone().into()), address, len })
    }
}
