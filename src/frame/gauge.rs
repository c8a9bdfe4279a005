//! Where a crowd is to be measured.

use crate::geom::Segment;
use glam::DVec2;

/// Which of Fruin's tables gives a level of service.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum Scale {
    #[default]
    Walkway,
    Stairs,
    Queue,
}

impl Scale {
    pub const NAMES: &[&str] = &["walkway", "stairs", "queue"];

    /// The densities, in persons per square metre, at which levels B to F begin.
    pub fn limits(self) -> [f64; 5] {
        match self {
            Self::Walkway => [0.31, 0.43, 0.72, 1.08, 2.15],
            Self::Stairs => [0.54, 0.72, 1.08, 1.54, 2.69],
            Self::Queue => [0.83, 1.08, 1.54, 3.59, 5.38],
        }
    }

    /// From 0 for A to 5 for F.
    pub fn level(self, density: f64) -> usize {
        self.limits().partition_point(|&least| least <= density)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Zone {
    pub outline: Vec<DVec2>,
    pub scale: Scale,
    /// No Voronoi cell reaches further than this many metres from its person.
    pub cutoff: Option<f64>,
}

/// A line or a zone.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Gauge<Place> {
    pub name: String,
    pub place: Place,
    pub layer: u8,
    /// Where floors lie above one another, only those between these heights count.
    pub heights: Option<[f64; 2]>,
    /// The first and the last second that count; either may be infinite.
    pub window: Option<[f64; 2]>,
}

impl<Place> Gauge<Place> {
    pub fn is_level_with(&self, height: f64) -> bool {
        self.heights.is_none_or(|[low, high]| (low..=high).contains(&height))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Gauges {
    pub lines: Vec<Gauge<Segment>>,
    pub areas: Vec<Gauge<Zone>>,
}

impl Gauges {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.areas.is_empty()
    }
}
