//! Reads through a recording of any format, and hands each sample to whoever keeps them.

use super::hints::{Scale, SuggestedFlag};
use super::plausibility::Probe;
use super::{Appearance, Body, Heights, Hints, LayerPart, Purpose, StatusChange, scb, sqlite};
use rustc_hash::FxHashMap;
use std::io::{self, Read};
use std::path::Path;
use throng_core::geom::Region;
use throng_core::input::{Diagnostic, Files, Place, Report, Severity, Source, limits};

/// A sample describes one person in one frame.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Sample {
    pub frame: i64,
    pub position: [f64; 3],
    pub person: u32,
    pub look: Appearance,
}

/// A sink keeps samples, which come in any order.
pub(super) trait Sink {
    /// A sink that holds all samples in memory needs a limit on the size of the file.
    fn holds_all(&self) -> bool;

    fn add(&mut self, sample: Sample) -> io::Result<()>;

    /// Forgets every sample, for a file that has to be read a second time.
    fn clear(&mut self);
}

/// This sink passes samples on to another, and shows each to a plausibility probe.
pub(super) struct Probed<'a, S> {
    sink: &'a mut S,
    probe: Probe,
}

impl<S: Sink> Sink for Probed<'_, S> {
    fn holds_all(&self) -> bool {
        self.sink.holds_all()
    }

    fn add(&mut self, sample: Sample) -> io::Result<()> {
        // Differences between frames must not overflow.
        let sample = Sample { frame: sample.frame.clamp(-1 << 60, 1 << 60), ..sample };
        self.probe.see(&sample);
        self.sink.add(sample)
    }

    fn clear(&mut self) {
        self.probe = Probe::default();
        self.sink.clear();
    }
}

/// This enum holds what a file says about the unit of its positions.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Unit {
    /// The file states a unit of this many metres.
    Stated(f64),
    /// CSV columns with no unit are metres.
    Conventional,
    Unknown(String),
    #[default]
    Missing,
}

/// The facts are everything that a file says, apart from its samples.
#[derive(Debug, Default)]
pub(super) struct Facts {
    /// The ids are indexed by a sample's `person`.
    pub ids: Vec<String>,
    pub frames_per_second: Option<f64>,
    pub unit: Unit,
    /// Seconds are assumed if the times have no unit, and the order of the columns if there is no header or list.
    pub assumes_seconds: bool,
    pub assumes_columns: bool,
    /// Spare columns are ones that nobody has accounted for, and that could hold a coordinate.
    pub has_spare_columns: bool,
    /// If the user's list of columns was ignored, this says how the header contradicts it.
    pub overruled_columns: Option<String>,
    /// The fields from here to `walkable` mean the same as in [`TrackInfo`](super::TrackInfo).
    pub heights: Heights,
    pub layer: Option<LayerPart>,
    pub has_states: bool,
    pub has_status: bool,
    pub last_frame: Option<i64>,
    pub walkable: Option<Region>,
    pub status_changes: Vec<StatusChange>,
    /// The bodies parallel the ids. There are none in a file of people.
    pub bodies: Vec<Body>,
}

/// This table numbers people in order of first appearance.
#[derive(Default)]
pub(super) struct IdNumbering {
    numbers: FxHashMap<String, u32>,
    pub ids: Vec<String>,
}

impl IdNumbering {
    pub fn number(&mut self, id: &str) -> io::Result<u32> {
        if let Some(&number) = self.numbers.get(id) {
            return Ok(number);
        } else if self.ids.len() as u64 >= limits::AGENTS {
            return Err(io::Error::other(format!("it has more people than the limit of {}", limits::AGENTS)));
        }
        let number = self.ids.len() as u32;
        self.numbers.insert(id.to_owned(), number);
        self.ids.push(id.to_owned());
        Ok(number)
    }
}

pub(super) type Fault = Box<Diagnostic>;

/// A scan is one reading of one file.
pub(super) struct Scan<'a> {
    pub files: &'a Files,
    pub path: &'a Path,
    pub named_at: Option<Place<'a>>,
    pub hints: &'a Hints,
    pub purpose: Purpose,
}

impl Scan<'_> {
    pub fn run(&self, sink: &mut impl Sink, report: &mut Report) -> Option<(Facts, Scale)> {
        let (start, length) = self.start(report)?;
        let mut sink = Probed { sink, probe: Probe::default() };
        let outcome = self.read(&start, length, &mut sink, report).and_then(|facts| {
            if sink.probe.is_empty() {
                return Err(self.refusal("it holds no positions"));
            }
            let scale = self.settle(&facts, &sink.probe, report)?;
            Ok((facts, scale))
        });
        outcome.map_err(|fault| report.push(*fault)).ok()
    }

    /// Returns the first bytes, which tell the format, and the length of the file.
    pub fn start(&self, report: &mut Report) -> Option<(Vec<u8>, u64)> {
        let mut start = Vec::new();
        let read = self
            .open()
            .and_then(|(input, length)| input.take(sqlite::MAGIC.len() as u64).read_to_end(&mut start).map(|_| length));
        let length = read.map_err(|error| Source::complain(&error, self.files, self.path, self.named_at, report));
        Some((start, length.ok()?))
    }

    fn read<S: Sink>(&self, start: &[u8], length: u64, sink: &mut S, report: &mut Report) -> Result<Facts, Fault> {
        if start == sqlite::MAGIC && self.files.is_on_disk(self.path) {
            sqlite::read(self.path, sink, report).map_err(|why| self.refusal(why))
        } else if sink.holds_all() && length > limits::FILE_BYTES {
            Err(self.refusal(format!("it is larger than the limit of {} MiB", limits::FILE_BYTES >> 20)))
        } else if scb::begins(start) {
            let (input, _) = self.open().map_err(|why| self.refusal(why))?;
            scb::read(start, length, io::BufReader::new(input), sink).map_err(|why| self.refusal(why))
        } else {
            self.read_text(sink, report)
        }
    }

    /// Opens the file at its start, and also returns its length.
    pub fn open(&self) -> io::Result<(Box<dyn Read + Send>, u64)> {
        if self.files.is_on_disk(self.path) {
            let (file, length) = self.files.open_on_disk(self.path)?;
            return Ok((Box::new(file), length));
        }
        let bytes = self.files.read(self.path)?;
        let length = bytes.len() as u64;
        Ok((Box::new(io::Cursor::new(bytes)), length))
    }

    /// Returns an error about the file as a whole.
    pub fn refusal(&self, why: impl std::fmt::Display) -> Fault {
        let error = Diagnostic::new(Severity::Error, format!("cannot read {}: {why}", self.path.display()));
        Box::new(match self.named_at {
            Some(place) => error.at(place),
            None => error,
        })
    }

    /// Marks an error as one that hints could remove, so that the viewer asks for them.
    pub fn question(&self, mut error: Diagnostic, remedies: &[SuggestedFlag]) -> Fault {
        error.hint(self.purpose.advice(remedies));
        error.unsettled = (self.purpose == Purpose::Replay).then(|| self.path.to_owned());
        Box::new(error)
    }
}
