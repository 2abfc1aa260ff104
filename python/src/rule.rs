//! The base of `grundy.Game`. A rule that runs in Python calls it once for each move.

use std::sync::OnceLock;

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyFrozenSet, PyInt, PyList, PyRange, PySet, PyString, PyTuple};
use smallvec::SmallVec;

use crate::position::{Kind, Position};

#[pyclass(frozen, subclass, module = "grundy._native")]
pub struct Rule {
    /// The same in every process that has a copy of the game.
    #[pyo3(get, name = "_identity")]
    pub identity: u64,
    shape: OnceLock<Shape>,
}

/// A parameter's name, and its default.
type Parameter = (Py<PyString>, Option<Py<PyAny>>);

struct Shape {
    state: Vec<Parameter>,
    is_variadic: bool,
    rules: Vec<Parameter>,
}

#[pymethods]
impl Rule {
    #[new]
    fn new(identity: u64) -> Self {
        Self { identity, shape: OnceLock::new() }
    }

    fn _set_parameters(
        &self,
        state: Vec<(Py<PyString>, Vec<Py<PyAny>>)>,
        is_variadic: bool,
        rules: Vec<(Py<PyString>, Vec<Py<PyAny>>)>,
    ) {
        // A default comes in a tuple, to tell `None` from none at all.
        let parameters = |given: Vec<(_, Vec<_>)>| {
            given.into_iter().map(|(name, mut default)| (name, default.pop())).collect()
        };
        let _ = self.shape.set(Shape {
            state: parameters(state),
            is_variadic,
            rules: parameters(rules),
        });
    }

    #[pyo3(signature = (*args, **kwargs))]
    fn __call__(
        game: &Bound<'_, Self>,
        args: &Bound<'_, PyTuple>,
        kwargs: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Py<Position>> {
        let arguments = match game.get().shape.get() {
            Some(shape) if kwargs.is_none() && shape.is_met_by(args.len()) => Some(args.clone()),
            Some(shape) => shape.bind(args, kwargs)?,
            None => None,
        };
        let Some(mut arguments) = arguments else {
            return Err(PyErr::from_value(game.call_method("_misfit", args, kwargs)?));
        };
        let digest = match pack(&arguments) {
            Some(packed) => Digest::Packed(packed),
            None => freeze(&mut arguments)?,
        };
        let call = Call { game: game.clone().unbind(), arguments: arguments.unbind(), digest };
        Py::new(game.py(), Position(Kind::Own(call)))
    }
}

impl Rule {
    /// The names of the keyword-only parameters.
    pub fn rules(&self) -> impl ExactSizeIterator<Item = &Py<PyString>> {
        self.shape.get().map_or(&[][..], |shape| &shape.rules).iter().map(|(name, _)| name)
    }
}

impl Shape {
    #[inline]
    fn is_met_by(&self, count: usize) -> bool {
        self.rules.is_empty()
            && (count == self.state.len() || self.is_variadic && count > self.state.len())
    }

    /// The state and then the rules, if the arguments fit.
    fn bind<'py>(
        &self,
        args: &Bound<'py, PyTuple>,
        kwargs: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Option<Bound<'py, PyTuple>>> {
        let py = args.py();
        let mut values: SmallVec<[_; 8]> = args.iter().collect();
        let mut unused = kwargs.map_or(0, |kwargs| kwargs.len());
        for (name, default) in self.state.iter().skip(args.len()).chain(&self.rules) {
            let given = kwargs.map(|kwargs| kwargs.get_item(name)).transpose()?.flatten();
            unused -= usize::from(given.is_some());
            match given.or_else(|| default.as_ref().map(|it| it.bind(py).clone())) {
                Some(value) => values.push(value),
                None => return Ok(None),
            }
        }
        let fits = unused == 0 && (self.is_variadic || args.len() <= self.state.len());
        fits.then(|| PyTuple::new(py, values)).transpose()
    }
}

