//! Notices agents that get nowhere, nudges them, and says why they are stuck.

use crate::crowd::agents::Intent;
use crate::crowd::world::Agent;
use crate::geom::{Segment, unit_at};
use crate::sim::Draws;
use crate::spatial::Found;
use glam::Vec2;

/// Seconds without progress.
const NUDGE_AFTER: f32 = 3.0;
const STUCK_AFTER: f32 = 10.0;

/// The new values of `Motion::progress` and `Motion::blocked`. Only gains along the preferred direction count, so
/// being nudged to and fro is no progress.
#[inline(always)]
pub(super) fn update(agent: Agent, intent: Intent, velocity: Vec2, dt: f32) -> (f32, f32) {
    let (motion, radius) = (agent.motion(), agent.traits().radius);
    let progress = (motion.progress + velocity.dot(intent.direction) * dt).max(-4.0 * radius);
    let content = (intent.speed < 0.01) | (progress >= radius.min(intent.speed));
    if content { (0.0, 0.0) } else { (progress, motion.blocked + dt) }
}

#[inline(always)]
pub(super) fn nudged(agent: Agent, direction: Vec2) -> Vec2 {
    if agent.motion().blocked < NUDGE_AFTER { direction } else { direction.rotate(nudge(agent)) }
}

/// A turn that is drawn anew every two seconds and grows with the wait. It is mostly to the right, so that a ring of
/// agents becomes a roundabout, for which it must pass 45°. Those whom it does not help try ever less often.
#[cold]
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
    (intent.hindrance.is_some() || agent.motion().blocked >= STUCK_AFTER) && !agent.state().is_final
}

pub(in crate::crowd) fn likely_cause(agent: Agent, intent: Intent) -> &'static str {
    if let Some(hindrance) = intent.hindrance {
        return hindrance.cause();
    }
    let (position, radius, ahead) = (agent.position(), agent.radius(), intent.direction.as_dvec2());
    let in_the_way = |other: Agent| {
        let offset = other.position() - position;
        offset.dot(ahead) > 0.0 && offset.length() < 2.0 * (radius + other.radius())
    };
    let mut by_a_wall = false;
    agent.walls_within(radius * 1.5, |wall| by_a_wall |= (wall.segment.nearest(position) - position).dot(ahead) > 0.0);
    if agent.traits().max_speed == 0.0 || agent.traits().max_accel == 0.0 {
        "its max_speed or max_accel is 0"
    } else if agent.is_walled_off(Segment::new(position, position + ahead * radius * 6.0)) {
        "a wall is in its way, and its velocity component does not lead round it"
    } else if agent.neighbours(&mut Found::default()).any(in_the_way) {
        "other agents are in its way"
    } else if by_a_wall {
        "the gap ahead is too narrow for it"
    } else {
        "the model holds it back"
    }
}
