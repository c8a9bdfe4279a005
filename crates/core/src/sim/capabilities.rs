//! Defines the abilities that only some kinds of simulation have, each as a trait of its own.

use super::{Sensors, Simulation};
use crate::frame::{FigureTable, Figures, Poses};
use std::sync::Arc;

/// A preparable simulation has work to do before its first frame, such as planning paths.
pub trait Preparable {
    /// Does a little of the work and returns the share that is done, or `None` when no work is left.
    fn prepare(&mut self) -> Option<f64>;
}

/// A seekable simulation can reach a step without taking the steps before it.
pub trait Seekable {
    /// Goes straight to a later step.
    fn seek(&mut self, step: u64);
}

/// A figure source has statistics of its own, beyond the counts of its agents.
pub trait FigureSource {
    /// Returns the statistics of the run so far.
    fn figures(&self) -> Figures;
}

/// A timetable has a line for each agent. Each point of a line is a time, a distance along the road, and a lane.
pub type Timetable = Arc<[Vec<([f64; 2], u32)>]>;

/// A timetable source knows every agent's whole journey along a road.
pub trait TimetableSource {
    /// Returns the lines of the space-time diagram.
    fn timetable(&self) -> Timetable;
}

/// The extent says how far a program has taken a run that a simulation repeats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    pub steps: u64,
    /// The program has gone back, and so changed the past, this many times.
    pub revision: u64,
}

/// A simulation offers each ability that it has by overriding the method that returns it.
pub trait Capabilities {
    /// Returns the agents' poses, if they can stand in for the present frame.
    fn poses(&self) -> Option<&dyn Poses> {
        None
    }

    /// Works out everyone's way out from where they are now, if the scene has exits.
    fn egress(&self) -> Option<super::Egress> {
        None
    }

    /// Returns the figures so far of a crowd's lifts, trains, refuges and smoke.
    fn figure_tables(&self) -> Vec<FigureTable> {
        Vec::new()
    }

    /// Counts the people whom smoke has incapacitated.
    fn incapacitated(&self) -> usize {
        0
    }

    /// Returns the simulation, if its agents can carry sensors.
    fn as_sensors(&self) -> Option<&dyn Sensors> {
        None
    }

    /// Returns how far the run can go for now, if it follows a program that is still running.
    fn followed(&self) -> Option<Extent> {
        None
    }

    /// Returns the simulation, if it has work to do before its first frame.
    fn as_preparable(&mut self) -> Option<&mut dyn Preparable> {
        None
    }

    /// Returns the simulation, if it can skip steps.
    fn as_seekable(&mut self) -> Option<&mut dyn Seekable> {
        None
    }

    /// Returns the simulation, if it has statistics of its own.
    fn as_figure_source(&self) -> Option<&dyn FigureSource> {
        None
    }

    /// Returns the simulation, if it has a timetable.
    fn as_timetable_source(&self) -> Option<&dyn TimetableSource> {
        None
    }
}

/// These methods use an ability if the simulation has it, for callers that handle every kind alike.
impl dyn Simulation + '_ {
    /// Does a little of the preparation and returns the share that is done, or `None` when no work is left.
    pub fn prepare(&mut self) -> Option<f64> {
        self.as_preparable()?.prepare()
    }

    /// Goes straight to a later step if the simulation can, and returns whether it did.
    pub fn skip_to(&mut self, step: u64) -> bool {
        let Some(seekable) = self.as_seekable() else { return false };
        seekable.seek(step);
        true
    }

    /// Returns the simulation's own statistics, if it has any.
    pub fn figures(&self) -> Option<Figures> {
        Some(self.as_figure_source()?.figures())
    }

    /// Returns the simulation's timetable, if it has one.
    pub fn timetable(&self) -> Option<Timetable> {
        Some(self.as_timetable_source()?.timetable())
    }
}
