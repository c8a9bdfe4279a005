//! Advances a flock by one step. Every boid reads the last step's state, and writes its own state to a second buffer.

use super::avoid::{Avoidance, Environment, Ray};
use super::boid::{Boid, gaussian};
use super::grid::{Grid, Search};
use super::interactions::Interaction;
use super::life::Habitat;
use super::mind::Intention;
use super::peer::{Peer, Peers};
use super::perception::{Perceiver, Perception};
use super::rules::Demands;
use super::{Flock, Plan};
use glam::DVec3;
use rayon::prelude::*;
use std::sync::Arc;
use throng_core::sim::{Clock, Simulation};
use throng_core::spatial::lanes::{LANES, Level, dispatch};
use throng_core::spatial::prefetch_at;

/// A unit of parallel work has a multiple of this many boids.
const CHUNK: usize = 512;
/// A grid cell is this many mean reaches wide.
/// With a little to spare, most boids need only the rows next to its own.
const CELL: f64 = 1.05;
/// The mean reach is estimated from at most this many boids.
const REACH_SAMPLES: usize = 1000;
/// In one step, a boid's reach moves this share of the way to its best value.
const REACH_ADAPTATION: f64 = 0.1;

/// The workspace is kept from step to step only to save allocating it. A clone starts empty.
#[derive(Default)]
pub(crate) struct Workspace {
    grid: Grid,
    next: Vec<Boid>,
}

impl Clone for Workspace {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// These interactions are resolved after every boid has moved.
#[derive(Default)]
struct PendingInteractions {
    /// These are the ranks of the pairs of boids that could touch by the end of the step.
    pairs: Vec<[u32; 2]>,
    interactions: Vec<(u32, Interaction)>,
    /// These are the slots of the boids that have touched the scenery.
    scraped: Vec<u32>,
}

impl Habitat<'_> {
    /// Enters a boid's requests in a lane of the demands, updates what the boid remembers, and returns any avoidance.
    #[inline(always)]
    pub fn decide(
        &self,
        boid: &mut Boid,
        perception: &Perception,
        rays: Option<&mut Vec<Ray>>,
        place: (&mut Demands, usize),
    ) -> Option<Avoidance> {
        let avoidance = self.environment.avoid(boid, rays);
        let routine = self.think(boid, perception, avoidance.as_ref());
        self.environment.demand(boid, perception, avoidance.as_ref(), routine, place);
        avoidance
    }
}

impl Plan {
    pub(crate) fn reach_of(&self, boid: &Boid) -> f64 {
        boid.reach.min(self.species_of(boid).range)
    }

    /// Shrinks a boid's reach in a dense flock, where near neighbours hide the far ones. That also bounds the work.
    fn adapt_reach(&self, boid: &mut Boid, perception: &Perception) {
        let species = self.species_of(boid);
        let near = f64::from(perception.near);
        if let most @ 1.0.. = f64::from(species.most_neighbours) {
            boid.reach =
                (self.reach_of(boid) * (1.0 + REACH_ADAPTATION * (most - near) / most.max(near))).max(species.spacing);
        }
        boid.agreement = (perception.flockmates > 0).then_some(perception.agreement as f32);
    }

    /// Returns the random acceleration of a boid in a step.
    pub(crate) fn wander(&self, boid: &Boid, step: u64) -> DVec3 {
        let deviation = self.species_of(boid).wander;
        if deviation > 0.0 { gaussian(&mut self.wander_stream.draws(boid.id, step)) * deviation } else { DVec3::ZERO }
    }
}

impl Flock {
    pub(crate) fn advance(&mut self) {
        let plan = Arc::clone(&self.plan);
        let mut workspace = std::mem::take(&mut self.workspace);
        let Workspace { grid, next } = &mut workspace;
        let dt = plan.info.time_step;
        let environment = Environment::new(&plan, self.strengths, self.time());
        let later = Clock::seconds(self.steps + 1, dt);
        let sample = self.boids.iter().step_by(self.boids.len().div_ceil(REACH_SAMPLES).max(1));
        let mean_reach = sample.clone().map(|boid| plan.reach_of(boid)).sum::<f64>() / sample.len().max(1) as f64;
        // The cell size is quantised so that it seldom changes, and the last order stays nearly right.
        let cell = libm::exp2((4.0 * libm::log2(CELL * mean_reach.max(plan.touching))).round() / 4.0);
        grid.rebuild(cell, &self.boids, &plan);
        let whole = |rank: u32| Peer::of(&self.boids[grid.slot(rank as usize)], &plan);
        let peers = Peers { packed: &grid.packed, whole: &whole };
        next.truncate(self.boids.len());
        next.extend_from_slice(&self.boids[next.len()..]);

        let habitat = Habitat::new(self, &environment);
        // The chunks set the order in which touching pairs are parted, so they must not depend on the threads.
        let length = (self.boids.len() / (48 * CHUNK)).clamp(1, 4) * CHUNK;
        let chunk = |(chunk, boids): (usize, &mut [Boid])| {
            self.advance_chunk(grid, peers, &habitat, later, chunk * length, boids)
        };
        let all: Vec<PendingInteractions> =
            next.par_chunks_mut(length).enumerate().with_max_len(1).map(chunk).collect();

        std::mem::swap(&mut self.boids, next);
        self.steps += 1;
        all.iter().flat_map(|it| &it.scraped).for_each(|&slot| self.count_scrape(slot as usize));
        let (pairs, interactions): (Vec<_>, Vec<_>) = all.into_iter().map(|it| (it.pairs, it.interactions)).unzip();
        // Solved paths must be followed exactly, so their boids are not pushed apart.
        if self.solution.as_ref().is_none_or(|solution| solution.place(0, self.steps).is_none()) {
            self.counts.bumps += plan.separate(&mut self.boids, &pairs.concat(), later);
        }
        if let interactions @ [_, ..] = &interactions.concat()[..] {
            self.carry_out(interactions.to_vec(), environment.time);
        }
        self.fired_events
            .extend(plan.constraints.iter().filter(|it| it.step == self.steps).map(|it| it.title().into()));
        self.workspace = workspace;
    }

