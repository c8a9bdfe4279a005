//! This module draws what is painted on the floor: surfaces, sources, the places of queues, doors, escalators' arrows, and
//! detectors.

use crate::site::SurfaceKind;
use crate::step::Crowd;
use glam::{DVec2, DVec3};
use throng_core::draw::{Align, Anchor, Canvas, Color, Primitive, theme};
use throng_core::geom::Bounds;

pub(crate) fn draw(crowd: &Crowd, canvas: &mut Canvas) {
    let world = &crowd.world;
    let mut canvas = canvas.push();
    let on = |layer: u8| move |point: &DVec2| point.extend(world.site.height_on(*point, layer) + 0.03);
    canvas.depth_mask(false).line_width(1.5).text_size(11.0);
    for surface in &world.site.surfaces {
        let color = Color::hex(match surface.kind {
            SurfaceKind::Pavement => 0xc9b99a,
            SurfaceKind::Grass => 0x5d9c48,
            SurfaceKind::Road => 0x6b6f78,
        });
        patch(&surface.outline, on(surface.layer), color, 0.35, &mut canvas);
    }
    for (outline, layer) in crowd.plan.sources.iter().filter_map(|source| Some((source.outline()?, source.entry.layer)))
    {
        patch(outline, on(layer), theme::SOURCE, 0.16, &mut canvas);
    }
    for (goal, index) in world.goals.iter().zip(0..) {
        if let Some(layout) = goal.queue_layout() {
            for place in layout.places.iter().map(on(world.goals.layer(index))) {
                canvas.color(theme::GOAL.with_alpha(0.4)).circle(place, 0.12);
            }
        }
    }
    for door in &world.site.doors {
        let ends = door.openings.iter().flat_map(|span| [&span.start, &span.end]).map(on(door.layer));
        canvas.color(theme::LOOSE_WALL).line_width(2.5).begin(Primitive::Lines).vertices(ends);
    }
    for flight in world.site.layers.flights.iter().filter(|flight| flight.belt.is_some()) {
        let [from, to] = [0.3, 0.7].map(|share| on(flight.layers[0])(&flight.run.at(share)));
        canvas.color(theme::LOOSE_WALL).line_width(2.5).arrow(from, to);
    }
    for rake in &world.site.rakes {
        let half = rake.run.vector().normalize().perp() * rake.width / 2.0;
        let steps = (rake.run.length() / 0.45).clamp(1.0, 1000.0) as u32;
        let nosings = (0..=steps)
            .map(|step| rake.run.at(f64::from(step) / f64::from(steps)))
            .flat_map(|at| [at - half, at + half]);
        canvas
            .color(theme::LOOSE_WALL.with_alpha(0.35))
            .line_width(1.0)
            .begin(Primitive::Lines)
            .vertices(nosings.map(|at| on(rake.layer)(&at)));
    }
    for sign in &world.site.signs {
        let position = on(sign.spot.layer)(&sign.spot.point);
        let name = world.site.exits().nth(sign.exit as usize).map_or("", |exit| &exit.name);
        canvas.color(theme::PERMITTED).dot(position, 8.0);
        canvas.write_aligned_text(&format!("to {name}"), position, Align::Center, Anchor::Bottom);
    }
    for line in &world.info.detectors.lines {
        let [start, end] = [&line.place.start, &line.place.end].map(on(line.layer));
        canvas.color(theme::GAUGE.with_alpha(0.8)).line_width(1.5).line(start, end);
        canvas.write_text_radially(&line.name, end, end - start);
    }
    for area in &world.info.detectors.areas {
        patch(&area.place.outline, on(area.layer), theme::GAUGE, 0.04, &mut canvas);
        let bounds = Bounds::of(area.place.outline.iter().copied());
        canvas.write_aligned_text(
            &area.name,
            on(area.layer)(&bounds.centre().with_y(bounds.max.y)),
            Align::Center,
            Anchor::Bottom,
        );
    }
}

fn patch(outline: &[DVec2], lifted: impl Fn(&DVec2) -> DVec3, color: Color, opacity: f32, canvas: &mut Canvas) {
    let triangles = throng_core::geom::polygon::triangulate(outline);
    canvas.color(color.with_alpha(opacity)).begin(Primitive::Triangles).vertices(triangles.iter().map(&lifted));
    canvas.color(color.with_alpha(0.7)).line_width(1.0).begin(Primitive::LineLoop).vertices(outline.iter().map(lifted));
}
