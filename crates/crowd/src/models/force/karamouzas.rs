//! This module implements predictive evasion of the soonest collisions (Karamouzas, Heil, van Beek and Overmars, 2009).

use super::*;
use crate::agents::AgentParams;
use crate::behavior::Factory;
use crate::models::contact::times_to_discs;
use glam::Vec2;
use throng_core::input::{Attr, Spec, attributes};
use throng_core::sim::Stream;

attributes! {
    struct KaramouzasAttrs<'a> {
        reaction_time: f32 = REACTION_TIME.or("0.4"),
        wall_distance: f32 =
            Attr::number("wall_distance", "m", "The gap at which walls start to repel").or("2").at_least(0.0),
        wall_steepness: f32 = Attr::number("wall_steepness", "", "The exponent of the gap in the wall's repulsion").or("2").within(0.0, 10.0),
        fov: f64 = Attr::number("fov", "°", "Whole width of its view").or("200").within(0.0, 360.0),
        colliding_count: u32 = Attr::whole("colliding_count", "How many collisions it evades").or("5"),
        d_min: f32 = Attr::number("d_min", "m", "Evasion grows when the predicted collision is nearer than this").or("1").at_least(0.0),
        d_mid: f32 = Attr::number("d_mid", "m", "Evasion fades when the predicted collision is further than this").or("8").at_least(0.0),
        d_max: f32 = Attr::number("d_max", "m", "Evasion is zero when the predicted collision is further than this").or("10").at_least(0.0),
        agent_force: f32 = Attr::number("agent_force", "m/s²", "Evasion between d_min and d_mid").or("3").at_least(0.0),
        _orient_weight: () = Attr::number("orient_weight", "", "Has no effect, in Menge either").or("0.8"),
        _weight_factor: () = Attr::ignored("weight_factor"),
        hard_contact: bool = HARD_CONTACT,
    }
}

pub(in crate::models) const KARAMOUZAS: Factory<dyn Model> = Factory {
    spec: Spec::typed(
        "Karamouzas",
        "karamouzas",
        "Evades the few soonest predicted collisions",
        KaramouzasAttrs::ATTRS,
    )
    .per_agent(&[
        Attr::number("personal_space", "m", "Others' bodies are kept this far from its centre").or("1").at_least(0.0),
        Attr::number("anticipation", "s", "Later collisions are ignored").or("3").at_least(0.0),
    ])
    // The defaults above are Menge's. These replace them, except in a Menge project that has this tag.
    .own_defaults(&[("wall_distance", "0.15"), ("personal_space", "0.3"), ("hard_contact", "1")]),
    read: |attrs, loader| {
        let attrs = KaramouzasAttrs::from(attrs);
        let KaramouzasAttrs {
            reaction_time,
            wall_distance,
            wall_steepness: steepness,
            colliding_count: count,
            agent_force: force,
            ..
        } = attrs;
        let least_cosine = unit_at(attrs.fov.to_radians() / 2.0).x as f32;
        let ranges = [attrs.d_min, attrs.d_mid, attrs.d_max];
        let model = Karamouzas {
            reaction_time,
            wall_distance,
            steepness,
            least_cosine,
            count: count as f32,
            ranges,
            force,
            noise: loader.stream(),
        };
        Some(Box::new(Forces(model, limited(attrs.hard_contact, LARGEST_STEP))))
    },
};

/// The model's time step is at most this many seconds.
const LARGEST_STEP: f64 = 0.05;
/// These are the positions of the attributes that each agent has for itself.
const PERSONAL_SPACE_COLUMN: usize = 0;
const ANTICIPATION_COLUMN: usize = 1;
/// Each evasion has this fraction of the weight of the one before it.
const WEIGHT_RATIO: f32 = 0.8;
const NOISE: f32 = 0.001;

struct Karamouzas {
    reaction_time: f32,
    wall_distance: f32,
    steepness: f32,
    least_cosine: f32,
    count: f32,
    ranges: [f32; 3],
    force: f32,
    noise: Stream,
}

/// Each entry holds one neighbour's time to collision, which is infinite if it is ignored, and the evasive force.
#[derive(Default)]
struct Collisions(Vec<(Floats, Pairs)>);

/// Lets an acceleration exceed `max_accel` only to take speed away, for the lanes that touch a neighbour. Its
/// forces grow without bound on contact, and would throw bodies apart.
#[inline(always)]
fn without_rebound<S: Simd>(simd: S, batch: &Batch, group: &Group, wanted: Wide<S>) -> Wide<S> {
    let limited = wanted.capped(load(simd, &group.max_accel));
    let excess = wanted - limited;
    let velocity = group.velocity.load(simd) + limited * splat(simd, batch.dt);
    let braking = -velocity.dot(excess) / (excess.length_squared() * batch.dt).max(splat(simd, 1e-12));
    let braked = limited + excess * braking.max(splat(simd, 0.0)).min(splat(simd, 1.0));
    braked.when(group.touches_nearest(simd, 1.0), wanted)
}

