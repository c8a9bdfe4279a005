//! This module draws a wheelchair round each person who uses one.

use crate::behavior::World;
use crate::facilities::draw_block;
use glam::DVec2;
use std::f64::consts::TAU;
use throng_core::draw::{Canvas, Color, Primitive};
use throng_core::geom::{Segment, unit_at};

const FRAME: Color = Color::rgb(52, 58, 68);
const TYRE: Color = Color::rgb(205, 210, 218);

pub(super) fn draw(world: &World, canvas: &mut Canvas) {
    if !world.site.habits.iter().any(|habits| habits.mobility.has_wheels) {
        return;
    }
    for agent in world.visible().filter(|agent| agent.habits().mobility.has_wheels) {
        let floor = agent.height();
        let at =
            |ahead: f64, left: f64| agent.position() + agent.motion().facing.as_dvec2().rotate(DVec2::new(ahead, left));
        draw_block(
            canvas.color(FRAME),
            &Segment::new(at(-0.25, 0.0), at(0.3, 0.0)).strip(0.27, 0.0),
            [floor + 0.42, floor + 0.5],
        );
        draw_block(canvas, &Segment::new(at(-0.3, 0.0), at(-0.24, 0.0)).strip(0.27, 0.0), [floor + 0.42, floor + 0.95]);
        for (ahead, radius, left) in [(-0.1, 0.3, 0.32), (-0.1, 0.3, -0.32), (0.35, 0.08, 0.25), (0.35, 0.08, -0.25)] {
            let rim = (0..20).map(|step| unit_at(TAU * f64::from(step) / 20.0) * radius);
            let points = rim.map(|offset| at(ahead + offset.x, left).extend(floor + radius + offset.y));
            canvas.color(TYRE).line_width(2.5).begin(Primitive::LineLoop).vertices(points);
        }
    }
}
