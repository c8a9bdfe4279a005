//! This module decides which other agents an agent senses.

use super::Agent;
use crate::nav::STOREY;
use crate::site::TrackedMesh;
use std::sync::Arc;
use throng_core::geom::{Bounds, Segment};
use throng_core::spatial::Found;

/// This test says whether the first agent can sense the second.
pub(crate) type Senses = Arc<dyn Fn(Agent, Agent) -> bool + Send + Sync>;

pub(crate) trait Sensing: Copy {
    /// Says whether the two agents are on one floor, and the spatial query lets this one sense the other.
    fn can_sense(self, other: Self) -> bool;

    /// Finds the nearest agents that this one can sense, whether or not walls hide them.
    fn find_nearest(self, found: &mut Found);

    /// Lists the ranks of those on other layers, within `range`, whom this agent can sense by way of a flight.
    /// There are none unless the index keeps layers apart.
    fn list_across_flights(self, range: f64, ranks: &mut Vec<usize>);

    /// Returns the agents that the model will avoid, nearest first.
    fn neighbours(self, found: &mut Found) -> impl Iterator<Item = Self>;
}

impl Sensing for Agent<'_> {
    fn can_sense(self, other: Self) -> bool {
        let in_sight = |mesh: &TrackedMesh| match (self.polygon(mesh), other.polygon(mesh)) {
            (Some(from), Some(to)) => mesh.mesh.sees(Segment::new(self.position(), other.position()), from, to),
            _ => true,
        };
        let touching = || self.position().distance(other.position()) < self.radius() + other.radius();
        self.shares_floor_with(other)
            && !other.is_unseen()
            && (self.site().query.mesh.as_ref().is_none_or(in_sight) || touching())
            && self.world.plan.senses.as_ref().is_none_or(|senses| senses(self, other))
    }

    fn find_nearest(self, found: &mut Found) {
        let strips = self.world.agents.strips();
        let rank = strips.rank(self.slot);
        let wanted = self.params().wanted();
        let accepts = |rank| !self.world.is_selective() || self.can_sense(self.world.agent(strips.slot(rank)));
        strips.nearest(rank, wanted, found, accepts);
        let mut ranks = Vec::new();
        self.list_across_flights(found.reach().into(), &mut ranks);
        if !ranks.is_empty() {
            ranks.extend(found.ranks());
            strips.nearest_among(rank, wanted, ranks.into_iter(), found);
        }
    }

    fn list_across_flights(self, range: f64, ranks: &mut Vec<usize>) {
        let agents = &self.world.agents;
        ranks.clear();
        if !agents.is_indexed_by_layer() {
            return;
        }
        let around = Bounds::at(self.position()).grown(range);
        for flight in self
            .site()
            .layers
            .flights_of(self.layer())
            .filter(|flight| flight.run.distance(self.position()) < range + flight.width)
        {
            let Some(layer) = flight.other_layer(self.layer()) else { continue };
            let is_on_it = flight.share(self.position()).is_some();
            let Bounds { min, max } = if is_on_it { around } else { flight.bounds() };
            let area = Bounds { min: min.max(around.min), max: max.min(around.max) };
            // The margin covers the rounding of the index, which makes the exact choice.
            let is_near = |other: &Self| other.position().distance_squared(self.position()) < (range + 0.01).powi(2);
            let is_joined = |other: &Self| is_on_it || flight.share(other.position()).is_some();
            let height = |agent: Self| agent.site().layers.ground(agent.position(), agent.layer()).0;
            let own_height = height(self);
            let senses = |other: &Self| match self.world.is_selective_only_by_layer() {
                true => (height(*other) - own_height).abs() <= STOREY,
                false => self.can_sense(*other),
            };
            let sensed =
                self.world.agents_on(layer, area).filter(|other| is_near(other) && is_joined(other) && senses(other));
            sensed.for_each(|other| ranks.push(agents.strips().rank(other.slot)));
        }
        ranks.sort_unstable();
        ranks.dedup();
    }

    fn neighbours(self, found: &mut Found) -> impl Iterator<Item = Self> {
        let strips = self.world.agents.strips();
        let site = self.site();
        let at = move |rank| self.world.agent(strips.slot(rank));
        self.find_nearest(found);
        let hidden = move |other: &Self| self.is_walled_off(Segment::new(self.position(), other.position()));
        found.ranks().map(at).filter(move |other| !(site.query.test_visibility && hidden(other)))
    }
}
