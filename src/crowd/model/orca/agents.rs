//! The half-plane that one neighbour forbids.

use super::Planes;
use crate::spatial::lanes::*;

/// The smallest change of relative velocity that reaches the edge of the velocity obstacle: `normal * depth`.
#[derive(Clone, Copy)]
pub(crate) struct Encounter<S: Simd> {
    /// Points out of the obstacle.
    pub normal: Wide<S>,
    /// Negative if the two are not on a collision course.
    pub depth: f32x8<S>,
    pub overlapping: mask32x8<S>,
}

impl<S: Simd> Encounter<S> {
    /// `reach` is the sum of the radii. `rates` are one over the horizon, and one over the step.
    ///
    /// The obstacle is a cone whose tip is cut off by a disc. The nearest edge is on that disc or on a leg, and the two
    /// cases share one square root and one division.
    #[inline(always)]
    pub fn new(offset: Wide<S>, relative: Wide<S>, reach: f32x8<S>, rates: [f32x8<S>; 2]) -> Self {
        let (distance_squared, reach_squared) = (offset.length_squared(), reach * reach);
        let overlapping = distance_squared.simd_le(reach_squared);
        let rate = overlapping.select(rates[1], rates[0]);
        let from_disc = relative - offset * rate;
        // At the disc's very centre, the way out is straight back.
        let from_disc = from_disc.when(from_disc.length_squared().simd_gt(1e-20), -offset * (rate * 1e-5));
        let (squared, along) = (from_disc.length_squared(), from_disc.dot(offset));
        let on_disc = overlapping | (along.simd_lt(0.0) & (along * along).simd_gt(reach_squared * squared));

        let root = on_disc.select(squared, distance_squared - reach_squared).sqrt();
        let inverse = splat(reach.simd, 1.0) / on_disc.select(root, distance_squared);
        let leg = offset.cross(from_disc).simd_gt(0.0).select(root, -root);
        let normal = from_disc.when(on_disc, offset.perp() * leg - offset * reach) * inverse;
        Self { normal, depth: on_disc.select(reach * rate - root, -relative.dot(normal)), overlapping }
    }

    /// For agents that take `share` of the effort.
    #[inline(always)]
    pub fn planes(self, velocity: Wide<S>, share: f32x8<S>, present: mask32x8<S>) -> Planes {
        Planes::new(self.normal, self.normal.dot(velocity) + share * self.depth, present)
    }
}
