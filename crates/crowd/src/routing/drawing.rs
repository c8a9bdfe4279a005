//! This module draws the maps, and the selected agent's corridor.

use super::{Agent, Field, MapsByWallClass, Router, RoutingWorld, Trip, levels};
use crate::agents::Memory;
use crate::explanation::Explanation;
use crate::nav::{CorridorMap, Leg, NavigationField, Stretch};
use crate::site::Site;
use glam::{DVec2, DVec3, Vec2};
use std::sync::{Arc, OnceLock};
use throng_core::draw::{Canvas, DrawList, MapLayer, Overlay, Primitive, theme};
use throng_core::geom::Bounds;

/// A navigation field is drawn with about this many arrows.
const ARROWS: f64 = 2500.0;

/// Draws a map layer as this agent sees it. Returns `None` if the agent has no such map.
pub(crate) fn draw_layer(layer: MapLayer, agent: Agent, memory: &Memory) -> Option<Arc<DrawList>> {
    let world = agent.world;
    let routing = agent.world.routing.as_ref()?;
    let map_set = routing.map_set(agent);
    let kept = |list: &OnceLock<Arc<DrawList>>, draw: &dyn Fn(&mut Canvas)| {
        let record = || {
            let mut canvas = Canvas::new(routing.area.centre().extend(0.0));
            draw(canvas.depth_mask(false));
            Arc::new(canvas.finish())
        };
        Arc::clone(list.get_or_init(record))
    };
    Some(match layer {
        MapLayer::Axis => kept(&map_set.static_maps.drawing, &|canvas| axis(world, map_set, canvas)),
        MapLayer::Density => Arc::new(levels::draw(world)),
        MapLayer::Field => {
            let (field, _) = memory.get::<(Arc<Field>, u64)>(routing.field?)?;
            kept(&field.drawing, &|canvas| arrows(agent.site(), &field.field, canvas))
        }
    })
}

fn lifted(site: &Site, point: DVec2, layer: u8) -> DVec3 {
    point.extend(site.height_on(point, layer) + 0.01)
}

/// Returns the stretches that agents can reach, except those on the far half of a flight.
fn in_use<'a>(world: &'a RoutingWorld, map: &'a CorridorMap) -> impl Iterator<Item = (u32, &'a Stretch)> {
    let stride = world.agents.len() / 2000 + 1;
    let reached = map
        .connected_to((0..world.agents.len()).step_by(stride).filter_map(|slot| map.locate(world.agent(slot).spot())));
    let is_own = |stretch: &Stretch| world.site.layers.track(stretch.layer, stretch.at(0.5)) == stretch.layer;
    map.stretches().filter(move |&(number, stretch)| reached[number as usize] && is_own(stretch))
}

/// Returns enough points along a stretch for it to look curved.
fn along(stretch: &Stretch) -> impl Iterator<Item = DVec2> {
    let steps = if stretch.at(0.5).distance(stretch.ends[0].midpoint(stretch.ends[1])) > 0.01 { 6 } else { 1 };
    (0..=steps).map(move |step| stretch.at(f64::from(step) / f64::from(steps)))
}

/// Fills the part of a stretch's cell that lies in `area`.
fn fill(site: &Site, stretch: &Stretch, area: Bounds, canvas: &mut Canvas) {
    let [start, right_start, right_end, end, left_end, left_start] = stretch.cell();
    for half in [[start, right_start, right_end, end], [end, left_end, left_start, start]] {
        let sides =
            [(DVec2::X, area.min.x), (DVec2::Y, area.min.y), (DVec2::NEG_X, -area.max.x), (DVec2::NEG_Y, -area.max.y)];
        let inside = sides.iter().fold(half.to_vec(), |corners, &(normal, offset)| {
            throng_core::geom::polygon::clipped(&corners, normal, offset)
        });
        let middle = stretch.at(0.5);
        canvas.begin(Primitive::Polygon).vertices(
            inside
                .iter()
                .map(|&corner| corner.extend(lifted(site, corner.move_towards(middle, 0.01), stretch.layer).z)),
        );
    }
}

