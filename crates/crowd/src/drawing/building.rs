//! This module describes a crowd's site as a building: its floors, walls, flights and doors.

use crate::behavior::Agent;
use crate::nav::{Outline, Spot, WallKind};
use crate::site::Site;
use crate::step::Crowd;
use glam::{DVec2, DVec3};
use throng_core::draw::building::{Building, Doorway, Floor, MovingParts, StairFlight, Wall, WallShape};
use throng_core::geom::polygon;

/// This many agents are enough to show where a crowd starts.
const SAMPLE: usize = 1000;

pub(super) fn building(crowd: &Crowd) -> Building {
    let site = &crowd.world.site;
    let starts = starts(crowd);
    let goals = &crowd.world.goals;
    let goals = goals
        .iter()
        .zip(0..)
        .map(|(goal, index)| Spot { point: goal.shape(0.0).centroid(), layer: goals.layer(index) });
    let grounded = |point: DVec2, layer: u8| point.extend(site.height_on(point, layer));
    let flight = |flight: &crate::nav::StairFlight| {
        let end = |point: DVec2, layer: u8| {
            point.extend(site.layers.list[usize::from(layer)].height + terrain_height(site, point, layer))
        };
        StairFlight {
            ends: [end(flight.run.start, flight.layers[0]), end(flight.run.end, flight.layers[1])],
            width: flight.width,
            belt_speed: flight.belt,
        }
    };
    let doors = site.doors.iter().map(|door| Doorway {
        line: door.line,
        height: site.height_on(door.line.at(0.5), door.layer),
        openings: door.openings.clone(),
        gate_depth: door.is_gate_line.then_some(door.depth),
    });
    Building {
        floors: floors(crowd, &starts),
        walls: walls(site, site.outlines.iter().filter(|outline| !is_gate_cabinet(site, outline))),
        flights: site.layers.flights.iter().map(flight).collect(),
        doors: doors.collect(),
        visited: starts.into_iter().chain(goals).map(|spot| grounded(spot.point, spot.layer)).collect(),
        scale: crowd.kinds().next().map(|params| f64::from(params.radius / params.radius.clamp(0.1, 0.5))),
    }
}

pub(crate) fn moving_parts(crowd: &Crowd) -> MovingParts {
    let site = &crowd.world.site;
    let obstacles = &crowd.world.obstacles;
    MovingParts {
        shut_doors: site.doors.iter().map(|door| obstacles.is_present(door.leaves)).collect(),
        walls: walls(site, obstacles.placed.iter().filter(|outline| outline.kind != WallKind::Door)),
    }
}

/// Returns what a terrain or a mesh adds to the height of a layer.
fn terrain_height(site: &Site, point: DVec2, layer: u8) -> f64 {
    site.height_on(point, layer) - site.layers.ground(point, layer).0
}

fn starts(crowd: &Crowd) -> Vec<Spot> {
    let every = crowd.world.agents.len().div_ceil(SAMPLE).max(1);
    let entrances = crowd.plan().sources.iter().flat_map(|source| source.entrances().take(10));
    crowd
        .world
        .everyone()
        .step_by(every)
        .map(Agent::spot)
        .chain(entrances)
        .chain(crowd.world.site.lift_lobbies())
        .collect()
}

fn floors(crowd: &Crowd, starts: &[Spot]) -> Vec<Floor> {
    let site = &crowd.world.site;
    let mut floors = Vec::new();
    for (own, layer) in site.layers.list.iter().zip(0..) {
        let floor = |outline: &Vec<DVec2>, is_enclosed| Floor {
            height: own.height + terrain_height(site, outline[0], layer),
            outline: outline.clone(),
            holes: Vec::new(),
            is_enclosed,
        };
        floors.extend(own.aprons.iter().map(|apron| floor(apron, false)));
        if let Some(outline) = &own.outline {
            floors.push(floor(outline, true));
        } else if site.floors().is_none() && site.elevation.is_none() {
            // Shut doors do not divide the region, so a piece in which nobody starts cannot be reached on this layer.
            let bounds = crowd.world.info.bounds;
            // People walk on beyond their goals, so the ground reaches further than the scene.
            let margin = if layer == 0 { (0.3 * bounds.size().max_element()).clamp(6.0, 30.0) } else { 0.0 };
            let region = site.walkable(layer, bounds.grown(margin), std::iter::empty());
            let entries = site.layers.flights.iter().filter_map(|flight| Some(flight.leaving(layer)?.at(0.01)));
            let own_starts = starts.iter().filter(|spot| spot.layer == layer).map(|spot| spot.point);
            let mut entries: Vec<DVec2> = own_starts.chain(entries).collect();
            let is_empty = entries.is_empty();
            for rings in &region.pieces {
                let count = entries.len();
                entries.retain(|&point| rings.iter().filter(|ring| polygon::contains(ring, point)).count() % 2 == 0);
                if is_empty || entries.len() < count {
                    floors.push(Floor { holes: rings[1..].to_vec(), ..floor(&rings[0], false) });
                }
            }
        }
    }
    floors
}

fn is_gate_cabinet(site: &Site, outline: &Outline) -> bool {
    let mut gate_lines = site.doors.iter().filter(|door| door.is_gate_line && door.layer == outline.layer);
    gate_lines.any(|door| outline.corners.iter().all(|&at| (door.line.distance(at) - door.depth / 2.0).abs() < 1e-6))
}

fn walls<'a>(site: &Site, outlines: impl Iterator<Item = &'a Outline> + Clone) -> Vec<Wall> {
    let rooms: Vec<&Outline> = outlines.clone().filter(|outline| outline.is_room()).collect();
    let wall = |outline: &Outline| {
        let feet = feet(site, outline);
        let bounds = outline.bounds();
        let holds = |room: &&Outline| {
            room.layer == outline.layer && bounds.contains(room.corners[0]) && outline.encloses(room.corners[0])
        };
        // A cap would hide a courtyard, or another floor of a mesh.
        let is_solid = outline.is_solid() && outline.floor.is_none() && !rooms.iter().any(holds);
        let shape = match (is_solid, outline.is_one_sided()) {
            (true, _) => WallShape::Solid,
            (false, true) => WallShape::Closed,
            (false, false) => WallShape::Open,
        };
        Wall { feet, shape }
    };
    outlines.map(wall).collect()
}

fn feet(site: &Site, outline: &Outline) -> Vec<DVec3> {
    let own_floor = outline.floor.as_ref().filter(|_| site.elevation.as_ref().is_some_and(|it| it.mesh().is_some()));
    let foot = |(index, &corner): (usize, &DVec2)| {
        let on_layer =
            || site.layers.list[usize::from(outline.layer)].height + terrain_height(site, corner, outline.layer);
        corner.extend(own_floor.map_or_else(on_layer, |floor| floor[index]))
    };
    outline.corners.iter().enumerate().map(foot).collect()
}
