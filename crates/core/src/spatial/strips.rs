//! The strips are a sparse grid of points. Each strip runs along x, is about two spacings high, and is sorted by x.
//!
//! A point's place in that order is its *rank*. Only occupied strips are stored.

use super::lanes::LANES;
use super::point::{COARSE_PER_METRE, Disc, Point, ROWS_PER_LEVEL, fixed};
use super::sort::{BAND, GridPoint, Sorter, sort_nearly_sorted};
use super::{Found, NeighbourQuery};
use crate::geom::{Bounds, WORLD_LIMIT};
use glam::{DVec2, Vec2};
use rayon::prelude::*;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// No search reaches further than this many metres. Offsets wrap at 8 km.
pub const MAX_RANGE: f32 = 2000.0;
/// A strip is at most this many metres high.
const HIGHEST: f32 = 256.0;
/// Up to this many points get the highest strips. Comparing all pairs is then quicker than choosing candidates.
const FEW: usize = 40;
/// A group is at most this many heights of a strip long. A longer one beside a full strip would have too many candidates.
const GROUP_HEIGHTS: u32 = 64;

#[derive(Clone, Copy, Debug)]
struct Strip {
    number: u32,
    start: u32,
}

/// A window is a range of strips and a range of columns, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Window {
    pub strips: [u32; 2],
    pub columns: [u32; 2],
}

impl Window {
    #[inline]
    pub fn covers(self, other: Self) -> bool {
        let covers = |outer: [u32; 2], inner: [u32; 2]| outer[0] <= inner[0] && inner[1] <= outer[1];
        covers(self.strips, other.strips) && covers(self.columns, other.columns)
    }
}

/// This table maps each slot to its point's rank. It is atomic only so that threads can scatter into it.
#[derive(Debug, Default)]
struct Ranks(Vec<AtomicU32>);

impl Clone for Ranks {
    fn clone(&self) -> Self {
        Self(self.0.iter().map(|rank| rank.load(Relaxed).into()).collect())
    }
}

#[derive(Clone, Debug)]
pub struct Strips {
    height: Height,
    points: Vec<Point>,
    /// This list repeats each point's column, packed and [`signed`] for searching in lanes.
    columns: Vec<i32>,
    strips: Vec<Strip>,
    ranks: Ranks,
    sorter: Sorter<Point>,
    /// The points are scrambled if their last order is no help in finding the next.
    is_scrambled: bool,
}

impl Default for Strips {
    fn default() -> Self {
        Self {
            height: Height::of(32),
            points: Default::default(),
            columns: Default::default(),
            strips: Default::default(),
            ranks: Default::default(),
            sorter: Default::default(),
            is_scrambled: false,
        }
    }
}

/// Maps a column to a signed integer, preserving order. Not every processor can compare unsigned lanes.
#[inline(always)]
pub(super) fn signed(column: u32) -> i32 {
    column as i32 ^ i32::MIN
}

/// This is the height of the strips, in coarse units.
#[derive(Clone, Copy, Debug)]
struct Height {
    rows: u32,
    reciprocal: u64,
}

impl Height {
    fn of(rows: u32) -> Self {
        Self { rows, reciprocal: (1 << 32) / u64::from(rows) }
    }

    #[inline(always)]
    fn strip_of(self, row: u32) -> u32 {
        ((u64::from(row) * self.reciprocal) >> 32) as u32
    }
}

impl Strips {
    /// Starts afresh with these ids, in slot order. Call [`Self::update`] next.
    pub fn reset(&mut self, ids: impl Iterator<Item = u32>) {
        self.points.clear();
        self.points.extend(ids.enumerate().map(|(slot, id)| Point::unplaced(id, slot)));
        self.is_scrambled = true;
    }

    /// Adds points, each with its id and slot. Call [`Self::update`] next.
    pub fn extend(&mut self, newcomers: impl Iterator<Item = (u32, usize)>) {
        self.points.extend(newcomers.map(|(id, slot)| Point::unplaced(id, slot)));
        // The stable sort merges the two sorted runs.
        self.points.sort_by_key(Point::order);
    }

    /// Gives each slot its new number, or drops it. Call [`Self::update`] next.
    pub fn renumber(&mut self, moved: &[Option<u32>]) {
        self.points.retain_mut(|point| moved[point.slot as usize].map(|slot| point.slot = slot).is_some());
    }

    /// Moves the points to their present positions, and re-sorts them.
    pub fn update(&mut self, disc_of_slot: impl Fn(usize) -> Disc + Sync) {
        self.resort(|_, point| disc_of_slot(point.slot as usize));
    }

