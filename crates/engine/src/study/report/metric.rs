//! Defines the metrics that a report gives, and their statistics.

use crate::study::facilities;
use serde_json::Value;
use throng_core::sim::SimulationKind;

/// A metric is one number of a run's summary.
pub(super) struct Metric {
    /// The title labels the figure in a table, with its unit. The key names its column in a CSV file.
    pub title: String,
    pub key: String,
    pub decimals: usize,
    /// A headline metric appears in the short table.
    pub is_headline: bool,
    pub kind: Kind,
    /// The metric is the sum of the numbers at these paths of JSON keys.
    paths: Vec<Vec<String>>,
}

/// The kind of a metric says which caveat must stand beside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Plain,
    /// A run that did not clear gives only a lower bound.
    Clearance,
    /// The figure covers only the people who finished.
    OfFinishers,
    /// The figure counts the people who had not finished or had yet to enter.
    Missing,
    /// The figure is the density of an area's busiest period, which gives the level of service.
    Level,
}

impl Kind {
    fn of(keys: &str) -> Self {
        match keys {
            "clearance_time" => Self::Clearance,
            "missing" => Self::Missing,
            "busiest_period/density" => Self::Level,
            _ if keys.starts_with("travel_time/") || keys.starts_with("waiting_time/") => Self::OfFinishers,
            _ => Self::Plain,
        }
    }
}

/// A row holds a JSON path, a title, the decimals and the headline flag. A `/` separates keys, and a `+` sums paths.
type Row = (&'static str, &'static str, usize, bool);

const OF_THE_RUN: &[Row] = &[
    ("clearance_time", "Clearance time, s", 1, true),
    ("travel_time/mean", "Travel time, s", 1, true),
    ("travel_time/max", "Longest travel time, s", 1, false),
    ("waiting_time/mean", "Waiting time, s", 1, true),
    ("waiting_time/max", "Longest wait, s", 1, false),
    ("entry_delay", "Wait outside for entry, s", 1, true),
    ("agents", "Entered", 1, false),
    ("finished", "Finished", 1, false),
    ("stuck", "Stuck at the end", 1, false),
    ("missing", "Missing from the times", 1, false),
];
const OF_A_FLOCK: &[Row] = &[
    ("alignment", "Alignment", 3, true),
    ("bumps", "Contacts between boids", 1, true),
    ("scrapes", "Contacts with obstacles", 1, true),
    ("meals", "Meals", 1, false),
    ("caught", "Caught", 1, false),
    ("matings", "Matings", 1, false),
    ("score", "Score", 0, false),
    ("miss", "Constraint error, m", 2, false),
];
const OF_A_LINE: &[Row] = &[
    ("flow", "flow, 1/s", 2, true),
    ("crossings", "crossings", 1, false),
    ("passes", "passes", 1, false),
    ("specific_flow", "specific flow, 1/(m·s)", 2, false),
];
const OF_AN_AREA: &[Row] = &[
    ("density", "density, 1/m²", 2, false),
    ("voronoi_density", "Voronoi density, 1/m²", 2, false),
    ("peak_density", "peak density, 1/m²", 2, false),
    ("speed", "speed, m/s", 2, false),
    ("time_inside", "time inside, s", 1, false),
    ("seconds_at_level/E+seconds_at_level/F", "time at level E or F, s", 1, false),
    ("busiest_period/density", "busiest period, 1/m²", 2, true),
    ("busiest_period/start", "busiest period starts, s", 1, false),
    ("busiest_period/end", "busiest period ends, s", 1, false),
    ("still_inside", "still inside at the end", 1, false),
];

pub(super) fn is_of_flock(summary: &Value) -> bool {
    summary["model"].as_str() == SimulationKind::Flock.only_model()
}

/// Returns how many people a run's travel and waiting times leave out.
/// For a run stored by throng 0.1, the number is derived from its counts.
pub(super) fn missing(summary: &Value) -> Option<f64> {
    let count = |key: &str| summary[key].as_f64();
    let counted = || Some(count("agents")? - count("finished")? + count("held_outside")?);
    summary["travel_time"]["missing"].as_f64().or_else(counted)
}

