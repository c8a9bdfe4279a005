//! Holds the state of one boid, and moves it by a given acceleration. In a boid's own frame, x is forward, y is left
//! and z is up.

use super::avoid::Dodge;
use super::mind::Mind;
use super::species::Species;
use glam::{DMat3, DQuat, DVec3, Quat};
use throng_core::sim::Draws;

pub(crate) const GRAVITY: f64 = 9.81;

/// The fields up to `reach` fill one cache line, which is all that sorting a flock into its grid has to load.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct Boid {
    pub id: u32,
    pub species: u16,
    pub position: DVec3,
    pub velocity: DVec3,
    /// The boid looks this far for neighbours, which is less than its range where they are many.
    pub reach: f64,
    pub orientation: Quat,
    /// The agreement is the mean cosine between the boid's heading and its neighbours' headings.
    pub agreement: Option<f32>,
    pub dodge: Option<Dodge>,
    pub mind: Mind,
}

/// Draws a direction uniformly over the sphere.
pub(crate) fn any_direction(draws: &mut Draws) -> DVec3 {
    let height = 2.0 * draws.uniform() - 1.0;
    (draws.direction() * (1.0 - height * height).sqrt()).extend(height)
}

pub(crate) fn gaussian(draws: &mut Draws) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| draws.normal()))
}

/// Returns the level orientation that faces `forward`. In vertical flight, the boid's back is towards -x.
fn level_orientation(forward: DVec3) -> Quat {
    let left = DVec3::Z.cross(forward).try_normalize().unwrap_or(DVec3::NEG_X.cross(forward));
    DQuat::from_mat3(&DMat3::from_cols(forward, left, forward.cross(left))).as_quat()
}

impl Boid {
    pub fn new(id: u32, species: u16, position: DVec3, velocity: DVec3) -> Self {
        let orientation = level_orientation(velocity.normalize_or(DVec3::X));
        Self {
            id,
            species,
            position,
            velocity,
            orientation,
            reach: f64::MAX,
            agreement: None,
            dodge: None,
            mind: Mind::default(),
        }
    }

    pub fn forward(&self) -> DVec3 {
        self.velocity.try_normalize().unwrap_or_else(|| (self.orientation.as_dquat() * DVec3::X).normalize())
    }

    /// Returns the boid's velocity after one step with the `wanted` acceleration.
    #[inline(always)]
    pub fn accelerated(&self, species: &Species, wanted: DVec3, dt: f64) -> DVec3 {
        let acceleration = species.physics.map_or(wanted, |physics| {
            let resistance = self.velocity * self.velocity.length() * physics.drag + DVec3::Z * physics.sink;
            (wanted + resistance).clamp_length_max(physics.thrust) - resistance
        });
        let velocity = self.velocity + acceleration * dt;
        let [least, _, most] = species.speeds;
        if (least * least..=most * most).contains(&velocity.length_squared()) && velocity.length_squared() > 1e-18 {
            return velocity;
        }
        match velocity.length() {
            speed if speed < 1e-9 => self.forward() * least,
            // A boid cannot stop, so to turn exactly back it has to choose a side.
            speed if speed < least && wanted.normalize_or_zero().dot(self.forward()) < 1e-10 - 1.0 => {
                (velocity + self.orientation.as_dquat() * DVec3::Y * (least - speed)).normalize() * least
            }
            speed => velocity * (speed.clamp(least, most) / speed),
        }
    }
}
