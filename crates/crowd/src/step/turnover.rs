//! This module lets agents enter from sources, and takes away those whose state removes them.

use super::source_queue::SourceQueue;
use super::{Crowd, Plan, Steerer};
use crate::agents::{AgentParams, Newcomer};
use crate::behavior::{Actor, Agent, InState, Steering};
use crate::nav::Spot;
use crate::scene::{ArrivalSchedule, Entry, Source, polygon_at};
use crate::site::{Alighting, landing_places};
use glam::{DVec2, Vec2};
use std::sync::Arc;
use throng_core::frame::AgentId;
use throng_core::geom::Bounds;
use throng_core::input::limits;
use throng_core::sim::{AgentCounts, Fingerprint};
use throng_core::spatial::Found;

/// This many places are tried for one agent in one tick.
const ATTEMPTS: u32 = 24;
/// A source that has let nobody in for this many seconds gets a warning.
const BLOCKED_AFTER: f64 = 30.0;
/// Someone who enters more than this many seconds after the last member of a party begins another.
const PARTY_GAP: f64 = 20.0;

#[derive(Clone, Default)]
pub(crate) struct Turnover {
    /// Each source has one queue.
    source_queues: Vec<SourceQueue>,

    removed: usize,
    /// Commands removed this many agents before they had finished.
    withdrawn: usize,
    /// This fingerprint records which agents have left, when and where.
    pub history: Fingerprint,
    seconds_outside: f64,
    /// This is the largest radius that a newcomer may meet.
    widest: f64,
    /// For each newcomer of this tick, this holds whether it starts at its preferred velocity.
    moving: Vec<bool>,
}

impl Turnover {
    pub fn new(sources: &[Source]) -> Self {
        Self { source_queues: vec![SourceQueue::default(); sources.len()], ..Self::default() }
    }

    pub fn agent_counts(&self, sources: &[Source]) -> AgentCounts {
        let held_outside = self.source_queues.iter().map(SourceQueue::held).sum::<u64>() as usize;
        let not_yet_due: Option<u64> =
            self.source_queues.iter().zip(sources).map(|(queue, source)| queue.not_yet_due(source)).sum();
        AgentCounts {
            removed: self.removed,
            withdrawn: self.withdrawn,
            to_come: not_yet_due.map(|not_yet_due| not_yet_due as usize + held_outside),
            held_outside,
            seconds_outside: self.seconds_outside,
            ..AgentCounts::default()
        }
    }
}

impl Crowd {
    fn has_room(&self, Spot { point, layer }: Spot, params: &AgentParams) -> bool {
        let radius = f64::from(params.radius);
        let touches = |other: Agent| other.position().distance(point) < radius + other.radius();
        let mut dynamic =
            self.world.obstacles.placed.iter().filter(|it| it.layer == layer && it.mask & params.wall_mask != 0);
        self.world.agents.len() < limits::AGENTS as usize
            && self.world.agents.entered() < i32::MAX as u32
            && !self.world.agents_on(layer, Bounds::at(point).grown(radius + self.turnover.widest)).any(touches)
            && !dynamic.any(|outline| outline.is_solid() && outline.encloses(point))
    }

    /// Spawns an agent on its layer and floor. It enters its first state in [`Self::start_newcomers`].
    fn let_in(&mut self, entry: &Entry, position: DVec2, params: AgentParams) {
        self.let_in_unindexed(entry, position, params);
        if self.world.agents.unindexed_count() > 256 {
            self.world.agents.index_newcomers();
        }
    }

    fn let_in_unindexed(&mut self, entry: &Entry, position: DVec2, params: AgentParams) {
        let site = Arc::clone(&self.world.site);
        let agents = &mut self.world.agents;
        self.turnover.widest = self.turnover.widest.max(params.radius.into());
        self.turnover.moving.push(entry.moving);
        let layer = site.layers.are_several().then_some(entry.layer);
        let slot = agents.spawn(&mut self.steering, Newcomer { position, params, state: entry.state, layer });
        for (index, (column, mesh)) in agents.polygons.iter_mut().zip(&site.meshes).enumerate() {
            let own = entry.floor.as_ref().filter(|(tracked, _)| tracked.column == index);
            column[slot] = own.map_or_else(|| mesh.highest_at(position), |floor| polygon_at(floor, position));
        }
    }

