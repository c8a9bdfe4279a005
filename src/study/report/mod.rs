//! What a sweep has found. It depends on the results alone, and not on where or in which order they were made.

mod chart;
mod metric;
mod page;

use super::Sweep;
use super::sweep::Outcome;
use super::table::aligned;
use crate::geom::rounded;
use crate::record::text_cell;
use metric::{Estimate, Metric};
use std::path::PathBuf;

pub(crate) struct Report {
    sweep: Sweep,
    /// By case, each with its seed.
    runs: Vec<Vec<(u64, Outcome)>>,
    metrics: Vec<Metric>,
}

fn number(value: Option<f64>) -> String {
    value.map_or(String::new(), |value| rounded(value, 1e6).to_string())
}

fn csv(rows: impl Iterator<Item = Vec<String>>) -> String {
    rows.map(|row| row.iter().map(|cell| text_cell(cell)).collect::<Vec<_>>().join(",") + "\n").collect()
}

impl Report {
    /// The folders hold shares of one sweep.
    pub fn gather(folders: &[PathBuf]) -> Result<Self, String> {
        let sweep = Sweep::open(&folders[0])?;
        for other in &folders[1..] {
            if !Sweep::open(other)?.is_like(&sweep) {
                return Err(format!("{} and {} hold different sweeps", folders[0].display(), other.display()));
            }
        }
        let found = |run| folders.iter().find_map(|folder| sweep.outcome(folder, run)).map(|it| (sweep.seed(run), it));
        let of_case = |case| (case * sweep.seeds..(case + 1) * sweep.seeds).filter_map(found).collect();
        let runs: Vec<Vec<(u64, Outcome)>> = (0..sweep.case_count()).map(of_case).collect();
        if runs.iter().all(Vec::is_empty) {
            return Err(format!("no run of the sweep in {} is done yet", folders[0].display()));
        }
        Ok(Self { metrics: Metric::all(runs.iter().flatten().map(|(_, outcome)| &outcome.summary)), sweep, runs })
    }

    /// What a reader must know before trusting the figures.
    pub fn caveats(&self) -> Vec<String> {
        let (done, all) = (self.runs.iter().map(Vec::len).sum::<usize>(), self.sweep.run_count());
        let unclear = done - (0..self.runs.len()).map(|case| self.cleared(case)).sum::<usize>();
        let mut warned = self.runs.iter().flatten().filter_map(|(_, outcome)| outcome.warnings.first());
        let caveats = [
            (done < all).then(|| format!("only {done} of {all} runs are done")),
            (unclear > 0 && self.can_clear()).then(|| {
                format!("{unclear} of {done} runs did not clear in time, and times leave out whoever had not finished")
            }),
            warned.next().map(|first| format!("{} of {done} runs gave warnings, such as: {first}", warned.count() + 1)),
        ];
        caveats.into_iter().flatten().collect()
    }

    /// A flock has nowhere to arrive.
    fn can_clear(&self) -> bool {
        !self.runs.iter().flatten().all(|(_, outcome)| metric::is_of_flock(&outcome.summary))
    }

    fn cleared(&self, case: usize) -> usize {
        self.runs[case].iter().filter(|(_, outcome)| outcome.summary["ended"] == "all_final").count()
    }

    fn estimate(&self, case: usize, metric: &Metric) -> Option<Estimate> {
        Estimate::of(&self.runs[case].iter().filter_map(|(_, outcome)| metric.of(&outcome.summary)).collect::<Vec<_>>())
    }

    /// The mean and the margin, and how many runs had a value if not all did.
    fn cell(&self, case: usize, metric: &Metric) -> String {
        let (Some(Estimate { count, mean, margin }), decimals) = (self.estimate(case, metric), metric.decimals) else {
            return "–".into();
        };
        let margin = margin.map(|margin| format!(" ± {margin:.decimals$}")).unwrap_or_default();
        let share = if count < self.runs[case].len() {
            format!(" ({count} of {})", self.runs[case].len())
        } else {
            String::new()
        };
        format!("{mean:.decimals$}{margin}{share}")
    }

    /// The heads, and then a row for each case. All begin with the factors.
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

    /// Aligned for a terminal, and valid as Markdown.
    pub fn table(&self) -> String {
        aligned(self.headlines()) + "Means over the seeds, ± half their 95% confidence intervals.\n"
    }

    /// A row for each case.
    pub fn csv(&self) -> String {
        let heads =
            self.metrics.iter().flat_map(|it| ["", " low", " high", " runs"].map(|part| format!("{}{part}", it.key)));
        let figures = |estimate: Option<Estimate>| {
            let [low, high] = [0, 1].map(|end| estimate.filter(|it| it.margin.is_some()).map(|it| it.interval()[end]));
            [estimate.map(|it| it.mean), low, high, Some(estimate.map_or(0, |it| it.count) as f64)].map(number)
        };
        let cells = |case: usize| {
            let counts = [self.runs[case].len(), self.cleared(case)].map(|count| count.to_string());
            vec![
                counts.into_iter().chain(self.metrics.iter().flat_map(|it| figures(self.estimate(case, it)))).collect(),
            ]
        };
        csv(self.rows(["runs".into(), "cleared".into()].into_iter().chain(heads), cells).into_iter())
    }

    /// A row for each run.
    pub fn runs_csv(&self) -> String {
        let heads = ["seed".into(), "state_hash".into()]
            .into_iter()
            .chain(self.metrics.iter().map(|metric| metric.key.clone()));
        let row = |(seed, Outcome { summary, .. }): &(u64, Outcome)| {
            // Without a prefix, a spreadsheet would take some for numbers.
            let hash = format!("0x{}", summary["state_hash"].as_str().unwrap_or_default());
            [seed.to_string(), hash]
                .into_iter()
                .chain(self.metrics.iter().map(|metric| number(metric.of(summary))))
                .collect()
        };
        csv(self.rows(heads, |case| self.runs[case].iter().map(row).collect()).into_iter())
    }
}
