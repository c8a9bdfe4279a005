//! Notices agents that get nowhere, nudges them, and says why they are stuck.

use crate::crowd::agents::{Aim, Hindrance, Intent, Stage};
use crate::crowd::world::Agent;
use crate::geom::{Segment, Shape, unit_at};
use crate::nav::{Flight, Tenure};
use crate::sim::Draws;
use crate::spatial::Found;
use glam::Vec2;

/// Seconds without progress.
const NUDGE_AFTER: f32 = 3.0;
const STUCK_AFTER: f32 = 10.0;
/// Seconds for which an agent acts on its impatience.
const MANOEUVRE: f32 = 1.5;

/// The new values of `Motion::progress` and `Motion::blocked`. Only gains along the preferred direction count, so
/// being nudged to and fro is no progress.
#[inline(always)]
pub(super) fn update(agent: Agent, intent: Intent, velocity: Vec2, dt: f32) -> (f32, f32) {
    let (motion, radius) = (agent.motion(), agent.traits().radius);
    let progress = (motion.progress + velocity.dot(intent.direction) * dt).max(-4.0 * radius);
    let content = (intent.speed < 0.01) | (progress >= radius.min(intent.speed));
    if content { (0.0, 0.0) } else { (progress, motion.blocked + dt) }
}

/// What the model is told that the agent wants.
#[inline(always)]
pub(in crate::crowd) fn nudged(agent: Agent, intent: Intent) -> Intent {
    if agent.motion().blocked < 0.5 { intent } else { adapt(agent, intent) }
}

#[cold]
fn adapt(agent: Agent, intent: Intent) -> Intent {
    let (turn, pace) = match Temperament::acting(agent) {
        Some(Temperament::Yields) => (Vec2::new(-0.6, -0.8), 0.5),
        Some(Temperament::Waits) => (Vec2::X, 0.0),
        Some(Temperament::GoesLeft) => (Vec2::Y, 1.0),
        Some(Temperament::GoesRight) => (Vec2::NEG_Y, 1.0),
        None if agent.motion().blocked < NUDGE_AFTER => return intent,
        None => (nudge(agent), 1.0),
    };
    Intent { direction: intent.direction.rotate(turn), speed: intent.speed * pace, ..intent }
}

/// What an agent does when its patience runs out. It keeps one for life.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::crowd) enum Temperament {
    Yields,
    Waits,
    GoesLeft,
    GoesRight,
}

impl Temperament {
    pub fn of(agent: Agent) -> Self {
        use Temperament::*;
        [Yields, Yields, Waits, Waits, GoesLeft, GoesRight]
            [agent.world.plan.nudges.draws(agent.id(), u64::MAX).below(6)]
    }

    /// It acts for a while, tries its own way for twice as long, and acts again.
    pub fn acting(agent: Agent) -> Option<Self> {
        let (patience, blocked) = (agent.traits().patience, agent.motion().blocked);
        (patience > 0.0 && blocked >= patience.max(0.5) && (blocked - patience) % (3.0 * MANOEUVRE) < MANOEUVRE)
            .then(|| Self::of(agent))
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Yields => "steps back and aside",
            Self::Waits => "waits",
            Self::GoesLeft => "goes round to the left",
            Self::GoesRight => "goes round to the right",
        }
    }
}

/// A turn that is drawn anew every two seconds and grows with the wait. It is mostly to the right, so that a ring of
/// agents becomes a roundabout, for which it must pass 45°. Those whom it does not help try ever less often.
fn nudge(agent: Agent) -> Vec2 {
    let waited = f64::from(agent.motion().blocked - NUDGE_AFTER);
    let mut draws: Draws = agent.world.plan.nudges.draws(agent.id(), (agent.world.clock.now() / 2.0) as u64);
    let (draw, rests) = (draws.uniform(), draws.uniform() * waited > f64::from(STUCK_AFTER));
    if rests {
        return Vec2::X;
    }
    unit_at((0.2 + 0.15 * waited).min(1.3) * (0.25 - 1.25 * draw)).as_vec2()
}

pub(in crate::crowd) fn is_stuck(agent: Agent, intent: Intent) -> bool {
    let gets_nowhere = agent.motion().blocked >= STUCK_AFTER || agent.world.agents.vigils[agent.slot].is_futile();
    // One who has reached the front has been on the same patch for long, but is moving.
    let is_in_line = || agent.motion().blocked < STUCK_AFTER || is_behind_someone(agent, intent, 5.0);
    let queues = || agent.world.doors.delay(agent, is_in_line);
    (intent.hindrance.is_some() || (gets_nowhere && !queues()) || vain_wait(agent).is_some()) && !agent.state().is_final
}

/// `within` is in sums of the two radii.
fn is_behind_someone(agent: Agent, intent: Intent, within: f64) -> bool {
    agent.neighbours(&mut Found::default()).any(|other| {
        let offset = other.position() - agent.position();
        offset.dot(intent.direction.as_dvec2()) > 0.0 && offset.length() < within * (agent.radius() + other.radius())
    })
}

/// Why someone who stands and waits has nothing to wait for.
fn vain_wait(agent: Agent) -> Option<&'static str> {
    match agent.mind().aim {
        Aim::Placed { stage: Stage::Stalled, .. } => Some("the queue that it waits in does not move"),
        _ => agent.world.doors.bar(agent.id()).then_some("a closed door is in its way"),
    }
}

pub(in crate::crowd) fn likely_cause(agent: Agent, intent: Intent) -> &'static str {
    if let Some(cause) = intent.hindrance.map(Hindrance::cause).or_else(|| vain_wait(agent)) {
        return cause;
    }
    let (position, radius, ahead) = (agent.position(), agent.radius(), intent.direction.as_dvec2());
    let way = Segment::new(position, position + ahead * (radius * 15.0).min(intent.distance.into()));
    let is_escalator_exit = |flight: &Flight| {
        flight.belt.is_some()
            && flight.layers[1] == agent.layer()
            && agent.goal_layer() == flight.layers[0]
            && flight.run.end.distance(position) < 3.0
    };
    let mut by_a_wall = false;
    agent.walls_within(radius * 1.5, |wall| by_a_wall |= (wall.segment.nearest(position) - position).dot(ahead) > 0.0);
    if agent.traits().max_speed == 0.0 || agent.traits().max_accel == 0.0 {
        "its max_speed or max_accel is 0"
    } else if agent.meets_wall(way, 0.0, |wall| wall.tenure == Tenure::Door && wall.cuts(way)) {
        "it waits for a door to open"
    } else if agent.is_walled_off(way) {
        "a wall is in its way, and its velocity component does not lead round it"
    } else if agent.site().layers.flights.iter().any(is_escalator_exit) {
        "an escalator keeps bringing it back"
    } else if is_behind_someone(agent, intent, 2.0) {
        match agent.goal() {
            Some(Shape::Point(goal))
                if goal.distance(position) < 10.0 * radius && agent.mind().aim.goal().is_some() =>
            {
                "other agents are in its way at its goal, which is a point: give it a size, or goal_reached a distance"
            }
            _ => "other agents are in its way",
        }
    } else if by_a_wall {
        "the gap ahead is too narrow for it"
    } else if agent.motion().blocked < STUCK_AFTER {
        "it is steered to and fro in one place"
    } else {
        "the model holds it back"
    }
}
