//! Steps many small simulations in one call.

use super::{Error, Simulation, Snapshot};
use rayon::prelude::*;
use std::sync::Arc;

/// A thread takes at least this many worlds at a time, because a small world's step is as short as the handing over.
const TOGETHER: usize = 8;

/// A batch holds independent worlds of one scene. Each gives the result that it would give alone, on any number of threads.
#[derive(Clone, Debug)]
pub struct Batch {
    worlds: Vec<Simulation>,
    /// A batch of forks returns to this snapshot. Any other opens the scene again with a new seed.
    forked_from: Option<Arc<Snapshot>>,
}

impl Batch {
    /// Makes a batch of `first` and of the same scene with the next `count - 1` seeds.
    pub fn seeded(first: Simulation, count: usize, should_stop: impl Fn() -> bool + Sync) -> Result<Self, Error> {
        let restart = |offset: usize| match should_stop() {
            true => Err(Error::Interrupted),
            false => first.restart(first.seed().wrapping_add(offset as u64)),
        };
        let others: Vec<Simulation> = (1..count).into_par_iter().map(restart).collect::<Result<_, _>>()?;
        Ok(Self { worlds: [first].into_iter().chain(others).take(count).collect(), forked_from: None })
    }

    /// Makes a batch of copies of one simulation, such as for trying several actions.
    pub fn forks(original: &Simulation, count: usize) -> Self {
        let worlds = (0..count).into_par_iter().with_min_len(TOGETHER).map(|_| original.fork()).collect();
        Self { worlds, forked_from: Some(Arc::new(original.snapshot())) }
    }

    /// The worlds, in their order.
    pub fn worlds(&self) -> &[Simulation] {
        &self.worlds
    }

    /// The worlds, for changing them.
    pub fn worlds_mut(&mut self) -> &mut [Simulation] {
        &mut self.worlds
    }

    /// Advances every world by one time step.
    pub fn step(&mut self) {
        self.for_each(&mut vec![(); self.worlds.len()], |world, ()| _ = world.step());
    }

    /// Calls `job` for each world in parallel, with the item of the same index.
    ///
    /// Changing, stepping and reading a world in one job is faster than in three, because the world is then fetched into the
    /// cache only once.
    pub fn for_each<T: Send>(&mut self, items: &mut [T], job: impl Fn(&mut Simulation, &mut T) + Sync) {
        let is_small = self.worlds.first().is_some_and(|world| world.count() < 256);
        let worlds = self.worlds.par_iter_mut().zip(items).with_min_len(if is_small { TOGETHER } else { 1 });
        worlds.for_each(|(world, item)| job(world, item));
    }

    /// Starts the worlds with these indices afresh, or changes nothing.
    ///
    /// A fork returns to the moment of forking. Any other world adds the size of the batch to its seed, so that no two episodes
    /// are alike, and none depends on when the others were reset.
    ///
    /// # Panics
    ///
    /// Panics if an index is out of range.
    pub fn reset(&mut self, indices: &[usize]) -> Result<(), Error> {
        let fresh = |&index: &usize| match (&self.worlds[index], &self.forked_from) {
            (_, Some(snapshot)) => Ok(snapshot.simulation().fork()),
            (world, None) => world.restart(world.seed().wrapping_add(self.worlds.len() as u64)),
        };
        let fresh: Vec<Simulation> = indices.par_iter().map(fresh).collect::<Result<_, _>>()?;
        indices.iter().zip(fresh).for_each(|(&index, world)| self.worlds[index] = world);
        Ok(())
    }
}
