//! Follows a crowd frame by frame, at all its detectors.

use super::area::AreaMonitor;
use super::departures::Departures;
use super::journey::Journeys;
use super::line::Counter;
use super::observation::{Observation, Tracker};
use super::voronoi::Ground;
use super::{Journey, MeasurementResults, Trace};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;
use throng_core::frame::{AgentFrame, Detectors, Frame};
use throng_core::geom::Region;
use throng_core::sim::Simulation;

/// These measurements have become known with one frame.
#[derive(Debug, Default)]
pub struct FrameMeasurements {
    /// The rows have the layout of a [`Trace`].
    pub rows: Vec<Vec<f64>>,
    pub journeys: Vec<Journey>,
    /// Each journey of a simulated crowd has the names of its first layer, its exit, its population and its party.
    pub labels: Vec<[String; 4]>,
}

#[derive(Clone)]
pub struct Survey {
    /// `time_step` is the seconds per frame number, and frame numbers rise by `stride` from one frame to the next.
    time_step: f64,
    stride: i64,
    tracker: Tracker,
    /// These are the first and the last frame with anybody in it, since a trajectory file knows no other frames.
    pub(super) span: Option<[i64; 2]>,
    lines: Vec<Counter>,
    areas: Vec<AreaMonitor>,
    /// Each ground is shared by the areas whose indices it lists.
    grounds: Arc<[(Ground, Vec<usize>)]>,
    departures: Option<Departures>,
    pub(super) journeys: Journeys,
    pub trace: Trace,
}

/// Returns the frames from `first` to `last` that lie in a window of seconds.
fn frames_in(window: Option<[f64; 2]>, [first, last]: [i64; 2], time_step: f64) -> RangeInclusive<i64> {
    let [start, end] = window.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]).map(|time| time / time_step);
    ((start - 1e-4).ceil() as i64).max(first)..=((end + 1e-4).floor() as i64).min(last)
}

impl Survey {
    pub(super) fn new(detectors: &Detectors, walkable: impl Fn(u8) -> Region, time_step: f64, stride: i64) -> Self {
        let seconds_per_frame = time_step * stride as f64;
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for (index, area) in detectors.areas.iter().enumerate() {
            let shares_cells = |group: &&mut Vec<usize>| {
                let other = &detectors.areas[group[0]];
                (other.layer, other.place.cutoff) == (area.layer, area.place.cutoff) && other.heights == area.heights
            };
            match groups.iter_mut().find(shares_cells) {
                Some(group) => group.push(index),
                None => groups.push(vec![index]),
            }
        }
        let mut floors = BTreeMap::new();
        let ground = |group: Vec<usize>| {
            let layer = detectors.areas[group[0]].layer;
            let zones: Vec<_> = group.iter().map(|&index| &detectors.areas[index].place).collect();
            (Ground::new(&zones, floors.entry(layer).or_insert_with(|| walkable(layer))), group)
        };
        Self {
            time_step,
            stride,
            tracker: Tracker::new(seconds_per_frame),
            span: None,
            areas: detectors.areas.iter().map(|it| AreaMonitor::new(it.clone(), seconds_per_frame)).collect(),
            grounds: groups.into_iter().map(ground).collect(),
            departures: None,
            lines: detectors.lines.iter().cloned().map(Counter::new).collect(),
            journeys: Journeys::default(),
            trace: Trace::new(detectors),
        }
    }

    /// Creates a survey of a simulation. The survey has yet to see the first frame.
    pub fn of(simulation: &dyn Simulation) -> Self {
        let info = simulation.info();
        let mut survey = Self::new(&info.detectors, |layer| simulation.walkable(layer), info.time_step, 1);
        survey.journeys.knows_premovement = !info.is_recording;
        survey.departures = Departures::of(info);
        survey
    }

    /// Creates a survey only if the scene declares detectors, or if people enter and leave it.
    /// Other scenes are spared the work.
    pub fn if_wanted(simulation: &dyn Simulation) -> Option<Self> {
        let info = simulation.info();
        ((info.has_turnover && info.is_crowd()) || !info.detectors.is_empty()).then(|| Self::of(simulation))
    }

    pub fn see(&mut self, frame: &Frame) -> FrameMeasurements {
        let observation = |agent: &AgentFrame| Observation {
            id: agent.id.0,
            position: agent.position,
            speed: agent.velocity.length().into(),
            finished: agent.finished,
            premoving: agent.premoving,
            goes_on: false,
        };
        self.departures.iter_mut().for_each(|departures| departures.see(frame));
        let notes = self.sight(frame.step as i64, frame.agents.iter().map(observation));
        self.labelled(notes)
    }

