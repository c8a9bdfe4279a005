//! These conditions serve those who cannot get out by themselves, and those who assist them.

use super::{Agent, Condition, Factory, Task, TaskContext};
use crate::agents::{Hindrance, Key};
use throng_core::frame::AgentId;
use throng_core::input::Spec;

/// An agent has tried for a route again within this many seconds of being made ready.
const RETRY_TIME: f64 = 2.5;

pub(super) const CUT_OFF: Factory<dyn Condition> = Factory {
    spec: Spec::typed(
        "Condition",
        "cut_off",
        "The agent has no route to its goal, and no assistant is coming for it",
        &[],
    ),
    read: |_, loader| Some(Box::new(CutOff(loader.task("cut off".into(), CutOff)))),
};

pub(super) const FETCHED: Factory<dyn Condition> = Factory {
    spec: Spec::typed(
        "Condition",
        "fetched",
        "The assistant has got the person whom it fetches ready, or has nobody to fetch",
        &[],
    ),
    read: |_, _| Some(Box::new(Fetched)),
};

pub(super) const PUT_IN_CHAIR: Factory<dyn Condition> = Factory {
    spec: Spec::typed("Condition", "put_in_chair", "An assistant has just got the agent into an evacuation chair", &[]),
    read: |_, _| Some(Box::new(PutInChair)),
};

/// The world keeps the ids of those who have no route under this key, in order.
struct CutOff(Key);

impl Task for CutOff {
    fn run(&self, context: &mut TaskContext) {
        let has_no_route = |agent: &Agent| context.intents[agent.slot].hindrance == Some(Hindrance::NoRoute);
        let ids: Vec<AgentId> = context.world.everyone().filter(has_no_route).map(Agent::id).collect();
        context.world.memory.set(self.0, ids);
    }
}

impl Condition for CutOff {
    fn holds(&self, agent: Agent) -> bool {
        let world = agent.world;
        world.memory.get::<Vec<AgentId>>(self.0).is_some_and(|ids| ids.binary_search(&agent.id()).is_ok())
            && world.escorts.get(&agent.id()).is_none_or(|escort| escort.is_ready_by(world.clock.now() - RETRY_TIME))
    }

    fn describe(&self, _: Agent) -> String {
        "having no route to its goal".into()
    }

    fn answers_no_route(&self) -> bool {
        true
    }

    fn is_about_place(&self) -> bool {
        true
    }
}

struct Fetched;

impl Condition for Fetched {
    fn holds(&self, agent: Agent) -> bool {
        let escort = agent.world.escorts.get(&agent.id());
        agent.habits().assistance.is_none() || escort.is_some_and(|escort| escort.is_ready_by(agent.world.clock.now()))
    }

    fn describe(&self, _: Agent) -> String {
        "having got the person whom it fetches ready".into()
    }

    fn answers_no_route(&self) -> bool {
        true
    }
}

struct PutInChair;

impl Condition for PutInChair {
    fn holds(&self, agent: Agent) -> bool {
        let clock = agent.world.clock;
        let escort = agent.world.escorts.get(&agent.id()).filter(|escort| escort.has_chair);
        escort.is_some_and(|escort| escort.is_ready_by(clock.now()) && !escort.is_ready_by(clock.now() - clock.dt))
    }

    fn describe(&self, _: Agent) -> String {
        "being put into an evacuation chair".into()
    }
}
