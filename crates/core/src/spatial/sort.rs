//! Re-sorts points that were sorted one step ago, in nearly linear time and in parallel.
//!
//! Most stay in their strip and shift by a place or two; the few that leave are sorted apart and merged back in.

use super::point::Point;
use rayon::prelude::*;
use std::ops::Range;

/// A band is one unit of parallel work, and has this many points.
pub(super) const BAND: usize = 4096;

/// A sorter keeps only scratch memory between sorts.
#[derive(Debug, Default)]
pub(super) struct Sorter {
    /// Each band has a count of the points that stayed, and a list of those that left.
    bands: Vec<(usize, Vec<Point>)>,
    leavers: Vec<Point>,
    /// These are the sort keys of each band's first point, before the update.
    floors: Vec<u128>,
}

/// A merge is two sorted lists, which together are one stretch of the new order.
#[derive(Clone, Copy)]
pub(super) struct Merge<'a>(&'a [Point], &'a [Point]);

impl Sorter {
    /// Replaces each point of a sorted list by `update` of its rank and itself. The merges give the new order.
    pub fn resort<'a>(
        &'a mut self,
        points: &'a mut [Point],
        update: impl Fn(usize, &Point) -> Point + Sync,
    ) -> Vec<Merge<'a>> {
        self.floors.clear();
        self.floors.extend(points.iter().step_by(BAND).map(Point::order));
        let floors = &self.floors;
        let limits = |band: usize| {
            (if band == 0 { 0 } else { floors[band] })..floors.get(band + 1).copied().unwrap_or(u128::MAX)
        };
        self.bands.resize_with(floors.len(), Default::default);
        let bands = points.par_chunks_mut(BAND).zip(&mut self.bands).enumerate();
        bands.with_max_len(1).for_each(|(band, (points, (stayed, left)))| {
            *stayed = settle(points, limits(band), left, |index, point| update(band * BAND + index, point));
        });

        self.leavers.clear();
        self.bands.iter().for_each(|(_, left)| self.leavers.extend(left));
        // The stable sort merges the runs that the bands have sorted.
        self.leavers.sort_by_key(Point::order);

        let mut leavers = &self.leavers[..];
        let merge = |(band, (points, &(stayed, _))): (usize, (&'a [Point], &(usize, _)))| {
            let arrivals;
            (arrivals, leavers) = leavers.split_at(leavers.partition_point(|point| point.order() < limits(band).end));
            Merge(&points[..stayed], arrivals)
        };
        points.chunks(BAND).zip(&self.bands).enumerate().map(merge).collect()
    }
}

/// Sorts the points that stay near their place to the front, moves the others to `left`, and returns how many stayed.
fn settle(
    points: &mut [Point],
    limits: Range<u128>,
    left: &mut Vec<Point>,
    update: impl Fn(usize, &Point) -> Point,
) -> usize {
    left.clear();
    let mut stayed = 0;
    let mut shifts_left = 8 * points.len();
    let mut highest = limits.start;
    for index in 0..points.len() {
        let new = update(index, &points[index]);
        let order = new.order();
        if new.strip != points[index].strip || order >= limits.end {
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
    left.sort_unstable_by_key(Point::order);
    stayed
}

/// Sorts a few points by insertion, which takes one pass if they are still in order.
pub(super) fn sort_nearly_sorted(points: &mut [Point]) {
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

impl Merge<'_> {
    pub fn len(&self) -> usize {
        self.0.len() + self.1.len()
    }

    /// Merges the two lists into `output`. It is fastest when the second list is the shorter.
    pub fn write(&self, output: &mut [Point]) {
        let Self(mut many, few) = *self;
        let mut written = 0;
        for point in few {
            let before;
            (before, many) = many.split_at(many.iter().take_while(|other| other.order() < point.order()).count());
            output[written..][..before.len()].copy_from_slice(before);
            output[written + before.len()] = *point;
            written += before.len() + 1;
        }
        output[written..].copy_from_slice(many);
    }
}
