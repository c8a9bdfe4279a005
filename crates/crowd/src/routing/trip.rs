//! A trip is one agent on its route. It follows its corridor, and replans when that is due or the route is barred.

use super::jam_watch::JamWatch;
use super::router::{Rival, avoided_by, place_on_map, shortest, through_shut_doors};
use super::{Agent, Destination, RouteMap, Router, arrive, bypass};
use crate::agents::{Hindrance, Intent};
use crate::nav::{Heading, Jams, Leg, Path, Ride, View, WallClearance, WallKind};
use glam::DVec2;
use std::sync::Arc;
use throng_core::geom::{Bounds, Segment};
use throng_core::sim::Clock;

/// An agent checks its corridor at least once in the first of these periods, in seconds. The second applies if it is
/// blocked, has strayed or walks straight to its goal, or if its goal or any obstacle moves.
const CHECK_PERIODS: [f64; 2] = [2.0, 0.5];
/// An agent has passed an aim once it is within this many metres of it.
const PASSED: f64 = 0.4;
/// The way to an aim passes a corner by at least this share of the agent's radius.
const LEAST_CORNER_CLEARANCE: f64 = 0.5;
/// An agent has strayed once it is more than this many metres from its line.
const STRAYED: f64 = 0.7;
/// An agent switches to another route only if that costs less than this fraction of the present one.
pub(super) const WORTH_SWITCHING: f64 = 0.95;
/// An agent keeps its lane fully when this many others are within [`COMPANY_RANGE`], and in proportion with fewer.
const COMPANY: usize = 3;
/// Others count as an agent's company within this many metres.
const COMPANY_RANGE: f64 = 2.5;
/// In company, an agent gives up this share of the gap that it likes to keep from walls.
const GAP_GIVEN_UP: f64 = 0.75;
/// The multiples of the golden ratio have evenly spread fractional parts, which staggers the agents' checks and plans.
pub(super) const GOLDEN: f64 = 0.618_033_988_749_895;

#[derive(Clone)]
pub(crate) struct Trip {
    /// The agent is walking along this line.
    line: Segment,
    /// These corners follow the end of the line. The last may be repeated.
    corners: [DVec2; 3],
    /// The agent checks its corridor again at these ticks, one for each of the periods.
    next_checks: [u64; 2],
    /// The maps had this version at the last check.
    version: u64,
    /// This many things had ceased to be in the way when the trip was planned.
    retractions: u64,
    /// This is true if nothing stands between the agent and its goal.
    pub is_direct: bool,
    /// This is true if the agent has met an obstacle that only the bypass map holds.
    pub(super) is_obstructed: bool,
    /// This is true if the path is on the bypass map, or leads through a shut door.
    pub is_detour: bool,
    /// This is true if the agent's only route leads through a shut door.
    pub is_barred: bool,
    pub(super) bottleneck: Option<Leg>,
    /// If the only route has a gap narrower than the shoulders, it was planned for this radius, in metres.
    sideways_radius: Option<f32>,
    /// The trip's map holds the walls of these obstacle classes.
    classes: u32,
    pub(super) map: Arc<RouteMap>,
    pub(super) path: Path,
    /// The goal's centroid was here when the trip began.
    goal_at: DVec2,
    /// The agent last planned at this time, in seconds.
    pub(super) planned_at: f64,
    pub(super) watch: JamWatch,
    /// An agent with a view distance remembers these jams.
    pub(super) jams: Jams,
}

/// Returns whether the agent can walk straight to a point, coming no nearer to a wall than its radius
/// or than either end is.
pub(crate) fn is_clear(agent: Agent, to: DVec2) -> bool {
    !comes_near_wall(agent, to, 0.95)
}

/// Returns whether the straight way to an aim meets a wall too squarely for the body to slide past it. The aim may still be
/// in sight, since a line of sight can graze a jamb that stops a body.
fn cuts_corner(agent: Agent, aim: DVec2) -> bool {
    comes_near_wall(agent, aim, LEAST_CORNER_CLEARANCE)
}

