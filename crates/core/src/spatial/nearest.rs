//! Finds each point's nearest neighbours, exactly.
//!
//! Neighbours order by squared distance cut to 13 bits after the leading one, then by rank. That leaves
//! ten bits for a candidate's number, so one integer comparison decides both.

use super::point::{COARSE_PER_METRE, UNITS_PER_METRE};
use super::probe::Probe;
use super::{BoxIndex, METRES_PER_UNIT, Strips};
use crate::geom::Bounds;
use glam::DVec2;
use std::ops::ControlFlow;

pub(super) const NUMBER_BITS: u32 = (1 << 10) - 1;

#[derive(Clone, Copy, Debug, Default)]
pub struct NeighbourQuery {
    pub count: u32,
    /// The range is in metres.
    pub range: f32,
}

pub(super) fn distance_key(units_squared: f32) -> u32 {
    units_squared.to_bits() & !NUMBER_BITS
}

/// Returns a radius, in metres, that contains every point with this key or a lower one.
fn key_reach(key: u32) -> f32 {
    f32::from_bits(key | NUMBER_BITS).sqrt() * METRES_PER_UNIT * 1.0001 + 1e-5
}

/// This list holds one point's neighbours, nearest first.
#[derive(Clone, Debug, Default)]
pub struct Found {
    /// Each entry is a distance key and a rank.
    best: Vec<(u32, u32)>,
    count: usize,
    out_of_range: u32,
}

impl Found {
    fn start(&mut self, wanted: NeighbourQuery) {
        self.best.clear();
        self.count = wanted.count as usize;
        self.out_of_range = distance_key((wanted.range * UNITS_PER_METRE) * (wanted.range * UNITS_PER_METRE));
    }

    /// Returns the key and rank that a candidate has to beat.
    fn worst(&self) -> (u32, u32) {
        if self.best.len() < self.count {
            (self.out_of_range, 0)
        } else {
            self.best.last().copied().unwrap_or_default()
        }
    }

    fn offer(&mut self, strips: &Strips, own: usize, other: usize, accepts: &mut impl FnMut(usize) -> bool) {
        let candidate = (distance_key(strips.offset(own, other).length_squared()), other as u32);
        if candidate < self.worst() && other != own && accepts(other) {
            self.best.truncate(self.count - 1);
            self.best.insert(self.best.partition_point(|&better| better < candidate), candidate);
        }
    }

    /// Returns a radius, in metres, beyond which no other point can become a neighbour.
    pub fn reach(&self) -> f32 {
        key_reach(self.worst().0)
    }

    pub fn ranks(&self) -> impl ExactSizeIterator<Item = usize> {
        self.best.iter().map(|&(_, rank)| rank as usize)
    }
}

impl Strips {
    /// Finds the nearest neighbours of the point at `rank`, among the points whose rank `accepts` allows.
    pub fn nearest(
        &self,
        rank: usize,
        wanted: NeighbourQuery,
        found: &mut Found,
        mut accepts: impl FnMut(usize) -> bool,
    ) {
        let around = |metres: f32| {
            let point = &self.points()[rank];
            let centre = [point.column, point.row];
            let margin = (metres * COARSE_PER_METRE) as u32 + 1;
            self.window(centre.map(|at| at - margin), centre.map(|at| at + margin))
        };
        let mut reach = self.height().min(wanted.range);
        loop {
            found.start(wanted);
            for other in self.runs(around(reach)).flatten() {
                found.offer(self, rank, other, &mut accepts);
                // If the list is full of coincident points, no later candidate can beat them.
                if found.worst().0 == 0 {
                    return;
                }
            }
            if around(reach).covers(around(found.reach())) {
                return;
            }
            reach = found.reach().min(2.0 * reach + 0.1);
        }
    }

    /// Finds the nearest neighbours of the point at `rank` among the given ranks, which must all differ.
    pub fn nearest_among(
        &self,
        rank: usize,
        wanted: NeighbourQuery,
        candidates: impl Iterator<Item = usize>,
        found: &mut Found,
    ) {
        found.start(wanted);
        candidates.for_each(|other| found.offer(self, rank, other, &mut |_| true));
    }

    /// Finds the same neighbours as [`Self::nearest`], from an index of the positions that was built in rank order.
    pub fn nearest_in(&self, index: &BoxIndex, rank: usize, at: DVec2, wanted: NeighbourQuery, found: &mut Found) {
        found.start(wanted);
        let area = Bounds::at(at).grown(f64::from(found.reach()));
        let _ =
            index.search(area, &mut NearestProbe { strips: self, rank, at, reach: f64::from(found.reach()), found });
    }
}

struct NearestProbe<'a> {
    strips: &'a Strips,
    rank: usize,
    at: DVec2,
    reach: f64,
    found: &'a mut Found,
}

impl Probe for NearestProbe<'_> {
    fn reaches(&self, bounds: Bounds) -> bool {
        bounds.distance_squared(self.at) <= self.reach * self.reach
    }

    fn focus(&self) -> Option<DVec2> {
        Some(self.at)
    }

    fn visit(&mut self, item: u32) -> ControlFlow<()> {
        self.found.offer(self.strips, self.rank, item as usize, &mut |_| true);
        self.reach = f64::from(self.found.reach());
        ControlFlow::Continue(())
    }
}
