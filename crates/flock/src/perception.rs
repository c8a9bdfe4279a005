//! Computes what boids perceive of their neighbours, for eight boids at a time.

use super::Plan;
use super::boid::{Boid, any_direction};
use super::grid::Found;
use super::mind::Intention;
use super::peer::{PackedPeer, Peer, Peers, WANTS_MATE};
use super::species::Species;
use super::wide::{Triples, Wide3};
use glam::{DVec3, Vec3};
use std::mem::offset_of;
use throng_core::spatial::lanes::*;
use throng_core::spatial::records_at;

/// For weighting, no neighbour counts as nearer than this many metres.
const NEAREST: f32 = 0.1;
const COINCIDENT: f32 = 1e-9;
/// A neighbour's weight fades to zero over this last fraction of the boid's reach.
const FADE: f32 = 0.1;
/// A collision that is due within this many seconds is an emergency.
pub(crate) const IMMINENT: f64 = 1.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Threat {
    pub seconds: f64,
    /// `offset` runs from the boid to the threat, and `away` is the direction in which to evade it.
    pub offset: DVec3,
    pub away: DVec3,
}

/// A perception sums up what one boid senses of its neighbours in one step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Perception {
    /// This many boids are within reach, whether they are seen or not.
    pub near: u32,
    /// This many boids of the same species are seen.
    pub flockmates: u32,
    /// This is the weighted mean of the flockmates' velocities, less the boid's own.
    pub relative_velocity: DVec3,
    /// This is the weighted mean of the offsets from the boid to its flockmates.
    pub centre: DVec3,
    pub crowding: DVec3,
    pub agreement: f64,
    pub threat: Option<Threat>,
    /// This is the nearest flockmate that wants to mate.
    pub nearest_mate: Option<Peer>,
}

/// This holds what the members of a group bring to their perceptions. Spare lanes are zero.
#[derive(Default)]
struct Members {
    position: [[i32; LANES]; 3],
    velocity: Triples,
    forward: Triples,
    reach: Floats,
    radius: Floats,
    spacing: Floats,
    view_cosine: Floats,
    power: Floats,
    species: Wholes,
    /// A hunter does not avoid this species, which it is chasing.
    prey: Wholes,
}

impl Members {
    #[inline(always)]
    fn of<S: Simd>(simd: S, plan: &Plan, boids: &[Boid], own: &[PackedPeer], reach_of: impl Fn(&Boid) -> f64) -> Self {
        let mut members = Self::default();
        for ((boid, own), lane) in boids.iter().zip(own).zip(0..LANES) {
            let species = plan.species_of(boid);
            let is_hunting = matches!(boid.mind.intention, Intention::Eat(_));
            let prey = species.mind_params.as_ref().and_then(|it| it.prey).filter(|_| is_hunting);
            for axis in 0..3 {
                members.position[axis][lane] = own.position[axis];
            }
            members.velocity.set(lane, boid.velocity);
            members.reach[lane] = reach_of(boid) as f32;
            members.radius[lane] = own.radius;
            members.spacing[lane] = species.spacing as f32;
            // The margin keeps someone straight behind in a full view, despite rounding.
            members.view_cosine[lane] = species.view_cosine as f32 - 1e-6;
            members.power[lane] = species.power as f32;
            members.species[lane] = boid.species.into();
            members.prey[lane] = prey.map_or(u32::MAX, u32::from);
        }
        let velocity = members.velocity.load(simd);
        members.forward = velocity.unit_or(0.0, velocity).store();
        for lane in set_lanes(velocity.dot(velocity).simd_lt(1e-20)).filter(|&lane| lane < boids.len()) {
            members.forward.set(lane, boids[lane].forward());
        }
        members
    }
}

/// A row holds each lane's n-th peer. Past a lane's count, the values mean nothing.
#[derive(Clone, Copy, Default)]
struct Row {
    offset: Triples,
    velocity: Triples,
    radius: Floats,
    kind: Wholes,
    distance: Floats,
    inverse_distance: Floats,
    inverse_speed: Floats,
    /// These masks hold the lanes that see their peer, and those whose peer is also of their species.
    is_seen: Flags,
    is_flockmate: Flags,
}

