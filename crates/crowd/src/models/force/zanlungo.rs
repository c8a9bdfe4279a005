//! This module implements social forces between the places where agents will be at one shared time of interaction
//! (Zanlungo, Ikeda and Kanda, 2011), in the form that Menge gives them.

use super::*;
use crate::behavior::Factory;
use crate::explanation::Explanation;
use crate::models::contact::{time_to_wall, times_to_discs};
use glam::Vec2;
use throng_core::input::{Attr, Spec, attributes};

attributes! {
    struct ZanlungoAttrs<'a> {
        agent_scale: f32 = Attr::number("agent_scale", "kg", "Repulsion of an agent").or("2000").at_least(0.0),
        obstacle_scale: f32 = Attr::number("obstacle_scale", "kg", "Repulsion of a wall").or("2000").at_least(0.0),
        force_distance: f32 = Attr::number("force_distance", "m", "How fast repulsion fades").or("0.08").at_least(1e-4),
        reaction_time: f32 = REACTION_TIME,
        hard_contact: bool = HARD_CONTACT,
    }
}

pub(in crate::models) const ZANLUNGO: Factory<dyn Model> = Factory {
    spec: Spec::typed("Zanlungo", "zanlungo", "Social forces between predicted positions", ZanlungoAttrs::ATTRS)
        .per_agent(&[MASS])
        .own_defaults(&[
            ("agent_scale", "120"),
            ("obstacle_scale", "80"),
            ("force_distance", "0.15"),
            ("hard_contact", "1"),
        ]),
    read: |attrs, _| {
        let attrs = ZanlungoAttrs::from(attrs);
        let ZanlungoAttrs { agent_scale, obstacle_scale: wall_scale, force_distance: range, reaction_time, .. } = attrs;
        Some(Box::new(Forces(
            Zanlungo { agent_scale, wall_scale, range, reaction_time },
            limited(attrs.hard_contact, 0.01),
        )))
    },
};

/// Under hard contact, a body leaves an overlap at up to this multiple of its depth per second.
const PARTING_RATE: f32 = 3.0;

struct Zanlungo {
    agent_scale: f32,
    wall_scale: f32,
    range: f32,
    reaction_time: f32,
}

/// This holds each lane's time of interaction, in seconds.
#[derive(Default)]
struct Times(Floats);

/// Returns the relative velocity, after moving that of the agent with higher priority towards its preferred velocity.
#[inline(always)]
fn anticipated<S: Simd>(simd: S, batch: &Batch, group: &Group, row: usize, pair: &Pair<S>) -> Wide<S> {
    let mut relative = pair.relative.store();
    for (me, right) in batch.rights_of_way(group, row) {
        let change = if right > 0.0 {
            me.wish() - me.velocity()
        } else {
            group.others[row].velocity.get(me.lane) - me.intent_of(row).velocity()
        };
        relative.set(me.lane, relative.get(me.lane) + change * right.abs().sqrt());
    }
    relative.load(simd)
}

/// Returns the largest acceleration that a neighbour may cause. On contact the model's force would reverse the relative
/// velocity within one step and add to it, which Menge hides with `max_accel`. Under hard contact each of the two
/// instead takes away half of that velocity, and parts from an overlap gently.
#[inline(always)]
fn most_in_contact<S: Simd>(batch: &Batch, pair: &Pair<S>, relative: Wide<S>) -> f32x8<S> {
    let simd = pair.reach.simd;
    if batch.config.limit != Limit::UnlessTouching {
        return splat(simd, f32::INFINITY);
    }
    let closing = relative.dot(pair.towards).max(splat(simd, 0.0));
    let overlap = (pair.reach - pair.distance).max(splat(simd, 0.0));
    (closing * 0.5 + overlap * PARTING_RATE) * (1.0 / batch.dt)
}

impl Force for Zanlungo {
    type Work = Times;

