//! Iteration: over collections, generators, and the lazy iterators of the library.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use smallvec::SmallVec;

use super::exec::{Flow, Resume};
use super::{Closure, Frame, Interpreter, Sink, Slots};
use crate::base::stack;
use crate::base::{Error, Result};
use crate::rules::SILENT_IN_PYTHON;
use crate::rules::object::{Items, Object, ViewKind};
use crate::rules::syntax::tree::{Expr, Kind};

/// The state of a `for` loop.
pub enum Iter {
    Range {
        next: i64,
        step: i64,
        left: u64,
    },
    /// A tuple, and the indices that are left.
    Tuple(Rc<Items>, Range<usize>),
    /// A collection that may change meanwhile, the next index, and its length at the start.
    Other(Object, usize, usize),
    Stream(Rc<Stream>),
}

impl Iter {
    #[inline]
    pub fn of(iterable: Object) -> Result<Self> {
        Ok(match iterable {
            Object::Range(range) => {
                Self::Range { next: range.start, step: range.step, left: range.len() }
            }
            Object::Tuple(items) => {
                let all = 0..items.len();
                Self::Tuple(items, all)
            }
            Object::Iterator(stream) => Self::Stream(stream),
            _ => match iterable.len() {
                Some(len) => Self::Other(iterable, 0, len as usize),
                None => return Err(not_iterable(&iterable)),
            },
        })
    }

    #[inline(always)]
    pub fn next(&mut self, vm: &mut Interpreter) -> Result<Option<Object>> {
        vm.step()?;
        match self {
            Self::Range { left: 0, .. } => Ok(None),
            Self::Range { next, step, left } => {
                *left -= 1;
                Ok(Some(Object::Int(std::mem::replace(next, next.wrapping_add(*step)))))
            }
            Self::Tuple(items, left) => Ok(left.next().map(|at| items[at].copy())),
            Self::Other(collection, at, len) => next_in(collection, at, *len),
            Self::Stream(stream) => stream.next_in_loop(vm),
        }
    }

