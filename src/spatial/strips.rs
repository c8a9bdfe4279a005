//! A sparse grid of points: level strips about two spacings high, each sorted along x.
//!
//! A point's place in that order is its *rank*. Coordinates are kept as the low 32 bits of a fixed-point
//! number, so the offset between two nearby points is exact and the same anywhere on the map.
//! Only occupied strips are stored.

use super::lanes::prefetch;
use super::sort::{BAND, Sorter};
use super::{Found, Wanted};
use crate::geom::{Bounds, WORLD_LIMIT};
use glam::{DVec2, Vec2};
use rayon::prelude::*;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

pub(super) const UNITS_PER_METRE: f32 = (1 << 18) as f32;
pub(crate) const METRES_PER_UNIT: f32 = 1.0 / UNITS_PER_METRE;
/// The furthest search, in metres. Offsets wrap at 8 km.
pub(crate) const MAX_RANGE: f32 = 2000.0;
/// Strips and columns are counted in sixteenths of a metre.
pub(super) const COARSE_PER_METRE: f32 = 16.0;
const COARSE_SHIFT: u32 = 14;

#[derive(Clone, Copy, Debug)]
struct Strip {
    number: u32,
    start: u32,
}

/// A box in coarse units, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Window {
    pub strips: [u32; 2],
    pub columns: [u32; 2],
}

impl Window {
    pub fn covers(self, other: Self) -> bool {
        let covers = |outer: [u32; 2], inner: [u32; 2]| outer[0] <= inner[0] && inner[1] <= outer[1];
        covers(self.strips, other.strips) && covers(self.columns, other.columns)
    }
}

/// Each point's rank, by slot. It is atomic only so that threads can scatter into it.
#[derive(Debug, Default)]
struct Ranks(Vec<AtomicU32>);

