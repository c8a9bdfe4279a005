//! This module gives agents the senses of a robot: a lidar, and a detector of the people whom it can see.

use super::{Agent, SiteWorld};
use crate::nav::{Outline, Wall};
use glam::DVec2;
use std::f64::consts::TAU;
use throng_core::frame::{AgentId, CommandError};
use throng_core::geom::{Bounds, Segment, unit_at};
use throng_core::sim::{Contact, Echo, Lidar, Object, Sensors, Sighting, Stream};

/// This number keeps the lidar's noise apart from the draws of the scene's elements.
const NOISE_STREAM: u64 = u64::MAX;
/// A body is visible if one of these points across it is. They are in radii from its centre.
const SIGHT_POINTS: [f64; 5] = [0.0, -0.9, 0.9, -0.45, 0.45];

fn bearing(offset: DVec2) -> f64 {
    libm::atan2(offset.y, offset.x)
}

impl SiteWorld {
    fn sensor(&self, id: AgentId) -> Result<Agent<'_>, CommandError> {
        self.find(id).ok_or(CommandError::NoSuchAgent(id))
    }

    /// Returns the ranges at which a ray passes the middle of a flight, each with the layer in which it goes on.
    fn layer_changes(&self, own: Agent, direction: DVec2, range: f64) -> Vec<(f64, u8)> {
        let next = |&(from, layer): &(f64, u8)| {
            let crossings = self.site.layers.flights_of(layer).filter_map(|flight| {
                let run = flight.leaving(layer)?;
                let rate = direction.dot(run.vector());
                let at = (run.at(0.5) - own.position()).dot(run.vector()) / rate;
                let is_crossed = rate > 0.0 && at > from + 1e-9 && at < range;
                flight.share(own.position() + direction * at).filter(|_| is_crossed)?;
                Some((at, flight.other_layer(layer)?))
            });
            crossings.min_by(|one, other| one.0.total_cmp(&other.0))
        };
        std::iter::successors(next(&(-1e-6, own.layer())), next).collect()
    }

    /// Returns the others on any floor whose bodies come within `range`, nearest first. People's eyes ignore an unseen robot, but
    /// sensors do not.
    fn bodies_near<'a>(&'a self, own: Agent<'a>, range: f64) -> Vec<(f64, Agent<'a>)> {
        let around = Bounds::at(own.position()).grown(range + self.agents.widest_radius());
        let others = self.agents.slots_near(around).filter(|&slot| slot != own.slot).map(|slot| self.agent(slot));
        let mut near: Vec<(f64, Agent)> = others
            .map(|other| (other.position().distance(own.position()), other))
            .filter(|&(distance, other)| distance <= range + other.radius())
            .collect();
        near.sort_unstable_by_key(|(distance, other)| (distance.to_bits(), other.id()));
        near.dedup_by_key(|(_, other)| other.id());
        near
    }
}

