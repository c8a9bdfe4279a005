//! Turns positions into movements. Speed needs the frames on both sides, so this runs a few frames behind.

use glam::DVec3;
use std::collections::VecDeque;
use throng_core::geom::Segment;

/// Speed is the displacement between this many seconds before and after, so that it does not depend on the time step.
const HALF_WINDOW: f64 = 0.5;
/// The reported speed looks at most this many frames to each side, as PedPy's does.
const SPEED_FRAMES: usize = 5;
/// The speed that detects waiting looks at most this many frames to each side, which bounds the memory.
const MOST_FRAMES: usize = 25;
/// Anyone slower than this, in metres per second, is waiting.
pub const WAITING_SPEED: f64 = 0.2;

/// An observation describes one person in one frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Observation {
    pub id: u32,
    pub position: DVec3,
    /// The speed is in metres per second, or 0 if it is unknown.
    pub speed: f64,
    pub finished: bool,
    /// The person's pre-movement time has not run out.
    pub premoving: bool,
    /// The person's track continues, so an absence from the next frame is only a gap.
    pub goes_on: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Movement {
    pub now: Observation,
    /// The stride is the person's displacement since the last sighting. It is `None` for someone new or teleported.
    pub stride: Option<Segment>,
    /// This is the height at the start of the stride.
    pub height_before: f64,
    /// The speed is `None` if the person is seen only once.
    pub speed: Option<f64>,
    is_slow: bool,
    /// The leg counts how often the person has been teleported.
    leg: u32,
    seen_at: f64,
}

impl Movement {
    pub fn is_waiting(&self) -> bool {
        self.is_slow && !self.now.premoving
    }
}

#[derive(Clone, Debug)]
pub(super) struct TrackPoint {
    pub step: i64,
    pub time: f64,
    /// The people are in order of id.
    pub people: Vec<Movement>,
}

impl TrackPoint {
    pub fn person(&self, id: u32) -> Option<&Movement> {
        self.people.binary_search_by_key(&id, |person| person.now.id).ok().map(|index| &self.people[index])
    }
}

/// Returns a function that looks people up by id. The ids must be asked for in increasing order.
fn finder<'a>(mut people: &'a [Movement]) -> impl FnMut(u32) -> Option<&'a Movement> {
    move |id| {
        people = &people[people.iter().take_while(|person| person.now.id < id).count()..];
        people.first().filter(|person| person.now.id == id)
    }
}

#[derive(Clone)]
pub(super) struct Tracker {
    /// [`HALF_WINDOW`] spans this many frames.
    span: usize,
    track_points: VecDeque<TrackPoint>,
    /// This is the index of the first frame that has no speeds yet.
    next: usize,
    /// This list holds everyone's last movement, including people who are in a gap in their track.
    latest: Vec<Movement>,
}

impl Tracker {
    pub fn new(seconds_per_frame: f64) -> Self {
        let span = ((HALF_WINDOW / seconds_per_frame).round() as usize).clamp(1, MOST_FRAMES);
        Self { span, track_points: VecDeque::new(), next: 0, latest: Vec::new() }
    }

    /// Adds a frame. The `observations` must be in order of id.
    pub fn see(&mut self, step: i64, time: f64, observations: impl Iterator<Item = Observation>) {
        let mut last = finder(&self.latest);
        let moved = |now: Observation| {
            let before = last(now.id);
            let way = before.map(|old| (Segment::new(old.now.position.truncate(), now.position.truncate()), old));
            let is_walk = |(way, old): &(Segment, &Movement)| {
                way.length() <= ((time - old.seen_at) * (2.0 * now.speed).max(15.0)).max(2.0)
            };
            let stride = way.filter(is_walk).map(|(way, _)| way);
            let leg = before.map_or(0, |old| old.leg + u32::from(stride.is_none()));
            let height_before = before.map_or(now.position.z, |old| old.now.position.z);
            Movement { now, stride, height_before, speed: None, is_slow: false, leg, seen_at: time }
        };
        let people: Vec<Movement> = observations.map(moved).collect();
        drop(last);
        let mut present = finder(&people);
        self.latest.retain(|old| old.now.goes_on && present(old.now.id).is_none());
        drop(present);
        self.latest.extend(&people);
        self.latest.sort_by_key(|person| person.now.id);
        self.track_points.push_back(TrackPoint { step, time, people });
    }

    pub fn footprint(&self) -> usize {
        (self.track_points.len() + 1) * size_of_val(&self.latest[..])
    }

    /// Returns the next frame whose speeds can be computed. At the `end`, that is any frame that is left.
    pub fn take(&mut self, end: bool) -> Option<&TrackPoint> {
        if self.next + if end { 0 } else { self.span } >= self.track_points.len() {
            return None;
        }
        if self.next > self.span {
            self.track_points.pop_front();
            self.next -= 1;
        }
        let speeds = self.speeds(self.span.min(SPEED_FRAMES));
        let smoothed = (self.span > SPEED_FRAMES).then(|| self.speeds(self.span));
        for (index, person) in self.track_points[self.next].people.iter_mut().enumerate() {
            person.speed = speeds[index];
            person.is_slow = smoothed.as_ref().unwrap_or(&speeds)[index].is_some_and(|speed| speed < WAITING_SPEED);
        }
        self.next += 1;
        self.track_points.get(self.next - 1)
    }

    /// Returns the speed of everyone in the next frame, from `span` frames before and after.
    /// At the ends of a track, only one side is used.
    fn speeds(&self, span: usize) -> Vec<Option<f64>> {
        let sides =
            |span: usize| [self.next.checked_sub(span), Some(self.next + span)].map(|at| self.track_points.get(at?));
        let mut finders = sides(span).map(|side| finder(side.map_or(&[], |track_point| &track_point.people)));
        let speed = |own: &Movement| {
            let id = own.now.id;
            // A track that is too short for either side has the speed of the longest span that fits.
            let over = |span| speed_between(own, sides(span).map(|side| side?.person(id)));
            speed_between(own, finders.each_mut().map(|find| find(id))).or_else(|| (1..span).rev().find_map(over))
        };
        self.track_points[self.next].people.iter().map(speed).collect()
    }
}

/// Returns the speed between two observations. `own` stands in for a side that is missing or lies beyond a teleport.
fn speed_between(own: &Movement, sides: [Option<&Movement>; 2]) -> Option<f64> {
    let [from, to] = sides.map(|side| side.filter(|other| other.leg == own.leg).unwrap_or(own));
    let way = (to.now.position - from.now.position).truncate();
    (to.seen_at > from.seen_at).then(|| way.length() / (to.seen_at - from.seen_at))
}
