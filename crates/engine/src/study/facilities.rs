//! Gives the figures of lifts, trains and smoke their JSON and their text.

use serde::{Serialize, Serializer};
use std::fmt;
use throng_core::frame::FigureTable;
use throng_core::geom::rounded;

/// These are the keys of the tables in a summary, each with a title for reports.
pub(super) const TABLES: [(&str, &str); 3] = [("lifts", "Lifts"), ("trains", "Trains"), ("smoke", "Smoke by floor")];

/// This struct holds the figures of a run's lifts, trains and smoke.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FacilityFigures(pub(super) Vec<FigureTable>);

impl FacilityFigures {
    /// Returns a figure by its keys in JSON, as in `get("lifts", "A", "carried")`.
    pub fn get(&self, table: &str, name: &str, figure: &str) -> Option<f64> {
        let table = self.0.iter().find(|own| own.key == table)?;
        let (_, values) = table.rows.iter().find(|(own, _)| own == name)?;
        values[table.columns.iter().position(|&(key, _)| key == figure)?]
    }
}

impl Serialize for FacilityFigures {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let object = |table: &FigureTable| -> serde_json::Map<_, _> {
            let figures = |values: &Vec<Option<f64>>| -> serde_json::Value {
                let figure = |(&(key, _), value): (&(&str, _), &Option<f64>)| {
                    (key.to_owned(), value.map(|it| plain(rounded(it, 1e6))).unwrap_or_default())
                };
                table.columns.iter().zip(values).map(figure).collect()
            };
            table.rows.iter().map(|(name, values)| (name.clone(), figures(values))).collect()
        };
        serializer.collect_map(self.0.iter().map(|table| (table.key, object(table))))
    }
}

/// Returns a number for JSON, as an integer if it is whole.
pub(super) fn plain(value: f64) -> serde_json::Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}

impl fmt::Display for FacilityFigures {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for table in &self.0 {
            for (name, values) in &table.rows {
                let phrase = |(&(_, heading), value): (&(_, &str), &Option<f64>)| match heading.split_once(", ") {
                    Some((quantity, unit)) => value.map(|value| format!("{quantity} {value:.1} {unit}")),
                    None => value.map(|value| format!("{heading} {}", rounded(value, 1e3))),
                };
                let phrases: Vec<String> = table.columns.iter().zip(values).filter_map(phrase).collect();
                writeln!(out, "{} {name}: {}.", table.title, phrases.join(", "))?;
            }
        }
        Ok(())
    }
}

/// Returns a heading for the figure of this key, from a summary that may have been stored.
pub(super) fn heading(key: &str) -> String {
    let is_time =
        ["wait", "arrival", "dwell", "_time", "_at", "last_out", "margin"].iter().any(|end| key.ends_with(end));
    key.replace('_', " ") + if is_time { ", s" } else { "" }
}

/// Returns the names in one table of any of the summaries, each with the keys of its figures.
pub(super) fn rows_in<'a>(
    summaries: impl Iterator<Item = &'a serde_json::Value>,
    table: &str,
) -> Vec<(&'a str, Vec<&'a str>)> {
    let mut rows: Vec<(&str, Vec<&str>)> = Vec::new();
    for (name, figures) in summaries.filter_map(|summary| summary[table].as_object()).flatten() {
        if rows.iter().all(|(known, _)| known != name) {
            rows.push((name, figures.as_object().into_iter().flatten().map(|(key, _)| key.as_str()).collect()));
        }
    }
    rows
}
