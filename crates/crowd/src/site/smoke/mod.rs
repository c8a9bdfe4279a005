//! This module holds the smoke of a scene, as zones and as the slices of a fire model, and gives the air at any place.

mod air;

pub(crate) use air::{Air, SpeedInSmoke};

use crate::nav::{Ring, Spot};
use glam::DVec2;
use std::io;
use std::sync::Arc;
use throng_core::geom::{Bounds, Segment, polygon};
use throng_core::sim::{Hazard, Slice};

/// A reflecting object can be seen through smoke up to this optical depth, after Jin.
const OPAQUE: f64 = 3.0;
/// Whatever is within this many metres is found by touch.
const ARMS_LENGTH: f64 = 1.0;
/// A line of sight is sampled at most this many times.
const MOST_SAMPLES: f64 = 16.0;

/// A zone has the same air throughout.
pub(crate) struct Zone {
    pub outline: Ring,
    pub layers: Vec<u8>,
    pub air: Air,
    /// The air changes evenly from clean to `air` between these seconds.
    pub rise: [f64; 2],
    pub end: f64,
}

/// A placed slice gives the air of some layers.
pub(crate) struct PlacedSlice {
    pub slice: Slice,
    pub layers: Vec<u8>,
}

/// A patch is a part of the smoke that people notice, and keep out of, as a whole.
pub(crate) struct Patch {
    pub outline: Ring,
    /// The patch's air is that at this spot.
    pub probe: Spot,
    pub is_zone: bool,
}

pub(crate) struct Smoke {
    pub zones: Vec<Zone>,
    pub slices: Vec<PlacedSlice>,
    pub patches: Vec<Patch>,
    pub law: SpeedInSmoke,
    /// People keep out of smoke from this extinction coefficient on.
    pub avoided_extinction: f64,
    /// People stop at this dose.
    pub incapacitating_dose: f64,
    /// Each layer has the second at which it becomes untenable, if it does.
    pub untenable_at: Vec<Option<f64>>,
}

/// This holds a slice's frames before and after the present time.
#[derive(Clone)]
struct Frames {
    indices: [usize; 2],
    values: [Arc<Vec<f32>>; 2],
    /// The present time is this share of the way from the one to the other.
    share: f64,
}

/// The conditions are the state of the smoke at one time.
#[derive(Clone, Default)]
pub(crate) struct SmokeConditions {
    time: f64,
    frames: Vec<Frames>,
}

impl Zone {
    fn strength(&self, time: f64) -> f64 {
        let [start, full] = self.rise;
        match time + 1e-9 {
            time if time < start || time >= self.end => 0.0,
            time if time >= full => 1.0,
            time => (time - start) / (full - start),
        }
    }
}

impl PlacedSlice {
    pub fn bounds(&self) -> Bounds {
        let [xs, ys] = &self.slice.edges;
        Bounds { min: DVec2::new(xs[0], ys[0]), max: DVec2::new(xs[xs.len() - 1], ys[ys.len() - 1]) }
    }

    pub fn middle_of(&self, cell: usize) -> DVec2 {
        let [xs, ys] = &self.slice.edges;
        let [column, row] = [cell % (xs.len() - 1), cell / (xs.len() - 1)];
        DVec2::new(xs[column].midpoint(xs[column + 1]), ys[row].midpoint(ys[row + 1]))
    }

    fn cell_at(&self, Spot { point, layer }: Spot) -> Option<usize> {
        let [xs, ys] = &self.slice.edges;
        let index = |edges: &[f64], at: f64| edges[1..edges.len() - 1].partition_point(|&edge| edge <= at);
        (self.bounds().contains(point) && self.layers.contains(&layer))
            .then(|| index(ys, point.y) * (xs.len() - 1) + index(xs, point.x))
    }
}

impl SmokeConditions {
    /// Moves on to a time, and reads the frames that it needs. Before its first frame and after its last, a slice is steady.
    pub fn advance(&mut self, smoke: &Smoke, time: f64) -> io::Result<()> {
        self.time = time;
        for (number, PlacedSlice { slice, .. }) in smoke.slices.iter().enumerate() {
            let next = slice.times.partition_point(|&at| at <= time);
            let indices = [next.saturating_sub(1), next.min(slice.times.len() - 1)];
            let held = |index| {
                self.frames
                    .get(number)
                    .and_then(|old| Some(&old.values[old.indices.iter().position(|&it| it == index)?]))
            };
            let [before, after] =
                indices.map(|index| held(index).cloned().map_or_else(|| (slice.read)(index).map(Arc::new), Ok));
            let [from, to] = indices.map(|index| slice.times[index]);
            let frames = Frames {
                indices,
                values: [before?, after?],
                share: if to > from { (time - from) / (to - from) } else { 0.0 },
            };
            match self.frames.get_mut(number) {
                Some(old) => *old = frames,
                None => self.frames.push(frames),
            }
        }
        Ok(())
    }

    /// Returns the air at a spot. Where zones or slices overlap, the worst value of each hazard counts.
    pub fn air(&self, smoke: &Smoke, spot: Spot) -> Air {
        let mut air = Air::CLEAN;
        for zone in smoke
            .zones
            .iter()
            .filter(|zone| zone.layers.contains(&spot.layer) && polygon::contains(&zone.outline, spot.point))
        {
            for hazard in [Hazard::Extinction, Hazard::CarbonMonoxide, Hazard::CarbonDioxide, Hazard::Oxygen] {
                let [clean, full] = [Air::CLEAN, zone.air].map(|air| air.0[hazard as usize]);
                air.worsen(hazard, clean + (full - clean) * zone.strength(self.time));
            }
        }
        for (placed, frames) in smoke.slices.iter().zip(&self.frames) {
            if let Some(cell) = placed.cell_at(spot) {
                let [before, after] = frames.values.each_ref().map(|values| f64::from(values[cell]));
                air.worsen(placed.slice.hazard, before + (after - before) * frames.share);
            }
        }
        air
    }

    /// Returns the cells of the slice with this index whose value exceeds a limit.
    pub fn cells_above(&self, slice: usize, limit: f64) -> impl Iterator<Item = usize> {
        let Frames { values: [before, after], share, .. } = &self.frames[slice];
        let value = move |cell: usize| f64::from(before[cell]) + f64::from(after[cell] - before[cell]) * share;
        (0..before.len()).filter(move |&cell| value(cell) > limit)
    }

    /// Says whether smoke hides one end of a line on this layer from the other.
    pub fn hides(&self, smoke: &Smoke, line: Segment, layer: u8) -> bool {
        let samples = line.length().ceil().min(MOST_SAMPLES);
        let extinction = |index: u32| {
            self.air(smoke, Spot { point: line.at((f64::from(index) + 0.5) / samples), layer }).extinction()
        };
        line.length() > ARMS_LENGTH
            && (0..samples as u32).map(extinction).sum::<f64>() * line.length() / samples > OPAQUE
    }
}
