//! Wraps one running simulation.

use crate::arrays::{
    SIGHTING_COLUMNS, Shaped, avoidance_named, drive_of, echo_columns, object_id, shaped, sighting_rows, vector_named,
};
use crate::errors::{failure, refusal, warn};
use crate::history::History;
use crate::scene::{Document, Goal, Newcomers, StartOptions};
use crate::threads::{at_length, briefly, repeat, stay_here};
use crate::trajectories::Trajectories;
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2, PyReadwriteArray2};
use pyo3::prelude::*;
use std::path::PathBuf;
use throng::{AgentId, Change, Event};

#[pyclass(module = "throng._native", frozen)]
pub struct Lidar(pub throng::Lidar);

#[pymethods]
impl Lidar {
    #[new]
    fn new(rays: usize, fov: f64, range: f64, noise: f64) -> PyResult<Self> {
        throng::Lidar::new(rays, fov, range, noise).map(Self).map_err(refusal)
    }

    fn angles(&self) -> Vec<f64> {
        self.0.angles().collect()
    }
}

/// An event is its kind, up to three numbers, and a name.
type EventRow = (&'static str, i64, i64, i64, Option<String>);

fn event_row(event: Event) -> Option<EventRow> {
    let number = |id: AgentId| i64::from(id.number());
    Some(match event {
        Event::Entered(id) => ("entered", number(id), 0, 0, None),
        Event::Left(id) => ("left", number(id), 0, 0, None),
        Event::ChangedState { id, from, to } => ("changed_state", number(id), from.into(), to.into(), None),
        Event::Touched(id, object) => ("contact", number(id), object_id(object), 0, None),
        Event::Scene(name) => ("fired", 0, 0, 0, Some(name)),
        _ => return None,
    })
}

/// This is one change to one agent, named by what its value is.
#[derive(FromPyObject)]
enum Edit {
    State(String),
    Property(String, f64),
    Goal {
        #[pyo3(item)]
        goal: Goal,
    },
    Velocity {
        #[pyo3(item)]
        velocity: [f64; 2],
    },
}

#[pyclass(module = "throng._native")]
pub struct Simulation(pub throng::Simulation);

impl Simulation {
    fn get(&self) -> &throng::Simulation {
        stay_here();
        &self.0
    }

    fn get_mut(&mut self) -> &mut throng::Simulation {
        stay_here();
        &mut self.0
    }

    fn warned(mut self, py: Python) -> PyResult<Self> {
        warn(py, &self.0.take_warnings()).map(|()| self)
    }
}

#[pymethods]
impl Simulation {
    #[staticmethod]
    fn open(py: Python, file: PathBuf, options: StartOptions) -> PyResult<Self> {
        let options = options.options()?;
        Self(at_length(py, move |_| throng::Simulation::open_with(file, &options))?).warned(py)
    }

    #[staticmethod]
    fn start(py: Python, document: PyRef<Document>, options: StartOptions) -> PyResult<Self> {
        let options = options.options()?;
        let scene = document.0.clone();
        drop(document);
        Self(at_length(py, move |_| scene.start_with(&options))?).warned(py)
    }

    fn step(&mut self, py: Python, count: u64) -> PyResult<Option<Vec<EventRow>>> {
        let mut events = Vec::new();
        let mut left = count;
        repeat(py, &mut self.0, throng::Simulation::count, None, |simulation| {
            if left > 0 {
                events.extend_from_slice(simulation.step());
                left -= 1;
            }
            left > 0
        })?;
        warn(py, &self.0.take_warnings())?;
        Ok((!events.is_empty()).then(|| events.into_iter().filter_map(event_row).collect()))
    }

    /// Steps to the end. With `record`, it also returns the tracks from now on.
    fn run(&mut self, py: Python, record: bool, stop: Option<&Bound<PyAny>>) -> PyResult<Option<Trajectories>> {
        let mut tracks = record.then(|| throng::Trajectories::empty(self.get(), 1));
        let mut outcome = Ok(());
        repeat(py, &mut self.0, throng::Simulation::count, stop, |simulation| {
            outcome = tracks.as_mut().map_or(Ok(()), |tracks| tracks.record(simulation));
            let goes_on = outcome.is_ok() && !simulation.has_ended();
            if goes_on {
                simulation.step();
            }
            goes_on
        })?;
        outcome.map_err(failure)?;
        warn(py, &self.0.take_warnings())?;
        Ok(tracks.map(Trajectories::new))
    }

    fn copy(&self, py: Python) -> PyResult<Self> {
        briefly(py, 0, || Self(self.0.fork()))
    }

    fn history(&self) -> PyResult<History> {
        self.get().history().map(History).map_err(failure)
    }

    fn count(&self) -> usize {
        self.get().count()
    }

    fn time(&self) -> f64 {
        self.0.time()
    }

    fn steps(&self) -> u64 {
        self.0.steps()
    }

    fn time_step(&self) -> f64 {
        self.0.time_step()
    }

    fn seed(&self) -> u64 {
        self.0.seed()
    }

    fn has_ended(&self) -> bool {
        self.0.has_ended()
    }

    fn is_flock(&self) -> bool {
        self.0.is_flock()
    }

    fn state_hash(&self) -> u64 {
        self.get().state_hash()
    }

    fn summary(&self, py: Python) -> PyResult<String> {
        briefly(py, self.count(), || self.0.summary().json().to_string())
    }

    fn summary_text(&self, py: Python) -> PyResult<String> {
        briefly(py, self.count(), || self.0.summary().to_string())
    }

    fn measurements(&self) -> Vec<(String, f64)> {
        self.get().measurement_names().iter().cloned().zip(self.0.measurements().iter().copied()).collect()
    }

    fn state_names(&self) -> Vec<&str> {
        self.0.state_names()
    }

    fn layer_names(&self) -> Vec<String> {
        self.0.layer_names().to_vec()
    }

    fn triggers(&self) -> Vec<String> {
        self.0.triggers().to_vec()
    }

    fn robots(&self) -> Vec<u32> {
        self.0.robots().iter().map(|id| id.number()).collect()
    }

    fn walls(&self) -> Vec<([[f64; 2]; 2], u32)> {
        self.0.walls().into_iter().map(|(ends, layer)| (ends.map(Into::into), layer.into())).collect()
    }

    fn vectors<'py>(&self, py: Python<'py>, name: &str, axes: usize) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let array = PyArray2::zeros(py, [self.count(), axes], false);
        // SAFETY: the array is new, so nothing else refers to its memory.
        let mut rows = unsafe { array.as_slice_mut() }?.chunks_exact_mut(axes);
        self.0.visit(vector_named(name)?, |_, value| {
            if let Some(row) = rows.next() {
                row.iter_mut().zip(value.to_array()).for_each(|(place, own)| *place = own);
            }
        });
        Ok(array)
    }

    fn fill(&self, name: &str, mut array: PyReadwriteArray2<f64>) -> PyResult<()> {
        let mut array = array.as_array_mut();
        let mut rows = array.rows_mut().into_iter();
        self.get().visit(vector_named(name)?, |_, value| {
            if let Some(row) = rows.next() {
                row.into_iter().zip(value.to_array()).for_each(|(place, own)| *place = own);
            }
        });
        Ok(())
    }

    fn labels<'py>(&self, py: Python<'py>, name: &str) -> Bound<'py, PyArray1<i64>> {
        let own = self.get();
        match name {
            "ids" => PyArray1::from_iter(py, own.ids().iter().map(|id| id.number().into())),
            "states" => PyArray1::from_iter(py, own.states().iter().map(|&state| state.into())),
            "classes" => PyArray1::from_iter(py, own.classes().iter().map(|&class| class.into())),
            _ => PyArray1::from_iter(py, own.layers().iter().map(|&layer| layer.into())),
        }
    }

    fn radii<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f64>> {
        PyArray1::from_slice(py, self.get().radii())
    }

    fn add(&mut self, py: Python, newcomers: Newcomers) -> PyResult<(u32, u32)> {
        let agents = newcomers.agents();
        let ids = briefly(py, agents.len(), || self.0.add_all(agents))?.map_err(refusal)?;
        Ok((ids.start, ids.end))
    }

    fn remove(&mut self, ids: Vec<u32>) -> PyResult<()> {
        self.get_mut().remove(&ids.into_iter().map(AgentId::from).collect::<Vec<_>>()).map_err(refusal)
    }

    /// Makes all the edits or none. An edit of `None` releases its agent.
    fn change(&mut self, py: Python, edits: Vec<(u32, Option<Edit>)>) -> PyResult<()> {
        let change = |edit| match edit {
            Some(Edit::State(name)) => Change::SetState(name),
            Some(Edit::Property(name, value)) => Change::SetProperty(name, value),
            Some(Edit::Goal { goal }) => Change::SetGoal(goal.into()),
            Some(Edit::Velocity { velocity }) => Change::SetVelocity(velocity.into()),
            None => Change::Release,
        };
        let changes = edits.into_iter().map(|(id, edit)| (id.into(), change(edit))).collect();
        briefly(py, 0, || self.0.change_all(changes))?.map_err(refusal)
    }

    fn prefer(&mut self, velocities: PyReadonlyArray2<f64>, ids: Option<Vec<u32>>) -> PyResult<()> {
        let velocities = velocities.as_array();
        let count = ids.as_ref().map_or(self.count(), Vec::len);
        if velocities.dim() != (count, 2) {
            return Err(refusal(format!("the velocities need the shape ({count}, 2), not {:?}", velocities.dim())));
        }
        let mut rows = (0..count).map(|row| [velocities[[row, 0]], velocities[[row, 1]]].into());
        match ids {
            Some(ids) => self.get_mut().prefer(ids.into_iter().map(AgentId::from).zip(rows)),
            None => self.get_mut().prefer_each(|_| rows.next().unwrap_or_default()),
        }
        .map_err(refusal)
    }

    fn drive(&mut self, id: u32, kind: &str, numbers: Vec<f64>, seen: &str) -> PyResult<()> {
        self.get_mut().drive(id.into(), drive_of(kind, &numbers)?, avoidance_named(seen)?).map_err(refusal)
    }

    fn set_door(&mut self, name: &str, is_open: bool) -> PyResult<()> {
        if is_open { self.get_mut().open_door(name) } else { self.get_mut().shut_door(name) }.map_err(refusal)
    }

    fn fire(&mut self, trigger: &str) -> PyResult<()> {
        self.get_mut().fire(trigger).map_err(refusal)
    }

    fn scan<'py>(
        &self,
        py: Python<'py>,
        id: u32,
        lidar: &Lidar,
    ) -> PyResult<(Shaped<'py, f64, usize>, Shaped<'py, i64, usize>)> {
        let (ranges, hits) = echo_columns(self.get().scan(id.into(), &lidar.0).map_err(refusal)?.iter());
        Ok((PyArray1::from_vec(py, ranges), PyArray1::from_vec(py, hits)))
    }

    fn nearest<'py>(
        &self,
        py: Python<'py>,
        id: u32,
        count: usize,
        range: f64,
        occlusion: bool,
    ) -> PyResult<Shaped<'py, f64, [usize; 2]>> {
        let sightings = self.get().nearest(id.into(), count, range, occlusion).map_err(refusal)?;
        Ok(shaped(py, [count, SIGHTING_COLUMNS], sighting_rows(&sightings, count).collect()))
    }
}
