//! Says who is stuck, and why.

use super::progress::STUCK_AFTER;
use crate::crowd::agents::{Aim, Hindrance, Intent, Stage};
use crate::crowd::world::Agent;
use crate::geom::{Segment, Shape};
use crate::nav::{Flight, Tenure};
use crate::spatial::Found;

pub(in crate::crowd) fn is_stuck(agent: Agent, intent: Intent) -> bool {
    let gets_nowhere = agent.motion().blocked >= STUCK_AFTER || agent.world.agents.vigils[agent.slot].is_futile();
    // One who has reached the front has been on the same patch for long, but is moving.
    let is_in_line = || agent.motion().blocked < STUCK_AFTER || is_behind_someone(agent, intent, 5.0);
    let queues = || agent.world.doors.delay(agent, is_in_line);
    (intent.hindrance.is_some() || (gets_nowhere && !queues()) || vain_wait(agent).is_some()) && !agent.state().is_final
}

/// `within` is in sums of the two radii.
fn is_behind_someone(agent: Agent, intent: Intent, within: f64) -> bool {
    agent.neighbours(&mut Found::default()).any(|other| {
        let offset = other.position() - agent.position();
        offset.dot(intent.direction.as_dvec2()) > 0.0 && offset.length() < within * (agent.radius() + other.radius())
    })
}

/// Why someone who stands and waits has nothing to wait for.
fn vain_wait(agent: Agent) -> Option<&'static str> {
    match agent.mind().aim {
        Aim::Placed { stage: Stage::Stalled, .. } => Some("the queue that it waits in does not move"),
        _ => agent.world.doors.bar(agent.id()).then_some("a closed door is in its way"),
    }
}

pub(in crate::crowd) fn likely_cause(agent: Agent, intent: Intent) -> &'static str {
    if let Some(cause) = intent.hindrance.map(Hindrance::cause).or_else(|| vain_wait(agent)) {
        return cause;
    }
    let (position, radius, ahead) = (agent.position(), agent.radius(), intent.direction.as_dvec2());
    let way = Segment::new(position, position + ahead * (radius * 15.0).min(intent.distance.into()));
    let is_escalator_exit = |flight: &Flight| {
        flight.belt.is_some()
            && flight.layers[1] == agent.layer()
            && agent.goal_layer() == flight.layers[0]
            && flight.run.end.distance(position) < 3.0
    };
    let mut by_a_wall = false;
    agent.walls_within(radius * 1.5, |wall| by_a_wall |= (wall.segment.nearest(position) - position).dot(ahead) > 0.0);
    if agent.traits().max_speed == 0.0 || agent.traits().max_accel == 0.0 {
        "its max_speed or max_accel is 0"
    } else if agent.meets_wall(way, 0.0, |wall| wall.tenure == Tenure::Door && wall.cuts(way)) {
        "it waits for a door to open"
    } else if agent.is_walled_off(way) {
        "a wall is in its way, and its velocity component does not lead round it"
    } else if agent.site().layers.flights.iter().any(is_escalator_exit) {
        "an escalator keeps bringing it back"
    } else if is_behind_someone(agent, intent, 2.0) {
        match agent.goal() {
            Some(Shape::Point(goal))
                if goal.distance(position) < 10.0 * radius && agent.mind().aim.goal().is_some() =>
            {
                "other agents are in its way at its goal, which is a point: give it a size, or goal_reached a distance"
            }
            _ => "other agents are in its way",
        }
    } else if by_a_wall {
        "the gap ahead is too narrow for it"
    } else if agent.motion().blocked < STUCK_AFTER {
        "it is steered to and fro in one place"
    } else {
        "the model holds it back"
    }
}
