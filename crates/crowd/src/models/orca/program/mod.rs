//! This module solves eight small linear programs at once. Each finds the point nearest a preferred velocity, within
//! half-planes and a disc.
//!
//! Each round adds the half-plane that the best point so far breaks most, and a few rounds usually do. A round is a long
//! chain of dependent operations, so it is taken for a whole batch of problems at once, and the chains overlap.

mod chord;
mod nearest;
mod relaxed;

use glam::Vec2;
use throng_core::spatial::lanes::*;

/// Lines whose normals differ by less than this count as parallel.
const PARALLEL: f32 = 1e-5;
/// Rounding can put a point this far outside the line that it lies on, as a share of its length.
const ROUNDING: f32 = 1e-6;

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

    /// Returns how far a point lies outside each half-plane.
    #[inline(always)]
    fn depth<S: Simd>(&self, point: Wide<S>) -> f32x8<S> {
        let (normal, offset) = self.load(point.x.simd);
        offset - normal.dot(point)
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
    pub wish: Pairs,
}

impl Problem {
    /// Returns the lanes that have more than this many soft half-planes.
    #[inline(always)]
    fn has_more_than<S: Simd>(&self, simd: S, count: usize) -> mask32x8<S> {
        match self.soft.get(count) {
            Some(row) => row.normal.load(simd).length_squared().simd_gt(0.0),
            None => mask32x8::splat(simd, false),
        }
    }
}

#[derive(Default)]
pub(crate) struct Solver {
    nearest: nearest::Search,
    relaxed: relaxed::Search,
}

impl Solver {
    /// Solves the problems, and writes one result to `chosen` for each.
    /// Where nothing is permitted, the soft half-planes are pushed back evenly until something is.
    pub fn solve(&mut self, level: Level, problems: &[Problem], chosen: &mut [Pairs]) {
        dispatch!(level, simd => self.nearest.run(simd, problems, chosen));
        dispatch!(level, simd => self.relaxed.run(simd, problems, &self.nearest, chosen));
    }
}

/// Keeps the listed problems that have a flag set. It takes no branch, which could not be predicted.
#[inline(always)]
fn keep_active<'a, S: Simd>(simd: S, list: &mut Vec<usize>, flags: impl Fn(usize) -> &'a Flags) {
    let mut kept = 0;
    for place in 0..list.len() {
        let index = list[place];
        list[kept] = index;
        kept += usize::from(flags(index).load(simd).any_true());
    }
    list.truncate(kept);
}

/// A violation is a half-plane in each lane, with its row and how far a point lies outside it.
struct Violation<S: Simd> {
    normal: Wide<S>,
    offset: f32x8<S>,
    row: f32x8<S>,
    depth: f32x8<S>,
}

impl<S: Simd> Violation<S> {
    /// Returns the first of the deepest violations, or one whose depth is `allowed` if none is deeper.
    #[inline(always)]
    fn worst(rows: &[Planes], point: Wide<S>, allowed: f32x8<S>) -> Self {
        let simd = allowed.simd;
        let zero = splat(simd, 0.0);
        let mut worst = Self { normal: Wide::zero(simd), offset: zero, row: zero, depth: allowed };
        let mut row = zero;
        for planes in rows {
            let (normal, offset) = planes.load(simd);
            let depth = offset - normal.dot(point);
            let is_worse = depth.simd_gt(worst.depth);
            worst = Self {
                normal: normal.when(is_worse, worst.normal),
                offset: is_worse.select(offset, worst.offset),
                row: is_worse.select(row, worst.row),
                depth: is_worse.select(depth, worst.depth),
            };
            row += 1.0;
        }
        worst
    }

    #[inline(always)]
    fn planes(&self) -> Planes {
        Planes { normal: self.normal.store(), offset: self.offset.to_array() }
    }
}
