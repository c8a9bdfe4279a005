//! Measures crowds from their frames alone.

mod quality;

pub(crate) use quality::{Quality, Watcher};

/// The metabolic power of walking, in watts per kilogram.
pub(crate) fn walking_power(speed: f64) -> f64 {
    2.23 + 1.26 * speed * speed
}

/// The densities, in persons per square metre, at which Fruin's walkway levels B to F begin.
pub(crate) const SERVICE_LEVELS: [f64; 5] = [0.31, 0.43, 0.72, 1.08, 2.15];

/// From 0 for A to 5 for F.
pub(crate) fn level_of_service(density: f64) -> usize {
    SERVICE_LEVELS.partition_point(|&least| least <= density)
}
