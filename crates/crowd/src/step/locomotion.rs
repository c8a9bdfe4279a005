//! This module moves everyone, a batch of near neighbours at a time. Each batch senses, decides and moves while it is
//! in the cache.

use super::Crowd;
use super::integrate::{self, Decided};
use super::sense::{Sensor, Surroundings};
use super::trial::{self, Trial};
use crate::agents::{Intent, Motion};
use crate::models::{AgentView, Batch, Group, Scratch};
use rayon::prelude::*;
use std::cell::Cell;
use throng_core::spatial::lanes::Pairs;

/// Each call of the model handles at most this many agents, or twice as many in a large crowd.
const BATCH: usize = 128;
const LARGE_CROWD: usize = 32_768;
const SEPARATION_PASSES: usize = 4;

/// The workspace is kept from step to step only to avoid allocating it again. A copy starts empty.
#[derive(Default)]
pub(crate) struct Workspace {
    /// The agents' new motions are indexed by rank.
    moved: Vec<Motion>,
    trials: [Vec<Trial>; 2],
}

impl Clone for Workspace {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Each thread uses one set of these buffers.
#[derive(Default)]
struct ThreadScratch {
    sensor: Sensor,
    groups: Vec<Group>,
    chosen: Vec<Pairs>,
    scratch: Scratch,
}

thread_local! {
    /// All crowds share a thread's buffers, which so stay in the cache when it steps many small crowds in turn.
    static SCRATCH: Cell<Option<Box<ThreadScratch>>> = const { Cell::new(None) };
}

impl ThreadScratch {
    /// Fills groups with the agents at these ranks and their surroundings, and returns the number of groups.
    fn sense(&mut self, around: &Surroundings, ranks: std::ops::Range<usize>, trials: &[Trial]) -> usize {
        let count = self.sensor.sense(around, ranks, &mut self.groups);
        if !trials.is_empty() {
            self.groups[..count].iter_mut().for_each(|group| trial::assume(group, trials));
        }
        count
    }
}

/// A sweep is one pass over the crowd, which makes one result for each rank.
#[derive(Clone, Copy)]
struct Sweep<'a> {
    around: &'a Surroundings<'a>,
    /// The agents assume these trial states, unless the list is empty.
    trials: &'a [Trial],
    asks_model: bool,
}

impl Sweep<'_> {
    /// Runs the sweep, and calls `finish` with each batch and the model's output for it.
    fn run<T: Clone + Default + Send>(self, results: &mut Vec<T>, finish: impl Fn(&Batch, &[Pairs], &mut [T]) + Sync) {
        let Self { around, trials, asks_model } = self;
        results.resize(around.world.agents.len(), T::default());
        // Batches start at the same ranks however they are shared out.
        let length = if results.len() < LARGE_CROWD { BATCH } else { 2 * BATCH };
        let share = (results.len() / (8 * rayon::current_num_threads() * length)).clamp(1, 16) * length;
        // Left to itself, rayon hands a thread up to a quarter of the whole, and the others wait for it.
        results.par_chunks_mut(share).enumerate().with_max_len(1).for_each(|(chunk, results)| {
            let mut own = SCRATCH.take().unwrap_or_default();
            for (results, first) in results.chunks_mut(length).zip((chunk * share..).step_by(length)) {
                let count = own.sense(around, first..first + results.len(), trials);
                let batch = around.batches.batch(&own.groups[..count]);
                own.chosen.resize(count, Pairs::default());
                if asks_model {
                    around.plan.model.advance(&batch, &mut own.scratch, &mut own.chosen);
                }
                finish(&batch, &own.chosen, results);
            }
            SCRATCH.set(Some(own));
        });
    }

    /// Runs the sweep like [`Self::run`], but calls `finish` for one group at a time.
    fn run_groups<T: Clone + Default + Send>(
        self,
        results: &mut Vec<T>,
        finish: impl Fn(&Batch, &Group, &Pairs, &mut [T]) + Sync,
    ) {
        self.run(results, |batch, chosen, results| {
            for (group, chosen) in batch.groups.iter().zip(chosen) {
                finish(batch, group, chosen, &mut results[batch.places(group)]);
            }
        });
    }
}

/// Runs the Runge-Kutta stages and the separation passes, and leaves the end of the step in the first of `trials`.
fn run_trials(sweep: Sweep, [trials, next]: &mut [Vec<Trial>; 2]) {
    let plan = sweep.around.plan;
    let stages = sweep.around.plan.stages();
    trials.clear();
    for index in 0..stages.len().max(1) {
        Sweep { trials, ..sweep }.run_groups(next, |batch, group, chosen, next| {
            let stage = stages.get(index);
            let limited = integrate::limit(batch, group, chosen, stage.is_none());
            for (lane, next) in next.iter_mut().enumerate() {
                let old = trials.get(group.first_rank + lane).copied().unwrap_or_default();
                let velocity = limited.get(lane);
                *next = match stage {
                    Some(&stage) => {
                        old.staged(AgentView { batch, group, lane }, velocity, stage, index + 1 == stages.len())
                    }
                    None => Trial::after(velocity, batch.dt),
                };
            }
        });
        std::mem::swap(trials, next);
    }
    let Some(share) = plan.config.separation else { return };
    for _ in 0..SEPARATION_PASSES {
        Sweep { trials, asks_model: false, ..sweep }.run_groups(next, |batch, group, _, next| {
            next.iter_mut().enumerate().for_each(|(lane, next)| {
                *next = trials[group.first_rank + lane].separated(AgentView { batch, group, lane }, share)
            });
        });
        std::mem::swap(trials, next);
        if trials.iter().zip(&*next).all(|(new, old)| new.shift == old.shift) {
            break;
        }
    }
}

impl Crowd {
    /// Moves all agents through one part of a tick.
    pub(super) fn move_agents(&mut self, part: u32) {
        self.world.agents.refresh_strips();
        let world = &self.world;
        let Workspace { moved, trials } = &mut self.workspace;
        let around = Surroundings::new(&self.plan, world, &self.steering.intents, self.level, part);
        let sweep = Sweep { around: &around, trials: &[], asks_model: true };
        if self.plan.stages().is_empty() && self.plan.config.separation.is_none() {
            sweep.run(moved, |batch, chosen, moved| integrate::advance(batch, Decided::Model(chosen), moved));
        } else {
            run_trials(sweep, trials);
            let sweep = Sweep { asks_model: false, ..sweep };
            sweep.run(moved, |batch, _, moved| integrate::advance(batch, Decided::Trials(&trials[0]), moved));
        }
        self.world.agents.apply_moves(moved);
    }

    /// Shows `look` a batch of one agent, as it would be sensed now with this intent.
    pub(crate) fn sense_alone<R>(&self, slot: usize, intent: Intent, look: impl FnOnce(&Batch) -> R) -> R {
        let world = &self.world;
        let mut intents = self.steering.intents.to_vec();
        let mut own = ThreadScratch::default();
        intents[slot] = intent;
        let around = Surroundings::new(&self.plan, world, &intents, self.level, 0);
        let rank = world.agents.strips().rank(slot);
        own.sense(&around, rank..rank + 1, &[]);
        look(&around.batches.batch(&own.groups))
    }
}
