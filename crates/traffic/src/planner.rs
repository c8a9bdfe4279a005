//! Plans cars one at a time in order of entry, each round those before it, and forgets them when they have left.

use super::road::{DS, DT, DV, Road, TICK, TICKS};
use super::search::{Failure, SEARCHES};
use super::smoothing::Corridor;
use super::trip::{Trip, first_tick, places, reach, steps};
use std::collections::VecDeque;
use std::sync::Arc;
use throng_formats::{Passage, Unplaced, Vehicle};

/// No trip may take longer than this many seconds.
const LONGEST_TRIP: f64 = 3600.0;
const LATEST: f64 = 1e11;
/// The way is reserved for a later car for this many ticks after its entry, and before its exit.
const RESERVED: i64 = 8;

/// A sample is a car's state at one tick. `s` runs along the road and `d` from its left edge, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub s: f64,
    pub d: f64,
    pub speed: f64,
}

#[derive(Debug, PartialEq)]
pub struct Plan {
    /// For a chain of sensors, this has the entry of the first section and the exit of the last.
    pub vehicle: Vehicle,
    pub first_tick: i64,
    /// There is one sample for each tick.
    pub samples: Vec<Sample>,
    pub cost: f64,
    pub lane_changes: usize,
    /// The plan misses its records by at most these seconds, metres and metres per second.
    pub residuals: [f64; 3],
}

pub type Outcome = Result<Arc<Plan>, Unplaced>;

#[derive(Clone)]
pub struct Planner {
    road: Road,
    /// A record may arrive after that of a car that entered up to this many seconds later.
    window: f64,
    /// The pending vehicles are in order of priority.
    pending: VecDeque<Vehicle>,
    retained: Vec<Arc<Plan>>,
    /// `last_entry` is the entry time of the last record. `clock` is the latest entry time that two records in a row
    /// have reached, so that one wrong time moves nothing. `settled` is the first tick of the last car that was
    /// planned.
    last_entry: f64,
    clock: f64,
    settled: i64,
}

/// Vehicles are planned in rising order of these fields.
#[derive(PartialEq, PartialOrd)]
struct Priority {
    first_tick: i64,
    /// This is the negated position of entry, so that the vehicle in front comes first.
    distance_back: f64,
    entry_lane: f64,
    exit_time: f64,
}

impl Plan {
    pub fn last_tick(&self) -> i64 {
        self.first_tick + self.samples.len() as i64 - 1
    }

    /// Adds the plan of the next section, which begins with this plan's last sample.
    fn append(&mut self, next: Self) {
        self.vehicle.ends[1] = next.vehicle.ends[1];
        self.samples.extend(&next.samples[1..]);
        self.cost += next.cost;
        self.lane_changes += next.lane_changes;
        self.residuals.iter_mut().zip(next.residuals).for_each(|(own, other)| *own = own.max(other));
    }
}

impl Road {
    /// Returns the lane at `d` metres from the left edge, counting from 1.
    pub fn lane_at(&self, d: f64) -> u32 {
        (d / self.lane_width) as u32 + 1
    }

    /// Returns the lateral position at `d` metres from the left edge, in lanes from the middle of the first.
    fn side_at(&self, d: f64) -> f64 {
        d / self.lane_width - 0.5
    }

