//! Density, speed and time spent in an area.

use super::sighting::{Glimpse, Movement, Roll};
use super::voronoi::Ground;
use crate::frame::{Gauge, Scale, Zone};
use crate::geom::{Bounds, Region, polygon};
use std::sync::Arc;

/// One frame. Densities are in persons per square metre.
pub(super) struct Reading {
    pub density: f64,
    pub voronoi_density: f64,
    /// `None` while nobody is there.
    pub speed: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct AreaFigures {
    /// Means over all frames.
    pub density: Option<f64>,
    pub voronoi_density: Option<f64>,
    pub voronoi_speed: Option<f64>,
    pub peak_density: f64,
    /// Means over the frames in which somebody was there; the level is that of the mean density, from 0 for A.
    pub speed: Option<f64>,
    pub level: Option<usize>,
    pub scale: Scale,
    /// How long somebody was there at each level.
    pub seconds_at_level: [f64; 6],
    pub visitors: usize,
    /// Mean seconds of a visitor.
    pub time_inside: Option<f64>,
    pub waiting_time: Option<f64>,
}

#[derive(Clone)]
pub(super) struct Watch {
    pub gauge: Gauge<Zone>,
    bounds: Bounds,
    size: f64,
    ground: Arc<Ground>,
    visitors: (Roll, usize),
    sums: Sums,
}

/// Over the frames that count.
#[derive(Clone, Default)]
struct Sums {
    present: u64,
    most_present: usize,
    waiting: u64,
    voronoi_density: f64,
    voronoi_speed: f64,
    speed: f64,
    frames_with_speed: u64,
    frames_at_level: [u64; 6],
}

impl Watch {
    pub fn new(gauge: Gauge<Zone>, walkable: &Region) -> Self {
        let (outline, ground) = (&gauge.place.outline, Arc::new(Ground::new(&gauge.place, walkable)));
        let (bounds, size) = (Bounds::of(outline.iter().copied()), polygon::signed_area(outline).abs());
        Self { gauge, bounds, size, ground, visitors: Default::default(), sums: Sums::default() }
    }

    /// The frame goes into the figures if it `counts`.
    pub fn see(&mut self, Glimpse { people, .. }: &Glimpse, counts: bool) -> Reading {
        let level = people.iter().enumerate().filter(|(_, person)| self.gauge.is_level_with(person.now.position.z));
        let places = level.map(|(index, person)| (index, person.now.position.truncate()));
        let inside = places
            .clone()
            .filter(|&(_, at)| self.bounds.contains(at) && polygon::contains(&self.gauge.place.outline, at));
        let inside: Vec<&Movement> = inside.map(|(index, _)| &people[index]).collect();
        let (claims, speeds) = (self.ground.claims(places), inside.iter().filter_map(|person| person.speed));
        let reading = Reading {
            density: inside.len() as f64 / self.size,
            voronoi_density: claims.iter().fold(0.0, |sum, claim| sum + claim.share) / self.size,
            speed: Some(speeds.clone().sum::<f64>() / speeds.count() as f64).filter(|speed| speed.is_finite()),
        };
        if counts {
            let (sums, (roll, visitors)) = (&mut self.sums, &mut self.visitors);
            *visitors += inside.iter().filter(|person| roll.insert(person.now.id)).count();
            sums.present += inside.len() as u64;
            sums.most_present = sums.most_present.max(inside.len());
            sums.waiting += inside.iter().filter(|person| person.is_waiting()).count() as u64;
            sums.voronoi_density += reading.voronoi_density;
            sums.voronoi_speed +=
                claims.iter().filter_map(|it| Some(it.area * people[it.person].speed?)).sum::<f64>() / self.size;
            sums.speed += reading.speed.unwrap_or(0.0);
            sums.frames_with_speed += u64::from(reading.speed.is_some());
            sums.frames_at_level[self.gauge.place.scale.level(reading.density)] += u64::from(!inside.is_empty());
        }
        reading
    }

    /// So many `frames` count, the empty ones too, and each stands for so many `seconds`.
    pub fn figures(&self, frames: u64, seconds: f64) -> AreaFigures {
        let (sums, scale, visitors) = (&self.sums, self.gauge.place.scale, self.visitors.1);
        let (mean, densities) =
            (|sum: f64, count: u64| (count > 0).then(|| sum / count as f64), sums.present as f64 / self.size);
        AreaFigures {
            density: mean(densities, frames),
            voronoi_density: mean(sums.voronoi_density, frames),
            voronoi_speed: mean(sums.voronoi_speed, frames),
            peak_density: sums.most_present as f64 / self.size,
            speed: mean(sums.speed, sums.frames_with_speed),
            level: mean(densities, sums.frames_at_level.iter().sum()).map(|density| scale.level(density)),
            scale,
            seconds_at_level: sums.frames_at_level.map(|frames| frames as f64 * seconds),
            visitors,
            time_inside: mean(sums.present as f64 * seconds, visitors as u64),
            waiting_time: mean(sums.waiting as f64 * seconds, visitors as u64),
        }
    }
}
