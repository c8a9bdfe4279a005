//! This module finds a cheaper way over slopes and surfaces for the part of a route that has no door, lift or flight in it.
//!
//! The corridor map still chooses among those, since it knows their queues. The search here is A* on a grid with 16 directions.

use super::trip::{GOLDEN, WORTH_SWITCHING, company};
use super::{Agent, Router, Trip, counts_for};
use crate::nav::{Outline, Walls, shortest_path};
use crate::site::Site;
use glam::{DVec2, IVec2};
use std::collections::BTreeSet;
use throng_core::geom::{Bounds, Segment};
use throng_core::spatial::Structure;

/// A grid has about this many nodes, unless that would put them closer than `FINEST` metres.
const NODES: f64 = 40_000.0;
const FINEST: f64 = 0.5;
/// A link keeps this many metres from walls.
const CLEARANCE: f64 = 0.3;
/// A leg ends this many metres before a door, a lift or a flight.
const APPROACH: f64 = 2.0;
/// A leg of fewer metres is not worth a search.
const SHORTEST_LEG: f64 = 4.0;
/// A straight line replaces a part of the grid's path unless it costs more than this many times as much.
const STRAIGHTENING: f64 = 1.005;
/// A crowd spreads over this many metres on the outside of a corner, since all would otherwise jam at one point.
const SPREAD: f64 = 3.0;
/// These are half of the directions. The others are their opposites.
const DIRECTIONS: [[i32; 2]; 8] = [[1, 0], [2, 1], [1, 1], [1, 2], [0, 1], [-1, 2], [-1, 1], [-2, 1]];

/// Agents with the same terrain key share a grid.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TerrainKey {
    classes: u32,
    layer: u8,
    /// These dynamic sets are doors, or are present and do not move.
    sets: BTreeSet<usize>,
}

pub(super) struct TerrainGrid {
    origin: DVec2,
    spacing: f64,
    size: IVec2,
    layer: u8,
    /// No leg crosses these lines: the doors, the flights, and the walls that come and go.
    passages: Walls,
    walls: Walls,
    /// Each node has the cost of its link in each direction, which is infinite if there is none.
    links: Vec<[f32; 16]>,
}

fn offset(direction: usize) -> IVec2 {
    IVec2::from(DIRECTIONS[direction % 8]) * if direction < 8 { 1 } else { -1 }
}

impl TerrainGrid {
    fn new(site: &Site, area: Bounds, key: &TerrainKey) -> Self {
        let TerrainKey { classes, layer, .. } = *key;
        let line = |line: Segment| Outline::for_everyone(vec![line.start, line.end], false);
        let doors = site.openings.iter().filter_map(|opening| opening.line_on(layer));
        let lifts = site.lifts.iter().filter(|lift| lift.landings.iter().any(|landing| landing.layer == layer));
        let flights = site.layers.flights_of(layer).map(|flight| Outline::for_everyone(flight.footprint(), true));
        let changing = key.sets.iter().flat_map(|&set| &site.dynamic[set].outlines);
        let is_own = |outline: &&Outline| outline.layer == layer && counts_for(outline, classes);
        let passages: Vec<Outline> = doors
            .chain(lifts.map(|lift| lift.door))
            .map(line)
            .chain(flights)
            .chain(changing.filter(is_own).cloned())
            .collect();
        let spacing = (area.size().element_product() / NODES).sqrt().max(FINEST);
        let mut grid = Self {
            origin: area.min,
            spacing,
            size: (area.size() / spacing).as_ivec2() + 1,
            layer,
            walls: Walls::new(site.avoided().filter(is_own).chain(&passages), Structure::Bvh),
            passages: Walls::new(&passages, Structure::Bvh),
            links: Vec::new(),
        };
        let link = |node: u32, direction: usize| {
            let to = grid.node(grid.cell(node) + offset(direction))?;
            grid.free_cost(site, Segment::new(grid.point(node), grid.point(to)), CLEARANCE)
        };
        let links = |node| std::array::from_fn(|direction| link(node, direction).unwrap_or(f64::INFINITY) as f32);
        grid.links = (0..grid.size.element_product() as u32).map(links).collect();
        grid
    }

