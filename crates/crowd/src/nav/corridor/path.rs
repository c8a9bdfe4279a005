//! A path is a planned corridor. This module finds the shortest line through it, and the point on that line to head
//! for.

use super::{CorridorMap, Leg, Ride, Role, Section, Spot, Stretch};
use crate::nav::taut::corners;
use glam::DVec2;
use throng_core::geom::Segment;

/// On a whole line, two gates round a corner are at most this many radians apart.
const FINE_TURN: f64 = 0.087;
/// For steering, two gates round a corner are at most this many radians apart.
pub(super) const COARSE_TURN: f64 = 0.5;
/// The point to head for lies at least this many metres along the line, unless the way there would cut a corner.
const LEAST_LOOK_AHEAD: f64 = 0.5;
/// A leg of the line that is shorter than this many metres has no direction to speak of.
const LEAST_LEG: f64 = 1e-3;
/// An agent does not queue for a bottleneck that is more than this many metres away.
pub(super) const QUEUE_LENGTH: f64 = 10.0;
/// Nothing that lies more than this many metres into the next layer bears on steering.
const INTO_NEXT_LAYER: f64 = 8.0;
/// A lane is kept in passages of up to this many metres in width, and in the same measure in wider ones.
const WIDEST_PASSAGE: f64 = 12.0;
/// The end of a path can lie short of the gates of its last legs, up to about this many.
const OVERSHOT_LEGS: usize = 8;
/// A heading holds this many points.
const AIMS: usize = 4;
/// A heading takes a further point only if the line to that point starts within this many metres.
const SURE_LENGTH: f64 = 3.0;

#[derive(Clone, Debug)]
pub(crate) struct Path {
    /// The first and the last leg are walked only in part.
    pub legs: Vec<Leg>,
    /// This is the index of the leg that the agent has reached.
    pub at: usize,
    /// This many legs were within the view distance when the path was planned.
    pub seen: usize,
    pub end: DVec2,
    /// The path cost this many metres when it was planned.
    pub cost: f64,
    /// The search for the path expanded this many nodes.
    #[cfg(test)]
    pub expanded: u32,
    /// Each leg has this many metres of the path left after its end. The lengths are computed on first use.
    pub(super) rest: Vec<f32>,
}

/// A wall clearance says how a body keeps off the walls.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WallClearance {
    pub radius: f64,
    /// The body's centre keeps this many metres from walls where there is room.
    pub preferred: f64,
    /// The side runs from -1, along the left wall, to 1, along the right wall.
    pub side: f64,
    /// The body keeps this share of its place across the passage, so that a crowd stays wide round a bend.
    pub keep_lane: f64,
}

/// A heading says where an agent on a path goes next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Heading {
    /// The aims are the point to head for and the corners after it. The last may be repeated.
    pub aims: [DVec2; AIMS],
    /// This leg leads into the narrowest place close ahead.
    pub bottleneck: Leg,
    /// This is the centre and radius of the empty disc round the agent's retraction onto the medial axis.
    pub disc: (DVec2, f64),
}

enum Step {
    Walk {
        leg: Leg,
        is_far: bool,
    },
    /// The walk ends at this point, in the car of a lift.
    End(DVec2),
}

impl Path {
    pub fn ahead(&self) -> &[Leg] {
        &self.legs[self.at..]
    }

    /// Returns the ride in a lift that the path takes from the layer that it has reached.
    pub fn next_ride(&self, map: &CorridorMap) -> Option<Ride> {
        map.ride(*self.ahead().iter().find(|leg| map.entries[leg.stretch() as usize].role != Role::Axis)?)
    }

    /// Returns the legs ahead as steps. Unless `whole` is set, those far into the next layer are marked, since a stair that
    /// winds never gets far away in the plane.
    fn walked<'a>(&'a self, map: &'a CorridorMap, whole: bool) -> impl Iterator<Item = Step> + 'a {
        self.ahead().iter().scan(None, move |into_next: &mut Option<f64>, &leg| {
            let entry = &map.entries[leg.stretch() as usize];
            *into_next =
                into_next.map(|metres| metres + entry.stretch.length).or((entry.role == Role::Join).then_some(0.0));
            Some(match entry.role {
                Role::Ride(_) => Step::End(entry.stretch.ends[1 - leg.end()]),
                _ => Step::Walk { leg, is_far: !whole && into_next.is_some_and(|metres| metres > INTO_NEXT_LAYER) },
            })
        })
    }

    pub fn forget_the_past(&mut self) {
        self.legs.drain(..self.at);
        self.rest.clear();
        self.seen = self.seen.saturating_sub(self.at);
        self.at = 0;
    }

    /// Returns the nodes that were out of sight, sorted, each with the index of the leg that leaves it.
    pub(super) fn unseen_nodes(&self, map: &CorridorMap) -> Vec<(u32, usize)> {
        let places = self.seen.max(self.at) + 1..self.legs.len();
        let mut nodes: Vec<_> = places.map(|place| (map.graph.heads[self.legs[place - 1].index()], place)).collect();
        nodes.sort_unstable();
        nodes
    }

