//! This module holds the lowest of the nested worlds, on which those of routing and of behaviour are built.

use super::driving::Drivers;
use super::obstacles::Obstacles;
use super::{
    Agent, Alighting, Escort, GoalOccupancy, Goals, Holds, Knowledge, Mobility, Parties, Site, SmokeConditions,
};
use crate::agents::AgentStore;
use crate::nav::{MarkId, Walls};
use glam::DVec2;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use throng_core::frame::AgentId;
use throng_core::geom::Bounds;
use throng_core::input::Diagnostic;
use throng_core::sim::{Clock, SimulationInfo};

/// This is the state of a run as far as the site knows it: the agents, the walls, and who holds which goal.
#[derive(Clone)]
pub(crate) struct SiteWorld {
    pub site: Arc<Site>,
    pub goals: Arc<Goals>,
    pub info: Arc<SimulationInfo>,
    pub clock: Clock,
    pub agents: AgentStore,
    /// These are the walls that are there now.
    pub walls: Walls,
    pub obstacles: Obstacles,
    pub holds: Holds,
    pub knowledge: Knowledge,
    /// These agents have another mobility than that of their profile, because of their company.
    pub mobilities: BTreeMap<AgentId, Mobility>,
    pub parties: Parties,
    pub escorts: BTreeMap<AgentId, Escort>,
    /// A lift or a train moves these agents in place of the model. Each has its height.
    pub carried: BTreeMap<AgentId, f64>,
    /// Trains have asked for these people to enter at the end of this tick.
    pub alighting: Vec<Alighting>,
    pub smoke: SmokeConditions,
    pub incapacitated: BTreeSet<AgentId>,
    /// For each lift and each of its landings, this holds the seconds by which its queues lengthen the wait.
    pub lift_delays: Vec<Vec<f32>>,
    /// For each door, this counts those who have passed it.
    pub door_counts: Vec<u32>,
    /// These agents have passed an exit during this step, and are removed in the next tick. Each has its exit's index.
    pub departures: Vec<(AgentId, u32)>,
    /// These agents are aboard a train, and are removed in the next tick.
    pub carried_off: Vec<AgentId>,
    pub drivers: Drivers,
    pub occupancy: GoalOccupancy,
    pub warnings: Vec<Diagnostic>,
    /// Each warning given so far is recorded by its state or element, and its kind.
    pub warned: BTreeSet<(u32, &'static str)>,
}

impl SiteWorld {
    pub fn new(site: Site, goals: Goals, info: Arc<SimulationInfo>, clock: Clock, agents: AgentStore) -> Self {
        let mut knowledge = Knowledge::default();
        for (index, _) in (0..).zip(&site.doors).filter(|(_, door)| site.dynamic[door.leaves].starts_present) {
            knowledge.assume(MarkId::Door(index));
        }
        Self {
            knowledge,
            mobilities: BTreeMap::new(),
            parties: Parties::default(),
            escorts: BTreeMap::new(),
            carried: BTreeMap::new(),
            alighting: Vec::new(),
            smoke: SmokeConditions::default(),
            incapacitated: BTreeSet::new(),
            lift_delays: site.lifts.iter().map(|lift| vec![0.0; lift.landings.len()]).collect(),
            walls: site.walls(),
            obstacles: Obstacles::new(&site),
            holds: Holds::default(),
            door_counts: vec![0; site.doors.len()],
            departures: Vec::new(),
            carried_off: Vec::new(),
            drivers: Drivers::default(),
            occupancy: GoalOccupancy::new(&goals),
            warnings: Vec::new(),
            warned: BTreeSet::new(),
            site: Arc::new(site),
            goals: Arc::new(goals),
            info,
            clock,
            agents,
        }
    }

    /// Drops what is kept by id of an agent that is leaving.
    pub fn forget(&mut self, id: AgentId) {
        self.drivers.release(id);
        self.knowledge.forget_agent(id);
        self.mobilities.remove(&id);
        self.parties.leave(id);
        self.escorts.remove(&id);
        self.carried.remove(&id);
    }

    /// Takes one of a goal's places.
    pub fn take_goal(&mut self, goal: u32) {
        self.occupancy.take(&self.goals, goal);
    }

    /// Gives back one of a goal's places.
    pub fn release_goal(&mut self, goal: u32) {
        self.occupancy.release(&self.goals, goal, self.clock.tick);
    }

    #[inline]
    pub fn agent(&self, slot: usize) -> Agent<'_> {
        Agent { world: self, slot }
    }

    pub fn find(&self, id: AgentId) -> Option<Agent<'_>> {
        self.agents.slot(id).map(|slot| self.agent(slot))
    }

    /// Returns all agents in order of id.
    pub fn everyone(&self) -> impl Iterator<Item = Agent<'_>> + Clone {
        self.agents.by_id.iter().map(|&slot| self.agent(slot as usize))
    }

    /// Returns every visible agent whose centre is in `area`, in no fixed order and perhaps twice.
    pub fn agents_in(&self, area: Bounds) -> impl Iterator<Item = Agent<'_>> {
        let slots = self.agents.slots_near(area);
        slots.map(|slot| self.agent(slot)).filter(move |agent| area.contains(agent.position()) && !agent.is_unseen())
    }

    /// Works like [`Self::agents_in`] for one layer.
    pub fn agents_on(&self, layer: u8, area: Bounds) -> impl Iterator<Item = Agent<'_>> {
        let agents = self.agents.slots_on(layer, area).map(|slot| self.agent(slot));
        agents.filter(move |agent| agent.layer() == layer && area.contains(agent.position()) && !agent.is_unseen())
    }

    /// Returns the slots of the visible agents in `area`, in order and each once.
    pub fn slots_in(&self, area: Bounds) -> Vec<usize> {
        let mut slots: Vec<usize> = self.agents_in(area).map(|agent| agent.slot).collect();
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    /// Moves an agent at once. With no `layer`, it stays on its own if that extends there, or else lands on the ground,
    /// or else on the highest.
    pub fn teleport(&mut self, slot: usize, position: DVec2, layer: Option<u8>) {
        if let Some(own) = self.agents.layers.get_mut(slot) {
            let layers = &self.site.layers;
            let holding = || [*own, 0].into_iter().find(|&layer| layers.holds(position, layer));
            *own = layers.track(layer.or_else(holding).unwrap_or_else(|| layers.highest_at(position)), position);
            self.agents.behavior_states[slot].layer = *own;
        }
        self.agents.place(slot, position);
        for (column, mesh) in self.agents.polygons.iter_mut().zip(&self.site.meshes) {
            column[slot] = mesh.highest_at(position);
        }
    }
}
