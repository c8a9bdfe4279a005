//! Finds the boids near each member of a group: first the runs of the rows around it, then those near the group's box,
//! and last those near each member.

use super::{COLUMNS_PER_CELL, Grid, column_at, unpacked};
use crate::peer::PackedPeer;
use crate::wide::{Triples, Wide3};
use glam::{DVec3, IVec3, Vec3};
use std::ops::Range;
use throng_core::spatial::lanes::*;
use throng_core::spatial::prefetch_at;

/// Each end of a run is looked for first among the boids from a little before that end of the last run.
pub(super) const PROBED: usize = 3 * LANES;
const PROBED_BEFORE: usize = 6;

/// A nearby row is one that may hold neighbours of the boids in the row being searched.
struct NearbyRow {
    /// The middle of the row is at this z and y, in metres.
    middle: [f64; 2],
    ranks: Range<usize>,
    /// The last group's run began and ended at these ranks.
    cursors: [usize; 2],
}

/// A block is eight boids, of which those in `is_near` count. Their offsets are from a group's first member, in packed units.
#[derive(Clone, Copy, Default)]
struct Block {
    offsets: Triples,
    ranks: Wholes,
    is_near: Flags,
}

/// These are the boids that may be near some member of a group, in order of rank and in whole blocks.
#[derive(Default)]
struct Candidates {
    offsets: [Vec<f32>; 3],
    ranks: Vec<u32>,
}

/// A search finds the neighbours of groups, which must come in order of rank.
#[derive(Default)]
pub(crate) struct Search {
    /// This is the row that `rows` surround, with the distance that they cover.
    centre: Option<(u64, f64)>,
    rows: Vec<NearbyRow>,
    runs: Vec<Range<usize>>,
    blocks: Vec<Block>,
    candidates: Candidates,
    /// For each block of candidates, each member has a mask of those near it.
    masks: Vec<[Flags; LANES]>,
    pub found: Found,
}

/// This holds a list of ranks for each member of a group. Past its count, a list holds arbitrary valid ranks.
#[derive(Default)]
pub(crate) struct Found {
    pub counts: Wholes,
    /// The lists follow each other in `ranks`, and each has room for this many.
    pub stride: usize,
    pub ranks: Vec<u32>,
}

impl Found {
    pub fn list(&self, lane: usize) -> &[u32] {
        &self.ranks[lane * self.stride..][..self.counts[lane] as usize]
    }

    /// Returns the lists of a group of one, whose neighbours have all the ranks below `count`.
    pub fn all(count: u32) -> Self {
        Self {
            counts: std::array::from_fn(|lane| if lane == 0 { count } else { 0 }),
            stride: 0,
            ranks: (0..count).chain([0; LANES]).collect(),
        }
    }
}

impl Grid {
    fn list_nearby_rows(&self, centre: u64, reach: f64, search: &mut Search) {
        let rows = &self.rows[..self.rows.len() - 1];
        let cells = (reach / self.cell).ceil() as i32;
        let covered = f64::from(cells) * self.cell;
        let [[low_z, high_z], [low_y, high_y]] =
            unpacked(centre).map(|it| [it.saturating_sub(cells), it.saturating_add(cells)]);
        search.centre = Some((centre, covered));
        search.rows.clear();
        let mut index = rows.partition_point(|row| row.0 < [low_z, low_y]);
        while let Some(&([z, y], start)) = rows.get(index).filter(|row| row.0[0] <= high_z) {
            if (low_y..=high_y).contains(&y) {
                let end = self.rows[index + 1].1 as usize;
                let middle = [z, y].map(|cells| (f64::from(cells) + 0.5) * self.cell);
                search.rows.push(NearbyRow { middle, ranks: start as usize..end, cursors: [start as usize; 2] });
                index += 1;
            } else {
                index += rows[index..].partition_point(|row| row.0 < [z, low_y] || (y > high_y && row.0[0] == z));
            }
        }
    }

