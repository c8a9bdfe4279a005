//! This module builds a mesh from the walls alone, for bodies of one radius, and finds short lines on it.

use super::{Mesh, Polygon, PolygonId, Portal};
use crate::nav::taut::{Taut, corners};
use crate::nav::{FreeSpace, Lattice, Layers, Spot};
use glam::{DVec2, IVec2};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use throng_core::geom::{Bounds, Segment, polygon};

type Corner = [i32; 2];

fn turn(a: Corner, b: Corner, c: Corner) -> i64 {
    let [a, b, c] = [a, b, c].map(|corner| IVec2::from(corner).as_i64vec2());
    (b - a).perp_dot(c - b)
}

fn sides(corners: &[Corner]) -> impl Iterator<Item = [Corner; 2]> {
    (0..corners.len()).map(|index| [corners[index], corners[(index + 1) % corners.len()]])
}

/// Returns the constrained Delaunay triangles on the left of the outlines.
fn triangles(outlines: &[Vec<Corner>]) -> Vec<Vec<Corner>> {
    let mut delaunay = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let walls: BTreeSet<[Corner; 2]> = outlines.iter().flat_map(|outline| sides(outline)).collect();
    for wall in &walls {
        if let [Ok(start), Ok(end)] = wall.map(|[x, y]| delaunay.insert(Point2::new(x.into(), y.into()))) {
            delaunay.try_add_constraint(start, end);
        }
    }
    let corners = delaunay.inner_faces().map(|face| face.positions().map(|at| [at.x as i32, at.y as i32]).to_vec());
    let all: Vec<Vec<Corner>> = corners.collect();
    let owners = owners(&all);
    let mut free = vec![false; all.len()];
    let mut open: Vec<usize> = walls.iter().filter_map(|wall| owners.get(wall).copied()).collect();
    while let Some(face) = open.pop() {
        if !std::mem::replace(&mut free[face], true) {
            open.extend(
                sides(&all[face]).filter(|side| !walls.contains(side)).filter_map(|[a, b]| owners.get(&[b, a])),
            );
        }
    }
    all.into_iter().zip(free).filter_map(|(face, free)| free.then_some(face)).collect()
}

fn owners(faces: &[Vec<Corner>]) -> BTreeMap<[Corner; 2], usize> {
    faces.iter().enumerate().flat_map(|(index, face)| sides(face).map(move |side| (side, index))).collect()
}

/// Removes diagonals, the longest first, wherever the two faces make a convex one (Hertel and Mehlhorn).
fn merged(mut faces: Vec<Vec<Corner>>) -> Vec<Vec<Corner>> {
    let mut owners = owners(&faces);
    let mut diagonals: Vec<[Corner; 2]> =
        owners.keys().copied().filter(|&[a, b]| a < b && owners.contains_key(&[b, a])).collect();
    diagonals.sort_by_key(|&[a, b]| Reverse((IVec2::from(a) - IVec2::from(b)).as_i64vec2().length_squared()));
    for [a, b] in diagonals {
        // Each face is listed from the diagonal's end round to its start.
        let [(kept, first), (dropped, second)] = [[a, b], [b, a]].map(|side| {
            let mut face = faces[owners[&side]].clone();
            let start = face.iter().position(|&corner| corner == side[1]).unwrap_or(0);
            face.rotate_left(start);
            (owners[&side], face)
        });
        if turn(first[first.len() - 2], a, second[1]) >= 0 && turn(second[second.len() - 2], b, first[1]) >= 0 {
            owners.extend(sides(&second).map(|side| (side, kept)));
            faces[kept] = [&first[1..], &second[1..]].concat();
            faces[dropped] = Vec::new();
        }
    }
    faces.retain(|face| !face.is_empty());
    faces
}

