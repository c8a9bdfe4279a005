//! Shows recorded tracks to a survey, frame by frame.

use super::observation::Observation;
use super::{FrameMeasurements, Survey};
use glam::{DVec2, DVec3};
use std::io;
use throng_core::frame::Detectors;
use throng_core::geom::{Bounds, Region, common_divisor, polygon};
use throng_formats::{Presence, Sample, Status, TrackInfo, TracksByFrame};

/// Empty frames are played only in a run of fewer frames than this, so that one wrong frame number costs little time.
const MOST_FILLED: i64 = 10_000_000;
/// A position within this many metres of the walkable area counts as inside it.
const EDGE_TOLERANCE: f64 = 0.01;
const MOST_EDGE_TESTS: usize = 100_000_000;

/// A playback holds no positions. Each of its methods that can fail reads through the tracks again.
pub struct Playback<'a> {
    tracks: &'a TracksByFrame,
    /// People have finished in the states for which this is true.
    final_states: &'a [bool],
    pub time_step: f64,
    /// Frame numbers rise by this stride, since a file may keep only every n-th frame.
    stride: i64,
    /// This is the run's last frame, if the file covers every frame from 0 on.
    /// A frame with no rows then had nobody in it.
    end: Option<i64>,
    /// These sorted ids belong to people who were also on a layer that the file does not hold.
    pub changers: Vec<u32>,
    /// These are the first and the last frame with anybody in it.
    pub frames: [i64; 2],
    pub bounds: Bounds,
    /// These are the least and the greatest z, in metres.
    pub(super) heights: [f64; 2],
    pub(super) samples: usize,
    /// This many people are in the recording's last frame, and have not finished.
    pub underway_at_end: usize,
    /// The file lacks this fraction of the frames between each person's first and last.
    pub missing: f64,
}

impl<'a> Playback<'a> {
    /// Prepares tracks for playback. People are numbered in the order of their ids.
    /// `final_states` is indexed by state, and is for a file that has states but no statuses.
    pub fn new(tracks: &'a TracksByFrame, frames_per_second: f64, final_states: &'a [bool]) -> io::Result<Self> {
        let info = &tracks.info;
        let has_changed = |id: &String| info.layer.as_ref().is_some_and(|layer| layer.has_changer(id));
        let mut playback = Self {
            tracks,
            final_states: if info.has_states && !info.has_status { final_states } else { &[] },
            time_step: frames_per_second.recip(),
            stride: 1,
            end: info.last_frame.filter(|last| info.has_status && (0..MOST_FILLED).contains(last)),
            changers: (0..).zip(&info.ids).filter(|(_, id)| has_changed(id)).map(|it| it.0).collect(),
            frames: [0; 2],
            bounds: Bounds::default(),
            heights: [0.0; 2],
            samples: tracks.presences.iter().map(|presence| presence.frames as usize).sum(),
            underway_at_end: 0,
            missing: 0.0,
        };
        playback.take_stock()?;
        Ok(playback)
    }

    /// Finds the extent of the tracks in time and space.
    fn take_stock(&mut self) -> io::Result<()> {
        let mut frames = None;
        let mut stride = 0;
        let mut low = DVec3::INFINITY;
        let mut high = DVec3::NEG_INFINITY;
        let mut underway = 0;
        for frame in self.observations() {
            let (number, people) = frame?;
            let [first, last] = frames.unwrap_or([number; 2]);
            frames = Some([first, number]);
            stride = common_divisor(stride, number - last);
            for person in &people {
                low = low.min(person.position);
                high = high.max(person.position);
            }
            if self.info().last_frame == Some(number) {
                underway = people.iter().filter(|person| !person.finished).count();
            }
        }
        let own = frames.unwrap_or_default();
        self.frames = self.occupied().map_or(own, |[first, last]| [first.min(own[0]), last.max(own[1])]);
        self.stride = stride.max(1);
        self.bounds = Bounds::of(frames.iter().flat_map(|_| [low.truncate(), high.truncate()]));
        self.heights = [low.z, high.z];
        self.underway_at_end = underway;
        let spans = self.tracks.presences.iter().zip(0..).map(|(&Presence { first, last, frames }, id)| {
            let has_no_gaps = frames == 0 || self.is_changer(id);
            if has_no_gaps { frames as f64 } else { ((last - first) / self.stride + 1) as f64 }
        });
        self.missing = 1.0 - self.samples as f64 / spans.sum::<f64>();
        Ok(())
    }

