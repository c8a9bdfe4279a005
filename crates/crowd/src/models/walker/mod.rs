//! This model is calibrated against measured crowds. It is first order: it chooses a heading, and then a speed along
//! it.
//!
//! The speed is the lower of two: one from the density ahead, which governs crowds, and one from the headway, which
//! governs files. Of two who go the same way only the one behind gives way, so a door cannot clog. The defaults come
//! from `benches/calibrate.py`.

mod body;
mod crowding;
mod explain;
mod heading;
mod pace;
mod perception;

use super::{Batch, Group, Model, ModelConfig, Scratch};
use crate::agents::AgentParams;
use crate::behavior::Factory;
use crate::explanation::Explanation;
use crowding::Crowding;
use perception::{NEIGHBOURS, Neighbour, Own};
use throng_core::input::{Attr, Law, Spec, attributes};
use throng_core::spatial::lanes::*;

const fn strength(name: &'static str, help: &'static str) -> Attr {
    Attr::number(name, "", help).within(0.0, 100.0)
}

const fn length(name: &'static str, help: &'static str) -> Attr {
    Attr::number(name, "m", help).within(0.001, 10.0)
}

const fn time(name: &'static str, help: &'static str) -> Attr {
    Attr::number(name, "s", help).within(0.05, 100.0)
}

attributes! {
    struct WalkerAttrs<'a> {
        specific_flow: f32 = Attr::number("specific_flow", "1/(m·s)", "Speed times the density ahead, far from a jam")
            .or("1.44")
            .within(0.01, 1000.0),
        jam_density: f32 = Attr::number("jam_density", "1/m²", "The sensed density of leaders at which it stops")
            .or("5.47")
            .within(0.1, 1000.0),
        density_range: f32 = length("density_range", "How far away neighbours count towards the density").or("4.42"),
        caution: f32 = strength("caution", "How much a thin crowd slows it").or("2.92"),
        counterflow: f32 =
            strength("counterflow", "How much someone who goes another way counts towards the density").or("0.171"),
        pressure: f32 = strength("pressure", "How much a crowd behind raises its speed at a given density").or("0.892"),
        convergence: f32 = strength("convergence", "How much a crowd that makes for the same opening does").or("0.545"),
        urgency: f32 = strength("urgency", "How much a crowd behind shortens the time gap").or("1.44"),
        relief: f32 = strength("relief", "How much the crowd ahead offsets the crowd behind").or("0.795"),
        standstill: f32 = Attr::number("standstill", "", "The gap to a leader is measured from this share of two radii")
            .or("0.926")
            .within(0.0, 10.0),
        least_time_gap: f32 = time("least_time_gap", "The time kept to anyone in the way, however pressed").or("0.17"),
        anticipation: f32 = Attr::number("anticipation", "", "How far a faster leader's speed is taken up at once")
            .or("0.721")
            .within(0.0, 0.9),
        lane: f32 = Attr::number("lane", "", "Those nearer to its line than this share of two radii are followed")
            .or("1.59")
            .within(0.1, 3.0),
        hurry: f32 = Attr::number("hurry", "", "It walks up to this share faster for a faster person close behind")
            .or("0.15")
            .within(0.0, 1.0),
        acceleration: f32 =
            Attr::number("acceleration", "m/s²", "How fast it speeds up when alone").or("1.93").within(0.01, 1000.0),
        inertia: f32 = strength("inertia", "How much a crowd around it lowers that").or("0.186"),
        braking: f32 = Attr::number("braking", "m/s²", "How fast it slows down, unless it would collide")
            .or("1.8")
            .within(0.01, 1000.0),
        spacing: f32 = strength("spacing", "How strongly it keeps off those beside it").or("0.962"),
        evasion: f32 = strength("evasion", "How strongly it turns from a coming collision").or("0.621"),
        overtaking: f32 = strength("overtaking", "How strongly it leaves the line of someone who holds it up").or("0.702"),
        spreading: f32 = strength("spreading", "How strongly it turns from a slow crowd ahead").or("1.18"),
        segregation: f32 = strength("segregation", "How strongly it turns from a crowd that goes another way").or("0.231"),
        wall_strength: f32 = strength("wall_strength", "How strongly it turns from a wall").or("3.23"),
        wall_range: f32 = length("wall_range", "The gap between body and wall from which it does").or("0.178"),
    }
}

pub(super) const WALKER: Factory<dyn Model> = Factory {
    spec: Spec::typed(
        "Walker",
        "walker",
        "Calibrated against measured crowds. A profile without r or pref_speed gets 0.18 m, and 1.34 ± 0.2 m/s. It ignores max_accel, and senses 16 neighbours",
        WalkerAttrs::ATTRS,
    )
    .per_agent(&[time("time_gap", "The time that it likes to keep to the one ahead").or("1.14")]),
    read: |attrs, _| Some(Box::new(Walker::read(attrs.into()))),
};

