//! `throng traffic`.

use super::files::check_inputs_are_kept;
use super::options::{finite, within};
use super::output::{Failure, Outcome, print, remark, show};
use super::progress::interruption;
use serde_json::json;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use throng_core::frame::counted;
use throng_core::geom::rounded;
use throng_core::input::{Diagnostic, Files, Report, STANDARD_INPUT, Severity, Source};
use throng_formats::record::{AtomicFile, cannot_write, text_cell};
use throng_formats::{Unplaced, Vehicle, Vehicles};
use throng_traffic::{Plan, Planner, Ramp, Road, TICK};

#[derive(clap::Args)]
pub(super) struct Traffic {
    /// A table of id, length, width, entry_time, entry_lane, entry_speed, exit_time, exit_lane and exit_speed, and perhaps
    /// entry_s and exit_s; or - for standard input
    records: PathBuf,
    /// How many lanes the road has
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=i64::from(Road::MOST_LANES)))]
    lanes: u8,
    /// Metres from the first sensor to the last
    #[arg(long, value_name = "M", value_parser = within(Road::LENGTHS[0]..=Road::LENGTHS[1]))]
    length: f64,
    /// A further lane on the right between these metres, from which vehicles join the road; may be repeated
    #[arg(long = "on-ramp", value_name = "FROM:TO", value_parser = stretch)]
    on_ramps: Vec<[f64; 2]>,
    /// The same, by which vehicles leave the road
    #[arg(long = "off-ramp", value_name = "FROM:TO", value_parser = stretch)]
    off_ramps: Vec<[f64; 2]>,
    /// In metres
    #[arg(long, value_name = "M", default_value = "3.7", value_parser = within(Road::LANE_WIDTHS[0]..=Road::LANE_WIDTHS[1]))]
    lane_width: f64,
    /// The top speed of all vehicles, in metres per second. Faster ones are left out [default: 35, or more where a record needs it]
    #[arg(long, value_name = "V", value_parser = within(Road::MAX_SPEEDS[0]..=Road::MAX_SPEEDS[1]))]
    max_speed: Option<f64>,
    /// On standard input or a pipe, a record's entry time may be this many seconds earlier than that of a record before it
    #[arg(long, value_name = "S", default_value = "120", value_parser = within(0.0..=86_400.0))]
    window: f64,
    /// Write the paths to this CSV file, or with - to standard output as each becomes final [default: -, unless --json]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    /// Taken as by the other commands. Cars are planned one after another, on one thread.
    #[arg(long = "threads", hide = true)]
    _threads: Option<usize>,
}

fn stretch(text: &str) -> Result<[f64; 2], String> {
    let (from, to) = text.split_once(':').ok_or("write where it begins and ends, such as 100:300")?;
    Ok([finite(from)?, finite(to)?])
}

#[derive(Default)]
struct Totals {
    reconstructed: usize,
    lane_changes: usize,
    /// These are the largest differences from any record, in seconds, metres and metres per second.
    residuals: [f64; 3],
    failed: usize,
    /// Failures are listed only under `--json`, because the list grows with the stream.
    listed: Option<Vec<Unplaced>>,
}

impl Totals {
    fn count(&mut self, outcome: &throng_traffic::Outcome, name: &str) {
        match outcome {
            Ok(plan) => {
                self.reconstructed += 1;
                self.lane_changes += plan.lane_changes;
                self.residuals
                    .iter_mut()
                    .zip(plan.residuals)
                    .for_each(|(most, own)| *most = most.max(rounded(own, 1e3)));
            }
            Err(unplaced) => {
                self.failed += 1;
                show(&[Diagnostic::new(Severity::Warning, format!("{name}, {unplaced}"))]);
                self.listed.iter_mut().for_each(|listed| listed.push(unplaced.clone()));
            }
        }
    }

    fn summary(&self) -> String {
        let Self { reconstructed, lane_changes, residuals: [time, place, speed], failed, listed } = self;
        let Some(listed) = listed else {
            let all = counted(reconstructed + failed, "vehicle");
            let changes = counted(*lane_changes, "lane change");
            return format!(
                "Reconstructed {reconstructed} of {all}, with {changes}, to within {time} s, {place} m and {speed} m/s of their records."
            );
        };
        let failed: Vec<_> =
            listed.iter().map(|it| json!({"id": it.id, "line": it.line, "reason": it.reason})).collect();
        let residuals = json!({"time": time, "s": place, "speed": speed});
        json!({"reconstructed": reconstructed, "failed": failed, "lane_changes": lane_changes, "residuals": residuals})
            .to_string()
    }
}

