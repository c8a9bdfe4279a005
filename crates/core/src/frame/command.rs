//! A command is a change that is made to a running simulation from outside.

use super::AgentId;
use crate::geom::Bounds;
use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// A command changes a simulation from outside. It is plain data, so a timeline can log and replay it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    /// Raises the external trigger of this name.
    Trigger(String),
    /// Puts a solid box among the agents, on the top floor within these heights.
    #[serde(skip)]
    DropObstacle(Bounds, RangeInclusive<f64>),
    /// Takes away a box that was dropped on this point, on a floor within these heights.
    #[serde(skip)]
    LiftObstacle(DVec2, RangeInclusive<f64>),
    /// Sets one of the simulation's sliders, by its index.
    Slider(usize, f64),
    /// Replaces the strokes that the user has drawn to guide the agents.
    Sketch(Vec<Vec<DVec2>>),
    SetDoor {
        name: String,
        is_open: bool,
    },
    Add(Vec<NewAgent>),
    Remove(Vec<AgentId>),
    Agent(AgentId, Change),
    /// Makes all of these changes in order, or none of them.
    Agents(Vec<(AgentId, Change)>),
    /// Gives agents preferred velocities, which replace those of their states until they are released.
    Prefer(Arc<[(AgentId, Vec2)]>),
}

/// A change applies to one agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Change {
    /// Sets the velocity from which the agent's next step starts.
    SetVelocity(DVec2),
    /// Replaces the agent's goal until it leaves its state.
    SetGoal(Destination),
    /// Moves the agent to the state of this name.
    SetState(String),
    /// Sets the property of this name.
    SetProperty(String, f64),
    /// Moves the agent in place of the pedestrian model.
    Drive(Drive, Avoidance),
    /// Hands an agent that is driven, or has been given a preferred velocity, back to its state and model.
    Release,
}

/// A destination is where an agent is sent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Destination {
    /// The agent heads for this point on its own layer.
    Point(DVec2),
    /// The agent heads for this point on the layer of this name.
    PointOnLayer(DVec2, String),
    /// The agent heads for a `<Goal>` of the scene.
    Listed {
        /// This is the `id` of the goal's `<GoalSet>`.
        set: u32,
        /// This is the `id` of the `<Goal>`.
        goal: u32,
    },
}

impl From<DVec2> for Destination {
    fn from(point: DVec2) -> Self {
        Self::Point(point)
    }
}

impl From<[f64; 2]> for Destination {
    fn from(point: [f64; 2]) -> Self {
        Self::Point(point.into())
    }
}

/// A drive says how a program moves an agent in place of the pedestrian model.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Drive {
    /// The agent keeps this velocity, in metres per second. It slides along walls, and waits its turn at doors.
    Velocity(DVec2),
    /// The agent has a differential drive, and keeps this speed and rate of turn. It slides along walls, and waits its turn at
    /// doors.
    Wheels {
        /// The speed along the heading is in metres per second, and is negative in reverse.
        speed: f64,
        /// The rate of turn is in radians per second, anticlockwise.
        turn: f64,
    },
    /// The agent is exactly here at the end of the next step, and then stands. Walls and doors do not stop it.
    Pose {
        /// The position is in metres.
        position: DVec2,
        /// The heading is in radians, anticlockwise from +x.
        heading: f64,
    },
}

/// The avoidance says how other agents treat a driven agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Avoidance {
    /// The others do all the avoiding.
    /// They look 2 s ahead and step out of the driven agent's way, and it pushes aside any that it still meets.
    Full,
    /// The others treat the driven agent like any agent, and so expect it to do its share of the avoiding.
    Shared,
    /// The others do not see the driven agent, and walk through it.
    Unseen,
}

/// A new agent describes an agent to add to a running simulation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NewAgent {
    /// The position is in metres.
    pub position: DVec2,
    /// The velocity is in metres per second.
    pub velocity: DVec2,
    /// The heading is in radians, anticlockwise from +x. By default, the agent faces the way that it moves or wants to go.
    pub heading: Option<f64>,
    /// The agent starts on the layer of this name. The default is the ground.
    pub layer: Option<String>,
    /// The agent takes the profile of this name. The default is the scene's first.
    pub profile: Option<String>,
    /// The agent starts in the state of this name. The default is the behaviour's first.
    pub state: Option<String>,
    /// This goal replaces the one that the agent's first state chooses.
    pub goal: Option<Destination>,
    /// These properties override the profile's. They have the names that `<Common>` uses.
    pub properties: Vec<(String, f64)>,
}

impl NewAgent {
    /// Creates an agent that stands at this position.
    pub fn at(position: impl Into<DVec2>) -> Self {
        Self { position: position.into(), ..Self::default() }
    }

    /// Sets the agent's initial velocity, in metres per second.
    pub fn velocity(self, velocity: impl Into<DVec2>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// Sets the agent's initial heading, in radians anticlockwise from +x.
    pub fn heading(self, radians: f64) -> Self {
        Self { heading: Some(radians), ..self }
    }

    /// Puts the agent on the layer of this name.
    pub fn layer(self, name: &str) -> Self {
        Self { layer: Some(name.into()), ..self }
    }

    /// Draws the agent's properties from the profile of this name.
    pub fn profile(self, name: &str) -> Self {
        Self { profile: Some(name.into()), ..self }
    }

    /// Starts the agent in the state of this name.
    pub fn state(self, name: &str) -> Self {
        Self { state: Some(name.into()), ..self }
    }

    /// Sets the agent's first goal.
    pub fn goal(self, goal: impl Into<Destination>) -> Self {
        Self { goal: Some(goal.into()), ..self }
    }

    /// Sets one property, such as `r` or `pref_speed`.
    pub fn property(mut self, name: &str, value: f64) -> Self {
        self.properties.push((name.into(), value));
        self
    }
}

/// A command error says why a change was refused. The simulation is left as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CommandError {
    /// The agent has left, or has yet to enter.
    #[error("agent {0} is not in the scene")]
    NoSuchAgent(AgentId),
    /// The scene has nothing of this name.
    #[error("there is no {kind} {name:?}; {}", choices(known))]
    UnknownName {
        /// This is the kind of thing that was looked for, such as `door`.
        kind: &'static str,
        /// This is the name that was given.
        name: String,
        /// These are the names that the scene has.
        known: Vec<String>,
    },
    /// A number or a place cannot be used, for this reason.
    #[error("{0}")]
    Invalid(String),
    /// Flocks, traffic and recordings take few commands or none.
    #[error("only a crowd can do that, and this is a flock, a road or a recording")]
    Unsupported,
}

fn choices(known: &[String]) -> String {
    const MOST_LISTED: usize = 20;
    match known.len() {
        0 => "the scene has none".into(),
        1..=MOST_LISTED => format!("the choices are {}", known.join(", ")),
        count => format!("the choices are {} and {} more", known[..MOST_LISTED].join(", "), count - MOST_LISTED),
    }
}
