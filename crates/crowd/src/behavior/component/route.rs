//! This velocity component follows a route on the corridor map, which needs nothing but the walls.

use super::direct::Direct;
use super::planned::Planner;
use super::{BlendAttrs, VelComponent, over_terrain};
use crate::agents::{Hindrance, Intent, Key, Memory};
use crate::behavior::goal::{POINT, PointAttrs};
use crate::behavior::{Agent, Factory, Loader, Steering};
use crate::explanation::Explanation;
use crate::nav::SpeedLaw;
use crate::routing::{Attempt, Destination, Pricing, Router, Trip, explain_trip, is_clear};
use glam::DVec2;
use throng_core::geom::Shape;
use throng_core::input::{Attr, Span, Spec, attributes, choices};

/// An agent has passed a waypoint once it is within this many metres of it.
const PASSED: f64 = 1.5;

choices! {
    enum Cost {
        Time = "time",
        Effort = "effort",
    }

    enum SpeedLawName {
        Linear = "linear",
        Weidmann = "weidmann",
    }
}

attributes! {
    struct RouteAttrs<'a> {
        delay_weight: f64 =
            Attr::number("delay_weight", "", "How much delay counts: 0 takes the shortest way, 1 the quickest")
                .or("1")
                .within(0.0, 1e3),
        replan_period: f64 =
            Attr::number("replan_period", "s", "How often each agent thinks again; 0 for never").or("5").at_least(0.0),
        view_distance: Option<f64> =
            Attr::number("view_distance", "m", "Crowds further away, or behind walls, are not seen; without it, all are")
                .optional()
                .at_least(0.0),
        cost: Option<Cost> =
            Attr::choice("cost", Cost::NAMES, "What is saved; without it, effort under ple and otherwise time")
                .optional(),
        speed_law: SpeedLawName =
            Attr::choice("speed_law", SpeedLawName::NAMES, "How a crowd is expected to slow it").or("linear"),
        wall_gap: f64 =
            Attr::number("wall_gap", "m", "The air that it keeps between body and wall, where there is room")
                .or("0.2")
                .at_least(0.0),
        side: f64 = Attr::number("side", "", "In passages it keeps to the left at -1, and to the right at 1")
            .or("0")
            .within(-1.0, 1.0),
        keep_lane: Option<f64> = Attr::number(
            "keep_lane",
            "",
            "How far a crowd keeps its width round a bend; without it, 1 under walker and otherwise 0",
        )
        .optional()
        .within(0.0, 1.0),
        blend: BlendAttrs<'a>,
    }
}

pub(super) const ROUTE: Factory<dyn VelComponent> = Factory {
    spec: Spec::typed(
        "VelComponent",
        "route",
        "The quickest way round walls and crowds, found from the walls alone. Any points in it are passed first, in order",
        RouteAttrs::ATTRS,
    )
    .holding(&["Point"]),
    read: |attrs, loader| read_route(attrs.into(), loader),
};

fn read_route(attrs: RouteAttrs, loader: &mut Loader) -> Option<Box<dyn VelComponent>> {
    let pricing = match (attrs.cost, attrs.speed_law) {
        (Some(Cost::Effort), _) => Pricing::Effort,
        (None, _) if loader.model == "ple" => Pricing::Effort,
        (_, SpeedLawName::Weidmann) => Pricing::Time(SpeedLaw::Weidmann),
        (_, SpeedLawName::Linear) => Pricing::Time(SpeedLaw::Linear),
    };
    let router = Router {
        key: loader.routing().trip,
        pricing,
        weight: attrs.delay_weight,
        period: attrs.replan_period,
        sight: attrs.view_distance.unwrap_or(f64::INFINITY),
        gap: attrs.wall_gap,
        side: attrs.side,
        keep_lane: attrs.keep_lane.unwrap_or(if loader.is_calibrated { 1.0 } else { 0.0 }),
    };
    loader.routing().router.get_or_insert(router);
    let waypoint = |node| {
        let attrs = PointAttrs::from(POINT.read(node, &mut loader.report)?);
        Some(Waypoint {
            point: attrs.position.point(),
            layer: loader.optional_layer(attrs.layer),
            span: attrs.place().span,
        })
    };
    let points: Vec<Waypoint> = attrs.node.all(POINT.tag).filter_map(waypoint).collect();
    loader.waypoints.extend(&points);
    Some(if points.is_empty() && !loader.has_terrain {
        Box::new(router)
    } else {
        let terrain = loader.has_terrain.then(|| loader.state_scoped_key());
        Box::new(LegByLeg { router, points, passed: loader.state_scoped_key(), terrain })
    })
}

