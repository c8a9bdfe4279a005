//! This module implements optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha, 2009).
//!
//! Each neighbour and wall forbids half of the plane of velocities. The agent takes the permitted velocity nearest to
//! the one that it prefers.

mod agents;
pub(super) mod overlay;
mod program;
mod walls;

pub(super) use agents::Encounter;
pub(super) use program::{Plane, Planes, Problem, Solver};

use super::{Batch, Group, Model, Scratch};
use crate::agents::AgentParams;
use crate::behavior::Factory;
use crate::explanation::Explanation;
use agents::Approach;
use throng_core::input::{Attr, Spec};
use throng_core::spatial::lanes::*;

const ROWS_TOGETHER: usize = 10;

pub(super) const TAU: Attr =
    Attr::number("tau", "s", "How far ahead collisions with agents are avoided").or("2.5").at_least(1e-3);
pub(super) const WALL_TAU: Attr =
    Attr::number("tauObst", "s", "How far ahead collisions with walls are avoided").or("0.15").at_least(1e-3);

pub(super) const ORCA: Factory<dyn Model> = Factory {
    spec: Spec::typed("ORCA", "orca", "Optimal reciprocal collision avoidance: half-planes in velocity space", &[])
        .per_agent(&[TAU, WALL_TAU]),
    read: |_, _| Some(Box::new(Orca)),
};

pub(super) struct Orca;

#[derive(Default)]
pub(crate) struct Work {
    pub(super) problem: Problem,
    pub(super) solver: Solver,
}

impl Work {
    /// Chooses the velocities of one group that belongs to no crowd.
    pub fn choose(&mut self, level: Level, group: &Group, preferred: &Pairs, dt: f32) -> Pairs {
        let mut chosen = [Pairs::default()];
        dispatch!(level, simd => {
            constrain(simd, group, dt, &mut self.problem);
            self.solver.solve(simd, &self.problem, preferred.load(simd), 0, &mut chosen);
            self.solver.finish(simd, &mut chosen);
        });
        chosen[0]
    }

    /// Returns the half-planes of a lane in the last group, with those of walls first.
    pub fn planes(&self, lane: usize) -> impl Iterator<Item = Plane> {
        let rows = self.problem.hard.iter().chain(&self.problem.soft);
        rows.map(move |row| row.get(lane)).filter(|plane| plane.normal != glam::Vec2::ZERO)
    }
}

impl Model for Orca {
    fn advance(&self, batch: &Batch, scratch: &mut Scratch, chosen: &mut [Pairs]) {
        let work = scratch.get::<Work>();
        dispatch!(batch.level, simd => advance(simd, batch, work, chosen));
    }

    fn wall_range(&self, params: &AgentParams) -> f32 {
        params.model[1] * params.max_speed + params.radius
    }

    fn explain(&self, batch: &Batch, out: &mut Explanation) {
        let mut work = Work::default();
        let mut chosen = [Pairs::default()];
        dispatch!(batch.level, simd => advance(simd, batch, &mut work, &mut chosen));
        overlay::draw(batch, &work.problem, chosen[0].get(0), out);
    }
}

#[inline(always)]
fn advance<S: Simd>(simd: S, batch: &Batch, work: &mut Work, chosen: &mut [Pairs]) {
    for (index, group) in batch.groups.iter().enumerate() {
        constrain(simd, group, batch.dt, &mut work.problem);
        work.solver.solve(simd, &work.problem, group.preferred(simd), index, chosen);
    }
    work.solver.finish(simd, chosen);
}

/// Builds the half-planes of a group.
/// Each agent of a pair takes half of the effort, and `group.model` must start with the two horizons.
#[inline(always)]
pub(super) fn constrain<S: Simd>(simd: S, group: &Group, dt: f32, problem: &mut Problem) {
    problem.limit = group.max_speed;
    walls::constrain(group, &mut problem.hard);
    problem.soft.resize(group.others.len(), Planes::OPEN);
    let velocity = group.velocity.load(simd);
    let radius = load(simd, &group.radius);
    let rates = [splat(simd, 1.0) / load(simd, &group.model[0]), splat(simd, 1.0 / dt)];
    // Two short chains of dependent operations overlap better from row to row than one long one.
    let mut approaches = [None; ROWS_TOGETHER];
    let rows = group.others.chunks(ROWS_TOGETHER).zip(problem.soft.chunks_mut(ROWS_TOGETHER));
    for ((others, planes), first) in rows.zip((0..).step_by(ROWS_TOGETHER)) {
        for (approach, other) in approaches.iter_mut().zip(others) {
            let relative = velocity - other.velocity.load(simd);
            let reach = radius + load(simd, &other.radius);
            *approach = Some(Approach::new(other.offset.load(simd), relative, reach, rates));
        }
        for ((planes, approach), row) in planes.iter_mut().zip(&approaches).zip(first..) {
            let Some(approach) = approach else { break };
            *planes = approach.encounter().planes(velocity, splat(simd, 0.5), group.present(simd, row));
        }
    }
}

#[cfg(test)]
mod tests;
