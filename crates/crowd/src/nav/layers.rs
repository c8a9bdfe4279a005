//! This module describes storeys, and the flights of stairs or ramps between them.
//!
//! Everyone is on one layer. A flight belongs to both of its layers, and whoever crosses its middle changes over.

use super::{FREE_SPEED, FreeSpace, Lattice, Outline, Ring, Seam, Spot};
use glam::DVec2;
use throng_core::geom::{Bounds, Segment, Shape};

/// A flight reaches this many metres into its layer, so that rounding leaves no crack between them.
const OVERLAP: f64 = 0.05;

#[derive(Clone, Debug)]
pub(crate) struct Layer {
    pub name: String,
    pub height: f64,
    pub is_landing: bool,
    /// A layer without an outline is unbounded.
    pub outline: Option<Ring>,
    /// An apron is ground beyond the outline: a further floor, or the ground outside a door on the layer's edge.
    pub aprons: Vec<Ring>,
    /// This many of the aprons, from the first, are floors on which people may start.
    pub floor_count: usize,
    /// These are the indices of the flights that begin or end on the layer.
    pub flights: Vec<u32>,
}

impl Layer {
    pub fn holds(&self, point: DVec2) -> bool {
        let contains = |ring: &Ring| throng_core::geom::polygon::contains(ring, point);
        self.outline.as_ref().is_none_or(contains) || self.aprons.iter().any(contains)
    }
}

/// A pace says how a flight changes a person's horizontal speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pace {
    /// The horizontal speed is at most this many metres per second.
    AtMost(f64),
    /// The horizontal speed is this fraction of the person's speed on the level.
    Share(f64),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct StairFlight {
    /// The run is the flight's centre line, from its first layer to its second.
    pub run: Segment,
    pub width: f64,
    pub layers: [u8; 2],
    /// The first pace applies along the run, and the second against it.
    pub paces: [Pace; 2],
    /// At most this many persons per second pass either end.
    pub capacity: Option<f64>,
    /// An escalator's steps carry everyone along the run at this horizontal speed, in metres per second.
    pub belt: Option<f64>,
}

impl StairFlight {
    /// Returns the horizontal speed on the flight of a person who walks at `level_speed` elsewhere.
    pub fn speed_along(&self, direction: DVec2, level_speed: f64) -> f64 {
        match self.paces[usize::from(direction.dot(self.run.vector()) < 0.0)] {
            Pace::AtMost(speed) if self.belt.is_some() => speed,
            Pace::AtMost(speed) => speed.min(level_speed),
            Pace::Share(share) => share * level_speed,
        }
    }

    /// Returns how many times longer walking in this direction takes on the flight than on the level.
    /// Against an escalator, the factor is so large that any other route is better.
    pub fn slowness(&self, direction: DVec2) -> f64 {
        let level_speed = f64::from(FREE_SPEED);
        if self.opposes(direction) { 1000.0 } else { (level_speed / self.speed_along(direction, level_speed)).max(1.0) }
    }

    /// Returns whether the flight is an escalator that runs against this direction.
    pub fn opposes(&self, direction: DVec2) -> bool {
        self.belt.is_some() && direction.dot(self.run.vector()) < 0.0
    }

    /// Returns the line from rail to rail, at a fraction of the run.
    pub fn across(&self, share: f64) -> Segment {
        let half = self.run.vector().normalize().perp() * self.width / 2.0;
        Segment::new(self.run.at(share) - half, self.run.at(share) + half)
    }

    /// Returns the part of a line that lies on the flight, grown by `margin` metres along and across its run.
    pub fn clip(&self, line: Segment, margin: DVec2) -> Option<Segment> {
        line.clipped_to_strip(self.run, margin.x, self.width / 2.0 + margin.y)
    }

    /// Returns the layer that the flight joins to `layer`.
    pub fn other_layer(&self, layer: u8) -> Option<u8> {
        self.layers.iter().position(|&own| own == layer).map(|end| self.layers[1 - end])
    }

    /// Returns a box that contains the footprint.
    pub fn bounds(&self) -> Bounds {
        let half = self.run.vector().normalize().perp().abs() * (self.width / 2.0 + 1e-6);
        let Bounds { min, max } = self.run.bounds().grown(1e-6);
        Bounds { min: min - half, max: max + half }
    }

    /// Returns how far along the flight a point lies, from 0 to 1, or `None` if the point is not on it.
    pub fn share(&self, point: DVec2) -> Option<f64> {
        let share = (point - self.run.start).dot(self.run.vector()) / self.run.vector().length_squared();
        ((0.0..=1.0).contains(&share) && self.run.side(point).abs() <= self.width / 2.0 * self.run.length())
            .then_some(share)
    }

    pub fn footprint(&self) -> Ring {
        self.run.strip(self.width / 2.0, 0.0)
    }

