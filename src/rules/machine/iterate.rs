//! Iteration: over collections, generators, and the lazy iterators of the library.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use smallvec::SmallVec;

use super::exec::{Flow, Resume};
use super::{Closure, Frame, Machine, Sink, Slots};
use crate::base::error::{Error, Result};
use crate::base::stack;
use crate::rules::SILENT_IN_PYTHON;
use crate::rules::object::{Facet, Items, Object};
use crate::rules::syntax::tree::{Expr, Kind};

/// How far a loop has come.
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
    pub fn next(&mut self, machine: &mut Machine) -> Result<Option<Object>> {
        machine.step()?;
        match self {
            Self::Range { left: 0, .. } => Ok(None),
            Self::Range { next, step, left } => {
                *left -= 1;
                Ok(Some(Object::Int(std::mem::replace(next, next.wrapping_add(*step)))))
            }
            Self::Tuple(items, left) => Ok(left.next().map(|at| items[at].copy())),
            Self::Other(collection, at, len) => next_in(collection, at, *len),
            Self::Stream(stream) => stream.next_in_loop(machine),
        }
    }

    /// Hands items to `sink` until it has had enough, and says whether they ran out first.
    #[inline]
    pub fn pour(&mut self, machine: &mut Machine, sink: &mut (impl Sink + ?Sized)) -> Result<bool> {
        while let Some(item) = self.next(machine)? {
            if !sink.accept(machine, item)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The same, but a generator yields straight into `sink`, which may know a shorter way.
    pub fn relay(&mut self, machine: &mut Machine, sink: &mut dyn Sink) -> Result<bool> {
        if let Self::Stream(stream) = self
            && let Some(Stream(state)) = Rc::get_mut(stream)
            && let State::Generator(generator) = state.get_mut()
        {
            return machine.descend(|machine| generator.run(machine, sink));
        }
        self.pour(machine, sink)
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
        Object::Dict(dict) => dict.borrow().at(*at, Facet::Keys),
        Object::View(view) => view.dict.borrow().at(*at, view.facet),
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

type Advance = dyn FnMut(&mut Machine) -> Result<Option<Object>>;

/// A Python iterator. It is used up by all who hold it.
pub struct Stream(RefCell<State>);

enum State {
    Native(Box<Advance>),
    Generator(Box<Generator>),
    /// It ran out in this [expansion](Machine::expansion).
    Finished(u64),
}

struct Generator {
    closure: Rc<Closure>,
    slots: Slots,
    resume: Vec<Resume>,
    /// The [expansion](Machine::expansion) that made it.
    made_in: u64,
}

impl Stream {
    /// The iterator whose items `advance` gives.
    pub fn from_fn(
        advance: impl FnMut(&mut Machine) -> Result<Option<Object>> + 'static,
    ) -> Object {
        Object::Iterator(Rc::new(Self(RefCell::new(State::Native(Box::new(advance))))))
    }

    /// Checks that `iterable` is one, for a generator expression that will loop over it later.
    pub(super) fn over(iterable: Object) -> Result<Object> {
        Iter::of(iterable.copy()).map(|_| iterable)
    }

    /// A loop that goes on where that of another position stopped would miss items in silence.
    /// A file's own endless stream, which fills a table on demand, is spared.
    #[inline]
    fn next_in_loop(&self, machine: &mut Machine) -> Result<Option<Object>> {
        let is_stale = match self.0.try_borrow().as_deref() {
            Ok(State::Finished(expansion)) => *expansion != machine.expansion,
            Ok(State::Generator(generator)) => ![0, machine.expansion].contains(&generator.made_in),
            _ => false,
        };
        if is_stale && machine.expansion != 0 { Err(used_up()) } else { self.next(machine) }
    }

    pub fn next(&self, machine: &mut Machine) -> Result<Option<Object>> {
        let running = |_| Error::input("this generator is already running");
        let mut state = self.0.try_borrow_mut().map_err(running)?;
        let item = machine.descend(|machine| match &mut *state {
            State::Native(advance) => advance(machine),
            State::Generator(generator) => {
                let mut item = None;
                generator.run(machine, &mut item).map(|_| item)
            }
            State::Finished(_) => Ok(None),
        })?;
        if item.is_none() {
            *state = State::Finished(machine.expansion);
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
        stack::with_room(|| *self.0.get_mut() = State::Finished(0));
    }
}

impl Generator {
    /// Yields into `sink` until that has had enough, and says whether it ended first.
    fn run(&mut self, machine: &mut Machine, sink: &mut dyn Sink) -> Result<bool> {
        let Closure { function, instance, .. } = &*self.closure;
        let mut frame = Frame::new(&mut self.slots, function, instance);
        frame.resume = std::mem::take(&mut self.resume);
        let has_ended = machine.run(&mut frame, &function.body, sink)? != Flow::Suspend;
        if has_ended {
            frame.release_recursive_functions();
        }
        self.resume = frame.resume;
        Ok(has_ended)
    }
}

impl Machine<'_> {
    pub(super) fn generator(&self, closure: Rc<Closure>, slots: Slots) -> Object {
        let generator = Generator { closure, slots, resume: Vec::new(), made_in: self.expansion };
        Object::Iterator(Rc::new(Stream(RefCell::new(State::Generator(Box::new(generator))))))
    }

    /// Begins a loop over `iterable`.
    #[inline(always)]
    pub(super) fn iterate(&mut self, frame: &mut Frame, iterable: &Expr) -> Result<Iter> {
        match &iterable.kind {
            Kind::Slice(slice) if let Some((whole, part)) = self.window(frame, slice) => {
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
