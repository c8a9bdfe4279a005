//! Prices say what one agent expects the legs of a map to cost, beyond their length.

use super::{CongestionCost, Leg, MarkId, View};

/// At most this many people, times the square of an agent's distance from a door in metres, queue ahead of that agent.
const QUEUE_AHEAD: f64 = 4.0;

#[derive(Clone, Copy)]
pub(crate) struct Prices<'a> {
    /// The costs are indexed by leg. They are empty for a search by length alone.
    pub congestion_costs: &'a [CongestionCost],
    pub weight: f64,
    /// Without a view, the agent knows of every crowd.
    pub view: Option<&'a View>,
    /// The route avoids these marks, which are sorted.
    pub avoided: &'a [MarkId],
}

impl Prices<'_> {
    pub const NONE: Prices<'static> = Prices { congestion_costs: &[], weight: 0.0, view: None, avoided: &[] };

    /// Returns how far the agent sees, in metres.
    pub(super) fn sight(&self) -> f64 {
        self.view.map_or(f64::INFINITY, |view| view.distance)
    }

    #[inline]
    fn known_part(&self, leg: Leg) -> CongestionCost {
        let Some(&cost) = self.congestion_costs.get(leg.index()) else { return CongestionCost::default() };
        self.view.map_or(cost, |view| CongestionCost { fixed: cost.fixed, ..view.known_part(leg, cost) })
    }

    /// Returns the weighted cost of a leg that ends `distance` metres ahead of an agent, which may be in its queue.
    #[inline]
    pub(super) fn congestion_cost(&self, leg: Leg, distance: f64) -> f64 {
        let CongestionCost { delay, wait, queue, fixed } = self.known_part(leg);
        let ahead = f64::from(queue).min(QUEUE_AHEAD * distance * distance);
        f64::from(fixed) + self.weight * (f64::from(delay) + f64::from(wait) * ahead)
    }

    /// Returns whether the agent expects a crowd to delay it on a leg.
    #[inline]
    pub(super) fn expects_delay(&self, leg: Leg) -> bool {
        // The first test spares most legs a read of their cost.
        self.view.is_none_or(|view| view.knows(leg)) && self.known_part(leg).by_crowds() > 0.0
    }
}
