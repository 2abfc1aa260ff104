//! Between words and the interpreter's objects.

use crate::rules::ir::arithmetic::float;
use crate::rules::ir::feedback::{Universes, point_of};
use crate::rules::ir::types::{ContainerKind, SCALARS, Type, entries};
use crate::rules::object::{Dict, Items, Object, SortedSet};

pub fn text(letters: &[i64]) -> String {
    letters.iter().filter_map(|&code| char::from_u32(code as u32)).collect()
}

pub struct Reader<'a> {
    pub universes: &'a Universes,
    pub memory: &'a [i64],
}

impl Reader<'_> {
    /// The objects of these types, whose words follow one another.
    pub(in crate::rules) fn all(&self, types: &[Type], mut words: &[i64]) -> Option<Items> {
        types.iter().map(|ty| self.object(ty, words.split_off(..ty.width())?)).collect()
    }

    /// Tuples and sets are marked as arguments. If they are none, the error that this can cause
    /// only sends the position to the interpreter.
    pub(in crate::rules) fn object(&self, ty: &Type, words: &[i64]) -> Option<Object> {
        Some(match ty {
            Type::None => Object::None,
            Type::Int => Object::Int(words[0]),
            Type::Bool => (words[0] != 0).into(),
            Type::Float => float(words[0]).into(),
            Type::Char => char::from_u32(words[0] as u32)?.into(),
            Type::Str => text(&self.memory[words[0] as usize..][..words[1] as usize]).into(),
            Type::Record(fields) => Object::tuple(self.all(fields, words)?.marked(true)),
            Type::Tuple(item) => Object::tuple(self.items(item, words)?.marked(true)),
            Type::FrozenSet(item) => {
                SortedSet::of_sorted(self.members(item, words)?.marked(true), true)
            }
            Type::Mixed(_) => self.object(&SCALARS[words[0] as usize], &words[1..])?,
            Type::Optional(_) if words[0] == 0 => Object::None,
            Type::Optional(inner) => self.object(inner, &words[1..])?,
            Type::Constant(fixed) => Object::from_term(&fixed.term),
            Type::Container(container) => {
                let (item, contents) = (&container.item, &self.memory[words[0] as usize..]);
                match container.kind {
                    ContainerKind::List => Object::list(self.items(item, contents)?),
                    ContainerKind::Set => {
                        SortedSet::of_sorted(self.members(item, contents)?, false)
                    }
                    ContainerKind::Dict => {
                        let mut dict = Dict::default();
                        for pair in self.items(item, contents)?.iter() {
                            pair.with_items(|pair| dict.insert(&pair[0], pair[1].copy()))?.ok()?;
                        }
                        dict.into()
                    }
                }
            }
            Type::Never(_) | Type::Contents(_) | Type::Position => return None,
        })
    }

    fn items(&self, item: &Type, words: &[i64]) -> Option<Items> {
        let (all, width) = (&self.memory[words[0] as usize..], item.width());
        (0..words[1] as usize).map(|at| self.object(item, &all[at * width..][..width])).collect()
    }

    fn members(&self, item: &Type, words: &[i64]) -> Option<Items> {
        let Some(universe) = self.universes.of(item) else { return self.items(item, words) };
        let members = universe.members(self.memory, words[0]);
        members.map(|index| self.object(item, &universe.point(index))).collect()
    }
}

pub struct Writer<'a> {
    pub universes: &'a Universes,
    /// Puts words in memory, and gives their address.
    pub place: &'a mut dyn FnMut(&[i64]) -> Option<usize>,
}

impl Writer<'_> {
    /// Appends the words of `object`, if it has the type `ty` and there is room.
    pub(in crate::rules) fn write(
        &mut self,
        object: &Object,
        ty: &Type,
        words: &mut Vec<i64>,
    ) -> Option<()> {
        match (object, ty) {
            (Object::None, Type::None | Type::Optional(_)) => {
                words.resize(words.len() + ty.width(), 0)
            }
            (_, Type::Optional(inner)) => {
                words.push(1);
                self.write(object, inner, words)?;
            }
            (_, Type::Mixed(bits)) => {
                let own = Type::of(object).filter(|own| own.scalars() & bits != 0)?;
                words.push(own.tag()? as i64);
                self.write(object, &own, words)?;
            }
            (Object::Int(number), Type::Int) => words.push(*number),
            (Object::False | Object::True, Type::Bool) => words.push(object.truth().into()),
            (Object::Float(real), Type::Float) if !real.get().is_nan() => {
                words.push(real.get().to_bits() as i64)
            }
            (Object::Str(text), Type::Char | Type::Str) => {
                let codes =
                    Vec::from_iter(text.as_str().chars().map(|it| i64::from(u32::from(it))));
                match ty {
                    Type::Char => words.extend((codes.len() == 1).then_some(codes)?),
                    _ => words.extend([(self.place)(&codes)? as i64, codes.len() as i64]),
                }
            }
            (Object::Tuple(items), Type::Record(fields)) if items.len() == fields.len() => {
                items
                    .iter()
                    .zip(&**fields)
                    .try_for_each(|(item, ty)| self.write(item, ty, words))?;
            }
            (Object::Tuple(items), Type::Tuple(item)) => words.extend(self.items(items, item)?),
            (Object::Set(set), Type::FrozenSet(item)) if set.is_frozen => {
                words.extend(self.members(&set.items(), item)?);
            }
            (_, Type::Container(container)) => {
                let (items, item) = (entries(object), &container.item);
                let [address, len] = match (object, container.kind) {
                    (Object::List(_), ContainerKind::List)
                    | (Object::Dict(_), ContainerKind::Dict) => self.items(&items, item)?,
                    (Object::Set(set), ContainerKind::Set) if !set.is_frozen => {
                        self.members(&items, item)?
                    }
                    _ => return None,
                };
                words.push((self.place)(&[address, len, 0])? as i64);
            }
            _ => return None,
        }
        Some(())
    }

    fn items(&mut self, items: &[Object], item: &Type) -> Option<[i64; 2]> {
        let mut words = Vec::with_capacity(items.len() * item.width());
        items.iter().try_for_each(|it| self.write(it, item, &mut words))?;
        Some([(self.place)(&words)? as i64, items.len() as i64])
    }

    fn members(&mut self, items: &[Object], item: &Type) -> Option<[i64; 2]> {
        let Some(universe) = self.universes.of(item) else { return self.items(items, item) };
        let mut bits = vec![0; universe.words()];
        for member in items {
            let index =
                universe.index(&point_of(member).filter(|it| it.len() == universe.0.len())?)?;
            bits[index / 64] |= 1 << (index % 64);
        }
        Some([(self.place)(&bits)? as i64, 0])
    }
}
