//! This module draws uneven ground, the goals and the strokes of guidance.

use super::markings;
use crate::behavior::World;
use crate::site::Site;
use crate::step::Crowd;
use glam::{DVec2, DVec3};
use std::sync::Arc;
use throng_core::draw::{Canvas, Primitive, theme};
use throng_core::geom::{Bounds, surface_normal};
use throng_core::sim::{Scenery, Surroundings};

/// A terrain is drawn with this many cells along its longer side.
const TERRAIN_CELLS: f64 = 200.0;

pub(crate) fn scenery(crowd: &Crowd) -> Scenery {
    let world = &crowd.world;
    let site = &world.site;
    let info = &world.info;
    let record = |draw: &dyn Fn(&mut Canvas)| {
        let mut canvas = Canvas::new(info.bounds.centre().extend(0.0));
        draw(&mut canvas);
        Arc::new(canvas.finish())
    };
    Scenery {
        ground: record(&|canvas| ground(site, info.bounds, info.heights, canvas.lighting(true).exact(true))),
        walls: Arc::default(),
        building: Arc::new(super::building::building(crowd)),
        surroundings: if site.floors().is_none() && site.elevation.is_some() {
            Surroundings::Outdoors
        } else {
            Surroundings::Studio
        },
        goals: record(&|canvas| {
            goals(world, false, canvas);
            markings::draw(crowd, canvas);
        }),
    }
}

pub(crate) fn props(crowd: &Crowd, canvas: &mut Canvas) {
    let world = &crowd.world;
    goals(world, true, canvas);
    crowd.facilities.iter().for_each(|facility| facility.draw(world, &mut canvas.push()));
    super::wheelchairs::draw(world, &mut canvas.push());
    let site = &world.site;
    let sketch = world.routing.as_ref().map(|routing| &*routing.sketch);
    for stroke in site.guidance.iter().map(|(_, guidance)| guidance).chain(sketch).flat_map(|it| &it.strokes) {
        let lifted = |&point: &DVec2| point.extend(site.height_on(point, stroke.brush.layer) + 0.03);
        canvas.stroke(&stroke.points.iter().map(lifted).collect::<Vec<_>>());
    }
}

fn goals(world: &World, moving: bool, canvas: &mut Canvas) {
    for (goal, index) in world.goals.iter().zip(0..) {
        let lifted = |point: DVec2| point.extend(world.site.height_on(point, world.goals.layer(index)) + 0.03);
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
                face.color(theme::PAVING.mix(theme::ROAD_PAINT, share(height) * 0.4))
                    .vertex(corner.extend(height - 0.02));
            }
        }
    } else if let Some(elevation) = &site.elevation {
        let area = elevation.extent().unwrap_or(bounds.grown(2.0)).grown(-1e-6);
        let cells = (area.size() / area.size().max_element() * TERRAIN_CELLS).ceil().max(DVec2::ONE);
        // One more ring of wide cells slopes down to the lowest height, at which the viewer continues the ground.
        let skirt = 4.0 * (high - low) + 1.0;
        let reach = area.size().max_element() / TERRAIN_CELLS;
        let height = |point: DVec2| site.height(point.clamp(area.min, area.max));
        for row in -1..=cells.y as i32 {
            let mut strip = canvas.begin(Primitive::TriangleStrip);
            for corner in (-1..=cells.x as i32 + 1).flat_map(|column| [row, row + 1].map(|row| [column, row])) {
                let corner = DVec2::from_array(corner.map(f64::from));
                let outward = corner - corner.clamp(DVec2::ZERO, cells);
                let point = area.min + (corner - outward) / cells * area.size() + outward * skirt;
                let (own, normal) = match outward == DVec2::ZERO {
                    true => (height(point), surface_normal(height, point, reach)),
                    false => (low, DVec3::Z),
                };
                strip.color(theme::LOW_GROUND.mix(theme::HIGH_GROUND, share(own)));
                strip.smooth_vertex(point.extend(own - 0.02), normal);
            }
        }
    }
}
