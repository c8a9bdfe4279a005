//! The site is the place that a crowd moves in. It never changes after loading.

use super::{
    Door, DynamicObstacleSet, Elevation, Ground, Habits, Lift, Opening, Rake, Sign, Smoke, Surface, TrackedMesh, Train,
};
use crate::nav::{FreeSpace, Guidance, Lattice, Layers, Mesh, Outline, PolygonId, Spot, Walls};
use glam::DVec2;
use std::sync::Arc;
use throng_core::geom::{Bounds, Region, polygon};
use throng_core::spatial::Structure;

pub(crate) struct Site {
    /// These are the fixed walls that are drawn.
    pub outlines: Vec<Outline>,
    pub dynamic: Vec<DynamicObstacleSet>,
    pub doors: Vec<Door>,
    /// These are the openings of doors, of gates and at the ends of flights.
    pub openings: Vec<Opening>,
    pub layers: Layers,
    pub lifts: Vec<Lift>,
    pub trains: Vec<Train>,
    pub rakes: Vec<Rake>,
    pub surfaces: Vec<Surface>,
    /// This is true if the slopes of the elevation slow people, and count in their routes.
    pub has_slopes: bool,
    pub signs: Vec<Sign>,
    pub smoke: Option<Smoke>,
    /// Each profile has its habits.
    pub habits: Vec<Habits>,
    /// The railings are the edges of layers and the rails of stairs.
    pub railings: Vec<Outline>,
    /// Each guidance has a name, which may be empty.
    pub guidance: Vec<(String, Guidance)>,
    pub query: SearchSettings,
    /// Without an elevation, the ground is flat.
    pub elevation: Option<Box<dyn Elevation>>,
    /// Agents are tracked on these meshes, which are indexed by column.
    pub meshes: Vec<Arc<Mesh>>,
    pub floors: Option<TrackedMesh>,
    /// A body that turns sideways needs this share of its radius. It is 1 under a model whose bodies cannot turn.
    pub sideways_share: f64,
}

/// These settings say how neighbours and walls are searched for.
pub(crate) struct SearchSettings {
    /// With `None`, the program chooses the structure.
    pub forced: Option<Structure>,
    /// With a mesh, agents sense each other only through its portals, and avoid only its walls.
    pub mesh: Option<TrackedMesh>,
    /// If this is true, neighbours behind a wall are left out.
    pub test_visibility: bool,
}

impl Site {
    /// Returns whether a point is on a layer, and in none of the solids that stand there for everyone.
    pub(crate) fn is_open_ground(&self, point: DVec2, layer: u8) -> bool {
        let around = || self.outlines.iter().filter(|it| it.layer == layer && it.encloses(point));
        let has_courtyard = |solid: &Outline| around().any(|room| room.is_room() && solid.encloses(room.corners[0]));
        self.layers.holds(point, layer) && !around().any(|it| it.is_solid() && it.mask & 1 != 0 && !has_courtyard(it))
    }

    pub fn new(
        mut outlines: Vec<Outline>,
        query: SearchSettings,
        elevation: Option<Box<dyn Elevation>>,
        layers: Layers,
    ) -> Self {
        let elevation = elevation.filter(|elevation| !elevation.is_flat());
        let floors = query.mesh.as_ref().or(elevation.as_ref().and_then(|elevation| elevation.mesh())).cloned();
        if let Some(tracked) = &query.mesh
            && outlines.iter().all(|outline| outline.floor.is_none())
        {
            outlines.extend(tracked.mesh.outlines.iter().cloned());
        }
        let dynamic = Vec::new();
        let railings = layers.walls();
        let guidance = Vec::new();
        Self {
            outlines,
            dynamic,
            doors: Vec::new(),
            openings: Vec::new(),
            layers,
            lifts: Vec::new(),
            trains: Vec::new(),
            rakes: Vec::new(),
            surfaces: Vec::new(),
            has_slopes: false,
            signs: Vec::new(),
            smoke: None,
            habits: Vec::new(),
            railings,
            guidance,
            query,
            elevation,
            meshes: Vec::new(),
            floors,
            sideways_share: 1.0,
        }
    }

    /// Returns the fixed walls that agents avoid. Under the mesh query, the mesh's walls replace those that are drawn.
    pub fn avoided(&self) -> impl Iterator<Item = &Outline> {
        self.query.mesh.as_ref().map_or(&self.outlines, |tracked| &tracked.mesh.outlines).iter().chain(&self.railings)
    }

    /// Returns the fixed walls of bodies. The doors of lifts are among them, since only the lift takes people through those.
    pub fn walls(&self) -> Walls {
        let door = |lift: &Lift, layer| Outline {
            layer,
            ..Outline::for_everyone(vec![lift.door.start, lift.door.end], false)
        };
        let doors: Vec<Outline> =
            self.lifts.iter().flat_map(|lift| lift.landings.iter().map(|it| door(lift, it.layer))).collect();
        Walls::new(self.avoided().chain(&doors), self.query.forced.unwrap_or(Structure::Bvh))
    }

    /// Returns the walkable area between the fixed walls, up to a little outside `bounds`.
    /// Pieces with more `starts` come first, and then the larger ones.
    pub fn walkable(&self, layer: u8, bounds: Bounds, starts: impl Iterator<Item = Spot>) -> Region {
        let region = self.space_between(self.avoided(), layer, bounds);
        let mut counts = vec![0; region.pieces.len()];
        starts
            .filter(|spot| spot.layer == layer)
            .filter_map(|spot| region.piece_at(spot.point))
            .for_each(|at| counts[at] += 1);
        let mut pieces: Vec<_> = counts.into_iter().zip(region.pieces).collect();
        pieces.sort_by(|a, b| {
            b.0.cmp(&a.0).then(polygon::signed_area(&b.1[0]).total_cmp(&polygon::signed_area(&a.1[0])))
        });
        Region { pieces: pieces.into_iter().map(|(_, piece)| piece).collect() }
    }

