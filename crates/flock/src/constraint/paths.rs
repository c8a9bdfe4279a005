//! Holds every boid's position at every step, and scores how far those paths break the rules.
//!
//! Any paths imply a wander: their acceleration less what the rules ask for. The score is how unlikely that wander is,
//! with penalties. Here the rules have no memory and see their whole range, so that they depend on the paths alone.

use super::{Target, shape};
use crate::avoid::Environment;
use crate::boid::Boid;
use crate::obstacle::{Obstacle, solids_at};
use crate::peer::Peer;
use crate::rules::{Demands, Routine};
use crate::track::Pose;
use crate::{Flock, Plan};
use glam::DVec3;
use throng_core::input::Diagnostic;
use throng_core::sim::Clock;

/// The paths continue for this many seconds after the last constraint, so that it is met in passing.
const RUN_OUT: f64 = 1.0;
/// Each of these errors adds 0.5 to the score: a speed this many metres per second past a limit, and an overlap of this
/// fraction of a radius.
const SPEED_TOLERANCE: f64 = 0.2;
const DEPTH_TOLERANCE: f64 = 0.02;
/// The penalty treats radii as this many times larger, so that bodies that pay a little of it are still clear.
const MARGIN: f64 = 1.2;

#[derive(Clone, Default)]
pub(crate) struct Paths {
    /// The rows are indexed by step and then by id, beginning with the step before the start.
    pub(super) rows: Vec<Vec<DVec3>>,
}

/// A path step presents one step of the paths as boids.
pub(super) struct PathStep<'a> {
    environment: &'a Environment<'a>,
    /// These are the boids as they are at the start of the run.
    start_boids: &'a [Boid],
    peers: Vec<Peer>,
}

impl<'a> PathStep<'a> {
    pub fn new(environment: &'a Environment<'a>, start_boids: &'a [Boid], before: &[DVec3], now: &[DVec3]) -> Self {
        let peer = |((boid, &before), &position): ((&Boid, &DVec3), &DVec3)| {
            Peer::of(
                &Boid { position, velocity: (position - before) / environment.plan.info.time_step, ..*boid },
                environment.plan,
            )
        };
        Self { environment, start_boids, peers: start_boids.iter().zip(before).zip(now).map(peer).collect() }
    }

    fn boid(&self, id: usize) -> Boid {
        Boid { position: self.peers[id].position, velocity: self.peers[id].velocity, ..self.start_boids[id] }
    }

    fn rule_acceleration(&self, mut boid: Boid) -> DVec3 {
        let plan = self.environment.plan;
        let at = boid.position;
        let id = boid.id;
        let range = plan.species_of(&boid).range;
        let near = self.peers.iter().filter(|it| it.id != id && it.position.distance_squared(at) < range * range);
        let perception = plan.perceive(&boid, range, &near.copied().collect::<Vec<_>>());
        let avoidance = self.environment.avoid(&mut boid, None);
        let mut demands = Demands::default();
        self.environment.demand(&boid, &perception, avoidance.as_ref(), Routine::MINDLESS, (&mut demands, 0));
        let [_, granted] = self.environment.allocate_one(demands);
        granted.into_iter().sum()
    }

    /// Returns the depth by which a boid is too near to each other boid or solid, as a fraction of its radius.
    fn depths(&self, id: usize, margin: f64) -> impl Iterator<Item = f64> {
        let own = self.peers[id];
        let environment = self.environment;
        let radius = f64::from(own.radius);
        let reach = move |other: &Peer| (radius + f64::from(other.radius)) * margin;
        let others = self
            .peers
            .iter()
            .filter(move |it| it.id != own.id && it.position.distance_squared(own.position) < reach(it).powi(2));
        let solids = environment.plan.obstacles.iter().zip(&environment.poses).filter(|(it, _)| it.is_solid());
        let depths = others.map(move |it| reach(it) - it.position.distance(own.position));
        depths
            .chain(solids.map(move |(it, pose)| {
                radius * margin - least_clearance(it, pose, own, environment.plan.info.time_step)
            }))
            .filter(|&it| it > 0.0)
            .map(move |it| it / radius)
    }

