//! This module runs one call of a train: its doors let people off, then on, and then it leaves.

use super::super::boarding::{Crossing, REACH, carry, companions, is_at_door};
use super::Boarder;
use crate::behavior::{Agent, InState, World};
use crate::site::{Alighting, Train, outwards};
use std::collections::BTreeMap;
use throng_core::frame::AgentId;
use throng_core::geom::Segment;

/// This share of the dead time passes before the doors are open.
const BEFORE_OPENING: f64 = 1.0 / 3.0;
/// This many at each door are called to it at once, so that the next is at hand.
const CALLED_AT_ONCE: usize = 3;
/// A train without a set dwell leaves once nobody has passed a door for this many seconds.
const PATIENCE: f64 = 5.0;

#[derive(Clone)]
pub(super) struct Door {
    /// These are the sources of those who have yet to alight here, the next last.
    alighting: Vec<usize>,
    /// The door is free from this second on.
    free_at: f64,
    crossing: Option<(Crossing, glam::DVec2)>,
    /// The door has made the request of this index in this tick.
    request: Option<usize>,
}

#[derive(Clone)]
pub(super) struct Call {
    pub arrived_at: f64,
    pub doors: Vec<Door>,
    /// The doors began to close at this second.
    pub closed_at: Option<f64>,
    pub alighted: u32,
    pub boarded: u32,
    pub left_behind: u32,
    /// These people have alighted, and are still on the platform.
    pub on_platform: Vec<AgentId>,
    /// The last of those who alighted left the platform at this second.
    pub cleared_at: Option<f64>,
}

impl Call {
    pub fn new(train: &Train, arrived_at: f64) -> Self {
        let free_at = arrived_at + BEFORE_OPENING * train.dead_time;
        let mut doors = vec![Door { alighting: Vec::new(), free_at, crossing: None, request: None }; train.doors.len()];
        // The people of each source are spread evenly over the order of alighting, and then over the doors.
        let of_source = |&(source, count): &(usize, u32)| {
            (0..count).map(move |rank| ((f64::from(rank) + 0.5) / f64::from(count), source))
        };
        let mut order: Vec<(f64, usize)> = train.alighting.iter().flat_map(of_source).collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        let total = order.len();
        for (rank, (_, source)) in order.into_iter().enumerate() {
            doors[rank * train.doors.len() / total].alighting.push(source);
        }
        Self {
            arrived_at,
            doors,
            closed_at: None,
            alighted: 0,
            boarded: 0,
            left_behind: 0,
            on_platform: Vec::new(),
            cleared_at: None,
        }
    }

    pub fn opens_at(&self, train: &Train) -> f64 {
        self.arrived_at + BEFORE_OPENING * train.dead_time
    }

    pub fn leaves_at(&self, train: &Train) -> Option<f64> {
        self.closed_at.map(|time| time + (1.0 - BEFORE_OPENING) * train.dead_time)
    }

    pub fn is_alighting_at(&self, door: usize) -> bool {
        !self.doors[door].alighting.is_empty()
    }

    /// Lets the next person off or on at each door, and closes the doors when that is due.
    /// `boarders` holds all who wait for any service, and `service` is the index of this one.
    pub fn work_doors(
        &mut self,
        service: usize,
        train: &Train,
        world: &mut World,
        boarders: &mut BTreeMap<AgentId, Boarder>,
    ) {
        let clock = world.clock;
        let now = clock.now();
        let last_boarding = train.dwell.map_or(f64::INFINITY, |dwell| self.opens_at(train) + dwell - train.dead_time);
        let is_any_alighting = (0..self.doors.len()).any(|door| self.is_alighting_at(door));
        // The places of a party that has begun to board are kept for it.
        let promised =
            boarders.values().filter(|it| it.door[0] == service && it.is_promised && !it.is_crossing).count();
        let mut room = (train.room - self.boarded).saturating_sub(promised as u32);
        let mut is_any_called = false;
        for (number, &line) in train.doors.iter().enumerate() {
            let door = &mut self.doors[number];
            // A turn may begin a little in the past, so that a long tick costs no capacity.
            let start = door.free_at.max(now - clock.dt);
            let is_free = door.free_at <= now + 1e-9;
            if let Some(&source) = door.alighting.last() {
                if door.free_at + train.alighting_flow.recip() <= now + clock.dt + 1e-9 {
                    door.request = Some(world.alighting.len());
                    world.alighting.push(Alighting { source, door: line, met_by: None });
                }
                continue;
            }
            let end = start + train.boarding_flow.recip();
            // The doors are held only for the rest of a party.
            let is_too_late = end > last_boarding + 1e-9 && !is_any_alighting;
            let room = if is_too_late { &mut 0 } else { &mut room };
            let called = call_boarders([service, number], line, world, boarders, room, train.room);
            is_any_called |= !called.is_empty();
            let at_door = called
                .into_iter()
                .filter_map(|id| world.find(id))
                .filter(|&agent| is_free && is_at_door(agent, line, REACH));
            if let Some(agent) = at_door
                .min_by_key(|agent| line.distance(agent.position()).to_bits())
                .filter(|_| door.crossing.is_none())
            {
                door.crossing = Some((Crossing::inwards(agent, line, [start, end]), agent.position()));
                door.free_at = end;
                self.boarded += 1;
                boarders.entry(agent.id()).and_modify(|boarder| boarder.is_crossing = true);
                for &member in world.parties.members_with(agent.id()) {
                    boarders.entry(member).and_modify(|boarder| boarder.is_promised |= boarder.is_called);
                }
            }
        }
        let quiet_from = self.doors.iter().map(|door| door.free_at).fold(0.0, f64::max);
        let is_done = match train.dwell {
            Some(_) => now + 1e-9 >= last_boarding && (promised == 0 || now - quiet_from > PATIENCE),
            None => !is_any_called || now - quiet_from > PATIENCE,
        };
        if is_done
            && !is_any_alighting
            && quiet_from <= now + 1e-9
            && self.doors.iter().all(|door| door.crossing.is_none())
        {
            self.closed_at = Some(now);
            self.left_behind = boarders.values().filter(|it| it.door[0] == service && !it.is_crossing).count() as u32;
            boarders.values_mut().filter(|it| it.door[0] == service).for_each(|it| it.is_promised = false);
        }
    }

