//! A planned corridor, the shortest line through it, and the point on that line to head for.

use super::stretch::is_corner;
use super::{CorridorMap, Leg, Role, Spot, Stretch};
use crate::geom::Segment;
use crate::nav::taut::corners;
use glam::DVec2;

/// The greatest angle, in radians, between two gates round a corner: for a whole line, and for steering.
const FINE_TURN: f64 = 0.087;
const COARSE_TURN: f64 = 0.5;
/// The point to head for lies at least this many metres along the line.
const LEAST_LOOK_AHEAD: f64 = 0.5;
/// A narrow place further off than this many metres is not what someone queues for.
const QUEUE_LENGTH: f64 = 15.0;

#[derive(Clone, Debug)]
pub(crate) struct Path {
    /// The first and the last are walked only in part.
    pub legs: Vec<Leg>,
    /// The leg that has been reached.
    pub at: usize,
    /// How many legs were in sight when it was planned.
    pub seen: usize,
    pub end: DVec2,
    /// In metres, when it was planned.
    pub cost: f64,
    /// The nodes that its search expanded.
    pub expanded: u32,
}

/// How a body keeps off the walls.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Berth {
    pub radius: f64,
    /// From its centre, where there is room.
    pub preferred: f64,
    /// From -1, along the left wall, to 1, along the right.
    pub side: f64,
}

/// What to do next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Heading {
    pub aim: DVec2,
    /// Whether nothing stands between here and the end.
    pub is_last: bool,
    /// The leg that leads into the narrowest place close ahead.
    pub narrows: Leg,
    /// The empty disc round its retraction.
    pub disc: (DVec2, f64),
}

impl Path {
    pub fn ahead(&self) -> &[Leg] {
        &self.legs[self.at..]
    }

    pub fn forget_the_past(&mut self) {
        self.legs.drain(..self.at);
        (self.seen, self.at) = (self.seen.saturating_sub(self.at), 0);
    }

    /// The nodes that were out of sight, sorted, each with the place of the leg that leaves it.
    pub(super) fn unseen_nodes(&self, map: &CorridorMap) -> Vec<(u32, usize)> {
        let places = self.seen.max(self.at) + 1..self.legs.len();
        let mut nodes: Vec<_> = places.map(|place| (map.graph.heads[self.legs[place - 1].index()], place)).collect();
        nodes.sort_unstable();
        nodes
    }

    /// Moves on to the leg that a spot lies by, and returns the empty disc there. `None` if it is outside the corridor.
    fn advance(&mut self, map: &CorridorMap, spot: Spot) -> Option<(DVec2, f64)> {
        let nearby = || (self.at..self.legs.len().min(self.at + 12)).chain((self.at.saturating_sub(3)..self.at).rev());
        let on_layer = |place: usize| {
            let entry = &map.entries[self.legs[place].stretch() as usize];
            (entry.role == Role::Axis && entry.stretch.layer == spot.layer).then_some((place, &entry.stretch))
        };
        let in_cell = nearby().filter_map(on_layer).find(|(_, stretch)| stretch.contains(spot.point));
        let in_cell = in_cell.map(|(place, stretch)| {
            let share = stretch.retract(spot.point);
            (place, (stretch.at(share), stretch.clearance_at(share)))
        });
        let in_disc = || {
            let discs = nearby().filter_map(on_layer).map(|(place, stretch)| {
                let end = self.legs[place].end();
                (place, (stretch.ends[end], stretch.clearances[end]))
            });
            discs.into_iter().find(|(_, (centre, radius))| centre.distance_squared(spot.point) < radius * radius)
        };
        let (place, disc) = in_cell.or_else(in_disc)?;
        self.at = place;
        Some(disc)
    }

    /// The gates that are still to be passed, ending with a point. With `coarse` turns, they end where the corridor
    /// has become too narrow for anything beyond to change the direction much.
    fn gates(&self, map: &CorridorMap, from: DVec2, berth: Berth, turn: f64) -> (Vec<Segment>, Leg) {
        let (mut gates, mut narrows) = (Vec::<Segment>::with_capacity(32), (f64::MAX, self.legs[self.at]));
        // A chord between two gates cuts inside the circle.
        let preferred = berth.preferred.max(berth.radius) * (1.0 + turn * turn / 8.0);
        for &leg in self.ahead() {
            let (stretch, is_axis) =
                (map.stretch(leg.stretch()), map.entries[leg.stretch() as usize].role == Role::Axis);
            for (centre, feet) in samples(stretch, leg, turn, berth.radius).filter(|_| is_axis) {
                let feet = leg.facing(feet);
                let gate = narrowed(feet, centre, preferred, berth.side, [from, self.end]);
                let is_new = match gates.last() {
                    Some(last) => !(last.start.abs_diff_eq(gate.start, 1e-6) && last.end.abs_diff_eq(gate.end, 1e-6)),
                    None => feet.vector().perp_dot(from - gate.at(0.5)) > 1e-9,
                };
                if is_new {
                    gates.push(gate);
                }
            }
            let (Some(&gate), centre) = (gates.last(), stretch.ends[leg.end()]) else { continue };
            let (clearance, distance) = (stretch.clearances[leg.end()], gate.distance(from));
            if distance < QUEUE_LENGTH && clearance < narrows.0 - 0.01 {
                narrows = (clearance, leg);
            }
            let is_far = distance > QUEUE_LENGTH && distance > 12.0 * clearance && centre.distance(self.end) > distance;
            if turn == COARSE_TURN && is_far {
                gates.push(Segment::new(gate.nearest(from), gate.nearest(from)));
                return (gates, narrows.1);
            }
        }
        while gates.last().is_some_and(|gate| gate.side(self.end) >= 0.0) {
            gates.pop();
        }
        gates.push(Segment::new(self.end, self.end));
        (gates, narrows.1)
    }

