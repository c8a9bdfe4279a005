//! This module warns of doors and detectors that stand where they would have no effect.

use crate::behavior::World;
use crate::nav::Outline;
use glam::DVec2;
use throng_core::geom::{Bounds, Segment};
use throng_core::input::{Node, Report};

/// There is a way round a door if a body of this radius, in metres, fits beside its end.
const LOOSE_END: f64 = 0.16;

/// Warns of misplaced doors and detectors.
/// `scene` must have loaded without an error, so that its elements match those of the world, in order.
pub(crate) fn audit_placement(world: &World, scene: Node, report: &mut Report) {
    let layers = &world.site.layers;
    let mut is_stray = |node: Node, corners: &[DVec2], layer: u8| {
        let middle = Bounds::of(corners.iter().copied()).centre();
        let mut samples =
            corners.iter().flat_map(|corner| (0..=8).map(|step| corner.lerp(middle, f64::from(step) / 8.0)));
        let is_near = |at: DVec2| {
            [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y].iter().any(|step| layers.holds(at + step * 0.01, layer))
        };
        let is_stray = !samples.any(is_near);
        if is_stray {
            let message = format!("this lies outside its layer {:?}", layers.list[usize::from(layer)].name);
            report.warning(node.place(), message).hint("name the right one with layer=\"…\"");
        }
        is_stray
    };
    for (line, node) in world.info.detectors.lines.iter().zip(scene.all("Line")) {
        is_stray(node, &[line.place.start, line.place.end], line.layer);
    }
    for (area, node) in world.info.detectors.areas.iter().zip(scene.all("Area")) {
        is_stray(node, &area.place.outline, area.layer);
    }
    let doors = world.site.doors.iter().zip(scene.children().filter(|&node| super::doors::spec_of(node).is_some()));
    let placed: Vec<_> =
        doors.filter(|(door, node)| !is_stray(*node, &[door.line.start, door.line.end], door.layer)).collect();
    for (door, node) in placed {
        let is_loose = |end: &DVec2| {
            let beyond = *end + (*end - door.line.at(0.5)).normalize() * LOOSE_END;
            let mut walls = world.site.avoided().chain(world.site.dynamic.iter().flat_map(|set| &set.outlines));
            let is_own = |it: &Outline| {
                it.ids.contains(&u32::MAX)
                    && it.corners.iter().all(|at| door.line.distance(*at) <= door.depth / 2.0 + 1e-6)
            };
            let closes = |it: &Outline| {
                it.is_solid() && it.encloses(beyond)
                    || it.edges().any(|edge| {
                        edge.distance(beyond) < LOOSE_END - 0.01 || edge.distance(*end) < 0.05 && !is_own(it)
                    })
                    || it.is_room() && it.encloses(door.line.at(0.5)) && !it.encloses(beyond)
            };
            layers.holds(beyond, door.layer) && !walls.any(|it| it.layer == door.layer && closes(it))
        };
        // An exit can be reached only from inside, so nobody gains by walking round it.
        if let Some(end) = [door.line.start, door.line.end].into_iter().filter(|_| door.exit.is_none()).find(is_loose) {
            let problem = report.warning(node.place(), format!("people can walk round this at ({}, {})", end.x, end.y));
            let may_be_elsewhere = layers.are_several() && node.attr("layer").is_none();
            problem.hint(if may_be_elsewhere {
                "it is on the ground: name its floor with layer=\"…\", or let it reach from wall to wall"
            } else {
                "let it reach from wall to wall"
            });
        }
        let covers = |&goal: &u32| {
            let on_both_sides =
                |span: &Segment| [0.05, -0.05].map(|side| span.at(0.5) + span.vector().normalize().perp() * side);
            let shape = world.goals.shape(goal, 0.0);
            world.goals.layer(goal) == door.layer
                && door.openings.iter().any(|it| on_both_sides(it).iter().all(|at| shape.contains(*at)))
        };
        if let Some(goal) = world.goals.indices().find(covers) {
            let message = format!(
                "people reach goal {} before they pass this, so it does not hold them up",
                world.goals.name(goal)
            );
            report.warning(node.place(), message).hint("move the goal beyond it");
        }
    }
}
