//! If the best point so far breaks a new half-plane, the new best lies on its line. This module finds where on it.

use super::{PARALLEL, Planes, ROUNDING};
use throng_core::spatial::lanes::*;

/// A chord is the part of one half-plane's line that is still permitted.
pub(super) struct Chord<S: Simd> {
    middle: Wide<S>,
    along: Wide<S>,
    pub low: f32x8<S>,
    pub high: f32x8<S>,
    shut: mask32x8<S>,
    /// A parallel half-plane shuts the chord only if it is broken by more than this.
    slack: f32x8<S>,
}

impl<S: Simd> Chord<S> {
    /// Returns the part of a row's lines that the disc and two lists of half-planes permit.
    #[inline(always)]
    pub fn within(row: &Planes, limit: f32x8<S>, hard: &[Planes], soft: &[Planes]) -> Self {
        let (normal, offset) = row.load(limit.simd);
        let room = limit * limit - offset * offset;
        let high = room.sqrt();
        let shut = room.simd_lt(0.0);
        let slack = offset.abs() * ROUNDING;
        let mut chord = Self { middle: normal * offset, along: normal.perp(), low: -high, high, shut, slack };
        for other in hard {
            chord.clip(other);
        }
        for other in soft {
            chord.clip(other);
        }
        chord
    }

    /// Cuts off what a half-plane forbids.
    #[inline(always)]
    pub fn clip(&mut self, other: &Planes) {
        let slope = other.normal.load(self.low.simd).dot(self.along);
        let shortfall = other.depth(self.middle);
        let rising = slope.simd_gt(PARALLEL);
        let falling = slope.simd_lt(-PARALLEL);
        let crossing = shortfall / slope;
        self.low = rising.select(self.low.max(crossing), self.low);
        self.high = falling.select(self.high.min(crossing), self.high);
        self.shut |= !(rising | falling) & shortfall.simd_gt(self.slack);
    }

    #[inline(always)]
    pub fn is_empty(&self) -> mask32x8<S> {
        self.shut | self.low.simd_gt(self.high)
    }

    #[inline(always)]
    pub fn nearest(&self, wish: Wide<S>) -> Wide<S> {
        self.middle + self.along * wish.dot(self.along).max(self.low).min(self.high)
    }

    /// Returns the end that lies further in a direction. If neither does, `high_if_equal` chooses.
    #[inline(always)]
    pub fn furthest(&self, direction: Wide<S>, high_if_equal: mask32x8<S>) -> Wide<S> {
        let gain = direction.dot(self.along);
        let is_high = gain.simd_gt(0.0) | (gain.simd_eq(0.0) & high_if_equal);
        self.middle + self.along * is_high.select(self.high, self.low)
    }
}
