//! A goal selector gives an agent its goal when it enters a state.

use super::component::plan_on_roadmap;
use super::routed::Routed;
use super::{Agent, Factory, Loader};
use crate::agents::{Aim, Hindrance, StateId};
use crate::nav::{Roadmap, Spot};
use crate::routing::Router;
use crate::site::TrackedMesh;
use glam::DVec2;
use std::sync::Arc;
use throng_core::input::{Attr, Attrs, Distribution, FileName, Located, Spec, attributes};
use throng_core::sim::{Random, Stream};

pub(crate) trait GoalSelector: Send + Sync {
    /// Chooses the agent's goal. A listed goal must have room.
    fn select(&self, agent: Agent) -> Aim;

    /// Returns the set and the rule, if the selector chooses among the goals of a set.
    fn chooser(&self) -> Option<&FromSet> {
        None
    }

    /// Returns the state whose selector stands in for this one.
    fn shares(&self) -> Option<StateId> {
        None
    }
}

/// This rule picks one goal from a list that is never empty, and in which every goal has room.
pub(crate) trait Pick: Send + Sync {
    fn pick(&self, agent: Agent, goals: &[u32]) -> Result<u32, Hindrance>;

    /// Returns a goal that is clearly better than the agent's own, if the rule thinks again in this tick.
    fn reconsider(&self, _agent: Agent, _own: u32, _goals: &[u32]) -> Option<u32> {
        None
    }
}

pub(crate) struct FromSet {
    pub set: usize,
    pub rule: Box<dyn Pick>,
}

impl FromSet {
    fn read(attrs: FromSetAttrs, loader: &mut Loader, rule: impl Pick + 'static) -> Option<Box<dyn GoalSelector>> {
        Some(Box::new(Self { set: loader.goals.find_set(attrs.goal_set, &mut loader.report)?, rule: Box::new(rule) }))
    }
}

impl GoalSelector for FromSet {
    fn select(&self, agent: Agent) -> Aim {
        match agent.world.occupancy.available(self.set) {
            [] => Aim::Denied(Hindrance::GoalFull),
            goals => self.rule.pick(agent, goals).map_or_else(Aim::Denied, Aim::Listed),
        }
    }

    fn chooser(&self) -> Option<&FromSet> {
        Some(self)
    }
}

attributes! {
    pub(super) struct SelectorAttrs<'a> {
        persistent: bool =
            Attr::flag("persistent", "Each agent keeps its first goal, and its place there, for the whole run").or("0"),
        together: bool = Attr::flag("together", "The first agent's choice serves all").or("0"),
        _per_agent: () = Attr::ignored("per_agent").alias("perAgent"),
    }
}

const SET: Attr = Attr::whole("goal_set", "The id of a GoalSet");

attributes! {
    struct FromSetAttrs<'a> {
        goal_set: Located<'a, u32> = SET,
        selector: SelectorAttrs<'a>,
        _goal: () = Attr::ignored("goal"),
        _dist: () = Attr::ignored("dist"),
    }

    struct QuickestAttrs<'a> {
        from_set: FromSetAttrs<'a>,
        replan_period: f64 =
            Attr::number("replan_period", "s", "How often each agent looks for a quicker goal; 0 for never").or("0").at_least(0.0),
    }

    struct OnMeshAttrs<'a> {
        from_set: FromSetAttrs<'a>,
        file_name: Option<FileName<'a>> =
            Attr::file("file_name", "The navigation mesh; without it, routes are found from the walls").optional(),
    }

    struct OnRoadmapAttrs<'a> {
        from_set: FromSetAttrs<'a>,
        file_name: FileName<'a> = Attr::file("file_name", "The roadmap"),
    }
}

const fn spec(name: &'static str, help: &'static str, attrs: &'static [Attr]) -> Spec {
    Spec::typed("GoalSelector", name, help, attrs)
}

attributes! {
    struct OffsetAttrs<'a> {
        offset: [Distribution; 2] = Attr::scatter("The offset"),
        selector: SelectorAttrs<'a>,
    }

    struct MirrorAttrs<'a> {
        mirror_x: bool = Attr::flag("mirror_x", "Negate x").or("0"),
        mirror_y: bool = Attr::flag("mirror_y", "Negate y").or("0"),
        selector: SelectorAttrs<'a>,
    }

    struct ExplicitAttrs<'a> {
        goal_set: Located<'a, u32> = SET,
        goal: Located<'a, u32> = Attr::whole("goal", "The id of a goal in that set"),
        selector: SelectorAttrs<'a>,
    }

    struct SharedGoalAttrs<'a> {
        state_name: Located<'a, &'a str> = Attr::text("state_name", "That state"),
        selector: SelectorAttrs<'a>,
    }
}

