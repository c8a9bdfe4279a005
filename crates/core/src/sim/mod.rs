//! Defines [`Simulation`], which every kind of simulation offers to the viewer, the recorders and the command line.

mod capabilities;
mod clock;
mod egress;
mod fingerprint;
mod presentation;
mod random;
mod sensors;
mod slices;

pub use capabilities::{Capabilities, Extent, FigureSource, Preparable, Seekable, Timetable, TimetableSource};
pub use clock::Clock;
pub use egress::{Egress, EscapeRoute, Passage, PassageKind};
pub use fingerprint::Fingerprint;
pub use presentation::{Drawable, Focus, Inspectable, Scenery, Surroundings};
pub use random::{Draws, Random, Stream};
pub use sensors::{Contact, Echo, Lidar, Object, Sensors, Sighting};
pub use slices::{Hazard, Slice};

use crate::draw::{Color, MapLayer, Palette};
use crate::frame::{AgentFrame, AgentId, Command, CommandError, Detectors, Frame, Link, Remaining};
use crate::frame::{StateInfo, Stuck, Vector};
use crate::geom::{Bounds, Region, Segment};
use crate::input::Diagnostic;
use glam::DVec3;
use std::sync::Arc;

/// This is the name of the state of a vehicle that is slowing down.
pub const BRAKING: &str = "Braking";

/// The kind of a simulation says what its agents are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SimulationKind {
    #[default]
    Crowd,
    /// The agents fly or swim.
    Flock,
    Road,
}

impl SimulationKind {
    /// Returns the name of this kind's only model, or `None` for a crowd, which has a choice of models.
    pub const fn only_model(self) -> Option<&'static str> {
        match self {
            Self::Crowd => None,
            Self::Flock => Some("boids"),
            Self::Road => Some("traffic"),
        }
    }
}

/// The basis of the flows says what limits a declared door, gate, stair or escalator that has no `flow_limit`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Flows {
    /// Each door, gate, stair and escalator keeps to its design capacity.
    #[default]
    Design,
    /// Only the pedestrian model limits the flow.
    Free,
}

crate::input::choices!(impl Flows);

impl Flows {
    /// These are the names that files use, in the order of the variants.
    pub const NAMES: &[&str] = &["design", "free"];

    /// Returns the name that files use.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Returns a clause that describes the basis in summaries and reports.
    pub fn basis(self) -> &'static str {
        match self {
            Self::Design => "declared doors, gates and stairs keep to their design capacities",
            Self::Free => "flows are the model's own, without design capacities",
        }
    }
}

/// This struct holds the facts about a simulation that stay the same for a whole run.
#[derive(Clone, Debug, Default)]
pub struct SimulationInfo {
    pub model: &'static str,
    /// A calibrated model was fitted to measured crowds.
    pub is_calibrated: bool,
    pub flows: Flows,
    pub seed: u64,
    /// The time step is the time from one frame to the next, in seconds.
    pub time_step: f64,
    pub duration: f64,
    pub states: Vec<StateInfo>,
    pub links: Vec<Link>,
    /// These name the classes, after a flock's species or a crowd's profiles. A name may be empty or missing.
    pub species: Vec<String>,
    /// [`Command::Trigger`] can raise the triggers with these names.
    pub triggers: Vec<String>,
    /// The bounds contain the walls, the goals and every agent's start.
    pub bounds: Bounds,
    pub walls: Vec<Segment>,
    pub sliders: Vec<Slider>,
    pub map_layers: Vec<MapLayer>,
    pub coloured_by_speed: bool,
    /// A run has turnover if agents enter or leave during it.
    pub has_turnover: bool,
    pub detectors: Detectors,
    /// These are the names of the layers, with the ground first.
    pub layers: Vec<String>,
    /// These are the names of the exits, and of the population of each profile.
    pub exits: Vec<String>,
    pub populations: Vec<String>,
    /// The profiles with these indices use a wheelchair.
    pub wheelchairs: Vec<u32>,
    /// These are the heights of the lowest and the highest ground.
    pub heights: [f64; 2],
    /// These are the names and heights of the storeys that can be shown alone, from the lowest up.
    pub storeys: Vec<(String, f64)>,
    pub simulation_kind: SimulationKind,
    /// A recording only plays back a file, so commands change nothing. `recorded_rate` is the file's frames per second.
    pub is_recording: bool,
    pub recorded_rate: Option<f64>,
}

impl SimulationInfo {
    /// Returns whether the agents are people.
    pub fn is_crowd(&self) -> bool {
        self.simulation_kind == SimulationKind::Crowd
    }

    /// Returns whether this is traffic that was reconstructed from sensors, and not a recording of it.
    pub fn is_reconstruction(&self) -> bool {
        self.simulation_kind == SimulationKind::Road && !self.is_recording
    }

    /// Returns whether this is the state of a vehicle that is slowing down.
    pub fn is_braking(&self, state: u32) -> bool {
        self.simulation_kind == SimulationKind::Road
            && self.states.get(state as usize).is_some_and(|it| it.name == BRAKING)
    }

