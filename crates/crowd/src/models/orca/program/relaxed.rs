//! Where nothing is permitted, this module finds the point that breaks its worst soft half-plane least.
//!
//! That point is usually equally far outside the three half-planes whose conflict ended the search for a solution. The
//! lanes where it is not are gathered from several groups until they fill a vector, and are solved in rounds.

use super::chord::Chord;
use super::{PARALLEL, Planes, Problem, Violation, keep_active, nearest};
use throng_core::spatial::lanes::*;

/// Three half-planes fix a point well enough if the sine of each angle between their normals exceeds this.
const WELL_SPREAD: f32 = 0.01;

/// This is a problem of gathered lanes, with the progress on it.
#[derive(Default)]
struct Gathered {
    problem: Problem,
    best: Pairs,
    /// These lanes take part in the present round, and start it from `start`.
    active: Flags,
    start: Pairs,
    /// The soft half-planes have been pushed back by this much.
    relaxation: Floats,
    /// Each round has added a half-plane, from this row of the problem.
    added: Vec<(Planes, Floats)>,
}

#[derive(Default)]
pub(super) struct Search {
    gathered: Vec<Gathered>,
    /// Each gathered lane came from this problem and lane.
    origins: Vec<(usize, usize)>,
    unfinished: Vec<usize>,
    bisectors: Vec<Planes>,
}

impl Search {
    /// Replaces the point of each lane in which the search for the `nearest` has failed.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, problems: &[Problem], nearest: &nearest::Search, chosen: &mut [Pairs]) {
        self.unfinished.clear();
        self.unfinished.extend(0..problems.len());
        keep_active(simd, &mut self.unfinished, |index| &nearest.progress[index].failed);
        self.origins.clear();
        for &index in &self.unfinished {
            let progress = &nearest.progress[index];
            let failed = progress.failed.load(simd);
            let (point, is_best) = between_three(simd, &problems[index], &progress.added);
            chosen[index] = point.when(failed & is_best, progress.start.load(simd)).store();
            self.origins.extend(set_lanes(failed & !is_best).map(|lane| (index, lane)));
        }
        if self.origins.is_empty() {
            return;
        }

        self.gather(problems, chosen);
        while !self.unfinished.is_empty() {
            for &index in &self.unfinished {
                self.gathered[index].add_worst(simd);
            }
            keep_active(simd, &mut self.unfinished, |index| &self.gathered[index].active);
            for &index in &self.unfinished {
                self.gathered[index].heed_last(simd, &mut self.bisectors);
            }
        }
        for (place, &(index, lane)) in self.origins.iter().enumerate() {
            chosen[index].set(lane, self.gathered[place / LANES].best.get(place % LANES));
        }
    }

    fn gather(&mut self, problems: &[Problem], chosen: &[Pairs]) {
        let count = self.origins.len().div_ceil(LANES);
        self.gathered.resize_with(self.gathered.len().max(count), Gathered::default);
        self.unfinished.clear();
        self.unfinished.extend(0..count);
        for (origins, gathered) in self.origins.chunks(LANES).zip(&mut self.gathered) {
            gathered.problem.hard.clear();
            gathered.problem.soft.clear();
            gathered.added.clear();
            gathered.active = Flags::ALL;
            gathered.relaxation = [0.0; LANES];
            for (place, &(index, lane)) in (0..LANES).zip(origins) {
                let source = &problems[index];
                let Problem { hard, soft, limit, .. } = &mut gathered.problem;
                for (from, to) in [(&source.hard, hard), (&source.soft, soft)] {
                    to.resize(to.len().max(from.len()), Planes::OPEN);
                    from.iter().zip(to).for_each(|(from, to)| to.set(place, from.get(lane % LANES)));
                }
                limit[place] = source.limit[lane];
                gathered.best.set(place, chosen[index].get(lane));
            }
        }
    }
}