    /// Advances to the leg beside a spot, and returns the empty disc there, or `None` if the spot is
    /// outside the corridor.
    fn advance(&mut self, map: &CorridorMap, spot: Spot) -> Option<(DVec2, f64)> {
        let nearby = || (self.at..self.legs.len().min(self.at + 12)).chain((self.at.saturating_sub(3)..self.at).rev());
        let on_layer = |place: usize| {
            let entry = &map.entries[self.legs[place].stretch() as usize];
            (entry.role == Role::Axis && entry.stretch.layer == spot.layer).then_some((place, &entry.stretch))
        };
        let in_cell = nearby().filter_map(on_layer).find(|(_, stretch)| stretch.contains(spot.point));
        let retracted = |(place, stretch): (usize, &Stretch)| {
            let share = stretch.retract(spot.point);
            (place, (stretch.at(share), stretch.clearance_at(share)))
        };
        // Round coordinates often lie exactly on the border of a cell.
        let on_border =
            || on_layer(self.at).filter(|(_, stretch)| stretch.distance_to_border(spot.point) < 1e-5).map(retracted);
        let in_disc = || {
            let discs = nearby().filter_map(on_layer).map(|(place, stretch)| {
                let end = self.legs[place].end();
                (place, (stretch.ends[end], stretch.clearances[end]))
            });
            discs.into_iter().find(|(_, (centre, radius))| centre.distance_squared(spot.point) < radius * radius)
        };
        let (place, disc) = in_cell.map(retracted).or_else(in_disc).or_else(on_border)?;
        self.at = place;
        Some(disc)
    }

    /// Returns the clearance at the narrowest place close ahead, and the leg into it.
    fn bottleneck(&self, map: &CorridorMap, from: DVec2) -> (f64, Leg) {
        let mut narrowest = (f64::MAX, self.legs[self.at]);
        for step in self.walked(map, false) {
            let Step::Walk { leg, is_far: false } = step else { break };
            let [first, last] = [0, 1].map(|next| map.first_sections[leg.stretch() as usize + next] as usize);
            if first == last {
                continue;
            }
            let Section { centre, clearance, .. } = map.sections[if leg.end() == 1 { last - 1 } else { first }];
            let squared = centre.distance_squared(from);
            if (1e-3..narrowest.0 - 0.01).contains(&clearance) && squared < (QUEUE_LENGTH + clearance).powi(2) {
                narrowest = (clearance, leg);
            }
            if self.is_beyond_steering(centre, clearance, from) {
                break;
            }
        }
        narrowest
    }

    /// Says whether nothing past a section could change the direction at `from` by much.
    fn is_beyond_steering(&self, centre: DVec2, clearance: f64, from: DVec2) -> bool {
        let squared = centre.distance_squared(from);
        squared > QUEUE_LENGTH.max(6.0 * clearance).powi(2) && centre.distance_squared(self.end) > squared
    }

    /// Returns the metres that a body leaves to its right and to its left, for those beside it. If all took the
    /// shortest line, a crowd would pass every corner in single file. So each divides the width of the bottleneck as
    /// it divides that of the passage where it is.
    fn lane(&self, map: &CorridorMap, from: DVec2, narrowest: f64, keep_lane: f64) -> [f64; 2] {
        let leg = self.legs[self.at];
        let stretch = map.stretch(leg.stretch());
        if keep_lane == 0.0 || map.entries[leg.stretch() as usize].role != Role::Axis {
            return [0.0; 2];
        }
        let share = stretch.retract(from);
        let offset = from - stretch.at(share);
        let onwards = stretch.ends[leg.end()] - stretch.ends[1 - leg.end()];
        let leftwards = (offset.length() / stretch.clearance_at(share)).min(1.0).copysign(onwards.perp_dot(offset));
        let half_width = keep_lane * narrowest.min(WIDEST_PASSAGE / 2.0);
        [half_width * (1.0 + leftwards), half_width * (1.0 - leftwards)]
    }

