//! Wraps a batch of worlds. In its arrays, the first axis is the world and the second is the agent's id.

use crate::arrays::{
    SIGHTING_COLUMNS, Shaped, avoidance_named, drive_of, echo_columns, shaped, sighting_rows, vector_named,
};
use crate::errors::{failure, refusal, warn};
use crate::simulation::{Lidar, Simulation};
use crate::threads::{at_length, briefly, repeat, stay_here};
use numpy::{PyArray1, PyReadonlyArray2, PyReadonlyArray3};
use pyo3::prelude::*;
use rayon::prelude::*;
use throng::{AgentId, CommandError, Event, Object, Vector};

/// A velocity, speed or position beyond this is refused before any world is changed. It is below throng's own limits.
const LARGEST: f64 = 7e4;

type World = throng::Simulation;

/// These are the range and the hit of each ray in each world.
type Scans<'py> = (Shaped<'py, f64, [usize; 2]>, Shaped<'py, i64, [usize; 2]>);

#[pyclass(module = "throng._native")]
pub struct Batch {
    batch: throng::Batch,
    /// Each world has the contacts of the last call of `step`.
    contacts: Vec<Contacts>,
    /// These preferred velocities have been checked. Each world takes its own as it begins its next step.
    pending: Option<Vec<f64>>,
    /// The caller read the positions after the last step, so the next step gathers them on its way.
    wants_positions: bool,
    /// The last step gathered these positions, and no world has changed since.
    gathered: Option<Vec<f64>>,
}

type Contacts = Vec<(AgentId, Object)>;

/// A job is what one world reads and writes during a step.
struct Job<'a> {
    velocities: Option<&'a [f64]>,
    positions: Option<&'a mut [f64]>,
    contacts: &'a mut Contacts,
}

fn prefer_from(world: &mut World, velocities: &[f64]) {
    let outcome = world.prefer_each(|id| velocities.as_chunks().0[id.number() as usize].into());
    outcome.expect("the velocities have been checked");
}

/// Writes one vector of each agent to the place of its id, if the row has one.
fn write_vectors(world: &World, which: Vector, axes: usize, row: &mut [f64]) {
    world.visit(which, |id, value| {
        let first = id.number() as usize * axes;
        match row.get_mut(first..first + axes) {
            Some([x, y]) => [*x, *y] = [value.x, value.y],
            Some(all) => all.copy_from_slice(&value.to_array()),
            None => {}
        }
    });
}

impl Job<'_> {
    fn run(&mut self, world: &mut World) {
        if let Some(velocities) = self.velocities {
            prefer_from(world, velocities);
        }
        for event in world.step() {
            if let &Event::Touched(id, object) = event
                && let Err(place) = self.contacts.binary_search(&(id, object))
            {
                self.contacts.insert(place, (id, object));
            }
        }
        if let Some(row) = &mut self.positions {
            write_vectors(world, Vector::Position, 2, row);
        }
    }
}

fn robot_in(world: &World, robot: usize) -> AgentId {
    world.robots().get(robot).copied().unwrap_or(u32::MAX.into())
}

impl Batch {
    fn new(batch: throng::Batch) -> Self {
        Self {
            contacts: vec![Vec::new(); batch.worlds().len()],
            batch,
            pending: None,
            wants_positions: false,
            gathered: None,
        }
    }

    /// Hands the worlds their pending velocities, before they are copied or changed in another way.
    fn settle(&mut self) {
        stay_here();
        self.gathered = None;
        if let Some(pending) = self.pending.take() {
            let rows = pending.chunks((2 * self.width()).max(1));
            self.batch.worlds_mut().iter_mut().zip(rows).for_each(|(world, row)| prefer_from(world, row));
        }
    }

    fn step_once(&mut self, gathers: bool) {
        let width = self.width();
        let row_length = (2 * width).max(1);
        let pending = self.pending.take().unwrap_or_default();
        let mut positions = vec![f64::NAN; if gathers { 2 * width * self.contacts.len() } else { 0 }];
        let mut velocity_rows = pending.chunks(row_length);
        let mut position_rows = positions.chunks_mut(row_length);
        let job = |contacts| Job { velocities: velocity_rows.next(), positions: position_rows.next(), contacts };
        let mut jobs: Vec<Job> = self.contacts.iter_mut().map(job).collect();
        self.batch.for_each(&mut jobs, |world, job| job.run(world));
        self.gathered = (gathers && self.width() == width).then_some(positions);
    }

    fn worlds(&self) -> &[World] {
        stay_here();
        self.batch.worlds()
    }

    fn agents(&self) -> usize {
        self.worlds().len() * self.worlds()[0].count()
    }

