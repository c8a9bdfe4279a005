//! Moves everyone, a batch of near neighbours at a time. Each batch senses, decides and moves while it is in the cache.

use super::sense::{Sensor, Surroundings};
use super::trial::{self, Trial};
use super::{CHUNK, integrate};
use crate::crowd::Crowd;
use crate::crowd::agents::{Intent, Motion};
use crate::crowd::model::{Batch, Group, Me, Peer, Scratch};
use crate::crowd::world::World;
use crate::spatial::lanes::{LANES, Pairs, dispatch};
use rayon::prelude::*;
use std::sync::Mutex;

/// Agents per call of the model.
const BATCH: usize = 128;
const SEPARATION_PASSES: usize = 4;

/// Memory that is kept from step to step only to save allocating it. A copy starts empty.
#[derive(Default)]
pub(crate) struct Workspace {
    /// By rank.
    peers: Vec<Peer>,
    moved: Vec<Motion>,
    trials: [Vec<Trial>; 2],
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
    /// Returns how many groups the ranks make.
    fn sense(&mut self, around: &Surroundings, ranks: std::ops::Range<usize>, trials: &[Trial]) -> usize {
        let (mut count, mut next) = (0, ranks.start);
        while next < ranks.end {
            let members = next..next + around.world.strips.group_len(next..ranks.end, LANES);
            if self.groups.len() == count {
                self.groups.push(Group::default());
            }
            let group = &mut self.groups[count];
            (next, count) = (members.end, count + 1);
            dispatch!(around.level, simd => self.sensor.sense(simd, around, members, group));
            if !trials.is_empty() {
                trial::assume(group, trials);
            }
        }
        count
    }
}

/// One sweep over the crowd, which makes one result for each rank.
#[derive(Clone, Copy)]
struct Sweep<'a> {
    around: &'a Surroundings<'a>,
    benches: &'a Mutex<Vec<Bench>>,
    /// The states to assume, if any.
    trials: &'a [Trial],
    asks_model: bool,
}

impl Sweep<'_> {
    /// `finish` gets each group with the model's answer.
    fn run<T: Clone + Default + Send>(
        self,
        results: &mut Vec<T>,
        finish: impl Fn(&Batch, &Group, &Pairs, &mut [T]) + Sync,
    ) {
        let Self { around, benches, trials, asks_model } = self;
        results.resize(around.peers.len(), T::default());
        // Batches start at the same ranks however they are shared out.
        let share = (results.len() / (8 * rayon::current_num_threads() * BATCH)).clamp(1, 16) * BATCH;
        results.par_chunks_mut(share).enumerate().for_each(|(chunk, results)| {
            let mut bench = benches.lock().ok().and_then(|mut benches| benches.pop()).unwrap_or_default();
            for (results, first) in results.chunks_mut(BATCH).zip((chunk * share..).step_by(BATCH)) {
                let count = bench.sense(around, first..first + results.len(), trials);
                let batch = around.batch(&bench.groups[..count]);
                bench.chosen.resize(count, Pairs::default());
                if asks_model {
                    around.world.plan.model.advance(&batch, &mut bench.scratch, &mut bench.chosen);
                }
                for (group, chosen) in batch.groups.iter().zip(&bench.chosen) {
                    finish(&batch, group, chosen, &mut results[group.first_rank - first..][..group.len]);
                }
            }
            if let Ok(mut benches) = benches.lock() {
                benches.push(bench);
            }
        });
    }
}

/// Leaves the end of the step in the first of `trials`.
fn try_out(sweep: Sweep, [trials, next]: &mut [Vec<Trial>; 2]) {
    let (plan, stages) = (&sweep.around.world.plan, sweep.around.world.plan.stages());
    trials.clear();
    for index in 0..stages.len().max(1) {
        Sweep { trials, ..sweep }.run(next, |batch, group, chosen, next| {
            let stage = stages.get(index);
            let limited = integrate::limit(batch, group, chosen, stage.is_none());
            for (lane, next) in next.iter_mut().enumerate() {
                let (old, velocity) =
                    (trials.get(group.first_rank + lane).copied().unwrap_or_default(), limited.get(lane));
                *next = match stage {
                    Some(&stage) => old.staged(Me { batch, group, lane }, velocity, stage, index + 1 == stages.len()),
                    None => Trial::after(velocity, batch.dt),
                };
            }
        });
        std::mem::swap(trials, next);
    }
    for share in plan.manner.separation.iter().flat_map(|&share| [share; SEPARATION_PASSES]) {
        Sweep { trials, asks_model: false, ..sweep }.run(next, |batch, group, _, next| {
            next.iter_mut().enumerate().for_each(|(lane, next)| {
                *next = trials[group.first_rank + lane].separated(Me { batch, group, lane }, share)
            });
        });
        std::mem::swap(trials, next);
        if trials.iter().zip(&*next).all(|(new, old)| new.shift == old.shift) {
            break;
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

impl Crowd {
    /// Takes one part of a tick.
    pub(super) fn locomote(&mut self, part: u32) {
        let (world, Workspace { peers, moved, trials, benches }) = (&self.world, &mut self.workspace);
        gather_peers(world, peers);
        let around = Surroundings::new(world, &self.intents, peers, self.level, part);
        let sweep = Sweep { around: &around, benches, trials: &[], asks_model: true };
        if world.plan.stages().is_empty() && world.plan.manner.separation.is_none() {
            sweep.run(moved, |batch, group, chosen, moved| integrate::advance(batch, group, chosen, None, moved));
        } else {
            try_out(sweep, trials);
            Sweep { asks_model: false, ..sweep }.run(moved, |batch, group, _, moved| {
                let [velocity, stride] = trial::outcome(batch, group, &trials[0]);
                integrate::advance(batch, group, &velocity, Some(&stride), moved);
            });
        }
        let (strips, motion) = (&self.world.strips, &mut self.world.agents.motion);
        motion
            .par_iter_mut()
            .enumerate()
            .with_min_len(CHUNK)
            .for_each(|(slot, motion)| *motion = moved[strips.rank(slot)]);
    }

    /// Shows `look` a batch of one agent, as it would be sensed now with this intent.
    pub(in crate::crowd) fn sense_alone<R>(&self, slot: usize, intent: Intent, look: impl FnOnce(&Batch) -> R) -> R {
        let (world, mut peers, mut intents, mut bench) =
            (&self.world, Vec::new(), self.intents.clone(), Bench::default());
        gather_peers(world, &mut peers);
        intents[slot] = intent;
        let (around, rank) = (Surroundings::new(world, &intents, &peers, self.level, 0), world.strips.rank(slot));
        bench.sense(&around, rank..rank + 1, &[]);
        look(&around.batch(&bench.groups))
    }
}