    /// Returns the score of one boid in this step, given that it is at `next` a step later.
    pub fn score(&self, id: usize, next: DVec3) -> f64 {
        let boid = self.boid(id);
        let dt = self.environment.plan.info.time_step;
        let species = self.environment.plan.species_of(&boid);
        let velocity = (next - boid.position) / dt;
        let acceleration = (velocity - boid.velocity) / dt;
        let wander = (acceleration - self.rule_acceleration(boid)).length_squared() / (species.wander * species.wander);
        let past_speed =
            (velocity.length() - velocity.length().clamp(species.speeds[0], species.speeds[2])) / SPEED_TOLERANCE;
        let past_accel = (acceleration.length() - species.max_accel).max(0.0) / species.wander;
        let depths: f64 = self.depths(id, MARGIN).map(|depth| (depth / DEPTH_TOLERANCE).powi(2)).sum();
        (wander + past_speed * past_speed + past_accel * past_accel + depths) / 2.0
    }
}

/// Returns a boid's least clearance over the step that led to its position, so that it cannot hop a thin wall.
fn least_clearance(obstacle: &Obstacle, pose: &Pose, own: Peer, dt: f64) -> f64 {
    let last = obstacle.clearance(pose, own.position);
    let radius = f64::from(own.radius);
    let stride = obstacle.closing_speed(own.velocity.length()) * dt;
    let parts = if last < stride + MARGIN * radius { (stride / radius).ceil().min(200.0) as u32 } else { 0 };
    let earlier = (1..parts).map(|part| own.position - own.velocity * (dt * f64::from(part) / f64::from(parts)));
    earlier.map(|at| obstacle.clearance(pose, at)).fold(last, f64::min)
}

/// Returns the index of each constraint that cannot be met, with the reason.
pub(super) fn infeasible_constraints<'a>(plan: &'a Plan, boids: &'a [Boid]) -> impl Iterator<Item = (usize, String)> {
    plan.constraints.iter().enumerate().filter_map(move |(index, own)| {
        let earlier = || {
            plan.constraints[..index]
                .iter()
                .filter(|it| it.members.iter().any(|id| own.members.binary_search(id).is_ok()))
        };
        let is_centre = |it: &super::Constraint| matches!(it.target, Target::Centre(_));
        let mut at_once = earlier().filter(|it| it.step == own.step);
        let pinned: usize = at_once.clone().map(|it| it.members.len()).sum();
        if at_once.any(|it| !is_centre(own) || is_centre(it) || pinned >= own.members.len()) {
            return Some((index, "another constraint at this time already fixes these boids".into()));
        }
        let middle = |places: Vec<DVec3>| places.iter().sum::<DVec3>() / places.len() as f64;
        let last = earlier().rfind(|it| it.members == own.members).map(|it| (it.step, middle(it.places().collect())));
        let (step, from) =
            last.unwrap_or_else(|| (0, middle(own.members.iter().map(|&id| boids[id as usize].position).collect())));
        let needed =
            from.distance(middle(own.places().collect())) / Clock::seconds(own.step - step, plan.info.time_step);
        let top = own.members.iter().map(|&id| plan.species_of(&boids[id as usize]).speeds[2]).fold(0.0, f64::max);
        let solids = || solids_at(&plan.obstacles, Clock::seconds(own.step, plan.info.time_step));
        if needed > top {
            Some((index, format!("this cannot be reached in time: it needs {needed:.1} m/s, and max_speed is {top}")))
        } else {
            let is_buried =
                !is_centre(own) && solids().any(|(it, pose)| own.places().any(|at| it.clearance(&pose, at) < 0.0));
            is_buried.then(|| (index, "this lies inside the scenery".into()))
        }
    })
}

impl Paths {
    pub fn place(&self, id: u32, step: u64) -> Option<DVec3> {
        Some(self.rows.get(step as usize + 1)?[id as usize])
    }

