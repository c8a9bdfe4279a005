//! This module collects what revolving doors and facilities add to the cost of a route, however empty they are.

use super::Agent;
use crate::nav::{CongestionCost, CorridorMap, Leg};
use crate::site::{Mobility, Site};
use std::sync::Arc;

/// Each metre against the sweep of a body that spins in place costs this many metres.
const AGAINST_THE_SPIN: f64 = 20.0;

/// Lists the extra costs of legs. Each `wait` is a lower bound on that of its leg, and the other parts are added.
pub(super) fn standing_costs(map: &CorridorMap, agent: Agent) -> Vec<(Leg, CongestionCost)> {
    let routing = agent.world.routing();
    let mut congestion_costs = Vec::new();
    let fixed = |metres: f64| CongestionCost { fixed: metres as f32, ..CongestionCost::default() };
    for body in super::spinners(agent.world, routing.map_set(agent).classes) {
        for (number, stretch) in map.stretches().filter(|(_, stretch)| stretch.layer == body.outlines[0].layer) {
            let [start, end] = stretch.ends.map(|end| end - body.motion.pivot);
            let swept = start.perp_dot(end) / start.midpoint(end).length() * body.motion.spin.signum();
            if start.midpoint(end).length() < body.reach {
                congestion_costs
                    .push((Leg::towards(number, usize::from(swept < 0.0)), fixed(AGAINST_THE_SPIN * swept.abs())));
            }
        }
    }
    for facility in &routing.costs {
        congestion_costs.extend(facility(map, agent.site(), agent.mobility()));
    }
    congestion_costs
}

/// A route cost lists what one facility adds to the legs of a map, for people of one mobility.
/// It is asked again whenever the map changes.
pub(crate) type RouteCost = Arc<dyn Fn(&CorridorMap, &Site, Mobility) -> Vec<(Leg, CongestionCost)> + Send + Sync>;
