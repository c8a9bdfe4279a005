//! This module lists the reasons for which an agent waits or is stuck, with the words that summaries use for them.

use crate::agents::{Hindrance, Intent};
use crate::behavior::Agent;
use throng_core::geom::Segment;

/// A wait reason names something that an agent waits for, and that will come unless the agent is stuck.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum WaitReason {
    Premovement,
    Assistant,
    GoalFull,
    ShutDoor,
    Lift,
    InLift,
    Train,
    Party,
    TurnAtQueue,
    BeingServed,
    TurnAtOpening,
    MovingQueue,
}

impl WaitReason {
    pub fn text(self) -> &'static str {
        match self {
            Self::Premovement => "waiting out its pre-movement time",
            Self::GoalFull => "waiting for a place at a goal that is full",
            Self::ShutDoor => "waiting for a shut door to open",
            Self::Assistant => "waiting for an assistant, or being made ready",
            Self::Lift => "waiting for a lift",
            Self::InLift => "riding in a lift",
            Self::Train => "waiting for a train",
            Self::Party => "waiting for the rest of its party",
            Self::TurnAtQueue => "waiting for its turn at a queue or waiting area",
            Self::BeingServed => "having its turn at a queue or waiting area",
            Self::TurnAtOpening => "waiting for its turn at a door, gate or stair",
            Self::MovingQueue => "in a queue that is moving",
        }
    }
}

/// A stuck cause says why an agent will not finish. Of several that may apply, the one listed first is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum StuckCause {
    Incapacitated,
    Hindered(Hindrance),
    TrappedInLift,
    NoMoreTrains,
    QueueStalled,
    NoPreferredSpeed,
    GoalOnOtherLayer,
    NoTransition,
    ClosedDoorOnRoute,
    Immobile,
    ClosedDoor,
    Wall,
    Escalator,
    OneWayDoor,
    CrowdAtPointGoal,
    Crowd,
    NarrowGap,
    Oscillating,
    HeldByModel,
}

impl StuckCause {
    pub fn text(self) -> &'static str {
        match self {
            Self::Hindered(hindrance) => hindrance.cause(),
            Self::Incapacitated => "smoke has incapacitated it",
            Self::TrappedInLift => "it is trapped in a lift that has failed",
            Self::NoMoreTrains => "the last train has left without it",
            Self::QueueStalled => "the queue that it waits in does not move",
            Self::NoPreferredSpeed => "its pref_speed is 0",
            Self::GoalOnOtherLayer => "its goal is on another layer, and its velocity component does not lead there",
            Self::NoTransition => "it stands where its state leads it, and no transition's condition holds there",
            Self::Immobile => "its max_speed or max_accel is 0",
            Self::ClosedDoorOnRoute | Self::ClosedDoor => "a closed door is in its way",
            Self::Wall => "a wall is in its way, and its velocity component does not lead round it",
            Self::OneWayDoor => "its only route leads the wrong way through a one-way door",
            Self::Escalator => "an escalator keeps bringing it back",
            Self::CrowdAtPointGoal => {
                "other agents are in its way at its goal, which is a point: give it a size, or goal_reached a distance"
            }
            Self::Crowd => "other agents are in its way",
            Self::NarrowGap => "the gap ahead is too narrow for it",
            Self::Oscillating => "it is steered to and fro in one place",
            Self::HeldByModel => "the model holds it back",
        }
    }
}

/// An outlook is a facility's judgement of an agent that waits there for something that may never come.
#[derive(Clone, Copy)]
pub(crate) enum Outlook {
    Stuck(StuckCause),
    /// It is too early to call the agent stuck, for this or for any other reason.
    Undecided,
}

/// An agent heads straight for its goal if the cosine of the goal's bearing from its preferred direction exceeds this.
/// The margin allows for an intent that is one tick old.
const STRAIGHT: f64 = 0.995;

/// Returns the next few metres of the agent's preferred course, or all of it if the agent heads straight for its goal.
pub(crate) fn way_ahead(agent: Agent, intent: Intent) -> Segment {
    let position = agent.position();
    let direction = intent.direction.as_dvec2();
    let to_goal = agent.goal().map(|goal| goal.target(position, agent.radius()) - position);
    let straight = to_goal.filter(|offset| offset.normalize_or_zero().dot(direction) > STRAIGHT);
    let length = straight.map_or(agent.radius() * 15.0, |offset| offset.length()).min(intent.distance.into());
    Segment::new(position, position + direction * length)
}
