//! Directed line segments.

use super::Bounds;
use glam::DVec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Segment {
    pub start: DVec2,
    pub end: DVec2,
}

impl Segment {
    pub fn new(start: DVec2, end: DVec2) -> Self {
        Self { start, end }
    }

    pub fn vector(self) -> DVec2 {
        self.end - self.start
    }

    pub fn length(self) -> f64 {
        self.vector().length()
    }

    pub fn at(self, fraction: f64) -> DVec2 {
        self.start + self.vector() * fraction
    }

    pub fn reversed(self) -> Self {
        Self::new(self.end, self.start)
    }

    pub fn bounds(self) -> Bounds {
        Bounds { min: self.start.min(self.end), max: self.start.max(self.end) }
    }

    /// Positive on the left, negative on the right: the distance to the line, times the length.
    pub fn side(self, point: DVec2) -> f64 {
        self.vector().perp_dot(point - self.start)
    }

    pub fn nearest(self, point: DVec2) -> DVec2 {
        let squared = self.vector().length_squared();
        if squared == 0.0 {
            return self.start;
        }
        self.at(((point - self.start).dot(self.vector()) / squared).clamp(0.0, 1.0))
    }

    pub fn distance(self, point: DVec2) -> f64 {
        self.nearest(point).distance(point)
    }

    /// The distance between the nearest points of the two.
    pub fn separation(self, other: Self) -> f64 {
        let ends = self.distance(other.start).min(self.distance(other.end));
        if self.crosses(other) { 0.0 } else { ends.min(other.distance(self.start)).min(other.distance(self.end)) }
    }

    /// Whether each segment has the other's ends strictly on opposite sides.
    pub fn crosses(self, other: Self) -> bool {
        self.side(other.start) * self.side(other.end) < 0.0 && other.side(self.start) * other.side(self.end) < 0.0
    }

    /// How far along this segment its line meets the other's, unless they are parallel.
    pub fn meets_line_at(self, other: Self) -> Option<f64> {
        let (from, to) = (other.side(self.start), other.side(self.end));
        (from != to).then(|| from / (from - to))
    }
}
