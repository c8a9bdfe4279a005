//! This module counts the crowd in each region of the maps, and the queue at each narrow place.

use super::{Agent, Attempt, Forecast, MapsByWallClass, Routing, RoutingWorld, Trip};
use crate::agents::{Intent, Memory};
use crate::nav::Occupant;
use glam::Vec2;
use rayon::prelude::*;
use std::sync::Arc;
use throng_core::sim::Clock;

/// Returns the seconds between counts: one, plus one for every 8,000 nodes, and at most three.
/// Each count causes a new search for each goal, so a large map is counted less often.
fn period(routing: &Routing) -> f64 {
    (routing.map_sets[0].static_maps.map.node_count() / 8000 + 1).min(3) as f64
}

impl Routing {
    pub fn trip_key(&self) -> crate::agents::Key {
        self.trip
    }

    pub fn trip<'a>(&self, memory: &'a Memory) -> Option<&'a Trip> {
        memory.get::<Attempt<Trip>>(self.trip)?.as_ref().ok()
    }
}

impl RoutingWorld {
    /// Counts the crowd and updates the bypass maps, if a count is due in this tick.
    pub fn take_census(&mut self, intents: &[Intent], memories: &[Memory]) {
        let Clock { tick, dt } = self.clock;
        if tick > 0 && tick.is_multiple_of(Clock::steps_in(period(self.routing()), dt).max(1)) {
            self.count_crowds(Some((intents, memories)));
            self.update_bypasses(intents, memories);
        }
    }

    /// Counts the crowd in each region of the maps. Given everyone's intents and memories, it counts the queues too.
    pub fn count_crowds(&mut self, steering: Option<(&[Intent], &[Memory])>) {
        let Some(routing) = &self.routing else { return };
        let count = |map_set: &MapsByWallClass| {
            let occupant = |slot: usize| {
                let intent_and_trip =
                    steering.map(|(intents, memories)| (intents[slot], routing.trip(&memories[slot])));
                occupant(self.agent(slot), map_set, intent_and_trip)
            };
            let occupants: Vec<_> = (0..self.agents.len()).into_par_iter().with_min_len(1024).map(occupant).collect();
            let loads = map_set.forecast.loads.after(
                &map_set.static_maps.map,
                period(routing),
                occupants.into_iter().flatten(),
            );
            Arc::new(Forecast { loads, lift_delays: self.lift_delays.clone(), ..Forecast::default() })
        };
        let forecasts: Vec<_> = routing.map_sets.iter().map(count).collect();
        if let Some(routing) = &mut self.routing {
            routing.censuses += 1;
            for (map_set, forecast) in routing.map_sets.iter_mut().zip(forecasts) {
                map_set.forecast = forecast;
            }
        }
    }
}

fn occupant(
    agent: Agent,
    map_set: &MapsByWallClass,
    intent_and_trip: Option<(Intent, Option<&Trip>)>,
) -> Option<Occupant> {
    if agent.is_unseen() {
        return None;
    }
    let map = &map_set.static_maps.map;
    let velocity = agent.motion().velocity;
    let (intent, trip) = intent_and_trip.unwrap_or((Intent::along(velocity.as_dvec2(), velocity.length()), None));
    let trip = trip.filter(|trip| Arc::ptr_eq(&trip.map, map));
    let likely = trip.map_or(&[][..], |trip| trip.path.ahead()).iter().take(2).map(|leg| leg.stretch());
    let holds =
        |&stretch: &u32| map.stretch(stretch).layer == agent.layer() && map.stretch(stretch).contains(agent.position());
    let stretch = likely.into_iter().find(holds).or_else(|| map.locate(agent.spot()))?;
    // Those whom a door slows are the front of its queue.
    let is_at_door = agent.world.holds.contains(agent.id());
    let wanted = if is_at_door { agent.params().pref_speed } else { intent.speed };
    let is_walking = wanted > 0.01;
    let held_up = (1.5 - 2.0 * velocity.dot(intent.direction) / wanted).clamp(0.0, 1.0);
    let queueing = trip
        .filter(|trip| is_walking && (is_at_door || !trip.is_direct))
        .and_then(|trip| Some((trip.bottleneck?, held_up)));
    Some(Occupant {
        stretch,
        radius: agent.params().radius,
        velocity: is_walking.then_some(velocity),
        heading: if is_walking { intent.direction } else { Vec2::ZERO },
        queueing,
    })
}
