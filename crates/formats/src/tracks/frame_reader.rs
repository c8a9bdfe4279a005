//! Reads a recording of any size, one frame at a time.

use super::plausibility::Probe;
use super::scan::{Facts, Scan, Sink};
use super::spool::{Spool, read_at, sort_by_person};
use super::{Body, Heights, Hints, LayerPart, Purpose, Sample, scb};
use std::error::Error;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Mutex;
use throng_core::geom::{Bounds, Region, common_divisor};
use throng_core::input::{Files, Report, limits};

/// Samples are sorted in batches of this many bytes. A fuzzer's small files should have several too.
const BATCH_BYTES: usize = if cfg!(any(test, fuzzing)) { 1 << 10 } else { 64 << 20 };
/// An `.scb` file is not read through.
/// Its extent is sampled from about this many frames, of about this many bytes in all.
const GLANCES: (u64, u64) = (200, 256 << 20);
/// Ids are used as they are only below this limit, since larger ones would make tables by id too large.
const LARGEST_ID: u32 = 1 << 27;

enum Store {
    /// An `.scb` file is read in place, with its layout and the bytes of its header.
    Scb(Mutex<File>, scb::Layout, Vec<u8>),
    /// Other files are sorted into a spool, which comes with each person's numeric id.
    Sorted(Spool, Vec<u32>),
}

/// The extent summarises all the samples, in the file's own unit.
#[derive(Default)]
pub struct Extent {
    /// These are the first frame and the last.
    pub frames: Option<[i64; 2]>,
    /// Frame numbers rise by this stride, since a file may keep only every n-th frame.
    pub stride: i64,
    pub bounds: Bounds,
    /// These are the minimum z, the maximum z, and the sum of all z.
    pub heights: [f64; 3],
    /// This many samples have a z near 0, or none.
    pub level: u64,
    pub samples: u64,
    pub states: usize,
}

impl Extent {
    fn add(&mut self, &Sample { frame, position: [x, y, z], look, .. }: &Sample) {
        let [first, last] = self.frames.unwrap_or([frame; 2]);
        let [low, high, sum] = if self.samples == 0 { [z, z, 0.0] } else { self.heights };
        self.frames = Some([first.min(frame), last.max(frame)]);
        self.stride = common_divisor(self.stride, (frame - first).abs());
        self.bounds = self.bounds.union(Bounds::at([x, y].into()));
        self.level += u64::from(z.abs() < 0.05);
        self.heights = [low.min(z), high.max(z), sum + z];
        self.samples += 1;
        self.states = self.states.max(usize::from(look.state) + 1);
    }
}

pub struct TrajectoryReader {
    store: Store,
    pub extent: Extent,
    pub people: usize,
    /// These are the file's ids, indexed by the number that stands for each.
    /// The list is empty if they are plain numbers.
    pub ids: Vec<String>,
    /// Each body comes with the number that stands for its id, in order. There are none in a file of people.
    pub bodies: Vec<(u32, Body)>,
    pub heights: Heights,
    pub layer: Option<LayerPart>,
    pub walkable: Option<Region>,
    pub frames_per_second: f64,
    pub metres_per_unit: f64,
}

/// This sink gathers the samples of a file that cannot be read by frame as it is.
struct SampleCollector {
    spool: Spool,
    extent: Extent,
}

impl SampleCollector {
    fn new() -> Self {
        Self { spool: Spool::new(Some(BATCH_BYTES)), extent: Extent::default() }
    }
}

impl Sink for SampleCollector {
    fn holds_all(&self) -> bool {
        false
    }

    fn add(&mut self, sample: Sample) -> io::Result<()> {
        self.extent.add(&sample);
        self.spool.push(sample)
    }

    fn clear(&mut self) {
        *self = Self::new();
    }
}

/// Returns the number that stands for each id, and the ids in the order of those numbers unless they are plain numbers
/// themselves.
fn numbered(ids: Vec<String>) -> (Vec<u32>, Vec<String>) {
    let plain = |id: &String| id.parse().ok().filter(|&number: &u32| number < LARGEST_ID && number.to_string() == *id);
    if let Some(numbers) = ids.iter().map(plain).collect() {
        return (numbers, Vec::new());
    }
    let count = ids.len();
    super::ranked(ids.into_iter().zip(0..).collect(), count)
}

