//! The ground with its grid, and the walls and goals on it.

use crate::draw::{Context, Pass, Primitive, Projection, theme};
use crate::sim::{About, Scenery};
use glam::{DVec2, DVec3};
use std::sync::Arc;

pub(super) struct Ground {
    pub about: Arc<About>,
    pub scenery: Scenery,
}

/// Metres between grid lines: the power of ten that keeps them apart on the screen.
pub(super) fn grid_spacing(view: &Projection) -> f64 {
    10f64.powf((12.0 / view.points_per_metre(view.camera.target)).log10().ceil())
}

impl Ground {
    /// Fades out with distance from the camera's target, so that it has no edge.
    fn grid(&self, pass: &mut Pass) {
        let (view, spacing) = (pass.view, grid_spacing(pass.view));
        let (centre, scale) = (view.camera.target.truncate(), view.points_per_metre(view.camera.target));
        let reach = view.size.length() / scale * if view.camera.is_plan_view() { 0.8 } else { 1.0 };
        let fine = (spacing * scale / 24.0).min(1.0) * 0.08;
        let mut canvas = pass.canvas.push();
        canvas.depth_mask(false);
        for (across, along) in [(DVec2::X, DVec2::Y), (DVec2::Y, DVec2::X)] {
            let [first, last] = [-reach, reach].map(|side| ((centre.dot(across) + side) / spacing) as i64);
            for index in (first..=last).take(2000) {
                let mut line = canvas.begin(Primitive::LineStrip);
                for step in -4..=4 {
                    let point =
                        across * index as f64 * spacing + along * (centre.dot(along) + reach * f64::from(step) / 4.0);
                    let alpha = if index % 10 == 0 { 0.16 } else { fine }
                        * (1.0 - (point.distance(centre) / reach).powi(2)).max(0.0);
                    line.color(theme::GRID.with_alpha(alpha as f32)).vertex(point.extend(self.about.heights[0] - 0.05));
                }
            }
        }
    }
}

impl Context for Ground {
    fn draw_3d(&mut self, pass: &mut Pass) {
        if pass.display.grid {
            self.grid(pass);
        }
        pass.canvas.retained(&self.scenery.ground);
        pass.canvas.retained(&self.scenery.walls);
        if pass.display.goals {
            pass.canvas.retained(&self.scenery.goals);
        }
        pass.canvas.retained(pass.props);
        for ((axis, color), name) in
            DVec3::AXES.into_iter().zip(theme::AXES).zip(["x", "y", "z"]).filter(|_| pass.display.axes)
        {
            pass.canvas.depth_test(false).line_width(2.0).color(color).line(DVec3::ZERO, axis * 4.0);
            pass.canvas.write_text_radially(name, axis * 4.0, axis);
        }
    }
}
