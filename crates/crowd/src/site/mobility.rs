//! A mobility says which of stairs, escalators and lifts a person takes, and how gladly.

use super::{Lift, Site};
use crate::nav::{MarkId, StairFlight};
use glam::{DVec2, Vec2Swizzles};
use throng_core::input::choices;

/// A wheelchair is this many metres wide and long.
pub(crate) const WHEELCHAIR_SIZE: DVec2 = DVec2::new(0.7, 1.2);
/// A wheelchair takes a ramp of at most this slope, which is 1 in 8.
const STEEPEST_FOR_WHEELS: f64 = 0.1251;
/// A flight with more than this slope has steps.
pub(crate) const STEEPEST_RAMP: f64 = 0.25;
/// The time on a means that someone avoids counts this many times.
const AVOIDED: f64 = 4.0;
/// If someone prefers one means, the time on each other counts this many times.
const NOT_PREFERRED: f64 = 2.5;

choices! {
    pub(crate) enum Attitude {
        Prefer = "prefer",
        Accept = "accept",
        Avoid = "avoid",
        Never = "never",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Means {
    Stairs,
    Escalator,
    Lift,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mobility {
    /// Each means has the rank of its [`Attitude`].
    attitudes: [u8; 3],
    pub has_wheels: bool,
}

impl Default for Mobility {
    fn default() -> Self {
        Self { attitudes: [Attitude::Accept as u8; 3], has_wheels: false }
    }
}

impl Mobility {
    pub fn set(&mut self, means: Means, attitude: Attitude) {
        self.attitudes[means as usize] = attitude as u8;
    }

    /// Returns the mobility of someone who would rather not take a means, if they take it at all.
    pub fn avoiding(mut self, means: Means) -> Self {
        self.attitudes[means as usize] = self.attitudes[means as usize].max(Attitude::Avoid as u8);
        self
    }

    fn has(self, means: Means, attitude: Attitude) -> bool {
        self.attitudes[means as usize] == attitude as u8
    }

    /// Returns the mobility of two who stay together, which is the more restricted in each respect.
    pub fn with(self, other: Self) -> Self {
        Self {
            attitudes: [0, 1, 2].map(|means| self.attitudes[means].max(other.attitudes[means])),
            has_wheels: self.has_wheels || other.has_wheels,
        }
    }

    /// Returns the means that a flight is to this person, or `None` for a ramp.
    pub fn means_of(self, site: &Site, flight: &StairFlight) -> Option<Means> {
        let steepest = if self.has_wheels { STEEPEST_FOR_WHEELS } else { STEEPEST_RAMP };
        match flight.belt {
            Some(_) => Some(Means::Escalator),
            None => (site.layers.slope(flight).abs() > steepest).then_some(Means::Stairs),
        }
    }

    /// Returns how many times the time on a means counts when a route is chosen.
    pub fn weight(self, means: Means) -> f64 {
        let prefers_another = self.attitudes.contains(&(Attitude::Prefer as u8)) && !self.has(means, Attitude::Prefer);
        match () {
            _ if self.has(means, Attitude::Avoid) => AVOIDED,
            _ if prefers_another => NOT_PREFERRED,
            _ => 1.0,
        }
    }

    /// Returns the flights and lifts that this person never takes, sorted.
    pub fn barred(self, site: &Site) -> Vec<MarkId> {
        if !self.attitudes.contains(&(Attitude::Never as u8)) {
            return Vec::new();
        }
        let is_barred = |flight| self.means_of(site, flight).is_some_and(|means| self.has(means, Attitude::Never));
        let flights =
            (0..).zip(&site.layers.flights).filter(|(_, flight)| is_barred(flight)).map(|it| MarkId::Flight(it.0));
        let is_unusable = |lift: &Lift| {
            let has_room =
                lift.size.cmpge(WHEELCHAIR_SIZE - 1e-6).all() || lift.size.yx().cmpge(WHEELCHAIR_SIZE - 1e-6).all();
            self.has(Means::Lift, Attitude::Never) || (self.has_wheels && !has_room)
        };
        let lifts = (0..).zip(&site.lifts).filter(|(_, lift)| is_unusable(lift)).map(|it| MarkId::Lift(it.0));
        flights.chain(lifts).collect()
    }
}