/// A perceiver holds the perceptions of the last group. It keeps the rows only to avoid allocating them again.
#[derive(Default)]
pub(crate) struct Perceiver {
    ranks: Vec<[Wholes; 4]>,
    rows: Vec<Row>,
    pub perceptions: [Perception; LANES],
}

impl Perceiver {
    /// Fills the rows. Short passes over them overlap better from row to row than one long pass would.
    #[inline(always)]
    fn read_rows<S: Simd>(
        &mut self,
        simd: S,
        members: &Members,
        peers: &[PackedPeer],
        found: &Found,
        scale: f32,
    ) -> usize {
        let count = u32x8::load_array_ref(simd, &found.counts).reduce_max() as usize;
        self.rows.resize(self.rows.len().max(count), Row::default());
        // The lists are turned into rows four places at a time.
        self.ranks.resize(self.ranks.len().max(count.div_ceil(4)), [[0; LANES]; 4]);
        let lists: [&[[u32; 4]]; LANES] =
            std::array::from_fn(|lane| &found.ranks[lane * found.stride..].as_chunks().0[..count.div_ceil(4)]);
        for (rows, place) in self.ranks.iter_mut().zip(0..count.div_ceil(4)) {
            let mut fours = [&lists[0][place]; LANES];
            for (four, list) in fours.iter_mut().zip(&lists) {
                *four = &list[place];
            }
            for (row, ranks) in rows.iter_mut().zip(&gather(simd, fours, 0)) {
                *row = ranks.to_bits().to_array();
            }
        }
        for (row, ranks) in self.rows[..count].iter_mut().zip(self.ranks.as_flattened()) {
            let theirs = records_at(simd, peers, ranks);
            let [x, y, z, velocity_x] = gather(simd, theirs, offset_of!(PackedPeer, position));
            let [velocity_y, velocity_z, radius, kind] = gather(simd, theirs, offset_of!(PackedPeer, velocity) + 4);
            let mut units = [x, y, z];
            for (units, own) in units.iter_mut().zip(&members.position) {
                *units = (units.to_bits().cast_signed() - i32x8::load_array_ref(simd, own)).to_float();
            }
            row.offset = (Wide3 { x: units[0], y: units[1], z: units[2] } * splat(simd, scale)).store();
            row.velocity = Wide3 { x: velocity_x, y: velocity_y, z: velocity_z }.store();
            row.radius = radius.to_array();
            row.kind = kind.to_bits().to_array();
        }
        for row in &mut self.rows[..count] {
            let distance = row.offset.load(simd).length();
            row.distance = distance.to_array();
            // One division serves for both.
            let distance = distance.max(COINCIDENT);
            let speed = row.velocity.load(simd).length().max(1e-9);
            let inverse = splat(simd, 1.0) / (distance * speed);
            row.inverse_distance = (inverse * speed).to_array();
            row.inverse_speed = (inverse * distance).to_array();
        }
        count
    }
}

impl Species {
    pub fn sees(&self, forward: DVec3, offset: DVec3, distance: f64) -> bool {
        offset.dot(forward) >= (self.view_cosine - 1e-12) * distance
    }
}

impl Plan {
    /// Returns a direction in which one of two boids leaves the other. The other boid gets the opposite direction.
    pub(crate) fn tie_break(&self, own: u32, other: u32) -> DVec3 {
        any_direction(&mut self.tie_stream.draws(own.min(other), own.max(other).into()))
            * if own < other { 1.0 } else { -1.0 }
    }

    /// Sums up what one boid senses of `peers`, which may include boids a little beyond `reach` but not the boid itself.
    pub(crate) fn perceive(&self, boid: &Boid, reach: f64, peers: &[Peer]) -> Perception {
        let packed: Vec<PackedPeer> = peers.iter().map(|peer| peer.packed(self)).collect();
        let found = Found::all(peers.len() as u32);
        let peers = Peers { packed: &packed, whole: &|rank| peers[rank as usize] };
        let boids = std::slice::from_ref(boid);
        let own = [Peer::of(boid, self).packed(self)];
        let mut perceiver = Perceiver::default();
        dispatch!(Level::new(), simd => self.perceive_group(simd, (boids, &own), |_| reach, peers, &found, |_, _| {}, &mut perceiver));
        perceiver.perceptions[0]
    }

