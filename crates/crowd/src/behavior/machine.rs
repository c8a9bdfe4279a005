//! This module runs the state machine: it enters and leaves states, and asks them for a preferred velocity.

use super::component::Direct;
use super::event::Events;
use super::{Action, Actor, Agent, Condition, GoalSelector, InState, Steering, Target, VelComponent, VelModifier};
use crate::agents::{Aim, BehaviorState, Hindrance, Intent, Key, StateId};
use glam::Vec2;
use std::sync::Arc;
use throng_core::frame::Link;
use throng_core::input::{Diagnostic, NodeId, Severity, Source, Span, choices};
use throng_core::sim::Clock;

/// An agent waits this many seconds before it retries a goal or a route that it was denied.
pub(super) const RETRY_PERIOD: f64 = 1.0;

pub(crate) struct Machine {
    pub states: Vec<State>,
    pub modifiers: Vec<Box<dyn VelModifier>>,
    pub events: Events,
    /// This is true if any action teleports agents.
    pub teleports: bool,
    /// Each agent records the circumstances of its last search for another goal under this key.
    pub(super) goal_search_key: Key,
    /// Warnings during a run point into this source file.
    pub source: Arc<Source>,
}

pub(crate) struct State {
    pub name: String,
    pub is_final: bool,
    pub removes: bool,
    pub goal_choice: GoalChoice,
    pub components: Vec<Blended>,
    /// If there is only one component, and it needs no map, this is a copy of it.
    pub direct: Option<Direct>,
    pub speed_policy: SpeedPolicy,
    pub actions: Vec<Box<dyn Action>>,
    pub modifiers: Vec<Box<dyn VelModifier>>,
    pub transitions: Vec<Arc<Transition>>,
    pub(super) node: NodeId,
    pub(super) span: Span,
}

pub(crate) struct GoalChoice {
    pub selector: Box<dyn GoalSelector>,
    /// If this is false, the file gives no selector, and agents aim where they stand.
    pub has_selector: bool,
    /// Each agent keeps a persistent goal under this key.
    pub persistent: Option<Key>,
    /// The world keeps a choice that serves all agents under this key.
    pub together: Option<Key>,
}

pub(crate) struct Blended {
    pub name: &'static str,
    pub component: Box<dyn VelComponent>,
    /// The shares of a state's components add up to 1.
    pub share: f32,
}

choices! {
    pub(crate) enum SpeedPolicy {
        Min = "min",
        Mean = "mean",
        Max = "max",
    }
}

pub(crate) struct Transition {
    pub condition: Box<dyn Condition>,
    pub target: Box<dyn Target>,
}

impl State {
    /// Returns whether the state has transitions, and each depends only on where the agent is.
    pub fn is_left_by_walking(&self) -> bool {
        !self.transitions.is_empty() && self.transitions.iter().all(|transition| transition.condition.is_about_place())
    }

    #[inline]
    pub fn firing(&self, agent: Agent) -> Option<&Arc<Transition>> {
        self.transitions.iter().find(|transition| transition.condition.holds(agent))
    }

    /// Writes the preferred velocity that the state's components give.
    #[inline(always)]
    pub fn steer_into(&self, steering: &mut Steering, intent: &mut Intent) {
        if let Some(direct) = &self.direct {
            return direct.write(steering.agent, intent);
        }
        match &self.components[..] {
            [] => *intent = Intent::default(),
            [only] => only.component.steer_into(steering, intent),
            _ => *intent = self.blend(steering),
        }
    }

    fn blend(&self, steering: &mut Steering) -> Intent {
        let mut heading = Vec2::ZERO;
        let mut speeds = [f32::INFINITY, 0.0, 0.0];
        let mut hindrance = None;
        for Blended { component, share, .. } in &self.components {
            let intent = component.steer(steering);
            heading += intent.direction * if intent.speed > 0.0 { *share } else { 0.0 };
            speeds = [speeds[0].min(intent.speed), speeds[1] + share * intent.speed, speeds[2].max(intent.speed)];
            hindrance = hindrance.or(intent.hindrance);
        }
        let heading = if heading.length() > 1e-6 { heading } else { Vec2::ZERO };
        Intent { hindrance, ..Intent::along(heading.as_dvec2(), speeds[self.speed_policy as usize]) }
    }
}

impl Machine {
    /// Lets go of the rest of the file, which may list millions of agents. Warnings during a run point only at states.
    pub fn keep_only_lines_of_states(&mut self) {
        self.source = Arc::new(self.source.lines_around(self.states.iter().map(|state| state.span)));
    }

