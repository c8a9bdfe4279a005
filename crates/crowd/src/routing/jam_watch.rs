//! This module notices a jam that has appeared on an agent's route, so that the agent replans at once.

use super::trip::WORTH_SWITCHING;
use super::{Agent, Router, Trip};

/// A smaller rise in the cost of a route is no jam, in metres.
const LEAST_JAM: f64 = 2.0;
/// After a switch of route, an agent notices no jam for this many seconds. Those who switch together make a jam of their own
/// on the new route, and would otherwise turn back at every census.
const COMMITMENT: f64 = 5.0;

#[derive(Clone, Copy, Default)]
pub(super) struct JamWatch {
    /// The agent last looked at its route after this many censuses.
    censuses: u32,
    /// Crowds have added no less than this to the route since it was planned, in metres.
    expected: f32,
    /// This is true from a jam's appearance until the agent has replanned.
    pub has_noticed: bool,
    /// The agent notices no jam before this time, in seconds.
    committed_until: f64,
}

impl JamWatch {
    pub fn note_switch(&mut self, now: f64) {
        self.committed_until = now + COMMITMENT;
    }
}

impl Router {
    /// Returns the metres that the crowds in sight add to the rest of a trip, or `None` if the agent heeds no crowds.
    fn crowds_ahead(&self, trip: &Trip, agent: Agent) -> Option<f32> {
        let heeds = self.weight > 0.0 && self.period > 0.0 && !trip.is_direct && !trip.is_detour;
        (heeds && trip.is_on_present_map(agent)).then(|| {
            let costs = agent.world.routing().map_set(agent).congestion_costs(agent, self.cost(agent));
            trip.map.crowds_in_sight(agent.position(), trip.path.ahead(), self.sight, &costs) * self.weight as f32
        })
    }

    /// Records the crowds that an agent has taken into account, when it has just planned.
    pub(super) fn accept_crowds(&self, trip: &mut Trip, agent: Agent) {
        let expected = self.crowds_ahead(trip, agent).unwrap_or(0.0);
        trip.watch = JamWatch { censuses: agent.world.routing().censuses, expected, has_noticed: false, ..trip.watch };
    }

    /// Returns whether a new census has raised the cost of a trip so much that another route might be worth a switch.
    #[inline]
    pub(super) fn notices_jam(&self, trip: &mut Trip, agent: Agent) -> bool {
        let censuses = agent.world.routing().censuses;
        if std::mem::replace(&mut trip.watch.censuses, censuses) == censuses
            || agent.world.clock.now() < trip.watch.committed_until
        {
            return false;
        }
        let Some(present) = self.with_slider_values(agent).crowds_ahead(trip, agent) else { return false };
        let share_left = trip.path.ahead().len() as f64 / trip.path.legs.len() as f64;
        let least = ((1.0 - WORTH_SWITCHING) * trip.path.cost * share_left).max(LEAST_JAM);
        trip.watch.expected = trip.watch.expected.min(present);
        trip.watch.has_noticed = f64::from(present - trip.watch.expected) > least;
        trip.watch.has_noticed
    }
}