/// A game with its state and then all its rules, which are hashable.
pub struct Call {
    pub game: Py<Rule>,
    pub arguments: Py<PyTuple>,
    pub digest: Digest,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Digest {
    /// All of the arguments, if they are a few small integers. See [`pack`].
    Packed(u64),
    Hashed(isize),
}

impl Call {
    pub fn clone_ref(&self, py: Python<'_>) -> Self {
        Self { game: self.game.clone_ref(py), arguments: self.arguments.clone_ref(py), ..*self }
    }

    pub fn equals(&self, other: &Self, py: Python<'_>) -> PyResult<bool> {
        Ok(self.game.get().identity == other.game.get().identity
            && self.arguments.bind(py).eq(&other.arguments)?)
    }
}

/// Makes the arguments hashable. The usual cases need no help from Python.
fn freeze(arguments: &mut Bound<'_, PyTuple>) -> PyResult<Digest> {
    let py = arguments.py();
    if !arguments.iter_borrowed().all(|argument| is_plain(&argument)) {
        let frozen = arguments.iter().map(frozen).collect::<PyResult<SmallVec<[_; 8]>>>()?;
        *arguments = PyTuple::new(py, frozen)?;
        if let Some(packed) = pack(arguments) {
            return Ok(Digest::Packed(packed));
        }
    }
    let hash = arguments.hash().or_else(|_| {
        *arguments = frozen_by_python(arguments)?.cast_into()?;
        arguments.hash()
    });
    hash.map(Digest::Hashed)
}

#[inline]
fn is_plain(value: &Bound<'_, PyAny>) -> bool {
    value.is_exact_instance_of::<PyTuple>()
        || value.is_exact_instance_of::<PyInt>()
        || value.is_exact_instance_of::<PyFrozenSet>()
        || value.is_exact_instance_of::<PyString>()
}

/// Lists and ranges become tuples, sets frozensets, and NumPy's numbers Python's own.
fn frozen(value: Bound<'_, PyAny>) -> PyResult<Bound<'_, PyAny>> {
    let py = value.py();
    if is_plain(&value) {
        Ok(value)
    } else if let Ok(list) = value.cast_exact::<PyList>() {
        Ok(list.to_tuple().into_any())
    } else if value.is_exact_instance_of::<PySet>() {
        py.get_type::<PyFrozenSet>().call1((value,))
    } else if value.is_exact_instance_of::<PyRange>() || value.get_type().module()? == "numpy" {
        frozen_by_python(&value)
    } else {
        Ok(value)
    }
}

fn frozen_by_python<'py>(value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    static FROZEN: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    FROZEN.import(value.py(), "grundy._values", "frozen")?.call1((value,))
}

/// How many low bits a packed state takes: three for the count, and equal shares of the rest.
pub const PACKED_BITS: u32 = 3 + SHARED_BITS;
const SHARED_BITS: u32 = 54;

/// The width of each of so many integers, without a division.
const WIDTHS: [u32; 7] = [0, 54, 27, 18, 13, 10, 9];

/// Most states are a few small integers, which need no table and no call of `__eq__`.
#[inline]
fn pack(arguments: &Bound<'_, PyTuple>) -> Option<u64> {
    let items = arguments.iter_borrowed();
    let count = items.len();
    let (width, mut packed) = (*WIDTHS.get(count)?, 0);
    for item in items {
        let number: i64 = item.cast_exact::<PyInt>().ok()?.extract().ok()?;
        if number >> width != 0 {
            return None;
        }
        packed = packed << width | number as u64;
    }
    Some((count as u64) << SHARED_BITS | packed)
}

/// The inverse of [`pack`]. It ignores the bits above [`PACKED_BITS`].
pub fn unpack(py: Python<'_>, packed: u64) -> PyResult<Bound<'_, PyTuple>> {
    let count = (packed >> SHARED_BITS & 7) as u32;
    let width = WIDTHS[count as usize];
    PyTuple::new(py, (0..count).rev().map(|at| packed >> (at * width) & ((1 << width) - 1)))
}
