//! This facility slows people on the slopes of the elevation.

use super::Facility;
use crate::agents::Intent;
use crate::behavior::{Agent, InState};
use crate::site::pace_on;

#[derive(Clone)]
pub(super) struct Slopes;

impl Facility for Slopes {
    fn steers(&self) -> bool {
        true
    }

    fn steer(&self, agent: Agent, intent: Intent) -> Intent {
        let plan = &agent.world.plan;
        let of_behavior = agent.state().modifiers.iter().chain(&plan.machine.modifiers).map(AsRef::as_ref);
        let of_profile = plan.profile_modifiers[agent.params().profile as usize].iter().map(AsRef::as_ref);
        let is_modelled = of_behavior.chain(of_profile).any(|modifier| modifier.allows_for_slope());
        let Some(elevation) = agent.site().elevation.as_ref().filter(|_| !is_modelled && agent.layer() == 0) else {
            return intent;
        };
        let gradient = elevation.ground(agent.position(), None).gradient;
        Intent { speed: intent.speed * pace_on(gradient.dot(intent.direction.as_dvec2())) as f32, ..intent }
    }
}