    /// Sums up what each of a group of boids senses of the peers that were `found` for it.
    /// `meet` is given the lane and the peer's rank for each pair that could touch within a step.
    #[inline(always)]
    #[expect(clippy::too_many_arguments, reason = "the callbacks must be inlined, so no struct can hold them")]
    pub(crate) fn perceive_group<S: Simd>(
        &self,
        simd: S,
        (boids, own): (&[Boid], &[PackedPeer]),
        reach_of: impl Fn(&Boid) -> f64,
        peers: Peers,
        found: &Found,
        mut meet: impl FnMut(usize, u32),
        perceiver: &mut Perceiver,
    ) {
        let members = Members::of(simd, self, boids, own, reach_of);
        let rows = perceiver.read_rows(simd, &members, peers.packed, found, self.units_per_metre.recip() as f32);
        let Perceiver { rows: all, perceptions: out, .. } = perceiver;
        let zero = splat(simd, 0.0);
        let one = splat(simd, 1.0);
        let counts = u32x8::load_array_ref(simd, &found.counts);
        let reach = load(simd, &members.reach);
        let fade = one / (reach * FADE);
        let ahead = members.forward.load(simd);
        let is_square_law = members.power[..boids.len()].iter().all(|&power| power == 2.0);
        let rows = &mut all[..rows];
        // The other fields are overwritten at the end.
        for perception in out.iter_mut() {
            perception.crowding = DVec3::ZERO;
            perception.threat = None;
            perception.nearest_mate = None;
        }

        // Each pass keeps few enough sums for the registers.
        let mut near = i32x8::splat(simd, 0);
        let mut flockmates = i32x8::splat(simd, 0);
        let mut agreement = zero;
        let mut left = counts.cast_signed();
        for (index, row) in rows.iter_mut().enumerate() {
            let distance = load(simd, &row.distance);
            let kind = u32x8::load_array_ref(simd, &row.kind);
            let species = kind & (WANTS_MATE - 1);
            let is_present = left.simd_gt(0);
            left -= 1;
            let is_near = is_present & distance.simd_lt(reach);
            let is_seen = is_near
                & row.offset.load(simd).dot(ahead).simd_ge(distance * load(simd, &members.view_cosine))
                & !species.simd_eq(u32x8::load_array_ref(simd, &members.prey));
            let is_special = is_seen & (distance.simd_le(COINCIDENT) | !species.simd_eq(kind));
            let is_close = is_present & distance.simd_lt(self.touching as f32);
            if (is_special | is_close).any_true() {
                std::hint::cold_path();
                set_lanes(is_close).for_each(|lane| meet(lane, found.list(lane)[index]));
                for lane in set_lanes(is_special) {
                    let peer = (peers.whole)(found.list(lane)[index]);
                    self.notice(&boids[lane], peer, row.distance[lane] <= COINCIDENT, &mut out[lane]);
                }
            }
            let is_flockmate = is_seen & species.simd_eq(u32x8::load_array_ref(simd, &members.species));
            agreement += is_flockmate.select(row.velocity.load(simd).dot(ahead) * load(simd, &row.inverse_speed), zero);
            near -= is_near.to_vector();
            flockmates -= is_flockmate.to_vector();
            row.is_seen = Flags::of(is_seen);
            row.is_flockmate = Flags::of(is_flockmate);
        }

        let mut relative_velocity = Wide3::splat(simd, Vec3::ZERO);
        let mut centre = relative_velocity;
        let mut crowding = relative_velocity;
        let mut weights = zero;
        let spacing = load(simd, &members.spacing);
        let per_spacing = one / spacing;
        for row in &*rows {
            let offset = row.offset.load(simd);
            let inverse = load(simd, &row.inverse_distance);
            let nearness = inverse.min(1.0 / NEAREST);
            let nearness = if is_square_law { nearness * nearness } else { powers(nearness, &members.power) };
            let weight = row.is_flockmate.keep(nearness * ((reach - load(simd, &row.distance)) * fade).min(1.0));
            // A larger body is given more room.
            let excess = load(simd, &row.radius) - load(simd, &members.radius);
            let per_room = if self.species.len() == 1 { per_spacing } else { one / (excess.max(0.0) + spacing) };
            relative_velocity = relative_velocity + (row.velocity.load(simd) - members.velocity.load(simd)) * weight;
            centre = centre + offset * weight;
            crowding = crowding + offset * row.is_seen.keep((per_room - inverse).min(0.0));
            weights += weight;
        }

        let mut soonest = splat(simd, IMMINENT as f32);
        let mut threats = u32x8::splat(simd, u32::MAX);
        for (row, index) in rows.iter().zip(0..) {
            let distance = load(simd, &row.distance);
            let closing = members.velocity.load(simd) - row.velocity.load(simd);
            let approach = row.offset.load(simd).dot(closing);
            let rate = closing.dot(closing);
            let touching = load(simd, &row.radius) + load(simd, &members.radius);
            let gap = (distance - touching) * (distance + touching);
            let collides = row.is_seen.keep(approach).simd_gt(0.0) & (gap * rate).simd_lt(approach * approach);
            let seconds = approach / rate;
            let is_sooner = collides & seconds.simd_lt(soonest);
            soonest = is_sooner.select(seconds, soonest);
            threats = is_sooner.select(u32x8::splat(simd, index), threats);
        }
        let share = weights.simd_gt(0.0).select(one / weights, zero);
        let mates: f32x8<S> = flockmates.to_float();
        let agreement = (agreement / mates.max(1.0)).to_array();
        let relative_velocity = (relative_velocity * share).store();
        let centre = (centre * share).store();
        let crowding = crowding.store();
        for (perception, lane) in out.iter_mut().zip(0..boids.len()) {
            perception.near = near.to_array()[lane] as u32;
            perception.flockmates = flockmates.to_array()[lane] as u32;
            perception.relative_velocity = relative_velocity.get(lane);
            perception.centre = centre.get(lane);
            perception.crowding += crowding.get(lane);
            perception.agreement = agreement[lane].into();
        }
        for lane in set_lanes(!threats.simd_eq(u32::MAX)) {
            let peer = (peers.whole)(found.list(lane)[threats.to_array()[lane] as usize]);
            out[lane].threat = Some(self.threat(&boids[lane], peer));
        }
    }

