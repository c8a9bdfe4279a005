//! This facility gives turns at the openings of doors and gates, and at the ends of stair flights.
//!
//! It tells those who approach when their turn is, and puts back whoever slips through before it, so that a flow limit
//! holds under every model.

mod passes;
mod turns;

use super::{Facility, Outlook, StuckCause, WaitReason};
use crate::agents::Intent;
use crate::behavior::{Agent, World};
use crate::explanation::Explanation;
use crate::nav::{CongestionCost, CorridorMap, FREE_SPEED, Leg};
use crate::routing::RouteCost;
use crate::site::{Hold, Mobility, Opening, Site};
use passes::{Candidate, Pass};
use std::sync::Arc;
use throng_core::frame::AgentId;
use throng_core::geom::Segment;
use throng_core::sim::Clock;
use turns::{Ticket, Turn};

/// A route through a one-way door in the wrong direction costs this many metres more, so that any other is better.
const WRONG_WAY: f32 = 1e5;

#[derive(Clone, Default)]
struct OpeningState {
    /// The flow limit lets the next person through from this second on.
    free_at: f64,
    /// This holds the id of the agent being served, and the second at which its service ends.
    serving: Option<(AgentId, f64)>,
    /// The opening last let someone through, or had nobody waiting, at this second.
    active_at: f64,
    /// These agents have passed, and are still in the doorway.
    passes: Vec<Pass>,
}

impl OpeningState {
    /// Returns the second of the next turn. It may lie in the past, so that neither someone who is a little late nor a
    /// long tick costs any capacity.
    fn next_turn(&self, opening: &Opening, clock: Clock) -> f64 {
        self.free_at.max(clock.now() - opening.headway.max(clock.dt))
    }
}

#[derive(Clone)]
pub(super) struct Openings {
    /// There is one state for each opening of the site.
    states: Vec<OpeningState>,
    /// For each door, this counts those who have passed since it last opened.
    passed_since_opening: Vec<u32>,
    /// The tickets are in order of id. One agent has several where openings follow closely.
    tickets: Vec<Ticket>,
    /// These agents could cross an opening during the move that is under way.
    candidates: Vec<Candidate>,
}

impl Openings {
    pub fn new(site: &Site) -> Self {
        Self {
            states: vec![OpeningState::default(); site.openings.len()],
            passed_since_opening: vec![0; site.doors.len()],
            tickets: Vec::new(),
            candidates: Vec::new(),
        }
    }

    fn tickets_of(&self, id: AgentId) -> impl Iterator<Item = &Ticket> {
        self.tickets[self.tickets.partition_point(|it| it.id < id)..].iter().take_while(move |it| it.id == id)
    }

    /// Says whether an agent is at a door that is shut, with no time set for opening it.
    fn bars(&self, id: AgentId) -> bool {
        self.tickets_of(id).any(|ticket| matches!(ticket.turn, Turn::Barred))
    }
}

impl Facility for Openings {
    fn before_thinking(&mut self, world: &mut World, intents: &[Intent], _: &[crate::agents::Memory]) {
        for (door, passed) in world.site.doors.iter().zip(&mut self.passed_since_opening) {
            if world.obstacles.is_present(door.leaves) {
                *passed = 0;
            }
        }
        self.give_turns(world, intents);
    }

    fn list_holds(&self, holds: &mut Vec<Hold>) {
        holds.extend(self.tickets.iter().map(|&Ticket { id, span, turn, .. }| {
            let turn_at = if let Turn::At(time) = turn { Some(time) } else { None };
            Hold { id, span, turn_at }
        }));
    }

    fn steers(&self) -> bool {
        true
    }

    fn steer(&self, agent: Agent, intent: Intent) -> Intent {
        let tickets = self.tickets_of(agent.id()).filter(|it| turns::approaches(agent, intent.direction, it.span));
        Intent { speed: tickets.map(|ticket| ticket.speed_limit(agent) as f32).fold(intent.speed, f32::min), ..intent }
    }

    fn before_moving(&mut self, world: &World) {
        self.candidates = passes::crossing_candidates(world);
    }

    fn after_moving(&mut self, world: &mut World, intents: &[Intent]) {
        let candidates = std::mem::take(&mut self.candidates);
        self.check_passes(world, &candidates, intents);
    }

