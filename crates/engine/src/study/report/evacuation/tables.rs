//! Works out the tables of an evacuation report.

use super::{Case, percentiles, seconds};
use crate::measure::{EvacuationRecord, Group};
use crate::study::facilities;
use crate::study::percentile::time_of;
use std::collections::BTreeMap;

/// A curve over all runs has this many intervals.
const INTERVALS: u32 = 100;

/// The first row of a table holds its headings, and the first cell of each row names it.
pub(super) struct Table {
    pub title: &'static str,
    pub rows: Vec<Vec<String>>,
}

fn table<const N: usize>(
    title: &'static str,
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> Table {
    Table { title, rows: [headings.map(String::from)].into_iter().chain(rows).map(Vec::from).collect() }
}

/// Writes the median, the least and the greatest of a figure over the runs, and the number of runs that lack it.
fn spread(values: impl Iterator<Item = Option<f64>> + Clone, is_fine: bool) -> [String; 4] {
    let known = || values.clone().flatten();
    let text = |value: f64| throng_core::geom::rounded(value, if is_fine { 1e3 } else { 1e1 }).to_string();
    let figures = [percentiles(known()).map(|it| it[0]), known().reduce(f64::min), known().reduce(f64::max)];
    let [median, least, most] = figures.map(|figure| figure.map_or("none".into(), text));
    [median, least, most, values.clone().filter(Option::is_none).count().to_string()]
}

impl Case<'_> {
    pub(super) fn times(&self) -> Table {
        let times = || self.runs.iter().map(|run| time_of(run.0));
        let [median, high] = self.running[self.runs.len() - 1];
        let rows = [
            ("Runs", self.runs.len().to_string()),
            ("Runs that cleared", times().filter(|time| time.is_finite()).count().to_string()),
            (
                "People",
                format!("{:.0}", self.mean(|it| it.storeys.iter().map(|storey| storey.people).sum::<usize>() as f64)),
            ),
            ("Shortest, s", seconds(times().fold(f64::INFINITY, f64::min))),
            ("Median, s", seconds(median)),
            ("95th percentile, s", seconds(high)),
            ("Longest, s", seconds(times().fold(0.0, f64::max))),
        ];
        table("Evacuation time", ["", "Value"], rows.map(|(name, value)| [name.into(), value]))
    }

    pub(super) fn by_seed(&self) -> Table {
        let row = |((summary, record), [median, high]): (&super::Run, &[f64; 2])| {
            let [time, median, high, hand] = [
                time_of(summary),
                *median,
                *high,
                if record.hand.is_valid() { record.hand.second_order } else { f64::NAN },
            ]
            .map(seconds);
            [summary["seed"].to_string(), time, median, high, hand]
        };
        let headings = [
            "Seed",
            "Evacuation time, s",
            "Median so far, s",
            "95th percentile so far, s",
            "Second-order calculation, s",
        ];
        table("By seed", headings, self.runs.iter().zip(&self.running).map(row))
    }

    pub(super) fn groups(&self) -> [Table; 3] {
        [
            self.group_table("By floor of origin", |it| &it.storeys),
            self.group_table("By exit", |it| &it.exits),
            self.group_table("By population", |it| &it.populations),
        ]
    }

    fn group_table(&self, title: &'static str, groups: fn(&EvacuationRecord) -> &Vec<Group>) -> Table {
        let row = |index: usize| {
            let own = || self.records().map(|record| &groups(record)[index]);
            let last =
                |group: &Group| if group.out.count < group.people { Some(f64::INFINITY) } else { group.out.last };
            let spread = |values: Option<[f64; 2]>| values.map(|it| it.map(seconds)).unwrap_or_default();
            let [first, _] = spread(percentiles(own().filter_map(|group| group.out.first)));
            let [median, high] = spread(percentiles(own().filter_map(last)));
            let people = format!("{:.1}", self.mean(|it| groups(it)[index].people as f64));
            let left = format!(
                "{:.1}",
                self.mean(|it| groups(it)[index].people.saturating_sub(groups(it)[index].out.count) as f64)
            );
            [groups(self.first())[index].name.clone(), people, left, first, median, high]
        };
        let headings = [
            "",
            "People, mean",
            "Not out, mean",
            "First out, median s",
            "Last out, median s",
            "Last out, 95th percentile s",
        ];
        table(title, headings, (0..groups(self.first()).len()).map(row))
    }

    /// Returns a table for each of lifts, trains and smoke that the scene has. Several runs give the median and the range.
    pub(super) fn facilities(&self) -> Vec<Table> {
        let summaries = || self.runs.iter().map(|run| run.0);
        let table = |(key, title): (&str, &'static str)| {
            let listed = facilities::rows_in(summaries(), key);
            let headings =
                [String::new()].into_iter().chain(listed.first()?.1.iter().map(|figure| facilities::heading(figure)));
            let mut rows = vec![headings.collect()];
            for (name, figures) in &listed {
                let of = |figure| summaries().map(move |it| it[key][name][figure].as_f64());
                let spreads: Vec<_> =
                    figures.iter().map(|&figure| spread(of(figure), figure == "highest_dose")).collect();
                let is_ever_lacking = spreads.iter().any(|[median, .., lacking]| median != "none" && lacking != "0");
                let kinds: &[&str] = match self.runs.len() {
                    1 => &[""],
                    _ => &[", median", ", least", ", most", ", runs without"][..3 + usize::from(is_ever_lacking)],
                };
                for (index, kind) in kinds.iter().enumerate() {
                    rows.push(
                        [format!("{name}{kind}")]
                            .into_iter()
                            .chain(spreads.iter().map(|it| it[index].clone()))
                            .collect(),
                    );
                }
            }
            Some(Table { title, rows })
        };
        facilities::TABLES.into_iter().filter_map(table).collect()
    }

    /// Lists those who were not out at the end, by state and reason, unless everyone was in every run.
    pub(super) fn not_out(&self) -> Option<Table> {
        let mut counts = BTreeMap::<[&str; 2], u64>::new();
        for group in self.runs.iter().filter_map(|run| run.0["remaining_reasons"].as_array()).flatten() {
            *counts.entry(["state", "reason"].map(|key| group[key].as_str().unwrap_or_default())).or_default() +=
                group["count"].as_u64().unwrap_or(0);
        }
        let row = |(&[state, reason], &count): (&[&str; 2], &u64)| {
            [format!("{state}: {reason}"), format!("{:.1}", count as f64 / self.runs.len() as f64)]
        };
        (!counts.is_empty()).then(|| table("Not out at the end", ["", "People, mean"], counts.iter().map(row)))
    }

    /// Returns the reasons why the hand calculation does not apply.
    pub(super) fn hand_obstacles(&self) -> Vec<String> {
        let uncounted = self.records().map(|it| it.hand.uncounted).max().unwrap_or(0);
        let people = (uncounted > 0).then(|| {
            format!(
                "up to {uncounted} of the people enter later, take a lift, or have no route to an exit at the start"
            )
        });
        let doors =
            self.records().any(|it| it.hand.changed_doors > 0).then(|| "doors open or shut during the run".to_owned());
        people.into_iter().chain(doors).collect()
    }

    pub(super) fn hand_times(&self) -> Table {
        let row = |name: &str, time: fn(&super::Run) -> f64, is_valid: bool| {
            let [median, high] =
                percentiles(self.runs.iter().map(time)).filter(|_| is_valid).unwrap_or([f64::NAN; 2]).map(seconds);
            [name.into(), median, high]
        };
        let is_valid = self.hand_obstacles().is_empty();
        let rows = [
            row("Pre-movement and walking, with no queue", |run| run.1.hand.unimpeded, is_valid),
            row("SFPE, first order", |run| run.1.hand.first_order, is_valid),
            row("SFPE, second order", |run| run.1.hand.second_order, is_valid),
            row("Simulation", |run| time_of(run.0), true),
        ];
        table("Hand calculation", ["", "Median, s", "95th percentile, s"], rows)
    }

    /// Lists the terms of the first run's first-order calculation, with the controlling passage first.
    pub(super) fn hand_loads(&self) -> Table {
        let record = self.first();
        let mut loads: Vec<_> = record
            .passages
            .iter()
            .zip(&record.hand.loads)
            .filter(|it| it.1.people > 0 && record.hand.is_valid())
            .collect();
        loads.sort_by(|a, b| b.1.total().total_cmp(&a.1.total()));
        let rows = loads.into_iter().map(|(passage, load)| {
            let [arrival, passing, onward, total] =
                [load.arrival, load.passing, load.onward, load.total()].map(seconds);
            let [width, flow] = [passage.width, passage.capacity].map(|value| format!("{value:.2}"));
            [passage.name.clone(), width, flow, load.people.to_string(), arrival, passing, onward, total]
        });
        let headings =
            ["", "Clear width, m", "Flow, 1/s", "People", "First arrival, s", "Passing, s", "Walk out, s", "Sum, s"];
        table("First-order terms of the first run", headings, rows)
    }

    /// Lists every passage, with the one at which people waited most first.
    pub(super) fn queues(&self) -> Table {
        let waited = |index: usize| self.mean(|it| it.passages[index].queue.waited);
        let mut order: Vec<(usize, f64)> =
            (0..self.first().passages.len()).map(|index| (index, waited(index))).collect();
        order.sort_by(|a, b| b.1.total_cmp(&a.1));
        let rows = order.into_iter().map(|(index, waited)| {
            let passage = &self.first().passages[index];
            let passed = self.mean(|it| it.passages[index].queue.passed as f64);
            let worst = self
                .records()
                .map(|it| &it.passages[index].queue)
                .max_by_key(|queue| queue.longest)
                .unwrap_or(&passage.queue);
            let longest = self.mean(|it| it.passages[index].queue.longest.into());
            let left = self.mean(|it| it.passages[index].queue.left as f64);
            let [passed, left, wait, longest] =
                [passed, left, waited / (passed + left).max(1e-9), longest].map(|value| format!("{value:.1}"));
            let at = if worst.longest > 0 { format!("{:.0}", worst.longest_at) } else { String::new() };
            [passage.name.clone(), passage.kind.clone(), passed, left, wait, longest, worst.longest.to_string(), at]
        });
        let headings = [
            "",
            "Kind",
            "Passed, mean",
            "Left waiting, mean",
            "Wait for each, mean s",
            "Longest queue, mean",
            "Longest of any run",
            "At, s",
        ];
        table("Queues", headings, rows)
    }

    /// Returns a storey's squares with the highest density and the longest congestion of any run.
    pub(super) fn map(&self, storey: usize) -> Vec<[f64; 5]> {
        let mut squares = BTreeMap::<[u64; 3], [f64; 5]>::new();
        for &square @ [x, y, side, density, congested] in self.records().flat_map(|record| &record.maps[storey]) {
            let merged = squares.entry([x, y, side].map(f64::to_bits)).or_insert(square);
            *merged = [x, y, side, merged[3].max(density), merged[4].max(congested)];
        }
        squares.into_values().collect()
    }

    pub(super) fn congestion(&self) -> Table {
        let row = |(index, storey): (usize, &Group)| {
            let map = self.map(index);
            let densest = map.iter().max_by(|a, b| a[3].total_cmp(&b[3]));
            let [density, x, y] = densest.map_or(["under 1".into(), String::new(), String::new()], |it| {
                [it[3], it[0], it[1]].map(|it| format!("{it:.1}"))
            });
            [storey.name.clone(), density, x, y, seconds(map.iter().map(|it| it[4]).fold(0.0, f64::max))]
        };
        let headings = ["", "Highest density, 1/m²", "At x, m", "At y, m", "Longest congestion, s"];
        table("Density and congestion", headings, self.first().storeys.iter().enumerate().map(row))
    }

    /// Returns times, each with the mean number of people on each storey.
    pub(super) fn curves(&self) -> Vec<(f64, Vec<f64>)> {
        let end =
            self.records().map(|it| it.remaining.first().map_or(0, Vec::len) as f64 * it.interval).fold(0.0, f64::max);
        let count = |(summary, record): &super::Run, storey: usize, time: f64| {
            let curve = &record.remaining[storey];
            let after = curve.last().filter(|_| time_of(summary).is_infinite());
            curve.get((time / record.interval).round() as usize).or(after).map_or(0.0, |&count| f64::from(count))
        };
        let mean =
            |storey, time| self.runs.iter().map(|run| count(run, storey, time)).sum::<f64>() / self.runs.len() as f64;
        let times = (0..=INTERVALS).map(|index| end * f64::from(index) / f64::from(INTERVALS));
        times.map(|time| (time, (0..self.first().storeys.len()).map(|storey| mean(storey, time)).collect())).collect()
    }

    pub(super) fn remaining(&self) -> Table {
        let headings =
            ["Time, s".to_owned()].into_iter().chain(self.first().storeys.iter().map(|it| it.name.clone())).collect();
        let row = |(time, counts): (f64, Vec<f64>)| {
            [time].into_iter().chain(counts).map(|value| format!("{value:.1}")).collect()
        };
        Table {
            title: "People remaining",
            rows: [headings].into_iter().chain(self.curves().into_iter().map(row)).collect(),
        }
    }
}
