//! This layer finds routes from the walls alone. It holds the maps that agents share, and what each agent makes of
//! them.

mod arrive;
mod bypass;
mod cache;
mod census;
mod costs;
mod drawing;
mod footprint;
mod jam_watch;
mod levels;
mod route_map;
mod router;
mod terrain;
mod trip;
mod world;

pub(super) use arrive::{ARRIVED, arrive};
pub(super) use bypass::PATIENCE;
pub(super) use costs::RouteCost;
pub(super) use drawing::{draw_layer, explain_trip};
pub(super) use router::{Destination, Pricing, Router, through_shut_doors};
pub(super) use trip::{Attempt, Trip, is_clear};
pub(super) use world::{Agent, RoutingWorld};

use crate::agents::{AgentParams, Key};
use crate::nav::{
    self, Brush, CongestionCost, CorridorMap, Cost, FreeSpace, Grid, Guidance, Lattice, Loads, Mesh, NavigationField,
    Outline, Ring, Spot, Stroke, Terrain, Tree, WallKind,
};
use crate::site::{Body, Mobility, Site, SiteWorld};
use cache::Cache;
use glam::DVec2;
use route_map::{GoalKey, RouteMap};
use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};
use throng_core::draw::{DrawList, MapLayer};
use throng_core::geom::Bounds;
use throng_core::input::{Report, limits};
use throng_core::sim::Slider;

/// A stroke that the user sketches has the default brush of a `<Stroke>`.
const SKETCH_BRUSH: Brush = Brush { strength: 0.7, half_width: 2.0, layer: 0 };

const NO_DIAGRAM: &str = "no corridor map could be made of these walls";

/// The routing configuration collects what the elements of a scene ask of the maps.
pub(crate) struct RoutingConfig {
    /// Each agent keeps its [`Trip`] under this key.
    pub trip: Key,
    /// Each agent keeps the navigation field that it follows under this key.
    pub field: Option<Key>,
    /// This is the router of the first route component, whose values the sliders start from.
    pub router: Option<Router>,
    /// This is the smallest cell size of any navigation field, in metres.
    pub cell_size: f64,
}

impl RoutingConfig {
    pub fn new(trip: Key) -> Self {
        Self { trip, field: None, router: None, cell_size: f64::INFINITY }
    }

    pub fn sliders(&self) -> Vec<Slider> {
        self.router.map(|router| router.sliders().to_vec()).unwrap_or_default()
    }

    pub fn map_layers(&self) -> Vec<MapLayer> {
        [MapLayer::Axis, MapLayer::Density].into_iter().chain(self.field.map(|_| MapLayer::Field)).collect()
    }
}

#[derive(Clone)]
pub(crate) struct Routing {
    trip: Key,
    field: Option<Key>,
    lattice: Lattice,
    /// The maps extend well beyond this area.
    pub area: Bounds,
    /// This mask holds every obstacle class that some wall has.
    classes: u32,
    map_sets: Vec<MapsByWallClass>,
    terrain: Arc<Cache<terrain::TerrainKey, terrain::TerrainGrid>>,
    /// The facilities add these costs to every map.
    costs: Vec<RouteCost>,
    /// The user has set these slider values in place of those in the files.
    sliders: [Option<f64>; 3],
    pub sketch: Arc<Guidance>,
    /// The version counts the changes to the walls, the doors and the sketch.
    pub version: u64,
    /// This counts only the changes that have made new corridor maps.
    map_version: u64,
    /// The crowd has been counted this many times.
    censuses: u32,
}

/// These are the maps and caches for the walls of some obstacle classes.
#[derive(Clone)]
struct MapsByWallClass {
    classes: u32,
    fixed: Arc<Vec<FreeSpace>>,
    /// The doors with these dynamic sets are walls of the corridor map while they are shut. All others are only marks.
    walled_doors: Arc<[usize]>,
    static_maps: Arc<StaticMaps>,
    forecast: Arc<Forecast>,
    bypass: bypass::Bypass,
    fields: Arc<Cache<FieldKey, Field>>,
    /// The meshes are keyed by radius in centimetres.
    meshes: Arc<Cache<u32, Mesh>>,
}

