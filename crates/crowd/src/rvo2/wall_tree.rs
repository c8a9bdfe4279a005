//! This binary space partition finds the walls near an agent.
//!
//! Each node divides the plane along one edge, and splits the edges that cross its line. A split adds a corner, which changes the
//! half-planes a little, so the choice of dividers is part of the result: it is the first edge that leaves the smallest larger side.

use super::Agent;
use crate::models::NearWall;
use glam::Vec2;

/// A point counts as on a line if twice the area of its triangle with the edge is below this.
const ON_LINE: f32 = 1e-5;

/// A vertex is a corner of an outline, and stands for the edge that begins there.
#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    /// The corner is at this point.
    pub point: Vec2,
    /// The edge ends at the vertex with this index.
    pub next: usize,
    /// The edge before begins at the vertex with this index.
    pub previous: usize,
    direction: Vec2,
    is_convex: bool,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    edge: usize,
    /// These are the nodes to the left and to the right of the edge.
    sides: [Option<usize>; 2],
}

#[derive(Clone, Debug, Default)]
pub(super) struct WallTree {
    pub vertices: Vec<Vertex>,
    nodes: Vec<Node>,
}

/// Returns twice the signed area of an edge's triangle with a point, which is positive if the point is on the left.
fn side([start, end]: [Vec2; 2], point: Vec2) -> f32 {
    (start - point).perp_dot(end - start)
}

/// Returns the square of a point's distance from the line through an edge.
fn off_line_squared(edge: [Vec2; 2], point: Vec2) -> f32 {
    side(edge, point).powi(2) / edge[0].distance_squared(edge[1])
}

fn nearest_on([start, end]: [Vec2; 2], point: Vec2) -> Vec2 {
    match (point - start).dot(end - start) / start.distance_squared(end) {
        ..0.0 => start,
        share @ ..=1.0 => start + (end - start) * share,
        _ => end,
    }
}

impl WallTree {
    fn ends(&self, edge: usize) -> [Vec2; 2] {
        [self.vertices[edge].point, self.vertices[self.vertices[edge].next].point]
    }

    pub fn add(&mut self, corners: &[Vec2]) -> usize {
        let first = self.vertices.len();
        let count = corners.len();
        self.vertices.extend(corners.iter().enumerate().map(|(index, &point)| {
            let before = (index + count - 1) % count;
            let after = (index + 1) % count;
            Vertex {
                point,
                next: first + after,
                previous: first + before,
                direction: (corners[after] - point).normalize(),
                is_convex: count == 2 || side([corners[before], point], corners[after]) >= 0.0,
            }
        }));
        first
    }

    /// Returns 0 for an edge to the left of a divider, 1 for one to its right, and `None` for one that crosses its line.
    fn side_of(&self, divider: [Vec2; 2], edge: usize) -> Option<usize> {
        let [start, end] = self.ends(edge).map(|point| side(divider, point));
        if start.min(end) >= -ON_LINE { Some(0) } else { (start.max(end) <= ON_LINE).then_some(1) }
    }

    fn best_divider(&self, edges: &[usize]) -> usize {
        let mut best = ((edges.len(), edges.len()), edges[0]);
        for &candidate in edges {
            let divider = self.ends(candidate);
            let sizes = edges.iter().filter(|&&edge| edge != candidate).try_fold([0, 0], |[left, right], &edge| {
                let own = self.side_of(divider, edge);
                let sizes = [left + usize::from(own != Some(1)), right + usize::from(own != Some(0))];
                ((sizes[0].max(sizes[1]), sizes[0].min(sizes[1])) < best.0).then_some(sizes)
            });
            if let Some([left, right]) = sizes {
                best = ((left.max(right), left.min(right)), candidate);
            }
        }
        best.1
    }

    /// Cuts an edge where it crosses a divider's line, and returns the second part.
    fn split(&mut self, edge: usize, [from, to]: [Vec2; 2]) -> usize {
        let [start, end] = self.ends(edge);
        let share = (to - from).perp_dot(start - from) / (to - from).perp_dot(start - end);
        let old = self.vertices[edge];
        let new = self.vertices.len();
        self.vertices.push(Vertex { point: start + (end - start) * share, previous: edge, is_convex: true, ..old });
        self.vertices[edge].next = new;
        self.vertices[old.next].previous = new;
        new
    }

