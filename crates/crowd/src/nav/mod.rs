//! This module describes where one can walk, by walls, roadmaps, meshes, fields and terrain. It knows nothing of
//! agents.

mod corridor;
mod field;
mod free_space;
mod layers;
mod mesh;
#[cfg(test)]
pub(crate) mod plans;
mod roadmap;
mod shortest;
mod taut;
mod tile;
mod vector_field;
mod walls;

pub(crate) use corridor::{
    CongestionCost, CorridorMap, Cost, FREE_SPEED, Features, Guide, Heading, Jams, Leg, Loads, Mark, MarkId, MarkShape,
    Occupant, Path, Prices, Query, Ride, Seam, SpeedLaw, Spot, Stretch, Tree, View, WallClearance,
};
pub(crate) use field::{Brush, Grid, Guidance, NavigationField, Recording, Stroke, Terrain};
pub(crate) use free_space::{FreeSpace, Lattice, Ring, WIDEST_PLAN, disc, solids_of};
pub(crate) use layers::{Layer, Layers, Pace, StairFlight};
pub(crate) use mesh::{Crossing, Mesh, Polygon, PolygonId, Portal, Route, line_through};
pub(crate) use roadmap::Roadmap;
pub(crate) use shortest::shortest_path;
pub(crate) use throng_core::frame::STOREY;
pub(crate) use tile::Tile;
pub(crate) use vector_field::VectorField;
pub(crate) use walls::{Outline, Wall, WallKind, Walls};
