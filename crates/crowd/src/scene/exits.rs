//! This module moves exits that are drawn across a door to its outer side.
//!
//! A goal or a finishing region that lies across a door would otherwise be reached before the door is passed,
//! even a shut one.

use crate::behavior::Machine;
use crate::nav::Spot;
use crate::site::{Goals, Opening, Site};
use glam::DVec2;
use std::collections::BTreeMap;
use throng_core::geom::{Bounds, Region, Segment, Shape};

/// A shape that reaches no more than this many metres before a door is taken to mark that door.
const MARK_DEPTH: f64 = 1.5;
/// An agent has passed a door once it is this many metres beyond the door's line.
const THRESHOLD: f64 = 0.05;
/// A moved shape is at least this many metres deep, so that a body can step into it.
const LEAST_DEPTH: f64 = 0.4;

/// An exit finder works out which side of each door is the outer one.
pub(super) struct ExitFinder<'a> {
    site: &'a Site,
    starts: &'a [Spot],
    bounds: Bounds,
    /// For each layer, this holds the rooms that the walls and the shut doors enclose.
    rooms: BTreeMap<u8, Region>,
}

pub(crate) fn put_exits_beyond_doors(
    site: &Site,
    goals: &mut Goals,
    machine: &Machine,
    starts: &[Spot],
    bounds: Bounds,
) {
    let mut finder = ExitFinder::new(site, starts, bounds);
    for index in goals.indices() {
        let is_plain = !goals.get(index).moves() && !goals.is_queue_layout(index);
        if is_plain && let Some(beyond) = finder.beyond_door(goals.shape(index, 0.0), goals.layer(index)) {
            goals.replace(index, beyond);
        }
    }
    let finishes = finishing_states(machine);
    let layers = 0..site.layers.list.len() as u8;
    for transition in machine.states.iter().flat_map(|state| &state.transitions) {
        if transition.target.options(None).into_iter().any(|state| finishes[state.index()]) {
            transition.condition.move_beyond_doors(&mut |shape| {
                layers.clone().filter_map(|layer| Some((layer, finder.beyond_door(shape, layer)?))).collect()
            });
        }
    }
}

/// Returns, for each state, whether it is final or leads to a final state with no further walking.
fn finishing_states(machine: &Machine) -> Vec<bool> {
    let mut earlier = vec![Vec::new(); machine.states.len()];
    for (index, state) in machine.states.iter().enumerate() {
        for transition in state.transitions.iter().filter(|it| !it.condition.is_about_place()) {
            transition.target.options(None).into_iter().for_each(|next| earlier[next.index()].push(index));
        }
    }
    let mut finishes = vec![false; machine.states.len()];
    let mut open: Vec<usize> = (0..finishes.len()).filter(|&state| machine.states[state].is_final).collect();
    while let Some(state) = open.pop() {
        if !std::mem::replace(&mut finishes[state], true) {
            open.extend(&earlier[state]);
        }
    }
    finishes
}

/// Returns a point just to the left of the middle of a span.
fn left_of(span: Segment) -> DVec2 {
    span.at(0.5) + span.vector().normalize().perp() * THRESHOLD
}

impl<'a> ExitFinder<'a> {
    pub fn new(site: &'a Site, starts: &'a [Spot], bounds: Bounds) -> Self {
        Self { site, starts, bounds, rooms: BTreeMap::new() }
    }

    fn doors_on(&self, layer: u8) -> impl Iterator<Item = &'a Opening> + use<'a> {
        self.site.openings.iter().filter(move |it| it.door.is_some() && it.line_on(layer).is_some())
    }

    /// Returns a shape moved beyond the door that it marks, or `None` if it marks none.
    fn beyond_door(&mut self, shape: Shape, layer: u8) -> Option<Shape> {
        let is_marked = |opening: &&Opening| match shape {
            Shape::Point(point) => opening.span.distance(point) <= THRESHOLD,
            _ => shape.contains(opening.span.at(0.5)),
        };
        self.doors_on(layer).filter(is_marked).find_map(|opening| {
            let exit = opening.door.and_then(|door| self.site.doors[door].exit);
            let known = exit
                .and_then(|exit| exit.is_outside_left)
                .map(|is_left| if is_left { opening.span } else { opening.span.reversed() });
            part_beyond(shape, known.or_else(|| self.outwards(opening.span, layer))?)
        })
    }

