//! This module implements pedestrian velocity obstacles (Curtis and Manocha, 2012): ORCA with a speed that falls with
//! density, right of way, and a bias towards turning or slowing.

use super::orca::{self, Encounter, Orca, Plane, Planes, Problem, Work, overlay};
use super::{Batch, Group, Model, Scratch};
use crate::agents::{AgentParams, Intent};
use crate::behavior::{Factory, Steering, Stride, VelModifier};
use crate::explanation::Explanation;
use glam::Vec2;
use throng_core::draw::{Overlay, theme};
use throng_core::input::{Attr, Spec};
use throng_core::spatial::lanes::*;

pub(super) const PEDVO: Factory<dyn Model> = Factory {
    spec: Spec::typed("PedVO", "pedvo", "ORCA with density-dependent speed, right of way and a turning bias", &[])
        .per_agent(&[
            orca::TAU,
            orca::WALL_TAU,
            Attr::number("turningBias", "", "Above 1 it would rather swerve, below 1 rather slow down")
                .or("1")
                .within(0.01, 100.0),
            Attr::number("factor", "", "Stride factor: how speed grows with the space ahead").or("1.57").at_least(0.0),
            Attr::number("buffer", "", "Stride buffer: the spare space wanted, as a share of a stride")
                .or("0.9")
                .at_least(0.0),
            Attr::flag("density_aware", "Whether it slows down in a crowd").or("1"),
        ]),
    read: |_, _| Some(Box::new(PedVo)),
};
const BIAS: usize = 2;

/// Right of way moves a velocity towards the preferred one by at most this many metres per second.
const MOST_ASSUMED: f32 = 0.1;
/// The speed limit is an ellipse in the stretched space, and is approximated by at most this many tangents.
const MOST_CUTS: usize = 12;

struct PedVo;

impl Model for PedVo {
    fn advance(&self, batch: &Batch, scratch: &mut Scratch, chosen: &mut [Pairs]) {
        let work = scratch.get::<Work>();
        advance(batch, work, chosen);
    }

    fn wall_range(&self, params: &AgentParams) -> f32 {
        Orca.wall_range(params)
    }

    fn modifier(&self) -> Option<&dyn VelModifier> {
        Some(self)
    }

    fn explain(&self, batch: &Batch, out: &mut Explanation) {
        let group = &batch.groups[0];
        let mut problem = Problem::default();
        let mut chosen = [Pairs::default()];
        self.advance(batch, &mut Scratch::default(), &mut chosen);
        dispatch!(batch.level, simd => constrain(simd, batch, group, &mut problem));
        overlay::draw(batch, &problem, chosen[0].get(0), out);
        let count = group.neighbours.counts[0] as isize;
        if let Some(stretch) = Stretch::of(group, 0).filter(|_| count > 0) {
            let plane = stretch.plane(problem.soft[out.picked(count as usize)].get(0));
            overlay::chord(plane, problem.limit[0], "stretched", theme::VELOCITY, true, Overlay::Pair, out);
            let tip = out.at(stretch.scale(chosen[0].get(0), 1.0 / stretch.bias));
            out.layer(Overlay::Pair).color(theme::OWN_GOAL).dot(tip, 7.0);
        }
    }
}

impl VelModifier for PedVo {
    fn adapt(&self, steering: &mut Steering, intent: Intent) -> Intent {
        let [.., factor, buffer, density_aware] = steering.agent.params().model.map(f64::from);
        let stride = Stride { factor, buffer, sigma_agent: 1.5, sigma_wall: 0.75 };
        if density_aware == 0.0 { intent } else { stride.limit(steering, intent) }
    }
}

