//! This module makes floor slabs, with a well where a flight goes down through one.

use super::Builder;
use crate::solids::{Cutaway, Material, Solids, strip};
use glam::{DVec2, DVec3};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;
use throng_core::draw::building::{Building, Floor, StairFlight, Wall, WallShape};
use throng_core::geom::{Bounds, Segment, polygon};

/// A slab is this many metres thick.
pub const SLAB: f64 = 0.25;
/// A floor in the open air lies this many metres above the ground.
pub const PAVING: f64 = 0.03;
/// Triangulating more holes than this is slow, so they are floored over. Their walls still stand on them.
const MOST_HOLES: usize = 300;
/// A point this many metres from a wall counts as lying on it.
const NEAR_WALL: f64 = 0.3;

/// A footprint is the part of a floor that counts as the building, without the open ground round it.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub height: f64,
    pub bounds: Bounds,
    /// The floor is far smaller than the largest, as the landing of a stair is.
    pub is_landing: bool,
}

/// Returns the footprints of a building's floors. `scene` bounds the walls, the goals and everyone's start.
pub fn footprints(building: &Building, scene: Bounds) -> Vec<Footprint> {
    let scene = scene.grown(2.0);
    let bounds = |floor: &Floor| {
        let own = Bounds::of(floor.outline.iter().copied());
        if floor.is_enclosed { own } else { Bounds { min: own.min.max(scene.min), max: own.max.min(scene.max) } }
    };
    let area = |floor: &Floor| floor.area().min(bounds(floor).size().element_product());
    let largest = building.floors.iter().map(area).fold(0.0, f64::max);
    let footprint = |floor: &Floor| Footprint {
        height: floor.height,
        bounds: bounds(floor),
        is_landing: area(floor) < 0.1 * largest,
    };
    building.floors.iter().map(footprint).collect()
}

/// Returns the share of a lower box that lies under an upper one.
fn covered_share(upper: Bounds, lower: Bounds) -> f64 {
    let common = (upper.max.min(lower.max) - upper.min.max(lower.min)).max(DVec2::ZERO);
    common.element_product() / lower.size().element_product().max(1e-9)
}

/// Returns whether a large floor hides much of a large one below it.
pub fn storeys_overlap(footprints: &[Footprint]) -> bool {
    let large = || footprints.iter().filter(|floor| !floor.is_landing);
    let hides = |upper: &Footprint, lower: &Footprint| {
        upper.height > lower.height + 1.0 && covered_share(upper.bounds, lower.bounds) > 0.3
    };
    large().any(|upper| large().any(|lower| hides(upper, lower)))
}

/// A piece is an outline followed by its holes.
type Piece = Vec<Vec<DVec2>>;

fn overlay(piece: Piece, others: &[Vec<DVec2>], rule: OverlayRule) -> Vec<Piece> {
    let origin = piece[0][0];
    let local = |rings: &[Vec<DVec2>]| -> Vec<Vec<[f64; 2]>> {
        rings.iter().map(|ring| ring.iter().map(|&corner| (corner - origin).to_array()).collect()).collect()
    };
    let restored = |ring: Vec<[f64; 2]>| ring.into_iter().map(|corner| origin + DVec2::from(corner)).collect();
    let shapes = local(&piece).overlay(&local(others), rule, FillRule::EvenOdd);
    shapes.into_iter().map(|rings| rings.into_iter().map(restored).collect()).collect()
}

fn pieces(building: &Building, floor: &Floor) -> Vec<Piece> {
    let holes = if floor.holes.len() > MOST_HOLES { &[] } else { &floor.holes[..] };
    let rings: Piece = [&floor.outline].into_iter().chain(holes).cloned().collect();
    let descends = |flight: &&StairFlight| (flight.ends[0].z.max(flight.ends[1].z) - floor.height).abs() < 0.01;
    let well = |flight: &StairFlight| strip(flight.run(), [-flight.width / 2.0, flight.width / 2.0]).to_vec();
    let wells: Vec<_> = building.flights.iter().filter(descends).map(well).collect();
    if wells.is_empty() { vec![rings] } else { overlay(rings, &wells, OverlayRule::Difference) }
}