    /// The corners of the shortest line that keeps its berth, from `from` to the end.
    pub fn line(&self, map: &CorridorMap, from: DVec2, berth: Berth) -> Vec<DVec2> {
        corners(from, &self.gates(map, from, berth, FINE_TURN).0).collect()
    }

    /// Follows the line as an indicative route: the aim is where it leaves the disc, round the nearest point of the
    /// axis, in which the body can move freely. `None` if the spot is outside the corridor.
    pub fn heading(&mut self, map: &CorridorMap, spot: Spot, berth: Berth) -> Option<Heading> {
        let disc @ (centre, clearance) = self.advance(map, spot)?;
        let (gates, narrows) = self.gates(map, spot.point, berth, COARSE_TURN);
        let (room, mut aim, mut walked) = ((clearance - berth.preferred).max(0.0), spot.point, 0.0);
        for corner in corners(spot.point, &gates) {
            let leg = Segment::new(std::mem::replace(&mut aim, corner), corner);
            let before = walked;
            walked += leg.length();
            if walked > LEAST_LOOK_AHEAD && corner.distance_squared(centre) > room * room {
                // Along the first leg the direction is the same, and an aim further off stays good for longer.
                if before > 0.0 {
                    aim = leg.at(leaves_disc(leg, centre, room).max((LEAST_LOOK_AHEAD - before) / leg.length()));
                }
                break;
            }
        }
        Some(Heading { aim, is_last: aim == self.end, narrows, disc })
    }
}

/// Points along a leg, each with its nearest obstacles, between which no corner is seen to move by more than `turn`.
#[inline]
fn samples(stretch: &Stretch, leg: Leg, turn: f64, radius: f64) -> impl Iterator<Item = (DVec2, Segment)> {
    let at_end = move |end: usize| (stretch.ends[end], stretch.gates[end]);
    let pace = if stretch.sites.into_iter().any(is_corner) { turn / stretch.length } else { f64::INFINITY };
    let onward = move |&(walked, (centre, feet)): &(f64, (DVec2, Segment))| match walked
        + pace * centre.distance(feet.start).max(radius)
    {
        _ if walked == 1.0 => None,
        1.0.. => Some((1.0, at_end(leg.end()))),
        walked => {
            let centre = stretch.at(if leg.end() == 1 { walked } else { 1.0 - walked });
            Some((walked, (centre, stretch.gate_at(centre))))
        }
    };
    std::iter::successors(Some((0.0, at_end(1 - leg.end()))), onward).map(|(_, sample)| sample)
}

/// Moves a gate's ends towards the axis. An end stays nearer to its wall if one of `near` is, so as not to push it aside.
#[inline]
fn narrowed(feet: Segment, centre: DVec2, margin: f64, side: f64, near: [DVec2; 2]) -> Segment {
    let clearance = centre.distance(feet.start).max(1e-9);
    let inset = |foot: DVec2| {
        let nearest = near[0].distance_squared(foot).min(near[1].distance_squared(foot));
        let margin = if nearest < margin * margin { nearest.sqrt() } else { margin };
        foot + (centre - foot) * (margin / clearance).min(0.999)
    };
    let gate = Segment::new(inset(feet.start), inset(feet.end));
    // In the open there is no side to keep to.
    let share = side * (6.0 / clearance - 1.0).clamp(0.0, 1.0) * 0.999;
    if share == 0.0 { gate } else { Segment::new(gate.at((-share).max(0.0)), gate.at(1.0 - share.max(0.0))) }
}

/// The share of a segment after which it is outside a disc for good.
fn leaves_disc(segment: Segment, centre: DVec2, radius: f64) -> f64 {
    let squared = segment.vector().length_squared();
    let nearest = (centre - segment.start).dot(segment.vector()) / squared;
    let half_chord = (radius * radius - segment.at(nearest).distance_squared(centre)) / squared;
    if half_chord > 0.0 { (nearest + half_chord.sqrt()).clamp(0.0, 1.0) } else { 0.0 }
}
