//! This module implements the generalised centrifugal force between ellipses that lengthen with speed (Chraibi,
//! Seyfried and Schadschneider, 2010). The weighting by bearing is Menge's.

use super::*;
use crate::behavior::Factory;
use crate::explanation::Explanation;
use crate::models::SensedAgent;
use glam::Vec2;
use throng_core::input::{Attr, Spec, attributes};

attributes! {
    struct GcfAttrs<'a> {
        reaction_time: f32 = REACTION_TIME,
        agent_force_strength: f32 =
            Attr::number("agent_force_strength", "", "Repulsion, as a share of the preferred speed")
                .or("0.3")
                .at_least(0.0),
        max_agent_dist: f32 =
            Attr::number("max_agent_dist", "m", "The gap at which repulsion ends").or("2").at_least(1e-2),
        max_agent_force: f32 =
            Attr::number("max_agent_force", "1/m", "A third of the response at contact").or("3").at_least(1e-2),
        agent_interp_width: f32 =
            Attr::number("agent_interp_width", "m", "The width over which both ends are smoothed")
                .or("0.12")
                .at_least(0.0),
        side_bias: f32 =
            Attr::number("side_bias", "", "The share of an oncoming agent's repulsion that also acts to the right")
                .or("0")
                .within(-10.0, 10.0),
        speed_color: bool = Attr::flag("speed_color", "Whether the viewer starts by colouring agents by speed").or("0"),
        _nu_agent: () = Attr::ignored("nu_agent"),
        hard_contact: bool = HARD_CONTACT,
    }
}

pub(in crate::models) const GCF: Factory<dyn Model> = Factory {
    spec: Spec::typed("GCF", "gcf", "Centrifugal forces between ellipses that lengthen with speed", GcfAttrs::ATTRS)
        .per_agent(&[
            Attr::number("stand_depth", "m", "Half the body's depth at rest")
                .or("0.18")
                .at_least(1e-3)
                .alias("facing_min"),
            Attr::number("move_scale", "s", "Its growth with speed").or("0.53").at_least(0.0).alias("facing_rate"),
            Attr::number("slow_width", "m", "Half the body's width at rest")
                .or("0.25")
                .at_least(1e-3)
                .alias("perp_max"),
            Attr::number("sway_change", "m", "How much narrower it is at walking speed")
                .or("0.05")
                .at_least(0.0)
                .alias("perp_growth"),
        ])
        .own_defaults(&[
            ("max_agent_force", "10"),
            ("agent_interp_width", "0.05"),
            ("hard_contact", "1"),
            ("side_bias", "1"),
        ]),
    read: |attrs, _| {
        let attrs = GcfAttrs::from(attrs);
        let GcfAttrs {
            reaction_time,
            agent_force_strength: strength,
            max_agent_dist: range,
            max_agent_force: most,
            agent_interp_width: width,
            ..
        } = attrs;
        // With a narrower width, the response would have to fall towards contact.
        let width = if width < 1.0 / (3.0 * most) { 0.5 / most } else { width }.min(range / 2.0);
        let config = ModelConfig { coloured_by_speed: attrs.speed_color, ..limited(attrs.hard_contact, 0.01) };
        Some(Box::new(Forces(
            Gcf { reaction_time, strength, range, peak: 3.0 * most, width, side_bias: attrs.side_bias },
            config,
        )))
    },
};

#[derive(Clone, Copy)]
struct Gcf {
    reaction_time: f32,
    strength: f32,
    range: f32,
    peak: f32,
    width: f32,
    side_bias: f32,
}

fn semi_axes(values: &[f32], speed: f32) -> Vec2 {
    Vec2::new(values[0] + values[1] * speed, (values[2] - values[3] * (speed / 1.3).min(1.0)).max(1e-3))
}

/// Returns the coefficients of the squared support function of an ellipse, for the normal `towards + t·perp(towards)`.
#[inline(always)]
fn support<S: Simd>(towards: Wide<S>, facing: Wide<S>, axes: Wide<S>) -> [f32x8<S>; 3] {
    let cos = towards.dot(facing);
    let sin = towards.cross(facing);
    let deep = axes.x * axes.x;
    let wide = axes.y * axes.y;
    [deep * cos * cos + wide * sin * sin, (deep - wide) * cos * sin, deep * sin * sin + wide * cos * cos]
}

/// Returns the distance at which two ellipses touch, which is the least sum of their supports over t.
/// That sum is convex, and reweighting converges on its minimum from above.
#[inline(always)]
fn contact_distance<S: Simd>([a, b, c]: [f32x8<S>; 3], [d, e, f]: [f32x8<S>; 3]) -> f32x8<S> {
    let mut own = a.sqrt();
    let mut other = d.sqrt();
    for _ in 0..4 {
        let t = -(b * other + e * own) / (c * other + f * own);
        own = (a + t * (b * 2.0 + c * t)).sqrt();
        other = (d + t * (e * 2.0 + f * t)).sqrt();
    }
    own + other
}

