//! This module opens the wall that an exit, a door or a lift lies on, whether it is thin, solid or drawn as two lines.

use crate::nav::{FreeSpace, Lattice, Outline};
use glam::DVec2;
use throng_core::geom::{Bounds, Segment, polygon};
use throng_core::input::Node;

/// An exit lies on a wall that is within this many metres of its line.
const TOUCHING: f64 = 0.06;
/// The other face of that wall is at most this many metres from the line.
const THICKEST: f64 = 0.8;
/// A solid that leaves this many metres free in front of the wall is no part of it.
const NARROWEST_PASSAGE: f64 = 0.4;
/// A jamb that reaches no further than this many metres into the opening is left as it is.
const SLACK: f64 = 0.002;

/// Cuts an opening into the `outlines`. Each outline has its element in `nodes`, and new jambs get that of the exit.
pub(super) fn open_walls_at<'a>(
    line: Segment,
    layer: u8,
    outlines: &mut Vec<Outline>,
    nodes: &mut Vec<Node<'a>>,
    exit: Node<'a>,
) {
    let near = line.bounds().grown(THICKEST);
    let is_near = |outline: &Outline| outline.layer == layer && outline.bounds().overlaps(near);
    let Some([low, high]) = depths(line, outlines.iter().filter(|it| is_near(it))) else { return };
    let axis = line.vector().normalize();
    let middle = axis.perp() * low.midpoint(high);
    let opening = Segment::new(line.start + middle + axis * SLACK, line.end + middle - axis * SLACK);
    let half_depth = (high - low) / 2.0 + 0.01;
    let mut has_cut_lines = false;
    for (outline, node) in std::mem::take(outlines).into_iter().zip(std::mem::take(nodes)) {
        let is_cut =
            is_near(&outline) && outline.edges().any(|edge| edge.clipped_to_strip(opening, 0.0, half_depth).is_some());
        has_cut_lines |= is_cut && !is_pillar(&outline);
        let pieces = if is_cut { without(&outline, opening, half_depth) } else { vec![outline] };
        nodes.extend(pieces.iter().map(|_| node));
        outlines.extend(pieces);
    }
    if has_cut_lines && high - low > 0.02 {
        for end in [opening.start, opening.end] {
            let jamb = [-1.0, 1.0].map(|side| end + axis.perp() * side * (high - low) / 2.0);
            outlines.push(Outline { layer, ..Outline::for_everyone(jamb.into(), false) });
            nodes.push(exit);
        }
    }
}

/// Says whether an outline is a solid wall. One that is thick all round is more likely a room, drawn anticlockwise.
fn is_pillar(outline: &Outline) -> bool {
    outline.is_solid() && polygon::thickness(&outline.corners) < THICKEST
}

/// Returns how far the wall under a line reaches to its right and its left, or `None` if it lies on no wall.
fn depths<'a>(line: Segment, outlines: impl Iterator<Item = &'a Outline>) -> Option<[f64; 2]> {
    let middle = line.at(0.5);
    let normal = line.vector().normalize().perp();
    let probe = Segment::new(middle - normal * THICKEST, middle + normal * THICKEST);
    let is_face = |edge: &Segment| edge.vector().normalize().dot(normal).abs() < 0.2 && edge.separation(probe) < 1e-9;
    let mut faces = Vec::new();
    for outline in outlines {
        for edge in outline.edges().filter(is_face) {
            faces.push(((edge.nearest(middle) - middle).dot(normal), outline, edge));
        }
    }
    // Where the wall itself is the side of a room that is drawn anticlockwise, the next such outline is a room too.
    let may_be_room = |outline: &Outline| outline.is_solid() && !is_pillar(outline);
    let has_such_rooms = faces.iter().any(|&(offset, outline, _)| offset.abs() < TOUCHING && may_be_room(outline));
    let stands_apart = |&&(offset, outline, edge): &&(f64, &Outline, Segment)| {
        let free = faces.iter().map(|other| offset.abs() - other.0 * offset.signum()).filter(|&gap| gap > 1e-9);
        outline.is_solid()
            && edge.side(middle) < 0.0
            && !(has_such_rooms && may_be_room(outline))
            && offset.abs() > TOUCHING
            && free.fold(f64::MAX, f64::min) >= NARROWEST_PASSAGE
    };
    let apart: Vec<f64> = faces.iter().filter(stands_apart).map(|face| face.0).collect();
    let is_beyond_passage = |offset: f64| apart.iter().any(|near| offset / near >= 1.0);
    let offsets: Vec<f64> = faces.iter().map(|face| face.0).filter(|&offset| !is_beyond_passage(offset)).collect();
    let low = offsets.iter().copied().reduce(f64::min)?;
    let high = offsets.iter().copied().reduce(f64::max)?;
    let lies_on_wall =
        offsets.iter().any(|offset| offset.abs() < TOUCHING) || (low < 0.0 && high > 0.0 && high - low < THICKEST);
    lies_on_wall.then_some([low.min(0.0), high.max(0.0)])
}

/// Returns what is left of an outline outside an opening.
fn without(outline: &Outline, opening: Segment, half_depth: f64) -> Vec<Outline> {
    let piece = |corners: Vec<DVec2>, closed| Outline {
        ids: vec![outline.ids[0]; corners.len()],
        corners,
        closed,
        ..outline.clone()
    };
    if is_pillar(outline) {
        let rest = FreeSpace { walkable: vec![outline.corners.clone()], solids: vec![opening.strip(half_depth, 0.0)] };
        let rings = rest.rings(Lattice::around(Bounds::of(outline.corners.iter().copied())));
        return rings.into_iter().map(|ring| piece(ring, true)).collect();
    }
    let mut chains = vec![vec![outline.corners[0]]];
    for edge in outline.edges() {
        if let Some(inside) = edge.clipped_to_strip(opening, 0.0, half_depth) {
            chains.last_mut().into_iter().for_each(|chain| chain.push(inside.start));
            chains.push(vec![inside.end]);
        }
        chains.last_mut().into_iter().for_each(|chain| chain.push(edge.end));
    }
    if outline.is_one_sided()
        && let Some(mut last) = chains.pop()
    {
        last.append(&mut chains[0]);
        chains[0] = last;
    }
    chains.iter_mut().for_each(|chain| chain.dedup_by(|a, b| a.distance(*b) < 1e-6));
    chains.into_iter().filter(|chain| chain.len() > 1).map(|chain| piece(chain, false)).collect()
}
