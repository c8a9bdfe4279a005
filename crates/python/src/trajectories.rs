//! Wraps the tracks of an experiment or a run.

use crate::arrays::{Shaped, shaped};
use crate::errors::{refusal, warn};
use crate::threads::at_length;
use pyo3::prelude::*;
use std::path::PathBuf;
use std::sync::Arc;
use throng::ReadOptions;
use throng::glam::DVec2;

#[pyclass(module = "throng._native", frozen)]
pub struct Trajectories(pub Arc<throng::Trajectories>);

fn points(line: &[DVec2]) -> Vec<[f64; 2]> {
    line.iter().map(DVec2::to_array).collect()
}

impl Trajectories {
    pub fn new(trajectories: throng::Trajectories) -> Self {
        Self(Arc::new(trajectories))
    }
}

#[pymethods]
impl Trajectories {
    #[staticmethod]
    fn read(
        py: Python,
        path: PathBuf,
        walls: Option<PathBuf>,
        frame_rate: Option<f64>,
        unit: Option<String>,
        columns: Option<String>,
    ) -> PyResult<Self> {
        let mut options = ReadOptions::default();
        options.walls = walls;
        options.frame_rate = frame_rate;
        options.unit = unit;
        options.columns = columns;
        let read = at_length(py, move |_| throng::Trajectories::read(path, &options))?;
        warn(py, read.warnings()).map(|()| Self::new(read))
    }

    fn frame_rate(&self) -> f64 {
        self.0.frame_rate()
    }

    fn ids(&self) -> Vec<String> {
        self.0.ids().to_vec()
    }

    /// Returns each sample's person, frame, state and layer, and its x, y, z, vx and vy. A recording has -1 and NaN for what it lacks.
    fn samples<'py>(&self, py: Python<'py>) -> (Shaped<'py, i64, [usize; 2]>, Shaped<'py, f64, [usize; 2]>) {
        let row = |it: throng::Sample| {
            let [state, layer] = it.simulated.map_or([-1; 2], |(_, state, layer)| [state.into(), layer.into()]);
            let velocity = it.simulated.map_or(DVec2::NAN, |(velocity, ..)| velocity.as_dvec2());
            (
                [it.person as i64, it.frame, state, layer],
                [it.position.x, it.position.y, it.position.z, velocity.x, velocity.y],
            )
        };
        let (labels, values): (Vec<_>, Vec<_>) = py.detach(|| self.0.samples().map(row).unzip());
        (shaped(py, [labels.len(), 4], labels.into_flattened()), shaped(py, [values.len(), 5], values.into_flattened()))
    }

    fn walls(&self) -> Vec<Vec<[f64; 2]>> {
        self.0.walls().map(points).collect()
    }

    fn walkable(&self) -> Vec<Vec<Vec<[f64; 2]>>> {
        self.0.walkable().iter().map(|rings| rings.iter().map(|ring| points(ring)).collect()).collect()
    }

    fn spans_floors(&self) -> bool {
        self.0.spans_floors()
    }

    fn measure(&self, py: Python, line: Option<[[f64; 2]; 2]>, area: Option<Vec<[f64; 2]>>) -> PyResult<String> {
        let own = Arc::clone(&self.0);
        let area: Option<Vec<DVec2>> = area.map(|corners| corners.into_iter().map(DVec2::from).collect());
        let results = at_length(py, move |_| own.measure(line.map(|ends| ends.map(DVec2::from)), area.as_deref()))?;
        let line = results.lines.first().map(|(_, line)| line);
        serde_json::to_string(&(line, results.areas.first().map(|(_, area)| area))).map_err(refusal)
    }
}
