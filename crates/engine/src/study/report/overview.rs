//! Gives the headline figures of a sweep as plain data, for a window to show.

use super::Report;
use super::metric::Metric;
use crate::project::Request;
use crate::study::sweep::Outcome;

pub struct Overview {
    /// The first row holds the headings, and each other row one variant.
    pub table: Vec<Vec<String>>,
    /// These are the titles of the figures that each run has.
    pub figures: Vec<String>,
    pub variants: Vec<Variant>,
    pub caveats: Vec<String>,
    pub notes: Vec<String>,
    /// This many of the sweep's runs have yet to be done.
    pub pending: usize,
}

/// A variant is one combination of values.
pub struct Variant {
    pub label: String,
    /// Each figure has its mean over the runs, unless the runs give none.
    pub means: Vec<Option<f64>>,
    /// The runs that are done are listed from the slowest to the quickest.
    pub runs: Vec<VariantRun>,
}

pub struct VariantRun {
    pub seed: u64,
    pub figures: Vec<Option<f64>>,
    /// The run has no clearance time if it did not clear.
    pub clearance_time: Option<f64>,
    /// Each pair is a time in seconds, and how many had entered but not finished by then.
    pub underway: Vec<[f64; 2]>,
}

impl Report {
    pub fn overview(&self) -> Overview {
        let headlines: Vec<&Metric> = self.metrics.iter().filter(|metric| metric.is_headline).collect();
        let run = |(seed, outcome): &(u64, Outcome)| VariantRun {
            seed: *seed,
            figures: headlines.iter().map(|metric| metric.of(&outcome.summary)).collect(),
            clearance_time: outcome.summary["clearance_time"].as_f64(),
            underway: outcome.underway.clone(),
        };
        let variant = |case: usize| {
            let mut runs: Vec<VariantRun> = self.runs[case].iter().map(run).collect();
            let time = |run: &VariantRun| run.clearance_time.unwrap_or(f64::INFINITY);
            runs.sort_by(|a, b| time(b).total_cmp(&time(a)));
            let means = headlines.iter().map(|metric| self.estimate(case, metric).map(|it| it.mean)).collect();
            Variant { label: self.sweep.label(case), means, runs }
        };
        Overview {
            table: self.headlines(),
            figures: headlines.iter().map(|metric| metric.title.clone()).collect(),
            variants: (0..self.runs.len()).map(variant).collect(),
            caveats: self.caveats(),
            notes: self.notes(),
            pending: self.sweep.run_count() - self.runs.iter().map(Vec::len).sum::<usize>(),
        }
    }

    /// Returns the request that opens one run of a variant.
    pub fn request_for(&self, variant: usize, seed: u64) -> Option<Request> {
        self.sweep.request_for(variant, Some(seed)).ok()
    }
}
