//! This part of the editor snaps the pointer to corners, then to walls, and then to the grid.

use super::Editor;
use glam::DVec2;
use throng_core::geom::{Segment, rounded};
use throng_engine::project::draft::{Item, Role};

/// The pointer snaps to things within this many screen points.
pub(super) const REACH: f64 = 8.0;

pub(super) fn nearest<T>(candidates: impl Iterator<Item = (f64, T)>, within: f64) -> Option<T> {
    candidates.filter(|it| it.0 <= within).min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
}

impl Editor {
    /// Returns the items on the layer that is being edited, with their indices.
    pub(super) fn items(&self) -> impl Iterator<Item = (usize, &Item)> {
        self.draft.items.iter().enumerate().filter(|(_, item)| item.is_on(&self.layer))
    }

    /// Returns the walls and floors of the storey below, if that is shown.
    pub(super) fn items_below(&self) -> impl Iterator<Item = &Item> {
        let below = self.draft.storey_beside(&self.layer, -1).filter(|_| self.shows_below);
        let is_shown = move |item: &&Item| below.is_some_and(|below| item.is_on(below)) && !item.is_on(&self.layer);
        self.draft
            .items
            .iter()
            .filter(|item| matches!(item.role, Role::Wall | Role::Floor | Role::Door))
            .filter(is_shown)
    }

    /// Rounds a point to the grid, or to the centimetre if there is no grid.
    pub(super) fn on_grid(&self, at: DVec2) -> DVec2 {
        let grid = if self.snaps && self.grid > 0.0 { self.grid } else { 0.01 };
        at.map(|value| rounded((value / grid).round() * grid, 1e4))
    }

    pub(super) fn edge_near(&self, at: DVec2, role: Role) -> Option<Segment> {
        let edges = self.items().filter(|(_, item)| item.role == role).flat_map(|(_, item)| item.edges());
        nearest(edges.map(|edge| (edge.distance(at), edge)), REACH * self.metres_per_point)
    }

    /// Snaps a point. `moving` is a corner that is being dragged, which is never snapped to.
    pub(super) fn snapped(&self, at: DVec2, moving: Option<DVec2>) -> DVec2 {
        let corners = self
            .items()
            .map(|(_, item)| item)
            .chain(self.items_below())
            .flat_map(|item| &item.handles)
            .map(|handle| handle.at)
            .chain(self.corners.iter().copied());
        let corner = nearest(
            corners.filter(|&it| Some(it) != moving).map(|it| (it.distance(at), it)),
            REACH * self.metres_per_point,
        );
        let edge = self.draft.wall_near(at, &self.layer, REACH * self.metres_per_point);
        let edge = edge.filter(|edge| moving.is_none_or(|it| it != edge.start && it != edge.end));
        let mut free = self.on_grid(at);
        // A line that is nearly level or upright is meant to be.
        if self.snaps
            && !self.tool.draws_box()
            && let Some(last) = self.corners.last()
        {
            for axis in 0..2 {
                if (at[axis] - last[axis]).abs() < REACH * self.metres_per_point {
                    free[axis] = last[axis];
                }
            }
        }
        corner.or(edge.map(|edge| edge.nearest(free))).filter(|_| self.snaps).unwrap_or(free)
    }
}
