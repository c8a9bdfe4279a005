//! Finds the boids near each boid. Space is cut into rows along x, and only rows that hold someone exist.

use super::Plan;
use super::boid::Boid;
use super::peer::{PackedPeer, Peer};
use super::wide::{Triples, Wide3};
use glam::{DVec3, IVec3, Vec3};
use rayon::prelude::*;
use std::ops::Range;
use throng_core::spatial::lanes::*;
use throng_core::spatial::{GridPoint, Sorter, prefetch_at};

/// A row is identified by its z and y, in cells.
type RowKey = [i32; 2];

/// The boids of a group lie within this many cells of the first, so that packed positions do not wrap among them.
const GROUP_LENGTH: f64 = 8.0;
/// The lists by rank end with this much padding, so that whole blocks can be read.
const PADDING: usize = PROBED;
/// Each end of a run is looked for first among the boids from a little before that end of the last run.
const PROBED: usize = 3 * LANES;
const PROBED_BEFORE: usize = 6;
/// A cell is this many columns long.
const COLUMNS_PER_CELL: f64 = 16.0;

/// An entry holds the key by which a boid is sorted, and the slot that the boid came from.
#[derive(Clone, Copy)]
struct Entry {
    /// The row's key is packed into one number, which sorts as the key does.
    row: u64,
    x: f64,
    slot: u32,
}

impl GridPoint for Entry {
    type Key = (u128, u32);
    const KEYS: Range<Self::Key> = (0, 0)..(u128::MAX, u32::MAX);

    #[inline(always)]
    fn order(&self) -> Self::Key {
        // Flipping these bits makes floats sort as whole numbers.
        let x = self.x.to_bits() ^ ((self.x.to_bits().cast_signed() >> 63).cast_unsigned() | 1 << 63);
        (u128::from(self.row) << 64 | u128::from(x), self.slot)
    }

    #[inline(always)]
    fn shares_strip_with(&self, other: &Self) -> bool {
        self.row == other.row
    }
}

fn packed(key: RowKey) -> u64 {
    let [z, y] = key.map(|it| u64::from((it ^ i32::MIN) as u32));
    z << 32 | y
}

fn unpacked(row: u64) -> RowKey {
    [(row >> 32) as i32 ^ i32::MIN, row as i32 ^ i32::MIN]
}

/// A nearby row is one that may hold neighbours of the boids in the row being searched.
struct NearbyRow {
    /// The middle of the row is at this z and y, in metres.
    middle: [f64; 2],
    ranks: Range<usize>,
    /// The last group's run began and ended at these ranks.
    cursors: [usize; 2],
}

#[derive(Default)]
pub(crate) struct Grid {
    cell: f64,
    /// The entries are sorted by row, and then by x. An entry's index is its rank.
    order: Vec<Entry>,
    sorter: Sorter<Entry>,
    pub packed: Vec<PackedPeer>,
    /// These lists hold the entries' columns, and the packed x, y and z, so that a whole block can be tested at once.
    columns: Vec<i32>,
    axes: [Vec<i32>; 3],
    /// Columns are counted from this x.
    first_x: f64,
    metres_per_unit: f32,
    /// Each row is listed with its first rank. The last entry is a sentinel that only ends the row before it.
    rows: Vec<(RowKey, u32)>,
}

