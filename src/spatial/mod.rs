//! Neighbour and visibility search. Every structure gives the same answers, in the same order.

mod bvh;
mod cells;
mod kd_tree;
pub(crate) mod lanes;
mod nearest;
mod probe;
mod sort;
mod strips;

pub(crate) use bvh::Bvh;
pub(crate) use nearest::{Found, GroupSearch, Neighbours, Wanted};
pub(crate) use probe::{BoxIndex, Structure};
pub(crate) use strips::{MAX_RANGE, METRES_PER_UNIT, Strips};

#[cfg(test)]
mod tests;
