//! This module chooses among goals by the cost of the routes to them, and chooses again as things change.

use super::exit_choice::ExitWeights;
use super::selector::Pick;
use super::{Agent, InState};
use crate::agents::Hindrance;
use crate::routing::{Destination, Router, through_shut_doors};
use throng_core::sim::Clock;

/// With at most this many goals to choose from, each goal's search is kept for the next agent.
const FEW_GOALS: usize = 32;
/// An agent changes its goal only for one that costs less than this fraction.
const WORTH_CHANGING: f64 = 0.75;
/// An agent looks for goals within this many metres, once in this many seconds.
const AT_HAND: f64 = 2.5;
const GLANCE_PERIOD: f64 = 0.5;
/// Someone who is swayed by others thinks again once in this many seconds.
const HERDING_PERIOD: f64 = 1.0;

/// This rule picks the goal with the least route cost on the corridor map times `sign`.
pub(super) struct Routed {
    pub sign: f64,
    pub router: Router,
}

/// A candidate is a goal with the factor on its cost, and the least that the cost can then be.
struct Candidate {
    least: f64,
    factor: f64,
    goal: u32,
    to: Destination,
}

impl Pick for Routed {
    fn reconsider(&self, agent: Agent, own: u32, goals: &[u32]) -> Option<u32> {
        let clock = agent.world.clock;
        // Each agent has its own phase, or else all would change their minds together.
        let is_due = |period: f64| {
            self.router.period > 0.0
                && (clock.tick + 37 * u64::from(agent.id().0)).is_multiple_of(Clock::steps_in(period, clock.dt).max(1))
        };
        let has_news = self.sign > 0.0 && agent.has_news();
        if goals.len() < 2 || !(has_news || (self.router.period > 0.0 && !agent.is_premoving())) {
            return None;
        }
        let is_better = |router: Router, other: u32, factor: &dyn Fn(u32) -> f64| {
            let cost = |goal: u32| {
                let to = Destination::listed(agent.narrow(), goal, goals.len() <= FEW_GOALS);
                Some(factor(goal) * router.search(agent.narrow(), agent.radius(), to)?.cost)
            };
            other != own && cost(other).is_some_and(|other| cost(own).is_none_or(|own| other < WORTH_CHANGING * own))
        };
        let is_at_hand = |goal: u32| {
            let all = &agent.world.goals;
            all.layer(goal) == agent.layer() && all.shape(goal, clock.now()).distance(agent.position()) < AT_HAND
        };
        // Nobody walks past a goal that is at hand, whatever was expected of it from afar.
        if is_due(GLANCE_PERIOD)
            && let Some(&near) = goals
                .iter()
                .find(|&&goal| is_at_hand(goal) && is_better(Router { weight: 0.0, ..self.router }, goal, &|_| 1.0))
        {
            return Some(near);
        }
        let thinks = has_news || is_due(self.router.period) || (agent.habits().herding > 0.0 && is_due(HERDING_PERIOD));
        let best = thinks.then(|| self.pick(agent, goals).ok()).flatten().filter(|&best| best != own)?;
        let weights = ExitWeights::of(agent);
        is_better(self.router, best, &|goal| weights.factor(goal)).then_some(best)
    }

    fn pick(&self, agent: Agent, goals: &[u32]) -> Result<u32, Hindrance> {
        let weights = ExitWeights::of(agent);
        let candidate = |&goal: &u32| {
            let to = Destination::listed(agent.narrow(), goal, goals.len() <= FEW_GOALS);
            let factor = weights.factor(goal);
            Candidate { least: factor * to.shape.distance(agent.position()), factor, goal, to }
        };
        let mut ranked: Vec<Candidate> = goals.iter().map(candidate).collect();
        ranked.sort_by(|a, b| a.least.total_cmp(&b.least));
        let cheapest = |are_known: bool, cost_of: &dyn Fn(Destination) -> Option<f64>| {
            let mut best = (f64::INFINITY, None);
            for &Candidate { least, factor, goal, to } in
                ranked.iter().filter(|it| weights.is_known(it.goal) == are_known)
            {
                if self.sign > 0.0 && least >= best.0 {
                    break;
                }
                let cost = cost_of(to).map_or(f64::INFINITY, |cost| self.sign * factor * cost);
                best = if cost < best.0 { (cost, Some(goal)) } else { best };
            }
            best.1
        };
        // Someone who can reach no exit that they know finds another. A goal behind a shut door is the last choice.
        let for_body = |radius: f64| {
            let open = |to| Some(self.router.search(agent.narrow(), radius, to)?.cost);
            let barred = |to| Some(through_shut_doors(agent.narrow(), radius, to)?.0.cost);
            cheapest(true, &open)
                .or_else(|| cheapest(false, &open))
                .or_else(|| cheapest(true, &barred))
                .or_else(|| cheapest(false, &barred))
        };
        for_body(agent.radius()).or_else(|| for_body(agent.sideways_radius()?)).ok_or(Hindrance::NoRoute)
    }
}
