//! This module joins all that shapes a preferred velocity: behaviour, facilities, the model, and things to dodge.

use super::Plan;
use crate::agents::{Aim, BehaviorState, Intent};
use crate::behavior::{InState, State, Steering, World};
use crate::facilities::Facilities;
use crate::site::{dodge, driving};

#[derive(Clone, Copy)]
pub(crate) struct Steerer<'a> {
    pub plan: &'a Plan,
    pub facilities: &'a Facilities,
}

impl Steerer<'_> {
    pub fn steer(self, steering: &mut Steering) -> Intent {
        let mut intent = Intent::default();
        let agent = steering.agent;
        self.steer_into(steering, agent.state(), agent.behavior_state(), &mut intent);
        intent
    }

    /// Returns whether nothing in the world alters the intents that states give.
    pub fn is_plain(self, world: &World) -> bool {
        !(self.plan.has_modifiers || world.obstacles.any_move)
            && world.drivers.is_empty()
            && world.agents.given_velocities.is_empty()
    }

    /// Works like [`Self::steer`], for a caller that has the agent's state at hand.
    #[inline(always)]
    pub fn steer_into(self, steering: &mut Steering, state: &State, behavior: &BehaviorState, intent: &mut Intent) {
        let agent = steering.agent;
        let given = agent.given_velocity();
        if let (Aim::Denied(hindrance), None) = (behavior.aim, given) {
            *intent = if agent.is_passive() { Intent::default() } else { Intent::waiting(hindrance) };
        } else {
            match given {
                Some(velocity) => *intent = Intent::along(velocity.as_dvec2(), velocity.length()),
                None => state.steer_into(steering, intent),
            }
            if !state.modifiers.is_empty() || self.plan.has_modifiers {
                *intent = self.modify(steering, *intent);
            }
        }
        if agent.world.obstacles.any_move {
            *intent = dodge(agent.narrow(), *intent);
        }
        if !agent.world.drivers.is_empty() {
            *intent = driving::adapt(agent.narrow(), *intent);
        }
    }

    fn modify(self, steering: &mut Steering, intent: Intent) -> Intent {
        let agent = steering.agent;
        let intent = agent.world.plan.machine.modify(steering, intent);
        let intent = if agent.is_premoving() { Intent::default() } else { self.facilities.steer(agent, intent) };
        self.plan.model.modifier().map_or(intent, |modifier| modifier.adapt(steering, intent))
    }
}
