//! Writes Menge's binary trajectories, in little-endian order.

use super::background_task::BackgroundTask;
use super::{AtomicFile, Writer};
use glam::{Vec2, Vec3};
use rayon::prelude::*;
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use throng_core::frame::{AgentFrame, Frame, PoseBlock, Poses};
use throng_core::spatial::lanes::{Level, dispatch};

/// The versions of `.scb` are alternatives, each of which holds different values.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
    strum::EnumMessage,
)]
#[strum(serialize_all = "lowercase")]
pub enum ScbVersion {
    /// x, y and angle, with a short header
    #[strum(serialize = "1.0")]
    Bare,
    /// x, y and angle
    #[strum(serialize = "2.0")]
    Pose,
    /// x, y, angle and state
    #[default]
    #[strum(serialize = "2.1")]
    State,
    /// x, y, angle, state, preferred velocity and velocity
    #[strum(serialize = "2.2")]
    Velocities,
    /// x, y and the facing as a vector
    #[strum(serialize = "2.3")]
    Facing,
    /// x, elevation, y and angle
    #[strum(serialize = "2.4")]
    Elevation,
}

throng_core::choices!(impl ScbVersion);

impl ScbVersion {
    pub const NAMES: &[&str] = &["1.0", "2.0", "2.1", "2.2", "2.3", "2.4"];

    fn header(self, classes: impl ExactSizeIterator<Item = u32>, time_step: f64, bytes: &mut Vec<u8>) {
        bytes.extend(Self::NAMES[self as usize].bytes().chain([0]));
        bytes.extend((classes.len() as u32).to_le_bytes());
        if self != Self::Bare {
            bytes.extend((time_step as f32).to_le_bytes());
            bytes.extend(classes.flat_map(u32::to_le_bytes));
        }
    }

    /// Returns how many values a record has.
    fn width(self) -> usize {
        match self {
            Self::Bare | Self::Pose => 3,
            Self::State | Self::Facing | Self::Elevation => 4,
            Self::Velocities => 8,
        }
    }

    /// Returns the first four values of a record. A version with only three ignores the last.
    #[inline(always)]
    fn values(self, Vec3 { x, y, z }: Vec3, facing: Vec2, angle: f32, state: f32) -> [f32; 4] {
        match self {
            Self::Bare | Self::Pose | Self::State | Self::Velocities => [x, y, angle, state],
            Self::Facing => [x, y, facing.x, facing.y],
            Self::Elevation => [x, z, y, angle],
        }
    }

    fn record(self, agent: &AgentFrame, state: f32, bytes: &mut Vec<u8>) {
        let first = self.values(agent.position.as_vec3(), agent.facing, angle_of(agent.facing), state);
        let values = [first, [agent.preferred.x, agent.preferred.y, agent.velocity.x, agent.velocity.y]];
        values.as_flattened()[..self.width()].iter().for_each(|value| bytes.extend_from_slice(&value.to_le_bytes()));
    }

    /// Fills `records` with the first four values of each agent from slot `first` on, for at most one block.
    #[inline(always)]
    fn values_of_block(self, source: &dyn Poses, first: usize, records: &mut [[f32; 4]]) {
        let mut block = PoseBlock::EMPTY;
        let mut angles = [0.0; PoseBlock::LEN];
        source.write_poses(first, self == Self::Elevation, &mut block);
        let PoseBlock { position: [x, y, z], facing, state } = &block;
        for index in 0..PoseBlock::LEN {
            angles[index] = angle_of(Vec2::new(facing[0][index], facing[1][index]));
        }
        for (record, index) in records.iter_mut().zip(0..PoseBlock::LEN) {
            let position = Vec3::new(x[index], y[index], z[index]);
            let facing = Vec2::new(facing[0][index], facing[1][index]);
            *record = self.values(position, facing, angles[index], state[index] as f32);
        }
    }

    fn absent(self, agent: &AgentFrame, bytes: &mut Vec<u8>) {
        self.record(&AgentFrame { velocity: Vec3::ZERO, preferred: Vec2::ZERO, ..*agent }, -1.0, bytes);
    }
}

