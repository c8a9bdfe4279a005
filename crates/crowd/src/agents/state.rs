//! These types hold the part of an agent that changes during a run: its motion, its intent and its state.

use super::StateId;
use glam::{DVec2, Vec2};

/// The fields are read into SIMD lanes four at a time, so their order matters.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Motion {
    pub position: DVec2,
    pub velocity: Vec2,
    pub facing: Vec2,
    /// The agent has gained this many metres along its preferred direction since it last made real progress.
    pub progress: f32,
    /// The agent has wanted to walk for this many seconds since it last made real progress.
    pub blocked: f32,
    /// The agent's neighbours lie within this many metres.
    /// Routing estimates the density from this radius, and the next neighbour search starts from it.
    pub reach: f32,
    pub padding: f32,
}

/// A hindrance says why an agent that should walk is waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Hindrance {
    GoalFull,
    NoRoute,
    OffMesh,
}

impl Hindrance {
    pub fn cause(self) -> &'static str {
        match self {
            Self::GoalFull => "every goal that it may choose is at capacity",
            Self::NoRoute => "it cannot reach its goal",
            Self::OffMesh => "it is off the navigation mesh",
        }
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::GoalFull => "it goes on when a goal is released; raise a capacity, or add goals",
            Self::NoRoute => "look for a wall across the way, a gap narrower than the body, or a goal off the map",
            Self::OffMesh => "it was placed, teleported or walked to where the mesh has no polygon",
        }
    }
}

/// An intent is an agent's preferred velocity: how it would move if it were alone.
#[derive(Clone, Copy, Debug, Default)]
// This order lets the first four numbers be read with one instruction.
#[repr(C)]
pub(crate) struct Intent {
    /// The direction is a unit vector, or zero.
    pub direction: Vec2,
    pub speed: f32,
    /// The agent's target is this many metres away. The distance is infinite if there is only a direction.
    pub distance: f32,
    pub hindrance: Option<Hindrance>,
}

impl Intent {
    pub fn along(direction: DVec2, speed: f32) -> Self {
        let direction = direction.normalize_or_zero().as_vec2();
        Self {
            direction,
            speed: if direction == Vec2::ZERO { 0.0 } else { speed },
            distance: f32::INFINITY,
            hindrance: None,
        }
    }

    pub fn towards(offset: DVec2, speed: f32) -> Self {
        Self::along(offset, speed).onward(offset.length())
    }

    /// Returns the same intent with at least `distance` metres still to go.
    pub fn onward(self, distance: f64) -> Self {
        Self { distance: distance as f32, ..self }
    }

    pub fn waiting(hindrance: Hindrance) -> Self {
        Self { hindrance: Some(hindrance), ..Self::default() }
    }

    pub fn velocity(self) -> Vec2 {
        self.direction * self.speed
    }
}

/// An aim is what an agent is heading for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Aim {
    Spot(DVec2),
    /// The agent heads for the listed goal with this index.
    Listed(u32),
    /// The agent heads for its own place at a listed goal that is a queue or a waiting area.
    Placed {
        goal: u32,
        point: DVec2,
        stage: Stage,
    },
    Denied(Hindrance),
}

impl Aim {
    pub fn goal(self) -> Option<u32> {
        match self {
            Self::Listed(goal) | Self::Placed { goal, .. } => Some(goal),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stage {
    Coming,
    Waiting,
    /// The agent is waiting, and its queue has not changed for a long time.
    Stalled,
    BeingServed,
    Served,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BehaviorState {
    pub state: StateId,
    /// The agent was in this state before the chain of transitions that led to the present one.
    pub previous: StateId,
    /// The agent has entered this many states. The count keys the random draws of each visit.
    pub entries: u32,
    pub entered_at: u64,
    pub aim: Aim,
    /// The agent was on this layer when it entered its state. A goal that is only a point lies on it too.
    pub layer: u8,
}
