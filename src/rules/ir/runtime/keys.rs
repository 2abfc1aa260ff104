//! Between words and the keys of `game::state`, without making objects. Each move comes through here.

use smallvec::SmallVec;

use super::{Fault, Memory};
use crate::rules::game::state::{
    FALSE, FLOAT, INT, LEAST_SMALL, NONE, SET, SHORT_TUPLE, STR, TRUE, TUPLE, push_number,
    split_number,
};
use crate::rules::ir::arithmetic::float;
use crate::rules::ir::feedback::{Universe, Universes};
use crate::rules::ir::types::SCALARS;
use crate::rules::ir::{Point, Type};

/// A longer key is left to the interpreter, which knows the limits on positions.
const MAX_BYTES: usize = 1 << 20;

/// Appends the key of `variant` with the arguments in `words`.
#[inline]
pub fn encode(
    variant: usize,
    types: &[Type],
    words: &[i64],
    universes: &Universes,
    memory: &[i64],
    key: &mut Vec<u8>,
) -> Result<(), Fault> {
    push_number(key, variant as u128);
    let mut encoder = Encoder { key, universes, memory };
    encoder.fields(types, words);
    if encoder.key.len() > MAX_BYTES { Err(Fault::Failed) } else { Ok(()) }
}

struct Encoder<'a> {
    key: &'a mut Vec<u8>,
    universes: &'a Universes,
    memory: &'a [i64],
}

/// The byte of an integer, if it is below `SHORT_TUPLE`.
#[inline(always)]
fn small(number: i64) -> u64 {
    number.wrapping_sub(LEAST_SMALL) as u64
}

impl Encoder<'_> {
    #[inline]
    fn fields(&mut self, types: &[Type], mut words: &[i64]) {
        for ty in types {
            let width = if let Type::Int = ty {
                self.integer(words[0]);
                1
            } else {
                self.value(ty, words)
            };
            words = &words[width..];
        }
    }

    #[inline]
    fn integer(&mut self, number: i64) {
        if small(number) < SHORT_TUPLE.into() {
            self.key.push(small(number) as u8);
        } else {
            self.tagged(INT, ((number << 1) ^ (number >> 63)) as u64);
        }
    }

    #[inline]
    fn tagged(&mut self, tag: u8, number: u64) {
        self.key.push(tag);
        push_number(self.key, number.into());
    }

    #[inline]
    fn begin_tuple(&mut self, len: usize) {
        if len < (TUPLE - SHORT_TUPLE).into() {
            self.key.push(SHORT_TUPLE + len as u8);
        } else {
            self.tagged(TUPLE, len as u64);
        }
    }

    /// Writes the value that `words` start with, and gives its width.
    fn value(&mut self, ty: &Type, words: &[i64]) -> usize {
        match ty {
            Type::Tuple(item) => {
                self.begin_tuple(words[1] as usize);
                self.items(item, words[0] as usize, words[1] as usize);
                return 2;
            }
            Type::FrozenSet(item) => match self.universes.of(item) {
                Some(universe) => self.bit_set(universe, words[0]),
                None => {
                    self.tagged(SET, words[1] as u64);
                    self.items(item, words[0] as usize, words[1] as usize);
                }
            },
            Type::Str => self.text(&self.memory[words[0] as usize..][..words[1] as usize]),
            Type::Char => self.text(&words[..1]),
            Type::Record(fields) => {
                self.begin_tuple(fields.len());
                self.fields(fields, words);
            }
            Type::Int => self.integer(words[0]),
            Type::Bool => self.key.push(if words[0] != 0 { TRUE } else { FALSE }),
            // Adding 0 turns -0.0 into the 0.0 that it equals.
            Type::Float => self.tagged(FLOAT, (float(words[0]) + 0.0).to_bits()),
            Type::Optional(inner) if words[0] != 0 => _ = self.value(inner, &words[1..]),
            Type::Mixed(_) => _ = self.value(&SCALARS[words[0] as usize], &words[1..]),
            Type::Constant(fixed) => self.key.extend_from_slice(&fixed.key),
            Type::None | Type::Optional(_) => self.key.push(NONE),
            _ => unreachable!("a key holds only data"),
        }
        ty.width()
    }

    #[inline]
    fn items(&mut self, item: &Type, address: usize, count: usize) {
        let is_int = |ty: &Type| matches!(ty, Type::Int);
        let width = item.width();
        let words = &self.memory[address..][..count * width];
        let start = self.key.len();
        // Small numbers, alone or in pairs, are written first and checked afterwards.
        let mut largest = 0;
        let mut byte = |&number: &i64| {
            largest = largest.max(small(number));
            small(number) as u8
        };
        match item {
            Type::Int => self.key.extend(words.iter().map(byte)),
            Type::Record(pair) if pair.len() == 2 && pair.iter().all(is_int) => {
                self.key.resize(start + 3 * count, SHORT_TUPLE + 2);
                for (bytes, [x, y]) in
                    self.key[start..].as_chunks_mut::<3>().0.iter_mut().zip(words.as_chunks().0)
                {
                    (bytes[1], bytes[2]) = (byte(x), byte(y));
                }
            }
            _ => largest = u64::MAX,
        }
        if largest >= SHORT_TUPLE.into() {
            self.key.truncate(start);
            for at in 0..count {
                // Shared items can make a key far longer than the memory.
                if self.key.len() <= MAX_BYTES {
                    self.value(item, &words[at * width..]);
                }
            }
        }
    }

    fn bit_set(&mut self, universe: &Universe, address: i64) {
        let bits = &self.memory[address as usize..][..universe.words()];
        let count = bits.iter().map(|word| word.count_ones() as usize).sum::<usize>();
        self.tagged(SET, count as u64);
        let is_small =
            |low: i64, size: i64| low >= LEAST_SMALL && small(low + size) <= SHORT_TUPLE.into();
        let members = universe.members(self.memory, address);
        let start = self.key.len();
        match universe.0[..] {
            [line] if is_small(line.low, line.size) => {
                self.key.resize(start + count, 0);
                for (byte, index) in self.key[start..].iter_mut().zip(members) {
                    *byte = small(line.low + index as i64) as u8;
                }
            }
            [rows, columns]
                if is_small(rows.low, rows.size) && is_small(columns.low, columns.size) =>
            {
                let (shift, mask) = (columns.size.trailing_zeros(), columns.size - 1);
                self.key.resize(start + 3 * count, SHORT_TUPLE + 2);
                for (bytes, index) in
                    self.key[start..].as_chunks_mut::<3>().0.iter_mut().zip(members)
                {
                    bytes[1] = small(rows.low + (index as i64 >> shift)) as u8;
                    bytes[2] = small(columns.low + (index as i64 & mask)) as u8;
                }
            }
            ref axes => {
                for index in members {
                    if axes.len() > 1 {
                        self.begin_tuple(axes.len());
                    }
                    universe.point(index)[..axes.len()].iter().for_each(|&x| self.integer(x));
                }
            }
        }
    }

    #[inline]
    fn text(&mut self, letters: &[i64]) {
        if letters.iter().fold(0, |bits, code| bits | code) < 0x80 {
            self.tagged(STR, letters.len() as u64);
            self.key.extend(letters.iter().map(|&code| code as u8));
        } else {
            let text = super::objects::text(letters);
            self.tagged(STR, text.len() as u64);
            self.key.extend_from_slice(text.as_bytes());
        }
    }
}

