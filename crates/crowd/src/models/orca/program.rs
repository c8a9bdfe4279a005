//! This module solves eight small linear programs at once. Each finds the point nearest a preferred velocity, within
//! half-planes and a disc.
//!
//! Constraints are added one by one. If the best point so far breaks the new one, the new best lies on its line.
//! Where nothing is permitted, the soft half-planes are pushed back evenly until something is. That costs far more, so
//! those lanes are gathered from several groups until they fill a vector.

use glam::Vec2;
use throng_core::spatial::lanes::*;

/// Lines whose normals differ by less than this count as parallel.
const PARALLEL: f32 = 1e-5;

/// A half-plane permits the velocities with `normal · v ≥ offset`. The normal is a unit vector.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    pub normal: Vec2,
    pub offset: f32,
}

impl Plane {
    pub fn through(point: Vec2, normal: Vec2) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// Returns the ends of the part of this half-plane's edge that a disc and the other half-planes permit.
    pub fn chord(self, limit: f32, others: impl Iterator<Item = Self>) -> Option<[Vec2; 2]> {
        let middle = self.normal * self.offset;
        let along = self.normal.perp();
        let mut high = (limit * limit - self.offset * self.offset).sqrt();
        let mut low = -high;
        for other in others {
            match (other.normal.dot(along), other.offset - other.normal.dot(middle)) {
                (slope, shortfall) if slope > PARALLEL => low = low.max(shortfall / slope),
                (slope, shortfall) if slope < -PARALLEL => high = high.min(shortfall / slope),
                (_, shortfall) if shortfall > PARALLEL => return None,
                _ => {}
            }
        }
        (low <= high && self.offset.abs() <= limit).then(|| [low, high].map(|end| middle + along * end))
    }
}

/// This holds one half-plane for each lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Planes {
    pub normal: Pairs,
    pub offset: Floats,
}

impl Planes {
    /// An open half-plane permits every velocity.
    pub const OPEN: Self = Self { normal: Pairs { x: [0.0; LANES], y: [0.0; LANES] }, offset: [-1.0; LANES] };

