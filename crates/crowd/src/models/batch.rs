//! A model is given a batch: groups of eight agents, one in each lane, with their neighbours and walls.
//!
//! Positions are offsets from the agent, so single precision is enough anywhere on the map.

use super::{AgentView, Model, ModelConfig, SensedAgent};
use crate::agents::{Intent, Key, MODEL_VALUES};
use crate::behavior::{Agent, World};
use crate::nav::Wall;
use glam::{DVec2, Vec2};
use std::any::Any;
use std::sync::OnceLock;
use throng_core::spatial::lanes::*;
use throng_core::spatial::{Neighbours, records_at};

/// A batch is all that a model sees while it chooses velocities. The world behind it is private to this module.
pub(crate) struct Batch<'a> {
    pub groups: &'a [Group],
    pub model: &'a dyn Model,
    pub config: &'a ModelConfig,
    /// The length of the step is given in both precisions.
    pub dt: f32,
    pub seconds: f64,
    /// This number keys the random draws of this step.
    pub occasion: u64,
    pub level: Level,
    source: &'a BatchSource<'a>,
    world: &'a World,
    intents: &'a [Intent],
}

/// A batch source holds what all batches of one sweep over the crowd have in common.
pub(crate) struct BatchSource<'a> {
    pub world: &'a World,
    /// The intents are indexed by slot.
    pub intents: &'a [Intent],
    pub model: &'a dyn Model,
    pub config: &'a ModelConfig,
    pub seconds: f64,
    pub occasion: u64,
    pub level: Level,
    /// The first batch that asks finds out whether any two agents differ in priority.
    pub priorities_differ: OnceLock<bool>,
}

impl<'a> BatchSource<'a> {
    pub fn batch(&'a self, groups: &'a [Group]) -> Batch<'a> {
        let Self { world, intents, model, config, seconds, occasion, level, .. } = *self;
        Batch { groups, model, config, dt: seconds as f32, seconds, occasion, level, source: self, world, intents }
    }
}

impl<'a> Batch<'a> {
    pub fn first(&'a self) -> AgentView<'a> {
        AgentView { batch: self, group: &self.groups[0], lane: 0 }
    }

    /// Returns the indices of a group's agents within the batch.
    #[inline(always)]
    pub fn places(&self, group: &Group) -> std::ops::Range<usize> {
        let first = group.first_rank - self.groups[0].first_rank;
        first..first + group.len
    }

    pub fn each(&self, chosen: &mut [Pairs], mut choose: impl FnMut(AgentView) -> Vec2) {
        for (group, chosen) in self.groups.iter().zip(chosen) {
            (0..group.len).for_each(|lane| chosen.set(lane, choose(AgentView { batch: self, group, lane })));
        }
    }

    /// Returns the agents whose priority differs from that of their neighbour in this row.
    /// Each comes with the amount by which its own is higher, clamped to between -1 and 1.
    #[inline(always)]
    pub fn rights_of_way(&'a self, group: &'a Group, row: usize) -> impl Iterator<Item = (AgentView<'a>, f32)> {
        let params = &self.world.agents.params;
        let differ = *self
            .source
            .priorities_differ
            .get_or_init(|| params.iter().any(|other| other.priority != params[0].priority));
        let lane_count = if differ { group.len } else { 0 };
        let lanes = (0..lane_count).filter(move |&lane| row < group.neighbours.counts[lane] as usize);
        let right = move |me: AgentView<'a>| {
            (me, (me.agent().params().priority - me.neighbour(row).params().priority).clamp(-1.0, 1.0))
        };
        lanes.map(move |lane| right(AgentView { batch: self, group, lane })).filter(|&(_, right)| right != 0.0)
    }

