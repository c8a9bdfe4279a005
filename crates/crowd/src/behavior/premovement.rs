//! This module keeps the time that people take to start moving.

use throng_core::frame::AgentId;

/// Each agent has the second at which it starts, by id. The list ends with the last agent that has a delay.
#[derive(Default)]
pub(crate) struct Premovement(pub Vec<f64>);

impl Premovement {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns how long the agent with this id has still to stand at `time`, unless its delay is over.
    #[inline]
    pub fn seconds_left(&self, AgentId(id): AgentId, time: f64) -> Option<f64> {
        self.0.get(id as usize).map(|start| start - time).filter(|&left| left > 1e-9)
    }
}
