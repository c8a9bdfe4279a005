//! A rake is a part of a layer that rises in steps, such as the floor of an auditorium. It slows those who climb or descend it.

use super::capacity;
use glam::DVec2;
use throng_core::geom::Segment;

pub(crate) struct Rake {
    /// The rake rises along this centre line.
    pub run: Segment,
    pub width: f64,
    pub slope: f64,
    pub layer: u8,
}

impl Rake {
    pub fn holds(&self, point: DVec2, layer: u8) -> bool {
        let local =
            self.run.vector().normalize().with_y(-self.run.vector().normalize().y).rotate(point - self.run.start);
        layer == self.layer && (0.0..=self.run.length()).contains(&local.x) && local.y.abs() <= self.width / 2.0
    }

    /// Returns the speed in this direction as a share of that on the level. It is that of stairs as steep as the walk.
    pub fn pace(&self, direction: DVec2) -> f64 {
        let slope = self.slope * direction.normalize_or_zero().dot(self.run.vector().normalize());
        capacity::stair_pace(slope.abs(), slope > 0.0)
    }
}
