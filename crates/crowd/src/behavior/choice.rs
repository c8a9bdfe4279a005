//! This module gives an agent its goal, and another of the same set when the way to that is cut off.

use super::machine::GoalChoice;
use super::selector::FromSet;
use super::{Actor, Agent, InState, Steering};
use crate::agents::{Aim, BehaviorState, Hindrance, Intent, Memory};
use crate::nav::WallKind;
use throng_core::geom::Segment;
use throng_core::input::{Diagnostic, Severity};
use throng_core::sim::Clock;
use throng_core::spatial::Found;

/// When an agent is cut off from its goal, it tries at most this many of the nearest other goals.
const MOST_TRIED: usize = 64;
/// An agent that follows no route notices a shut door from this many metres away.
const LOOK_AHEAD: f32 = 10.0;

/// An agent's search for another goal depends on these: the count of changes to the walls, the second in which a full
/// goal last came free, and the tick in which the agent last learnt anything.
#[derive(Clone, Copy, PartialEq)]
struct Circumstances(u64, Option<u64>, Option<u64>);

impl Circumstances {
    fn around(agent: Agent) -> Self {
        let ticks_a_second = Clock::steps_in(1.0, agent.world.clock.dt).max(1);
        let freed_at = agent.world.occupancy.freed_at.map(|tick| tick / ticks_a_second);
        Self(agent.world.obstacles.changes, freed_at, agent.world.knowledge.last_news(agent.id()))
    }
}

fn chooser<'a>(agent: Agent<'a>) -> Option<&'a FromSet> {
    let own = &agent.state().goal_choice.selector;
    own.shares().map_or(own, |state| &agent.world.plan.machine.states[state.index()].goal_choice.selector).chooser()
}

/// Returns whether the agent has no route to its goal, or only one through a shut door.
#[inline]
fn is_cut_off(agent: Agent, intent: Intent, memory: &Memory) -> bool {
    let meets_shut_door = || match agent.world.routing.as_ref().and_then(|routing| routing.trip(memory)) {
        Some(trip) => trip.is_barred && !trip.may_have_opened(agent.narrow()),
        None => {
            let ahead = intent.direction * intent.distance.min(LOOK_AHEAD);
            let way = Segment::new(agent.position(), agent.position() + ahead.as_dvec2());
            intent.distance.is_finite()
                && agent.meets_wall(way, 0.0, |wall| wall.kind == WallKind::Door && wall.cuts(way))
        }
    };
    intent.hindrance == Some(Hindrance::NoRoute) || (agent.world.obstacles.any_door_is_shut && meets_shut_door())
}

/// Returns whether the agent is cut off from its goal, and has not yet looked for another in the present circumstances.
#[inline]
pub(crate) fn wants_another_goal(agent: Agent, intent: Intent, memory: &Memory) -> bool {
    is_cut_off(agent, intent, memory)
        && agent.behavior_state().aim.goal().is_some()
        && chooser(agent).is_some()
        && memory.get(agent.world.plan.machine.goal_search_key) != Some(&Circumstances::around(agent))
}

/// Returns the member of the agent's party whose goal the others in its state take: the widest, and of those the first.
pub(crate) fn leader_of(agent: Agent) -> Agent {
    let members = agent.world.parties.members_with(agent.id()).iter().filter_map(|&id| agent.world.find(id));
    let leads = |other: &Agent| {
        other.behavior_state().state == agent.behavior_state().state && !agent.world.incapacitated.contains(&other.id())
    };
    members.filter(leads).min_by_key(|other| std::cmp::Reverse(other.params().radius.to_bits())).unwrap_or(agent)
}

/// Returns another goal of the agent's set, if its party has taken that or its selector now finds it clearly better.
#[inline]
pub(crate) fn better_goal(agent: Agent) -> Option<u32> {
    let own = agent.behavior_state().aim.goal()?;
    let chooser = chooser(agent)?;
    if !agent.world.parties.is_empty() && leader_of(agent).slot != agent.slot {
        return leader_of(agent)
            .behavior_state()
            .aim
            .goal()
            .filter(|&goal| goal != own && agent.world.occupancy.has_room(goal));
    }
    chooser.rule.reconsider(agent, own, agent.world.occupancy.available(chooser.set))
}

/// Returns the goals among which the agent's selector chooses, or else its own goal.
pub(crate) fn goals_to_choose_from(agent: Agent) -> Vec<u32> {
    let set = chooser(agent).map(|chooser| agent.world.occupancy.available(chooser.set).to_vec());
    set.unwrap_or_else(|| agent.behavior_state().aim.goal().into_iter().collect())
}