    /// Returns the run, directed away from `layer`.
    pub fn leaving(&self, layer: u8) -> Option<Segment> {
        self.layers.contains(&layer).then(|| if self.layers[0] == layer { self.run } else { self.run.reversed() })
    }

    /// Returns the rails along both sides, and more between them if the flight is wider than it is long.
    /// The maps of its two layers agree at its middle only where a rail is nearer than its ends.
    pub fn rails(&self) -> impl Iterator<Item = Segment> {
        let lanes = (self.width / self.run.length() * 1.01).ceil();
        let across = self.run.vector().normalize().perp();
        (0..=lanes as u32).map(move |rail| {
            let offset = across * self.width * (f64::from(rail) / lanes - 0.5);
            Segment::new(self.run.start + offset, self.run.end + offset)
        })
    }

    pub fn seam(&self) -> Seam {
        Seam { span: self.across(0.5), layers: self.layers }
    }

    /// Returns the half of the footprint that belongs to the other layer.
    pub(super) fn far_half(&self, layer: u8) -> Option<Ring> {
        self.leaving(layer).map(|run| Segment::new(run.at(0.5), run.end).strip(self.width / 2.0, 0.0))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Layers {
    /// The first layer is the ground.
    pub list: Vec<Layer>,
    pub flights: Vec<StairFlight>,
    /// Each flight has a name, which may be empty.
    pub flight_names: Vec<String>,
}

impl Default for Layers {
    fn default() -> Self {
        Self {
            list: vec![Layer {
                name: "ground".into(),
                height: 0.0,
                is_landing: false,
                outline: None,
                aprons: Vec::new(),
                floor_count: 0,
                flights: Vec::new(),
            }],
            flights: Vec::new(),
            flight_names: Vec::new(),
        }
    }
}

impl Layers {
    #[inline]
    pub fn are_several(&self) -> bool {
        self.list.len() > 1
    }

    /// Returns the flight at a point of a layer, and the fraction of its run at which the point lies.
    pub fn flight_at(&self, point: DVec2, layer: u8) -> Option<(&StairFlight, f64)> {
        self.flights_of(layer).find_map(|flight| Some((flight, flight.share(point)?)))
    }

    pub fn add_flight(&mut self, flight: StairFlight) {
        for layer in flight.layers {
            self.list[usize::from(layer)].flights.push(self.flights.len() as u32);
        }
        self.flights.push(flight);
    }

    #[inline]
    pub fn flights_of(&self, layer: u8) -> impl Iterator<Item = &StairFlight> + Clone {
        self.list[usize::from(layer)].flights.iter().map(|&index| &self.flights[index as usize])
    }

    /// Returns the rise of a flight for each metre of its run.
    pub fn slope(&self, flight: &StairFlight) -> f64 {
        let [start, end] = flight.layers.map(|layer| self.list[usize::from(layer)].height);
        (end - start) / flight.run.length()
    }

    /// Returns whether a point is within a layer's edge, or on one of its flights.
    pub fn holds(&self, point: DVec2, layer: u8) -> bool {
        self.list[usize::from(layer)].holds(point) || self.flight_at(point, layer).is_some()
    }

    /// If a door stands on the edge of a layer, adds ground outside it, so that people can pass it.
    pub fn open_edge_at(&mut self, door: Segment, layer: u8) {
        const APRON_DEPTH: f64 = 1.0;
        const SLACK: f64 = 0.1;
        let middle = door.at(0.5);
        let normal = door.vector().normalize().perp();
        let leads_out =
            |way: &DVec2| self.holds(middle - way * SLACK, layer) && !self.holds(middle + way * SLACK, layer);
        if let Some(way) = [normal, -normal].into_iter().find(leads_out) {
            let run = Segment::new(middle - way * SLACK, middle + way * APRON_DEPTH);
            self.list[usize::from(layer)].aprons.push(run.strip(door.length() / 2.0, 0.0));
        }
    }

    /// Returns whether one of two spots is on a flight that leads to the other's layer.
    pub fn join_at(&self, first: Spot, second: Spot) -> bool {
        let leads_to = |from: Spot, to: Spot| {
            self.flight_at(from.point, from.layer).is_some_and(|(flight, _)| flight.layers.contains(&to.layer))
        };
        leads_to(first, second) || leads_to(second, first)
    }

    /// Returns a function that measures distances from `start`, ignoring walls: straight on the same layer, and by the
    /// shortest chain of flights to others. It gives `None` for a layer that no flights lead to.
    pub fn distances_from(&self, start: Spot) -> impl Fn(Spot) -> Option<f64> {
        let both_ways = self.flights.iter().flat_map(|flight| {
            let ends = [(flight.run.start, flight.layers[0]), (flight.run.end, flight.layers[1])];
            let [first, second] = ends.map(|(point, layer)| Spot { point, layer });
            [Some([first, second]), flight.belt.is_none().then_some([second, first])]
        });
        // The open list holds each flight that is yet to be taken, with the least distance to its far end.
        let mut open: Vec<([Spot; 2], f64)> = both_ways.flatten().map(|ends| (ends, f64::INFINITY)).collect();
        let mut reached = vec![(start, 0.0)];
        loop {
            let (here, so_far) = reached[reached.len() - 1];
            for ([from, to], least) in open.iter_mut().filter(|([from, _], _)| from.layer == here.layer) {
                *least = least.min(so_far + here.point.distance(from.point) + from.point.distance(to.point));
            }
            let nearest = (0..open.len()).min_by(|&a, &b| open[a].1.total_cmp(&open[b].1));
            let Some(index) = nearest.filter(|&index| open[index].1.is_finite()) else { break };
            let ([_, to], distance) = open.swap_remove(index);
            reached.push((to, distance));
        }
        move |end| {
            let on_its_layer = reached.iter().filter(|(spot, _)| spot.layer == end.layer);
            on_its_layer.map(|(spot, so_far)| so_far + spot.point.distance(end.point)).reduce(f64::min)
        }
    }

    /// Returns the layer of an agent that was on layer `old` and has moved to `point`.
    pub fn track(&self, old: u8, point: DVec2) -> u8 {
        self.flight_at(point, old).map_or(old, |(flight, share)| flight.layers[usize::from(share > 0.5)])
    }

    /// Returns the height and the gradient of the ground at a point of a layer.
    pub fn ground(&self, point: DVec2, layer: u8) -> (f64, DVec2) {
        let height = |layer: u8| self.list[usize::from(layer)].height;
        self.flight_at(point, layer).map_or((height(layer), DVec2::ZERO), |(flight, share)| {
            let [start, end] = flight.layers.map(height);
            let along = flight.run.vector();
            (start + (end - start) * share, along * ((end - start) / along.length_squared()))
        })
    }

    pub fn highest_at(&self, point: DVec2) -> u8 {
        let above = self.list.iter().zip(0..).filter(|(layer, _)| layer.holds(point));
        self.track(above.max_by(|a, b| a.0.height.total_cmp(&b.0.height)).map_or(0, |(_, layer)| layer), point)
    }

    /// Returns the highest layer within `heights`, preferring those that extend over the point.
    pub fn highest_within(&self, point: DVec2, heights: &std::ops::RangeInclusive<f64>) -> u8 {
        let within = self.list.iter().zip(0..).filter(|(layer, _)| heights.contains(&layer.height));
        let ranked = within.map(|(layer, index)| (self.holds(point, index), layer.height, index));
        let top = ranked.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        self.track(top.map_or(0, |(.., index)| index), point)
    }

    pub fn bounds(&self) -> Bounds {
        let outlines = self.list.iter().flat_map(|layer| layer.outline.iter().chain(&layer.aprons).cloned());
        Bounds::of(outlines.chain(self.flights.iter().map(StairFlight::footprint)).flatten())
    }

    /// Returns the outlines of a layer, its flights and its aprons. An unbounded layer ends at `frame`.
    pub fn walkable(&self, layer: u8, frame: Bounds) -> Vec<Ring> {
        let own = self.list[usize::from(layer)].outline.clone();
        let flights = self.flights_of(layer).filter_map(|flight| {
            let run = flight.leaving(layer)?;
            Some(Segment::new(run.at(-OVERLAP / run.length()), run.end).strip(flight.width / 2.0, 0.0))
        });
        let aprons = self.list[usize::from(layer)].aprons.iter().cloned();
        flights
            .chain(aprons)
            .chain([own.unwrap_or_else(|| Shape::aligned_box(frame.min, frame.max).outline())])
            .collect()
    }

    /// Returns the walls that keep people on the layers: their edges, the rails, and the far end of each flight.
    pub fn walls(&self) -> Vec<Outline> {
        let mut walls = Vec::new();
        let lattice = Lattice::around(self.bounds());
        for (own, layer) in self.list.iter().zip(0..) {
            let mut add = |corners: Vec<DVec2>, closed| {
                walls.push(Outline { layer, ..Outline::for_everyone(corners, closed) });
            };
            if own.outline.is_some() {
                let space = FreeSpace { walkable: self.walkable(layer, Bounds::EMPTY), solids: Vec::new() };
                for ring in space.rings(lattice) {
                    add(ring.into_iter().rev().collect(), true);
                }
            }
            for flight in self.flights_of(layer) {
                let outward = |rail: Segment| if flight.layers[0] == layer { rail } else { rail.reversed() };
                let rails: Vec<Segment> = flight.rails().map(outward).collect();
                let [first, between @ .., last] = &rails[..] else { continue };
                add(vec![first.start, first.end, last.end, last.start], false);
                between.iter().for_each(|rail| add(vec![rail.start, rail.end], false));
            }
        }
        walls
    }
}
