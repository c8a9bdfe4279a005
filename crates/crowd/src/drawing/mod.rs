//! This module draws all of a crowd's scene that is not an agent.

mod building;
mod markings;
mod scenery;
mod wheelchairs;

pub(crate) use building::moving_parts;
pub(crate) use scenery::{props, scenery};
