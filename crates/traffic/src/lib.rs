//! Reconstructs road traffic from when, where and how fast each vehicle entered and left a stretch of road.

mod drawing;
mod estimate;
mod inspect;
mod planner;
mod quadratic;
mod road;
mod scene;
mod search;
mod smoothing;
mod trip;

pub use planner::{Outcome, Plan, Planner};
pub use road::{Ramp, Road, TICK};
pub use scene::{STATES, TAGS, load};

#[cfg(test)]
mod tests;
