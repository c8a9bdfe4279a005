//! Goal selectors, which run when an agent enters a state.

use super::component::plan_on_roadmap;
use crate::crowd::agents::{Aim, Hindrance};
use crate::crowd::elements::Maker;
use crate::crowd::loader::Loader;
use crate::crowd::routing::{Destination, Router, through_shut_doors};
use crate::crowd::world::{Agent, TrackedMesh};
use crate::input::{Attr, Attrs, Spec};
use crate::nav::Roadmap;
use crate::sim::{Random, Stream};
use glam::DVec2;
use std::sync::Arc;

pub(crate) trait GoalSelector: Send + Sync {
    /// A listed goal must have room.
    fn select(&self, agent: Agent) -> Aim;

    /// The state whose selector stands in for this one.
    fn shares(&self) -> Option<u32> {
        None
    }
}

pub(super) const SHARED: Attr = Attr::group(&[
    Attr::flag("persistent", "Each agent keeps its first goal, and its place there, for the whole run").or("0"),
    Attr::flag("together", "The first agent's choice serves all").or("0"),
    Attr::ignored("per_agent").alias("perAgent"),
]);
const SET: Attr = Attr::whole("goal_set", "The id of a GoalSet");
const FROM_SET: &[Attr] = &[SET, SHARED, Attr::ignored("goal"), Attr::ignored("dist")];
const ON_MESH: &[Attr] = &[
    Attr::group(FROM_SET),
    Attr::file("file_name", "The navigation mesh; without it, routes are found from the walls").optional(),
];
const ON_ROADMAP: &[Attr] = &[Attr::group(FROM_SET), Attr::file("file_name", "The roadmap")];

const fn spec(name: &'static str, help: &'static str, attrs: &'static [Attr]) -> Spec {
    Spec::typed("GoalSelector", name, help, attrs)
}

pub(crate) const GOAL_SELECTORS: &[Maker<dyn GoalSelector>] = &[
    Maker { spec: spec("identity", "Where the agent stands", &[SHARED]), read: |_, _| Some(Box::new(HERE)) },
    Maker {
        spec: spec("offset", "Where the agent stands, plus an offset", &[Attr::scatter("The offset"), SHARED]),
        read: |attrs, loader| Some(Box::new(Offset(loader.scatter(attrs)))),
    },
    Maker {
        spec: spec(
            "mirror",
            "The agent's reflection about the origin",
            &[Attr::flag("mirror_x", "Negate x").or("0"), Attr::flag("mirror_y", "Negate y").or("0"), SHARED],
        ),
        read: |attrs, _| {
            Some(Box::new(Mirror(
                ["mirror_x", "mirror_y"].map(|name| if attrs.flag(name) { -1.0 } else { 1.0 }).into(),
            )))
        },
    },
    Maker {
        spec: spec("explicit", "One named goal", &[SET, Attr::whole("goal", "The id of a goal in that set"), SHARED]),
        read: |attrs, loader| Some(Box::new(Explicit(loader.goals.find_goal(attrs, &mut loader.report)?))),
    },
    Maker {
        spec: spec("random", "Any goal with room, with even odds", FROM_SET),
        read: |attrs, loader| Drawn::read(attrs, loader, false),
    },
    Maker {
        spec: spec("weighted", "Any goal with room, by weight", FROM_SET),
        read: |attrs, loader| Drawn::read(attrs, loader, true),
    },
    Maker {
        spec: spec("nearest", "The goal with room whose centroid is nearest", FROM_SET),
        read: Ranked::straight::<1>,
    },
    Maker {
        spec: spec("farthest", "The goal with room whose centroid is farthest", FROM_SET),
        read: Ranked::straight::<-1>,
    },
    Maker {
        spec: spec("nearest_nav_mesh", "The goal with the shortest route on a mesh", ON_MESH),
        read: Ranked::on_mesh::<1>,
    },
    Maker {
        spec: spec("farthest_nav_mesh", "The goal with the longest route on a mesh", ON_MESH),
        read: Ranked::on_mesh::<-1>,
    },
    Maker {
        spec: spec("nearest_road_map", "The goal with the shortest route on a roadmap", ON_ROADMAP),
        read: Ranked::on_roadmap::<1>,
    },
    Maker {
        spec: spec("farthest_road_map", "The goal with the longest route on a roadmap", ON_ROADMAP),
        read: Ranked::on_roadmap::<-1>,
    },
    Maker {
        spec: spec("nearest_route", "The goal with the shortest way round the walls", FROM_SET),
        read: |attrs, loader| Routed::read(attrs, loader, 1, 0.0),
    },
    Maker {
        spec: spec("farthest_route", "The goal with the longest way round the walls", FROM_SET),
        read: |attrs, loader| Routed::read(attrs, loader, -1, 0.0),
    },
    Maker {
        spec: spec(
            "quickest_route",
            "The goal that it expects to reach soonest, with the crowds as they are",
            FROM_SET,
        ),
        read: |attrs, loader| Routed::read(attrs, loader, 1, 1.0),
    },
    Maker {
        spec: spec(
            "shortest_queue",
            "The goal that the fewest are heading for or waiting at; of those, the nearest",
            FROM_SET,
        ),
        read: |attrs, loader| Some(Box::new(LeastHeld(loader.goals.find_set(attrs, &mut loader.report)?))),
    },
    Maker {
        spec: spec(
            "shared",
            "The same goal as in another state, kept for the whole run",
            &[Attr::text("state_name", "That state"), SHARED],
        ),
        read: |attrs, loader| Some(Box::new(Shared(loader.state(attrs, "state_name")?))),
    },
];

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
        if agent.world.ledger.has_room(self.0) { Aim::Listed(self.0) } else { Aim::Denied(Hindrance::GoalFull) }
    }
}