pub(crate) const GOAL_SELECTORS: &[Factory<dyn GoalSelector>] = &[
    Factory {
        spec: spec("identity", "Where the agent stands", &[SelectorAttrs::GROUP]),
        read: |_, _| Some(Box::new(HERE)),
    },
    Factory {
        spec: spec("offset", "Where the agent stands, plus an offset", OffsetAttrs::ATTRS),
        read: |attrs, loader| {
            let attrs = OffsetAttrs::from(attrs);
            Some(Box::new(Offset(loader.scatter(attrs.offset))))
        },
    },
    Factory {
        spec: spec("mirror", "The agent's reflection about the origin", MirrorAttrs::ATTRS),
        read: |attrs, _| {
            let attrs = MirrorAttrs::from(attrs);
            Some(Box::new(Mirror(
                [attrs.mirror_x, attrs.mirror_y].map(|negates| if negates { -1.0 } else { 1.0 }).into(),
            )))
        },
    },
    Factory {
        spec: spec("explicit", "One named goal", ExplicitAttrs::ATTRS),
        read: |attrs, loader| {
            let attrs = ExplicitAttrs::from(attrs);
            Some(Box::new(Explicit(loader.goals.find_goal(attrs.goal_set, attrs.goal, &mut loader.report)?)))
        },
    },
    Factory {
        spec: spec("random", "Any goal with room, with even odds", FromSetAttrs::ATTRS),
        read: |attrs, loader| Drawn::read(attrs.into(), loader, false),
    },
    Factory {
        spec: spec("weighted", "Any goal with room, by weight", FromSetAttrs::ATTRS),
        read: |attrs, loader| Drawn::read(attrs.into(), loader, true),
    },
    Factory {
        spec: spec(
            "nearest",
            "The goal with room whose centroid is nearest; on another layer, by way of the stairs",
            FromSetAttrs::ATTRS,
        ),
        read: Ranked::straight::<1>,
    },
    Factory {
        spec: spec(
            "farthest",
            "The goal with room whose centroid is farthest; on another layer, by way of the stairs",
            FromSetAttrs::ATTRS,
        ),
        read: Ranked::straight::<-1>,
    },
    Factory {
        spec: spec("nearest_nav_mesh", "The goal with the shortest route on a mesh", OnMeshAttrs::ATTRS),
        read: Ranked::on_mesh::<1>,
    },
    Factory {
        spec: spec("farthest_nav_mesh", "The goal with the longest route on a mesh", OnMeshAttrs::ATTRS),
        read: Ranked::on_mesh::<-1>,
    },
    Factory {
        spec: spec("nearest_road_map", "The goal with the shortest route on a roadmap", OnRoadmapAttrs::ATTRS),
        read: Ranked::on_roadmap::<1>,
    },
    Factory {
        spec: spec("farthest_road_map", "The goal with the longest route on a roadmap", OnRoadmapAttrs::ATTRS),
        read: Ranked::on_roadmap::<-1>,
    },
    Factory {
        spec: spec("nearest_route", "The goal with the shortest way round the walls", FromSetAttrs::ATTRS),
        read: |attrs, loader| by_route(attrs.into(), loader, 1),
    },
    Factory {
        spec: spec("farthest_route", "The goal with the longest way round the walls", FromSetAttrs::ATTRS),
        read: |attrs, loader| by_route(attrs.into(), loader, -1),
    },
    Factory {
        spec: spec(
            "quickest_route",
            "The goal that it expects to reach soonest, with the crowds as they are",
            QuickestAttrs::ATTRS,
        ),
        read: |attrs, loader| {
            let attrs = QuickestAttrs::from(attrs);
            let router = Router { weight: 1.0, period: attrs.replan_period, ..Router::plain(loader.routing().trip) };
            FromSet::read(attrs.from_set, loader, Routed { sign: 1.0, router })
        },
    },
    Factory {
        spec: spec(
            "shortest_queue",
            "The goal that the fewest are heading for or waiting at; of those, the nearest",
            FromSetAttrs::ATTRS,
        ),
        read: |attrs, loader| FromSet::read(attrs.into(), loader, LeastHeld),
    },
    Factory {
        spec: spec("shared", "The same goal as in another state, kept for the whole run", SharedGoalAttrs::ATTRS),
        read: |attrs, loader| {
            let attrs = SharedGoalAttrs::from(attrs);
            Some(Box::new(Shared(loader.state(attrs.state_name)?)))
        },
    },
];

fn by_route(attrs: FromSetAttrs, loader: &mut Loader, sign: i8) -> Option<Box<dyn GoalSelector>> {
    let router = Router::plain(loader.routing().trip);
    FromSet::read(attrs, loader, Routed { sign: sign.into(), router })
}

pub(super) struct Mirror(DVec2);
pub(super) const HERE: Mirror = Mirror(DVec2::ONE);

impl GoalSelector for Mirror {
    fn select(&self, agent: Agent) -> Aim {
        Aim::Spot(agent.position() * self.0)
    }
}

struct Offset([Random; 2]);

impl GoalSelector for Offset {
    fn select(&self, agent: Agent) -> Aim {
        Aim::Spot(agent.position() + DVec2::from(self.0.map(|random| agent.sample(&random))))
    }
}

struct Explicit(u32);

impl GoalSelector for Explicit {
    fn select(&self, agent: Agent) -> Aim {
        if agent.world.occupancy.has_room(self.0) { Aim::Listed(self.0) } else { Aim::Denied(Hindrance::GoalFull) }
    }
}

