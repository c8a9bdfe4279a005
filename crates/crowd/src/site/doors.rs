//! A door is a line across a gap in the walls, or a row of gates, as the scene declares it.

use crate::nav::{Layers, StairFlight};
use glam::DVec2;
use throng_core::geom::Segment;
use throng_core::sim::Random;

pub(crate) struct Door {
    pub name: String,
    /// The line runs from one end of the door to the other.
    pub line: Segment,
    /// The barrier of a gate line is this many metres deep across the line.
    pub depth: f64,
    pub openings: Vec<Segment>,
    pub layer: u8,
    /// The dynamic set with this index is there while the door is shut.
    pub leaves: usize,
    pub is_gate_line: bool,
    /// Each opening lets through at most this many persons per second.
    pub flow_limit: Option<f64>,
    pub service: Option<Random>,
    pub open_at: Option<f64>,
    pub close_at: Option<f64>,
    pub close_after: Option<u32>,
    /// Everyone is told this many seconds after the door has shut.
    pub announce_after: Option<f64>,
    /// People may pass only to the left of the line if this is true, and only to the right if it is false.
    pub only_leftwards: Option<bool>,
    pub exit: Option<Exit>,
    /// The scene declares the door here.
    pub span: throng_core::input::Span,
}

/// Whoever passes an exit outwards has left the scene.
#[derive(Clone, Copy)]
pub(crate) struct Exit {
    /// This is the exit's place among the exits.
    pub index: u32,
    /// This says on which side of the door's line the outside lies. Loading finds it if the file does not say.
    pub is_outside_left: Option<bool>,
}

/// Returns the part of a door's line that stands on a flight, ends included, with that flight.
pub(crate) fn on_flight(line: Segment, layer: u8, layers: &Layers) -> Option<(Segment, &StairFlight)> {
    layers.flights_of(layer).find_map(|flight| {
        // A door that only runs along a rail, or ends at one, is not on the flight.
        flight.clip(line, DVec2::new(0.05, -0.05)).filter(|part| part.length() > 0.05)?;
        Some((flight.clip(line, DVec2::new(0.05, 0.0))?, flight))
    })
}
