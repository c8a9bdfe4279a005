//! What happened during a step.

use throng_core::frame::AgentId;
use throng_core::sim::Object;

/// Something that happened since the step before.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// An agent came from a source, or was added. Those who are present before the first step have no such event.
    Entered(AgentId),
    /// An agent left by an exit, or was removed.
    Left(AgentId),
    /// An agent is in another state. A state that it entered and left within one step is not reported.
    ChangedState {
        /// The agent.
        id: AgentId,
        /// The index of its old state in [`Simulation::state_names`](super::Simulation::state_names).
        from: u32,
        /// The index of its new state.
        to: u32,
    },
    /// An event of the scene fired, or a door moved. The text is the event's name, or such as `east shuts`.
    Scene(String),
    /// A driven agent has overlapped another agent, or run into a wall, at some time during the step.
    Touched(AgentId, Object),
}

/// Lists the events of agents between two rosters of ids and states, in order of id.
pub(super) fn list_between(before: &[(AgentId, u32)], after: &[(AgentId, u32)], events: &mut Vec<Event>) {
    let mut earlier = before.iter().copied().peekable();
    for &(id, to) in after {
        while let Some((gone, _)) = earlier.next_if(|&(other, _)| other < id) {
            events.push(Event::Left(gone));
        }
        match earlier.next_if(|&(other, _)| other == id) {
            Some((_, from)) if from != to => events.push(Event::ChangedState { id, from, to }),
            Some(_) => {}
            None => events.push(Event::Entered(id)),
        }
    }
    events.extend(earlier.map(|(gone, _)| Event::Left(gone)));
}
