//! This facility opens and shuts doors by the clock, lets people learn of it, and knows whom a shut door keeps waiting.
//!
//! Turns at a door that is open are given by [`super::openings`].

use super::{Facility, Outlook, StuckCause, WaitReason, news, way_ahead};
use crate::agents::{Intent, Memory};
use crate::behavior::{Agent, STUCK_AFTER, World};
use crate::nav::{MarkId, WallKind};
use crate::site::{Door, Site};
use std::sync::Arc;
use throng_core::frame::AgentId;
use throng_core::geom::Segment;

#[derive(Clone)]
pub(super) struct Doors {
    /// For each door that was shut in the last tick, this holds the second at which it shut.
    shut_at: Vec<Option<f64>>,
    /// These agents had no route but through a shut door at the last stall check. They are in order of id.
    barred: Vec<Barred>,
}

#[derive(Clone, Copy)]
struct Barred {
    id: AgentId,
    /// The agent counts as shut in from this second on.
    shut_in_from: f64,
}

impl Doors {
    pub fn new(site: &Site) -> Self {
        Self {
            shut_at: site.doors.iter().map(|door| site.dynamic[door.leaves].starts_present.then_some(0.0)).collect(),
            barred: Vec::new(),
        }
    }

    fn shut_in_from(&self, id: AgentId) -> Option<f64> {
        let index = self.barred.binary_search_by_key(&id, |barred| barred.id).ok()?;
        Some(self.barred[index].shut_in_from)
    }
}

impl Facility for Doors {
    fn before_thinking(&mut self, world: &mut World, _: &[Intent], _: &[Memory]) {
        let site = Arc::clone(&world.site);
        for ((door, shut_at), index) in site.doors.iter().zip(&mut self.shut_at).zip(0..) {
            // If a door is due to open and to close within one tick, the later time wins.
            let times = [(door.open_at, false), (door.close_at, true)].map(|(time, shuts)| Some((time?, shuts)));
            let due = times.into_iter().flatten().filter(|&(time, _)| world.clock.strikes(time, None));
            match due.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((_, true)) => world.switch_obstacles(&[door.leaves], |_| true),
                Some((_, false)) => world.switch_obstacles(&[door.leaves], |_| false),
                None => {}
            }
            let is_shut = world.obstacles.is_present(door.leaves);
            let has_changed = shut_at.is_some() != is_shut;
            *shut_at = is_shut.then(|| shut_at.unwrap_or(world.clock.now()));
            if has_changed && world.clock.tick > 0 {
                let name = if door.name.is_empty() { "A door" } else { &door.name };
                world.fired_events.push(format!("{name} {}", if is_shut { "shuts" } else { "opens" }).into());
            }
            match *shut_at {
                Some(time) => make_known(world, door, MarkId::Door(index), time),
                None if has_changed => world.knowledge.retract(MarkId::Door(index)),
                None => {}
            }
        }
    }

    /// Records the agents whose route leads through a shut door.
    /// A crowd before one never stands quite still, so its members are known by their routes.
    fn after_stall_check(&mut self, world: &World, memories: &[Memory]) {
        if world.routing.is_none() || !world.obstacles.any_door_is_shut {
            self.barred.clear();
            return;
        }
        let will_open = any_is_due_to_open(world);
        let record = |agent: Agent| {
            let stops_in = (STUCK_AFTER - agent.motion().blocked).max(0.0);
            let earlier = self.shut_in_from(agent.id()).unwrap_or(f64::INFINITY);
            let stops_at = earlier.min(world.clock.now() + f64::from(stops_in));
            Barred { id: agent.id(), shut_in_from: if will_open { f64::INFINITY } else { stops_at } }
        };
        self.barred =
            world.everyone().filter(|agent| is_route_barred(world, &memories[agent.slot])).map(record).collect();
    }

    fn wait_reason(&self, agent: Agent, intent: Intent, is_queueing: bool) -> Option<WaitReason> {
        let is_slow = agent.motion().velocity.length() < 0.5 * agent.params().pref_speed || is_queueing;
        let waits = agent.world.obstacles.any_door_is_shut
            && is_slow
            && (self.shut_in_from(agent.id()).is_some() || meets_shut_door(agent, way_ahead(agent, intent)));
        waits.then_some(WaitReason::ShutDoor)
    }

    fn outlook(&self, agent: Agent) -> Option<Outlook> {
        let is_shut_in = agent.world.obstacles.any_door_is_shut
            && self.shut_in_from(agent.id()).is_some_and(|time| time <= agent.world.clock.now());
        is_shut_in.then_some(Outlook::Stuck(StuckCause::ClosedDoorOnRoute))
    }

    fn obstruction(&self, agent: Agent, intent: Intent, memory: &Memory) -> Option<StuckCause> {
        if is_route_barred(agent.world, memory) {
            return Some(StuckCause::ClosedDoorOnRoute);
        }
        meets_shut_door(agent, way_ahead(agent, intent)).then_some(StuckCause::ClosedDoor)
    }
}

/// Lets people learn of a door that shut at this second. Everyone knows of those that are shut from the start.
fn make_known(world: &mut World, door: &Door, mark: MarkId, shut_at: f64) {
    let clock = world.clock;
    if clock.tick == 0 || door.announce_after.is_some_and(|delay| clock.now() + 1e-9 >= shut_at + delay) {
        world.knowledge.announce(mark, clock.tick);
    } else if !world.knowledge.is_common(mark) && (shut_at == clock.now() || news::is_time_to_look(clock)) {
        for leaf in &Arc::clone(&world.site).dynamic[door.leaves].outlines {
            leaf.edges().for_each(|line| news::show(world, mark, line, leaf.layer));
        }
    }
}

fn any_is_due_to_open(world: &World) -> bool {
    let is_due = |door: &Door| door.open_at.is_some_and(|time| time + world.clock.dt > world.clock.now());
    world.site.doors.iter().any(|door| is_due(door) && world.obstacles.is_present(door.leaves))
}

fn is_route_barred(world: &World, memory: &Memory) -> bool {
    world.routing.as_ref().and_then(|routing| routing.trip(memory)).is_some_and(|trip| trip.is_barred)
}

pub(super) fn meets_shut_door(agent: Agent, way: Segment) -> bool {
    agent.world.obstacles.any_door_is_shut
        && agent.meets_wall(way, 0.0, |wall| wall.kind == WallKind::Door && wall.cuts(way))
}
