//! A stretch is one piece of the medial axis, with the two obstacles that are nearest all along it.

use glam::DVec2;
use throng_core::geom::{Bounds, Segment, polygon};

/// Stretches are no longer than this many metres, unless they are wider, so that a jam is not averaged away.
const LONGEST: f64 = 8.0;

/// A stretch is a straight line or a parabola, along which the clearance only rises or only falls.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stretch {
    pub ends: [DVec2; 2],
    /// This is the middle control point of the quadratic Bézier curve.
    control: DVec2,
    /// The sites are the nearest obstacles on the right and the left.
    /// Each is an edge, or a corner as a segment of no length.
    pub(super) sites: [Segment; 2],
    /// The gate at each end runs from the nearest obstacle point on the right to that on the left.
    pub gates: [Segment; 2],
    pub clearances: [f64; 2],
    pub length: f64,
    pub layer: u8,
}

pub(super) fn is_corner(site: Segment) -> bool {
    site.start == site.end
}

impl Stretch {
    /// Returns the bisector of two sites, between the given ends.
    pub(super) fn between(ends: [DVec2; 2], sites: [Segment; 2], layer: u8) -> Self {
        let chord = Segment::new(ends[0], ends[1]);
        let middle = focus_and_line(sites).map_or(chord.at(0.5), |(focus, line)| {
            let foot = line.nearest(chord.at(0.5));
            let normal = line.vector().normalize().perp();
            let rise = foot.distance_squared(focus) / (2.0 * normal.dot(focus - foot));
            if rise.is_finite() { foot + normal * rise } else { chord.at(0.5) }
        });
        let side = |site: Segment| chord.vector().perp_dot(site.nearest(middle) - middle);
        let sites = if side(sites[0]) <= side(sites[1]) { sites } else { [sites[1], sites[0]] };
        Self::curved(ends, middle * 2.0 - chord.at(0.5), sites, layer)
    }

    /// Returns the stretch that leads from the axis of one layer to that of another, where both cross a seam.
    pub(super) fn join(ends: [DVec2; 2], clearances: [f64; 2], seam: &super::Seam) -> Self {
        let across = seam.span.vector().normalize() * clearances[1];
        let sites = [ends[1] - across, ends[1] + across].map(|point| Segment::new(point, point));
        Self { clearances, ..Self::curved(ends, ends[0].midpoint(ends[1]), sites, seam.layers[0]) }
    }

    /// Returns the stretch of a ride in a lift. Its gates are a point, at which a string that passes it must bend.
    pub(super) fn ride(ends: [DVec2; 2], clearances: [f64; 2], layer: u8) -> Self {
        let site = Segment::new(ends[1], ends[1]);
        Self { clearances, ..Self::curved(ends, ends[0].midpoint(ends[1]), [site; 2], layer) }
    }

    fn curved(ends: [DVec2; 2], control: DVec2, sites: [Segment; 2], layer: u8) -> Self {
        let gates = ends.map(|end| Segment::new(sites[0].nearest(end), sites[1].nearest(end)));
        let clearances = [0, 1].map(|end| ends[end].distance(gates[end].start));
        let length = (2.0 * ends[0].distance(ends[1]) + control.distance(ends[0]) + control.distance(ends[1])) / 3.0;
        Self { ends, control, sites, gates, clearances, length, layer }
    }

    #[inline]
    pub fn at(&self, share: f64) -> DVec2 {
        let [start, end] = self.ends;
        start + (self.control - start) * (2.0 * share * (1.0 - share)) + (end - start) * (share * share)
    }

    /// Returns the gate at a point of the axis, from the nearest obstacle on its right to that on its left.
    #[inline]
    pub fn gate_at(&self, point: DVec2) -> Segment {
        Segment::new(self.sites[0].nearest(point), self.sites[1].nearest(point))
    }

    pub fn clearance_at(&self, share: f64) -> f64 {
        self.sites[0].distance(self.at(share))
    }

    /// Returns the polygon of the points that are nearer to this stretch's sites than to any others.
    /// Cells tile the free space.
    pub fn cell(&self) -> [DVec2; 6] {
        let [from, to] = self.gates;
        [self.ends[0], from.start, to.start, self.ends[1], to.end, from.end]
    }

    pub fn area(&self) -> f64 {
        polygon::signed_area(&self.cell())
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds::of(self.cell())
    }

    #[inline]
    pub fn contains(&self, point: DVec2) -> bool {
        polygon::contains(&self.cell(), point)
    }

    /// Returns the distance from a point, inside the cell or outside it, to the cell's border.
    pub(super) fn distance_to_border(&self, point: DVec2) -> f64 {
        polygon::edges(&self.cell()).map(|edge| edge.distance(point)).fold(f64::MAX, f64::min)
    }

