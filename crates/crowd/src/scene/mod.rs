//! This layer reads the parts of a scene file, and holds what that says of people: profiles, groups and sources.

mod audit;
mod breach;
pub(crate) mod detectors;
pub(crate) mod doors;
mod elevation;
mod exits;
mod fill;
pub(crate) mod generator;
pub(crate) mod group;
pub(crate) mod guidance;
pub(crate) mod habits;
pub(crate) mod layers;
pub(crate) mod lifts;
pub(crate) mod obstacles;
mod origins;
mod placement;
mod places;
mod porches;
pub(crate) mod profile;
mod query;
pub(crate) mod smoke;
pub(crate) mod source;
mod spawn_area;
pub(crate) mod surfaces;
pub(crate) mod trains;

pub(crate) use audit::audit;
pub(crate) use elevation::ELEVATIONS;
pub(crate) use exits::put_exits_beyond_doors;
pub(crate) use generator::{DisplaceAttrs, GENERATORS, Generator, polygon_at};
pub(crate) use group::{PROFILE_SELECTORS, ProfileSelector};
pub(crate) use obstacles::{OBSTACLE_SETS, ObstacleSet, WallClassAttrs};
pub(crate) use origins::Origins;
pub(crate) use placement::audit_placement;
pub(crate) use places::{check_waypoints, fit_queue_layouts};
pub(crate) use porches::enclose_exits;
pub(crate) use profile::Profile;
pub(crate) use query::{QUERIES, Query, VisibilityAttrs};
pub(crate) use source::{ArrivalSchedule, Entry, Source, Wave};

use crate::behavior::Loader;
use throng_core::input::{Located, Node, Severity};

/// Menge's files hold these tags, of models that it no longer has.
const MENGE_MODEL_TAGS: &[&str] = &["OpenSteer", "RVO", "Boids"];

/// Warns of unknown children of a node. The tags of all models are accepted, but only the running model's is read.
pub(crate) fn check_children(node: Node, known: &[&str], loader: &mut Loader) {
    let models = loader.model_tags.iter().copied();
    let mut known: Vec<&str> = known.iter().copied().chain(models).collect();
    known.extend(MENGE_MODEL_TAGS.iter().filter(|tag| node.first(tag).is_some()));
    node.check_children(Severity::Warning, &known, &mut loader.report);
}

/// Splits a list of names that commas separate.
fn listed_names<'a>(list: Located<'a, &'a str>) -> impl Iterator<Item = Located<'a, &'a str>> {
    list.value.split(',').map(str::trim).filter(|name| !name.is_empty()).map(move |value| Located { value, ..list })
}
