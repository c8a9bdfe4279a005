//! This module adapts an outside path planner. The plug-in finds waypoints, and throng follows them and asks for new ones.

use super::views::placed;
use super::{Agent, Attributes, Declaration, Element, Made};
use crate::agents::{Hindrance, Intent, Key, Memory};
use crate::behavior::{self as inside, Planner, Steering, VelComponent, shared};
use crate::explanation::Explanation;
use crate::routing::arrive;
use glam::DVec2;
use throng_core::draw::Overlay;
use throng_core::geom::{Segment, Shape};

/// A path is planned again once its goal has moved this many metres.
const GOAL_MOVE: f64 = 1.0;
/// A path is kept for at least this many seconds, so that a planner that ignores a wall is not called in every tick.
const SHORTEST_LIFE: f64 = 0.5;

struct OutsidePlanner<F> {
    plan: F,
    key: Key,
}

#[derive(Clone)]
struct Path {
    /// These waypoints are still ahead, with the next one last.
    ahead: Vec<DVec2>,
    goal_centre: DVec2,
    wall_changes: u64,
    planned_at: u64,
}

impl<F: Fn(&Agent, DVec2, &[[DVec2; 2]]) -> Option<Vec<DVec2>>> Planner for OutsidePlanner<F> {
    type Path = Path;

    fn key(&self) -> Key {
        self.key
    }

    fn plan(&self, agent: inside::Agent, goal: Shape) -> Result<Path, Hindrance> {
        // The planner sees one floor, so it could only lead the agent to the place above or below its goal.
        if agent.goal_layer() != agent.layer() {
            return Err(Hindrance::NoRoute);
        }
        let world = agent.world;
        let is_solid =
            |wall: &&crate::nav::Wall| wall.mask & agent.params().wall_mask != 0 && agent.is_level_with(wall);
        let walls: Vec<[DVec2; 2]> =
            world.walls.all().filter(is_solid).map(|it| [it.segment.start, it.segment.end]).collect();
        let target = goal.target(agent.position(), agent.radius());
        let waypoints = (self.plan)(&Agent(agent), target, &walls).ok_or(Hindrance::NoRoute)?;
        Ok(Path {
            ahead: waypoints.into_iter().rev().map(placed).collect(),
            goal_centre: goal.centroid(),
            wall_changes: world.obstacles.changes,
            planned_at: world.clock.tick,
        })
    }

    fn follow(&self, path: &mut Path, agent: inside::Agent, goal: Shape) -> Option<Intent> {
        let position = agent.position();
        let radius = agent.radius();
        let target = goal.target(position, radius);
        while let Some((&next, later)) = path.ahead.split_last() {
            let onward = Segment::new(position, later.last().copied().unwrap_or(target));
            let is_clear = || !agent.meets_wall(onward, radius, |wall| wall.segment.separation(onward) < 0.9 * radius);
            if position.distance(next) > 0.01 && (position.distance(next) > 2.0 * radius || !is_clear()) {
                break;
            }
            path.ahead.pop();
        }
        let next = path.ahead.last().copied().unwrap_or(target);
        let is_outdated = || {
            path.wall_changes != agent.world.obstacles.changes
                || path.goal_centre.distance(goal.centroid()) > GOAL_MOVE
                || agent.is_walled_off(Segment::new(position, next))
        };
        (agent.world.clock.since(path.planned_at) < SHORTEST_LIFE || !is_outdated()).then(|| {
            let onward = path.ahead.first().map_or(0.0, |last| position.distance(*last) + last.distance(target));
            arrive(agent.narrow(), next).onward(onward)
        })
    }
}

impl<F: Fn(&Agent, DVec2, &[[DVec2; 2]]) -> Option<Vec<DVec2>> + Send + Sync> VelComponent for OutsidePlanner<F> {
    fn steer(&self, steering: &mut Steering) -> Intent {
        self.steer_along(steering)
    }

    fn forget_path(&self, memory: &mut Memory) {
        memory.forget(self.key);
    }

    fn explain(&self, steering: &mut Steering, out: &mut Explanation) {
        let agent = steering.agent;
        let Some(path) = self.path(steering) else { return };
        let target = agent.goal().map(|goal| goal.target(agent.position(), agent.radius()));
        let points = [agent.position()].into_iter().chain(path.ahead.iter().rev().copied()).chain(target);
        let points: Vec<_> = points.map(|point| point.extend(agent.height_at(point))).collect();
        out.note("Waypoints ahead", path.ahead.len().to_string(), "");
        for &[from, to] in points.array_windows() {
            out.layer(Overlay::Path).arrow(from, to);
        }
    }
}

/// Makes a `VelComponent` from a function that plans a path on one floor.
///
/// The function is given the agent, the point to reach, and the walls of that floor as they are now, shut doors included. Each
/// wall is a start and an end, and is solid on its left; a thin wall comes once in each direction. The function returns the
/// waypoints between the agent and that point, or `None` if there is no way. It is called again when the goal moves, when walls
/// come or go, and when a wall hides the next waypoint.
pub fn planner<F>(declaration: Declaration, make: impl Fn(&Attributes) -> Made<F> + Send + Sync + 'static) -> Element
where
    F: Fn(&Agent, DVec2, &[[DVec2; 2]]) -> Option<Vec<DVec2>> + Send + Sync + 'static,
{
    Element::new::<F, dyn VelComponent>(shared::COMPONENT, declaration, make, |plan, _, loader| {
        Some(Box::new(OutsidePlanner { plan, key: loader.state_scoped_key() }))
    })
}