    /// Returns the colour of a state. Braking is red, as on a real road.
    pub fn state_color(&self, palette: Palette, state: u32) -> Color {
        if self.is_braking(state) {
            palette.red()
        } else if self.simulation_kind == SimulationKind::Road {
            palette.other_than_red(state)
        } else {
            palette.category(state)
        }
    }

    /// Returns whether the simulation is only a placeholder for a scene that cannot run.
    pub fn is_blank(&self) -> bool {
        self.is_recording && self.recorded_rate.is_none()
    }
}

/// A slider is a value that [`Command::Slider`] can change during a run.
#[derive(Clone, Debug)]
pub struct Slider {
    pub label: &'static str,
    pub help: &'static str,
    pub unit: &'static str,
    /// The slider runs from 0 to this value.
    pub top: f64,
    /// This is the value that the scene's files give.
    pub value: f64,
    /// The label is shown in place of this value, which is 0, or infinity for the top of the range.
    pub special: Option<(f64, &'static str)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    AllFinal,
    Duration,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AgentCounts {
    /// This counts every agent that has entered so far.
    pub agents: usize,
    /// This counts the agents that are in a final state, or were removed by one.
    pub finished: usize,
    pub removed: usize,
    /// This counts the agents that a command removed before they had finished.
    pub withdrawn: usize,
    /// This counts the agents that have yet to enter, or is `None` if there is no limit to them.
    pub to_come: Option<usize>,
    /// This counts the agents that are due to enter but have found no room.
    pub held_outside: usize,
    /// This is the total time that agents have been held outside, in seconds.
    pub seconds_outside: f64,
}

impl AgentCounts {
    /// Returns the number of agents that have entered or are known to be coming.
    pub fn expected(self) -> usize {
        self.agents + self.to_come.unwrap_or(self.held_outside)
    }
}

/// A simulation advances in steps of a fixed length, and reports its agents after each.
///
/// Drawing and inspection are in [`Drawable`] and [`Inspectable`]. What only some kinds of simulation can do is reached
/// through [`Capabilities`].
pub trait Simulation: Drawable + Inspectable + Capabilities + Send + Sync {
    /// Returns what stays the same for the whole run.
    fn info(&self) -> &Arc<SimulationInfo>;

    /// Advances by one time step.
    fn step(&mut self);

    /// Returns how many steps have been taken.
    fn steps(&self) -> u64;

    /// Returns why the run has ended, or `None` while it goes on.
    fn ending(&self) -> Option<Ending>;

    /// Overwrites `frame` with the present agents, reusing its memory.
    fn write_frame(&self, frame: &mut Frame);

    /// Overwrites `roster` with the id and state of each agent that is present, in order of id.
    fn write_roster(&self, roster: &mut Vec<(AgentId, u32)>) {
        *roster = self.frame().agents.iter().map(|agent| (agent.id, agent.state)).collect();
    }

    /// Shows `visit` one vector of each agent that is present, in order of id.
    fn visit(&self, which: Vector, visit: &mut dyn FnMut(AgentId, DVec3)) {
        self.frame().agents.iter().for_each(|agent| visit(agent.id, agent.vector(which)));
    }

    /// Returns the walkable area of a layer, with every door open. The piece where most agents start comes first.
    fn walkable(&self, _layer: u8) -> Region {
        Region::default()
    }

    /// Makes a change, which takes effect by the next step. A command that fails changes nothing.
    fn apply(&mut self, _command: &Command) -> Result<(), CommandError> {
        Err(CommandError::Unsupported)
    }

    /// Returns the agents that left during the last step. That step's frame still shows them, where they ended.
    fn departed(&self) -> &[AgentFrame] {
        &[]
    }

    /// Returns an independent copy, which continues exactly as this simulation would.
    fn snapshot(&self) -> Box<dyn Simulation>;

    /// Estimates the bytes that a snapshot keeps alive.
    fn footprint(&self) -> usize;

    /// Returns the names of the events that fired in the last step.
    fn fired_events(&self) -> &[Arc<str>] {
        &[]
    }

    /// Returns a digest that is equal for runs that agree to the last bit.
    fn state_hash(&self) -> u64;

    /// Counts the agents that have entered, finished and are still to come.
    fn agent_counts(&self) -> AgentCounts;

    /// Returns the agents that are stuck, in order of id.
    fn stuck(&self) -> Vec<Stuck> {
        Vec::new()
    }

    /// Counts the agents that are present and have not finished, by state and then by reason.
    fn remaining(&self) -> Vec<Remaining> {
        Vec::new()
    }

    /// Returns the warnings that have arisen since the last call.
    fn take_warnings(&mut self) -> Vec<Diagnostic>;

    /// Returns the simulated seconds so far.
    fn time(&self) -> f64 {
        Clock::seconds(self.steps(), self.info().time_step)
    }

    /// Returns a new frame of the present agents.
    fn frame(&self) -> Frame {
        let mut frame = Frame::default();
        self.write_frame(&mut frame);
        frame
    }
}
