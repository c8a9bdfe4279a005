//! This module implements the anticipation velocity model (Xu, Chraibi and Seyfried, 2021): an agent turns away from
//! where its neighbours will be, and the gap ahead sets its speed.

use super::collision_free::{gap_ahead, show_gap};
use super::per_agent::show_choice;
use super::{Batch, Group, Model, ModelConfig, Scratch, SensedAgent};
use crate::agents::AgentParams;
use crate::behavior::Factory;
use crate::explanation::Explanation;
use glam::Vec2;
use throng_core::input::{Attr, Spec, attributes};
use throng_core::spatial::lanes::*;

attributes! {
    struct AnticipationAttrs<'a> {
        agent_strength: f32 =
            Attr::number("agent_strength", "", "How strongly a neighbour bends the heading").or("8").at_least(0.0),
        agent_range: f32 = Attr::number("agent_range", "m", "How fast that fades").or("0.1").at_least(1e-4),
        wall_buffer: f32 =
            Attr::number("wall_buffer", "m", "The gap at which it turns along a wall").or("0.1").within(0.0, 100.0),
    }
}

pub(super) const ANTICIPATION: Factory<dyn Model> = Factory {
    spec: Spec::typed(
        "Anticipation",
        "anticipation",
        "First order: it turns from where others will be, and the gap ahead sets the speed",
        AnticipationAttrs::ATTRS,
    )
    .per_agent(&[
        Attr::number("time_gap", "s", "The time that it keeps to the one ahead").or("1.06").at_least(1e-3),
        Attr::number("anticipation_time", "s", "How far ahead it predicts its neighbours").or("1").at_least(0.0),
        Attr::number("reaction_time", "s", "How long a turn takes").or("0.3").at_least(1e-3),
    ]),
    read: |attrs, _| {
        let AnticipationAttrs { agent_strength: strength, agent_range: range, wall_buffer, .. } = attrs.into();
        Some(Box::new(Anticipation { strength, range, wall_buffer }))
    },
};

/// These are the positions of the attributes that each agent has for itself.
const TIME_GAP: usize = 0;
const ANTICIPATION_TIME: usize = 1;
const REACTION_TIME: usize = 2;
/// A heading that leads into a near wall is turned away from it by this much.
const WALL_REBOUND: f32 = 0.3;
/// An agent that cannot walk still turns. Its choice then has this speed in metres per second, to carry the heading.
const ON_THE_SPOT: f32 = 1e-6;

struct Anticipation {
    strength: f32,
    range: f32,
    wall_buffer: f32,
}

impl Anticipation {
    /// Returns the heading that each lane would take if it could turn at once.
    #[inline(always)]
    fn target_heading<S: Simd>(&self, simd: S, batch: &Batch, group: &Group) -> Wide<S> {
        let wish = group.direction.load(simd);
        let facing = group.facing.load(simd);
        let time = load(simd, &group.model[ANTICIPATION_TIME]);
        let mut leftwards = splat(simd, 0.0);
        for (row, other) in group.others.iter().enumerate() {
            let offset = other.offset.load(simd);
            let velocity = other.velocity.load(simd);
            let in_view = group.present(simd, row) & (facing.dot(offset).simd_ge(0.0) | wish.dot(offset).simd_ge(0.0));
            let mut its_facing = Pairs::default();
            for lane in set_lanes(in_view) {
                its_facing.set(lane, batch.neighbour(group, row, lane).motion().facing);
            }
            let distance = offset.length();
            let closing = (group.velocity.load(simd) - velocity).dot(offset) / distance;
            let gap = distance - load(simd, &group.radius) - load(simd, &other.radius) - closing * time;
            let opposition = wish.dot(its_facing.load(simd)) * -0.5 + 1.5;
            let push = exp(gap.max(splat(simd, 0.0)) * (-1.0 / self.range)) * opposition * self.strength;
            // Those who are exactly in line pass on the right.
            let will_be_left = wish.cross(offset + velocity * time).simd_ge(0.0);
            leftwards = in_view.select(leftwards + will_be_left.select(-push, push), leftwards);
        }
        (wish + wish.perp() * leftwards).unit_or(facing)
    }

