//! A train is a service that calls at one edge of a platform, as the scene declares it.

use glam::DVec2;
use throng_core::geom::Segment;

pub(crate) struct Train {
    pub name: String,
    /// The train stands to the left of this edge of the platform.
    pub edge: Segment,
    pub layer: u8,
    pub doors: Vec<Segment>,
    /// The trains are due at these seconds, in order.
    pub timetable: Vec<f64>,
    /// A train stays for this many seconds, or with `None` for as long as people get off and on.
    pub dwell: Option<f64>,
    /// For this many seconds of its stay, nobody passes its doors.
    pub dead_time: f64,
    /// Each train has room for this many to board.
    pub room: u32,
    /// This many persons a second pass each door.
    pub alighting_flow: f64,
    pub boarding_flow: f64,
    /// The sources of these indices each bring so many people with every train.
    pub alighting: Vec<(usize, u32)>,
}

/// Returns the unit vector that points from the door of a lift or a train to where people wait.
pub(crate) fn outwards(door: Segment) -> DVec2 {
    -door.vector().normalize().perp()
}

/// Returns the places just outside a door at which a body of this radius may step out, the middle first.
pub(crate) fn landing_places(door: Segment, radius: f64) -> impl Iterator<Item = DVec2> {
    let aside = door.vector().normalize() * (door.length() / 2.0 - radius).clamp(0.0, 2.0 * radius);
    let middle = door.at(0.5) + outwards(door) * (radius + 0.05);
    [middle, middle + aside, middle - aside].into_iter()
}

/// A facility asks with this for one person of a source to step out of a door. The step marks it as met if there is room.
#[derive(Clone, Copy)]
pub(crate) struct Alighting {
    pub source: usize,
    pub door: Segment,
    pub met_by: Option<throng_core::frame::AgentId>,
}
