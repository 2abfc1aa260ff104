//! The solver's answers as dicts and tuples, from which the package builds its classes.

use grundy::internal::{Column, Labels, Solution, Tabulation, Verdicts};
use grundy::{Move, Value};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyTuple};

use crate::data::tuple;
use crate::helper;
use crate::position::Position;

fn value(py: Python<'_>, value: Option<&Value>) -> PyResult<Py<PyAny>> {
    match value.and_then(Value::exits) {
        Some(exits) => {
            let exits = PyTuple::new(py, exits.iter().map(|exit| exit.get()))?;
            Ok(helper(py, "_answers", "Infinite")?.call1((exits,))?.unbind())
        }
        None => value.and_then(Value::finite).map(|finite| finite.get()).into_py_any(py),
    }
}

/// The part moved in, what is left of it, and the label.
pub type Step = (usize, Py<Position>, Option<String>);

pub fn step(py: Python<'_>, (step, label): (Move, Option<String>)) -> PyResult<Step> {
    Ok((step.component(), Position::of(py, &step.to())?, label))
}

pub fn solution(py: Python<'_>, solution: Solution) -> PyResult<Bound<'_, PyDict>> {
    let steps =
        |moves: Vec<_>| moves.into_iter().map(|it| step(py, it)).collect::<PyResult<Vec<_>>>();
    let fields = PyDict::new(py);
    fields.set_item("outcome", solution.outcome.map(|outcome| outcome.to_string()))?;
    fields.set_item("value", value(py, solution.value.as_ref())?)?;
    fields.set_item("remoteness", solution.remoteness)?;
    fields.set_item("winning_moves", solution.winning_moves.map(steps).transpose()?)?;
    fields.set_item("best_move", solution.best_move.map(|it| step(py, it)).transpose()?)?;
    fields.set_item("complete", solution.is_complete)?;
    fields.set_item("observed", solution.is_observed)?;
    fields.set_item("text", solution.text)?;
    Ok(fields)
}

fn verdicts(py: Python<'_>, verdicts: Verdicts) -> PyResult<Bound<'_, PyAny>> {
    let others = PyDict::new(py);
    for (row, other) in &verdicts.others {
        others.set_item(row, value(py, other.as_ref())?)?;
    }
    let fields = (verdicts.outcomes, PyBytes::new(py, &verdicts.values), others);
    helper(py, "_answers", "Verdicts")?.call1(fields)
}

pub fn tabulation(py: Python<'_>, table: Tabulation) -> PyResult<Bound<'_, PyTuple>> {
    let columns = PyDict::new(py);
    for (name, column) in table.columns {
        match column {
            Column::Integers(bytes) => columns.set_item(name, PyBytes::new(py, &bytes))?,
            Column::Data(data) => columns.set_item(name, tuple(py, &data)?)?,
        }
    }
    let remoteness = PyBytes::new(py, &table.remoteness);
    (columns, verdicts(py, table.verdicts)?, remoteness, table.is_complete, table.is_observed)
        .into_pyobject(py)
}

pub fn labels(py: Python<'_>, labels: Labels) -> PyResult<Bound<'_, PyTuple>> {
    let positions = labels.positions.iter().map(|position| Position::of(py, position));
    let positions = positions.collect::<PyResult<Vec<_>>>()?;
    let [remoteness, arcs] = [&labels.remoteness, &labels.arcs].map(|it| PyBytes::new(py, it));
    (positions, verdicts(py, labels.verdicts)?, remoteness, arcs).into_pyobject(py)
}