struct Shared(u32);

impl GoalSelector for Shared {
    fn select(&self, agent: Agent) -> Aim {
        agent.world.plan.machine.states[self.0 as usize].choosing.selector.select(agent)
    }

    fn shares(&self) -> Option<u32> {
        Some(self.0)
    }
}

struct LeastHeld(usize);

impl GoalSelector for LeastHeld {
    fn select(&self, agent: Agent) -> Aim {
        let (goals, ledger) = (&agent.world.plan.goals, &agent.world.ledger);
        let distance = |goal| goals.shape(goal, agent.world.clock.now()).distance(agent.position());
        let best = ledger
            .available(self.0)
            .iter()
            .min_by_key(|&&goal| (goals.holders(goal, ledger), distance(goal).to_bits()));
        best.map_or(Aim::Denied(Hindrance::GoalFull), |&goal| Aim::Listed(goal))
    }
}

struct Drawn {
    set: usize,
    weighted: bool,
    stream: Stream,
}

impl Drawn {
    fn read(attrs: Attrs, loader: &mut Loader, weighted: bool) -> Option<Box<dyn GoalSelector>> {
        Some(Box::new(Self {
            set: loader.goals.find_set(attrs, &mut loader.report)?,
            weighted,
            stream: loader.stream(),
        }))
    }
}

impl GoalSelector for Drawn {
    fn select(&self, agent: Agent) -> Aim {
        let (available, mut draws) =
            (agent.world.ledger.available(self.set), self.stream.draws(agent.id(), agent.mind().entries.into()));
        let goal = match self.weighted {
            true => draws.weighted(available.iter().map(|&goal| (goal, agent.world.plan.goals.weight(goal)))),
            false => available.get(draws.below(available.len())).copied(),
        };
        goal.map_or(Aim::Denied(Hindrance::GoalFull), Aim::Listed)
    }
}

enum Measure {
    Straight,
    Mesh(TrackedMesh),
    Roadmap(Arc<Roadmap>),
}

/// The goal with the least distance times `sign`. The first listed wins a tie.
struct Ranked {
    set: usize,
    sign: f64,
    measure: Measure,
}

impl Ranked {
    fn read(attrs: Attrs, loader: &mut Loader, sign: i8, measure: Option<Measure>) -> Option<Box<dyn GoalSelector>> {
        Some(Box::new(Self {
            set: loader.goals.find_set(attrs, &mut loader.report)?,
            sign: sign.into(),
            measure: measure?,
        }))
    }

