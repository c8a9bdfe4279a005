//! A router plans one agent's route, and shares the search with all who have the same goal.

use super::{Agent, GoalKey, MapsByWallClass, RouteMap, is_clear};
use crate::agents::{Aim, Key};
use crate::nav::{
    CongestionCost, CorridorMap, Cost, FREE_SPEED, Guide, Jams, Leg, MarkId, Path, Prices, Query, SpeedLaw, Spot, Tree,
    View,
};
use crate::site::insert_sorted;
use glam::DVec2;
use std::sync::Arc;
use throng_core::geom::{Bounds, Segment, Shape};
use throng_core::sim::Slider;

/// A search of the whole map pays once this many agents are going to one goal.
const SHARERS: u32 = 6;
/// Routes end at points of a goal that lie about this many metres apart.
const GOAL_SPACING: f64 = 1.5;
/// The end points of routes lie this many metres inside the goal's edge.
const GOAL_INSET: f64 = 0.25;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Pricing {
    Time(SpeedLaw),
    Effort,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Router {
    /// Each agent keeps its trip under this key.
    pub key: Key,
    pub pricing: Pricing,
    pub weight: f64,
    /// Agents replan after this many seconds, or never if it is 0.
    pub period: f64,
    pub sight: f64,
    /// Agents keep this many metres between body and wall where there is room.
    pub gap: f64,
    /// Agents keep to this side of a passage, from -1 for the left to 1 for the right.
    pub side: f64,
    /// This says how much of its place across a passage an agent in a crowd keeps at a bend, from 0 to 1.
    pub keep_lane: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Destination {
    pub shape: Shape,
    pub layer: u8,
    /// This is the index of the listed goal, if the search for it is to be shared.
    pub shared: Option<u32>,
}

/// A rival is an earlier path to the same place, on the same map. A new one is of use only if it costs less than `ceiling`.
#[derive(Clone, Copy)]
pub(super) struct Rival<'a> {
    pub path: &'a Path,
    pub ceiling: f64,
}

impl Destination {
    pub fn listed(agent: Agent, goal: u32, is_popular: bool) -> Self {
        let goals = &agent.world.goals;
        let shared = (is_popular && !goals.get(goal).moves()).then_some(goal);
        Self { shape: goals.shape(goal, agent.world.clock.now()), layer: goals.layer(goal), shared }
    }

    /// Returns the destination that is the agent's own goal.
    pub fn of(agent: Agent) -> Option<Self> {
        match agent.behavior_state().aim {
            Aim::Listed(goal) => {
                Some(Self::listed(agent, goal, agent.world.goals.holders(goal, &agent.world.occupancy) >= SHARERS))
            }
            _ => Some(Self { shape: agent.goal()?, layer: agent.goal_layer(), shared: None }),
        }
    }

    /// Returns points spread over the destination, clamped to `area`.
    pub fn spots(&self, area: Bounds) -> Vec<Spot> {
        let bounds = Bounds::of(self.shape.outline());
        let size = bounds.size();
        // A large goal has about 100 points at most. A long, thin one has most of them along its length.
        let spacing = GOAL_SPACING.max(size.element_product().sqrt() / 8.0).max(size.max_element() / 32.0);
        let counts = (size / spacing).round();
        let shares =
            |count: f64| (0..=count as u32).map(move |step| if count > 0.0 { f64::from(step) / count } else { 0.5 });
        let points = shares(counts.y).flat_map(|y| shares(counts.x).map(move |x| bounds.min + size * DVec2::new(x, y)));
        let inside = points.map(|point| self.shape.target(point, GOAL_INSET)).chain([self.shape.centroid()]);
        let mut spots: Vec<Spot> =
            inside.map(|at| Spot { point: at.clamp(area.min, area.max), layer: self.layer }).collect();
        spots.dedup();
        spots
    }
}

/// Returns where an agent is on a map, and in which cell. One that is inside a wall or off the map is given the nearest
/// place.
pub(super) fn place_on_map(agent: Agent, map: &CorridorMap) -> Option<(Spot, u32)> {
    let area = agent.world.routing().area;
    let spot = Spot { point: agent.position().clamp(area.min, area.max), layer: agent.layer() };
    map.locate(spot).map(|stretch| (spot, stretch)).or_else(|| {
        let in_sight = |stretch: &crate::nav::Stretch| {
            !agent.is_walled_off(Segment::new(spot.point, stretch.foothold(spot.point, agent.radius())))
        };
        let stretch = [0.1, 1.0, 10.0, 1e3].into_iter().find_map(|range| map.nearest(spot, range, in_sight))?;
        Some((Spot { point: map.stretch(stretch).foothold(spot.point, agent.radius()), ..spot }, stretch))
    })
}

/// Returns the marks that the agent avoids along with everyone of its mobility, sorted.
fn commonly_avoided(agent: Agent) -> Vec<MarkId> {
    let mut avoided = agent.mobility().barred(agent.site());
    avoided.extend(agent.world.knowledge.common());
    avoided.sort_unstable();
    avoided
}

/// Returns all marks that the agent avoids, sorted.
pub(super) fn avoided_by(agent: Agent) -> Vec<MarkId> {
    let mut avoided = commonly_avoided(agent);
    agent.world.knowledge.personal(agent.id()).iter().for_each(|&mark| _ = insert_sorted(&mut avoided, mark));
    avoided
}

impl MapsByWallClass {
    pub(super) fn congestion_costs(&self, agent: Agent, cost: Cost) -> Arc<Vec<CongestionCost>> {
        let map = &self.static_maps.map;
        self.forecast.congestion_costs.get((cost, agent.mobility()), || {
            let mut by_leg = self.forecast.loads.congestion_costs(map, cost);
            map.add_standing_costs(agent, &mut by_leg);
            for (number, ride) in map.rides() {
                let Some(delays) = self.forecast.lift_delays.get(ride.lift as usize) else { continue };
                for end in [0, 1] {
                    let landing = agent.site().lifts[ride.lift as usize].landing_on(ride.layers[1 - end]);
                    by_leg[Leg::towards(number, end).index()].delay +=
                        landing.map_or(0.0, |at| FREE_SPEED * delays[at]);
                }
            }
            by_leg
        })
    }
}

fn goal_key(agent: Agent, goal: u32, radius_class: f64, prices: Prices) -> GoalKey {
    let avoided = prices.avoided.to_vec();
    GoalKey { goal, radius_class_bits: radius_class.to_bits(), mobility: agent.mobility(), avoided }
}

/// Returns the tree of the empty map that leads to a shared goal.
fn empty_tree(agent: Agent, map: &RouteMap, radius: f64, (goal, to): (u32, Destination), prices: Prices) -> Arc<Tree> {
    let class = map.radius_class(radius);
    let blind = Prices { weight: 0.0, view: None, ..prices };
    map.trees.get(goal_key(agent, goal, class, prices), || {
        Tree::new(map, &to.spots(agent.world.routing().area), class, blind, true)
    })
}

impl Router {
    /// Returns a router that plans by length alone, and does not replan periodically.
    pub fn plain(key: Key) -> Self {
        Self {
            key,
            pricing: Pricing::Time(SpeedLaw::Linear),
            weight: 0.0,
            period: 0.0,
            sight: f64::INFINITY,
            gap: 0.2,
            side: 0.0,
            keep_lane: 0.0,
        }
    }

    pub(super) fn sliders(&self) -> [Slider; 3] {
        let slider = |label, help, unit, top: f64, value: f64, special| Slider {
            label,
            help,
            unit,
            top: if value.is_finite() { top.max(value) } else { top },
            value,
            special,
        };
        [
            slider(
                "Delay weight",
                "0 takes the shortest way, 1 the quickest, and more shuns crowds",
                "",
                5.0,
                self.weight,
                None,
            ),
            slider("Replan period", "How often each agent thinks again", " s", 30.0, self.period, Some((0.0, "never"))),
            slider(
                "View distance",
                "Crowds further away, or behind walls, are not seen",
                " m",
                500.0,
                self.sight,
                Some((f64::INFINITY, "all")),
            ),
        ]
    }

    /// Returns the router with the values that the user has set on the sliders.
    pub(super) fn with_slider_values(self, agent: Agent) -> Self {
        let [weight, period, sight] = agent.world.routing().sliders;
        Self {
            weight: weight.unwrap_or(self.weight),
            period: period.unwrap_or(self.period),
            sight: sight.unwrap_or(self.sight),
            ..self
        }
    }

    pub(super) fn cost(&self, agent: Agent) -> Cost {
        match self.pricing {
            Pricing::Time(law) => Cost::Time(law),
            // The speed is rounded to 0.2 m/s, so that agents of similar speeds share a search.
            Pricing::Effort => Cost::Effort((agent.params().pref_speed * 5.0).round().clamp(1.0, 1000.0) as u16 * 20),
        }
    }

    pub(super) fn prices<'a>(
        &self,
        congestion_costs: &'a [CongestionCost],
        view: Option<&'a View>,
        avoided: &'a [MarkId],
    ) -> Prices<'a> {
        Prices { congestion_costs, weight: self.weight, view, avoided }
    }

    /// Returns what an agent with a view distance sees now, with those of its `earlier` jams that are out of sight.
    pub(super) fn view(&self, agent: Agent, earlier: &Jams) -> Option<View> {
        if self.sight.is_infinite() || self.weight == 0.0 {
            return None;
        }
        let map_set = agent.world.routing().map_set(agent);
        let map = &map_set.static_maps.map;
        let (eye, stretch) = place_on_map(agent, map)?;
        Some(map.view(eye.point, stretch, self.sight, &map_set.congestion_costs(agent, self.cost(agent)), earlier))
    }

    fn live_tree(&self, agent: Agent, radius: f64, goal: u32, to: Destination, prices: Prices) -> Arc<Tree> {
        let routing = agent.world.routing();
        let map_set = agent.world.routing().map_set(agent);
        let class = map_set.static_maps.map.radius_class(radius);
        let key = super::TreeKey {
            goal: goal_key(agent, goal, class, prices),
            cost: self.cost(agent),
            weight_bits: self.weight.to_bits(),
        };
        map_set
            .forecast
            .trees
            .get(key, || Tree::new(&map_set.static_maps.map, &to.spots(routing.area), class, prices, true))
    }

    /// Returns the corners of the shortest line along a path that [`Self::search`] has just found.
    pub fn line_of(&self, agent: Agent, path: &Path) -> Vec<DVec2> {
        path.line(&agent.world.routing().map_set(agent).static_maps.map, agent.position(), self.wall_clearance(agent))
    }

    /// Returns false if the shared search shows that no route costs less than `share` of this path.
    pub(super) fn may_improve(&self, agent: Agent, to: Destination, path: &mut Path, share: f64) -> bool {
        let Some(goal) = to.shared.filter(|_| self.weight > 0.0 && self.sight.is_infinite()) else { return true };
        if !agent.world.knowledge.personal(agent.id()).is_empty() {
            return true;
        }
        let map_set = agent.world.routing().map_set(agent);
        let congestion_costs = map_set.congestion_costs(agent, self.cost(agent));
        let avoided = commonly_avoided(agent);
        let prices = self.prices(&congestion_costs, None, &avoided);
        map_set.static_maps.map.may_improve(
            path,
            &self.live_tree(agent, agent.radius(), goal, to, prices),
            prices,
            share,
        )
    }

    /// Returns the cheapest path for a body of this radius, under the present congestion and by what the agent knows.
    pub fn search(&self, agent: Agent, radius: f64, to: Destination) -> Option<Path> {
        self.search_with(agent, radius, to, None, self.view(agent, &Jams::default()).as_ref())
    }

    /// Works like [`Self::search`], given the agent's view.
    ///
    /// What only this agent knows is taken into account once a path meets it, so that most searches can still be shared.
    pub(super) fn search_with(
        &self,
        agent: Agent,
        radius: f64,
        mut to: Destination,
        old: Option<Rival>,
        view: Option<&View>,
    ) -> Option<Path> {
        let map = &agent.world.routing().map_set(agent).static_maps.map;
        let personal = agent.world.knowledge.personal(agent.id());
        let mut avoided = commonly_avoided(agent);
        loop {
            let path = self.search_avoiding(agent, radius, to, old, view, &avoided)?;
            let is_unheeded =
                |mark: &MarkId| personal.binary_search(mark).is_ok() && avoided.binary_search(mark).is_err();
            let legs = if personal.is_empty() { &[] } else { path.ahead() };
            let met = map.marks_along(legs).find(is_unheeded);
            match met {
                None => return Some(path),
                // Hardly two people have seen the same parts of the smoke.
                Some(MarkId::Smoke(_)) => {
                    avoided = avoided_by(agent);
                    to.shared = None;
                }
                Some(mark) => _ = insert_sorted(&mut avoided, mark),
            }
        }
    }

    fn search_avoiding(
        &self,
        agent: Agent,
        radius: f64,
        to: Destination,
        old: Option<Rival>,
        view: Option<&View>,
        avoided: &[MarkId],
    ) -> Option<Path> {
        let routing = agent.world.routing();
        let map_set = routing.map_set(agent);
        let map = &*map_set.static_maps.map;
        let congestion_costs = map_set.congestion_costs(agent, self.cost(agent));
        let (start, stretch) = place_on_map(agent, map)?;
        let prices = self.prices(&congestion_costs, view, avoided);
        let (tree, guide) = match to.shared {
            Some(goal) if self.weight == 0.0 || self.sight.is_finite() => {
                let guide = if self.weight == 0.0 {
                    Guide::Priced
                } else {
                    Guide::Empty(old.map_or(f64::INFINITY, |old| old.ceiling))
                };
                (empty_tree(agent, map, radius, (goal, to), prices), guide)
            }
            Some(goal) => (self.live_tree(agent, radius, goal, to, prices), Guide::Priced),
            None => (
                Arc::new(Tree::new(map, &to.spots(routing.area), radius, prices, false)),
                Guide::Local(old.map(|old| old.path)),
            ),
        };
        let query = Query { start: start.point, stretch, radius, prices, tree: &tree, guide };
        let nearest = to.shape.target(start.point, GOAL_INSET);
        map.search_with_shortcut(query, nearest, || to.layer == start.layer && is_clear(agent, nearest))
    }
}

