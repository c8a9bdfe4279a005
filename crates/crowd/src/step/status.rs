//! This module says why an agent has not finished: it is under way, waiting for something that will come, or stuck.

use super::StallTracker;
use crate::agents::{Aim, Hindrance, Intent, Memory};
use crate::behavior::{Agent, InState, STUCK_AFTER, Sensing};
use crate::facilities::{Facilities, Outlook, StuckCause, WaitReason, way_ahead};
use throng_core::geom::Shape;
use throng_core::spatial::Found;

/// An agent that wants less than this speed, in metres per second, is standing.
const STANDING: f32 = 0.01;
/// Those who wait for a full goal are stuck once no place has come free for this many seconds.
const LONGEST_TURNOVER: f64 = 60.0;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Status {
    Stuck(StuckCause),
    Waiting(WaitReason),
    Standing,
    UnderWay,
}

impl Status {
    pub fn text(self) -> &'static str {
        match self {
            Self::Stuck(cause) => cause.text(),
            Self::Waiting(reason) => reason.text(),
            Self::Standing => "standing, as its state asks",
            Self::UnderWay => "still under way",
        }
    }

    /// Summaries list statuses by kind and then by text, and merge those that have the same key.
    pub fn summary_key(self) -> (u8, &'static str) {
        let kind = match self {
            Self::Stuck(_) => 0,
            Self::Waiting(_) => 1,
            Self::Standing => 2,
            Self::UnderWay => 3,
        };
        (kind, self.text())
    }
}

/// The stuck detector judges agents from the last stall check, and from what the facilities say of them.
#[derive(Clone, Copy)]
pub(crate) struct StuckDetector<'a> {
    pub stalls: &'a StallTracker,
    pub facilities: &'a Facilities,
}

impl StuckDetector<'_> {
    pub fn status(self, agent: Agent, intent: Intent, memory: &Memory) -> Status {
        if self.is_stuck(agent, intent) {
            return Status::Stuck(self.likely_cause(agent, intent, memory));
        }
        match self.wait_reason(agent, intent) {
            Some(reason) => Status::Waiting(reason),
            None if intent.speed < STANDING => Status::Standing,
            None => Status::UnderWay,
        }
    }

    pub fn is_stuck(self, agent: Agent, intent: Intent) -> bool {
        let now = agent.world.clock.now();
        let gets_nowhere = || {
            agent.motion().blocked >= STUCK_AFTER
                || (agent.world.agents.is_circling(agent.slot) && self.stalls.is_long_held(agent.id(), now))
        };
        let is_deadlocked =
            self.stalls.is_deadlocked(agent.id(), now) && (gets_nowhere() || faces_a_wall(agent, intent));
        (is_deadlocked || self.cause_of_endless_wait(agent, intent).is_some())
            && !agent.state().is_final
            && !agent.world.drivers.drives(agent.id())
    }

    /// Says what an agent waits for. Unless the agent is stuck, that will come.
    pub fn wait_reason(self, agent: Agent, intent: Intent) -> Option<WaitReason> {
        if agent.is_premoving() {
            return Some(WaitReason::Premovement);
        }
        if agent.behavior_state().aim == Aim::Denied(Hindrance::GoalFull) {
            return Some(WaitReason::GoalFull);
        }
        let is_queueing = self.stalls.is_queueing(agent.id(), agent.world.clock.now());
        let at_facility = self.facilities.iter().find_map(|facility| facility.wait_reason(agent, intent, is_queueing));
        at_facility.or(is_queueing.then_some(WaitReason::MovingQueue))
    }

    /// Says why an agent that stands and waits has nothing to wait for.
    fn cause_of_endless_wait(self, agent: Agent, intent: Intent) -> Option<StuckCause> {
        let world = agent.world;
        let has_turnover = || world.occupancy.freed_at.is_some_and(|tick| world.clock.since(tick) < LONGEST_TURNOVER);
        match intent.hindrance {
            _ if world.incapacitated.contains(&agent.id()) => Some(StuckCause::Incapacitated),
            Some(Hindrance::GoalFull) if has_turnover() => None,
            Some(hindrance) => Some(StuckCause::Hindered(hindrance)),
            None => match self.facilities.outlook(agent) {
                Some(Outlook::Stuck(cause)) => Some(cause),
                None if intent.speed < STANDING => cause_of_standing(agent),
                Some(Outlook::Undecided) | None => None,
            },
        }
    }

    fn likely_cause(self, agent: Agent, intent: Intent, memory: &Memory) -> StuckCause {
        self.cause_of_endless_wait(agent, intent).unwrap_or_else(|| {
            let obstructions =
                self.facilities.iter().filter_map(|facility| facility.obstruction(agent, intent, memory));
            obstructions.fold(cause_of_blockage(agent, intent, memory), Ord::min)
        })
    }
}