impl Gcf {
    /// Returns the reciprocal of the gap, joined by cubics to its peak at contact and to zero at its range.
    #[inline(always)]
    fn response<S: Simd>(&self, gap: f32x8<S>) -> f32x8<S> {
        let Self { range, peak, width, .. } = *self;
        let one = splat(gap.simd, 1.0);
        let gap = gap.max(splat(gap.simd, 0.0)).min(splat(gap.simd, range));
        let near = gap * (1.0 / width);
        let far = (-gap + range) * (1.0 / width);
        let outer = range - width;
        let rise = near * near * ((near * -2.0 + 3.0) * (1.0 / width - peak) - (near - 1.0) * (1.0 / width)) + peak;
        let fade = far * far * ((far * -2.0 + 3.0) * (1.0 / outer) + (far - 1.0) * (width / (outer * outer)));
        near.simd_lt(1.0).select(rise, far.simd_lt(1.0).select(fade, one / gap))
    }
}

impl Force for Gcf {
    type Work = ();

    #[inline(always)]
    fn accelerate<S: Simd>(&self, simd: S, batch: &Batch, group: &Group, _: &mut (), sum: &mut Sum<S>) -> Wide<S> {
        sum.add_driving_force(simd, group, self.reaction_time);
        let facing = group.facing.load(simd);
        let wish = group.direction.load(simd);
        let zero = splat(simd, 0.0);
        let mut axes = Pairs::default();
        (0..LANES).for_each(|lane| {
            axes.set(lane, semi_axes(&batch.agent(group, lane).params().model, group.velocity.get(lane).length()))
        });
        for row in 0..group.others.len() {
            let pair = Pair::new(simd, group, row);
            let mut its_facing = Pairs::default();
            let mut its_axes = Pairs::default();
            for lane in set_lanes(pair.present) {
                let other = batch.neighbour(group, row, lane);
                its_facing.set(lane, other.motion().facing);
                its_axes.set(lane, semi_axes(&other.params().model, group.others[row].velocity.get(lane).length()));
            }
            let touching = contact_distance(
                support(pair.towards, facing, axes.load(simd)),
                support(pair.towards, its_facing.load(simd), its_axes.load(simd)),
            );
            let urgency =
                load(simd, &group.speed) * self.strength + pair.relative.dot(pair.towards).max(splat(simd, 0.0));
            let size =
                (facing.dot(pair.towards) * 0.45 + 0.55) * self.response(pair.distance - touching) * urgency * urgency;
            // A force along the line of centres gives two who meet head-on no reason to step aside.
            let opposition = (-wish.dot(its_facing.load(simd))).max(zero) * wish.dot(pair.towards).max(zero);
            let away = -pair.towards - wish.perp() * (opposition * self.side_bias);
            sum.add(Cause::Agent(row), away * size, pair.present);
        }
        sum.walls(batch, group, |me, wall| {
            let bearing = Vec2::new(me.facing().dot(-wall.away()), me.facing().perp_dot(wall.away()));
            let axes = axes.get(me.lane);
            let extent = (bearing * axes).length();
            let ignored = bearing.x < -0.5 || me.velocity().length() < 1e-4;
            if ignored {
                Vec2::ZERO
            } else {
                wall.away()
                    * me.speed()
                    * extent
                    * self.response(splat(simd, wall.nearest.length() - extent)).to_array()[0]
            }
        });
        sum.total()
    }

    fn semi_axes(&self, agent: SensedAgent) -> Vec2 {
        semi_axes(&agent.params().model, agent.motion().velocity.length())
    }

    /// Plots the response against the gap, beside the agent.
    fn explain(&self, me: AgentView, _: &(), out: &mut Explanation) {
        let point = |step: u8| {
            let gap = self.range * f32::from(step) / 64.0;
            let response = dispatch!(me.batch.level, simd => self.response(splat(simd, gap)).to_array()[0]);
            out.at(Vec2::new(gap, 1.5 * response / self.peak) + Vec2::new(1.0, -2.5))
        };
        let curve: Vec<_> = (0..=64).map(point).collect();
        let corner = out.at(Vec2::new(1.0, -2.5));
        let canvas = out.layer(Overlay::Pair);
        canvas.begin(throng_core::draw::Primitive::LineLoop).vertices(curve).vertex(corner);
        canvas.write_aligned_text(
            "response by gap",
            corner,
            throng_core::draw::Align::Left,
            throng_core::draw::Anchor::Top,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::probe::probe;
    use crate::tests::assert_near;

    #[test]
    fn the_force_is_the_published_one() {
        let at_rest = probe("gcf", "<GCF/>", "").agent((0., 0.), (0., 0.), (1.34, 0.)).walker((1.36, 0.), (0., 0.));
        assert_near(at_rest.answer(), (2.68 - 0.1616, 0.0), 1e-3);
        let head_on = probe("gcf", "<GCF/>", "").agent((0., 0.), (1., 0.), (1.34, 0.)).walker((1.92, 0.), (-1., 0.));
        assert_near(head_on.answer(), (0.68 - 11.54, 0.0), 5e-3);
    }

    #[test]
    fn parallel_ellipses_touch_at_twice_their_radius_along_the_line() {
        let bearing = Vec2::from_angle(0.6);
        let axes = Vec2::new(0.9, 0.2);
        let found = dispatch!(Level::new(), simd => {
            let wide = |vector: Vec2| Wide { x: splat(simd, vector.x), y: splat(simd, vector.y) };
            let own = support(wide(bearing), wide(Vec2::X), wide(axes));
            contact_distance(own, own).to_array()[0]
        });
        assert!((found - 2.0 / (bearing / axes).length()).abs() < 1e-4);
    }
}