/// Returns the outline of the building on a floor that is open to the outside, if its walls make that plain.
///
/// It is the one run of wall that goes round all the others, or else their convex hull if that is walled nearly all round.
fn indoors(building: &Building, floor: &Floor) -> Option<Vec<DVec2>> {
    let is_here = |wall: &&Wall| wall.feet.iter().all(|foot| (foot.z - floor.height).abs() < 0.01);
    let plan = |wall: &Wall| wall.feet.iter().map(|foot| foot.truncate()).collect::<Vec<_>>();
    let walls: Vec<&Wall> = building.walls.iter().filter(is_here).collect();
    let area = |outline: &[DVec2]| polygon::signed_area(outline).abs();
    let runs = walls.iter().filter(|wall| wall.shape != WallShape::Solid && wall.feet.len() > 2).map(|wall| plan(wall));
    let corners: Vec<DVec2> = walls.iter().flat_map(|wall| plan(wall)).collect();
    let surrounds = |outline: &Vec<DVec2>| {
        let is_on = |corner: DVec2| polygon::edges(outline).any(|edge| edge.distance(corner) < NEAR_WALL);
        corners
            .iter()
            .step_by(corners.len() / 200 + 1)
            .all(|&corner| polygon::contains(outline, corner) || is_on(corner))
    };
    let is_walled = |outline: &Vec<DVec2>| {
        let lines: Vec<Segment> = walls
            .iter()
            .flat_map(|wall| wall.edges())
            .map(|[from, to]| Segment::new(from.truncate(), to.truncate()))
            .collect();
        let perimeter: f64 = polygon::edges(outline).map(Segment::length).sum();
        let walled_length = |edge: Segment| {
            let samples = (100.0 * edge.length() / perimeter).ceil().max(1.0);
            let places = (0..samples as u32).map(|sample| edge.at((f64::from(sample) + 0.5) / samples));
            let walled = places.filter(|&place| lines.iter().any(|line| line.distance(place) < NEAR_WALL)).count();
            edge.length() * walled as f64 / samples
        };
        polygon::edges(outline).map(walled_length).sum::<f64>() > 0.88 * perimeter
    };
    let is_building =
        |outline: &Vec<DVec2>| outline.len() > 2 && area(outline) > 0.01 * floor.area() && is_walled(outline);
    let outermost = runs.max_by(|a, b| area(a).total_cmp(&area(b))).filter(surrounds).filter(is_building);
    outermost.or_else(|| Some(polygon::convex_hull(corners.clone())).filter(is_building))
}

fn add_slab(solids: &mut Solids, mut piece: Piece, [bottom, top]: [f64; 2], material: Material) {
    solids.level_face(&piece, top, true, material.top, Cutaway::default());
    if material.top.0[3] == u8::MAX && top - bottom > PAVING {
        solids.level_face(&piece, bottom, false, material.side, Cutaway::default());
    }
    polygon::wind_with_holes(&mut piece);
    for ring in piece {
        let [lower, upper] = [bottom, top].map(|z| ring.iter().map(|it| it.extend(z)).collect::<Vec<DVec3>>());
        solids.sides(&lower, &upper, material, Cutaway::default());
    }
}

/// Returns whether people can walk off the lowest floor, which must then lie flush with the ground round it.
pub fn is_open_air(building: &Building) -> bool {
    building.floors.iter().min_by(|a, b| a.height.total_cmp(&b.height)).is_none_or(|lowest| !lowest.is_enclosed)
}

pub(super) fn add_slabs(builder: &mut Builder) {
    let building = builder.building;
    let mut floors: Vec<&Floor> = building.floors.iter().collect();
    floors.sort_by(|a, b| a.height.total_cmp(&b.height));
    let paving = builder.materials.paving;
    for &floor in &floors {
        let top = (builder.arrangement.shown_height)(floor.height);
        let is_outside = !floor.is_enclosed && floor.height == floors[0].height && is_open_air(building);
        let heights = [top - if is_outside { 0.99 * PAVING } else { SLAB * builder.scale }, top];
        let mut material = builder.materials.floor;
        // A plan of all storeys at once must not hide the people on the lower ones.
        let shows_all_in_plan = builder.arrangement.is_plan && builder.arrangement.alone.is_none();
        let bounds = |floor: &Floor| Bounds::of(floor.outline.iter().copied());
        let hides =
            |lower: &Floor| floor.height > lower.height + 1.0 && covered_share(bounds(floor), bounds(lower)) > 0.0;
        if shows_all_in_plan && building.floors.iter().any(hides) {
            material = builder.materials.step.with_alpha(0.3);
        }
        let outline = is_outside.then(|| indoors(building, floor)).flatten();
        let mut add = |pieces: Vec<Piece>, material| {
            let (solids, material) = builder.target(floor.height, material);
            pieces.into_iter().for_each(|piece| add_slab(solids, piece, heights, material));
        };
        let Some(outline) = outline.map(|outline| [outline]) else {
            add(pieces(building, floor), material);
            continue;
        };
        for piece in pieces(building, floor) {
            add(overlay(piece.clone(), &outline, OverlayRule::Intersect), material);
            add(overlay(piece, &outline, OverlayRule::Difference), paving);
        }
    }
}