    pub fn build(&mut self) {
        self.nodes.clear();
        let mut waiting = vec![(None::<(usize, usize)>, (0..self.vertices.len()).collect::<Vec<_>>())];
        while let Some((parent, edges)) = waiting.pop() {
            if edges.is_empty() {
                continue;
            }
            let chosen = self.best_divider(&edges);
            let divider = self.ends(chosen);
            let mut sides = [Vec::new(), Vec::new()];
            for edge in edges.into_iter().filter(|&edge| edge != chosen) {
                let own = self.side_of(divider, edge);
                let first = own.unwrap_or(usize::from(side(divider, self.vertices[edge].point) <= 0.0));
                sides[first].push(edge);
                if own.is_none() {
                    sides[1 - first].push(self.split(edge, divider));
                }
            }
            let node = self.nodes.len();
            self.nodes.push(Node { edge: chosen, sides: [None; 2] });
            if let Some((parent, side)) = parent {
                self.nodes[parent].sides[side] = Some(node);
            }
            waiting.extend(sides.into_iter().enumerate().rev().map(|(side, edges)| (Some((node, side)), edges)));
        }
    }

    /// Fills `found` with the squared distance and the index of each edge that faces a point within `range`, nearest first.
    pub fn facing(&self, point: Vec2, range: f32, found: &mut Vec<(f32, usize)>) {
        let mut waiting = Vec::new();
        let mut next = (!self.nodes.is_empty()).then_some(0);
        found.clear();
        loop {
            while let Some(node) = next.map(|index| self.nodes[index]) {
                let is_on_right = side(self.ends(node.edge), point) < 0.0;
                waiting.push((node, is_on_right));
                next = node.sides[usize::from(is_on_right)];
            }
            let Some((node, is_on_right)) = waiting.pop() else { break };
            let edge = self.ends(node.edge);
            if off_line_squared(edge, point) < range * range {
                let distance = nearest_on(edge, point).distance_squared(point);
                if is_on_right && distance < range * range {
                    found.push((distance, node.edge));
                }
                next = node.sides[usize::from(!is_on_right)];
            }
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
    }

    /// Returns an edge as an agent sees it, unless the agent touches its end and is in front of the edge that begins there.
    pub fn as_seen(&self, edge: usize, agent: &Agent) -> Option<NearWall> {
        let own = self.vertices[edge];
        let following = self.vertices[own.next];
        let [start, end] = self.ends(edge).map(|point| point - agent.position);
        let touches_end = end.dot(own.direction) < 0.0 && end.length_squared() <= agent.radius * agent.radius;
        if touches_end && end.perp_dot(following.direction) < 0.0 {
            return None;
        }
        // At a corner that is almost straight, rounded directions may disagree with the points about the way it turns.
        let adjoining = |direction: Vec2, leftwards: f32, is_convex: bool| {
            let turns_left = leftwards * own.direction.perp_dot(direction) >= 0.0;
            let nudge = if is_convex { 1e-6 } else { -1e-6 } * leftwards * own.direction.dot(direction).signum();
            if turns_left == is_convex { direction } else { direction + direction.perp() * nudge }
        };
        Some(NearWall {
            index: edge as u32,
            start,
            end,
            nearest: nearest_on([start, end], Vec2::ZERO),
            direction: own.direction,
            previous: adjoining(self.vertices[own.previous].direction, -1.0, own.is_convex),
            next: adjoining(following.direction, 1.0, following.is_convex),
        })
    }

    pub fn is_visible(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        let path = [from, to];
        let mut waiting: Vec<usize> = (!self.nodes.is_empty()).then_some(0).into_iter().collect();
        while let Some(Node { edge, sides }) = waiting.pop().map(|index| self.nodes[index]) {
            let edge = self.ends(edge);
            let [first, last] = path.map(|point| side(edge, point));
            let is_clear_of_line = path.iter().all(|&point| off_line_squared(edge, point) >= radius * radius);
            if first < 0.0 && last > 0.0 {
                let passes_beside = side(path, edge[0]) * side(path, edge[1]) >= 0.0;
                if !(passes_beside && edge.iter().all(|&end| off_line_squared(path, end) > radius * radius)) {
                    return false;
                }
            }
            match (is_clear_of_line, first.min(last) >= 0.0, first.max(last) <= 0.0) {
                (true, true, _) => waiting.extend(sides[0]),
                (true, _, true) => waiting.extend(sides[1]),
                _ => waiting.extend(sides.into_iter().flatten()),
            }
        }
        true
    }
}
