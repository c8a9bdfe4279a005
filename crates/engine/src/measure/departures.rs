//! Remembers where each person started, who they are, and by which exit they left.

use super::ExitResults;
use std::sync::Arc;
use throng_core::frame::{AgentId, Frame};
use throng_core::sim::SimulationInfo;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Person {
    pub origin: u8,
    pub population: u32,
    pub party: Option<AgentId>,
    /// Someone who has left has the index of their exit, and the time in seconds.
    pub exit: Option<(u32, f64)>,
}

#[derive(Clone)]
pub(super) struct Departures {
    info: Arc<SimulationInfo>,
    /// The people are indexed by id.
    pub people: Vec<Person>,
}

impl Departures {
    /// Returns `None` for a recording, a flock or a road, which know neither exits nor populations.
    pub fn of(info: &Arc<SimulationInfo>) -> Option<Self> {
        (info.is_crowd() && !info.is_recording).then(|| Self { info: Arc::clone(info), people: Vec::new() })
    }

    pub fn see(&mut self, frame: &Frame) {
        let known = frame.agents.partition_point(|agent| (agent.id.0 as usize) < self.people.len());
        for agent in &frame.agents[known..] {
            self.people.resize(
                agent.id.0 as usize + 1,
                Person { origin: agent.layer, population: agent.population, party: agent.party, exit: None },
            );
        }
        for &(id, exit) in &frame.departures {
            // An assistant joins a party on the way.
            if let Some((person, agent)) = self.people.get_mut(id.0 as usize).zip(frame.agent(id)) {
                person.party = agent.party.or(person.party);
            }
            self.people
                .get_mut(id.0 as usize)
                .into_iter()
                .for_each(|person| _ = person.exit.get_or_insert((exit, frame.time)));
        }
    }

    /// Returns the names of a person's first layer, exit and population, and their party. Any that is unknown is empty.
    pub fn labels(&self, id: u32) -> [String; 4] {
        let SimulationInfo { layers, exits, populations, .. } = &*self.info;
        let Some(person) = self.people.get(id as usize) else { return Default::default() };
        let exit = person.exit.and_then(|(exit, _)| exits.get(exit as usize));
        let party = person.party.map(|party| party.to_string());
        [layers.get(usize::from(person.origin)), exit, populations.get(person.population as usize), party.as_ref()]
            .map(|it| it.cloned().unwrap_or_default())
    }

    pub fn by_exit(&self) -> Vec<(String, ExitResults)> {
        let mut exits: Vec<_> = self.info.exits.iter().map(|name| (name.clone(), ExitResults::default())).collect();
        for (exit, time) in self.people.iter().filter_map(|person| person.exit) {
            exits[exit as usize].1.add(time);
        }
        exits
    }
}