    /// Returns the agent in a lane of a group.
    #[inline(always)]
    pub fn agent(&self, group: &Group, lane: usize) -> SensedAgent<'a> {
        self.unrestricted_agent(group, lane).into()
    }

    /// Returns the neighbour in this row of the agent in a lane.
    #[inline(always)]
    pub fn neighbour(&self, group: &Group, row: usize, lane: usize) -> SensedAgent<'a> {
        self.world.agent(self.world.agents.strips().slot(group.neighbours.rows[row][lane] as usize)).into()
    }

    /// Returns an agent's intent as it was before any nudge.
    #[inline(always)]
    pub fn intent(&self, agent: SensedAgent) -> Intent {
        agent.intent_among(self.intents)
    }

    /// Returns the intents, as they were before any nudge, of the agents in these slots.
    #[inline(always)]
    pub fn intents_of<S: Simd>(&self, simd: S, slots: Wholes) -> Intents<S> {
        Intents::of(simd, self.intents, &slots)
    }

    /// Returns the intents of each lane's neighbour in this row.
    #[inline(always)]
    pub fn neighbour_intents<S: Simd>(&self, simd: S, group: &Group, row: usize) -> Intents<S> {
        let strips = self.world.agents.strips();
        let mut slots = group.neighbours.rows[row];
        for slot in &mut slots {
            *slot = strips.slot(*slot as usize) as u32;
        }
        self.intents_of(simd, slots)
    }

    /// Returns what [`Model::prepare`] has left under this key.
    pub fn prepared<T: Any>(&self, key: Key) -> Option<&'a T> {
        self.world.memory.get(key)
    }

    /// Returns the agent in a lane with its whole world, for the step's wall guard and for plug-ins. No
    /// built-in model calls this.
    #[inline(always)]
    pub fn unrestricted_agent(&self, group: &Group, lane: usize) -> Agent<'a> {
        self.world.agent(group.slots[lane] as usize)
    }
}

/// This holds one [`Intent`] in each lane.
pub(crate) struct Intents<S: Simd> {
    pub direction: Wide<S>,
    pub speed: f32x8<S>,
    pub distance: f32x8<S>,
}

impl<S: Simd> Intents<S> {
    #[inline(always)]
    pub fn of(simd: S, intents: &[Intent], slots: &Wholes) -> Self {
        let mut fields = [[0.0; 4]; LANES];
        for (fields, intent) in fields.iter_mut().zip(&records_at(simd, intents, slots)) {
            *fields = [intent.direction.x, intent.direction.y, intent.speed, intent.distance];
        }
        let [x, y, speed, distance] = transpose(simd, &fields);
        Self { direction: Wide { x, y }, speed, distance }
    }
}

/// A row holds each lane's n-th nearest neighbour. Past a lane's count, the values mean nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Others {
    /// The offset from the agent to its neighbour is never zero.
    pub offset: Pairs,
    pub velocity: Pairs,
    pub radius: Floats,
}

/// This holds each lane's progress, as in [`Motion`](crate::agents::Motion), its patience, and its preferred velocity
/// before any nudge.
#[derive(Clone, Debug, Default)]
pub(crate) struct Progress {
    pub direction: Pairs,
    pub speed: Floats,
    pub progress: Floats,
    pub blocked: Floats,
    /// The patience is set only in lanes that are nudged, or act on their impatience.
    pub patience: Floats,
}

#[derive(Clone, Debug, Default)]
// The fields are ordered so that no vector lies across two cache lines.
#[repr(C)]
pub(crate) struct Group {
    pub slots: Wholes,
    pub positions: [DVec2; LANES],
    pub velocity: Pairs,
    pub facing: Pairs,
    /// This direction and `speed` make up the preferred velocity.
    pub direction: Pairs,
    pub speed: Floats,
    pub radius: Floats,
    pub max_speed: Floats,
    pub max_accel: Floats,
    pub pref_speed: Floats,
    pub max_turn: Floats,
    pub model: [Floats; MODEL_VALUES],
    pub progress: Progress,
    pub wall_ends: Wholes,
    pub neighbours: Neighbours,
    pub others: Vec<Others>,
    pub near_walls: Vec<NearWall>,
    pub first_rank: usize,
    /// This many lanes are in use. The others repeat the last agent, without neighbours or walls.
    pub len: usize,
}

