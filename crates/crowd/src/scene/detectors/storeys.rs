//! This module finds the storey that a measurement line or area belongs to.

use crate::nav::{Layers, Mesh, Polygon, STOREY, StairFlight};
use crate::site::Site;
use glam::DVec2;
use std::collections::VecDeque;
use throng_core::frame::{Storey, Surface, Terrain};
use throng_core::geom::{Bounds, polygon};

/// The ground is recorded this many metres round an area, because people that far away still shape its Voronoi cells.
const SURROUNDINGS: f64 = 10.0;
/// A landing's area is at most this many times the square of its widest flight's width.
const LARGEST_LANDING: f64 = 10.0;

/// Returns a detector's storey, or `None` where no floor can lie above another.
/// On a mesh, the storey is the floor nearest to `height`, or else the lowest.
pub(super) fn storey_of(site: &Site, layer: u8, place: Bounds, height: Option<f64>) -> Option<Storey> {
    let area = place.grown(SURROUNDINGS);
    if let Some(floors) = site.elevation.as_ref().and_then(|elevation| elevation.mesh()) {
        return Some(on_mesh(&floors.mesh, area, height));
    }
    if !site.layers.are_several() {
        return None;
    }
    let terrain = site.elevation.as_ref().map(|it| Terrain::sample(area, |point| it.ground(point, None).height));
    Some(Storey { terrain, ..on_layer(&site.layers, layer) })
}

fn on_mesh(mesh: &Mesh, area: Bounds, height: Option<f64>) -> Storey {
    let is_near = |polygon: &&Polygon| Bounds::of(polygon.corners.iter().copied()).overlaps(area);
    let mut polygons: Vec<&Polygon> = mesh.polygons.iter().filter(is_near).collect();
    let rank = |polygon: &Polygon| {
        let own = polygon.height(polygon.centre);
        height.map_or(own, |wanted| (own - wanted).abs())
    };
    polygons.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    let surface = |it: &Polygon| Surface::new(it.corners.clone(), it.centre.extend(it.height(it.centre)), it.gradient);
    Storey { further: polygons.into_iter().map(surface).collect(), ..Storey::default() }
}

/// Follows the flights outwards from a layer, through landings and raised parts, and stops at other floors.
fn on_layer(layers: &Layers, own: u8) -> Storey {
    let height = |layer: u8| layers.list[usize::from(layer)].height;
    let is_raised_part = |layer: u8| !is_landing(layers, own) && (height(layer) - height(own)).abs() < STOREY;
    let mut storey = Storey { floor: Some(height(own)), ..Storey::default() };
    let mut reached = vec![own];
    let mut pending = VecDeque::from([own]);
    while let Some(layer) = pending.pop_front() {
        let mut exits: Vec<(&StairFlight, u8)> = exits(layers, layer).collect();
        // Of two landings above one another, the lower is on the way out.
        exits.sort_by(|a, b| height(a.1).total_cmp(&height(b.1)));
        for (flight, next) in exits {
            let [start, end] = flight.layers.map(height);
            let gradient = flight.run.vector() * (end - start) / flight.run.vector().length_squared();
            let slope = Surface::new(flight.footprint(), flight.run.start.extend(start), gradient);
            if layer == own { &mut storey.flights } else { &mut storey.further }.push(slope);
            if !reached.contains(&next) && (is_landing(layers, next) || is_raised_part(next)) {
                if let Some(outline) = &layers.list[usize::from(next)].outline {
                    storey.further.push(Surface::new(outline.clone(), outline[0].extend(height(next)), DVec2::ZERO));
                }
                reached.push(next);
                pending.push_back(next);
            }
        }
    }
    storey
}

/// Returns the flights of a layer, each with the layer that it leads to.
fn exits(layers: &Layers, layer: u8) -> impl Iterator<Item = (&StairFlight, u8)> {
    layers.flights_of(layer).map(move |flight| (flight, flight.layers[usize::from(flight.layers[0] == layer)]))
}

/// A landing is a small layer between a flight that leads up and one that leads down.
fn is_landing(layers: &Layers, layer: u8) -> bool {
    let own = &layers.list[usize::from(layer)];
    let rises = || exits(layers, layer).map(|(_, next)| layers.list[usize::from(next)].height - own.height);
    let width = exits(layers, layer).map(|(flight, _)| flight.width).fold(0.0, f64::max);
    let is_small =
        own.outline.as_ref().is_some_and(|ring| polygon::signed_area(ring) <= LARGEST_LANDING * width * width);
    is_small && rises().any(|rise| rise > 0.0) && rises().any(|rise| rise < 0.0)
}
