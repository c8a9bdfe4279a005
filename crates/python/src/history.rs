//! Wraps the history of a run, from which come pickles, tables, files and the window.

use crate::errors::failure;
use crate::scene::registry_with;
use crate::simulation::Simulation;
use crate::threads::at_length;
use crate::trajectories::Trajectories;
use pyo3::prelude::*;
use std::path::PathBuf;

#[pyclass(module = "throng._native", frozen)]
pub struct History(pub throng::History);

#[pymethods]
impl History {
    #[new]
    fn new(bytes: &[u8], plugins: Vec<PathBuf>) -> PyResult<Self> {
        throng::History::from_bytes(bytes, registry_with(&plugins)?).map(Self).map_err(failure)
    }

    fn to_bytes(&self, py: Python) -> PyResult<Vec<u8>> {
        py.detach(|| self.0.to_bytes()).map_err(failure)
    }

    fn replay(&self, py: Python) -> PyResult<Simulation> {
        let history = self.0.clone();
        at_length(py, move |should_stop| history.replay(should_stop)).map(Simulation)
    }

    fn trajectories(&self, py: Python, every: u64) -> PyResult<Trajectories> {
        let history = self.0.clone();
        at_length(py, move |should_stop| history.trajectories(every, should_stop)).map(Trajectories::new)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let history = self.0.clone();
        at_length(py, move |should_stop| history.save(path, should_stop))
    }
}

#[pyclass(module = "throng._native")]
#[derive(Default)]
pub struct HistoryWriter(throng::HistoryWriter);

#[pymethods]
impl HistoryWriter {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn advance(&mut self, history: &History) -> PyResult<Option<Vec<u8>>> {
        self.0.advance(history.0.clone()).map_err(failure)
    }
}
