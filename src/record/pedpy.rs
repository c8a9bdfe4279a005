//! The text that PedPy reads: trajectories, and a walkable area.

use super::csv::decimal;
use crate::frame::Frame;
use crate::geom::Region;
use glam::DVec2;
use std::io::Write;

pub(super) fn frames_per_second(time_step: f64) -> f64 {
    (1e9 / time_step).round() / 1e9
}

/// PedPy takes stray words here for units, so it holds nothing else.
pub(super) fn header(time_step: f64) -> String {
    format!("# framerate: {} fps\n# id frame x/m y/m z/m\n", frames_per_second(time_step))
}

pub(super) fn frame(frame: &Frame, layer: u8, bytes: &mut Vec<u8>) {
    for agent in frame.agents.iter().filter(|agent| agent.layer == layer) {
        // Writing to memory cannot fail.
        let _ = write!(bytes, "{} {}", agent.id, frame.step);
        for value in agent.position.to_array() {
            bytes.push(b' ');
            decimal(value, bytes);
        }
        bytes.push(b'\n');
    }
}

/// The first piece alone, as PedPy refuses an area that is not connected.
pub(super) fn wkt(region: &Region) -> String {
    let ring = |corners: &Vec<DVec2>| {
        let corners: Vec<String> =
            corners.iter().chain(corners.first()).map(|at| format!("{:.3} {:.3}", at.x, at.y)).collect();
        format!("({})", corners.join(", "))
    };
    match region.pieces.first() {
        Some(rings) => format!("POLYGON ({})", rings.iter().map(ring).collect::<Vec<_>>().join(", ")),
        None => "POLYGON EMPTY".into(),
    }
}