/// Returns the point that is equally far outside the last added half-plane and the two that cut its line off, and the lanes
/// in which that is the best point. It is, if their normals surround the origin and nothing else is broken more.
#[inline(always)]
fn between_three<S: Simd>(simd: S, problem: &Problem, added: &[Planes]) -> (Wide<S>, mask32x8<S>) {
    let (last, earlier) = added.split_last().unwrap_or((&Planes::OPEN, &[]));
    let (normal, offset) = last.load(simd);
    let limit = load(simd, &problem.limit);
    let mut chord = Chord::within(last, limit, &[], &[]);
    let mut cuts = [(normal, offset); 2];
    for other in earlier {
        let before = [chord.low, chord.high];
        chord.clip(other);
        let (normal, offset) = other.load(simd);
        for (cut, is_new) in cuts.iter_mut().zip(&[chord.low.simd_gt(before[0]), chord.high.simd_lt(before[1])]) {
            *cut = (normal.when(*is_new, cut.0), is_new.select(offset, cut.1));
        }
    }
    let [(first, first_offset), (second, second_offset)] = cuts;
    let sines = [normal.cross(first), first.cross(second), second.cross(normal)];
    let scaled =
        (first - normal).perp() * (second_offset - offset) - (second - normal).perp() * (first_offset - offset);
    let point = scaled * (splat(simd, 1.0) / (first - normal).cross(second - normal));

    let mut is_best = sines[0].min(sines[1]).min(sines[2]).simd_gt(WELL_SPREAD);
    is_best &= point.length_squared().simd_le(limit * limit);
    for row in &problem.hard {
        is_best &= row.depth(point).simd_le(0.0);
    }
    let allowed = last.depth(point) + PARALLEL;
    for row in &problem.soft {
        is_best &= row.depth(point).simd_le(allowed);
    }
    (point, is_best)
}

impl Gathered {
    /// Adds the half-plane that the best point breaks most, if that is more than the added ones.
    #[inline(always)]
    fn add_worst<S: Simd>(&mut self, simd: S) {
        let allowed = load(simd, &self.relaxation).max(splat(simd, 0.0)) + PARALLEL;
        let worst = Violation::worst(&self.problem.soft, self.best.load(simd), allowed);
        let active =
            worst.depth.simd_gt(allowed) & self.active.load(simd) & self.problem.has_more_than(simd, self.added.len());
        self.active = Flags::of(active);
        self.start = self.best;
        self.added.push((worst.planes(), worst.row.to_array()));
    }

    /// Moves the best point along the normal of the last added half-plane, as far as no earlier one is broken more.
    #[inline(always)]
    fn heed_last<S: Simd>(&mut self, simd: S, bisectors: &mut Vec<Planes>) {
        let Some(((last, last_row), earlier)) = self.added.split_last() else { return };
        let (normal, offset) = last.load(simd);
        let limit = load(simd, &self.problem.limit);
        bisectors.clone_from(&self.problem.hard);
        for (other, _) in earlier {
            let (other_normal, other_offset) = other.load(simd);
            let between = other_normal - normal;
            let length = between.length();
            let inverse = splat(simd, 1.0) / length;
            bisectors.push(Planes::new(between * inverse, (other_offset - offset) * inverse, length.simd_gt(PARALLEL)));
        }
        let mut point = normal * limit;
        let mut moves = self.active.load(simd);
        for (index, row) in bisectors.iter().enumerate() {
            // Where the whole chord is equally good, this takes the end that RVO2 and Menge take, which go by rows.
            let high_if_equal = match index.checked_sub(self.problem.hard.len()) {
                Some(added) => load(simd, &earlier[added].1).simd_lt(load(simd, last_row)),
                None => mask32x8::splat(simd, true),
            };
            let broken = row.depth(point).simd_gt(0.0);
            let chord = Chord::within(row, limit, &bisectors[..index], &[]);
            moves &= !(broken & chord.is_empty());
            point = chord.furthest(normal, high_if_equal).when(broken, point);
        }
        let best = point.when(moves, self.start.load(simd));
        self.best = best.store();
        self.relaxation = last.depth(best).to_array();
    }
}
