//! This module decides what a blocked agent tries in place of its preferred velocity.

use super::{Agent, InState};
use crate::agents::Intent;
use glam::Vec2;
use throng_core::geom::{Bounds, unit_at};
use throng_core::sim::Draws;

/// An agent can count as stuck after this many seconds without progress.
pub(crate) const STUCK_AFTER: f32 = 10.0;

/// An agent is nudged after this many seconds without progress.
pub(crate) const NUDGE_AFTER: f32 = 3.0;

/// An agent acts on its impatience for this many seconds at a time.
const MANOEUVRE: f32 = 1.5;

/// An agent sees whether its target is taken from this many radii away.
const TARGET_IN_SIGHT: f64 = 15.0;

/// Returns the intent that the model is given, which a nudge or an impatience response may have changed.
pub(crate) fn nudged(agent: Agent, intent: Intent) -> Intent {
    let (turn, pace) = match ImpatienceResponse::acting(agent) {
        Some(ImpatienceResponse::Yields) => (Vec2::new(-0.6, -0.8), 0.5),
        Some(ImpatienceResponse::Waits) => (Vec2::X, 0.0),
        Some(ImpatienceResponse::GoesLeft) => (Vec2::Y, 1.0),
        Some(ImpatienceResponse::GoesRight) => (Vec2::NEG_Y, 1.0),
        None if agent.motion().blocked < NUDGE_AFTER || is_target_taken(agent, intent) => return intent,
        None => (nudge(agent), 1.0),
    };
    Intent { direction: intent.direction.rotate(turn), speed: intent.speed * pace, ..intent }
}

/// Says whether someone who has finished stands on the agent's target. No side offers a way in then, so a nudge would
/// only send the agent round in circles.
fn is_target_taken(agent: Agent, intent: Intent) -> bool {
    let radius = agent.radius();
    if f64::from(intent.distance) > TARGET_IN_SIGHT * radius {
        return false;
    }
    let target = agent.position() + (intent.direction * intent.distance).as_dvec2();
    agent.world.agents_on(agent.layer(), Bounds::at(target).grown(2.0 * radius)).any(|other| {
        other.slot != agent.slot
            && other.state().is_final
            && other.position().distance(target) < radius + other.radius().min(radius)
    })
}

/// An impatience response is what an agent does when its patience runs out. Each agent keeps one for life.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ImpatienceResponse {
    Yields,
    Waits,
    GoesLeft,
    GoesRight,
}

impl ImpatienceResponse {
    pub fn of(agent: Agent) -> Self {
        use ImpatienceResponse::*;
        [Yields, Yields, Waits, Waits, GoesLeft, GoesRight]
            [agent.world.plan.nudges.draws(agent.id().0, u64::MAX).below(6)]
    }

    /// Returns the response if the agent is acting on it now. It acts for a while, tries its own course for twice as
    /// long, and acts again.
    pub fn acting(agent: Agent) -> Option<Self> {
        let patience = agent.params().patience;
        let blocked = agent.motion().blocked;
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

/// Returns a turn that is drawn anew every two seconds and grows with the wait. It is mostly to the right, so that a
/// ring of agents becomes a roundabout, for which it must pass 45°. Those whom it does not help try ever less often.
fn nudge(agent: Agent) -> Vec2 {
    let waited = f64::from(agent.motion().blocked - NUDGE_AFTER);
    let mut draws: Draws = agent.world.plan.nudges.draws(agent.id().0, (agent.world.clock.now() / 2.0) as u64);
    let draw = draws.uniform();
    let rests = draws.uniform() * waited > f64::from(STUCK_AFTER);
    if rests {
        return Vec2::X;
    }
    unit_at((0.2 + 0.15 * waited).min(1.3) * (0.25 - 1.25 * draw)).as_vec2()
}