/// The static maps depend only on the walls as they now stand.
struct StaticMaps {
    /// Every door is open in these spaces.
    spaces: Vec<FreeSpace>,
    map: Arc<RouteMap>,
    /// This is the map with every door open, which is often the same.
    unbarred: Arc<RouteMap>,
    drawing: OnceLock<Arc<DrawList>>,
}

/// A forecast holds the costs and searches that follow from the last count of the crowd.
#[derive(Default)]
struct Forecast {
    loads: Loads,
    lift_delays: Vec<Vec<f32>>,
    congestion_costs: Cache<(Cost, Mobility), Vec<CongestionCost>>,
    trees: Cache<TreeKey, Tree>,
}

/// Agents with the same field key share a navigation field.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FieldKey {
    goal: u32,
    radius_class: u32,
    cell_size_bits: u64,
    guidance: String,
}

/// Agents with the same tree key share a search of the crowded map.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TreeKey {
    goal: GoalKey,
    cost: Cost,
    weight_bits: u64,
}

pub(crate) struct Field {
    pub field: NavigationField,
    drawing: OnceLock<Arc<DrawList>>,
}

fn counts_for(outline: &Outline, classes: u32) -> bool {
    outline.mask & classes != 0 || outline.mask == u32::MAX
}

/// Adds outlines to the free spaces of their layers.
fn add_outlines<'a>(
    spaces: &mut [FreeSpace],
    outlines: impl Iterator<Item = &'a Outline>,
    classes: u32,
    rooms: &[Spot],
) {
    for outline in outlines.filter(|outline| counts_for(outline, classes)) {
        spaces[usize::from(outline.layer)].add_outline(outline, rooms);
    }
}

/// Returns the bodies that spin in place.
fn spinners(world: &SiteWorld, classes: u32) -> impl Iterator<Item = Body<'_>> {
    world.bodies().filter(move |body| body.motion.travel.is_none() && counts_for(&body.outlines[0], classes))
}

/// Returns the free spaces as they now are, with every door open.
fn open_spaces(world: &SiteWorld, fixed: &[FreeSpace], classes: u32) -> Vec<FreeSpace> {
    let mut spaces = fixed.to_vec();
    add_outlines(&mut spaces, world.obstacles.placed.iter().filter(|it| it.kind == WallKind::Passing), classes, &[]);
    // A post at the pivot gives a revolving door a route on each side, one of which goes with its spin.
    for body in spinners(world, classes) {
        let post: Ring = nav::disc(body.motion.pivot, body.reach.min(0.05), 4);
        spaces[usize::from(body.outlines[0].layer)].solids.push(post);
    }
    spaces
}

/// Returns the dynamic sets of the doors that a mark cannot stand for. People can walk round such a door, or it is so
/// wide that the axis of the passage beside it swings through it.
fn walled_doors(site: &Site, map: &CorridorMap) -> Arc<[usize]> {
    let mut openings = vec![0; site.doors.len()];
    site.openings.iter().filter_map(|opening| opening.door).for_each(|door| openings[door] += 1);
    let walled = site.doors.iter().zip(openings).filter(|&(door, openings)| {
        let most = if door.is_gate_line { 1 } else { openings };
        // The enclosure outside an exit leads nowhere, so the axis may cross the exit any number of times.
        let closes = |leaf: &Outline| {
            leaf.edges().all(|line| {
                map.crossings_of(line, leaf.layer).is_some_and(|count| count <= most || door.exit.is_some())
            })
        };
        !site.dynamic[door.leaves].outlines.iter().all(closes)
    });
    walled.map(|(door, _)| door.leaves).collect()
}

