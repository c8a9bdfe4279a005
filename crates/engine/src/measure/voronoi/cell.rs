//! Finds one person's Voronoi cell in the open, by cutting a convex outline along the bisectors with the others.

use glam::DVec2;

/// Keeps the part of a ring on which `normal.dot(point) >= offset`, and returns whether anything was cut off.
/// `spare` is a buffer.
pub(super) fn clip(ring: &mut Vec<DVec2>, spare: &mut Vec<DVec2>, normal: DVec2, offset: f64) -> bool {
    let depth = |corner: DVec2| normal.dot(corner) - offset;
    let Some(&(mut from)) = ring.last().filter(|_| ring.iter().any(|&corner| depth(corner) < 0.0)) else {
        return false;
    };
    spare.clear();
    for &to in ring.iter() {
        if depth(from) * depth(to) < 0.0 {
            spare.push(from.lerp(to, depth(from) / (depth(from) - depth(to))));
        }
        if depth(to) >= 0.0 {
            spare.push(to);
        }
        from = to;
    }
    std::mem::swap(ring, spare);
    true
}

/// Cuts `cell` down to the points that are nearest to the site of this index. The sites are distinct, and sorted along
/// `axis`. They are taken outwards from the owner, until they are too far along it to matter.
pub(super) fn cut_by_neighbours(
    cell: &mut Vec<DVec2>,
    spare: &mut Vec<DVec2>,
    sites: &[DVec2],
    index: usize,
    axis: usize,
) {
    let own = sites[index];
    let reach_squared =
        |cell: &[DVec2]| 4.0 * cell.iter().map(|corner| corner.distance_squared(own)).fold(0.0, f64::max);
    let mut reach = reach_squared(cell);
    for step in 1.. {
        let mut is_any_in_reach = false;
        for &other in [index.wrapping_sub(step), index + step].into_iter().filter_map(|at| sites.get(at)) {
            let normal = own - other;
            is_any_in_reach |= normal[axis] * normal[axis] < reach;
            if normal.length_squared() < reach && clip(cell, spare, normal, normal.dot(own.midpoint(other))) {
                reach = reach_squared(cell);
            }
        }
        if !is_any_in_reach {
            return;
        }
    }
}