    fn cell(&self, node: u32) -> IVec2 {
        IVec2::new(node as i32 % self.size.x, node as i32 / self.size.x)
    }

    fn node(&self, cell: IVec2) -> Option<u32> {
        (cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all()).then(|| (cell.y * self.size.x + cell.x) as u32)
    }

    fn point(&self, node: u32) -> DVec2 {
        self.origin + self.cell(node).as_dvec2() * self.spacing
    }

    fn cost(&self, site: &Site, line: Segment) -> f64 {
        site.walking_cost(line, self.layer, self.spacing / 2.0)
    }

    /// Returns the cost of a line, unless a wall comes within `clearance` metres of it.
    fn free_cost(&self, site: &Site, line: Segment, clearance: f64) -> Option<f64> {
        let is_blocked = self.walls.any_along(line, clearance, |wall| wall.segment.separation(line) < clearance);
        (!is_blocked).then(|| self.cost(site, line))
    }

    /// Returns the nearest node that a point can see, and that is clear of the walls.
    fn node_near(&self, site: &Site, point: DVec2) -> Option<u32> {
        let middle = ((point - self.origin) / self.spacing).round().as_ivec2();
        let around =
            (-1..=1).flat_map(|y| (-1..=1).filter_map(move |x| self.node(middle.saturating_add(IVec2::new(x, y)))));
        let is_usable = |&node: &u32| {
            self.links[node as usize].iter().any(|cost| cost.is_finite())
                && self.free_cost(site, Segment::new(point, self.point(node)), 1e-3).is_some()
        };
        around.filter(is_usable).min_by_key(|&node| self.point(node).distance(point).to_bits())
    }

    /// Returns the part of a line of corners that comes before its first passage.
    fn first_leg(&self, corners: &[DVec2]) -> Vec<DVec2> {
        let mut leg = Vec::new();
        leg.extend(corners.first());
        for &[start, end] in corners.array_windows() {
            let way = Segment::new(start, end);
            let mut first = f64::INFINITY;
            self.passages.in_area(way.bounds().grown(1e-3), |index| {
                let line = self.passages.get(index).segment;
                if line.separation(way) < 1e-3 {
                    let [before, after] = [line.side(start).abs(), line.side(end).abs()];
                    first = first.min(way.length() * before / (before + after).max(1e-12));
                }
            });
            if first.is_finite() {
                leg.extend((first > APPROACH).then(|| start.move_towards(end, first - APPROACH)));
                break;
            }
            leg.push(end);
        }
        leg
    }

    /// Returns the corners between the ends of a way that costs clearly less than a leg, if there is one.
    fn cheaper_than(&self, site: &Site, leg: &[DVec2]) -> Option<Vec<DVec2>> {
        let lines = || leg.array_windows().map(|&[start, end]| Segment::new(start, end));
        let budget = WORTH_SWITCHING * lines().map(|line| self.cost(site, line)).sum::<f64>();
        let length: f64 = lines().map(|line| line.length()).sum();
        let least = site.least_cost_per_metre();
        if length < SHORTEST_LEG || budget <= least * length {
            return None;
        }
        let [from, to] = [leg[0], leg[leg.len() - 1]];
        let ends = [self.node_near(site, from)?, self.node_near(site, to)?];
        let links = |node: u32| {
            let open = self.links[node as usize].into_iter().enumerate().filter(|(_, cost)| cost.is_finite());
            open.filter_map(move |(direction, cost)| {
                Some((self.node(self.cell(node) + offset(direction))?, cost.into()))
            })
        };
        let estimate = |node| least * self.point(node).distance(self.point(ends[1]));
        let (nodes, _) = shortest_path(self.links.len(), ends, links, estimate)?;
        let points: Vec<DVec2> =
            [from].into_iter().chain(nodes.into_iter().map(|node| self.point(node))).chain([to]).collect();

        let mut corners = Vec::new();
        let mut anchor = from;
        let mut before_anchor = 0.0;
        let mut from_anchor = 0.0;
        for &[last, next] in points.array_windows() {
            let step = self.cost(site, Segment::new(last, next));
            match self.free_cost(site, Segment::new(anchor, next), 1e-3) {
                Some(straight) if straight <= STRAIGHTENING * (from_anchor + step) => from_anchor += step,
                _ => {
                    before_anchor += self.cost(site, Segment::new(anchor, last));
                    corners.push(last);
                    anchor = last;
                    from_anchor = step;
                }
            }
        }
        (before_anchor + self.cost(site, Segment::new(anchor, to)) < budget).then_some(corners)
    }