impl StaticMaps {
    /// Makes the static maps by updating an `earlier` one to the `spaces` in which every door is open.
    fn new(
        world: &SiteWorld,
        mut spaces: Vec<FreeSpace>,
        walled_doors: &[usize],
        earlier: &Arc<RouteMap>,
    ) -> Option<Self> {
        let open = spaces.clone();
        let shut = walled_doors.iter().filter(|&&set| world.obstacles.is_present(set));
        add_outlines(&mut spaces, shut.flat_map(|&set| &world.site.dynamic[set].outlines), u32::MAX, &[]);
        let map = earlier.updated(&spaces)?;
        let unbarred = if spaces == open { Arc::clone(&map) } else { earlier.updated(&open)? };
        Some(Self { spaces: open, map, unbarred, drawing: OnceLock::new() })
    }

    /// Returns the free spaces with every shut door as a wall.
    fn spaces_now(&self, world: &SiteWorld) -> Vec<FreeSpace> {
        let mut spaces = self.spaces.clone();
        add_outlines(&mut spaces, world.obstacles.placed.iter().filter(|it| it.kind == WallKind::Door), u32::MAX, &[]);
        spaces
    }
}

impl Routing {
    /// Makes the maps for agents of these `kinds`, which include a sample of those who are yet to come.
    pub fn new(
        world: &SiteWorld,
        config: &RoutingConfig,
        kinds: impl Iterator<Item = AgentParams> + Clone,
        costs: Vec<RouteCost>,
        report: &mut Report,
    ) -> Option<Self> {
        let site = &world.site;
        let widest = kinds.clone().map(|params| params.radius).fold(0.0, f32::max);
        let area = world.info.bounds.grown(2.0 + 5.0 * f64::from(widest));
        let area = site.surfaces.iter().fold(area, |area, surface| area.union(surface.bounds.grown(2.0)));
        // The way round a hill can lie well outside everything else in the scene.
        let area =
            area.grown(if site.has_slopes && config.router.is_some() { area.size().max_element() / 2.0 } else { 0.0 });
        refuse_too_large(world, area, config, report)?;
        let frame = area.grown(5.0 + area.size().max_element() / 4.0);
        let lattice = Lattice::around(area);
        let outlines = site.avoided().chain(site.dynamic.iter().flat_map(|set| &set.outlines));
        let classes = outlines.filter(|it| it.mask != u32::MAX).fold(0, |classes, outline| classes | outline.mask);
        let features = Arc::new(site.map_features());
        let map_set = |classes: u32| {
            let bare = |layer| FreeSpace { walkable: site.layers.walkable(layer as u8, frame), solids: Vec::new() };
            let mut fixed: Vec<FreeSpace> = (0..site.layers.list.len()).map(bare).collect();
            add_outlines(&mut fixed, site.avoided(), classes, &site.room_corners());
            let spaces = open_spaces(world, &fixed, classes);
            let open = RouteMap::new(CorridorMap::build(&spaces, Arc::clone(&features), lattice)?);
            let walled_doors = walled_doors(site, &open);
            let static_maps = StaticMaps::new(world, spaces, &walled_doors, &open)?;

            Some(MapsByWallClass {
                classes,
                fixed: Arc::new(fixed),
                static_maps: Arc::new(static_maps),
                forecast: Arc::default(),
                bypass: bypass::Bypass::default(),
                fields: Arc::default(),
                meshes: Arc::default(),
                walled_doors,
            })
        };
        let masks: BTreeSet<u32> = kinds.clone().map(|params| params.wall_mask & classes).collect();
        let Some(map_sets) = masks.into_iter().map(map_set).collect() else {
            report.error(None, NO_DIAGRAM).hint("moving any wall by a centimetre is likely to help");
            return None;
        };
        let &RoutingConfig { trip, field, .. } = config;

        Some(Self {
            trip,
            field,
            lattice,
            area,
            classes,
            map_sets,
            terrain: Arc::default(),
            costs,
            sliders: [None; 3],
            sketch: Arc::default(),
            version: 0,
            map_version: 0,
            censuses: 0,
        })
    }

