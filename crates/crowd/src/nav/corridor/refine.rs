//! A search only estimates lengths. This module measures the path that it has found, and searches again if that is a detour.

use super::{CorridorMap, Guide, Leg, Path, Query, Role, Spot, Tree};
use crate::nav::taut::corners;
use glam::DVec2;
use throng_core::geom::Segment;

/// A path of at most this many legs is measured again once it is found.
pub(super) const SHORT_PATH: usize = 48;

/// Returns whether a length exceeds another by more than the estimates of a search usually differ.
pub(super) fn is_detour(length: f64, least: f64) -> bool {
    length > 1.05 * least + 0.75
}

impl CorridorMap {
    /// Searches without the query's tree for a point on the start's layer, and returns the cheaper of that path and another.
    pub(super) fn cheaper_to(&self, point: DVec2, query: Query, path: Path) -> Path {
        let spot = Spot { point, layer: self.stretch(query.stretch).layer };
        let tree = &Tree::new(self, &[spot], query.radius, query.prices, false);
        let other = self.search(Query { tree, guide: Guide::Local(None), ..query });
        other.filter(|other| other.cost < path.cost).unwrap_or(path)
    }

    /// Works like [`Self::search`], but also tries the goal's `nearest` point if the path is a detour and that point
    /// `is_in_sight`. A tree leads from each node to one point of a wide goal, which need not suit this start.
    pub fn search_with_shortcut(&self, query: Query, nearest: DVec2, is_in_sight: impl Fn() -> bool) -> Option<Path> {
        let path = self.search(query)?;
        let is_long = |length: f64| is_detour(length, nearest.distance(query.start));
        let may_be_shorter = is_long(path.cost)
            && is_in_sight()
            && self.length_of_short_path(query.start, &path.legs, path.end).is_none_or(is_long);
        Some(if may_be_shorter { self.cheaper_to(nearest, query, path) } else { path })
    }

    /// Returns the exact length of a path of a few legs on one layer, which a search only estimates.
    pub(super) fn length_of_short_path(&self, start: DVec2, legs: &[Leg], end: DVec2) -> Option<f64> {
        let is_on_axis = |leg: &Leg| self.entries[leg.stretch() as usize].role == Role::Axis;
        if !(1..=SHORT_PATH).contains(&legs.len()) || !legs.iter().all(is_on_axis) {
            return None;
        }
        // A cell bends round the axis and a gate is straight, so a path can start beyond a gate or end short of one.
        let gates = legs[..legs.len() - 1].iter().map(|leg| self.graph.gates[leg.index()]);
        let passed = gates.clone().rposition(|gate| gate.side(end) < 0.0).map_or(0, |last| last + 1);
        let gates = gates.take(passed).skip_while(|gate| gate.side(start) <= 1e-9);
        // Gates that meet at a corner differ there by rounding, which would mislead the funnel.
        let inset = |gate: Segment| Segment::new(gate.at(1e-4), gate.at(1.0 - 1e-4));
        let gates: Vec<Segment> = gates.map(inset).chain([Segment::new(end, end)]).collect();
        Some(corners(start, &gates).fold((0.0, start), |(length, from), to| (length + from.distance(to), to)).0)
    }
}
