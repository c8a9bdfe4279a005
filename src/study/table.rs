//! The figures of a comparison.

use super::Comparison;
use super::compare::Run;

pub(super) struct Column {
    pub title: &'static str,
    pub meaning: &'static str,
    decimals: usize,
    value: fn(&Run) -> Option<f64>,
}

const fn column(title: &'static str, decimals: usize, value: fn(&Run) -> Option<f64>, meaning: &'static str) -> Column {
    Column { title, meaning, decimals, value }
}

pub(super) const COLUMNS: &[Column] = &[
    column("Arrived %", 1, |run| Some(100.0 * run.arrived), "Agents in a final state at the end."),
    column("Clear s", 1, |run| run.cleared_at, "Time until everyone had finished, in the runs where they did."),
    column(
        "Detour %",
        1,
        |run| Some(100.0 * run.quality.detour?),
        "How much longer than a straight line the paths of those who arrived were.",
    ),
    column(
        "Effort J/kg",
        0,
        |run| Some(run.quality.effort),
        "Energy for each agent until it finished, at 2.23 + 1.26 v² W/kg.",
    ),
    column("Accel m/s²", 2, |run| Some(run.quality.acceleration), "Mean change of velocity; lower is smoother."),
    column(
        "Overlap %",
        1,
        |run| Some(100.0 * run.quality.overlap),
        "Agents' time spent nearer to another than 90% of the two radii.",
    ),
    column(
        "Wall %",
        1,
        |run| Some(100.0 * run.quality.wall_contact),
        "Agents' time spent nearer to a wall, of any class, than 90% of the radius.",
    ),
    column("Stuck", 1, |run| Some(run.stuck as f64), "Agents that were stuck at the end."),
    column(
        "Step ms",
        3,
        |run| Some(run.step_ms),
        "Wall time of a whole step on one thread, while other runs share the machine.",
    ),
];

impl Column {
    /// The mean and the standard deviation, and how many runs had a value if not all did.
    pub fn summary(&self, runs: &[Run]) -> String {
        let (values, decimals): (Vec<f64>, _) = (runs.iter().filter_map(self.value).collect(), self.decimals);
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let deviation =
            (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (values.len() as f64 - 1.0)).sqrt();
        let text = match values.len() {
            0 => return "–".into(),
            1 => format!("{mean:.decimals$}"),
            _ => format!("{mean:.decimals$} ± {deviation:.decimals$}"),
        };
        if values.len() < runs.len() { format!("{text} ({} of {})", values.len(), runs.len()) } else { text }
    }
}

impl Comparison {
    /// Aligned for a terminal, and valid as Markdown.
    pub fn table(&self) -> String {
        let heads =
            std::iter::once("Model").chain(COLUMNS.iter().map(|column| column.title)).map(str::to_owned).collect();
        let row = |(model, runs): &(String, Vec<Run>)| {
            std::iter::once(model.clone()).chain(COLUMNS.iter().map(|column| column.summary(runs))).collect()
        };
        aligned(std::iter::once(heads).chain(self.models.iter().map(row)).collect())
    }
}

/// The first row holds the heads.
pub(super) fn aligned(mut rows: Vec<Vec<String>>) -> String {
    for cell in rows.iter_mut().flatten() {
        *cell = cell.replace(char::is_control, " ").replace('|', "\\|");
    }
    let widths: Vec<usize> = (0..rows[0].len())
        .map(|index| rows.iter().map(|row| row[index].chars().count().min(1000)).max().unwrap_or(0))
        .collect();
    rows.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    let line = |row: &Vec<String>| {
        row.iter().zip(&widths).map(|(cell, &width)| format!("| {cell:width$} ")).collect::<String>() + "|\n"
    };
    rows.iter().map(line).collect()
}
