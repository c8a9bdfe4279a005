//! Finds the boids near each boid. Space is cut into rows along x, and only rows that hold someone exist.

use super::Plan;
use super::boid::Boid;
use super::peer::{PackedPeer, Peer};
use fearless_simd::f64x8;
use glam::IVec3;
use rayon::prelude::*;
use std::ops::Range;
use throng_core::spatial::lanes::*;

/// A row is identified by its z and y, in cells.
type RowKey = [i32; 2];

/// The boids of a group lie within this many cells of the first, so that packed positions do not wrap among them.
const GROUP_LENGTH: f64 = 8.0;
/// The lists by rank end with this much padding, so that whole blocks can be read.
const PADDING: usize = 4 * LANES;

/// For each mask of a block, this table lists the positions of the set bits.
static SET_BITS: [Wholes; 1 << LANES] = {
    let mut table = [[0; LANES]; 1 << LANES];
    let mut index = 0;
    while index < LANES << LANES {
        let mask = index / LANES;
        let bit = index % LANES;
        if mask >> bit & 1 == 1 {
            table[mask][(mask & ((1 << bit) - 1)).count_ones() as usize] = bit as u32;
        }
        index += 1;
    }
    table
};

/// An entry holds the key by which a boid is sorted, and the slot that the boid came from.
#[derive(Clone, Copy)]
struct Entry {
    /// The row's key is packed into one number, which sorts as the key does.
    row: u64,
    x: f64,
    slot: u32,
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
    /// The row lies this many cells from the one being searched, in z and in y.
    steps: [i32; 2],
    /// These ranks are left to search. The start moves east with the groups.
    ranks: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Grid {
    cell: f64,
    /// The entries are sorted by row, and then by x. An entry's index is its rank.
    order: Vec<Entry>,
    /// The boids are packed in order of slot, and then put in order of rank.
    unsorted: Vec<PackedPeer>,
    pub packed: Vec<PackedPeer>,
    /// These lists repeat the entries' x, and the packed x, y and z, so that a whole block can be tested at once.
    xs: Vec<f64>,
    axes: [Vec<i32>; 3],
    metres_per_unit: f32,
    /// Each row is listed with its first rank. The last entry is a sentinel that only ends the row before it.
    rows: Vec<(RowKey, u32)>,
}

/// A block is up to eight boids of consecutive ranks.
struct Block {
    start: u32,
    /// Each member of a group has a mask, with a bit for each boid of the block that is near it.
    masks: [u8; LANES],
}

/// A search finds the neighbours of groups, which must come in order of rank.
#[derive(Default)]
pub(crate) struct Search {
    /// This is the row that `rows` surround, with the distance that they cover.
    centre: Option<(u64, f64)>,
    rows: Vec<NearbyRow>,
    runs: Vec<Range<usize>>,
    blocks: Vec<Block>,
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
            ranks: (0..count).collect(),
        }
    }
}

