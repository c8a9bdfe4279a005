//! Holds the one simulator of Menge's API, and gives a simulation of fixed steps the step that a client asks for.

use crate::boundary::{Failure, Outcome, ThrongStatus, c_string, guard, invalid};
use std::ffi::CString;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use throng_engine::glam::{DVec2, DVec3};
use throng_engine::{AgentId, Options, Registry, Simulation, Vector};

/// Menge's API ignores the scene's own step and duration, and takes these seconds.
const TIME_STEP: f64 = 0.1;
const DURATION: f64 = 1e6;
/// A client may ask for a step of at most this many seconds.
const LONGEST_STEP: f64 = 3600.0;

static SIMULATOR: Mutex<Option<Simulator>> = Mutex::new(None);

pub(super) struct Simulator {
    pub simulation: Simulation,
    pub states: Vec<CString>,
    pub triggers: Vec<CString>,
    /// Each wall has the index of the next one in its outline, or the number of walls if it is the last of an open one.
    pub walls: Vec<([DVec2; 2], usize)>,
    /// The client's step is this many of the simulation's.
    stride: f64,
    /// The simulation is ahead of the client by this share of its step.
    lead: f64,
    /// While there is a lead, these are the ids and positions before the last step.
    earlier: (Vec<AgentId>, Vec<DVec3>),
    /// These triggers were raised before the first step, and must outlast a change of the time step.
    early_triggers: Vec<String>,
}

/// Replaces the simulator, and says whether there is one now.
pub(super) fn replace(open: impl FnOnce() -> Outcome<Simulator>) -> bool {
    let mut own = SIMULATOR.lock().unwrap_or_else(PoisonError::into_inner);
    guard(|| {
        *own = None;
        open().map(|simulator| *own = Some(simulator))
    }) == ThrongStatus::Ok
}

/// Returns the result of `body`, or `None` if that fails or there is no simulator. A panic discards the simulator.
pub(super) fn with_simulator<T>(body: impl FnOnce(&mut Simulator) -> Outcome<T>) -> Option<T> {
    let mut own = SIMULATOR.lock().unwrap_or_else(PoisonError::into_inner);
    let mut result = None;
    let status = guard(|| {
        let simulator = own.as_mut().ok_or_else(|| invalid("InitSimulator has not succeeded"))?;
        body(simulator).map(|value| result = Some(value))
    });
    if status == ThrongStatus::Broken {
        std::mem::forget(own.take());
    }
    result
}

fn linked(walls: &[([DVec2; 2], u8)]) -> Vec<([DVec2; 2], usize)> {
    let mut first = 0;
    let link = |(index, &(ends, _)): (usize, &([DVec2; 2], u8))| {
        let is_closing = ends[1] == walls[first].0[0];
        let goes_on = !is_closing && walls.get(index + 1).is_some_and(|(next, _)| next[0] == ends[1]);
        let next = match (goes_on, is_closing) {
            (true, _) => index + 1,
            (_, true) => first,
            _ => walls.len(),
        };
        first = if goes_on { first } else { index + 1 };
        (ends, next)
    };
    walls.iter().enumerate().map(link).collect()
}

/// Loads each of throng's plug-ins in a folder. Menge's own, which are of no use here, fail to load and are passed over.
fn plugins_in(folder: &Path) -> Registry {
    let mut registry = Registry::new();
    let mut paths: Vec<_> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|own| own == std::env::consts::DLL_EXTENSION));
    paths.sort();
    paths.iter().for_each(|path| _ = registry.load_library(path));
    registry
}

impl Simulator {
    pub fn open(behavior: &str, scene: &str, model: &str, plugins: Option<&str>) -> Outcome<Self> {
        let registry = plugins.map(|folder| plugins_in(folder.as_ref())).unwrap_or_default();
        let options = Options::new().behavior(behavior).model(model).time_step(TIME_STEP).duration(DURATION);
        let simulation = Simulation::open_with(scene, &options.registry(registry).measure_sparingly())?;
        Ok(Self {
            states: simulation.state_names().into_iter().map(c_string).collect(),
            triggers: simulation.triggers().iter().map(|name| c_string(name)).collect(),
            walls: linked(&simulation.walls()),
            simulation,
            stride: 1.0,
            lead: 0.0,
            earlier: Default::default(),
            early_triggers: Vec::new(),
        })
    }

    /// Before the first step, this sets the simulation's own step. Later that stays, and positions are interpolated.
    pub fn set_time_step(&mut self, seconds: f32) -> Outcome {
        // The shortest decimal of a float is what the client wrote, so 0.1f becomes exactly the 0.1 of a scene file.
        let seconds: f64 = seconds.to_string().parse().unwrap_or(f64::NAN);
        if !(seconds > 0.0 && seconds <= LONGEST_STEP) {
            return Err(invalid(format!("a time step cannot be {seconds} s")));
        }
        if self.simulation.steps() == 0 && seconds != self.simulation.time_step() {
            self.simulation = self.simulation.restart_with_time_step(seconds)?;
            self.early_triggers.iter().try_for_each(|name| self.simulation.fire(name))?;
        }
        self.stride = seconds / self.simulation.time_step();
        Ok(())
    }

    pub fn step(&mut self) -> bool {
        self.lead -= self.stride;
        while self.lead < -1e-6 && !self.simulation.has_ended() {
            self.lead += 1.0;
            if self.lead > 1e-6 {
                self.earlier = (self.simulation.ids().to_vec(), self.simulation.positions().to_vec());
            }
            self.simulation.step();
        }
        if self.simulation.has_ended() || self.lead <= 1e-6 {
            self.lead = 0.0;
        }
        !self.simulation.has_ended()
    }

    pub fn fire(&mut self, trigger: &str) -> Outcome {
        self.simulation.fire(trigger)?;
        if self.simulation.steps() == 0 {
            self.early_triggers.push(trigger.into());
        }
        Ok(())
    }

    pub fn row(&self, index: usize) -> Outcome<usize> {
        let row = u32::try_from(index).ok().and_then(|id| self.simulation.index_of(id.into()));
        row.ok_or_else(|| Failure(ThrongStatus::NotFound, format!("agent {index} is not in the scene")))
    }

    pub fn vector(&self, index: usize, which: Vector) -> Outcome<DVec3> {
        let row = self.row(index)?;
        let now = self.simulation.vectors(which)[row];
        let (ids, positions) = &self.earlier;
        let earlier = ids
            .binary_search(&self.simulation.ids()[row])
            .ok()
            .filter(|_| which == Vector::Position && self.lead > 0.0);
        // Someone who has teleported does not glide there.
        let longest_walk = || 2.0 * self.simulation.velocities()[row].length() * self.simulation.time_step() + 0.5;
        let earlier = earlier.map(|row| positions[row]).filter(|before| before.distance(now) <= longest_walk());
        Ok(earlier.map_or(now, |before| now.lerp(before, self.lead)))
    }

    pub fn wall(&self, index: usize) -> Outcome<([DVec2; 2], usize)> {
        self.walls
            .get(index)
            .copied()
            .ok_or_else(|| Failure(ThrongStatus::NotFound, format!("there is no obstacle {index}")))
    }
}
