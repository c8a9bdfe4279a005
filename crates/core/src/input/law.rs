//! Defines the laws that a distribution can follow.

use std::f64::consts::SQRT_2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Law {
    Constant(f64),
    Uniform {
        min: f64,
        max: f64,
    },
    /// A normal distribution is clamped at three standard deviations.
    Normal {
        mean: f64,
        stddev: f64,
    },
    /// A truncated normal distribution has no value outside its range, and no excess at either end.
    Truncated {
        mean: f64,
        stddev: f64,
        range: [f64; 2],
    },
    /// The value is `shift` plus a number whose logarithm is normal. It is truncated to its range.
    LogNormal {
        median: f64,
        sigma: f64,
        shift: f64,
        range: [f64; 2],
    },
    Triangular {
        min: f64,
        mode: f64,
        max: f64,
    },
    Table(Table),
}

/// A table gives values with their cumulative shares, which rise to 1. It is linear between them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Table {
    points: [[f32; 2]; Self::MOST_POINTS],
    len: u8,
}

impl Table {
    pub const MOST_POINTS: usize = 24;

    /// Makes a table from pairs of a value and its cumulative share, or says what is wrong with them.
    /// The shares may also be percentages.
    pub fn new(pairs: &[[f64; 2]]) -> Result<Self, String> {
        let Some(&[_, whole]) = pairs.last().filter(|_| pairs.len() <= Self::MOST_POINTS) else {
            return Err(format!("must have from 1 to {} pairs", Self::MOST_POINTS));
        };
        if !pairs.is_sorted_by(|a, b| a[0] <= b[0] && a[1] <= b[1]) || pairs[0][1] < 0.0 {
            return Err("must have values and shares that never fall".into());
        }
        if whole != 1.0 && whole != 100.0 {
            return Err(format!("must end at a share of 1 or 100, not {whole}"));
        }
        let mut points = [[0.0; 2]; Self::MOST_POINTS];
        for (point, [value, share]) in points.iter_mut().zip(pairs) {
            *point = [*value as f32, (share / whole) as f32];
        }
        Ok(Self { points, len: pairs.len() as u8 })
    }

    /// Returns the value below which this share lies. The share before the first point has that point's value.
    pub fn quantile(&self, share: f64) -> f64 {
        let points = &self.points[..self.len.into()];
        let next = points.partition_point(|point| f64::from(point[1]) <= share).min(points.len() - 1);
        let [high, high_share] = points[next].map(f64::from);
        let [low, low_share] = points[next.saturating_sub(1)].map(f64::from);
        if high_share > low_share { low + (high - low) * (share - low_share) / (high_share - low_share) } else { high }
    }
}

impl Law {
    /// Returns the mean. That of a truncated law is only roughly right.
    pub fn mean(self) -> f64 {
        match self {
            Self::Constant(mean) | Self::Normal { mean, .. } => mean,
            Self::Uniform { min, max } => min.midpoint(max),
            Self::Truncated { mean, range: [min, max], .. } => mean.clamp(min, max),
            Self::LogNormal { median, sigma, shift, range: [min, max] } => {
                (shift + median * libm::exp(sigma * sigma / 2.0)).clamp(min, max)
            }
            Self::Triangular { min, mode, max } => (min + mode + max) / 3.0,
            Self::Table(table) => {
                (0..100).map(|step| table.quantile((f64::from(step) + 0.5) / 100.0)).sum::<f64>() / 100.0
            }
        }
    }

    /// Returns the share of the uncut distribution that a truncated law keeps.
    pub(super) fn kept_share(self) -> f64 {
        let between = |[low, high]: [f64; 2], centre: f64, spread: f64| {
            if spread == 0.0 {
                return f64::from((low..=high).contains(&centre));
            }
            let erf = |value: f64| libm::erf((value - centre) / (spread * SQRT_2));
            (erf(high) - erf(low)) / 2.0
        };
        match self {
            Self::Truncated { mean, stddev, range } => between(range, mean, stddev),
            Self::LogNormal { median, sigma, shift, range } => {
                between(range.map(|end| libm::log((end - shift).max(0.0))), libm::log(median), sigma)
            }
            _ => 1.0,
        }
    }
}
