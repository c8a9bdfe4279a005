//! This module decides where a car goes next, under collective control or in an evacuation.

use super::car::{Car, Phase, persons_in};
use super::{Lifts, Passenger};
use crate::site::Lift;

/// This view joins one car to the calls of its bank, at one time.
pub(super) struct Control<'a> {
    pub state: &'a Lifts,
    pub lifts: &'a [Lift],
    pub index: usize,
    pub time: f64,
}

pub(super) fn is_evacuating(lift: &Lift, time: f64) -> bool {
    lift.evacuates_from.is_some_and(|start| time + 1e-9 >= start)
}

/// Returns a key by which landings sort in the order in which an evacuation serves them.
pub(super) fn urgency(lift: &Lift, landing: usize) -> (usize, std::cmp::Reverse<usize>) {
    (lift.priority.iter().position(|&listed| listed == landing).unwrap_or(usize::MAX), std::cmp::Reverse(landing))
}

impl Control<'_> {
    fn lift(&self) -> &Lift {
        &self.lifts[self.index]
    }

    fn car(&self) -> &Car {
        &self.state.cars[self.index]
    }

    /// Returns the landing to which this car would take a passenger, unless it would take them nowhere.
    pub fn destination(&self, passenger: &Passenger) -> Option<usize> {
        let to = if is_evacuating(self.lift(), self.time) { self.lift().home } else { passenger.to };
        (passenger.bank == self.lift().bank && to != passenger.landing).then_some(to)
    }

    /// Returns the landings at which someone waits to go up, or else down, who fits in and for whom no other car is coming.
    fn calls(&self, upwards: bool) -> Vec<usize> {
        let lift = self.lift();
        let load = self.car().load();
        let mut counts = vec![0i64; lift.landings.len()];
        for passenger in self.state.passengers.values().filter(|it| it.can_board && load.with(it.area).fits(lift)) {
            if self.destination(passenger).is_some_and(|to| (to > passenger.landing) == upwards) {
                counts[passenger.landing] += 1;
            }
        }
        let distance =
            |car: &Car, landing: usize| (lift.landings[car.landing].height - lift.landings[landing].height).abs();
        let others = self.lifts.iter().zip(&self.state.cars).enumerate();
        for (other, (own, car)) in others.filter(|(other, (own, _))| *other != self.index && own.bank == lift.bank) {
            let room = i64::from(persons_in(own)) - car.riders.len() as i64;
            let takes_them = car.is_going_up == upwards || car.riders.is_empty();
            match car.phase {
                Phase::Flying { to, .. } if takes_them => counts[to] -= room,
                _ if car.is_open() && takes_them => counts[car.landing] -= room,
                // Of two idle cars, the nearer answers.
                Phase::Idle if matches!(self.car().phase, Phase::Idle) && self.car().riders.is_empty() => {
                    let is_nearer = |&landing: &usize| {
                        (distance(car, landing), other) < (distance(self.car(), landing), self.index)
                    };
                    (0..counts.len()).filter(is_nearer).for_each(|landing| counts[landing] -= room);
                }
                _ => {}
            }
        }
        (0..counts.len()).filter(|&landing| counts[landing] > 0).collect()
    }

    /// Returns the landings at which the car must stop on a run in one direction, the nearest first.
    fn stops(&self, upwards: bool) -> Vec<usize> {
        let here = self.car().landing;
        let is_beyond = |landing: &usize| *landing != here && (*landing > here) == upwards;
        let mut stops: Vec<usize> =
            self.car().riders.iter().map(|rider| rider.to).chain(self.calls(upwards)).filter(is_beyond).collect();
        // The car turns at the furthest call for the other direction.
        let furthest = self.calls(!upwards).into_iter().filter(is_beyond).max_by_key(|landing| landing.abs_diff(here));
        stops.extend(furthest.filter(|turn| stops.iter().all(|stop| stop.abs_diff(here) < turn.abs_diff(here))));
        stops.sort_by_key(|landing| landing.abs_diff(here));
        stops
    }

    /// Returns the next stop of a car that stands at a landing, which may be that landing, and whether it then goes up.
    /// Unless it `may_stay`, the car leaves if it has anywhere to go.
    pub fn next_stop(&self, may_stay: bool) -> Option<(usize, bool)> {
        let lift = self.lift();
        let &Car { landing: here, is_going_up, ref riders, .. } = self.car();
        if is_evacuating(lift, self.time) {
            let most_urgent =
                || self.calls(true).into_iter().chain(self.calls(false)).min_by_key(|&landing| urgency(lift, landing));
            let to = if riders.is_empty() { most_urgent()? } else { lift.home };
            return Some((to, if to == here { lift.home > here } else { to > here }));
        }
        let in_direction = |upwards: bool| {
            let stays = may_stay && self.calls(upwards).contains(&here);
            (if stays { Some(here) } else { self.stops(upwards).first().copied() }).map(|landing| (landing, upwards))
        };
        in_direction(is_going_up).or_else(|| in_direction(!is_going_up))
    }

    /// Returns a nearer landing at which a car in flight should stop, if it has not yet had to brake for it.
    pub fn earlier_stop(&self, to: usize, since: f64) -> Option<usize> {
        let lift = self.lift();
        let here = self.car().landing;
        let covered = |landing: usize| {
            lift.drive.covered((lift.landings[landing].height - lift.landings[here].height).abs(), self.time - since)
        };
        let can_stop = |&landing: &usize| {
            landing.abs_diff(here) < to.abs_diff(here) && (covered(landing) - covered(to)).abs() < 1e-6
        };
        let is_ahead = |&landing: &usize| landing != here && (landing > here) == (to > here);
        let calls = if is_evacuating(lift, self.time) { Vec::new() } else { self.calls(to > here) };
        calls.into_iter().filter(is_ahead).filter(can_stop).min_by_key(|landing| landing.abs_diff(here))
    }
}
