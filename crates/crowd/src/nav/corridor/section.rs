//! A section cuts across the free space. The gates of a corridor are made from sections.

use super::Stretch;
use super::stretch::is_corner;
use glam::{DVec2, Vec2};
use throng_core::geom::Segment;

/// Sections lie no closer than they would at this clearance, in metres.
const FINEST: f64 = 0.15;

/// A section is a point of the medial axis with its nearest obstacles on the right and on the left.
#[derive(Clone, Copy, Debug)]
pub(super) struct Section {
    pub centre: DVec2,
    /// The spokes are unit vectors to the nearest obstacles on the right and on the left.
    spokes: [Vec2; 2],
    pub clearance: f64,
}

impl Section {
    /// Returns a stretch's sections from end 0 to end 1.
    /// The bearing of a corner changes by at most `turn` radians from one to the next.
    pub fn along(stretch: &Stretch, turn: f64) -> impl Iterator<Item = Self> {
        let pace = if stretch.sites.into_iter().any(is_corner) { turn / stretch.length } else { f64::INFINITY };
        let at = |share: f64| {
            let centre = stretch.at(share);
            let feet = stretch.gate_at(stretch.at(share));
            let spokes = [feet.start, feet.end].map(|foot| (foot - centre).normalize_or_zero().as_vec2());
            (share, Self { centre, spokes, clearance: centre.distance(feet.start) })
        };
        let onward = move |&(share, section): &(f64, Self)| {
            (share < 1.0).then(|| at((share + pace * section.clearance.max(FINEST)).min(1.0)))
        };
        std::iter::successors(Some(at(0.0)), onward).map(|(_, section)| section)
    }

    #[inline]
    pub fn reversed(self) -> Self {
        Self { spokes: [self.spokes[1], self.spokes[0]], ..self }
    }

    /// Returns a vector along the section's gate, from right to left.
    pub fn leftwards(&self) -> DVec2 {
        (self.spokes[1] - self.spokes[0]).as_dvec2()
    }

    /// Returns the part of the section that keeps `margin` from the walls, shifted to one `side`.
    /// It also leaves the widths in `lane` to its right and to its left, as far as there is room for both.
    /// An end stays nearer to its wall if a point of `near` is, so that the gate does not push that point aside.
    #[inline]
    pub fn gate(&self, margin: f64, lane: [f64; 2], side: f64, near: [DVec2; 2]) -> Segment {
        let [to_right, to_left] = [0, 1].map(|hand| {
            let foot = self.centre + self.spokes[hand].as_dvec2() * self.clearance;
            let nearest = near[0].distance_squared(foot).min(near[1].distance_squared(foot));
            let limited = |margin: f64| if nearest < margin * margin { nearest.sqrt() } else { margin };
            [limited(margin).min(0.999 * self.clearance), limited(lane[hand])]
        });
        // Each end is given as its distance from the centre, and lies on the other spoke if that is negative.
        let from_centre = |[margin, lane]: [f64; 2], [other_margin, _]: [f64; 2]| {
            let furthest = self.clearance - other_margin - 0.001 * self.clearance;
            (self.clearance - margin.max(lane)).max(-furthest)
        };
        let end = |hand: usize, distance: f64| {
            self.centre + self.spokes[if distance >= 0.0 { hand } else { 1 - hand }].as_dvec2() * distance.abs()
        };
        let [right, left] = [from_centre(to_right, to_left), from_centre(to_left, to_right)];
        let shortfall = (0.001 * self.clearance - right - left).max(0.0) / 2.0;
        let [right, left] = [end(0, right + shortfall), end(1, left + shortfall)];
        // In the open there is no side to keep to.
        let shift = (left - right) * (side * (2.0 - self.clearance / 4.0).clamp(0.0, 0.999));
        if side > 0.0 { Segment::new(right, left - shift) } else { Segment::new(right - shift, left) }
    }
}
