//! Reads a running simulation: its agents, its measurements, and what a robot in it senses.

use super::{Event, Simulation};
use crate::study::Summary;
use glam::{DVec2, DVec3};
use std::sync::OnceLock;
use throng_core::frame::{AgentId, CommandError, Vector};
use throng_core::input::Diagnostic;
use throng_core::sim::{Echo, Lidar, Sensors, Sighting, SimulationKind};

/// The columns hold the agents of one moment as parallel arrays. Each is filled when it is first read.
#[derive(Default)]
pub(super) struct Columns {
    roster: OnceLock<(Vec<AgentId>, Vec<u32>)>,
    vectors: [OnceLock<Vec<DVec3>>; 5],
    bodies: OnceLock<Bodies>,
}

struct Bodies {
    radii: Vec<f64>,
    classes: Vec<u32>,
    layers: Vec<u8>,
}

/// Reading.
impl Simulation {
    fn columns(&self) -> &Columns {
        self.columns.get_or_init(Box::default)
    }

    fn ids_and_states(&self) -> &(Vec<AgentId>, Vec<u32>) {
        self.columns().roster.get_or_init(|| {
            let mut roster = Vec::new();
            self.inner.write_roster(&mut roster);
            roster.into_iter().unzip()
        })
    }

    fn bodies(&self) -> &Bodies {
        self.columns().bodies.get_or_init(|| {
            let frame = self.inner.frame();
            let present = || self.ids().iter().filter_map(|&id| frame.agent(id));
            Bodies {
                radii: present().map(|agent| agent.radius()).collect(),
                classes: present().map(|agent| agent.class).collect(),
                layers: present().map(|agent| agent.layer).collect(),
            }
        })
    }

    /// Returns one vector of each agent.
    pub fn vectors(&self, which: Vector) -> &[DVec3] {
        self.columns().vectors[which as usize].get_or_init(|| {
            let mut column = Vec::with_capacity(self.roster.len());
            self.visit(which, |_, value| column.push(value));
            column
        })
    }

    /// Shows `visit` one vector of each agent, in order of id. That fills a caller's own array with no copy in between.
    pub fn visit(&self, which: Vector, mut visit: impl FnMut(AgentId, DVec3)) {
        self.inner.visit(which, &mut visit);
    }

    /// The number of agents that are present.
    pub fn count(&self) -> usize {
        if self.is_roster_stale { self.ids().len() } else { self.roster.len() }
    }

    /// Whether an agent is present.
    pub fn contains(&self, id: AgentId) -> bool {
        if self.is_roster_stale {
            self.index_of(id).is_some()
        } else {
            self.roster.binary_search_by_key(&id, |it| it.0).is_ok()
        }
    }

    /// The number of agents that have entered so far. Every id is below it.
    pub fn entered(&self) -> usize {
        if self.is_roster_stale { self.inner.agent_counts().agents } else { self.counts.agents }
    }

    /// Whether the agents are people, who can be changed and can carry sensors.
    pub fn is_crowd(&self) -> bool {
        self.is_crowd
    }

    /// Whether the agents fly or swim, so that their z is no height of a floor.
    pub fn is_flock(&self) -> bool {
        self.inner.info().simulation_kind == SimulationKind::Flock
    }

    /// The seed of all random draws.
    pub fn seed(&self) -> u64 {
        self.inner.info().seed
    }

    /// The ids of the robots that the [options](super::Options::robot) added, in their order.
    pub fn robots(&self) -> &[AgentId] {
        &self.robots
    }

    /// The simulated seconds so far.
    pub fn time(&self) -> f64 {
        self.inner.time()
    }

    /// The steps that have been taken.
    pub fn steps(&self) -> u64 {
        self.inner.steps()
    }

    /// The seconds from one step to the next.
    pub fn time_step(&self) -> f64 {
        self.inner.info().time_step
    }

    /// The ids of the agents that are present, in rising order.
    pub fn ids(&self) -> &[AgentId] {
        &self.ids_and_states().0
    }

    /// Where an agent is in the slices, if it is present.
    pub fn index_of(&self, id: AgentId) -> Option<usize> {
        self.ids().binary_search(&id).ok()
    }

    /// The position of each agent. A person's z is the height of the floor.
    pub fn positions(&self) -> &[DVec3] {
        self.vectors(Vector::Position)
    }

    /// The position of one agent, if it is present.
    pub fn position(&self, id: AgentId) -> Option<DVec3> {
        self.index_of(id).map(|index| self.positions()[index])
    }

    /// The velocity of each agent.
    pub fn velocities(&self) -> &[DVec3] {
        self.vectors(Vector::Velocity)
    }

