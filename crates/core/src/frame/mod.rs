//! Defines the plain data that leaves and enters a simulation, such as frames and commands.

mod command;
mod detector;
mod flight;
mod poses;
mod readings;

pub use command::{Avoidance, Change, Command, CommandError, Destination, Drive, NewAgent};
pub use detector::{Detector, Detectors, Scale, Span, Storey, Surface, Terrain, Zone};
pub use flight::{Figure, Flight};
pub use poses::{PoseBlock, Poses};
pub use readings::{Exit, FigureTable, Figures, Link, Remaining, Section, StateInfo, Statistic, Stuck, counted};

use glam::{DVec3, Vec2, Vec3};
use std::fmt;

/// Things on different floors meet only within this many metres of height.
pub const STOREY: f64 = 1.5;

/// Returns the metabolic power of walking, in watts per kilogram.
pub fn walking_power(speed: f64) -> f64 {
    2.23 + 1.26 * speed * speed
}

/// An id names an agent for a whole run. Ids count from 0 and are never reused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct AgentId(#[doc(hidden)] pub u32);

impl AgentId {
    /// Returns the number that trajectory files use for the agent.
    pub fn number(self) -> u32 {
        self.0
    }
}

impl From<u32> for AgentId {
    fn from(number: u32) -> Self {
        Self(number)
    }
}

impl fmt::Display for AgentId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An agent frame describes one agent at one moment, in the scene's own coordinates with z up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AgentFrame {
    #[doc(hidden)]
    pub id: AgentId,
    #[doc(hidden)]
    pub position: DVec3,
    #[doc(hidden)]
    pub velocity: Vec3,
    #[doc(hidden)]
    pub preferred: Vec2,
    #[doc(hidden)]
    pub facing: Vec2,
    /// The semi-axes are half the body's depth and half its width.
    #[doc(hidden)]
    pub semi_axes: Vec2,
    #[doc(hidden)]
    pub class: u32,
    /// This is the index of the agent's population in a crowd.
    #[doc(hidden)]
    pub population: u32,
    /// The members of a party have the id of its first member.
    #[doc(hidden)]
    pub party: Option<AgentId>,
    #[doc(hidden)]
    pub state: u32,
    #[doc(hidden)]
    pub layer: u8,
    #[doc(hidden)]
    pub finished: bool,
    /// The agent's pre-movement time has not run out.
    #[doc(hidden)]
    pub premoving: bool,
    /// The agent waits for a service, a lift, a train or an assistant, and so is in no queue for a door.
    #[doc(hidden)]
    pub awaits_service: bool,
    #[doc(hidden)]
    pub stuck: bool,
    #[doc(hidden)]
    pub flight: Option<Flight>,
}

impl AgentFrame {
    /// Returns the agent's id.
    pub fn id(&self) -> AgentId {
        self.id
    }

    /// Returns the position in metres, which is the ground under a person's centre or the centre of a boid.
    pub fn position(&self) -> DVec3 {
        self.position
    }

    /// Returns the velocity, in metres per second.
    pub fn velocity(&self) -> DVec3 {
        self.velocity.as_dvec3()
    }

    /// Returns the unit vector along which the body points.
    pub fn facing(&self) -> DVec3 {
        self.facing.as_dvec2().extend(0.0)
    }

    /// Returns one of the agent's vectors. A frame does not know the goal.
    #[doc(hidden)]
    pub fn vector(&self, which: Vector) -> DVec3 {
        match which {
            Vector::Position => self.position,
            Vector::Velocity => self.velocity(),
            Vector::Facing => self.facing(),
            Vector::PreferredVelocity => self.preferred.as_dvec2().extend(0.0),
            Vector::Goal => DVec3::NAN,
        }
    }

    /// Returns the radius in metres, or the longer semi-axis if the body is an ellipse.
    pub fn radius(&self) -> f64 {
        f64::from(self.semi_axes.max_element())
    }
}

/// This names one of the vectors that every agent has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Vector {
    /// The position is in metres. A person's z is the height of the floor.
    Position,
    /// The velocity is in metres per second.
    Velocity,
    /// The facing is the unit vector along which the body points.
    Facing,
    /// The preferred velocity is the one that the agent wanted in the last step, in metres per second.
    PreferredVelocity,
    /// The goal is the nearest place in the agent's goal where its body fits. It is NaN for an agent that has none.
    Goal,
}

/// A frame holds every agent that is present at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    #[doc(hidden)]
    pub step: u64,
    #[doc(hidden)]
    pub time: f64,
    #[doc(hidden)]
    pub agents: Vec<AgentFrame>,
    /// These agents have passed an exit during the last step. Each comes with the index of its exit.
    #[doc(hidden)]
    pub departures: Vec<(AgentId, u32)>,
}

impl Frame {
    /// Returns the number of steps taken since the start.
    pub fn step(&self) -> u64 {
        self.step
    }

    /// Returns the simulated time since the start, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Returns the agents in order of id.
    pub fn agents(&self) -> &[AgentFrame] {
        &self.agents
    }

    /// Returns the agent with this id, if it is present.
    pub fn agent(&self, id: AgentId) -> Option<&AgentFrame> {
        self.agents.binary_search_by_key(&id, |agent| agent.id).ok().map(|index| &self.agents[index])
    }

    /// Interpolates by `share` towards a later frame.
    /// Agents that teleported or have just entered are where the later frame has them.
    #[doc(hidden)]
    pub fn towards(&self, later: &Self, share: f64) -> Self {
        let elapsed = later.time - self.time;
        let mut earlier = self.agents.iter().peekable();
        let glide = |agent: &AgentFrame| {
            while earlier.next_if(|old| old.id < agent.id).is_some() {}
            let walked = |old: &&AgentFrame| {
                (agent.position - old.position).truncate().length() <= agent.velocity().length() * elapsed * 2.0 + 0.05
            };
            earlier.next_if(|old| old.id == agent.id).filter(walked).map_or(*agent, |old| AgentFrame {
                position: old.position.lerp(agent.position, share),
                facing: old.facing.lerp(agent.facing, share as f32).normalize_or(agent.facing),
                flight: old.flight.zip(agent.flight).map(|(old, new)| old.towards(new, share as f32)),
                ..*agent
            })
        };
        Self {
            step: later.step,
            time: self.time + elapsed * share,
            agents: later.agents.iter().map(glide).collect(),
            departures: Vec::new(),
        }
    }
}