fn rows(plan: &Plan, road: &Road) -> String {
    let id = text_cell(&plan.vehicle.id);
    let samples = (plan.first_tick..).zip(&plan.samples);
    samples
        .map(|(tick, it)| {
            format!("{id},{:.1},{:.4},{:.4},{:.2},{}\n", tick as f64 * TICK, it.s, it.d, it.speed, road.lane_at(it.d))
        })
        .collect()
}

type Row = Result<Option<Result<Vehicle, Unplaced>>, String>;

/// A separate thread reads the records, so that Ctrl-C is noticed while a stream is idle.
fn spawn_reader(input: Box<dyn Read + Send>, name: PathBuf) -> Receiver<Row> {
    let (sender, rows) = mpsc::sync_channel(256);
    std::thread::spawn(move || {
        let mut reader = match Vehicles::open(input, &name) {
            Ok(reader) => reader,
            Err(why) => return drop(sender.send(Err(why))),
        };
        loop {
            let row = reader.read();
            show(&reader.take_warnings());
            let is_last = !matches!(row, Ok(Some(_)));
            if sender.send(row).is_err() || is_last {
                break;
            }
        }
    });
    rows
}

impl Traffic {
    pub fn execute(self) -> Outcome {
        let ramps = |stretches: &[[f64; 2]], is_on_ramp| {
            stretches.iter().map(|&[from, to]| Ramp { from, to, is_on_ramp }).collect()
        };
        let ramps: [Vec<Ramp>; 2] = [ramps(&self.on_ramps, true), ramps(&self.off_ramps, false)];
        let Self { lanes, length, lane_width, max_speed, .. } = self;
        let road = Road { lanes, ramps: ramps.concat().into(), length, lane_width, max_speed };
        road.check_ramps().map_err(Failure::Usage)?;
        let is_standard = |path: &Path| path.as_os_str() == STANDARD_INPUT;
        let target = self.output.as_deref().filter(|path| !is_standard(path));
        check_inputs_are_kept([self.records.as_path()], target)?;
        // A file is read whole, so it may be in any order.
        let is_stream =
            is_standard(&self.records) || self.records.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
        let name =
            if is_standard(&self.records) { "standard input".into() } else { self.records.display().to_string() };
        let input = Files::Disk.open_stream(&self.records).map_err(|error| {
            let mut report = Report::default();
            Source::complain(&error, &Files::Disk, &self.records, None, &mut report);
            show(&report.into_diagnostics());
            Failure::Reported
        })?;
        let interrupted = interruption();
        let mut file = target.map(|path| AtomicFile::create(path).map_err(cannot_write(path))).transpose()?;
        let to_stdout = target.is_none() && (self.output.is_some() || !self.json);
        let mut write = |text: &str| match file.as_mut().zip(target) {
            Some((file, path)) => file.write_all(text.as_bytes()).map_err(cannot_write(path)),
            None if to_stdout => io::stdout()
                .write_all(text.as_bytes())
                .and_then(|()| io::stdout().flush())
                .map_err(|error| format!("cannot write the paths: {error}")),
            None => Ok(()),
        };

        let rows_read = spawn_reader(input, name.clone().into());
        let mut planner = Planner::new(road.clone(), self.window);
        let mut totals = Totals { listed: self.json.then(Vec::new), ..Totals::default() };
        let mut header = Some("id,time,s,d,speed,lane\n");
        let mut is_open = true;
        while is_open && !interrupted.load(Relaxed) {
            let row = match rows_read.recv_timeout(Duration::from_millis(100)) {
                Err(RecvTimeoutError::Timeout) => continue,
                row => row
                    .map_err(|_| "the reading failed unexpectedly".to_owned())?
                    .map_err(|why| format!("{name}: {why}"))?,
            };
            header.take().map_or(Ok(()), &mut write)?;
            is_open = row.is_some();
            match row.map(|row| row.and_then(|vehicle| planner.add(vehicle))) {
                Some(Err(unplaced)) => totals.count(&Err(unplaced), &name),
                Some(Ok(())) => {}
                None => planner.close(),
            }
            while let Some(outcome) =
                ((is_stream || !is_open) && !interrupted.load(Relaxed)).then(|| planner.plan_next()).flatten()
            {
                totals.count(&outcome, &name);
                outcome.map_or(Ok(()), |plan| write(&rows(&plan, &road)))?;
            }
        }
        file.zip(target).map(|(file, path)| file.commit().map_err(cannot_write(path))).transpose()?;
        if interrupted.load(Relaxed) {
            remark(&format!("Interrupted. The output has the first {}.", counted(totals.reconstructed, "vehicle")));
            return Err(Failure::Interrupted);
        } else if to_stdout {
            remark(&totals.summary());
            return Ok(());
        }
        print(&(totals.summary() + "\n"))
    }
}
