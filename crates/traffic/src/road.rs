//! Defines the road, its lane-change curves, and the lattice of states on it.

use throng_formats::Vehicle;

/// A tick, in seconds, separates two collision checks and two rows of output.
/// A step of the lattice is `TICKS` ticks, or `DT` seconds.
pub const TICK: f64 = 0.1;
pub const TICKS: usize = 5;
pub(crate) const DT: f64 = TICK * TICKS as f64;
/// A car speeds up or brakes at this rate, in m/s², or holds its speed.
pub(crate) const ACCELERATION: f64 = 3.0;
/// `DV` and `DS` are the lattice's units of speed and position, in which every step is exact.
pub(crate) const DV: f64 = ACCELERATION * DT;
pub(crate) const DS: f64 = DV * DT / 2.0;
/// A lane change can start every 6 m, and takes 24, 48 or 96 m. These constants are in units of `DS`.
const STATION: i32 = 16;
const CURVES: [i32; 3] = [64, 128, 256];
/// A car that is too fast for `CURVES` may take 120, 144, 192 or 288 m to change lanes.
const FAST_CURVES: [i32; 4] = [320, 384, 512, 768];
/// Without a stated limit, any car may reach this speed, or `HEADROOM` more than its records need. Both are in m/s.
pub(crate) const USUAL_TOP_SPEED: f64 = 35.0;
const HEADROOM: f64 = 3.0;
/// A ramp goes on for this many metres beyond the end at which it leaves the road.
const RAMP_RUN_OUT: f64 = 20.0;
const WHEELBASE: f64 = 2.7;
/// The tangent of the steering angle is at most this.
const STEERING: f64 = 0.684;
/// The wheels turn by at most this many radians per second.
const STEERING_RATE: f64 = 1.0;
/// The sideways acceleration is at most this many metres per second squared.
const LATERAL_ACCELERATION: f64 = 4.0;

/// A ramp is a further lane on the right of the road, in which vehicles join it or leave it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ramp {
    /// The ramp runs beside the road between these positions, in metres.
    pub from: f64,
    pub to: f64,
    pub is_on_ramp: bool,
}

#[derive(Clone, Debug)]
pub struct Road {
    pub lanes: u8,
    pub ramps: std::sync::Arc<[Ramp]>,
    pub length: f64,
    pub lane_width: f64,
    /// The user has set this speed limit, in metres per second.
    pub max_speed: Option<f64>,
}

/// A curve is a lane change, given by where it starts, how long it is, and the lane that it leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Curve {
    pub start: i32,
    pub length: i32,
    pub from: u8,
}

/// A state is a node of the lattice. Places count from the car's entry, and lanes from 0.
/// On a curve, the lane is the one that the curve leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub step: u32,
    pub place: i32,
    pub speed: i32,
    pub lane: u8,
    pub curve: Option<Curve>,
}

/// Returns the fraction of a lane change's width that is covered at a fraction of its length.
/// The curve is four clothoids, so that the curvature has no jump.
pub(crate) fn across(along: f64) -> f64 {
    match along.clamp(0.0, 1.0) {
        u @ ..=0.25 => 16.0 / 3.0 * u * u * u,
        u @ ..=0.5 => 0.5 - 2.0 * (0.5 - u) + across(0.5 - u),
        u => 1.0 - across(1.0 - u),
    }
}

impl State {
    /// Returns the car's lateral position, in lanes, at a place near that of this state.
    fn side_at(self, place: f64) -> f64 {
        self.curve.map_or(self.lane.into(), |Curve { start, length, from }| {
            f64::from(from)
                + (f64::from(self.lane) - f64::from(from)) * across((place - f64::from(start)) / f64::from(length))
        })
    }

    /// Returns the place, the speed and the lateral position after `ticks` ticks on the way to `next`.
    pub fn towards(self, next: Self, ticks: usize) -> [f64; 3] {
        let share = ticks as f64 / TICKS as f64;
        let speed = f64::from(self.speed);
        let now = speed + f64::from(next.speed - self.speed) * share;
        let place = f64::from(self.place) + (speed + now) * share;
        let has_turned = next.curve.is_some_and(|curve| place >= f64::from(curve.start));
        [place, now, if has_turned { next } else { self }.side_at(place)]
    }

    pub fn starts_change(self, next: Self) -> bool {
        next.curve.is_some() && next.curve != self.curve
    }
}

impl Road {
    pub const MOST_LANES: u8 = 16;
    pub const LENGTHS: [f64; 2] = [1.0, 20_000.0];
    pub const LANE_WIDTHS: [f64; 2] = [2.0, 10.0];
    pub const MAX_SPEEDS: [f64; 2] = [1.5, 100.0];

    /// Returns why the ramps cannot be those of this road, if they cannot.
    pub fn check_ramps(&self) -> Result<(), String> {
        for (index, ramp @ Ramp { from, to, .. }) in self.ramps.iter().enumerate() {
            let overlaps = |other: &Ramp| other.is_on_ramp == ramp.is_on_ramp && other.from <= *to && *from <= other.to;
            if !(0.0 <= *from && from + f64::from(CURVES[0]) * DS <= *to && *to <= self.length) {
                return Err(format!("a ramp from {from} to {to} m must lie on the road, and be at least 24 m long"));
            } else if self.ramps[..index].iter().any(overlaps) {
                return Err(format!("the ramp from {from} to {to} m meets another of its kind"));
            }
        }
        Ok(())
    }