    /// Works like [`Self::update`], for when only positions and velocities have changed and they are known by rank.
    /// Every point must be on level 0.
    pub fn follow(&mut self, motion_of_rank: impl Fn(usize) -> (DVec2, Vec2) + Sync) {
        self.resort(move |rank, point| {
            let (position, velocity) = motion_of_rank(rank);
            Disc { position, velocity, radius: point.radius, level: 0 }
        });
    }

    /// Updates the velocities and radii, and leaves the positions unchanged.
    pub fn restate(&mut self, disc_of_slot: impl Fn(usize) -> Disc + Sync) {
        self.points.par_iter_mut().with_min_len(BAND).for_each(|point| {
            Disc { velocity: point.velocity, radius: point.radius, .. } = disc_of_slot(point.slot as usize);
        });
    }

    fn resort(&mut self, disc: impl Fn(usize, &Point) -> Disc + Sync) {
        let height = self.height;
        let count = self.points.len();
        let update = move |rank: usize, point: &Point| point.moved(disc(rank, point), |row| height.strip_of(row));
        self.columns.resize(count, 0);
        self.ranks.0.resize_with(count, AtomicU32::default);
        let ranks = &self.ranks.0[..];
        if count <= FEW {
            self.points.iter_mut().enumerate().for_each(|(rank, point)| *point = update(rank, point));
            sort_nearly_sorted(&mut self.points);
            self.is_scrambled = false;
            self.strips.clear();
            return index(0, &self.points, &mut self.columns, ranks, &mut self.strips);
        }
        let listed = |first, points: &[Point], columns: &mut [i32]| {
            let mut entered = Vec::new();
            index(first, points, columns, ranks, &mut entered);
            entered
        };
        let entered: Vec<Vec<Strip>> = if std::mem::take(&mut self.is_scrambled) {
            let points = self.points.par_iter_mut().enumerate().with_min_len(BAND);
            points.for_each(|(rank, point)| *point = update(rank, point));
            self.points.par_sort_unstable_by_key(Point::order);
            let bands = self.points.par_chunks(BAND).zip(self.columns.par_chunks_mut(BAND)).enumerate();
            bands.map(|(band, (points, columns))| listed(band * BAND, points, columns)).collect()
        } else {
            let mut columns = &mut self.columns[..];
            let merges = self.sorter.resort(&mut self.points, update).into_iter();
            let jobs: Vec<_> =
                merges.filter_map(|merge| Some((columns.split_off_mut(..merge.ranks().len())?, merge))).collect();
            jobs.into_par_iter()
                .with_max_len(1)
                .map(|(columns, merge)| listed(merge.ranks().start, merge.run(), columns))
                .collect()
        };
        self.strips.clear();
        self.strips.extend(entered.into_iter().flatten());
        self.strips.dedup_by_key(|strip| strip.number);
    }

    /// Fits the strips' height to the typical search radius of a few sample points.
    /// Returns true if the height changed, in which case an update must follow.
    pub fn retune(&mut self, wanted_by_slot: impl Fn(usize) -> NeighbourQuery) -> bool {
        if (1..=FEW).contains(&self.len()) {
            return self.fit_height(HIGHEST);
        }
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
        reaches.get(reaches.len() / 2).is_some_and(|median| self.fit_height(median * 1.25))
    }

    /// Returns whether the strips are still those of a few points, although there are now many more.
    pub fn is_outgrown(&self) -> bool {
        self.len() > 4 * FEW && self.height() == HIGHEST
    }

    fn fit_height(&mut self, metres: f32) -> bool {
        let ideal = (metres * COARSE_PER_METRE).clamp(1.0, HIGHEST * COARSE_PER_METRE);
        let misfit = !(0.85..1.2).contains(&(ideal / self.height.rows as f32));
        if misfit {
            self.height = Height::of(ideal.round() as u32);
            self.is_scrambled = true;
        }
        misfit
    }

    /// Records that the points have been stored in rank order.
    pub fn slots_became_ranks(&mut self) {
        let points = self.points.par_iter_mut().zip(&mut self.ranks.0).enumerate().with_min_len(BAND);
        points.for_each(|(rank, (point, own))| (point.slot, *own.get_mut()) = (rank as u32, rank as u32));
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.points.len()
    }

    pub fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    /// Returns the points in rank order.
    #[inline]
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// Assigns the points of a group to the lanes, repeating the last point to fill them.
    #[inline(always)]
    pub fn points_of(&self, ranks: &Range<usize>) -> [&Point; LANES] {
        let points = &self.points[ranks.clone()];
        match points.first_chunk::<LANES>() {
            Some(all) => all.each_ref(),
            None => std::array::from_fn(|lane| &points[lane.min(points.len() - 1)]),
        }
    }

    /// Returns the height of a strip, in metres.
    #[inline]
    pub fn height(&self) -> f32 {
        self.height.rows as f32 / COARSE_PER_METRE
    }

