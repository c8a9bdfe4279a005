//! This module gives turns to those who approach an opening, and slows them so that they arrive no sooner.

use super::{OpeningState, Openings};
use crate::agents::Intent;
use crate::behavior::{Agent, World};
use crate::site::Opening;
use glam::Vec2;
use throng_core::frame::AgentId;
use throng_core::geom::Segment;
use throng_core::sim::Clock;

/// People wait for their turn from this many metres before an opening.
const APPROACH: f64 = 2.0;
/// People are served when no more than this many metres lie between body and opening.
const AT_HAND: f64 = 0.3;
/// Others hold back for this many seconds for an agent that has been served. After that, anyone may pass in its place.
const PRECEDENCE: f64 = 1.5;
/// An opening is jammed once the next person is this many seconds late.
const OVERDUE: f64 = 10.0;

#[derive(Clone, Copy)]
pub(super) enum Turn {
    /// The agent is to reach the line at this second.
    At(f64),
    ServedUntil(f64),
    /// The time of the turn is unknown, and the agent keeps this many metres from the line.
    Unknown(f64),
    /// The door is shut, with no time set for opening it.
    Barred,
}

#[derive(Clone, Copy)]
pub(super) struct Ticket {
    pub id: AgentId,
    pub span: Segment,
    pub turn: Turn,
    /// This is true if the opening is shut, or is not jammed.
    pub is_on_time: bool,
}

pub(super) fn approaches(agent: Agent, direction: Vec2, span: Segment) -> bool {
    let position = agent.position();
    let direction = direction.as_dvec2();
    // This is the sine of the direction's angle to the line, which is small for an agent that walks past the door.
    let towards = -span.side(position).signum() * span.vector().perp_dot(direction) / span.length();
    let sight = Segment::new(position, position + direction * (APPROACH + agent.radius()));
    (sight.crosses(span) || (towards > 0.25 && span.distance(position) < agent.radius() + AT_HAND))
        && !agent.is_walled_off(Segment::new(position, span.nearest(position).move_towards(position, 0.01)))
}

impl Openings {
    pub(super) fn give_turns(&mut self, world: &World, intents: &[Intent]) {
        let mut tickets = Vec::new();
        let now = world.clock.now();
        for (opening, state) in world.site.openings.iter().zip(&mut self.states) {
            let is_shut = super::is_shut(world, opening);
            if !is_shut && opening.period() == 0.0 {
                continue;
            }
            let mut queue = super::near(world, opening, APPROACH);
            let has_lingerers = queue.iter().any(|(_, agent)| world.agents.is_circling(agent.slot));
            queue.retain(|&(_, agent)| {
                approaches(agent, intents[agent.slot].direction, opening.span)
                    && (is_shut || !opening.forbids(opening.span.side(agent.position()) <= 0.0))
                    && (is_shut || !state.has_let_through(agent, opening))
            });
            if is_shut || (queue.is_empty() && !has_lingerers) {
                state.active_at = now;
            }
            let opens_later =
                opening.door.and_then(|door| world.site.doors[door].open_at).is_some_and(|time| time > now);
            let turns = match is_shut {
                true => vec![if opens_later { Turn::Unknown(0.0) } else { Turn::Barred }; queue.len()],
                false => state.turns(opening, &queue, world.clock),
            };
            let due = state.serving.map_or(state.free_at, |(_, until)| until).max(state.active_at);
            let ticket = |((_, agent), turn): (&(f64, Agent), Turn)| Ticket {
                id: agent.id(),
                span: opening.span,
                turn,
                is_on_time: now < due + OVERDUE,
            };
            tickets.extend(queue.iter().zip(turns).map(ticket));
        }
        tickets.sort_by_key(|ticket| ticket.id);
        self.tickets = tickets;
    }
}

impl OpeningState {
    /// Returns a turn for each agent in the queue, in which each comes with its distance.
    fn turns(&mut self, opening: &Opening, queue: &[(f64, Agent)], clock: Clock) -> Vec<Turn> {
        let Some(service) = &opening.service else {
            // The longer a turn goes unused, the more people may take it, so that one who is wedged holds up
            // nobody else.
            let first = self.next_turn(opening, clock).min(self.free_at.max(self.active_at - opening.headway));
            return (0..queue.len()).map(|place| Turn::At(first + place as f64 * opening.headway)).collect();
        };
        let now = clock.now();
        let is_within = |&(distance, agent): &(f64, Agent), gap| distance < agent.radius() + gap;
        // The service time belongs to the opening.
        // If the crowd carries off the agent being served, the next takes over.
        let at_hand = |gap| queue.iter().filter(move |it| is_within(it, gap)).map(|&(_, agent)| agent);
        let off_centre = |agent: &Agent| agent.position().distance_squared(opening.span.at(0.5)).to_bits();
        self.serving = match self.serving {
            Some((id, until)) if at_hand(2.0 * AT_HAND).any(|agent| agent.id() == id) => Some((id, until)),
            Some((_, until)) => at_hand(2.0 * AT_HAND).min_by_key(off_centre).map(|next| (next.id(), until)),
            None => at_hand(AT_HAND)
                .min_by_key(off_centre)
                .map(|it| (it.id(), (now + it.sample(service)).max(self.free_at))),
        };
        let turn = |&(_, agent): &(f64, Agent)| match self.serving {
            Some((id, until)) if id == agent.id() || now > until + PRECEDENCE => Turn::ServedUntil(until),
            Some(_) => Turn::Unknown(AT_HAND + agent.radius()),
            None => Turn::Unknown(0.0),
        };
        queue.iter().map(turn).collect()
    }
}

impl Ticket {
    /// Returns the speed in metres per second at which the agent does not reach the line before its turn.
    pub fn speed_limit(&self, agent: Agent) -> f64 {
        const BRAKING: f64 = 0.25;
        let distance = self.span.distance(agent.position());
        let now = agent.world.clock.now();
        let stopping = |gap: f64| (distance - agent.radius() - gap).max(0.0) / BRAKING.max(agent.world.clock.dt);
        match self.turn {
            Turn::At(time) | Turn::ServedUntil(time) if time <= now + 1e-9 => f64::INFINITY,
            Turn::At(time) => distance / (time - now),
            Turn::ServedUntil(_) => 0.0,
            Turn::Unknown(gap) => stopping(gap),
            Turn::Barred => stopping(0.0),
        }
    }
}
