//! A [`GaitTracker`] advances each person's gait by the distance that they walk.

use super::{HEIGHT, Looks};
use glam::{DVec3, Vec3};
use std::sync::Arc;
use throng_core::draw::building::StairFlight;
use throng_core::draw::{Body, Gait};
use throng_core::frame::{AgentFrame, AgentId, Frame};

/// At the usual walking speeds, a person of the standard height has a stride of this many metres.
pub const USUAL_STRIDE: f32 = 1.35;
/// The usual speeds lie between these, in metres per second.
const USUAL_SPEEDS: [f32; 2] = [1.05, 1.5];
/// Ground with this gradient is a stair, where a stride spans two treads, or this many metres.
const STAIR_GRADIENT: f32 = 0.45;
const STAIR_STRIDE: f32 = 0.58;
/// In a larger crowd, tracking would slow the run, so everyone keeps [`STEADY_CADENCE`] instead.
const MOST_TRACKED: usize = 50_000;
/// A steady walker takes this many strides in a second.
const STEADY_CADENCE: f32 = 1.0;
/// The stride follows a change of velocity within about this many seconds.
const RESPONSE_TIME: f64 = 0.25;
/// Nobody walks faster than this many metres per second, so a longer move is a teleport.
const FASTEST: f64 = 12.0;

#[derive(Clone, Copy)]
struct Walker {
    id: AgentId,
    position: DVec3,
    /// The velocity is smoothed, and leaves out that of an escalator.
    velocity: Vec3,
    /// This counts the gait cycles taken. Its fraction is the phase.
    cycles: f64,
}

/// Cloning a tracker is cheap, so a snapshot can keep one.
#[derive(Clone, Default)]
pub struct GaitTracker {
    /// The walkers are in order of id.
    walkers: Arc<Vec<Walker>>,
    time: f64,
    escalators: Arc<[StairFlight]>,
}

/// Returns how many times larger than the standard mesh an agent is drawn.
pub fn drawn_scale(agent: &AgentFrame) -> f32 {
    Body::height(agent.semi_axes) / HEIGHT * Looks::stature(agent.id.0)
}

/// Returns the strides per second. Cadence and stride both shrink with speed, and both vanish at a standstill.
fn cadence(velocity: Vec3, agent: &AgentFrame) -> f32 {
    let level_speed = velocity.truncate().length().max(1e-6);
    let sideways = agent.facing.perp_dot(velocity.truncate()).abs() / level_speed;
    let steepness = (velocity.z.abs() / level_speed / STAIR_GRADIENT).min(1.0);
    let speed = level_speed / drawn_scale(agent);
    let level_stride = (USUAL_STRIDE * (speed / speed.clamp(USUAL_SPEEDS[0], USUAL_SPEEDS[1])).sqrt()).min(1.75);
    let stride = level_stride - (level_stride - STAIR_STRIDE).max(0.0) * steepness * steepness;
    // A stride is shorter sideways.
    speed / (stride * (1.0 - 0.55 * sideways * sideways))
}

/// Returns a phase that keeps neighbours out of step.
fn first_phase(id: AgentId) -> f32 {
    (f64::from(id.0) * 0.618_034).fract() as f32
}

impl GaitTracker {
    pub fn new(flights: &[StairFlight]) -> Self {
        Self {
            escalators: flights.iter().filter(|flight| flight.belt_speed.is_some()).copied().collect(),
            ..Self::default()
        }
    }

    /// Returns the velocity of the ground at a point.
    fn belt_velocity(&self, point: DVec3) -> Vec3 {
        let carries = |flight: &&StairFlight| {
            let run = flight.run();
            let share = (point.truncate() - run.start).dot(run.vector()) / run.vector().length_squared();
            let offset = point - flight.ends[0].lerp(flight.ends[1], share);
            (0.0..=1.0).contains(&share) && offset.truncate().length() <= flight.width / 2.0 && offset.z.abs() < 0.5
        };
        let velocity = |flight: &StairFlight| {
            (flight.ends[1] - flight.ends[0]) / flight.run().length() * flight.belt_speed.unwrap_or(0.0)
        };
        self.escalators.iter().find(carries).map_or(DVec3::ZERO, velocity).as_vec3()
    }

