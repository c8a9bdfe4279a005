//! This is the lowest layer of a crowd: what is known of each agent, and the store that holds it in columns.

mod circling;
mod column;
mod ids;
mod indirect;
mod memory;
mod params;
mod state;
mod store;

pub(crate) use circling::CirclingDetector;
pub(crate) use ids::StateId;
pub(crate) use memory::{Key, Memory};
pub(crate) use params::{AgentParams, CHANGEABLE, COMMON, MODEL_VALUES, Property};
pub(crate) use state::{Aim, BehaviorState, Hindrance, Intent, Motion, Stage};
pub(crate) use store::{AgentStore, CHUNK, Newcomer, SteeringColumns};
