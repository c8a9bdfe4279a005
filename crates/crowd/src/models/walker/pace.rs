//! This module decides how fast a walker goes along its heading.

use super::crowding::Crowding;
use super::perception::{Neighbour, Own};
use super::{WalkerAttrs, only, positive, ramp};
use throng_core::spatial::lanes::*;

/// A walker approaches a leader to this fraction of the summed radii.
const NEAREST_TO_LEADER: f32 = 0.9;
/// A walker approaches anyone else to this fraction of the summed radii.
const NEAREST_TO_OTHERS: f32 = 0.7;
/// A blocked walker begins to squeeze past those whom it does not follow after the first of these times, in seconds,
/// and does so at full speed after the second.
const SQUEEZE_TIMES: [f32; 2] = [0.6, 2.5];
/// A walker squeezes past others at up to this many metres per second.
const SQUEEZE_SPEED: f32 = 0.4;
/// Two walkers count as wedged when they are nearer than this fraction of their summed radii.
const WEDGED: f32 = 0.97;

pub(super) struct Pacing {
    specific_flow: f32,
    jam_density: f32,
    caution: f32,
    counterflow: f32,
    pressure: f32,
    convergence: f32,
    urgency: f32,
    relief: f32,
    standstill: f32,
    least_time_gap: f32,
    anticipation: f32,
    lane: f32,
    hurry: f32,
    acceleration: f32,
    inertia: f32,
    braking: f32,
}

/// A pace holds the chosen speed, and the limits that led to it. Speeds are in metres per second.
pub(super) struct Pace<S: Simd> {
    pub speed: f32x8<S>,
    /// This is the preferred speed, raised by faster followers and lowered by walls.
    pub free: f32x8<S>,
    /// The walker senses this many persons per square metre ahead.
    pub density: f32x8<S>,
    pub in_crowd: f32x8<S>,
    pub time_gap: f32x8<S>,
    pub in_file: f32x8<S>,
    /// This is the offset of the neighbour that sets `in_file`.
    pub leader: Wide<S>,
}

impl Pacing {
    pub fn read(attrs: WalkerAttrs) -> Self {
        Self {
            specific_flow: attrs.specific_flow,
            jam_density: attrs.jam_density,
            caution: attrs.caution,
            counterflow: attrs.counterflow,
            pressure: attrs.pressure,
            convergence: attrs.convergence,
            urgency: attrs.urgency,
            relief: attrs.relief,
            standstill: attrs.standstill,
            least_time_gap: attrs.least_time_gap,
            anticipation: attrs.anticipation,
            lane: attrs.lane,
            hurry: attrs.hurry,
            acceleration: attrs.acceleration,
            inertia: attrs.inertia,
            braking: attrs.braking,
        }
    }

    /// Returns the pace along a heading. Walls allow the fraction `room` of the preferred speed.
    #[inline(always)]
    pub fn along<S: Simd>(
        &self,
        own: &Own<S>,
        neighbours: &[Neighbour<S>],
        crowding: &Crowding<S>,
        heading: Wide<S>,
        room: f32x8<S>,
    ) -> Pace<S> {
        let simd = own.simd;
        // A speed that stairs, a door or the nearness of the target has lowered is a limit, and is never exceeded.
        let may_hurry = own.speed.simd_ge(own.free_speed) & own.to_go.simd_gt(1.0);
        let free = (own.speed + only(may_hurry, crowding.impatience.min(own.speed * self.hurry))) * room;
        let density = crowding.aligned + crowding.unaligned * self.counterflow;
        let push = positive(crowding.behind - density * self.relief);
        let squeeze = ramp(own.blocked, SQUEEZE_TIMES) * SQUEEZE_SPEED;

        // Only leaders can bring a walker to a stop, so those at the front of a jam always move.
        let slack = positive(crowding.leaders * (-1.0 / self.jam_density) + 1.0);
        let keenness = push * self.pressure + crowding.convergence * self.convergence + 1.0;
        let by_density = slack * keenness * self.specific_flow / density.max(splat(simd, 1e-3));
        let least = (squeeze - squeeze * crowding.queueing()).min(free);
        let in_crowd = self.soft_min(free, self.taking_up(crowding.leaders_speed, by_density)).max(least);

        let time_gap = own.time_gap / (push * self.urgency + 1.0);
        let now = positive(own.velocity.dot(heading));
        let gentlest = now - self.braking * own.dt;
        let (in_file, leader) = self.behind_leaders(own, neighbours, heading, [time_gap, gentlest, squeeze]);
        let gain = splat(simd, self.acceleration * own.dt) / ((density + crowding.behind) * self.inertia + 1.0);
        let speed = in_crowd.max(gentlest).min(free).min(in_file).min(now + gain);
        Pace { speed, free, density: crowding.aligned + crowding.unaligned, in_crowd, time_gap, in_file, leader }
    }

