//! A wall is a one-sided segment that is solid on its left. This module stores walls and answers queries about them.

use glam::{DVec2, Vec2};
use std::sync::Arc;
use throng_core::geom::{Bounds, Segment, polygon};
use throng_core::spatial::{BoxIndex, Bvh, Structure};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum WallKind {
    #[default]
    Fixed,
    /// Events or the user add and remove the wall.
    Passing,
    /// The wall is a shut door. It comes and goes like a passing wall, but is worth waiting at.
    Door,
    Moving,
}

/// An outline is a chain of walls as a file draws it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outline {
    /// No two consecutive corners are equal.
    pub corners: Vec<DVec2>,
    /// A closed outline of three or more corners is one-sided; any other is solid from both sides.
    pub closed: bool,
    /// An agent senses these walls if its own mask shares a bit with this.
    pub mask: u32,
    /// Each edge has an id.
    pub ids: Vec<u32>,
    /// If the walls belong to one floor of a mesh, this holds the floor's height at each corner.
    pub floor: Option<Vec<f64>>,
    pub layer: u8,
    pub kind: WallKind,
}

impl Outline {
    /// Returns an outline that is of every obstacle class, and belongs to no mesh.
    pub fn for_everyone(corners: Vec<DVec2>, closed: bool) -> Self {
        Self { ids: vec![u32::MAX; corners.len()], corners, closed, mask: u32::MAX, ..Self::default() }
    }

    pub fn is_one_sided(&self) -> bool {
        self.closed && self.corners.len() > 2
    }

    /// Returns whether the outline is closed and anticlockwise, and so is solid inside like a pillar.
    pub fn is_solid(&self) -> bool {
        self.is_one_sided() && polygon::signed_area(&self.corners) > 0.0
    }

    /// Returns whether the outline is closed and clockwise, and so is open inside.
    pub fn is_room(&self) -> bool {
        self.is_one_sided() && !self.is_solid()
    }

    pub fn edge_count(&self) -> usize {
        self.corners.len().saturating_sub(usize::from(!self.is_one_sided()))
    }