fn advance(batch: &Batch, work: &mut Work, chosen: &mut [Pairs]) {
    let (problems, solver) = work.problems_for(batch.groups.len());
    for (group, problem) in batch.groups.iter().zip(&mut *problems) {
        dispatch!(batch.level, simd => constrain(simd, batch, group, problem));
        // The preferred velocity lies along the axis that is not stretched.
        for (lane, stretch) in Stretch::of_lanes(group) {
            problem
                .hard
                .iter_mut()
                .chain(&mut problem.soft)
                .for_each(|row| row.set(lane, stretch.plane(row.get(lane))));
            problem.limit[lane] /= stretch.bias.min(1.0);
        }
    }
    solver.solve(batch.level, problems, chosen);
    for (index, (group, problem)) in batch.groups.iter().zip(problems).enumerate() {
        for attempt in 0..MOST_CUTS {
            if attempt > 0 {
                solver.solve(batch.level, std::slice::from_ref(problem), &mut chosen[index..=index]);
            }
            let mut cuts = None;
            for (lane, stretch) in Stretch::of_lanes(group) {
                let velocity = stretch.scale(chosen[index].get(lane), stretch.bias);
                let limit = group.max_speed[lane];
                chosen[index].set(lane, velocity);
                if velocity.length() > limit * 1.001 + 1e-6 {
                    cuts.get_or_insert(Planes::OPEN)
                        .set(lane, stretch.plane(Plane { normal: -velocity.normalize(), offset: -limit }));
                }
            }
            let Some(cuts) = cuts else { break };
            problem.hard.push(cuts);
        }
    }
}

/// Builds ORCA's constraints, and recomputes those between agents of unequal priority.
#[inline(always)]
fn constrain<S: Simd>(simd: S, batch: &Batch, group: &Group, problem: &mut Problem) {
    orca::constrain(simd, group, batch.dt, problem);
    let rates = [splat(simd, 1.0) / load(simd, &group.model[0]), splat(simd, 1.0 / batch.dt)];
    for (row, other) in group.others.iter().enumerate() {
        let mut own = group.velocity;
        let mut others = other.velocity;
        let mut shares = [0.5; LANES];
        for (me, right) in batch.rights_of_way(group, row) {
            let (superior, velocities) =
                if right > 0.0 { (me.agent(), &mut own) } else { (me.neighbour(row), &mut others) };
            let wish = (batch.intent(superior).velocity() - velocities.get(me.lane)) * right.abs();
            velocities.set(me.lane, velocities.get(me.lane) + wish.clamp_length_max(MOST_ASSUMED));
            shares[me.lane] = (1.0 - right) / 2.0;
        }
        if shares != [0.5; LANES] {
            let offset = other.offset.load(simd);
            let own = own.load(simd);
            let reach = load(simd, &group.radius) + load(simd, &other.radius);
            let encounter = Encounter::new(offset, own - others.load(simd), reach, rates);
            let closing = !encounter.overlapping & (encounter.normal.dot(offset) * encounter.depth).simd_gt(0.0);
            let share = closing.select(splat(simd, 0.5), load(simd, &shares));
            problem.soft[row] = encounter.planes(own, share, group.present(simd, row));
        }
    }
}

/// A stretch maps velocities into the space in which their sideways part is divided by the turning bias.
#[derive(Clone, Copy)]
struct Stretch {
    across: Vec2,
    bias: f32,
}

impl Stretch {
    fn of_lanes(group: &Group) -> impl Iterator<Item = (usize, Self)> {
        (0..LANES).filter_map(|lane| Some((lane, Self::of(group, lane)?)))
    }

    fn of(group: &Group, lane: usize) -> Option<Self> {
        let bias = group.model[BIAS][lane];
        (bias != 1.0 && group.speed[lane] > 1e-4).then(|| Self { across: group.direction.get(lane).perp(), bias })
    }

    fn scale(self, vector: Vec2, factor: f32) -> Vec2 {
        vector + self.across * (vector.dot(self.across) * (factor - 1.0))
    }

    fn plane(self, plane: Plane) -> Plane {
        let normal = self.scale(plane.normal, self.bias);
        match normal.length() {
            0.0 => plane,
            length => Plane { normal: normal / length, offset: plane.offset / length },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::vec2;

    #[test]
    fn a_turning_bias_trades_slowing_for_swerving() {
        let plane = Plane { normal: -Vec2::ONE.normalize(), offset: -0.5 / 2f32.sqrt() };
        for (bias, expected) in [(1.0, vec2(0.75, -0.25)), (2.0, vec2(0.9, -0.4))] {
            let stretch = Stretch { across: Vec2::Y, bias };
            let Plane { normal, offset } = stretch.plane(plane);
            let nearest = Vec2::X + normal * (offset - normal.x);
            assert!(stretch.scale(nearest, bias).abs_diff_eq(expected, 1e-5));
        }
    }
}