    fn route_cost(&self) -> Option<RouteCost> {
        Some(Arc::new(leg_costs))
    }

    fn wait_reason(&self, agent: Agent, intent: Intent, _: bool) -> Option<WaitReason> {
        let waits = intent.speed < 0.25 * agent.params().pref_speed && self.will_admit(agent.id());
        waits.then_some(WaitReason::TurnAtOpening)
    }

    fn will_admit(&self, id: AgentId) -> bool {
        self.tickets_of(id).any(|ticket| ticket.is_on_time) && !self.bars(id)
    }

    fn outlook(&self, agent: Agent) -> Option<Outlook> {
        let has_stopped = agent.motion().velocity.length() < 0.2;
        self.bars(agent.id()).then_some(if has_stopped {
            Outlook::Stuck(StuckCause::ClosedDoor)
        } else {
            Outlook::Undecided
        })
    }

    fn obstruction(&self, agent: Agent, intent: Intent, _: &crate::agents::Memory) -> Option<StuckCause> {
        let way = super::way_ahead(agent, intent);
        let bars = |opening: &Opening| opening.crossing(agent.layer(), way).is_some_and(|it| opening.forbids(it));
        agent.site().openings.iter().any(bars).then_some(StuckCause::OneWayDoor)
    }

    fn explain(&self, agent: Agent, out: &mut Explanation) {
        let left = |time: f64| (time - agent.world.clock.now()).max(0.0);
        let tickets = self.tickets_of(agent.id());
        let Some(ticket) = tickets.min_by(|a, b| a.speed_limit(agent).total_cmp(&b.speed_limit(agent))) else { return };
        let text = match ticket.turn {
            Turn::At(time) => format!("its turn is in {:.1} s", left(time)),
            Turn::ServedUntil(time) => format!("being served, {:.1} s left", left(time)),
            Turn::Unknown(_) | Turn::Barred => "waiting".into(),
        };
        out.note("At a door or stair", text, "One that is shut, serves one at a time or limits the flow");
    }
}

/// Gives each leg that ends at a limited opening the wait for one person, and bars those that go the wrong way through
/// a one-way door.
fn leg_costs(map: &CorridorMap, site: &Site, _: Mobility) -> Vec<(Leg, CongestionCost)> {
    let mut costs = Vec::new();
    for opening in &site.openings {
        let span = opening.span;
        let mut near: Vec<u32> =
            opening.layers().flat_map(|layer| map.cells_near(span.bounds().grown(1.0), layer)).collect();
        near.sort_unstable();
        for (number, end) in near.into_iter().flat_map(|number| [(number, 0), (number, 1)]) {
            let stretch = map.stretch(number);
            let leg = Leg::towards(number, end);
            let is_bottleneck =
                span.distance(stretch.ends[end]) < 1.0 && stretch.clearances[end] < 0.55 * span.length();
            if opening.period() > 0.0 && is_bottleneck {
                let wait = FREE_SPEED * opening.period() as f32;
                costs.push((leg, CongestionCost { wait, ..CongestionCost::default() }));
            }
            let crossing = opening.crossing(stretch.layer, Segment::new(stretch.ends[1 - end], stretch.ends[end]));
            if crossing.is_some_and(|leftwards| opening.forbids(leftwards)) {
                costs.push((leg, CongestionCost { fixed: WRONG_WAY, ..CongestionCost::default() }));
            }
        }
    }
    costs
}

fn is_shut(world: &World, opening: &Opening) -> bool {
    opening.door.is_some_and(|door| world.obstacles.is_present(world.site.doors[door].leaves))
}

/// Returns the agents within `range` that could pass an opening, each with its distance, the nearest first.
fn near<'a>(world: &'a World, opening: &Opening, range: f64) -> Vec<(f64, Agent<'a>)> {
    let agents = opening.layers().flat_map(|layer| world.agents_on(layer, opening.span.bounds().grown(range)));
    let mut near: Vec<_> =
        agents.map(|agent| (opening.span.distance(agent.position()), agent)).filter(|it| it.0 <= range).collect();
    near.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.id().cmp(&b.1.id())));
    near.dedup_by_key(|it| it.1.slot);
    near
}
