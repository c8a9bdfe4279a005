//! This module runs the state machine for everyone.
//!
//! Most agents stay in their state, and are steered in parallel. The few that change it, or wait for a goal, then
//! take turns in order of id, so that no contest depends on the threads.

use super::{Crowd, Plan, Steerer};
use crate::agents::{Aim, Hindrance, Intent, Memory, StateId};
use crate::behavior::{Actor, Agent, InState, Machine, Steering, World, better_goal, wants_another_goal};
use crate::site::Habits;
use rayon::prelude::*;
use throng_core::frame::AgentId;
use throng_core::spatial::{Found, prefetch_at};

const CHUNK: usize = 512;
/// An agent's data is prefetched this many slots before its turn.
const AHEAD: usize = 32;

#[derive(Default)]
struct PendingAgents {
    /// The agents with these ids must take a turn.
    turns: Vec<AgentId>,
    /// These agents have a hindrance that has had no warning yet in their state.
    hindered: Vec<Hindered>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Hindered {
    state: StateId,
    hindrance: Hindrance,
    id: AgentId,
}

impl PendingAgents {
    fn join(mut self, other: Self) -> Self {
        self.turns.extend(other.turns);
        self.hindered.extend(other.hindered);
        self
    }

    #[inline]
    fn note(&mut self, agent: Agent, hindrance: Option<Hindrance>) {
        let state = agent.behavior_state().state;
        // Assistants choose whom to fetch only after the first routes have been planned.
        let may_be_fetched = || {
            let fetches = |habits: &Habits| {
                habits.assistance.as_ref().is_some_and(|it| it.profiles.contains(&agent.params().profile))
            };
            agent.world.clock.tick == 0 && agent.site().habits.iter().any(fetches)
        };
        let is_answered = |hindrance| {
            hindrance == Hindrance::NoRoute
                && (may_be_fetched() || agent.state().transitions.iter().any(|it| it.condition.answers_no_route()))
        };
        if let Some(hindrance) = hindrance
            .filter(|&hindrance| !agent.world.warned.contains(&(state.0, hindrance.cause())) && !is_answered(hindrance))
        {
            self.hindered.push(Hindered { state, hindrance, id: agent.id() });
        }
    }
}

impl Crowd {
    pub(super) fn enter_first_states(&mut self, plan: &Plan) {
        for place in 0..self.world.agents.len() {
            let slot = self.world.agents.by_id[place] as usize;
            let state = self.world.agents.behavior_states[slot].state;
            Actor { plan: &plan.behavior, world: &mut self.world, slot, memory: &mut self.steering.memories[slot] }
                .enter(state, state);
        }
    }

    pub(super) fn steer_all(&mut self, plan: &Plan) {
        let pending = self.steer_in_parallel(plan, false);
        self.take_turns(plan, pending, false);
    }

    pub(super) fn think(&mut self, plan: &Plan) {
        let pending = self.steer_in_parallel(plan, true);
        self.take_turns(plan, pending, true);
    }

    fn take_turns(&mut self, plan: &Plan, mut pending: PendingAgents, with_transitions: bool) {
        let mut turns = std::mem::take(&mut pending.turns);
        let found = &mut Found::default();
        let steerer = Steerer { plan, facilities: &self.facilities };
        turns.sort_unstable();
        for id in turns {
            let Some(slot) = self.world.agents.slot(id) else { continue };
            let memory = &mut self.steering.memories[slot];
            if with_transitions {
                Actor { plan: &plan.behavior, world: &mut self.world, slot, memory }.take_turn();
            }
            if let Some(goal) = better_goal(self.world.agent(slot)) {
                let layer = self.world.agent(slot).behavior_state().layer;
                Actor { plan: &plan.behavior, world: &mut self.world, slot, memory }
                    .replace_goal(Aim::Listed(goal), layer);
            }
            let mut intent = steerer.steer(&mut Steering { agent: self.world.agent(slot), memory, found });
            if wants_another_goal(self.world.agent(slot), intent, memory) {
                Actor { plan: &plan.behavior, world: &mut self.world, slot, memory }
                    .choose_another_goal(found, |steering| steerer.steer(steering));
                intent = steerer.steer(&mut Steering { agent: self.world.agent(slot), memory, found });
            }
            self.steering.intents[slot] = intent;
            pending.note(self.world.agent(slot), intent.hindrance);
        }
        self.warn(pending.hindered);
    }

    /// Steers everyone but those who must take a turn, and lists those.
    fn steer_in_parallel(&mut self, plan: &Plan, with_transitions: bool) -> PendingAgents {
        let steerer = Steerer { plan, facilities: &self.facilities };
        let chunks =
            self.steering.intents.par_chunks_mut(CHUNK).zip(self.steering.memories.par_chunks_mut(CHUNK)).enumerate();
        let steered = chunks.with_max_len(8).map(|(chunk, (intents, memories))| {
            steer_chunk(&self.world, steerer, chunk * CHUNK, intents, memories, with_transitions)
        });
        steered.reduce(PendingAgents::default, PendingAgents::join)
    }

    fn warn(&mut self, mut hindered: Vec<Hindered>) {
        hindered.sort_unstable();
        for alike in hindered.chunk_by(|a, b| a.state == b.state && a.hindrance == b.hindrance) {
            let Hindered { state, hindrance, id } = alike[0];
            let Some(agent) = self.world.find(id) else { continue };
            let warning = self.world.plan.machine.warning(agent, hindrance, alike.len() - 1);
            self.world.warned.insert((state.0, hindrance.cause()));
            self.world.warnings.push(warning);
        }
    }
}

/// Steers the agents in the slots from `first` on. What is the same for all of them is looked up once.
fn steer_chunk(
    world: &World,
    steerer: Steerer,
    first: usize,
    intents: &mut [Intent],
    memories: &mut [Memory],
    with_transitions: bool,
) -> PendingAgents {
    let states = &world.plan.machine.states[..];
    let behavior_states = &world.agents.behavior_states[first..];
    let has_routes = world.routing.is_some();
    let may_choose_again = has_routes || world.obstacles.any_door_is_shut;
    let is_plain = steerer.is_plain(world) && !may_choose_again;
    let mut pending = PendingAgents::default();
    let mut found = Found::default();
    for (index, (intent, behavior)) in intents.iter_mut().zip(behavior_states).enumerate() {
        prefetch_at::<_, 1>(behavior_states, index + AHEAD);
        let agent = world.agent(first + index);
        let state = &states[behavior.state.index()];
        if with_transitions && Machine::needs_turn(agent, state, &behavior.aim) {
            pending.turns.push(agent.id());
            continue;
        }
        if is_plain
            && let Some(direct) = &state.direct
            && state.modifiers.is_empty()
            && !matches!(behavior.aim, Aim::Denied(_))
        {
            direct.write(agent, intent);
            continue;
        }
        if has_routes && let Some([near, .., far]) = memories.get(index + 4..index + 10) {
            far.prefetch_list();
            near.prefetch_item();
        }
        world.agents.params.prefetch(first + index + AHEAD);
        let memory = &mut memories[index];
        steerer.steer_into(&mut Steering { agent, memory, found: &mut found }, state, behavior, intent);
        if intent.hindrance.is_none() && !may_choose_again {
            continue;
        }
        if wants_another_goal(agent, *intent, memory) || (has_routes && better_goal(agent).is_some()) {
            pending.turns.push(agent.id());
        } else {
            pending.note(agent, intent.hindrance);
        }
    }
    pending
}
