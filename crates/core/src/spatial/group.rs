//! Finds the nearest neighbours of eight points at once, one in each lane, with the same results as [`super::nearest`].

use super::candidates::{Candidates, Copies, Members, row_at};
use super::indexed::rows_at;
use super::lanes::*;
use super::nearest::NUMBER_BITS;
use super::point::UNITS_PER_METRE;
use super::selection::{BLOCK, Block, LOWEST, lowest};
use super::{Found, METRES_PER_UNIT, NeighbourQuery, Strips, prefetch_at};
use std::ops::Range;

/// In a step, a neighbourhood seldom grows by more than this factor and a stride.
const REACH_GROWTH: f32 = 1.035;
/// A window's ends are found by bisecting whole strips, so their columns are loaded this many ranks ahead.
const COLUMNS_AHEAD: usize = 4096;

/// This table holds the neighbours of up to eight points. Row n holds the rank of each lane's n-th nearest neighbour.
/// Past a lane's count, a row holds an arbitrary valid rank.
#[derive(Clone, Debug, Default)]
#[repr(C, align(32))]
pub struct Neighbours {
    pub counts: Wholes,
    /// Each lane's neighbours lie within this radius, in metres.
    /// It is the next search's first guess, and never affects the result.
    pub reach: Floats,
    pub rows: Vec<Wholes>,
}

