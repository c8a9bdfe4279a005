//! Runs of a scene, and what can be said of them.

mod compare;
mod html;
mod jobs;
mod page;
mod report;
mod summary;
mod sweep;
mod table;

pub(crate) use compare::Comparison;
pub(crate) use report::Report;
pub(crate) use summary::Summary;
pub(crate) use sweep::{Factor, Scheduler, Shard, Sweep};