    /// Returns why a vehicle's record is impossible on this road, if it is.
    fn rejection_reason(&self, vehicle: &Vehicle) -> Option<String> {
        let [entry, exit] = vehicle.ends;
        let [from, to] = places(self, vehicle);
        let off_ramps = (0..2).filter(|&end| self.ramp_of(vehicle, end).is_none());
        let odd_lane = off_ramps
            .map(|end| vehicle.ends[end].lane)
            .find(|lane| lane.fract() != 0.0 || !(1.0..=self.lanes.into()).contains(lane));
        let max_speed = self.max_speed.unwrap_or(Self::MAX_SPEEDS[1]);
        let odd_speed = [entry.speed, exit.speed].into_iter().find(|speed| !(0.0..=max_speed).contains(speed));
        let reason = if exit.time <= entry.time {
            format!("it exits at {} s, which is not after its entry at {} s", exit.time, entry.time)
        } else if exit.time - entry.time > LONGEST_TRIP {
            format!("it takes longer than the limit of {LONGEST_TRIP} s")
        } else if entry.time.abs() > LATEST {
            format!("its time is past the limit of {LATEST:e} s")
        } else if odd_lane == Some(f64::from(self.lanes) + 1.0) && !self.ramps.is_empty() {
            format!("lane {} is that of the ramps, but its entry_s or exit_s picks out none of them", self.lanes + 1)
        } else if let Some(lane) = odd_lane {
            format!("there is no lane {lane}: they count from 1 to {}", self.lanes)
        } else if let Some(speed) = odd_speed {
            format!("its speed of {speed} m/s is not between 0 and the top speed of {max_speed}")
        } else if !(vehicle.length > 0.0 && vehicle.length <= 100.0) {
            "its length must be above 0 and at most 100 m".into()
        } else if !(vehicle.width > 0.0 && vehicle.width <= self.lane_width) {
            format!("its width must be above 0 and at most a lane's {} m", self.lane_width)
        } else if to < from {
            "it exits behind its entry".into()
        } else if from < -vehicle.length || to > self.length + vehicle.length {
            // A centre may be off the road while part of the vehicle is on it.
            format!("it is not on the road, which runs from 0 to {} m", self.length)
        } else {
            return None;
        };
        Some(reason)
    }
}

fn unplaced(vehicle: &Vehicle, reason: String) -> Unplaced {
    Unplaced { id: vehicle.id.clone(), line: vehicle.line, reason }
}

impl Planner {
    pub fn new(road: Road, window: f64) -> Self {
        Self {
            road,
            window,
            pending: VecDeque::new(),
            retained: Vec::new(),
            last_entry: f64::MIN,
            clock: f64::MIN,
            settled: i64::MIN,
        }
    }

    pub fn add(&mut self, vehicle: Vehicle) -> Result<(), Unplaced> {
        let late = || format!("its record came more than the window of {} s after those of later cars", self.window);
        if let Some(reason) =
            self.road.rejection_reason(&vehicle).or_else(|| (first_tick(&vehicle) < self.settled).then(late))
        {
            return Err(unplaced(&vehicle, reason));
        }
        let entry = vehicle.ends[0].time;
        self.clock = self.clock.max(entry.min(std::mem::replace(&mut self.last_entry, entry)));
        // Among cars that enter at once, the one in front comes first. The order of the rows decides nothing.
        let priority = |it: &Vehicle| Priority {
            first_tick: first_tick(it),
            distance_back: -places(&self.road, it)[0],
            entry_lane: it.ends[0].lane,
            exit_time: it.ends[1].time,
        };
        let place =
            self.pending.partition_point(|other| (priority(other), &other.id) <= (priority(&vehicle), &vehicle.id));
        self.pending.insert(place, vehicle);
        Ok(())
    }

    /// Tells the planner that no more records will come.
    pub fn close(&mut self) {
        self.clock = f64::INFINITY;
    }

    pub(crate) fn pending(&self) -> impl ExactSizeIterator<Item = &Vehicle> {
        self.pending.iter()
    }

    #[cfg(test)]
    pub(crate) fn held(&self) -> usize {
        self.pending.len() + self.retained.len()
    }

    /// Returns the indices of the first pending record and of those that continue it from sensor to sensor.
    fn first_chain(&self) -> Vec<usize> {
        let next = |&index: &usize| {
            let own = &self.pending[index];
            let tick = (own.ends[1].time / TICK).round() as i64;
            let first = self.pending.partition_point(|other| first_tick(other) < tick).max(index + 1);
            let mut candidates =
                (first..self.pending.len()).take_while(|&other| first_tick(&self.pending[other]) == tick);
            candidates.find(|&other| {
                let other = &self.pending[other];
                other.id == own.id && (places(&self.road, other)[0] - places(&self.road, own)[1]).abs() < 1e-6
            })
        };
        std::iter::successors((!self.pending.is_empty()).then_some(0), next).collect()
    }

