//! Reports the findings of a sweep.
//! A report depends on the results alone, not on where or in which order they were made.

mod cell;
mod chart;
mod evacuation;
mod metric;
mod overview;
mod page;

pub use evacuation::EvacuationReport;
pub use overview::{Overview, Variant, VariantRun};

use super::Sweep;
use super::sweep::Outcome;
use super::table::{aligned, basis};
use crate::study::StudyError;
use metric::{Estimate, Kind, Metric};
use serde_json::Value;
use std::path::PathBuf;
use throng_core::geom::rounded;
use throng_core::sim::Flows;
use throng_formats::record::text_cell;

pub struct Report {
    sweep: Sweep,
    /// Each case, which is one combination of factor values, lists its completed runs with their seeds.
    runs: Vec<Vec<(u64, Outcome)>>,
    metrics: Vec<Metric>,
}

fn number(value: Option<f64>) -> String {
    value.map_or(String::new(), |value| rounded(value, 1e6).to_string())
}

/// The values of these summary keys end each row of a CSV file.
const BASIS: [&str; 2] = ["flows", "calibrated"];

fn basis_cells(summary: &Value) -> [String; 2] {
    BASIS.map(|key| match &summary[key] {
        Value::String(text) => text.clone(),
        Value::Bool(flag) => flag.to_string(),
        _ => String::new(),
    })
}

fn csv(rows: impl Iterator<Item = Vec<String>>) -> String {
    rows.map(|row| row.iter().map(|cell| text_cell(cell)).collect::<Vec<_>>().join(",") + "\n").collect()
}

impl Report {
    /// A sweep writes its page, its cases and the figures of its evacuation report under these names.
    pub const FILES: [&str; 3] = ["report.html", "report.csv", "evacuation.csv"];

    pub fn sweep(&self) -> &Sweep {
        &self.sweep
    }

    /// Collects a sweep's results from `folders`, each of which holds one or more shards.
    pub fn gather(sweep: Sweep, folders: &[PathBuf]) -> Result<Self, StudyError> {
        let found = |run| folders.iter().find_map(|folder| sweep.outcome(folder, run)).map(|it| (sweep.seed(run), it));
        let of_case = |case| (case * sweep.seeds..(case + 1) * sweep.seeds).filter_map(found).collect();
        let runs: Vec<Vec<(u64, Outcome)>> = (0..sweep.case_count()).map(of_case).collect();
        if runs.iter().all(Vec::is_empty) {
            return Err(StudyError::NoResults { folder: folders[0].clone() });
        }
        Ok(Self { metrics: Metric::all(runs.iter().flatten().map(|(_, outcome)| &outcome.summary)), sweep, runs })
    }

