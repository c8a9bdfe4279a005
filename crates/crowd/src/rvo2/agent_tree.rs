//! This k-d tree finds an agent's neighbours.
//!
//! Of several at the same distance, those that the search meets first are taken. So the tree's shape is part of the result: a box
//! is halved across its longer side until it holds ten agents, and the order of the agents carries over from step to step.

use super::Agent;
use glam::Vec2;
use std::ops::Range;

const LEAF: usize = 10;

#[derive(Clone, Debug)]
struct Node {
    members: Range<usize>,
    min: Vec2,
    max: Vec2,
    /// The two children of an inner node stand together from this index on.
    children: Option<usize>,
}

impl Node {
    fn distance_squared(&self, point: Vec2) -> f32 {
        (point.clamp(self.min, self.max) - point).length_squared()
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct AgentTree {
    order: Vec<usize>,
    nodes: Vec<Node>,
}

/// Moves the items that are `low` to the front by swapping misplaced pairs from the outside in, and counts them.
fn partition(items: &mut [usize], low: impl Fn(usize) -> bool) -> usize {
    let mut rest = items.iter_mut();
    let mut count = 0;
    while let Some(front) = rest.next() {
        if !low(*front) {
            let Some(back) = rest.rfind(|back| low(**back)) else { break };
            std::mem::swap(front, back);
        }
        count += 1;
    }
    count
}

impl AgentTree {
    fn node(&self, agents: &[Agent], members: Range<usize>) -> Node {
        let points = self.order[members.clone()].iter().map(|&index| agents[index].position);
        let (min, max) = points.fold((Vec2::MAX, Vec2::MIN), |(min, max), point| (min.min(point), max.max(point)));
        Node { members, min, max, children: None }
    }

    pub fn build(&mut self, agents: &[Agent]) {
        self.order.retain(|&index| index < agents.len());
        self.order.extend(self.order.len()..agents.len());
        self.nodes.clear();
        self.nodes.push(self.node(agents, 0..agents.len()));
        let mut index = 0;
        while let Some(Node { members, min, max, .. }) = self.nodes.get(index).cloned() {
            if members.len() > LEAF && min != max {
                let axis = usize::from(max.x - min.x <= max.y - min.y);
                let middle = 0.5 * (max[axis] + min[axis]);
                let low = partition(&mut self.order[members.clone()], |agent| agents[agent].position[axis] < middle);
                let cut = members.start + low.clamp(1, members.len() - 1);
                self.nodes[index].children = Some(self.nodes.len());
                self.nodes.extend([members.start..cut, cut..members.end].map(|half| self.node(agents, half)));
            }
            index += 1;
        }
    }

    /// Fills `found` with the squared distance and the index of each neighbour, nearest first.
    pub fn nearest(&self, agents: &[Agent], own: usize, found: &mut Vec<(f32, usize)>) {
        let Agent { position, neighbor_dist, max_neighbors, .. } = agents[own];
        let mut limit = neighbor_dist * neighbor_dist;
        let mut waiting = Vec::new();
        let mut next = (max_neighbors > 0).then_some((0.0, 0));
        found.clear();
        while let Some((distance, index)) = next.take().or_else(|| waiting.pop()) {
            let node: &Node = &self.nodes[index];
            if distance >= limit {
                continue;
            } else if let Some(first) = node.children {
                let [low, high] = [first, first + 1].map(|child| (self.nodes[child].distance_squared(position), child));
                let [near, far] = if low.0 < high.0 { [low, high] } else { [high, low] };
                waiting.push(far);
                next = Some(near);
                continue;
            }
            for &other in self.order[node.members.clone()].iter().filter(|&&other| other != own) {
                let distance = position.distance_squared(agents[other].position);
                if distance < limit {
                    found.truncate(max_neighbors - 1);
                    found.insert(found.partition_point(|&(nearer, _)| nearer <= distance), (distance, other));
                    limit = found.get(max_neighbors - 1).map_or(limit, |&(furthest, _)| furthest);
                }
            }
        }
    }
}
