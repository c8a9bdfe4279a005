//! A trip is one car's planning problem on the lattice: its two ends, the cars in its way, and what each step costs.

use super::road::{DS, DT, DV, Road, State, TICK, TICKS};
use std::ops::RangeInclusive;
use throng_formats::Vehicle;

/// A lane change costs this much.
pub(crate) const LANE_CHANGE: f64 = 10.0;
/// Each metre per second of changed speed costs this much.
const SPEED_CHANGE: f64 = 1.0;
/// Each second at half the safe gap costs this much.
const PROXIMITY: f64 = 1.0;
/// A gap of at least this many metres costs nothing.
pub(crate) const SAFE_GAP: f64 = 10.0;
/// Each second at 1 m from the smoothest path between the records costs this much, on a trip of 10 s. The cost falls
/// with the cube of a trip's duration, as does what is known about the middle of the trip.
const DEVIATION: f64 = 1.0;
/// A car that must change lane most likely does so in the middle of its trip. Each second that it drives straight in another
/// lane than its entry's before the first of these shares of the trip, or than its exit's after the second, has a small cost.
const MIDDLE: [f64; 2] = [0.4, 0.6];
const UNLIKELY_LANE: f64 = 0.1;
/// Two vehicles count as at least this many metres long together.
/// Shorter ones could pass through each other between ticks.
const SHORTEST: f64 = 3.5;
/// A search keeps near the line of a steady drive where that is needed to hold its steps times places times speeds below this.
const MOST_STATES: usize = 100_000_000;

/// A span is the stretch of a lane that another car blocks at one tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub rear: f64,
    pub front: f64,
    /// The owner is the other car's line number in the records.
    pub owner: usize,
}

pub(crate) struct Trip<'a> {
    /// If the car uses a ramp, this road counts the lane of the ramps among its own.
    pub road: Road,
    pub vehicle: &'a Vehicle,
    pub first_tick: i64,
    /// The trip's places count from this position on the road, in metres.
    pub origin: f64,
    pub start: State,
    pub goal: State,
    /// The top speed is in units of `DV`.
    pub top_speed: i32,
    /// For each step, the car can still be on time from these places.
    pub reachable: Vec<RangeInclusive<i32>>,
    /// For each step, this is the position of the smoothest path, in metres.
    smoothest: Vec<f64>,
    deviation: f64,
    /// The spans are indexed by tick and then by lane.
    spans: Vec<Vec<Span>>,
}

pub(crate) fn first_tick(vehicle: &Vehicle) -> i64 {
    (vehicle.ends[0].time / TICK).round() as i64
}

pub(crate) fn steps(vehicle: &Vehicle) -> u32 {
    ((vehicle.ends[1].time - first_tick(vehicle) as f64 * TICK) / DT).round().max(1.0) as u32
}

pub(crate) fn places(road: &Road, vehicle: &Vehicle) -> [f64; 2] {
    let entry = vehicle.ends[0].place.or_else(|| Some(road.ramp_of(vehicle, 0)?.from));
    let exit = vehicle.ends[1].place.or_else(|| Some(road.ramp_of(vehicle, 1)?.to));
    [entry.unwrap_or(0.0), exit.unwrap_or(road.length)]
}

/// Returns the distance between two cars' centres at which they touch, so that one of them can be treated as a point.
pub(crate) fn reach(one: &Vehicle, other: &Vehicle) -> f64 {
    (one.length + other.length).max(SHORTEST) / 2.0
}