    #[inline(always)]
    fn accelerate<S: Simd>(
        &self,
        simd: S,
        batch: &Batch,
        group: &Group,
        Times(times): &mut Times,
        sum: &mut Sum<S>,
    ) -> Wide<S> {
        sum.add_driving_force(simd, group, self.reaction_time);
        let mut contact = splat(simd, f32::INFINITY);
        let mut approach = splat(simd, f32::INFINITY);
        for row in 0..group.others.len() {
            let pair = Pair::new(simd, group, row);
            let relative = anticipated(simd, batch, group, row, &pair);
            let nearing = pair.present & pair.offset.dot(relative).simd_gt(0.0);
            contact = pair.present.select(contact.min(times_to_discs(pair.offset, relative, pair.reach).0), contact);
            approach = nearing.select(approach.min(pair.offset.dot(relative) / relative.length_squared()), approach);
        }
        *times = contact.simd_lt(f32::INFINITY).select(contact, approach).to_array();
        for me in (0..group.len).map(|lane| AgentView { batch, group, lane }) {
            let walls = me.walls().iter().map(|wall| time_to_wall(wall, me.velocity(), me.radius()));
            times[me.lane] = walls.fold(times[me.lane], f32::min).max(batch.dt);
        }

        let time = load(simd, times);
        let mass = load(simd, &group.model[0]);
        for row in 0..group.others.len() {
            let pair = Pair::new(simd, group, row);
            let relative = anticipated(simd, batch, group, row, &pair);
            let apart = relative * time - pair.offset;
            let mut away = apart.unit_or(-pair.towards.perp()).store();
            let mut shares = [1.0; LANES];
            for (me, right) in batch.rights_of_way(group, row) {
                shares[me.lane] = 1.0 - right.signum() * right.abs().sqrt();
                if right < 0.0 && away.get(me.lane).dot(me.intent_of(row).velocity()) >= 0.0 {
                    away.set(me.lane, sidestep(me, row, away.get(me.lane), right.abs().sqrt()));
                }
            }
            let size =
                exp((pair.reach - apart.length()) * (1.0 / self.range)) * relative.length() * load(simd, &shares)
                    / (time * mass);
            let size = (size * self.agent_scale).min(most_in_contact(batch, &pair, relative));
            // Neighbours that will have passed by the time of interaction are dropped.
            // Rounding must not drop the one that sets that time.
            let nearing = (pair.offset.dot(relative) * 1.001).simd_ge(relative.length_squared() * time)
                | (pair.distance.simd_lt(pair.reach) & pair.offset.dot(relative).simd_gt(0.0));
            sum.add(Cause::Agent(row), away.load(simd) * size, pair.present & nearing & time.simd_lt(f32::INFINITY));
        }
        sum.walls(batch, group, |me, wall| match times[me.lane] {
            f32::INFINITY => Vec2::ZERO,
            time => {
                let apart = me.velocity() * time - wall.nearest_to(me.velocity() * time);
                let size = self.wall_scale * me.velocity().length() / time
                    * bounded_exp((me.radius() - apart.length()) / self.range);
                let is_hard = batch.config.limit == Limit::UnlessTouching;
                let overlap = (me.radius() - wall.nearest.length()).max(0.0);
                let change = (overlap * PARTING_RATE - me.velocity().dot(wall.away())).max(0.0);
                let most = if is_hard { change / batch.dt } else { f32::INFINITY };
                apart.normalize_or(wall.away()) * (size / me.value(0)).min(most)
            }
        });
        sum.total()
    }

    fn explain(&self, me: AgentView, Times(times): &Times, out: &mut Explanation) {
        if !times[0].is_finite() {
            return out.note("Interaction", "none ahead", "Nothing is coming nearer");
        }
        out.note("Interaction", format!("in {:.2} s", times[0]), "The circles show where everyone will be then");
        let others =
            me.others().map(|other| (other.offset + other.velocity * times[0], other.radius, theme::FORBIDDEN));
        for (offset, radius, color) in others.chain([(me.velocity() * times[0], me.radius(), theme::SELECTED)]) {
            let centre = out.at(offset);
            out.layer(Overlay::Model).color(color.with_alpha(0.6)).circle(centre, radius.into());
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::models::probe::probe;
    use crate::tests::assert_near;

    #[test]
    fn head_on_the_force_does_not_depend_on_its_range() {
        for tag in ["<Zanlungo/>", "<Zanlungo force_distance='0.5'/>"] {
            assert_near(
                probe("zanlungo", tag, "").walker((0., 0.), (1.34, 0.)).walker((4., 0.), (-1.34, 0.)).answer() * 80.0,
                (-3990.0, 0.0),
                1.0,
            );
        }
    }
}
