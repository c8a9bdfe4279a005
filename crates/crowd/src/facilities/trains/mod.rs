//! This facility runs trains to their timetables. People wait by a door, let others off, and board while there is room.

mod call;
mod display;

use super::boarding::{called_to, has_come, waiting_at};
use super::{Facility, Outlook, StuckCause, WaitReason};
use crate::agents::{Aim, Intent, Memory, Stage};
use crate::behavior::{Agent, InState, World};
use crate::site::{Site, Train, outwards};
use call::Call;
use std::collections::BTreeMap;
use std::sync::Arc;
use throng_core::draw::Canvas;
use throng_core::frame::{AgentId, FigureTable};
use throng_core::geom::Segment;
use throng_core::sim::Stream;

/// A train arrives at least this many seconds after the one before has left.
const LEAST_INTERVAL: f64 = 20.0;

/// Those who alight first walk to between these many metres from the edge, each as far as another, or else all would
/// walk along the edge and block the other doors.
const STEPPING_OUT: [f64; 2] = [0.8, 3.5];

/// A boarder is someone who waits on a platform.
#[derive(Clone, Copy)]
struct Boarder {
    /// These are the indices of the service and of the door.
    door: [usize; 2],
    is_called: bool,
    /// A member of the boarder's party is aboard, so a place is kept for it.
    is_promised: bool,
    is_crossing: bool,
}

#[derive(Clone)]
pub(super) struct Trains {
    /// Each service lists its calls so far.
    calls: Vec<Vec<Call>>,
    boarders: BTreeMap<AgentId, Boarder>,
    /// These people have just alighted, each from this door.
    stepping_out: BTreeMap<AgentId, Segment>,
    /// These people got aboard in the last tick.
    aboard: Vec<AgentId>,
}

fn door_of(agent: Agent) -> Option<[usize; 2]> {
    agent.world.goals.get(agent.behavior_state().aim.goal()?).train_door()
}

fn has_stepped_out(agent: Agent, door: Segment) -> bool {
    let [least, most] = STEPPING_OUT;
    let depth = least + (most - least) * Stream::new(0, 0).draws(agent.id().0, 0).uniform();
    let ahead = Segment::new(agent.position(), agent.position() + outwards(door) * (agent.radius() + 0.6));
    -door.side(agent.position()) / door.length() > depth || agent.motion().blocked > 1.5 || agent.is_walled_off(ahead)
}

impl Trains {
    pub fn new(site: &Site) -> Self {
        Self {
            calls: vec![Vec::new(); site.trains.len()],
            boarders: BTreeMap::new(),
            stepping_out: BTreeMap::new(),
            aboard: Vec::new(),
        }
    }

    /// Returns the second at which the next train of a service arrives, as far as that is known.
    fn next_arrival(&self, site: &Site, service: usize) -> Option<f64> {
        let train = &site.trains[service];
        let due = *train.timetable.get(self.calls[service].len())?;
        // Services that share an edge take turns at it.
        let shares_track = |other: &Train| {
            let lies_along =
                |one: &Train, other: &Train| one.doors.iter().any(|door| other.edge.distance(door.at(0.5)) < 0.1);
            other.layer == train.layer && (lies_along(train, other) || lies_along(other, train))
        };
        let earlier = site.trains.iter().zip(&self.calls).filter(|(other, _)| shares_track(other));
        let free_at =
            earlier.filter_map(|(other, calls)| Some(calls.last()?.leaves_at(other).unwrap_or(f64::INFINITY)));
        Some(free_at.fold(due, |time, left| time.max(left + LEAST_INTERVAL)))
    }

    fn update_boarders(&mut self, world: &World) {
        let stays = |id, boarder: &Boarder| {
            world.find(id).is_some_and(|agent| {
                door_of(agent) == Some(boarder.door) && (boarder.is_crossing || !agent.is_passive())
            })
        };
        self.boarders.retain(|&id, boarder| stays(id, boarder));
        let newcomer = |agent: Agent| {
            let door @ [service, number] = door_of(agent).filter(|_| !self.boarders.contains_key(&agent.id()))?;
            let train = &world.site.trains[service];
            let waits = |id| self.boarders.get(&id).is_some_and(|other| other.door == door);
            let has_come = agent.layer() == train.layer
                && !agent.is_passive()
                && !agent.is_premoving()
                && has_come(agent, train.doors[number], waits);
            has_come.then_some((agent.id(), Boarder { door, is_called: false, is_promised: false, is_crossing: false }))
        };
        let newcomers: Vec<_> = world.everyone().filter_map(newcomer).collect();
        self.boarders.extend(newcomers);
    }
}