    /// Returns the pieces that a layer falls into when every door is shut.
    pub fn rooms_between_doors(&self, layer: u8, bounds: Bounds) -> Region {
        let leaves = self.doors.iter().flat_map(|door| &self.dynamic[door.leaves].outlines);
        self.space_between(self.avoided().chain(leaves), layer, bounds)
    }

    /// Returns the rooms of a layer with its exits shut, and every other door open.
    pub fn rooms_between_exits(&self, layer: u8, bounds: Bounds) -> Region {
        self.space_between(self.avoided().chain(self.exit_leaves()), layer, bounds)
    }

    /// Works like [`Self::rooms_between_exits`], with one more wall.
    pub fn rooms_with_wall(&self, layer: u8, bounds: Bounds, wall: throng_core::geom::Segment) -> Region {
        let wall = Outline { layer, ..Outline::for_everyone(vec![wall.start, wall.end], false) };
        self.space_between(self.avoided().chain(self.exit_leaves()).chain([&wall]), layer, bounds)
    }

    fn exit_leaves(&self) -> impl Iterator<Item = &Outline> {
        self.exits().flat_map(|door| &self.dynamic[door.leaves].outlines)
    }

    fn space_between<'a>(&self, walls: impl Iterator<Item = &'a Outline>, layer: u8, bounds: Bounds) -> Region {
        let frame = bounds.grown(2.0);
        let rooms = self.room_corners();
        let mut space = FreeSpace { walkable: self.layers.walkable(layer, frame), solids: Vec::new() };
        walls.filter(|outline| outline.layer == layer).for_each(|outline| space.add_outline(outline, &rooms));
        space.region(Lattice::around(frame))
    }

    /// Returns the spots at which people step out of lifts.
    pub fn lift_lobbies(&self) -> impl Iterator<Item = Spot> {
        let spot = |lift: &Lift, layer| Spot { point: lift.at(DVec2::new(0.0, -0.3)), layer };
        self.lifts.iter().flat_map(move |lift| lift.landings.iter().map(move |landing| spot(lift, landing.layer)))
    }

    /// Returns the mesh that says which floor an agent is on.
    #[inline]
    pub fn floors(&self) -> Option<&TrackedMesh> {
        self.floors.as_ref()
    }

    /// Says whether floors or layers may hide from an agent one that is near and behind no wall.
    #[inline]
    pub fn is_selective(&self) -> bool {
        self.floors.is_some() || self.layers.are_several()
    }

    /// Returns the ground at a point of a layer. `near` is a polygon of the elevation's mesh on the intended floor.
    /// Without one, the highest floor is used.
    pub fn ground(&self, point: DVec2, layer: u8, near: Option<PolygonId>) -> Ground {
        let terrain = self.elevation.as_ref().map_or_else(Ground::default, |elevation| elevation.ground(point, near));
        let (height, gradient) = self.layers.ground(point, layer);
        Ground { height: terrain.height + height, gradient: terrain.gradient + gradient }
    }

    /// Returns the dynamic walls that are there at the start, and do not move.
    pub fn standing(&self) -> impl Iterator<Item = &Outline> {
        self.dynamic.iter().filter(|set| set.starts_present && set.motion.is_none()).flat_map(|set| &set.outlines)
    }

    pub fn height_on(&self, point: DVec2, layer: u8) -> f64 {
        self.ground(point, layer, None).height
    }

    /// Returns the height of the ground layer at a point.
    pub fn height(&self, point: DVec2) -> f64 {
        self.height_on(point, 0)
    }

    pub fn bounds(&self) -> Bounds {
        let floors =
            self.floors().map_or(&[][..], |floors| &floors.mesh.polygons).iter().flat_map(|polygon| &polygon.corners);
        let outlines = self.outlines.iter().chain(self.dynamic.iter().flat_map(|set| &set.outlines));
        Bounds::of(outlines.flat_map(|outline| &outline.corners).chain(floors).copied()).union(self.layers.bounds())
    }

    /// Returns the name and height of each layer, or of each level part of a mesh, from the lowest up.
    /// Those too close in height to be told apart are merged.
    pub fn storeys(&self) -> Vec<(String, f64)> {
        let mut storeys: Vec<_> = self
            .layers
            .list
            .iter()
            .filter(|layer| !layer.is_landing)
            .map(|layer| (layer.name.clone(), layer.height))
            .collect();
        if let Some(floors) = self.elevation.as_ref().and_then(|elevation| elevation.mesh()) {
            let level = floors.mesh.polygons.iter().filter_map(|polygon| {
                let mut heights = polygon.corners.iter().map(|&corner| polygon.height(corner));
                heights.next().filter(|first| heights.all(|height| (height - first).abs() < 0.05))
            });
            storeys = level.map(|height| (format!("{height:.1} m"), height)).collect();
        }
        storeys.sort_by(|a, b| a.1.total_cmp(&b.1));
        storeys.dedup_by(|upper, lower| upper.1 - lower.1 < crate::nav::STOREY);
        storeys
    }

    /// Estimates the lowest and the highest ground in an area.
    pub fn heights(&self, area: Bounds) -> [f64; 2] {
        let heights: Vec<f64> = match self.elevation.as_ref().map(|elevation| (elevation.mesh(), elevation.extent())) {
            None => vec![self.layers.list[0].height],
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
        let layers = || self.layers.list.iter().map(|layer| layer.height);
        [f64::min, f64::max].map(|pick| heights.iter().copied().chain(layers().skip(1)).fold(heights[0], pick))
    }
}
