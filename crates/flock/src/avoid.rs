//! Steers boids past scenery. A ray is followed through time, so it meets a moving body where that body will be.

use super::Plan;
use super::boid::{Boid, any_direction};
use super::rules::Strengths;
use super::track::Pose;
use glam::DVec3;
use std::f64::consts::{PI, TAU};
use throng_core::geom::unit_at;

/// Rings of rays lie at these angles from the heading, in radians, and the first clear one is then refined.
const RINGS: [f64; 8] = [0.12, 0.25, 0.45, 0.7, 1.0, 1.4, 1.9, 2.5];
const BISECTIONS: usize = 3;
const SIDES: u32 = 8;
/// A turn below this many radians is taken without looking for a smaller one.
const GENTLE: f64 = 0.5;
/// A boid switches to another side only if that needs at most this fraction of the turn.
const CLEARLY_BETTER: f64 = 0.75;
/// A boid forgets its chosen side after this many seconds with a clear way.
const MEMORY: f64 = 0.5;
/// A boid that is within this many radii of an obstacle heads straight away from it.
const CONTACT_RADII: f64 = 1.3;
const MOST_MARCHES: usize = 500;

/// The environment holds the obstacles, urges and leaders as they are at one time.
pub(crate) struct Environment<'a> {
    pub plan: &'a Plan,
    pub strengths: Strengths,
    pub time: f64,
    /// The poses and the bounding boxes are indexed by obstacle.
    pub poses: Vec<Pose>,
    boxes: Vec<[DVec3; 2]>,
    /// `urges` and `leaders` are indexed by species, and hold `None` where a species has none at this time.
    pub urges: Vec<Option<(Pose, bool)>>,
    pub leaders: Vec<Option<(u32, Pose)>>,
    /// If the urge of a species is a direction, this is its unit vector.
    pub headings: Vec<Option<DVec3>>,
}

/// A dodge records the side on which a boid has chosen to pass an obstacle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dodge {
    obstacle: u32,
    pub side: DVec3,
    last_seen: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avoidance {
    pub request: DVec3,
    /// The boid would hit the obstacle after this many seconds.
    pub seconds: f64,
}

/// A ray is recorded as its end point and whether it hit something.
pub(crate) type Ray = (DVec3, bool);

/// A probe casts one boid's rays against the obstacles that the boid could reach.
struct Probe<'a> {
    environment: &'a Environment<'a>,
    from: DVec3,
    seconds: f64,
    radius: f64,
    /// Each entry is the index of an obstacle and the boid's present clearance from it.
    near: Vec<(usize, f64)>,
    rays: Option<&'a mut Vec<Ray>>,
}

impl Probe<'_> {
    /// Returns when the boid would first come within `margin` of an obstacle, and which obstacle that is.
    /// For an obstacle that is already that near, the margin shrinks to 90% of the present clearance.
    fn cast(&mut self, velocity: DVec3, margin: f64) -> Option<(f64, usize)> {
        let mut first = None::<(f64, usize)>;
        let speed = velocity.length();
        for &(index, clearance) in &self.near {
            let obstacle = &self.environment.plan.obstacles[index];
            let margin = margin.min(clearance * 0.9);
            let closing = obstacle.closing_speed(speed);
            let mut pose = self.environment.poses[index];
            let mut time = 0.0;
            let mut gap = clearance - margin;
            for _ in 0..MOST_MARCHES {
                time += gap.max(self.radius) / closing;
                if time > first.map_or(self.seconds, |(time, _)| time) {
                    break;
                } else if obstacle.top_speed() > 0.0 {
                    pose = obstacle.pose(self.environment.time + time);
                }
                let last_gap = gap;
                gap = obstacle.clearance(&pose, self.from + velocity * time) - margin;
                if gap <= 0.0 {
                    first = Some((time, index));
                    break;
                } else if gap > last_gap && obstacle.is_still_and_convex() {
                    break;
                }
            }
        }
        let end = self.from + velocity * first.map_or(self.seconds, |(time, _)| time);
        if let Some(rays) = &mut self.rays {
            rays.push((end, first.is_some()));
        }
        first
    }

    /// Returns the least angle from `ahead` towards `side` at which the way is clear, unless that is more than `most`.
    fn silhouette(&mut self, ahead: DVec3, side: DVec3, margin: f64, most: f64) -> Option<f64> {
        let mut is_clear = |angle: f64| self.cast(turned(ahead, side, angle), margin).is_none();
        let mut blocked = 0.0;
        let mut rings = RINGS.into_iter();
        let mut clear = loop {
            let angle = rings.next().filter(|_| blocked < most)?;
            if is_clear(angle) {
                break angle;
            }
            blocked = angle;
        };
        for _ in 0..BISECTIONS {
            let middle = blocked.midpoint(clear);
            if is_clear(middle) {
                clear = middle;
            } else {
                blocked = middle;
            }
        }
        (clear < most).then_some(clear)
    }
}

fn turned(ahead: DVec3, side: DVec3, angle: f64) -> DVec3 {
    let turn = unit_at(angle);
    ahead * turn.x + side * (turn.y * ahead.length())
}

impl<'a> Environment<'a> {
    pub fn new(plan: &'a Plan, strengths: Strengths, time: f64) -> Self {
        let all_species = 0..plan.species.len() as u16;
        let urges: Vec<_> = all_species.clone().map(|species| plan.urge(species, time)).collect();
        let leaders = all_species.map(|species| plan.leader(species, time)).collect();
        let poses: Vec<Pose> = plan.obstacles.iter().map(|obstacle| obstacle.pose(time)).collect();
        let boxes = plan.obstacles.iter().zip(&poses).map(|(obstacle, pose)| obstacle.world_box(pose)).collect();
        let headings = urges.iter().map(|urge| urge.filter(|it| it.1)?.0.place.try_normalize()).collect();
        Self { plan, strengths, time, poses, boxes, urges, leaders, headings }
    }