impl Actor<'_> {
    /// Releases the persistent goals that the agent would have kept for the whole run.
    pub fn release_kept_goals(&mut self) {
        for key in self.plan.machine.states.iter().filter_map(|state| state.goal_choice.persistent) {
            if let Some(&Aim::Listed(goal)) = self.memory.get(key) {
                self.world.release_goal(goal);
            }
            self.memory.forget(key);
        }
    }

    pub(super) fn choose_goal(&mut self) {
        let GoalChoice { selector, persistent, together, .. } =
            &self.plan.machine.states[self.agent().behavior_state().state.index()].goal_choice;
        if let Some(&kept) = persistent.and_then(|key| self.memory.get(key)) {
            self.behavior_state_mut().aim = kept;
            return;
        }
        let aim = match together.and_then(|key| self.world.memory.get(key)) {
            Some(&Aim::Listed(goal)) if !self.world.occupancy.has_room(goal) => Aim::Denied(Hindrance::GoalFull),
            Some(&chosen) => chosen,
            None => selector.select(self.agent()),
        };
        self.behavior_state_mut().aim = aim;
        match aim {
            Aim::Denied(_) => return,
            Aim::Listed(goal) => self.world.take_goal(goal),
            Aim::Spot(_) | Aim::Placed { .. } => {}
        }
        if let Some(key) = *persistent {
            self.memory.set(key, aim);
        }
        if let Some(key) = *together {
            self.world.memory.set(key, aim);
        }
    }

    /// Gives the agent another goal for the rest of its visit to this state.
    /// `layer` is that of a goal that is only a point.
    pub fn replace_goal(&mut self, aim: Aim, layer: u8) {
        let plan = self.plan;
        let own = *self.agent().behavior_state();
        let state = &plan.machine.states[own.state.index()];
        if let Some(old) = own.aim.goal() {
            self.world.release_goal(old);
        }
        if let Some(new) = aim.goal() {
            self.world.take_goal(new);
        }
        if let Some(key) = state.goal_choice.persistent {
            self.memory.set(key, aim);
        }
        state.components.iter().for_each(|it| it.component.forget_path(self.memory));
        *self.behavior_state_mut() = BehaviorState { aim, layer, ..own };
    }

    /// Takes the goal that the agent's selector picks from those to which `steer` finds an open route. If there is
    /// none, the agent keeps its own.
    pub fn choose_another_goal(&mut self, found: &mut Found, steer: impl Fn(&mut Steering) -> Intent) {
        let plan = self.plan;
        let agent = self.agent();
        let kept = agent.behavior_state().aim;
        let Some(old) = kept.goal() else { return };
        let Some(set) = chooser(agent).map(|chooser| chooser.set) else { return };
        let mut goals = agent.world.occupancy.available(set).to_vec();
        goals.retain(|&goal| goal != old);
        if goals.len() > MOST_TRIED {
            goals.sort_by_cached_key(|&goal| agent.world.goals.shape(goal, 0.0).distance(agent.position()).to_bits());
            goals.truncate(MOST_TRIED);
        }
        let circumstances = Circumstances::around(agent);
        self.memory.set(plan.machine.goal_search_key, circumstances);

        // Only the state's own components can judge a route, so each goal is tried on a copy of the memory.
        let mut fresh = self.memory.clone();
        self.agent().state().components.iter().for_each(|it| it.component.forget_path(&mut fresh));
        goals.retain(|&goal| {
            self.behavior_state_mut().aim = Aim::Listed(goal);
            let mut memory = fresh.clone();
            let intent = steer(&mut Steering { agent: self.agent(), memory: &mut memory, found });
            intent.hindrance.is_none() && !is_cut_off(self.agent(), intent, &memory)
        });
        self.behavior_state_mut().aim = kept;
        let chooser = chooser(self.agent()).filter(|_| !goals.is_empty());
        let Some(new) = chooser.and_then(|chooser| chooser.rule.pick(self.agent(), &goals).ok()) else { return };

        self.warn_of_unreachable(old);
        self.world.release_goal(old);
        self.world.take_goal(new);
        self.behavior_state_mut().aim = Aim::Listed(new);
        if let Some(key) = self.agent().state().goal_choice.persistent {
            fresh.set(key, Aim::Listed(new));
        }
        *self.memory = fresh;
    }

    /// Warns of an unreachable goal if no door is shut and no wall has been added, since the drawing is
    /// then likely wrong.
    fn warn_of_unreachable(&mut self, goal: u32) {
        let is_restricted =
            !self.agent().mobility().barred(&self.world.site).is_empty() || !self.world.site.lifts.is_empty();
        if is_restricted
            || !self.world.obstacles.placed.is_empty()
            || !self.world.warned.insert((goal, "unreachable goal"))
        {
            return;
        }
        let agent = self.agent();
        let message = format!(
            "agent {} at ({:.2}, {:.2}) cannot reach goal {}, and has chosen another",
            agent.id(),
            agent.position().x,
            agent.position().y,
            self.world.goals.name(goal)
        );
        let mut warning =
            Diagnostic::new(Severity::Warning, message).at(self.plan.machine.source.at(agent.state().span));
        warning.hint(Hindrance::NoRoute.hint());
        self.world.warnings.push(warning);
    }
}
