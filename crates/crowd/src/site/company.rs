//! This module records who belongs to which party, and who assists whom.

use std::collections::BTreeMap;
use throng_core::frame::AgentId;

/// A party has the id of its first member.
#[derive(Clone, Default)]
pub(crate) struct Parties {
    party_of: BTreeMap<AgentId, AgentId>,
    /// Each party lists those of its members who are present, in order of joining.
    members: BTreeMap<AgentId, Vec<AgentId>>,
}

impl Parties {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    #[inline]
    pub fn of(&self, id: AgentId) -> Option<AgentId> {
        self.party_of.get(&id).copied()
    }

    /// Returns the members of this agent's party, itself among them. There are none if it is alone.
    pub fn members_with(&self, id: AgentId) -> &[AgentId] {
        self.of(id).map_or(&[], |party| &self.members[&party])
    }

    pub fn all(&self) -> impl Iterator<Item = &[AgentId]> {
        self.members.values().map(Vec::as_slice)
    }

    pub fn join(&mut self, id: AgentId, party: AgentId) {
        self.leave(id);
        self.party_of.insert(id, party);
        self.members.entry(party).or_default().push(id);
    }

    pub fn leave(&mut self, id: AgentId) {
        let Some(party) = self.party_of.remove(&id) else { return };
        let members = self.members.entry(party).or_default();
        members.retain(|&member| member != id);
        if members.is_empty() {
            self.members.remove(&party);
        }
    }
}

/// An escort is the state that an assistant and the person whom it assists both have.
#[derive(Clone, Copy)]
pub(crate) struct Escort {
    /// This is the other of the two, or `None` for an assistant that has nobody to fetch.
    pub partner: Option<AgentId>,
    pub is_assistant: bool,
    /// The two set off at this second, which is known once they have met.
    pub ready_at: Option<f64>,
    pub has_chair: bool,
}

impl Escort {
    pub fn is_ready_by(self, time: f64) -> bool {
        self.ready_at.is_some_and(|ready| ready <= time + 1e-9)
    }
}
