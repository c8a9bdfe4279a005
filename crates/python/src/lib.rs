//! This is the module `throng._native`. The package in `python/throng` gives it its public form, and `_native.pyi` its types.

mod arrays;
mod batch;
mod errors;
mod history;
mod rvo2;
mod scene;
mod simulation;
mod threads;
mod trajectories;

use pyo3::prelude::*;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

/// Runs the `throng` command, and returns its exit status.
#[pyfunction]
fn main(py: Python, words: Vec<OsString>, python: PathBuf, library: PathBuf) -> u8 {
    let launcher = (python, vec!["-m".into(), "throng".into()]);
    let code = py.detach(|| throng::run_hosted(throng::Registry::new(), words, launcher, library));
    (0..=u8::MAX).find(|&number| ExitCode::from(number) == code).unwrap_or(1)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        batch::Batch,
        history::{History, HistoryWriter},
        main,
        rvo2::PyRVOSimulator,
        scene::Document,
        simulation::{Lidar, Simulation},
        threads::{set_threads, thread_count},
        trajectories::Trajectories,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
