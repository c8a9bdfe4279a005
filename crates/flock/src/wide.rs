//! Holds a 3D vector for each of eight boids. The rules of [`throng_core::spatial::lanes`] apply.

use glam::{DVec3, Vec3};
use std::ops::{Add, Mul, Sub};
use throng_core::spatial::lanes::*;

/// This struct holds the vectors in memory.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Triples([Floats; 3]);

impl Triples {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> DVec3 {
        Vec3::new(self.0[0][lane], self.0[1][lane], self.0[2][lane]).as_dvec3()
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, value: DVec3) {
        [self.0[0][lane], self.0[1][lane], self.0[2][lane]] = value.as_vec3().to_array();
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Wide3<S> {
        Wide3 { x: load(simd, &self.0[0]), y: load(simd, &self.0[1]), z: load(simd, &self.0[2]) }
    }
}

/// This struct holds the vectors in registers.
#[derive(Clone, Copy)]
pub(crate) struct Wide3<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub z: f32x8<S>,
}

impl<S: Simd> Wide3<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: Vec3) -> Self {
        Self { x: splat(simd, value.x), y: splat(simd, value.y), z: splat(simd, value.z) }
    }

    #[inline(always)]
    pub fn store(self) -> Triples {
        Triples([self.x.to_array(), self.y.to_array(), self.z.to_array()])
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    #[inline(always)]
    pub fn length(self) -> f32x8<S> {
        self.dot(self).sqrt()
    }

    /// Returns the part that is perpendicular to a unit vector.
    #[inline(always)]
    pub fn across(self, unit: Self) -> Self {
        self - unit * self.dot(unit)
    }

    /// Selects `self` in the lanes where `mask` is set, and `other` in the rest.
    #[inline(always)]
    pub fn when(self, mask: mask32x8<S>, other: Self) -> Self {
        Self { x: mask.select(self.x, other.x), y: mask.select(self.y, other.y), z: mask.select(self.z, other.z) }
    }

    /// Returns the unit vectors, or `otherwise` where the length is at most `least`.
    #[inline(always)]
    pub fn unit_or(self, least: f32, otherwise: Self) -> Self {
        let length = self.length();
        (self * (splat(length.simd, 1.0) / length)).when(length.simd_gt(least), otherwise)
    }
}

impl<S: Simd> Add for Wide3<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<S: Simd> Sub for Wide3<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<S: Simd> Mul<f32x8<S>> for Wide3<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32x8<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}
