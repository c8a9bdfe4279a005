//! This module is plain ORCA with the conventions of the RVO2 library, for programs whose published results depend on them.
//!
//! It shares its half-planes and its solver with the model `orca`, and leaves out all that a crowd adds: goals, the limit on
//! acceleration, nudges, the wall guard and the parting of overlapping bodies. Numbers have single precision. Neighbours and
//! walls are met in RVO2's order, because that order settles ties.

mod agent_tree;
mod wall_tree;

use crate::models::{Group, OrcaWork, Others};
use agent_tree::AgentTree;
use glam::Vec2;
use rayon::prelude::*;
use throng_core::spatial::lanes::{LANES, Level, Pairs};
pub use wall_tree::Vertex;
use wall_tree::WallTree;

/// Each thread takes at least this many agents at a time.
const CHUNK: usize = 32 * LANES;

/// This is one agent. Any field may be changed between steps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Agent {
    /// The position is that of the centre.
    pub position: Vec2,
    /// Avoidance starts from this velocity.
    pub velocity: Vec2,
    /// The agent would move at this velocity if it were alone.
    pub preferred_velocity: Vec2,
    /// The agent avoids those whose centres are nearer than this.
    pub neighbor_dist: f32,
    /// The agent avoids at most this many others.
    pub max_neighbors: usize,
    /// The agent avoids collisions with others for this many seconds ahead.
    pub time_horizon: f32,
    /// The agent avoids collisions with walls for this many seconds ahead.
    pub time_horizon_obst: f32,
    /// The body is a disc of this radius.
    pub radius: f32,
    /// The agent chooses no velocity faster than this.
    pub max_speed: f32,
}

/// This is what an agent took into account in the last step.
#[derive(Clone, Debug, Default)]
pub struct Considered {
    /// These are the indices of its neighbours, nearest first.
    pub neighbours: Vec<usize>,
    /// These are the indices of the vertices at which its walls begin, nearest first.
    pub walls: Vec<usize>,
    /// Each half-plane is a point on its edge and the edge's direction. The permitted side is on the left.
    pub lines: Vec<[Vec2; 2]>,
}

/// A simulator holds agents and walls, and moves the agents by ORCA alone.
#[derive(Clone, Debug, Default)]
pub struct Simulator {
    /// An agent is known by its index here.
    pub agents: Vec<Agent>,
    /// Each step lasts this many seconds.
    pub time_step: f32,
    /// The steps so far add up to this many seconds.
    pub time: f32,
    considered: Vec<Considered>,
    agent_tree: AgentTree,
    wall_tree: WallTree,
}

#[derive(Default)]
struct Scratch {
    group: Group,
    work: OrcaWork,
    by_distance: Vec<(f32, usize)>,
}

impl Simulator {
    /// Adds an outline that is solid on its left, and returns the index of its first vertex. Two vertices make a thin wall.
    ///
    /// The outline counts from the next call of [`Self::process_obstacles`]. The result is `None` for fewer than two vertices.
    pub fn add_obstacle(&mut self, corners: &[Vec2]) -> Option<usize> {
        (corners.len() >= 2).then(|| self.wall_tree.add(corners))
    }

    /// Makes the outlines that have been added count. This may split edges, and so add vertices.
    pub fn process_obstacles(&mut self) {
        self.wall_tree.build();
    }

    /// Returns the vertices of all outlines.
    pub fn vertices(&self) -> &[Vertex] {
        &self.wall_tree.vertices
    }

    /// Returns whether a disc of this radius can pass from one point to the other without entering an outline.
    pub fn is_visible(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        self.wall_tree.is_visible(from, to, radius)
    }

    /// Returns what an agent took into account in the last step, if it was there.
    pub fn considered(&self, agent: usize) -> Option<&Considered> {
        self.considered.get(agent)
    }

    /// Lets every agent choose a velocity from the present state, and then moves them all.
    pub fn step(&mut self) {
        self.agent_tree.build(&self.agents);
        let mut considered = std::mem::take(&mut self.considered);
        considered.resize_with(self.agents.len(), Considered::default);
        let mut chosen = vec![Vec2::ZERO; self.agents.len()];
        let chunks = chosen.par_chunks_mut(CHUNK).zip(considered.par_chunks_mut(CHUNK)).enumerate();
        chunks.for_each(|(chunk, (chosen, considered))| {
            let mut scratch = Scratch::default();
            let groups = chosen.chunks_mut(LANES).zip(considered.chunks_mut(LANES));
            for ((chosen, considered), first) in groups.zip((chunk * CHUNK..).step_by(LANES)) {
                self.choose(first, &mut scratch, chosen, considered);
            }
        });
        for (agent, velocity) in self.agents.iter_mut().zip(chosen) {
            agent.velocity = velocity;
            agent.position += velocity * self.time_step;
        }
        self.considered = considered;
        self.time += self.time_step;
    }

    /// Chooses the velocities of the up to eight agents from index `first` on.
    fn choose(&self, first: usize, scratch: &mut Scratch, chosen: &mut [Vec2], considered: &mut [Considered]) {
        let Scratch { group, work, by_distance } = scratch;
        let mut preferred = Pairs::default();
        group.len = chosen.len();
        group.others.clear();
        group.near_walls.clear();
        group.neighbours.clear();
        for (lane, own) in considered.iter_mut().enumerate() {
            let agent = &self.agents[first + lane];
            preferred.set(lane, agent.preferred_velocity);
            group.velocity.set(lane, agent.velocity);
            group.radius[lane] = agent.radius;
            group.max_speed[lane] = agent.max_speed;
            group.model[0][lane] = agent.time_horizon;
            group.model[1][lane] = agent.time_horizon_obst;

            self.agent_tree.nearest(&self.agents, first + lane, by_distance);
            own.neighbours.clear();
            own.neighbours.extend(by_distance.iter().map(|&(_, index)| index));
            group.neighbours.counts[lane] = own.neighbours.len() as u32;
            group.others.resize(group.others.len().max(own.neighbours.len()), Others::default());
            for (row, other) in group.others.iter_mut().zip(own.neighbours.iter().map(|&index| &self.agents[index])) {
                row.offset.set(lane, other.position - agent.position);
                row.velocity.set(lane, other.velocity);
                row.radius[lane] = other.radius;
            }

            self.wall_tree.facing(
                agent.position,
                agent.time_horizon_obst * agent.max_speed + agent.radius,
                by_distance,
            );
            own.walls.clear();
            own.walls.extend(by_distance.iter().map(|&(_, index)| index));
            group.near_walls.extend(own.walls.iter().filter_map(|&index| self.wall_tree.as_seen(index, agent)));
            group.wall_ends[lane] = group.near_walls.len() as u32;
        }
        let velocities = work.choose(Level::new(), group, &preferred, self.time_step);
        for (lane, (chosen, own)) in chosen.iter_mut().zip(considered).enumerate() {
            *chosen = velocities.get(lane);
            own.lines.clear();
            own.lines.extend(work.planes(lane).map(|plane| [plane.normal * plane.offset, -plane.normal.perp()]));
        }
    }
}
