//! A point is a disc as the strips hold it, in fixed-point coordinates.
//!
//! `fine` is the low 32 bits of each, so the offset between two nearby points is exact and the same anywhere on the map.

use super::GridPoint;
use glam::{DVec2, Vec2};
use std::ops::Range;

pub(super) const UNITS_PER_METRE: f32 = (1 << 18) as f32;
pub const METRES_PER_UNIT: f32 = 1.0 / UNITS_PER_METRE;
/// Rows and columns are counted in sixteenths of a metre.
pub(super) const COARSE_PER_METRE: f32 = 16.0;
const COARSE_SHIFT: u32 = 14;
/// Each level lies this many metres north of the one before it, as far as rows are concerned.
pub const LEVEL_SPACING: f64 = 131_072.0;
pub(super) const ROWS_PER_LEVEL: u32 = LEVEL_SPACING as u32 * COARSE_PER_METRE as u32;

/// A disc holds what a body's neighbours need to know about it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disc {
    pub position: DVec2,
    pub velocity: Vec2,
    pub radius: f32,
    /// Discs on different levels are never each other's neighbours, although their offsets are still right.
    pub level: u8,
}

impl Disc {
    pub fn at(position: DVec2) -> Self {
        Self { position, ..Self::default() }
    }
}

/// A point's fields are read into lanes four at a time, so their order matters.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Point {
    pub fine: [i32; 2],
    pub velocity: Vec2,
    pub radius: f32,
    pub(super) slot: u32,
    pub(super) id: u32,
    pub(super) row: u32,
    pub(super) column: u32,
    pub(super) strip: u32,
}

/// Returns the column and row of a position, and its fine coordinates.
#[inline(always)]
pub(super) fn fixed(position: DVec2) -> ([u32; 2], [i32; 2]) {
    // At 2^34 m, one unit is the last bit of a double, so an addition does the rounding. 2^27 m clears the sign.
    let biased = position + ((1u64 << 34) + (1 << 27)) as f64;
    let x = biased.x.to_bits();
    let y = biased.y.to_bits();
    ([(x >> COARSE_SHIFT) as u32, (y >> COARSE_SHIFT) as u32], [x as i32, y as i32])
}

impl Point {
    pub(super) fn unplaced(id: u32, slot: usize) -> Self {
        Self { id, slot: slot as u32, ..Self::default() }
    }

    #[inline(always)]
    pub fn slot(&self) -> usize {
        self.slot as usize
    }

    #[inline(always)]
    pub(super) fn moved(
        &self,
        Disc { position, velocity, radius, level }: Disc,
        strip_of: impl Fn(u32) -> u32,
    ) -> Self {
        let ([column, row], fine) = fixed(position);
        let row = row.wrapping_add(u32::from(level) * ROWS_PER_LEVEL);
        Self { fine, velocity, radius, slot: self.slot, id: self.id, row, column, strip: strip_of(row) }
    }

    /// Returns the point's strip and column, packed into one sort key.
    #[inline(always)]
    pub(super) fn place(&self) -> u64 {
        u64::from(self.strip) << 32 | u64::from(self.column)
    }
}

impl GridPoint for Point {
    type Key = u128;
    const KEYS: Range<u128> = 0..u128::MAX;

    /// Points are ranked by strip, then column, then id.
    #[inline(always)]
    fn order(&self) -> u128 {
        u128::from(self.place()) << 64 | u128::from(self.id)
    }

    #[inline(always)]
    fn shares_strip_with(&self, other: &Self) -> bool {
        self.strip == other.strip
    }
}
