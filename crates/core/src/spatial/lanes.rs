//! Computes for eight agents at a time, one in each lane of a SIMD vector. Where the processor has sixteen lanes, a
//! vector can hold two rows of the same eight agents, such as two neighbours of each.
//!
//! Only exactly rounded operations are used, and no lane reads another, so the results are the same
//! whichever instructions the processor has and whoever shares the vector.
//!
//! A function that takes these types must be `#[inline(always)]` up to the `dispatch!` that picks the
//! instructions; otherwise it is compiled for the oldest processors. Iterate over arrays of them by reference: by value,
//! they are copied piecemeal, which stalls the processor.

pub use fearless_simd::prelude::*;
pub use fearless_simd::{Level, dispatch, f32x8, f32x16, i32x8, mask32x8, u32x8};

use fearless_simd::f32x4;
use glam::Vec2;
use std::ops::{Add, Mul, Neg, Sub};

pub const LANES: usize = 8;

pub type Floats = [f32; LANES];
pub type Wholes = [u32; LANES];

#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &Floats) -> f32x8<S> {
    f32x8::load_array_ref(simd, values)
}

#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> f32x8<S> {
    f32x8::splat(simd, value)
}

#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> u32x8<S> {
    u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7])
}

/// Returns the sine and cosine of angles from -π to π, to about six digits.
#[inline(always)]
pub fn sin_cos<S: Simd>(radians: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let half = radians * 0.5;
    let x = half * half;
    let sin = half
        * (((((x * (-1.0 / 39_916_800.0) + 1.0 / 362_880.0) * x - 1.0 / 5040.0) * x + 1.0 / 120.0) * x - 1.0 / 6.0)
            * x
            + 1.0);
    let cos = ((((x * (-1.0 / 3_628_800.0) + 1.0 / 40_320.0) * x - 1.0 / 720.0) * x + 1.0 / 24.0) * x - 0.5) * x + 1.0;
    (sin * cos * 2.0, sin * sin * -2.0 + 1.0)
}

/// Exponents are clamped to this range, so that forces and their squares stay finite.
const EXPONENTS: [f32; 2] = [-40.0, 20.0];

/// Returns the exponential of the clamped exponent, to about seven digits.
#[inline(always)]
pub fn exp<S: Simd>(exponent: f32x8<S>) -> f32x8<S> {
    // Adding this leaves the nearest whole number in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let exponent = exponent.max(splat(exponent.simd, EXPONENTS[0])).min(splat(exponent.simd, EXPONENTS[1]));
    let shifted = exponent * std::f32::consts::LOG2_E + ROUNDER;
    let twos = shifted - ROUNDER;
    let x = exponent - twos * 0.693_359_4 + twos * 2.121_944_4e-4;
    let series =
        (((((x * (1.0 / 720.0) + 1.0 / 120.0) * x + 1.0 / 24.0) * x + 1.0 / 6.0) * x + 0.5) * x + 1.0) * x + 1.0;
    series * f32x8::from_bits((shifted.to_bits() + 127) << 23)
}

pub fn bounded_exp(exponent: f32) -> f32 {
    libm::expf(exponent.clamp(EXPONENTS[0], EXPONENTS[1]))
}

/// Loads the four 32-bit fields that start at byte `offset` of each lane's record.
#[inline(always)]
pub fn gather<S: Simd, T: bytemuck::Pod>(simd: S, records: [&T; LANES], offset: usize) -> [f32x8<S>; 4] {
    let mut fields = [[0.0; 4]; LANES];
    for (fields, record) in fields.iter_mut().zip(&records) {
        *fields = bytemuck::pod_read_unaligned(&bytemuck::bytes_of(*record)[offset..offset + 16]);
    }
    transpose(simd, &fields)
}