impl Grid {
    /// Sorts the boids into rows. This is fastest if the slots are nearly in the order of the last grid.
    /// Any `cell` gives the same neighbours.
    pub fn rebuild(&mut self, cell: f64, boids: &[Boid], plan: &Plan) {
        self.cell = cell;
        self.metres_per_unit = plan.units_per_metre.recip() as f32;
        let describe = |(slot, boid): (usize, &Boid)| {
            let at = boid.position;
            let row = packed([at.z, at.y].map(|it| floor(it / cell)));
            (Entry { row, x: at.x, slot: slot as u32 }, Peer::of(boid, plan).packed(plan))
        };
        boids
            .par_iter()
            .enumerate()
            .with_min_len(4096)
            .map(describe)
            .unzip_into_vecs(&mut self.order, &mut self.unsorted);
        self.order.par_sort_by(|a, b| a.row.cmp(&b.row).then(a.x.total_cmp(&b.x)));
        self.packed.resize(boids.len(), PackedPeer::default());
        self.xs.resize(boids.len() + PADDING, 0.0);
        self.axes.iter_mut().for_each(|values| values.resize(boids.len() + PADDING, 0));
        let [xs, ys, zs] = &mut self.axes;
        let columns = (&self.order, &mut self.packed, &mut self.xs, xs, ys, zs).into_par_iter();
        columns.with_min_len(4096).for_each(|(entry, peer, metres, x, y, z)| {
            *peer = self.unsorted[entry.slot as usize];
            *metres = entry.x;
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

    fn list_nearby_rows(&self, centre: u64, reach: f64, x: f64, search: &mut Search) {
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
                let west = self.xs[start as usize..end].partition_point(|&other| other < x - covered);
                let [own_z, own_y] = unpacked(centre);
                search.rows.push(NearbyRow { steps: [z - own_z, y - own_y], ranks: start as usize + west..end });
                index += 1;
            } else {
                index += rows[index..].partition_point(|row| row.0 < [z, low_y] || (y > high_y && row.0[0] == z));
            }
        }
    }

    /// Lists the runs of ranks that hold everyone within `reach` of some member of a group.
    #[inline(always)]
    fn list_runs<S: Simd>(&self, simd: S, members: Range<usize>, reach: f64, search: &mut Search) {
        let west = self.xs[members.start];
        let east = self.xs[members.end - 1];
        let own_row = self.order[members.start].row;
        if search.centre.is_none_or(|(row, covered)| row != own_row || covered < reach) {
            self.list_nearby_rows(own_row, reach, west, search);
        }
        let covered = search.centre.map_or(reach, |(_, covered)| covered);
        search.runs.clear();
        for NearbyRow { steps, ranks } in &mut search.rows {
            let [z, y] = steps.map(|steps| f64::from((steps.abs() - 1).max(0)) * self.cell);
            let margin = if z + y == 0.0 { reach } else { (reach * reach - z * z - y * y).sqrt() };
            if margin >= 0.0 {
                ranks.start = first_from::<S, 2>(simd, &self.xs, ranks.clone(), west - covered);
                let start = first_from::<S, 2>(simd, &self.xs, ranks.clone(), west - margin);
                search.runs.push(start..first_from::<S, 4>(simd, &self.xs, start..ranks.end, east + margin));
            }
        }
    }

    /// Finds the other boids within each member's reach, in order of rank. Some may lie a little beyond it.
    #[inline(always)]
    pub fn search<S: Simd>(&self, simd: S, members: Range<usize>, reaches: &[f64; LANES], search: &mut Search) {
        let furthest = reaches.iter().copied().fold(0.0, f64::max);
        let slack = 1e-5 * (furthest + self.cell) + 4.0 * f64::from(self.metres_per_unit);
        self.list_runs(simd, members.clone(), furthest + slack, search);
        // Offsets are from the first member, in packed units. Spare lanes have a negative limit, and so find nobody.
        let origin = IVec3::from(self.packed[members.start].position);
        let mut own = [([0.0; 3], -1.0); LANES];
        for ((own, peer), reach) in own.iter_mut().zip(&self.packed[members.clone()]).zip(reaches) {
            let offset = IVec3::from(peer.position).wrapping_sub(origin).as_vec3();
            *own = (offset.to_array(), ((reach + slack) as f32 / self.metres_per_unit).powi(2));
        }
        search.blocks.clear();
        for run in &search.runs {
            for start in run.clone().step_by(LANES) {
                let mut offsets = [splat(simd, 0.0); 3];
                for (axis, offset) in offsets.iter_mut().enumerate() {
                    *offset = (i32x8::from_slice(simd, &self.axes[axis][start..][..LANES]) - origin[axis]).to_float();
                }
                let mut masks = 0;
                for (lane, &([x, y, z], limit)) in own.iter().enumerate() {
                    let [x, y, z] = [offsets[0] - x, offsets[1] - y, offsets[2] - z];
                    masks |= (x * x + y * y + z * z).simd_le(limit).to_bitmask() << (LANES * lane);
                }
                let in_run = 0x0101_0101_0101_0101 * ((1 << (run.end - start).min(LANES)) - 1);
                let others = !own_bits(members.start as isize - start as isize);
                search.blocks.push(Block { start: start as u32, masks: (masks & in_run & others).to_le_bytes() });
            }
        }
        let found = &mut search.found;
        found.stride = (search.blocks.len() + 1) * LANES;
        found.ranks.resize(found.ranks.len().max(found.stride * LANES), 0);
        found.counts = [0; LANES];
        for (list, lane) in found.ranks.chunks_exact_mut(found.stride).zip(0..members.len().min(LANES)) {
            let mut count = 0;
            for Block { start, masks } in &search.blocks {
                let ranks = u32x8::load_array_ref(simd, &SET_BITS[usize::from(masks[lane])]) + *start;
                ranks.store_slice(&mut list[count..][..LANES]);
                count += masks[lane].count_ones() as usize;
            }
            found.counts[lane] = count as u32;
        }
    }
}

/// Returns the bits of a block's masks that stand for the members themselves, if the first is at this place in it.
#[inline(always)]
fn own_bits(first: isize) -> u64 {
    if first.unsigned_abs() >= LANES {
        return 0;
    }
    let places = (0..LANES as isize).filter(|lane| (0..LANES as isize).contains(&(first + lane)));
    places.fold(0, |bits, lane| bits | 1 << (LANES as isize * lane + first + lane))
}

/// Rounds down without a call, which processors before SSE4.1 would need.
fn floor(value: f64) -> i32 {
    let truncated = value as i32;
    truncated.saturating_sub((f64::from(truncated) > value).into())
}

/// Returns the first of the ranks whose x is at least `x`, which is usually within this many `BLOCKS` of their start.
#[inline(always)]
fn first_from<S: Simd, const BLOCKS: usize>(
    simd: S,
    xs: &[f64],
    Range { mut start, end }: Range<usize>,
    x: f64,
) -> usize {
    loop {
        let mut before = 0;
        for (index, block) in xs[start..][..BLOCKS * LANES].as_chunks().0.iter().enumerate() {
            before |= f64x8::load_array_ref(simd, block).simd_lt(x).to_bitmask() << (LANES * index);
        }
        start += before.trailing_ones() as usize;
        if start >= end || (before.trailing_ones() as usize) < BLOCKS * LANES {
            return start.min(end);
        }
    }
}
