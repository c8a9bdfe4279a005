//! This module holds what a body allows: it gives way to contact, turns sideways where it is tight, and has a core that
//! nothing enters. None of it is fitted.

use super::heading::{Steering, TURN_TIME};
use super::perception::{Neighbour, Own};
use super::{only, positive, ramp};
use crate::models::Group;
use glam::Vec2;
use throng_core::spatial::lanes::*;

/// A body that has turned sideways needs this share of its radius from a wall.
pub(super) const SIDEWAYS: f32 = 0.75;
/// Two centres come no nearer than this share of the summed radii.
pub(super) const CORE: f32 = 0.66;
/// A blocked walker begins to turn sideways to those who go another way after the first of these times, in seconds, and
/// has turned fully after the second.
pub(super) const SIDEWAYS_TIMES: [f32; 2] = [1.0, 4.0];
/// People who wait in a crowd keep this multiple of their summed radii apart, which for adults is under 6 to the square
/// metre.
pub(super) const WAITING_ROOM: f32 = 1.48;
/// A blocked walker begins to want that room after the first of these times, in seconds, and wants all after the second.
pub(super) const WAITING_TIMES: [f32; 2] = [1.2, 3.2];
/// Someone who waits backs into followers at up to this many metres per second, which lets a packed crowd loosen.
const BACKING_SPEED: f32 = 0.11;
/// A walker that has turned fully sideways between walls keeps this share of its speed.
const SIDESTEP_SPEED: f32 = 0.4;
/// A heading is bent along a wall when the gap to it is less than this many metres.
pub(super) const WALL_APPROACH: f32 = 0.15;
/// Two bodies part at this multiple of their overlap per second.
const BODY_STIFFNESS: f32 = 3.0;
/// A body leaves a wall at this multiple of its overlap per second.
const WALL_STIFFNESS: f32 = 5.0;

/// This holds what the near walls do to each lane, whatever its heading.
pub(super) struct WallEffects {
    /// The walls turn the walker this much to the left.
    pub leftwards: Floats,
    /// The walls push the body at this velocity.
    pub push: Pairs,
    /// The walker keeps this share of its speed, which is less than 1 in a passage narrower than its shoulders.
    pub room: Floats,
}

impl WallEffects {
    #[inline]
    pub fn of(group: &Group, steering: &Steering) -> Self {
        let mut effects = Self { leftwards: [0.0; LANES], push: Pairs::default(), room: [1.0; LANES] };
        if group.near_walls.is_empty() {
            return effects;
        }
        for lane in 0..group.len {
            let radius = group.radius[lane];
            let mut push = Vec2::ZERO;
            let mut nearest: Option<(Vec2, f32)> = None;
            for wall in group.walls(lane).iter().filter(|wall| wall.is_closest()) {
                let away = wall.away();
                let gap = wall.nearest.length() - radius;
                // Steering by the gap that a turn would leave keeps the walker from weaving between two walls.
                let coming_gap = gap + group.velocity.get(lane).dot(away) * TURN_TIME;
                let closeness = (1.0 - coming_gap.max(0.5 * gap) / steering.wall_range).clamp(0.0, 1.0);
                let fade = (4.0 * (1.0 - gap / steering.wall_range)).clamp(0.0, 1.0);
                effects.leftwards[lane] +=
                    steering.wall_strength * closeness * fade * group.direction.get(lane).perp_dot(away);
                push += away * (-gap).max(0.0) * WALL_STIFFNESS;
                let (first_away, first_gap) = *nearest.get_or_insert((away, gap));
                if first_away.dot(away) < -0.7 {
                    let turned = (-(gap + first_gap) / (2.0 * radius * (1.0 - SIDEWAYS))).clamp(0.0, 1.0);
                    effects.room[lane] = effects.room[lane].min(1.0 - turned * (1.0 - SIDESTEP_SPEED));
                }
            }
            effects.push.set(lane, push);
        }
        effects
    }
}

