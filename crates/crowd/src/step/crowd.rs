//! This module holds the whole state of a crowd.

use super::{Plan, StallTracker, Status, StuckDetector, Turnover, Workspace};
use crate::agents::{AgentParams, SteeringColumns};
use crate::agents::{Aim, Stage};
use crate::behavior::{Agent, InState, World};
use crate::facilities::Facilities;
use std::sync::Arc;
use throng_core::frame::AgentFrame;
use throng_core::spatial::lanes::Level;

/// A crowd is a loaded scene and behaviour at one moment of a run. A clone is a snapshot.
#[derive(Clone)]
pub struct Crowd {
    pub(crate) plan: Arc<Plan>,
    pub(crate) world: World,
    pub(crate) steering: SteeringColumns,
    pub(crate) facilities: Facilities,
    pub(crate) turnover: Turnover,
    pub(crate) stalls: StallTracker,
    /// These agents were removed within the last step, after moving in it. Its frame shows where they ended.
    pub(crate) departed: Vec<AgentFrame>,
    pub(crate) steps: u64,
    pub(crate) level: Level,
    pub(crate) workspace: Workspace,
}

impl Crowd {
    /// Joins the parts of a crowd. It can be stepped once it has been indexed and started.
    pub(crate) fn new(plan: Plan, world: World, steering: SteeringColumns, facilities: Facilities) -> Self {
        Self {
            turnover: Turnover::new(&plan.sources),
            plan: Arc::new(plan),
            world,
            steering,
            facilities,
            stalls: StallTracker::default(),
            departed: Vec::new(),
            steps: 0,
            level: Level::new(),
            workspace: Workspace::default(),
        }
    }

    /// Returns the parameters of everyone present, and of a sample of those to come.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = AgentParams> + Clone {
        let Plan { sources, profiles, .. } = self.plan();
        let coming = sources.iter().flat_map(|source| source.samples(profiles));
        // A scene that has nobody can still be given agents of its profiles.
        let is_empty = self.world.agents.len() == 0 && sources.is_empty();
        let possible = profiles.iter().filter(move |_| is_empty).map(|profile| profile.draw(0));
        self.world.agents.params.iter().copied().chain(coming).chain(possible)
    }

    pub(crate) fn plan(&self) -> &Plan {
        &self.plan
    }

    pub(crate) fn slots_by_id(&self) -> impl Iterator<Item = usize> {
        self.world.agents.by_id.iter().map(|&slot| slot as usize)
    }

    pub(crate) fn stuck_detector(&self) -> StuckDetector<'_> {
        StuckDetector { stalls: &self.stalls, facilities: &self.facilities }
    }

    pub(crate) fn status(&self, agent: Agent) -> Status {
        self.stuck_detector().status(agent, self.steering.intents[agent.slot], &self.steering.memories[agent.slot])
    }

    fn awaits_service(&self, agent: Agent) -> bool {
        let site = agent.site();
        let has_vehicles = !(site.lifts.is_empty() && site.trains.is_empty());
        matches!(agent.behavior_state().aim, Aim::Placed { stage, .. } if stage != Stage::Coming)
            || agent.is_passive()
            || (has_vehicles && self.facilities.iter().any(|facility| facility.has_passenger(agent.id())))
    }

    pub(crate) fn agent_frame(&self, slot: usize) -> AgentFrame {
        let agent = self.world.agent(slot);
        AgentFrame {
            flight: None,
            party: self.world.parties.of(agent.id()),
            id: agent.id(),
            position: agent.position().extend(agent.height()),
            velocity: agent.motion().velocity.extend(0.0),
            preferred: self.steering.intents[slot].velocity(),
            facing: agent.motion().facing,
            semi_axes: self.plan().model.semi_axes(agent.into()),
            class: agent.params().class,
            population: agent.params().profile,
            state: agent.behavior_state().state.0,
            layer: agent.layer(),
            finished: agent.state().is_final,
            premoving: agent.is_premoving(),
            awaits_service: self.awaits_service(agent),
            stuck: self.stuck_detector().is_stuck(agent, self.steering.intents[slot]),
        }
    }
}
