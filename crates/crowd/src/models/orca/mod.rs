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
    pub(super) problems: Vec<Problem>,
    pub(super) solver: Solver,
}

impl Work {
    /// Returns a problem for each of this many groups.
    pub(super) fn problems_for(&mut self, groups: usize) -> (&mut [Problem], &mut Solver) {
        self.problems.resize_with(self.problems.len().max(groups), Problem::default);
        (&mut self.problems[..groups], &mut self.solver)
    }

    /// Chooses the velocities of one group that belongs to no crowd.
    pub fn choose(&mut self, level: Level, group: &Group, preferred: &Pairs, dt: f32) -> Pairs {
        let mut chosen = [Pairs::default()];
        let (problems, solver) = self.problems_for(1);
        dispatch!(level, simd => constrain(simd, group, dt, &mut problems[0]));
        problems[0].wish = *preferred;
        solver.solve(level, problems, &mut chosen);
        chosen[0]
    }

    /// Returns the half-planes of a lane in the first group, with those of walls first.
    pub fn planes(&self, lane: usize) -> impl Iterator<Item = Plane> {
        let rows = self.problems[0].hard.iter().chain(&self.problems[0].soft);
        rows.map(move |row| row.get(lane)).filter(|plane| plane.normal != glam::Vec2::ZERO)
    }
}

impl Model for Orca {
    fn advance(&self, batch: &Batch, scratch: &mut Scratch, chosen: &mut [Pairs]) {
        advance(batch, scratch.get(), chosen);
    }

    fn wall_range(&self, params: &AgentParams) -> f32 {
        params.model[1] * params.max_speed + params.radius
    }

    fn explain(&self, batch: &Batch, out: &mut Explanation) {
        let mut work = Work::default();
        let mut chosen = [Pairs::default()];
        advance(batch, &mut work, &mut chosen);
        overlay::draw(batch, &work.problems[0], chosen[0].get(0), out);
    }
}

fn advance(batch: &Batch, work: &mut Work, chosen: &mut [Pairs]) {
    let (problems, solver) = work.problems_for(batch.groups.len());
    dispatch!(batch.level, simd => {
        let approaches = &mut [Approach::blank(simd); _];
        for (group, problem) in batch.groups.iter().zip(&mut *problems) {
            constrain_with(simd, group, batch.dt, problem, approaches);
        }
    });
    solver.solve(batch.level, problems, chosen);
}

/// Builds the half-planes of a group.
/// Each agent of a pair takes half of the effort, and `group.model` must start with the two horizons.
#[inline(always)]
pub(super) fn constrain<S: Simd>(simd: S, group: &Group, dt: f32, problem: &mut Problem) {
    constrain_with(simd, group, dt, problem, &mut [Approach::blank(simd); _]);
}

#[inline(always)]
fn constrain_with<S: Simd>(
    simd: S,
    group: &Group,
    dt: f32,
    problem: &mut Problem,
    approaches: &mut [Approach<S>; ROWS_TOGETHER],
) {
    problem.limit = group.max_speed;
    problem.wish = group.preferred(simd).store();
    walls::constrain(group, &mut problem.hard);
    problem.soft.resize(group.others.len(), Planes::OPEN);
    let velocity = group.velocity.load(simd);
    let radius = load(simd, &group.radius);
    let rates = [splat(simd, 1.0) / load(simd, &group.model[0]), splat(simd, 1.0 / dt)];
    // Two short chains of dependent operations overlap better from row to row than one long one.
    for (others, planes) in group.others.chunks(ROWS_TOGETHER).zip(problem.soft.chunks_mut(ROWS_TOGETHER)) {
        for (approach, other) in approaches.iter_mut().zip(others) {
            let relative = velocity - other.velocity.load(simd);
            *approach = Approach::new(other.offset.load(simd), relative, radius + load(simd, &other.radius), rates);
        }
        for ((planes, approach), other) in planes.iter_mut().zip(&*approaches).zip(others) {
            *planes = approach.shared_equally(other.offset.load(simd), radius + load(simd, &other.radius), velocity);
        }
    }
    let fewest = u32x8::load_array_ref(simd, &group.neighbours.counts).reduce_min() as usize;
    for (row, planes) in problem.soft.iter_mut().enumerate().skip(fewest) {
        let (normal, offset) = planes.load(simd);
        *planes = Planes::new(normal, offset, group.present(simd, row));
    }
}

#[cfg(test)]
mod tests;