impl Clone for Ranks {
    fn clone(&self) -> Self {
        Self(self.0.iter().map(|rank| rank.load(Relaxed).into()).collect())
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point {
    pub fine: [i32; 2],
    pub coarse: [u32; 2],
}

impl Point {
    #[inline(always)]
    fn at(position: DVec2) -> Self {
        // At 2^34 m, one unit is the last bit of a double, so an addition does the rounding. 2^27 m clears the sign.
        let biased = position + ((1u64 << 34) + (1 << 27)) as f64;
        let (x, y) = (biased.x.to_bits(), biased.y.to_bits());
        Self { fine: [x as i32, y as i32], coarse: [(x >> COARSE_SHIFT) as u32, (y >> COARSE_SHIFT) as u32] }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Strips {
    /// In coarse units.
    height: u32,
    entries: Vec<u128>,
    sorter: Sorter,
    strips: Vec<Strip>,
    pub(super) points: Vec<Point>,
    ranks: Ranks,
    /// Counts updates.
    version: u64,
}

impl Default for Strips {
    fn default() -> Self {
        let (entries, sorter, strips, points, ranks) = Default::default();
        Self { height: 32, entries, sorter, strips, points, ranks, version: 0 }
    }
}

fn strip_of(height: u32) -> impl Fn(u32) -> u32 {
    let reciprocal = (1 << 32) / u64::from(height);
    move |coarse_y| ((u64::from(coarse_y) * reciprocal) >> 32) as u32
}

impl Strips {
    /// Starts afresh with these ids, in slot order. Call [`Self::update`] next.
    pub fn reset(&mut self, ids: impl Iterator<Item = u32>) {
        self.entries.clear();
        self.entries.extend(ids.zip(0u32..).map(|(id, slot)| u128::from(id) << 32 | u128::from(slot)));
        self.entries.sort_unstable();
    }

    /// Adds points, each with its id and slot. Call [`Self::update`] next.
    pub fn extend(&mut self, newcomers: impl Iterator<Item = (u32, usize)>) {
        self.entries.extend(newcomers.map(|(id, slot)| u128::from(id) << 32 | slot as u128));
        // The stable sort merges the two runs.
        self.entries.sort();
    }

    /// Gives each slot its new number, or drops it. Call [`Self::update`] next.
    pub fn renumber(&mut self, moved: &[Option<u32>]) {
        self.entries.retain_mut(|entry| {
            moved[*entry as u32 as usize].map(|slot| *entry = *entry >> 32 << 32 | u128::from(slot)).is_some()
        });
    }

    /// Follows the points to where they now are.
    pub fn update(&mut self, position_of_slot: impl Fn(usize) -> DVec2 + Sync) {
        let strip_of = strip_of(self.height);
        self.sorter.resort(&mut self.entries, |entry| {
            let [column, row] = Point::at(position_of_slot(entry as u32 as usize)).coarse;
            u128::from(strip_of(row)) << 96 | u128::from(column) << 64 | u128::from(entry as u64)
        });

        self.points.resize(self.entries.len(), Point::default());
        self.ranks.0.resize_with(self.entries.len(), AtomicU32::default);
        self.points.par_chunks_mut(BAND).zip(self.entries.par_chunks(BAND)).enumerate().for_each(
            |(band, (points, entries))| {
                for ((point, &entry), rank) in points.iter_mut().zip(entries).zip((band * BAND) as u32..) {
                    *point = Point::at(position_of_slot(entry as u32 as usize));
                    self.ranks.0[entry as u32 as usize].store(rank, Relaxed);
                }
            },
        );

        self.version += 1;
        self.strips.clear();
        let mut start = 0;
        while let Some(entry) = self.entries.get(start) {
            let number = (entry >> 96) as u32;
            self.strips.push(Strip { number, start: start as u32 });
            start += self.entries[start..].partition_point(|entry| (entry >> 96) as u32 == number);
        }
    }

    /// Fits the strips' height to the typical search of a few sample points. It calls for an update if it changed.
    pub fn retune(&mut self, wanted_by_slot: impl Fn(usize) -> Wanted) -> bool {
        let mut found = Found::default();
        let mut reaches: Vec<f32> = (0..self.len())
            .step_by(self.len().div_ceil(31).max(1))
            .map(|rank| (rank, wanted_by_slot(self.slot(rank))))
            .filter(|(_, wanted)| wanted.count > 0)
            .map(|(rank, wanted)| {
                self.nearest(rank, wanted, &mut found, |_| true);
                found.reach()
            })
            .collect();
        reaches.sort_unstable_by(f32::total_cmp);
        let Some(median) = reaches.get(reaches.len() / 2) else { return false };
        let ideal = (median * COARSE_PER_METRE * 1.1).clamp(1.0, 256.0 * COARSE_PER_METRE);
        let misfit = !(0.85..1.2).contains(&(ideal / self.height as f32));
        if misfit {
            self.height = ideal.round() as u32;
        }
        misfit
    }

    /// Records that the points have been stored in rank order.
    pub fn slots_became_ranks(&mut self) {
        for (rank, entry) in self.entries.iter_mut().enumerate() {
            *entry = *entry >> 32 << 32 | rank as u128;
            *self.ranks.0[rank].get_mut() = rank as u32;
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// In metres.
    pub fn height(&self) -> f32 {
        self.height as f32 / COARSE_PER_METRE
    }

    #[inline]
    pub fn slot(&self, rank: usize) -> usize {
        self.entries[rank] as u32 as usize
    }

    #[inline]
    pub fn rank(&self, slot: usize) -> usize {
        self.ranks.0[slot].load(Relaxed) as usize
    }

    /// The wrapping fixed-point coordinates of a point.
    #[inline]
    pub fn fine(&self, rank: usize) -> [i32; 2] {
        self.points[rank].fine
    }

    /// From one point to a nearby other, in units.
    #[inline]
    pub(super) fn offset(&self, from: usize, to: usize) -> Vec2 {
        let (from, to) = (self.fine(from), self.fine(to));
        Vec2::new(to[0].wrapping_sub(from[0]) as f32, to[1].wrapping_sub(from[1]) as f32)
    }

    /// How many ranks from the start of `ranks`, at most `most`, lie close together in one strip.
    #[inline]
    pub fn group_len(&self, ranks: Range<usize>, most: usize) -> usize {
        let entries = &self.entries[ranks.start..ranks.end.min(ranks.start + most)];
        let near = |entry: &u128| ((entry >> 64) - (entries[0] >> 64)) < (MAX_RANGE * COARSE_PER_METRE) as u128;
        if entries.last().is_some_and(near) { entries.len() } else { entries.partition_point(near) }
    }

    /// The slots of every point in `area`, and of some near it.
    pub fn slots_near(&self, area: Bounds) -> impl Iterator<Item = usize> {
        let limit = DVec2::splat(WORLD_LIMIT);
        let [low, high] = [area.min, area.max].map(|corner| Point::at(corner.clamp(-limit, limit)).coarse);
        self.runs(self.window(low, high)).flatten().map(|rank| self.slot(rank))
    }

    /// The strips and columns that hold a box in coarse units.
    #[inline]
    pub(super) fn window(&self, low: [u32; 2], high: [u32; 2]) -> Window {
        Window { strips: [low[1], high[1]].map(strip_of(self.height)), columns: [low[0], high[0]] }
    }

    /// As [`Self::runs`], but quicker if `runs` holds those of a window a little to the left.
    #[inline(always)]
    pub(super) fn slide(&self, runs: &mut Runs, window: Window) {
        if runs.strips != window.strips || runs.version != self.version {
            let numbered_below = |number: u32| self.strips.partition_point(|strip| strip.number < number);
            let start = |index: usize| self.strips.get(index).map_or(self.len(), |strip| strip.start as usize);
            let indices = numbered_below(window.strips[0])..numbered_below(window.strips[1].saturating_add(1));
            runs.whole.clear();
            runs.whole.extend(indices.map(|index| start(index)..start(index + 1)));
            runs.inside.resize(runs.whole.len(), 0..0);
            (runs.strips, runs.version) = (window.strips, self.version);
        }
        // The highest strip is the one that no earlier group has read.
        let ahead = runs.inside.last().and_then(|run| self.points.get(run.end + 64..)?.first_chunk::<12>());
        ahead.into_iter().for_each(prefetch);
        for (whole, inside) in runs.whole.iter().zip(&mut runs.inside) {
            let points = &self.points[whole.clone()];
            let seek =
                |hint: usize, column: u32| whole.start + first_from(points, hint.wrapping_sub(whole.start), column);
            *inside = seek(inside.start, window.columns[0])..seek(inside.end, window.columns[1] + 1);
        }
    }

    /// The ranks inside a window, in increasing order.
    #[inline]
    pub(super) fn runs(&self, window: Window) -> impl Iterator<Item = Range<usize>> {
        let first = self.strips.partition_point(|strip| strip.number < window.strips[0]);
        (first..self.strips.len()).take_while(move |&index| self.strips[index].number <= window.strips[1]).map(
            move |index| {
                let start = self.strips[index].start as usize;
                let points =
                    &self.points[start..self.strips.get(index + 1).map_or(self.len(), |next| next.start as usize)];
                let before = points.partition_point(|point| point.coarse[0] < window.columns[0]);
                start + before..start + points.partition_point(|point| point.coarse[0] <= window.columns[1])
            },
        )
    }
}

/// The ranks inside a window: one run for each strip.
#[derive(Debug, Default)]
pub(super) struct Runs {
    pub inside: Vec<Range<usize>>,
    whole: Vec<Range<usize>>,
    strips: [u32; 2],
    version: u64,
}

/// The first point at or past a column, which is likely to lie just after `hint`.
#[inline(always)]
fn first_from(points: &[Point], hint: usize, column: u32) -> usize {
    let before = |point: &Point| point.coarse[0] < column;
    let start = hint.wrapping_sub(8);
    match points.get(start..).and_then(<[Point]>::first_chunk::<33>) {
        Some(near) if before(&near[0]) & !before(&near[32]) => {
            start
                + 1
                + [16, 8, 4, 2, 1].into_iter().fold(0, |at, step| at + step * usize::from(before(&near[at + step])))
        }
        _ => points.partition_point(before),
    }
}
