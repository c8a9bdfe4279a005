//! This layer takes the ticks of a crowd, in Menge's order: events, state machine, neighbours, model, motion, tasks.

mod commands;
mod crowd;
mod guard;
mod integrate;
mod integrator;
mod locomotion;
mod plan;
mod progress;
mod sense;
mod source_queue;
mod stalls;
mod status;
mod steer;
mod think;
mod trial;
mod turnover;
mod walls;

pub use crowd::Crowd;
pub(super) use integrator::{INTEGRATORS, Integrator, SubdivideAttrs};
pub(super) use locomotion::Workspace;
pub(super) use plan::Plan;
pub(super) use stalls::StallTracker;
pub(super) use status::{Status, StuckDetector};
pub(super) use steer::Steerer;
pub(super) use turnover::Turnover;

use crate::behavior::TaskContext;
use glam::Vec2;
use std::sync::Arc;
use throng_core::frame::AgentId;
use throng_core::sim::Clock;

/// The spatial index is refitted to the crowd's density, and the columns are sorted, once in this many ticks.
const REINDEX_PERIOD: u64 = 16;
/// The stall check runs once in this many seconds.
const WATCH_PERIOD: f64 = 1.6;

impl Crowd {
    /// Puts everyone into their first state, facing the way that they want to go.
    pub(super) fn start(&mut self, moving: impl Iterator<Item = AgentId>) {
        let plan = Arc::clone(&self.plan);
        self.track_floors();
        self.world.evict();
        self.world.count_crowds(None);
        self.enter_first_states(&plan);
        self.world.agents.follow_positions();
        self.steer_all(&plan);
        for (slot, intent) in self.steering.intents.iter().enumerate() {
            self.world.agents.motion[slot].facing =
                if intent.direction == Vec2::ZERO { Vec2::X } else { intent.direction };
        }
        for id in moving {
            let Some(slot) = self.world.agents.slot(id) else { continue };
            self.world.agents.set_velocity(slot, self.steering.intents[slot].velocity());
        }
        self.admit(&plan);
        plan.behavior.machine.events.prime(&mut self.world);
        self.finish_tick(0.0);
        self.world.agents.refresh_strips();
    }

    /// Advances the crowd by one tick. `is_mid_step` is true if agents have moved since the last frame.
    pub(super) fn tick(&mut self, is_mid_step: bool) {
        let plan = Arc::clone(&self.plan);
        if is_mid_step {
            self.retire_departed();
        }
        plan.behavior.machine.events.run(&plan.behavior, &mut self.world, &mut self.steering.memories);
        self.facilities.before_thinking(&mut self.world, &self.steering.intents, &self.steering.memories);
        self.think(&plan);
        self.despawn_finished(&plan, is_mid_step);
        self.world.agents.follow_teleports();
        self.facilities.each(|facility| facility.before_moving(&self.world));
        for part in 0..plan.parts {
            let elapsed = self.world.clock.dt / f64::from(plan.parts);
            plan.model.prepare(&mut TaskContext {
                world: &mut self.world,
                intents: &self.steering.intents,
                memories: &mut self.steering.memories,
                elapsed,
            });
            let driven = self.world.plan_driven_moves(part, plan.parts);
            self.move_agents(part);
            self.world.make_driven_moves(&driven, elapsed);
        }
        self.world.clock.tick += 1;
        self.facilities.each(|facility| facility.after_moving(&mut self.world, &self.steering.intents));
        self.world.move_obstacles();
        self.world.agents.follow_teleports();
        if self.world.clock.tick.is_multiple_of(REINDEX_PERIOD) {
            self.world.agents.reindex(&mut self.steering);
        }
        self.track_floors();
        let watch_period = Clock::steps_in(WATCH_PERIOD, self.world.clock.dt).max(1);
        if self.world.clock.tick.is_multiple_of(watch_period) {
            let elapsed = (self.world.clock.dt * watch_period as f64) as f32;
            self.world.agents.detect_circling(&self.steering.intents, elapsed);
            self.examine_stalls();
            self.facilities.each(|facility| facility.after_stall_check(&self.world, &self.steering.memories));
        }
        self.admit(&plan);
        self.finish_tick(self.world.clock.dt);
        self.world.agents.refresh_strips();
    }

    fn track_floors(&mut self) {
        let site = Arc::clone(&self.world.site);
        self.world.agents.track_floors(&site.layers, &site.meshes);
    }

    /// Lets the facilities, and then the tasks of elements, work on the crowd as it is at the end of a tick.
    fn finish_tick(&mut self, elapsed: f64) {
        let plan = Arc::clone(&self.plan);
        self.facilities.each(|facility| facility.after_arrivals(&mut self.world));
        for task in &plan.behavior.tasks {
            task.run(&mut TaskContext {
                world: &mut self.world,
                intents: &self.steering.intents,
                memories: &mut self.steering.memories,
                elapsed,
            });
        }
    }
}
