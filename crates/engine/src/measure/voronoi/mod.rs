//! Computes Voronoi cells, in which each person owns the walkable ground that is nearer to them than to anyone else.

mod cell;
mod walls;

use glam::DVec2;
use throng_core::frame::Zone;
use throng_core::geom::{Bounds, Region, Shape, polygon};
use throng_core::spatial::Bvh;
use walls::Boundary;

/// At most this many people outside the zone get cells, the nearest first.
const MOST_OUTSIDERS: usize = 2000;

/// This struct holds the zones of one floor, which share their cells, and the ground around them.
/// Coordinates are relative to the zones' centre, to keep precision on a map.
pub(super) struct Ground {
    origin: DVec2,
    /// Each zone has its box, and is divided into convex parts.
    zones: Vec<(Bounds, Vec<Vec<DVec2>>)>,
    zone_index: Bvh,
    /// This box contains all the zones.
    extent: Bounds,
    cutoff: Option<f64>,
    /// This box contains the whole walkable area.
    frame: Vec<DVec2>,
    boundary: Boundary,
}

/// A claim is the part of one person's cell that lies in the zone.
pub(super) struct Claim {
    pub person: usize,
    /// `area` is in square metres, and `share` is the fraction of the whole cell.
    pub area: f64,
    pub share: f64,
}

/// Cuts a ring down to its part within a convex outline. `spare` is a buffer.
fn cut_to(ring: &mut Vec<DVec2>, spare: &mut Vec<DVec2>, convex: &[DVec2]) {
    let turn = polygon::signed_area(convex).signum();
    for edge in polygon::edges(convex) {
        let inward = edge.vector().perp() * turn;
        cell::clip(ring, spare, inward, inward.dot(edge.start));
    }
}

fn convex_parts(outline: Vec<DVec2>) -> Vec<Vec<DVec2>> {
    let is_convex = area(&polygon::convex_hull(outline.clone())) <= area(&outline) * (1.0 + 1e-12);
    if is_convex { vec![outline] } else { polygon::triangulate(&outline).chunks(3).map(<[_]>::to_vec).collect() }
}

fn area(ring: &[DVec2]) -> f64 {
    if ring.len() < 3 { 0.0 } else { polygon::signed_area(ring).abs() }
}

impl Ground {
    /// The zones must have the same cut-off radius.
    pub fn new(zones: &[&Zone], walkable: &Region) -> Self {
        let origin = Bounds::of(zones.iter().flat_map(|zone| &zone.outline).copied()).centre();
        let outlines: Vec<Vec<DVec2>> =
            zones.iter().map(|zone| zone.outline.iter().map(|&at| at - origin).collect()).collect();
        let boxes: Vec<Bounds> = outlines.iter().map(|outline| Bounds::of(outline.iter().copied())).collect();
        let boundary = Boundary::new(walkable, origin);
        let extent = Bounds::of(outlines.iter().flatten().copied());
        let frame = boundary.bounds().union(extent).grown(1.0);
        Self {
            origin,
            zone_index: Bvh::new(boxes.iter().copied()),
            zones: boxes.into_iter().zip(outlines.into_iter().map(convex_parts)).collect(),
            extent,
            cutoff: zones[0].cutoff,
            frame: Shape::aligned_box(frame.min, frame.max).outline(),
            boundary,
        }
    }

    /// Says of each site whether its cell may meet a zone. It cannot if one other site is nearer to the whole of the zone.
    fn claimants(&self, sites: &[DVec2]) -> Vec<bool> {
        let mut may_claim = vec![false; sites.len()];
        for &(Bounds { min, max }, _) in &self.zones {
            let centre = min.midpoint(max);
            let Some(rival) = sites.iter().min_by_key(|site| site.distance_squared(centre).to_bits()) else { break };
            let corners = [min, max, min.with_y(max.y), max.with_y(min.y)].map(|at| (at, at.distance_squared(*rival)));
            for (site, may_claim) in sites.iter().zip(&mut may_claim) {
                *may_claim = *may_claim || corners.iter().any(|&(at, rivals)| at.distance_squared(*site) <= rivals);
            }
        }
        may_claim
    }

    /// Returns the claims on each zone, in order of person. People on the same point share a cell.
    pub fn claims(&self, people: &[(usize, DVec2)]) -> Vec<Vec<Claim>> {
        let mut people: Vec<(DVec2, usize)> =
            people.iter().map(|&(at, point)| (point - self.origin + 0.0, at)).collect();
        let most = people.iter().filter(|person| self.extent.contains(person.0)).count() + MOST_OUTSIDERS;
        if people.len() > most {
            people.select_nth_unstable_by_key(most, |person| self.extent.distance_squared(person.0).to_bits());
            people.truncate(most);
        }
        let axis = Bounds::of(people.iter().map(|person| person.0)).longer_axis();
        people.sort_unstable_by(|(a, _), (b, _)| {
            a[axis].total_cmp(&b[axis]).then_with(|| a[1 - axis].total_cmp(&b[1 - axis]))
        });
        let piles: Vec<&[(DVec2, usize)]> = people.chunk_by(|a, b| a.0 == b.0).collect();
        let sites: Vec<DVec2> = piles.iter().map(|pile| pile[0].0).collect();
        let mut claims: Vec<Vec<Claim>> = self.zones.iter().map(|_| Vec::new()).collect();
        let [mut cell, mut part, mut spare] = [const { Vec::new() }; 3];
        let mut near = Vec::new();
        for (index, _) in self.claimants(&sites).into_iter().enumerate().filter(|it| it.1) {
            match self.cutoff {
                Some(radius) => cell = Shape::Circle { centre: sites[index], radius }.outline(),
                None => cell.clone_from(&self.frame),
            }
            cell::cut_by_neighbours(&mut cell, &mut spare, &sites, index, axis);
            let mut in_zone = |ring: &Vec<DVec2>, zone: usize| {
                let inside = |convex: &Vec<DVec2>| {
                    part.clone_from(ring);
                    cut_to(&mut part, &mut spare, convex);
                    area(&part)
                };
                self.zones[zone].1.iter().map(inside).sum::<f64>()
            };
            near.clear();
            self.zone_index.in_area(Bounds::of(cell.iter().copied()), |zone| near.push(zone as usize));
            near.retain(|&zone| in_zone(&cell, zone) > 0.0);
            let rings = if near.is_empty() { Vec::new() } else { self.boundary.reachable_part(&cell, sites[index]) };
            let size: f64 = rings.iter().map(|(ring, sign)| sign * area(ring)).sum();
            for &zone in &near {
                let inside: f64 = rings.iter().map(|(ring, sign)| sign * in_zone(ring, zone)).sum();
                let claim = |&(_, person): &(DVec2, usize)| Claim {
                    person,
                    area: inside / piles[index].len() as f64,
                    share: inside / size,
                };
                claims[zone].extend(piles[index].iter().map(claim).filter(|_| inside > 1e-12 && size > 0.0));
            }
        }
        claims.iter_mut().for_each(|claims| claims.sort_by_key(|claim| claim.person));
        claims
    }
}
