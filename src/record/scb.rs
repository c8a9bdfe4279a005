//! Menge's binary trajectories, in little-endian order.

use super::{AtomicFile, Rows, Writer};
use crate::frame::{AgentFrame, Frame};
use crate::sim::About;
use glam::{Vec2, Vec3};
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

/// The versions are alternatives: each holds different values.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum ScbVersion {
    /// x, y and angle, with a short header
    #[value(name = "1.0")]
    Bare,
    /// x, y and angle
    #[value(name = "2.0")]
    Pose,
    /// x, y, angle and state
    #[default]
    #[value(name = "2.1")]
    State,
    /// x, y, angle, state, preferred velocity and velocity
    #[value(name = "2.2")]
    Velocities,
    /// x, y and the facing as a vector
    #[value(name = "2.3")]
    Facing,
    /// x, elevation, y and angle
    #[value(name = "2.4")]
    Elevation,
}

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

    fn record(self, agent: &AgentFrame, state: f32, bytes: &mut Vec<u8>) {
        let ([x, y, z], angle) = (agent.position.as_vec3().to_array(), libm::atan2f(agent.facing.y, agent.facing.x));
        let values: &[f32] = match self {
            Self::Bare | Self::Pose => &[x, y, angle],
            Self::State => &[x, y, angle, state],
            Self::Velocities => {
                &[x, y, angle, state, agent.preferred.x, agent.preferred.y, agent.velocity.x, agent.velocity.y]
            }
            Self::Facing => &[x, y, agent.facing.x, agent.facing.y],
            Self::Elevation => &[x, z, y, angle],
        };
        values.iter().for_each(|value| bytes.extend_from_slice(&value.to_le_bytes()));
    }

    fn absent(self, agent: &AgentFrame, bytes: &mut Vec<u8>) {
        self.record(&AgentFrame { velocity: Vec3::ZERO, preferred: Vec2::ZERO, ..*agent }, -1.0, bytes);
    }
}

pub(super) fn writer(file: AtomicFile, version: ScbVersion, about: &About) -> io::Result<Box<dyn Writer>> {
    let (time_step, mut is_first) = (about.time_step, true);
    if about.has_turnover {
        // Beside the file, since the folder for temporary files is often small.
        let spool = BufWriter::new(tempfile::tempfile_in(file.draft_path().parent().unwrap_or(".".as_ref()))?);
        let (classes, first, bytes) = Default::default();
        return Ok(Box::new(Spool { file, spool, version, time_step, frames: 0, classes, first, bytes }));
    }
    Rows::boxed(file, "", move |frame, bytes| {
        if std::mem::take(&mut is_first) {
            version.header(frame.agents.iter().map(|agent| agent.class), time_step, bytes);
        }
        frame.agents.iter().for_each(|agent| version.record(agent, agent.state as f32, bytes));
    })
}

/// Every frame must list everyone, so with people coming and going the file is put together at the end.
struct Spool {
    file: AtomicFile,
    /// For each frame a count, and then for each agent its id, its record, and its record should it be absent next.
    spool: BufWriter<File>,
    version: ScbVersion,
    time_step: f64,
    frames: u64,
    /// By id, and their records before they enter.
    classes: Vec<u32>,
    first: Vec<u8>,
    bytes: Vec<u8>,
}

impl Writer for Spool {
    fn write(&mut self, frame: &Frame) -> io::Result<()> {
        self.bytes.clear();
        self.bytes.extend((frame.agents.len() as u32).to_le_bytes());
        for agent in &frame.agents {
            // One that came and went between two frames was never seen, and borrows the place of the next.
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
        let (size, mut spool) = (records.len() / classes.len().max(1), BufReader::new(spool.into_inner()?));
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
