//! A mark is something on the map that a route may have to avoid, such as a door, a flight, a lift or smoke.
//!
//! Each search says which marks it avoids. One map therefore serves every state of the doors, and all that people know.

use super::{CorridorMap, Leg, Role, Spot, Stretch};
use crate::nav::Ring;
use glam::DVec2;
use throng_core::geom::{Bounds, Segment, polygon};

/// A stretch is tested against marks as a chain of this many straight pieces.
const PIECES: u32 = 8;
/// Two lines meet if they come within this many metres of each other.
const TOUCHING: f64 = 2e-3;
/// A line closes a passage only if both of its ends are within this many metres of a wall.
const LOOSE_END: f64 = 0.1;
/// A place that a line parts from its own stretch looks for another within this many metres.
const REROOT_RANGE: f64 = 5.0;

/// An id names a thing by its kind and its index. Several marks may share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MarkId {
    Door(u32),
    Flight(u32),
    Lift(u32),
    /// This stands for the rides that a lift does not make in an evacuation.
    Evacuating(u32),
    Smoke(u32),
    /// The last two are never on the map. They stand for an exit that someone has seen, or has seen a sign to.
    Exit(u32),
    SignTo(u32),
}

#[derive(Clone, Debug)]
pub(crate) struct Mark {
    pub id: MarkId,
    pub layer: u8,
    pub shape: MarkShape,
}

#[derive(Clone, Debug)]
pub(crate) enum MarkShape {
    /// A route that avoids the mark never crosses this line.
    Line(Segment),
    /// Each metre inside the outline costs `toll` metres more on a route that avoids the mark.
    Area { outline: Ring, toll: f64 },
}

/// A contact says that a mark meets the cell of a stretch.
#[derive(Clone, Copy, Debug)]
struct Contact {
    stretch: u32,
    id: MarkId,
    line: Option<Segment>,
    /// Walking the whole stretch costs this many metres more. It is infinite if the stretch crosses a line.
    toll: f64,
    /// With this, the toll is paid only on the way to that end of the stretch.
    towards: Option<u8>,
}

#[derive(Debug, Default)]
pub(super) struct Contacts {
    /// The contacts are in order of stretch.
    all: Vec<Contact>,
    /// Each stretch's contacts start at this index. The list is empty if the map has no marks.
    firsts: Vec<u32>,
}

fn pieces(stretch: &Stretch) -> impl Iterator<Item = Segment> {
    let at = |step: u32| stretch.at(f64::from(step) / f64::from(PIECES));
    (0..PIECES).map(move |step| Segment::new(at(step), at(step + 1)))
}

fn meet(first: Segment, second: Segment) -> bool {
    first.separation(second) < TOUCHING
}

/// Says whether a walk starts just short of a line and leads away from it, as that of someone on whom a door has shut.
fn backs_away(line: Segment, walk: Segment) -> bool {
    let [start, end] = [walk.start, walk.end].map(|point| line.side(point) / line.length());
    start * end > 0.0 && start.abs() > 1e-9 && end.abs() > TOUCHING
}

impl Contacts {
    pub fn of(map: &CorridorMap) -> Self {
        let mut all = Vec::new();
        for &Mark { id, layer, ref shape } in &map.features.marks {
            let bounds = match shape {
                MarkShape::Line(line) => line.bounds(),
                MarkShape::Area { outline, .. } => Bounds::of(outline.iter().copied()),
            };
            for number in map.cells_near(bounds.grown(TOUCHING), layer) {
                let stretch = map.stretch(number);
                let (line, toll) = match shape {
                    &MarkShape::Line(line) if pieces(stretch).any(|piece| meet(piece, line)) => {
                        (Some(line), f64::INFINITY)
                    }
                    &MarkShape::Line(line) => (Some(line), 0.0),
                    MarkShape::Area { outline, toll } => {
                        let inside = pieces(stretch).filter(|piece| polygon::contains(outline, piece.at(0.5)));
                        (None, toll * inside.map(Segment::length).sum::<f64>())
                    }
                };
                if line.is_some() || toll > 0.0 {
                    all.push(Contact { stretch: number, id, line, toll, towards: None });
                }
            }
        }
        for (stretch, ride) in map.rides() {
            let barring = |id, towards| Contact { stretch, id, line: None, toll: f64::INFINITY, towards };
            all.push(barring(MarkId::Lift(ride.lift), None));
            let away_from_home = (0..2).filter(|&end| ride.layers[usize::from(end)] != ride.home);
            all.extend(away_from_home.map(|end| barring(MarkId::Evacuating(ride.lift), Some(end))));
        }
        all.sort_by_key(|contact| contact.stretch);
        let first = |stretch: u32| all.partition_point(|contact| contact.stretch < stretch) as u32;
        let firsts = if all.is_empty() { Vec::new() } else { (0..=map.entries.len() as u32).map(first).collect() };
        Self { all, firsts }
    }

    #[inline]
    fn at(&self, stretch: u32) -> &[Contact] {
        match self.firsts.get(stretch as usize..stretch as usize + 2) {
            Some(&[first, last]) => &self.all[first as usize..last as usize],
            _ => &[],
        }
    }

