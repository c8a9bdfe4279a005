//! This module pulls strings taut through gates. A gate runs from its right end to its left, for someone who passes
//! through.

use glam::DVec2;
use throng_core::geom::Segment;

/// Returns the string's next corner and the index of its gate. A funnel from `apex` narrows gate by gate until one side
/// crosses the other, and the string bends round the side that was crossed.
pub(super) fn next_corner(apex: DVec2, gates: &[Segment], first: usize) -> (usize, DVec2) {
    let left_of = |side: DVec2, point: DVec2| (side - apex).perp_dot(point - apex);
    let mut right = (first, gates[first].start);
    let mut left = (first, gates[first].end);
    for (index, gate) in gates.iter().enumerate().skip(first + 1) {
        if left_of(right.1, gate.start) >= 0.0 {
            if left_of(left.1, gate.start) > 0.0 {
                return left;
            }
            right = (index, gate.start);
        }
        if left_of(left.1, gate.end) <= 0.0 {
            if left_of(right.1, gate.end) < 0.0 {
                return right;
            }
            left = (index, gate.end);
        }
    }
    // The last gate is the end itself. If a side did not reach it, the string bends there first.
    if right.0 < left.0 { right } else { left }
}

/// Returns the corners of the shortest line from `start` through the gates. The last gate is a point, and is included.
pub(super) fn corners(start: DVec2, gates: &[Segment]) -> impl Iterator<Item = DVec2> {
    let onward = |&(next, apex): &(usize, DVec2)| {
        (next < gates.len()).then(|| next_corner(apex, gates, next)).map(|(gate, corner)| (gate + 1, corner))
    };
    std::iter::successors(Some((0, start)), onward).skip(1).map(|(_, corner)| corner)
}

/// This is the loose end of a taut string that a search threads gate by gate. It remembers only its last bend, so its
/// lengths can fall a little short. Unlike distances between the middles of gates, they hold in open space too.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Taut {
    /// The apex is the string's last bend.
    pub apex: DVec2,
    /// The string is this many metres long up to the apex.
    pub length: f64,
    /// The string must pass between these right and left points.
    bounds: Option<[DVec2; 2]>,
}

impl Taut {
    pub fn at(start: DVec2) -> Self {
        Self { apex: start, length: 0.0, bounds: None }
    }

    fn left_of(&self, bound: DVec2, point: DVec2) -> f64 {
        (bound - self.apex).perp_dot(point - self.apex)
    }

    fn bent_at(&self, corner: DVec2) -> Self {
        Self { apex: corner, length: self.length + self.apex.distance(corner), bounds: None }
    }

    /// Returns the string with the bend, if any, that it needs to reach the gate.
    #[inline]
    fn towards(self, gate: Segment) -> Self {
        let Some([right, left]) = self.bounds else { return self };
        match (self.left_of(left, gate.start) > 0.0, self.left_of(right, gate.end) < 0.0) {
            (true, true) if left.distance_squared(gate.end) < right.distance_squared(gate.start) => self.bent_at(left),
            (true, false) => self.bent_at(left),
            (_, true) => self.bent_at(right),
            _ => self,
        }
    }

    #[inline]
    pub fn through(self, gate: Segment) -> Self {
        let taut = self.towards(gate);
        let bounds = match taut.bounds {
            Some([right, left]) => Some([
                if taut.left_of(right, gate.start) >= 0.0 { gate.start } else { right },
                if taut.left_of(left, gate.end) <= 0.0 { gate.end } else { left },
            ]),
            None => (gate.side(taut.apex) > 1e-9).then_some([gate.start, gate.end]),
        };
        Self { bounds, ..taut }
    }

    /// Returns the string's length up to the gate that it passed last.
    #[inline]
    pub fn reach(&self, gate: Segment) -> f64 {
        self.length + if self.bounds.is_some() { gate.distance(self.apex) } else { 0.0 }
    }

    pub fn length_to(self, end: DVec2) -> f64 {
        self.joined(Self::at(end))
    }

    /// Returns the total length when this string is tied to one that comes from the other end.
    #[inline]
    pub fn joined(self, other: Self) -> f64 {
        let own = self.towards_apex_of(other);
        let other = other.towards_apex_of(own);
        own.length + own.apex.distance(other.apex) + other.length
    }

    /// A string that has passed no gate may start on this side of the last one. No end of that gate is then in the way.
    #[inline]
    fn towards_apex_of(self, other: Self) -> Self {
        let is_on_this_side = |[right, left]: [DVec2; 2]| Segment::new(right, left).side(other.apex) > 0.0;
        if other.length == 0.0 && other.bounds.is_none() && self.bounds.is_some_and(is_on_this_side) {
            return self;
        }
        self.towards(Segment::new(other.apex, other.apex))
    }
}
