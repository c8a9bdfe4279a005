//! Moves, turns, mirrors and deletes several items at once.

use super::expressions::{metres, negated, shifted};
use super::items::Handle;
use super::{Change, Draft, EditError, Form, Item, Part, Reshaped, Role};
use glam::{DMat2, DVec2};
use std::collections::BTreeSet;
use throng_core::geom::{Bounds, rounded, unit_at};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    /// This is a quarter of a turn, anticlockwise.
    Rotate,
    /// East and west change places.
    Mirror,
    /// North and south change places.
    Flip,
}

impl Turn {
    fn matrix(self) -> DMat2 {
        match self {
            Self::Rotate => DMat2::from_cols(DVec2::Y, DVec2::NEG_X),
            Self::Mirror => DMat2::from_cols(DVec2::NEG_X, DVec2::Y),
            Self::Flip => DMat2::from_cols(DVec2::X, DVec2::NEG_Y),
        }
    }
}

impl Draft {
    /// Returns some items with all that belongs to them: the other pieces of their walls, and the doors in those.
    pub fn with_attached(&self, items: &[usize]) -> BTreeSet<usize> {
        let mut all = BTreeSet::new();
        for &item in items {
            if !all.contains(&item) {
                all.extend(self.assembly(item));
            }
        }
        let openings: Vec<usize> = all.iter().flat_map(|&wall| self.openings_of(wall)).map(|it| it.0).collect();
        all.extend(openings);
        let doors: Vec<usize> = all.iter().copied().filter(|&item| self.items[item].role == Role::Door).collect();
        all.extend(doors.into_iter().flat_map(|door| self.lines_across(door)));
        all
    }

    pub fn bounds_of(&self, items: &BTreeSet<usize>) -> Option<Bounds> {
        items.iter().map(|&item| self.items[item].bounds()).reduce(Bounds::union)
    }

    pub fn moved_together(&self, items: &BTreeSet<usize>, shift: DVec2) -> Reshaped {
        let moved = |&index: &usize| {
            let mut item = self.items[index].clone();
            item.handles.iter_mut().for_each(|handle| handle.at += shift);
            (index, item)
        };
        items.iter().map(moved).collect()
    }

    /// Moves the selection. A lone door moves along its wall.
    pub fn nudge(&mut self, shift: DVec2) -> Result<(), EditError> {
        match self.selected_items()[..] {
            [] => Ok(()),
            [item] => self.reshape(item, &self.moved(super::DragTarget { item, handle: None }, shift)),
            ref items => self.reshape(items[0], &self.moved_together(&self.with_attached(items), shift)),
        }
    }

    /// Turns the selection about its middle.
    pub fn turn(&mut self, turn: Turn) -> Result<(), EditError> {
        let mut items = self.with_attached(&self.selected_items());
        items.retain(|&item| !self.node(self.items[item].part).is("FloorPlan"));
        let Some(middle) = self.bounds_of(&items).map(Bounds::centre) else { return Ok(()) };
        let changes = items.iter().flat_map(|&item| self.turned(&self.items[item], turn.matrix(), middle));
        self.change(&changes.collect::<Vec<_>>(), None)
    }

    /// Each new coordinate is written from the old one that it follows, so that parameters act along the right axis.
    fn turned(&self, item: &Item, matrix: DMat2, middle: DVec2) -> Vec<Change> {
        let is_mirrored = matrix.determinant() < 0.0;
        let mut changes = Vec::new();
        let mut shift = middle - matrix * middle;
        if let (Some((name, angle)), Form::Rigid(offsets)) = (item.angle, &item.form) {
            let ahead = unit_at(angle.to_radians());
            let new_angle = rounded((matrix * ahead).to_angle().to_degrees(), 1e6).rem_euclid(360.0);
            changes.push(Change::Set(item.part, name.into(), metres(new_angle)));
            // A shape extends to the left of its origin, so in a mirror the origin goes to its other side.
            let sides = Bounds::of(offsets.iter().map(|&offset| DVec2::splat(ahead.perp_dot(offset))));
            shift += matrix * ahead.perp() * if is_mirrored { sides.min.x + sides.max.x } else { 0.0 };
        }
        let coordinate = |handle: &Handle, axis: usize| {
            let source = usize::from(matrix.row(axis).x == 0.0);
            let sign = matrix.row(axis)[source];
            let written = self.node((item.part.0, handle.node)).attr(handle.names[source]).unwrap_or_default();
            let value = sign * handle.at[source] + shift[axis];
            (
                value,
                shifted(&if sign < 0.0 { negated(written) } else { written.into() }, sign * handle.at[source], value),
            )
        };
        let node = self.node(item.part);
        // These have a left and a right side, which a mirror would swap.
        let has_sides = item.form == Form::Loop || matches!(item.role, Role::Door | Role::Line) || node.is("Train");
        let count = item.handles.len();
        for axis in 0..2 {
            let targets = if item.form == Form::Box { vec![0, 2] } else { (0..count).collect() };
            let mut values: Vec<(f64, String)> =
                targets.iter().map(|&index| coordinate(&item.handles[index], axis)).collect();
            if item.form == Form::Box {
                values.sort_by(|a, b| a.0.total_cmp(&b.0));
            } else if is_mirrored && has_sides {
                values.reverse();
            }
            for (handle, (_, text)) in targets.into_iter().map(|index| &item.handles[index]).zip(values) {
                changes.push(Change::Set((item.part.0, handle.node), handle.names[axis].into(), text));
            }
        }
        changes
    }

    /// Removes the selected elements. The wall closes where a door was.
    pub fn remove_selected(&mut self) -> Result<(), EditError> {
        let selected: BTreeSet<Part> = self.selection.iter().copied().collect();
        let gaps = self
            .selected_items()
            .into_iter()
            .filter_map(|item| self.closing_gap(item, |wall| !selected.contains(&wall.part)));
        let changes: Vec<Change> = gaps.chain(self.removals(&selected)).collect();
        self.change(&changes, None)
    }

    /// Returns the changes that remove some elements, with any group that they leave without a generator, and the
    /// visits and transitions that would lead nowhere.
    pub(super) fn removals(&self, parts: &BTreeSet<Part>) -> Vec<Change> {
        let whole = |&part: &Part| {
            let group = self.node(part).is("Generator").then(|| self.node(part).parent()).flatten();
            let is_emptied =
                group.is_some_and(|group| group.all("Generator").all(|it| parts.contains(&(part.0, it.id))));
            group.filter(|_| is_emptied).map_or(part, |group| (part.0, group.id))
        };
        let all: BTreeSet<Part> = parts.iter().map(whole).chain(self.dependants(parts)).collect();
        all.into_iter().map(Change::Remove).collect()
    }
}