/// Returns whether the straight way to a point leaves less than a share of the clearance that [`is_clear`] describes.
fn comes_near_wall(agent: Agent, to: DVec2, share: f64) -> bool {
    let way = Segment::new(agent.position(), to);
    let radius = agent.radius();
    agent.meets_wall(way, radius, |wall| {
        let room = radius.min(wall.segment.distance(way.start)).min(wall.segment.distance(to));
        wall.kind != WallKind::Moving && (wall.segment.separation(way) < share * room || wall.cuts(way))
    })
}

/// Returns whether the straight line to a point crosses an opening that limits the flow. An agent that sees its goal
/// through such a door is still part of its queue, and must go on comparing it with other doors.
fn passes_limited_door(agent: Agent, to: DVec2) -> bool {
    let way = Segment::new(agent.position(), to);
    let mut limited =
        agent.site().openings.iter().filter(|opening| opening.period() > 0.0 || opening.only_leftwards.is_some());
    limited.any(|opening| opening.line_on(agent.layer()).is_some_and(|line| line.crosses(way)))
}

/// Returns how far an agent is in company, from 0 to 1.
pub(super) fn company(agent: Agent) -> f64 {
    let is_near = |other: &Agent| {
        other.slot != agent.slot && other.position().distance_squared(agent.position()) < COMPANY_RANGE * COMPANY_RANGE
    };
    let near = agent.world.agents_on(agent.layer(), Bounds::at(agent.position()).grown(COMPANY_RANGE)).filter(is_near);
    near.take(COMPANY).count() as f64 / COMPANY as f64
}

impl Trip {
    /// Returns the ride in a lift that the trip takes from the agent's layer.
    pub fn next_ride(&self) -> Option<Ride> {
        self.path.next_ride(&self.map)
    }

    /// Returns the metres that are left to walk from a position.
    pub fn length_from(&self, position: DVec2) -> f64 {
        self.map.price(position, self.path.ahead(), self.path.end, crate::nav::Prices::NONE).0
    }

    /// Says whether anything has ceased to be in the way since the trip was planned.
    pub fn may_have_opened(&self, agent: Agent) -> bool {
        self.retractions != agent.world.knowledge.retractions
    }

    /// Says whether the route leads through something that the agent knows to be in its way.
    fn is_known_to_be_barred(&self, agent: Agent) -> bool {
        self.map.toll_along(agent.position(), self.path.ahead(), self.path.end, &avoided_by(agent)).is_infinite()
    }

    /// Says whether the path's legs are those of the map on which the crowd is counted.
    pub(super) fn is_on_present_map(&self, agent: Agent) -> bool {
        Arc::ptr_eq(&self.map, &agent.world.routing().map_set(agent).static_maps.map)
    }

    /// Returns the radius for which the trip is planned, in metres.
    fn radius(&self, agent: Agent) -> f64 {
        self.sideways_radius.map_or(agent.radius(), f64::from)
    }
}

impl Router {
    /// Returns how the agent keeps off the walls. Alone it takes the shortest line, and in company it keeps its lane.
    pub(super) fn wall_clearance(&self, agent: Agent) -> WallClearance {
        let company = if self.keep_lane > 0.0 { company(agent) } else { 0.0 };
        WallClearance {
            radius: agent.radius(),
            preferred: agent.radius() + self.gap * (1.0 - GAP_GIVEN_UP * company),
            side: self.side,
            keep_lane: self.keep_lane * company,
        }
    }

    /// Plans a trip. It leads through gaps that can only be passed sideways if there is no other route.
    pub fn plan_trip(&self, agent: Agent, to: Destination) -> Option<Trip> {
        self.plan_remembering(agent, to, &Jams::default())
    }

    fn plan_remembering(&self, agent: Agent, to: Destination, jams: &Jams) -> Option<Trip> {
        self.plan_for_body(agent, agent.radius(), to, jams)
            .or_else(|| self.plan_for_body(agent, agent.sideways_radius()?, to, jams))
    }

