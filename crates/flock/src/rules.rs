//! Computes the acceleration that each rule requests, and shares one budget among the requests.

use super::avoid::{Avoidance, Environment};
use super::boid::Boid;
use super::perception::Perception;
use super::wide::{Triples, Wide3};
use glam::{DVec3, Vec3};
use throng_core::input::{Attr, Spec, attributes, choices};
use throng_core::sim::Slider;
use throng_core::spatial::lanes::*;

attributes! {
    /// The rules are listed in order of priority.
    pub(crate) struct StrengthsAttrs<'a> {
        emergency: f64 =
            Attr::number("emergency", "", "Turning from a boid that it is about to hit").or("1").within(0.0, 1.0),
        scenery: f64 = Attr::number("scenery", "", "Steering past what lies ahead").or("1").within(0.0, 1.0),
        separation: f64 = Attr::number("separation", "", "Keeping its distance").or("0.5").within(0.0, 1.0),
        intention: f64 = Attr::number("intention", "", "What its mind asks for").or("0.8").within(0.0, 1.0),
        matching: f64 = Attr::number("matching", "", "Taking on its neighbours' velocity").or("0.5").within(0.0, 1.0),
        centring: f64 = Attr::number("centring", "", "Moving to its neighbours' centre").or("0.3").within(0.0, 1.0),
        migration: f64 = Attr::number("migration", "", "Following its urge or leader, or else keeping its speed")
            .or("0.3")
            .within(0.0, 1.0),
    }
}

const SCENERY: usize = 1;
pub(crate) const NAMES: [&str; 7] =
    ["Emergency", "Scenery", "Separation", "Intention", "Matching", "Centring", "Migration"];

choices! {
    pub(crate) enum Allocation {
        Priority = "priority",
        Average = "average",
    }
}

attributes! {
    pub(crate) struct RulesAttrs<'a> {
        strengths: StrengthsAttrs<'a>,
        allocation: Allocation = Attr::choice(
            "allocation",
            Allocation::NAMES,
            "Whether the budget goes to the first rules first, or all requests are averaged",
        )
        .or("priority"),
        solid: bool = Attr::flag("solid", "Whether bodies that the rules fail to keep apart are pushed apart").or("1"),
    }
}

pub(crate) const RULES: Spec = Spec::tag(
    "Rules",
    "The strength of each rule of a flock, in order of priority: the share of max_accel that it may ask for",
    RulesAttrs::ATTRS,
);

/// Each rule requests one acceleration, in the order of [`NAMES`].
pub(crate) type Requests = [DVec3; 7];

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Strengths([f64; 7]);

/// These settings come from a flock's `<Rules>` element.
pub(crate) struct Rules {
    pub strengths: Strengths,
    pub allocation: Allocation,
    pub is_solid: bool,
}

impl Rules {
    pub fn read(attrs: RulesAttrs) -> Self {
        Self { strengths: Strengths::read(attrs.strengths), allocation: attrs.allocation, is_solid: attrs.solid }
    }
}

impl Strengths {
    pub fn read(attrs: StrengthsAttrs) -> Self {
        let StrengthsAttrs { emergency, scenery, separation, intention, matching, centring, migration, .. } = attrs;
        Self([emergency, scenery, separation, intention, matching, centring, migration])
    }

    pub fn sliders(self) -> Vec<Slider> {
        let slider = |((label, attr), value): ((_, &Attr), _)| Slider {
            label,
            help: attr.help,
            unit: "",
            top: 1.0,
            value,
            special: None,
        };
        NAMES.into_iter().zip(StrengthsAttrs::ATTRS).zip(self.0).map(slider).collect()
    }

    pub fn set(&mut self, slider: usize, value: f64) {
        if let Some(strength) = self.0.get_mut(slider) {
            *strength = value.clamp(0.0, 1.0);
        }
    }
}

/// The demands are the requests of up to eight boids, with what limits them.
#[derive(Default)]
pub(crate) struct Demands {
    requests: [Triples; 7],
    /// A boid that is passing an obstacle on this side takes no lesser request against it.
    side: Triples,
    budget: Floats,
}