/// Turns four fields for each lane into one vector for each field.
#[inline(always)]
pub fn transpose<S: Simd>(simd: S, fields: &[[f32; 4]; LANES]) -> [f32x8<S>; 4] {
    let mut rows = [f32x4::splat(simd, 0.0); LANES];
    for (row, fields) in rows.iter_mut().zip(fields) {
        *row = f32x4::load_array_ref(simd, fields);
    }
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        let pairs =
            [rows[0].combine(rows[4]), rows[1].combine(rows[5]), rows[2].combine(rows[6]), rows[3].combine(rows[7])];
        let [a, b, c, d] = transpose_halves(avx2, [pairs[0].into(), pairs[1].into(), pairs[2].into(), pairs[3].into()]);
        return [a.simd_into(simd), b.simd_into(simd), c.simd_into(simd), d.simd_into(simd)];
    }
    let mut halves = [[rows[0]; 4]; 2];
    for (half, &[a, b, c, d]) in halves.iter_mut().zip(rows.as_chunks().0) {
        let low = [a.zip_low(c), b.zip_low(d)];
        let high = [a.zip_high(c), b.zip_high(d)];
        *half = [low[0].zip_low(low[1]), low[0].zip_high(low[1]), high[0].zip_low(high[1]), high[0].zip_high(high[1])];
    }
    let [[a, b, c, d], upper] = halves;
    [a.combine(upper[0]), b.combine(upper[1]), c.combine(upper[2]), d.combine(upper[3])]
}

/// Turns four vectors into four fields for each lane, as the reverse of [`transpose`].
#[inline(always)]
pub fn untranspose<S: Simd>(simd: S, vectors: [&Floats; 4]) -> [[f32; 4]; LANES] {
    let mut fields = [[0.0; 4]; LANES];
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        let [a, b, c, d] = vectors;
        let rows = [load(simd, a).into(), load(simd, b).into(), load(simd, c).into(), load(simd, d).into()];
        for (lane, pair) in transpose_halves(avx2, rows).iter().enumerate() {
            let pair: f32x8<S> = (*pair).simd_into(simd);
            let (low, high) = pair.split();
            fields[lane] = low.to_array();
            fields[lane + 4] = high.to_array();
        }
        return fields;
    }
    let _ = simd;
    for (lane, fields) in fields.iter_mut().enumerate() {
        *fields = [vectors[0][lane], vectors[1][lane], vectors[2][lane], vectors[3][lane]];
    }
    fields
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    /// Transposes within each 128-bit half. The portable shuffles cross between the halves, which costs twice as much.
    #[inline(always)]
    fn transpose_halves(_avx2: Avx2, rows: [std::arch::x86_64::__m256; 4]) -> [std::arch::x86_64::__m256; 4] {
        use std::arch::x86_64::{_mm256_unpackhi_ps as high, _mm256_unpacklo_ps as low};
        let [a, b, c, d] = rows;
        let lows = [low(a, c), low(b, d)];
        let highs = [high(a, c), high(b, d)];
        [low(lows[0], lows[1]), high(lows[0], lows[1]), low(highs[0], highs[1]), high(highs[0], highs[1])]
    }
);

/// Returns the indices of the lanes that are set, lowest first.
#[inline(always)]
pub fn set_lanes<S: Simd>(mask: mask32x8<S>) -> impl Iterator<Item = usize> {
    crate::bit_set::set_bits(mask.to_bitmask()).map(|lane| lane as usize % LANES)
}

/// Returns whether the processor has sixteen lanes, so that one instruction can work on two rows.
#[inline(always)]
pub const fn has_double_width<S: Simd>() -> bool {
    S::f32s::LEN >= 2 * LANES
}

/// This is a vector that holds one row of lanes, or two side by side.
pub trait Rows<S: Simd>: SimdFloat<S, Element = f32> {
    const ROWS: usize = Self::LEN / LANES;

    /// A vector of one row takes only the first.
    fn from_rows(first: f32x8<S>, last: f32x8<S>) -> Self;

    /// Returns the first row and the last, which can be the same.
    fn into_rows(self) -> [f32x8<S>; 2];
}

impl<S: Simd> Rows<S> for f32x8<S> {
    #[inline(always)]
    fn from_rows(first: Self, _: Self) -> Self {
        first
    }

    #[inline(always)]
    fn into_rows(self) -> [Self; 2] {
        [self; 2]
    }
}

impl<S: Simd> Rows<S> for f32x16<S> {
    #[inline(always)]
    fn from_rows(first: f32x8<S>, last: f32x8<S>) -> Self {
        first.combine(last)
    }

    #[inline(always)]
    fn into_rows(self) -> [f32x8<S>; 2] {
        self.split().into()
    }
}

/// This struct holds a mask in memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flags([i32; LANES]);

