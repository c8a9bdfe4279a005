//! This facility holds people to the speed of the stairs that they are on, and carries them on escalators, under every
//! model.

use super::{Facility, StuckCause};
use crate::agents::{Intent, Memory};
use crate::behavior::{Agent, Sensing, World};
use crate::nav::{CongestionCost, CorridorMap, Leg, Pace, StairFlight};
use crate::routing::RouteCost;
use crate::site::{Mobility, STEEPEST_RAMP, Site};
use std::sync::Arc;
use throng_core::geom::{Bounds, Segment};

/// An escalator carries no rider nearer to the one ahead than this fraction of their summed radii.
const NEAREST: f64 = 0.9;
/// An escalator has this many metres of level steps before its entrance.
const LEVEL_STEPS: f64 = 0.5;

/// The flights keep no state, since riders are known by where they stand.
#[derive(Clone)]
pub(super) struct Flights;

impl Facility for Flights {
    fn steers(&self) -> bool {
        true
    }

    fn steer(&self, agent: Agent, intent: Intent) -> Intent {
        let Some((flight, _)) = agent.site().layers.flight_at(agent.position(), agent.layer()) else { return intent };
        let direction = intent.direction.as_dvec2();
        let own = own_stair_pace(agent, flight, direction).map(|share| share as f32 * intent.speed);
        let speed = own.unwrap_or_else(|| flight.speed_along(direction, intent.speed.into()) as f32);
        if flight.belt.is_some() { Intent::along(flight.run.vector(), speed) } else { Intent { speed, ..intent } }
    }

    /// Carries the riders of escalators. A model would have them fall back to keep their distance, which they cannot.
    fn after_moving(&mut self, world: &mut World, _: &[Intent]) {
        let site = Arc::clone(&world.site);
        for (flight, belt) in site.layers.flights.iter().filter_map(|flight| Some((flight, flight.belt?))) {
            let rides = |it: &Agent| {
                (flight.layers.contains(&it.layer()) && flight.share(it.position()).is_some())
                    || is_boarding(*it, flight, belt)
            };
            let riders = world
                .slots_in(Bounds::of(flight.footprint()).grown(LEVEL_STEPS))
                .into_iter()
                .map(|slot| world.agent(slot))
                .filter(rides)
                .filter(|rider| !world.drivers.places(rider.id()));
            let along = flight.run.vector().normalize();
            let lags: Vec<_> =
                riders.map(|rider| (rider.slot, along * (lag(rider, flight, belt) - excess(rider, flight)))).collect();
            for (slot, lag) in lags {
                let velocity = world.agents.motion[slot].velocity + lag.as_vec2();
                world.agents.set_velocity(slot, velocity);
                let position = world.agents.motion[slot].position + lag * world.clock.dt;
                world.agents.displace(slot, position);
            }
        }
    }

    fn route_cost(&self) -> Option<RouteCost> {
        Some(Arc::new(leg_costs))
    }

    fn obstruction(&self, agent: Agent, _: Intent, _: &Memory) -> Option<StuckCause> {
        let is_escalator_exit = |flight: &StairFlight| {
            flight.belt.is_some()
                && flight.layers[1] == agent.layer()
                && agent.goal_layer() == flight.layers[0]
                && flight.run.end.distance(agent.position()) < 3.0
        };
        agent.site().layers.flights_of(agent.layer()).any(is_escalator_exit).then_some(StuckCause::Escalator)
    }
}

/// Returns an agent's horizontal speed on stairs as a share of that on the level, if its profile gives one and the stairs
/// have no limit of their own.
fn own_stair_pace(agent: Agent, flight: &StairFlight, direction: glam::DVec2) -> Option<f64> {
    let against = direction.dot(flight.run.vector()) < 0.0;
    let slope = agent.site().layers.slope(flight) * if against { -1.0 } else { 1.0 };
    let share = agent.world.plan.stair_shares[agent.params().profile as usize][usize::from(slope < 0.0)]?;
    let applies = matches!(flight.paces[usize::from(against)], Pace::Share(_)) && slope.abs() > STEEPEST_RAMP;
    applies.then(|| share / (1.0 + slope * slope).sqrt())
}

/// Returns the speed by which a rider lags behind the steps, as far as there is room ahead.
fn lag(rider: Agent, flight: &StairFlight, belt: f64) -> f64 {
    let along = flight.run.vector().normalize();
    let position = rider.position();
    let dt = rider.world.clock.dt;
    let lacking = (belt - rider.motion().velocity.as_dvec2().dot(along)).max(0.0);
    let room_before = |other: Agent| {
        let offset = other.position() - position;
        let nearest = NEAREST * (rider.radius() + other.radius());
        let depth = (nearest * nearest - along.perp_dot(offset).powi(2)).sqrt();
        (offset.dot(along) > 0.0 && depth > 0.0 && rider.can_sense(other)).then(|| (offset.dot(along) - depth).max(0.0))
    };
    let near = rider.world.agents_in(Bounds::at(position).grown(4.0 * rider.radius() + lacking * dt));
    let lag = near.filter_map(room_before).fold(lacking, |lag, room| lag.min(room / dt));
    if rider.is_walled_off(Segment::new(position, position + along * lag * dt)) { 0.0 } else { lag }
}

/// Returns the speed by which a rider has outrun the steps and its own walking on them, as under a model that moves in
/// jumps.
fn excess(rider: Agent, flight: &StairFlight) -> f64 {
    let along = flight.run.vector().normalize();
    let excess = rider.motion().velocity.as_dvec2().dot(along) - flight.speed_along(along, f64::INFINITY);
    let from_start = (rider.position() - flight.run.start).dot(along);
    excess.min(0.9 * from_start / rider.world.clock.dt).max(0.0)
}

/// Says whether an agent is on the level steps, and will have its turn by the time that those bring it to the slope.
fn is_boarding(agent: Agent, flight: &StairFlight, belt: f64) -> bool {
    let along = flight.run.vector().normalize();
    let offset = flight.run.start - agent.position();
    let distance = offset.dot(along);
    agent.layer() == flight.layers[0]
        && (0.0..LEVEL_STEPS).contains(&distance)
        && along.perp_dot(offset).abs() <= flight.width / 2.0 - NEAREST * agent.radius()
        && agent.world.holds.has_turn_by(agent.id(), flight.across(0.0), agent.world.clock.now() + distance / belt)
}

/// Gives each leg on a flight the length that could be walked on the level in the extra time that it takes.
/// A ride on an escalator takes no effort, and so counts as much as walking its length on the level.
fn leg_costs(map: &CorridorMap, site: &Site, mobility: Mobility) -> Vec<(Leg, CongestionCost)> {
    let mut costs = Vec::new();
    for (number, stretch) in map.stretches() {
        let Some((flight, _)) = site.layers.flight_at(stretch.at(0.5), stretch.layer) else { continue };
        for end in [0, 1] {
            let way = stretch.ends[end] - stretch.ends[1 - end];
            let slowness = flight.slowness(way);
            let weight = mobility.means_of(site, flight).map_or(1.0, |means| mobility.weight(means));
            let metres = |factor: f64| (stretch.length * factor) as f32;
            let cost = match flight.opposes(way) {
                true => CongestionCost { fixed: metres(slowness - 1.0), ..CongestionCost::default() },
                false => CongestionCost {
                    delay: if flight.belt.is_some() { 0.0 } else { metres(slowness - 1.0) },
                    fixed: metres(slowness * (weight - 1.0)),
                    ..CongestionCost::default()
                },
            };
            costs.push((Leg::towards(number, end), cost));
        }
    }
    costs
}