impl Sensors for SiteWorld {
    fn scan(&self, id: AgentId, lidar: &Lidar) -> Result<Vec<Echo>, CommandError> {
        let own = self.sensor(id)?;
        let heading = own.motion().facing.as_dvec2().normalize();
        let local = |point: DVec2| DVec2::new(heading.x, -heading.y).rotate(point - own.position());
        let mut echoes = vec![Echo { range: lidar.range(), hit: None }; lidar.angles().len()];
        let mut note = |ray: usize, range: f64, object| {
            if (0.0..echoes[ray].range).contains(&range) {
                echoes[ray] = Echo { range, hit: Some(object) };
            }
        };

        // A ray follows the ground, since each layer closes the far end of a flight with a wall that nobody ever meets.
        let mut changes = Vec::new();
        if !self.site.layers.flights.is_empty() {
            let of_ray = |angle| self.layer_changes(own, heading.rotate(unit_at(angle)), lidar.range());
            changes.extend(lidar.angles().map(of_ray));
        }
        let layer_at = |ray: usize, range: f64| {
            let passed = changes.get(ray).and_then(|own| own.iter().rfind(|(at, _)| *at <= range));
            passed.map_or(own.layer(), |&(_, layer)| layer)
        };
        let stays_level = changes.iter().all(Vec::is_empty);

        let mut walls = Vec::new();
        let around = Bounds::at(own.position()).grown(lidar.range());
        self.walls
            .in_area_on(own.wall_layer().filter(|_| stays_level), around, |index| walls.push(self.walls.get(index)));
        let may_meet =
            |wall: &&Wall| wall.mask & own.params().wall_mask != 0 && (!stays_level || own.is_level_with(wall));
        for wall in walls.into_iter().filter(may_meet) {
            let ends = [local(wall.segment.start), local(wall.segment.end)];
            let [right, left] = if ends[0].perp_dot(ends[1]) > 0.0 { ends } else { [ends[1], ends[0]] };
            let width = libm::atan2(right.perp_dot(left).abs(), right.dot(left));
            for (ray, direction) in lidar.rays_in(bearing(right), width) {
                // The tolerance keeps a ray from slipping through the corner between two walls.
                let is_between = right.perp_dot(direction) >= -1e-9 && direction.perp_dot(left) >= -1e-9;
                let range = right.perp_dot(left) / direction.perp_dot(left - right);
                if is_between && (stays_level || wall.layer == layer_at(ray, range)) {
                    note(ray, range, Object::Wall);
                }
            }
        }
        for (distance, other) in self.bodies_near(own, lidar.range()) {
            let centre = local(other.position());
            let radius = other.radius();
            let half_width = if distance > radius { libm::asin(radius / distance) } else { TAU / 2.0 };
            for (ray, direction) in lidar.rays_in(bearing(centre) - half_width, 2.0 * half_width) {
                let half_chord = (radius * radius - direction.perp_dot(centre).powi(2)).sqrt();
                let range = if distance > radius { direction.dot(centre) - half_chord } else { 0.0 };
                // A body at the middle of a flight reaches into both of its layers.
                let is_on_ray = [range, distance].iter().any(|&at| layer_at(ray, at) == other.layer());
                let is_met =
                    if layer_at(ray, distance) == own.layer() { own.shares_floor_with(other) } else { is_on_ray };
                if is_met {
                    note(ray, range, Object::Agent(other.id()));
                }
            }
        }

        if lidar.noise() > 0.0 {
            let mut draws = Stream::new(self.info.seed, NOISE_STREAM).draws(id.0, self.clock.tick);
            for echo in echoes.iter_mut().filter(|echo| echo.hit.is_some()) {
                echo.range = (echo.range + lidar.noise() * draws.normal()).clamp(0.0, lidar.range());
            }
        }
        Ok(echoes)
    }

    fn nearest(&self, id: AgentId, count: usize, range: f64, occlusion: bool) -> Result<Vec<Sighting>, CommandError> {
        let own = self.sensor(id)?;
        if range.is_nan() || range < 0.0 {
            return Err(CommandError::Invalid(format!("a range cannot be {range} m")));
        }
        let mut near = self.bodies_near(own, range);
        near.retain(|&(_, other)| own.shares_floor_with(other));
        let is_visible = |index: usize, other: Agent| {
            let across = (other.position() - own.position()).normalize_or_zero().perp() * other.radius();
            SIGHT_POINTS.iter().any(|&share| {
                let line = Segment::new(own.position(), other.position() + across * share);
                !near[..index].iter().any(|(_, nearer)| line.distance(nearer.position()) < nearer.radius())
                    && !own.is_walled_off(line)
            })
        };
        let in_range = near.iter().enumerate().take_while(|(_, (distance, _))| *distance <= range);
        let seen = in_range.filter(|&(index, &(_, other))| !occlusion || is_visible(index, other));
        let sighting = |(_, &(distance, other)): (usize, &(f64, Agent))| {
            Sighting::new(other.id(), [other.position(), other.motion().velocity.as_dvec2()], other.radius(), distance)
        };
        Ok(seen.take(count).map(sighting).collect())
    }

    fn contacts(&self) -> &[Contact] {
        &self.drivers.contacts
    }

    fn walls(&self) -> Vec<(Segment, u8)> {
        let outlines = self.site.outlines.iter().chain(&self.site.railings).chain(self.obstacles.placed.iter());
        outlines.flat_map(|outline: &Outline| outline.edges().map(|edge| (edge, outline.layer))).collect()
    }
}
