//! Indexing and slicing.

use super::{Frame, Interpreter};
use crate::base::{Error, Result};
use crate::rules::object::{Dict, IntRange, Items, Object, number};
use crate::rules::syntax::tree::{Expr, Slice};

/// The start, stop and step of a slice, where given.
pub type Bounds = [Option<i64>; 3];

impl Interpreter<'_> {
    #[inline(always)]
    pub(super) fn indexed(&mut self, frame: &mut Frame, operands: &[Expr; 2]) -> Result<Object> {
        let (owner, index) = self.both(frame, operands)?;
        let item = get_item(&owner, &index);
        index.discard();
        item
    }

    #[inline(never)]
    pub(super) fn sliced(&mut self, frame: &mut Frame, slice: &Slice) -> Result<Object> {
        if let Some((whole, part)) = self.tuple_slice(frame, slice) {
            self.reserve(part.len())?;
            // A move usually appends to the slice, so leave room.
            let mut items = Items::with_capacity(whole.len().min(part.len() + 32));
            items.append_copies(&whole[part]);
            return Ok(Object::tuple(items.marked(whole.is_argument)));
        }
        let (sequence, bounds) = self.slice_operands(frame, slice)?;
        get_slice(self, &sequence, bounds)
    }

    #[inline]
    pub(super) fn slice_operands(
        &mut self,
        frame: &mut Frame,
        slice: &Slice,
    ) -> Result<(Object, Bounds)> {
        let sequence = self.value(frame, &slice.sequence)?;
        let mut bounds = [None; 3];
        for (bound, expr) in bounds.iter_mut().zip(&slice.bounds) {
            let Some(expr) = expr else { continue };
            *bound = match self.value(frame, expr)? {
                Object::None => None,
                Object::Int(number) => Some(number),
                other => Some(other.integer()?.clamp(i64::MIN.into(), i64::MAX.into()) as i64),
            };
        }
        Ok((sequence, bounds))
    }
}

/// Where `index` points among `len` items. A negative one counts from the end.
#[inline]
fn locate(owner: &Object, index: &Object, len: u64) -> Result<u64> {
    let given = index.small_integer()?;
    let at = if given < 0 { len.wrapping_sub(given.unsigned_abs()) } else { given as u64 };
    if at < len { Ok(at) } else { Err(out_of_range(owner, given, len)) }
}

#[cold]
fn out_of_range(owner: &Object, index: i64, len: u64) -> Error {
    Error::input(format!("index {index} is out of range for {} of length {len}", owner.a_type()))
}

/// The nearest boundary between `len` items. A negative `index` counts from the end.
pub fn clamp_index(index: i64, len: usize) -> usize {
    let len = len as i64;
    (if index < 0 { index + len } else { index }).clamp(0, len) as usize
}

#[inline]
pub fn get_item(owner: &Object, index: &Object) -> Result<Object> {
    let pick =
        |items: &[Object]| Ok(items[locate(owner, index, items.len() as u64)? as usize].copy());
    match owner {
        Object::Tuple(items) => pick(items),
        Object::List(items) => pick(&items.borrow()),
        _ => get_other_item(owner, index),
    }
}

fn get_other_item(owner: &Object, index: &Object) -> Result<Object> {
    match owner {
        Object::Str(text) => {
            let at = locate(owner, index, text.len() as u64)? as usize;
            Ok(text.between(at, at + 1).into())
        }
        Object::Range(range) => Ok(Object::Int(range.get(locate(owner, index, range.len())?))),
        Object::Dict(dict) => {
            dict.borrow().get(index)?.cloned().ok_or_else(|| Dict::missing(index))
        }
        _ => Err(not_indexable(owner)),
    }
}

#[cold]
fn not_indexable(owner: &Object) -> Error {
    let error = Error::input(format!("{} cannot be indexed", owner.a_type()));
    match owner {
        Object::Set(_) => error.help("index `sorted(...)` of it"),
        Object::Iterator(_) | Object::View(_) => error.help("index `list(...)` of it"),
        Object::Callable(_) | Object::Game(_) | Object::Function(_) | Object::Native(_) => {
            error.help("arguments go in round brackets")
        }
        _ => error,
    }
}

