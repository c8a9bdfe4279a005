//! Searches one car's states in time with A*.

use super::estimate::{LaneCostBound, SpeedCostBound};
use super::road::State;
use super::trip::Trip;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Each search has a reward for every step of progress, and a limit of expansions. The first finds the cheapest path.
/// The later ones give up at most their reward for each step, and so need not look at every way to fall behind.
pub(crate) const SEARCHES: [(f64, usize); 4] = [(0.0, 4000), (0.15, 6000), (0.6, 15_000), (3.0, 60_000)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Failure {
    OutOfReach,
    EntryTaken,
    ExitTaken,
    Blocked,
    GaveUp,
}

struct Node {
    state: State,
    parent: usize,
    /// `before` is the cost up to the parent.
    /// The last step is checked only when the node leaves the open list, which most nodes never do.
    before: f64,
    cost: Option<f64>,
}

/// The open list takes the cheapest node first. Among equals it takes the furthest in time, and then the first found.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    cost: Reverse<i64>,
    step: u32,
    node: Reverse<usize>,
}

impl Trip<'_> {
    /// Returns the states of the path that is found, and its cost.
    pub fn solve(&self, searches: &[(f64, usize)]) -> Result<(Vec<State>, f64), Failure> {
        if (0..=self.goal.step as usize).any(|step| self.width(step) == 0) {
            return Err(Failure::OutOfReach);
        }
        let speed_bound = SpeedCostBound::of(self);
        let is_taken = |state: State| {
            self.gap(state.step as usize * super::road::TICKS, state.place.into(), state.lane.into()) <= 0.0
        };
        if speed_bound.from(self, 0, 0, self.start.speed).is_infinite() {
            return Err(Failure::OutOfReach);
        } else if is_taken(self.start) {
            return Err(Failure::EntryTaken);
        } else if is_taken(self.goal) {
            return Err(Failure::ExitTaken);
        }
        let lane_bound = LaneCostBound::of(self);
        let mut outcomes =
            searches.iter().map(|&(reward, limit)| self.search(&speed_bound, &lane_bound, reward, limit));
        outcomes.find(|outcome| !matches!(outcome, Err(Failure::GaveUp))).unwrap_or(Err(Failure::GaveUp))
    }

    fn search(
        &self,
        speed_bound: &SpeedCostBound,
        lane_bound: &LaneCostBound,
        reward: f64,
        limit: usize,
    ) -> Result<(Vec<State>, f64), Failure> {
        let rank = |total: f64, state: State, node: usize| {
            let cost = ((total - reward * f64::from(state.step)) * 1e4) as i64;
            Priority { cost: Reverse(cost), step: state.step, node: Reverse(node) }
        };
        let mut nodes = vec![Node { state: self.start, parent: 0, before: 0.0, cost: Some(0.0) }];
        let mut open = BinaryHeap::from([rank(0.0, self.start, 0)]);
        let mut expanded = FxHashMap::<State, f64>::default();
        while let Some(Priority { node: Reverse(index), .. }) = open.pop() {
            let Node { state, parent, before, cost } = nodes[index];
            if expanded.get(&state).is_some_and(|&known| reward > 0.0 || known <= cost.unwrap_or(before) + 1e-9) {
                continue;
            }
            let Some(cost) = cost else {
                let cost = before + self.cost(nodes[parent].state, state);
                nodes[index].cost = Some(cost);
                let rest = speed_bound.from(self, state.step, state.place, state.speed) + lane_bound.from(self, state);
                if cost.is_finite() {
                    open.push(rank(cost + rest, state, index));
                }
                continue;
            };
            if state == self.goal {
                let chain = std::iter::successors(Some(index), |&index| (index > 0).then(|| nodes[index].parent));
                return Ok((
                    chain.map(|index| nodes[index].state).collect::<Vec<_>>().into_iter().rev().collect(),
                    cost,
                ));
            } else if expanded.len() >= limit {
                return Err(Failure::GaveUp);
            }
            expanded.insert(state, cost);
            let speeds = [0, -1, 1].map(|change| state.speed + change).into_iter();
            for speed in speeds.filter(|speed| state.step < self.goal.step && (0..=self.top_speed).contains(speed)) {
                let step = state.step + 1;
                let place = state.place + state.speed + speed;
                let driven = Self::speed_cost(speed - state.speed)
                    + self.deviation_cost(step, place)
                    + speed_bound.from(self, step, place, speed);
                if driven.is_finite() {
                    self.road.moves(state, speed, self.goal.place, |next| {
                        let change = if state.starts_change(next) { super::trip::LANE_CHANGE } else { 0.0 };
                        let total = cost + driven + change + lane_bound.from(self, next);
                        if total.is_finite() {
                            open.push(rank(total, next, nodes.len()));
                            nodes.push(Node { state: next, parent: index, before: cost, cost: None });
                        }
                    });
                }
            }
        }
        Err(Failure::Blocked)
    }
}
