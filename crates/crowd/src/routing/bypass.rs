//! The bypass is a second map, which also holds what is in the way just now: people who stand still, and bodies that
//! move.
//!
//! It is made only while someone is obstructed. Where it has no way, they keep to the first map, and wait or push on.

use super::{Agent, MapsByWallClass, RouteMap, RoutingWorld, counts_for};
use crate::agents::{Intent, Memory};
use crate::nav::{self, Ring};
use crate::site::Body;
use glam::DVec2;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::sync::Arc;
use throng_core::frame::AgentId;
use throng_core::geom::{Bounds, Segment};

/// After this many seconds without progress, an agent treats those who stand near it as obstacles.
pub(crate) const PATIENCE: f32 = 1.5;
/// An agent notices a moving body within this many metres ahead.
const LOOK_AHEAD: f64 = 8.0;
/// Agents can walk through a spinning body whose rim moves at no more than this many metres per second.
const WALKABLE_SPIN: f64 = 1.3;
const MOST_BYSTANDERS: usize = 300;

#[derive(Clone, Default)]
pub(super) struct Bypass {
    pub map: Option<Arc<RouteMap>>,
    /// These agents are obstacles on the bypass map.
    bystanders: BTreeSet<AgentId>,
    /// The bypass adds these solids to the walls, each on its layer.
    solids: Vec<(u8, Ring)>,
}

/// Returns the areas that routes should avoid because of a moving body.
fn keep_out(body: Body, time: f64) -> Vec<Ring> {
    match body.motion {
        motion if motion.spin.abs() * body.reach > WALKABLE_SPIN => {
            vec![nav::disc(body.pose(time).pivot, body.reach * 1.04, 12)]
        }
        motion if motion.travel.is_some() => {
            body.placed(time).flat_map(|outline| nav::solids_of(&outline, true)).collect()
        }
        _ => Vec::new(),
    }
}

/// Returns the agents that stand so close to this one that a body of `radius` could not pass between them.
fn close_to(agent: Agent<'_>, radius: f64) -> impl Iterator<Item = Agent<'_>> {
    let range = 3.5 * agent.radius() + 2.5 * radius;
    let is_close = move |other: &Agent| other.slot != agent.slot && other.position().distance(agent.position()) < range;
    agent.world.agents_on(agent.layer(), Bounds::at(agent.position()).grown(range)).filter(is_close)
}

pub(super) fn is_obstructed(agent: Agent, aim: DVec2) -> bool {
    let position = agent.position();
    let now = agent.world.clock.now();
    let way = Segment::new(position, position.move_towards(aim, LOOK_AHEAD));
    let bars = |body: Body| {
        let is_near = body.concerns(agent.narrow()) && way.distance(body.pose(now).pivot) < body.reach + agent.radius();
        is_near
            && keep_out(body, now).iter().any(|ring| {
                throng_core::geom::polygon::edges(ring).any(|edge| edge.separation(way) < 0.9 * agent.radius())
            })
    };
    // An agent that is itself held up is not a bystander.
    let stands = |other: Agent| {
        other.motion().blocked == 0.0
            && other.motion().velocity.length() < 0.1
            && !other.world.holds.contains(other.id())
    };
    (agent.motion().blocked >= PATIENCE && close_to(agent, agent.radius()).any(stands))
        || (agent.world.obstacles.any_move && agent.world.bodies().any(bars))
}

impl RoutingWorld {
    pub(super) fn update_bypasses(&mut self, intents: &[Intent], memories: &[Memory]) {
        let routing = self.routing();
        let in_need =
            |&slot: &usize| routing.trip(&memories[slot]).is_some_and(|trip| trip.is_obstructed || trip.is_detour);
        let seekers: Vec<Agent> = (0..memories.len())
            .into_par_iter()
            .with_min_len(4096)
            .filter(in_need)
            .map(|slot| self.agent(slot))
            .collect();
        let update = |map_set: &MapsByWallClass| {
            let own = seekers.iter().copied().filter(|&agent| routing.map_set(agent).classes == map_set.classes);
            if own.clone().next().is_some() { self.bypass(map_set, own, intents) } else { Bypass::default() }
        };
        let bypasses: Vec<Bypass> = routing.map_sets.iter().map(update).collect();
        if let Some(routing) = &mut self.routing {
            for (map_set, bypass) in routing.map_sets.iter_mut().zip(bypasses) {
                map_set.bypass = bypass;
            }
        }
    }

    fn bypass<'a>(
        &'a self,
        map_set: &MapsByWallClass,
        seekers: impl Iterator<Item = Agent<'a>>,
        intents: &[Intent],
    ) -> Bypass {
        let by_id = |&id: &AgentId| self.find(id);
        let is_idle = |agent: &Agent| {
            intents[agent.slot].speed < 0.01
                && agent.motion().velocity.length() < 0.1
                && !self.holds.contains(agent.id())
        };
        let mut bystanders: BTreeSet<AgentId> =
            map_set.bypass.bystanders.iter().filter_map(by_id).filter(is_idle).map(Agent::id).collect();
        let mut seen = BTreeSet::new();
        for seeker in seekers.filter(|seeker| seeker.motion().blocked >= PATIENCE) {
            let mut group = vec![seeker];
            let mut next = 0;
            while let Some(&member) = group.get(next).filter(|_| group.len() <= MOST_BYSTANDERS) {
                group.extend(
                    close_to(member, seeker.radius()).filter(|other| is_idle(other) && seen.insert(other.id())),
                );
                next += 1;
            }
            // There is no way round those who stand at a small goal.
            let small =
                seeker.goal().filter(|goal| Bounds::of(goal.outline()).size().max_element() < 10.0 * seeker.radius());
            let at_goal =
                |other: &Agent| small.is_some_and(|goal| goal.distance(other.position()) < 2.0 * other.radius());
            if !group.iter().any(at_goal) && bystanders.len() + group.len() <= MOST_BYSTANDERS {
                bystanders.extend(group[1..].iter().map(|other| other.id()));
            }
        }

        // The position is rounded, so that swaying does not change the map.
        // The disc is wide, since few models pass a gap that only just fits.
        let post = |agent: Agent| nav::disc((agent.position() * 50.0).round() / 50.0, 2.0 * agent.radius(), 6);
        let mut solids: Vec<(u8, Ring)> =
            bystanders.iter().filter_map(by_id).map(|agent| (agent.layer(), post(agent))).collect();
        for body in self.bodies().filter(|body| counts_for(&body.outlines[0], map_set.classes)) {
            solids.extend(keep_out(body, self.clock.now()).into_iter().map(|ring| (body.outlines[0].layer, ring)));
        }
        let map = if solids == map_set.bypass.solids {
            map_set.bypass.map.clone()
        } else {
            let mut spaces = map_set.static_maps.spaces_now(self);
            solids.iter().for_each(|(layer, ring)| spaces[usize::from(*layer)].solids.push(ring.clone()));
            map_set.bypass.map.as_ref().unwrap_or(&map_set.static_maps.map).updated(&spaces)
        };
        Bypass { map: map.filter(|_| !solids.is_empty()), bystanders, solids }
    }
}
