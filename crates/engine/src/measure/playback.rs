//! Shows recorded tracks to a survey, frame by frame.

use super::observation::Observation;
use super::{FrameMeasurements, Survey};
use glam::DVec2;
use throng_core::frame::Detectors;
use throng_core::geom::{Bounds, Region, common_divisor, polygon};
use throng_formats::{Status, Tracks};

/// Empty frames are played only in a run of fewer frames than this, so that one wrong frame number costs little time.
const MOST_FILLED: i64 = 10_000_000;
/// A position within this many metres of the walkable area counts as inside it.
const EDGE_TOLERANCE: f64 = 0.01;
const MOST_EDGE_TESTS: usize = 100_000_000;

pub struct Playback {
    /// The observations are in order of frame, and then of person.
    observations: Vec<(i64, Observation)>,
    pub time_step: f64,
    /// Frame numbers rise by this stride, since a file may keep only every n-th frame.
    stride: i64,
    /// This is the run's last frame, if the file covers every frame from 0 on.
    /// A frame with no rows then had nobody in it.
    end: Option<i64>,
    /// A file with statuses says who has yet to start moving.
    has_status: bool,
    /// These sorted ids belong to people who were also on a layer that the file does not hold.
    pub changers: Vec<u32>,
    /// For the file of one layer, these are the first and the last frame with anybody in the whole scene.
    occupied: Option<[i64; 2]>,
    /// The file lacks this fraction of the frames between each person's first and last.
    pub missing: f64,
}

impl Playback {
    /// Prepares tracks for playback. People are numbered in the order of their ids.
    pub fn new(tracks: &Tracks, metres_per_unit: f64, frames_per_second: f64) -> Self {
        let end = tracks.last_frame.filter(|last| tracks.has_status && (0..MOST_FILLED).contains(last));
        let has_changed = |id: &String| tracks.layer.as_ref().is_some_and(|layer| layer.has_changer(id));
        let changers: Vec<u32> = (0..).zip(&tracks.ids).filter(|(_, id)| has_changed(id)).map(|it| it.0).collect();
        let mut observations = Vec::new();
        for (track, id) in tracks.tracks.iter().zip(0..) {
            let looks = tracks.looks.get(id as usize);
            let is_changer = changers.binary_search(&id).is_ok();
            observations.extend(track.iter().enumerate().map(|(index, &(frame, position))| {
                let status = looks.map_or(Status::Underway, |looks| looks[index].status());
                // A gap in the track of someone who changes layer is time spent elsewhere, and no step bridges it.
                let goes_on = track.get(index + 1).is_some_and(|&(next, _)| !is_changer || next == frame + 1);
                // If every frame is played, the survey itself sees who has left, as it does in a run.
                let has_left = !goes_on && end.is_none() && tracks.last_frame.is_none_or(|last| frame < last);
                let observation = Observation {
                    id,
                    position: position * metres_per_unit,
                    speed: 0.0,
                    finished: status == Status::Finished || has_left,
                    premoving: status == Status::Premoving,
                    goes_on,
                };
                (frame, observation)
            }));
        }
        observations.sort_by_key(|&(frame, _)| frame);
        let stride = observations.windows(2).map(|pair| pair[1].0 - pair[0].0).fold(0, common_divisor).max(1);
        let spans = tracks.tracks.iter().zip(0..).filter_map(|(track, id)| {
            let span = (track.last()?.0 - track.first()?.0) / stride + 1;
            Some(if changers.binary_search(&id).is_ok() { track.len() as f64 } else { span as f64 })
        });
        Self {
            missing: 1.0 - observations.len() as f64 / spans.sum::<f64>(),
            observations,
            time_step: frames_per_second.recip(),
            stride,
            end,
            has_status: tracks.has_status,
            changers,
            occupied: tracks.layer.as_ref().and_then(|layer| layer.occupied),
        }
    }

    /// Returns the first and the last frame with anybody in it.
    pub fn frames(&self) -> [i64; 2] {
        let own = [self.observations.first(), self.observations.last()].map(|end| end.map_or(0, |&(frame, _)| frame));
        self.occupied.map_or(own, |[first, last]| [first.min(own[0]), last.max(own[1])])
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.observations.iter().map(|(_, observation)| observation.position.truncate()))
    }

    pub fn survey(&self, detectors: &Detectors, walkable: impl Fn(u8) -> Region) -> Survey {
        let mut survey = Survey::new(detectors, walkable, self.time_step, self.stride);
        survey.journeys.knows_premovement = self.has_status;
        survey.journeys.partial.clone_from(&self.changers);
        survey.span = self.occupied;
        survey
    }

    /// Plays every frame to the survey. Yields the measurements of each frame, and then those of the end.
    pub fn play<'a>(&'a self, survey: &'a mut Survey) -> impl Iterator<Item = FrameMeasurements> + 'a {
        let mut recorded = self.observations.chunk_by(|a, b| a.0 == b.0).peekable();
        let [first, _] = self.frames();
        let filled = self.end.map_or(0..0, |end| first.rem_euclid(self.stride)..end + self.stride);
        let mut filled = filled.step_by(self.stride as usize).peekable();
        let frames = std::iter::from_fn(move || {
            let next = recorded.peek().map(|frame| frame[0].0);
            let number = next.into_iter().chain(filled.peek().copied()).min()?;
            filled.next_if_eq(&number);
            Some((number, recorded.next_if(|frame| frame[0].0 == number).unwrap_or_default()))
        });
        frames.map(Some).chain([None]).map(|frame| match frame {
            Some((number, people)) => survey.sight(number, people.iter().map(|&(_, observation)| observation)),
            None => survey.finish(),
        })
    }

    /// Returns the first and the last frame of steady flow at the first of the lines, if there is one and enough people cross it.
    pub fn steady_frames(&self, detectors: &Detectors) -> Option<[i64; 2]> {
        let lines = vec![detectors.lines.first()?.clone()];
        let mut survey = self.survey(&Detectors { lines, areas: Vec::new() }, |_| Region::default());
        self.play(&mut survey).for_each(drop);
        survey.findings().lines[0].1.flow_frames
    }

    /// Returns how many people are in the frame `last` and have not finished.
    pub fn underway_in(&self, last: i64) -> usize {
        let of_last = self.observations.iter().rev().take_while(|&&(frame, _)| frame == last);
        of_last.filter(|(_, observation)| !observation.finished).count()
    }

    /// Returns the fraction of the positions that lie outside `walkable`, and the first of them.
    /// If there are many positions, an even sample is tested.
    pub fn outside(&self, walkable: &Region) -> Option<(f64, DVec2)> {
        let corners: usize = walkable.rings().map(Vec::len).sum();
        let step = self.observations.len().saturating_mul(corners).div_ceil(MOST_EDGE_TESTS).max(1);
        let places = self.observations.iter().step_by(step).map(|(_, observation)| observation.position.truncate());
        let is_on_edge = |place: DVec2| {
            walkable.rings().flat_map(|ring| polygon::edges(ring)).any(|edge| edge.distance(place) <= EDGE_TOLERANCE)
        };
        let tested = places.len();
        let mut outside = places.filter(|&place| walkable.piece_at(place).is_none() && !is_on_edge(place));
        let first = outside.next()?;
        Some(((1 + outside.count()) as f64 / tested as f64, first))
    }
}
