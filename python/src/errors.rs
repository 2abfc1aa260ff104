//! Errors and panics as exceptions, and exceptions on their way through the solver.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};

use grundy::{Error, ErrorKind, internal};
use pyo3::exceptions::{PyException, PyKeyboardInterrupt};
use pyo3::prelude::*;

use crate::helper;

/// Nothing here is left half changed by a panic.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn new_exception(class: &str, message: &str) -> PyErr {
    Python::attach(|py| {
        let made = helper(py, "_errors", "from_solver").and_then(|it| it.call1((class, message)));
        made.map_or_else(|error| error, PyErr::from_value)
    })
}

pub fn input_error(message: &str) -> PyErr {
    new_exception("InputError", message)
}

pub fn exception(error: Error) -> PyErr {
    let class = match error.kind() {
        ErrorKind::Input => "InputError",
        ErrorKind::Time => "TimeLimitError",
        ErrorKind::Memory => "MemoryLimitError",
        ErrorKind::Interrupted => return PyKeyboardInterrupt::new_err(()),
        _ => "LimitError",
    };
    new_exception(class, &internal::report(&error))
}

/// Turns a panic into `InternalError`.
pub fn guarded<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(new_exception("InternalError", &format!("this is a bug in grundy: {text}")))
    })
}

/// Keeps an exception while the solver unwinds with an error that stands for it.
///
/// The solver may get past an error of something that it only tried, but never past Ctrl-C.
#[derive(Default)]
pub struct Raised(Mutex<Option<(PyErr, bool)>>);

impl Raised {
    const MESSAGE: &str = "Python raised an exception";

    pub fn keep(&self, py: Python<'_>, raised: PyErr) -> Error {
        if !raised.is_instance_of::<PyException>(py) {
            return self.keep_for_good(raised);
        }
        if !self.is_final() {
            let _earlier = lock(&self.0).replace((raised, false));
        }
        Error::new(ErrorKind::Input, Self::MESSAGE)
    }

    pub fn keep_for_good(&self, raised: PyErr) -> Error {
        let _earlier = lock(&self.0).replace((raised, true));
        Error::new(ErrorKind::Interrupted, Self::MESSAGE)
    }

    pub fn is_pending(&self) -> bool {
        lock(&self.0).is_some()
    }

    pub fn is_final(&self) -> bool {
        matches!(*lock(&self.0), Some((_, true)))
    }

    /// Fails after Ctrl-C, so that no more Python is run.
    pub fn check(&self) -> grundy::Result<()> {
        if self.is_final() {
            Err(Error::new(ErrorKind::Interrupted, Self::MESSAGE))
        } else {
            Ok(())
        }
    }

    /// What to tell Python of work that has ended with `result`.
    pub fn settle<T>(&self, py: Python<'_>, result: grundy::Result<T>) -> PyResult<T> {
        let raised = lock(&self.0).take();
        match (raised, result) {
            (Some((raised, true)), _) => Err(raised),
            (Some((raised, false)), Err(error)) if error.message() == Self::MESSAGE => {
                let add_notes = helper(py, "_errors", "add_notes")?;
                add_notes.call1((raised.value(py), internal::notes(&error)))?;
                Err(raised)
            }
            (_, result) => result.map_err(exception),
        }
    }
}
