//! Finds the part of a convex cell that its owner can reach, where walls cut it.

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;
use throng_core::geom::{Bounds, Region, Segment, polygon};
use throng_core::spatial::Bvh;

/// Walls that cross a cell's outline within this many metres of each other, or of its corner, are not traced.
const DEGENERATE: f64 = 1e-7;

/// A signed ring comes with 1 if it is an outline, and -1 if it is a hole.
pub(super) type SignedRing = (Vec<DVec2>, f64);

/// This struct holds the boundary of a walkable area, with the ground on the left of each edge.
pub(super) struct Boundary {
    rings: Vec<SignedRing>,
    ring_index: Bvh,
    /// Each edge comes with the index of the one that follows it.
    edges: Vec<(Segment, usize)>,
    edge_index: Bvh,
}

/// A crossing is a point at which an edge of the boundary enters or leaves a cell.
#[derive(Clone, Copy)]
struct Crossing {
    side: usize,
    /// The point lies this many metres along the cell's side.
    along: f64,
    point: DVec2,
    edge: usize,
    enters: bool,
}

impl Boundary {
    /// The boundary's coordinates are relative to `origin`.
    pub fn new(walkable: &Region, origin: DVec2) -> Self {
        let mut rings = Vec::new();
        let mut edges = Vec::new();
        for piece in &walkable.pieces {
            let mut piece: Vec<Vec<DVec2>> =
                piece.iter().map(|ring| ring.iter().map(|&at| at - origin).collect()).collect();
            polygon::wind_with_holes(&mut piece);
            for (index, ring) in piece.into_iter().enumerate() {
                let first = edges.len();
                edges.extend(polygon::edges(&ring).zip((first + 1..first + ring.len()).chain([first])));
                rings.push((ring, if index == 0 { 1.0 } else { -1.0 }));
            }
        }
        Self {
            ring_index: Bvh::new(rings.iter().map(|(ring, _)| Bounds::of(ring.iter().copied()))),
            edge_index: Bvh::new(edges.iter().map(|(edge, _)| edge.bounds())),
            rings,
            edges,
        }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.edges.iter().map(|(edge, _)| edge.start))
    }

    /// Returns the rings of the ground that the owner of an anticlockwise cell can reach within it.
    pub fn reachable_part(&self, cell: &[DVec2], owner: DVec2) -> Vec<SignedRing> {
        let bounds = Bounds::of(cell.iter().copied());
        let mut edges = Vec::new();
        self.edge_index.in_area(bounds, |edge| edges.push(edge as usize));
        if edges.is_empty() {
            return vec![(cell.to_vec(), 1.0)];
        }
        let mut near = Vec::new();
        self.ring_index.in_area(bounds, |ring| near.push(&self.rings[ring as usize]));
        self.traced(cell, owner, &edges, &near).unwrap_or_else(|| overlaid(cell, owner, &near))
    }

    /// Returns the crossings of these edges in order round the cell, or `None` if their order is in doubt.
    fn crossings(&self, cell: &[DVec2], edges: &[usize]) -> Option<Vec<Crossing>> {
        let mut crossings = Vec::new();
        for (side, outline) in polygon::edges(cell).enumerate() {
            let first = crossings.len();
            let length = outline.length();
            for &index in edges {
                let edge = self.edges[index].0;
                let [from, to] = [edge.start, edge.end].map(|end| outline.side(end));
                if (from > 0.0) == (to > 0.0) {
                    continue;
                }
                let point = edge.at(from / (from - to));
                let along = (point - outline.start).dot(outline.vector()) / length;
                if along.abs().min((length - along).abs()) < DEGENERATE {
                    return None;
                }
                if (0.0..length).contains(&along) {
                    crossings.push(Crossing { side, along, point, edge: index, enters: to > 0.0 });
                }
            }
            crossings[first..].sort_by(|a, b| a.along.total_cmp(&b.along));
        }
        let is_clear = |(a, b): (&Crossing, &Crossing)| a.enters != b.enters && a.point.distance(b.point) > DEGENERATE;
        crossings.iter().zip(crossings.iter().cycle().skip(1)).all(is_clear).then_some(crossings)
    }

    /// Follows the walls and the cell's outline in turn round the owner, which is much quicker than an overlay.
    /// Returns `None` in a degenerate case, or if the owner is in a wall or on an island within the cell.
    fn traced(&self, cell: &[DVec2], owner: DVec2, edges: &[usize], near: &[&SignedRing]) -> Option<Vec<SignedRing>> {
        let crossings = self.crossings(cell, edges)?;
        let is_crossed = |ring: &[DVec2]| crossings.iter().any(|it| ring.contains(&self.edges[it.edge].0.start));
        let enclosed = near.iter().filter(|(ring, _)| polygon::contains(cell, ring[0]) && !is_crossed(ring));
        let outline = match crossings.is_empty() {
            true => {
                let holding = near.iter().filter(|(ring, _)| polygon::contains(ring, owner));
                (holding.map(|(_, sign)| sign).sum::<f64>() > 0.0).then(|| cell.to_vec())?
            }
            false => {
                let starts = (0..crossings.len()).filter(|&index| crossings[index].enters);
                starts
                    .filter_map(|start| self.loop_from(cell, &crossings, start))
                    .find(|it| polygon::contains(it, owner))?
            }
        };
        let mut rings = vec![(outline, 1.0)];
        for (ring, sign) in enclosed {
            if *sign > 0.0 || polygon::contains(ring, owner) {
                return None;
            }
            if polygon::contains(&rings[0].0, ring[0]) {
                rings.push((ring.clone(), *sign));
            }
        }
        Some(rings)
    }

    /// Returns the outline of the piece that begins where the boundary enters the cell at the crossing `start`.
    fn loop_from(&self, cell: &[DVec2], crossings: &[Crossing], start: usize) -> Option<Vec<DVec2>> {
        let mut ring = Vec::with_capacity(16);
        let mut entry = start;
        for _ in 0..crossings.len() {
            ring.push(crossings[entry].point);
            let mut edge = crossings[entry].edge;
            let exit = (0..self.edges.len()).find_map(|_| {
                let exit = crossings.iter().position(|it| it.edge == edge && !it.enters);
                ring.push(exit.map_or(self.edges[edge].0.end, |exit| crossings[exit].point));
                edge = self.edges[edge].1;
                exit
            })?;
            entry = (exit + 1) % crossings.len();
            let last_side = crossings[entry].side + if entry == 0 { cell.len() } else { 0 };
            ring.extend((crossings[exit].side + 1..=last_side).map(|corner| cell[corner % cell.len()]));
            if entry == start {
                return Some(ring);
            }
        }
        None
    }
}