pub fn set_item(owner: &Object, index: &Object, value: Object) -> Result<()> {
    match owner {
        Object::List(items) => {
            let at = locate(owner, index, items.borrow().len() as u64)? as usize;
            items.borrow_mut()[at] = value;
            Ok(())
        }
        Object::Dict(dict) => dict.borrow_mut().insert(index, value),
        _ => Err(unchangeable(owner)),
    }
}

pub fn delete_item(owner: &Object, index: &Object) -> Result<()> {
    match owner {
        Object::List(items) => {
            let at = locate(owner, index, items.borrow().len() as u64)? as usize;
            items.borrow_mut().remove(at);
            Ok(())
        }
        Object::Dict(dict) => {
            let removed = dict.borrow_mut().remove(index)?;
            removed.map(drop).ok_or_else(|| Dict::missing(index))
        }
        _ => Err(unchangeable(owner)),
    }
}

#[cold]
fn unchangeable(owner: &Object) -> Error {
    let error = Error::input(format!("the items of {} cannot be assigned", owner.a_type()));
    match owner {
        Object::Tuple(_) | Object::Str(_) => error.help("change a copy made with `list(...)`"),
        _ => error,
    }
}

/// The indices that a slice picks among `len` items.
#[inline]
pub fn slice_indices([start, stop, step]: Bounds, len: u64) -> Result<IntRange> {
    let len = i64::try_from(len).map_err(|_| number::overflow())?;
    let step = step.unwrap_or(1);
    let (low, high) = match step {
        0 => return Err(Error::input("the step of a slice cannot be 0")),
        1.. => (0, len),
        _ => (-1, len - 1),
    };
    let place = |index: i64| (if index < 0 { index + len } else { index }).clamp(low, high);
    let (first, last) = if step > 0 { (low, high) } else { (high, low) };
    Ok(IntRange { start: start.map_or(first, place), stop: stop.map_or(last, place), step })
}

fn get_slice(vm: &Interpreter, sequence: &Object, bounds: Bounds) -> Result<Object> {
    let picked = slice_indices(bounds, sequence.len().ok_or_else(|| not_indexable(sequence))?)?;
    let (start, count) = (picked.start as usize, picked.len() as usize);
    match sequence {
        Object::Str(_) => vm.reserve_text(count)?,
        Object::Range(_) => {}
        _ => vm.reserve(count)?,
    }
    let each = || (0..picked.len()).map(|index| picked.get(index) as usize);
    let pick = |items: &[Object]| match picked.step {
        1 => Items::from(&items[start..start + count]),
        _ => each().map(|at| items[at].copy()).collect(),
    };
    Ok(match sequence {
        Object::Tuple(items) => Object::tuple(pick(items).marked(items.is_argument)),
        Object::List(items) => Object::list(pick(&items.borrow())),
        Object::Str(text) if picked.step == 1 => text.between(start, start + count).into(),
        Object::Str(text) => {
            vm.reserve_text(4 * text.len())?;
            let letters: Vec<char> = text.as_str().chars().collect();
            each().map(|at| letters[at]).collect::<String>().into()
        }
        Object::Range(range) => {
            let item = |index: i64| range.start.checked_add(range.step.checked_mul(index)?);
            let parts =
                (item(picked.start), item(picked.stop), range.step.checked_mul(picked.step));
            let (Some(start), Some(stop), Some(step)) = parts else {
                return Err(number::overflow());
            };
            Object::Range(IntRange { start, stop, step }.into())
        }
        _ => return Err(not_indexable(sequence)),
    })
}

/// Replaces a slice of a list by `new`, or deletes it.
pub fn set_slice(list: &Object, bounds: Bounds, new: Option<Items>) -> Result<()> {
    let Object::List(items) = list else { return Err(unchangeable(list)) };
    let items = &mut *items.borrow_mut();
    let picked = slice_indices(bounds, items.len() as u64)?;
    let (start, count) = (picked.start as usize, picked.len() as usize);
    match new {
        Some(new) if picked.step == 1 => {
            items.drain(start..start + count);
            items.insert_many(start, new.iter().cloned());
        }
        Some(new) if new.len() == count => {
            (0..)
                .zip(new.iter())
                .for_each(|(at, item)| items[picked.get(at) as usize] = item.copy());
        }
        Some(new) => {
            let given = new.len();
            return Err(Error::input(format!(
                "this slice has {count} items, and is given {given}"
            )));
        }
        None => {
            let mut indices = 0..;
            items.retain(|_| indices.next().and_then(|at| picked.position(at)).is_none());
        }
    }
    Ok(())
}