struct Walker {
    density_range: f32,
    steering: heading::Steering,
    pacing: pace::Pacing,
}

/// A decision holds each lane's next velocity, and the steps that led to it.
struct Decision<S: Simd> {
    velocity: Wide<S>,
    heading: Wide<S>,
    pace: pace::Pace<S>,
}

impl Walker {
    fn read(attrs: WalkerAttrs) -> Self {
        Self {
            density_range: attrs.density_range,
            steering: heading::Steering::read(attrs),
            pacing: pace::Pacing::read(attrs),
        }
    }

    #[inline(always)]
    fn decide<S: Simd>(
        &self,
        simd: S,
        batch: &Batch,
        group: &Group,
        rows: &mut [Neighbour<S>; NEIGHBOURS],
    ) -> Decision<S> {
        let mut own = Own::of(simd, batch, group, self.density_range);
        let neighbours = perception::look(batch, group, &own, rows);
        let crowding = Crowding::around(&own, neighbours);
        // There is nothing to gain by a nudge in a queue. Someone who was given a patience still acts on it.
        let calm = only(load(simd, &group.progress.patience).simd_eq(0.0), crowding.queueing());
        let is_nudged = own.direction.cross(own.intent).abs().simd_gt(0.0);
        own.direction =
            (own.direction + (own.intent - own.direction) * calm).unit_or(own.intent).when(is_nudged, own.direction);
        let walls = body::WallEffects::of(group, &self.steering);
        let wanted = self.steering.heading(&own, neighbours, load(simd, &walls.leftwards));
        let (heading, openness) = body::along_walls(group, &own, wanted);
        let pace = self.pacing.along(&own, neighbours, &crowding, heading, openness * load(simd, &walls.room));
        let velocity = heading * pace.speed + body::jostling(&own, neighbours) + walls.push.load(simd);
        Decision { velocity: body::keep_clear(group, &own, neighbours, velocity), heading, pace }
    }

    #[inline(always)]
    fn advance_all<S: Simd>(&self, simd: S, batch: &Batch, chosen: &mut [Pairs]) {
        let mut rows = [Neighbour::absent(simd); NEIGHBOURS];
        for (group, chosen) in batch.groups.iter().zip(chosen) {
            *chosen = self.decide(simd, batch, group, &mut rows).velocity.store();
        }
    }
}

impl Model for Walker {
    fn advance(&self, batch: &Batch, _: &mut Scratch, chosen: &mut [Pairs]) {
        dispatch!(batch.level, simd => self.advance_all(simd, batch, chosen));
    }

    fn config(&self) -> ModelConfig {
        ModelConfig {
            largest_step: 0.1,
            least_neighbours: NEIGHBOURS as u32,
            sideways_share: body::SIDEWAYS,
            sidesteps: true,
            is_calibrated: true,
            ..ModelConfig::FIRST_ORDER
        }
    }

    fn wall_range(&self, params: &AgentParams) -> f32 {
        params.radius + self.steering.wall_range.max(body::WALL_APPROACH)
    }

    fn default_properties(&self) -> &'static [(&'static str, Law)] {
        &[("r", Law::Constant(0.18)), ("pref_speed", Law::Normal { mean: 1.34, stddev: 0.2 })]
    }

    fn explain(&self, batch: &Batch, out: &mut Explanation) {
        let reasons = dispatch!(batch.level, simd => {
            let mut rows = [Neighbour::absent(simd); NEIGHBOURS];
            explain::Reasons::of_first_lane(&self.decide(simd, batch, &batch.groups[0], &mut rows))
        });
        reasons.show(batch.first(), out);
    }
}

/// Clamps each lane to between `low` and `high`.
#[inline(always)]
fn clamp<S: Simd>(value: f32x8<S>, low: f32, high: f32) -> f32x8<S> {
    value.max(splat(value.simd, low)).min(splat(value.simd, high))
}

#[inline(always)]
fn positive<S: Simd>(value: f32x8<S>) -> f32x8<S> {
    value.max(splat(value.simd, 0.0))
}

/// Returns a weight that rises linearly from 0 at `begins` to 1 at `is_full`, which may be the lower of the two.
#[inline(always)]
fn ramp<S: Simd>(value: f32x8<S>, [begins, is_full]: [f32; 2]) -> f32x8<S> {
    clamp((value - begins) * (1.0 / (is_full - begins)), 0.0, 1.0)
}

/// Returns the value in the lanes where `mask` is set, and 0 in the rest.
#[inline(always)]
fn only<S: Simd>(mask: mask32x8<S>, value: f32x8<S>) -> f32x8<S> {
    mask.select(value, splat(value.simd, 0.0))
}

#[cfg(test)]
mod tests;
