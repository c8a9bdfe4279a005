//! This module finds the permitted point nearest to the wish, or that there is none.

use super::chord::Chord;
use super::{Planes, Problem, ROUNDING, Violation, keep_active};
use throng_core::spatial::lanes::*;

/// The progress on one problem is kept here between the passes of a round.
#[derive(Default)]
pub(super) struct Progress {
    /// These lanes have turned out to have no solution. They keep their last point.
    pub failed: Flags,
    /// These lanes take part in the present round, and start it from `start`. In the end, that is the result.
    active: Flags,
    pub start: Pairs,
    /// Each round has added one row. A lane that has failed repeats the half-plane at which it did.
    pub added: Vec<Planes>,
}

#[derive(Default)]
pub(super) struct Search {
    pub progress: Vec<Progress>,
    /// These problems have a lane whose best point may break a half-plane.
    unfinished: Vec<usize>,
}

impl Search {
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, problems: &[Problem], best: &mut [Pairs]) {
        self.progress.resize_with(self.progress.len().max(problems.len()), Progress::default);
        for ((problem, progress), best) in problems.iter().zip(&mut self.progress).zip(&mut *best) {
            *best = progress.begin(simd, problem).store();
        }
        self.unfinished.clear();
        self.unfinished.extend(0..problems.len());
        while !self.unfinished.is_empty() {
            for &index in &self.unfinished {
                self.progress[index].add_worst(&problems[index], best[index].load(simd));
            }
            keep_active(simd, &mut self.unfinished, |index| &self.progress[index].active);
            for &index in &self.unfinished {
                self.progress[index].heed_last(simd, &problems[index], &mut best[index]);
            }
            keep_active(simd, &mut self.unfinished, |index| &self.progress[index].active);
        }
    }
}

impl Progress {
    /// Returns the best point that the disc and the hard half-planes permit.
    #[inline(always)]
    fn begin<S: Simd>(&mut self, simd: S, problem: &Problem) -> Wide<S> {
        let wish = problem.wish.load(simd);
        let limit = load(simd, &problem.limit);
        let mut best = wish.capped(limit);
        let mut failed = mask32x8::splat(simd, false);
        for (index, row) in problem.hard.iter().enumerate() {
            let broken = row.depth(best).simd_gt(0.0) & !failed;
            let chord = Chord::within(row, limit, &problem.hard[..index], &[]);
            failed |= broken & chord.is_empty();
            best = chord.nearest(wish).when(broken & !failed, best);
        }
        self.failed = Flags::of(failed);
        self.active = Flags::of(!failed);
        self.added.clear();
        best
    }

    /// Adds the half-plane that `best` breaks most.
    #[inline(always)]
    fn add_worst<S: Simd>(&mut self, problem: &Problem, best: Wide<S>) {
        let simd = best.x.simd;
        let allowed = (best.x.abs() + best.y.abs()) * ROUNDING;
        let worst = Violation::worst(&problem.soft, best, allowed);
        // The count ends the rounds even if rounding makes a half-plane seem broken again.
        let active =
            worst.depth.simd_gt(allowed) & self.active.load(simd) & problem.has_more_than(simd, self.added.len());
        self.active = Flags::of(active);
        self.start = best.store();
        self.added.push(worst.planes());
    }

    /// Moves `best` onto the line of the last added half-plane.
    #[inline(always)]
    fn heed_last<S: Simd>(&mut self, simd: S, problem: &Problem, best: &mut Pairs) {
        let Some((last, earlier)) = self.added.split_last() else { return };
        let chord = Chord::within(last, load(simd, &problem.limit), &problem.hard, earlier);
        let active = self.active.load(simd);
        let moves = active & !chord.is_empty();
        // Selecting from `best` itself would become a masked store, which is slow on some processors.
        *best = chord.nearest(problem.wish.load(simd)).when(moves, self.start.load(simd)).store();
        self.failed = Flags::of(self.failed.load(simd) | (active & !moves));
        self.active = Flags::of(moves);
    }
}