/// This pairs a router with a destination. Without one, the router leads to the agent's goal.
pub(super) struct Bound<'a>(pub &'a Router, pub Option<Destination>);

impl Planner for Bound<'_> {
    type Path = Trip;

    fn key(&self) -> Key {
        self.0.key
    }

    fn plan(&self, agent: Agent, _: Shape) -> Result<Trip, Hindrance> {
        self.1
            .or_else(|| Destination::of(agent.narrow()))
            .and_then(|to| self.0.plan_trip(agent.narrow(), to))
            .ok_or(Hindrance::NoRoute)
    }

    #[inline]
    fn follow(&self, trip: &mut Trip, agent: Agent, _: Shape) -> Option<Intent> {
        self.0.follow(trip, agent.narrow(), || self.1.or_else(|| Destination::of(agent.narrow())))
    }
}

impl VelComponent for Router {
    fn steer(&self, steering: &mut Steering) -> Intent {
        let agent = steering.agent;
        let trip = steering.memory.get_mut::<Attempt<Trip>>(self.key);
        let followed =
            trip.and_then(|trip| self.follow(trip.as_mut().ok()?, agent.narrow(), || Destination::of(agent.narrow())));
        followed.unwrap_or_else(|| Bound(self, None).steer_along(steering))
    }

    fn forget_path(&self, memory: &mut Memory) {
        memory.forget(self.key);
    }

    fn explain(&self, steering: &mut Steering, out: &mut Explanation) {
        let Some(trip) = Bound(self, None).path(steering) else { return };
        explain_trip(self, trip, steering.agent.narrow(), out);
        if trip.is_direct {
            Direct::ToGoal.explain(steering, out);
        }
    }
}

/// A waypoint is a point that a route passes on its way to the goal.
#[derive(Clone, Copy)]
pub(crate) struct Waypoint {
    pub point: DVec2,
    pub layer: Option<u8>,
    /// The behaviour file declares the waypoint here.
    pub span: Span,
}

impl Waypoint {
    /// Returns the waypoint's layer. If it names none, this is the first that holds the point: the layer on which the
    /// agent entered its state, that of its goal, or else the ground.
    fn layer_for(self, agent: Agent) -> u8 {
        let holds = |&layer: &u8| agent.site().layers.holds(self.point, layer);
        self.layer.or_else(|| [agent.behavior_state().layer, agent.goal_layer()].into_iter().find(holds)).unwrap_or(0)
    }
}

/// This component leads an agent past waypoints, or over terrain, one leg at a time.
struct LegByLeg {
    router: Router,
    points: Vec<Waypoint>,
    /// Each agent keeps the number of waypoints that it has passed under this key.
    passed: Key,
    /// In a scene with slopes or surfaces, each agent keeps its way over them under this key.
    terrain: Option<Key>,
}

impl LegByLeg {
    fn steer_to(&self, to: Option<Destination>, steering: &mut Steering) -> Intent {
        match (self.terrain, to) {
            (Some(key), _) => over_terrain::steer(&self.router, key, to, steering),
            (None, Some(_)) => Bound(&self.router, to).steer_along(steering),
            (None, None) => self.router.steer(steering),
        }
    }
}

impl VelComponent for LegByLeg {
    fn steer(&self, steering: &mut Steering) -> Intent {
        let agent = steering.agent;
        let passed = steering.memory.get::<usize>(self.passed).copied().unwrap_or(0);
        let Some(&waypoint) = self.points.get(passed) else { return self.steer_to(None, steering) };
        let point = waypoint.point;
        let to = Destination { shape: Shape::Point(point), layer: waypoint.layer_for(agent), shared: None };
        let intent = self.steer_to(Some(to), steering);
        if agent.layer() == to.layer && agent.position().distance(point) < PASSED && is_clear(agent.narrow(), point) {
            steering.memory.set(self.passed, passed + 1);
            steering.memory.forget(self.router.key);
        }
        intent
    }

    fn forget_path(&self, memory: &mut Memory) {
        self.router.forget_path(memory);
        if let Some(key) = self.terrain {
            memory.forget(key);
        }
    }

    fn explain(&self, steering: &mut Steering, out: &mut Explanation) {
        let passed = steering.memory.get::<usize>(self.passed).copied().unwrap_or(0);
        if !self.points.is_empty() {
            out.note(
                "Points passed",
                format!("{passed} of {}", self.points.len()),
                "Of those that the component lists",
            );
        }
        if let Some(left @ 1..) = self.terrain.map(|key| over_terrain::corners_left(key, steering)) {
            out.note(
                "Corners to come",
                left.to_string(),
                "Slopes or surfaces bend its way. The route shown leads to the next",
            );
        }
        self.router.explain(steering, out);
    }
}