    /// Asks each world about one of its agents, in parallel, and names the first world that refuses.
    fn ask<T: Send>(
        &self,
        py: Python,
        ids: &[u32],
        ask: impl Fn(&World, AgentId) -> Result<T, CommandError> + Sync,
    ) -> PyResult<Vec<T>> {
        let answers: Vec<_> = briefly(py, self.agents(), || {
            self.batch.worlds().par_iter().zip(ids).with_min_len(8).map(|(world, &id)| ask(world, id.into())).collect()
        })?;
        let named =
            |(index, answer): (usize, Result<T, _>)| answer.map_err(|why| refusal(format!("world {index}: {why}")));
        answers.into_iter().enumerate().map(named).collect()
    }

    /// Returns an array with a place for each id of each world, in which `write` fills the places of one world.
    fn by_id<T: Clone + Send>(
        &self,
        py: Python,
        (absent, axes): (T, usize),
        write: impl Fn(&World, &mut [T]) + Sync,
    ) -> PyResult<([usize; 3], Vec<T>)> {
        let shape = [self.worlds().len(), self.width(), axes];
        let mut values = vec![absent; shape.iter().product()];
        briefly(py, self.agents(), || {
            let rows = values.par_chunks_mut((shape[1] * axes).max(1)).zip(self.batch.worlds());
            rows.with_min_len(64).for_each(|(row, world)| write(world, row));
        })?;
        Ok((shape, values))
    }
}

#[pymethods]
impl Batch {
    #[staticmethod]
    fn seeded(py: Python, first: &Simulation, count: usize) -> PyResult<Self> {
        let first = first.0.fork();
        let mut batch = at_length(py, move |should_stop| throng::Batch::seeded(first, count, should_stop))?;
        // The first world has given the scene's warnings already.
        batch.worlds_mut().iter_mut().for_each(|world| drop(world.take_warnings()));
        Ok(Self::new(batch))
    }

    #[staticmethod]
    fn forks(py: Python, original: &Simulation, count: usize) -> PyResult<Self> {
        stay_here();
        briefly(py, count * original.0.count(), || Self::new(throng::Batch::forks(&original.0, count)))
    }

    fn copy(&mut self) -> Self {
        self.settle();
        Self { contacts: self.contacts.clone(), ..Self::new(self.batch.clone()) }
    }

    fn world(&mut self, index: usize) -> Simulation {
        self.settle();
        Simulation(self.worlds()[index].fork())
    }

    fn width(&self) -> usize {
        self.worlds().iter().map(World::entered).max().unwrap_or(0)
    }

    fn step(&mut self, py: Python, count: u64) -> PyResult<()> {
        self.contacts.iter_mut().for_each(Vec::clear);
        let mut left = count;
        let gathers = std::mem::take(&mut self.wants_positions);
        repeat(py, self, Self::agents, None, |own| {
            if left > 0 {
                left -= 1;
                own.step_once(gathers && left == 0);
            }
            left > 0
        })?;
        // Worlds of one scene have much the same warnings, so the first that has any speaks for all.
        let warnings = self.batch.worlds_mut().iter_mut().map(World::take_warnings);
        warn(py, &warnings.fold(Vec::new(), |first, own| if first.is_empty() { own } else { first }))
    }

    fn reset(&mut self, py: Python, indices: Vec<usize>) -> PyResult<()> {
        if indices.is_empty() {
            return Ok(());
        }
        self.settle();
        // Opening a scene takes as long as many steps, so even a few small worlds are worth sharing out.
        briefly(py, 250 * indices.len(), || self.batch.reset(&indices))?.map_err(failure)?;
        for index in indices {
            self.contacts[index].clear();
            self.batch.worlds_mut()[index].take_warnings();
        }
        Ok(())
    }

