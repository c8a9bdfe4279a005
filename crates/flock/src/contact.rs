//! Resolves the collisions that the rules failed to prevent, by stopping bodies at the scenery and at each other.

use super::avoid::Environment;
use super::boid::Boid;
use super::obstacle::solids_at;
use super::track::Pose;
use super::{Flock, Plan};
use glam::DVec3;
use throng_core::input::{Diagnostic, Severity};
use throng_core::sim::Simulation;

const MOST_SUBSTEPS: f64 = 200.0;
const MOST_PASSES: usize = 60;
/// Separated bodies are left this many times their contact distance apart, so that a chain of them comes to rest.
const SLACK: f64 = 1.02;

impl Plan {
    /// Puts a boid back on the right side of an obstacle, and says whether it had to.
    fn eject(&self, boid: &mut Boid, index: usize, pose: &Pose) -> bool {
        let obstacle = &self.obstacles[index];
        let radius = self.species_of(boid).radius;
        let is_touching = |boid: &Boid| obstacle.clearance(pose, boid.position) < radius;
        let touched = is_touching(boid);
        for _ in 0..MOST_PASSES {
            if !self.is_solid || !is_touching(boid) {
                break;
            }
            let normal = obstacle.normal(pose, boid.position).unwrap_or(DVec3::Z);
            let gap = radius * SLACK - obstacle.clearance(pose, boid.position);
            let closing = (boid.velocity - pose.velocity_at(boid.position)).dot(normal);
            boid.position += normal * (gap / (obstacle.closing_speed(1.0) - obstacle.top_speed()));
            boid.velocity -= normal * closing.min(0.0);
        }
        touched
    }

    fn solids(&self) -> impl Iterator<Item = usize> {
        (0..self.obstacles.len()).filter(|&index| self.obstacles[index].is_solid())
    }

    /// Pushes apart the pairs of slots that overlap, and returns how many pairs did. Leaders do not give way.
    pub(crate) fn separate(&self, boids: &mut [Boid], pairs: &[[u32; 2]], time: f64) -> u64 {
        let mut first_count = None;
        let mut poses = None;
        for _ in 0..MOST_PASSES {
            let mut count = 0;
            for &pair in pairs {
                let Ok([a, b]) = boids.get_disjoint_mut(pair.map(|slot| slot as usize)) else { continue };
                let offset = a.position - b.position;
                let touching = self.species_of(a).radius + self.species_of(b).radius;
                let shares = [&a, &b].map(|boid| if boid.mind.intention == super::Intention::Lead { 0.0 } else { 1.0 });
                if offset.length() >= touching || shares == [0.0; 2] {
                    continue;
                }
                count += 1;
                let normal = offset.try_normalize().unwrap_or_else(|| self.tie_break(a.id, b.id));
                let gap = touching * SLACK - offset.length();
                let closing = (a.velocity - b.velocity).dot(normal).min(0.0);
                for (boid, share) in
                    [(a, shares[0]), (b, -shares[1])].into_iter().filter(|it| self.is_solid && it.1 != 0.0)
                {
                    let push = normal * (share / (shares[0] + shares[1]));
                    boid.position += push * gap;
                    boid.velocity -= push * closing;
                    let poses: &Vec<Pose> =
                        poses.get_or_insert_with(|| self.obstacles.iter().map(|it| it.pose(time)).collect());
                    self.solids().for_each(|index| _ = self.eject(boid, index, &poses[index]));
                }
            }
            if *first_count.get_or_insert(count) == 0 || count == 0 || !self.is_solid {
                break;
            }
        }
        first_count.unwrap_or(0)
    }
}

impl Environment<'_> {
    /// Moves a boid for one step, and returns whether it touched the scenery.
    #[inline]
    pub fn travel(&self, boid: &mut Boid, dt: f64) -> bool {
        let radius = self.plan.species_of(boid).radius;
        if self.may_meet_scenery(boid.position, boid.velocity, dt, radius) {
            return self.travel_near_scenery(boid, radius, dt);
        }
        boid.position += boid.velocity * dt;
        false
    }

    /// Divides the step so that nothing moves more than the boid's radius at a time.
    fn travel_near_scenery(&self, boid: &mut Boid, radius: f64, dt: f64) -> bool {
        let plan = self.plan;
        let speed = boid.velocity.length();
        let from = boid.position;
        let near = || plan.solids().filter(|&it| self.clearance_in_reach(it, from, speed, dt, radius).is_some());
        let closing = near().map(|index| plan.obstacles[index].closing_speed(speed)).fold(0.0, f64::max);
        let parts = (closing * dt / radius).ceil().clamp(1.0, MOST_SUBSTEPS);
        let mut touched = false;
        for part in 1..=parts as u32 {
            boid.position += boid.velocity * (dt / parts);
            let time = self.time + dt * f64::from(part) / parts;
            // Pushing the boid out of one obstacle may push it into another.
            let mut pass =
                || near().filter(|&index| plan.eject(boid, index, &plan.obstacles[index].pose(time))).count() > 0;
            touched |= (0..8).take_while(|_| pass()).count() > 0;
        }
        touched
    }
}

impl Flock {
    /// Counts a contact with the scenery. Warns once if a boid is crushed, as between two obstacles that close.
    pub(crate) fn count_scrape(&mut self, slot: usize) {
        let plan = &self.plan;
        let boid = &self.boids[slot];
        let time = self.time();
        self.counts.scrapes += 1;
        if plan.is_solid
            && !self.counts.has_crushed
            && solids_at(&plan.obstacles, time).any(|(it, pose)| it.clearance(&pose, boid.position) < 0.0)
        {
            self.counts.has_crushed = true;
            let message = format!("at {time:.2} s, boid {} is pressed into the scenery, as it has no way out", boid.id);
            self.warnings.push(Diagnostic::new(Severity::Warning, message));
        }
    }
}
