//! This module implements the collision-free speed model (Tordeux, Chraibi and Seyfried, 2016): neighbours bend the
//! heading, and the gap ahead sets the speed.

use super::per_agent::show_choice;
use super::{AgentView, Batch, Group, Model, ModelConfig, Scratch};
use crate::agents::AgentParams;
use crate::behavior::Factory;
use crate::explanation::Explanation;
use glam::Vec2;
use throng_core::draw::{Overlay, Primitive, theme};
use throng_core::input::{Attr, Spec, attributes};
use throng_core::spatial::lanes::*;

attributes! {
    struct CollisionFreeAttrs<'a> {
        agent_strength: f32 =
            Attr::number("agent_strength", "", "How strongly a neighbour bends the heading").or("8").at_least(0.0),
        agent_range: f32 = Attr::number("agent_range", "m", "How fast that fades").or("0.1").at_least(1e-4),
        wall_strength: f32 = Attr::number("wall_strength", "", "How strongly a wall does").or("5").at_least(0.0),
        wall_range: f32 = Attr::number("wall_range", "m", "How fast that fades").or("0.02").at_least(1e-4),
    }
}

pub(super) const COLLISION_FREE: Factory<dyn Model> = Factory {
    spec: Spec::typed(
        "CollisionFree",
        "collision_free",
        "First order: the gap ahead sets the speed",
        CollisionFreeAttrs::ATTRS,
    )
    .per_agent(&[Attr::number("time_gap", "s", "The time that it keeps to the one ahead").or("1").at_least(1e-3)]),
    read: |attrs, _| {
        let attrs = CollisionFreeAttrs::from(attrs);
        Some(Box::new(CollisionFree {
            agents: [attrs.agent_strength, attrs.agent_range],
            walls: [attrs.wall_strength, attrs.wall_range],
        }))
    },
};

/// Each field holds the strength and the range of a repulsion.
struct CollisionFree {
    agents: [f32; 2],
    walls: [f32; 2],
}

/// Returns each lane's gap to the nearest body that it would meet along its heading.
#[inline(always)]
pub(super) fn gap_ahead<S: Simd>(simd: S, group: &Group, heading: Wide<S>) -> f32x8<S> {
    let mut gap = splat(simd, f32::MAX);
    for (row, other) in group.others.iter().enumerate() {
        let offset = other.offset.load(simd);
        let reach = load(simd, &group.radius) + load(simd, &other.radius);
        let ahead =
            group.present(simd, row) & heading.dot(offset).simd_ge(0.0) & heading.cross(offset).abs().simd_le(reach);
        gap = ahead.select(gap.min(offset.length() - reach), gap);
    }
    gap
}

pub(super) fn show_gap(me: AgentView, heading: Vec2, gap: f32, out: &mut Explanation) {
    let side = heading.perp() * me.radius();
    let length = heading * (gap.clamp(0.0, 3.0) + me.radius());
    let corridor = [side, -side, length - side, length + side].map(|corner| out.at(corner));
    out.layer(Overlay::Model).color(theme::PERMITTED.with_alpha(0.25)).begin(Primitive::Quads).vertices(corridor);
    let text = if gap < f32::MAX { format!("{gap:.2} m") } else { "open".into() };
    out.note("Gap ahead", text, "Along the green corridor");
}

impl CollisionFree {
    /// Returns each lane's heading, and the gap ahead along it.
    #[inline(always)]
    fn look<S: Simd>(&self, simd: S, batch: &Batch, group: &Group) -> (Wide<S>, f32x8<S>) {
        let mut sum = group.direction;
        let radius = load(simd, &group.radius);
        if !group.near_walls.is_empty() {
            for lane in 0..group.len {
                for wall in group.walls(lane).iter().filter(|wall| wall.is_closest()) {
                    let push =
                        self.walls[0] * bounded_exp((group.radius[lane] - wall.nearest.length()) / self.walls[1]);
                    sum.set(lane, sum.get(lane) + wall.away() * push);
                }
            }
        }
        let mut sum = sum.load(simd);
        for (row, other) in group.others.iter().enumerate() {
            let offset = other.offset.load(simd);
            let distance = offset.length();
            let push = exp((radius + load(simd, &other.radius) - distance) * (1.0 / self.agents[1])) * self.agents[0];
            let mut push = offset * (push / distance);
            let is_still = other.velocity.load(simd).length_squared().simd_eq(0.0) & group.present(simd, row);
            if is_still.any_true() {
                // Those who mean to stand only turn an agent aside. If they also drove it back, two of them would close
                // a gap of more than a metre.
                let wish = group.direction.load(simd);
                let stands = is_still & batch.neighbour_intents(simd, group, row).speed.simd_eq(0.0);
                push = (push - wish * push.dot(wish).max(splat(simd, 0.0))).when(stands, push);
            }
            sum = (sum - push).when(group.present(simd, row), sum);
        }
        let heading = sum.unit_or(group.facing.load(simd));
        (heading, gap_ahead(simd, group, heading))
    }

    #[inline(always)]
    fn advance_all<S: Simd>(&self, simd: S, batch: &Batch, chosen: &mut [Pairs]) {
        for (group, chosen) in batch.groups.iter().zip(chosen) {
            let (heading, gap) = self.look(simd, batch, group);
            *chosen = (heading
                * (gap.max(splat(simd, 0.0)) / load(simd, &group.model[0])).min(load(simd, &group.speed)))
            .store();
        }
    }
}

impl Model for CollisionFree {
    fn advance(&self, batch: &Batch, _: &mut Scratch, chosen: &mut [Pairs]) {
        dispatch!(batch.level, simd => self.advance_all(simd, batch, chosen));
    }

    /// Limits the step, because the proof that agents cannot collide holds only up to about 0.09 s at walking speed.
    fn config(&self) -> ModelConfig {
        ModelConfig { largest_step: 0.05, ..ModelConfig::FIRST_ORDER }
    }

    fn wall_range(&self, params: &AgentParams) -> f32 {
        params.radius + 16.0 * self.walls[1]
    }

    fn explain(&self, batch: &Batch, out: &mut Explanation) {
        let me = batch.first();
        let mut chosen = [Pairs::default()];
        let (heading, gap) = dispatch!(batch.level, simd => {
            let (heading, gap) = self.look(simd, batch, me.group);
            (heading.store().get(0), gap.to_array()[0])
        });
        show_gap(me, heading, gap, out);
        self.advance(batch, &mut Scratch::default(), &mut chosen);
        show_choice(chosen[0].get(0), out);
    }
}

#[cfg(test)]
mod tests {
    use crate::models::probe::probe;
    use crate::tests::assert_near;

    #[test]
    fn single_file_walks_at_its_gap_over_the_time_gap() {
        for (spacing, speed) in [(1.0, 0.6), (1.6, 1.2), (2.4, 1.2)] {
            let file = [0.0, -spacing, spacing]
                .into_iter()
                .fold(probe("collision_free", "", ""), |probe, x| probe.walker((x, 0.), (1.2, 0.)));
            assert_near(file.answer(), (speed, 0.0), 1e-5);
        }
    }
}
