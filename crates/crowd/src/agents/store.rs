//! The store owns every column of agent data, and the spatial index over it.
//!
//! An agent's slot is its place in the columns. Slots change, to keep neighbours close in memory, and ids never do.

use super::column::{Column, Reorder, permute};
use super::indirect::{MotionColumn, ParamsColumn};
use super::{AgentParams, Aim, BehaviorState, CirclingDetector, Intent, Memory, Motion, StateId};
use crate::nav::{Layers, Mesh, PolygonId};
use glam::{DVec2, Vec2};
use rayon::prelude::*;
use std::sync::Arc;
use throng_core::frame::AgentId;
use throng_core::geom::Bounds;
use throng_core::spatial::{Disc, Strips, prefetch_at};

/// Light parallel work is shared out in chunks of this many agents.
pub(crate) const CHUNK: usize = 4096;

/// Agents enter the store only by [`Self::spawn`], and leave it only by [`Self::despawn`].
#[derive(Clone, Default)]
pub(crate) struct AgentStore {
    pub ids: Column<AgentId>,
    /// Positions and velocities are changed through the store's methods, so that the index follows them.
    pub motion: MotionColumn,
    /// Parameters are changed through [`Self::params_mut`], so that the index follows the radius.
    pub params: ParamsColumn,
    pub behavior_states: Column<BehaviorState>,
    /// This column is empty until the first check for circling.
    pub(super) circling_detectors: Column<CirclingDetector>,
    /// This column is empty if the site has only one layer.
    pub layers: Column<u8>,
    /// Each mesh that agents are tracked on has a column of polygons.
    pub polygons: Vec<Column<Option<PolygonId>>>,
    /// Each custom variable has a column.
    pub variables: Vec<Column<f64>>,
    /// A program has given these preferred velocities. The column is empty until it gives the first.
    pub given_velocities: Column<Option<Vec2>>,
    /// This column lists everyone's slot, in order of id.
    pub by_id: Column<u32>,
    entered: u32,
    /// The spatial index knows where everyone is, except newcomers and those in `displaced`.
    strips: Strips,
    /// The agents in these slots have been displaced since the index was updated.
    displaced: Vec<usize>,
    /// This is true if a velocity or a radius may have changed since the index copied it.
    strips_are_stale: bool,
    /// If this is above 0, the index keeps this many layers apart, each on a level of its own.
    levels: u8,
}

/// These two columns are kept beside the store, so that each agent can write its own entries while all read the store.
///
/// They are lent to the store whenever it adds, removes or reorders agents, and cannot change length otherwise.
#[derive(Clone, Default)]
pub(crate) struct SteeringColumns {
    pub intents: Column<Intent>,
    pub memories: Column<Memory>,
}

/// A newcomer is an agent that is about to enter the store.
pub(crate) struct Newcomer {
    pub position: DVec2,
    pub params: AgentParams,
    pub state: StateId,
    /// The layer is `None` if the site has only one.
    pub layer: Option<u8>,
}

impl AgentStore {
    /// Makes an empty store with room for `count` agents, and the columns that go with it.
    pub fn with_capacity(count: usize) -> (Self, SteeringColumns) {
        fn column<T>(count: usize) -> Column<T> {
            Column(Vec::with_capacity(count))
        }
        let store = Self {
            ids: column(count),
            motion: MotionColumn::with_capacity(count),
            behavior_states: column(count),
            by_id: column(count),
            ..Self::default()
        };
        (store, SteeringColumns { intents: column(count), memories: column(count) })
    }

    /// Adds a column for each mesh, with everyone on its highest floor, and a column of zeros for each variable.
    pub fn add_columns(&mut self, meshes: &[Arc<Mesh>], variables: usize) {
        let polygons = |mesh: &Arc<Mesh>| Column(self.motion.iter().map(|it| mesh.highest_at(it.position)).collect());
        self.polygons = meshes.iter().map(polygons).collect();
        self.variables = vec![Column(vec![0.0; self.len()]); variables];
    }

