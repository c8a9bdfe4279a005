//! Makes random draws that are keyed by seed, element, agent, step and draw.
//!
//! Nothing is stored between draws, so their order, and with it the thread count, cannot matter.

use super::Fingerprint;
use crate::geom::unit_at;
use crate::input::{Distribution, Law};
use glam::DVec2;
use std::f64::consts::TAU;

/// A stream supplies the random draws of one element.
#[derive(Clone, Copy, Debug)]
pub struct Stream(Fingerprint);

impl Stream {
    pub fn new(seed: u64, element: u64) -> Self {
        Self(Fingerprint::default().with(seed).with(element))
    }

    /// Returns an agent's draws on one `occasion`, such as a step or a count of entries into states.
    pub fn draws(self, agent: u32, occasion: u64) -> Draws {
        Draws { key: self.0.with(u64::from(agent)).with(occasion), count: 0 }
    }
}

#[derive(Clone, Debug)]
pub struct Draws {
    key: Fingerprint,
    count: u64,
}

impl Draws {
    /// Draws a number from 0 up to, but not including, 1.
    pub fn uniform(&mut self) -> f64 {
        self.count += 1;
        (self.key.with(self.count).0 >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.uniform() * count as f64) as usize
    }

    pub fn direction(&mut self) -> DVec2 {
        unit_at(self.uniform() * TAU)
    }

    /// Draws from the standard normal distribution, clamped to ±3.
    pub fn normal(&mut self) -> f64 {
        self.unclamped_normal().clamp(-3.0, 3.0)
    }

    fn unclamped_normal(&mut self) -> f64 {
        let length = (-2.0 * libm::log(1.0 - self.uniform())).sqrt();
        length * self.direction().x
    }

    /// Draws a function of a normal variable again until it lies in a range. Loading refuses a range that few hit.
    fn within(&mut self, [min, max]: [f64; 2], value_at: impl Fn(f64) -> f64) -> f64 {
        let mut values = (0..10_000).map(|_| value_at(self.unclamped_normal()));
        values.find(|value| (min..=max).contains(value)).unwrap_or_else(|| value_at(0.0).clamp(min, max))
    }

    /// Draws an item with a probability in proportion to its weight, or uniformly if all weights are 0.
    pub fn weighted<T>(&mut self, mut items: impl Iterator<Item = (T, f64)> + Clone) -> Option<T> {
        let total: f64 = items.clone().map(|(_, weight)| weight).sum();
        if total <= 0.0 {
            return items.nth(self.below(items.clone().count())).map(|(item, _)| item);
        }
        let mark = self.uniform() * total;
        let mut passed = 0.0;
        items.find_map(|(item, weight)| {
            passed += weight;
            (passed > mark).then_some(item)
        })
    }
}

/// A random variable is a distribution with a stream of its own.
#[derive(Clone, Copy, Debug)]
pub struct Random {
    pub law: Law,
    pub stream: Stream,
}

impl Random {
    /// Creates a variable that uses `stream`, unless the distribution has its own seed. `part` tells x from y.
    pub fn new(distribution: Distribution, stream: Stream, part: u64) -> Self {
        let stream = if distribution.seed == 0 { stream } else { Stream::new(distribution.seed, u64::MAX - part) };
        Self { law: distribution.law, stream }
    }

    pub fn sample(&self, agent: u32, occasion: u64) -> f64 {
        match self.law {
            Law::Constant(value) => value,
            Law::Uniform { min, max } => min + self.stream.draws(agent, occasion).uniform() * (max - min),
            Law::Normal { mean, stddev } => mean + self.stream.draws(agent, occasion).normal() * stddev,
            Law::Truncated { mean, stddev, range } => {
                self.stream.draws(agent, occasion).within(range, |normal| mean + normal * stddev)
            }
            Law::LogNormal { median, sigma, shift, range } => {
                self.stream.draws(agent, occasion).within(range, |normal| shift + median * libm::exp(sigma * normal))
            }
            Law::Triangular { min, mode, max } => {
                let area = self.stream.draws(agent, occasion).uniform() * (max - min);
                if area < mode - min {
                    min + (area * (mode - min)).sqrt()
                } else {
                    max - ((max - min - area) * (max - mode)).sqrt()
                }
            }
            Law::Table(ref table) => table.quantile(self.stream.draws(agent, occasion).uniform()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples(law: Law, element: u64) -> Vec<f64> {
        let random = Random { law, stream: Stream::new(1, element) };
        (0..20_000).map(|agent| random.sample(agent, 0)).collect()
    }

    #[test]
    fn skewed_and_cut_laws_have_their_percentiles() {
        let table = crate::input::Table::new(&[[10.0, 20.0], [30.0, 60.0], [110.0, 100.0]]).unwrap();
        // The first two are IMO's response times by day and by night.
        for (law, median, p95) in [
            (Law::LogNormal { median: 3.44f64.exp(), sigma: 0.94, shift: 0.0, range: [0.0, 300.0] }, 30.9, 137.1),
            (Law::LogNormal { median: 3.95f64.exp(), sigma: 0.84, shift: 400.0, range: [0.0, 700.0] }, 450.9, 582.3),
            (Law::Triangular { min: 0.0, mode: 10.0, max: 50.0 }, 18.38, 40.0),
            (Law::Truncated { mean: 0.0, stddev: 10.0, range: [0.0, 1e3] }, 6.745, 19.6),
            (Law::Table(table), 25.0, 100.0),
        ] {
            let mut values = samples(law, 0);
            values.sort_by(f64::total_cmp);
            let found = [values[10_000], values[19_000]];
            assert!(
                (found[0] / median - 1.0).abs() < 0.03 && (found[1] / p95 - 1.0).abs() < 0.03,
                "{law:?}: {found:?}"
            );
        }
    }

    fn mean(values: impl Iterator<Item = f64>) -> f64 {
        values.sum::<f64>() / 20_000.0
    }

    #[test]
    fn a_normal_distribution_is_clamped_at_three_deviations() {
        let values = samples(Law::Normal { mean: 5.0, stddev: 2.0 }, 0);
        assert!((mean(values.iter().copied()) - 5.0).abs() < 0.05);
        assert!((mean(values.iter().map(|value| (value - 5.0).powi(2))).sqrt() - 1.995).abs() < 0.04);
        assert_eq!(values.iter().copied().fold(0.0, f64::max), 11.0);
    }

    #[test]
    fn neighbouring_streams_are_uncorrelated() {
        let [first, second] = [0, 1].map(|element| samples(Law::Uniform { min: -1.0, max: 1.0 }, element));
        assert!(mean(first.iter().copied()).abs() < 0.02);
        assert!(mean(first.iter().zip(&second).map(|(a, b)| a * b)).abs() < 0.01);
    }
}