    /// Moves those who are passing a door, and returns those who are now aboard.
    pub fn carry_boarders(&mut self, train: &Train, world: &mut World) -> Vec<AgentId> {
        let now = world.clock.now();
        let mut aboard = Vec::new();
        for (door, &line) in self.doors.iter_mut().zip(&train.doors) {
            let Some((crossing, position)) = &mut door.crossing else { continue };
            let step = Segment::new(std::mem::replace(position, crossing.at(now)), crossing.at(now));
            let height = world.site.height_on(line.at(0.5), train.layer);
            carry(world, crossing.id, step, height, -outwards(line));
            if crossing.end <= now + 1e-9 {
                aboard.push(crossing.id);
                door.crossing = None;
            }
        }
        aboard
    }

    /// Counts those who have stepped out in this tick, and those who have left the platform.
    pub fn count_alighted(&mut self, train: &Train, world: &World) {
        let now = world.clock.now();
        for door in &mut self.doors {
            let Some(id) = door.request.take().and_then(|request| world.alighting[request].met_by) else { continue };
            door.alighting.pop();
            door.free_at = (door.free_at + train.alighting_flow.recip()).max(now - world.clock.dt);
            self.alighted += 1;
            self.on_platform.push(id);
        }
        let is_there = |agent: Agent| {
            let waits_again =
                agent.behavior_state().aim.goal().is_some_and(|goal| world.goals.get(goal).train_door().is_some());
            let is_on_flight = world.site.layers.flight_at(agent.position(), agent.layer()).is_some();
            agent.layer() == train.layer && !(agent.state().is_final || waits_again || is_on_flight)
        };
        self.on_platform.retain(|&id| world.find(id).is_some_and(is_there));
        if self.alighted > 0 && self.on_platform.is_empty() && self.doors.iter().all(|door| door.alighting.is_empty()) {
            self.cleared_at.get_or_insert(now);
        }
    }
}

/// Calls the nearest of those who wait at a door, as far as there is `room`, and returns them. A party is called only if
/// it has gathered and there is room for all of it, unless it has begun to board or no train could hold it.
fn call_boarders(
    door: [usize; 2],
    line: Segment,
    world: &World,
    boarders: &mut BTreeMap<AgentId, Boarder>,
    room: &mut u32,
    most: u32,
) -> Vec<AgentId> {
    let waiting =
        boarders.iter().filter(|(_, it)| it.door == door && !it.is_crossing).filter_map(|(&id, _)| world.find(id));
    let fits = |agent: &Agent| 2.0 * agent.radius() <= line.length();
    let mut queue: Vec<Agent> = waiting.filter(|agent| fits(agent) && companions(*agent).all(|it| fits(&it))).collect();
    queue.sort_by_cached_key(|agent| (!boarders[&agent.id()].is_promised, line.distance(agent.position()).to_bits()));
    let mut called = Vec::new();
    for agent in queue {
        if called.contains(&agent.id()) || (called.len() >= CALLED_AT_ONCE && !boarders[&agent.id()].is_promised) {
            continue;
        }
        let party: Vec<AgentId> =
            companions(agent).map(Agent::id).filter(|id| boarders.get(id).is_none_or(|it| !it.is_crossing)).collect();
        let has_gathered = party.iter().all(|id| boarders.get(id).is_some_and(|other| other.door == door));
        let size = party.len() as u32 + 1;
        let unit = match () {
            _ if boarders[&agent.id()].is_promised => {
                called.push(agent.id());
                continue;
            }
            _ if size > most => vec![agent.id()],
            _ if has_gathered => [agent.id()].into_iter().chain(party).collect(),
            _ => continue,
        };
        if unit.len() as u32 <= *room {
            *room -= unit.len() as u32;
            called.extend(unit);
        }
    }
    for id in &called {
        boarders.entry(*id).and_modify(|boarder| boarder.is_called = true);
    }
    called
}
