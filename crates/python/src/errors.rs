//! Turns throng's errors and warnings into those of `throng.errors`.

use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError};
use pyo3::prelude::*;
use throng::{Diagnostic, Error, Severity};

mod python {
    pyo3::import_exception!(throng.errors, CommandError);
    pyo3::import_exception!(throng.errors, HistoryError);
    pyo3::import_exception!(throng.errors, InputError);
}

/// These are the fields of a `throng.Diagnostic`.
type Fields = (&'static str, String, String, Option<String>, Option<usize>, Option<usize>);

fn fields(diagnostic: &Diagnostic) -> Fields {
    let severity = if diagnostic.severity == Severity::Error { "error" } else { "warning" };
    let at = diagnostic.location();
    (
        severity,
        diagnostic.message.clone(),
        diagnostic.to_string(),
        at.map(|at| at.0.into()),
        at.map(|at| at.1),
        at.map(|at| at.2),
    )
}

pub fn refusal(why: impl ToString) -> PyErr {
    python::CommandError::new_err(why.to_string())
}

pub fn failure(error: Error) -> PyErr {
    match error {
        Error::Scene(diagnostics) => python::InputError::new_err((diagnostics.iter().map(fields).collect::<Vec<_>>(),)),
        Error::Write(why) => PyOSError::new_err(why),
        Error::History(why) => python::HistoryError::new_err(why),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        other => refusal(other),
    }
}

pub fn warn(py: Python, warnings: &[Diagnostic]) -> PyResult<()> {
    if !warnings.is_empty() {
        py.import("throng.errors")?.call_method1("warn", (warnings.iter().map(fields).collect::<Vec<_>>(),))?;
    }
    Ok(())
}
