//! Searches for neighbours and tests visibility. Every structure gives the same answers, in the same order.

mod bvh;
mod candidates;
mod cells;
mod group;
mod indexed;
mod kd_tree;
pub mod lanes;
mod nearest;
mod point;
mod prefetch;
mod probe;
mod selection;
mod sort;
mod strips;

pub use bvh::Bvh;
pub use group::{GroupQuery, GroupSearch, Neighbours};
pub use indexed::records_at;
pub use nearest::{Found, NeighbourQuery};
pub use point::{Disc, LEVEL_SPACING, METRES_PER_UNIT, Point};
pub use prefetch::{prefetch, prefetch_at};
pub use probe::{BoxIndex, Structure};
pub use sort::{GridPoint, Sorter};
pub use strips::{MAX_RANGE, Strips};

#[cfg(test)]
mod tests;
