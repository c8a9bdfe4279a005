//! This module sums up the crowd around a walker. Densities are kernel estimates in persons per square metre, and are
//! scaled so that small bodies feel as adults do at the same share of the ground covered.

use super::perception::{Neighbour, Own};
use super::{only, positive, ramp};
use std::f32::consts::PI;
use throng_core::spatial::lanes::*;

/// This share of the field of view is narrow, and sees nothing to the sides. The rest is broad.
const FOCUS: f32 = 0.7;
/// This is the mean of [`in_view`] over all bearings.
const MEAN_VIEW: f32 = 0.375 * (1.0 - FOCUS) + 0.25 * FOCUS;
/// A follower begins to hurry a walker at the first of these gaps, in metres, and does so fully at the second.
const HURRY_GAPS: [f32; 2] = [2.5, 1.3];
/// A walker begins to queue behind the first of these densities of leaders, and queues fully behind the second.
const QUEUE_DENSITIES: [f32; 2] = [0.5, 1.2];
/// A walker does not queue among the first of these densities of strangers, and queues fully among the second.
const STRANGER_DENSITIES: [f32; 2] = [0.3, 0.05];

pub(super) struct Crowding<S: Simd> {
    /// These two densities divide the crowd ahead by how far it goes the walker's way.
    pub aligned: f32x8<S>,
    pub unaligned: f32x8<S>,
    /// This is the density of the leaders among them, and their mean speed in the walker's direction.
    pub leaders: f32x8<S>,
    pub leaders_speed: f32x8<S>,
    /// This is the density of those behind who go the walker's way.
    pub behind: f32x8<S>,
    /// This is the density of neighbours, each weighted by how sharply its way closes in on the walker's.
    pub convergence: f32x8<S>,
    /// The most pressing follower would like to walk this many metres per second faster.
    pub impatience: f32x8<S>,
    /// This is the density, all around, of those who stand or go another way.
    strangers: f32x8<S>,
}

/// Returns the weight of a bearing with this cosine: 1 straight ahead, and 0 straight behind.
#[inline(always)]
fn in_view<S: Simd>(cosine: f32x8<S>) -> f32x8<S> {
    let broad = cosine * 0.5 + 0.5;
    let narrow = positive(cosine);
    broad * broad * (1.0 - FOCUS) + narrow * narrow * FOCUS
}

impl<S: Simd> Crowding<S> {
    #[inline(always)]
    pub fn around(own: &Own<S>, neighbours: &[Neighbour<S>]) -> Self {
        let zero = splat(own.simd, 0.0);
        let mut sum = Self {
            aligned: zero,
            unaligned: zero,
            leaders: zero,
            leaders_speed: zero,
            behind: zero,
            convergence: zero,
            impatience: zero,
            strangers: zero,
        };
        // A neighbour's weight integrates to a third of the disc in range.
        let per_area = own.size * own.size * (3.0 / (PI * MEAN_VIEW)) / (own.range * own.range);
        for other in neighbours {
            let cosine = own.intent.dot(other.bearing);
            let weight = other.weight * per_area;
            // Those who stand beyond the target are in nobody's way.
            let ahead = only(other.gap().simd_lt(own.to_go) | other.leads, weight * in_view(cosine));
            sum.aligned += ahead * other.alignment;
            sum.unaligned += ahead - ahead * other.alignment;
            sum.leaders += only(other.leads, ahead);
            sum.leaders_speed += only(other.leads, ahead * other.velocity.dot(own.intent));
            sum.behind += weight * in_view(-cosine) * other.alignment;
            sum.convergence += weight * (own.intent - other.direction).dot(other.bearing) * other.alignment;
            sum.strangers += only(other.alignment.simd_eq(0.0), weight * MEAN_VIEW);
            let follows = ramp(cosine * other.alignment, [-0.7, -0.9]) * ramp(other.gap(), HURRY_GAPS);
            sum.impatience = sum.impatience.max((other.speed - own.speed) * follows);
        }
        sum.leaders_speed /= sum.leaders.max(splat(own.simd, 1e-6));
        sum.convergence = positive(sum.convergence);
        sum
    }

    /// Returns how far the walker is in a queue, from 0 to 1: behind many, and with nobody to get past.
    #[inline(always)]
    pub fn queueing(&self) -> f32x8<S> {
        ramp(self.leaders, QUEUE_DENSITIES) * ramp(self.strangers, STRANGER_DENSITIES)
    }
}
