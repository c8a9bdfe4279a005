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

use super::{Batch, Group, Model, Others, Scratch};
use crate::agents::AgentParams;
use crate::behavior::Factory;
use crate::explanation::Explanation;
use agents::Approach;
use throng_core::input::{Attr, Spec};
use throng_core::spatial::lanes::*;

/// Each pass over the neighbours handles this many vectors.
const VECTORS_PER_PASS: usize = 10;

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
    dispatch!(batch.level, simd => constrain_all(simd, batch.groups, batch.dt, problems));
    solver.solve(batch.level, problems, chosen);
}

/// Builds the half-planes of a group.
/// Each agent of a pair takes half of the effort, and `group.model` must start with the two horizons.
#[inline(always)]
pub(super) fn constrain<S: Simd>(simd: S, group: &Group, dt: f32, problem: &mut Problem) {
    constrain_all(simd, std::slice::from_ref(group), dt, std::slice::from_mut(problem));
}

#[inline(always)]
fn constrain_all<S: Simd>(simd: S, groups: &[Group], dt: f32, problems: &mut [Problem]) {
    if has_double_width::<S>() {
        constrain_in::<S, f32x16<S>>(simd, groups, dt, problems);
    } else {
        constrain_in::<S, f32x8<S>>(simd, groups, dt, problems);
    }
}

#[inline(always)]
fn constrain_in<S: Simd, V: Rows<S>>(simd: S, groups: &[Group], dt: f32, problems: &mut [Problem]) {
    let approaches = &mut [Approach::<S, V>::blank(simd); VECTORS_PER_PASS];
    for (group, problem) in groups.iter().zip(problems) {
        problem.limit = group.max_speed;
        problem.wish = group.preferred(simd).store();
        walls::constrain(group, &mut problem.hard);
        problem.soft.resize(group.others.len(), Planes::OPEN);
        avoid_others(simd, group, dt, &mut problem.soft, approaches);
    }
}

/// Returns the offsets, velocities and radii of as many rows of neighbours as a vector holds.
#[inline(always)]
fn load_others<S: Simd, V: Rows<S>>(simd: S, rows: &[Others]) -> (Vector<V>, Vector<V>, V) {
    let first = &rows[0];
    let last = &rows[rows.len() - 1];
    (
        first.offset.load(simd).beside(last.offset.load(simd)),
        first.velocity.load(simd).beside(last.velocity.load(simd)),
        V::from_rows(load(simd, &first.radius), load(simd, &last.radius)),
    )
}

#[inline(always)]
fn avoid_others<S: Simd, V: Rows<S>>(
    simd: S,
    group: &Group,
    dt: f32,
    soft: &mut [Planes],
    approaches: &mut [Approach<S, V>; VECTORS_PER_PASS],
) {
    let velocity = group.velocity.load(simd).beside(group.velocity.load(simd));
    let radius = V::from_rows(load(simd, &group.radius), load(simd, &group.radius));
    let per_horizon = splat(simd, 1.0) / load(simd, &group.model[0]);
    let rates = [V::from_rows(per_horizon, per_horizon), V::splat(simd, 1.0 / dt)];
    let length = VECTORS_PER_PASS * V::ROWS;
    // Two short chains of dependent operations overlap better from row to row than one long one.
    for (others, planes) in group.others.chunks(length).zip(soft.chunks_mut(length)) {
        for (approach, rows) in approaches.iter_mut().zip(others.chunks(V::ROWS)) {
            let (offset, their_velocity, their_radius) = load_others(simd, rows);
            *approach = Approach::new(offset, velocity - their_velocity, radius + their_radius, rates);
        }
        for ((planes, approach), rows) in planes.chunks_mut(V::ROWS).zip(&*approaches).zip(others.chunks(V::ROWS)) {
            let (offset, _, their_radius) = load_others::<S, V>(simd, rows);
            let [first, last] = &approach.shared_equally(offset, radius + their_radius, velocity);
            planes[0] = *first;
            if let [_, second] = planes {
                *second = *last;
            }
        }
    }
    let fewest = u32x8::load_array_ref(simd, &group.neighbours.counts).reduce_min() as usize;
    for (row, planes) in soft.iter_mut().enumerate().skip(fewest) {
        let (normal, offset) = planes.load(simd);
        *planes = Planes::new(normal, offset, group.present(simd, row));
    }
}

#[cfg(test)]
mod tests;