/// A block is eight boids, of which those in `is_near` count. Their offsets are from a group's first member, in packed units.
#[derive(Clone, Copy, Default)]
struct Block {
    offsets: Triples,
    ranks: Wholes,
    is_near: [i32; LANES],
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
    masks: Vec<[[i32; LANES]; LANES]>,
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
    /// Sorts the boids into rows. This is fastest if the slots are nearly in the order of the last grid.
    /// Any `cell` gives the same neighbours.
    pub fn rebuild(&mut self, cell: f64, boids: &[Boid], plan: &Plan) {
        self.cell = cell;
        self.metres_per_unit = plan.units_per_metre.recip() as f32;
        let entry = |slot: usize| {
            prefetch_at::<_, 1>(boids, slot + 16);
            let at = boids[slot].position;
            Entry { row: packed([at.z, at.y].map(|it| floor(it / cell))), x: at.x, slot: slot as u32 }
        };
        if self.order.len().abs_diff(boids.len()) * 8 < boids.len() {
            self.order.resize(boids.len(), self.order[self.order.len() - 1]);
            let merges = self.sorter.resort(&mut self.order, |slot, _| entry(slot));
            merges.into_par_iter().for_each(|merge| _ = merge.run());
        } else {
            (0..boids.len()).into_par_iter().with_min_len(4096).map(entry).collect_into_vec(&mut self.order);
            self.order.par_sort_unstable_by_key(Entry::order);
        }
        self.packed.resize(boids.len(), PackedPeer::default());
        self.first_x = self.order.first().map_or(0.0, |entry| entry.x);
        self.columns.resize(boids.len() + PADDING, 0);
        self.axes.iter_mut().for_each(|values| values.resize(boids.len() + PADDING, 0));
        let [xs, ys, zs] = &mut self.axes;
        let columns = (&self.order, &mut self.packed, &mut self.columns, xs, ys, zs).into_par_iter();
        columns.with_min_len(4096).for_each(|(entry, peer, column, x, y, z)| {
            prefetch_at::<_, 1>(boids, entry.slot as usize + 16);
            *peer = Peer::of(&boids[entry.slot as usize], plan).packed(plan);
            *column = column_at(entry.x - self.first_x, cell);
            [*x, *y, *z] = peer.position;
        });
        self.rows.clear();
        let mut start = 0;
        for row in self.order.chunk_by(|a, b| a.row == b.row) {
            self.rows.push((unpacked(row[0].row), start));
            start += row.len() as u32;
        }
        self.rows.push(([i32::MAX; 2], start));
    }

    pub fn slot(&self, rank: usize) -> usize {
        self.order[rank].slot as usize
    }

    /// Returns the group that begins these ranks: up to eight boids that lie close together in one row.
    pub fn group(&self, ranks: Range<usize>) -> Range<usize> {
        let entries = &self.order[ranks.start..ranks.end.min(ranks.start + LANES)];
        let is_near = |entry: &Entry| entry.row == entries[0].row && entry.x - entries[0].x <= GROUP_LENGTH * self.cell;
        ranks.start..ranks.start + entries.partition_point(is_near).max(1)
    }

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
                    is_near: is_near.to_vector().to_array(),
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
            let is_near = i32x8::load_array_ref(simd, &block.is_near).simd_lt(0);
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
        masks.resize(masks.len().max(blocks), [[0; LANES]; LANES]);
        for (peer, lane) in peers.iter().zip(0..LANES) {
            let own = Wide3::splat(simd, offset_of(peer).as_vec3());
            let limit = ((reaches[lane] + slack) as f32 * units_per_metre).powi(2);
            for ((((x, y), z), ranks), masks) in xs.iter().zip(ys).zip(zs).zip(ranks).zip(&mut *masks) {
                let offset = own - Wide3 { x: load(simd, x), y: load(simd, y), z: load(simd, z) };
                let is_other = !u32x8::load_array_ref(simd, ranks).simd_eq((members.start + lane) as u32);
                masks[lane] = (offset.dot(offset).simd_le(limit) & is_other).to_vector().to_array();
            }
        }
        for (list, lane) in found.ranks.chunks_exact_mut(found.stride).zip(0..peers.len().min(LANES)) {
            let mut count = 0;
            for (ranks, masks) in ranks.iter().zip(&*masks) {
                let is_near = i32x8::load_array_ref(simd, &masks[lane]).simd_lt(0);
                u32x8::load_array_ref(simd, ranks).compress(is_near).store_slice(&mut list[count..count + LANES]);
                count += is_near.to_bitmask().count_ones() as usize;
            }
            found.counts[lane] = count as u32;
        }
    }
}

/// Rounds down without a call, which processors before SSE4.1 would need.
fn floor(value: f64) -> i32 {
    let truncated = value as i32;
    truncated.saturating_sub((f64::from(truncated) > value).into())
}

/// Returns the column at an offset along x. Those beyond the range of the columns share the outermost.
#[inline(always)]
fn column_at(offset: f64, cell: f64) -> i32 {
    floor(offset * (COLUMNS_PER_CELL / cell)).min(i32::MAX - 1)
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
