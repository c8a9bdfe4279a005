//! This crate simulates crowds: a state machine gives agents goals, and a local model moves them past each other.
//!
//! The modules are layers, and each imports only from those that are declared before it. A test checks that.

mod nav;

mod conditions;
mod explanation;

mod agents;

mod site;

mod routing;

mod behavior;

mod scene;

mod facilities;

mod models;

mod step;

mod load;

mod drawing;
mod egress;
mod inspect;
pub mod plugin;
pub mod rvo2;
mod simulation;

#[cfg(test)]
mod tests;

pub use conditions::{Conditions, SliceReader, WalkReader};
pub use load::{Elements, load, optional_tags};
pub use scene::habits::HabitAttrs;
pub use step::Crowd;
