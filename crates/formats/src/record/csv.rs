//! Writes trajectories as CSV, with one row for each agent in each frame.

use super::status::status_of;
use super::{AtomicFile, Writer};
use crate::{Status, Tracks};
use std::io::{self, Write};
use throng_core::frame::{AgentFrame, AgentId, Flight, Frame};

/// This writer holds each frame back until the next one shows who has left.
pub(super) struct CsvFile {
    file: AtomicFile,
    is_crowd: bool,
    held: Vec<u8>,
    /// These agents are unfinished in the held frame. Each has the byte offset of its status.
    underway: Vec<(AgentId, usize)>,
}

impl CsvFile {
    pub fn new(mut file: AtomicFile, is_crowd: bool) -> io::Result<Self> {
        let further = if is_crowd { "status" } else { "qw,qx,qy,qz,heading,pitch,roll,figure,length,width" };
        writeln!(file, "{},{further}", Tracks::OWN_COLUMNS)?;
        Ok(Self { file, is_crowd, held: Vec::new(), underway: Vec::new() })
    }
}

impl Writer for CsvFile {
    fn write(&mut self, frame: &Frame) -> io::Result<()> {
        let mut present = frame.agents.iter().map(|agent| agent.id).peekable();
        for (id, offset) in self.underway.drain(..) {
            while present.next_if(|&other| other < id).is_some() {}
            if present.peek() != Some(&id) {
                self.held[offset] = b'0' + Status::Leaving as u8;
            }
        }
        self.file.write_all(&self.held)?;
        self.held.clear();

        let start = format!("{},{},", frame.step, frame.time);
        for agent in &frame.agents {
            self.held.extend(start.as_bytes());
            cells(agent, &mut self.held)?;
            if self.is_crowd {
                let status = status_of(agent);
                self.held.extend([b',', b'0' + status as u8]);
                if status != Status::Finished {
                    self.underway.push((agent.id, self.held.len() - 1));
                }
            }
            self.held.push(b'\n');
        }
        Ok(())
    }

    fn close(mut self: Box<Self>) -> io::Result<AtomicFile> {
        self.file.write_all(&self.held)?;
        Ok(self.file)
    }
}

fn cells(agent: &AgentFrame, bytes: &mut Vec<u8>) -> io::Result<()> {
    write!(bytes, "{}", agent.id)?;
    let facing = libm::atan2f(agent.facing.y, agent.facing.x).into();
    for value in agent.position.to_array().into_iter().chain(agent.velocity().to_array()).chain([facing]) {
        bytes.push(b',');
        decimal(value, bytes);
    }
    write!(bytes, ",{},{}", agent.state, agent.class)?;
    if let Some(flight @ Flight { orientation: [x, y, z, w], .. }) = agent.flight {
        for value in [w, x, y, z].into_iter().chain(flight.attitude()) {
            bytes.push(b',');
            decimal(value.into(), bytes);
        }
        write!(bytes, ",{}", flight.figure.name())?;
        for size in (2.0 * agent.semi_axes).to_array() {
            bytes.push(b',');
            decimal(size.into(), bytes);
        }
    }
    Ok(())
}

/// Writes a value with four decimals. It formats integers, which is several times faster than formatting a float.
pub(super) fn decimal(value: f64, bytes: &mut Vec<u8>) {
    let scaled = (value * 1e4).round() as i64;
    let _ = write!(
        bytes,
        "{}{}.{:04}",
        if scaled < 0 { "-" } else { "" },
        scaled.unsigned_abs() / 10_000,
        scaled.unsigned_abs() % 10_000
    );
}

/// Returns a user's text as a cell that no spreadsheet takes for a formula.
pub fn text_cell(text: &str) -> String {
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    let guard = if !is_number && text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    match text.contains([',', ';', '"', '\n', '\r', '\t']) {
        true => format!("\"{guard}{}\"", text.replace('"', "\"\"")),
        false => format!("{guard}{text}"),
    }
}
