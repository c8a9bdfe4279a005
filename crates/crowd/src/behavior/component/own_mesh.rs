//! This velocity component follows the shortest line on a mesh that is made from the walls.

use super::VelComponent;
use super::direct::{Direct, target};
use super::mesh::draw_polygons;
use super::planned::Planner;
use crate::agents::{Hindrance, Intent, Key, Memory};
use crate::behavior::{Agent, Steering};
use crate::explanation::Explanation;
use crate::nav::{Mesh, PolygonId, Portal, Spot, line_through};
use crate::routing::{Destination, arrive, is_clear};
use glam::DVec2;
use std::sync::Arc;
use throng_core::draw::Overlay;
use throng_core::geom::{Segment, Shape};

pub(super) struct FollowOwnMesh(pub Key);

#[derive(Clone)]
pub(super) struct Path {
    mesh: Arc<Mesh>,
    /// The path was planned for this version of the walls and this position of the goal.
    planned_for: (u64, DVec2),
    /// The agent is in this polygon, and `portals` lead on from it.
    polygon: PolygonId,
    portals: Vec<Portal>,
    end: DVec2,
}

/// Returns the point of the mesh nearest to the agent, with its polygon.
/// The mesh ends one radius from the walls, and a body is often pressed nearer than that.
fn place_on_map(agent: Agent, mesh: &Mesh) -> Option<(PolygonId, DVec2)> {
    let in_sight = |point| !agent.is_walled_off(Segment::new(agent.position(), point));
    [0.0, 3.0 * agent.radius(), 1e9].into_iter().find_map(|range| mesh.nearest(agent.spot(), range, in_sight))
}

fn plan_for_body(agent: Agent, radius: f64, goal: Shape) -> Option<Path> {
    let routing = agent.world.routing();
    let mesh = routing.mesh(agent.narrow(), radius);
    let start = place_on_map(agent, &mesh)?;
    let mut spots = Destination { shape: goal, layer: agent.goal_layer(), shared: None }.spots(routing.area);
    spots.push(Spot { point: target(agent).clamp(routing.area.min, routing.area.max), layer: agent.goal_layer() });
    let way_to_spots_within = |range: f64| {
        let ends: Vec<_> = spots.iter().filter_map(|&spot| mesh.nearest(spot, range, |_| true)).collect();
        mesh.portals(start, &ends)
    };
    // The mesh ends one radius from the walls, so a small goal beside one has no point on it.
    let (portals, end) = [0.0, 1.5 * agent.radius()].into_iter().find_map(way_to_spots_within)?;
    Some(Path { mesh, planned_for: (routing.version, goal.centroid()), polygon: start.0, portals, end })
}

impl Planner for FollowOwnMesh {
    type Path = Path;

    fn key(&self) -> Key {
        self.0
    }

    fn plan(&self, agent: Agent, goal: Shape) -> Result<Path, Hindrance> {
        let sideways = || plan_for_body(agent, agent.sideways_radius()?, goal);
        plan_for_body(agent, agent.radius(), goal).or_else(sideways).ok_or(Hindrance::NoRoute)
    }

    fn follow(&self, path: &mut Path, agent: Agent, goal: Shape) -> Option<Intent> {
        let (version, goal_at) = path.planned_for;
        (version == agent.world.routing().version && goal.centroid().distance(goal_at) < 0.5).then_some(())?;
        let (polygon, here) = place_on_map(agent, &path.mesh)?;
        if std::mem::replace(&mut path.polygon, polygon) != polygon {
            path.portals.drain(..=path.portals.iter().position(|portal| portal.to == polygon)?);
        }
        let line = line_through(here, &path.portals, path.end);
        if line.len() == 1 && agent.layer() == agent.goal_layer() && is_clear(agent.narrow(), target(agent)) {
            return Some(arrive(agent.narrow(), target(agent)));
        }
        let far_enough = |corner: &&DVec2| corner.distance(here) > agent.radius();
        Some(match line.iter().find(far_enough).filter(|&&corner| corner != path.end) {
            Some(&corner) => Intent::along(corner - agent.position(), agent.params().pref_speed),
            None => arrive(agent.narrow(), path.end),
        })
    }
}

impl VelComponent for FollowOwnMesh {
    fn steer(&self, steering: &mut Steering) -> Intent {
        self.steer_along(steering)
    }

    fn forget_path(&self, memory: &mut Memory) {
        memory.forget(self.key());
    }

    fn explain(&self, steering: &mut Steering, out: &mut Explanation) {
        let agent = steering.agent;
        let Some(path) = self.path(steering) else { return };
        draw_polygons(&path.mesh, true, out.layer(Overlay::Network));
        out.note("Mesh", format!("{} polygons", path.mesh.polygons.len()), "Made from the walls, for its radius");
        match line_through(agent.position(), &path.portals, path.end) {
            line if line.len() == 1 => Direct::ToGoal.explain(steering, out),
            line => out.path(&line.iter().map(|&corner| corner.extend(agent.height_at(corner))).collect::<Vec<_>>()),
        }
    }
}