    fn map_set(&self, agent: Agent) -> &MapsByWallClass {
        let classes = agent.params().wall_mask & self.classes;
        self.map_sets.iter().find(|map_set| map_set.classes == classes).unwrap_or(&self.map_sets[0])
    }

    pub fn set_slider(&mut self, slider: usize, value: f64) {
        if let Some(slider) = self.sliders.get_mut(slider) {
            *slider = Some(value.max(0.0));
        }
    }

    pub fn set_sketch(&mut self, lines: &[Vec<DVec2>]) {
        let stroke = |points: &Vec<DVec2>| Stroke { points: points.clone(), brush: SKETCH_BRUSH };
        self.sketch = Arc::new(Guidance { strokes: lines.iter().map(stroke).collect(), recordings: Vec::new() });
        self.map_sets.iter_mut().for_each(|map_set| map_set.fields = Arc::default());
        self.version += 1;
    }

    /// Returns the navigation mesh for a body of this radius, rounded up to a centimetre.
    pub fn mesh(&self, agent: Agent, radius: f64) -> Arc<Mesh> {
        let MapsByWallClass { static_maps, meshes, .. } = self.map_set(agent);
        let centimetres = (radius * 100.0 - 1e-3).ceil();
        let make = || {
            Mesh::automatic(
                &static_maps.spaces_now(agent.world),
                &agent.site().layers,
                self.lattice,
                centimetres / 100.0,
            )
        };
        meshes.get(centimetres as u32, make)
    }

    /// Returns the navigation field to a goal for the agent's radius, rounded up to 5 cm.
    /// The sketch, all unnamed guidance and the guidance called `name` shape it.
    pub fn field(&self, agent: Agent, goal: u32, cell_size: f64, name: &str) -> Arc<Field> {
        let map_set = self.map_set(agent);
        let world = agent.world;
        let class = (agent.radius() * 20.0 - 1e-3).ceil();
        let key = FieldKey {
            goal,
            radius_class: class as u32,
            cell_size_bits: cell_size.to_bits(),
            guidance: name.to_owned(),
        };
        map_set.fields.get(key, || {
            let grid = Grid::over(self.area, cell_size, world.site.layers.list.len());
            let terrain = Terrain::new(
                grid,
                &map_set.static_maps.spaces_now(world),
                &world.site.layers,
                self.lattice,
                class / 20.0,
            );
            let own = world.site.guidance.iter().filter(|(own, _)| own.is_empty() || own == name).map(|(_, it)| it);
            let guidance: Vec<&Guidance> = own.chain([&*self.sketch]).collect();
            let field =
                NavigationField::new(&terrain, &guidance, world.goals.shape(goal, 0.0), world.goals.layer(goal));
            Field { field, drawing: OnceLock::new() }
        })
    }
}

fn refuse_too_large(world: &SiteWorld, area: Bounds, config: &RoutingConfig, report: &mut Report) -> Option<()> {
    let site = &world.site;
    let cells = Grid::cells_over(area, config.cell_size, site.layers.list.len()) * world.goals.indices().len() as f64;
    if area.size().max_element() > nav::WIDEST_PLAN {
        let limit = nav::WIDEST_PLAN / 1000.0;
        let problem =
            report.error(None, format!("routes cannot be found in a scene that is more than {limit} km across"));
        problem.hint("look for a slip in a coordinate");
    } else if config.field.is_some() && cells > limits::GRID_CELLS as f64 {
        let message =
            format!("the goals' navigation fields need {cells} cells, past the limit of {}", limits::GRID_CELLS);
        report.error(None, message).hint("raise cell_size, or use <VelComponent type=\"route\"/>");
    } else if site.floors().is_some() && world.info.heights[1] - world.info.heights[0] > nav::STOREY {
        let problem = report.warning(None, "routes take all the walls of the mesh to stand on one floor");
        problem.hint("if its floors lie above one another, name its file in a nav_mesh component, or use <Layer>");
    }
    (!report.has_failed()).then_some(())
}
