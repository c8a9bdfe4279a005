//! This module finds the places where people pass in turn: the openings of doors and gates, and the ends of flights.

use super::{Door, Site, capacity, on_flight};
use crate::nav::{StairFlight, Walls};
use throng_core::geom::Segment;
use throng_core::sim::{Flows, Random};

/// A wall within this many metres of a door's line narrows the door, since no body fits between the two.
const JAMB_DEPTH: f64 = 0.15;
/// A gap narrower than this many metres is taken for a drawing error, and is not an opening.
const NARROWEST: f64 = 0.25;

pub(crate) struct Opening {
    /// The span runs between the opening's jambs.
    pub span: Segment,
    /// An agent that crosses this line has passed the opening.
    /// It is the span, extended over the adjoining parts of the door's line that walls cover.
    line: Segment,
    layer: u8,
    /// If the opening stands on a flight, this holds the flight's other layer and the part of the line on the flight.
    shared: Option<(u8, Segment)>,
    /// At least this many seconds pass between one person and the next.
    pub headway: f64,
    pub service: Option<Random>,
    /// This is the index of the opening's door, or `None` at the end of a flight.
    pub door: Option<usize>,
    /// A one-way door lets people pass only to the left of its span if this is true, and only to the right if false.
    pub only_leftwards: Option<bool>,
}

impl Opening {
    /// Returns the line that an agent on this layer crosses when it passes the opening.
    pub fn line_on(&self, layer: u8) -> Option<Segment> {
        let shared = self.shared.filter(|&(other, _)| other == layer).map(|(_, line)| line);
        if layer == self.layer { Some(self.line) } else { shared }
    }

    /// Returns the one or two layers from which the opening can be passed.
    pub fn layers(&self) -> impl Iterator<Item = u8> {
        [self.layer].into_iter().chain(self.shared.map(|(other, _)| other))
    }

    /// If a step on this layer passes the opening, returns whether it leads to the left of the span.
    pub fn crossing(&self, layer: u8, step: Segment) -> Option<bool> {
        self.line_on(layer)?.passed_by(step)
    }

    pub fn forbids(&self, leftwards: bool) -> bool {
        self.only_leftwards == Some(!leftwards)
    }

    /// Estimates the seconds by which each person in the opening's queue delays those behind.
    pub fn period(&self) -> f64 {
        const STEPPING_UP: f64 = 1.0;
        self.service.map_or(0.0, |service| service.law.mean() + STEPPING_UP).max(self.headway)
    }
}

impl Site {
    /// Returns the doors by which people leave, in the order of their indices.
    pub fn exits(&self) -> impl Iterator<Item = &Door> {
        self.doors.iter().filter(|door| door.exit.is_some())
    }

    /// Finds the openings of all doors and flights. The outlines' windings must already be settled.
    pub(crate) fn find_openings(&mut self, flows: Flows) {
        let mut openings: Vec<Opening> = self.layers.flights.iter().flat_map(ends_of).collect();
        if !self.doors.is_empty() {
            let walls = self.walls();
            openings.extend((0..self.doors.len()).flat_map(|door| self.openings_of(door, flows, &walls)));
        }
        self.openings = openings;
    }

    fn openings_of(&self, index: usize, flows: Flows, walls: &Walls) -> Vec<Opening> {
        let door = &self.doors[index];
        let opening = |span: Segment, line: Segment, design: f64| Opening {
            span,
            line,
            layer: door.layer,
            shared: on_flight(line, door.layer, &self.layers)
                .and_then(|(part, flight)| Some((flight.other_layer(door.layer)?, part))),
            headway: door.flow_limit.or((flows == Flows::Design).then_some(design)).map_or(0.0, f64::recip),
            service: door.service,
            door: Some(index),
            only_leftwards: door.only_leftwards,
        };
        if door.is_gate_line {
            return door.openings.iter().map(|&span| opening(span, span, capacity::GATE)).collect();
        }
        let gaps = self.clear_gaps(door, walls);
        let part = |[from, to]: [f64; 2]| Segment::new(door.line.at(from), door.line.at(to));
        let design = |gap: &[f64; 2]| capacity::door(part(*gap).length());
        if door.flow_limit.is_some() || door.service.is_some() {
            return vec![opening(
                part([gaps[0][0], gaps[gaps.len() - 1][1]]),
                door.line,
                gaps.iter().map(design).sum(),
            )];
        }
        let borders = gaps.array_windows().map(|[first, second]| first[1].midpoint(second[0]));
        let borders: Vec<f64> = [0.0].into_iter().chain(borders).chain([1.0]).collect();
        gaps.iter()
            .zip(borders.array_windows())
            .map(|(gap, &line)| opening(part(*gap), part(line), design(gap)))
            .collect()
    }

    /// Returns the parts of a door's line that walls leave open, as fractions of the line. There is at least one.
    fn clear_gaps(&self, door: &Door, walls: &Walls) -> Vec<[f64; 2]> {
        let line = door.line;
        let layer = on_flight(line, door.layer, &self.layers).map_or(door.layer, |(part, flight)| {
            let [from_start, from_end] = [flight.run.start, flight.run.end].map(|end| end.distance(part.at(0.5)));
            flight.layers[usize::from(from_end < from_start)]
        });
        let mut covered = vec![[1.0, 1.0]];
        walls.in_area_on(Some(layer), line.bounds().grown(JAMB_DEPTH), |index| {
            let wall = walls.get(index);
            if let Some(part) = wall.segment.clipped_to_strip(line, 0.0, JAMB_DEPTH).filter(|_| wall.layer == layer) {
                let [a, b] = [part.start, part.end].map(|end| line.nearest(end).distance(line.start) / line.length());
                covered.push([a.min(b), a.max(b)]);
            }
        });
        covered.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let mut gaps = Vec::new();
        let mut reached = 0.0f64;
        for [from, to] in covered {
            if (from - reached) * line.length() >= NARROWEST {
                gaps.push([reached, from]);
            }
            reached = reached.max(to);
        }
        if gaps.len() > 1 {
            gaps.retain(|&[from, to]| {
                let middle = line.at(from.midpoint(to));
                !self.outlines.iter().any(|it| it.layer == layer && it.encloses(middle) && it.is_solid())
            });
        }
        if gaps.is_empty() { vec![[0.0, 1.0]] } else { gaps }
    }
}

/// Returns the openings that limit a flight's flow. Stairs have one at each end, or else a queue on them would leave
/// too fast. An escalator has one only at its entrance, because nobody can wait to get off.
fn ends_of(flight: &StairFlight) -> impl Iterator<Item = Opening> {
    let end_count = if flight.belt.is_some() { 1 } else { 2 };
    (0..end_count).filter_map(|end| {
        let span = flight.across(end as f64);
        let headway = flight.capacity?.recip();
        Some(Opening {
            span,
            line: span,
            layer: flight.layers[end],
            shared: None,
            headway,
            service: None,
            door: None,
            only_leftwards: None,
        })
    })
}
