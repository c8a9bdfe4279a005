//! Reads Menge's binary trajectories. Menge often leaves the last frame unfinished, and such a frame is dropped.

use super::scan::{Facts, Sink, Unit};
use super::{Appearance, Heights, Sample};
use glam::{DVec3, Vec2};
use std::error::Error;
use std::io::Read;
use throng_core::geom::WORLD_LIMIT;
use throng_core::input::limits;

pub(super) fn begins(bytes: &[u8]) -> bool {
    matches!(bytes, [b'1' | b'2', b'.', b'0'..=b'9', 0, ..])
}

pub(super) struct Layout {
    pub count: usize,
    /// `header` and `frame_size` are sizes in bytes.
    pub header: usize,
    pub frame_size: usize,
    pub frames: u64,
    /// `y`, `state` and `angle` are indices into the values of one agent.
    y: usize,
    state: Option<usize>,
    angle: Option<usize>,
}

impl Layout {
    /// Derives the layout from the first eight bytes of a file of this `length`.
    pub fn of(start: &[u8], length: u64) -> Result<Self, String> {
        let version = String::from_utf8_lossy(&start[..3]);
        let (values, y, state, angle) = match &*version {
            "1.0" | "2.0" => (3, 1, None, Some(2)),
            "2.1" => (4, 1, Some(3), Some(2)),
            "2.2" => (8, 1, Some(3), Some(2)),
            "2.3" => (4, 1, None, None),
            "2.4" => (4, 2, None, Some(3)),
            _ => return Err(format!("there is no .scb version {version}")),
        };
        let count = start[4..].first_chunk().map_or(0, |&word| u32::from_le_bytes(word) as usize);
        if count as u64 > limits::AGENTS && length > 12 * count as u64 {
            return Err(format!("it has more people than the limit of {}", limits::AGENTS));
        }
        let header = if version == "1.0" { 8 } else { 12 + 4 * count };
        let frame_size = 4 * count * values;
        match length.saturating_sub(header as u64).checked_div(frame_size as u64) {
            Some(frames @ 1..) => Ok(Self { count, header, frame_size, frames, y, state, angle }),
            _ => Err("it ends before its first frame does".into()),
        }
    }

    /// Returns what the file says, apart from the positions.
    pub fn facts(&self, header: &[u8]) -> Facts {
        let time_step = header[8..].first_chunk().map(|&word| f32::from_le_bytes(word));
        // The step is converted through its shortest decimal form, so that 0.1 s gives exactly 10 frames a second.
        let time_step =
            time_step.filter(|&step| step > 0.0 && step < 1e9).and_then(|step| step.to_string().parse().ok());
        Facts {
            frames_per_second: time_step.map(f64::recip),
            unit: Unit::Stated(1.0),
            heights: if self.y == 2 { Heights::Elevation } else { Heights::Absent },
            has_states: self.state.is_some(),
            last_frame: Some(self.frames as i64 - 1),
            ..Facts::default()
        }
    }

    /// Returns the samples of the agents that are present in one frame.
    pub fn samples(&self, header: &[u8], bytes: &[u8], frame: i64) -> Result<Vec<Sample>, String> {
        let classes = header.get(12..).unwrap_or_default().as_chunks().0;
        let mut samples = Vec::new();
        for (agent, person) in bytes.as_chunks().0.chunks_exact(self.frame_size / 4 / self.count).zip(0..) {
            let value = |index: usize| f32::from_le_bytes(agent[index]);
            let point = DVec3::from([value(0), value(self.y), if self.y == 2 { value(1) } else { 0.0 }].map(f64::from));
            if !point.abs().cmple(DVec3::splat(WORLD_LIMIT)).all() {
                return Err(format!("frame {frame} holds a position that is no place"));
            }
            let of_vector = || Vec2::new(value(2), value(3)).try_normalize().map(Vec2::to_angle);
            let angle = self.angle.map(value).or_else(of_vector);
            let state = self.state.map_or(0.0, value);
            let class = classes.get(person as usize).copied();
            let class = class.map_or(0, u32::from_le_bytes) as u16;
            let look = Appearance::new(angle, state as u16, class);
            if state >= 0.0 {
                samples.push(Sample { frame, position: point.into(), person, look });
            }
        }
        Ok(samples)
    }
}

/// Reads a whole file of this `length`, which begins with `start`, one frame at a time.
pub(super) fn read(
    start: &[u8],
    length: u64,
    mut input: impl Read,
    sink: &mut impl Sink,
) -> Result<Facts, Box<dyn Error>> {
    let layout = Layout::of(start, length)?;
    let mut header = vec![0; layout.header];
    let mut frame = vec![0; layout.frame_size];
    input.read_exact(&mut header)?;
    for number in 0..layout.frames as i64 {
        input.read_exact(&mut frame)?;
        layout.samples(&header, &frame, number)?.into_iter().try_for_each(|sample| sink.add(sample))?;
    }
    Ok(Facts { ids: (0..layout.count).map(|id| id.to_string()).collect(), ..layout.facts(&header) })
}
