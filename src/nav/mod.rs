//! Where one can walk: walls, roadmaps, meshes, fields and terrain.

mod height_field;
mod mesh;
mod roadmap;
mod shortest;
mod tile;
mod vector_field;
mod walls;

pub(crate) use height_field::HeightField;
pub(crate) use mesh::{Crossing, Mesh, Polygon, PolygonId, Route};
pub(crate) use roadmap::Roadmap;
pub(crate) use tile::Tile;
pub(crate) use vector_field::VectorField;
pub(crate) use walls::{Outline, Wall, Walls};

/// Things on different floors meet only within this many metres of height.
pub(crate) const STOREY: f64 = 1.5;