    /// Moves each corner up to `offset` metres to the outside of its bend, as far as the ground there is free and no worse.
    fn widen(&self, site: &Site, [from, to]: [DVec2; 2], corners: &mut [DVec2], offset: f64) {
        for index in 0..corners.len() {
            let before = index.checked_sub(1).map_or(from, |index| corners[index]);
            let after = corners.get(index + 1).copied().unwrap_or(to);
            let corner = corners[index];
            let outwards =
                ((corner - before).normalize_or_zero() + (corner - after).normalize_or_zero()).normalize_or_zero();
            let cost_by = |point: DVec2| {
                let lines = [Segment::new(before, point), Segment::new(point, after)];
                lines.into_iter().map(|line| self.free_cost(site, line, 1e-3)).sum::<Option<f64>>()
            };
            let Some(least) = cost_by(corner) else { continue };
            let is_usable = |&distance: &f64| {
                let point = corner + outwards * distance;
                self.free_cost(site, Segment::new(corner, point), CLEARANCE).is_some()
                    && cost_by(point).is_some_and(|cost| cost <= least + 2.0 * distance)
            };
            corners[index] += outwards * [offset, offset / 2.0].into_iter().find(is_usable).unwrap_or(0.0);
        }
    }
}

impl Router {
    /// Returns where the first leg of a trip ends, and the corners of a cheaper way there, which may be none.
    ///
    /// It returns `None` if the leg ends at a point that `is_known`, since that search has been made.
    pub fn way_over_terrain(
        &self,
        trip: &Trip,
        agent: Agent,
        is_known: impl Fn(DVec2) -> bool,
    ) -> Option<(DVec2, Vec<DVec2>)> {
        let routing = agent.world.routing();
        let site = agent.site();
        let present = (0..site.dynamic.len())
            .filter(|&set| site.dynamic[set].motion.is_none() && agent.world.obstacles.is_present(set));
        let sets: BTreeSet<usize> = present.chain(site.doors.iter().map(|door| door.leaves)).collect();
        let key = TerrainKey { classes: routing.map_set(agent).classes, layer: agent.layer(), sets };
        routing.terrain.retain(|other| other.sets == key.sets);
        let grid = routing.terrain.get(key.clone(), || TerrainGrid::new(site, routing.area, &key));
        let mut corners = vec![agent.position()];
        if trip.is_direct {
            corners.push(trip.path.end);
        } else {
            corners.extend(trip.path.line(&trip.map, agent.position(), self.wall_clearance(agent)));
        }
        let leg = grid.first_leg(&corners);
        let end = *leg.last().filter(|&&end| !is_known(end))?;
        let mut corners = grid.cheaper_than(site, &leg).unwrap_or_default();
        let offset = SPREAD * company(agent) * (f64::from(agent.id().0) * GOLDEN).fract();
        grid.widen(site, [agent.position(), end], &mut corners, offset);
        Some((end, corners))
    }
}