    /// Takes in the next frame of a run.
    pub fn observe(&mut self, frame: &Frame) {
        let elapsed = frame.time - std::mem::replace(&mut self.time, frame.time);
        if frame.agents.len() > MOST_TRACKED || frame.agents.first().is_some_and(|agent| agent.flight.is_some()) {
            self.walkers = Arc::default();
            return;
        }
        let response = 1.0 - (-elapsed / RESPONSE_TIME).exp() as f32;
        let mut earlier = self.walkers.iter().peekable();
        let advance = |agent: &AgentFrame| {
            let AgentFrame { id, position, .. } = *agent;
            while earlier.next_if(|old| old.id < id).is_some() {}
            let walked = |old: &&Walker| {
                elapsed > 0.0 && old.position.distance(position) <= FASTEST * elapsed * f64::from(drawn_scale(agent))
            };
            let Some(old) = earlier.next_if(|old| old.id == id).filter(walked) else {
                return Walker { id, position, velocity: agent.velocity, cycles: first_phase(id).into() };
            };
            let own = ((position - old.position) / elapsed).as_vec3() - self.belt_velocity(position);
            let velocity = old.velocity.lerp(own, response);
            let cycles = old.cycles + f64::from(cadence(velocity, agent)) * elapsed;
            Walker { id, position, velocity, cycles }
        };
        self.walkers = Arc::new(frame.agents.iter().map(advance).collect());
    }

    fn walker(&self, id: AgentId) -> Option<&Walker> {
        self.walkers.binary_search_by_key(&id, |walker| walker.id).ok().map(|index| &self.walkers[index])
    }

    /// Returns how many gait cycles an agent had taken by the last frame. A teleport starts the count again.
    pub fn cycles(&self, id: AgentId) -> f64 {
        self.walker(id).map_or(0.0, |walker| walker.cycles)
    }

    /// Returns an agent's gait at a time near that of the last frame. The stride is in the mesh's own metres.
    pub fn gait(&self, agent: &AgentFrame, time: f64) -> Gait {
        let (velocity, cadence, phase) = match self.walker(agent.id) {
            Some(walker) => {
                let cadence = cadence(walker.velocity, agent);
                (walker.velocity, cadence, walker.cycles.fract() as f32 + cadence * (time - self.time) as f32)
            }
            None => {
                let cycles = (time * f64::from(STEADY_CADENCE)).fract() as f32;
                (agent.velocity.clamp_length_max(1.75), STEADY_CADENCE, first_phase(agent.id) + cycles)
            }
        };
        let ahead = agent.facing.dot(velocity.truncate());
        let left = agent.facing.perp_dot(velocity.truncate());
        let stride = Vec3::new(ahead, left, velocity.z) / (cadence * drawn_scale(agent));
        // A jump in height, such as onto a mesh, must not stretch the legs.
        Gait { phase: phase.rem_euclid(1.0), stride: stride.with_z(stride.z.clamp(-0.45, 0.45)), is_seated: false }
    }

    /// Estimates the bytes that a copy keeps alive.
    pub fn footprint(&self) -> usize {
        size_of_val(&self.walkers[..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{Vec2, dvec3};

    /// Returns the last gait of someone who moves at a velocity for 10 s, and how many cycles they took.
    fn walk(mut tracker: GaitTracker, velocity: DVec3, time_step: f64) -> (Gait, f32) {
        let mut last = Gait { phase: first_phase(AgentId(7)), stride: Vec3::ZERO, is_seated: false };
        let mut cycles = 0.0;
        for step in 0..=(10.0 / time_step).round() as u64 {
            let time = step as f64 * time_step;
            let agent = AgentFrame {
                id: AgentId(7),
                position: velocity * time,
                velocity: velocity.as_vec3(),
                facing: Vec2::X,
                semi_axes: Vec2::splat(0.2),
                ..AgentFrame::default()
            };
            tracker.observe(&Frame { step, time, agents: vec![agent], ..Frame::default() });
            let gait = tracker.gait(&agent, time);
            cycles += (gait.phase - last.phase).rem_euclid(1.0);
            last = gait;
        }
        (last, cycles)
    }

    #[test]
    fn the_strides_add_up_to_the_distance_walked_at_any_speed_and_time_step() {
        for velocity in [dvec3(1.34, 0.0, 0.0), dvec3(0.2, 0.0, 0.0), dvec3(0.0, 0.4, 0.0), dvec3(0.5, 0.0, 0.28)] {
            for time_step in [0.02, 0.25] {
                let (gait, cycles) = walk(GaitTracker::default(), velocity, time_step);
                let covered = gait.stride * cycles * Looks::stature(7);
                assert!(covered.abs_diff_eq(velocity.as_vec3() * 10.0, 0.02), "{velocity}: {covered}");
            }
        }
    }

    #[test]
    fn someone_who_is_carried_by_an_escalator_stands() {
        let escalator = StairFlight { ends: [DVec3::ZERO, dvec3(8.0, 0.0, 4.0)], width: 1.0, belt_speed: Some(0.5) };
        let (gait, _) = walk(GaitTracker::new(&[escalator]), dvec3(0.5, 0.0, 0.25), 0.1);
        assert!(gait.stride.length() < 0.02, "{gait:?}");
    }
}