impl Facility for Trains {
    fn before_thinking(&mut self, world: &mut World, _: &[Intent], _: &[Memory]) {
        self.update_boarders(world);
        self.boarders.values_mut().for_each(|boarder| boarder.is_called = false);
        let alighted = std::mem::take(&mut world.alighting)
            .into_iter()
            .filter_map(|request| Some((request.met_by?, request.door)));
        self.stepping_out.extend(alighted);
        self.stepping_out.retain(|&id, door| world.find(id).is_some_and(|agent| !has_stepped_out(agent, *door)));
        let site = Arc::clone(&world.site);
        for (service, train) in site.trains.iter().enumerate() {
            if let Some(time) = self.next_arrival(&site, service).filter(|&time| time <= world.clock.now() + 1e-9) {
                self.calls[service].push(Call::new(train, time));
                world.fired_events.push(format!("{} arrives", train.name).into());
            }
            if let Some(call) = self.calls[service].last_mut().filter(|call| call.closed_at.is_none()) {
                call.work_doors(service, train, world, &mut self.boarders);
            }
        }
    }

    fn steers(&self) -> bool {
        true
    }

    fn steer(&self, agent: Agent, intent: Intent) -> Intent {
        if let Some(&door) = self.stepping_out.get(&agent.id()).filter(|_| !self.boarders.contains_key(&agent.id())) {
            return Intent::along(outwards(door) + 0.5 * intent.direction.as_dvec2(), intent.speed);
        }
        let Some(&Boarder { door: [service, number], is_called, is_crossing, .. }) = self.boarders.get(&agent.id())
        else {
            return intent;
        };
        let door = agent.site().trains[service].doors[number];
        match (is_crossing, is_called) {
            (true, _) => Intent::default(),
            (false, true) => called_to(agent, door, intent),
            (false, false) => waiting_at(agent, door, intent, |id| self.boarders.contains_key(&id)),
        }
    }

    fn after_moving(&mut self, world: &mut World, _: &[Intent]) {
        let site = Arc::clone(&world.site);
        // Whoever is aboard leaves with the train, even if its own transitions have not removed it.
        world.carried_off.append(&mut self.aboard);
        for (calls, train) in self.calls.iter_mut().zip(&site.trains) {
            for id in calls.last_mut().map(|call| call.carry_boarders(train, world)).unwrap_or_default() {
                self.aboard.push(id);
                let Some(agent) = world.find(id) else { continue };
                let Some(goal) = agent.behavior_state().aim.goal() else { continue };
                let slot = agent.slot;
                let aboard = Aim::Placed { goal, point: agent.position(), stage: Stage::Served };
                world.agents.behavior_states[slot].aim = aboard;
            }
        }
    }

    fn after_arrivals(&mut self, world: &mut World) {
        for (calls, train) in self.calls.iter_mut().zip(&world.site.trains) {
            let open = calls.iter_mut().filter(|call| call.closed_at.is_none() || !call.on_platform.is_empty());
            open.for_each(|call| call.count_alighted(train, world));
        }
    }

    fn wait_reason(&self, agent: Agent, _: Intent, _: bool) -> Option<WaitReason> {
        self.boarders.get(&agent.id()).map(|_| WaitReason::Train)
    }

    fn has_passenger(&self, id: AgentId) -> bool {
        self.boarders.contains_key(&id)
    }

    fn outlook(&self, agent: Agent) -> Option<Outlook> {
        let boarder = self.boarders.get(&agent.id())?;
        let [service, _] = boarder.door;
        let is_over = self.next_arrival(agent.site(), service).is_none()
            && self.calls[service].iter().all(|call| call.closed_at.is_some());
        Some(if is_over && !boarder.is_crossing {
            Outlook::Stuck(StuckCause::NoMoreTrains)
        } else {
            Outlook::Undecided
        })
    }

    fn describe(&self, agent: Agent) -> Option<String> {
        self.sentence(agent)
    }

    fn figures(&self, world: &World) -> Option<FigureTable> {
        Some(self.table(&world.site))
    }

    fn draw(&self, world: &World, canvas: &mut Canvas) {
        (0..self.calls.len()).for_each(|service| self.draw_service(service, world, canvas));
    }
}