    /// Plans the next car, once every car that could enter before it exits is known.
    pub fn plan_next(&mut self) -> Option<Outcome> {
        let chain = self.first_chain();
        if self.pending[*chain.last()?].ends[1].time + 3.0 * DT >= self.clock - self.window {
            return None;
        }
        // The last section is removed first, so that the other indices still hold.
        let mut sections: Vec<Vehicle> =
            chain.into_iter().rev().filter_map(|index| self.pending.remove(index)).collect();
        sections.reverse();
        self.settled = first_tick(&sections[0]);
        self.retained.retain(|plan| plan.last_tick() >= self.settled);
        Some(self.plan_chain(&sections).map(|plan| Arc::clone(self.retained.push_mut(Arc::new(plan)))))
    }

    fn plan_chain(&self, sections: &[Vehicle]) -> Result<Plan, Unplaced> {
        let mut plan = self.plan_section(&sections[0], None)?;
        for [before, section] in sections.array_windows() {
            let [seen, entry] = [before.ends[1], section.ends[0]];
            if seen.lane != entry.lane || (seen.speed - entry.speed).abs() > 0.01 {
                return Err(unplaced(
                    section,
                    format!("its entry has another lane or speed than its exit on line {}", before.line),
                ));
            }
            let last = plan.samples[plan.samples.len() - 1];
            let mut section = section.clone();
            section.ends[0] = Passage { time: plan.last_tick() as f64 * TICK, speed: last.speed, ..entry };
            plan.append(self.plan_section(&section, Some(last))?);
        }
        Ok(plan)
    }

    /// Plans a car from one sensor to the next. If it has come through an earlier section, it goes on from that `start`.
    fn plan_section(&self, vehicle: &Vehicle, start: Option<Sample>) -> Result<Plan, Unplaced> {
        let steps = steps(vehicle);
        let mut first_failure = None;
        // An exit that is a step off is tried on the side of the recorded time first.
        let is_later = vehicle.ends[1].time >= first_tick(vehicle) as f64 * TICK + f64::from(steps) * DT;
        let near = if is_later { steps + 1 } else { steps - 1 };
        let far = if is_later { steps - 1 } else { steps + 1 };
        for (steps, reserves) in
            [(steps, true), (steps, false), (near, false), (far, false)].into_iter().filter(|it| it.0 > 0)
        {
            match self.attempt(vehicle, start, steps, reserves) {
                Ok(plan) => return Ok(plan),
                Err(failure) => first_failure = first_failure.or((!reserves).then_some(failure)),
            }
        }
        if let Some(plan) = self.plan_without_lattice(vehicle, start) {
            return Ok(plan);
        }
        let reason = match first_failure.unwrap_or(Failure::Blocked) {
            Failure::OutOfReach => {
                "it cannot cover that distance in that time within the limits of speed and acceleration"
            }
            Failure::EntryTaken => "another vehicle is where it enters",
            Failure::ExitTaken => "another vehicle is where it exits",
            Failure::Blocked => "earlier vehicles block every path, or there is no room for its lane changes",
            Failure::GaveUp => "no way past the earlier vehicles was found within the search's limit",
        };
        Err(unplaced(vehicle, reason.into()))
    }

    /// Shows `visit` each place that is kept free for a later car up to a tick: the tick, the car, its position and its side.
    fn visit_reservations(&self, last_tick: i64, mut visit: impl FnMut(i64, &Vehicle, f64, f64)) {
        for other in self.pending.iter().take_while(|other| first_tick(other) <= last_tick) {
            let [entry, exit] = other.ends;
            let [from, to] = places(&self.road, other);
            let first = first_tick(other);
            let ticks = i64::from(super::trip::steps(other)) * TICKS as i64;
            for tick in 0..=RESERVED.min((ticks - 1) / 2) {
                visit(first + tick, other, from + entry.speed * tick as f64 * TICK, entry.lane - 1.0);
                visit(first + ticks - tick, other, to - exit.speed * tick as f64 * TICK, exit.lane - 1.0);
            }
        }
    }

