//! Counts people at a line.

use super::sighting::{Glimpse, Roll};
use crate::frame::Gauge;
use crate::geom::Segment;
use std::ops::RangeInclusive;

/// A step that ends within this many metres of the line has not yet crossed it.
const ON_THE_LINE: f64 = 1e-5;
/// The flow of the moment is the mean of so many seconds.
const RECENT: f64 = 10.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LineFigures {
    pub crossings: usize,
    /// Those of them who went from its left to its right, as seen from its start.
    pub rightwards: usize,
    /// In persons per second, and the same per metre of the line.
    pub flow: Option<f64>,
    pub specific_flow: Option<f64>,
    /// The frames that the flow is of.
    pub frames: Option<RangeInclusive<i64>>,
    /// The seconds of the first crossing and the last.
    pub first: Option<f64>,
    pub last: Option<f64>,
}

#[derive(Clone)]
pub(super) struct Counter {
    pub gauge: Gauge<Segment>,
    counted: Roll,
    /// The frame of each crossing, and whether it was rightwards.
    crossings: Vec<(i64, bool)>,
}

impl Counter {
    pub fn new(gauge: Gauge<Segment>) -> Self {
        Self { gauge, counted: Roll::default(), crossings: Vec::new() }
    }

    pub fn see(&mut self, glimpse: &Glimpse) {
        let (line, reach) = (self.gauge.place, self.gauge.place.bounds().grown(ON_THE_LINE));
        for person in &glimpse.people {
            let Some(stride) = person.stride.filter(|stride| stride.bounds().overlaps(reach)) else { continue };
            if stride.separation(line) < ON_THE_LINE
                && line.distance(stride.end) >= ON_THE_LINE
                && self.gauge.is_level_with(person.now.position.z)
                && self.counted.insert(person.now.id)
            {
                self.crossings.push((glimpse.step, line.side(stride.end) < 0.0));
            }
        }
    }

    /// N(t).
    pub fn count_by(&self, step: i64) -> usize {
        self.crossings.partition_point(|&(at, _)| at <= step)
    }

    pub fn recent_flow(&self, step: i64, time_step: f64) -> f64 {
        let steps = (RECENT / time_step).round().max(1.0);
        (self.crossings.len() - self.count_by(step - steps as i64)) as f64 / (steps * time_step)
    }

    /// Without a `window`, everyone counts, and the flow is that from the 20th to the 80th in a hundred.
    pub fn figures(&self, window: Option<RangeInclusive<i64>>, time_step: f64) -> LineFigures {
        let between = |frames: &RangeInclusive<i64>| {
            &self.crossings[self.count_by(*frames.start())..self.count_by(*frames.end().max(frames.start()))]
        };
        let counted = window.as_ref().map_or(&self.crossings[..], between);
        let numbered = |number: usize| Some(self.crossings.get(number.checked_sub(1)?)?.0);
        let steady = || Some(numbered(counted.len().div_ceil(5))?..=numbered(counted.len() * 4 / 5)?);
        let frames = window.or_else(steady).filter(|frames| frames.start() < frames.end());
        let flow = frames.as_ref().map(|it| between(it).len() as f64 / ((it.end() - it.start()) as f64 * time_step));
        let [first, last] = [counted.first(), counted.last()].map(|it| it.map(|&(step, _)| step as f64 * time_step));
        LineFigures {
            crossings: counted.len(),
            rightwards: counted.iter().filter(|&&(_, rightwards)| rightwards).count(),
            flow,
            specific_flow: flow.map(|flow| flow / self.gauge.place.length()),
            frames,
            first,
            last,
        }
    }
}