    pub(super) fn steps_for(plan: &Plan) -> usize {
        (plan.constraints.last().map_or(0, |it| it.step) + Clock::steps_in(RUN_OUT, plan.info.time_step)) as usize
    }

    /// Adds a step of free flight.
    pub(super) fn extend(&mut self, flock: &Flock) {
        let plan = &*flock.plan;
        let dt = flock.plan.info.time_step;
        if self.rows.is_empty() {
            self.rows = [dt, 0.0]
                .map(|ago| flock.boids.iter().map(|boid| boid.position - boid.velocity * ago).collect())
                .into();
        }
        let step = self.rows.len() - 2;
        let environment = Environment::new(plan, flock.strengths, Clock::seconds(step as u64, dt));
        let path_step = PathStep::new(&environment, &flock.boids, &self.rows[step], &self.rows[step + 1]);
        let next = |boid: Boid| {
            boid.position
                + boid.accelerated(
                    plan.species_of(&boid),
                    path_step.rule_acceleration(boid) + plan.wander(&boid, step as u64),
                    dt,
                ) * dt
        };
        self.rows.push((0..flock.boids.len()).map(|id| next(path_step.boid(id))).collect());
    }

    /// Meets each constraint in turn with a smooth shift, which begins at each boid's previous constraint and then
    /// stays.
    pub(super) fn bend(&mut self, plan: &Plan) {
        let mut last_fixed = vec![0; self.rows[0].len()];
        for constraint in &plan.constraints {
            let step = constraint.step as usize;
            let members = constraint.members.iter().map(|&id| id as usize);
            let now: Vec<DVec3> = members.clone().map(|id| self.rows[step + 1][id]).collect();
            let targets = match &constraint.target {
                Target::Place(at) => vec![*at],
                Target::Shape(.., places) => shape::matched(&now, places),
                Target::Centre(at) => {
                    let free = members.clone().filter(|&id| last_fixed[id] < step).count() as f64;
                    now.iter().map(|own| own + (at * now.len() as f64 - now.iter().sum::<DVec3>()) / free).collect()
                }
            };
            for (id, shift) in members.zip(targets.iter().zip(&now).map(|(to, from)| to - from)) {
                let since = std::mem::replace(&mut last_fixed[id], step);
                for (row, own) in self.rows[since + 1..].iter_mut().zip(0u32..).filter(|_| since < step) {
                    let share = (f64::from(own) / (step - since) as f64).min(1.0);
                    row[id] += shift * (share * share * (3.0 - 2.0 * share));
                }
            }
        }
    }

    /// Warns if the paths pass through bodies or exceed a species' top speed.
    pub(super) fn warnings(&self, plan: &Plan, start_boids: &[Boid]) -> Vec<Diagnostic> {
        let dt = plan.info.time_step;
        let mut first = [None; 2];
        for (step, [before, now]) in (0..).zip(self.rows.array_windows()).skip(1) {
            let environment = Environment::new(plan, Default::default(), Clock::seconds(step, dt));
            let path_step = PathStep::new(&environment, start_boids, before, now);
            let faults = [
                (0..start_boids.len()).any(|id| path_step.depths(id, 1.0).next().is_some()),
                path_step
                    .peers
                    .iter()
                    .zip(start_boids)
                    .any(|(peer, boid)| peer.velocity.length() > 1.1 * plan.species_of(boid).speeds[2]),
            ];
            first.iter_mut().zip(faults).for_each(|(first, is_faulty)| *first = first.or(is_faulty.then_some(step)));
        }
        let warning_for = |(step, fault): (Option<u64>, &str)| {
            let time = Clock::seconds(step?, dt);
            let due = plan.constraints.iter().find(|it| Some(it.step) >= step).or(plan.constraints.last())?;
            let mut warning = due.warning(format!("to meet this, {fault}, first at {time} s"));
            warning.hint("give the solver more proposals, or the flock more time");
            Some(warning)
        };
        first
            .into_iter()
            .zip(["bodies pass through each other or the scenery", "boids pass their max_speed"])
            .filter_map(warning_for)
            .collect()
    }
}
