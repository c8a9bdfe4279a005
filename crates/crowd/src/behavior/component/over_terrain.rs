//! This module leads a route by way of the corners that slopes and surfaces call for.

use super::planned::Planner;
use super::route::Bound;
use crate::agents::{Intent, Key};
use crate::behavior::Steering;
use crate::routing::{Destination, Router, is_clear};
use glam::DVec2;
use throng_core::geom::Shape;

/// An agent has passed a corner within this many metres of it.
const PASSED: f64 = 0.4;
/// One that has been pushed aside need not come back. It has passed when it is level with the corner, within this many metres.
const PASSED_ASIDE: f64 = 5.0;
/// An agent looks for a new leg each time that it has walked this many metres. A leg is new if its end has moved as far.
const LOOK_AGAIN: f64 = 3.0;

#[derive(Clone)]
struct Leg {
    goal: Shape,
    layer: u8,
    end: DVec2,
    /// The agent was here when it last looked, or passed a corner.
    from: DVec2,
    /// The next corner is the last of these.
    corners: Vec<DVec2>,
}

/// Steers to a destination, or without one to the agent's goal. Each agent keeps its leg under `key`.
pub(super) fn steer(router: &Router, key: Key, to: Option<Destination>, steering: &mut Steering) -> Intent {
    let agent = steering.agent;
    let position = agent.position();
    let direct = Bound(router, to);
    let goal = to.map(|to| to.shape).or(agent.goal().filter(|_| !agent.goal_moves()));
    let Some(goal) = goal else { return direct.steer_along(steering) };
    let known = steering.memory.get::<Leg>(key).filter(|leg| leg.goal == goal && leg.layer == agent.layer());

    if let Some((from, &corner)) = known.and_then(|leg| Some((leg.from, leg.corners.last()?))) {
        let to_corner =
            Bound(router, Some(Destination { shape: Shape::Point(corner), layer: agent.layer(), shared: None }));
        let intent = to_corner.steer_along(steering);
        let is_reachable = to_corner.path(steering).is_some_and(|trip| !trip.is_barred);
        let is_level = (corner - position).dot((corner - from).normalize_or_zero()) < PASSED;
        let reach = if is_level { PASSED_ASIDE } else { PASSED };
        if !is_reachable || (position.distance(corner) < reach && is_clear(agent.narrow(), corner)) {
            steering.memory.forget(router.key);
            if let Some(leg) = steering.memory.get_mut::<Leg>(key) {
                leg.corners.pop();
                leg.from = corner;
            }
        }
        return intent;
    }

    let last = known.map(|leg| (leg.from, leg.end));
    if last.is_none() && steering.memory.get::<Leg>(key).is_some_and(|leg| !leg.corners.is_empty()) {
        // The trip still leads to a corner of the old leg.
        steering.memory.forget(router.key);
        steering.memory.forget(key);
    }
    let intent = direct.steer_along(steering);
    if last.is_none_or(|(from, _)| from.distance(position) > LOOK_AGAIN)
        && let Some(trip) = direct.path(steering)
    {
        let is_known = |end: DVec2| last.is_some_and(|(_, old)| old.distance(end) < LOOK_AGAIN);
        let found = router.way_over_terrain(trip, agent.narrow(), is_known);
        let (end, mut corners) = found.unwrap_or((last.map_or(position, |(_, end)| end), Vec::new()));
        if !corners.is_empty() {
            steering.memory.forget(router.key);
        }
        corners.reverse();
        steering.memory.set(key, Leg { goal, layer: agent.layer(), end, from: position, corners });
    }
    intent
}

/// Returns how many corners of a way over the terrain are still to come.
pub(super) fn corners_left(key: Key, steering: &Steering) -> usize {
    steering.memory.get::<Leg>(key).map_or(0, |leg| leg.corners.len())
}
