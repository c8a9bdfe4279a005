//! This layer is the place that a crowd moves in: its walls, floors, doors and goals, and the agents' bodies in it.

mod agent;
pub(crate) mod capacity;
mod doors;
pub(crate) mod driving;
mod elevation;
mod goals;
mod holds;
mod knowledge;
mod layout;
mod lifts;
mod marks;
mod mobility;
mod obstacles;
mod openings;
mod queue_layout;
mod windings;
mod world;

pub(crate) use agent::{Agent, AgentRef};
pub(crate) use doors::{Door, Exit, on_flight};
pub(crate) use elevation::{Elevation, Ground, TrackedMesh};
pub(crate) use goals::{Goal, GoalOccupancy, Goals, ListedGoal};
pub(crate) use holds::{Hold, Holds};
pub(crate) use knowledge::{Knowledge, insert_sorted};
pub(crate) use layout::{SearchSettings, Site};
pub(crate) use lifts::{Drive, Landing, Lift};
pub(crate) use mobility::{Attitude, Means, Mobility, STEEPEST_RAMP};
pub(crate) use obstacles::{Body, DynamicObstacleSet, dodge};
pub(crate) use openings::Opening;
pub(crate) use queue_layout::{QueueLayout, lay_out_places};
pub(crate) use world::SiteWorld;
