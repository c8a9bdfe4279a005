//! Measures crowds from their frames alone.

mod quality;

pub(crate) use quality::{Quality, Watcher};

/// The metabolic power of walking, in watts per kilogram.
pub(crate) fn walking_power(speed: f64) -> f64 {
    2.23 + 1.26 * speed * speed
}
