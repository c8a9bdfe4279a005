//! Counts people at a line.

use super::LineResults;
use super::observation::{Movement, TrackPoint};
use super::passes::Passes;
use std::ops::RangeInclusive;
use throng_core::bit_set::BitSet;
use throng_core::frame::{Detector, Span};
use throng_core::geom::Segment;

/// A step that ends within this many metres of the line has not yet crossed it.
const ON_THE_LINE: f64 = 1e-5;
/// The current flow is averaged over this many seconds.
const RECENT: f64 = 10.0;
/// A step that cuts a corner, or a head that leans over a barrier, may miss its opening by this many metres.
const NEAR_AN_OPENING: f64 = 0.3;

#[derive(Clone)]
pub(super) struct Counter {
    pub detector: Detector<Segment>,
    counted: BitSet,
    /// Each entry is the frame of a person's first crossing, and whether it was rightwards.
    crossings: Vec<(i64, bool)>,
    passes: Passes,
    /// A span of the detector is marked here once somebody crosses it away from any opening.
    used: Vec<bool>,
}

impl Counter {
    pub fn new(detector: Detector<Segment>) -> Self {
        let used = vec![false; detector.spans.len()];
        Self { detector, counted: BitSet::default(), crossings: Vec::new(), passes: Passes::default(), used }
    }

    pub fn see(&mut self, track_point: &TrackPoint) {
        let line = self.detector.place;
        let reach = line.bounds().grown(ON_THE_LINE);
        let is_right = |point| (line.distance(point) >= ON_THE_LINE).then(|| line.side(point) < 0.0);
        for person in &track_point.people {
            let Some(stride) = person.stride.filter(|stride| stride.bounds().overlaps(reach)) else { continue };
            if stride.separation(line) >= ON_THE_LINE || !self.is_on_storey(person, stride) {
                continue;
            }
            let [from, to] = [stride.start, stride.end].map(is_right);
            self.passes.touch(person.now.id, track_point.step, from, to);
            let Some(rightwards) = to else { continue };
            self.note_use(stride);
            if self.counted.insert(person.now.id) {
                self.crossings.push((track_point.step, rightwards));
            }
        }
        self.passes.settle(track_point, line);
    }

    fn is_on_storey(&self, person: &Movement, stride: Segment) -> bool {
        let ends = [stride.start.extend(person.height_before), person.now.position];
        self.detector.heights.as_ref().is_none_or(|storey| storey.holds_step(ends))
    }

    /// A span that is no opening at the start, such as a shut door, counts as open once somebody crosses it.
    fn note_use(&mut self, stride: Segment) {
        let line = self.detector.place;
        let point = stride.at(stride.meets_line_at(line).unwrap_or(0.0).clamp(0.0, 1.0));
        let along = line.nearest(point).distance(line.start);
        let spans = &self.detector.spans;
        if !spans.iter().any(|span| span.is_opening && span.distance(along) < NEAR_AN_OPENING)
            && let Some(index) = spans.iter().position(|span| along <= span.to)
        {
            self.used[index] = true;
        }
    }

    fn open_width(&self) -> f64 {
        let open = self.detector.spans.iter().zip(&self.used).filter(|(span, is_used)| span.is_opening || **is_used);
        let width = open.map(|(span, _)| *span).map(Span::width).reduce(|sum, width| sum + width);
        width.unwrap_or(self.detector.place.length())
    }

    /// Returns the cumulative count N(t) of the people who have crossed by this step.
    pub fn count_by(&self, step: i64) -> usize {
        self.crossings.partition_point(|&(at, _)| at <= step)
    }

    pub fn recent_flow(&self, step: i64, time_step: f64) -> f64 {
        let steps = (RECENT / time_step).round().max(1.0);
        self.passes.count_after(step - steps as i64) as f64 / (steps * time_step)
    }

    pub fn footprint(&self) -> usize {
        size_of_val(&self.crossings[..]) + self.passes.footprint()
    }

    /// Returns the line's results. Without a `window`, everyone counts, and the flow is measured between the 20th and
    /// 80th percentiles of the passes.
    pub fn figures(&self, window: Option<RangeInclusive<i64>>, time_step: f64) -> LineResults {
        let is_within = |step: i64, frames: &RangeInclusive<i64>| *frames.start() < step && step <= *frames.end();
        let counts = |step: i64| window.as_ref().is_none_or(|frames| is_within(step, frames));
        let crossings = || self.crossings.iter().filter(|&&(step, _)| counts(step));
        let mut passes = self.passes.frames();
        passes.retain(|&step| counts(step));

        let numbered = |number: usize| passes.get(number.checked_sub(1)?).copied();
        let steady = || Some(numbered(passes.len().div_ceil(5))?..=numbered(passes.len() * 4 / 5)?);
        let frames = window.clone().or_else(steady).filter(|frames| frames.start() < frames.end());
        let flow = frames.as_ref().map(|frames| {
            let count = passes.iter().filter(|&&step| is_within(step, frames)).count();
            count as f64 / ((frames.end() - frames.start()) as f64 * time_step)
        });
        let steps = || crossings().map(|&(step, _)| step).chain(passes.iter().copied());
        let open_width = self.open_width();
        LineResults {
            crossings: crossings().count(),
            rightwards: crossings().filter(|&&(_, rightwards)| rightwards).count(),
            passes: passes.len(),
            flow,
            specific_flow: flow.map(|flow| flow / open_width),
            open_width,
            flow_frames: frames.map(|frames| [*frames.start(), *frames.end()]),
            first_crossing: steps().min().map(|step| step as f64 * time_step),
            last_crossing: steps().max().map(|step| step as f64 * time_step),
        }
    }
}