    /// Lists the runs of ranks that hold everyone within `reach` of a box.
    #[inline(always)]
    fn list_runs<S: Simd>(&self, simd: S, own_row: u64, [low, high]: [DVec3; 2], reach: f64, search: &mut Search) {
        if search.centre.is_none_or(|(row, covered)| row != own_row || covered < reach) {
            self.list_nearby_rows(own_row, reach, search);
        }
        let [west, east] = [low.x, high.x].map(|x| column_at(x - self.first_x, self.cell));
        let centre = low.midpoint(high);
        let touching = (high - low + self.cell) / 2.0;
        let gap = |distance: f64| if distance > 0.0 { distance } else { 0.0 };
        search.runs.clear();
        for NearbyRow { middle: [z, y], ranks, cursors } in &mut search.rows {
            let z = gap((*z - centre.z).abs() - touching.z);
            let y = gap((*y - centre.y).abs() - touching.y);
            let squared = reach * reach - z * z - y * y;
            if squared >= 0.0 {
                let margin = (squared.sqrt() * (COLUMNS_PER_CELL / self.cell)) as i32 + 1;
                cursors[0] = first_from(simd, &self.columns, ranks, cursors[0], west.saturating_sub(margin));
                cursors[1] = first_from(simd, &self.columns, ranks, cursors[1], east.saturating_add(margin + 1));
                search.runs.push(cursors[0]..cursors[1]);
                // The processor's own prefetching cannot follow so many rows.
                prefetch_at::<_, LANES>(&self.packed, cursors[1] + LANES / 2);
                prefetch_at::<_, 1>(&self.columns, cursors[1] + PROBED + LANES);
                self.axes.iter().for_each(|values| prefetch_at::<_, 1>(values, cursors[1] + PROBED));
            }
        }
    }

    /// Keeps the boids of the runs that lie within `reach` of a box, and returns how many blocks they fill.
    /// The box and the reach are in packed units from `origin`.
    #[inline(always)]
    fn sift<S: Simd>(&self, simd: S, origin: IVec3, [low, high]: [Vec3; 2], reach: f32, search: &mut Search) -> usize {
        let count = search.runs.iter().map(|run| run.len().div_ceil(LANES)).sum();
        search.blocks.resize(search.blocks.len().max(count), Block::default());
        let centre = Wide3::splat(simd, low.midpoint(high));
        let half = Wide3::splat(simd, (high - low) / 2.0);
        let [xs, ys, zs] = &self.axes;
        let mut blocks = search.blocks.iter_mut();
        for run in &search.runs {
            let whole = run.start..run.start + run.len().next_multiple_of(LANES);
            let [xs, ys, zs] = [&xs[whole.clone()], &ys[whole.clone()], &zs[whole]].map(|it| it.as_chunks().0);
            let mut ranks = lane_numbers(simd).cast_signed() + run.start as i32;
            for (((x, y), z), block) in xs.iter().zip(ys).zip(zs).zip(&mut blocks) {
                let offsets = Wide3::<S> {
                    x: (i32x8::load_array_ref(simd, x) - origin.x).to_float(),
                    y: (i32x8::load_array_ref(simd, y) - origin.y).to_float(),
                    z: (i32x8::load_array_ref(simd, z) - origin.z).to_float(),
                };
                let Wide3 { x, y, z } = offsets - centre;
                let gap = Wide3 { x: x.abs().max(half.x), y: y.abs().max(half.y), z: z.abs().max(half.z) } - half;
                let is_near = gap.dot(gap).simd_le(reach * reach) & ranks.simd_lt(run.end as i32);
                *block = Block {
                    offsets: offsets.store(),
                    ranks: ranks.cast_unsigned().to_array(),
                    is_near: Flags::of(is_near),
                };
                ranks += LANES as i32;
            }
        }

        // Packing is a pass of its own, since two short chains of dependent operations overlap better than a long one.
        let Candidates { offsets: kept, ranks } = &mut search.candidates;
        let room = (count + 1) * LANES;
        if ranks.len() < room {
            ranks.resize(room, 0);
            kept.iter_mut().for_each(|values| values.resize(room, 0.0));
        }
        let [kept_x, kept_y, kept_z] = kept.each_mut().map(|values| &mut values[..room]);
        let ranks = &mut ranks[..room];
        let mut length = 0;
        for block in &search.blocks[..count] {
            let is_near = block.is_near.load(simd);
            let Wide3 { x, y, z } = block.offsets.load(simd);
            let packed = [x.compress(is_near), y.compress(is_near), z.compress(is_near)];
            let own = u32x8::load_array_ref(simd, &block.ranks).compress(is_near);
            let free = length..length + LANES;
            length += is_near.to_bitmask().count_ones() as usize;
            packed[0].store_slice(&mut kept_x[free.clone()]);
            packed[1].store_slice(&mut kept_y[free.clone()]);
            packed[2].store_slice(&mut kept_z[free.clone()]);
            own.store_slice(&mut ranks[free]);
        }
        kept_x[length..][..LANES].fill(f32::INFINITY);
        length.div_ceil(LANES)
    }

