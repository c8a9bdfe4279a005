//! This velocity component follows a route through the portals of a navigation mesh.

use super::direct::{Direct, target};
use super::own_mesh::FollowOwnMesh;
use super::planned::Planner;
use super::{BlendAttrs, VelComponent};
use crate::agents::{Hindrance, Intent, Key, Memory};
use crate::behavior::{Agent, Factory, Steering};
use crate::explanation::Explanation;
use crate::nav::{Crossing, Mesh, Polygon, Route};
use crate::routing::arrive;
use crate::site::TrackedMesh;
use glam::{DVec2, DVec3};
use std::sync::{Arc, OnceLock};
use throng_core::draw::{Align, Anchor, Canvas, DrawList, Overlay, Primitive, theme};
use throng_core::geom::{Segment, Shape, tangents, unit_at};
use throng_core::input::{Attr, FileName, Spec, attributes};

attributes! {
    struct NavMeshAttrs<'a> {
        file_name: Option<FileName<'a>> =
            Attr::file("file_name", "The navigation mesh; without it, one is made from the walls").optional(),
        heading_threshold: f64 =
            Attr::number("heading_threshold", "°", "The path is pulled taut again when the agent is this far off it")
                .or("180"),
        blend: BlendAttrs<'a>,
    }
}

pub(super) const MESH: Factory<dyn VelComponent> = Factory {
    spec: Spec::typed("VelComponent", "nav_mesh", "The shortest route on a navigation mesh", NavMeshAttrs::ATTRS),
    read: |attrs, loader| {
        let attrs = NavMeshAttrs::from(attrs);
        let Some(file_name) = attrs.file_name else {
            loader.routing();
            return Some(Box::new(FollowOwnMesh(loader.state_scoped_key())));
        };
        let threshold = attrs.heading_threshold;
        let least_cosine = if threshold < 180.0 { unit_at(threshold.to_radians()).x } else { -2.0 };
        Some(Box::new(FollowMesh {
            on: loader.mesh(file_name)?,
            least_cosine,
            key: loader.state_scoped_key(),
            drawings: Default::default(),
        }))
    },
};

struct FollowMesh {
    on: TrackedMesh,
    least_cosine: f64,
    key: Key,
    drawings: [OnceLock<Arc<DrawList>>; 2],
}

#[derive(Clone)]
struct Path {
    route: Route,
    crossings: Vec<Crossing>,
    /// This is the index on the route of the agent's polygon, and of the portal out of it.
    at: usize,
    end: DVec2,
}

impl FollowMesh {
    fn polygon(&self, path: &Path, index: usize) -> &Polygon {
        self.on.mesh.polygon(path.route.polygons[index])
    }

    /// Returns the index of the agent's polygon on the route, or `None` if it has left the route for another polygon.
    fn locate(&self, path: &Path, agent: Agent) -> Option<usize> {
        let holds =
            |&index: &usize| index < path.route.polygons.len() && self.polygon(path, index).contains(agent.position());
        if let Some(index) = [path.at, path.at + 1, path.at.wrapping_sub(1)].into_iter().find(holds) {
            return Some(index);
        }
        match agent.polygon(&self.on).filter(|&id| self.on.mesh.polygon(id).contains(agent.position())) {
            Some(here) => path.route.polygons[path.at..].iter().position(|&id| id == here).map(|ahead| path.at + ahead),
            None => Some(path.at),
        }
    }

    fn draw(&self, raised: bool, canvas: &mut Canvas) {
        draw_polygons(&self.on.mesh, raised, canvas);
        for outline in &self.on.mesh.outlines {
            let heights = outline.floor.iter().flatten().map(|&height| if raised { height } else { 0.0 });
            let primitive = if outline.closed { Primitive::LineLoop } else { Primitive::LineStrip };
            canvas
                .color(theme::FORBIDDEN.with_alpha(0.6))
                .begin(primitive)
                .vertices(outline.corners.iter().zip(heights).map(|(corner, z)| corner.extend(z)));
        }
    }
}

pub(super) fn draw_polygons(mesh: &Mesh, raised: bool, canvas: &mut Canvas) {
    for polygon in &mesh.polygons {
        let corners = || polygon.corners.iter().map(|&corner| lifted(polygon, corner, raised));
        canvas.color(theme::NETWORK.with_alpha(0.09)).begin(Primitive::Polygon).vertices(corners());
        let portals = polygon.portals.iter().flat_map(|portal| [portal.span.start, portal.span.end]);
        canvas
            .color(theme::NETWORK.with_alpha(0.3))
            .begin(Primitive::Lines)
            .vertices(portals.map(|end| lifted(polygon, end, raised)));
    }
}

fn lifted(polygon: &Polygon, point: DVec2, raised: bool) -> DVec3 {
    point.extend(if raised { polygon.height(point) } else { 0.0 })
}

