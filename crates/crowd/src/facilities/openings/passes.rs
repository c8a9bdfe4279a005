//! This module counts those who pass an opening, and puts back those who cross it out of turn.

use super::{OpeningState, Openings};
use crate::agents::{AgentParams, Intent};
use crate::behavior::{Agent, World};
use crate::site::Opening;
use glam::{DVec2, Vec2};
use std::sync::Arc;
use throng_core::frame::AgentId;
use throng_core::geom::Segment;
use throng_core::sim::Clock;

/// An agent that has passed an opening has left the doorway once it is this many metres beyond it.
const CLEAR_BEYOND: f64 = 0.5;
/// An agent that was pushed back has left the doorway once it is this many metres before it.
const CLEAR_BEFORE: f64 = 1.5;
/// An agent crosses back on purpose if the sine of its preferred direction's angle to the line exceeds this.
const ON_PURPOSE: f64 = 0.5;

/// A pass records an agent that is still in the doorway, so that it counts once however it is jostled to and fro.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    id: AgentId,
    /// This is true if the agent crossed to the left of the span.
    leftwards: bool,
}

/// A candidate is an agent that is close enough to cross an opening during this tick.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    id: AgentId,
    opening: usize,
    start: DVec2,
}

impl OpeningState {
    /// Returns whether an agent has had its turn, and has since been pushed back.
    pub(super) fn has_let_through(&self, agent: Agent, opening: &Opening) -> bool {
        let is_left = opening.span.side(agent.position()) > 0.0;
        self.passes.iter().any(|pass| pass.id == agent.id() && pass.leftwards != is_left)
    }

    fn admits(&self, opening: &Opening, clock: Clock) -> bool {
        let has_come = |time: f64| time <= clock.now() + 1e-9;
        has_come(self.free_at) && (opening.service.is_none() || self.serving.is_some_and(|(_, until)| has_come(until)))
    }

    fn let_through(&mut self, pass: Pass, opening: &Opening, clock: Clock) {
        self.free_at = self.next_turn(opening, clock) + opening.headway;
        self.serving = None;
        self.active_at = clock.now();
        self.passes.retain(|old| old.id != pass.id);
        self.passes.push(pass);
    }
}

/// Notes where the people near each opening are before they move.
pub(super) fn crossing_candidates(world: &World) -> Vec<Candidate> {
    let openings = &world.site.openings;

    let fastest = world.agents.params.iter().map(|it: &AgentParams| it.max_speed + 3.0 * it.radius).fold(0.0, f32::max);
    let range = f64::from(fastest) * world.clock.dt + 0.5;
    let mut candidates = Vec::new();
    for (index, opening) in openings.iter().enumerate() {
        let near =
            super::near(world, opening, range).into_iter().filter(|(_, agent)| !world.drivers.places(agent.id()));
        candidates.extend(near.map(|(_, agent)| Candidate { id: agent.id(), opening: index, start: agent.position() }));
    }
    candidates
}

impl Openings {
    /// Counts or undoes the crossings of the tick that has just ended.
    pub(super) fn check_passes(&mut self, world: &mut World, candidates: &[Candidate], intents: &[Intent]) {
        let site = Arc::clone(&world.site);
        let has_crossed = |candidate: &&Candidate| {
            let opening = &site.openings[candidate.opening];
            let crossing =
                |agent: Agent| opening.crossing(agent.layer(), Segment::new(candidate.start, agent.position()));
            world.find(candidate.id).and_then(crossing).is_some()
        };
        // One step may cross two openings, such as a door at the foot of stairs, and then needs a turn at both.
        let mut crossings: Vec<&Candidate> = candidates.iter().filter(has_crossed).collect();
        crossings.sort_by_key(|crossing| crossing.id);
        let mut by_agent: Vec<&[&Candidate]> = crossings.chunk_by(|a, b| a.id == b.id).collect();
        let distance = |own: &[&Candidate]| site.openings[own[0].opening].span.distance(own[0].start);
        by_agent.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        for own in by_agent {
            self.settle_crossings(world, own, intents);
        }
        self.forget_old_passes(world);
    }

    /// Counts the crossings of one agent, or puts it back if any of them was out of turn.
    fn settle_crossings(&mut self, world: &mut World, crossings: &[&Candidate], intents: &[Intent]) {
        let Some(slot) = world.agents.slot(crossings[0].id) else { return };
        let site = Arc::clone(&world.site);
        let new_pass = |crossing: &&Candidate| {
            let span = site.openings[crossing.opening].span;
            let pass = Pass { id: crossing.id, leftwards: span.side(crossing.start) <= 0.0 };
            let leftward_wish = span.vector().perp_dot(intents[slot].direction.as_dvec2()) / span.length();
            let means_to = if pass.leftwards { leftward_wish } else { -leftward_wish } > ON_PURPOSE;
            let old = self.states[crossing.opening].passes.iter().find(|old| old.id == pass.id);
            old.is_none_or(|old| old.leftwards != pass.leftwards && means_to).then_some((crossing.opening, pass))
        };
        let passes: Vec<(usize, Pass)> = crossings.iter().filter_map(new_pass).collect();
        let is_in_turn = |&(index, pass): &(usize, Pass)| {
            self.states[index].admits(&site.openings[index], world.clock)
                && !site.openings[index].forbids(pass.leftwards)
        };
        if crossings.iter().any(|it| super::is_shut(world, &site.openings[it.opening]))
            || !passes.iter().all(is_in_turn)
        {
            world.agents.set_velocity(slot, Vec2::ZERO);
            world.agents.displace(slot, crossings[0].start);
            return;
        }
        for (index, pass) in passes {
            let opening = &site.openings[index];
            self.states[index].let_through(pass, opening, world.clock);
            let Some(door) = opening.door else { continue };
            world.door_counts[door] += 1;
            if let Some(exit) = site.doors[door].exit.filter(|exit| exit.is_outside_left == Some(pass.leftwards)) {
                world.departures.push((pass.id, exit.index));
            }
            self.passed_since_opening[door] += 1;
            if site.doors[door].close_after == Some(self.passed_since_opening[door]) {
                self.passed_since_opening[door] = 0;
                world.switch_obstacles(&[site.doors[door].leaves], |_| true);
            }
        }
    }

    fn forget_old_passes(&mut self, world: &World) {
        for (opening, state) in world.site.openings.iter().zip(&mut self.states) {
            state.passes.retain(|pass| {
                let Some(slot) = world.agents.slot(pass.id) else { return false };
                let position = world.agents.motion[slot].position;
                let is_beyond = (opening.span.side(position) > 0.0) == pass.leftwards;
                opening.span.distance(position) < if is_beyond { CLEAR_BEYOND } else { CLEAR_BEFORE }
            });
        }
    }
}
