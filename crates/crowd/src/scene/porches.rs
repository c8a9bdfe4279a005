//! This module closes off the ground outside each exit, and warns of gaps that lead outdoors past no exit.
//!
//! An exit can then be reached only through its own door. Otherwise a route could leave by another opening and come
//! round the outside, and so escape the door's capacity.

use super::exits::ExitFinder;
use crate::nav::{Outline, Spot};
use crate::site::Site;
use glam::DVec2;
use throng_core::geom::{Bounds, Region, Segment};
use throng_core::input::{Report, Source};

/// The enclosure outside an exit is this many metres deep. Nobody gets that far, since people leave at the line.
const DEPTH: f64 = 0.9;
/// A wall ends freely if no other is within this many metres of its end.
const NARROWEST_GAP: f64 = 0.25;
/// An opening wider than this many metres is taken to be meant, as on a square.
const WIDEST_GAP: f64 = 3.0;

pub(crate) fn enclose_exits(site: &mut Site, starts: &[Spot], bounds: Bounds, source: &Source, report: &mut Report) {
    let mut finder = ExitFinder::new(site, starts, bounds);
    let mut sides = Vec::new();
    for (index, door) in site.doors.iter().enumerate() {
        let Some(exit) = door.exit else { continue };
        let is_left =
            exit.is_outside_left.or_else(|| Some(finder.outwards(door.line, door.layer)?.start == door.line.start));
        match is_left {
            Some(is_left) => sides.push((index, is_left)),
            None => {
                let problem = report.error(source.at(door.span), "it is unclear which side of this exit is outside");
                problem.hint("add outside=\"left\" or \"right\", as seen along the line from its start");
            }
        }
    }
    let mut layers: Vec<u8> = site.exits().map(|door| door.layer).collect();
    layers.sort_unstable();
    layers.dedup();
    for layer in layers {
        warn_of_gap(site, &site.rooms_between_exits(layer, bounds), layer, (starts, bounds), report);
    }
    for (index, is_left) in sides {
        let door = &mut site.doors[index];
        door.exit.iter_mut().for_each(|exit| exit.is_outside_left = Some(is_left));
        let Segment { start, end } = door.line;
        let outwards = door.line.vector().normalize().perp() * if is_left { DEPTH } else { -DEPTH };
        let corners = vec![start, start + outwards, end + outwards, end];
        site.railings.push(Outline { layer: door.layer, ..Outline::for_everyone(corners, false) });
    }
}

/// Warns if people on a layer can walk outdoors without passing an exit, through an opening that looks like a slip.
fn warn_of_gap(site: &Site, rooms: &Region, layer: u8, (starts, bounds): (&[Spot], Bounds), report: &mut Report) {
    let Some(outdoors) = rooms.piece_at(bounds.min - 1.0) else { return };
    let landings = site.layers.flights_of(layer).filter_map(|flight| Some(flight.leaving(layer)?.at(0.01)));
    let mut origins = starts.iter().filter(|it| it.layer == layer).map(|it| it.point).take(1000).chain(landings);
    let Some(inside) = origins.find(|&point| rooms.piece_at(point) == Some(outdoors)) else { return };
    let edges: Vec<Segment> =
        rooms.pieces[outdoors][1..].iter().flat_map(|ring| throng_core::geom::polygon::edges(ring)).collect();
    let closes = |gap: &Segment| {
        let closed = site.rooms_with_wall(layer, bounds, *gap);
        closed.piece_at(inside).is_some_and(|piece| Some(piece) != closed.piece_at(bounds.min - 1.0))
    };
    let hull = throng_core::geom::polygon::convex_hull(edges.iter().map(|edge| edge.start).collect());
    let mut gaps = candidate_gaps(&edges);
    // Gaps near the outline of the building are the likeliest, and each test is costly.
    let inset = |point| throng_core::geom::polygon::edges(&hull).map(|it| it.distance(point)).fold(f64::MAX, f64::min);
    let depth = |gap: &Segment| inset(gap.start).max(inset(gap.end));
    gaps.sort_by_cached_key(|gap| ((depth(gap) * 5.0) as u64, gap.length().to_bits()));
    let name = &site.layers.list[usize::from(layer)].name;
    let message = match gaps.iter().take(20).find(|gap| closes(gap)) {
        Some(gap) => format!(
            "the outer wall of {name:?} has a gap of {:.2} m at ({:.2}, {:.2})",
            gap.length(),
            gap.at(0.5).x,
            gap.at(0.5).y
        ),
        None if gaps.iter().any(|gap| depth(gap) < 0.5) => format!(
            "the outer wall of {name:?} has gaps: from ({:.2}, {:.2}) one can walk outdoors past no exit",
            inside.x, inside.y
        ),
        None => return,
    };
    report.warning(None, message).hint("close it, or put an <Exit> there; people leave only by exits");
}

/// Returns the lines from each end of a wall to the nearest wall that lies ahead of it.
fn candidate_gaps(edges: &[Segment]) -> Vec<Segment> {
    let index = throng_core::spatial::Bvh::new(edges.iter().map(|edge| edge.bounds()));
    let gap_at = |end: &Segment| {
        // The free space is on the left of each edge.
        let from = end.at(0.5);
        let ahead: DVec2 = end.vector().normalize().perp();
        let mut nearest: Option<Segment> = None;
        index.in_area(Bounds::at(from).grown(WIDEST_GAP), |other| {
            let gap = Segment::new(from, edges[other as usize].nearest(from));
            let is_ahead = gap.vector().dot(ahead) > 0.7 * gap.length() && gap.length() > 0.01;
            if is_ahead && nearest.is_none_or(|old| gap.length() < old.length()) {
                nearest = Some(gap);
            }
        });
        nearest.filter(|gap| (NARROWEST_GAP..WIDEST_GAP).contains(&gap.length()))
    };
    edges.iter().filter(|edge| edge.length() < 0.8).filter_map(gap_at).collect()
}