    fn labelled(&self, notes: FrameMeasurements) -> FrameMeasurements {
        let labels =
            self.departures.iter().flat_map(|known| notes.journeys.iter().map(|it| known.labels(it.id))).collect();
        FrameMeasurements { labels, ..notes }
    }

    pub(super) fn sight(&mut self, step: i64, observations: impl Iterator<Item = Observation>) -> FrameMeasurements {
        self.tracker.see(step, step as f64 * self.time_step, observations);
        self.catch_up(false)
    }

    /// Notes that someone who will be missing from the next frame has not finished.
    pub fn withdraw(&mut self, id: u32) {
        self.journeys.withdrawn.insert(id);
    }

    /// Processes the remaining frames. The journeys that it returns include those that never ended.
    pub fn finish(&mut self) -> FrameMeasurements {
        let mut notes = self.catch_up(true);
        notes.journeys.extend(self.journeys.missing());
        self.labelled(notes)
    }

    fn catch_up(&mut self, end: bool) -> FrameMeasurements {
        let mut notes = FrameMeasurements::default();
        while let Some(track_point) = self.tracker.take(end) {
            let step = track_point.step;
            if !track_point.people.is_empty() {
                let [first, last] = self.span.unwrap_or([step; 2]);
                self.span = Some([first.min(step), last.max(step)]);
            }
            self.journeys.see(track_point, self.time_step * self.stride as f64, &mut notes.journeys);
            let mut row = vec![track_point.time, self.journeys.unfinished().count() as f64];
            for line in &mut self.lines {
                line.see(track_point);
                row.extend([line.count_by(step) as f64, line.recent_flow(step, self.time_step)]);
            }
            let mut readings = vec![[f64::NAN; 3]; self.areas.len()];
            for (ground, group) in self.grounds.iter() {
                let detector = &self.areas[group[0]].detector;
                let level =
                    track_point.people.iter().enumerate().filter(|(_, it)| detector.is_level_with(it.now.position));
                let places: Vec<_> = level.map(|(index, person)| (index, person.now.position.truncate())).collect();
                for (&index, claims) in group.iter().zip(ground.claims(&places)) {
                    let area = &mut self.areas[index];
                    let counts = !frames_in(area.detector.window, [step; 2], self.time_step).is_empty();
                    let reading = area.see(track_point, &places, &claims, counts);
                    readings[index] = [reading.density, reading.voronoi_density, reading.speed.unwrap_or(f64::NAN)];
                }
            }
            row.extend(readings.as_flattened());
            self.trace.add(&row);
            notes.rows.push(row);
        }
        notes
    }

    /// Estimates the bytes that a copy takes.
    pub fn footprint(&self) -> usize {
        let detectors = self.lines.iter().map(Counter::footprint).chain(self.areas.iter().map(AreaMonitor::footprint));
        self.tracker.footprint()
            + self.trace.footprint()
            + size_of_val(&self.journeys.open[..])
            + self.departures.as_ref().map_or(0, |it| size_of_val(&it.people[..]))
            + detectors.sum::<usize>()
    }

    /// Works like [`Self::findings`], but also counts people who have yet to enter, or were withdrawn, as missing.
    pub fn findings_of(&self, simulation: &dyn Simulation) -> MeasurementResults {
        let agent_counts = simulation.agent_counts();
        let mut findings = self.findings();
        let absent = agent_counts.expected() - agent_counts.agents + agent_counts.withdrawn;
        findings.travel_time.missing += absent;
        findings.waiting_time.missing += absent;
        findings
    }

    /// Returns the results of the frames processed so far.
    pub fn findings(&self) -> MeasurementResults {
        let span @ [first, _] = self.span.unwrap_or([0, -1]);
        let frames = |window| frames_in(window, span, self.time_step);
        let line = |it: &Counter| {
            (it.detector.name.clone(), it.figures(it.detector.window.map(Some).map(frames), self.time_step))
        };
        let area = |it: &AreaMonitor| {
            let frames = frames(it.detector.window);
            let up_to = |step: i64| step.saturating_sub(first).div_euclid(self.stride);
            let count = up_to(*frames.end()).saturating_sub(up_to(frames.start() - 1)).max(0) as u64;
            (it.detector.name.clone(), it.figures(*frames.start() as f64 * self.time_step, count))
        };
        let missing = self.journeys.missing().count();
        MeasurementResults {
            travel_time: self.journeys.travel.statistics(missing),
            waiting_time: self.journeys.waiting.statistics(missing),
            lines: self.lines.iter().map(line).collect(),
            areas: self.areas.iter().map(area).collect(),
            exits: self.departures.as_ref().map(Departures::by_exit).unwrap_or_default(),
        }
    }
}