impl Force for Karamouzas {
    type Work = Collisions;

    #[inline(always)]
    fn accelerate<S: Simd>(
        &self,
        simd: S,
        batch: &Batch,
        group: &Group,
        Collisions(rows): &mut Collisions,
        sum: &mut Sum<S>,
    ) -> Wide<S> {
        sum.add_driving_force(simd, group, self.reaction_time);
        sum.walls(batch, group, |me, wall| {
            let gap = wall.nearest.length() - me.radius();
            wall.away() * (self.wall_distance - gap).max(0.0) / libm::powf(gap.max(0.01), self.steepness)
        });
        let steering = sum.total();
        let zero = splat(simd, 0.0);
        let one = splat(simd, 1.0);
        let desired = group.velocity.load(simd) + steering * splat(simd, batch.dt);
        let mut intruded = mask32x8::splat(simd, false);
        let [near, middle, far] = self.ranges;
        rows.clear();
        for row in 0..group.others.len() {
            let pair = Pair::new(simd, group, row);
            let closing = desired - pair.velocity;
            let (time, _) = times_to_discs(
                pair.offset,
                closing,
                load(simd, &group.model[PERSONAL_SPACE_COLUMN]) + load(simd, &group.others[row].radius),
            );
            let seen = group.facing.load(simd).dot(pair.towards).simd_ge(self.least_cosine)
                & time.simd_lt(load(simd, &group.model[ANTICIPATION_COLUMN]));
            let counts = pair.present & (seen | time.simd_eq(0.0));
            intruded |= pair.present & time.simd_eq(0.0);
            let apart = closing * time - pair.offset;
            let distance = (desired.length() * time + (apart.length() - pair.reach).max(zero)).max(splat(simd, 0.01));
            let fading = ((-distance + far) * (1.0 / (far - middle).max(1e-6))).max(zero).min(one);
            let size = distance.simd_lt(near).select(splat(simd, near) / distance, fading);
            rows.push((
                counts.select(time, splat(simd, f32::INFINITY)).to_array(),
                (apart.unit_or(-pair.towards) * (size * self.force)).store(),
            ));
        }

        let mut noise = Pairs::default();
        for me in (0..group.len).map(|lane| AgentView { batch, group, lane }) {
            let mut draws = me.draws(self.noise);
            noise.set(
                me.lane,
                (Vec2::new(draws.uniform() as f32, draws.uniform() as f32) - 0.5) * (NOISE * std::f32::consts::SQRT_2),
            );
        }
        let mut evasion = noise.load(simd);
        for (row, (time, term)) in rows.iter().enumerate() {
            let time = load(simd, time);
            let mut place = zero;
            let mut weight = one;
            for (other_row, (other_time, other_term)) in rows.iter().enumerate() {
                let sooner = if other_row < row {
                    load(simd, other_time).simd_le(time)
                } else {
                    load(simd, other_time).simd_lt(time)
                };
                place += sooner.select(one, zero);
                weight = (sooner & other_term.load(simd).length_squared().simd_gt(0.0))
                    .select(weight * WEIGHT_RATIO, weight);
            }
            // An agent whose personal space is invaded evades only the intruders, each with full weight.
            let counts =
                (intruded & time.simd_eq(0.0)) | (!intruded & time.simd_lt(f32::INFINITY) & place.simd_lt(self.count));
            let term = term.load(simd) * intruded.select(one, weight);
            sum.add(Cause::Agent(row), term, counts);
            evasion = (evasion + term).when(counts, evasion);
        }
        let capped = evasion.capped(load(simd, &group.max_accel));
        if batch.config.limit == Limit::UnlessTouching {
            return without_rebound(simd, batch, group, steering + evasion.when(intruded, capped));
        }
        steering + capped
    }

    fn wall_range(&self, params: &AgentParams) -> f32 {
        params.radius + self.wall_distance
    }
}

#[cfg(test)]
mod tests {
    use crate::models::probe::probe;
    use crate::tests::assert_near;

    #[test]
    fn it_evades_along_the_predicted_offset_and_keeps_off_walls() {
        let alone =
            probe("karamouzas", "<Karamouzas/>", "<Common max_accel='5'/><Karamouzas/>").walker((0., 0.), (1.34, 0.));
        assert_near(alone.clone().walker((4., 0.6), (-1.34, 0.)).answer(), (-2.598, -1.5), 2e-3);
        assert_near(alone.wall(&[(-9., 1.), (9., 1.)]).answer(), (0.0, -1.875), 2e-3);
    }
}