    /// Returns the threat of a peer that a boid is about to hit.
    fn threat(&self, boid: &Boid, peer: Peer) -> Threat {
        let offset = peer.position - boid.position;
        let closing = peer.velocity - boid.velocity;
        let seconds = (-offset.dot(closing) / closing.length_squared()).max(0.0);
        let miss = Some(offset + closing * seconds).filter(|miss| miss.length_squared() > 1e-12);
        let away = miss.map_or_else(|| self.tie_break(boid.id, peer.id).reject_from(closing), |miss| -miss);
        Threat { seconds, offset, away: away.normalize_or_zero() }
    }

    /// Handles the rare cases for a peer in sight: the same position, or a wish to mate.
    fn notice(&self, boid: &Boid, peer: Peer, is_coincident: bool, perception: &mut Perception) {
        if is_coincident {
            perception.crowding += self.tie_break(boid.id, peer.id);
        }
        let distance = |other: Peer| other.position.distance(boid.position);
        let is_nearest = perception.nearest_mate.is_none_or(|best| distance(peer) < distance(best));
        if peer.wants_mate && peer.species == boid.species && is_nearest {
            perception.nearest_mate = Some(peer);
        }
    }
}

/// Raises each lane to its own power. A lane's result does not depend on the others.
#[inline(always)]
fn powers<S: Simd>(bases: f32x8<S>, powers: &Floats) -> f32x8<S> {
    let mut values = bases.to_array();
    for (value, &power) in values.iter_mut().zip(powers) {
        *value = match power {
            0.0 => 1.0,
            2.0 => *value * *value,
            3.0 => *value * *value * *value,
            power => libm::powf(*value, power),
        };
    }
    load(bases.simd, &values)
}
