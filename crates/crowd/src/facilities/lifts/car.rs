//! This module holds the state of one car, and moves those in it.

use super::super::boarding::{Crossing, carry};
use crate::behavior::{Agent, World};
use crate::site::Lift;
use glam::DVec2;
use throng_core::frame::AgentId;
use throng_core::geom::Segment;

/// A person takes at least this many square metres of a car's floor.
const PERSON_AREA: f64 = 0.21;
/// Riders move to their places at this many metres per second.
const SHUFFLE_SPEED: f64 = 0.9;

#[derive(Clone, Copy)]
pub(super) enum Phase {
    /// The car stands with its doors shut.
    Idle,
    /// The car left its landing at the second `since`, for the landing `to`.
    Flying {
        to: usize,
        since: f64,
    },
    Opening {
        until: f64,
    },
    /// The doors are open, and nobody has passed them since this second.
    Open {
        since: f64,
    },
    Boarding(Crossing),
    Alighting(Crossing),
    Closing {
        until: f64,
    },
    /// The car has stopped for good at this height.
    Failed {
        height: f64,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Rider {
    pub id: AgentId,
    /// The rider is going to the landing of this index.
    pub to: usize,
    pub area: f64,
    pub position: DVec2,
}

/// A load is a number of persons, and the square metres that they take.
#[derive(Clone, Copy, Default)]
pub(super) struct Load {
    pub persons: u32,
    pub area: f64,
}

#[derive(Clone, Default)]
pub(super) struct Tally {
    pub carried: u32,
    pub trips: u32,
    pub most_aboard: usize,
    pub waited: f64,
    pub longest_wait: f64,
}

#[derive(Clone)]
pub(super) struct Car {
    /// The car is at, or has last left, the landing of this index.
    pub landing: usize,
    pub is_going_up: bool,
    pub phase: Phase,
    /// The riders are in order of boarding.
    pub riders: Vec<Rider>,
    pub tally: Tally,
}

pub(super) fn floor_space(agent: Agent) -> f64 {
    (4.0 * agent.radius() * agent.radius()).max(if agent.habits().mobility.has_wheels {
        crate::site::WHEELCHAIR_SIZE.element_product()
    } else {
        PERSON_AREA
    })
}

impl Load {
    pub fn with(self, area: f64) -> Self {
        Self { persons: self.persons + 1, area: self.area + area }
    }

    /// Says whether a lift takes this load. It takes any one person, however large.
    pub fn fits(self, lift: &Lift) -> bool {
        self.persons == 1 || (self.persons <= lift.capacity && self.area <= lift.size.element_product() + 1e-6)
    }
}

/// Returns how many people on foot a lift takes.
pub(super) fn persons_in(lift: &Lift) -> u32 {
    lift.capacity.min((lift.size.element_product() / PERSON_AREA + 1e-6) as u32).max(1)
}

impl Car {
    pub fn new(lift: &Lift) -> Self {
        Self { landing: lift.home, is_going_up: true, phase: Phase::Idle, riders: Vec::new(), tally: Tally::default() }
    }

    pub fn load(&self) -> Load {
        self.riders.iter().fold(Load::default(), |load, rider| load.with(rider.area))
    }

    pub fn is_open(&self) -> bool {
        matches!(self.phase, Phase::Opening { .. } | Phase::Open { .. } | Phase::Boarding(_) | Phase::Alighting(_))
    }

    pub fn height(&self, lift: &Lift, time: f64) -> f64 {
        let start = lift.landings[self.landing].height;
        match self.phase {
            Phase::Flying { to, since } => {
                let rise = lift.landings[to].height - start;
                start + lift.drive.covered(rise.abs(), time - since).copysign(rise)
            }
            Phase::Failed { height } => height,
            _ => start,
        }
    }

    /// Returns how far the doors are open, from 0 to 1.
    pub fn openness(&self, lift: &Lift, time: f64) -> f64 {
        match self.phase {
            Phase::Opening { until } => 1.0 - (until - time) / lift.open_time.max(1e-9),
            Phase::Closing { until } => (until - time) / lift.close_time.max(1e-9),
            _ => f64::from(u8::from(self.is_open())),
        }
    }

    /// Returns a place for each rider. They stand in rows from the back, which close up when the car is full.
    fn places(&self, lift: &Lift) -> Vec<DVec2> {
        let mut rows: Vec<Vec<f64>> = Vec::new();
        for side in self.riders.iter().map(|rider| rider.area.sqrt()) {
            match rows.last_mut().filter(|row| row.iter().sum::<f64>() + side <= lift.size.x + 0.1) {
                Some(row) => row.push(side),
                None => rows.push(vec![side]),
            }
        }
        let depth_of = |row: &Vec<f64>| row.iter().copied().fold(0.0, f64::max);
        let squeeze = (lift.size.y / rows.iter().map(depth_of).sum::<f64>()).min(1.0);
        let mut places = Vec::new();
        let mut back = lift.size.y;
        for row in &rows {
            let mut left = -row.iter().sum::<f64>() / 2.0;
            for side in row {
                places.push(lift.at(DVec2::new(left + side / 2.0, back - depth_of(row) * squeeze / 2.0)));
                left += side;
            }
            back -= depth_of(row) * squeeze;
        }
        places
    }

    /// Puts the riders where they are at the present time.
    pub fn carry_riders(&mut self, lift: &Lift, world: &mut World) {
        let now = world.clock.now();
        let height = self.height(lift, now);
        let places = self.places(lift);
        for (rider, place) in self.riders.iter_mut().zip(places) {
            let next = match self.phase {
                Phase::Boarding(crossing) | Phase::Alighting(crossing) if crossing.id == rider.id => crossing.at(now),
                _ => rider.position.move_towards(place, SHUFFLE_SPEED * world.clock.dt),
            };
            let step = Segment::new(std::mem::replace(&mut rider.position, next), next);
            carry(world, rider.id, step, height, -lift.inwards());
        }
    }
}
