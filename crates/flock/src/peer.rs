//! Defines what one boid can perceive of another, in full and packed for vector lanes.

use super::Plan;
use super::boid::Boid;
use super::mind::Intention;
use super::species::Species;
use glam::{DVec3, Vec3};

/// A peer holds what other boids can perceive of a boid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Peer {
    pub position: DVec3,
    pub velocity: DVec3,
    pub id: u32,
    pub radius: f32,
    pub species: u16,
    pub wants_mate: bool,
}

/// A packed peer is read into lanes four fields at a time, so their order matters.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(32))]
pub(crate) struct PackedPeer {
    /// The position is the low 32 bits of a fixed-point number, so offsets between neighbours are exact anywhere.
    pub position: [i32; 3],
    pub velocity: Vec3,
    pub radius: f32,
    /// The kind is the species, plus [`WANTS_MATE`] if that is so.
    kind: u32,
}

pub(crate) const WANTS_MATE: u32 = 1 << 16;

/// These are the boids that a group may perceive, by rank.
#[derive(Clone, Copy)]
pub(crate) struct Peers<'a> {
    pub packed: &'a [PackedPeer],
    /// This gives a peer in full, for the few that need it.
    pub whole: &'a (dyn Fn(u32) -> Peer + Sync),
}

impl Peer {
    pub fn of(boid: &Boid, plan: &Plan) -> Self {
        let Species { radius, mind_params, .. } = plan.species_of(boid);
        let Boid { position, velocity, id, species, .. } = *boid;
        // Asking the species first saves loading the mind of a boid that has none.
        let wants_mate = mind_params.is_some() && matches!(boid.mind.intention, Intention::Mate);
        Self { position, velocity, id, radius: *radius as f32, species, wants_mate }
    }

    #[inline]
    pub fn packed(self, plan: &Plan) -> PackedPeer {
        PackedPeer {
            position: (self.position * plan.units_per_metre).to_array().map(|units| units as i64 as i32),
            velocity: self.velocity.as_vec3(),
            radius: self.radius,
            kind: u32::from(self.species) | if self.wants_mate { WANTS_MATE } else { 0 },
        }
    }
}

/// Returns the scale of packed positions that keeps offsets of 32 times `furthest` metres within 32 bits.
pub(crate) fn units_per_metre(furthest: f64) -> f64 {
    libm::exp2(26.0 - libm::log2(furthest).ceil())
}