/// Bends a heading so that it runs along the walls that are close. Also returns the share of the speed that is left,
/// which falls to 0 for a walker that heads straight at a wall.
#[inline(always)]
pub(super) fn along_walls<S: Simd>(group: &Group, own: &Own<S>, heading: Wide<S>) -> (Wide<S>, f32x8<S>) {
    if group.near_walls.is_empty() {
        return (heading, splat(own.simd, 1.0));
    }
    let mut headings = heading.store();
    let mut openness = [1.0; LANES];
    for (lane, to_go) in own.to_go.to_array().into_iter().enumerate().take(group.len) {
        let mut heading = headings.get(lane);
        for wall in group.walls(lane).iter().filter(|wall| wall.is_closest()) {
            let gap = wall.nearest.length() - SIDEWAYS * group.radius[lane];
            if gap < to_go {
                heading += wall.away() * (-heading.dot(wall.away()) - gap.max(0.0) / WALL_APPROACH).max(0.0);
            }
        }
        if heading != headings.get(lane) {
            headings.set(lane, heading.normalize_or_zero());
            openness[lane] = (2.0 * heading.length()).min(1.0);
        }
    }
    (headings.load(own.simd), load(own.simd, &openness))
}

/// Returns the velocity with which overlaps push a walker.
/// Someone who stands steps aside for a walker, and is never driven along in front of it.
#[inline(always)]
pub(super) fn jostling<S: Simd>(own: &Own<S>, neighbours: &[Neighbour<S>]) -> Wide<S> {
    let one = splat(own.simd, 1.0);
    let stands = own.direction.length_squared().simd_eq(0.0);
    let mut sum = Wide::zero(own.simd);
    let mut from_behind = splat(own.simd, 0.0);
    for other in neighbours {
        let touches = other.gap().simd_lt(0.0);
        if !touches.any_true() {
            continue;
        }
        let follows = other.alignment.simd_gt(0.0) & !other.leads & other.bearing.dot(own.direction).simd_lt(-0.3);
        let push = other.bearing * only(touches, other.gap() * follows.select(one * 0.5, one) * BODY_STIFFNESS);
        sum = sum + push - other.direction * only(stands, push.dot(other.direction));
        from_behind += only(follows, push.dot(own.direction));
    }
    // Followers push half as hard as leaders. Beyond a shuffle their full push counts, or else a packed crowd would walk
    // backwards as a whole.
    sum + own.direction
        * (positive(-sum.dot(own.direction) - BACKING_SPEED).min(from_behind) * ramp(own.blocked, WAITING_TIMES))
}

/// Removes from a velocity whatever would carry the body's core into a neighbour's or into a wall.
/// Each of two neighbours may close half the gap between their cores in one step.
#[inline(always)]
pub(super) fn keep_clear<S: Simd>(
    group: &Group,
    own: &Own<S>,
    neighbours: &[Neighbour<S>],
    mut velocity: Wide<S>,
) -> Wide<S> {
    let per_step = 0.5 / own.dt;
    for other in neighbours {
        let most = positive(other.distance - other.radii * CORE) * per_step;
        velocity = velocity - other.bearing * positive(velocity.dot(other.bearing) - most);
    }
    if !group.near_walls.is_empty() {
        let mut velocities = velocity.store();
        for lane in 0..group.len {
            let slid = group.walls(lane).iter().fold(velocities.get(lane), |velocity, wall| {
                let room = (wall.nearest.length() - SIDEWAYS * group.radius[lane]).max(0.0) / own.dt;
                velocity + wall.away() * (-velocity.dot(wall.away()) - room).max(0.0)
            });
            velocities.set(lane, slid);
        }
        velocity = velocities.load(own.simd);
    }
    // Sliding past one thing can lead into another, so the walker slows as far as that needs.
    for other in neighbours {
        let most = positive(other.distance - other.radii * CORE) * per_step + 0.01;
        let closing = velocity.dot(other.bearing);
        let is_too_fast = closing.simd_gt(most);
        if is_too_fast.any_true() {
            velocity = (velocity * (most / closing)).when(is_too_fast, velocity);
        }
    }
    velocity
}