impl Group {
    /// Returns the walls that face the agent in a lane, nearest first.
    #[inline(always)]
    pub fn walls(&self, lane: usize) -> &[NearWall] {
        let start = if lane == 0 { 0 } else { self.wall_ends[lane - 1] };
        &self.near_walls[start as usize..self.wall_ends[lane] as usize]
    }

    #[inline(always)]
    pub fn preferred<S: Simd>(&self, simd: S) -> Wide<S> {
        self.direction.load(simd) * load(simd, &self.speed)
    }

    /// Returns the lanes whose nearest neighbour is within this fraction of the summed radii.
    #[inline(always)]
    pub fn touches_nearest<S: Simd>(&self, simd: S, share: f32) -> mask32x8<S> {
        let Some(nearest) = self.others.first() else { return mask32x8::splat(simd, false) };
        let reach = (load(simd, &self.radius) + load(simd, &nearest.radius)) * share;
        self.present(simd, 0) & nearest.offset.load(simd).length_squared().simd_lt(reach * reach)
    }

    /// Returns the lanes that have a neighbour in this row.
    #[inline(always)]
    pub fn present<S: Simd>(&self, simd: S, row: usize) -> mask32x8<S> {
        u32x8::load_array_ref(simd, &self.neighbours.counts).simd_gt(row as u32)
    }
}

/// A near wall is a wall as one agent sees it. It runs from the agent's left to its right.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NearWall {
    pub index: u32,
    pub start: Vec2,
    pub end: Vec2,
    pub nearest: Vec2,
    /// These are unit vectors along this wall and the two that adjoin it.
    pub direction: Vec2,
    pub previous: Vec2,
    pub next: Vec2,
}

impl NearWall {
    #[inline]
    pub fn new(index: u32, wall: &Wall, viewer: DVec2, nearest: DVec2) -> Self {
        let [start, end] = [wall.segment.start, wall.segment.end].map(|point| (point - viewer).as_vec2());
        let Wall { direction, previous, next, .. } = *wall;
        Self { index, start, end, nearest: nearest.as_vec2(), direction, previous, next }
    }

    /// Returns the unit normal, which points away from the solid side.
    pub fn normal(&self) -> Vec2 {
        -self.direction.perp()
    }

    /// Returns the unit vector from the wall's nearest point to the agent.
    pub fn away(&self) -> Vec2 {
        if self.nearest.length_squared() > 1e-10 { -self.nearest.normalize() } else { self.normal() }
    }

    /// Returns whether this wall holds a local minimum of its outline's distance, as in [`Wall::closest_approach`].
    pub fn is_closest(&self) -> bool {
        match (self.start.dot(self.direction) > 0.0, self.end.dot(self.direction) <= 0.0) {
            (true, _) => self.start.dot(self.previous) <= 0.0,
            (_, true) => self.end.dot(self.next) > 0.0 && self.next.perp_dot(self.end) <= 0.0,
            _ => true,
        }
    }

    pub fn nearest_to(&self, point: Vec2) -> Vec2 {
        let along = |point: Vec2| (point - self.nearest).dot(self.direction);
        self.nearest + self.direction * along(point).max(along(self.start)).min(along(self.end))
    }
}

/// A model keeps this scratch memory between batches only to avoid allocating it again.
#[derive(Default)]
pub(crate) struct Scratch(Option<Box<dyn Any + Send>>);

impl Scratch {
    pub fn get<T: Any + Default + Send>(&mut self) -> &mut T {
        self.0.take_if(|kept| !kept.is::<T>());
        self.0.get_or_insert_with(|| Box::new(T::default())).downcast_mut().expect("anything else was just dropped")
    }
}
