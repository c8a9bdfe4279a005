//! A lift is a car in a shaft, with a door on each layer that it serves, as the scene declares it.

use crate::nav::{Ride, Ring};
use glam::DVec2;
use throng_core::geom::Segment;

pub(crate) struct Lift {
    pub name: String,
    /// Lifts with the same bank share their calls and their queues. A bank has the index of its first lift.
    pub bank: usize,
    /// The car lies to the left of the door, and is centred on it.
    pub door: Segment,
    /// The car is this many metres wide and deep.
    pub size: DVec2,
    /// The landings are listed from the lowest up.
    pub landings: Vec<Landing>,
    /// The car starts at the landing of this index, and brings people there in an evacuation.
    pub home: usize,
    pub capacity: u32,
    pub drive: Drive,
    pub open_time: f64,
    pub close_time: f64,
    /// Each person takes this many seconds to board or to alight.
    pub transfer_time: f64,
    /// The lift is in evacuation mode from this second on.
    pub evacuates_from: Option<f64>,
    /// In an evacuation, these landings are served first, in this order.
    pub priority: Vec<usize>,
    pub fails_at: Option<f64>,
}

#[derive(Clone, Copy)]
pub(crate) struct Landing {
    pub layer: u8,
    pub height: f64,
}

/// A drive has a top speed, acceleration and jerk, in metres and seconds.
#[derive(Clone, Copy)]
pub(crate) struct Drive {
    pub speed: f64,
    pub acceleration: f64,
    pub jerk: f64,
}

impl Drive {
    /// Returns the seconds of jerk and of steady acceleration with which the car reaches a speed.
    fn run_up(self, speed: f64) -> [f64; 2] {
        let jerking = (self.acceleration / self.jerk).min((speed / self.jerk).sqrt());
        [jerking, (speed / (self.jerk * jerking) - jerking).max(0.0)]
    }

    /// Returns the highest speed of a flight of this many metres.
    fn peak(self, distance: f64) -> f64 {
        let Self { speed, acceleration, jerk } = self;
        let jerking = acceleration / jerk;
        let unlimited = match distance >= 2.0 * acceleration * jerking * jerking {
            true => acceleration * ((jerking * jerking + 4.0 * distance / acceleration).sqrt() - jerking) / 2.0,
            false => jerk * libm::cbrt(distance / (2.0 * jerk)).powi(2),
        };
        unlimited.min(speed)
    }

    /// Returns the seconds that a flight of this many metres takes.
    pub fn flight_time(self, distance: f64) -> f64 {
        if distance <= 0.0 {
            return 0.0;
        }
        let peak = self.peak(distance);
        let [jerking, steady] = self.run_up(peak);
        distance / peak + 2.0 * jerking + steady
    }

    /// Returns the metres that the car has covered so many seconds into a flight of this length.
    pub fn covered(self, distance: f64, seconds: f64) -> f64 {
        let total = self.flight_time(distance);
        if seconds >= total {
            return distance;
        }
        // Braking mirrors the start.
        if seconds > total / 2.0 {
            return distance - self.covered(distance, total - seconds);
        }
        let [jerking, steady] = self.run_up(self.peak(distance));
        let mut left = seconds.max(0.0);
        let [mut position, mut speed, mut acceleration] = [0.0; 3];
        for (length, jerk) in [(jerking, self.jerk), (steady, 0.0), (jerking, -self.jerk), (f64::INFINITY, 0.0)] {
            let time = left.min(length);
            position += time * (speed + time * (acceleration / 2.0 + time * jerk / 6.0));
            speed += time * (acceleration + time * jerk / 2.0);
            acceleration += time * jerk;
            left -= time;
        }
        position
    }
}

impl Lift {
    /// Returns the unit vector that points from the door into the car.
    pub fn inwards(&self) -> DVec2 {
        self.door.vector().normalize().perp()
    }

    /// Returns the point that lies so many metres along the door from its middle, and so many into the car.
    pub fn at(&self, offset: DVec2) -> DVec2 {
        self.door.at(0.5) + self.door.vector().normalize().rotate(offset)
    }

    /// Returns the corners of the car, anticlockwise from that by the start of the door.
    pub fn outline(&self) -> Ring {
        [(-0.5, 0.0), (0.5, 0.0), (0.5, 1.0), (-0.5, 1.0)].map(|corner| self.at(DVec2::from(corner) * self.size)).into()
    }

    pub fn landing_on(&self, layer: u8) -> Option<usize> {
        self.landings.iter().position(|landing| landing.layer == layer)
    }

    pub fn flight_time(&self, from: usize, to: usize) -> f64 {
        self.drive.flight_time((self.landings[to].height - self.landings[from].height).abs())
    }

    /// Returns a ride for each pair of landings, with the middle of the car. The lift has this index.
    pub fn rides(&self, lift: u32) -> impl Iterator<Item = (Ride, DVec2)> {
        let middle = self.at(DVec2::new(0.0, self.size.y / 2.0));
        let pairs = (0..self.landings.len()).flat_map(|upper| (0..upper).map(move |lower| [lower, upper]));
        let layer = |landing: usize| self.landings[landing].layer;
        pairs.map(move |pair| (Ride { lift, layers: pair.map(layer), home: layer(self.home) }, middle))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flights_take_the_times_of_the_three_cases_of_peters() {
        let drive = Drive { speed: 2.5, acceleration: 1.0, jerk: 1.0 };
        for (distance, seconds) in [(35.0, 17.5), (3.5, 4.873), (1.0, 32f64.cbrt())] {
            assert!((drive.flight_time(distance) - seconds).abs() < 1e-3, "{distance} m");
        }
    }

    #[test]
    fn the_car_keeps_within_its_speed_acceleration_and_jerk() {
        const DT: f64 = 0.01;
        for (speed, distance) in [(2.5, 35.0), (2.5, 3.5), (2.5, 0.6), (0.3, 4.0)] {
            let drive = Drive { speed, acceleration: 1.0, jerk: 1.2 };
            let steps = (drive.flight_time(distance) / DT) as u32 + 5;
            let mut values: Vec<f64> = (0..steps).map(|step| drive.covered(distance, f64::from(step) * DT)).collect();
            assert_eq!(values.last(), Some(&distance));
            for limit in [speed, 1.0, 1.2] {
                values = values.array_windows().map(|[before, after]| (after - before) / DT).collect();
                assert!(values.iter().all(|value| value.abs() <= limit + 1e-4), "{distance} m at {speed} m/s");
            }
        }
    }
}