    #[inline(always)]
    fn heading<S: Simd>(&self, simd: S, batch: &Batch, group: &Group) -> Wide<S> {
        let wish = group.direction.load(simd);
        let facing = group.facing.load(simd);
        let target = self.target_heading(simd, batch, group);
        let share = (splat(simd, batch.dt) / load(simd, &group.model[REACTION_TIME])).min(splat(simd, 1.0));
        let turned = (facing + (target - facing) * share).unit_or(target);
        let mut headings = target.when(facing.dot(wish).simd_lt(0.0), turned).store();
        for lane in 0..group.len {
            // A target that is nearer than a wall must stay within reach.
            let to_go = batch.intent(batch.agent(group, lane)).distance;
            let range = group.radius[lane] + self.wall_buffer.min(to_go);
            for wall in group.walls(lane).iter().filter(|wall| wall.is_closest() && wall.nearest.length() < range) {
                let inwards = -headings.get(lane).dot(wall.away());
                if inwards > 0.0 {
                    headings.set(lane, (headings.get(lane) + wall.away() * (inwards + WALL_REBOUND)).normalize());
                }
            }
        }
        headings.load(simd)
    }

    #[inline(always)]
    fn advance_all<S: Simd>(&self, simd: S, batch: &Batch, chosen: &mut [Pairs]) {
        for (group, chosen) in batch.groups.iter().zip(chosen) {
            let heading = self.heading(simd, batch, group);
            let speed = gap_ahead(simd, group, heading) / load(simd, &group.model[TIME_GAP]);
            *chosen = (heading * speed.max(splat(simd, ON_THE_SPOT)).min(load(simd, &group.speed))).store();
        }
    }
}

impl Model for Anticipation {
    fn advance(&self, batch: &Batch, _: &mut Scratch, chosen: &mut [Pairs]) {
        dispatch!(batch.level, simd => self.advance_all(simd, batch, chosen));
    }

    fn config(&self) -> ModelConfig {
        ModelConfig { largest_step: 0.05, has_kinematics: true, ..ModelConfig::FIRST_ORDER }
    }

    fn wall_range(&self, params: &AgentParams) -> f32 {
        params.radius + self.wall_buffer
    }

    /// Keeps the heading as the facing, from which the next turn starts.
    fn apply_kinematics(&self, agent: SensedAgent, wanted: Vec2, _: f32) -> (Vec2, Vec2) {
        let velocity = if wanted.length() > 2.0 * ON_THE_SPOT { wanted } else { Vec2::ZERO };
        (velocity, wanted.normalize_or(agent.motion().facing))
    }

    fn explain(&self, batch: &Batch, out: &mut Explanation) {
        let me = batch.first();
        let (heading, gap) = dispatch!(batch.level, simd => {
            let heading = self.heading(simd, batch, me.group);
            (heading.store().get(0), gap_ahead(simd, me.group, heading).to_array()[0])
        });
        show_gap(me, heading, gap, out);
        let mut chosen = [Pairs::default()];
        self.advance(batch, &mut Scratch::default(), &mut chosen);
        show_choice(chosen[0].get(0), out);
    }
}

#[cfg(test)]
mod tests {
    use crate::models::probe::probe;
    use crate::tests::assert_near;

    #[test]
    fn it_turns_from_someone_who_is_still_far_off() {
        let at_once = probe("anticipation", "", "<Anticipation reaction_time='0.001'/>");
        let velocity = at_once.walker((0., 0.), (1.2, 0.)).walker((2.9, 0.), (-1.2, 0.)).answer();
        assert!((velocity.to_angle().to_degrees() + 80.4).abs() < 0.1, "{velocity}");
    }

    #[test]
    fn single_file_walks_at_its_gap_over_the_time_gap() {
        let file = probe("anticipation", "<Anticipation agent_strength='0'/>", "");
        assert_near(file.walker((0., 0.), (1.2, 0.)).walker((1.46, 0.), (1.2, 0.)).answer(), (1.0, 0.0), 1e-5);
    }
}