/// Intersects a cell with the rings near it. Ground behind a wall belongs to nobody, and someone who stands in a wall
/// gets the nearest piece.
fn overlaid(cell: &[DVec2], owner: DVec2, near: &[&SignedRing]) -> Vec<SignedRing> {
    let arrays = |ring: &[DVec2]| ring.iter().map(DVec2::to_array).collect::<Vec<_>>();
    let near: Vec<_> = near.iter().map(|(ring, _)| arrays(ring)).collect();
    let corners = |ring: &Vec<[f64; 2]>| ring.iter().copied().map(DVec2::from).collect();
    let pieces = near.overlay(&arrays(cell), OverlayRule::Intersect, FillRule::EvenOdd);
    let mut parts = Region { pieces: pieces.iter().map(|piece| piece.iter().map(corners).collect()).collect() };
    let distance =
        |at: &usize| polygon::edges(&parts.pieces[*at][0]).map(|edge| edge.distance(owner)).fold(f64::MAX, f64::min);
    let own =
        parts.piece_at(owner).or_else(|| (0..parts.pieces.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))));
    let rings = own.map(|at| parts.pieces.swap_remove(at)).unwrap_or_default();
    rings.into_iter().enumerate().map(|(index, ring)| (ring, if index == 0 { 1.0 } else { -1.0 })).collect()
}

#[cfg(test)]
mod tests {
    use super::super::area;
    use super::*;
    use throng_core::geom::Shape;
    use throng_core::sim::Stream;

    #[test]
    fn tracing_gives_the_area_that_an_overlay_gives() {
        let block = |x: f64, y: f64, width, depth| {
            Shape::aligned_box(DVec2::new(x, y), DVec2::new(x + width, y + depth)).outline()
        };
        let holes = (0..30).map(|at| {
            block(f64::from(at % 6) * 3.0 + 1.0, f64::from(at / 6) * 4.0 + 0.5, [0.002, 0.5, 2.5][at as usize % 3], 3.0)
        });
        let region = Region { pieces: vec![[block(0.0, 0.0, 20.0, 21.0)].into_iter().chain(holes).collect()] };
        let boundary = Boundary::new(&region, DVec2::ZERO);
        let edges: Vec<usize> = (0..boundary.edges.len()).collect();
        let near: Vec<&SignedRing> = boundary.rings.iter().collect();
        let size = |rings: Vec<SignedRing>| rings.iter().map(|(ring, sign)| sign * area(ring)).sum::<f64>();
        let mut traced = 0;
        for case in 0..500 {
            let mut draws = Stream::new(1, 0).draws(case, 0);
            let owner = DVec2::new(draws.uniform(), draws.uniform()) * 20.0;
            let reach = 8.0 * draws.uniform();
            let cell = polygon::convex_hull((0..12).map(|_| owner + draws.direction() * reach).collect());
            if let Some(rings) = boundary.traced(&cell, owner, &edges, &near) {
                assert!((size(rings) - size(overlaid(&cell, owner, &near))).abs() < 1e-4, "case {case}");
                traced += 1;
            }
        }
        assert!(traced > 300, "only {traced} were traced");
    }
}