    /// Passes items to `sink` until it asks to stop. Returns whether they ran out first.
    #[inline]
    pub fn feed(&mut self, vm: &mut Interpreter, sink: &mut (impl Sink + ?Sized)) -> Result<bool> {
        while let Some(item) = self.next(vm)? {
            if !sink.accept(vm, item)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Like `feed`, but an unshared generator yields straight into `sink`, as for `yield from`.
    pub fn delegate_to(&mut self, vm: &mut Interpreter, sink: &mut dyn Sink) -> Result<bool> {
        if let Self::Stream(stream) = self
            && let Some(Stream(state)) = Rc::get_mut(stream)
            && let StreamState::Generator(generator) = state.get_mut()
        {
            return vm.nested_call(|vm| generator.run(vm, sink));
        }
        self.feed(vm, sink)
    }
}

fn next_in(collection: &Object, at: &mut usize, len: usize) -> Result<Option<Object>> {
    let item = match collection {
        Object::List(items) => items.borrow().get(*at).map(Object::copy),
        Object::Str(text) => {
            let letter = text.as_str()[*at..].chars().next();
            *at += letter.map_or(0, char::len_utf8);
            return Ok(letter.map(Object::from));
        }
        _ if collection.len() != Some(len as u64) => {
            let name = collection.type_name();
            let error = Error::input(format!("the {name} changed size during a loop over it"));
            return Err(error.help("loop over a copy, such as `list(...)`"));
        }
        Object::Set(set) => set.items().get(*at).map(Object::copy),
        Object::Dict(dict) => dict.borrow().at(*at, ViewKind::Keys),
        Object::View(view) => view.dict.borrow().at(*at, view.kind),
        _ => None,
    };
    // Once a list has run out it stays so, even if it grows.
    *at = if item.is_some() { *at + 1 } else { usize::MAX };
    Ok(item)
}

#[cold]
fn not_iterable(object: &Object) -> Error {
    let error = object.is_not("something to loop over");
    match object {
        Object::Int(number) => error.help(format!("did you mean `range({number})`?")),
        Object::Position(_) => error.help("one position is given with a plain `yield`"),
        _ => error,
    }
}

type Advance = dyn FnMut(&mut Interpreter) -> Result<Option<Object>>;

/// A Python iterator. All references to it share one state.
pub struct Stream(RefCell<StreamState>);

enum StreamState {
    Native(Box<Advance>),
    Generator(Box<Generator>),
    /// It ran out in this [expansion](Interpreter::expansion).
    Finished(u64),
}

struct Generator {
    closure: Rc<Closure>,
    slots: Slots,
    resume: Vec<Resume>,
    /// The [expansion](Interpreter::expansion) that made it.
    made_in: u64,
}

impl Stream {
    /// The iterator whose items `advance` gives.
    pub fn from_fn(
        advance: impl FnMut(&mut Interpreter) -> Result<Option<Object>> + 'static,
    ) -> Object {
        Object::Iterator(Rc::new(Self(RefCell::new(StreamState::Native(Box::new(advance))))))
    }

    /// Checks that `iterable` is iterable, for a generator expression that loops over it later.
    pub(super) fn over(iterable: Object) -> Result<Object> {
        Iter::of(iterable.copy()).map(|_| iterable)
    }

    /// Like `next`, but fails if the iterator was consumed for another position, since moves would
    /// be silently lost. A generator made at the top level may still be read until it ends.
    #[inline]
    fn next_in_loop(&self, vm: &mut Interpreter) -> Result<Option<Object>> {
        let is_stale = match self.0.try_borrow().as_deref() {
            Ok(StreamState::Finished(expansion)) => *expansion != vm.expansion,
            Ok(StreamState::Generator(generator)) => {
                ![0, vm.expansion].contains(&generator.made_in)
            }
            _ => false,
        };
        if is_stale && vm.expansion != 0 { Err(used_up()) } else { self.next(vm) }
    }

    pub fn next(&self, vm: &mut Interpreter) -> Result<Option<Object>> {
        let running = |_| Error::input("this generator is already running");
        let mut state = self.0.try_borrow_mut().map_err(running)?;
        let item = vm.nested_call(|vm| match &mut *state {
            StreamState::Native(advance) => advance(vm),
            StreamState::Generator(generator) => {
                let mut item = None;
                generator.run(vm, &mut item).map(|_| item)
            }
            StreamState::Finished(_) => Ok(None),
        })?;
        if item.is_none() {
            *state = StreamState::Finished(vm.expansion);
        }
        Ok(item)
    }
}

#[cold]
fn used_up() -> Error {
    Error::input("this iterator has been used up before these moves were looked for")
        .note("a generator can be read only once, even if it is kept in a global or a cache")
        .note(SILENT_IN_PYTHON)
        .help("keep `list(...)` of it, or use `functools.cache`")
}

impl Drop for Stream {
    fn drop(&mut self) {
        // Iterators can wrap one another without limit.
        stack::with_room(|| *self.0.get_mut() = StreamState::Finished(0));
    }
}

impl Generator {
    /// Yields into `sink` until it asks to stop. Returns whether the generator ended first.
    fn run(&mut self, vm: &mut Interpreter, sink: &mut dyn Sink) -> Result<bool> {
        let Closure { function, instance, .. } = &*self.closure;
        let mut frame = Frame::new(&mut self.slots, function, instance);
        frame.resume = std::mem::take(&mut self.resume);
        let has_ended = vm.run(&mut frame, &function.body, sink)? != Flow::Suspend;
        if has_ended {
            frame.release_recursive_functions();
        }
        self.resume = frame.resume;
        Ok(has_ended)
    }
}

impl Interpreter<'_> {
    pub(super) fn generator(&self, closure: Rc<Closure>, slots: Slots) -> Object {
        let generator = Generator { closure, slots, resume: Vec::new(), made_in: self.expansion };
        Object::Iterator(Rc::new(Stream(RefCell::new(StreamState::Generator(Box::new(generator))))))
    }

    /// Begins a loop over `iterable`.
    #[inline(always)]
    pub(super) fn iterate(&mut self, frame: &mut Frame, iterable: &Expr) -> Result<Iter> {
        match &iterable.kind {
            Kind::Slice(slice) if let Some((whole, part)) = self.tuple_slice(frame, slice) => {
                Ok(Iter::Tuple(whole, part))
            }
            _ => Iter::of(self.value(frame, iterable)?).map_err(|e| frame.blame(e, iterable.span)),
        }
    }

    pub fn collect(&mut self, iterable: &Object) -> Result<Items> {
        let mut items = Items::default();
        self.extend(&mut items, iterable).map(|()| items)
    }

    /// Appends the items of `iterable`.
    pub fn extend<const N: usize>(
        &mut self,
        items: &mut SmallVec<[Object; N]>,
        iterable: &Object,
    ) -> Result<()> {
        if let Some(len) = iterable.len() {
            let len = usize::try_from(len).unwrap_or(usize::MAX);
            self.reserve(len)?;
            items.reserve(len);
        }
        if iterable.with_items(|more| items.extend(more.iter().map(Object::copy))).is_none() {
            let mut more = Iter::of(iterable.copy())?;
            while let Some(item) = more.next(self)? {
                items.push(item);
            }
        }
        Ok(())
    }
}