impl Neighbours {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.counts = [0; LANES];
    }

    pub fn set_lane(&mut self, lane: usize, found: &Found) {
        self.rows.resize(self.rows.len().max(found.ranks().len()), [0; LANES]);
        for (row, rank) in self.rows.iter_mut().zip(found.ranks()) {
            row[lane] = rank as u32;
        }
        self.counts[lane] = found.ranks().len() as u32;
        self.reach[lane] = found.reach();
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

/// This query asks for the neighbours of a group, whose length comes from [`Strips::group_len`].
#[derive(Clone, Debug, Default)]
pub struct GroupQuery {
    pub ranks: Range<usize>,
    /// Each lane wants this many neighbours, from within this many metres. A spare lane wants none.
    pub counts: Wholes,
    pub ranges: Floats,
    /// This is [`Neighbours::reach`] of the last step, or 0.
    pub last_reach: Floats,
    /// Each lane moves about this many metres in a step.
    pub strides: Floats,
}

/// A search handles a batch of groups in three passes, so that the processor overlaps the work on several.
#[derive(Debug, Default)]
pub struct GroupSearch {
    copies: Copies,
    prepared: Vec<Prepared>,
    /// The keys are indexed by the number of their row of candidates.
    keys: Vec<Block>,
    found: Found,
}

#[derive(Debug)]
struct Prepared {
    members: Members,
    /// The candidates are those within this many metres. There are none if they would be too many.
    reach: Floats,
    candidates: Option<Candidates>,
}

/// Returns how many of the sorted keys each lane takes, and the last key that it takes.
#[inline(always)]
fn take<S: Simd>(rows: &[Wholes], wanted: u32x8<S>, out_of_range: u32x8<S>) -> (u32x8<S>, u32x8<S>) {
    let mut found = u32x8::splat(wanted.simd, 0);
    let mut last = u32x8::splat(wanted.simd, 0);
    if let Some(keys) = rows.last() {
        let keys = u32x8::load_array_ref(wanted.simd, keys);
        if (keys.simd_lt(out_of_range) & wanted.simd_eq(rows.len() as u32)).all_true() {
            return (wanted, keys);
        }
    }
    for keys in rows {
        let keys = u32x8::load_array_ref(wanted.simd, keys);
        let taken = keys.simd_lt(out_of_range) & wanted.simd_gt(found);
        found -= taken.to_vector().cast_unsigned();
        last = taken.select(keys, last);
    }
    (found, last)
}

impl GroupSearch {
    /// Starts a batch of groups, whose ranks lie before `end`.
    pub fn start_batch(&mut self, end: usize) {
        self.copies.start_batch(end);
        self.prepared.clear();
    }

    /// Lists the likely candidates of the batch's next group.
    #[inline(always)]
    pub fn prepare<S: Simd>(&mut self, simd: S, strips: &Strips, query: &GroupQuery) {
        let members = Members::of(simd, strips, &query.ranks);
        let last_reach = load(simd, &query.last_reach);
        let guess = last_reach.simd_gt(0.0).select(last_reach, splat(simd, strips.height()));
        let reach = (guess * REACH_GROWTH + load(simd, &query.strides)).min(load(simd, &query.ranges) * 1.001);
        let candidates = self.list(strips, query, &members, reach);
        self.prepared.push(Prepared { members, reach: reach.to_array(), candidates });
    }

    #[inline(always)]
    fn list<S: Simd>(
        &mut self,
        strips: &Strips,
        query: &GroupQuery,
        members: &Members,
        reach: f32x8<S>,
    ) -> Option<Candidates> {
        let active = u32x8::load_array_ref(reach.simd, &query.counts).cast_signed().simd_ne(0);
        if !active.any_true() {
            return None;
        }
        self.copies.list(strips, (query.ranks.start, members), reach, active)
    }

    /// Leaves the keys of the nearest candidates in `out`, for the batch's group with this number and query.
    #[inline(always)]
    pub fn select<S: Simd>(
        &mut self,
        simd: S,
        strips: &Strips,
        (number, query): (usize, &GroupQuery),
        out: &mut Neighbours,
    ) {
        for rank in self.copies.next_ranks {
            prefetch_at::<_, LANES>(strips.points(), rank + number * LANES);
        }
        prefetch_at::<_, 1>(strips.columns(), self.copies.next_ranks[1] + COLUMNS_AHEAD + number * LANES);
        let Some(candidates) = &self.prepared[number].candidates else { return };
        let most = u32x8::load_array_ref(simd, &query.counts).reduce_max() as usize;
        let keys = if has_double_width::<S>() {
            measure::<S, f32x16<S>>(simd, &self.copies, candidates, &mut self.keys)
        } else {
            measure::<S, f32x8<S>>(simd, &self.copies, candidates, &mut self.keys)
        };
        out.rows.resize(most.min(candidates.rows.len()).next_multiple_of(LOWEST), [0; LANES]);
        let mut floor = None;
        for rows in out.rows.as_chunks_mut().0 {
            floor = Some(lowest(simd, keys, floor, rows));
        }
    }

    /// Turns the keys that were selected into neighbours, or searches further if some could be missing.
    /// If there are too many candidates, `crowded` is called for each point instead.
    #[inline(always)]
    pub fn finish<S: Simd>(
        &mut self,
        simd: S,
        strips: &Strips,
        (number, query): (usize, &GroupQuery),
        crowded: impl Fn(usize, NeighbourQuery, &mut Found),
        out: &mut Neighbours,
    ) {
        if query.counts == [0; LANES] {
            out.reach = query.last_reach;
            return out.clear();
        }
        let wanted = u32x8::load_array_ref(simd, &query.counts);
        let range_units = load(simd, &query.ranges) * UNITS_PER_METRE;
        let out_of_range = (range_units * range_units).to_bits() & !NUMBER_BITS;
        while let Prepared { members, reach, candidates: Some(candidates) } = &self.prepared[number] {
            let (found, last) = take(&out.rows, wanted, out_of_range);
            let full = found.simd_eq(wanted);
            let needed = f32x8::from_bits(full.select(last, out_of_range) | NUMBER_BITS).sqrt()
                * (METRES_PER_UNIT * 1.0001)
                + 1e-5;
            if candidates.suffice(strips, members, needed) {
                out.counts = found.to_array();
                out.reach = needed.to_array();
                turn_keys_into_ranks(
                    simd,
                    &self.copies.rank_offsets[candidates.runs.clone()],
                    &mut out.rows,
                    strips.len(),
                );
                return out.rows.truncate(found.reduce_max() as usize);
            }
            std::hint::cold_path();
            let members = *members;
            let reach = load(simd, reach);
            let reach = full.select(needed, needed.min(reach * 2.0 + strips.height())).max(reach);
            let candidates = self.list(strips, query, &members, reach);
            self.prepared[number] = Prepared { members, reach: reach.to_array(), candidates };
            self.select(simd, strips, (number, query), out);
        }
        self.one_by_one(&crowded, query, out);
    }

    #[cold]
    fn one_by_one(
        &mut self,
        search: &dyn Fn(usize, NeighbourQuery, &mut Found),
        query: &GroupQuery,
        out: &mut Neighbours,
    ) {
        out.clear();
        for (lane, rank) in query.ranks.clone().enumerate() {
            search(rank, NeighbourQuery { count: query.counts[lane], range: query.ranges[lane] }, &mut self.found);
            out.set_lane(lane, &self.found);
        }
    }
}

/// Returns the keys of all rows of candidates, padded to whole blocks of vectors.
#[inline(always)]
fn measure<'a, S: Simd, V: Rows<S> + SimdCvtFloat<<V::Bits as SimdInt<S>>::Signed>>(
    simd: S,
    copies: &Copies,
    candidates: &Candidates,
    keys: &'a mut Vec<Block>,
) -> &'a [Block]
where
    V::Bits: SimdInt<S, Element = u32>,
{
    let blocks = copies.rows[candidates.rows.clone()].as_chunks::<BLOCK>().0;
    if keys.len() <= blocks.len() {
        keys.resize(blocks.len() + 1, Block::NONE);
    }
    if V::ROWS > 1 {
        keys[blocks.len()] = Block::NONE;
    }
    let xs = &copies.xs[..];
    let ys = &copies.ys[..xs.len()];
    let own_x = joined::<S, V>(row_at(simd, xs, candidates.own), row_at(simd, xs, candidates.own));
    let own_y = joined::<S, V>(row_at(simd, ys, candidates.own), row_at(simd, ys, candidates.own));
    let mut numbers = joined::<S, V>(i32x8::splat(simd, 0), i32x8::splat(simd, 1));
    for (places, keys) in blocks.iter().zip(keys.iter_mut()) {
        let rows = rows_at(simd, [xs, ys], places);
        for (rows, keys) in rows.chunks_exact(V::ROWS).zip(keys.0.as_flattened_mut().chunks_exact_mut(V::LEN)) {
            let [x, y] = rows[0];
            let [last_x, last_y] = rows[V::ROWS - 1];
            let x = joined::<S, V>(i32x8::load_array_ref(simd, x), i32x8::load_array_ref(simd, last_x));
            let y = joined::<S, V>(i32x8::load_array_ref(simd, y), i32x8::load_array_ref(simd, last_y));
            let dx: V = (own_x - x).cast_signed().to_float();
            let dy: V = (own_y - y).cast_signed().to_float();
            ((dx * dx + dy * dy).to_bits() & !NUMBER_BITS | numbers).store_slice(keys);
            numbers += V::ROWS as u32;
        }
    }
    &keys[..blocks.len().next_multiple_of(V::ROWS)]
}