impl<'a> Trip<'a> {
    pub fn new(road: &Road, vehicle: &'a Vehicle, steps: u32) -> Self {
        let [origin, end] = places(road, vehicle);
        let closed = road.closed_beside(vehicle);
        let road = Road { lanes: road.lanes + u8::from(!closed.is_empty()), ..road.clone() };
        let [entry, exit] = vehicle.ends;
        let seconds = f64::from(steps) * DT;
        let top = road.top_speed([entry.speed, exit.speed], (end - origin) / seconds);
        let [first, last] = [entry, exit].map(|it| ((it.speed / DV).round() as i32).min(top));
        // The parity of place plus speed never changes.
        let odd = f64::from((first + last) % 2);
        let place = ((((end - origin) / DS - odd) / 2.0).round().max(0.0) * 2.0 + odd) as i32;
        let start = State { step: 0, place: 0, speed: first, lane: entry.lane as u8 - 1, curve: None };
        let goal = State { step: steps, place, speed: last, lane: exit.lane as u8 - 1, curve: None };

        let count = steps as i32;
        let travelled = |speed: &dyn Fn(i32) -> i32| -> Vec<i32> {
            (0..=count)
                .scan(0, |sum, step| Some(std::mem::replace(sum, *sum + speed(step) + speed(step + 1))))
                .collect()
        };
        let least = travelled(&|step| (first - step).max(last - (count - step)).max(0));
        let most = travelled(&|step| (first + step).min(last + (count - step)).min(top));
        let back = |sums: &[i32], step: usize| place - (sums[steps as usize] - sums[step]);
        let mut reachable: Vec<RangeInclusive<i32>> = (0..=steps as usize)
            .map(|step| least[step].max(back(&most, step))..=most[step].min(back(&least, step)))
            .collect();
        let most_places = MOST_STATES / top.max(2 * i32::from(road.lanes)) as usize;
        if reachable.iter().map(|places| places.size_hint().0).sum::<usize>() > most_places {
            let half = (most_places / reachable.len() / 2) as i32;
            for (places, step) in reachable.iter_mut().zip(0..) {
                let steady =
                    ((i64::from(place) * step / i64::from(steps)) as i32).max(*places.start()).min(*places.end());
                *places = (steady - half).max(*places.start())..=(steady + half).min(*places.end());
            }
        }

        let cubic = |u: f64| {
            (end - origin) * u * u * (3.0 - 2.0 * u)
                + seconds * u * (1.0 - u) * (entry.speed * (1.0 - u) - exit.speed * u)
        };
        let smoothest = (0..=steps).map(|step| cubic(f64::from(step) / f64::from(steps))).collect();
        let mut spans = vec![Vec::new(); (steps as usize * TICKS + 1) * usize::from(road.lanes)];
        let span = |(index, [rear, front]): (usize, &[f64; 2])| Span {
            rear: rear - origin,
            front: front - origin,
            owner: usize::MAX - index,
        };
        for lanes in spans.chunks_mut(road.lanes.into()) {
            lanes[lanes.len() - 1].extend(closed.iter().enumerate().map(span));
        }
        let deviation = DEVIATION * DT * 1000.0 / (seconds * seconds * seconds).max(1000.0);
        Self {
            road,
            vehicle,
            first_tick: first_tick(vehicle),
            origin,
            start,
            goal,
            top_speed: top,
            reachable,
            smoothest,
            deviation,
            spans,
        }
    }

    /// Notes another car at a tick, unless it could not matter then.
    pub fn obstruct(&mut self, tick: i64, other: &Vehicle, place: f64, side: f64) {
        let Some(tick) =
            usize::try_from(tick - self.first_tick).ok().filter(|&tick| tick <= self.goal.step as usize * TICKS)
        else {
            return;
        };
        let half = reach(self.vehicle, other);
        let place = place - self.origin;
        let [near, far] = [self.reachable[tick / TICKS].start(), self.reachable[tick.div_ceil(TICKS)].end()]
            .map(|&it| f64::from(it) * DS);
        if (near - half - SAFE_GAP..=far + half + SAFE_GAP).contains(&place) {
            for lane in self.road.lanes_under(side, other.width) {
                self.spans[tick * usize::from(self.road.lanes) + lane].push(Span {
                    rear: place - half,
                    front: place + half,
                    owner: other.line,
                });
            }
        }
    }

    pub fn spans(&self, tick: usize, lane: usize) -> &[Span] {
        &self.spans[tick * usize::from(self.road.lanes) + lane]
    }

    /// Returns the gap to the nearest car ahead or behind, bumper to bumper, in metres. It is capped at [`SAFE_GAP`].
    pub fn gap(&self, tick: usize, place: f64, side: f64) -> f64 {
        let spans = self.road.lanes_under(side, self.vehicle.width).flat_map(|lane| self.spans(tick, lane));
        spans.map(|span| (span.rear - place * DS).max(place * DS - span.front)).fold(SAFE_GAP, f64::min)
    }

    pub fn proximity_cost(gap: f64) -> f64 {
        if gap > 0.0 { PROXIMITY * (SAFE_GAP / gap - 1.0) * DT } else { f64::INFINITY }
    }

    pub fn speed_cost(change: i32) -> f64 {
        SPEED_CHANGE * f64::from(change.abs()) * DV
    }

    pub fn deviation_cost(&self, step: u32, place: i32) -> f64 {
        let off = f64::from(place) * DS - self.smoothest[step as usize];
        self.deviation * off * off
    }

    fn lane_cost(&self, state: State) -> f64 {
        let share = f64::from(state.step) / f64::from(self.goal.step);
        let is_early = share < MIDDLE[0] && state.lane != self.start.lane;
        let is_late = share > MIDDLE[1] && state.lane != self.goal.lane;
        let must_change = self.start.lane != self.goal.lane;
        if must_change && state.curve.is_none() && (is_early || is_late) { UNLIKELY_LANE * DT } else { 0.0 }
    }

    /// Returns the cost of a step, which is infinite if the car overlaps another at any tick.
    pub fn cost(&self, from: State, to: State) -> f64 {
        let mut gap = SAFE_GAP;
        for ticks in 1..=TICKS {
            let [place, _, side] = from.towards(to, ticks);
            gap = self.gap(from.step as usize * TICKS + ticks, place, side);
            if gap <= 0.0 {
                break;
            }
        }
        let change = if from.starts_change(to) { LANE_CHANGE } else { 0.0 };
        change
            + Self::speed_cost(to.speed - from.speed)
            + Self::proximity_cost(gap)
            + self.lane_cost(to)
            + self.deviation_cost(to.step, to.place)
    }
}