    /// Returns false if something that goes straight on for `seconds` certainly keeps `margin` from every obstacle.
    #[inline]
    pub fn may_meet_scenery(&self, from: DVec3, velocity: DVec3, seconds: f64, margin: f64) -> bool {
        let centre = from + velocity * (seconds / 2.0);
        let half = velocity.abs() * (seconds / 2.0);
        self.boxes.iter().zip(&self.plan.obstacles).any(|(&[low, high], obstacle)| {
            let half = half + (obstacle.top_speed() * seconds + margin);
            ((centre + half).cmpge(low) & (centre - half).cmple(high)).all()
        })
    }

    /// Returns the clearance from an obstacle, if something at this speed could come within `margin` of it in `seconds`.
    #[inline]
    pub fn clearance_in_reach(&self, index: usize, at: DVec3, speed: f64, seconds: f64, margin: f64) -> Option<f64> {
        let obstacle = &self.plan.obstacles[index];
        let [low, high] = self.boxes[index];
        if (low - at).max(at - high).max_element() > (speed + obstacle.top_speed()) * seconds + margin {
            return None;
        }
        Some(obstacle.clearance(&self.poses[index], at))
            .filter(|&clearance| clearance <= obstacle.closing_speed(speed) * seconds + margin)
    }

    /// Steers a boid past the scenery, updates the side that it remembers, and adds every ray that it casts to `rays`.
    #[inline(always)]
    pub fn avoid(&self, boid: &mut Boid, rays: Option<&mut Vec<Ray>>) -> Option<Avoidance> {
        let species = self.plan.species_of(boid);
        boid.dodge.take_if(|dodge| self.time - dodge.last_seen > MEMORY);
        let margin = CONTACT_RADII * species.radius + species.length;
        if rays.is_none() && !self.may_meet_scenery(boid.position, boid.velocity, species.look_ahead, margin) {
            return None;
        }
        self.probe_and_avoid(boid, rays)
    }

    fn probe_and_avoid(&self, boid: &mut Boid, rays: Option<&mut Vec<Ray>>) -> Option<Avoidance> {
        let species = self.plan.species_of(boid);
        let from = boid.position;
        // The speed has a minimum, so that a boid that is waiting can still get away.
        let speed = boid.velocity.length().max(species.speeds[1] / 2.0).max(species.speeds[2] / 4.0);
        let margin = species.radius + species.length;
        let in_reach = |index| Some((index, self.clearance_in_reach(index, from, speed, species.look_ahead, margin)?));
        let near: Vec<_> = (0..self.poses.len()).filter_map(in_reach).collect();
        let forward = boid.forward();
        if let Some(&(index, _)) = near.iter().find(|&&(_, clearance)| clearance <= CONTACT_RADII * species.radius) {
            let out = self.plan.obstacles[index].normal(&self.poses[index], from).unwrap_or(forward);
            boid.dodge = Some(Dodge { obstacle: index as u32, side: out, last_seen: self.time });
            return Some(Avoidance {
                request: (out * speed - boid.velocity).normalize_or_zero() * species.max_accel,
                seconds: 0.0,
            });
        }
        let mut probe = Probe {
            environment: self,
            from,
            seconds: species.look_ahead,
            radius: species.radius,
            near,
            rays: rays.map(|rays| &mut *rays),
        };
        let (seconds, index) = probe.cast(boid.velocity, species.radius + species.length * 0.6)?;

        let obstacle = &self.plan.obstacles[index];
        let ahead = forward * speed;
        let across = |vector: DVec3| {
            Some(vector.reject_from_normalized(forward)).filter(|it| it.length_squared() > 1e-8).map(DVec3::normalize)
        };
        let normal = obstacle.normal(&obstacle.pose(self.time + seconds), from + boid.velocity * seconds);
        let random_side = || {
            across(any_direction(&mut self.plan.tie_stream.draws(boid.id, u64::MAX)))
                .unwrap_or(forward.any_orthonormal_vector())
        };
        let nearest = normal.and_then(across).unwrap_or_else(random_side);
        let remembered =
            boid.dodge.filter(|dodge| dodge.obstacle as usize == index).and_then(|dodge| across(dodge.side));
        let others = (0..SIDES)
            .map(|side| unit_at(TAU * f64::from(side) / f64::from(SIDES)))
            .map(|it| nearest * it.x + forward.cross(nearest) * it.y);
        let mut best = None::<(f64, DVec3)>;
        for side in remembered.into_iter().chain(others) {
            let most = best.map_or(PI, |(angle, _)| angle * CLEARLY_BETTER);
            best = probe.silhouette(ahead, side, margin, most).map(|angle| (angle, side)).or(best);
            if best.is_some_and(|(angle, _)| angle < GENTLE) && Some(side) != remembered {
                break;
            }
        }
        let side = best.map_or(remembered.unwrap_or(nearest), |(_, side)| side);
        boid.dodge = Some(Dodge { obstacle: index as u32, side, last_seen: self.time });
        let request = match best {
            None => (side - forward) * species.max_accel,
            Some((angle, _)) if boid.velocity.length() < speed => {
                (turned(ahead, side, angle) - boid.velocity) * (2.0 / seconds)
            }
            Some((angle, _)) => side * (2.0 * speed * unit_at(angle.min(PI / 2.0)).y / seconds),
        };
        Some(Avoidance { request, seconds })
    }
}
