//! This module presents a crowd to the engine and the viewer, through the traits that every kind of simulation has.

use crate::agents::{BehaviorState, CirclingDetector, Intent, Memory};
use crate::behavior::{Agent, InState};
use crate::inspect::explain;
use crate::step::{Crowd, Status};
use crate::{drawing, routing};
use glam::{DVec3, Vec2};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;
use throng_core::draw::building::MovingParts;
use throng_core::draw::{Canvas, DrawList, Inspection, MapLayer};
use throng_core::frame::{
    AgentFrame, AgentId, Command, CommandError, FigureTable, Frame, PoseBlock, Poses, Remaining, Stuck, Vector,
};
use throng_core::geom::{Bounds, Region};
use throng_core::input::Diagnostic;
use throng_core::sim::{AgentCounts, Clock, Ending, Fingerprint, Focus, Scenery, Simulation, SimulationInfo};
use throng_core::sim::{Capabilities, Drawable, Inspectable, Sensors};
use throng_core::spatial::prefetch_at;

impl Poses for Crowd {
    fn slots_in_order_of_id(&self) -> &[u32] {
        &self.world.agents.by_id
    }

    fn write_poses(&self, first: usize, with_heights: bool, block: &mut PoseBlock) {
        let agents = &self.world.agents;
        let PoseBlock { position: [x, y, z], facing, state } = block;
        for (behavior_state, index) in agents.behavior_states[first..].iter().zip(0..PoseBlock::LEN) {
            let motion = &agents.motion[first + index];
            prefetch_at::<_, 1>(&agents.behavior_states, first + index + 48);
            x[index] = motion.position.x as f32;
            y[index] = motion.position.y as f32;
            state[index] = behavior_state.state.0;
            (facing[0][index], facing[1][index]) = motion.facing.into();
        }
        if with_heights {
            for (z, slot) in z.iter_mut().zip(first..agents.len()) {
                *z = self.world.agent(slot).height() as f32;
            }
        }
    }
}

impl Simulation for Crowd {
    fn info(&self) -> &Arc<SimulationInfo> {
        &self.world.info
    }

