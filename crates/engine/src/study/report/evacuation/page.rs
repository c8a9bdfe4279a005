//! Writes an evacuation report as HTML.

use super::tables::Table;
use super::{Case, EvacuationReport, plan};
use crate::measure::{CONGESTED_DENSITY, QUEUE_SPEED};
use crate::study::html::document;
use crate::study::report::chart::{Chart, Series};
use crate::study::report::page::table;
use quick_xml::escape::escape;
use std::collections::{BTreeMap, BTreeSet};
use throng_core::frame::counted;
use throng_core::sim::Flows;

/// The curves of at most this many storeys are drawn, evenly chosen, since more could not be told apart.
const MOST_CURVES: usize = 10;

fn section(Table { title, rows }: &Table, note: &str) -> String {
    let note = if note.is_empty() { String::new() } else { format!("<p>{}</p>\n", escape(note)) };
    format!("<h3>{title}</h3>\n{note}{}", table(rows))
}

fn curve(label: &str, points: impl Iterator<Item = [f64; 2]>) -> Series {
    Series {
        label: label.to_owned(),
        points: points.filter(|it| it[1].is_finite()).map(|[x, y]| [x, y, y, y]).collect(),
    }
}

fn chart(title: &str, x_title: &str, series: Vec<Series>) -> String {
    Chart { title, x_title, categories: None, is_curve: true, series }.figure()
}

impl EvacuationReport<'_> {
    pub fn page(&self) -> String {
        document(self.name, "an evacuation", &self.body())
    }

    pub(in crate::study::report) fn body(&self) -> String {
        let headlines: String = self.headlines().lines().map(|line| format!("<div>{}</div>\n", escape(line))).collect();
        let cases: String = self.cases.iter().map(Case::body).collect();
        format!(
            "{headlines}<h2>Inputs and basis</h2>\n<div class=\"facts\">{}</div>{}{cases}",
            table(&self.basis()),
            self.warnings()
        )
    }

    fn basis(&self) -> Vec<Vec<String>> {
        let distinct = |text: &dyn Fn(&serde_json::Value) -> String| {
            let texts: BTreeSet<String> =
                self.cases.iter().flat_map(|case| &case.runs).map(|run| text(run.0)).collect();
            texts.into_iter().collect::<Vec<_>>().join("; ")
        };
        let model = distinct(&|it| {
            let standing = if it["calibrated"] == true { "calibrated" } else { "not calibrated" };
            format!(
                "{}, {standing} against measured crowds, at steps of {} s",
                it["model"].as_str().unwrap_or_default(),
                it["time_step"]
            )
        });
        let flows = distinct(&|it| {
            (if it["flows"] == Flows::Free.name() { Flows::Free } else { Flows::Design }).basis().to_owned()
        });
        let seeds = self.cases.iter().map(|case| case.runs.len()).max().unwrap_or(0);
        let own = [
            ("Program", format!("throng {}", env!("CARGO_PKG_VERSION"))),
            ("Model", model),
            ("Flows", flows),
            ("Seeds", format!("{seeds}, from {}", self.cases[0].runs[0].0["seed"])),
        ];
        own.into_iter()
            .map(|(name, text)| vec![name.into(), text])
            .chain(self.inputs.iter().cloned().map(|(name, text)| vec![name, text]))
            .collect()
    }

    fn warnings(&self) -> String {
        let mut counts = BTreeMap::<&String, usize>::new();
        for record in self.cases.iter().flat_map(Case::records) {
            record
                .warnings
                .iter()
                .collect::<BTreeSet<_>>()
                .into_iter()
                .for_each(|text| *counts.entry(text).or_default() += 1);
        }
        let items: String = counts
            .iter()
            .map(|(text, count)| format!("<li>{} <small>({})</small></li>\n", escape(*text), counted(*count, "run")))
            .collect();
        format!(
            "<h2>Warnings</h2>\n{}",
            if items.is_empty() { "<p>There were none.</p>\n".into() } else { format!("<ul>\n{items}</ul>\n") }
        )
    }
}

impl Case<'_> {
    fn body(&self) -> String {
        let mut body =
            format!("<h2>{}</h2>\n", if self.label.is_empty() { "Results".into() } else { escape(&self.label) });
        let meaning = "The time runs from the alarm until the last person is out, pre-movement included.";
        body += &section(&self.times(), &format!("{meaning} {}", self.convergence()));
        body += &format!("<div class=\"maps\">{}{}</div>\n", self.remaining_chart(), self.convergence_chart());
        body.extend(self.groups().iter().map(|table| section(table, "")));
        body.extend(self.not_out().map(|table| section(&table, "")));
        let note = if self.runs.len() > 1 { "Each figure is the median of the runs, with their range." } else { "" };
        body.extend(self.facilities().iter().map(|table| section(table, note)));
        let mut method = "By the hydraulic model of the SFPE Handbook, everyone takes the shortest route at the unimpeded speed, \
            after the pre-movement time of the same run. Doors and stairs pass their calculated flows. The first order is the \
            greatest sum below, or the time with no queue. The second order follows the queues from each passage to the next. \
            Neither knows of slow people."
            .to_owned();
        let obstacles = self.hand_obstacles();
        if !obstacles.is_empty() {
            method += &format!(" It does not apply here, because {}.", obstacles.join(", and "));
        }
        body += &section(&self.hand_times(), &method);
        body.extend(obstacles.is_empty().then(|| section(&self.hand_loads(), "")));
        let queuing = format!(
            "Someone who is slower than {QUEUE_SPEED} m/s, after pre-movement, queues for the door or flight that they pass next."
        );
        body += &section(&self.queues(), &queuing);
        let congestion = format!(
            "Each place shows its worst run, sampled every second. Congestion is over {CONGESTED_DENSITY} persons/m². \
            Exits are green, and doors and stairs blue. A storey includes the stairs up from it."
        );
        body + &section(&self.congestion(), &congestion) + &self.maps()
    }

    fn remaining_chart(&self) -> String {
        let curves = self.curves();
        let storeys = &self.first().storeys;
        let mut series = vec![curve("all", curves.iter().map(|(time, counts)| [*time, counts.iter().sum()]))];
        for (index, storey) in
            storeys.iter().enumerate().step_by(storeys.len().div_ceil(MOST_CURVES).max(1)).filter(|_| storeys.len() > 1)
        {
            series.push(curve(&storey.name, curves.iter().map(|(time, counts)| [*time, counts[index]])));
        }
        chart("People remaining, mean of the runs", "time, s", series)
    }

    fn convergence_chart(&self) -> String {
        let series = |(column, label): (usize, &str)| {
            curve(label, self.running.iter().zip(1..).map(|(it, count)| [f64::from(count), it[column]]))
        };
        let series = ["median", "95th percentile"].into_iter().enumerate().map(series).collect();
        if self.runs.len() > 1 { chart("Evacuation time as runs are added, s", "runs", series) } else { String::new() }
    }

    fn maps(&self) -> String {
        let Some(record) = self.records().find(|record| !record.plans.is_empty()) else {
            return "<p>The plans come with the first seed, which has not been run.</p>\n".into();
        };
        let frame = plan::frame(&record.plans);
        let mut figures = String::new();
        for (index, (storey, own)) in record.storeys.iter().zip(&record.plans).enumerate() {
            let squares = self.map(index);
            figures.extend(
                plan::SCALES.iter().map(|scale| plan::figure(record, own, &storey.name, frame, &squares, scale)),
            );
        }
        format!(
            "<p>Each plan is {:.0} m wide, with north at the top.</p>\n<div class=\"maps\">\n{figures}</div>\n",
            frame.size().x
        )
    }
}
