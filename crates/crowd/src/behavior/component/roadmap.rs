//! This velocity component follows the shortest path on a roadmap, cutting corners wherever the way is clear.

use super::direct::target;
use super::planned::Planner;
use super::{BlendAttrs, VelComponent};
use crate::agents::{Hindrance, Intent, Key, Memory};
use crate::behavior::{Agent, Factory, Steering};
use crate::explanation::Explanation;
use crate::nav::Roadmap;
use crate::routing::{ARRIVED, arrive};
use glam::DVec2;
use std::sync::{Arc, OnceLock};
use throng_core::draw::{DrawList, Overlay, Primitive, theme};
use throng_core::geom::{Segment, Shape};
use throng_core::input::{Attr, FileName, Spec, attributes};

attributes! {
    struct RoadMapAttrs<'a> {
        file_name: FileName<'a> = Attr::file("file_name", "The roadmap"),
        blend: BlendAttrs<'a>,
    }
}

pub(super) const ROADMAP: Factory<dyn VelComponent> = Factory {
    spec: Spec::typed("VelComponent", "road_map", "The shortest path on a roadmap", RoadMapAttrs::ATTRS),
    read: |attrs, loader| {
        let attrs = RoadMapAttrs::from(attrs);
        Some(Box::new(FollowRoadmap {
            roadmap: loader.resource(attrs.file_name, Roadmap::read)?,
            key: loader.state_scoped_key(),
            drawing: OnceLock::new(),
        }))
    },
};

/// A body that slides along walls has passed a waypoint within this many radii of it, so that a crowd need not file
/// through the point.
const NEAR_ENOUGH: f64 = 4.0;

struct FollowRoadmap {
    roadmap: Arc<Roadmap>,
    key: Key,
    drawing: OnceLock<Arc<DrawList>>,
}

#[derive(Clone)]
struct Path {
    waypoints: Vec<DVec2>,
    /// This is the index of the next waypoint. Past the last one, the agent heads for the goal.
    next: usize,
    /// The agent last had a clear view of the next waypoint from here.
    last_good: DVec2,
    /// If this is true, the leg passes too close to a wall for the body, and need only cross none.
    squeezing: bool,
    /// This is true once the agent has met a wall across an edge, and has looked for another route.
    rerouted: bool,
}

/// Returns whether the agent's body can travel along a link. As in Menge, walls of every class count.
fn has_room(agent: Agent, link: Segment, lenient: bool) -> bool {
    let radius = agent.radius();
    !agent.world.walls.any_along(link, radius, |wall| wall.bars(link, radius, lenient) && agent.is_level_with(wall))
}

/// Returns the waypoints to a place, and the length of the route.
///
/// Scenes with teleports draw edges through walls to stand for them.
/// Elsewhere such an edge is a mistake, and is not used.
pub(in crate::behavior) fn plan_on_roadmap(roadmap: &Roadmap, agent: Agent, to: DVec2) -> Option<(Vec<DVec2>, f64)> {
    route(roadmap, agent, to, agent.world.plan.machine.teleports)
}

fn route(roadmap: &Roadmap, agent: Agent, to: DVec2, through_walls: bool) -> Option<(Vec<DVec2>, f64)> {
    let from = agent.position();
    let unbroken = |link| !agent.is_walled_off(link);
    let attempt = |reaches: &dyn Fn(Segment) -> bool| {
        // Few roadmaps have a cut edge, so it is cheaper to check the one path than every edge searched.
        let (waypoints, length) = roadmap.route(from, to, reaches, |_| true)?;
        let usable = through_walls || waypoints.windows(2).all(|pair| unbroken(Segment::new(pair[0], pair[1])));
        if usable { Some((waypoints, length)) } else { roadmap.route(from, to, reaches, unbroken) }
    };
    attempt(&|link| has_room(agent, link, true))
        .or_else(|| unbroken(Segment::new(from, to)).then(|| (Vec::new(), from.distance(to))))
        .or_else(|| attempt(&unbroken))
}

impl Path {
    fn new(mut waypoints: Vec<DVec2>, agent: Agent, goal: Shape) -> Self {
        let last = waypoints.last().copied().unwrap_or(agent.position());
        if !agent.goal_moves()
            && agent.is_walled_off(Segment::new(last, goal.target(last, agent.radius())))
            && !agent.is_walled_off(Segment::new(last, goal.centroid()))
        {
            waypoints.push(goal.centroid());
        }
        let first = Segment::new(agent.position(), waypoints.first().copied().unwrap_or(target(agent)));
        Self {
            waypoints,
            next: 0,
            last_good: agent.position(),
            squeezing: !has_room(agent, first, true),
            rerouted: false,
        }
    }
}

