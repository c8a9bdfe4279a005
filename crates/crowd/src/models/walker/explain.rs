//! This module tells the inspector why a walker chose its velocity.

use super::Decision;
use crate::explanation::Explanation;
use crate::models::AgentView;
use crate::models::per_agent::show_choice;
use glam::Vec2;
use throng_core::draw::{Overlay, theme};
use throng_core::spatial::lanes::*;

/// The reasons are one lane of a [`Decision`].
pub(super) struct Reasons {
    velocity: Vec2,
    heading: Vec2,
    speed: f32,
    free: f32,
    density: f32,
    in_crowd: f32,
    time_gap: f32,
    in_file: f32,
    leader: Vec2,
}

impl Reasons {
    #[inline(always)]
    pub fn of_first_lane<S: Simd>(decision: &Decision<S>) -> Self {
        let pace = &decision.pace;
        Self {
            velocity: decision.velocity.store().get(0),
            heading: decision.heading.store().get(0),
            speed: pace.speed.to_array()[0],
            free: pace.free.to_array()[0],
            density: pace.density.to_array()[0],
            in_crowd: pace.in_crowd.to_array()[0],
            time_gap: pace.time_gap.to_array()[0],
            in_file: pace.in_file.to_array()[0],
            leader: pace.leader.store().get(0),
        }
    }

    pub fn show(&self, me: AgentView, out: &mut Explanation) {
        if me.speed() > 0.0 {
            let [from, to, leader] = [Vec2::ZERO, self.heading, self.leader].map(|at| out.at(at));
            out.layer(Overlay::Model).color(theme::PERMITTED).arrow(from, to);
            let turn =
                if self.heading == Vec2::ZERO { 0.0 } else { me.direction().angle_to(self.heading).to_degrees() };
            let side = if turn > 0.0 { "left" } else { "right" };
            out.note("Heading", format!("{:.0}° to the {side}", turn.abs()), "The green arrow");
            out.note(
                "Crowd ahead",
                format!("{:.1} persons/m², allows {:.2} m/s", self.density, self.in_crowd),
                "The density as it senses it from its nearest neighbours",
            );
            out.note("Time gap", format!("{:.2} s", self.time_gap), "Its own, shortened by a crowd behind it");
            if self.follows_someone() {
                out.layer(Overlay::Model).color(theme::FORBIDDEN).circle(leader, me.radius().into());
            }
            out.note("Held up by", self.cause(me), "What sets its speed; a person is ringed in red");
            if self.free > 1.01 * me.speed() {
                out.note("Hurried to", format!("{:.2} m/s", self.free), "Someone faster is close behind");
            }
        }
        show_choice(self.velocity, out);
    }

    fn follows_someone(&self) -> bool {
        self.in_file < self.free && self.in_file <= self.in_crowd
    }

    fn cause(&self, me: AgentView) -> String {
        if self.follows_someone() {
            format!("someone {:.2} m away", self.leader.length())
        } else if self.in_crowd < 0.95 * self.free {
            "the crowd ahead".into()
        } else if self.free < 0.95 * me.speed() {
            "a wall".into()
        } else if self.speed < 0.95 * self.free {
            "nobody; it is speeding up".into()
        } else {
            "nobody".into()
        }
    }
}