    fn plan_for_body(&self, agent: Agent, radius: f64, to: Destination, jams: &Jams) -> Option<Trip> {
        let routing = agent.world.routing();
        let own_map = &routing.map_set(agent).static_maps.map;
        let router = self.with_slider_values(agent);
        let view = router.view(agent, jams);
        let open = router.search_with(agent, radius, to, None, view.as_ref()).map(|path| (path, own_map));
        let is_barred = open.is_none();
        let (path, map) = open.or_else(|| through_shut_doors(agent, radius, to))?;
        let mut trip = Trip {
            path,
            map: Arc::clone(map),
            line: Segment::new(agent.position(), agent.position()),
            corners: [agent.position(); 3],
            next_checks: [0; 2],
            version: routing.map_version,
            retractions: agent.world.knowledge.retractions,
            is_direct: false,
            is_obstructed: false,
            is_detour: is_barred,
            is_barred,
            bottleneck: None,
            sideways_radius: (radius < agent.radius()).then_some(radius as f32),
            classes: agent.world.routing().map_set(agent).classes,
            goal_at: to.shape.centroid(),
            planned_at: agent.world.clock.now(),
            watch: JamWatch::default(),
            jams: view.map(View::into_jams).unwrap_or_default(),
        };
        router.accept_crowds(&mut trip, agent);
        Some(trip)
    }

    /// Returns the preferred velocity along a trip, or `None` if there is no longer a route.
    #[inline]
    pub fn follow(&self, trip: &mut Trip, agent: Agent, to: impl Fn() -> Option<Destination>) -> Option<Intent> {
        let clock = agent.world.clock;
        let position = agent.position();
        let speed = agent.params().pref_speed;
        let is_near = |aim: DVec2| aim.distance_squared(position) < PASSED.max(f64::from(speed) * clock.dt).powi(2);
        while is_near(trip.line.end) && trip.corners[0] != trip.line.end && !cuts_corner(agent, trip.corners[0]) {
            trip.line = Segment::new(position, trip.corners[0]);
            trip.corners = [trip.corners[1], trip.corners[2], trip.corners[2]];
        }
        let line = trip.line;
        let hurries =
            agent.motion().blocked > 1.0 || agent.world.obstacles.any_move || agent.goal_moves() || trip.is_barred;
        let has_strayed = line.side(position).powi(2) > STRAYED * STRAYED * line.vector().length_squared();
        let is_done = is_near(line.end) || (line.end - position).dot(line.vector()) < 0.0;
        let has_noticed_jam = self.notices_jam(trip, agent);
        let is_due = clock.tick >= trip.next_checks[usize::from(hurries || has_strayed || trip.is_direct)]
            || (is_done && !trip.is_direct)
            || trip.version != agent.world.routing().map_version
            || agent.has_news()
            || has_noticed_jam;
        if is_due && self.with_slider_values(agent).check_corridor(trip, agent, to()?).is_none() {
            // The check stays due, or the next call would follow a corridor that is gone.
            trip.next_checks = [0; 2];
            return None;
        }
        Some(match trip.line.end {
            _ if trip.is_direct => arrive(agent, to()?.shape.target(position, agent.radius())),
            aim if aim == trip.path.end => arrive(agent, aim),
            aim => Intent::along(aim - position, speed),
        })
    }

