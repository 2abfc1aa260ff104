//! `grundy.Position`.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use grundy::internal;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyString, PyTuple};
use smallvec::SmallVec;

use crate::data::Digraph;
use crate::errors::{guarded, input_error};
use crate::helper;
use crate::rule::Call;

/// A sum of positions of any games. A move is made in exactly one of them.
///
/// Call a game to make one, and add them with `+`. `Position(text)` reads the notation of the
/// command line, `Position(positions)` adds up many at once, and `Position()` has no move.
#[pyclass(frozen, module = "grundy")]
pub struct Position(pub Kind);

pub enum Kind {
    /// Of a game written in Python.
    Own(Call),
    /// One part as the solver has it, and the `grundy.Graph` that it was made from, if any.
    Native(Box<grundy::Position>, Option<Py<PyAny>>),
    /// No part or several, none of them a sum.
    Sum(Parts),
}

type Parts = SmallVec<[Py<Position>; 2]>;

impl Position {
    pub fn of(py: Python<'_>, position: &grundy::Position) -> PyResult<Py<Self>> {
        let part = |part| Py::new(py, Self(Kind::Native(Box::new(part), None)));
        Self::sum(py, internal::parts(position).into_iter().map(part).collect::<PyResult<_>>()?)
    }

    fn sum(py: Python<'_>, mut parts: Parts) -> PyResult<Py<Self>> {
        if parts.len() == 1 { Ok(parts.remove(0)) } else { Py::new(py, Self(Kind::Sum(parts))) }
    }

    /// The parts of `position`, which may be itself.
    #[inline]
    pub fn summands(position: &Py<Self>) -> &[Py<Self>] {
        match &position.get().0 {
            Kind::Sum(parts) => parts,
            _ => std::slice::from_ref(position),
        }
    }

    /// The solver's form, which a game written in Python has only once it is translated.
    pub fn native(&self) -> PyResult<grundy::Position> {
        match &self.0 {
            Kind::Own(_) => Err(input_error("a position of a Python game cannot be an argument")),
            Kind::Native(part, _) => Ok((**part).clone()),
            Kind::Sum(parts) => parts.iter().map(|part| part.get().native()).sum(),
        }
    }

    fn equals(&self, other: &Self, py: Python<'_>) -> PyResult<bool> {
        match (&self.0, &other.0) {
            (Kind::Own(a), Kind::Own(b)) => a.equals(b, py),
            (Kind::Native(a, _), Kind::Native(b, _)) => Ok(a == b),
            (Kind::Sum(a), Kind::Sum(b)) if a.len() == b.len() => (a.iter().zip(b))
                .try_fold(true, |so_far, (a, b)| Ok(so_far && a.get().equals(b.get(), py)?)),
            _ => Ok(false),
        }
    }

    /// `writer` is the function of the package that writes a part of a Python game.
    fn write(this: &Bound<'_, Self>, writer: &str) -> PyResult<String> {
        match &this.get().0 {
            Kind::Own(_) => Self::delegate(this, writer)?.extract(),
            Kind::Native(part, _) => guarded(|| Ok(part.to_string())),
            Kind::Sum(parts) if parts.is_empty() => Ok("0".into()),
            Kind::Sum(parts) => {
                let texts = parts.iter().map(|part| Self::write(part.bind(this.py()), writer));
                Ok(texts.collect::<PyResult<Vec<_>>>()?.join(" + "))
            }
        }
    }

    fn delegate<'py>(this: &Bound<'py, Self>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        helper(this.py(), "_positions", name)?.call1((this,))
    }
}

