//! Measures density, speed and time spent in an area.

use super::AreaResults;
use super::busiest::Busiest;
use super::observation::{Movement, TrackPoint};
use super::voronoi::Claim;
use glam::DVec2;
use throng_core::bit_set::BitSet;
use throng_core::frame::{Detector, Zone};
use throng_core::geom::{Bounds, polygon};

/// A reading describes an area in one frame. Densities are in persons per square metre.
pub(super) struct Reading {
    pub density: f64,
    pub voronoi_density: f64,
    /// The mean speed is `None` if nobody inside has a known speed.
    pub speed: Option<f64>,
}

#[derive(Clone)]
pub(super) struct AreaMonitor {
    pub detector: Detector<Zone>,
    bounds: Bounds,
    size: f64,
    seconds_per_frame: f64,
    visitors: BitSet,
    busiest: Busiest,
    sums: Sums,
}

/// These totals cover the frames in the detector's time window.
#[derive(Clone, Default)]
struct Sums {
    visitors: usize,
    still_inside: usize,
    present: u64,
    most_present: usize,
    waiting: u64,
    voronoi_density: f64,
    voronoi_speed: f64,
    frames_with_voronoi_speed: u64,
    speed: f64,
    frames_with_speed: u64,
    frames_at_level: [u64; 6],
}

impl AreaMonitor {
    pub fn new(detector: Detector<Zone>, seconds_per_frame: f64) -> Self {
        let outline = &detector.place.outline;
        Self {
            bounds: Bounds::of(outline.iter().copied()),
            size: polygon::signed_area(outline).abs(),
            detector,
            seconds_per_frame,
            visitors: BitSet::default(),
            busiest: Busiest::new(seconds_per_frame),
            sums: Sums::default(),
        }
    }

    /// Measures one frame, and adds it to the totals if `counts` is set.
    /// `places` lists the people on the area's floor, each with their index.
    pub fn see(
        &mut self,
        TrackPoint { time, people, .. }: &TrackPoint,
        places: &[(usize, DVec2)],
        claims: &[Claim],
        counts: bool,
    ) -> Reading {
        let inside = places
            .iter()
            .filter(|&&(_, at)| self.bounds.contains(at) && polygon::contains(&self.detector.place.outline, at));
        let inside: Vec<&Movement> = inside.map(|&(index, _)| &people[index]).collect();
        let reading = Reading {
            density: inside.len() as f64 / self.size,
            voronoi_density: claims.iter().fold(0.0, |sum, claim| sum + claim.share) / self.size,
            speed: weighted_mean(inside.iter().filter_map(|person| Some((person.speed?, 1.0)))),
        };
        if counts {
            let voronoi_speed = weighted_mean(claims.iter().filter_map(|it| Some((people[it.person].speed?, it.area))));
            let sums = &mut self.sums;
            sums.visitors += inside.iter().filter(|person| self.visitors.insert(person.now.id)).count();
            sums.still_inside = inside.iter().filter(|person| !person.now.finished).count();
            sums.present += inside.len() as u64;
            sums.most_present = sums.most_present.max(inside.len());
            sums.waiting += inside.iter().filter(|person| person.is_waiting() && !person.now.finished).count() as u64;
            sums.voronoi_density += reading.voronoi_density;
            sums.voronoi_speed += voronoi_speed.unwrap_or(0.0);
            sums.frames_with_voronoi_speed += u64::from(voronoi_speed.is_some());
            sums.speed += reading.speed.unwrap_or(0.0);
            sums.frames_with_speed += u64::from(reading.speed.is_some());
            sums.frames_at_level[self.detector.place.scale.level(reading.density)] += u64::from(!inside.is_empty());
            self.busiest.add(*time, inside.len());
        }
        reading
    }

    pub fn footprint(&self) -> usize {
        self.busiest.footprint()
    }

    /// Returns the results for a window of `frames` frames, including empty ones, that starts at `first` seconds.
    pub fn figures(&self, first: f64, frames: u64) -> AreaResults {
        let sums = &self.sums;
        let seconds = self.seconds_per_frame;
        let mean = |sum: f64, count: u64| (count > 0).then(|| sum / count as f64);
        let busiest_period = self.busiest.period(self.size, first, frames);
        let scale = self.detector.place.scale;
        AreaResults {
            density: mean(sums.present as f64 / self.size, frames),
            voronoi_density: mean(sums.voronoi_density, frames),
            peak_density: sums.most_present as f64 / self.size,
            speed: mean(sums.speed, sums.frames_with_speed),
            voronoi_speed: mean(sums.voronoi_speed, sums.frames_with_voronoi_speed),
            level_of_service: busiest_period.map(|period| scale.letter(period.density)),
            busiest_period,
            scale,
            seconds_at_level: sums.frames_at_level.map(|frames| frames as f64 * seconds),
            visitors: sums.visitors,
            still_inside: sums.still_inside,
            time_inside: mean(sums.present as f64 * seconds, sums.visitors as u64),
            waiting_inside: mean(sums.waiting as f64 * seconds, sums.visitors as u64),
        }
    }
}

/// Returns the weighted mean of pairs of a value and its weight.
fn weighted_mean(values: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let [sum, weight] = values.fold([0.0; 2], |[sum, total], (value, weight)| [sum + value * weight, total + weight]);
    (weight > 0.0).then(|| sum / weight)
}
