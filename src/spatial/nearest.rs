//! Finds each point's nearest neighbours, exactly.
//!
//! Neighbours order by squared distance cut to 13 bits after the leading one, then by rank. That leaves
//! ten bits for a candidate's number, so one integer comparison decides both.

use super::lanes::*;
use super::probe::Probe;
use super::strips::{COARSE_PER_METRE, Runs, UNITS_PER_METRE, Window};
use super::{BoxIndex, METRES_PER_UNIT, Strips};
use crate::geom::Bounds;
use glam::DVec2;
use std::ops::{ControlFlow, Range};

const MOST_CANDIDATES: usize = 1 << 10;
const NUMBER_BITS: u32 = MOST_CANDIDATES as u32 - 1;
/// Neighbours found in one pass over the candidates; as many as fit in registers.
const CHAIN: usize = 10;
/// A neighbourhood seldom grows by more than this in a step.
const REACH_GROWTH: f32 = 1.06;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wanted {
    pub count: u32,
    /// In metres.
    pub range: f32,
}

pub(super) fn distance_key(units_squared: f32) -> u32 {
    units_squared.to_bits() & !NUMBER_BITS
}

/// Metres within which every point with this key or a lower one lies.
fn key_reach(key: u32) -> f32 {
    f32::from_bits(key | NUMBER_BITS).sqrt() * METRES_PER_UNIT * 1.0001 + 1e-5
}

/// One point's neighbours, nearest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Found {
    /// Distance key and rank.
    best: Vec<(u32, u32)>,
    count: usize,
    out_of_range: u32,
}

impl Found {
    fn start(&mut self, wanted: Wanted) {
        self.best.clear();
        self.count = wanted.count as usize;
        self.out_of_range = distance_key((wanted.range * UNITS_PER_METRE) * (wanted.range * UNITS_PER_METRE));
    }

    /// What a candidate has to beat.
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

    /// Metres within which anyone else would be a neighbour too.
    pub fn reach(&self) -> f32 {
        key_reach(self.worst().0)
    }

    pub fn ranks(&self) -> impl Iterator<Item = usize> {
        self.best.iter().map(|&(_, rank)| rank as usize)
    }
}