impl TrajectoryReader {
    /// Opens a recording, telling its format by its content.
    pub fn open(files: &Files, path: &Path, hints: &Hints, report: &mut Report) -> Option<Self> {
        let scan = Scan { files, path, named_at: None, hints, purpose: Purpose::Replay };
        let (start, _) = scan.start(report)?;
        let (mut frame_reader, scale) = if scb::begins(&start) {
            let (frame_reader, facts) =
                Self::of_scb(files, path, &start).map_err(|why| report.push(*scan.refusal(why))).ok()?;
            (frame_reader, scan.settle(&facts, &Probe::default(), report).map_err(|fault| report.push(*fault)).ok()?)
        } else {
            let mut all = SampleCollector::new();
            let (mut facts, scale) = scan.run(&mut all, report)?;
            let (numbers, ids) = numbered(std::mem::take(&mut facts.ids));
            let people = numbers.len();
            let mut bodies: Vec<_> = numbers.iter().copied().zip(facts.bodies.drain(..)).collect();
            bodies.sort_unstable_by_key(|&(number, _)| number);
            all.spool.sort();
            (
                Self {
                    ids,
                    bodies,
                    extent: all.extent,
                    ..Self::new(Store::Sorted(all.spool, numbers), people, &facts)
                },
                scale,
            )
        };
        frame_reader.frames_per_second = scale.frames_per_second?;
        frame_reader.metres_per_unit = scale.metres_per_unit;
        frame_reader.extent.stride = frame_reader.extent.stride.max(1);
        let fault = match frame_reader.extent.frames.map(|[first, last]| (last - first) / frame_reader.extent.stride) {
            None => "it holds no positions".into(),
            Some(frames) if frames as u64 > limits::FRAMES => {
                format!("it spans more frames than the limit of {}", limits::FRAMES)
            }
            Some(_) => return Some(frame_reader),
        };
        report.push(*scan.refusal(fault));
        None
    }

    fn new(store: Store, people: usize, facts: &Facts) -> Self {
        Self {
            store,
            extent: Extent::default(),
            people,
            ids: Vec::new(),
            bodies: Vec::new(),
            heights: facts.heights,
            layer: facts.layer.clone(),
            walkable: facts.walkable.clone(),
            frames_per_second: 1.0,
            metres_per_unit: 1.0,
        }
    }

    fn of_scb(files: &Files, path: &Path, start: &[u8]) -> Result<(Self, Facts), Box<dyn Error>> {
        let (file, length) = files.open_on_disk(path)?;
        let file = Mutex::new(file);
        let layout = scb::Layout::of(start, length)?;
        let mut header = vec![0; layout.header];
        read_at(&file, 0, &mut header)?;
        let facts = layout.facts(&header);
        let last = layout.frames - 1;
        let glances = (GLANCES.1 / layout.frame_size as u64).min(GLANCES.0).min(last).max(1);
        let people = layout.count;
        let mut frame_reader = Self::new(Store::Scb(file, layout, header), people, &facts);
        for glance in 0..=glances {
            frame_reader
                .read((last * glance / glances) as i64)?
                .iter()
                .for_each(|sample| frame_reader.extent.add(sample));
        }
        frame_reader.extent.frames = frame_reader.extent.frames.map(|_| [0, last as i64]);
        frame_reader.extent.stride = 1;
        Ok((frame_reader, facts))
    }

    /// Returns the body of the agent with this number, unless it is a person.
    pub fn body(&self, number: u32) -> Option<Body> {
        Some(self.bodies[self.bodies.binary_search_by_key(&number, |&(number, _)| number).ok()?].1)
    }

    /// Returns the samples of one frame in order of id. Each sample's `person` then holds that id.
    pub fn read(&self, frame: i64) -> Result<Vec<Sample>, Box<dyn Error>> {
        match &self.store {
            Store::Scb(_, layout, _) if !(0..layout.frames as i64).contains(&frame) => Ok(Vec::new()),
            Store::Scb(file, layout, header) => {
                let mut bytes = vec![0; layout.frame_size];
                read_at(file, layout.header as u64 + frame as u64 * layout.frame_size as u64, &mut bytes)?;
                Ok(layout.samples(header, &bytes, frame)?)
            }
            Store::Sorted(spool, ids) => {
                let mut samples = spool.read(frame)?;
                samples.iter_mut().for_each(|sample| sample.person = ids[sample.person as usize]);
                sort_by_person(&mut samples)
                    .map_err(|sample| format!("person {} is in two places in frame {frame}", sample.person))?;
                Ok(samples)
            }
        }
    }
}
