//! The state of a rule game, as a short exact key.
//!
//! A key is the number of a [`Variant`](super::Variant), and then each state argument in turn:
//!
//! ```text
//! 0..=215                  the integer 16 less: most take one byte
//! 216..=231 item...        a tuple of 0 to 15 items
//! TUPLE | SET  n item...   any other tuple, or a set in ascending order
//! INT n | FLOAT n          zigzag, or the bits
//! STR n byte...
//! GRAPH n                  a number that the file has given out
//! NONE | FALSE | TRUE
//! ```
//!
//! Each `n` is LEB128. For example, `f(3, (0, 1))` in variant 0 is the bytes `0, 19, 218, 16, 17`.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::Registry;
use crate::base::{Error, Result};
use crate::position::Part;
use crate::rules::object::traversal::deeper;
use crate::rules::object::{Items, Object, SortedSet};

pub const LEAST_SMALL: i64 = -16;
pub const SHORT_TUPLE: u8 = 216;
pub const TUPLE: u8 = 232;
pub const SET: u8 = 233;
pub const INT: u8 = 234;
pub const FLOAT: u8 = 235;
pub const STR: u8 = 236;
const GRAPH: u8 = 237;
pub const NONE: u8 = 238;
pub const FALSE: u8 = 239;
pub const TRUE: u8 = 240;

const MAX_BYTES: usize = 16 << 20;
/// A decoded tuple or set takes over 100 bytes, and as little as one in the key.
const MAX_COLLECTIONS: usize = 1 << 20;
const INLINE: usize = 22;

/// A position of one of a file's games, or of another game that one of them leads into.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum State {
    /// A key and its length, padded with zeros.
    Short([u8; INLINE], u8),
    Long(Box<[u8]>),
    Foreign(Part),
}

/// A [`State`], whichever way its key is stored.
#[derive(Debug)]
pub(crate) enum StateView<'a> {
    Key(&'a [u8]),
    Foreign(&'a Part),
}

const _: () = assert!(size_of::<State>() <= 24);

impl State {
    #[inline]
    pub(super) fn of_key(key: &[u8]) -> Self {
        let mut padded = [0; INLINE];
        match padded.get_mut(..key.len()) {
            Some(start) => {
                start.copy_from_slice(key);
                Self::Short(padded, key.len() as u8)
            }
            None => Self::Long(key.into()),
        }
    }

    #[inline]
    pub fn view(&self) -> StateView<'_> {
        match self {
            Self::Short(padded, len) => StateView::Key(&padded[..usize::from(*len)]),
            Self::Long(key) => StateView::Key(key),
            Self::Foreign(part) => StateView::Foreign(part),
        }
    }

    /// The key, unless the state is foreign.
    pub fn key(&self) -> Option<&[u8]> {
        if let StateView::Key(key) = self.view() { Some(key) } else { None }
    }
}

impl Hash for State {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self.view() {
            StateView::Key(key) => hasher.write(key),
            StateView::Foreign(part) => part.hash(hasher),
        }
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.view().fmt(f)
    }
}

/// Appends to a key.
pub(super) struct Encoder<'a> {
    key: &'a mut Vec<u8>,
    registry: &'a Registry,
    collections: usize,
    strings: usize,
    items: usize,
}

impl<'a> Encoder<'a> {
    #[inline]
    pub fn new(key: &'a mut Vec<u8>, registry: &'a Registry) -> Self {
        Self { key, registry, collections: 0, strings: 0, items: 0 }
    }

    /// About how many bytes the objects will take that are read from the key.
    #[inline]
    pub fn decoded_bytes(&self) -> usize {
        const ALLOCATION: usize = 32;
        self.collections * (size_of::<Items>() + ALLOCATION)
            + self.strings * 2 * ALLOCATION
            + self.items * size_of::<Object>()
            + self.key.len()
    }

    /// Counts a tuple or a set of `len` items.
    #[inline]
    fn count(&mut self, len: usize) -> Result<()> {
        (self.collections, self.items) = (self.collections + 1, self.items + len);
        if self.collections > MAX_COLLECTIONS { Err(too_many_collections()) } else { Ok(()) }
    }

    #[inline]
    pub fn number(&mut self, number: u128) {
        push_number(self.key, number);
    }

    /// Lists and ranges are written as tuples, and sets as frozensets.
    #[inline]
    pub fn objects(&mut self, objects: &[Object], depth: usize) -> Result<()> {
        const PAST_SMALL: i64 = LEAST_SMALL + SHORT_TUPLE as i64;
        for object in objects {
            match object {
                Object::Int(small @ LEAST_SMALL..PAST_SMALL) => {
                    self.key.push((small - LEAST_SMALL) as u8);
                }
                _ => self.other(object, deeper(depth)?)?,
            }
        }
        Ok(())
    }

    fn tagged(&mut self, tag: u8, number: u128) {
        self.key.push(tag);
        self.number(number);
    }

    fn tuple(&mut self, items: &[Object], depth: usize) -> Result<()> {
        self.begin_tuple(items.len())?;
        self.objects(items, depth)
    }

    #[inline]
    fn begin_tuple(&mut self, len: usize) -> Result<()> {
        match u8::try_from(len) {
            Ok(len) if len < TUPLE - SHORT_TUPLE => self.key.push(SHORT_TUPLE + len),
            _ => self.tagged(TUPLE, len as u128),
        }
        self.count(len)
    }

