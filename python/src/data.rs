//! Between Python's values and those of the rule language.

use grundy::internal::{Datum, Graph};
use pyo3::prelude::*;
use pyo3::types::{
    PyBool, PyDict, PyFloat, PyFrozenSet, PyInt, PyList, PyRange, PySet, PyString, PyTuple,
};
use pyo3::{IntoPyObjectExt, pybacked::PyBackedStr};

use crate::errors::{exception, guarded, input_error};
use crate::helper;
use crate::position::Position;

/// The solver's own form of a `grundy.Graph`.
#[pyclass(frozen, module = "grundy._native")]
pub struct Digraph(pub Graph);

#[pymethods]
impl Digraph {
    #[new]
    fn new(notation: String, snapshot: (Vec<String>, Vec<u8>, Vec<u8>)) -> PyResult<Self> {
        guarded(|| Graph::from_snapshot(notation, &snapshot).map(Self).map_err(exception))
    }

    fn snapshot(&self) -> (Vec<String>, Vec<u8>, Vec<u8>) {
        self.0.snapshot()
    }

    fn __str__(&self) -> &str {
        self.0.notation()
    }

    fn names(&self) -> Vec<String> {
        self.0.names()
    }

    fn arcs(&self) -> Vec<(u32, u32)> {
        self.0.arcs().collect()
    }
}

/// Takes only exact types, since a subclass may behave differently.
pub fn datum(value: &Bound<'_, PyAny>) -> PyResult<Datum> {
    datum_at(value, 0)
}

fn datum_at(value: &Bound<'_, PyAny>, depth: usize) -> PyResult<Datum> {
    const DEEPEST: usize = 100;
    if depth > DEEPEST {
        return Err(input_error(&format!("an argument is nested more than {DEEPEST} deep")));
    }
    let items =
        || value.try_iter()?.map(|item| datum_at(&item?, depth + 1)).collect::<PyResult<_>>();
    Ok(if value.is_exact_instance_of::<PyInt>() {
        Datum::Int(value.extract().map_err(|_| input_error("an integer passes 128 bits"))?)
    } else if let Ok(text) = value.cast_exact::<PyString>() {
        Datum::Str(text.to_str()?.into())
    } else if value.is_exact_instance_of::<PyTuple>()
        || value.is_exact_instance_of::<PyList>()
        || value.is_exact_instance_of::<PyRange>()
    {
        Datum::Tuple(items()?)
    } else if value.is_exact_instance_of::<PyFrozenSet>() || value.is_exact_instance_of::<PySet>() {
        Datum::Set(items()?)
    } else {
        plain_datum(value)?
    })
}

fn plain_datum(value: &Bound<'_, PyAny>) -> PyResult<Datum> {
    if value.is_none() {
        Ok(Datum::None)
    } else if let Ok(truth) = value.cast::<PyBool>() {
        Ok(Datum::Bool(truth.is_true()))
    } else if let Ok(number) = value.cast_exact::<PyFloat>() {
        Ok(Datum::Float(number.value()))
    } else if let Ok(graph) = value.cast::<Digraph>() {
        Ok(Datum::Graph(graph.get().0.clone()))
    } else if let Ok(position) = value.cast::<Position>() {
        position.get().native().map(Datum::Position)
    } else {
        let kind = value.get_type().name()?;
        Err(input_error(&format!("expected a number, a string, a tuple or a set, found `{kind}`")))
    }
}

pub fn object<'py>(py: Python<'py>, datum: &Datum) -> PyResult<Bound<'py, PyAny>> {
    match datum {
        Datum::None => py.None().into_bound_py_any(py),
        Datum::Bool(truth) => truth.into_bound_py_any(py),
        Datum::Int(number) => number.into_bound_py_any(py),
        Datum::Float(number) => number.into_bound_py_any(py),
        Datum::Str(text) => (**text).into_bound_py_any(py),
        Datum::Tuple(items) => Ok(tuple(py, items)?.into_any()),
        Datum::Set(items) => Ok(PyFrozenSet::new(py, tuple(py, items)?)?.into_any()),
        Datum::Range(range) => py.get_type::<PyRange>().call1((range.start, range.end)),
        Datum::Graph(graph) => helper(py, "_graphs", "Graph")?.call1((Digraph(graph.clone()),)),
        Datum::Position(position) => Position::of(py, position)?.into_bound_py_any(py),
    }
}

pub fn tuple<'py>(py: Python<'py>, data: &[Datum]) -> PyResult<Bound<'py, PyTuple>> {
    PyTuple::new(py, data.iter().map(|item| object(py, item)).collect::<PyResult<Vec<_>>>()?)
}

pub fn keyword_data(keywords: &Bound<'_, PyDict>) -> PyResult<Vec<(PyBackedStr, Datum)>> {
    keywords.iter().map(|(name, value)| Ok((name.extract()?, keyword_datum(&value)?))).collect()
}

/// A rule such as `moves=range(1, 10**9)` is not listed.
fn keyword_datum(value: &Bound<'_, PyAny>) -> PyResult<Datum> {
    let field = |name| value.getattr(name).and_then(|it| it.extract::<i64>()).ok();
    match value.is_exact_instance_of::<PyRange>().then(|| ["start", "stop", "step"].map(field)) {
        Some([Some(start), Some(stop), Some(1)]) if start < stop => Ok(Datum::Range(start..stop)),
        _ => datum(value),
    }
}
