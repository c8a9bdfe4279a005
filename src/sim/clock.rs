//! Simulated time, kept as a count so that it never drifts.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    /// Sub-steps taken.
    pub tick: u64,
    /// Seconds per tick.
    pub dt: f64,
}

impl Clock {
    pub fn now(self) -> f64 {
        self.tick as f64 * self.dt
    }

    pub fn since(self, tick: u64) -> f64 {
        (self.tick - tick) as f64 * self.dt
    }

    /// Rounded to a nanosecond, so that three steps of 0.1 s print as 0.3.
    pub fn seconds(steps: u64, time_step: f64) -> f64 {
        (steps as f64 * time_step * 1e9).round() / 1e9
    }

    /// The fewest steps that cover `seconds`, forgiving rounding.
    pub fn steps_in(seconds: f64, time_step: f64) -> u64 {
        (seconds / time_step - 1e-6).ceil().max(0.0) as u64
    }
}