    fn vectors<'py>(&mut self, py: Python<'py>, name: &str, axes: usize) -> PyResult<Shaped<'py, f64, [usize; 3]>> {
        let which = vector_named(name)?;
        if (which, axes) == (Vector::Position, 2) {
            self.wants_positions = true;
            if let Some(gathered) = self.gathered.take() {
                return Ok(shaped(py, [self.worlds().len(), self.width(), axes], gathered));
            }
        }
        let (shape, values) = self.by_id(py, (f64::NAN, axes), |world, row| write_vectors(world, which, axes, row))?;
        Ok(shaped(py, shape, values))
    }

    fn radii<'py>(&self, py: Python<'py>) -> PyResult<Shaped<'py, f64, [usize; 2]>> {
        let ([worlds, ids, _], values) = self.by_id(py, (f64::NAN, 1), |world, row| {
            world.ids().iter().zip(world.radii()).for_each(|(id, &radius)| row[id.number() as usize] = radius);
        })?;
        Ok(shaped(py, [worlds, ids], values))
    }

    fn states<'py>(&self, py: Python<'py>) -> PyResult<Shaped<'py, i64, [usize; 2]>> {
        let ([worlds, ids, _], values) = self.by_id(py, (-1, 1), |world, row| {
            world.ids().iter().zip(world.states()).for_each(|(id, &state)| row[id.number() as usize] = state.into());
        })?;
        Ok(shaped(py, [worlds, ids], values))
    }

    fn times<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f64>> {
        PyArray1::from_iter(py, self.worlds().iter().map(World::time))
    }

    fn ended<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        PyArray1::from_iter(py, self.worlds().iter().map(World::has_ended))
    }

    fn seeds(&self) -> Vec<u64> {
        self.worlds().iter().map(World::seed).collect()
    }

    fn state_hashes(&self) -> Vec<u64> {
        self.worlds().iter().map(World::state_hash).collect()
    }

    fn robot_ids<'py>(&self, py: Python<'py>, robot: usize) -> Bound<'py, PyArray1<i64>> {
        PyArray1::from_iter(py, self.worlds().iter().map(|world| robot_in(world, robot).number().into()))
    }

    fn touched<'py>(&self, py: Python<'py>, ids: Vec<u32>, people: bool, walls: bool) -> Bound<'py, PyArray1<bool>> {
        let counts = |object: Object| if object == Object::Wall { walls } else { people };
        let worlds = self.contacts.iter().zip(ids);
        PyArray1::from_iter(py, worlds.map(|(own, id)| own.iter().any(|it| it.0.number() == id && counts(it.1))))
    }

    fn prefer(&mut self, velocities: PyReadonlyArray3<f64>) -> PyResult<()> {
        if !self.worlds()[0].is_crowd() {
            return Err(refusal(CommandError::Unsupported));
        }
        let shape = (self.worlds().len(), self.width(), 2);
        if velocities.as_array().dim() != shape {
            return Err(refusal(format!(
                "the velocities need the shape {shape:?}, not {:?}",
                velocities.as_array().dim()
            )));
        }
        let values = velocities.as_array().as_standard_layout().into_owned().into_raw_vec_and_offset().0;
        let is_usable = |value: &f64| value.abs() <= LARGEST;
        if !values.iter().fold(true, |all, value| all & is_usable(value)) {
            let places = values.iter().enumerate().filter(|(_, value)| !is_usable(value));
            let mut places = places.map(|(place, _)| (place / 2 / shape.1, (place / 2 % shape.1) as u32));
            if let Some((world, id)) = places.find(|&(world, id)| self.worlds()[world].contains(id.into())) {
                return Err(refusal(format!("world {world}: the velocity of agent {id} is not finite, or too large")));
            }
        }
        self.pending = Some(values);
        Ok(())
    }

    fn drive(
        &mut self,
        py: Python,
        ids: Vec<u32>,
        kind: &str,
        numbers: PyReadonlyArray2<f64>,
        seen: &str,
    ) -> PyResult<()> {
        let avoidance = avoidance_named(seen)?;
        self.settle();
        let mut drives = Vec::new();
        for (index, (row, &id)) in numbers.as_array().rows().into_iter().zip(&ids).enumerate() {
            if !row.iter().all(|value| value.abs() <= LARGEST) {
                return Err(refusal(format!("world {index}: {row} is not finite, or too large")));
            } else if !self.worlds()[index].contains(id.into()) {
                return Err(refusal(format!("world {index}: {}", CommandError::NoSuchAgent(id.into()))));
            }
            drives.push(drive_of(kind, &row.to_vec())?);
        }
        briefly(py, self.agents(), || {
            let worlds = self.batch.worlds_mut().par_iter_mut().zip(ids).zip(drives).with_min_len(64);
            worlds.try_for_each(|((world, id), drive)| world.drive(id.into(), drive, avoidance))
        })?
        .map_err(refusal)
    }

    fn release(&mut self, ids: Vec<u32>) -> PyResult<()> {
        self.settle();
        let mut worlds = self.batch.worlds_mut().iter_mut().zip(ids).filter(|(world, id)| world.contains((*id).into()));
        worlds.try_for_each(|(world, id)| world.release(id.into())).map_err(refusal)
    }

    fn scan<'py>(&self, py: Python<'py>, ids: Vec<u32>, lidar: &Lidar) -> PyResult<Scans<'py>> {
        let echoes = self.ask(py, &ids, |world, id| world.scan(id, &lidar.0))?;
        let shape = [echoes.len(), lidar.0.angles().len()];
        let (ranges, hits) = echo_columns(echoes.iter().flatten());
        Ok((shaped(py, shape, ranges), shaped(py, shape, hits)))
    }

    fn nearest<'py>(
        &self,
        py: Python<'py>,
        ids: Vec<u32>,
        count: usize,
        range: f64,
        occlusion: bool,
    ) -> PyResult<Shaped<'py, f64, [usize; 3]>> {
        let sightings = self.ask(py, &ids, |world, id| world.nearest(id, count, range, occlusion))?;
        let rows = sightings.iter().flat_map(|own| sighting_rows(own, count));
        Ok(shaped(py, [sightings.len(), count, SIGHTING_COLUMNS], rows.collect()))
    }
}
