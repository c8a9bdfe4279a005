//! This module describes a walker and its neighbours in vector lanes, as the rules for heading and speed need them.

use super::{body, only, positive, ramp};
use crate::models::{Batch, Group};
use throng_core::spatial::lanes::*;

/// A walker heeds this many of its nearest neighbours. More would change the density that it senses.
pub(super) const NEIGHBOURS: usize = 16;
/// An adult's body has this radius, in metres.
pub(super) const RADIUS: f32 = 0.18;
/// A walker begins to feel in a crowd when all those neighbours are within the first of these ranges, in metres, and
/// does so fully at the second. A file never gets so close.
const CROWDED_RANGES: [f32; 2] = [2.0, 1.6];
/// A lane without a neighbour is given one that stands this many metres away, where it has no effect.
const FAR: f32 = 1e6;
/// Two targets count as one point if they are within this many metres of each other.
const SAME_POINT: f32 = 0.05;

/// This holds what a walker knows of itself.
pub(super) struct Own<S: Simd> {
    pub simd: S,
    pub dt: f32,
    pub radius: f32x8<S>,
    pub velocity: Wide<S>,
    pub facing: Wide<S>,
    /// This direction and `speed` make up the preferred velocity.
    pub direction: Wide<S>,
    pub speed: f32x8<S>,
    /// This is the preferred direction before any nudge.
    pub intent: Wide<S>,
    /// This is the preferred speed on open, level ground.
    pub free_speed: f32x8<S>,
    /// The target is this many metres away.
    pub to_go: f32x8<S>,
    /// The walker has made no progress for this many seconds.
    pub blocked: f32x8<S>,
    pub time_gap: f32x8<S>,
    /// Neighbours count towards the density within this many metres.
    pub range: f32x8<S>,
    /// This is the radius as a share of an adult's, up to 1. Smaller bodies pack more densely.
    pub size: f32x8<S>,
}

impl<S: Simd> Own<S> {
    #[inline(always)]
    pub fn of(simd: S, batch: &Batch, group: &Group, density_range: f32) -> Self {
        let size = (load(simd, &group.radius) * (1.0 / RADIUS)).min(splat(simd, 1.0));
        // In a dense crowd the range ends at the furthest neighbour that is heeded, so that nobody within it is missed.
        let mut range = (size * density_range).min(load(simd, &group.neighbours.reach));
        if let Some(furthest) = group.others.get(NEIGHBOURS - 1) {
            range = group.present(simd, NEIGHBOURS - 1).select(range.min(furthest.offset.load(simd).length()), range);
        }
        Self {
            range: range.max(load(simd, &group.radius)),
            size,
            simd,
            dt: batch.dt,
            radius: load(simd, &group.radius),
            velocity: group.velocity.load(simd),
            facing: group.facing.load(simd),
            direction: group.direction.load(simd),
            speed: load(simd, &group.speed),
            intent: group.progress.direction.load(simd),
            free_speed: load(simd, &group.pref_speed),
            to_go: batch.intents_of(simd, group.slots).distance,
            blocked: load(simd, &group.progress.blocked),
            time_gap: load(simd, &group.model[0]),
        }
    }
}

/// This holds one neighbour of each lane, as the walker sees it.
#[derive(Clone, Copy)]
pub(super) struct Neighbour<S: Simd> {
    /// This unit vector points at the neighbour.
    pub bearing: Wide<S>,
    pub distance: f32x8<S>,
    pub radii: f32x8<S>,
    /// The reach is the sum of the two radii, less while the two pass sideways, and more while they wait.
    pub reach: f32x8<S>,
    pub velocity: Wide<S>,
    /// This direction and `speed` make up the neighbour's preferred velocity.
    pub direction: Wide<S>,
    pub speed: f32x8<S>,
    /// The alignment is the cosine between the two preferred directions, or 0 beyond a right angle.
    pub alignment: f32x8<S>,
    /// The neighbour counts for this much in the density, from 1 on contact to 0 at the end of the range.
    pub weight: f32x8<S>,
    /// The neighbour leads if it goes the same way and is ahead. At most one of a pair leads the other.
    pub leads: mask32x8<S>,
}

impl<S: Simd> Neighbour<S> {
    #[inline(always)]
    pub fn absent(simd: S) -> Self {
        let zero = splat(simd, 0.0);
        Self {
            bearing: Wide::zero(simd),
            distance: splat(simd, FAR),
            radii: zero,
            reach: zero,
            velocity: Wide::zero(simd),
            direction: Wide::zero(simd),
            speed: zero,
            alignment: zero,
            weight: zero,
            leads: mask32x8::splat(simd, false),
        }
    }

    #[inline(always)]
    pub fn gap(&self) -> f32x8<S> {
        self.distance - self.reach
    }
}

/// Fills as many rows as any lane has neighbours, nearest first, and returns them.
#[inline(always)]
pub(super) fn look<'a, S: Simd>(
    batch: &Batch,
    group: &Group,
    own: &Own<S>,
    rows: &'a mut [Neighbour<S>; NEIGHBOURS],
) -> &'a [Neighbour<S>] {
    let simd = own.simd;
    let one = splat(simd, 1.0);
    // The direction is taken before any nudge, so that both agents of a pair judge alike.
    let direction = own.intent;
    let turned = one - ramp(own.blocked, body::SIDEWAYS_TIMES) * (1.0 - body::CORE);
    let in_crowd = ramp(own.range / own.size, CROWDED_RANGES);
    let roomy = ramp(own.blocked, body::WAITING_TIMES) * in_crowd * (body::WAITING_ROOM - 1.0) + 1.0;
    let per_squared_range = one / (own.range * own.range);
    for (row, (seen, other)) in rows.iter_mut().zip(&group.others).enumerate() {
        let intent = batch.neighbour_intents(simd, group, row);
        let offset = other.offset.load(simd);
        let radii = own.radius + load(simd, &other.radius);
        let cosine = direction.dot(intent.direction);
        let is_aligned = cosine.simd_gt(0.0);
        let mut present = group.present(simd, row);
        let mut leads = is_aligned & offset.dot(direction + intent.direction).simd_gt(0.0);
        let is_arriving = own.to_go.min(intent.distance).simd_lt(radii);
        if is_arriving.any_true() {
            // Of those who close in on one point, the nearest has it to itself.
            let apart = offset + intent.direction * intent.distance - direction * own.to_go;
            let competes = is_arriving & apart.length_squared().simd_lt(SAME_POINT * SAME_POINT);
            present &= !(competes & own.to_go.simd_lt(intent.distance));
            leads |= competes & intent.distance.simd_lt(own.to_go);
        }
        let distance = present.select(offset.length(), splat(simd, FAR));
        let closeness = positive(one - distance * distance * per_squared_range);
        *seen = Neighbour {
            bearing: (offset * (one / distance)).when(present, Wide::zero(simd)),
            distance,
            radii,
            reach: radii * (is_aligned | leads).select(roomy, turned),
            velocity: other.velocity.load(simd),
            direction: intent.direction,
            speed: intent.speed,
            alignment: only(present, positive(cosine)),
            weight: closeness * closeness,
            leads: leads & present,
        };
    }
    &rows[..group.others.len().min(NEIGHBOURS)]
}