/// Works like [`Rows::from_rows`] for whole numbers.
#[inline(always)]
fn joined<S: Simd, V: Rows<S>>(first: i32x8<S>, last: i32x8<S>) -> V::Bits {
    V::from_rows(first.bitcast(), last.bitcast()).to_bits()
}

/// Replaces each key by its candidate's rank. An empty entry gets an arbitrary rank below `limit`.
#[inline(always)]
fn turn_keys_into_ranks<S: Simd>(simd: S, rank_offsets: &[[i32; 2]], rows: &mut [Wholes], limit: usize) {
    let Some((&[_, first_offset], rest)) = rank_offsets.split_first() else { return };
    let base = lane_numbers(simd).cast_signed() + first_offset;
    for rows in rows.as_chunks_mut::<LOWEST>().0 {
        let mut ranks = [base; LOWEST];
        for (rank, row) in ranks.iter_mut().zip(rows.iter_mut()) {
            let number = u32x8::load_array_ref(simd, row) & NUMBER_BITS;
            *row = number.to_array();
            *rank += number.cast_signed();
        }
        let mut previous = first_offset;
        for &[first_number, offset] in rest {
            let gap = i32x8::splat(simd, offset.wrapping_sub(previous));
            for (rank, row) in ranks.iter_mut().zip(&*rows) {
                *rank += u32x8::load_array_ref(simd, row).cast_signed().simd_gt(first_number - 1).to_vector() & gap;
            }
            previous = offset;
        }
        for (row, rank) in rows.iter_mut().zip(&ranks) {
            *row = rank.cast_unsigned().min(u32x8::splat(simd, limit as u32 - 1)).to_array();
        }
    }
}
