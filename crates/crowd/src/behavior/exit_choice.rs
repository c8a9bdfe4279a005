//! This module weighs exits by what a person knows of them: familiarity, signs, and where others go.

use super::Agent;
use crate::nav::MarkId;
use crate::site::{Goals, Site};
use throng_core::geom::Bounds;

/// The way to the exit that someone came in by, or has seen a sign to, counts for this share of its time.
const FAVOURED: f64 = 0.5;
/// People heed the others whom they see within this many metres.
const HERD_RANGE: f64 = 10.0;
/// At a herding of 1, the way to an exit that all others take counts for this much less.
const FULL_SWAY: f64 = 0.9;
/// A goal stands for an exit if its middle is within this many metres of the exit's line.
const AT_EXIT: f64 = 1.0;

/// Returns, for each goal, the index of the exit that it stands for. The list is empty if nobody weighs exits.
pub(crate) fn exits_of_goals(site: &Site, goals: &Goals) -> Vec<Option<u32>> {
    let weighs = site.habits.iter().any(|it| it.known_exits.is_some() || it.entrance.is_some() || it.herding > 0.0);
    let exit_of = |goal: u32| {
        let own_layer = site.exits().filter(|door| door.layer == goals.layer(goal));
        let rated = own_layer.map(|door| (door.line.distance(goals.shape(goal, 0.0).centroid()), door));
        rated.filter(|it| it.0 < AT_EXIT).min_by(|a, b| a.0.total_cmp(&b.0))?.1.exit.map(|exit| exit.index)
    };
    if weighs || !site.signs.is_empty() { goals.indices().map(exit_of).collect() } else { Vec::new() }
}

pub(super) struct ExitWeights<'a> {
    agent: Agent<'a>,
    /// These are the exits of the others in sight, one for each who is on the way to any.
    taken: Vec<u32>,
}

fn exit_of(agent: Agent, goal: u32) -> Option<u32> {
    *agent.world.plan.exits_of_goals.get(goal as usize)?
}

impl<'a> ExitWeights<'a> {
    pub fn of(agent: Agent<'a>) -> Self {
        let mut taken = Vec::new();
        if agent.habits().herding > 0.0 {
            let others = agent.world.agents_on(agent.layer(), Bounds::at(agent.position()).grown(HERD_RANGE));
            let is_heeded = |other: &Agent| {
                other.choice_key() != agent.choice_key()
                    && other.motion().velocity.length() > 0.1
                    && agent.sees(other.position(), HERD_RANGE)
            };
            taken.extend(
                others.filter(is_heeded).filter_map(|other| exit_of(agent, other.behavior_state().aim.goal()?)),
            );
        }
        Self { agent, taken }
    }

    /// Says whether the agent knows of a goal. Only exits can be unknown.
    pub fn is_known(&self, goal: u32) -> bool {
        let habits = self.agent.habits();
        let has_learnt = |mark| self.agent.world.knowledge.knows(self.agent.id(), mark);
        exit_of(self.agent, goal).is_none_or(|exit| {
            habits.known_exits.as_ref().is_none_or(|known| known.contains(&exit))
                || habits.entrance == Some(exit)
                || self.taken.contains(&exit)
                || has_learnt(MarkId::Exit(exit))
                || has_learnt(MarkId::SignTo(exit))
        })
    }

    /// Returns the factor on the cost of the route to a goal.
    pub fn factor(&self, goal: u32) -> f64 {
        let Some(exit) = exit_of(self.agent, goal) else { return 1.0 };
        let habits = self.agent.habits();
        let is_favoured =
            habits.entrance == Some(exit) || self.agent.world.knowledge.knows(self.agent.id(), MarkId::SignTo(exit));
        let share = self.taken.iter().filter(|&&other| other == exit).count() as f64 / self.taken.len().max(1) as f64;
        (if is_favoured { FAVOURED } else { 1.0 }) * (1.0 - FULL_SWAY * habits.herding * share)
    }
}