    fn straight<const SIGN: i8>(attrs: Attrs, loader: &mut Loader) -> Option<Box<dyn GoalSelector>> {
        Self::read(attrs, loader, SIGN, Some(Measure::Straight))
    }

    fn on_mesh<const SIGN: i8>(attrs: Attrs, loader: &mut Loader) -> Option<Box<dyn GoalSelector>> {
        if !attrs.has("file_name") {
            return Routed::read(attrs, loader, SIGN, 0.0);
        }
        let measure = loader.mesh(attrs).map(Measure::Mesh);
        Self::read(attrs, loader, SIGN, measure)
    }

    fn on_roadmap<const SIGN: i8>(attrs: Attrs, loader: &mut Loader) -> Option<Box<dyn GoalSelector>> {
        let measure = loader.resource(attrs, Roadmap::read).map(Measure::Roadmap);
        Self::read(attrs, loader, SIGN, measure)
    }

    fn distance(&self, agent: Agent, to: DVec2) -> Option<f64> {
        match &self.measure {
            Measure::Straight => Some(agent.position().distance(to)),
            Measure::Mesh(on) => {
                Some(on.mesh.route(agent.polygon(on)?, on.mesh.highest_at(to)?, 2.0 * agent.radius())?.length)
            }
            Measure::Roadmap(roadmap) => Some(plan_on_roadmap(roadmap, agent, to)?.1),
        }
    }
}

impl GoalSelector for Ranked {
    fn select(&self, agent: Agent) -> Aim {
        let (world, available) = (agent.world, agent.world.ledger.available(self.set));
        let rated = |&goal: &u32| {
            Some((self.sign * self.distance(agent, world.plan.goals.shape(goal, world.clock.now()).centroid())?, goal))
        };
        match available.iter().filter_map(rated).min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, goal)) => Aim::Listed(goal),
            None if matches!(&self.measure, Measure::Mesh(mesh) if agent.polygon(mesh).is_none()) => {
                Aim::Denied(Hindrance::OffMesh)
            }
            None if available.is_empty() => Aim::Denied(Hindrance::GoalFull),
            None => Aim::Denied(Hindrance::NoRoute),
        }
    }
}

/// The goal whose way on the corridor map costs least, times `sign`.
struct Routed {
    set: usize,
    sign: f64,
    router: Router,
}

impl Routed {
    /// For a set no larger, each goal's search is kept for the next agent.
    const FEW_GOALS: usize = 32;
    /// A goal behind a shut door is the last choice.
    const SHUT_DOOR: f64 = 1e9;

    fn read(attrs: Attrs, loader: &mut Loader, sign: i8, weight: f64) -> Option<Box<dyn GoalSelector>> {
        let router = Router { weight, ..Router::plain(loader.routing().trip) };
        Some(Box::new(Self { set: loader.goals.find_set(attrs, &mut loader.report)?, sign: sign.into(), router }))
    }
}

impl GoalSelector for Routed {
    fn select(&self, agent: Agent) -> Aim {
        let available = agent.world.ledger.available(self.set);
        let listed =
            available.iter().map(|&goal| (goal, Destination::listed(agent, goal, available.len() <= Self::FEW_GOALS)));
        let mut goals: Vec<_> = listed.map(|(goal, to)| (to.shape.distance(agent.position()), goal, to)).collect();
        goals.sort_by(|a, b| a.0.total_cmp(&b.0));
        let none = Aim::Denied(if goals.is_empty() { Hindrance::GoalFull } else { Hindrance::NoRoute });
        let mut best = (f64::INFINITY, none);
        for (straight, goal, to) in goals {
            if self.sign > 0.0 && straight >= best.0 {
                break;
            }
            let barred = || through_shut_doors(agent, to).map(|(path, _)| Self::SHUT_DOOR + self.sign * path.cost);
            let open = self.router.search(agent, to, None).map(|path| self.sign * path.cost);
            let cost = open.or_else(barred).unwrap_or(f64::INFINITY);
            best = if cost < best.0 { (cost, Aim::Listed(goal)) } else { best };
        }
        best.1
    }
}