    /// Returns how far along the stretch a point of the axis lies, as a fraction.
    pub(super) fn share_of(&self, point: DVec2) -> f64 {
        let chord = self.ends[1] - self.ends[0];
        let along = focus_and_line(self.sites).map_or(chord, |(_, line)| line.vector());
        Some((point - self.ends[0]).dot(along) / chord.dot(along)).filter(|share| share.is_finite()).unwrap_or(0.0)
    }

    /// Returns the fraction of the stretch at which a point of the cell meets the axis, if it moves straight away from
    /// its nearest obstacle.
    pub fn retract(&self, point: DVec2) -> f64 {
        let gate = self.gate_at(point);
        let (nearest, other) = match gate.start.distance_squared(point) <= gate.end.distance_squared(point) {
            true => (gate.start, self.sites[1]),
            false => (gate.end, self.sites[0]),
        };
        let away = (point - nearest).normalize_or_zero();
        let distance = if is_corner(other) {
            other.start.distance_squared(nearest) / (2.0 * away.dot(other.start - nearest))
        } else {
            let normal = other.vector().normalize().perp();
            normal.dot(nearest - other.start) / (1.0 - normal.dot(away))
        };
        self.share_of(if distance.is_finite() { nearest + away * distance } else { point }).clamp(0.0, 1.0)
    }

    /// Returns a point of the cell that is near the point `outside`, and up to `room` metres from the wall.
    pub fn foothold(&self, outside: DVec2, room: f64) -> DVec2 {
        let centre = self.at(self.share_of(outside).clamp(0.01, 0.99));
        let gate = self.gate_at(centre);
        let foot = if gate.start.distance(outside) <= gate.end.distance(outside) { gate.start } else { gate.end };
        foot + ((centre - foot) * 0.99).clamp_length_max(room)
    }

    /// Returns whether a segment may enter any of the empty discs along the stretch.
    pub(super) fn may_meet(&self, segment: Segment) -> bool {
        let chord = Segment::new(self.ends[0], self.ends[1]);
        let reach = self.clearances[0].max(self.clearances[1]) + chord.distance(self.control) + 1e-6;
        chord.bounds().grown(reach).overlaps(segment.bounds()) && chord.separation(segment) <= reach
    }

    /// Cuts a whole arc at its narrowest place, where it crosses any of `seams`, and into even lengths.
    pub(super) fn pieces(self, seams: &[Segment]) -> Vec<Self> {
        let corner = self.sites.into_iter().find(|&site| is_corner(site));
        let mut cuts: Vec<f64> = corner.map(|corner| self.share_of(corner.start)).into_iter().collect();
        cuts.extend(seams.iter().flat_map(|&seam| self.crossings(seam)));
        cuts.retain(|share| share.min(1.0 - share) * self.length > 1e-4);
        cuts.extend([0.0, 1.0]);
        cuts.sort_by(f64::total_cmp);
        let mut pieces = Vec::new();
        for pair in cuts.windows(2) {
            let whole = self.part(pair[0], pair[1]);
            let longest = LONGEST.max(whole.clearances[0].midpoint(whole.clearances[1]));
            let count = (whole.length / longest - 1e-3).ceil().clamp(1.0, 1000.0);
            let share = |index: u32| f64::from(index) / count;
            pieces.extend((0..count as u32).map(|index| whole.part(share(index), share(index + 1))));
        }
        pieces
    }

    fn part(&self, from: f64, to: f64) -> Self {
        let ends = [from, to].map(|share| if share == 1.0 { self.ends[1] } else { self.at(share) });
        Self::curved(ends, self.at(from.midpoint(to)) * 2.0 - ends[0].midpoint(ends[1]), self.sites, self.layer)
    }

    fn crossings(&self, line: Segment) -> impl Iterator<Item = f64> {
        let [start, control, end] = [self.ends[0], self.control, self.ends[1]].map(|point| line.side(point));
        let square = start - 2.0 * control + end;
        let linear = 2.0 * (control - start);
        let stable = -(linear + (linear * linear - 4.0 * square * start).sqrt().copysign(linear)) / 2.0;
        let on_both = move |&share: &f64| (0.0..=1.0).contains(&share) && line.distance(self.at(share)) < 1e-6;
        [stable / square, start / stable].into_iter().filter(on_both)
    }
}

fn focus_and_line([first, second]: [Segment; 2]) -> Option<(DVec2, Segment)> {
    match (is_corner(first), is_corner(second)) {
        (true, false) => Some((first.start, second)),
        (false, true) => Some((second.start, first)),
        _ => None,
    }
}
