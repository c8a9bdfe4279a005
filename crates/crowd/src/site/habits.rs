//! Habits are what a profile says of how its people choose their way, and whom they help.

use super::Mobility;
use crate::nav::Spot;
use throng_core::sim::Stream;

#[derive(Clone, Default)]
pub(crate) struct Habits {
    pub mobility: Mobility,
    /// The people know only the exits of these indices at the start. With `None`, they know all.
    pub known_exits: Option<Vec<u32>>,
    /// The people came in by this exit, and prefer it.
    pub entrance: Option<u32>,
    /// This says how much the people are swayed by the exits that others take, from 0 to 1.
    pub herding: f64,
    pub assistance: Option<Assistance>,
}

#[derive(Clone)]
pub(crate) struct Assistance {
    /// Each assistant fetches one person of these profiles.
    pub profiles: Vec<u32>,
    /// The assistant takes this many seconds to get that person ready.
    pub seconds: f64,
    /// With an evacuation chair, the two can take stairs.
    pub has_chair: bool,
}

/// A sign points to an exit.
pub(crate) struct Sign {
    pub spot: Spot,
    pub exit: u32,
    /// The sign can be read from this many metres away.
    pub range: f64,
    /// This share of those who see the sign follow it.
    pub share: f64,
    pub stream: Stream,
}
