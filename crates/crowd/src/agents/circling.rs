//! This module notices agents that keep moving, but stay in one place.

use super::{AgentStore, CHUNK, Intent};
use glam::IVec2;
use rayon::prelude::*;

/// An agent is circling if it stays within `PATCH` radii of one point while it wants to walk `WASTED` radii.
const PATCH: f64 = 15.0;
const WASTED: f32 = 200.0;
const UNITS_PER_METRE: f64 = 8192.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CirclingDetector {
    /// The anchor is in wrapping fixed-point units, which are exact enough anywhere on the map.
    anchor: IVec2,
    /// The agent has wanted to walk this many radii since it was at the anchor.
    wanted: f32,
    /// The agent had entered this many states when it was at the anchor.
    entries: u32,
}

impl AgentStore {
    pub fn is_circling(&self, slot: usize) -> bool {
        self.circling_detectors.get(slot).is_some_and(|detector| detector.wanted >= WASTED)
    }

    /// Updates everyone's detector, `elapsed` seconds after the last call.
    pub fn detect_circling(&mut self, intents: &[Intent], elapsed: f32) {
        self.circling_detectors.0.resize(self.ids.len(), CirclingDetector::default());
        self.circling_detectors.par_iter_mut().enumerate().with_min_len(CHUNK).for_each(|(slot, circling)| {
            let position = (self.motion[slot].position * UNITS_PER_METRE).as_i64vec2().as_ivec2();
            let radius = self.params[slot].radius;
            let speed = intents[slot].speed;
            let entries = self.behavior_states[slot].entries;
            let left = position.wrapping_sub(circling.anchor).as_dvec2().length()
                > PATCH * UNITS_PER_METRE * f64::from(radius);
            // An agent that drifts out of the patch while it is blocked is still circling.
            if (left && self.motion[slot].blocked < 1.0) || speed < 0.01 || entries != circling.entries {
                *circling = CirclingDetector { anchor: position, wanted: 0.0, entries };
            } else {
                circling.wanted += speed * elapsed / radius;
            }
        });
    }
}