    /// Returns how many agents have ever entered, which is also the next id.
    pub fn entered(&self) -> u32 {
        self.entered
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn widest_radius(&self) -> f64 {
        self.params.iter().map(|params| params.radius).fold(0.0, f32::max).into()
    }

    /// Returns the slot of the agent with this id, unless it has left or is yet to come.
    pub fn slot(&self, id: AgentId) -> Option<usize> {
        let id_at = |&slot: &u32| self.ids[slot as usize];
        let place = match self.by_id.get(id.0 as usize) {
            Some(slot) if id_at(slot) == id => id.0 as usize,
            _ => self.by_id.binary_search_by_key(&id, id_at).ok()?,
        };
        Some(self.by_id[place] as usize)
    }

    /// Adds an agent and returns its slot. It joins the index at the next call of [`Self::index_newcomers`].
    pub fn spawn(&mut self, steering: &mut SteeringColumns, newcomer: Newcomer) -> usize {
        let Newcomer { position, params, state, layer } = newcomer;
        let slot = self.len();
        self.by_id.0.push(slot as u32);
        self.ids.0.push(AgentId(self.entered));
        self.entered += 1;
        self.motion.push(Motion { position, facing: Vec2::X, ..Motion::default() });
        self.params.push(params);
        if !self.circling_detectors.is_empty() {
            self.circling_detectors.0.push(CirclingDetector::default());
        }
        self.behavior_states.0.push(BehaviorState {
            state,
            previous: state,
            entries: 0,
            entered_at: 0,
            aim: Aim::Spot(position),
            layer: 0,
        });
        self.layers.0.extend(layer);
        if !self.given_velocities.is_empty() {
            self.given_velocities.0.push(None);
        }
        self.polygons.iter_mut().for_each(|column| column.0.push(None));
        self.variables.iter_mut().for_each(|column| column.0.push(0.0));
        steering.intents.0.push(Intent::default());
        steering.memories.0.push(Memory::default());
        slot
    }

    /// Removes the agents in the slots `leaving`, which are in increasing order. The others keep their order.
    pub fn despawn(&mut self, steering: &mut SteeringColumns, leaving: &[usize]) {
        let mut leaving = leaving.iter().peekable();
        let staying: Vec<u32> =
            (0..self.len() as u32).filter(|&slot| leaving.next_if_eq(&&(slot as usize)).is_none()).collect();
        let mut moved = vec![None; self.len()];
        (0..).zip(&staying).for_each(|(new, &old)| moved[old as usize] = Some(new));
        self.by_id.0.retain_mut(|slot| moved[*slot as usize].map(|new| *slot = new).is_some());
        self.reorder(steering, staying);
        self.strips.renumber(&moved);
        self.follow_positions();
    }

    /// Applies [`permute`] to every column that is in the order of the slots.
    fn reorder(&mut self, steering: &mut SteeringColumns, order: Vec<u32>) {
        let mut columns: Vec<&mut dyn Reorder> = vec![
            &mut self.params,
            &mut self.motion,
            &mut self.behavior_states.0,
            &mut self.ids.0,
            &mut steering.intents.0,
            &mut steering.memories.0,
        ];
        if !self.circling_detectors.is_empty() {
            columns.push(&mut self.circling_detectors.0);
        }
        if !self.layers.is_empty() {
            columns.push(&mut self.layers.0);
        }
        if !self.given_velocities.is_empty() {
            columns.push(&mut self.given_velocities.0);
        }
        columns.extend(self.polygons.iter_mut().map(|column| &mut column.0 as &mut dyn Reorder));
        columns.extend(self.variables.iter_mut().map(|column| &mut column.0 as &mut dyn Reorder));
        permute(columns, order);
    }

    /// Returns the spatial index, in which an agent's place is called its rank.
    #[inline(always)]
    pub fn strips(&self) -> &Strips {
        &self.strips
    }

    /// Returns the slots of all who may be in `area`, in no fixed order and perhaps twice.
    pub fn slots_near(&self, area: Bounds) -> impl Iterator<Item = usize> {
        let levels = (0..self.levels.max(1)).flat_map(move |level| self.strips.slots_on(level, area));
        levels.chain(self.unindexed())
    }

    /// Works like [`Self::slots_near`], but may leave out those who are on another layer.
    pub fn slots_on(&self, layer: u8, area: Bounds) -> impl Iterator<Item = usize> {
        let level = if self.is_indexed_by_layer() { layer } else { 0 };
        self.strips.slots_on(level, area).chain(self.unindexed())
    }

    /// Has the index keep this many layers apart. Call it before the index is built.
    pub fn index_by_layer(&mut self, layers: usize) {
        self.levels = layers as u8;
    }

    pub fn is_indexed_by_layer(&self) -> bool {
        self.levels > 0
    }

    /// Returns how many agents every search must test one by one, because the index does not know where they are.
    pub fn unindexed_count(&self) -> usize {
        self.displaced.len() + self.len() - self.strips.len()
    }

    fn unindexed(&self) -> impl Iterator<Item = usize> {
        self.displaced.iter().copied().chain(self.strips.len()..self.len())
    }

    /// Builds the spatial index for the first time.
    pub fn build_index(&mut self, steering: &mut SteeringColumns) {
        self.strips.reset(self.ids.iter().map(|id| id.0));
        self.follow_positions();
        self.reindex(steering);
    }

    /// Adds those who have been spawned since the last call to the index.
    pub fn index_newcomers(&mut self) {
        self.strips.extend((self.strips.len()..self.ids.len()).map(|slot| (self.ids[slot].0, slot)));
        self.follow_positions();
        if self.strips.is_outgrown() && self.strips.retune(|slot| self.params[slot].wanted()) {
            self.follow_positions();
        }
    }

    /// Fits the index to the density of the crowd, and sorts the columns of a large crowd into spatial order.
    pub fn reindex(&mut self, steering: &mut SteeringColumns) {
        if self.strips.retune(|slot| self.params[slot].wanted()) {
            self.follow_positions();
        }
        // A small crowd fits in the cache in any order.
        if self.len() > CHUNK {
            let order: Vec<u32> = (0..self.len()).map(|rank| self.strips.slot(rank) as u32).collect();
            self.reorder(steering, order);
            self.by_id.iter_mut().for_each(|slot| *slot = self.strips.rank(*slot as usize) as u32);
            self.strips.slots_became_ranks();
        }
    }

    /// Replaces everyone's motion by the entry of `moved` at their rank, and updates the index.
    /// The old motions are left in `moved`.
    pub fn apply_moves(&mut self, moved: &mut Vec<Motion>) {
        self.motion.exchange(moved, self.strips.ranks());
        if self.is_indexed_by_layer() {
            return self.follow_positions();
        }
        let moved = self.motion.values();
        self.strips.follow(move |rank| {
            prefetch_at::<_, 1>(moved, rank + 48);
            (moved[rank].position, moved[rank].velocity)
        });
        self.displaced.clear();
    }

    /// Moves an agent at once, and has the index updated even if the agent stays where it is.
    pub fn place(&mut self, slot: usize, position: DVec2) {
        self.motion[slot].position = position;
        self.displaced.push(slot);
    }

    /// Moves an agent outside the step of the model. Searches still find it.
    pub fn displace(&mut self, slot: usize, position: DVec2) {
        if std::mem::replace(&mut self.motion[slot].position, position) != position {
            self.displaced.push(slot);
        }
    }

    /// Updates the index if anyone has been displaced.
    pub fn follow_teleports(&mut self) {
        if !self.displaced.is_empty() {
            self.follow_positions();
        }
    }

    pub fn follow_positions(&mut self) {
        let levels = if self.is_indexed_by_layer() { &self.layers[..] } else { &[] };
        let level = |slot: usize| levels.get(slot).copied().unwrap_or(0);
        self.strips.update(|slot| Disc { level: level(slot), ..disc(&self.motion, &self.params, slot) });
        self.displaced.clear();
        self.strips_are_stale = false;
    }

    /// Updates the index's copies of velocities and radii, if any may have changed.
    pub fn refresh_strips(&mut self) {
        if std::mem::take(&mut self.strips_are_stale) {
            self.strips.restate(|slot| disc(&self.motion, &self.params, slot));
        }
        debug_assert!(self.strips.points().iter().enumerate().all(|(rank, point)| {
            let disc = disc(&self.motion, &self.params, self.strips.slot(rank));
            (point.velocity, point.radius) == (disc.velocity, disc.radius)
        }));
    }

    pub fn params_mut(&mut self, slot: usize) -> &mut AgentParams {
        self.strips_are_stale = true;
        self.params.get_mut(slot)
    }

    /// Gives an agent a preferred velocity in place of that of its state, or takes it away.
    pub fn give_velocity(&mut self, slot: usize, velocity: Option<Vec2>) {
        if velocity.is_some() {
            self.given_velocities.0.resize(self.ids.len(), None);
        }
        if let Some(own) = self.given_velocities.get_mut(slot) {
            *own = velocity;
        }
    }

    pub fn set_velocity(&mut self, slot: usize, velocity: Vec2) {
        self.motion[slot].velocity = velocity;
        self.strips_are_stale = true;
    }

    /// Follows everyone from layer to layer, and from polygon to polygon of each mesh.
    pub fn track_floors(&mut self, layers: &Layers, meshes: &[Arc<Mesh>]) {
        let mut has_changed = false;
        for (layer, motion) in self.layers.iter_mut().zip(self.motion.iter()) {
            let new = layers.track(*layer, motion.position);
            has_changed |= std::mem::replace(layer, new) != new;
        }
        if has_changed && self.is_indexed_by_layer() {
            self.follow_positions();
        }
        for (column, mesh) in self.polygons.iter_mut().zip(meshes) {
            column.par_iter_mut().enumerate().with_min_len(CHUNK / 4).for_each(|(slot, polygon)| {
                let position = self.motion[slot].position;
                *polygon = polygon.map(|old| mesh.track(old, position)).or_else(|| mesh.highest_at(position));
            });
        }
    }
}

#[inline]
fn disc(motion: &MotionColumn, params: &ParamsColumn, slot: usize) -> Disc {
    let Motion { position, velocity, .. } = motion[slot];
    Disc { position, velocity, radius: params[slot].radius, level: 0 }
}
