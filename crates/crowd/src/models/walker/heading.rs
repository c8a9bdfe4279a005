//! This module decides which way a walker turns. Every influence is a push to the left or the right of its preferred
//! direction.

use super::perception::{Neighbour, Own};
use super::{WalkerAttrs, clamp, only, positive, ramp};
use throng_core::spatial::lanes::*;

/// A walker turns away from a neighbour when the gap between their bodies is less than this many metres.
const ELBOW_ROOM: f32 = 0.25;
/// A walker evades a collision from this many seconds before it.
const HORIZON: f32 = 2.5;
/// A walker evades a collision with this many metres to spare.
const SPARE: f32 = 0.2;
/// Turning to a new heading takes about this many seconds.
pub(super) const TURN_TIME: f32 = 0.25;
/// A turn starts from the velocity above this many metres per second, and from the facing below.
const SHUFFLE: f32 = 0.1;
/// Those who meet head-on pass on the right, as if they were this many metres to that side.
const KEEP_RIGHT: f32 = 0.07;
/// This is the tangent of the sharpest turn from the preferred direction.
const SHARPEST: f32 = 3.0;
/// A walker's turns fade out within this many metres of its target.
const LAST_STEP: f32 = 0.5;
/// A walker overtakes with full strength from this speed on, in metres per second.
const BRISK: f32 = 1.2;

pub(super) struct Steering {
    spacing: f32,
    evasion: f32,
    overtaking: f32,
    spreading: f32,
    segregation: f32,
    pub wall_strength: f32,
    pub wall_range: f32,
}

impl Steering {
    pub fn read(attrs: WalkerAttrs) -> Self {
        Self {
            spacing: attrs.spacing,
            evasion: attrs.evasion,
            overtaking: attrs.overtaking,
            spreading: attrs.spreading,
            segregation: attrs.segregation,
            wall_strength: attrs.wall_strength,
            wall_range: attrs.wall_range,
        }
    }

    /// Returns the heading as a unit vector. Walls turn it to the left by `from_walls`.
    #[inline(always)]
    pub fn heading<S: Simd>(&self, own: &Own<S>, neighbours: &[Neighbour<S>], from_walls: f32x8<S>) -> Wide<S> {
        let one = splat(own.simd, 1.0);
        let per_speed = one / own.speed.max(splat(own.simd, 1e-3));
        // Overtaking fades at low speed, because there is nothing to gain in a slow file.
        let briskness = (own.velocity.length_squared() * (1.0 / (BRISK * BRISK))).min(one);
        let per_headway = per_speed / own.time_gap;
        let has_far_to_go = ramp(own.to_go, [1.0, 2.0]);
        let mut leftwards = from_walls;
        for other in neighbours {
            let ahead = own.direction.dot(other.bearing);
            let left = own.direction.cross(other.bearing);
            let closeness = ramp(other.gap(), [ELBOW_ROOM, 0.0]);
            let from_body = closeness * closeness * left * (one + ahead) * (0.5 * self.spacing);

            let slowness = clamp(one - other.velocity.dot(own.direction) * per_speed, 0.0, 1.0);
            let is_aligned = other.alignment.simd_gt(0.0);
            let aversion = is_aligned.select(splat(own.simd, self.spreading), splat(own.simd, self.segregation));
            let from_crowd = aversion * slowness * other.weight * left * has_far_to_go;

            let aside = left * other.distance / other.reach;
            let hindrance = clamp(one - other.gap() * per_headway * 0.5, 0.0, 1.0) * ramp(aside.abs(), [1.2, 0.0]);
            let from_leader = only(is_aligned, briskness * hindrance * clamp(aside * 4.0, -1.0, 1.0) * self.overtaking);

            let is_in_view = ahead.simd_gt(0.0) & other.gap().simd_lt(own.to_go);
            leftwards -= from_body + only(is_in_view, from_crowd + from_leader + self.threat(own, other));
        }
        let turn = clamp(leftwards, -SHARPEST, SHARPEST) * ramp(own.to_go, [0.0, LAST_STEP]);
        let wanted = (own.direction + own.direction.perp() * turn).unit_or(own.direction);
        let share = splat(own.simd, own.dt / (own.dt + TURN_TIME));
        let before = (own.velocity + own.facing * splat(own.simd, SHUFFLE)).unit_or(own.facing);
        let is_under_way = before.dot(own.direction).simd_gt(0.2) & own.to_go.simd_gt(LAST_STEP);
        (before + (wanted - before) * share).unit_or(wanted).when(is_under_way, wanted)
    }

    /// Returns the push to the right from a coming collision, by how near and how soon the neighbour would pass.
    /// One that goes the same way is expected at its preferred velocity, so nobody evades those who are only held up.
    #[inline(always)]
    fn threat<S: Simd>(&self, own: &Own<S>, other: &Neighbour<S>) -> f32x8<S> {
        let one = splat(own.simd, 1.0);
        let expected = other.velocity + (other.direction * other.speed - other.velocity) * other.alignment;
        let relative = own.direction * own.speed - expected;
        let closing = other.bearing.dot(relative);
        let miss = (other.bearing - relative * (closing / relative.length_squared())) * other.distance;
        let room = other.reach + SPARE;
        let nearness = positive(one - miss.length_squared() / (room * room));
        let soonness = ramp(other.gap() / closing, [HORIZON, 0.0]);
        let side = own.direction.cross(miss) + (one - other.alignment) * KEEP_RIGHT + 1e-3;
        only(closing.simd_gt(0.01), nearness * soonness * clamp(side * 10.0, -1.0, 1.0) * self.evasion)
    }
}