    #[inline]
    fn avoided<'a>(&'a self, stretch: u32, avoided: &'a [MarkId]) -> impl Iterator<Item = &'a Contact> {
        let contacts = if avoided.is_empty() { &[] } else { self.at(stretch) };
        contacts.iter().filter(|contact| avoided.binary_search(&contact.id).is_ok())
    }
}

impl CorridorMap {
    /// Returns the metres that the `avoided` marks, which are sorted, add to a whole leg.
    #[inline]
    pub(super) fn toll(&self, leg: Leg, avoided: &[MarkId]) -> f64 {
        let applies = |contact: &&Contact| contact.towards.is_none_or(|end| usize::from(end) == leg.end());
        self.contacts.avoided(leg.stretch(), avoided).filter(applies).fold(0.0, |sum, contact| sum + contact.toll)
    }

    /// Returns the metres that the `avoided` marks add to a straight walk within the cell of a stretch.
    pub(super) fn toll_within(&self, stretch: u32, walk: Segment, avoided: &[MarkId]) -> f64 {
        let toll = |contact: &Contact| match contact.line {
            Some(line) if meet(line, walk) && !backs_away(line, walk) => f64::INFINITY,
            Some(_) => 0.0,
            None if contact.towards.is_some() => 0.0,
            None => contact.toll * (walk.length() / self.stretch(stretch).length).min(1.0),
        };
        self.contacts.avoided(stretch, avoided).map(toll).fold(0.0, |sum, toll| sum + toll)
    }

    /// Returns the metres that the `avoided` marks add to a path. They are infinite if the path is barred.
    pub fn toll_along(&self, start: DVec2, legs: &[Leg], end: DVec2, avoided: &[MarkId]) -> f64 {
        let toll = |(index, leg): (usize, &Leg)| {
            let ends = self.stretch(leg.stretch()).ends;
            let from = if index == 0 { start } else { ends[1 - leg.end()] };
            let to = if index + 1 == legs.len() { end } else { ends[leg.end()] };
            match index == 0 || index + 1 == legs.len() {
                true => self.toll_within(leg.stretch(), Segment::new(from, to), avoided),
                false => self.toll(*leg, avoided),
            }
        };
        if avoided.is_empty() { 0.0 } else { legs.iter().enumerate().map(toll).sum() }
    }

    /// Returns the marks that meet the cells of some legs, perhaps twice.
    pub fn marks_along(&self, legs: &[Leg]) -> impl Iterator<Item = MarkId> {
        legs.iter().flat_map(|leg| self.contacts.at(leg.stretch())).map(|contact| contact.id)
    }

    /// Returns the stretch by which a point of this stretch's cell reaches the axis. That is another one only where
    /// a slanted line parts the point from both ends of its own.
    pub(super) fn stretch_on_own_side(&self, point: DVec2, stretch: u32, avoided: &[MarkId]) -> u32 {
        let open_distance = |number: u32| {
            let walks = self.stretch(number).ends.map(|end| Segment::new(point, end));
            let open = walks.into_iter().filter(|&walk| self.toll_within(number, walk, avoided).is_finite());
            open.map(|walk| walk.length().to_bits()).min()
        };
        let Some(own) = self.contacts.avoided(stretch, avoided).find(|contact| contact.line.is_some()) else {
            return stretch;
        };
        if open_distance(stretch).is_some() {
            return stretch;
        }
        let near = self.cells_near(Bounds::at(point).grown(REROOT_RANGE), self.stretch(stretch).layer);
        let crosses =
            |&number: &u32| self.contacts.at(number).iter().any(|it| it.id == own.id && it.toll.is_infinite());
        near.filter(crosses)
            .filter_map(|number| Some((open_distance(number)?, number)))
            .min()
            .map_or(stretch, |it| it.1)
    }

    /// Counts the places at which the axis crosses a line, or returns `None` if people can walk round an end of it.
    pub fn crossings_of(&self, line: Segment, layer: u8) -> Option<usize> {
        let is_loose = |point: DVec2| {
            let sites = self.locate(Spot { point, layer }).map(|number| self.stretch(number).sites);
            sites.is_some_and(|sites| sites.iter().all(|site| site.distance(point) > LOOSE_END))
        };
        let mut places = Vec::new();
        for number in self.cells_near(line.bounds().grown(TOUCHING), layer) {
            let Role::Axis = self.entries[number as usize].role else { continue };
            let stretch = self.stretch(number);
            for piece in pieces(stretch).filter(|&piece| meet(piece, line)) {
                let point = piece.at(piece.meets_line_at(line).unwrap_or(0.0).clamp(0.0, 1.0));
                if stretch.sites[0].distance(point) > LOOSE_END {
                    places.push(point.distance(line.start));
                }
            }
        }
        places.sort_by(f64::total_cmp);
        places.dedup_by(|later, earlier| *later - *earlier < LOOSE_END);
        (!is_loose(line.start) && !is_loose(line.end)).then_some(places.len())
    }
}
