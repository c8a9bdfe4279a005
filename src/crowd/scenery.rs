//! Draws what stands still: ground, walls and goals.

use super::scene::Site;
use super::world::World;
use crate::draw::{Canvas, Color, Primitive, theme};
use crate::geom::{Bounds, Segment, polygon};
use crate::nav::Outline;
use crate::sim::Scenery;
use glam::{DVec2, DVec3};
use std::sync::Arc;

/// Along the longer side of a terrain.
const TERRAIN_CELLS: f64 = 200.0;
/// For people of ordinary size. Walls are drawn low, so that they hide nobody.
const WALL_HEIGHT: f64 = 0.9;
const WALL_THICKNESS: f64 = 0.14;

pub(super) fn draw(world: &World) -> Scenery {
    let (site, about) = (&world.plan.site, &world.plan.about);
    let scale =
        world.agents.traits.first().map_or(1.0, |traits| f64::from(traits.radius / traits.radius.clamp(0.1, 0.5)));
    let record = |draw: &dyn Fn(&mut Canvas)| {
        let mut canvas = Canvas::new(about.bounds.centre().extend(0.0));
        draw(&mut canvas);
        Arc::new(canvas.finish())
    };
    Scenery {
        ground: record(&|canvas| ground(site, about.bounds, about.heights, canvas.lighting(true))),
        walls: record(&|canvas| walls(site, scale, canvas.lighting(true))),
        goals: record(&|canvas| goals(world, false, canvas)),
    }
}

pub(super) fn draw_moving_goals(world: &World, canvas: &mut Canvas) {
    goals(world, true, canvas);
}

fn goals(world: &World, moving: bool, canvas: &mut Canvas) {
    let lifted = |point: DVec2| point.extend(world.plan.site.height(point) + 0.03);
    for goal in world.plan.goals.iter() {
        if goal.moves() == moving {
            let shape = goal.shape(world.clock.now());
            canvas.region(shape, lifted(shape.centroid()).z, theme::GOAL);
        } else if !moving {
            let mut canvas = canvas.push();
            let track = goal.track().iter().map(|&point| lifted(point));
            canvas.color(theme::GOAL.with_alpha(0.35)).begin(Primitive::LineStrip).vertices(track);
        }
    }
}

fn ground(site: &Site, bounds: Bounds, [low, high]: [f64; 2], canvas: &mut Canvas) {
    let share = |height: f64| ((height - low) / (high - low).max(1.0)) as f32;
    if let Some(floors) = site.floors() {
        let raised = site.elevation.as_ref().is_some_and(|elevation| elevation.mesh().is_some());
        for polygon in &floors.mesh.polygons {
            let mut face = canvas.begin(Primitive::Polygon);
            for &corner in &polygon.corners {
                let height = if raised { polygon.height(corner) } else { 0.0 };
                face.color(theme::FLOOR.mix(theme::WALL_SIDE, share(height) * 0.7))
                    .vertex(corner.extend(height - 0.02));
            }
        }
    } else if let Some(elevation) = &site.elevation {
        let area = elevation.extent().unwrap_or(bounds.grown(2.0)).grown(-1e-6);
        let cells = (area.size() / area.size().max_element() * TERRAIN_CELLS).ceil().max(DVec2::ONE);
        for row in 0..cells.y as u32 {
            let mut strip = canvas.begin(Primitive::TriangleStrip);
            for corner in (0..=cells.x as u32).flat_map(|column| [row, row + 1].map(|row| [column, row])) {
                let point = area.min + DVec2::from_array(corner.map(f64::from)) / cells * area.size();
                let height = site.height(point);
                strip
                    .color(theme::LOW_GROUND.mix(theme::HIGH_GROUND, share(height)))
                    .vertex(point.extend(height - 0.02));
            }
        }
    }
}

fn walls(site: &Site, scale: f64, canvas: &mut Canvas) {
    let rise = DVec3::Z * WALL_HEIGHT * scale;
    let enclosures: Vec<DVec2> = site
        .outlines
        .iter()
        .filter(|outline| outline.is_one_sided() && !outline.is_solid())
        .map(|outline| outline.corners[0])
        .collect();
    for outline in &site.outlines {
        let feet = feet(site, outline);
        let level = feet.iter().all(|foot| foot.z == feet[0].z);
        let bounds = Bounds::of(outline.corners.iter().copied());
        let hollow =
            enclosures.iter().any(|&corner| bounds.contains(corner) && polygon::contains(&outline.corners, corner));
        // A cap would hide a courtyard, or another floor.
        if outline.is_solid() && level && !hollow && outline.floor.is_none() {
            canvas.color(theme::WALL_TOP).filled_shape(&outline.corners, feet[0].z + rise.z);
            prism(&feet, rise, canvas);
        } else {
            thin_wall(outline, &feet, rise, WALL_THICKNESS * scale, canvas);
        }
    }
}

fn feet(site: &Site, outline: &Outline) -> Vec<DVec3> {
    let own_floor = outline.floor.as_ref().filter(|_| site.elevation.as_ref().is_some_and(|it| it.mesh().is_some()));
    let foot = |(index, &corner): (usize, &DVec2)| {
        corner.extend(own_floor.map_or_else(|| site.height(corner), |floor| floor[index]))
    };
    outline.corners.iter().enumerate().map(foot).collect()
}

/// The sides and the bright top edge of a closed outline.
fn prism(feet: &[DVec3], rise: DVec3, canvas: &mut Canvas) {
    sides(feet.iter().chain(feet.first()).copied(), rise, canvas);
    canvas.color(theme::WALL_EDGE).begin(Primitive::LineLoop).vertices(feet.iter().map(|&foot| foot + rise));
}

fn sides(feet: impl Iterator<Item = DVec3>, rise: DVec3, canvas: &mut Canvas) {
    let shadowed: Color = theme::WALL_SIDE.mix(theme::BACKGROUND, 0.45);
    let mut strip = canvas.begin(Primitive::QuadStrip);
    for foot in feet {
        strip.color(shadowed).vertex(foot).color(theme::WALL_SIDE).vertex(foot + rise);
    }
}

/// A one-sided wall is thickened towards its solid side, and any other towards both.
fn thin_wall(outline: &Outline, feet: &[DVec3], rise: DVec3, thickness: f64, canvas: &mut Canvas) {
    let (count, closed) = (feet.len(), outline.is_one_sided());
    if count < 2 {
        return;
    }
    let normal = |edge: usize| {
        let edge = if closed { edge % count } else { edge.saturating_sub(count).min(count - 2) };
        Segment::new(outline.corners[edge], outline.corners[(edge + 1) % count]).vector().normalize().perp()
    };
    let mitre = |index: usize| {
        let (before, after) = (normal(index + count - 1), normal(index + count));
        ((before + after) / (1.0 + before.dot(after)).max(0.4) * thickness).extend(0.0)
    };
    let shares = if closed { [0.0, 1.0] } else { [-0.35, 0.35] };
    let [front, back] =
        shares.map(|share| (0..count).map(|index| feet[index] + mitre(index) * share).collect::<Vec<_>>());
    let tops = (0..count).chain(closed.then_some(0)).flat_map(|index| [front[index] + rise, back[index] + rise]);
    canvas.color(theme::WALL_TOP).begin(Primitive::QuadStrip).vertices(tops);
    if closed {
        sides(back.iter().chain(back.first()).copied(), rise, canvas);
        prism(&front, rise, canvas);
    } else {
        prism(&front.into_iter().chain(back.into_iter().rev()).collect::<Vec<_>>(), rise, canvas);
    }
}