    pub fn info(&self) -> &'a TrackInfo {
        &self.tracks.info
    }

    pub fn people(&self) -> usize {
        self.tracks.presences.len()
    }

    /// For the file of one layer, returns the first and the last frame with anybody in the whole scene.
    fn occupied(&self) -> Option<[i64; 2]> {
        self.info().layer.as_ref()?.occupied
    }

    fn is_changer(&self, id: u32) -> bool {
        self.changers.binary_search(&id).is_ok()
    }

    /// Returns each frame that has anybody in it, with its number.
    fn observations(&self) -> impl Iterator<Item = io::Result<(i64, Vec<Observation>)>> {
        let mut frames = self.tracks.frames().peekable();
        std::iter::from_fn(move || {
            let samples = frames.next()?;
            let next = frames.peek().and_then(|next| next.as_deref().ok()).unwrap_or_default();
            Some(samples.map(|samples| (samples[0].frame, samples.iter().map(|it| self.observe(it, next)).collect())))
        })
    }

    /// `next` holds the samples of the next frame that has any.
    fn observe(&self, &Sample { frame, position, person: id, look }: &Sample, next: &[Sample]) -> Observation {
        let info = self.info();
        let status = if info.has_states || info.has_status { look.status() } else { Status::Underway };
        let is_final = self.final_states.get(usize::from(look.state)) == Some(&true);
        // A gap in the track of someone who changes layer is time spent elsewhere, and no step bridges it.
        let goes_on = match self.is_changer(id) {
            true => next.binary_search_by_key(&(frame + 1, id), |it| (it.frame, it.person)).is_ok(),
            false => frame < self.tracks.presences[id as usize].last,
        };
        // If every frame is played, the survey itself sees who has left, as it does in a run.
        let has_left = !goes_on && self.end.is_none() && info.last_frame.is_none_or(|last| frame < last);
        Observation {
            id,
            position: DVec3::from(position) * info.metres_per_unit,
            speed: 0.0,
            finished: status == Status::Finished || is_final || has_left,
            premoving: status == Status::Premoving && !is_final,
            goes_on,
        }
    }

    /// Shows `visit` each person's number and position in metres, in order of frame.
    pub(super) fn visit(&self, mut visit: impl FnMut(usize, DVec3)) -> io::Result<()> {
        for samples in self.tracks.frames() {
            for Sample { person, position, .. } in samples? {
                visit(person as usize, DVec3::from(position) * self.info().metres_per_unit);
            }
        }
        Ok(())
    }

    pub fn survey(&self, detectors: &Detectors, walkable: impl Fn(u8) -> Region) -> Survey {
        let mut survey = Survey::new(detectors, walkable, self.time_step, self.stride);
        survey.journeys.knows_premovement = self.info().has_status;
        survey.journeys.partial.clone_from(&self.changers);
        survey.span = self.occupied();
        survey
    }

    /// Plays every frame to the survey. Yields the measurements of each frame, and then those of the end.
    pub fn play(&self, survey: &mut Survey) -> impl Iterator<Item = io::Result<FrameMeasurements>> {
        let mut recorded = self.observations().peekable();
        let filled = self.end.map_or(0..0, |end| self.frames[0].rem_euclid(self.stride)..end + self.stride);
        let mut filled = filled.step_by(self.stride as usize).peekable();
        let frames = std::iter::from_fn(move || {
            let next = match recorded.peek() {
                Some(Err(_)) => return recorded.next(),
                next => next.and_then(|frame| frame.as_ref().ok()).map(|&(number, _)| number),
            };
            let number = next.into_iter().chain(filled.peek().copied()).min()?;
            filled.next_if_eq(&number);
            if next == Some(number) { recorded.next() } else { Some(Ok((number, Vec::new()))) }
        });
        frames.map(Some).chain([None]).map(|frame| match frame {
            Some(frame) => frame.map(|(number, people)| survey.sight(number, people.into_iter())),
            None => Ok(survey.finish()),
        })
    }

    pub fn play_through(&self, survey: &mut Survey) -> io::Result<()> {
        self.play(survey).try_for_each(|notes| notes.map(drop))
    }

    /// Returns the first and the last frame of steady flow at the first of the lines, if there is one and enough people cross it.
    pub fn steady_frames(&self, detectors: &Detectors) -> io::Result<Option<[i64; 2]>> {
        let Some(line) = detectors.lines.first() else { return Ok(None) };
        let mut survey =
            self.survey(&Detectors { lines: vec![line.clone()], areas: Vec::new() }, |_| Region::default());
        self.play_through(&mut survey)?;
        Ok(survey.findings().lines[0].1.flow_frames)
    }

    /// Returns the fraction of the positions that lie outside `walkable`, and the first of them.
    /// If there are many positions, an even sample is tested.
    pub fn outside(&self, walkable: &Region) -> io::Result<Option<(f64, DVec2)>> {
        let corners: usize = walkable.rings().map(Vec::len).sum();
        let step = self.samples.saturating_mul(corners).div_ceil(MOST_EDGE_TESTS).max(1);
        let is_on_edge = |place: DVec2| {
            walkable.rings().flat_map(|ring| polygon::edges(ring)).any(|edge| edge.distance(place) <= EDGE_TOLERANCE)
        };
        let mut turns = (0..step).cycle();
        let mut first = None;
        let mut outside = 0usize;
        self.visit(|_, position| {
            let place = position.truncate();
            if turns.next() == Some(0) && walkable.piece_at(place).is_none() && !is_on_edge(place) {
                first.get_or_insert(place);
                outside += 1;
            }
        })?;
        Ok(first.map(|first| (outside as f64 / self.samples.div_ceil(step) as f64, first)))
    }
}
