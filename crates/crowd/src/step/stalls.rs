//! This module tells those who get nowhere because they stand in a moving queue from those who are stuck.
//!
//! An agent is queueing if a chain of people, each close ahead of the last, leads from it to someone who is getting on,
//! who waits for a turn that will come, or who has just finished.

use super::{Crowd, WATCH_PERIOD, status};
use crate::agents::{CHUNK, Intent};
use crate::behavior::{Agent, InState, STUCK_AFTER, Sensing};
use rayon::prelude::*;
use throng_core::frame::AgentId;
use throng_core::geom::Bounds;
use throng_core::spatial::Found;

/// A queue counts as moving for this many seconds after it last moved, since nobody may be passing at
/// the moment of a check.
const LONGEST_PAUSE: f64 = 20.0;
/// An agent that has got through takes this many seconds to leave the place where it queued.
const WALKING_AWAY: f64 = 4.0;
/// The next agent in a queue stands at most this many times the summed radii ahead.
const NEXT_IN_LINE: f64 = 5.0;

#[derive(Clone, Default)]
pub(crate) struct StallTracker {
    /// These agents were getting nowhere at the last check. They are in order of id.
    held: Vec<Held>,
}

#[derive(Clone, Copy)]
struct Held {
    id: AgentId,
    /// The agent was first found to be held at this second.
    since: f64,
    /// The agent's queue last moved at this second.
    moved_at: f64,
}

impl StallTracker {
    fn held(&self, id: AgentId) -> Option<Held> {
        self.held.binary_search_by_key(&id, |held| held.id).ok().map(|index| self.held[index])
    }

    fn moved_at(&self, id: AgentId) -> Option<f64> {
        self.held(id).map(|held| held.moved_at)
    }

    /// Returns whether an agent has been held for longer than it takes to walk away from the front of a queue.
    pub fn is_long_held(&self, id: AgentId, now: f64) -> bool {
        self.held(id).is_some_and(|held| now - held.since >= WALKING_AWAY)
    }

    /// Returns whether an agent was held at the last check, and not by a queue that moves.
    pub fn is_deadlocked(&self, id: AgentId, now: f64) -> bool {
        self.moved_at(id).is_some_and(|time| now - time > LONGEST_PAUSE)
    }

    pub fn is_queueing(&self, id: AgentId, now: f64) -> bool {
        self.moved_at(id).is_some_and(|time| now - time <= LONGEST_PAUSE)
    }
}

/// Says whether an agent is getting nowhere, early enough for it to be judged by the time that it would count as stuck.
fn is_held(stalls: &StallTracker, agent: Agent, intent: Intent) -> bool {
    let is_blocked = agent.motion().blocked >= STUCK_AFTER - WATCH_PERIOD as f32 - 0.1;
    let stays_stuck =
        || stalls.is_deadlocked(agent.id(), agent.world.clock.now()) && status::faces_a_wall(agent, intent);
    (is_blocked || agent.world.agents.is_circling(agent.slot) || stays_stuck()) && !agent.state().is_final
}

/// Returns the neighbours close ahead of an agent that are bound the same way, or that stand and wait.
fn next_in_line<'a>(agent: Agent<'a>, intents: &[Intent], found: &mut Found) -> Vec<Agent<'a>> {
    let direction = intents[agent.slot].direction;
    let is_next = |other: &Agent| {
        let offset = other.position() - agent.position();
        let shares_goal =
            agent.behavior_state().aim.goal().is_some_and(|goal| other.behavior_state().aim.goal() == Some(goal));
        offset.dot(direction.as_dvec2()) > 0.0
            && offset.length() < NEXT_IN_LINE * (agent.radius() + other.radius())
            && (shares_goal || intents[other.slot].direction.dot(direction) >= 0.0)
    };
    agent.neighbours(found).filter(is_next).collect()
}

impl Crowd {
    pub(super) fn examine_stalls(&mut self) {
        let finishes = std::mem::take(&mut self.world.finishes);
        let world = &self.world;
        let detector = self.stuck_detector();
        let slots = (0..world.agents.len()).into_par_iter().with_min_len(CHUNK);
        let mut held: Vec<Agent> = slots
            .map(|slot| world.agent(slot))
            .filter(|&agent| is_held(&self.stalls, agent, self.steering.intents[agent.slot]))
            .collect();
        held.sort_unstable_by_key(|agent| agent.id());
        let index_of = |agent: Agent| held.binary_search_by_key(&agent.id(), |it| it.id()).ok();
        let gets_on = |agent: Agent| {
            let intent = self.steering.intents[agent.slot];
            (intent.speed > 0.01 || detector.wait_reason(agent, intent).is_some()) && !detector.is_stuck(agent, intent)
        };

        let look_ahead = |found: &mut Found, &agent: &Agent| {
            let ahead = next_in_line(agent, &self.steering.intents, found);
            let is_at_front = self.facilities.iter().any(|facility| facility.will_admit(agent.id()))
                || ahead.iter().any(|&other| index_of(other).is_none() && gets_on(other));
            (is_at_front, ahead.into_iter().filter_map(index_of).collect())
        };
        let links: Vec<(bool, Vec<usize>)> =
            held.par_iter().with_min_len(256).map_init(Found::default, look_ahead).collect();
        let mut followers = vec![Vec::new(); held.len()];
        let mut open = Vec::new();
        for (index, (is_at_front, leaders)) in links.iter().enumerate() {
            leaders.iter().for_each(|&leader| followers[leader].push(index));
            if *is_at_front {
                open.push(index);
            }
        }
        // An exit right behind a gap removes people before they are seen to get on, so finishing counts as well.
        for (_, spot) in finishes.iter().filter(|&&(id, _)| self.stalls.held(id).is_some()) {
            let near = world.agents_in(Bounds::at(spot.point).grown(2.0));
            open.extend(near.filter(|agent| agent.layer() == spot.layer).filter_map(index_of));
        }
        let mut moves = vec![false; held.len()];
        while let Some(index) = open.pop() {
            if !std::mem::replace(&mut moves[index], true) {
                open.extend(&followers[index]);
            }
        }

        let now = world.clock.now();
        let record = |(agent, moves): (&Agent, bool)| {
            let id = agent.id();
            let before = self.stalls.held(id).unwrap_or(Held { id, since: now, moved_at: f64::NEG_INFINITY });
            Held { moved_at: if moves { now } else { before.moved_at }, ..before }
        };

        let held = held.iter().zip(moves).map(record).collect();
        self.stalls = StallTracker { held };
    }
}
