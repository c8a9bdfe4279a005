//! This module finds the half-plane of velocities that one neighbour forbids.

use super::Planes;
use throng_core::spatial::lanes::*;

/// An encounter holds the smallest change of relative velocity, `normal * depth`, that reaches the edge
/// of the velocity obstacle.
#[derive(Clone, Copy)]
pub(crate) struct Encounter<S: Simd> {
    /// The normal points out of the velocity obstacle.
    pub normal: Wide<S>,
    /// The depth is negative if the two agents are not on a collision course.
    pub depth: f32x8<S>,
    pub overlapping: mask32x8<S>,
}

/// An approach is the first half of the work on an [`Encounter`].
///
/// The obstacle is a cone whose tip is cut off by a disc.
/// The nearest edge is on that disc or on a leg, and the two cases share one square root and one division.
#[derive(Clone, Copy)]
pub(super) struct Approach<S: Simd, V: Rows<S>> {
    disc_radius: V,
    from_disc: Vector<V>,
    on_disc: V::Mask,
    /// This is the square of the length of `from_disc` or of a leg, whichever leads to the nearest edge.
    root_squared: V,
    distance_squared: V,
}

impl<S: Simd, V: Rows<S>> Approach<S, V> {
    #[inline(always)]
    pub fn blank(simd: S) -> Self {
        let zero = V::splat(simd, 0.0);
        let on_disc = V::Mask::splat(simd, false);
        Self {
            disc_radius: zero,
            from_disc: Vector { x: zero, y: zero },
            on_disc,
            root_squared: zero,
            distance_squared: zero,
        }
    }

    /// Starts the work on a pair.
    /// `reach` is the sum of the radii, and `rates` are the reciprocals of the horizon and the step.
    #[inline(always)]
    pub fn new(offset: Vector<V>, relative: Vector<V>, reach: V, rates: [V; 2]) -> Self {
        let distance_squared = offset.length_squared();
        let reach_squared = reach * reach;
        let overlapping = distance_squared.simd_le(reach_squared);
        let rate = overlapping.select(rates[1], rates[0]);
        let mut from_disc = relative - offset * rate;
        let mut squared = from_disc.length_squared();
        let is_at_centre = squared.simd_le(1e-20);
        if is_at_centre.any_true() {
            std::hint::cold_path();
            // At the disc's very centre, the way out is straight back.
            from_disc = (-offset * (rate * 1e-5)).when(is_at_centre, from_disc);
            squared = from_disc.length_squared();
        }
        let along = from_disc.dot(offset);
        let on_disc = overlapping | (along * along.abs() + reach_squared * squared).simd_lt(0.0);
        let root_squared = on_disc.select(squared, distance_squared - reach_squared);
        Self { disc_radius: reach * rate, from_disc, on_disc, root_squared, distance_squared }
    }

    #[inline(always)]
    fn normal(&self, offset: Vector<V>, reach: V) -> Vector<V> {
        let root = self.root_squared.sqrt();
        let inverse = V::splat(reach.token(), 1.0) / self.on_disc.select(root, self.distance_squared);
        // Those who meet exactly head-on take the right leg.
        let is_left = (offset.x * self.from_disc.y).simd_gt(offset.y * self.from_disc.x);
        let leg = is_left.select(root, -root);
        self.from_disc.when(self.on_disc, offset.perp() * leg - offset * reach) * inverse
    }

    /// Returns the first and last rows of half-planes, for agents that take half of the effort.
    /// The disc touches the legs, so one formula serves for every edge.
    #[inline(always)]
    pub fn shared_equally(&self, offset: Vector<V>, reach: V, velocity: Vector<V>) -> [Planes; 2] {
        let normal = self.normal(offset, reach);
        let offset = (normal.dot(velocity + velocity - self.from_disc) + self.disc_radius) * 0.5;
        let [x, y, offset] = [normal.x.into_rows(), normal.y.into_rows(), offset.into_rows()];
        [
            Planes { normal: Wide { x: x[0], y: y[0] }.store(), offset: offset[0].to_array() },
            Planes { normal: Wide { x: x[1], y: y[1] }.store(), offset: offset[1].to_array() },
        ]
    }
}

impl<S: Simd> Encounter<S> {
    /// Computes an encounter at once, from the arguments of [`Approach::new`].
    #[inline(always)]
    pub fn new(offset: Wide<S>, relative: Wide<S>, reach: f32x8<S>, rates: [f32x8<S>; 2]) -> Self {
        let approach = Approach::new(offset, relative, reach, rates);
        let overlapping = approach.distance_squared.simd_le(reach * reach);
        let normal = approach.normal(offset, reach);
        Self { normal, depth: approach.disc_radius - normal.dot(approach.from_disc), overlapping }
    }

    /// Returns the half-planes of agents that take `share` of the avoidance effort.
    #[inline(always)]
    pub fn planes(self, velocity: Wide<S>, share: f32x8<S>, present: mask32x8<S>) -> Planes {
        Planes::new(self.normal, self.normal.dot(velocity) + share * self.depth, present)
    }
}