    /// Returns the party that the source's next agent joins, with its size so far, unless that agent begins one.
    fn open_party(&self, source: &Source, queue: &SourceQueue) -> Option<(AgentId, u32)> {
        let (party, size, time) = queue.party?;
        (size < source.entry.party_size && self.world.clock.now() - time < PARTY_GAP).then_some((party, size))
    }

    /// Lets in the next agent of a source, as a member of a party if the source brings parties.
    fn let_in_from(&mut self, source: &Source, queue: &mut SourceQueue, point: DVec2, params: AgentParams) -> AgentId {
        let id = AgentId(self.world.agents.entered());
        self.let_in(&source.entry, point, params);
        queue.admitted += 1;
        if source.entry.party_size > 1 {
            let (party, size) = self.open_party(source, queue).unwrap_or((id, 0));
            self.world.parties.join(id, party);
            queue.party = Some((party, size + 1, self.world.clock.now()));
        }
        id
    }

    fn serve(&mut self, plan: &Plan, index: usize, queue: &mut SourceQueue) {
        let source = &plan.sources[index];
        let spot = |point| Spot { point, layer: source.entry.layer };
        match &source.schedule {
            ArrivalSchedule::Listed(listed) => {
                for number in std::mem::take(&mut queue.listed) {
                    let point = listed[number].1;
                    let params = source.params(&plan.profiles, number as u64);
                    match self.has_room(spot(point), &params) {
                        true => _ = self.let_in_from(source, queue, point, params),
                        false => queue.listed.push(number),
                    }
                }
            }
            ArrivalSchedule::Waves(_, spawn_area, _) => {
                while queue.waiting > 0 {
                    let params = source.params(&plan.profiles, queue.admitted);
                    let mut draws = source.streams[1].draws(queue.admitted as u32, self.world.clock.tick);
                    let is_free = |&at: &DVec2| self.has_room(spot(at), &params) && spawn_area.has_room(at, &params);
                    let companion = self.open_party(source, queue).and_then(|(party, _)| self.world.find(party));
                    let beside = companion.and_then(|it| spawn_area.draw_near(it.position(), &mut draws, is_free));
                    let Some(point) =
                        beside.or_else(|| (0..ATTEMPTS).map(|_| spawn_area.draw(&mut draws)).find(is_free))
                    else {
                        break;
                    };
                    self.let_in_from(source, queue, point, params);
                    queue.waiting -= 1;
                }
            }
            ArrivalSchedule::Train { .. } => {
                for request in 0..self.world.alighting.len() {
                    let Alighting { source: wanted, door, .. } = self.world.alighting[request];
                    let params = source.params(&plan.profiles, queue.admitted);
                    let mut places = landing_places(door, params.radius.into()).filter(|_| wanted == index);
                    if let Some(point) = places.find(|&point| self.has_room(spot(point), &params)) {
                        self.world.alighting[request].met_by = Some(self.let_in_from(source, queue, point, params));
                    }
                }
            }
        }
    }

    pub(super) fn admit(&mut self, plan: &Plan) {
        let first = self.world.agents.len();
        let mut source_queues = std::mem::take(&mut self.turnover.source_queues);
        let clock = self.world.clock;
        source_queues
            .iter_mut()
            .zip(&plan.sources)
            .for_each(|(queue, source)| queue.add_due(source, clock.now() + 1e-6 * clock.dt));
        if source_queues.iter().any(|queue| queue.held() > 0) || !self.world.alighting.is_empty() {
            self.turnover.widest = self.world.agents.widest_radius();
        }
        for ((queue, source), number) in source_queues.iter_mut().zip(&plan.sources).zip(0..) {
            let before = queue.held();
            self.serve(plan, number as usize, queue);
            self.turnover.seconds_outside += queue.held() as f64 * clock.dt;
            queue.seconds_blocked =
                if before > 0 && queue.held() == before { queue.seconds_blocked + clock.dt } else { 0.0 };
            if queue.seconds_blocked >= BLOCKED_AFTER && self.world.warned.insert((number, "source")) {
                let mut warning = source
                    .warning(format!("by {:.0} s, nobody has found room here for {BLOCKED_AFTER} s", clock.now()));
                warning.hint("they go on waiting; see who stands in the way");
                self.world.warnings.push(warning);
            }
        }
        self.turnover.source_queues = source_queues;
        if self.world.agents.len() > first {
            self.world.agents.index_newcomers();
            self.start_newcomers(plan, first);
        }
    }

