//! The place that a crowd moves in.

use super::{Elevation, Query};
use crate::crowd::world::TrackedMesh;
use crate::geom::Bounds;
use crate::nav::{Mesh, Outline, Walls};
use crate::spatial::Structure;
use glam::DVec2;
use std::sync::Arc;

pub(crate) struct Site {
    /// What is drawn.
    pub outlines: Vec<Outline>,
    /// What is avoided: under the mesh query, the mesh's own walls.
    pub walls: Walls,
    pub query: Query,
    /// `None` is flat.
    pub elevation: Option<Box<dyn Elevation>>,
    /// Every mesh that agents are tracked on, by column.
    pub meshes: Vec<Arc<Mesh>>,
    floors: Option<TrackedMesh>,
}

impl Site {
    pub(super) fn new(mut outlines: Vec<Outline>, query: Query, elevation: Option<Box<dyn Elevation>>) -> Self {
        let elevation = elevation.filter(|elevation| !elevation.is_flat());
        let floors = query.mesh.as_ref().or(elevation.as_ref().and_then(|elevation| elevation.mesh())).cloned();
        let avoided = query.mesh.as_ref().map_or(&outlines, |tracked| &tracked.mesh.outlines);
        let walls = Walls::new(avoided, query.forced.unwrap_or(Structure::Bvh));
        if outlines.iter().all(|outline| outline.floor.is_none()) {
            outlines.extend(query.mesh.iter().flat_map(|tracked| tracked.mesh.outlines.iter().cloned()));
        }
        Self { outlines, walls, query, elevation, meshes: Vec::new(), floors }
    }

    /// The mesh that says which floor an agent is on.
    #[inline]
    pub fn floors(&self) -> Option<&TrackedMesh> {
        self.floors.as_ref()
    }

    /// Whether an agent may fail to sense one that is near and behind no wall.
    #[inline]
    pub fn is_selective(&self) -> bool {
        self.floors.is_some() || self.query.senses.is_some()
    }

    /// Of the highest ground at a point.
    pub fn height(&self, point: DVec2) -> f64 {
        self.elevation.as_ref().map_or(0.0, |elevation| elevation.ground(point, None).height)
    }

    pub fn bounds(&self) -> Bounds {
        let floors = self.floors.iter().flat_map(|floors| &floors.mesh.polygons).flat_map(|polygon| &polygon.corners);
        Bounds::of(self.outlines.iter().flat_map(|outline| &outline.corners).chain(floors).copied())
    }

    /// About the lowest and the highest ground in an area.
    pub fn heights(&self, area: Bounds) -> [f64; 2] {
        let heights: Vec<f64> = match self.elevation.as_ref().map(|elevation| (elevation.mesh(), elevation.extent())) {
            None => vec![0.0],
            Some((Some(floors), _)) => floors
                .mesh
                .polygons
                .iter()
                .flat_map(|polygon| polygon.corners.iter().map(|&corner| polygon.height(corner)))
                .collect(),
            Some((None, extent)) => {
                let area = extent.unwrap_or(area.grown(2.0));
                let sample = |index: u32| {
                    area.min + area.size() * (DVec2::new((index % 64).into(), (index / 64).into()) + 0.5) / 64.0
                };
                (0..64 * 64).map(|index| self.height(sample(index))).collect()
            }
        };
        [f64::min, f64::max].map(|pick| heights.iter().copied().fold(heights[0], pick))
    }
}