    /// Finds the other boids within each member's reach, in order of rank. Some may lie a little beyond it.
    /// The first member is at `position`.
    #[inline(always)]
    pub fn search<S: Simd>(
        &self,
        simd: S,
        members: Range<usize>,
        position: DVec3,
        reaches: &[f64; LANES],
        search: &mut Search,
    ) {
        let furthest = reaches.iter().fold(0.0, |furthest, &reach| if reach > furthest { reach } else { furthest });
        let slack = 1e-5 * (furthest + self.cell) + 4.0 * f64::from(self.metres_per_unit);
        let units_per_metre = self.metres_per_unit.recip();
        let origin = IVec3::from(self.packed[members.start].position);
        let offset_of = |peer: &PackedPeer| IVec3::from(peer.position).wrapping_sub(origin);
        let peers = &self.packed[members.clone()];
        let corners = peers.iter().map(offset_of).fold([IVec3::ZERO; 2], |[low, high], at| [low.min(at), high.max(at)]);
        let in_metres = corners.map(|corner| position + corner.as_dvec3() * f64::from(self.metres_per_unit));
        self.list_runs(simd, self.order[members.start].row, in_metres, furthest + slack, search);
        let reach = (furthest + slack) as f32 * units_per_metre;
        let blocks = self.sift(simd, origin, corners.map(|corner| corner.as_vec3()), reach, search);

        let Search { candidates: Candidates { offsets, ranks }, masks, found, .. } = search;
        let [xs, ys, zs] = offsets.each_ref().map(|values| &values.as_chunks::<LANES>().0[..blocks]);
        let ranks = &ranks.as_chunks::<LANES>().0[..blocks];
        found.stride = (blocks + 1) * LANES;
        found.ranks.resize(found.ranks.len().max(found.stride * LANES), 0);
        found.counts = [0; LANES];
        masks.resize(masks.len().max(blocks), Default::default());
        for (peer, lane) in peers.iter().zip(0..LANES) {
            let own = Wide3::splat(simd, offset_of(peer).as_vec3());
            let limit = ((reaches[lane] + slack) as f32 * units_per_metre).powi(2);
            for ((((x, y), z), ranks), masks) in xs.iter().zip(ys).zip(zs).zip(ranks).zip(&mut *masks) {
                let offset = own - Wide3 { x: load(simd, x), y: load(simd, y), z: load(simd, z) };
                let is_other = !u32x8::load_array_ref(simd, ranks).simd_eq((members.start + lane) as u32);
                masks[lane] = Flags::of(offset.dot(offset).simd_le(limit) & is_other);
            }
        }
        for (list, lane) in found.ranks.chunks_exact_mut(found.stride).zip(0..peers.len().min(LANES)) {
            let mut count = 0;
            for (ranks, masks) in ranks.iter().zip(&*masks) {
                let is_near = masks[lane].load(simd);
                u32x8::load_array_ref(simd, ranks).compress(is_near).store_slice(&mut list[count..count + LANES]);
                count += is_near.to_bitmask().count_ones() as usize;
            }
            found.counts[lane] = count as u32;
        }
    }
}

/// Returns the first of the ranks whose column is at least `column`, which is likely to lie a little after `guess`.
#[inline(always)]
fn first_from<S: Simd>(simd: S, columns: &[i32], ranks: &Range<usize>, guess: usize, column: i32) -> usize {
    let start = guess.saturating_sub(PROBED_BEFORE).max(ranks.start);
    let mut before = 0;
    for (index, block) in columns[start..][..PROBED].as_chunks().0.iter().enumerate() {
        before |= i32x8::load_array_ref(simd, block).simd_lt(column).to_bitmask() << (LANES * index);
    }
    let before = before.trailing_ones() as usize;
    if ((before > 0) | (start == ranks.start)) & ((before < PROBED) | (start + before >= ranks.end)) {
        return (start + before).min(ranks.end);
    }
    ranks.start + columns[ranks.clone()].partition_point(|&other| other < column)
}