    /// Writes the next states of the boids whose ranks begin at `first`.
    fn advance_chunk(
        &self,
        grid: &Grid,
        peers: Peers,
        habitat: &Habitat,
        later: f64,
        first: usize,
        boids: &mut [Boid],
    ) -> PendingInteractions {
        let plan = &*self.plan;
        let level = Level::new();
        let mut search = Search::default();
        let mut pending = PendingInteractions::default();
        let mut perceiver = Perceiver::default();
        let mut rest = first..first + boids.len();
        while !rest.is_empty() {
            let ranks = grid.group(rest.clone());
            let (members, to_come) = boids[ranks.start - first..].split_at_mut(ranks.len());
            let mut reaches = [0.0; LANES];
            for ((boid, reach), rank) in members.iter_mut().zip(&mut reaches).zip(ranks.clone()) {
                let old = &self.boids[grid.slot(rank)];
                *reach = plan.reach_of(old).max(plan.touching);
                *boid = *old;
            }
            let meet = |lane: usize, other: u32| {
                let rank = (ranks.start + lane) as u32;
                if other > rank {
                    pending.pairs.push([rank, other]);
                }
            };
            let group = (&*members, &peers.packed[ranks.clone()]);
            let reach_of = |boid: &Boid| plan.reach_of(boid);
            let position = self.boids[grid.slot(ranks.start)].position;
            dispatch!(level, simd => grid.search(simd, ranks.clone(), position, &reaches, &mut search));
            // The next group is prefetched in two parts, since a processor waits if too many loads are under way.
            for rank in ranks.end..(ranks.end + LANES).min(rest.end) {
                prefetch_at::<_, 1>(&self.boids, grid.slot(rank));
            }
            dispatch!(level, simd => plan.perceive_group(simd, group, reach_of, peers, &search.found, meet, &mut perceiver));
            prefetch_at::<_, LANES>(to_come, 0);
            self.move_group(members, &perceiver.perceptions, habitat, later, ranks.start as u32, &mut pending);
            rest.start = ranks.end;
        }
        pending
    }

    /// Moves a group in several passes.
    /// Each pass is a chain of dependent roots and divisions, so the processor overlaps the chains of several boids.
    fn move_group(
        &self,
        boids: &mut [Boid],
        perceptions: &[Perception; LANES],
        habitat: &Habitat,
        later: f64,
        first_rank: u32,
        pending: &mut PendingInteractions,
    ) {
        let plan = &*self.plan;
        let environment = habitat.environment;
        let dt = plan.info.time_step;
        let level = Level::new();
        let mut demands = Demands::default();
        for ((boid, perception), lane) in boids.iter_mut().zip(perceptions).zip(0..LANES) {
            habitat.decide(boid, perception, None, (&mut demands, lane));
            pending
                .interactions
                .extend(habitat.interaction(boid, perception).map(|interaction| (boid.id, interaction)));
            plan.adapt_reach(boid, perception);
        }
        let accelerations = dispatch!(level, simd => {
            demands.limit(simd, self.strengths);
            demands.grant(simd, plan.allocation)
        });
        // A leader, or a boid on a solved path, goes to a given place.
        let mut places = [None; LANES];
        let mut velocities = [DVec3::ZERO; LANES];
        for (lane, boid) in boids.iter_mut().enumerate() {
            let leader =
                plan.leaders.iter().find(|leader| leader.id == boid.id && environment.time < leader.track.end());
            let solved = self.solution.as_ref().and_then(|solution| solution.place(boid.id, self.steps + 1));
            places[lane] = leader.map(|leader| leader.track.at(later).place).or(solved);
            boid.mind.intention = if leader.is_some() { Intention::Lead } else { boid.mind.intention };
            velocities[lane] = match places[lane] {
                Some(place) => (place - boid.position) / dt,
                None => {
                    let species = plan.species_of(boid);
                    let solved = self.solution.as_ref().and_then(|it| it.wander(boid, environment.time, species));
                    let wander = solved.unwrap_or_else(|| plan.wander(boid, self.steps));
                    boid.accelerated(species, accelerations.get(lane) + wander, dt)
                }
            };
        }
        dispatch!(level, simd => plan.turn_group(simd, boids, &velocities));
        for ((boid, place), rank) in boids.iter_mut().zip(places).zip(first_rank..) {
            if let Some(place) = place {
                boid.position = place;
            } else if environment.travel(boid, dt) {
                pending.scraped.push(rank);
            }
        }
    }
}