    fn other(&mut self, object: &Object, depth: usize) -> Result<()> {
        if self.key.len() > MAX_BYTES {
            return Err(too_large());
        }
        match object {
            Object::Tuple(items) => self.tuple(items, depth)?,
            Object::List(items) => self.tuple(&items.borrow(), depth)?,
            Object::Set(set) => {
                self.count(set.len())?;
                self.tagged(SET, set.len() as u128);
                self.objects(&set.items(), depth)?;
            }
            Object::Str(text) => {
                self.strings += usize::from(text.len() > 1);
                self.tagged(STR, text.as_str().len() as u128);
                self.key.extend_from_slice(text.as_str().as_bytes());
            }
            Object::Int(_) | Object::Wide(_) => {
                let number = object.integer()?;
                self.tagged(INT, ((number << 1) ^ (number >> 127)) as u128);
            }
            Object::Range(range) if range.len() > MAX_BYTES as u64 => return Err(too_large()),
            Object::Range(range) => {
                self.begin_tuple(range.len() as usize)?;
                for at in 0..range.len() {
                    self.objects(&[Object::Int(range.get(at))], depth)?;
                }
            }
            // Adding 0 turns -0.0 into the 0.0 that it equals.
            Object::Float(real) => self.tagged(FLOAT, (real.get() + 0.0).to_bits().into()),
            Object::Graph(graph) => self.tagged(GRAPH, self.registry.graph_number(graph) as u128),
            Object::None => self.key.push(NONE),
            Object::False => self.key.push(FALSE),
            Object::True => self.key.push(TRUE),
            _ => return Err(object.is_not_data()),
        }
        Ok(())
    }
}

#[inline]
pub fn push_number(key: &mut Vec<u8>, mut number: u128) {
    while number >= 0x80 {
        key.push(number as u8 | 0x80);
        number >>= 7;
    }
    key.push(number as u8);
}

/// Takes a number from the start of `rest`, unless that is damaged.
#[inline]
pub fn split_number(rest: &mut &[u8]) -> Option<u128> {
    let (mut number, mut shift) = (0, 0);
    loop {
        let byte = *rest.split_off_first()?;
        number |= u128::from(byte & 0x7f).checked_shl(shift)?;
        if byte < 0x80 {
            return Some(number);
        }
        shift += 7;
    }
}

/// Appends some `values` to `key`, with graph `n` as `graphs[n]`. Gives `None` if they are damaged.
pub(super) fn renumber_graphs(
    mut values: &[u8],
    graphs: &[usize],
    key: &mut Vec<u8>,
) -> Option<()> {
    while let Some(&tag) = values.split_off_first() {
        key.push(tag);
        if (TUPLE..NONE).contains(&tag) {
            let number = split_number(&mut values)?;
            let small = usize::try_from(number).ok();
            push_number(key, if tag == GRAPH { *graphs.get(small?)? as u128 } else { number });
            if tag == STR {
                key.extend_from_slice(values.split_off(..small?)?);
            }
        }
    }
    Some(())
}

#[cold]
fn too_large() -> Error {
    Error::too_large(format!("one position would take more than {} MiB", MAX_BYTES >> 20))
}

#[cold]
fn too_many_collections() -> Error {
    Error::too_large("one position would hold more than a million tuples and sets")
}

/// Reads a key that an [`Encoder`] wrote.
pub(super) struct Decoder<'a> {
    pub rest: &'a [u8],
    pub registry: &'a Registry,
}

impl Decoder<'_> {
    #[inline]
    fn byte(&mut self) -> u8 {
        *self.rest.split_off_first().expect("a key is whole")
    }

    #[inline]
    pub fn number(&mut self) -> u128 {
        split_number(&mut self.rest).expect("a key is whole")
    }

    fn items(&mut self, count: usize) -> Items {
        let mut items = Items::with_capacity(count);
        items.extend(self.take(count));
        items.marked(true)
    }

    /// Prints the next value as a term, without decoding what is nested in it.
    pub fn write(&mut self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_set = self.rest.first() == Some(&SET);
        let Some(len) = self.open() else {
            return write!(f, "{}", self.next().expect("a key is whole").decoded_term());
        };
        let [open, close] = match (is_set, len) {
            (true, 0) => ["set(", ")"],
            (true, _) => ["{", "}"],
            (false, 1) => ["(", ",)"],
            (false, _) => ["(", ")"],
        };
        f.write_str(open)?;
        for at in 0..len {
            f.write_str(if at > 0 { ", " } else { "" })?;
            self.write(f)?;
        }
        f.write_str(close)
    }

    /// Steps into the next value if it is a tuple or a set, and gives its length.
    pub fn open(&mut self) -> Option<usize> {
        let tag = *self.rest.first().filter(|tag| (SHORT_TUPLE..=SET).contains(tag))?;
        self.byte();
        Some(if tag < TUPLE { usize::from(tag - SHORT_TUPLE) } else { self.number() as usize })
    }

    fn other(&mut self, tag: u8) -> Object {
        let number = if (TUPLE..NONE).contains(&tag) { self.number() } else { 0 };
        match tag {
            ..TUPLE => Object::tuple(self.items(usize::from(tag - SHORT_TUPLE))),
            TUPLE => Object::tuple(self.items(number as usize)),
            SET => SortedSet::of_sorted(self.items(number as usize), true),
            INT => ((number >> 1) as i128 ^ -((number & 1) as i128)).into(),
            FLOAT => f64::from_bits(number as u64).into(),
            STR => {
                let bytes = self.rest.split_off(..number as usize).expect("a key is whole");
                (*String::from_utf8_lossy(bytes)).into()
            }
            GRAPH => Object::Graph(self.registry.graph(number as usize)),
            NONE => Object::None,
            _ => (tag == TRUE).into(),
        }
    }
}

impl Iterator for Decoder<'_> {
    type Item = Object;

    #[inline]
    fn next(&mut self) -> Option<Object> {
        Some(match *self.rest.split_off_first()? {
            small @ ..SHORT_TUPLE => Object::Int(i64::from(small) + LEAST_SMALL),
            tag => self.other(tag),
        })
    }
}
