//! This facility slows people on the steps of a raked floor.

use super::Facility;
use crate::agents::Intent;
use crate::behavior::Agent;

#[derive(Clone)]
pub(super) struct Rakes;

impl Facility for Rakes {
    fn steers(&self) -> bool {
        true
    }

    fn steer(&self, agent: Agent, intent: Intent) -> Intent {
        let rake = agent.site().rakes.iter().find(|rake| rake.holds(agent.position(), agent.layer()));
        rake.map_or(intent, |rake| Intent {
            speed: intent.speed * rake.pace(intent.direction.as_dvec2()) as f32,
            ..intent
        })
    }
}