impl Planner for FollowRoadmap {
    type Path = Path;

    fn key(&self) -> Key {
        self.key
    }

    fn plan(&self, agent: Agent, goal: Shape) -> Result<Path, Hindrance> {
        let (waypoints, _) = plan_on_roadmap(&self.roadmap, agent, goal.centroid()).ok_or(Hindrance::NoRoute)?;
        Ok(Path::new(waypoints, agent, goal))
    }

    fn follow(&self, path: &mut Path, agent: Agent, goal: Shape) -> Option<Intent> {
        let Path { waypoints, next, last_good, squeezing, rerouted } = path;
        let position = agent.position();
        let target = target(agent);
        let speed = agent.params().pref_speed;
        let lost_sight = |&last: &DVec2| !has_room(agent, Segment::new(last, goal.centroid()), false);
        if agent.goal_moves() && *last_good != position && waypoints.last().is_some_and(lost_sight) {
            return None;
        }
        let link = |index: usize| Segment::new(position, waypoints.get(index).copied().unwrap_or(target));
        // A body that can turn sideways slides round a jamb. Going back for a clear view would block those behind it.
        let slides = agent.sideways_radius().is_some();
        let mut open =
            has_room(agent, link(*next), true) || ((*squeezing || slides) && !agent.is_walled_off(link(*next)));
        while *next < waypoints.len() && has_room(agent, link(*next + 1), true) {
            *next += 1;
            open = true;
            *squeezing = false;
        }
        if !open {
            let back = Segment::new(position, *last_good);
            return (back.length() > ARRIVED && has_room(agent, back, true))
                .then(|| Intent::along(back.vector(), speed));
        }
        *last_good = position;
        let on_waypoint = *next < waypoints.len()
            && link(*next).length() <= agent.radius().max(f64::from(speed) * agent.world.clock.dt);
        let is_near = slides && *next < waypoints.len() && link(*next).length() <= NEAR_ENOUGH * agent.radius();
        if (on_waypoint || is_near) && !agent.is_walled_off(link(*next + 1)) {
            *next += 1;
            *squeezing = true;
        } else if on_waypoint && link(*next).length() <= ARRIVED {
            if !std::mem::replace(rerouted, true)
                && let Some((waypoints, _)) = route(&self.roadmap, agent, goal.centroid(), false)
            {
                *path = Path { rerouted: true, ..Path::new(waypoints, agent, goal) };
                return self.follow(path, agent, goal);
            }
            return Some(Intent::waiting(Hindrance::NoRoute));
        } else if on_waypoint {
            return Some(arrive(agent.narrow(), link(*next).end));
        }
        Some(if *next < waypoints.len() {
            Intent::along(link(*next).vector(), speed)
                .onward(link(*next).length() + link(*next).end.distance(link(*next + 1).end))
        } else {
            arrive(agent.narrow(), target)
        })
    }
}

impl VelComponent for FollowRoadmap {
    fn steer(&self, steering: &mut Steering) -> Intent {
        self.steer_along(steering)
    }

    fn forget_path(&self, memory: &mut Memory) {
        memory.forget(self.key());
    }

    fn explain(&self, steering: &mut Steering, out: &mut Explanation) {
        let lifted = |point: DVec2| point.extend(steering.agent.height_at(point));
        out.retained(Overlay::Network, &self.drawing, |canvas| {
            let ends = self.roadmap.edges().flat_map(|edge| [edge.start, edge.end]);
            canvas.color(theme::NETWORK.with_alpha(0.5)).begin(Primitive::Lines).vertices(ends.map(lifted));
            canvas
                .color(theme::RANGE)
                .point_size(4.0)
                .begin(Primitive::Points)
                .vertices(self.roadmap.vertices.iter().copied().map(lifted));
        });
        if let Some(path) = self.path(steering) {
            let ahead = &path.waypoints[path.next..];
            let end = steering
                .agent
                .goal()
                .map(|goal| goal.target(*ahead.last().unwrap_or(&steering.agent.position()), steering.agent.radius()));
            out.note(
                "Waypoints left",
                format!("{} of {}", ahead.len(), path.waypoints.len()),
                "It skips any that it can see past",
            );
            out.path(&ahead.iter().copied().chain(end).map(lifted).collect::<Vec<_>>());
        }
    }
}