/// Returns the rightmost and leftmost directions in which a disc passes through a portal without touching its ends.
fn clear_span(portal: Segment, position: DVec2, radius: f64) -> [DVec2; 2] {
    let right_end = portal.start - position;
    let left_end = portal.end - position;
    let leftwards = portal.vector().normalize();
    if left_end.length() <= radius {
        return [-leftwards; 2];
    }
    if right_end.length() <= radius {
        return [leftwards; 2];
    }
    match [tangents(right_end, radius)[1], tangents(left_end, radius)[0]] {
        [right, left] if right.perp_dot(left) >= 0.0 => [right, left],
        [right, left] => [if left.dot(leftwards) <= 0.0 { left } else { right }; 2],
    }
}

impl Planner for FollowMesh {
    type Path = Path;

    fn key(&self) -> Key {
        self.key
    }

    fn plan(&self, agent: Agent, goal: Shape) -> Result<Path, Hindrance> {
        let mesh = &self.on.mesh;
        let end = goal.centroid();
        let from = agent.polygon(&self.on).ok_or(Hindrance::OffMesh)?;
        let to = mesh.highest_at(end).or_else(|| mesh.highest_at(target(agent)));
        let route = to.and_then(|to| mesh.route(from, to, 2.0 * agent.radius())).ok_or(Hindrance::NoRoute)?;
        Ok(Path { crossings: route.pull_string(0, agent.position(), end, agent.radius()), route, at: 0, end })
    }

    fn follow(&self, path: &mut Path, agent: Agent, goal: Shape) -> Option<Intent> {
        let position = agent.position();
        let radius = agent.radius();
        let last = path.route.portals.len();
        path.at = self.locate(path, agent)?;
        let moved = std::mem::replace(&mut path.end, goal.centroid()) != goal.centroid();
        if moved && !self.polygon(path, last).contains(path.end) {
            return None;
        }
        if path.at == last {
            return Some(arrive(agent.narrow(), target(agent)));
        }
        let aim = |path: &Path, index: usize| {
            path.crossings.get(index).map_or(path.end, |crossing| crossing.point) - position
        };
        let strayed = aim(path, path.at)
            .try_normalize()
            .is_some_and(|aim| aim.dot(path.crossings[path.at].heading) < self.least_cosine);
        if strayed || moved {
            let first = if strayed { path.at } else { last - 1 };
            let start = if first == path.at { position } else { path.crossings[first - 1].point };
            path.crossings.truncate(first);
            path.crossings.extend(path.route.pull_string(first, start, path.end, radius));
        }
        // For an agent on the portal itself, the portal's ends say nothing about the way ahead.
        let portal = path.route.portals[path.at];
        let direction = if aim(path, path.at).length() < 1e-3
            || portal.side(position) < 1e-4 * portal.length() && portal.distance(position) < 1e-3
        {
            aim(path, path.at + 1)
        } else {
            match (clear_span(portal, position, radius), aim(path, path.at)) {
                ([right, left], _) if right == left => right,
                ([right, _], aim) if right.perp_dot(aim) < 0.0 => right,
                ([_, left], aim) if aim.perp_dot(left) < 0.0 => left,
                (_, aim) => aim,
            }
        };
        Some(Intent::along(direction, agent.params().pref_speed).onward(position.distance(path.end)))
    }
}

impl VelComponent for FollowMesh {
    fn steer(&self, steering: &mut Steering) -> Intent {
        self.steer_along(steering)
    }

    fn forget_path(&self, memory: &mut Memory) {
        memory.forget(self.key());
    }

    fn explain(&self, steering: &mut Steering, out: &mut Explanation) {
        let agent = steering.agent;
        let mesh = &self.on.mesh;
        let raised = agent.site().elevation.as_ref().is_some_and(|elevation| elevation.mesh().is_some());
        out.retained(Overlay::Network, &self.drawings[0], |canvas| self.draw(raised, canvas));
        out.retained(Overlay::NetworkDetail, &self.drawings[1], |canvas| {
            for (id, polygon) in mesh.polygons.iter().enumerate() {
                canvas.dot(lifted(polygon, polygon.centre, raised), 4.0);
                canvas.write_aligned_text(
                    &id.to_string(),
                    lifted(polygon, polygon.centre, raised),
                    Align::Center,
                    Anchor::Bottom,
                );
            }
        });
        let portals = mesh.polygons.iter().map(|polygon| polygon.portals.len()).sum::<usize>() / 2;
        let walls: usize = mesh.outlines.iter().map(|outline| outline.edge_count()).sum();
        out.note(
            "Mesh",
            format!("{} polygons, {portals} portals, {walls} walls", mesh.polygons.len()),
            "The size of the mesh",
        );
        let Some(path) = self.path(steering) else { return };
        let last = path.route.portals.len();
        out.note(
            "Polygon",
            format!("{}, {} to go", path.route.polygons[path.at], last - path.at),
            "Where it is on its route",
        );
        if path.at == last {
            return Direct::ToGoal.explain(steering, out);
        }
        let point = |index: usize| {
            lifted(self.polygon(path, index), path.crossings.get(index).map_or(path.end, |it| it.point), raised)
        };
        out.path(&(path.at..=last).map(point).collect::<Vec<_>>());
        out.span(clear_span(path.route.portals[path.at], agent.position(), agent.radius()));
    }
}
