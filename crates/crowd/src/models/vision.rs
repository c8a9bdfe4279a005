//! This module implements synthetic vision (Ondřej, Pettré, Olivier and Donikian, 2010), with a fan of rays in place of
//! a rendered image.
//!
//! A visible point is a threat if it is coming nearer while its bearing hardly changes.

use super::contact::time_to_disc;
use super::{AgentView, EachAlone, Model, ModelConfig, PerAgentModel};
use crate::behavior::Factory;
use crate::explanation::Explanation;
use glam::Vec2;
use std::f32::consts::{FRAC_PI_2, PI};
use throng_core::draw::{Overlay, theme};
use throng_core::geom::unit_at;
use throng_core::input::{Attr, Spec, attributes};

attributes! {
    struct VisionAttrs<'a> {
        rays: u32 = Attr::whole("rays", "Rays in the fan").or("256").within(2.0, 4096.0),
        fov: f64 = Attr::number("fov", "°", "Width of the fan").or("150").within(1.0, 360.0),
        caution: f32 = Attr::number(
            "caution",
            "",
            "A point t seconds away is a threat if its bearing turns slower than this over t^1.5",
        )
        .or("0.6")
        .at_least(0.0),
    }
}

pub(super) const VISION: Factory<dyn Model> = Factory {
    spec: Spec::typed("Vision", "vision", "Turns and slows by what a fan of rays sees", VisionAttrs::ATTRS),
    read: |attrs, _| {
        let attrs = VisionAttrs::from(attrs);
        let rays = attrs.rays;
        let fov = attrs.fov.to_radians();
        let fan = (0..rays).map(|ray| unit_at(fov * (f64::from(ray) / f64::from(rays - 1) - 0.5)).as_vec2()).collect();
        Some(Box::new(EachAlone(Vision { fan, caution: attrs.caution })))
    },
};

/// A threat that is less than this many seconds away slows the agent down.
const IMMINENT: f32 = 3.0;
/// A goal whose bearing drifts by less than this many radians per second counts as straight ahead.
const GOAL_AHEAD: f32 = 0.1;

struct Vision {
    fan: Vec<Vec2>,
    caution: f32,
}

/// This holds the turn rates that would clear every threat, and the seconds to the nearest threat.
struct Threats {
    right: f32,
    left: f32,
    soonest: f32,
}

impl Threats {
    const NONE: Self = Self { right: 0.0, left: 0.0, soonest: f32::INFINITY };

    /// Records a point if it is a threat, and returns whether it is.
    /// `relative` is the agent's velocity minus the point's.
    fn consider(&mut self, point: Vec2, relative: Vec2, caution: f32) -> bool {
        let squared = point.length_squared().max(1e-8);
        let time = squared / relative.dot(point);
        let drift = relative.perp_dot(point) / squared;
        let least = (caution / (time * time.sqrt())).min(FRAC_PI_2);
        let threatens = time > 0.0 && drift.abs() < least;
        if threatens {
            self.soonest = self.soonest.min(time);
            // A turn must clear the points on both sides of the course. Otherwise the two turns would be equal for any
            // body that lies across it, and two who meet could both pick the same side.
            self.right = self.right.min(drift - least);
            self.left = self.left.max(drift + least);
        }
        threatens
    }

    fn turn(&self, goal_drift: f32) -> f32 {
        let nearest_to =
            |rate: f32| if (self.right - rate).abs() <= (self.left - rate).abs() { self.right } else { self.left };
        match goal_drift {
            _ if goal_drift.abs() < GOAL_AHEAD => nearest_to(0.0),
            _ if (self.right..=self.left).contains(&goal_drift) => nearest_to(goal_drift),
            _ => goal_drift,
        }
    }

    fn pace(&self) -> f32 {
        if self.soonest < IMMINENT { 1.0 - libm::expf(-self.soonest * self.soonest / 2.0) } else { 1.0 }
    }
}

