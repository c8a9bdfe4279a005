//! A probe is a query that can search any index of boxes.

use super::Bvh;
use super::cells::Cells;
use super::kd_tree::KdTree;
use crate::geom::{Bounds, Segment};
use glam::DVec2;
use std::ops::ControlFlow;

/// A probe is a search in progress. It may shrink its reach as it finds items.
pub(super) trait Probe {
    fn reaches(&self, bounds: Bounds) -> bool;

    /// Returns the point near which a tree looks first, if the order matters.
    fn focus(&self) -> Option<DVec2>;

    fn visit(&mut self, item: u32) -> ControlFlow<()>;
}

/// This probe visits the items that overlap an area.
pub(super) struct InArea<F>(pub Bounds, pub F);

impl<F: FnMut(u32)> Probe for InArea<F> {
    #[inline]
    fn reaches(&self, bounds: Bounds) -> bool {
        self.0.overlaps(bounds)
    }

    fn focus(&self) -> Option<DVec2> {
        None
    }

    #[inline]
    fn visit(&mut self, item: u32) -> ControlFlow<()> {
        self.1(item);
        ControlFlow::Continue(())
    }
}

/// This probe looks for an item within `margin` of a line for which `blocks` holds.
struct AlongLine<F> {
    line: Segment,
    margin: f64,
    blocks: F,
}

impl<F: FnMut(u32) -> bool> Probe for AlongLine<F> {
    fn reaches(&self, bounds: Bounds) -> bool {
        bounds.grown(self.margin).touches(self.line)
    }

    fn focus(&self) -> Option<DVec2> {
        Some(self.line.start)
    }

    fn visit(&mut self, item: u32) -> ControlFlow<()> {
        if (self.blocks)(item) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Structure {
    Grid,
    KdTree,
    Bvh,
}

/// A box index finds items by their bounding boxes. An item is its position in the list that the index was built from.
#[derive(Clone, Debug)]
pub struct BoxIndex(Inner);

#[derive(Clone, Debug)]
enum Inner {
    Grid(Cells),
    KdTree(KdTree),
    Bvh(Bvh),
}

impl BoxIndex {
    pub fn new(structure: Structure, boxes: impl IntoIterator<Item = Bounds>) -> Self {
        Self(match structure {
            Structure::Grid => Inner::Grid(Cells::new(boxes.into_iter().collect())),
            Structure::KdTree => Inner::KdTree(KdTree::new(boxes)),
            Structure::Bvh => Inner::Bvh(Bvh::new(boxes)),
        })
    }

    /// Runs a probe. `area` must contain everything that the probe can reach.
    pub(super) fn search(&self, area: Bounds, probe: &mut impl Probe) -> ControlFlow<()> {
        match &self.0 {
            Inner::Grid(cells) => cells.search(area, probe),
            Inner::KdTree(tree) => tree.search(probe),
            Inner::Bvh(tree) => tree.search(probe),
        }
    }

    /// Visits each item whose box overlaps `area` once, in no fixed order.
    pub fn in_area(&self, area: Bounds, visit: impl FnMut(u32)) {
        let _ = self.search(area, &mut InArea(area, visit));
    }

    /// Returns whether `blocks` holds for any item whose box comes within `margin` of the line.
    pub fn any_along(&self, line: Segment, margin: f64, blocks: impl FnMut(u32) -> bool) -> bool {
        let margin = margin + 1e-6;
        self.search(line.bounds().grown(margin), &mut AlongLine { line, margin, blocks }).is_break()
    }
}
