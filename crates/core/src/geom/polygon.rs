//! Operates on polygons. A polygon is given as its corners, without repeating the first.

use super::Segment;
use glam::DVec2;

pub fn edges(corners: &[DVec2]) -> impl Iterator<Item = Segment> + Clone + '_ {
    (0..corners.len()).map(|i| Segment::new(corners[i], corners[(i + 1) % corners.len()]))
}

/// Returns the area, which is positive if the corners run anticlockwise.
pub fn signed_area(corners: &[DVec2]) -> f64 {
    edges(corners).map(|edge| edge.side(corners[0])).sum::<f64>() / 2.0
}

/// Returns the mean width of a long polygon, or the radius of a round one.
pub fn thickness(corners: &[DVec2]) -> f64 {
    2.0 * signed_area(corners).abs() / edges(corners).map(Segment::length).sum::<f64>().max(1e-12)
}

/// Reverses the corners if they run clockwise.
pub fn make_anticlockwise(corners: &mut [DVec2]) {
    if signed_area(corners) < 0.0 {
        corners.reverse();
    }
}

/// Winds the first ring, which is the outline, anticlockwise, and the holes after it clockwise.
pub fn wind_with_holes(rings: &mut [Vec<DVec2>]) {
    for (index, ring) in rings.iter_mut().enumerate() {
        if (signed_area(ring) > 0.0) != (index == 0) {
            ring.reverse();
        }
    }
}

/// Returns whether the point is inside by the even-odd rule, so the winding does not matter.
pub fn contains(corners: &[DVec2], point: DVec2) -> bool {
    let passes_east = |edge: &Segment| {
        let rising = edge.end.y > point.y;
        (edge.start.y > point.y) != rising && (edge.side(point) > 0.0) == rising
    };
    edges(corners).filter(passes_east).count() % 2 == 1
}

/// Returns the part of a convex outline where `normal · point ≥ offset`.
pub fn clipped(corners: &[DVec2], normal: DVec2, offset: f64) -> Vec<DVec2> {
    let kept = |edge: Segment| {
        let [from, to] = [edge.start, edge.end].map(|point| normal.dot(point) - offset);
        [(from >= 0.0).then_some(edge.start), (from * to < 0.0).then(|| edge.at(from / (from - to)))]
    };
    edges(corners).flat_map(kept).flatten().collect()
}

/// Returns the corners of the convex hull, anticlockwise.
pub fn convex_hull(mut points: Vec<DVec2>) -> Vec<DVec2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    let half = |points: &mut dyn Iterator<Item = &DVec2>| {
        let mut chain: Vec<DVec2> = Vec::new();
        for &point in points {
            while matches!(chain[..], [.., a, b] if Segment::new(a, b).side(point) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [half(&mut points.iter()), half(&mut points.iter().rev())].concat()
}

/// Returns triangles that fill the outline, three corners at a time.
pub fn triangulate(corners: &[DVec2]) -> Vec<DVec2> {
    triangulate_with_holes(corners, &[])
}

/// Returns triangles that fill the outline except for the holes, three corners at a time.
pub fn triangulate_with_holes(outline: &[DVec2], holes: &[Vec<DVec2>]) -> Vec<DVec2> {
    let mut corners = outline.to_vec();
    let mut starts = Vec::new();
    for hole in holes {
        starts.push(corners.len());
        corners.extend(hole);
    }
    let flat: Vec<f64> = corners.iter().flat_map(|corner| (*corner - corners[0]).to_array()).collect();
    let indices = earcutr::earcut(&flat, &starts, 2).unwrap_or_default();
    indices.into_iter().map(|index| corners[index]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::dvec2;

    const ELL: [DVec2; 6] = [dvec2(0., 0.), dvec2(2., 0.), dvec2(2., 1.), dvec2(1., 1.), dvec2(1., 2.), dvec2(0., 2.)];

    #[test]
    fn the_notch_of_a_concave_outline_is_outside() {
        assert!(contains(&ELL, dvec2(0.5, 1.0)));
        assert!(!contains(&ELL, dvec2(1.5, 1.5)));
        assert_eq!(signed_area(&ELL), 3.0);
        assert_eq!(signed_area(&convex_hull(ELL.to_vec())), 3.5);
    }

    #[test]
    fn triangles_cover_the_area_once() {
        let area: f64 = triangulate(&ELL).chunks(3).map(|triangle| signed_area(triangle).abs()).sum();
        assert_eq!(area, 3.0);
    }
}
