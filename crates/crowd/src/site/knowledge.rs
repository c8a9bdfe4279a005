//! This module records what people have learnt: of shut doors, failed lifts and smoke in their way, and of exits.

use crate::nav::MarkId;
use std::collections::BTreeMap;
use throng_core::frame::AgentId;

#[derive(Clone, Default)]
pub(crate) struct Knowledge {
    /// Everyone knows of these, which are sorted.
    common: Vec<MarkId>,
    personal: BTreeMap<AgentId, Personal>,
    /// Everyone was last told something in this tick.
    announced_at: Option<u64>,
    /// Anyone last learnt anything in this tick.
    changed_at: Option<u64>,
    /// This many things have ceased to be in the way.
    pub retractions: u64,
}

#[derive(Clone, Default)]
struct Personal {
    /// The marks are sorted.
    marks: Vec<MarkId>,
    learnt_at: u64,
}

/// Adds a mark to a sorted list, and returns whether it is new there.
pub(crate) fn insert_sorted(marks: &mut Vec<MarkId>, mark: MarkId) -> bool {
    marks.binary_search(&mark).map_err(|index| marks.insert(index, mark)).is_err()
}

impl Knowledge {
    pub fn common(&self) -> &[MarkId] {
        &self.common
    }

    /// Returns what this agent has seen or heard for itself, sorted.
    pub fn personal(&self, id: AgentId) -> &[MarkId] {
        self.personal.get(&id).map_or(&[], |own| &own.marks)
    }

    /// Returns those who know more than everyone does, in order of id.
    pub fn informed(&self) -> impl Iterator<Item = AgentId> {
        self.personal.iter().filter(|(_, own)| !own.marks.is_empty()).map(|(&id, _)| id)
    }

    pub fn is_common(&self, mark: MarkId) -> bool {
        self.common.binary_search(&mark).is_ok()
    }

    pub fn knows(&self, id: AgentId, mark: MarkId) -> bool {
        self.is_common(mark) || self.personal(id).binary_search(&mark).is_ok()
    }

    /// Returns the tick in which this agent last learnt anything.
    pub fn last_news(&self, id: AgentId) -> Option<u64> {
        self.announced_at.max(self.personal.get(&id).map(|own| own.learnt_at))
    }

    #[inline]
    pub fn has_news(&self, id: AgentId, tick: u64) -> bool {
        self.changed_at == Some(tick) && self.last_news(id) == Some(tick)
    }

    pub fn learn(&mut self, id: AgentId, mark: MarkId, tick: u64) {
        if !self.knows(id, mark) {
            insert_sorted(&mut self.personal.entry(id).or_default().marks, mark);
            self.alert(id, tick);
        }
    }

    /// Makes an agent think about its route again, as if it had learnt something.
    pub fn alert(&mut self, id: AgentId, tick: u64) {
        self.personal.entry(id).or_default().learnt_at = tick;
        self.changed_at = Some(tick);
    }

    /// Lets everyone know of something from before the run.
    pub fn assume(&mut self, mark: MarkId) {
        insert_sorted(&mut self.common, mark);
    }

    pub fn announce(&mut self, mark: MarkId, tick: u64) {
        if insert_sorted(&mut self.common, mark) {
            self.announced_at = Some(tick);
            self.changed_at = Some(tick);
        }
    }

    /// Lets everyone know that something is no longer in the way.
    pub fn retract(&mut self, mark: MarkId) {
        self.common.retain(|&known| known != mark);
        self.personal.values_mut().for_each(|own| own.marks.retain(|&known| known != mark));
        self.retractions += 1;
    }

    pub fn forget_agent(&mut self, id: AgentId) {
        self.personal.remove(&id);
    }
}
