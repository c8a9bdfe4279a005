//! Computes Voronoi cells, in which each person owns the walkable ground that is nearer to them than to anyone else.

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;
use spade::{DelaunayTriangulation, HasPosition, Point2, Triangulation};
use throng_core::frame::Zone;
use throng_core::geom::{Bounds, Region, Segment, Shape, polygon};
use throng_core::spatial::Bvh;

/// At most this many people outside the zone get cells, the nearest first.
const MOST_OUTSIDERS: usize = 2000;

/// A site is a point, with the index of the person or of the pile of people on it.
struct Site(DVec2, usize);

impl HasPosition for Site {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        Point2::new(self.0.x, self.0.y)
    }
}

/// This struct holds the zones of one floor, which share their cells, and the ground around them.
/// Coordinates are relative to the zones' centre, to keep precision on a map.
pub(super) struct Ground {
    origin: DVec2,
    /// Each zone is divided into convex parts.
    zones: Vec<Vec<Vec<DVec2>>>,
    zone_index: Bvh,
    /// This box contains all the zones.
    extent: Bounds,
    cutoff: Option<f64>,
    /// This box contains the whole walkable area.
    frame: Vec<DVec2>,
    /// Each ring of the walkable area comes with 1 if it is an outline, and -1 if it is a hole.
    rings: Vec<(Vec<DVec2>, f64)>,
    ring_index: Bvh,
    edges: Vec<Segment>,
    edge_index: Bvh,
}

/// A claim is the part of one person's cell that lies in the zone.
pub(super) struct Claim {
    pub person: usize,
    /// `area` is in square metres, and `share` is the fraction of the whole cell.
    pub area: f64,
    pub share: f64,
}

fn within(ring: &[DVec2], convex: &[DVec2]) -> Vec<DVec2> {
    let turn = polygon::signed_area(convex).signum();
    polygon::edges(convex).fold(ring.to_vec(), |ring, edge| {
        let inward = edge.vector().perp() * turn;
        kept_side(ring, inward, inward.dot(edge.start))
    })
}

