//! Implements a kd-tree, in which each node cuts space in two and keeps the items that lie across the cut.

use super::probe::Probe;
use crate::geom::Bounds;
use std::ops::{ControlFlow, Range};

const LEAF_ITEMS: usize = 8;

#[derive(Clone, Debug)]
struct Cut {
    axis: usize,
    at: f64,
    children: [usize; 2],
}

#[derive(Clone, Debug)]
struct Node {
    own: Range<usize>,
    cut: Option<Cut>,
}

/// The tree's root is the last of its nodes.
#[derive(Clone, Debug)]
pub(super) struct KdTree {
    space: Bounds,
    nodes: Vec<Node>,
    items: Vec<(Bounds, u32)>,
}

impl KdTree {
    pub fn new(boxes: impl IntoIterator<Item = Bounds>) -> Self {
        let items: Vec<(Bounds, u32)> = boxes.into_iter().zip(0..).collect();
        let space = items.iter().fold(Bounds::EMPTY, |all, (bounds, _)| all.union(*bounds));
        let mut tree = Self { space, nodes: Vec::new(), items };
        tree.build(0..tree.items.len());
        tree
    }

    fn build(&mut self, range: Range<usize>) -> usize {
        let items = &mut self.items[range.clone()];
        let mut node = Node { own: range.clone(), cut: None };
        if items.len() > LEAF_ITEMS {
            let axis = Bounds::of(items.iter().map(|(bounds, _)| bounds.centre())).longer_axis();
            let middle = items.len() / 2;
            let at = items
                .select_nth_unstable_by(middle, |a, b| a.0.centre()[axis].total_cmp(&b.0.centre()[axis]))
                .1
                .0
                .centre()[axis];
            let (low, high) = items.split_at_mut(middle);
            low.sort_unstable_by_key(|(bounds, _)| bounds.max[axis] > at);
            high.sort_unstable_by_key(|(bounds, _)| bounds.min[axis] >= at);
            let below = low.partition_point(|(bounds, _)| bounds.max[axis] <= at);
            let above = middle + high.partition_point(|(bounds, _)| bounds.min[axis] < at);
            node.own = range.start + below..range.start + above;
            let children = [self.build(range.start..node.own.start), self.build(node.own.end..range.end)];
            node.cut = Some(Cut { axis, at, children });
        }
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    pub fn search(&self, probe: &mut impl Probe) -> ControlFlow<()> {
        self.descend(self.nodes.len() - 1, self.space, probe)
    }

    fn descend(&self, node: usize, space: Bounds, probe: &mut impl Probe) -> ControlFlow<()> {
        if !probe.reaches(space) {
            return ControlFlow::Continue(());
        }
        let node = &self.nodes[node];
        for &(bounds, item) in &self.items[node.own.clone()] {
            if probe.reaches(bounds) {
                probe.visit(item)?;
            }
        }
        if let Some(Cut { axis, at, children }) = node.cut {
            let mut sides = [space; 2];
            sides[0].max[axis] = at;
            sides[1].min[axis] = at;
            let near = usize::from(probe.focus().is_some_and(|focus| focus[axis] > at));
            self.descend(children[near], sides[near], probe)?;
            self.descend(children[1 - near], sides[1 - near], probe)?;
        }
        ControlFlow::Continue(())
    }
}