/// Computes `atan2` to within the last digit or two. It has no branches, so that a loop over it is vectorised.
#[inline(always)]
fn angle_of(Vec2 { x, y }: Vec2) -> f32 {
    let is_steep = y.abs() > x.abs();
    let (low, high) = if is_steep { (x.abs(), y.abs()) } else { (y.abs(), x.abs()) };
    // The angle is reduced to within 22.5° of 0 or of 45°, where the series converges quickly.
    let is_diagonal = low > (SQRT_2 - 1.0) * high;
    let (above, below, base) = if is_diagonal { (low - high, low + high, FRAC_PI_4) } else { (low, high, 0.0) };
    let tangent = above / (below + f32::MIN_POSITIVE);
    let series =
        [15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0].iter().fold(0.0, |sum, n| 1.0 / n - tangent * tangent * sum);
    let angle = base + tangent * series;
    let angle = if is_steep { FRAC_PI_2 - angle } else { angle };
    (if x < 0.0 { PI - angle } else { angle }).copysign(y)
}

pub(super) fn writer(
    file: AtomicFile,
    version: ScbVersion,
    time_step: f64,
    has_turnover: bool,
) -> io::Result<Box<dyn Writer>> {
    if has_turnover {
        // The spool lies beside the output, since the folder for temporary files is often small.
        let spool = BufWriter::new(tempfile::tempfile_in(file.draft_path().parent().unwrap_or(".".as_ref()))?);
        let (classes, first, bytes) = Default::default();
        return Ok(Box::new(Spool { file, spool, version, time_step, frames: 0, classes, first, bytes }));
    }
    let (by_slot, slots, bytes) = Default::default();
    let outlet = BackgroundTask::new(Outlet { file, version, by_slot, slots, bytes });
    Ok(Box::new(Stream { outlet, version, time_step, has_header: false }))
}

/// This many records are written at once, while they are in the cache. Fewer are not worth a thread.
const PIECE: usize = 1 << 14;

/// This writer streams a run in which no agent enters or leaves.
struct Stream {
    outlet: BackgroundTask<Outlet>,
    version: ScbVersion,
    time_step: f64,
    has_header: bool,
}

/// An outlet holds the file and the frame that is being written to it.
struct Outlet {
    file: AtomicFile,
    version: ScbVersion,
    by_slot: Vec<[f32; 4]>,
    /// The slots are in order of id.
    slots: Vec<u32>,
    bytes: Vec<u8>,
}

impl Outlet {
    fn write_in_order(&mut self) -> io::Result<()> {
        self.slots.chunks(PIECE).try_for_each(|slots| {
            self.bytes.resize(4 * self.version.width() * slots.len(), 0);
            let words = self.bytes.as_chunks_mut::<4>().0;
            let records = slots.iter().map(|&slot| self.by_slot[slot as usize].map(f32::to_le_bytes));
            if self.version.width() == 4 {
                words.as_chunks_mut().0.iter_mut().zip(records).for_each(|(words, record)| *words = record);
            } else {
                let triples = words.as_chunks_mut().0.iter_mut();
                triples.zip(records).for_each(|(words, [x, y, angle, _])| *words = [x, y, angle]);
            }
            self.file.write_all(&self.bytes)
        })
    }
}

impl Stream {
    fn send(&mut self, poses: &dyn Poses) -> io::Result<()> {
        let version = self.version;
        let level = Level::new();
        let outlet = self.outlet.get()?;
        poses.slots_in_order_of_id().clone_into(&mut outlet.slots);
        outlet.by_slot.resize(outlet.slots.len(), [0.0; 4]);
        outlet.by_slot.par_chunks_mut(PoseBlock::LEN).enumerate().with_min_len(16).for_each(|(block, records)| {
            dispatch!(level, _ => version.values_of_block(poses, block * PoseBlock::LEN, records));
        });
        if outlet.slots.len() > PIECE { self.outlet.start(Outlet::write_in_order) } else { outlet.write_in_order() }
    }
}

