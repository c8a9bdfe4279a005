//! Turns eight boids at a time to face their velocities, and leans them into their turns.

use super::Plan;
use super::boid::{Boid, GRAVITY};
use super::wide::{Triples, Wide3};
use glam::{DVec3, Quat, Vec3};
use throng_core::spatial::lanes::*;

/// A boid leans into a turn over this many seconds.
const LEAN: f64 = 0.3;

impl Plan {
    /// Gives each of up to eight boids a new velocity, and banks it as the change demands.
    #[inline(always)]
    pub(crate) fn turn_group<S: Simd>(&self, simd: S, boids: &mut [Boid], velocities: &[DVec3; LANES]) {
        let dt = self.info.time_step;
        let mut headings = Triples::default();
        let mut lifts = Triples::default();
        let mut orientations = [Quat::IDENTITY.to_array(); LANES];
        for ((boid, &velocity), lane) in boids.iter_mut().zip(velocities).zip(0..LANES) {
            let lean = self.species_of(boid).banking / (dt * GRAVITY);
            lifts.set(lane, (velocity - boid.velocity) * lean + DVec3::Z);
            headings.set(lane, velocity);
            orientations[lane] = boid.orientation.to_array();
            boid.velocity = velocity;
        }
        let [old_forward, old_left, old_up] = axes(gather(simd, orientations.each_ref(), 0));
        let forward = headings.load(simd).unit_or(1e-15, old_forward);
        // In vertical flight nothing says where up is, so the boid keeps its last up vector.
        let wanted = lifts.load(simd).across(forward).unit_or(0.1, old_up);
        let kept = old_up.across(forward);
        let up = kept + (wanted - kept) * splat(simd, (dt / LEAN).min(1.0) as f32);
        // A boid that has turned straight towards its own up keeps its left.
        let left = up.cross(forward).unit_or(1e-3, old_left).across(forward).unit_or(1e-3, old_up);
        let [x, y, z, w] = quaternions([forward, left, forward.cross(left)]);
        for (boid, lane) in boids.iter_mut().zip(0..LANES) {
            boid.orientation = Quat::from_xyzw(x[lane], y[lane], z[lane], w[lane]);
        }
    }
}

/// Returns the x, y and z axes as unit quaternions rotate them.
#[inline(always)]
fn axes<S: Simd>([x, y, z, w]: [f32x8<S>; 4]) -> [Wide3<S>; 3] {
    let two = splat(x.simd, 2.0);
    let changes = [
        Wide3 { x: -(y * y + z * z), y: x * y + w * z, z: x * z - w * y },
        Wide3 { x: x * y - w * z, y: -(x * x + z * z), z: y * z + w * x },
        Wide3 { x: x * z + w * y, y: y * z - w * x, z: -(x * x + y * y) },
    ];
    [
        Wide3::splat(x.simd, Vec3::X) + changes[0] * two,
        Wide3::splat(x.simd, Vec3::Y) + changes[1] * two,
        Wide3::splat(x.simd, Vec3::Z) + changes[2] * two,
    ]
}

/// Returns the x, y, z and w of the quaternions that have these axes.
///
/// The axes give the product of any two components. Each lane takes the products with its largest, which is the most precise.
#[inline(always)]
fn quaternions<S: Simd>([a, b, c]: [Wide3<S>; 3]) -> [Floats; 4] {
    let products = [
        [a.x - b.y - c.z + 1.0, a.y + b.x, a.z + c.x, b.z - c.y],
        [a.y + b.x, b.y - a.x - c.z + 1.0, b.z + c.y, c.x - a.z],
        [a.z + c.x, b.z + c.y, c.z - a.x - b.y + 1.0, a.y - b.x],
        [b.z - c.y, c.x - a.z, a.y - b.x, a.x + b.y + c.z + 1.0],
    ];
    let mut best = products[0];
    let mut largest = products[0][0];
    for (index, row) in products.iter().enumerate().skip(1) {
        let is_larger = row[index].simd_gt(largest);
        largest = largest.max(row[index]);
        for (best, &product) in best.iter_mut().zip(row) {
            *best = is_larger.select(product, *best);
        }
    }
    let [x, y, z, w] = best;
    let scale = splat(x.simd, 1.0) / (x * x + y * y + z * z + w * w).sqrt();
    [(x * scale).to_array(), (y * scale).to_array(), (z * scale).to_array(), (w * scale).to_array()]
}