    fn check_corridor(&self, trip: &mut Trip, agent: Agent, to: Destination) -> Option<()> {
        let clock = agent.world.clock;
        let position = agent.position();
        // The agents' first checks are staggered, and checks are frequent enough that no plan is overdue for long.
        let stagger = if trip.next_checks[0] == 0 { (f64::from(agent.id().0) * GOLDEN).fract() } else { 1.0 };
        let longest = if self.period > 0.0 { self.period / 2.0 } else { f64::MAX };
        trip.next_checks =
            CHECK_PERIODS.map(|period| clock.tick + Clock::steps_in(period.min(longest) * stagger, clock.dt).max(1));
        let map_version = agent.world.routing().map_version;
        let is_outdated = std::mem::replace(&mut trip.version, map_version) != map_version;
        let needs_new_route = match trip.is_barred {
            // The door that barred the agent's route may have opened.
            true => is_outdated || agent.has_news() || trip.may_have_opened(agent),
            false => (agent.has_news() || agent.world.obstacles.any_door_is_shut) && trip.is_known_to_be_barred(agent),
        };
        if needs_new_route {
            self.restart(trip, agent, to)?;
        }

        self.keep_current(trip, agent, to)?;
        let mut heading = self.heading(trip, agent);
        if heading.is_some() && self.replan(trip, agent, to) {
            heading = self.heading(trip, agent);
        }
        if trip.planned_at == clock.now() {
            self.accept_crowds(trip, agent);
        }
        let target = to.shape.target(agent.position(), agent.radius());
        let is_near = trip.is_direct
            || heading.is_some_and(|it| it.aims[0] == trip.path.end)
            || target.distance(agent.position()) < 1.0;
        trip.is_direct = is_near
            && !trip.is_detour
            && agent.layer() == to.layer
            && is_clear(agent, target)
            && !passes_limited_door(agent, target);
        if heading.is_none() && !trip.is_direct {
            let detour = (trip.is_detour && !trip.is_barred)
                .then(|| shortest(agent, trip.radius(agent), &trip.map, to))
                .flatten();
            match detour {
                Some(path) => trip.path = path,
                None => self.restart(trip, agent, to)?,
            }
            heading = self.heading(trip, agent);
        }
        let fallback =
            || if trip.is_direct { target } else { trip.map.stretch(trip.path.ahead()[0].stretch()).at(0.5) };
        let [aim, corners @ ..] = heading.filter(|_| !trip.is_direct).map_or_else(|| [fallback(); 4], |it| it.aims);
        trip.line = Segment::new(position, aim);
        trip.corners = corners;
        trip.bottleneck = heading.map(|heading| heading.bottleneck);
        trip.is_obstructed = bypass::is_obstructed(agent, aim);
        Some(())
    }

    pub(super) fn heading(&self, trip: &mut Trip, agent: Agent) -> Option<Heading> {
        let wall_clearance = self.wall_clearance(agent);
        let Trip { path, map, .. } = trip;
        let cuts_corner = |aim: DVec2| cuts_corner(agent, aim);
        path.heading(map, agent.spot(), wall_clearance, cuts_corner).or_else(|| {
            let (spot, _) = place_on_map(agent, map).filter(|&(spot, _)| spot != agent.spot())?;
            path.heading(map, spot, wall_clearance, cuts_corner)
        })
    }

    fn restart(&self, trip: &mut Trip, agent: Agent, to: Destination) -> Option<()> {
        if trip.classes != agent.world.routing().map_set(agent).classes {
            trip.jams = Jams::default();
        }
        *trip = Trip { next_checks: trip.next_checks, ..self.plan_remembering(agent, to, &trip.jams)? };
        Some(())
    }

    /// Plans anew if the goal has moved far, or the walls have changed where the corridor runs.
    fn keep_current(&self, trip: &mut Trip, agent: Agent, to: Destination) -> Option<()> {
        let map_set = agent.world.routing().map_set(agent);
        let map = &map_set.static_maps.map;
        let goal_at = to.shape.centroid();
        let has_moved = goal_at.distance(trip.goal_at) > (0.1 * goal_at.distance(agent.position())).max(0.3);
        let has_other_walls = trip.classes != map_set.classes;
        let is_outdated = !trip.is_detour && !trip.is_on_present_map(agent);
        if has_moved || has_other_walls || (is_outdated && !map.keeps(&trip.map, trip.path.ahead())) {
            return self.restart(trip, agent, to);
        }
        if is_outdated {
            // The legs behind the agent may be gone from the new map.
            trip.path.forget_the_past();
            trip.map = Arc::clone(map);
        }
        Some(())
    }