    /// Returns the span, turned so that its outer side is on its left. That is the side that is outdoors, else the one
    /// that is more doors away from where most people come from, else the one that most of them do not start on.
    pub fn outwards(&mut self, span: Segment, layer: u8) -> Option<Segment> {
        let doors: Vec<Segment> = self.doors_on(layer).map(|door| door.span).collect();
        let rooms = self.rooms.entry(layer).or_insert_with(|| self.site.rooms_between_doors(layer, self.bounds));
        let sides = [span, span.reversed()];
        let [left, right] = sides.map(|side| rooms.piece_at(left_of(side)));
        let [left, right] = [left?, right?];

        // People from other layers come in by the flights.
        let is_local = |start: &&Spot| start.layer == layer;
        let mut origins: Vec<(DVec2, usize)> = self.starts.iter().filter(is_local).map(|it| (it.point, 1)).collect();
        let from_elsewhere = self.starts.len() - origins.len();
        let flights = self.site.layers.flights.iter().filter_map(|flight| flight.leaving(layer));
        origins.extend(flights.map(|run| (run.at(0.01), from_elsewhere)));

        let outdoors = rooms.piece_at(self.bounds.min - 1.0);
        let leftward_lead: i64 = if left == right {
            origins.iter().map(|&(point, count)| -span.side(point).signum() as i64 * count as i64).sum()
        } else if outdoors == Some(left) || outdoors == Some(right) {
            if outdoors == Some(left) { 1 } else { -1 }
        } else {
            let [to_left, to_right] = [left, right].map(|room| doors_away(rooms, &doors, room));
            let vote = |&(point, count): &(DVec2, usize)| {
                let room = rooms.piece_at(point)?;
                Some(to_left[room].cmp(&to_right[room]) as i64 * count as i64)
            };
            origins.iter().filter_map(vote).sum()
        };
        (leftward_lead != 0).then_some(sides[usize::from(leftward_lead < 0)])
    }
}

/// Returns, for each room, the fewest doors between it and the room `origin`.
fn doors_away(rooms: &Region, doors: &[Segment], origin: usize) -> Vec<usize> {
    let rooms_at = |door: &Segment| rooms.piece_at(left_of(*door)).zip(rooms.piece_at(left_of(door.reversed())));
    let links: Vec<(usize, usize)> = doors.iter().filter_map(rooms_at).flat_map(|(a, b)| [(a, b), (b, a)]).collect();
    let mut counts = vec![usize::MAX; rooms.pieces.len()];
    counts[origin] = 0;
    let mut open = std::collections::VecDeque::from([origin]);
    while let Some(room) = open.pop_front() {
        for &(_, next) in links.iter().filter(|(from, _)| *from == room) {
            if counts[next] == usize::MAX {
                counts[next] = counts[room] + 1;
                open.push_back(next);
            }
        }
    }
    counts
}

/// Returns the shape that replaces this one on the left of a door.
/// Returns `None` if the shape reaches far to the right of the door, or not at all.
fn part_beyond(shape: Shape, door: Segment) -> Option<Shape> {
    let axis = door.vector().normalize();
    if let Shape::Point(point) = shape {
        return Some(Shape::Point(door.nearest(point) + axis.perp() * LEAST_DEPTH));
    }
    let local = |corner: DVec2| DVec2::new((corner - door.start).dot(axis), (corner - door.start).dot(axis.perp()));
    let Bounds { min, max } = Bounds::of(shape.outline().into_iter().map(local));
    let corner = door.start + axis.rotate(min.with_y(THRESHOLD));
    let size = DVec2::new(max.x - min.x, (max.y - THRESHOLD).max(LEAST_DEPTH));
    (-MARK_DEPTH..-1e-3).contains(&min.y).then_some(Shape::Box { corner, size, axis })
}