    /// Returns the evacuation report, if the scene has exits.
    pub fn evacuation(&self) -> Option<EvacuationReport<'_>> {
        let cases = self.runs.iter().enumerate().map(|(case, runs)| {
            let runs = runs.iter().filter_map(|(_, outcome)| Some((&outcome.summary, outcome.evacuation.as_ref()?)));
            (self.sweep.label(case), runs.collect())
        });
        EvacuationReport::new(&self.sweep.name, self.sweep.described_inputs(), cases)
    }

    /// Returns the caveats that a reader must know before trusting the figures.
    pub fn caveats(&self) -> Vec<String> {
        let done = self.runs.iter().map(Vec::len).sum::<usize>();
        let all = self.sweep.run_count();
        let uncleared_runs = done - (0..self.runs.len()).map(|case| self.cleared(case)).sum::<usize>();
        let mut warned = self.runs.iter().flatten().filter_map(|(_, outcome)| outcome.warnings.first());
        let caveats = [
            (done < all).then(|| format!("only {done} of {all} runs are done")),
            (uncleared_runs > 0 && self.can_clear()).then(|| {
                format!("{uncleared_runs} of {done} runs did not clear in time, so their cases have only a lower bound of the clearance time, and other times leave out whoever had not finished")
            }),
            warned.next().map(|first| format!("{} of {done} runs gave warnings, such as: {first}", warned.count() + 1)),
        ];
        caveats.into_iter().flatten().collect()
    }

    /// Returns notes on how to read the table, and on the basis of its figures.
    fn notes(&self) -> Vec<String> {
        let has_levels = self.metrics.iter().any(|metric| metric.kind == Kind::Level);
        let levels = "A level of service rates the density of each run's busiest period, averaged over the runs. The times are that period's mean start and end.";
        has_levels.then(|| levels.to_owned()).into_iter().chain(self.basis()).collect()
    }

    fn basis(&self) -> Vec<String> {
        let summaries = || (0..self.runs.len()).flat_map(|case| self.summaries(case));
        let mut flows = vec![Flows::Design, Flows::Free];
        flows.retain(|flows| summaries().any(|summary| summary["flows"] == flows.name()));
        let uncalibrated = summaries().filter(|summary| summary["calibrated"] == false);
        let mut notes = basis(&flows, uncalibrated.filter_map(|summary| summary["model"].as_str()));
        if self.sweep.predates_design_flows() && self.can_clear() {
            notes.push("Basis: throng 0.1 made these runs, and gave doors and stairs no design capacities.".into());
        }
        notes
    }

    /// Returns whether the runs can clear. A flock cannot, since it has nowhere to arrive.
    fn can_clear(&self) -> bool {
        !self.runs.iter().flatten().all(|(_, outcome)| metric::is_of_flock(&outcome.summary))
    }

    fn cleared(&self, case: usize) -> usize {
        self.runs[case].iter().filter(|(_, outcome)| outcome.summary["ended"] == "all_final").count()
    }

    fn summaries(&self, case: usize) -> impl Iterator<Item = &Value> + Clone {
        self.runs[case].iter().map(|(_, outcome)| &outcome.summary)
    }

    /// Estimates a metric's mean.
    /// The clearance time has no estimate unless every run cleared, because the runs that clear are the quick ones.
    fn estimate(&self, case: usize, metric: &Metric) -> Option<Estimate> {
        let values: Vec<f64> = self.summaries(case).filter_map(|summary| metric.of(summary)).collect();
        Estimate::of(&values).filter(|_| metric.kind != Kind::Clearance || values.len() == self.runs[case].len())
    }

    /// Returns a header row, and then the rows of each case. Every row begins with the factors.
    fn rows(&self, heads: impl Iterator<Item = String>, cells: impl Fn(usize) -> Vec<Vec<String>>) -> Vec<Vec<String>> {
        let mut rows = vec![self.sweep.factors.iter().map(|factor| factor.name.clone()).chain(heads).collect()];
        for case in 0..self.runs.len() {
            let values = self.sweep.values(case);
            rows.extend(
                cells(case).into_iter().map(|cells| values.iter().map(|&it| it.to_owned()).chain(cells).collect()),
            );
        }
        rows
    }

    fn headlines(&self) -> Vec<Vec<String>> {
        let metrics = || self.metrics.iter().filter(|metric| metric.is_headline);
        self.rows(
            self.can_clear().then(|| "Cleared".into()).into_iter().chain(metrics().map(|metric| metric.title.clone())),
            |case| {
                let cleared = format!("{} of {}", self.cleared(case), self.runs[case].len());
                vec![
                    self.can_clear()
                        .then_some(cleared)
                        .into_iter()
                        .chain(metrics().map(|metric| self.cell(case, metric)))
                        .collect(),
                ]
            },
        )
    }

    /// Returns the table of headline metrics, which is aligned for a terminal and valid as Markdown.
    pub fn table(&self) -> String {
        let notes: String = self.notes().iter().map(|note| format!("{note}\n")).collect();
        aligned(self.headlines())
            + "Means over the seeds, ± half their 95% confidence intervals.\n"
            + &notes
            + &self.evacuation().map(|it| it.headlines()).unwrap_or_default()
    }

    /// Returns CSV text with a row for each case.
    pub fn csv(&self) -> String {
        let heads =
            self.metrics.iter().flat_map(|it| ["", " low", " high", " runs"].map(|part| format!("{}{part}", it.key)));
        let figures = |case: usize, metric: &Metric| {
            let estimate = self.estimate(case, metric);
            let count = self.summaries(case).filter_map(|summary| metric.of(summary)).count();
            let [low, high] = [0, 1].map(|end| estimate.filter(|it| it.margin.is_some()).map(|it| it.interval()[end]));
            [estimate.map(|it| it.mean), low, high, Some(count as f64)].map(number)
        };
        let cells = |case: usize| {
            let mut row = [self.runs[case].len(), self.cleared(case)].map(|count| count.to_string()).to_vec();
            row.extend(self.metrics.iter().flat_map(|metric| figures(case, metric)));
            row.extend(basis_cells(self.summaries(case).next().unwrap_or(&Value::Null)));
            vec![row]
        };
        let heads = ["runs".into(), "cleared".into()].into_iter().chain(heads).chain(BASIS.map(String::from));
        csv(self.rows(heads, cells).into_iter())
    }

    /// Returns CSV text with a row for each run.
    pub fn runs_csv(&self) -> String {
        let heads = ["seed".into(), "state_hash".into()]
            .into_iter()
            .chain(self.metrics.iter().map(|metric| metric.key.clone()))
            .chain(BASIS.map(String::from));
        let row = |(seed, Outcome { summary, .. }): &(u64, Outcome)| {
            // Without a prefix, a spreadsheet would take some hashes for numbers.
            let hash = format!("0x{}", summary["state_hash"].as_str().unwrap_or_default());
            [seed.to_string(), hash]
                .into_iter()
                .chain(self.metrics.iter().map(|metric| number(metric.of(summary))))
                .chain(basis_cells(summary))
                .collect()
        };
        csv(self.rows(heads, |case| self.runs[case].iter().map(row).collect()).into_iter())
    }
}