impl Mesh {
    /// Builds a mesh of the places where the centre of a body of this radius can be, with a group for each layer.
    pub fn automatic(spaces: &[FreeSpace], layers: &Layers, lattice: Lattice, radius: f64) -> Self {
        let mut polygons = Vec::new();
        let mut groups = Vec::new();
        for ((space, own), layer) in spaces.iter().zip(&layers.list).zip(0..) {
            let mut space = if radius > 0.0 { space.eroded(lattice, radius) } else { space.clone() };
            space.solids.extend(layers.flights.iter().filter_map(|flight| flight.far_half(layer)));
            let outlines =
                space.outlines(lattice, None).into_iter().map(|ring| ring.into_iter().map(Corner::from).collect());
            let faces = merged(triangles(&outlines.collect::<Vec<_>>()));
            let first = polygons.len();
            let owners = owners(&faces);
            let place = |corner: Corner| lattice.place(IVec2::from(corner).as_dvec2());
            polygons.extend(faces.iter().map(|face| {
                let portal = |[a, b]: [Corner; 2]| {
                    Some(Portal {
                        span: Segment::new(place(a), place(b)),
                        to: (first + owners.get(&[b, a])?) as PolygonId,
                    })
                };
                let corners: Vec<DVec2> = face.iter().map(|&corner| place(corner)).collect();
                let centre = corners.iter().sum::<DVec2>() / face.len() as f64;
                let portals = sides(face).filter_map(portal).collect();
                Polygon {
                    corners,
                    centre,
                    gradient: DVec2::ZERO,
                    height_at_origin: own.height,
                    portals,
                    walls: Vec::new(),
                }
            }));
            groups.push((own.name.clone(), first as PolygonId..polygons.len() as PolygonId));
        }
        let mut mesh = Self::new(polygons, groups, Vec::new());
        for flight in &layers.flights {
            let seam = flight.seam();
            let [first, second] = seam.layers.map(|layer| mesh.sides_along(seam.span, layer));
            for (&(from, out), &(to, back)) in first.iter().flat_map(|a| second.iter().map(move |b| (a, b))) {
                let span = Segment::new(out.nearest(back.end), out.nearest(back.start));
                if span.vector().dot(out.vector()) > 1e-6 {
                    mesh.polygons[from as usize].portals.push(Portal { span, to });
                    let back = Portal { span: span.reversed(), to: from };
                    if flight.belt.is_none() {
                        mesh.polygons[to as usize].portals.push(back);
                    }
                }
            }
        }
        mesh
    }

    fn on_layer(&self, area: Bounds, layer: u8) -> Vec<PolygonId> {
        let mut found = Vec::new();
        self.index.in_area(area, |id| found.extend(self.groups[usize::from(layer)].1.contains(&id).then_some(id)));
        found.sort_unstable();
        found
    }

    fn sides_along(&self, line: Segment, layer: u8) -> Vec<(PolygonId, Segment)> {
        let near = self.on_layer(line.bounds().grown(0.01), layer).into_iter();
        let sides = near.flat_map(|id| polygon::edges(&self.polygon(id).corners).map(move |side| (id, side)));
        sides.filter(|(_, side)| line.distance(side.start).max(line.distance(side.end)) < 0.003).collect()
    }

    /// Returns the nearest point of an automatic mesh that is within `range` and `allowed`, with its polygon.
    pub fn nearest(&self, spot: Spot, range: f64, allowed: impl Fn(DVec2) -> bool) -> Option<(PolygonId, DVec2)> {
        let distance = |point: DVec2| point.distance_squared(spot.point);
        let points = self.on_layer(Bounds::at(spot.point).grown(range), spot.layer).into_iter().filter_map(|id| {
            let Polygon { corners, centre, .. } = self.polygon(id);
            let on_sides = polygon::edges(corners).map(|side| side.nearest(spot.point).move_towards(*centre, 1e-3));
            let inside = polygon::contains(corners, spot.point).then_some(spot.point);
            Some((id, inside.or_else(|| on_sides.min_by(|a, b| distance(*a).total_cmp(&distance(*b))))?))
        });
        let near =
            points.filter(|&(_, point)| distance(point) == 0.0 || (distance(point) <= range * range && allowed(point)));
        near.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))
    }

    /// Returns the portals on the route from a point to the nearest of some `ends`, and that end. The route is chosen by
    /// the length of a string pulled through the portals.
    pub fn portals(
        &self,
        (from, start): (PolygonId, DVec2),
        ends: &[(PolygonId, DVec2)],
    ) -> Option<(Vec<Portal>, DVec2)> {
        let mut labels = vec![(Taut::at(start), Portal { span: Segment::new(start, start), to: from }, 0)];
        // An entry holds a length, a label, and an end if the route stops there.
        let mut open = BinaryHeap::from([Reverse((0, 0, None::<usize>))]);
        let mut passed = BTreeSet::new();
        while let Some(Reverse((_, index, end))) = open.pop() {
            if let Some(end) = end {
                let chain = std::iter::successors(Some(index), |&at| Some(labels[at].2)).take_while(|&at| at > 0);
                let mut portals: Vec<Portal> = chain.map(|at| labels[at].1).collect();
                portals.reverse();
                return Some((portals, ends[end].1));
            }
            let (taut, Portal { to: here, .. }, parent) = labels[index];
            let came_from = labels[parent].1.to;
            if !passed.insert((came_from, here)) {
                continue;
            }
            for (number, &(_, end)) in ends.iter().enumerate().filter(|(_, end)| end.0 == here) {
                open.push(Reverse((taut.length_to(end).to_bits(), index, Some(number))));
            }
            for &portal in self.polygon(here).portals.iter().filter(|portal| portal.to != came_from) {
                let taut = taut.through(portal.span);
                let reach = taut.reach(portal.span);
                let least = ends.iter().map(|&(_, end)| taut.length_to(end).max(reach + portal.span.distance(end)));
                open.push(Reverse((least.reduce(f64::min)?.to_bits(), labels.len(), None)));
                labels.push((taut, portal, index));
            }
        }
        None
    }
}