    /// Makes a row of half-planes. Lanes that are not `present` are left open.
    #[inline(always)]
    pub fn new<S: Simd>(normal: Wide<S>, offset: f32x8<S>, present: mask32x8<S>) -> Self {
        let normal = normal.when(present, Wide::zero(offset.simd)).store();
        Self { normal, offset: present.select(offset, splat(offset.simd, -1.0)).to_array() }
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> (Wide<S>, f32x8<S>) {
        (self.normal.load(simd), load(simd, &self.offset))
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Plane {
        Plane { normal: self.normal.get(lane), offset: self.offset[lane] }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, plane: Plane) {
        self.normal.set(lane, plane.normal);
        self.offset[lane] = plane.offset;
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Problem {
    pub hard: Vec<Planes>,
    /// In each lane, open rows come last.
    pub soft: Vec<Planes>,
    /// The speed limit is the radius of the disc.
    pub limit: Floats,
}

#[derive(Default)]
pub(crate) struct Solver {
    /// This problem gathers the lanes that had no solution.
    /// `best` holds their best points so far, and `origins` the group and lane that each came from.
    waiting: Problem,
    best: Pairs,
    origins: Vec<(usize, usize)>,
    bisectors: Vec<Planes>,
}

impl Solver {
    /// Solves a group's programs and writes the result to `chosen[group]`, at the latest during [`Self::finish`].
    #[inline(always)]
    pub fn solve<S: Simd>(&mut self, simd: S, problem: &Problem, wish: Wide<S>, group: usize, chosen: &mut [Pairs]) {
        let limit = load(simd, &problem.limit);
        let mut search =
            Search::<S, false> { wish, limit, best: wish.capped(limit), alive: mask32x8::splat(simd, true) };
        search.add(simd, &[], &problem.hard);
        search.add(simd, &problem.hard, &problem.soft);
        chosen[group] = search.best.store();
        for lane in set_lanes(!search.alive) {
            let place = self.origins.len();
            for (from, to) in [(&problem.hard, &mut self.waiting.hard), (&problem.soft, &mut self.waiting.soft)] {
                to.resize(to.len().max(from.len()), Planes::OPEN);
                from.iter().zip(to).for_each(|(from, to)| to.set(place, from.get(lane)));
            }
            self.waiting.limit[place] = problem.limit[lane];
            self.best.set(place, chosen[group].get(lane));
            self.origins.push((group, lane));
            if place + 1 == LANES {
                self.finish(simd, chosen);
            }
        }
    }

    /// Gives each waiting lane the point that breaks its worst soft constraint least.
    #[inline(always)]
    pub fn finish<S: Simd>(&mut self, simd: S, chosen: &mut [Pairs]) {
        let Problem { hard, soft, limit } = &self.waiting;
        let mut best = self.best.load(simd);
        let limit = load(simd, limit);
        let mut worst = splat(simd, PARALLEL);
        for (index, row) in soft.iter().enumerate() {
            let (normal, offset) = row.load(simd);
            let worse = (offset - normal.dot(best)).simd_gt(worst);
            if !worse.any_true() {
                continue;
            }
            // This constraint is now the worst, so the point moves along its normal as far as it can while no earlier
            // one is broken more.
            self.bisectors.clear();
            for earlier in &soft[..index] {
                let (other_normal, other_offset) = earlier.load(simd);
                let between = other_normal - normal;
                let length = between.length();
                let inverse = splat(simd, 1.0) / length;
                self.bisectors.push(Planes::new(
                    between * inverse,
                    (other_offset - offset) * inverse,
                    length.simd_gt(PARALLEL),
                ));
            }
            let mut search = Search::<S, true> { wish: normal, limit, best: normal * limit, alive: worse };
            search.add(simd, &[], hard);
            search.add(simd, hard, &self.bisectors);
            best = search.best.when(search.alive, best);
            worst = worse.select(offset - normal.dot(best), worst);
        }
        let best = best.store();
        for (place, (group, lane)) in self.origins.drain(..).enumerate() {
            chosen[group].set(lane, best.get(place));
        }
        self.waiting.hard.clear();
        self.waiting.soft.clear();
    }
}

/// A search finds the permitted point nearest to `wish` or, with `FURTHEST`, the one furthest in the direction `wish`.
struct Search<S: Simd, const FURTHEST: bool> {
    wish: Wide<S>,
    limit: f32x8<S>,
    best: Wide<S>,
    /// These lanes still have a solution. The others keep their last one.
    alive: mask32x8<S>,
}

impl<S: Simd, const FURTHEST: bool> Search<S, FURTHEST> {
    #[inline(always)]
    fn add(&mut self, simd: S, earlier: &[Planes], rows: &[Planes]) {
        for (index, row) in rows.iter().enumerate() {
            let (normal, offset) = row.load(simd);
            let broken = self.alive & normal.dot(self.best).simd_lt(offset);
            // The first rows are never skipped, because they cost less than a mispredicted branch.
            if earlier.len() + index > 2 && !broken.any_true() {
                continue;
            }
            let mut chord = Chord::new(normal, offset, self.limit);
            for other in earlier {
                chord.clip(other.load(simd));
            }
            for other in &rows[..index] {
                chord.clip(other.load(simd));
            }
            let wished = self.wish.dot(chord.along);
            let at = if FURTHEST {
                // Where the whole chord is equally good, this takes the end that RVO2 and Menge take.
                wished.simd_ge(0.0).select(chord.high, chord.low)
            } else {
                wished.max(chord.low).min(chord.high)
            };
            let empty = chord.shut | chord.low.simd_gt(chord.high);
            self.best = (chord.middle + chord.along * at).when(broken & !empty, self.best);
            self.alive &= !(broken & empty);
        }
    }
}

/// A chord is the part of one constraint's line that is still permitted.
struct Chord<S: Simd> {
    middle: Wide<S>,
    along: Wide<S>,
    low: f32x8<S>,
    high: f32x8<S>,
    shut: mask32x8<S>,
}

impl<S: Simd> Chord<S> {
    #[inline(always)]
    fn new(normal: Wide<S>, offset: f32x8<S>, limit: f32x8<S>) -> Self {
        let room = limit * limit - offset * offset;
        let high = room.sqrt();
        Self { middle: normal * offset, along: normal.perp(), low: -high, high, shut: room.simd_lt(0.0) }
    }

    #[inline(always)]
    fn clip(&mut self, (normal, offset): (Wide<S>, f32x8<S>)) {
        let slope = normal.dot(self.along);
        let shortfall = offset - normal.dot(self.middle);
        let rising = slope.simd_gt(PARALLEL);
        let falling = slope.simd_lt(-PARALLEL);
        let crossing = shortfall / slope;
        self.low = rising.select(self.low.max(crossing), self.low);
        self.high = falling.select(self.high.min(crossing), self.high);
        self.shut |= !(rising | falling) & shortfall.simd_gt(0.0);
    }
}
