//! This module implements least effort (Guy and others, "PLEdestrians", 2010): of ORCA's permitted velocities, the one
//! that costs least energy to hold for a while and then to finish the way.

use super::orca::{self, Orca, Plane, Work, overlay};
use super::{AgentView, Batch, Model, Scratch};
use crate::agents::AgentParams;
use crate::behavior::Factory;
use crate::explanation::Explanation;
use glam::{DVec2, Vec2};
use throng_core::input::{Attr, Spec};
use throng_core::spatial::lanes::*;

pub(super) const PLE: Factory<dyn Model> = Factory {
    spec: Spec::typed("PLE", "ple", "The least effort among ORCA's permitted velocities", &[]).per_agent(&[
        orca::TAU.or("1"),
        orca::WALL_TAU.or("0.3"),
        Attr::number("hold", "s", "How long a velocity is reckoned to be kept").or("0.5").at_least(1e-3),
        Attr::number("detour", "", "How far it aims past slow and oncoming people; 0 is the published method")
            .or("0.15")
            .within(0.0, 10.0),
    ]),
    read: |_, _| Some(Box::new(Ple)),
};
/// These are the positions of the attributes that each agent has for itself.
const HOLD: usize = 2;
const DETOUR: usize = 3;

/// People who would delay an agent count within this many metres.
const DELAY_RANGE: f32 = 5.0;
/// Someone dead ahead is passed on the right, as if the sine of their bearing were this much greater.
const KEEP_RIGHT: f32 = 0.2;
/// The detour fades out within this many metres of the waypoint.
const LAST_STRETCH: f32 = 3.0;

/// This many metres stand in for the distance to a waypoint when there is none.
const FAR: f32 = 1e4;

struct Ple;

/// Returns the preferred direction, turned away from those who would delay the agent.
/// The published method reckons that the rest of the way is free, and so chooses as ORCA does unless the waypoint is
/// near. It avoids crowds on a roadmap, which most scenes lack.
fn cheapest_direction(me: AgentView) -> Vec2 {
    let wish = me.direction();
    let ahead = me.others().filter(|other| (0.0..me.distance()).contains(&other.offset.dot(wish)));
    let pushes = ahead.map(|other| {
        let bearing = other.offset.normalize();
        let delay = (1.0 - other.velocity.dot(wish) / me.speed()).max(0.0);
        let nearness = (1.0 - other.offset.length() / DELAY_RANGE).max(0.0);
        delay * nearness * wish.dot(bearing) * (wish.perp_dot(bearing) + KEEP_RIGHT)
    });
    let rightwards = (me.value(DETOUR) * pushes.sum::<f32>()).clamp(-1.0, 1.0);
    (wish - wish.perp() * rightwards * (me.distance() / LAST_STRETCH).min(1.0)).normalize()
}

struct Effort {
    waypoint: DVec2,
    speed: f64,
    hold: f64,
}

impl Effort {
    fn of(me: AgentView) -> Self {
        let waypoint = (cheapest_direction(me) * me.distance().min(FAR)).as_dvec2();
        // No velocity is held past the waypoint. Slowing down for it would only add to the time that costs energy.
        let hold = me.value(HOLD).min(me.distance() / me.speed()).max(me.batch.dt);
        Self { waypoint, speed: me.speed().into(), hold: hold.into() }
    }

    /// Returns the effort of a velocity in units of √(e_s·e_w), where e_s/e_w is the square of the preferred speed.
    fn at(&self, velocity: DVec2) -> f64 {
        self.hold * (self.speed + velocity.length_squared() / self.speed)
            + 2.0 * self.waypoint.distance(velocity * self.hold)
    }

    /// Returns the permitted velocity of least effort, or `None` if none is permitted.
    /// The effort is convex, so its minimum is the unconstrained optimum or lies on an edge.
    fn least(&self, planes: impl Iterator<Item = Plane> + Clone, limit: f32) -> Option<Vec2> {
        let free = (self.waypoint / self.hold).clamp_length_max(self.speed.min(limit.into())).as_vec2();
        if planes.clone().all(|plane| plane.normal.dot(free) >= plane.offset) {
            return Some(free);
        }
        let on_edge = |plane: Plane| {
            let [mut low, mut high] = plane.chord(limit, planes.clone())?.map(|end| end.as_dvec2());
            for _ in 0..22 {
                let middle = (low + high) / 2.0;
                let step = (high - low) * 0.01;
                if self.at(middle - step) < self.at(middle + step) { high = middle + step } else { low = middle - step }
            }
            Some(low)
        };
        // Only a constraint that the unconstrained optimum breaks can be binding.
        let broken = planes.clone().filter(|plane| plane.normal.dot(free) < plane.offset);
        broken.filter_map(on_edge).min_by(|a, b| self.at(*a).total_cmp(&self.at(*b))).map(|best| best.as_vec2())
    }
}

impl Model for Ple {
    fn advance(&self, batch: &Batch, scratch: &mut Scratch, chosen: &mut [Pairs]) {
        Orca.advance(batch, scratch, chosen);
        let problems = &scratch.get::<Work>().problems;
        for ((group, problem), chosen) in batch.groups.iter().zip(problems).zip(chosen) {
            for me in (0..group.len).map(|lane| AgentView { batch, group, lane }).filter(|me| me.speed() > 1e-3) {
                let planes = problem.hard.iter().chain(&problem.soft).map(|row| row.get(me.lane));
                if let Some(best) = Effort::of(me).least(planes, me.max_speed()) {
                    chosen.set(me.lane, best);
                }
            }
        }
    }

    fn wall_range(&self, params: &AgentParams) -> f32 {
        Orca.wall_range(params)
    }

    fn explain(&self, batch: &Batch, out: &mut Explanation) {
        let mut scratch = Scratch::default();
        let mut chosen = [Pairs::default()];
        self.advance(batch, &mut scratch, &mut chosen);
        overlay::draw(batch, &scratch.get::<Work>().problems[0], chosen[0].get(0), out);
        out.note(
            "Power",
            format!("{:.2} W/kg", throng_core::frame::walking_power(chosen[0].get(0).length().into())),
            "What that velocity costs",
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_waypoint_makes_it_slow_down_where_orca_would_not() {
        let effort = Effort { waypoint: DVec2::X * 2.0, speed: (2.23f64 / 1.26).sqrt(), hold: 1.0 };
        assert!(effort.least([].into_iter(), 2.5).unwrap().abs_diff_eq(Vec2::new(1.330, 0.0), 1e-3));
        assert!(
            (effort.at(DVec2::X * effort.speed) * (2.23f64 * 1.26).sqrt() / 2.0 - 3.352).abs() < 1e-3,
            "J/kg for each metre"
        );
        let best = effort.least([Plane { normal: Vec2::Y, offset: 0.5 }].into_iter(), 2.5).unwrap();
        assert!(best.abs_diff_eq(Vec2::new(1.1475, 0.5), 2e-4), "{best}");
    }
}