impl Metric {
    /// Returns the metrics of the whole run, and those of every line and area in any summary.
    pub fn all<'a>(summaries: impl Iterator<Item = &'a Value> + Clone) -> Vec<Self> {
        let make = |prefix: &[&str], &(keys, title, decimals, is_headline): &Row| {
            let path = |keys: &str| prefix.iter().copied().chain(keys.split('/')).map(str::to_owned).collect();
            let key = if keys.contains('+') { "seconds_at_e_or_f".into() } else { keys.replace('/', "_") };
            let [title, key] = [(": ", title), (" ", &key)]
                .map(|(joint, own)| prefix.last().map_or(own.to_owned(), |name| [name, joint, own].concat()));
            Self { title, key, decimals, is_headline, kind: Kind::of(keys), paths: keys.split('+').map(path).collect() }
        };
        let mut metrics: Vec<Self> = if summaries.clone().all(is_of_flock) {
            let is_given = |row: &&Row| summaries.clone().any(|summary| summary[row.0].is_number());
            OF_A_FLOCK.iter().filter(is_given).map(|row| make(&[], row)).collect()
        } else {
            OF_THE_RUN.iter().map(|row| make(&[], row)).collect()
        };
        for (kind, rows) in [("lines", OF_A_LINE), ("areas", OF_AN_AREA)] {
            let mut names: Vec<&String> = Vec::new();
            for name in summaries.clone().filter_map(|summary| summary[kind].as_object()).flat_map(|all| all.keys()) {
                if !names.contains(&name) {
                    names.push(name);
                }
            }
            for name in names {
                // Runs stored by an earlier version lack some figures.
                let is_given = |row: &&Row| {
                    let key = row.0.split('/').next().unwrap_or_default();
                    summaries.clone().any(|summary| summary[kind][name].get(key).is_some())
                };
                metrics.extend(rows.iter().filter(is_given).map(|row| make(&[kind, name], row)));
            }
        }
        metrics.extend(Self::of_facilities(summaries.clone()));
        // Where nobody waited to enter, the short table is spared that column.
        for metric in metrics.iter_mut().filter(|metric| metric.key == "entry_delay") {
            metric.is_headline = summaries.clone().any(|summary| metric.of(summary).is_some_and(|delay| delay > 0.0));
        }
        metrics
    }

    /// Returns the metrics of the lifts, trains and smoke in any summary.
    fn of_facilities<'a>(summaries: impl Iterator<Item = &'a Value> + Clone) -> Vec<Self> {
        let mut metrics = Vec::new();
        for (table, _) in facilities::TABLES {
            for (name, keys) in facilities::rows_in(summaries.clone(), table) {
                metrics.extend(keys.into_iter().map(|key| Self {
                    title: format!("{name}: {}", facilities::heading(key)),
                    key: format!("{table} {name} {key}"),
                    decimals: if key == "highest_dose" { 3 } else { 1 },
                    is_headline: ["mean_wait", "left_behind", "margin", "incapacitated"].contains(&key),
                    kind: Kind::Plain,
                    paths: vec![[table, name, key].map(str::to_owned).into()],
                }));
            }
        }
        metrics
    }

    /// Reads the metric from a summary. The value of a list is its length.
    pub fn of(&self, summary: &Value) -> Option<f64> {
        if self.kind == Kind::Missing {
            return missing(summary);
        }
        let at = |path: &Vec<String>| path.iter().fold(summary, |value, key| &value[key]);
        self.paths.iter().map(at).map(|value| value.as_f64().or(value.as_array().map(|list| list.len() as f64))).sum()
    }

    /// Returns the results of the line or area that this metric belongs to.
    pub fn detector<'a>(&self, summary: &'a Value) -> &'a Value {
        self.paths[0].iter().take(2).fold(summary, |value, key| &value[key])
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Estimate {
    pub count: usize,
    pub mean: f64,
    /// The margin is half the 95% confidence interval of the mean. It needs at least two values.
    pub margin: Option<f64>,
}

/// Returns the 97.5th percentile of Student's t. From five degrees of freedom on, the series is accurate to 0.1%.
fn student(degrees: usize) -> f64 {
    let z = 1.959_964f64;
    let n = degrees as f64;
    let terms = [z, 2.372_272, 2.822_499, 2.555_850, 1.589_534];
    [12.706, 4.303, 3.182, 2.776]
        .get(degrees - 1)
        .copied()
        .unwrap_or_else(|| terms.iter().rfold(0.0, |sum, term| term + sum / n))
}

impl Estimate {
    pub fn of(values: &[f64]) -> Option<Self> {
        let count = values.len();
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
        let margin = (count > 1).then(|| student(count - 1) * (squares / (count * (count - 1)) as f64).sqrt());
        (count > 0).then_some(Self { count, mean, margin })
    }

    pub fn interval(self) -> [f64; 2] {
        [-1.0, 1.0].map(|side| self.mean + side * self.margin.unwrap_or(0.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_follow_students_table() {
        for (degrees, quantile) in [(5, 2.571), (9, 2.262), (19, 2.093), (120, 1.980)] {
            assert!((student(degrees) - quantile).abs() < 2e-3, "{degrees}: {}", student(degrees));
        }
        let Estimate { mean, margin, .. } = Estimate::of(&[1.0, 2.0, 6.0]).unwrap();
        assert!(mean == 3.0 && (margin.unwrap() - 4.303 * (7f64 / 3.0).sqrt()).abs() < 1e-9);
        assert_eq!((Estimate::of(&[]), Estimate::of(&[1.0]).unwrap().margin), (None, None));
    }
}
