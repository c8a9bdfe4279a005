//! Describes the ways out of a building, as a hand calculation and a report need them.

use crate::geom::Segment;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassageKind {
    Door,
    Exit,
    Gates,
    Stairs,
    Escalator,
}

/// A passage is a door, a line of gates or a flight.
#[derive(Clone, Debug)]
pub struct Passage {
    /// The name is empty if the scene gives none.
    pub name: String,
    pub kind: PassageKind,
    /// People enter at these lines, each on its layer. A flight has one at each end.
    pub entrances: Vec<(u8, Segment)>,
    /// The clear width is in metres.
    pub width: f64,
    /// This many persons a second pass by the handbook, or by the scene's own limit.
    pub capacity: f64,
}

/// An escape route is one person's shortest route, walked at the handbook's unimpeded speeds. Times are in seconds.
#[derive(Clone, Debug)]
pub struct EscapeRoute {
    pub premovement: f64,
    /// Each passage on the way comes with its index, and the walking time to it.
    pub passages: Vec<(usize, f64)>,
    pub walking_time: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Egress {
    pub passages: Vec<Passage>,
    pub routes: Vec<EscapeRoute>,
    /// This many people have no route, or are yet to enter.
    pub uncounted: usize,
}
