//! This module lists a building's doors and stairs, and follows everyone's shortest route through them at the speeds of
//! the SFPE Handbook's hydraulic model. It is the input of the hand calculation, and takes nothing from the local model.

use crate::behavior::{Agent, goals_to_choose_from};
use crate::nav::StairFlight;
use crate::routing::{Destination, Router};
use crate::site::{Site, capacity};
use crate::step::Crowd;
use glam::DVec2;
use rayon::prelude::*;
use throng_core::geom::Segment;
use throng_core::sim::{Egress, EscapeRoute, Passage, PassageKind, Simulation};

pub(crate) fn describe(crowd: &Crowd) -> Egress {
    let site = &crowd.world.site;
    let people: Vec<Agent> = crowd.world.everyone().filter(|agent| !agent.is_unseen()).collect();
    let routes: Vec<EscapeRoute> = people.par_iter().filter_map(|&agent| route_of(agent)).collect();
    let flights = site.layers.flights.iter().zip(&site.layers.flight_names);
    let mut doors = doors(site);
    for (passage, _) in
        doors.iter_mut().zip(&site.doors).filter(|(_, door)| crowd.world.obstacles.is_present(door.leaves))
    {
        passage.capacity = 0.0;
    }
    let passages = doors.into_iter().chain(flights.map(|(flight, name)| stairs(site, flight, name))).collect();
    Egress { passages, uncounted: crowd.agent_counts().expected() - routes.len(), routes }
}

fn doors(site: &Site) -> Vec<Passage> {
    let passage = |door: &crate::site::Door| Passage {
        name: door.name.clone(),
        kind: match door.exit {
            Some(_) => PassageKind::Exit,
            None if door.is_gate_line => PassageKind::Gates,
            None => PassageKind::Door,
        },
        entrances: vec![(door.layer, door.line)],
        width: 0.0,
        capacity: 0.0,
    };
    let mut passages: Vec<Passage> = site.doors.iter().map(passage).collect();
    for (opening, index) in site.openings.iter().filter_map(|opening| Some((opening, opening.door?))) {
        let door = &site.doors[index];
        let design = if door.is_gate_line { capacity::GATE } else { capacity::door(opening.span.length()) };
        let served = opening.service.map_or(f64::INFINITY, |_| opening.period().recip());
        passages[index].width += opening.span.length();
        passages[index].capacity += door.flow_limit.unwrap_or(design).min(served);
    }
    passages
}

fn stairs(site: &Site, flight: &StairFlight, name: &str) -> Passage {
    let (kind, design) = match flight.belt {
        Some(_) => (PassageKind::Escalator, capacity::escalator(flight.width)),
        None => (PassageKind::Stairs, capacity::stairs(flight.width, site.layers.slope(flight).abs())),
    };
    Passage {
        name: name.to_owned(),
        kind,
        entrances: [0, 1].map(|end| (flight.layers[end], flight.across(end as f64))).into(),
        width: flight.width,
        capacity: flight.capacity.unwrap_or(design),
    }
}

/// Returns the route to the nearest exit that the agent may take, or `None` if it has none or is going elsewhere first.
fn route_of(agent: Agent) -> Option<EscapeRoute> {
    let site = agent.site();
    let router = Router::plain(agent.world.routing.as_ref()?.trip_key());
    let goals = goals_to_choose_from(agent);
    let search = |radius: f64| {
        let to = |&goal: &u32| Destination::listed(agent.narrow(), goal, goals.len() <= 32);
        let paths = goals.iter().filter_map(|goal| router.search(agent.narrow(), radius, to(goal)));
        paths.min_by(|a, b| a.cost.total_cmp(&b.cost))
    };
    let path = search(agent.radius()).or_else(|| search(agent.sideways_radius()?))?;
    let corners = router.line_of(agent.narrow(), &path);
    let premovement = agent.world.plan.premovement.seconds_left(agent.id(), agent.world.clock.now()).unwrap_or(0.0);
    let mut route = EscapeRoute { premovement, passages: Vec::new(), walking_time: 0.0 };
    let mut layer = agent.layer();
    let mut here = agent.position();
    for corner in corners {
        // A leg is cut short enough that it changes layer at most once, and passes doors in their order.
        let start = here;
        let pieces = (start.distance(corner) / 0.25).ceil();
        for piece in 1..=pieces as u32 {
            let step = Segment::new(here, start.lerp(corner, f64::from(piece) / pieces));
            here = step.end;
            route.walking_time += step.length() / speed_at(site, step.at(0.5), layer);
            let next = site.layers.track(layer, here);
            let flight = site.layers.flight_at(here, layer).filter(|_| next != layer);
            if let Some(index) = flight.and_then(|(flight, _)| site.layers.flights.element_offset(flight)) {
                route.passages.push((site.doors.len() + index, route.walking_time));
            }
            let openings = site.openings.iter().filter(|opening| opening.crossing(layer, step).is_some());
            if let Some(door) = openings.filter_map(|opening| opening.door).next() {
                route.passages.push((door, route.walking_time));
                if site.doors[door].exit.is_some() {
                    return Some(route);
                }
            }
            layer = next;
        }
    }
    None
}

/// Returns the handbook's unimpeded horizontal speed at a point, in metres per second.
fn speed_at(site: &Site, point: DVec2, layer: u8) -> f64 {
    match site.layers.flight_at(point, layer) {
        Some((flight, _)) => flight.belt.unwrap_or_else(|| capacity::unimpeded_speed(site.layers.slope(flight).abs())),
        None => capacity::unimpeded_speed(0.0),
    }
}