    fn step(&mut self) {
        self.world.fired_events.clear();
        self.departed.clear();
        self.world.drivers.contacts.clear();
        self.retire_departed();
        self.world.departures.clear();
        for tick in 0..=self.plan().sub_steps {
            self.tick(tick > 0);
        }
        self.steps += 1;
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn ending(&self) -> Option<Ending> {
        let info = self.info();
        let counts = self.agent_counts();
        if self.steps > 0 && counts.finished + counts.withdrawn == counts.agents && counts.to_come == Some(0) {
            return Some(Ending::AllFinal);
        }
        (self.steps >= Clock::steps_in(info.duration, info.time_step)).then_some(Ending::Duration)
    }

    fn write_frame(&self, frame: &mut Frame) {
        frame.step = self.steps;
        frame.time = self.time();
        frame.departures.clone_from(&self.world.departures);
        let slots = self.world.agents.by_id.par_iter().with_min_len(4096);
        slots.map(|&slot| self.agent_frame(slot as usize)).collect_into_vec(&mut frame.agents);
        if !self.departed.is_empty() {
            frame.agents.extend(&self.departed);
            frame.agents.sort_by_key(|agent| agent.id);
        }
    }

    fn write_roster(&self, roster: &mut Vec<(AgentId, u32)>) {
        roster.clear();
        roster.extend(self.world.everyone().map(|agent| (agent.id(), agent.behavior_state().state.0)));
    }

    fn visit(&self, which: Vector, visit: &mut dyn FnMut(AgentId, DVec3)) {
        let flat = |vector: Vec2| vector.as_dvec2().extend(0.0);
        for agent in self.world.everyone() {
            let value = match which {
                Vector::Position => agent.position().extend(agent.height()),
                Vector::Velocity => flat(agent.motion().velocity),
                Vector::Facing => flat(agent.motion().facing),
                Vector::PreferredVelocity => flat(self.steering.intents[agent.slot].velocity()),
                _ => agent.goal().map_or(DVec3::NAN, |goal| {
                    let target = goal.target(agent.position(), agent.radius());
                    target.extend(agent.site().ground(target, agent.goal_layer(), None).height)
                }),
            };
            visit(agent.id(), value);
        }
    }

    fn walkable(&self, layer: u8) -> Region {
        let starts = self.world.everyone().take(1000).map(Agent::spot);
        let starts = starts.chain(self.plan().sources.iter().flat_map(|source| source.entrances().take(10)));
        // A scene that began empty has no bounds but those of the agents that a program has added.
        let bounds = Some(self.info().bounds).filter(|bounds| bounds.min.x <= bounds.max.x);
        let bounds = bounds.unwrap_or_else(|| Bounds::of(self.world.everyone().map(Agent::position)));
        self.world.site.walkable(layer, bounds, starts)
    }

    fn apply(&mut self, command: &Command) -> Result<(), CommandError> {
        self.execute(command)
    }

    fn departed(&self) -> &[AgentFrame] {
        &self.departed
    }

    fn snapshot(&self) -> Box<dyn Simulation> {
        Box::new(self.clone())
    }

    fn footprint(&self) -> usize {
        // Each agent takes this many bytes in the plain columns and the spatial index.
        const AGENT: usize = size_of::<(BehaviorState, CirclingDetector, Intent, Memory)>() + 56;
        let agents = &self.world.agents;
        let routing = self.world.routing.as_ref();
        let columns = AGENT + 8 * (agents.polygons.len() + agents.variables.len());
        let own = |memory: &Memory| memory.footprint() + routing.map_or(0, |routing| routing.trip_footprint(memory));
        size_of::<Self>()
            + agents.len() * columns
            + agents.motion.footprint()
            + agents.params.footprint()
            + self.steering.memories.iter().map(own).sum::<usize>()
            + self.world.memory.footprint()
            + routing.map_or(0, routing::Routing::footprint)
    }

    fn fired_events(&self) -> &[Arc<str>] {
        &self.world.fired_events
    }

    fn state_hash(&self) -> u64 {
        let add = |digest: Fingerprint, slot| {
            let agent = self.world.agent(slot);
            let motion = agent.motion();
            let params = agent.params();
            let pairs = [motion.velocity, motion.facing, Vec2::new(params.radius, params.pref_speed)];
            let singles = pairs.into_iter().flat_map(|pair| pair.to_array()).map(f64::from);
            digest
                .with(agent.behavior_state().state.0.into())
                .with_floats(motion.position.to_array())
                .with_floats(singles)
        };
        self.slots_by_id().fold(self.turnover.history.with(self.steps), add).0
    }

    fn agent_counts(&self) -> AgentCounts {
        let states = self.world.plan.machine.states.iter().zip(&self.world.populations);
        let finished = states.filter(|(state, _)| state.is_final).map(|(_, &count)| count as usize).sum();
        AgentCounts {
            agents: self.world.agents.entered() as usize,
            finished,
            ..self.turnover.agent_counts(&self.plan().sources)
        }
    }

    fn stuck(&self) -> Vec<Stuck> {
        let describe = |agent: Agent| {
            let Status::Stuck(cause) = self.status(agent) else { return None };
            Some(Stuck {
                id: agent.id(),
                position: agent.position(),
                state: agent.state().name.clone(),
                cause: cause.text(),
            })
        };
        self.world.everyone().filter_map(describe).collect()
    }

    fn remaining(&self) -> Vec<Remaining> {
        let mut groups = BTreeMap::new();
        for agent in self.world.everyone().filter(|agent| !agent.state().is_final) {
            let status = self.status(agent);
            let group = || Remaining {
                state: agent.state().name.clone(),
                is_stuck: matches!(status, Status::Stuck(_)),
                reason: status.text(),
                count: 0,
            };
            groups.entry((agent.behavior_state().state, status.summary_key())).or_insert_with(group).count += 1;
        }
        groups.into_values().collect()
    }

    fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.world.warnings)
    }
}

impl Drawable for Crowd {
    fn scenery(&self) -> Scenery {
        drawing::scenery(self)
    }

    fn moving_parts(&self) -> MovingParts {
        drawing::moving_parts(self)
    }

    fn draw_props(&self, canvas: &mut Canvas) {
        drawing::props(self, canvas);
    }

    fn map_layer(&self, layer: MapLayer, selected: Option<AgentId>) -> Option<Arc<DrawList>> {
        let selected = selected.and_then(|id| self.world.agents.slot(id));
        let mut slots = selected.into_iter().chain(self.slots_by_id());
        slots
            .find_map(|slot| routing::draw_layer(layer, self.world.agent(slot).narrow(), &self.steering.memories[slot]))
    }
}

impl Inspectable for Crowd {
    fn inspect(&self, focus: Focus) -> Option<Inspection> {
        Some(explain(self, self.world.agents.slot(focus.id)?, focus.neighbour))
    }

    fn populations(&self) -> Vec<usize> {
        self.world.populations.iter().map(|&count| count as usize).collect()
    }
}

impl Capabilities for Crowd {
    fn egress(&self) -> Option<throng_core::sim::Egress> {
        self.world.site.exits().next().map(|_| crate::egress::describe(self))
    }

    fn figure_tables(&self) -> Vec<FigureTable> {
        self.facilities.iter().filter_map(|facility| facility.figures(&self.world)).collect()
    }

    fn incapacitated(&self) -> usize {
        self.world.incapacitated.len()
    }

    fn as_sensors(&self) -> Option<&dyn Sensors> {
        Some(&**self.world)
    }

    fn poses(&self) -> Option<&dyn Poses> {
        self.departed.is_empty().then_some(self)
    }
}
