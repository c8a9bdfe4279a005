//! This module asks a model what it would do in one situation, before any limit.

use crate::tests::{Lab, lab};
use glam::{DVec2, Vec2};
use throng_core::spatial::lanes::Pairs;

type Pair = (f64, f64);

/// A probe is a small scene in which agent 0 stands on the origin and faces along x. The other agents face it.
#[derive(Clone)]
pub(super) struct Probe {
    lab: Lab,
    velocities: Vec<Pair>,
    profile: String,
}

/// Starts a probe of a model. `tag` is the model's global tag, and `profile` is the content of every profile.
pub(super) fn probe(model: &'static str, tag: &str, profile: &str) -> Probe {
    Probe { lab: lab("").model(model).scene(tag), velocities: Vec::new(), profile: profile.into() }
}

impl Probe {
    pub fn agent(mut self, (x, y): Pair, velocity: Pair, wish: Pair) -> Self {
        let state = self.velocities.len().to_string();
        self.lab.behavior +=
            &format!("<State name='{state}'><VelComponent type='const' x='{}' y='{}'/></State>", wish.0, wish.1);
        self.lab = self.lab.group(
            &self.profile,
            &state,
            &format!("<Generator type='explicit'><Agent p_x='{x}' p_y='{y}'/></Generator>"),
        );
        self.velocities.push(velocity);
        self
    }

    /// Adds an agent that already moves at its preferred velocity.
    pub fn walker(self, position: Pair, velocity: Pair) -> Self {
        self.agent(position, velocity, velocity)
    }

    pub fn wall(self, corners: &[Pair]) -> Self {
        Self { lab: self.lab.wall(corners), ..self }
    }

    /// Sets the profile of the agents that are added afterwards.
    pub fn profile(self, profile: &str) -> Self {
        Self { profile: profile.into(), ..self }
    }

    pub fn with<R>(&self, look: impl FnOnce(super::AgentView) -> R) -> R {
        let mut crowd = self.lab.load();
        for (slot, &velocity) in (0..crowd.world.agents.len()).zip(&self.velocities) {
            let motion = &mut crowd.world.agents.motion[slot];
            motion.velocity = DVec2::from(velocity).as_vec2();
            motion.facing = (-motion.position.as_vec2()).normalize_or(Vec2::X);
        }
        crowd.world.agents.follow_positions();
        crowd.sense_alone(0, crowd.steering.intents[0], |batch| look(batch.first()))
    }

    pub fn answer(&self) -> DVec2 {
        let mut chosen = [Pairs::default()];
        self.with(|me| me.batch.model.advance(me.batch, &mut Default::default(), &mut chosen));
        chosen[0].get(0).as_dvec2()
    }
}
