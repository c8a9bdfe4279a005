//! Builds the scene that repeats a recorded experiment.

use super::{Element, Error, Scene, Trajectories};
use glam::{DVec2, DVec3};
use throng_core::geom::{Segment, polygon};

/// Each person heads for a circle with the first of these radii, in metres, for which there is room.
const EXIT_RADII: [f64; 2] = [0.5, 0.3];
/// The directions in which a person enters and leaves are taken over this many seconds.
const STRIDE: f64 = 1.0;
/// Someone who covers this many metres in their first second enters walking.
const WALKING: f64 = 0.3;
/// People go round a course if most of them walk this many times as far as they get, and [`LAP`] metres more.
const DETOUR: f64 = 3.0;
const LAP: f64 = 10.0;

type Track<'a> = &'a [(i64, DVec3)];

impl Trajectories {
    /// Returns each track without the samples at its ends that lie outside the walkable area.
    fn usable_tracks(&self) -> Vec<Track<'_>> {
        let walkable = self.tracks.info.walkable.as_ref();
        let is_inside = |(_, at): &(i64, DVec3)| walkable.is_none_or(|region| region.piece_at(at.truncate()).is_some());
        let tracks = self.tracks.tracks.iter();
        let inside = tracks
            .filter_map(|track| Some(&track[track.iter().position(is_inside)?..=track.iter().rposition(is_inside)?]));
        inside.collect()
    }

    /// Returns the places of a track about a stride apart, from its start or from its end.
    fn strides<'a>(&self, samples: impl Iterator<Item = &'a (i64, DVec3)>) -> Vec<DVec2> {
        let mut last: Option<i64> = None;
        let mut is_due = |frame: i64| {
            let is_due = last.is_none_or(|last| (frame - last).abs() as f64 >= STRIDE * self.frame_rate());
            last = if is_due { Some(frame) } else { last };
            is_due
        };
        samples.filter(|(frame, _)| is_due(*frame)).map(|(_, at)| at.truncate()).collect()
    }

    /// Returns a circle whose near edge is the end of a track. It is smaller, or lies round that end, if a wall is close ahead.
    fn exit_of(&self, track: Track) -> Element {
        let end = track[track.len() - 1].1.truncate();
        let before = self.strides(track.iter().rev()).get(1).copied().unwrap_or(track[0].1.truncate());
        let onward = (end - before).normalize_or_zero();
        let has_room = |&radius: &f64| {
            let way = Segment::new(end, end + onward * 1.5 * radius);
            !self.walls().flat_map(<[DVec2]>::array_windows).any(|&[from, to]| Segment::new(from, to).crosses(way))
        };
        let shift = EXIT_RADII.into_iter().find(has_room);
        let centre = end + onward * shift.unwrap_or(0.0);
        Element::typed("Goal", "circle")
            .with("x", centre.x)
            .with("y", centre.y)
            .with("radius", shift.unwrap_or(EXIT_RADII[1]))
    }
}

impl Scene {
    /// Builds a scene with an experiment's walls, in which each person enters where and when the real one first appeared, and
    /// leaves where the real one was last seen. The model alone decides how they get there, and how long that takes.
    ///
    /// Time 0 is the recording's first frame. People who are never inside the walkable area are left out.
    pub fn repeating(real: &Trajectories) -> Result<Self, Error> {
        real.refuse_several_floors()?;
        let tracks = real.usable_tracks();
        if 2 * tracks.len() < real.ids().len().max(1) {
            return Err(Error::Option(
                "most people are never inside the walls; do the two files have the same unit?".into(),
            ));
        }
        let goes_round = |track: &&Track| {
            let places = real.strides(track.iter());
            let walked: f64 = places.array_windows().map(|[from, to]| from.distance(*to)).sum();
            walked > DETOUR * places[0].distance(places[places.len() - 1]) + LAP
        };
        if 2 * tracks.iter().filter(goes_round).count() > tracks.len() {
            let why =
                "most people walk in circles or to and fro, so their first and last places do not say where they went";
            return Err(Error::Option(why.into()));
        }

        let first = real.tracks.tracks.iter().filter_map(|track| Some(track.first()?.0)).min().unwrap_or(0);
        let seconds = |frame: i64| (frame - first) as f64 / real.frame_rate();
        let mut scene = Self::new();
        let length = tracks.iter().map(|track| seconds(track[track.len() - 1].0)).fold(0.0, f64::max);
        scene.project().set("duration", (3.0 * length + 30.0).round());
        // The walls of an experiment often leave a way round, which nobody was allowed to take however long the queue.
        scene.route.set("delay_weight", 0);
        for figure in &real.walls.figures {
            let (corners, is_closed) = match &figure.corners[..] {
                [first, .., last] if first == last && figure.corners.len() > 3 => (&figure.corners[1..], true),
                corners => (corners, false),
            };
            match figure.is_solid && is_closed && polygon::signed_area(corners) != 0.0 {
                true => scene.obstacle(corners),
                false => scene.wall(&figure.corners),
            };
        }
        for (number, track) in tracks.into_iter().enumerate() {
            let name = format!("Exit{number}");
            scene.exit_at(&name, real.exit_of(track));
            let (frame, start) = track[0];
            let mut agent = Element::new("Agent").with_point("p", start.truncate());
            if frame > first {
                agent.set("enters_at", seconds(frame));
            }
            let is_walking =
                real.strides(track.iter()).get(1).is_none_or(|next| next.distance(start.truncate()) > WALKING);
            scene
                .group(Element::typed("Generator", "explicit").holding(agent), &name)
                .set("moving", u8::from(is_walking));
        }
        Ok(scene)
    }
}