    /// Puts the agents from slot `first` on into their first state, facing the way that they want to go.
    fn start_newcomers(&mut self, plan: &Plan, first: usize) {
        let world = &mut self.world;
        let mut found = Found::default();
        for (slot, moving) in (first..).zip(std::mem::take(&mut self.turnover.moving)) {
            let state = world.agents.behavior_states[slot].state;
            let memory = &mut self.steering.memories[slot];
            Actor { plan: &plan.behavior, world, slot, memory }.enter(state, state);
            let intent = Steerer { plan, facilities: &self.facilities }.steer(&mut Steering {
                agent: world.agent(slot),
                memory,
                found: &mut found,
            });
            let velocity = intent.velocity().clamp_length_max(world.agents.params[slot].max_speed);
            world.agents.motion[slot].facing = intent.direction.normalize_or(Vec2::X);
            world.agents.set_velocity(slot, if moving { velocity } else { Vec2::ZERO });
            self.steering.intents[slot] = intent;
        }
        self.world.agents.follow_teleports();
    }

    /// Puts those who have passed an exit, or boarded a train, into the first state that removes agents.
    pub(crate) fn retire_departed(&mut self) {
        let plan = Arc::clone(&self.plan);
        let carried_off = std::mem::take(&mut self.world.carried_off);
        for id in self.world.departures.iter().map(|&(id, _)| id).chain(carried_off).collect::<Vec<_>>() {
            let Some(state) = plan.behavior.machine.states.iter().position(|state| state.removes) else { return };
            let Some(agent) = self.world.find(id).filter(|it| !it.state().removes) else {
                continue;
            };
            let slot = agent.slot;
            Actor { plan: &plan.behavior, world: &mut self.world, slot, memory: &mut self.steering.memories[slot] }
                .change_state(crate::agents::StateId(state as u32));
        }
    }

    pub(super) fn despawn_finished(&mut self, plan: &Plan, is_mid_step: bool) {
        let mut leaving = std::mem::take(&mut self.world.leaving);
        if leaving.is_empty() {
            return;
        }
        leaving.sort_unstable();
        leaving.dedup();
        for id in leaving {
            // An event may have moved the agent on to another state.
            let Some(agent) = self.world.find(id).filter(|agent| agent.state().removes) else { continue };
            let slot = agent.slot;
            let history = self.turnover.history.with(id.0.into()).with(self.world.clock.tick);
            self.turnover.history = history.with_floats(agent.position().to_array());
            if is_mid_step {
                self.departed.push(self.agent_frame(slot));
            }
            self.turnover.removed += 1;
            Actor { plan: &plan.behavior, world: &mut self.world, slot, memory: &mut self.steering.memories[slot] }
                .release_kept_goals();
        }
        let slots: Vec<usize> =
            (0..self.world.agents.len()).filter(|&slot| self.world.agent(slot).state().removes).collect();
        self.despawn(&slots);
    }

    /// Adds agents between steps, and returns the slot of the first. The others follow it.
    pub(crate) fn spawn<'a>(
        &mut self,
        plan: &Plan,
        newcomers: impl Iterator<Item = (&'a Entry, DVec2, AgentParams)>,
    ) -> usize {
        let first = self.world.agents.len();
        newcomers.for_each(|(entry, point, params)| self.let_in_unindexed(entry, point, params));
        self.world.agents.index_newcomers();
        self.start_newcomers(plan, first);
        first
    }

    /// Takes agents away between steps. Only those in a final state go on counting as finished.
    pub(crate) fn withdraw(&mut self, plan: &Plan, mut slots: Vec<usize>) {
        slots.sort_unstable_by_key(|&slot| self.world.agents.ids[slot]);
        slots.dedup();
        for &slot in &slots {
            let agent = self.world.agent(slot);
            let state = agent.behavior_state().state;
            let has_finished = agent.state().is_final;
            self.turnover.history = self.turnover.history.with(agent.id().0.into());
            let mut actor =
                Actor { plan: &plan.behavior, world: &mut self.world, slot, memory: &mut self.steering.memories[slot] };
            actor.leave();
            actor.release_kept_goals();
            if has_finished {
                self.world.populations[state.index()] += 1;
                self.turnover.removed += 1;
            } else {
                self.turnover.withdrawn += 1;
            }
        }
        slots.sort_unstable();
        self.despawn(&slots);
    }

    /// Removes the agents in these slots, which are in increasing order.
    fn despawn(&mut self, slots: &[usize]) {
        for &slot in slots {
            let id = self.world.agents.ids[slot];
            self.world.forget(id);
        }
        self.world.agents.despawn(&mut self.steering, slots);
    }
}