    #[inline]
    pub fn slot(&self, rank: usize) -> usize {
        self.points[rank].slot as usize
    }

    #[inline]
    pub fn rank(&self, slot: usize) -> usize {
        self.ranks.0[slot].load(Relaxed) as usize
    }

    /// Returns the rank of each slot.
    pub fn ranks(&mut self) -> impl Iterator<Item = u32> {
        self.ranks.0.iter_mut().map(|rank| *rank.get_mut())
    }

    #[inline]
    pub(super) fn columns(&self) -> &[i32] {
        &self.columns
    }

    /// Returns the wrapping fixed-point coordinates of a point.
    #[inline]
    pub fn fine(&self, rank: usize) -> [i32; 2] {
        self.points[rank].fine
    }

    /// Returns the offset from one point to a nearby one, in fixed-point units.
    #[inline]
    pub(super) fn offset(&self, from: usize, to: usize) -> Vec2 {
        let from = self.fine(from);
        let to = self.fine(to);
        Vec2::new(to[0].wrapping_sub(from[0]) as f32, to[1].wrapping_sub(from[1]) as f32)
    }

    /// Returns how many points from the start of `ranks`, up to `most`, lie close together in one strip.
    #[inline]
    pub fn group_len(&self, ranks: Range<usize>, most: usize) -> usize {
        let ranks = ranks.start..ranks.end.min(ranks.start + most);
        self.count_within(ranks, GROUP_HEIGHTS * self.height.rows)
    }

    /// Returns how many points from the start of `ranks` lie in one strip, within this many columns and [`MAX_RANGE`].
    #[inline]
    pub(super) fn count_within(&self, ranks: Range<usize>, columns: u32) -> usize {
        let points = &self.points[ranks];
        let limit = u64::from(columns.min((MAX_RANGE * COARSE_PER_METRE) as u32));
        let near = |point: &Point| point.place() - points[0].place() < limit;
        if points.last().is_some_and(near) { points.len() } else { points.partition_point(near) }
    }

    /// Returns the slots of every point in `area`, and of some points near it.
    pub fn slots_near(&self, area: Bounds) -> impl Iterator<Item = usize> {
        self.slots_on(0, area)
    }

    /// Works like [`Self::slots_near`] for one level.
    pub fn slots_on(&self, level: u8, area: Bounds) -> impl Iterator<Item = usize> {
        let limit = DVec2::splat(WORLD_LIMIT);
        let [low, high] = [area.min, area.max].map(|corner| {
            let [column, row] = fixed(corner.clamp(-limit, limit)).0;
            [column, row + u32::from(level) * ROWS_PER_LEVEL]
        });
        self.runs(self.window(low, high)).flatten().map(|rank| self.slot(rank))
    }

    /// Returns the strips and columns that cover a box, which is given in coarse units.
    #[inline]
    pub(super) fn window(&self, low: [u32; 2], high: [u32; 2]) -> Window {
        Window { strips: [self.height.strip_of(low[1]), self.height.strip_of(high[1])], columns: [low[0], high[0]] }
    }

    #[inline(always)]
    fn ranks_of(&self, strip: usize) -> Range<usize> {
        self.strips[strip].start as usize..self.strips.get(strip + 1).map_or(self.len(), |next| next.start as usize)
    }

    /// Returns the runs of ranks inside a window, in increasing order.
    #[inline]
    pub(super) fn runs(&self, window: Window) -> impl Iterator<Item = Range<usize>> {
        let first = self.strips.partition_point(|strip| strip.number < window.strips[0]);
        let strips = (first..self.strips.len()).take_while(move |&index| self.strips[index].number <= window.strips[1]);
        strips.map(|index| self.ranks_of(index)).map(move |whole| {
            let columns = &self.columns[whole.clone()];
            let [low, high] = window.columns.map(signed);
            let start = columns.partition_point(|&it| it < low);
            let end = columns.partition_point(|&it| it <= high);
            whole.start + start..whole.start + end
        })
    }
}

/// Notes the columns and ranks of one stretch of the new order, from rank `first` on, and lists where it enters each strip.
fn index(first: usize, points: &[Point], columns: &mut [i32], ranks: &[AtomicU32], entered: &mut Vec<Strip>) {
    for ((point, column), rank) in points.iter().zip(columns).zip(first as u32..) {
        *column = signed(point.column);
        ranks[point.slot()].store(rank, Relaxed);
    }
    let mut start = 0;
    while let Some(&Point { strip: number, .. }) = points.get(start) {
        entered.push(Strip { number, start: (first + start) as u32 });
        start += points[start..].partition_point(|point| point.strip == number);
    }
}
