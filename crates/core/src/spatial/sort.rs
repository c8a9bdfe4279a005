//! Re-sorts points that were sorted one step ago, in nearly linear time and in parallel.
//!
//! Most stay in their strip and shift by a place or two; the few that leave are sorted apart and merged back in.

use super::prefetch_at;
use rayon::prelude::*;
use std::ops::Range;

/// A band is one unit of parallel work, and has this many points.
pub(super) const BAND: usize = 4096;

/// A point lies in one strip or row of a grid.
pub trait GridPoint: Copy + Send + Sync {
    /// No two points have the same key.
    type Key: Copy + Ord + Send + Sync;
    /// Every key lies in this range.
    const KEYS: Range<Self::Key>;

    fn order(&self) -> Self::Key;

    fn shares_strip_with(&self, other: &Self) -> bool;
}

/// A sorter keeps only scratch memory between sorts. A clone starts empty.
#[derive(Debug)]
pub struct Sorter<T> {
    bands: Vec<Band<T>>,
}

impl<T> Default for Sorter<T> {
    fn default() -> Self {
        Self { bands: Vec::new() }
    }
}

impl<T> Clone for Sorter<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Debug)]
struct Band<T> {
    /// This many points stayed in order, at the front of the band.
    stayed: usize,
    left: Vec<T>,
    /// These points belong among those that stayed.
    arrivals: Vec<T>,
}

/// A merge makes one stretch of the new order, in place.
pub struct Merge<'a, T> {
    first: usize,
    output: &'a mut [T],
    /// This part of the output holds sorted points, and the arrivals will fill the rest.
    sorted: Range<usize>,
    arrivals: &'a mut Vec<T>,
}

impl<T: GridPoint> Sorter<T> {
    /// Replaces each point of a sorted list by `update` of its rank and itself. The merges restore the order.
    pub fn resort<'a>(&'a mut self, points: &'a mut [T], update: impl Fn(usize, &T) -> T + Sync) -> Vec<Merge<'a, T>> {
        let bands = &mut self.bands;
        // Each band takes the keys from that of its first point before the update.
        let floors: Vec<_> =
            [T::KEYS.start].into_iter().chain(points.iter().step_by(BAND).skip(1).map(T::order)).collect();
        let limits = |band: usize| floors[band]..floors.get(band + 1).copied().unwrap_or(T::KEYS.end);
        bands.resize_with(floors.len(), || Band { stayed: 0, left: Vec::new(), arrivals: Vec::new() });
        let jobs = points.par_chunks_mut(BAND).zip(&mut *bands).enumerate();
        jobs.with_max_len(1).for_each(|(number, (points, band))| {
            let limits = limits(number);
            let update = &update;
            let update = move |index, point: &T| update(number * BAND + index, point);
            band.arrivals.clear();
            band.stayed = settle(points, limits.clone(), &mut band.arrivals, update);
            band.left.extend(band.arrivals.extract_if(.., |point| !limits.contains(&point.order())));
        });
        let mut target = 0;
        for number in 0..bands.len() {
            while let Some(point) = bands[number].left.pop() {
                if !limits(target).contains(&point.order()) {
                    target = floors.partition_point(|&floor| floor <= point.order()) - 1;
                }
                bands[target].arrivals.push(point);
            }
        }
        divide(points, bands)
    }
}

/// Divides the points among the bands, by how many each will have.
fn divide<'a, T: GridPoint>(mut points: &'a mut [T], bands: &'a mut [Band<T>]) -> Vec<Merge<'a, T>> {
    let mut first = 0;
    let mut stretches = Vec::with_capacity(bands.len());
    for (band, start) in bands.iter_mut().zip((0..).step_by(BAND)) {
        let end = start + band.stayed;
        let output = first..first + band.stayed + band.arrivals.len();
        // Those that stayed, but lie in the stretch of another band, join the arrivals before they are overwritten.
        let kept = output.start.clamp(start, end)..output.end.clamp(start, end);
        band.arrivals.extend(points[start..kept.start].iter().chain(&points[kept.end..end]));
        let offset = if kept.is_empty() { 0 } else { kept.start - first };
        first = output.end;
        stretches.push((output, offset..offset + kept.len()));
    }
    let merge = |(band, (ranks, sorted)): (&'a mut Band<T>, (Range<usize>, Range<usize>))| {
        let output = points.split_off_mut(..ranks.len()).expect("the stretches add up to the whole");
        Merge { first: ranks.start, output, sorted, arrivals: &mut band.arrivals }
    };
    bands.iter_mut().zip(stretches).map(merge).collect()
}

/// Sorts the points that stay near their place to the front, moves the others to `left`, and returns how many stayed.
fn settle<T: GridPoint>(
    points: &mut [T],
    limits: Range<T::Key>,
    left: &mut Vec<T>,
    update: impl Fn(usize, &T) -> T,
) -> usize {
    let mut stayed = 0;
    let mut shifts_left = 8 * points.len();
    let mut highest = limits.start;
    for index in 0..points.len() {
        prefetch_at::<_, 1>(points, index + 48);
        let new = update(index, &points[index]);
        let order = new.order();
        if !new.shares_strip_with(&points[index]) || order >= limits.end {
            left.push(new);
        } else if order >= highest {
            points[stayed] = new;
            highest = order;
            stayed += 1;
        // The budget of shifts bounds the work when the points have been shuffled.
        } else if order < limits.start || shifts_left == 0 {
            left.push(new);
        } else {
            let mut at = stayed;
            while at > 0 && points[at - 1].order() > order {
                points[at] = points[at - 1];
                at -= 1;
            }
            points[at] = new;
            shifts_left = shifts_left.saturating_sub(stayed - at);
            stayed += 1;
        }
    }
    stayed
}

/// Sorts a few points by insertion, which takes one pass if they are still in order.
pub(super) fn sort_nearly_sorted<T: GridPoint>(points: &mut [T]) {
    for index in 1..points.len() {
        let point = points[index];
        let mut at = index;
        while at > 0 && points[at - 1].order() > point.order() {
            points[at] = points[at - 1];
            at -= 1;
        }
        points[at] = point;
    }
}

impl<'a, T: GridPoint> Merge<'a, T> {
    /// Returns the ranks of the stretch.
    pub fn ranks(&self) -> Range<usize> {
        self.first..self.first + self.output.len()
    }

    /// Merges the arrivals in, and returns the stretch. It is fastest when they are few.
    pub fn run(self) -> &'a [T] {
        let Self { output, mut sorted, arrivals, .. } = self;
        arrivals.sort_unstable_by_key(T::order);
        // The first arrivals take up the room before the sorted points, and the others the room after them.
        let (early, late) = arrivals.split_at(sorted.start);
        for (arrival, room) in early.iter().zip((1..=early.len()).rev()) {
            while !sorted.is_empty() && output[sorted.start].order() < arrival.order() {
                output[sorted.start - room] = output[sorted.start];
                sorted.start += 1;
            }
            output[sorted.start - room] = *arrival;
        }
        for (arrival, room) in late.iter().rev().zip((1..=late.len()).rev()) {
            while !sorted.is_empty() && output[sorted.end - 1].order() > arrival.order() {
                sorted.end -= 1;
                output[sorted.end + room] = output[sorted.end];
            }
            output[sorted.end + room - 1] = *arrival;
        }
        output
    }
}
