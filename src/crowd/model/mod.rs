//! Local models, which turn a preferred velocity and an agent's surroundings into its next velocity.

mod batch;
mod dummy;
mod orca;
mod pedvo;

pub(crate) use batch::{Batch, Group, NearWall, Others, Peer, Scratch};

use super::behavior::VelModifier;
use super::elements::Maker;
use super::explanation::Explanation;
use super::traits::Traits;
use crate::spatial::lanes::Pairs;

pub(super) const MODELS: &[Maker<dyn Model>] = &[orca::ORCA, pedvo::PEDVO, dummy::DUMMY];

pub(crate) trait Model: Send + Sync {
    /// Writes a velocity for each agent, one `Pairs` for each group. Limits and walls are enforced afterwards.
    fn advance(&self, batch: &Batch, scratch: &mut Scratch, chosen: &mut [Pairs]);

    /// Walls further than this many metres cannot matter.
    fn wall_range(&self, traits: &Traits) -> f32 {
        traits.neighbor_dist
    }

    /// Adapts each preferred velocity, after all other modifiers and before any agent is advanced.
    fn modifier(&self) -> Option<&dyn VelModifier> {
        None
    }

    /// Shows the reasoning for a batch of one agent.
    fn explain(&self, _batch: &Batch, _out: &mut Explanation) {}
}
