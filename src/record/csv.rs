//! One row for each agent in each frame.

use crate::frame::{Flight, Frame};
use crate::input::Tracks;
use std::io::Write;

pub(super) fn header(is_oriented: bool) -> String {
    let orientation = if is_oriented { ",qw,qx,qy,qz,heading,pitch,roll" } else { "" };
    format!("{}{orientation}\n", Tracks::OWN_COLUMNS)
}

pub(super) fn frame(frame: &Frame, bytes: &mut Vec<u8>) {
    let start = format!("{},{},", frame.step, frame.time);
    for agent in &frame.agents {
        // Writing to memory cannot fail.
        let _ = write!(bytes, "{start}{}", agent.id);
        let facing = libm::atan2f(agent.facing.y, agent.facing.x).into();
        for value in agent.position.to_array().into_iter().chain(agent.velocity().to_array()).chain([facing]) {
            bytes.push(b',');
            decimal(value, bytes);
        }
        let _ = write!(bytes, ",{},{}", agent.state, agent.class);
        if let Some(flight @ Flight { orientation: [x, y, z, w], .. }) = agent.flight {
            for value in [w, x, y, z].into_iter().chain(flight.attitude()) {
                bytes.push(b',');
                decimal(value.into(), bytes);
            }
        }
        bytes.push(b'\n');
    }
}

/// Four decimals, by way of whole numbers, which print several times faster.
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

/// A user's words, as a cell that no spreadsheet takes for a formula.
pub(crate) fn text_cell(text: &str) -> String {
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    let guard = if !is_number && text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    match text.contains([',', ';', '"', '\n', '\r', '\t']) {
        true => format!("\"{guard}{}\"", text.replace('"', "\"\"")),
        false => format!("{guard}{text}"),
    }
}