impl Strips {
    /// The nearest of the points whose rank `accepts` takes.
    pub fn nearest(&self, rank: usize, wanted: Wanted, found: &mut Found, mut accepts: impl FnMut(usize) -> bool) {
        let around = |metres: f32| {
            let (centre, margin) = (self.points[rank].coarse, (metres * COARSE_PER_METRE) as u32 + 1);
            self.window(centre.map(|at| at - margin), centre.map(|at| at + margin))
        };
        let mut reach = self.height().min(wanted.range);
        loop {
            found.start(wanted);
            for other in self.runs(around(reach)).flatten() {
                found.offer(self, rank, other, &mut accepts);
                // In a pile on one point, nobody later can do better.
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

    /// The same answer from an index of the points' positions, built in rank order.
    pub fn nearest_in(&self, index: &BoxIndex, rank: usize, at: DVec2, wanted: Wanted, found: &mut Found) {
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

    fn focus(&self) -> DVec2 {
        self.at
    }

    fn visit(&mut self, item: u32) -> ControlFlow<()> {
        self.found.offer(self.strips, self.rank, item as usize, &mut |_| true);
        self.reach = f64::from(self.found.reach());
        ControlFlow::Continue(())
    }
}

/// The neighbours of up to eight points: row n holds the rank of each lane's n-th nearest.
/// Past a lane's count, a row holds some valid rank.
#[derive(Clone, Debug, Default)]
pub(crate) struct Neighbours {
    pub rows: Vec<Wholes>,
    pub counts: Wholes,
    /// Metres within which each lane's neighbours lie. It is the next search's first guess, and changes no answer.
    pub reach: Floats,
}

impl Neighbours {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.counts = [0; LANES];
    }

    pub fn set_lane(&mut self, lane: usize, found: &Found) {
        self.rows.resize(self.rows.len().max(found.best.len()), [0; LANES]);
        for (row, rank) in self.rows.iter_mut().zip(found.ranks()) {
            row[lane] = rank as u32;
        }
        (self.counts[lane], self.reach[lane]) = (found.best.len() as u32, found.reach());
    }

    pub fn retain(&mut self, lane: usize, mut keep: impl FnMut(usize) -> bool) {
        let mut kept = 0;
        for row in 0..self.counts[lane] as usize {
            let rank = self.rows[row][lane];
            self.rows[kept][lane] = rank;
            kept += usize::from(keep(rank as usize));
        }
        self.counts[lane] = kept as u32;
    }
}

/// Searches for a group of points at once, one in each lane.
#[derive(Debug)]
pub(crate) struct GroupSearch {
    runs: Runs,
    rank_of_number: Box<[u32; MOST_CANDIDATES]>,
    keys: Vec<Wholes>,
    found: Found,
}

impl Default for GroupSearch {
    fn default() -> Self {
        Self {
            runs: Runs::default(),
            rank_of_number: Box::new([0; MOST_CANDIDATES]),
            keys: Vec::new(),
            found: Found::default(),
        }
    }
}

/// The members of a group. Spare lanes repeat the last one.
#[derive(Clone, Copy)]
struct Members<S: Simd> {
    rank: u32x8<S>,
    fine: [i32x8<S>; 2],
    coarse: [u32x8<S>; 2],
}

impl<S: Simd> Members<S> {
    #[inline(always)]
    fn window(&self, strips: &Strips, reach: f32x8<S>) -> Window {
        let margin = (reach * COARSE_PER_METRE + 1.0).to_int::<i32x8<S>>().cast_unsigned();
        let [x, y] = self.coarse;
        strips.window(
            [(x - margin).reduce_min(), (y - margin).reduce_min()],
            [(x + margin).reduce_max(), (y + margin).reduce_max()],
        )
    }
}

impl GroupSearch {
    /// `ranks` comes from [`Strips::group_len`]. `out.reach` holds the guesses on entry.
    /// Where there are too many candidates, `crowded` is asked for each point instead.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        strips: &Strips,
        ranks: Range<usize>,
        (counts, ranges): (&Wholes, &Floats),
        crowded: impl Fn(usize, Wanted, &mut Found),
        out: &mut Neighbours,
    ) {
        let (mut rank, mut fine, mut coarse) = ([0; LANES], [[0; LANES]; 2], [[0; LANES]; 2]);
        for lane in 0..LANES {
            rank[lane] = (ranks.start + lane).min(ranks.end - 1) as u32;
            let point = strips.points[rank[lane] as usize];
            ([fine[0][lane], fine[1][lane]], [coarse[0][lane], coarse[1][lane]]) = (point.fine, point.coarse);
        }
        let members = Members {
            rank: u32x8::load_array(simd, rank),
            fine: [i32x8::load_array(simd, fine[0]), i32x8::load_array(simd, fine[1])],
            coarse: [u32x8::load_array(simd, coarse[0]), u32x8::load_array(simd, coarse[1])],
        };
        let (wanted, range) = (u32x8::load_array_ref(simd, counts), load(simd, ranges));
        let range_units = range * UNITS_PER_METRE;
        let out_of_range = (range_units * range_units).to_bits() & !NUMBER_BITS;
        let most = wanted.reduce_max() as usize;
        let mut reach = (load(simd, &out.reach) * REACH_GROWTH).min(range * 1.001);
        out.clear();
        if most == 0 {
            return;
        }
        loop {
            let window = members.window(strips, reach);
            strips.slide(&mut self.runs, window);
            if self.runs.inside.iter().map(Range::len).sum::<usize>() >= MOST_CANDIDATES {
                return self.one_by_one(&crowded, ranks, counts, ranges, out);
            }
            self.rank_candidates(simd, strips, &members, most);

            let (mut found, mut last) = (u32x8::splat(simd, 0), u32x8::splat(simd, 0));
            for (row, keys) in self.keys.iter().take(most).enumerate() {
                let keys = u32x8::load_array_ref(simd, keys);
                let taken = keys.simd_lt(out_of_range) & wanted.simd_gt(row as u32);
                (found, last) = (found - taken.to_vector().cast_unsigned(), taken.select(keys, last));
            }
            let full = found.simd_eq(wanted);
            let needed = f32x8::from_bits(full.select(last, out_of_range) | NUMBER_BITS).sqrt()
                * (METRES_PER_UNIT * 1.0001)
                + 1e-5;
            if window.covers(members.window(strips, needed)) {
                (out.counts, out.reach) = (found.to_array(), needed.to_array());
                let rows = &self.keys[..found.reduce_max() as usize];
                // An empty place has the one number that no candidate has, and that stands for rank 0.
                out.rows.resize(rows.len(), [0; LANES]);
                for (rank, key) in out.rows.as_flattened_mut().iter_mut().zip(rows.as_flattened()) {
                    *rank = self.rank_of_number[(key & NUMBER_BITS) as usize];
                }
                return;
            }
            reach = full.select(needed, needed.min(reach * 2.0 + strips.height())).max(reach);
        }
    }

    /// Leaves at least the `most` lowest keys of each lane in `self.keys`, or all that there are.
    #[inline(always)]
    fn rank_candidates<S: Simd>(&mut self, simd: S, strips: &Strips, members: &Members<S>, most: usize) {
        self.keys.clear();
        self.pass::<S, false>(simd, strips, members, u32x8::splat(simd, 0));
        while self.keys.len() < most {
            let floor = u32x8::load_array(simd, self.keys[self.keys.len() - 1]);
            if floor.simd_eq(u32::MAX).all_true() {
                break;
            }
            self.pass::<S, true>(simd, strips, members, floor);
        }
    }

    /// Pushes every candidate through a chain of minima and maxima, which sorts without a branch.
    #[inline(always)]
    fn pass<S: Simd, const ABOVE_FLOOR: bool>(
        &mut self,
        simd: S,
        strips: &Strips,
        members: &Members<S>,
        floor: u32x8<S>,
    ) {
        let mut chain = [u32x8::splat(simd, u32::MAX); CHAIN];
        let mut number = 0;
        for run in &self.runs.inside {
            for (point, rank) in strips.points[run.clone()].iter().zip(run.start as u32..) {
                let dx: f32x8<S> = (i32x8::splat(simd, point.fine[0]) - members.fine[0]).to_float();
                let dy: f32x8<S> = (i32x8::splat(simd, point.fine[1]) - members.fine[1]).to_float();
                let mut key = (dx * dx + dy * dy).to_bits() & !NUMBER_BITS | number;
                let excluded = if ABOVE_FLOOR {
                    members.rank.simd_eq(rank) | key.simd_le(floor)
                } else {
                    members.rank.simd_eq(rank)
                };
                key |= excluded.to_vector().cast_unsigned();
                for link in &mut chain {
                    (*link, key) = (link.min(key), link.max(key));
                }
                self.rank_of_number[(number & NUMBER_BITS) as usize] = rank;
                number += 1;
            }
        }
        for link in chain {
            self.keys.push(link.to_array());
        }
    }

    #[cold]
    fn one_by_one(
        &mut self,
        search: &dyn Fn(usize, Wanted, &mut Found),
        ranks: Range<usize>,
        counts: &Wholes,
        ranges: &Floats,
        out: &mut Neighbours,
    ) {
        for (lane, rank) in ranks.enumerate() {
            search(rank, Wanted { count: counts[lane], range: ranges[lane] }, &mut self.found);
            out.set_lane(lane, &self.found);
        }
    }
}