/// Returns the shortest path through shut doors, with its map, for an agent that has no open route.
pub(crate) fn through_shut_doors(agent: Agent<'_>, radius: f64, to: Destination) -> Option<(Path, &Arc<RouteMap>)> {
    let map = &agent.world.routing().map_set(agent).static_maps.unbarred;
    let mut avoided = agent.world.obstacles.any_door_is_shut.then(|| avoided_by(agent))?;
    avoided.retain(|mark| matches!(mark, MarkId::Flight(_) | MarkId::Lift(_) | MarkId::Evacuating(_)));
    Some((on_empty_map(agent, radius, map, to, &avoided)?, map))
}

/// Returns the shortest path on the given map, from a search that is not shared.
pub(super) fn shortest(agent: Agent, radius: f64, map: &RouteMap, to: Destination) -> Option<Path> {
    on_empty_map(agent, radius, map, Destination { shared: None, ..to }, &avoided_by(agent))
}

fn on_empty_map(agent: Agent, radius: f64, map: &RouteMap, to: Destination, avoided: &[MarkId]) -> Option<Path> {
    let (start, stretch) = place_on_map(agent, map)?;
    let prices = Prices { congestion_costs: &map.standing_costs(agent), avoided, ..Prices::NONE };
    let (tree, guide) = match to.shared {
        Some(goal) => (empty_tree(agent, map, radius, (goal, to), prices), Guide::Priced),
        None => {
            (Arc::new(Tree::new(map, &to.spots(agent.world.routing().area), radius, prices, false)), Guide::Local(None))
        }
    };
    map.search(Query { start: start.point, stretch, radius, prices, tree: &tree, guide })
}