struct Shared(StateId);

impl GoalSelector for Shared {
    fn select(&self, agent: Agent) -> Aim {
        agent.world.plan.machine.states[self.0.index()].goal_choice.selector.select(agent)
    }

    fn shares(&self) -> Option<StateId> {
        Some(self.0)
    }
}

struct LeastHeld;

impl Pick for LeastHeld {
    fn pick(&self, agent: Agent, goals: &[u32]) -> Result<u32, Hindrance> {
        let world = agent.world;
        let measure = agent.site().layers.distances_from(agent.spot());
        let rated = |&goal: &u32| {
            let point = world.goals.shape(goal, world.clock.now()).target(agent.position(), 0.0);
            let distance = measure(Spot { point, layer: world.goals.layer(goal) })?;
            Some(((world.goals.holders(goal, &world.occupancy), distance.to_bits()), goal))
        };
        goals.iter().filter_map(rated).min_by_key(|&(rank, _)| rank).map(|(_, goal)| goal).ok_or(Hindrance::NoRoute)
    }
}

struct Drawn {
    weighted: bool,
    stream: Stream,
}

impl Drawn {
    fn read(attrs: FromSetAttrs, loader: &mut Loader, weighted: bool) -> Option<Box<dyn GoalSelector>> {
        let stream = loader.stream();
        FromSet::read(attrs, loader, Self { weighted, stream })
    }
}

impl Pick for Drawn {
    fn pick(&self, agent: Agent, goals: &[u32]) -> Result<u32, Hindrance> {
        let mut draws = self.stream.draws(agent.choice_key(), agent.behavior_state().entries.into());
        let goal = match self.weighted {
            true => draws.weighted(goals.iter().map(|&goal| (goal, agent.world.goals.weight(goal)))),
            false => goals.get(draws.below(goals.len())).copied(),
        };
        goal.ok_or(Hindrance::GoalFull)
    }
}

enum Measure {
    Straight,
    Mesh(TrackedMesh),
    Roadmap(Arc<Roadmap>),
}

/// This rule picks the goal with the least distance times `sign`. The first listed wins a tie.
struct Ranked {
    sign: f64,
    measure: Measure,
}

impl Ranked {
    fn read(
        attrs: FromSetAttrs,
        loader: &mut Loader,
        sign: i8,
        measure: Option<Measure>,
    ) -> Option<Box<dyn GoalSelector>> {
        // The set is looked up even if the measure's file has failed, so that one load reports both.
        let has_failed = measure.is_none();
        let rule = Self { sign: sign.into(), measure: measure.unwrap_or(Measure::Straight) };
        FromSet::read(attrs, loader, rule).filter(|_| !has_failed)
    }

    fn straight<const SIGN: i8>(attrs: Attrs, loader: &mut Loader) -> Option<Box<dyn GoalSelector>> {
        Self::read(attrs.into(), loader, SIGN, Some(Measure::Straight))
    }

    fn on_mesh<const SIGN: i8>(attrs: Attrs, loader: &mut Loader) -> Option<Box<dyn GoalSelector>> {
        let attrs = OnMeshAttrs::from(attrs);
        let Some(file_name) = attrs.file_name else {
            return by_route(attrs.from_set, loader, SIGN);
        };
        let measure = loader.mesh(file_name).map(Measure::Mesh);
        Self::read(attrs.from_set, loader, SIGN, measure)
    }

    fn on_roadmap<const SIGN: i8>(attrs: Attrs, loader: &mut Loader) -> Option<Box<dyn GoalSelector>> {
        let attrs = OnRoadmapAttrs::from(attrs);
        let measure = loader.resource(attrs.file_name, Roadmap::read).map(Measure::Roadmap);
        Self::read(attrs.from_set, loader, SIGN, measure)
    }
}

impl Pick for Ranked {
    fn pick(&self, agent: Agent, goals: &[u32]) -> Result<u32, Hindrance> {
        let world = agent.world;
        let straight = agent.site().layers.distances_from(agent.spot());
        let distance = |to: Spot| match &self.measure {
            Measure::Straight => straight(to),
            // A mesh or a roadmap from a file knows no other layer.
            _ if to.layer != agent.layer() => None,
            Measure::Mesh(on) => {
                Some(on.mesh.route(agent.polygon(on)?, on.mesh.highest_at(to.point)?, 2.0 * agent.radius())?.length)
            }
            Measure::Roadmap(roadmap) => Some(plan_on_roadmap(roadmap, agent, to.point)?.1),
        };
        let rated = |&goal: &u32| {
            let point = world.goals.shape(goal, world.clock.now()).centroid();
            Some((self.sign * distance(Spot { point, layer: world.goals.layer(goal) })?, goal))
        };
        match goals.iter().filter_map(rated).min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, goal)) => Ok(goal),
            None if matches!(&self.measure, Measure::Mesh(mesh) if agent.polygon(mesh).is_none()) => {
                Err(Hindrance::OffMesh)
            }
            None => Err(Hindrance::NoRoute),
        }
    }
}