impl Writer for Stream {
    fn write(&mut self, frame: &Frame) -> io::Result<()> {
        let Outlet { file, bytes, .. } = self.outlet.get()?;
        bytes.clear();
        if !std::mem::replace(&mut self.has_header, true) {
            self.version.header(frame.agents.iter().map(|agent| agent.class), self.time_step, bytes);
        }
        frame.agents.iter().for_each(|agent| self.version.record(agent, agent.state as f32, bytes));
        file.write_all(bytes)
    }

    fn write_poses(&mut self, poses: &dyn Poses) -> Option<io::Result<()>> {
        (self.has_header && self.version != ScbVersion::Velocities).then(|| self.send(poses))
    }

    fn close(mut self: Box<Self>) -> io::Result<AtomicFile> {
        Ok(self.outlet.take()?.file)
    }
}

/// This writer serves a run in which agents enter or leave.
/// Every frame must list everyone, so the file is put together at the end.
struct Spool {
    file: AtomicFile,
    /// For each frame, the spool holds a count.
    /// For each agent there follow its id, its record, and the record to use if it is absent next.
    spool: BufWriter<File>,
    version: ScbVersion,
    time_step: f64,
    frames: u64,
    /// `classes` holds each agent's class, and `first` its record for the frames before it enters.
    /// Both are in order of id.
    classes: Vec<u32>,
    first: Vec<u8>,
    bytes: Vec<u8>,
}

impl Writer for Spool {
    fn write(&mut self, frame: &Frame) -> io::Result<()> {
        self.bytes.clear();
        self.bytes.extend((frame.agents.len() as u32).to_le_bytes());
        for agent in &frame.agents {
            // An agent that came and went between two frames was never seen, and borrows the position of the next
            // agent.
            while self.classes.len() <= agent.id.0 as usize {
                self.classes.push(agent.class);
                self.version.absent(agent, &mut self.first);
            }
            self.bytes.extend(agent.id.0.to_le_bytes());
            self.version.record(agent, agent.state as f32, &mut self.bytes);
            self.version.absent(agent, &mut self.bytes);
        }
        self.frames += 1;
        self.spool.write_all(&self.bytes)
    }

    fn close(self: Box<Self>) -> io::Result<AtomicFile> {
        let Self { mut file, spool, version, time_step, frames, classes, first: mut records, mut bytes } = *self;
        let size = records.len() / classes.len().max(1);
        let mut spool = BufReader::new(spool.into_inner()?);
        spool.rewind()?;
        bytes.clear();
        version.header(classes.into_iter(), time_step, &mut bytes);
        file.write_all(&bytes)?;
        let number = |bytes: &[u8]| bytes.first_chunk().map_or(0, |&word| u32::from_le_bytes(word) as usize);
        for _ in 0..frames {
            let mut count = [0; 4];
            spool.read_exact(&mut count)?;
            bytes.resize(number(&count) * (4 + 2 * size), 0);
            spool.read_exact(&mut bytes)?;
            let place = |records: &mut [u8], from: usize| {
                for entry in bytes.chunks(4 + 2 * size) {
                    records[number(entry) * size..][..size].copy_from_slice(&entry[from..][..size]);
                }
            };
            place(&mut records, 4);
            file.write_all(&records)?;
            place(&mut records, 4 + size);
        }
        Ok(file)
    }
}

#[test]
fn angles_agree_with_the_library() {
    for facing in (-3600..=3600).map(|step| Vec2::from_angle(step as f32 * PI / 3600.0)).chain([Vec2::ZERO, -Vec2::X]) {
        let exact = f64::from(facing.y).atan2(facing.x.into());
        assert!((f64::from(angle_of(facing)) - exact).abs() < 4e-7, "{facing}");
    }
    assert_eq!([Vec2::X, Vec2::Y, Vec2::NEG_X].map(angle_of), [0.0, FRAC_PI_2, PI]);
}