/// Clips a ring to a half-plane, without copying one that lies wholly on either side.
fn kept_side(ring: Vec<DVec2>, normal: DVec2, offset: f64) -> Vec<DVec2> {
    match ring.iter().filter(|corner| normal.dot(**corner) >= offset).count() {
        0 => Vec::new(),
        kept if kept == ring.len() => ring,
        _ => polygon::clipped(&ring, normal, offset),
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
        let local = |ring: &Vec<DVec2>| ring.iter().map(|&corner| corner - origin).collect::<Vec<_>>();
        let outlines: Vec<Vec<DVec2>> = zones.iter().map(|zone| local(&zone.outline)).collect();
        let signed = |(index, ring)| (local(ring), if index == 0 { 1.0 } else { -1.0 });
        let rings: Vec<_> = walkable.pieces.iter().flat_map(|piece| piece.iter().enumerate().map(signed)).collect();
        let edges: Vec<Segment> = rings.iter().flat_map(|(ring, _)| polygon::edges(ring)).collect();
        let extent = Bounds::of(outlines.iter().flatten().copied());
        let frame = Bounds::of(edges.iter().map(|edge| edge.start)).union(extent).grown(1.0);
        Self {
            origin,
            zone_index: Bvh::new(outlines.iter().map(|outline| Bounds::of(outline.iter().copied()))),
            zones: outlines.into_iter().map(convex_parts).collect(),
            extent,
            cutoff: zones[0].cutoff,
            frame: Shape::aligned_box(frame.min, frame.max).outline(),
            ring_index: Bvh::new(rings.iter().map(|(ring, _)| Bounds::of(ring.iter().copied()))),
            rings,
            edge_index: Bvh::new(edges.iter().map(|edge| edge.bounds())),
            edges,
        }
    }

    /// Returns the claims on each zone, in order of person. People on the same point share a cell.
    pub fn claims(&self, people: &[(usize, DVec2)]) -> Vec<Vec<Claim>> {
        // The triangulation refuses numbers that are nearly, but not quite, 0.
        let mut sites: Vec<Site> =
            people.iter().map(|&(at, point)| Site(((point - self.origin) * 1e9).round() / 1e9, at)).collect();
        let most = sites.iter().filter(|site| self.extent.contains(site.0)).count() + MOST_OUTSIDERS;
        if sites.len() > most {
            sites.select_nth_unstable_by(most, |a, b| {
                self.extent.distance_squared(a.0).total_cmp(&self.extent.distance_squared(b.0))
            });
            sites.truncate(most);
        }
        sites.sort_by(|a, b| (a.0.x + 0.0).total_cmp(&(b.0.x + 0.0)).then((a.0.y + 0.0).total_cmp(&(b.0.y + 0.0))));
        let piles: Vec<&[Site]> = sites.chunk_by(|a, b| a.0 == b.0).collect();
        let points = piles.iter().enumerate().map(|(index, pile)| Site(pile[0].0, index)).collect();
        let mut claims: Vec<Vec<Claim>> = self.zones.iter().map(|_| Vec::new()).collect();
        let Ok(mesh) = DelaunayTriangulation::<Site>::bulk_load(points) else { return claims };

        let Bounds { min, max } = self.extent;
        let corners = [min, max, min.with_y(max.y), max.with_y(min.y)];
        let mut near = Vec::new();
        for vertex in mesh.vertices() {
            let &Site(own, pile) = vertex.data();
            let others = || vertex.out_edges().map(|edge| edge.to().data().0);
            let bisectors = || others().map(|it| (own - it, (own - it).dot(own.midpoint(it))));
            // An inner cell lies within the circumcentres of its triangles, which is quicker to test than to clip it.
            let centre = |edge: spade::handles::DirectedEdgeHandle<Site, (), (), ()>| {
                edge.face().as_inner().map(|face| face.circumcenter()).map(|it| Bounds::at(DVec2::new(it.x, it.y)))
            };
            let reach = vertex.out_edges().try_fold(Bounds::at(own), |reach, edge| Some(reach.union(centre(edge)?)));
            let mut is_near = false;
            match reach.filter(|reach| reach.size().is_finite()) {
                Some(reach) => self.zone_index.in_area(reach.grown(1e-6), |_| is_near = true),
                None => {
                    is_near =
                        !bisectors().any(|(normal, offset)| corners.iter().all(|corner| normal.dot(*corner) < offset))
                }
            }
            if !is_near {
                continue;
            }
            let whole = self
                .cutoff
                .map_or_else(|| self.frame.clone(), |radius| Shape::Circle { centre: own, radius }.outline());
            let cell = bisectors().fold(whole, |cell, (normal, offset)| kept_side(cell, normal, offset));
            let in_zone = |ring: &[DVec2], zone: usize| {
                self.zones[zone].iter().map(|part| area(&within(ring, part))).sum::<f64>()
            };
            near.clear();
            self.zone_index.in_area(Bounds::of(cell.iter().copied()), |zone| near.push(zone as usize));
            near.retain(|&zone| in_zone(&cell, zone) > 0.0);
            let rings = if near.is_empty() { Vec::new() } else { self.walkable_part(cell, own) };
            let size: f64 = rings.iter().map(|(ring, sign)| sign * area(ring)).sum();
            for &zone in &near {
                let inside: f64 = rings.iter().map(|(ring, sign)| sign * in_zone(ring, zone)).sum();
                let claim = |site: &Site| Claim {
                    person: site.1,
                    area: inside / piles[pile].len() as f64,
                    share: inside / size,
                };
                claims[zone].extend(piles[pile].iter().map(claim).filter(|_| inside > 1e-12 && size > 0.0));
            }
        }
        claims.iter_mut().for_each(|claims| claims.sort_by_key(|claim| claim.person));
        claims
    }

    /// Returns the rings of the ground that a cell's owner can reach within it, each with the sign of its area.
    fn walkable_part(&self, cell: Vec<DVec2>, owner: DVec2) -> Vec<(Vec<DVec2>, f64)> {
        let bounds = Bounds::of(cell.iter().copied());
        let mut meets_wall = false;
        let mut crossings = 0;
        self.edge_index.in_area(bounds, |edge| {
            let edge = self.edges[edge as usize];
            if bounds.touches(edge) {
                meets_wall = true;
                let straddles = |line: Segment, other: Segment| line.side(other.start) * line.side(other.end) <= 0.0;
                crossings +=
                    polygon::edges(&cell).filter(|&side| straddles(side, edge) && straddles(edge, side)).count();
            }
        });
        if !meets_wall {
            return vec![(cell, 1.0)];
        }
        let mut near = Vec::new();
        self.ring_index.in_area(bounds, |ring| near.push(&self.rings[ring as usize]));
        let mut enclosed =
            near.iter().filter(|(ring, sign)| *sign > 0.0 && ring.iter().all(|&corner| bounds.contains(corner)));
        // One wall that passes through leaves the ground in one piece, so plain clipping is exact.
        if crossings <= 2 && enclosed.next().is_none() {
            return near.into_iter().map(|(ring, sign)| (within(ring, &cell), *sign)).collect();
        }
        let arrays = |ring: &[DVec2]| ring.iter().map(DVec2::to_array).collect::<Vec<_>>();
        let near: Vec<_> = near.into_iter().map(|(ring, _)| arrays(ring)).collect();
        let corners = |ring: &Vec<[f64; 2]>| ring.iter().copied().map(DVec2::from).collect();
        let pieces = near.overlay(&arrays(&cell), OverlayRule::Intersect, FillRule::EvenOdd);
        let mut parts = Region { pieces: pieces.iter().map(|piece| piece.iter().map(corners).collect()).collect() };
        // Ground behind a wall belongs to nobody. Someone who stands in a wall gets the nearest piece.
        let distance = |at: &usize| {
            polygon::edges(&parts.pieces[*at][0]).map(|edge| edge.distance(owner)).fold(f64::MAX, f64::min)
        };
        let own = parts
            .piece_at(owner)
            .or_else(|| (0..parts.pieces.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))));
        let rings = own.map(|at| parts.pieces.swap_remove(at)).unwrap_or_default();
        rings.into_iter().enumerate().map(|(index, ring)| (ring, if index == 0 { 1.0 } else { -1.0 })).collect()
    }
}