    /// Plans again if that is due, and returns whether the agent has taken another route.
    fn replan(&self, trip: &mut Trip, agent: Agent, to: Destination) -> bool {
        let map_set = agent.world.routing().map_set(agent);
        let now = agent.world.clock.now();
        // Each agent or party replans at its own phase, or else all would switch routes together.
        let phase = f64::from(agent.choice_key()) * GOLDEN;
        let is_due =
            |period: f64| period > 0.0 && (now / period + phase).floor() > (trip.planned_at / period + phase).floor();
        let radius = trip.radius(agent);
        // An agent that has left a row of seats takes the aisles, although other rows might be shorter.
        if trip.sideways_radius.is_some()
            && let Some(wider) = self.plan_for_body(agent, agent.radius(), to, &trip.jams)
        {
            *trip = Trip { next_checks: trip.next_checks, ..wider };
            return true;
        }
        if (trip.is_obstructed || trip.is_detour) && is_due(1.0) {
            trip.planned_at = now;
            let round = map_set.bypass.map.as_ref().and_then(|map| Some((map, shortest(agent, radius, map, to)?)));
            let is_needed = |path: &Path| {
                trip.is_obstructed
                    || shortest(agent, radius, &map_set.static_maps.map, to)
                        .is_some_and(|free| path.cost > free.cost + 0.02)
            };
            if let Some((map, path)) = round.filter(|(_, path)| is_needed(path)) {
                trip.map = Arc::clone(map);
                trip.path = path;
                trip.is_detour = true;
                trip.is_barred = false;
                return true;
            } else if trip.is_detour && !trip.is_barred {
                return self.restart(trip, agent, to).is_some();
            } else if trip.is_barred {
                return false;
            }
        } else if trip.is_detour
            || trip.is_direct
            || !(is_due(self.period) || agent.has_news() || trip.watch.has_noticed)
        {
            return false;
        }
        trip.planned_at = now;
        let is_worth_a_search =
            agent.has_news() || (self.period > 0.0 && self.may_improve(agent, to, &mut trip.path, WORTH_SWITCHING));
        if !is_worth_a_search {
            return false;
        }
        let view = self.view(agent, &trip.jams);
        let switches = self.switch_if_better(trip, agent, to, view.as_ref());
        trip.jams = view.map(View::into_jams).unwrap_or_default();
        switches
    }

    fn switch_if_better(&self, trip: &mut Trip, agent: Agent, to: Destination, view: Option<&View>) -> bool {
        let price = || {
            let congestion_costs = agent.world.routing().map_set(agent).congestion_costs(agent, self.cost(agent));
            let avoided = avoided_by(agent);
            trip.map.price(
                agent.position(),
                trip.path.ahead(),
                trip.path.end,
                self.prices(&congestion_costs, view, &avoided),
            )
        };
        // Only a search with a view is long enough for a ceiling to pay.
        let priced = view.map(|_| price());
        let rival =
            Rival { path: &trip.path, ceiling: priced.map_or(f64::INFINITY, |(cost, _)| WORTH_SWITCHING * cost) };
        let new = self.search_with(agent, trip.radius(agent), to, Some(rival), view);
        if let Some(same) = new.as_ref().filter(|new| new.legs == trip.path.ahead()) {
            trip.path.seen = trip.path.at + same.seen;
            return false;
        }
        let (cost, seen) = priced.unwrap_or_else(price);
        let Some(better) = new.filter(|new| new.cost < WORTH_SWITCHING * cost) else {
            trip.path.seen = trip.path.at + seen;
            return false;
        };
        trip.path = better;
        trip.watch.note_switch(agent.world.clock.now());
        true
    }
}

/// An attempt at planning gives a path, or else why and in which tick it failed.
pub(crate) type Attempt<Path> = Result<Path, (Hindrance, u64)>;
