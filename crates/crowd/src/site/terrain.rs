//! This module says how the ground slows people, and which of it they prefer.

use super::Site;
use glam::DVec2;
use throng_core::geom::{Bounds, Segment, polygon};
use throng_core::input::choices;

/// Nobody is slowed below this share of their speed, so that no slope holds them for ever.
const LEAST_PACE: f64 = 0.05;
/// Surfaces are also sampled this many metres to each side, so that a way keeps clear of their edges.
const MARGIN: f64 = 0.5;
/// A line is priced from at most this many samples.
const MOST_SAMPLES: f64 = 2000.0;

choices! {
    pub(crate) enum SurfaceKind {
        Pavement = "pavement",
        Grass = "grass",
        Road = "road",
    }
}

/// A surface is a region that routes prefer or avoid.
pub(crate) struct Surface {
    pub outline: Vec<DVec2>,
    pub bounds: Bounds,
    pub layer: u8,
    pub kind: SurfaceKind,
    /// A metre of it counts as this many metres of plain ground.
    pub cost: f64,
}

/// Returns the speed at a gradient as a share of that on the level. It is Tobler's hiking function, but never above 1.
pub(crate) fn pace_on(gradient: f64) -> f64 {
    libm::exp(-3.5 * ((gradient + 0.05).abs() - 0.05)).clamp(LEAST_PACE, 1.0)
}

impl Site {
    /// Says whether a metre costs more in some places than in others.
    pub fn has_terrain(&self) -> bool {
        self.has_slopes || self.surfaces.iter().any(|surface| surface.cost != 1.0)
    }

    pub fn least_cost_per_metre(&self) -> f64 {
        self.surfaces.iter().map(|surface| surface.cost).fold(1.0, f64::min)
    }

    /// Returns the cost of a level metre at a point. A later surface lies on top of an earlier one.
    fn cost_at(&self, point: DVec2, layer: u8) -> f64 {
        let holds =
            |it: &&Surface| it.layer == layer && it.bounds.contains(point) && polygon::contains(&it.outline, point);
        self.surfaces.iter().rfind(holds).map_or(1.0, |surface| surface.cost)
    }

    /// Returns what walking along a line costs, in metres of plain level ground. It is sampled about every `spacing` metres.
    pub fn walking_cost(&self, line: Segment, layer: u8, spacing: f64) -> f64 {
        let count = (line.length() / spacing).ceil().min(MOST_SAMPLES);
        let step = line.length() / count;
        let slopes = self.elevation.as_ref().filter(|_| self.has_slopes && layer == 0);
        let height = |point| slopes.map_or(0.0, |elevation| elevation.ground(point, None).height);
        let mut before = height(line.start);
        let aside = line.vector().normalize_or_zero().perp() * MARGIN;
        let cost = |index: u32| {
            let middle = line.at((f64::from(index) - 0.5) / count);
            let across: f64 =
                [middle - aside, middle, middle + aside].map(|point| self.cost_at(point, layer)).iter().sum();
            let after = height(line.at(f64::from(index) / count));
            let rise = after - std::mem::replace(&mut before, after);
            step * across / 3.0 / pace_on(rise / step)
        };
        (1..=count as u32).map(cost).sum()
    }
}
