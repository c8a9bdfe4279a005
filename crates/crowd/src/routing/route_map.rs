//! A route map is a corridor map with what is worked out once for it: its standing costs, and the searches that ignore
//! crowds.

use super::cache::Cache;
use super::{Agent, costs};
use crate::nav::{CongestionCost, CorridorMap, FreeSpace, Leg, MarkId, Tree};
use crate::site::Mobility;
use std::ops::Deref;
use std::sync::Arc;

/// Agents with the same goal key share a search.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct GoalKey {
    pub goal: u32,
    pub radius_class_bits: u64,
    pub mobility: Mobility,
    pub avoided: Vec<MarkId>,
}

pub(crate) struct RouteMap {
    map: CorridorMap,
    listed_costs: Cache<Mobility, Vec<(Leg, CongestionCost)>>,
    costs_by_leg: Cache<Mobility, Vec<CongestionCost>>,
    pub(super) trees: Cache<GoalKey, Tree>,
}

impl RouteMap {
    pub(super) fn new(map: CorridorMap) -> Arc<Self> {
        Arc::new(Self { map, listed_costs: Cache::default(), costs_by_leg: Cache::default(), trees: Cache::default() })
    }

    /// Returns the map of other spaces, which is this one if they are the same.
    pub(super) fn updated(self: &Arc<Self>, spaces: &[FreeSpace]) -> Option<Arc<Self>> {
        if self.map.is_of(spaces) { Some(Arc::clone(self)) } else { self.map.updated(spaces).map(Self::new) }
    }

    /// Adds to each leg what it costs this agent however empty it is.
    pub(super) fn add_standing_costs(&self, agent: Agent, by_leg: &mut [CongestionCost]) {
        let listed = self.listed_costs.get(agent.mobility(), || costs::standing_costs(&self.map, agent));
        for &(leg, CongestionCost { delay, wait, fixed, .. }) in listed.iter() {
            let cost = &mut by_leg[leg.index()];
            *cost = CongestionCost {
                delay: cost.delay + delay,
                wait: cost.wait.max(wait),
                fixed: cost.fixed + fixed,
                ..*cost
            };
        }
    }

    /// Returns the standing costs, indexed by leg.
    pub(super) fn standing_costs(&self, agent: Agent) -> Arc<Vec<CongestionCost>> {
        self.costs_by_leg.get(agent.mobility(), || {
            let mut by_leg = vec![CongestionCost::default(); self.map.leg_count()];
            self.add_standing_costs(agent, &mut by_leg);
            by_leg
        })
    }
}

impl Deref for RouteMap {
    type Target = CorridorMap;

    #[inline]
    fn deref(&self) -> &CorridorMap {
        &self.map
    }
}
