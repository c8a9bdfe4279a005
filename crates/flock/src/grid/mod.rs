//! Sorts boids into a grid. Space is cut into rows along x, and only rows that hold someone exist.

mod search;

pub(crate) use search::{Found, Search};

use super::Plan;
use super::boid::Boid;
use super::peer::{PackedPeer, Peer};
use rayon::prelude::*;
use std::ops::Range;
use throng_core::spatial::lanes::LANES;
use throng_core::spatial::{GridPoint, Sorter, prefetch};

/// A row is identified by its z and y, in cells.
type RowKey = [i32; 2];

/// The boids of a group lie within this many cells of the first, so that packed positions do not wrap among them.
const GROUP_LENGTH: f64 = 8.0;
/// The lists by rank end with this much padding, so that whole blocks can be read.
const PADDING: usize = search::PROBED;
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

impl Grid {
    /// Sorts the boids into rows. This is fastest if the slots are nearly in the order of the last grid.
    /// Any `cell` gives the same neighbours.
    pub fn rebuild(&mut self, cell: f64, boids: &[Boid], plan: &Plan) {
        self.cell = cell;
        self.metres_per_unit = plan.units_per_metre.recip() as f32;
        let prefetch_after = |slot: usize| boids.get(slot + 24).map(|boid| prefetch(boid, 1));
        let entry = |slot: usize| {
            prefetch_after(slot);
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
            prefetch_after(entry.slot as usize);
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