    /// Returns whether an agent in this state has anything to do that changes the world.
    #[inline(always)]
    pub fn needs_turn(agent: Agent, state: &State, aim: &Aim) -> bool {
        let clock = &agent.world.clock;
        let retries = |hindrance| match hindrance {
            Hindrance::GoalFull => agent.world.occupancy.freed_at.is_some_and(|freed| freed + 1 >= clock.tick),
            _ => (clock.tick + u64::from(agent.id().0)).is_multiple_of(Clock::steps_in(RETRY_PERIOD, clock.dt).max(1)),
        };
        state.firing(agent).is_some() || matches!(*aim, Aim::Denied(hindrance) if retries(hindrance))
    }

    /// Applies the modifiers of the agent's state, of the whole behaviour and of its profile, in that order.
    #[inline]
    pub fn modify(&self, steering: &mut Steering, mut intent: Intent) -> Intent {
        let agent = steering.agent;
        for modifier in agent.state().modifiers.iter().chain(&self.modifiers) {
            intent = modifier.adapt(steering, intent);
        }
        for modifier in &agent.world.plan.profile_modifiers[agent.params().profile as usize] {
            intent = modifier.adapt(steering, intent);
        }
        intent
    }

    pub fn links(&self) -> Vec<Link> {
        let from_state = |(state, from): (&State, u32)| -> Vec<Link> {
            state
                .transitions
                .iter()
                .flat_map(|transition| transition.target.options(None))
                .map(|to| Link { from, to: to.0 })
                .collect()
        };
        let mut links: Vec<Link> = self.states.iter().zip(0..).flat_map(from_state).collect();
        links.sort_unstable();
        links.dedup();
        links
    }

    pub fn warning(&self, agent: Agent, hindrance: Hindrance, others: usize) -> Diagnostic {
        let state = agent.state();
        let at = agent.position();
        let goal = agent
            .behavior_state()
            .aim
            .goal()
            .map_or(String::new(), |it| format!(" (goal {})", agent.world.goals.name(it)));
        let message = format!(
            "agent {} waits at ({:.2}, {:.2}) in state {:?}: {}{goal}",
            agent.id(),
            at.x,
            at.y,
            state.name,
            hindrance.cause()
        );
        let mut warning = Diagnostic::new(Severity::Warning, message).at(self.source.at(state.span));
        warning.hint(hindrance.hint()).also(others);
        warning
    }
}

impl Actor<'_> {
    /// Follows transitions until one leads to a state that was already tested, or none holds.
    pub fn take_turn(&mut self) {
        let first = self.agent().behavior_state().state;
        let mut tested = Vec::new();
        if matches!(self.agent().behavior_state().aim, Aim::Denied(_)) {
            self.choose_goal();
        }
        while !tested.contains(&self.agent().behavior_state().state) {
            let agent = self.agent();
            let Some(next) = agent.state().firing(agent).map(|transition| transition.target.next(agent)) else { break };
            tested.push(agent.behavior_state().state);
            self.leave();
            self.enter(next, first);
        }
    }

    pub fn change_state(&mut self, next: StateId) {
        let previous = self.agent().behavior_state().state;
        self.leave();
        self.enter(next, previous);
    }

    pub fn enter(&mut self, state: StateId, previous: StateId) {
        let entered_at = self.world.clock.tick;
        let aim = Aim::Spot(self.agent().position());
        let layer = self.agent().layer();
        let behavior_state = self.behavior_state_mut();
        *behavior_state =
            BehaviorState { state, previous, entries: behavior_state.entries.wrapping_add(1), entered_at, aim, layer };
        self.world.populations[state.index()] += 1;
        if self.agent().state().is_final {
            let finish = (self.agent().id(), self.agent().spot());
            self.world.finishes.push(finish);
        }
        self.plan.machine.states[state.index()].actions.iter().for_each(|action| action.enter(self));
        if self.agent().state().removes {
            let id = self.agent().id();
            self.world.leaving.push(id);
        } else {
            self.choose_goal();
        }
    }

    pub fn leave(&mut self) {
        let BehaviorState { state: index, aim, .. } = *self.agent().behavior_state();
        let state = &self.plan.machine.states[index.index()];
        if let (Some(goal), None) = (aim.goal(), state.goal_choice.persistent) {
            self.world.release_goal(goal);
        }
        state.actions.iter().rev().for_each(|action| action.leave(self));
        self.memory.end_visit();
        self.world.populations[index.index()] -= 1;
    }
}