    /// The unit vector along which each agent faces.
    pub fn facings(&self) -> &[DVec3] {
        self.vectors(Vector::Facing)
    }

    /// The radius of each agent.
    pub fn radii(&self) -> &[f64] {
        &self.bodies().radii
    }

    /// The state of each agent, as an index into [`state_names`](Self::state_names).
    pub fn states(&self) -> &[u32] {
        &self.ids_and_states().1
    }

    /// The names of the behaviour's states, in the order of the scene.
    pub fn state_names(&self) -> Vec<&str> {
        self.inner.info().states.iter().map(|state| state.name.as_str()).collect()
    }

    /// What happened during the last step, after what the program had changed before it.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The class of each agent, which is a label that its profile gives.
    pub fn classes(&self) -> &[u32] {
        &self.bodies().classes
    }

    /// The layer of each agent, as an index into [`layer_names`](Self::layer_names).
    pub fn layers(&self) -> &[u8] {
        &self.bodies().layers
    }

    /// The names of the layers, with the ground first.
    pub fn layer_names(&self) -> &[String] {
        &self.inner.info().layers
    }

    /// The names of the external triggers, which [`fire`](Self::fire) raises.
    pub fn triggers(&self) -> &[String] {
        &self.inner.info().triggers
    }

    /// The walls that are there now, with shut doors and the edges of floors. Each has its two ends and its layer, and the walls
    /// of one outline follow each other.
    pub fn walls(&self) -> Vec<([DVec2; 2], u8)> {
        let walls = self.sensors().map(Sensors::walls).unwrap_or_default();
        walls.into_iter().map(|(wall, layer)| ([wall.start, wall.end], layer)).collect()
    }

    /// The latest readings of the scene's lines and areas, in the order of [`measurement_names`](Self::measurement_names).
    ///
    /// Until the run has ended, they are at least 0.6 s or two steps old, because a speed needs later positions. One
    /// that is not known is NaN.
    pub fn measurements(&self) -> &[f64] {
        match &self.measuring {
            Some(measuring) if self.has_ended() => measuring.readings_at_end(&*self.inner),
            Some(measuring) => &measuring.latest,
            None => &[],
        }
    }

    /// `underway`, and then names such as `gates.crossings`, `gates.flow` and `hall.density`.
    pub fn measurement_names(&self) -> &[String] {
        self.measuring.as_ref().map_or(&[], |measuring| &measuring.names)
    }

    /// The latest reading of this name, if it is known.
    pub fn measurement(&self, name: &str) -> Option<f64> {
        let index = self.measurement_names().iter().position(|own| own == name)?;
        Some(self.measurements()[index]).filter(|value| !value.is_nan())
    }

    /// The figures of the run so far, as `throng run` gives them.
    pub fn summary(&self) -> Summary {
        let results = self.measuring.as_ref().map(|measuring| measuring.results(&*self.inner));
        let mut summary = Summary::so_far(&*self.inner, results);
        // A program can step on past the end, and can end a run by removing those who have not finished.
        let cleared_at = if self.inner.agent_counts().withdrawn > 0 { self.last_finish } else { self.cleared_at };
        summary.clearance_time = summary.clearance_time.and(cleared_at);
        summary
    }

    /// Returns a digest of the agents' motion and states, which is equal for runs that agree to the last bit. A changed
    /// goal or door shows in it only once it has changed someone's motion.
    pub fn state_hash(&self) -> u64 {
        self.inner.state_hash()
    }

    /// The warnings that [`take_warnings`](Self::take_warnings) would return.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The warnings of loading and of the steps since the last call. The library itself prints nothing.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.warnings)
    }
}

/// Sensing from one agent. Bodies are discs, and only what is on that agent's floor counts.
impl Simulation {
    fn sensors(&self) -> Result<&dyn Sensors, CommandError> {
        self.inner.as_sensors().ok_or(CommandError::Unsupported)
    }

    /// Returns one echo for each ray of a lidar. The noise depends only on the seed, the agent and the step.
    pub fn scan(&self, id: AgentId, lidar: &Lidar) -> Result<Vec<Echo>, CommandError> {
        self.sensors()?.scan(id, lidar)
    }

    /// Returns up to `count` other agents whose centres are within `range` metres, nearest first.
    ///
    /// With `occlusion`, those are left out whom walls and nearer bodies hide at each of five points across their width.
    pub fn nearest(
        &self,
        id: AgentId,
        count: usize,
        range: f64,
        occlusion: bool,
    ) -> Result<Vec<Sighting>, CommandError> {
        self.sensors()?.nearest(id, count, range, occlusion)
    }
}
