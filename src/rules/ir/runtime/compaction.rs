//! Frees all that a recursive helper has allocated, but for its result.

use std::ops::Range;

use super::Memory;
use crate::rules::ir::Type;
use crate::rules::ir::feedback::Universes;

/// Moves the value at `address`, which holds only data, down to `mark`. Gives its new address.
pub fn compact(
    memory: &mut Memory,
    [mark, address]: [usize; 2],
    ty: &Type,
    universes: &Universes,
    copy: &mut Vec<i64>,
) -> usize {
    /// Fewer words are not worth a copy.
    const FEW: usize = 1 << 10;
    let young = mark..memory.top;
    if young.len() < FEW {
        return address;
    }
    copy.clear();
    copy.extend_from_slice(&memory.words[address..][..ty.width()]);
    if (Copier { memory: &memory.words, universes, young, copy }).follow(ty, 0).is_none() {
        return address;
    }
    memory.top = mark + copy.len();
    memory.words[mark..memory.top].copy_from_slice(copy);
    mark
}

struct Copier<'a> {
    memory: &'a [i64],
    universes: &'a Universes,
    /// What the helper has allocated. Older data cannot point into it.
    young: Range<usize>,
    /// The words that will take its place.
    copy: &'a mut Vec<i64>,
}

impl Copier<'_> {
    /// Appends what the value at `copy[at]` points to. It fails if shared items make the copy
    /// longer than the original.
    fn follow(&mut self, ty: &Type, mut at: usize) -> Option<()> {
        let (item, universe) = match ty {
            Type::Record(fields) => {
                for field in &**fields {
                    self.follow(field, at)?;
                    at += field.width();
                }
                return Some(());
            }
            Type::Optional(inner) if self.copy[at] != 0 => return self.follow(inner, at + 1),
            Type::Str => (&Type::Char, None),
            Type::Tuple(item) => (&**item, None),
            Type::FrozenSet(item) => (&**item, self.universes.of(item)),
            _ => return Some(()),
        };
        let (from, count) = (self.copy[at] as usize, self.copy[at + 1] as usize);
        if !self.young.contains(&from) {
            return Some(());
        }
        let (start, width) = (self.copy.len(), item.width());
        let words = universe.map_or_else(|| count * width, |it| it.words());
        if start + words > self.young.len() {
            return None;
        }
        self.copy.extend_from_slice(&self.memory[from..][..words]);
        self.copy[at] = (self.young.start + start) as i64;
        if item.has_addresses() {
            (0..count).try_for_each(|number| self.follow(item, start + number * width))?;
        }
        Some(())
    }
}