/// Reads the arguments of `key` into `words`, and says whether it has this variant and these types.
#[inline]
pub fn decode(
    mut key: &[u8],
    variant: usize,
    types: &[Type],
    universes: &Universes,
    memory: &mut Memory,
    words: &mut Point,
) -> Result<bool, Fault> {
    words.clear();
    if split_number(&mut key) != Some(variant as u128) {
        return Ok(false);
    }
    let mut decoder = Decoder { rest: key, universes, memory, is_out_of_memory: false };
    let fits = types.iter().all(|ty| decoder.value(ty, words).is_some()) && decoder.rest.is_empty();
    if decoder.is_out_of_memory { Err(Fault::OutOfMemory) } else { Ok(fits) }
}

struct Decoder<'a> {
    rest: &'a [u8],
    universes: &'a Universes,
    memory: &'a mut Memory,
    is_out_of_memory: bool,
}

impl Decoder<'_> {
    #[inline]
    fn tag(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    /// The number after `tag`, if that comes next.
    #[inline]
    fn tagged(&mut self, tag: u8) -> Option<u64> {
        (self.tag()? == tag).then(|| split_number(&mut self.rest)?.try_into().ok())?
    }

    #[inline]
    fn integer(&mut self) -> Option<i64> {
        match *self.rest.first()? {
            ..SHORT_TUPLE => self.tag().map(|byte| i64::from(byte) + LEAST_SMALL),
            _ => self.tagged(INT).map(|zigzag| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64)),
        }
    }

    #[inline]
    fn tuple_len(&mut self) -> Option<usize> {
        match *self.rest.first()? {
            SHORT_TUPLE..TUPLE => self.tag().map(|tag| (tag - SHORT_TUPLE).into()),
            _ => self.tagged(TUPLE).map(|len| len as usize),
        }
    }

    #[inline]
    fn allocate(&mut self, count: usize) -> Option<usize> {
        self.memory.allocate(count).inspect_err(|_| self.is_out_of_memory = true).ok()
    }

    /// Appends the words of the next value, if that has the type `ty`.
    fn value(&mut self, ty: &Type, words: &mut Point) -> Option<()> {
        match ty {
            Type::Int => words.push(self.integer()?),
            Type::Bool => words.push(
                self.tag()
                    .filter(|tag| [FALSE, TRUE].contains(tag))
                    .map(|tag| (tag == TRUE).into())?,
            ),
            Type::Float => words
                .push(self.tagged(FLOAT).filter(|&bits| !f64::from_bits(bits).is_nan())? as i64),
            Type::Mixed(bits) => {
                let own = match *self.rest.first()? {
                    FALSE | TRUE => Type::Bool,
                    FLOAT => Type::Float,
                    STR => Type::Char,
                    _ => Type::Int,
                };
                words.push(own.tag().filter(|_| own.scalars() & bits != 0)? as i64);
                self.value(&own, words)?;
            }
            Type::None => (self.tag()? == NONE).then_some(())?,
            Type::Constant(fixed) => self.rest = self.rest.strip_prefix(&*fixed.key)?,
            Type::Optional(inner) if self.rest.first() == Some(&NONE) => {
                self.tag();
                words.resize(words.len() + 1 + inner.width(), 0);
            }
            Type::Optional(inner) => {
                words.push(1);
                self.value(inner, words)?;
            }
            Type::Record(fields) => {
                self.tuple_len().filter(|&len| len == fields.len())?;
                fields.iter().try_for_each(|field| self.value(field, words))?;
            }
            Type::Tuple(item) => {
                let count = self.tuple_len()?;
                words.extend([self.items(item, count)? as i64, count as i64]);
            }
            Type::FrozenSet(item) => {
                let count = self.tagged(SET)? as usize;
                let address = match self.universes.of(item) {
                    Some(universe) => self.bit_set(universe, count),
                    None => self.items(item, count),
                };
                words.extend([address? as i64, count as i64]);
            }
            Type::Char | Type::Str => {
                let len = self.tagged(STR)? as usize;
                let bytes = self.rest.split_off(..len)?;
                if let (Type::Str, true) = (ty, bytes.is_ascii()) {
                    let address = self.allocate(len)?;
                    let codes = self.memory.words[address..].iter_mut();
                    codes.zip(bytes).for_each(|(code, &byte)| *code = byte.into());
                    words.extend([address as i64, len as i64]);
                    return Some(());
                }
                let text = str::from_utf8(bytes).ok()?;
                let codes = text.chars().map(|letter| i64::from(u32::from(letter)));
                if let Type::Char = ty {
                    return (text.chars().count() == 1).then(|| words.extend(codes));
                }
                let address = self.allocate(len)?;
                let count = self.memory.words[address..]
                    .iter_mut()
                    .zip(codes)
                    .map(|(word, code)| *word = code)
                    .count();
                words.extend([address as i64, count as i64]);
            }
            _ => return None,
        }
        Some(())
    }

    fn items(&mut self, item: &Type, count: usize) -> Option<usize> {
        let (width, mut words) = (item.width(), SmallVec::new());
        let address = self.allocate(count * width)?;
        let is_point =
            matches!(item, Type::Record(fields) if fields.iter().all(|it| matches!(it, Type::Int)));
        for at in 0..count {
            let start = address + at * width;
            if let Type::Int = item {
                self.memory.words[start] = self.integer()?;
            } else if is_point {
                self.tuple_len().filter(|&len| len == width)?;
                for place in start..start + width {
                    self.memory.words[place] = self.integer()?;
                }
            } else {
                words.clear();
                self.value(item, &mut words)?;
                let place = &mut self.memory.words[start..];
                place.iter_mut().zip(&words).for_each(|(word, value)| *word = *value);
            }
        }
        Some(address)
    }

    fn bit_set(&mut self, universe: &Universe, count: usize) -> Option<usize> {
        let (address, axes) = (self.allocate(universe.words())?, universe.0.len());
        self.memory.words[address..][..universe.words()].fill(0);
        for _ in 0..count {
            if axes > 1 && self.tuple_len()? != axes {
                return None;
            }
            let mut point = [0; 3];
            for x in &mut point[..axes] {
                *x = self.integer()?;
            }
            let index = universe.index(&point)?;
            self.memory.words[address + index / 64] |= 1 << (index % 64);
        }
        Some(address)
    }
}