/// Returns the corners of the shortest line through portals.
pub(crate) fn line_through(start: DVec2, portals: &[Portal], end: DVec2) -> Vec<DVec2> {
    let gates: Vec<Segment> = portals.iter().map(|portal| portal.span).chain([Segment::new(end, end)]).collect();
    corners(start, &gates).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nav::CorridorMap;
    use crate::nav::plans::{LATTICE, ground, random_plan};
    use throng_core::sim::Stream;

    fn mesh(space: &FreeSpace, radius: f64) -> Mesh {
        Mesh::automatic(std::slice::from_ref(space), &Layers::default(), *LATTICE, radius)
    }

    #[test]
    fn convex_polygons_tile_the_free_space() {
        for case in 0..100 {
            let space = random_plan(case, 10);
            let mesh = mesh(&space, 0.0);
            let rings = space.rings(*LATTICE);
            for (own, id) in mesh.polygons.iter().zip(0..) {
                assert!(
                    polygon::edges(&own.corners)
                        .all(|side| own.corners.iter().all(|&corner| side.side(corner) > -1e-9))
                );
                let holders = mesh.on_layer(Bounds::at(own.centre), 0).into_iter();
                assert!(holders.filter(|&other| polygon::contains(&mesh.polygon(other).corners, own.centre)).eq([id]));
            }
            let covered: f64 = mesh.polygons.iter().map(|own| polygon::signed_area(&own.corners)).sum();
            assert!((covered / rings.iter().map(|ring| polygon::signed_area(ring)).sum::<f64>() - 1.0).abs() < 1e-9);
        }
    }

    #[test]
    fn it_agrees_with_the_corridor_map_on_who_gets_through_and_keeps_off_walls() {
        let mut verdicts = [0; 2];
        for case in 0..60 {
            let space = random_plan(case, 24);
            let mut draws = Stream::new(7, 0).draws(case, 0);
            let radius = 0.15 + 0.4 * draws.uniform();
            let mesh = mesh(&space, radius);
            let map = CorridorMap::build(std::slice::from_ref(&space), Default::default(), *LATTICE).unwrap();
            let walls: Vec<Segment> = space.rings(*LATTICE).iter().flat_map(|ring| polygon::edges(ring)).collect();
            for _ in 0..80 {
                let ends = [0; 2].map(|_| ground(draws.uniform() * 20.0 - 10.0, draws.uniform() * 20.0 - 10.0));
                let [Some(from), Some(to)] = ends.map(|end| mesh.nearest(end, 0.0, |_| true)) else { continue };
                let portals = mesh.portals(from, &[to]).map(|(portals, _)| portals);
                let margin = if portals.is_some() { -0.01 } else { 0.01 };
                assert_eq!(map.shortest(ends, radius + margin).is_some(), portals.is_some(), "case {case}: {ends:?}");
                verdicts[usize::from(portals.is_some())] += 1;
                let line = portals.map_or(Vec::new(), |portals| line_through(from.1, &portals, to.1));
                for (&start, &end) in [from.1].iter().chain(&line).zip(&line) {
                    assert!(
                        walls.iter().all(|wall| wall.separation(Segment::new(start, end)) > radius - 0.01),
                        "case {case}"
                    );
                }
            }
        }
        assert!(verdicts[0] > 100 && verdicts[1] > 900, "{verdicts:?}");
    }
}