/// Returns whether an agent wants to walk into a wall.
/// One that is stuck at a wall stays stuck, however far it is nudged along it.
pub(crate) fn faces_a_wall(agent: Agent, intent: Intent) -> bool {
    intent.speed >= STANDING && agent.is_walled_off(way_ahead(agent, intent))
}

/// Says whether another agent is ahead, and nearer than `within` times the summed radii.
fn is_behind_someone(agent: Agent, intent: Intent, within: f64) -> bool {
    agent.neighbours(&mut Found::default()).any(|other| {
        let offset = other.position() - agent.position();
        offset.dot(intent.direction.as_dvec2()) > 0.0 && offset.length() < within * (agent.radius() + other.radius())
    })
}

/// Says why an agent stands for good in a state that only walking leads out of.
fn cause_of_standing(agent: Agent) -> Option<StuckCause> {
    let machine = &agent.world.plan.machine;
    let state = agent.state();
    let has_to_walk = state.is_left_by_walking() && !machine.events.change_agents();
    if !has_to_walk || agent.seconds_in_state() < f64::from(STUCK_AFTER) || state.firing(agent).is_some() {
        return None;
    }
    let has_reason = matches!(agent.behavior_state().aim, Aim::Placed { .. })
        // The intent is that of the last tick.
        || agent.is_premoving_at(agent.world.clock.now() - agent.world.clock.dt)
        || agent.goal_moves()
        || agent.world.holds.contains(agent.id())
        || agent.world.obstacles.any_move
        || !(state.modifiers.is_empty() && machine.modifiers.is_empty());
    if agent.params().pref_speed < STANDING {
        Some(StuckCause::NoPreferredSpeed)
    } else if has_reason {
        None
    } else if agent.layer() != agent.goal_layer() {
        Some(StuckCause::GoalOnOtherLayer)
    } else {
        Some(StuckCause::NoTransition)
    }
}

/// Says why an agent that wants to walk gets nowhere, if no facility is the reason.
fn cause_of_blockage(agent: Agent, intent: Intent, memory: &Memory) -> StuckCause {
    let trip = agent.world.routing.as_ref().and_then(|routing| routing.trip(memory));
    let position = agent.position();
    let radius = agent.radius();
    let ahead = intent.direction.as_dvec2();
    let mut by_a_wall = false;
    agent.walls_within(radius * 1.5, |wall| by_a_wall |= (wall.segment.nearest(position) - position).dot(ahead) > 0.0);
    if agent.params().max_speed == 0.0 || agent.params().max_accel == 0.0 {
        StuckCause::Immobile
    } else if trip.is_none() && agent.is_walled_off(way_ahead(agent, intent)) {
        StuckCause::Wall
    } else if is_behind_someone(agent, intent, 2.0) {
        let is_near_point = matches!(agent.goal(), Some(Shape::Point(goal)) if goal.distance(position) < 10.0 * radius);
        if is_near_point && agent.behavior_state().aim.goal().is_some() {
            StuckCause::CrowdAtPointGoal
        } else {
            StuckCause::Crowd
        }
    } else if by_a_wall {
        StuckCause::NarrowGap
    } else if agent.motion().blocked < STUCK_AFTER {
        StuckCause::Oscillating
    } else {
        StuckCause::HeldByModel
    }
}