/// Returns the distance to the first body or wall along a ray, and its velocity.
/// Bodies are widened by the viewer's radius.
fn first_hit(me: AgentView, ray: Vec2) -> Option<(f32, Vec2)> {
    let bodies = me.others().filter(|other| other.offset.dot(ray) > 0.0).map(|other| {
        let reach = (other.radius + me.radius()).min(0.95 * other.offset.length());
        (time_to_disc(other.offset, ray, reach), other.velocity)
    });
    let walls = me.walls().iter().filter(|wall| {
        wall.start.perp_dot(ray) <= 0.0 && wall.end.perp_dot(ray) >= 0.0 && ray.dot(wall.normal()) < 0.0
    });
    let walls = walls.map(|wall| (wall.nearest.dot(wall.normal()) / ray.dot(wall.normal()), Vec2::ZERO));
    bodies.chain(walls).filter(|hit| hit.0.is_finite()).min_by(|a, b| a.0.total_cmp(&b.0))
}

impl PerAgentModel for Vision {
    type Work = ();

    fn choose(&self, me: AgentView, _: &mut (), mut out: Option<&mut Explanation>) -> Vec2 {
        if me.speed() == 0.0 {
            return Vec2::ZERO;
        }
        // At rest nothing is a threat, so a standing agent judges by its preferred velocity.
        let velocity = if me.velocity().length() > 1e-3 { me.velocity() } else { me.wish() };
        let heading = velocity.normalize();
        let mut threats = Threats::NONE;
        for (index, ray) in self.fan.iter().map(|&ray| heading.rotate(ray)).enumerate() {
            let hit = first_hit(me, ray).filter(|&(distance, _)| distance < me.distance() + me.radius());
            let threatens =
                hit.is_some_and(|(distance, its)| threats.consider(ray * distance, velocity - its, self.caution));
            if let Some(out) = out.as_mut().filter(|_| index % 2 == 0) {
                let from = out.origin;
                let to = out.at(ray * hit.map_or(me.agent().params().neighbor_dist, |hit| hit.0));
                let color = if threatens {
                    theme::FORBIDDEN.with_alpha(0.7)
                } else {
                    theme::NEIGHBOUR.with_alpha(if hit.is_some() { 0.3 } else { 0.1 })
                };
                out.layer(Overlay::Model).color(color).line_width(1.0).line(from, to);
            }
        }
        let off_course = libm::atan2f(heading.perp_dot(me.direction()), heading.dot(me.direction()));
        let dt = me.batch.dt;
        // The goal's bearing drifts away as the agent passes it. A goal that is behind calls for turning back.
        let goal_drift = if off_course.abs() > FRAC_PI_2 {
            off_course
        } else {
            velocity.perp_dot(me.direction()) / me.distance().max(me.radius())
        };
        let turn =
            if threats.soonest.is_finite() { threats.turn(goal_drift) } else { (off_course / dt).clamp(-PI, PI) };
        if let Some(out) = out {
            let soonest =
                if threats.soonest.is_finite() { format!("in {:.1} s", threats.soonest) } else { "none".into() };
            out.note("Nearest threat", soonest, "Red rays see a threat");
            out.note("Turn", format!("{:.0} °/s", turn.to_degrees()), "Positive is to the left");
        }
        heading.rotate(unit_at((turn * dt).into()).as_vec2()) * me.speed() * threats.pace()
    }

    /// Limits the acceleration. Otherwise the speed would oscillate, since slowing down is what makes a threat recede.
    fn config(&self) -> ModelConfig {
        ModelConfig { largest_step: 0.1, separation: Some(0.5), ..ModelConfig::LIMITED }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::probe::probe;

    #[test]
    fn a_point_two_seconds_ahead_turns_and_slows_it() {
        let mut threats = Threats::NONE;
        assert!(threats.consider(Vec2::X * 2.0, Vec2::X, 0.6));
        assert!((threats.turn(0.0).abs() - 0.212).abs() < 1e-3 && (threats.pace() - 0.865).abs() < 1e-3);
    }

    #[test]
    fn a_hidden_agent_changes_nothing() {
        let pair = probe("vision", "", "").walker((0., 0.), (1.3, 0.)).walker((2., 0.1), (0., 0.));
        assert!(pair.answer().x < 1.2 && pair.answer() == pair.clone().walker((4., 0.2), (-2., 0.)).answer());
    }
}