    pub(crate) fn trip<'a>(&'a self, vehicle: &'a Vehicle, steps: u32, reserves: bool) -> Trip<'a> {
        let mut trip = Trip::new(&self.road, vehicle, steps);
        for plan in &self.retained {
            for (tick, sample) in (plan.first_tick..).zip(&plan.samples) {
                trip.obstruct(tick, &plan.vehicle, sample.s, self.road.side_at(sample.d));
            }
        }
        if reserves {
            let last_tick = trip.first_tick + i64::from(steps) * TICKS as i64;
            self.visit_reservations(last_tick, |tick, other, place, side| trip.obstruct(tick, other, place, side));
        }
        trip
    }

    /// Returns the room that the other cars and the ends of ramps leave round a path of the lattice, for at least so many ticks.
    fn corridor(&self, trip: &Trip, rough: &[Sample], ticks: usize) -> Corridor<'_> {
        let mut corridor = Corridor::new(rough, trip.first_tick, ticks);
        let ticks = corridor.ticks();
        let own_lanes = |corridor: &Corridor, tick| {
            trip.road.lanes_under(self.road.side_at(corridor.rough_at(tick).d), trip.vehicle.width)
        };
        let stretch_of = |corridor: &Corridor, tick, other: &Vehicle, place: f64, side| {
            let own = ticks.contains(&tick).then(|| own_lanes(corridor, tick))?;
            let half = reach(trip.vehicle, other);
            trip.road
                .lanes_under(side, other.width)
                .any(|lane| own.contains(&lane))
                .then_some([place - half, place + half])
        };
        for plan in &self.retained {
            for (tick, sample) in (plan.first_tick..).zip(&plan.samples) {
                if let Some(stretch) = stretch_of(&corridor, tick, &plan.vehicle, sample.s, self.road.side_at(sample.d))
                {
                    corridor.avoid(tick, stretch, Some(plan));
                }
            }
        }
        self.visit_reservations(*ticks.end(), |tick, other, place, side| {
            let is_kept = |&[rear, front]: &[f64; 2]| !(rear..=front).contains(&corridor.rough_at(tick).s);
            if let Some(stretch) = stretch_of(&corridor, tick, other, place, side).filter(is_kept) {
                corridor.avoid(tick, stretch, None);
            }
        });
        for stretch in self.road.closed_beside(trip.vehicle) {
            for tick in ticks.clone() {
                if own_lanes(&corridor, tick).contains(&self.road.lanes.into()) {
                    corridor.avoid(tick, stretch, None);
                }
            }
        }
        corridor
    }

    /// Returns the ticks between a car's records, and its states at the first and the last of them.
    fn exact_ends(&self, trip: &Trip, start: Option<Sample>) -> (usize, [Sample; 2]) {
        let ticks = ((trip.vehicle.ends[1].time / TICK).round() as i64 - trip.first_tick).max(0);
        // A record's time falls between two ticks, so the car is a little before its sensor or past it.
        let exact = |end: usize, tick: i64| {
            let Passage { time, speed, lane, .. } = trip.vehicle.ends[end];
            let s = places(&self.road, trip.vehicle)[end] + speed * (tick as f64 * TICK - time);
            Sample { s, speed, d: (lane - 0.5) * self.road.lane_width }
        };
        (ticks as usize, [start.unwrap_or(exact(0, trip.first_tick)), exact(1, trip.first_tick + ticks)])
    }

    /// Returns the limit on the speed of a smooth path with this mean.
    fn top_speed(&self, trip: &Trip, mean: f64) -> f64 {
        self.road.max_speed.map_or(f64::from(trip.top_speed) * DV, |limit| limit.max(mean))
    }

    /// Plans a car that keeps its lane. Between close sensors, rounding to the lattice can make even a steady drive impossible.
    fn plan_without_lattice(&self, vehicle: &Vehicle, start: Option<Sample>) -> Option<Plan> {
        let trip = Trip::new(&self.road, vehicle, steps(vehicle).max(1));
        let (ticks, [first, last]) = self.exact_ends(&trip, start);
        let speed = (last.s - first.s) / (ticks as f64 * TICK);
        if vehicle.ends[0].lane != vehicle.ends[1].lane || ticks < 2 || speed > self.road.max_speed.unwrap_or(f64::MAX)
        {
            return None;
        }
        let steady: Vec<_> =
            (0..=ticks).map(|tick| Sample { s: first.s + speed * tick as f64 * TICK, speed, ..last }).collect();
        let samples =
            self.corridor(&trip, &steady, ticks).smooth([first, last], ticks, self.top_speed(&trip, speed))?;
        Some(Plan {
            vehicle: vehicle.clone(),
            first_tick: trip.first_tick,
            samples,
            cost: 0.0,
            lane_changes: 0,
            residuals: [0.0; 3],
        })
    }

    /// Smooths a path so that it meets its records exactly, or else as nearly as the other cars allow.
    fn smoothed(&self, trip: &Trip, rough: Vec<Sample>, start: Option<Sample>) -> Option<Vec<Sample>> {
        let (ticks, [first, last]) = self.exact_ends(trip, start);
        let mut corridor = self.corridor(trip, &rough, ticks);
        let rounded = [rough[0], rough[rough.len() - 1]];
        let top_speed = self.top_speed(trip, (last.s - first.s) / (ticks.max(1) as f64 * TICK));
        if let Some(exact) = corridor.smooth([first, last], ticks, top_speed) {
            return Some(exact);
        }
        // The records count for more than a comfortable gap, so the car closes up before it is early or late.
        corridor.tighten();
        let smooth = |ends, ticks| corridor.smooth(ends, ticks, top_speed);
        let planned = rough.len() - 1;
        let mut durations =
            (0..=ticks.abs_diff(planned)).map(|off| if planned > ticks { ticks + off } else { ticks - off });
        let best =
            durations.find_map(|ticks| smooth([first, last], ticks)).or_else(|| smooth([first, rounded[1]], planned));
        // A later section cannot begin anywhere but at the end of the one before.
        if start.is_some() { best } else { best.or_else(|| smooth(rounded, planned)).or(Some(rough)) }
    }

    fn attempt(&self, vehicle: &Vehicle, start: Option<Sample>, steps: u32, reserves: bool) -> Result<Plan, Failure> {
        let trip = self.trip(vehicle, steps, reserves);
        let (states, cost) = trip.solve(&SEARCHES)?;
        let ticks =
            states.array_windows().flat_map(|&[from, to]| (1..=TICKS).map(move |ticks| from.towards(to, ticks)));
        let sample = |[place, speed, side]: [f64; 3]| Sample {
            s: trip.origin + place * DS,
            d: (side + 0.5) * self.road.lane_width,
            speed: speed * DV,
        };
        let rough = [trip.start.towards(trip.start, 0)].into_iter().chain(ticks).map(sample).collect();
        let samples = self.smoothed(&trip, rough, start).ok_or(Failure::Blocked)?;
        let last = samples.len() - 1;
        let misses = |end: usize, index: usize| {
            let record = vehicle.ends[end];
            let late = (trip.first_tick + index as i64) as f64 * TICK - record.time;
            // Within half a tick, the path is continued to the time of the record.
            let between = late.clamp(-TICK / 2.0, TICK / 2.0);
            let Sample { s, speed, .. } = samples[index];
            [late - between, s - speed * between - places(&self.road, vehicle)[end], speed - record.speed].map(f64::abs)
        };
        let entry = if start.is_some() { [0.0; 3] } else { misses(0, 0) };
        let exit = misses(1, last);
        Ok(Plan {
            vehicle: vehicle.clone(),
            first_tick: trip.first_tick,
            residuals: [0, 1, 2].map(|index| entry[index].max(exit[index])),
            samples,
            cost,
            lane_changes: states.array_windows().filter(|[from, to]| from.starts_change(*to)).count(),
        })
    }
}
