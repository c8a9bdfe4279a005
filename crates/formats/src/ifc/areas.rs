//! Provides Boolean operations on areas of a plan.

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::simplify::SimplifyShape;
use i_overlay::float::single::SingleFloatOverlay;
use throng_core::geom::{Region, Segment, polygon};

pub(super) type Ring = Vec<DVec2>;
type Contours = Vec<Vec<[f64; 2]>>;

/// A ring narrower than this many metres on average is a sliver that rounding has left.
const SLIVER: f64 = 0.002;

fn contours<'a>(rings: impl Iterator<Item = &'a Ring>) -> Contours {
    rings.map(|ring| ring.iter().map(DVec2::to_array).collect()).collect()
}

/// Makes a region whose outlines are anticlockwise and whose holes are clockwise.
fn region(shapes: Vec<Contours>) -> Region {
    let ring = |contour: Vec<[f64; 2]>| contour.into_iter().map(DVec2::from).collect();
    let mut pieces: Vec<Vec<Ring>> = shapes.into_iter().map(|shape| shape.into_iter().map(ring).collect()).collect();
    pieces.iter_mut().for_each(|piece| polygon::wind_with_holes(piece));
    pieces.retain(|piece| piece.first().is_some_and(|outline| polygon::thickness(outline) > SLIVER));
    pieces.iter_mut().for_each(|piece| piece.retain(|ring| polygon::thickness(ring) > SLIVER));
    Region { pieces }
}

fn filled<'a>(rings: impl Iterator<Item = &'a Ring>, rule: FillRule) -> Region {
    let contours = contours(rings.filter(|ring| ring.len() > 2 && polygon::signed_area(ring).abs() > 1e-9));
    if contours.is_empty() { Region::default() } else { region(contours.simplify_shape(rule)) }
}

/// Returns the ground that an odd number of the rings enclose.
pub(super) fn odd(rings: &[Ring]) -> Region {
    filled(rings.iter(), FillRule::EvenOdd)
}

/// Returns the ground that any of the polygons covers. Each is an outline followed by its holes, wound either way.
pub(super) fn covered(mut polygons: Vec<Vec<Ring>>) -> Region {
    polygons.iter_mut().for_each(|rings| polygon::wind_with_holes(rings));
    filled(polygons.iter().flatten(), FillRule::NonZero)
}

pub(super) fn union<'a>(regions: impl IntoIterator<Item = &'a Region>) -> Region {
    filled(regions.into_iter().flat_map(Region::rings), FillRule::NonZero)
}

fn combined(first: &Region, second: &Region, rule: OverlayRule) -> Region {
    region(contours(first.rings()).overlay(&contours(second.rings()), rule, FillRule::NonZero))
}

pub(super) fn minus(first: &Region, second: &Region) -> Region {
    if first.pieces.is_empty() || second.pieces.is_empty() {
        first.clone()
    } else {
        combined(first, second, OverlayRule::Difference)
    }
}

pub(super) fn common(first: &Region, second: &Region) -> Region {
    if first.pieces.is_empty() || second.pieces.is_empty() {
        Region::default()
    } else {
        combined(first, second, OverlayRule::Intersect)
    }
}

pub(super) fn size(rings: &[Ring]) -> f64 {
    rings.iter().map(|ring| polygon::signed_area(ring)).sum()
}

pub(super) fn holds(region: &Region, point: DVec2) -> bool {
    region.piece_at(point).is_some()
}

pub(super) fn centroid(ring: &[DVec2]) -> DVec2 {
    let moment =
        |edge: Segment| (edge.start + edge.end - 2.0 * ring[0]) * (edge.start - ring[0]).perp_dot(edge.end - ring[0]);
    ring[0] + polygon::edges(ring).map(moment).sum::<DVec2>() / (6.0 * polygon::signed_area(ring))
}

/// Returns the least and the greatest coordinate of the points along an axis.
pub(super) fn extent(points: &[DVec2], axis: DVec2) -> [f64; 2] {
    points.iter().map(|point| point.dot(axis)).fold([f64::MAX, f64::MIN], |[low, high], at| [low.min(at), high.max(at)])
}

/// Returns the long centre line and the width of the smallest rectangle around a region.
pub(super) fn axis_of(region: &Region) -> Option<(Segment, f64)> {
    let corners: Ring = region.rings().flatten().copied().collect();
    let hull = if corners.len() > 2 { polygon::convex_hull(corners) } else { return None };
    let span = |axis: DVec2| extent(&hull, axis)[1] - extent(&hull, axis)[0];
    let axes = polygon::edges(&hull).filter_map(|edge| edge.vector().try_normalize());
    let axis = axes.min_by(|a, b| (span(*a) * span(a.perp())).total_cmp(&(span(*b) * span(b.perp()))))?;
    let axis = if span(axis) < span(axis.perp()) { axis.perp() } else { axis };
    let [low, high] = extent(&hull, axis.perp());
    let [start, end] = extent(&hull, axis).map(|at| axis * at + axis.perp() * low.midpoint(high));
    Some((Segment::new(start, end), high - low))
}

/// Joins a polygon's holes to its outline by cuts of no width, since a scene's floors have no holes.
pub(super) fn keyhole(piece: &[Ring]) -> Ring {
    let mut outline = piece[0].clone();
    let mut holes = piece[1..].to_vec();
    for hole in &mut holes {
        let east = (0..hole.len()).max_by(|&a, &b| hole[a].x.total_cmp(&hole[b].x)).unwrap_or(0);
        hole.rotate_left(east);
    }
    holes.sort_by(|a, b| b[0].x.total_cmp(&a[0].x));
    for hole in holes {
        let from = hole[0];
        let hit = |index: usize| {
            let edge = Segment::new(outline[index], outline[(index + 1) % outline.len()]);
            let point = edge.at((from.y - edge.start.y) / edge.vector().y);
            (edge.start.y <= from.y && from.y < edge.end.y && point.x >= from.x).then_some((index, point))
        };
        let Some((index, point)) = (0..outline.len()).filter_map(hit).min_by(|a, b| a.1.x.total_cmp(&b.1.x)) else {
            continue;
        };
        outline.splice(index + 1..index + 1, [point].into_iter().chain(hole).chain([from, point]));
    }
    outline.dedup();
    outline
}