    pub fn edges(&self) -> impl Iterator<Item = Segment> {
        polygon::edges(&self.corners).take(self.edge_count())
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.corners.iter().copied())
    }

    /// Returns whether the outline is closed round the point, whichever way it runs.
    pub fn encloses(&self, point: DVec2) -> bool {
        self.is_one_sided() && polygon::contains(&self.corners, point)
    }

    pub fn crosses_itself(&self) -> bool {
        let edges: Vec<Segment> = self.edges().collect();
        let index = Bvh::new(edges.iter().map(|edge| edge.bounds()));
        edges.iter().any(|edge| {
            let mut crossed = false;
            index.in_area(edge.bounds(), |other| crossed |= edge.crosses(edges[other as usize]));
            crossed
        })
    }

    fn walls(&self) -> impl Iterator<Item = Wall> {
        // A two-sided outline is a loop that runs out along the corners and back.
        let back = if self.is_one_sided() { 0..0 } else { 1..self.edge_count() };
        let order: Vec<usize> = (0..self.corners.len()).chain(back.rev()).collect();
        let count = if self.edge_count() == 0 { 0 } else { order.len() };
        (0..count).map(move |i| {
            let [before, start, end, after] = [count - 1, 0, 1, 2].map(|step| order[(i + step) % count]);
            let direction = |from: usize, to: usize| (self.corners[to] - self.corners[from]).normalize().as_vec2();
            let is_back = i >= self.edge_count();
            Wall {
                segment: Segment::new(self.corners[start], self.corners[end]),
                direction: direction(start, end),
                previous: direction(before, start),
                next: direction(end, after),
                mask: self.mask,
                id: self.ids[if is_back { end } else { start }],
                is_back,
                layer: self.layer,
                kind: self.kind,
                floor: self.floor.as_ref().map(|heights| [heights[start], heights[end]]),
            }
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Wall {
    pub segment: Segment,
    /// These are unit vectors along this wall and the two that adjoin it.
    pub direction: Vec2,
    pub previous: Vec2,
    pub next: Vec2,
    pub mask: u32,
    /// Both faces of a two-sided wall have the same id.
    pub id: u32,
    pub layer: u8,
    pub kind: WallKind,
    is_back: bool,
    floor: Option<[f64; 2]>,
}

impl Wall {
    /// Returns whether a point is on the wall's open side. A point exactly on a two-sided wall belongs to its front.
    pub fn faces(&self, point: DVec2) -> bool {
        let side = self.segment.side(point);
        side < 0.0 || (side == 0.0 && !self.is_back)
    }

    /// Returns whether the wall stands on the floor of an agent at `point` and `height`.
    pub fn is_level_with(&self, point: DVec2, height: f64) -> bool {
        self.floor.is_none_or(|[start, end]| {
            let along = self.segment.nearest(point).distance(self.segment.start) / self.segment.length();
            (start + (end - start) * along - height).abs() <= super::STOREY
        })
    }

    /// Returns the wall's point nearest to `point`, unless the outline comes nearer just beyond it. Of the walls that
    /// face `viewer`, exactly one reports each such local minimum, however the outline is divided and wherever it
    /// starts.
    pub fn closest_approach(&self, point: DVec2, viewer: DVec2) -> Option<DVec2> {
        let Segment { start, end } = self.segment;
        let next = self.next.as_dvec2();
        if (point - start).dot(self.direction.as_dvec2()) < 0.0 {
            ((point - start).dot(self.previous.as_dvec2()) >= 0.0).then_some(start)
        } else if (point - end).dot(self.direction.as_dvec2()) >= 0.0 {
            ((point - end).dot(next) < 0.0 && next.perp_dot(viewer - end) >= 0.0).then_some(end)
        } else {
            Some(self.segment.nearest(point))
        }
    }

    /// Returns whether a line passes through the wall from its open side.
    pub fn cuts(&self, line: Segment) -> bool {
        self.faces(line.start)
            && self.segment.side(line.end) > 0.0
            && line.side(self.segment.start) * line.side(self.segment.end) <= 0.0
    }

    /// Returns whether the wall bars a disc from travelling along `link`, by Menge's rule for roadmaps.
    ///
    /// Only a wall whose line is entered from the open side can bar the way, and then only if the link hits it or
    /// passes within `radius` of an end. With `lenient`, a disc that already overlaps the line may go round the end.
    pub fn bars(&self, link: Segment, radius: f64, lenient: bool) -> bool {
        let [from, to] = [link.start, link.end].map(|point| self.segment.side(point) / self.segment.length());
        if from >= 0.0 || to < 0.0 {
            return false;
        }
        let [first, second] = [self.segment.start, self.segment.end].map(|point| link.side(point) / link.length());
        let clears_ends = first.abs().min(second.abs()) > radius || (lenient && -from <= radius && to >= radius);
        !(first * second >= 0.0 && clears_ends)
    }
}

#[derive(Debug)]
struct Indexed {
    walls: Vec<Wall>,
    index: BoxIndex,
    /// If any wall is above the ground, each layer has an index of its own, with the numbers of its walls.
    by_layer: Vec<(BoxIndex, Vec<u32>)>,
}

impl Indexed {
    fn new<'a>(outlines: impl IntoIterator<Item = &'a Outline>, structure: Structure) -> Arc<Self> {
        let walls: Vec<Wall> = outlines.into_iter().flat_map(Outline::walls).collect();
        let top = walls.iter().map(|wall| usize::from(wall.layer)).max().unwrap_or(0);
        let mut numbers = vec![Vec::new(); if top > 0 { top + 1 } else { 0 }];
        for (number, wall) in (0..).zip(&walls).filter(|_| top > 0) {
            numbers[usize::from(wall.layer)].push(number);
        }
        let indexed = |own: Vec<u32>| {
            (BoxIndex::new(structure, own.iter().map(|&number| walls[number as usize].segment.bounds())), own)
        };
        let by_layer = numbers.into_iter().map(indexed).collect();
        Arc::new(Self {
            index: BoxIndex::new(structure, walls.iter().map(|wall| wall.segment.bounds())),
            by_layer,
            walls,
        })
    }

    /// Returns an index that holds at least the walls of a layer, and a function that turns its items into numbers.
    #[inline]
    fn index_of(&self, layer: Option<u8>) -> (&BoxIndex, impl Fn(u32) -> u32) {
        let own = layer.and_then(|layer| self.by_layer.get(usize::from(layer)));
        (own.map_or(&self.index, |own| &own.0), move |item| own.map_or(item, |own| own.1[item as usize]))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Walls {
    fixed: Arc<Indexed>,
    /// These walls come, go or move. Their indices follow those of the fixed walls.
    dynamic: Arc<Indexed>,
}

impl Walls {
    pub fn new<'a>(outlines: impl IntoIterator<Item = &'a Outline>, structure: Structure) -> Self {
        Self { fixed: Indexed::new(outlines, structure), dynamic: Indexed::new([], Structure::Bvh) }
    }

    pub fn set_dynamic<'a>(&mut self, outlines: impl IntoIterator<Item = &'a Outline>) {
        self.dynamic = Indexed::new(outlines, Structure::Bvh);
    }

    pub fn is_empty(&self) -> bool {
        self.fixed.walls.is_empty() && self.dynamic.walls.is_empty()
    }

    #[inline]
    pub fn get(&self, index: u32) -> &Wall {
        let fixed = &self.fixed.walls;
        fixed.get(index as usize).unwrap_or_else(|| &self.dynamic.walls[index as usize - fixed.len()])
    }

    pub fn all(&self) -> impl Iterator<Item = &Wall> {
        self.fixed.walls.iter().chain(&self.dynamic.walls)
    }

    /// Visits the index of each wall whose box overlaps `area`, in no fixed order.
    pub fn in_area(&self, area: Bounds, visit: impl FnMut(u32)) {
        self.in_area_on(None, area, visit);
    }

    /// Works like [`Self::in_area`], but may leave out the walls of other layers.
    pub fn in_area_on(&self, layer: Option<u8>, area: Bounds, mut visit: impl FnMut(u32)) {
        for (part, first) in [(&self.fixed, 0), (&self.dynamic, self.fixed.walls.len() as u32)] {
            if !part.walls.is_empty() {
                let (index, number) = part.index_of(layer);
                index.in_area(area, |item| visit(first + number(item)));
            }
        }
    }

    /// Returns whether any wall that `counts` accepts lies between two points.
    pub fn separate(&self, from: DVec2, to: DVec2, counts: impl Fn(&Wall) -> bool) -> bool {
        let line = Segment::new(from, to);
        self.any_along(line, 0.0, |wall| (wall.cuts(line) || wall.cuts(line.reversed())) && counts(wall))
    }

    /// Returns whether `blocks` holds for a wall within about `margin` of a line.
    pub fn any_along(&self, line: Segment, margin: f64, blocks: impl Fn(&Wall) -> bool) -> bool {
        self.any_along_on(None, line, margin, blocks)
    }

    /// Works like [`Self::any_along`], but may leave out the walls of other layers.
    pub fn any_along_on(&self, layer: Option<u8>, line: Segment, margin: f64, blocks: impl Fn(&Wall) -> bool) -> bool {
        [&self.fixed, &self.dynamic].iter().any(|part| {
            let (index, number) = part.index_of(layer);
            index.any_along(line, margin, |item| blocks(&part.walls[number(item) as usize]))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::dvec2;

    fn walls(corners: &[DVec2], closed: bool) -> Vec<Wall> {
        Outline { corners: corners.to_vec(), closed, mask: 1, ids: vec![0, 1, 2], ..Outline::default() }
            .walls()
            .collect()
    }

    #[test]
    fn the_back_of_a_polyline_mirrors_its_front() {
        let faces = walls(&[dvec2(0., 0.), dvec2(1., 0.), dvec2(1., 1.)], false);
        assert_eq!(faces.iter().map(|wall| wall.id).collect::<Vec<_>>(), [0, 1, 1, 0]);
        assert!(faces[0].direction.perp_dot(faces[0].next) > 0.0, "convex in front");
        assert!(faces[2].direction.perp_dot(faces[2].next) < 0.0, "concave behind");
        assert_eq!(faces.iter().filter(|wall| wall.id == 0 && wall.faces(dvec2(0.5, 0.))).count(), 1);
    }

    #[test]
    fn a_link_needs_clearance_round_the_end_of_a_wall() {
        let wall = walls(&[dvec2(0., 0.), dvec2(4., 0.)], true)[0];
        let link = |x: f64, from_y: f64| Segment::new(dvec2(x, from_y), dvec2(x, 3.));
        assert!(wall.bars(link(2.0, -3.0), 0.2, true));
        assert!(!wall.bars(link(2.0, -3.0).reversed(), 0.2, true));
        assert!(wall.bars(link(4.1, -3.0), 0.2, true));
        assert!(!wall.bars(link(4.3, -3.0), 0.2, true));
        assert!(!wall.bars(link(4.1, -0.1), 0.2, true));
        assert!(wall.bars(link(4.1, -0.1), 0.2, false));
    }
}
