//! Writes a report as an HTML page.

use super::Report;
use super::chart::{Chart, Series};
use super::metric::{Kind, Metric, missing};
use crate::study::html::document;
use quick_xml::escape::escape;
use throng_core::frame::counted;

/// A chart has at most this many lines, since more could not be told apart.
const MOST_SERIES: usize = 12;

pub(super) fn table(rows: &[Vec<String>]) -> String {
    let line = |row: &Vec<String>| {
        let cells = row
            .iter()
            .enumerate()
            .map(|(at, cell)| format!("<{0}>{1}</{0}>", if at == 0 { "th" } else { "td" }, escape(cell)));
        format!("<tr>{}</tr>\n", cells.collect::<String>())
    };
    format!(
        "<div class=\"scroll\"><table><thead>{}</thead>{}</table></div>\n",
        line(&rows[0]),
        rows[1..].iter().map(line).collect::<String>()
    )
}

impl Report {
    pub fn page(&self) -> String {
        let sweep = &self.sweep;
        let cases = 0..self.runs.len();
        let caveats: String =
            self.caveats().iter().map(|text| format!("<p><strong>Note: {}.</strong></p>\n", escape(text))).collect();
        let notes: String = self.notes().iter().map(|text| format!("<p>{}</p>\n", escape(text))).collect();
        let charts: String = self.metrics.iter().map(|metric| self.chart(metric)).collect();
        let row = |metric: &Metric| {
            [metric.title.clone()].into_iter().chain(cases.clone().map(|case| self.cell(case, metric))).collect()
        };
        let heads = [String::new()].into_iter().chain(cases.clone().map(|case| sweep.label(case))).collect();
        let everything: Vec<Vec<String>> = [heads].into_iter().chain(self.metrics.iter().map(row)).collect();
        let body = format!(
            "<p>{} on {}, from seed {}. Figures are means over the seeds; ± and bars give their 95% confidence intervals, \
            which cover chance and not the errors of the model.</p>\n{caveats}{}{notes}\
            <h2>Plots</h2>\n<div class=\"pictures\">\n{}{charts}</div>\n<h2>All figures</h2>\n{}",
            counted(cases.len(), "case"),
            counted(sweep.seeds, "seed"),
            sweep.seed(0),
            table(&self.headlines()),
            self.underway(),
            table(&everything),
        );
        match self.evacuation() {
            Some(report) => document(
                &sweep.name,
                "an evacuation",
                &format!("{caveats}{}<h2>Means over the seeds</h2>\n{body}", report.body()),
            ),
            None => document(&sweep.name, "a sweep", &body),
        }
    }

    /// Plots a metric against the first factor, with a line for each combination of the other factors.
    fn chart(&self, metric: &Metric) -> String {
        let Some((first, others)) = self.sweep.factors.split_first() else { return String::new() };
        let numbers: Option<Vec<f64>> =
            first.values.iter().map(|it| it.parse().ok().filter(|it: &f64| it.abs() < 1e15)).collect();
        let count = self.runs.len() / first.values.len();
        let series = |rest: usize| {
            let point = |index: usize| {
                let estimate = self.estimate(index * count + rest, metric)?;
                let [low, high] = estimate.interval();
                Some([numbers.as_ref().map_or(index as f64, |numbers| numbers[index]), estimate.mean, low, high])
            };
            let mut points: Vec<[f64; 4]> = (0..first.values.len()).filter_map(point).collect();
            points.sort_by(|a, b| a[0].total_cmp(&b[0]));
            let names = others
                .iter()
                .zip(self.sweep.values(rest).into_iter().skip(1))
                .map(|(it, value)| format!("{}={value}", it.name));
            Series { label: names.collect::<Vec<_>>().join(", "), points }
        };
        let categories = numbers.is_none().then_some(&first.values[..]);
        let series: Vec<_> = (0..count.min(MOST_SERIES)).map(series).collect();
        let is_flat = series.iter().flat_map(|it| &it.points).all(|point| point[3] == 0.0);
        let are_missing = self.runs.iter().flatten().any(|(_, run)| missing(&run.summary).is_some_and(|it| it > 0.0));
        let title = match metric.kind {
            Kind::OfFinishers if are_missing => format!("{}, of only those who finished", metric.title),
            Kind::Clearance if are_missing => format!("{}, of only the cases that always cleared", metric.title),
            _ => metric.title.clone(),
        };
        if is_flat {
            String::new()
        } else {
            Chart { title: &title, x_title: &first.name, categories, is_curve: false, series }.figure()
        }
    }

    fn underway(&self) -> String {
        const POINTS: u32 = 120;
        let curves = |case: usize| self.runs[case].iter().map(|(_, outcome)| &outcome.underway);
        let series = |case: usize| {
            let end = curves(case).filter_map(|curve| Some(curve.last()?[0])).reduce(f64::max);
            let count_at = |curve: &Vec<[f64; 2]>, time: f64| match curve
                .split_at(curve.partition_point(|point| point[0] < time))
            {
                ([.., before], [after, ..]) => {
                    before[1] + (after[1] - before[1]) * (time - before[0]) / (after[0] - before[0])
                }
                ([.., only], _) | (_, [only, ..]) => only[1],
                _ => 0.0,
            };
            let point = |time: f64| {
                let mean = curves(case).map(|curve| count_at(curve, time)).sum::<f64>() / self.runs[case].len() as f64;
                [time, mean, mean, mean]
            };
            let times = end
                .into_iter()
                .flat_map(|end| (0..=POINTS).map(move |index| end * f64::from(index) / f64::from(POINTS)));
            Series { label: self.sweep.label(case), points: times.map(point).collect() }
        };
        let series = (0..self.runs.len().min(MOST_SERIES)).map(series).collect();
        Chart {
            title: "People who have entered and not finished",
            x_title: "time, s",
            categories: None,
            is_curve: true,
            series,
        }
        .figure()
    }
}