    /// Returns the ramp by which a vehicle enters, for `end` 0, or exits. Without a position, the road must have only one.
    pub(crate) fn ramp_of(&self, vehicle: &Vehicle, end: usize) -> Option<Ramp> {
        let passage = vehicle.ends[end];
        let holds = |ramp: &&Ramp| passage.place.is_none_or(|place| (ramp.from..=ramp.to).contains(&place));
        let ramps = || self.ramps.iter().filter(holds).filter(|_| passage.lane == f64::from(self.lanes) + 1.0);
        let mut own = ramps().filter(|ramp| ramp.is_on_ramp == (end == 0));
        // A sensor of a chain may stand beside a ramp, so a section can end on an on-ramp, or begin on an off-ramp.
        let found = own.next().or_else(|| ramps().next().filter(|_| passage.place.is_some()));
        found.filter(|_| own.next().is_none()).copied()
    }

    /// Returns the stretches in which the lane of the ramps is not there for a vehicle, which may use only its own.
    pub(crate) fn closed_beside(&self, vehicle: &Vehicle) -> Vec<[f64; 2]> {
        let open: Vec<Ramp> = (0..2).filter_map(|end| self.ramp_of(vehicle, end)).collect();
        let beyond = 2.0 * Self::LENGTHS[1];
        let starts = [-beyond]
            .into_iter()
            .chain(open.iter().map(|ramp| ramp.to + if ramp.is_on_ramp { 0.0 } else { RAMP_RUN_OUT }));
        let ends = open.iter().map(|ramp| ramp.from - if ramp.is_on_ramp { RAMP_RUN_OUT } else { 0.0 }).chain([beyond]);
        starts
            .zip(ends)
            .map(|(start, end)| [start, end])
            .filter(|[start, end]| start < end && !open.is_empty())
            .collect()
    }

    /// Returns the highest speed on the lattice for a car with these speeds at its two `ends` and this `mean` between
    /// them.
    pub(crate) fn top_speed(&self, ends: [f64; 2], mean: f64) -> i32 {
        let fastest = ends[0].max(ends[1]).max(mean);
        match self.max_speed {
            // A car within the limit must not fail because the lattice's last speed below the limit is lower.
            Some(limit) => ((limit / DV) as i32).max((fastest.min(limit) / DV).ceil() as i32),
            None => {
                // A car that speeds up evenly from its slower end has to reach this to make its mean.
                let peak = fastest.max(2.0 * mean - ends[0].min(ends[1]));
                ((peak + HEADROOM).clamp(USUAL_TOP_SPEED, Self::MAX_SPEEDS[1]) / DV) as i32
            }
        }
    }

    /// Returns whether a curve of this length can be driven at this speed.
    fn permits(&self, curve: i32, speed: i32) -> bool {
        let length = f64::from(curve) * DS;
        let speed = f64::from(speed) * DV;
        let curvature = 8.0 * self.lane_width / (length * length);
        speed * speed * curvature <= LATERAL_ACCELERATION
            && WHEELBASE * curvature <= STEERING
            && speed * WHEELBASE * 4.0 * curvature / length <= STEERING_RATE
    }

    /// Returns the range of lanes that a car of this width reaches into.
    pub(crate) fn lanes_under(&self, side: f64, width: f64) -> std::ops::RangeInclusive<usize> {
        let half = width / self.lane_width / 2.0 - 1e-9;
        (side + 0.5 - half) as usize..=((side + 0.5 + half) as usize).min(usize::from(self.lanes) - 1)
    }

    /// Offers every next state at a new speed, leaving out curves that end past `last`.
    pub(crate) fn moves(&self, from: State, speed: i32, last: i32, mut offer: impl FnMut(State)) {
        let place = from.place + from.speed + speed;
        let fastest = from.speed.max(speed);
        let next = State { step: from.step + 1, place, speed, ..from };
        let free = from.curve.map_or(from.place, |it| it.start + it.length);
        if from.curve.is_some_and(|curve| !self.permits(curve.length, fastest)) {
            return;
        } else if place < free {
            return offer(next);
        }
        offer(State { curve: None, ..next });
        for start in ((free + STATION - 1) / STATION * STATION..place).step_by(STATION as usize) {
            let is_fast = !self.permits(CURVES[2], fastest);
            let longer = FAST_CURVES.into_iter().find(|&length| is_fast && self.permits(length, fastest));
            let lengths = longer.into_iter().chain(CURVES.into_iter().rev());
            for length in lengths.filter(|&length| start + length <= last && self.permits(length, fastest)) {
                for lane in [from.lane.wrapping_sub(1), from.lane + 1].into_iter().filter(|&lane| lane < self.lanes) {
                    offer(State { lane, curve: Some(Curve { start, length, from: from.lane }), ..next });
                }
            }
        }
    }
}