fn axis(world: &RoutingWorld, map_set: &MapsByWallClass, canvas: &mut Canvas) {
    let site = &world.site;
    let area = world.routing().area;
    let inside = |(_, stretch): &(u32, &Stretch)| stretch.ends.iter().all(|&end| area.contains(end));
    let stretches: Vec<&Stretch> =
        in_use(world, &map_set.static_maps.map).filter(inside).map(|(_, stretch)| stretch).collect();
    for stretch in &stretches {
        let spokes =
            stretch.ends.into_iter().zip(stretch.gates).flat_map(|(end, gate)| [end, gate.start, end, gate.end]);
        let ends = spokes.map(|point| lifted(site, point.move_towards(stretch.at(0.5), 0.01), stretch.layer));
        canvas.color(theme::NETWORK.with_alpha(0.16)).begin(Primitive::Lines).vertices(ends);
    }
    for stretch in stretches {
        let mut line = canvas.line_width(2.0).begin(Primitive::LineStrip);
        for point in along(stretch) {
            let clearance = stretch.gate_at(point).start.distance(point);
            line.color(theme::ramp((clearance / MapLayer::WIDEST_CLEARANCE) as f32)).vertex(lifted(
                site,
                point,
                stretch.layer,
            ));
        }
    }
}

fn arrows(site: &Site, field: &NavigationField, canvas: &mut Canvas) {
    let open = field.directions.iter().filter(|&&direction| direction != Vec2::ZERO).count();
    let stride = (open as f64 / ARROWS).sqrt().ceil().max(2.0);
    canvas.color(theme::PREFERRED.with_alpha(0.6));
    for (cell, direction) in field.directions.iter().enumerate() {
        let spot = field.grid.centre(cell);
        let half = direction.as_dvec2() * 0.36 * stride * field.grid.size;
        let is_shown = (spot.point / field.grid.size).floor().rem_euclid(DVec2::splat(stride)) == DVec2::ZERO;
        if is_shown && half != DVec2::ZERO && site.layers.track(spot.layer, spot.point) == spot.layer {
            let middle = lifted(site, spot.point, spot.layer);
            canvas.arrow(middle - half.extend(0.0), middle + half.extend(0.0));
        }
    }
}

pub(crate) fn explain_trip(router: &Router, trip: &Trip, agent: Agent, out: &mut Explanation) {
    let router = router.with_slider_values(agent);
    let routing = agent.world.routing();
    let site = agent.site();
    let Trip { map, path, .. } = trip;
    let position = agent.position();
    let congestion_costs = routing.map_set(agent).congestion_costs(agent, router.cost(agent));
    let view = router.view(agent, &trip.jams).filter(|_| trip.is_on_present_map(agent));
    let prices = router.prices(if trip.is_detour { &[] } else { &congestion_costs }, view.as_ref(), &[]);
    let (cost, _) = map.price(position, path.ahead(), path.end, prices);
    let (length, _) = map.price(position, path.ahead(), path.end, crate::nav::Prices::NONE);
    out.note("Route", format!("{length:.1} m to go"), "The length of its way, from corner to corner");
    out.note(
        "Crowds add",
        format!("{:.1} m", cost - length),
        "The delay that it expects, weighted, as a length of free walking",
    );
    let planned = format!("{:.1} s ago", agent.world.clock.now() - trip.planned_at);
    out.note("Last planned", planned, "It changes its way only for one that costs 5% less");
    if trip.is_detour {
        out.note("Detour", "round people or a body", "It goes round what stands in its way just now");
    }
    let is_seen = |&leg: &Leg| view.as_ref().is_none_or(|view| view.share_seen(leg) > 0.0);
    for leg in path.ahead() {
        let color = if is_seen(leg) { theme::PATH.with_alpha(0.13) } else { theme::NEIGHBOUR.with_alpha(0.1) };
        fill(site, map.stretch(leg.stretch()), routing.area, out.layer(Overlay::Network).color(color));
    }
    if !path.ahead().iter().all(is_seen) {
        out.note(
            "Sees",
            format!("up to {} m", router.sight),
            "It takes the grey part of its corridor to be empty, unless it saw a jam there",
        );
    }
    if trip.is_direct {
        return;
    }
    if let Some(heading) = router.heading(&mut trip.clone(), agent) {
        let (centre, clearance) = heading.disc;
        out.layer(Overlay::NetworkDetail).circle(lifted(site, centre, agent.layer()), clearance);
    }
    // Heights come from the layer of the leg that each corner lies by.
    let mut legs = path.ahead();
    let raise = |corner: DVec2| {
        legs = &legs[legs.iter().position(|leg| map.stretch(leg.stretch()).contains(corner)).unwrap_or(0)..];
        lifted(site, corner, map.stretch(legs[0].stretch()).layer)
    };
    out.path(&path.line(map, position, router.wall_clearance(agent)).into_iter().map(raise).collect::<Vec<_>>());
}
