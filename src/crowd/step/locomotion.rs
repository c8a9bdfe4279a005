//! Moves everyone, a batch of near neighbours at a time. Each batch senses, decides and moves while it is in the cache.

use super::sense::{Sensor, Surroundings};
use super::{CHUNK, integrate};
use crate::crowd::Crowd;
use crate::crowd::agents::{Intent, Motion};
use crate::crowd::model::{Batch, Group, Peer, Scratch};
use crate::crowd::world::World;
use crate::geom::Bounds;
use crate::spatial::BoxIndex;
use crate::spatial::lanes::{LANES, Pairs, dispatch};
use rayon::prelude::*;
use std::sync::Mutex;

/// Agents per call of the model.
const BATCH: usize = 128;

/// Memory that is kept from step to step only to save allocating it. A copy starts empty.
#[derive(Default)]
pub(crate) struct Workspace {
    /// By rank.
    peers: Vec<Peer>,
    moved: Vec<Motion>,
    benches: Mutex<Vec<Bench>>,
}

impl Clone for Workspace {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// What one thread needs.
#[derive(Default)]
struct Bench {
    sensor: Sensor,
    groups: Vec<Group>,
    chosen: Vec<Pairs>,
    scratch: Scratch,
}

impl Bench {
    /// Moves the agents from rank `first` on, as many as `moved` holds.
    fn advance(&mut self, around: &Surroundings, first: usize, moved: &mut [Motion]) {
        let (mut count, mut next, end) = (0, first, first + moved.len());
        while next < end {
            let ranks = next..next + around.world.strips.group_len(next..end, LANES);
            if self.groups.len() == count {
                self.groups.push(Group::default());
            }
            (next, count) = (ranks.end, count + 1);
            dispatch!(around.level, simd => self.sensor.sense(simd, around, ranks, &mut self.groups[count - 1]));
        }
        let batch = around.batch(&self.groups[..count]);
        self.chosen.resize(count, Pairs::default());
        around.world.plan.model.advance(&batch, &mut self.scratch, &mut self.chosen);
        for (group, chosen) in batch.groups.iter().zip(&self.chosen) {
            let moved = &mut moved[group.first_rank - first..][..group.len];
            dispatch!(around.level, simd => integrate::advance(simd, &batch, group, chosen, moved));
        }
    }
}

fn gather_peers(world: &World, peers: &mut Vec<Peer>) {
    let peer = |rank| {
        let agent = world.agent(world.strips.slot(rank));
        Peer { fine: world.strips.fine(rank), velocity: agent.motion().velocity, radius: agent.traits().radius }
    };
    (0..world.agents.len()).into_par_iter().with_min_len(CHUNK).map(peer).collect_into_vec(peers);
}

/// The index that a scene insists on, if any.
fn forced_index(world: &World) -> Option<BoxIndex> {
    let positions = (0..world.agents.len()).map(|rank| Bounds::at(world.agent(world.strips.slot(rank)).position()));
    world.plan.site.query.forced.map(|structure| BoxIndex::new(structure, positions))
}

impl Crowd {
    pub(super) fn locomote(&mut self) {
        let (world, Workspace { peers, moved, benches }) = (&self.world, &mut self.workspace);
        let benches = &*benches;
        gather_peers(world, peers);
        let around =
            Surroundings { world, intents: &self.intents, peers, index: forced_index(world), level: self.level };
        moved.resize(peers.len(), Motion::default());
        // Batches start at the same ranks however they are shared out.
        let share = (moved.len() / (8 * rayon::current_num_threads() * BATCH)).clamp(1, 16) * BATCH;
        moved.par_chunks_mut(share).enumerate().for_each(|(chunk, moved)| {
            let mut bench = benches.lock().ok().and_then(|mut benches| benches.pop()).unwrap_or_default();
            for (batch, moved) in moved.chunks_mut(BATCH).enumerate() {
                bench.advance(&around, chunk * share + batch * BATCH, moved);
            }
            if let Ok(mut benches) = benches.lock() {
                benches.push(bench);
            }
        });
        let (strips, motion) = (&self.world.strips, &mut self.world.agents.motion);
        motion
            .par_iter_mut()
            .enumerate()
            .with_min_len(CHUNK)
            .for_each(|(slot, motion)| *motion = moved[strips.rank(slot)]);
    }

    /// Shows `look` a batch of one agent, as it would be sensed now with this intent.
    pub(in crate::crowd) fn sense_alone(&self, slot: usize, intent: Intent, look: impl FnOnce(&Batch)) {
        let (world, mut peers, mut intents) = (&self.world, Vec::new(), self.intents.clone());
        gather_peers(world, &mut peers);
        intents[slot] = intent;
        let around = Surroundings { world, intents: &intents, peers: &peers, index: None, level: self.level };
        let (rank, mut group) = (world.strips.rank(slot), Group::default());
        dispatch!(self.level, simd => Sensor::default().sense(simd, &around, rank..rank + 1, &mut group));
        look(&around.batch(&[group]));
    }
}