    /// Returns the gates still to be passed, ending with a point. `narrowest` is the clearance at the bottleneck.
    /// Unless `whole` is set, the gates are coarse, and end where nothing beyond could change the direction much.
    fn gates(
        &self,
        map: &CorridorMap,
        from: DVec2,
        wall_clearance: WallClearance,
        narrowest: f64,
        whole: bool,
    ) -> Vec<Segment> {
        let mut gates = Vec::<Segment>::with_capacity(48);
        let lane = self.lane(map, from, narrowest, wall_clearance.keep_lane);
        // The margin is widened because a chord between two gates cuts inside the circle round a corner.
        let turn = if whole { FINE_TURN } else { COARSE_TURN };
        let margin = wall_clearance.preferred.max(wall_clearance.radius) * (1.0 + turn * turn / 8.0);
        let mut fine = Vec::new();
        let mut end = self.end;
        for (index, step) in self.walked(map, whole).enumerate() {
            let (leg, is_far) = match step {
                Step::Walk { leg, is_far } => (leg, is_far),
                Step::End(car) => {
                    end = car;
                    break;
                }
            };
            let [first, last] = [0, 1].map(|next| map.first_sections[leg.stretch() as usize + next] as usize);
            if whole && first < last {
                fine = Section::along(map.stretch(leg.stretch()), turn).collect();
            }
            let sections = if whole && first < last { &fine } else { &map.sections[first..last] };
            let section =
                |at: usize| if leg.end() == 1 { sections[at] } else { sections[sections.len() - 1 - at].reversed() };
            // In the very corner of a room, a section has no direction.
            for section in (0..sections.len()).map(section).filter(|section| section.clearance > 1e-3) {
                let gate = section.gate(margin, lane, wall_clearance.side, [from, self.end]);
                let is_new = match gates.last() {
                    Some(last) => last.start.distance_squared(gate.start) + last.end.distance_squared(gate.end) > 1e-10,
                    None => section.leftwards().perp_dot(from - gate.at(0.5)) > 1e-9,
                };
                if is_new {
                    gates.push(gate);
                }
            }
            let Some(&gate) = gates.last().filter(|_| first < last) else { continue };
            let Section { centre, clearance, .. } = section(sections.len() - 1);
            let may_end_short = index + OVERSHOT_LEGS >= self.ahead().len() && gate.side(self.end) >= 0.0;
            if is_far || (!whole && !may_end_short && self.is_beyond_steering(centre, clearance, from)) {
                gates.push(Segment::new(gate.nearest(from), gate.nearest(from)));
                return gates;
            }
        }
        while gates.last().is_some_and(|gate| gate.side(end) >= 0.0) {
            gates.pop();
        }
        gates.push(Segment::new(end, end));
        gates
    }

    /// Returns the corners of the shortest line from `from` to the path's end that keeps its clearance from the walls.
    pub fn line(&self, map: &CorridorMap, from: DVec2, wall_clearance: WallClearance) -> Vec<DVec2> {
        corners(from, &self.gates(map, from, wall_clearance, self.bottleneck(map, from).0, true)).collect()
    }

    /// Returns the heading that follows the shortest line as an indicative route, or `None` outside the corridor. The
    /// first aim is where the line leaves the disc, round the agent's retraction, in which the body can move freely.
    /// It stops short of any later point of the line for which `cuts_corner` holds.
    pub fn heading(
        &mut self,
        map: &CorridorMap,
        spot: Spot,
        wall_clearance: WallClearance,
        cuts_corner: impl Fn(DVec2) -> bool,
    ) -> Option<Heading> {
        let disc @ (centre, clearance) = self.advance(map, spot)?;
        let (narrowest, bottleneck) = self.bottleneck(map, spot.point);
        let gates = self.gates(map, spot.point, wall_clearance, narrowest, false);
        let room = (clearance - wall_clearance.preferred).max(0.0);
        let mut aim = spot.point;
        let mut walked = 0.0;
        let mut line = corners(spot.point, &gates).peekable();
        while let Some(&corner) = line.peek() {
            let leg = Segment::new(aim, corner);
            let leaves = walked + leg.length() > LEAST_LOOK_AHEAD && corner.distance_squared(centre) > room * room;
            // The first leg is not cut short: its direction is the same, and a further aim stays valid for longer.
            let is_cut_short = leaves && walked > 0.0;
            let cut = || leg.at(leaves_disc(leg, centre, room).max((LEAST_LOOK_AHEAD - walked) / leg.length()));
            let further = if is_cut_short { cut() } else { corner };
            if walked > LEAST_LEG && cuts_corner(further) {
                break;
            }
            aim = further;
            walked += leg.length();
            if is_cut_short {
                break;
            }
            if line.next().is_some() && leaves {
                break;
            }
        }
        let mut aims = [aim; AIMS];
        for index in 1..AIMS {
            walked += if index > 1 { aims[index - 1].distance(aims[index - 2]) } else { 0.0 };
            aims[index] = if walked < SURE_LENGTH { line.next() } else { None }.unwrap_or(aims[index - 1]);
        }
        Some(Heading { aims, bottleneck, disc })
    }
}

/// Returns the fraction of a segment after which it stays outside a disc.
fn leaves_disc(segment: Segment, centre: DVec2, radius: f64) -> f64 {
    let squared = segment.vector().length_squared();
    let nearest = (centre - segment.start).dot(segment.vector()) / squared;
    let half_chord = (radius * radius - segment.at(nearest).distance_squared(centre)) / squared;
    if half_chord > 0.0 { (nearest + half_chord.sqrt()).clamp(0.0, 1.0) } else { 0.0 }
}
