//! A segment is a directed straight line between two points.

use super::Bounds;
use glam::DVec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    pub start: DVec2,
    pub end: DVec2,
}

impl Segment {
    #[inline]
    pub fn new(start: DVec2, end: DVec2) -> Self {
        Self { start, end }
    }

    #[inline]
    pub fn vector(self) -> DVec2 {
        self.end - self.start
    }

    #[inline]
    pub fn length(self) -> f64 {
        self.vector().length()
    }

    #[inline]
    pub fn at(self, fraction: f64) -> DVec2 {
        self.start + self.vector() * fraction
    }

    pub fn reversed(self) -> Self {
        Self::new(self.end, self.start)
    }

    #[inline]
    pub fn bounds(self) -> Bounds {
        Bounds { min: self.start.min(self.end), max: self.start.max(self.end) }
    }

    /// Returns the point's signed distance from the line, times the segment's length. It is positive on the left.
    #[inline]
    pub fn side(self, point: DVec2) -> f64 {
        self.vector().perp_dot(point - self.start)
    }

    #[inline]
    pub fn nearest(self, point: DVec2) -> DVec2 {
        let squared = self.vector().length_squared();
        if squared == 0.0 {
            return self.start;
        }
        self.at(((point - self.start).dot(self.vector()) / squared).clamp(0.0, 1.0))
    }

    #[inline]
    pub fn distance(self, point: DVec2) -> f64 {
        self.nearest(point).distance(point)
    }

    /// Returns the distance between the nearest points of two segments.
    pub fn separation(self, other: Self) -> f64 {
        let ends = self.distance(other.start).min(self.distance(other.end));
        if self.crosses(other) { 0.0 } else { ends.min(other.distance(self.start)).min(other.distance(self.end)) }
    }

    /// If a step passes this segment, returns whether it leads to the left. Of two steps that meet on the segment,
    /// exactly one passes it.
    pub fn passed_by(self, step: Self) -> Option<bool> {
        let leftwards = self.side(step.end) > 0.0;
        let changes_side = (self.side(step.start) > 0.0) != leftwards;
        (changes_side && step.side(self.start) * step.side(self.end) <= 0.0).then_some(leftwards)
    }

    /// Returns a rectangle that reaches `across` to both sides, and `beyond` the ends. It runs anticlockwise.
    pub fn strip(self, across: f64, beyond: f64) -> Vec<DVec2> {
        let along = self.vector().normalize_or_zero();
        let start = self.start - along * beyond;
        let end = self.end + along * beyond;
        let side = along.perp() * across;
        vec![start - side, end - side, end + side, start + side]
    }

    /// Returns whether each segment has the other's ends strictly on opposite sides.
    #[inline]
    pub fn crosses(self, other: Self) -> bool {
        self.side(other.start) * self.side(other.end) < 0.0 && other.side(self.start) * other.side(self.end) < 0.0
    }

    /// Returns the part of the segment that is within `across` of the line of `axis`, and at most `beyond` past the
    /// ends of `axis`.
    pub fn clipped_to_strip(self, axis: Self, beyond: f64, across: f64) -> Option<Self> {
        let along = axis.vector().normalize();
        let mut shares = [0.0f64, 1.0];
        for (direction, low, high) in [(along, -beyond, axis.length() + beyond), (along.perp(), -across, across)] {
            let start = (self.start - axis.start).dot(direction);
            let change = self.vector().dot(direction);
            if change.abs() < 1e-12 {
                (low..=high).contains(&start).then_some(())?;
                continue;
            }
            let [first, second] = [low, high].map(|limit| (limit - start) / change);
            shares = [shares[0].max(first.min(second)), shares[1].min(first.max(second))];
        }
        (shares[0] < shares[1]).then(|| Self::new(self.at(shares[0]), self.at(shares[1])))
    }

    /// Returns the fraction along this segment at which the two lines meet, or `None` if they are parallel.
    pub fn meets_line_at(self, other: Self) -> Option<f64> {
        let from = other.side(self.start);
        let to = other.side(self.end);
        (from != to).then(|| from / (from - to))
    }
}