    /// Raises a speed part of the way to that of a faster leader, since the room ahead is about to grow.
    #[inline(always)]
    fn taking_up<S: Simd>(&self, leaders_speed: f32x8<S>, speed: f32x8<S>) -> f32x8<S> {
        speed + positive(leaders_speed - speed) * self.anticipation
    }

    /// Returns the lower of two speeds where they differ widely, and less than either where they are alike.
    #[inline(always)]
    fn soft_min<S: Simd>(&self, first: f32x8<S>, second: f32x8<S>) -> f32x8<S> {
        let lower = first.min(second);
        let ratio = lower / first.max(second).max(splat(first.simd, 1e-6));
        let squared = ratio * ratio;
        lower / (squared * (squared + self.caution) + 1.0).sqrt().sqrt()
    }

    /// Returns the speed that the neighbours in the way allow, and the offset of the one that sets it.
    /// Unless a collision is near, the speed is at least `gentlest`. Only leaders bring it below `squeeze`.
    #[inline(always)]
    fn behind_leaders<S: Simd>(
        &self,
        own: &Own<S>,
        neighbours: &[Neighbour<S>],
        heading: Wide<S>,
        [time_gap, gentlest, squeeze]: [f32x8<S>; 3],
    ) -> (f32x8<S>, Wide<S>) {
        let simd = own.simd;
        let any = splat(simd, f32::MAX);
        let is_blocked = own.blocked.simd_gt(SQUEEZE_TIMES[0]);
        let mut limit = any;
        let mut leader = Wide::zero(simd);
        for other in neighbours {
            let offset = other.bearing * other.distance;
            let ahead = offset.dot(heading);
            let aside = offset.cross(heading);

            let lane = other.radii * self.lane;
            let overlap = lane * lane - aside * aside;
            let gap = positive(other.distance - other.radii * self.standstill);
            let steady = gap * lane * lane / (time_gap * overlap);
            let following = self.taking_up(other.velocity.dot(heading), steady).max(gentlest);
            let mut allowed = (other.leads & overlap.simd_gt(0.0)).select(following, any);

            let nearest =
                other.leads.select(other.reach * NEAREST_TO_LEADER, other.reach.min(other.radii) * NEAREST_TO_OTHERS);
            let chord = nearest * nearest - aside * aside;
            let safe = (ahead - positive(chord).sqrt()) * (1.0 / self.least_time_gap);
            allowed = chord.simd_gt(0.0).select(allowed.min(safe.max(only(!other.leads, squeeze))), allowed);
            allowed = ahead.simd_gt(0.0).select(allowed, any);

            // Two who are wedged side by side come free if the one behind stops trying.
            let is_wedged = is_blocked & other.leads & other.distance.simd_lt(other.radii * WEDGED);
            allowed = only(!is_wedged, allowed);
            leader = offset.when(allowed.simd_lt(limit), leader);
            limit = limit.min(allowed);
        }
        (limit, leader)
    }
}
