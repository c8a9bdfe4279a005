//! This module lists what the corridor maps hold of a site besides its walls.

use super::Site;
use crate::nav::{Features, Mark, MarkId, MarkShape};

/// Each metre through smoke that someone knows of counts this many metres more.
const SMOKE_TOLL: f64 = 20.0;

impl Site {
    pub fn map_features(&self) -> Features {
        let mut marks = Vec::new();
        for (index, door) in (0..).zip(&self.doors) {
            for leaf in &self.dynamic[door.leaves].outlines {
                let mark = |line| Mark { id: MarkId::Door(index), layer: leaf.layer, shape: MarkShape::Line(line) };
                marks.extend(leaf.edges().map(mark));
            }
        }
        for (index, flight) in (0..).zip(&self.layers.flights) {
            for (layer, share) in flight.layers.into_iter().zip([0.4, 0.6]) {
                marks.push(Mark { id: MarkId::Flight(index), layer, shape: MarkShape::Line(flight.across(share)) });
            }
        }
        for (index, patch) in (0..).zip(self.smoke.iter().flat_map(|smoke| &smoke.patches)) {
            let shape = MarkShape::Area { outline: patch.outline.clone(), toll: SMOKE_TOLL };
            marks.push(Mark { id: MarkId::Smoke(index), layer: patch.probe.layer, shape });
        }
        Features {
            seams: self.layers.flights.iter().map(|flight| flight.seam()).collect(),
            rides: (0..).zip(&self.lifts).flat_map(|(index, lift)| lift.rides(index)).collect(),
            marks,
        }
    }
}
