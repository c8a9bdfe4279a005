//! Neighbour and visibility search. Every structure gives the same answers, in the same order.

mod bvh;
mod cells;
mod group;
mod kd_tree;
pub(crate) mod lanes;
mod nearest;
mod point;
mod prefetch;
mod probe;
mod selection;
mod sort;
mod strips;

pub(crate) use bvh::Bvh;
pub(crate) use group::{GroupSearch, Neighbours};
pub(crate) use nearest::{Found, Wanted};
pub(crate) use point::{Disc, METRES_PER_UNIT, Point};
pub(crate) use prefetch::{prefetch, prefetch_at};
pub(crate) use probe::{BoxIndex, Structure};
pub(crate) use strips::{MAX_RANGE, Strips};

#[cfg(test)]
mod tests;