impl Flags {
    pub const ALL: Self = Self([-1; LANES]);

    #[inline(always)]
    pub fn of<S: Simd>(mask: mask32x8<S>) -> Self {
        Self(mask.to_vector().to_array())
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> mask32x8<S> {
        i32x8::load_array_ref(simd, &self.0).simd_lt(0)
    }

    /// Returns the value in the lanes that are set, and 0 in the rest.
    #[inline(always)]
    pub fn keep<S: Simd>(&self, value: f32x8<S>) -> f32x8<S> {
        f32x8::from_bits(value.to_bits() & i32x8::load_array_ref(value.simd, &self.0).cast_unsigned())
    }
}

/// This struct holds a 2D vector for each lane, in memory.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub struct Pairs {
    pub x: Floats,
    pub y: Floats,
}

impl Pairs {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec2 {
        Vec2::new(self.x[lane], self.y[lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, value: Vec2) {
        self.x[lane] = value.x;
        self.y[lane] = value.y;
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Wide<S> {
        Wide { x: load(simd, &self.x), y: load(simd, &self.y) }
    }
}

/// This struct holds a 2D vector for each lane, in registers.
#[derive(Clone, Copy)]
pub struct Vector<V> {
    pub x: V,
    pub y: V,
}

pub type Wide<S> = Vector<f32x8<S>>;

impl<V: Copy + Add<Output = V> + Sub<Output = V> + Mul<Output = V> + Neg<Output = V>> Vector<V> {
    #[inline(always)]
    pub fn dot(self, other: Self) -> V {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> V {
        self.x * other.y - self.y * other.x
    }

    /// Returns the vectors rotated a quarter turn to the left.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    #[inline(always)]
    pub fn length_squared(self) -> V {
        self.dot(self)
    }

    /// Selects `self` in the lanes where `mask` is set, and `other` in the rest.
    #[inline(always)]
    pub fn when<S: Simd>(self, mask: V::Mask, other: Self) -> Self
    where
        V: SimdBase<S>,
    {
        Self { x: mask.select(self.x, other.x), y: mask.select(self.y, other.y) }
    }
}

impl<S: Simd> Wide<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self { x: splat(simd, 0.0), y: splat(simd, 0.0) }
    }

    #[inline(always)]
    pub fn store(self) -> Pairs {
        Pairs { x: self.x.to_array(), y: self.y.to_array() }
    }

    /// Joins two rows as [`Rows::from_rows`] does.
    #[inline(always)]
    pub fn beside<V: Rows<S>>(self, last: Self) -> Vector<V> {
        Vector { x: V::from_rows(self.x, last.x), y: V::from_rows(self.y, last.y) }
    }

    #[inline(always)]
    pub fn length(self) -> f32x8<S> {
        self.length_squared().sqrt()
    }

    #[inline(always)]
    pub fn unit_or(self, otherwise: Self) -> Self {
        let length = self.length();
        (self * (splat(length.simd, 1.0) / length)).when(length.simd_gt(1e-6), otherwise)
    }

    #[inline(always)]
    pub fn capped(self, limit: f32x8<S>) -> Self {
        // The root and the division take long, and are seldom needed. The margin covers rounding.
        if !self.length_squared().simd_ge(limit * limit * 0.999).any_true() {
            return self;
        }
        let length = self.length();
        (self * (limit / length)).when(length.simd_gt(limit), self)
    }
}

impl<V: Add<Output = V>> Add for Vector<V> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<V: Sub<Output = V>> Sub for Vector<V> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl<V: Neg<Output = V>> Neg for Vector<V> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y }
    }
}

impl<V: Copy + Mul<Output = V>> Mul<V> for Vector<V> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: V) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

#[test]
fn transposing_is_undone_on_every_processor() {
    let fields: [[f32; 4]; LANES] = std::array::from_fn(|lane| std::array::from_fn(|field| (4 * lane + field) as f32));
    for level in [Level::new(), Level::baseline()] {
        let vectors = dispatch!(level, simd => transpose(simd, &fields).map(|vector| vector.to_array()));
        assert_eq!(vectors[1], [1.0, 5.0, 9.0, 13.0, 17.0, 21.0, 25.0, 29.0]);
        assert_eq!(dispatch!(level, simd => untranspose(simd, vectors.each_ref())), fields);
    }
}
