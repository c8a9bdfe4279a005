//! Finds the straight flights and the landings of a stair from the treads of its body.

use super::areas::{self, Ring};
use glam::DVec2;
use throng_core::geom::{Segment, polygon, unit_at};

/// A scene's flights are at least this many metres long.
const SHORTEST_FLIGHT: f64 = 1.01;
/// One step rises by at most this many metres.
pub(super) const HIGHEST_RISER: f64 = 0.35;

pub(super) struct Tread {
    pub height: f64,
    outline: Ring,
    centre: DVec2,
}

pub(super) enum Part {
    /// A flight has its centre line from foot to head, and its width.
    Flight(Segment, f64),
    /// A landing has its height and its outline.
    Landing(f64, Ring),
}

/// Returns the treads and landings among the level faces of a stair, from the lowest up.
pub(super) fn treads(mut tops: Vec<(f64, Vec<Ring>)>) -> Vec<Tread> {
    tops.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut surfaces = Vec::new();
    for level in tops.chunk_by(|a, b| b.0 - a.0 < 0.005) {
        let pieces = areas::covered(level.iter().map(|top| top.1.clone()).collect()).pieces;
        // The tops of handrails and stringers are too narrow to stand on.
        for outline in pieces.into_iter().map(|mut it| it.swap_remove(0)).filter(|it| polygon::thickness(it) > 0.1) {
            surfaces.push(Tread { height: level[0].0, centre: areas::centroid(&outline), outline });
        }
    }
    // A structure often has a finish on top of it, and only that is trodden on.
    let is_covered = |index: usize| {
        let own = &surfaces[index];
        let mut above = surfaces[index + 1..].iter().take_while(|other| other.height - own.height < 0.45);
        above.any(|other| polygon::contains(&other.outline, own.centre))
    };
    let mut is_kept = (0..surfaces.len()).map(|index| !is_covered(index)).collect::<Vec<_>>().into_iter();
    surfaces.retain(|_| is_kept.next() == Some(true));
    surfaces
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Divides a stair into flights with landings between them, or returns `None` if it winds, branches or has short flights.
pub(super) fn parts(treads: &[Tread]) -> Option<Vec<Part>> {
    let size = |tread: &Tread| polygon::signed_area(&tread.outline);
    let usual = median(treads.iter().map(size).collect());
    let is_landing = |tread: &Tread| size(tread) > 2.2 * usual;
    if !treads.array_windows().all(|[low, high]| (0.02..HIGHEST_RISER).contains(&(high.height - low.height))) {
        return None;
    }
    let part = |run: &[Tread]| match run {
        [landing] if is_landing(landing) => Some(Part::Landing(landing.height, landing.outline.clone())),
        [first, .., last] if !is_landing(first) => flight(run, (last.centre - first.centre).try_normalize()?),
        _ => None,
    };
    treads.chunk_by(|low, high| is_landing(low) == is_landing(high)).map(part).collect()
}

fn flight(treads: &[Tread], axis: DVec2) -> Option<Part> {
    let sides = treads.iter().map(|tread| areas::extent(&tread.outline, axis.perp()));
    let [low, high] = sides.clone().reduce(|a, b| [a[0].max(b[0]), a[1].min(b[1])])?;
    let is_straight = high - low > 0.85 * median(sides.map(|[low, high]| high - low).collect());
    let start = areas::extent(&treads[0].outline, axis)[0];
    let end = areas::extent(&treads[treads.len() - 1].outline, axis)[1];
    let [foot, head] = [start, end].map(|at| axis * at + axis.perp() * low.midpoint(high));
    (is_straight && end - start >= SHORTEST_FLIGHT && high - low > 0.4)
        .then(|| Part::Flight(Segment::new(foot, head), high - low))
}

/// Lists straight flights that could stand in for a stair, the most alike first. They have its width, and end at its head.
pub(super) fn substitutes(treads: &[Tread]) -> Vec<(Segment, f64)> {
    let [.., before, last] = treads else { return Vec::new() };
    let width = |tread: &Tread| {
        areas::axis_of(&areas::covered(vec![vec![tread.outline.clone()]])).map_or(0.0, |it| it.0.length())
    };
    let width = median(treads.iter().map(width).collect());
    let length: f64 = treads.array_windows().map(|[low, high]| low.centre.distance(high.centre)).sum();
    let step = last.centre - before.centre;
    let mut flights = Vec::new();
    for share in [1.0, 0.75, 0.5] {
        for turn in (0..24).map(|index: i32| f64::from((index + 1) / 2 * if index % 2 == 0 { 15 } else { -15 })) {
            let way = unit_at(turn.to_radians()).rotate(step.normalize_or(DVec2::X));
            let head = last.centre + way * step.length() / 2.0;
            flights.push((
                Segment::new(head - way * ((length + step.length()) * share).max(SHORTEST_FLIGHT), head),
                width,
            ));
        }
    }
    flights
}
