//! Lays the road on the ground, straight or along an arc, with its markings and sensors.

use super::Road;
use glam::{DVec2, DVec3};
use std::sync::Arc;
use throng_core::draw::{Align, Anchor, Canvas, Primitive, theme};
use throng_core::geom::{Bounds, unit_at};
use throng_core::sim::{Scenery, Surroundings};

/// The road is drawn `RUN_OUT` metres beyond each sensor, with a shoulder of `SHOULDER` metres.
/// `DASH` holds the length and the period of the lane markings, in metres.
const RUN_OUT: f64 = 12.0;
const SHOULDER: f64 = 1.2;
const DASH: [f64; 2] = [3.0, 12.0];
/// A painted line is twice this many metres wide.
const PAINT: f64 = 0.1;

/// The geometry maps positions along and across the road to the ground.
#[derive(Clone)]
pub(crate) struct RoadGeometry {
    pub road: Road,
    /// This is the curvature of the road's left edge, which starts at the origin along +x.
    pub curvature: f64,
}

impl RoadGeometry {
    pub fn at(&self, s: f64, d: f64) -> DVec3 {
        let way = unit_at(self.curvature * s);
        let edge = if self.curvature.abs() < 1e-9 { DVec2::X * s } else { (DVec2::Y - way.perp()) / self.curvature };
        (edge - way.perp() * d).extend(0.0)
    }

    fn width(&self) -> f64 {
        f64::from(self.road.lanes) * self.road.lane_width
    }

    fn stations(&self) -> impl Iterator<Item = f64> {
        (0..=200).map(|part| (self.road.length + 2.0 * RUN_OUT) * f64::from(part) / 200.0 - RUN_OUT)
    }

    pub fn bounds(&self) -> Bounds {
        let beside = if self.road.ramps.is_empty() { 0.0 } else { self.road.lane_width };
        Bounds::of(
            self.stations()
                .flat_map(|s| [-SHOULDER, self.width() + beside + SHOULDER].map(|d| self.at(s, d).truncate())),
        )
    }

    pub fn scenery(&self) -> Scenery {
        let origin = self.bounds().centre().extend(0.0);
        let width = self.width();
        let length = self.road.length;
        let mut ground = Canvas::new(origin);
        let mut sensors = Canvas::without_depth(origin);
        let mut strip = |stations: &[f64], sides: [f64; 2], color| {
            let corners = stations.iter().flat_map(|&s| sides.map(|d| self.at(s, d)));
            // Paint lies in the plane of the asphalt, so the order of drawing decides, and not the depth.
            ground
                .lighting(true)
                .exact(true)
                .depth_test(false)
                .color(color)
                .begin(Primitive::TriangleStrip)
                .vertices(corners);
        };
        let stations: Vec<f64> = self.stations().collect();
        strip(&stations, [-SHOULDER, width + SHOULDER], theme::ASPHALT);
        for ramp in self.road.ramps.iter() {
            let stations: Vec<f64> =
                (0..=20).map(|part| ramp.from + (ramp.to - ramp.from) * f64::from(part) / 20.0).collect();
            let edge = width + self.road.lane_width;
            strip(&stations, [width, edge + SHOULDER], theme::ASPHALT);
            strip(&stations, [edge - PAINT, edge + PAINT], theme::ROAD_PAINT);
        }
        for d in [0.0, width] {
            strip(&stations, [d - PAINT, d + PAINT], theme::ROAD_PAINT);
        }
        for d in (1..self.road.lanes).map(|lane| f64::from(lane) * self.road.lane_width) {
            for s in (0..=(length / DASH[1]) as u32).map(|dash| f64::from(dash) * DASH[1]) {
                strip(&[s, s + DASH[0]], [d - PAINT, d + PAINT], theme::ROAD_PAINT);
            }
        }
        for (s, name) in [(0.0, "Entry sensor"), (length, "Exit sensor")] {
            sensors.color(theme::GAUGE).line_width(3.0).line(self.at(s, -SHOULDER), self.at(s, width + SHOULDER));
            sensors.text_size(12.0).write_aligned_text(
                name,
                self.at(s, -3.0 * SHOULDER),
                Align::Center,
                Anchor::Bottom,
            );
        }
        Scenery {
            ground: Arc::new(ground.finish()),
            goals: Arc::new(sensors.finish()),
            surroundings: Surroundings::Outdoors,
            ..Scenery::default()
        }
    }
}
