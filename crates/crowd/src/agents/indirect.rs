//! An indirect column finds each agent's value through a table of places.
//!
//! That lets agents share their parameters, and lets a step's new motions stay in the order in which it wrote them.

use super::column::Reorder;
use super::{AgentParams, Motion};
use std::ops::{Index, IndexMut};
use throng_core::spatial::lanes::{LANES, Wholes};
use throng_core::spatial::prefetch_at;

/// Agents share parameters while there are at most this many different sets.
const MOST_SHARED: usize = 32;

#[derive(Clone, Debug, Default)]
pub(crate) struct IndirectColumn<T, Place> {
    values: Vec<T>,
    /// This table holds each slot's place among the values. If it is empty, the values are in the order of the slots.
    places: Vec<Place>,
}

pub(crate) type ParamsColumn = IndirectColumn<AgentParams, u8>;
pub(crate) type MotionColumn = IndirectColumn<Motion, u32>;

impl<T, Place: Copy + Into<u32>> IndirectColumn<T, Place> {
    pub fn len(&self) -> usize {
        if self.places.is_empty() { self.values.len() } else { self.places.len() }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &T> + Clone {
        (0..self.len()).map(|slot| &self[slot])
    }

    /// Returns the values in no fixed order. Some may belong to several agents, or to one that has left.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    #[inline(always)]
    pub fn of_lanes(&self, slots: &Wholes) -> [&T; LANES] {
        let mut values = [&self.values[0]; LANES];
        if self.values.len() > 1 {
            for (value, &slot) in values.iter_mut().zip(slots) {
                *value = &self[slot as usize];
            }
        }
        values
    }

    /// Starts loading a slot's place or, if there is no table of places, its value.
    #[inline(always)]
    pub fn prefetch(&self, slot: usize) {
        match self.places.is_empty() {
            true => prefetch_at::<_, 1>(&self.values, slot),
            false => prefetch_at::<_, 1>(&self.places, slot),
        }
    }

    #[inline(always)]
    pub fn prefetch_value(&self, slot: usize) {
        prefetch_at::<_, 1>(&self.values, self.place(slot));
    }

    /// Returns the size of the column in bytes.
    pub fn footprint(&self) -> usize {
        size_of_val(&self.values[..]) + size_of_val(&self.places[..])
    }

    #[inline(always)]
    fn place(&self, slot: usize) -> usize {
        self.places.get(slot).map_or(slot, |&place| place.into() as usize)
    }
}

impl<T, Place: Copy + Into<u32>> Index<usize> for IndirectColumn<T, Place> {
    type Output = T;

    #[inline(always)]
    fn index(&self, slot: usize) -> &T {
        debug_assert!(slot < self.len());
        &self.values[self.place(slot)]
    }
}

impl<T: Send, Place: Send> Reorder for IndirectColumn<T, Place> {
    fn swap_into_order(&mut self, swaps: &[u32]) {
        if self.places.is_empty() || swaps.is_empty() {
            self.values.swap_into_order(swaps);
            self.places.clear();
        } else {
            self.places.swap_into_order(swaps);
        }
    }
}

impl IndirectColumn<AgentParams, u8> {
    pub(super) fn push(&mut self, params: AgentParams) {
        if self.places.len() == self.len() {
            let is_same = |other: &AgentParams| bytemuck::bytes_of(other) == bytemuck::bytes_of(&params);
            let place = self.values.iter().position(is_same).unwrap_or(self.values.len());
            if place < MOST_SHARED {
                self.values.resize(self.values.len().max(place + 1), params);
                return self.places.push(place as u8);
            }
            self.unshare();
        }
        self.values.push(params);
    }

    pub fn is_shared(&self) -> bool {
        !self.places.is_empty()
    }

    pub(super) fn get_mut(&mut self, slot: usize) -> &mut AgentParams {
        self.unshare();
        &mut self.values[slot]
    }

    /// Gives every agent a copy of its own.
    fn unshare(&mut self) {
        if self.is_shared() {
            *self = Self { values: self.iter().copied().collect(), places: Vec::new() };
        }
    }

    /// Returns the radius of everyone, if the shared parameters show that it is the same.
    pub fn common_radius(&self) -> Option<f32> {
        let radius = self.values[usize::from(*self.places.first()?)].radius;
        self.values.iter().all(|params| params.radius == radius).then_some(radius)
    }
}

impl IndirectColumn<Motion, u32> {
    pub(super) fn with_capacity(count: usize) -> Self {
        Self { values: Vec::with_capacity(count), places: Vec::new() }
    }

    pub(super) fn push(&mut self, motion: Motion) {
        if !self.places.is_empty() {
            self.places.push(self.values.len() as u32);
        }
        self.values.push(motion);
    }

    /// Exchanges the values for `new`, among which the slots have these places.
    pub(super) fn exchange(&mut self, new: &mut Vec<Motion>, places: impl Iterator<Item = u32>) {
        std::mem::swap(&mut self.values, new);
        self.places.clear();
        self.places.extend(places);
    }
}

impl IndexMut<usize> for MotionColumn {
    #[inline(always)]
    fn index_mut(&mut self, slot: usize) -> &mut Motion {
        let place = self.place(slot);
        &mut self.values[place]
    }
}

#[test]
fn shared_parameters_behave_as_if_each_agent_had_its_own() {
    let kind = |class| AgentParams { class, ..AgentParams::default() };
    let classes = |column: &ParamsColumn| column.iter().map(|params| params.class).collect::<Vec<_>>();
    for kinds in [1, 3, MOST_SHARED as u32, 50] {
        let mut column = ParamsColumn::default();
        let mut expected: Vec<u32> = (0..100).map(|slot| slot % kinds).collect();
        expected.iter().for_each(|&class| column.push(kind(class)));
        assert_eq!(column.values().len(), if kinds == 50 { 100 } else { kinds as usize });

        super::column::permute(vec![&mut column, &mut expected], (5..90).rev().collect());
        assert_eq!(classes(&column), expected);
        let mut changed = column.clone();
        changed.get_mut(7).class = 99;
        expected[7] = 99;
        assert_eq!(classes(&changed), expected);

        column.swap_into_order(&[]);
        column.push(kind(77));
        assert_eq!(classes(&column), [77]);
    }
}
