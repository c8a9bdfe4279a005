//! Turns the curves of a drawing into polylines.

use glam::{DVec2, DVec3};
use std::f64::consts::TAU;
use throng_core::geom::{Segment, polygon, unit_at};

/// A curve gets a corner at least once in this many radians.
const BEND: f64 = TAU / 24.0;
/// Every arc has between these numbers of pieces, so that it keeps its shape even if the drawing's unit is wrong.
const PIECES: [f64; 2] = [8.0, 512.0];
/// Each span of a spline becomes this many pieces.
const SPAN_PIECES: u32 = 12;

/// Returns the points of an arc from `start`, including both ends. A positive `angle` runs anticlockwise.
/// The chords stay within `tolerance` of the arc.
pub(crate) fn arc(centre: DVec2, start: DVec2, angle: f64, tolerance: f64) -> impl Iterator<Item = DVec2> {
    let bend = (8.0 * tolerance / start.distance(centre)).sqrt().min(BEND);
    let pieces = (angle.abs() / bend - 1e-9).ceil().clamp(PIECES[0], PIECES[1]);
    (0..=pieces as u32).map(move |piece| centre + unit_at(angle * f64::from(piece) / pieces).rotate(start - centre))
}

/// Returns the points of a polyline.
/// Each corner has the bulge of the edge that follows it, which is the tangent of a quarter of that edge's arc angle.
pub(super) fn polyline(mut corners: Vec<(DVec2, f64)>, closed: bool, tolerance: f64) -> Vec<DVec2> {
    corners.extend(corners.first().copied().filter(|_| closed));
    let mut line: Vec<DVec2> = corners.iter().take(1).map(|corner| corner.0).collect();
    for &[(from, bulge), (to, _)] in corners.array_windows() {
        if bulge.abs() > 1e-6 {
            let centre = from.midpoint(to) + (to - from).perp() * (1.0 - bulge * bulge) / (4.0 * bulge);
            line.extend(arc(centre, from, 4.0 * libm::atan(bulge), tolerance).skip(1));
            line.pop();
        }
        line.push(to);
    }
    line
}

/// Evaluates a NURBS curve by de Boor's algorithm. Each control point has its weight as z.
pub(super) fn spline(degree: usize, knots: &[f64], controls: &[DVec3]) -> Option<Vec<DVec2>> {
    if !(1..=11).contains(&degree) || knots.len() != controls.len() + degree + 1 {
        return None;
    }
    let point = |span: usize, at: f64| {
        let weighted = |control: &DVec3| (control.truncate() * control.z).extend(control.z);
        let mut points: Vec<DVec3> = controls[span - degree..=span].iter().map(weighted).collect();
        for round in 1..=degree {
            for index in (round..=degree).rev() {
                let low = knots[span + index - degree];
                let high = knots[span + index + 1 - round];
                points[index] = points[index - 1].lerp(points[index], (at - low) / (high - low));
            }
        }
        points[degree].truncate() / points[degree].z
    };
    let mut line = Vec::new();
    for span in (degree..controls.len()).filter(|&span| knots[span] < knots[span + 1]) {
        let step = (knots[span + 1] - knots[span]) / f64::from(SPAN_PIECES);
        let first = u32::from(!line.is_empty());
        line.extend((first..=SPAN_PIECES).map(|piece| point(span, knots[span] + step * f64::from(piece))));
    }
    (line.len() > 1 && line.iter().all(|corner| corner.abs().max_element() < 1e15)).then_some(line)
}

/// Returns a cubic spline through the points, with knots by chord length and no curvature at its ends.
pub(super) fn through(points: &[DVec2]) -> Option<Vec<DVec2>> {
    let chords: Vec<Segment> = points.array_windows().map(|&[from, to]| Segment::new(from, to)).collect();
    if chords.is_empty() || chords.iter().any(|chord| chord.length() < 1e-9) {
        return None;
    }
    // The system for the second derivatives is diagonally dominant, so Gauss-Seidel settles in a few sweeps.
    let mut bends = vec![DVec2::ZERO; points.len()];
    for _ in 0..20 {
        for index in 1..chords.len() {
            let [before, after] = [chords[index - 1], chords[index]];
            let turn = after.vector().normalize() - before.vector().normalize();
            let others = bends[index - 1] * before.length() + bends[index + 1] * after.length();
            bends[index] = (6.0 * turn - others) / (2.0 * (before.length() + after.length()));
        }
    }
    let mut line = vec![points[0]];
    for (chord, &[from, to]) in chords.iter().zip(bends.array_windows()) {
        line.extend((1..=SPAN_PIECES).map(|piece| {
            let share = f64::from(piece) / f64::from(SPAN_PIECES);
            let sag = |weight: f64| (weight.powi(3) - weight) * chord.length().powi(2) / 6.0;
            chord.at(share) + from * sag(1.0 - share) + to * sag(share)
        }));
    }
    Some(line)
}

/// Returns a closed rectangle for each edge of a line that has a width. They overlap at the joints.
pub(super) fn widened(line: &[DVec2], width: f64) -> Vec<Vec<DVec2>> {
    let is_loop = line.first() == line.last();
    let rectangle = |(index, &[from, to]): (usize, &[DVec2; 2])| {
        let half = (to - from).try_normalize()? * width / 2.0;
        let start = if is_loop || index > 0 { from - half } else { from };
        let end = if is_loop || index + 2 < line.len() { to + half } else { to };
        Some(vec![start - half.perp(), end - half.perp(), end + half.perp(), start + half.perp(), start - half.perp()])
    };
    line.array_windows().enumerate().filter_map(rectangle).collect()
}

/// Returns the parts of a line that lie inside a boundary.
pub(super) fn within(line: &[DVec2], boundary: &[DVec2]) -> Vec<Vec<DVec2>> {
    let mut parts: Vec<Vec<DVec2>> = Vec::new();
    for &[from, to] in line.array_windows() {
        let edge = Segment::new(from, to);
        let share = |side: Segment| side.side(from) / (side.side(from) - side.side(to));
        let inner = polygon::edges(boundary).map(share).filter(|share| (1e-9..1.0 - 1e-9).contains(share));
        let mut cuts: Vec<f64> = inner.chain([0.0, 1.0]).collect();
        cuts.sort_by(f64::total_cmp);
        for &[low, high] in
            cuts.array_windows().filter(|[low, high]| polygon::contains(boundary, edge.at(low.midpoint(*high))))
        {
            let end = if high == 1.0 { to } else { edge.at(high) };
            match parts.last_mut().filter(|part| part.last() == Some(&edge.at(low))) {
                Some(part) => part.push(end),
                None => parts.push(vec![edge.at(low), end]),
            }
        }
    }
    parts
}