/// `0` stands for the empty sum.
#[inline]
pub fn is_zero(value: &Bound<'_, PyAny>) -> bool {
    value.is_exact_instance_of::<PyInt>() && !value.is_truthy().unwrap_or(true)
}

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (source = None, /))]
    fn new(py: Python<'_>, source: Option<&Bound<'_, PyAny>>) -> PyResult<Py<Self>> {
        let mut parts = Parts::new();
        if let Some(source) = source {
            if source.is_instance_of::<PyString>() {
                return Ok(helper(py, "_positions", "parse")?.call1((source,))?.extract()?);
            }
            for summand in source.try_iter()? {
                let summand: Py<Self> = summand?.extract()?;
                parts.extend(Self::summands(&summand).iter().map(|part| part.clone_ref(py)));
            }
        }
        Self::sum(py, parts)
    }

    fn __add__(this: &Bound<'_, Self>, other: &Bound<'_, PyAny>) -> PyResult<Py<PyAny>> {
        let py = this.py();
        let Ok(other) = other.cast_exact::<Self>() else { return Self::__radd__(this, other) };
        let parts = match (Self::summands(this.as_unbound()), Self::summands(other.as_unbound())) {
            // This is the inner loop of a game that splits.
            ([a], [b]) => Parts::from_buf([a.clone_ref(py), b.clone_ref(py)]),
            (a, b) => a.iter().chain(b).map(|part| part.clone_ref(py)).collect(),
        };
        Ok(Self::sum(py, parts)?.into_any())
    }

    fn __radd__(this: &Bound<'_, Self>, other: &Bound<'_, PyAny>) -> PyResult<Py<PyAny>> {
        if is_zero(other) { this.into_py_any(this.py()) } else { Ok(this.py().NotImplemented()) }
    }

    fn __eq__(&self, other: &Bound<'_, Self>) -> PyResult<bool> {
        guarded(|| self.equals(other.get(), other.py()))
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<u64> {
        let hasher = FixedState::default();
        match &self.0 {
            Kind::Own(call) => {
                Ok(hasher.hash_one((call.game.get().identity, call.arguments.bind(py).hash()?)))
            }
            Kind::Native(part, _) => Ok(hasher.hash_one(part)),
            Kind::Sum(parts) => (parts.iter()).try_fold(0, |so_far, part| {
                Ok(hasher.hash_one((so_far, part.get().__hash__(py)?)))
            }),
        }
    }

    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        Self::write(this, "as_repr")
    }

    fn __str__(this: &Bound<'_, Self>) -> PyResult<String> {
        Self::write(this, "as_str")
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        Self::delegate(this, "reduce")
    }

    /// The summands, each a position of one game.
    #[getter]
    fn parts<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(this.py(), Self::summands(this.as_unbound()))
    }

    /// The game of a position that is no sum, which equals `game(*args, **kwargs)`.
    #[getter]
    fn game<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        Self::delegate(this, "call_of")?.get_item(0)
    }

    /// The positional arguments of a position that is no sum: its state.
    #[getter]
    fn args<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        Self::delegate(this, "call_of")?.get_item(1)
    }

    /// The keyword arguments of a position that is no sum, as it prints them.
    #[getter]
    fn kwargs<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        Self::delegate(this, "call_of")?.get_item(2)
    }

    /// Every legal move. Moves with equal results count once.
    fn moves<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        helper(this.py(), "_solve", "legal_moves")?.call1((this,))
    }

    /// For a game written in Python: the game, and its state followed by all its rules.
    #[getter]
    fn _call(&self, py: Python<'_>) -> Option<(Py<PyAny>, Py<PyTuple>)> {
        let Kind::Own(call) = &self.0 else { return None };
        Some((call.game.clone_ref(py).into_any(), call.arguments.clone_ref(py)))
    }

    #[getter]
    fn _graph(&self) -> Option<&Py<PyAny>> {
        if let Kind::Native(_, graph) = &self.0 { graph.as_ref() } else { None }
    }

    /// The solver's own graph, for a part of a built-in game on one.
    #[getter]
    fn _digraph(&self) -> Option<Digraph> {
        let Kind::Native(part, _) = &self.0 else { return None };
        internal::Graph::of_part(part).map(Digraph)
    }

    /// The same part, which knows the graph that it is played on.
    fn _on(&self, graph: Py<PyAny>) -> PyResult<Self> {
        Ok(Self(Kind::Native(Box::new(self.native()?), Some(graph))))
    }

    fn _canonical(&self, py: Python<'_>) -> PyResult<Py<Self>> {
        guarded(|| Self::of(py, &internal::canonical(&self.native()?)))
    }
}