impl Demands {
    #[inline]
    pub fn set(&mut self, lane: usize, requests: &Requests, side: DVec3, budget: f64) {
        self.requests.iter_mut().zip(requests).for_each(|(lanes, &request)| lanes.set(lane, request));
        self.side.set(lane, side);
        self.budget[lane] = budget as f32;
    }

    pub fn requests(&self, lane: usize) -> Requests {
        self.requests.each_ref().map(|request| request.get(lane))
    }

    /// Limits each request to its rule's share of the budget.
    #[inline(always)]
    pub fn limit<S: Simd>(&mut self, simd: S, strengths: Strengths) {
        let side = self.side.load(simd);
        for (rule, request) in self.requests.iter_mut().enumerate() {
            let wanted = request.load(simd);
            let most = load(simd, &self.budget) * strengths.0[rule] as f32;
            let length = wanted.length();
            let capped = (wanted * (most / length)).when(length.simd_gt(most), wanted);
            *request = if rule > SCENERY { capped - side * capped.dot(side).min(0.0) } else { capped }.store();
        }
    }

    /// Reduces each request to what it is granted from the budget, and returns their sum.
    #[inline(always)]
    pub fn grant<S: Simd>(&mut self, simd: S, allocation: Allocation) -> Triples {
        let one = splat(simd, 1.0);
        let mut lengths = [one; 7];
        let mut count = splat(simd, 0.0);
        for (length, request) in lengths.iter_mut().zip(&self.requests) {
            *length = request.load(simd).length();
            count = length.simd_gt(0.0).select(count + 1.0, count);
        }
        let mut left = load(simd, &self.budget);
        let mut total = Wide3::splat(simd, Vec3::ZERO);
        for (&length, request) in lengths.iter().zip(&mut self.requests) {
            let share = match allocation {
                Allocation::Average => one / count.max(1.0),
                Allocation::Priority => length.simd_gt(left).select(left / length, one),
            };
            // Magnitudes are counted, so two requests that cancel still use the budget up.
            left = (left - length).max(0.0);
            let granted = request.load(simd) * share;
            *request = granted.store();
            total = total + granted;
        }
        total.store()
    }
}

/// A routine is how a boid's mind steers: with a request of its own, and with weights for the other rules.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Routine {
    pub request: DVec3,
    /// This weight multiplies the matching and centring rules.
    pub flocking_weight: f64,
    /// This weight multiplies the migration rule.
    pub migration_weight: f64,
}

impl Routine {
    pub const MINDLESS: Self = Self { request: DVec3::ZERO, flocking_weight: 1.0, migration_weight: 1.0 };
}

impl Environment<'_> {
    /// Enters what each rule of a boid asks for in a lane of `demands`.
    #[inline(always)]
    pub fn demand(
        &self,
        boid: &Boid,
        perception: &Perception,
        avoidance: Option<&Avoidance>,
        routine: Routine,
        (demands, lane): (&mut Demands, usize),
    ) {
        let species = self.plan.species_of(boid);
        let wanted = [
            perception.threat.map_or(DVec3::ZERO, |threat| threat.away * species.max_accel),
            avoidance.map_or(DVec3::ZERO, |avoidance| avoidance.request),
            perception.crowding * species.max_accel + self.out_of_the_way(boid),
            routine.request,
            perception.relative_velocity * (routine.flocking_weight / species.match_time),
            perception.centre * (routine.flocking_weight * species.centring_gain),
            self.migration(boid) * routine.migration_weight,
        ];
        // Avoidance asks for just enough, so what ranks below it must not pull the other way.
        let side =
            boid.dodge.filter(|_| self.plan.allocation == Allocation::Priority).map_or(DVec3::ZERO, |dodge| dodge.side);
        demands.set(lane, &wanted, side, species.max_accel);
    }

    /// Returns what the rules of the boid in the first lane may request, and what they are granted.
    pub fn allocate_one(&self, mut demands: Demands) -> [Requests; 2] {
        dispatch!(Level::new(), simd => {
            demands.limit(simd, self.strengths);
            let requested = demands.requests(0);
            demands.grant(simd, self.plan.allocation);
            [requested, demands.requests(0)]
        })
    }
}
