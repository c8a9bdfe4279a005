//! Reports on an evacuation, from one run or from the runs of a sweep. The page and the CSV file share their tables.

mod page;
mod plan;
mod tables;

use crate::measure::EvacuationRecord;
use crate::study::percentile;
use serde_json::Value;
use throng_core::frame::counted;

/// A run has its summary and its record.
type Run<'a> = (&'a Value, &'a EvacuationRecord);

pub struct EvacuationReport<'a> {
    name: &'a str,
    /// Each input is a heading and a text.
    inputs: Vec<(String, String)>,
    cases: Vec<Case<'a>>,
}

/// A case is one combination of a sweep's values. It has at least one run.
struct Case<'a> {
    label: String,
    runs: Vec<Run<'a>>,
    /// These are the median and the 95th percentile of the evacuation time, after each run.
    running: Vec<[f64; 2]>,
}

/// Writes a time in seconds. An infinite one belongs to a run that did not clear, and NaN to a calculation that does not apply.
fn seconds(time: f64) -> String {
    match time {
        _ if time.is_nan() => "not calculated".into(),
        f64::INFINITY => "not out".into(),
        _ => format!("{time:.1}"),
    }
}

/// Returns the median and the 95th percentile.
fn percentiles(values: impl Iterator<Item = f64>) -> Option<[f64; 2]> {
    percentile::running(values).pop()
}

impl<'a> Case<'a> {
    fn records(&self) -> impl Iterator<Item = &'a EvacuationRecord> + Clone {
        self.runs.iter().map(|run| run.1)
    }

    fn first(&self) -> &'a EvacuationRecord {
        self.runs[0].1
    }

    fn mean(&self, value: impl Fn(&EvacuationRecord) -> f64) -> f64 {
        self.records().map(value).sum::<f64>() / self.runs.len() as f64
    }

    fn convergence(&self) -> String {
        match percentile::drift(&self.running) {
            Some(drift) => format!(
                "Over the last {} runs, the 95th percentile has moved by {:.1}%.",
                percentile::WINDOW,
                100.0 * drift
            ),
            None if self.runs.len() >= percentile::LEAST_RUNS => {
                "Too many runs did not clear for the 95th percentile to converge.".into()
            }
            None => format!("The 95th percentile is uncertain below {} runs.", percentile::LEAST_RUNS),
        }
    }
}

impl<'a> EvacuationReport<'a> {
    /// Returns `None` if no case has a run.
    pub fn new(
        name: &'a str,
        inputs: Vec<(String, String)>,
        cases: impl Iterator<Item = (String, Vec<Run<'a>>)>,
    ) -> Option<Self> {
        let case = |(label, mut runs): (String, Vec<Run<'a>>)| {
            // Stored runs may have been edited, and the tables look each run up by the indices of the first.
            let shape = |it: &EvacuationRecord| {
                (
                    [it.storeys.len(), it.remaining.len(), it.maps.len()],
                    [it.passages.len(), it.hand.loads.len()],
                    it.exits.len(),
                    it.populations.len(),
                )
            };
            let first = runs.first().map(|run| shape(run.1)).filter(|it| it.0 == [it.0[0]; 3] && it.1[0] == it.1[1])?;
            runs.retain(|run| shape(run.1) == first);
            Some(Case { label, running: percentile::running(runs.iter().map(|run| percentile::time_of(run.0))), runs })
        };
        let cases: Vec<Case> = cases.filter_map(case).collect();
        (!cases.is_empty()).then_some(Self { name, inputs, cases })
    }

    /// Returns a line on the evacuation time of each case.
    pub fn headlines(&self) -> String {
        let line = |case: &Case| {
            let time =
                |time: f64| if time.is_finite() { format!("{time:.1} s") } else { "beyond the time limit".into() };
            let [median, high] = case.running[case.runs.len() - 1].map(time);
            let label = if case.label.is_empty() { String::new() } else { format!(" with {}", case.label) };
            let runs = counted(case.runs.len(), "run");
            format!(
                "Evacuation time{label}, of {runs}: median {median}, 95th percentile {high}. {}\n",
                case.convergence()
            )
        };
        self.cases.iter().map(line).collect()
    }

    /// Returns every figure of the report as CSV text, with one figure in each row.
    pub fn csv(&self) -> String {
        let mut rows = vec![["case", "table", "row", "column", "value"].map(String::from).to_vec()];
        for case in &self.cases {
            let tables = [
                case.times(),
                case.hand_times(),
                case.hand_loads(),
                case.queues(),
                case.congestion(),
                case.by_seed(),
                case.remaining(),
            ];
            for table in tables.into_iter().chain(case.groups()).chain(case.not_out()).chain(case.facilities()) {
                for row in &table.rows[1..] {
                    let cells = table.rows[0].iter().zip(row).skip(1);
                    rows.extend(cells.map(|(column, value)| {
                        [&case.label, table.title, &row[0], column, value].map(String::from).to_vec()
                    }));
                }
            }
        }
        super::csv(rows.into_iter())
    }
}
