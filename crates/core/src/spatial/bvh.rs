//! Implements a bounding volume hierarchy, in which each node holds the box of half of its parent's items.

use super::probe::{InArea, Probe};
use crate::geom::Bounds;
use std::ops::ControlFlow;

const LEAF_ITEMS: usize = 4;

/// The tree is stored in an array, where the children of node `n` are nodes `2n + 1` and `2n + 2`.
#[derive(Clone, Debug, Default)]
pub struct Bvh {
    nodes: Vec<Bounds>,
    items: Vec<(Bounds, u32)>,
}

impl Bvh {
    pub fn new(boxes: impl IntoIterator<Item = Bounds>) -> Self {
        let mut items: Vec<(Bounds, u32)> = boxes.into_iter().zip(0..).collect();
        let mut nodes = vec![Bounds::EMPTY; 2 * items.len().div_ceil(LEAF_ITEMS).next_power_of_two()];
        split(&mut nodes, 0, &mut items);
        Self { nodes, items }
    }

    /// Visits each item whose box overlaps `area` once, in no fixed order.
    pub fn in_area(&self, area: Bounds, visit: impl FnMut(u32)) {
        let _ = self.search(&mut InArea(area, visit));
    }

    pub(super) fn search(&self, probe: &mut impl Probe) -> ControlFlow<()> {
        if self.items.is_empty() { ControlFlow::Continue(()) } else { self.descend(0, &self.items, probe) }
    }

    fn descend(&self, node: usize, items: &[(Bounds, u32)], probe: &mut impl Probe) -> ControlFlow<()> {
        if items.len() <= LEAF_ITEMS {
            return items.iter().try_for_each(|&(bounds, item)| {
                if probe.reaches(bounds) { probe.visit(item) } else { ControlFlow::Continue(()) }
            });
        }
        let (low, high) = items.split_at(items.len() / 2);
        let mut halves = [(2 * node + 1, low), (2 * node + 2, high)];
        match [probe.reaches(self.nodes[2 * node + 1]), probe.reaches(self.nodes[2 * node + 2])] {
            [false, false] => ControlFlow::Continue(()),
            [true, false] => self.descend(2 * node + 1, low, probe),
            [false, true] => self.descend(2 * node + 2, high, probe),
            [true, true] => {
                let distance = |half: usize, focus| self.nodes[halves[half].0].distance_squared(focus);
                if probe.focus().is_some_and(|focus| distance(1, focus) < distance(0, focus)) {
                    halves.reverse();
                }
                self.descend(halves[0].0, halves[0].1, probe)?;
                self.descend(halves[1].0, halves[1].1, probe)
            }
        }
    }
}

fn split(nodes: &mut [Bounds], node: usize, items: &mut [(Bounds, u32)]) {
    nodes[node] = items.iter().fold(Bounds::EMPTY, |all, (bounds, _)| all.union(*bounds));
    if items.len() > LEAF_ITEMS {
        let axis = Bounds::of(items.iter().map(|(bounds, _)| bounds.centre())).longer_axis();
        let middle = items.len() / 2;
        items.select_nth_unstable_by(middle, |a, b| a.0.centre()[axis].total_cmp(&b.0.centre()[axis]));
        let (low, high) = items.split_at_mut(middle);
        split(nodes, 2 * node + 1, low);
        split(nodes, 2 * node + 2, high);
    }
}
