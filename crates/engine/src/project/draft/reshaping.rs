//! Moves and resizes items. A door, the walls that end at it and a line drawn across it stay together.

use super::expressions::{metres, shifted};
use super::pieces::vertex;
use super::{Change, Draft, EditError, Form, Item, Part, Role};
use glam::DVec2;
use rstar::{RTree, primitives::GeomWithData};
use std::collections::BTreeMap;
use throng_core::geom::{Bounds, Segment, WORLD_LIMIT};
use throng_core::input::element;

/// Points within this many metres of each other count as one point.
pub(super) const WELDED: f64 = 1e-3;

/// A drag target is one handle of an item, or the whole item.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DragTarget {
    pub item: usize,
    pub handle: Option<usize>,
}

/// This map holds the new shapes of the items that would change, by item index.
pub type Reshaped = BTreeMap<usize, Item>;

/// A coordinate is one attribute of a handle, with its value before and after a change.
pub(super) struct Coordinate {
    pub part: Part,
    pub name: &'static str,
    pub from: f64,
    pub to: f64,
}

impl Item {
    /// Returns the item's coordinates, with their values in a new shape of it.
    pub(super) fn coordinates(&self, new: &Self) -> Vec<Coordinate> {
        let mut targets: Vec<DVec2> = new.handles.iter().map(|it| it.at).collect();
        if new.form == Form::Box {
            // The other two corners have no attributes of their own.
            targets = vec![new.bounds().min, self.handles[1].at, new.bounds().max];
        }
        let pairs = self.handles.iter().zip(targets).flat_map(|pair| [(pair, 0), (pair, 1)]);
        let coordinate = |((handle, target), axis): ((&super::items::Handle, DVec2), usize)| Coordinate {
            part: (self.part.0, handle.node),
            name: handle.names[axis],
            from: handle.at[axis],
            to: target[axis],
        };
        pairs.map(coordinate).collect()
    }

    /// Moves a handle. The corners of a box that share a side move together.
    fn put(&mut self, index: usize, to: DVec2) {
        let names = self.handles[index].names;
        for (handle, axis) in (0..4).flat_map(|handle| [(handle, 0), (handle, 1)]).filter(|_| self.form == Form::Box) {
            if self.handles[handle].names[axis] == names[axis] {
                self.handles[handle].at[axis] = to[axis];
            }
        }
        self.handles[index].at = to;
    }

    /// Says whether one wall goes straight on where the other ends.
    fn runs_on_into(&self, other: &Self) -> bool {
        let tips = |item: &Self| {
            let edges = item.edges();
            [edges[0].reversed(), edges[edges.len() - 1]]
        };
        let are_joined = |own: Segment, other: Segment| {
            own.end.distance(other.end) < WELDED
                && own.vector().normalize_or_zero().dot(other.vector().normalize_or_zero()) < -0.9999
        };
        tips(self).into_iter().any(|own| tips(other).into_iter().any(|other| are_joined(own, other)))
    }

    fn is_folded_in(&self, new: &Self) -> bool {
        self.edges().iter().zip(new.edges()).any(|(old, new)| old.vector().dot(new.vector()) < 0.0)
    }
}

impl Draft {
    /// Returns the bounds of all items, or `None` if there are none.
    pub fn bounds(&self) -> Option<Bounds> {
        self.items.iter().map(Item::bounds).reduce(Bounds::union)
    }

    /// Returns the handles of all items that lie at a point of an item's layer.
    fn meeting(&self, item: usize, at: DVec2) -> impl Iterator<Item = (usize, usize)> {
        let level = self.items.iter().enumerate().filter(move |(_, other)| other.layer == self.items[item].layer);
        level.flat_map(move |(index, other)| {
            let is_there = move |&handle: &usize| other.handles[handle].at.distance(at) < WELDED;
            (0..other.handles.len()).filter(is_there).map(move |handle| (index, handle))
        })
    }

    /// Returns the item, and then the doors and wall pieces that are joined to it.
    /// Doors cut a wall into pieces, which are still moved and sized as one.
    pub fn assembly(&self, item: usize) -> Vec<usize> {
        let is_piece = |item: usize| self.items[item].role == Role::Wall && self.items[item].form == Form::Path;
        let mut members = vec![item];
        let mut next = usize::from(!is_piece(item));
        while let Some(&member) = members.get(next) {
            let handles = &self.items[member].handles;
            for (other, _) in [0, handles.len() - 1].into_iter().flat_map(|end| self.meeting(member, handles[end].at)) {
                let joins = match (is_piece(member), is_piece(other)) {
                    (true, true) => self.items[member].runs_on_into(&self.items[other]),
                    (true, false) => self.items[other].role == Role::Door && !self.items[other].opens_wall,
                    (false, is_wall) => is_wall,
                };
                if joins && !members.contains(&other) {
                    members.push(other);
                }
            }
            next += 1;
        }
        members
    }

    fn extent(&self, item: usize) -> Bounds {
        Bounds::of(self.assembly(item).into_iter().flat_map(|member| self.items[member].outline()))
    }

    /// Returns the item as a segment, if it is one and no door joins it to other walls.
    pub(super) fn lone_segment(&self, item: usize) -> Option<Segment> {
        self.items[item].as_segment().filter(|_| self.assembly(item).len() == 1)
    }

    /// Returns an item's length, or else its width and depth. Dots and rigid shapes have no dimensions.
    pub fn dimensions(&self, item: usize) -> Vec<f64> {
        match (self.lone_segment(item), &self.items[item].form) {
            (Some(segment), _) => vec![segment.length()],
            (_, Form::Dots | Form::Rigid(_)) => Vec::new(),
            _ => self.extent(item).size().to_array().into(),
        }
    }

    /// Returns the direction of a door that is set in a gap of a wall, since such a door moves only along that wall.
    pub(super) fn rail(&self, item: usize) -> Option<DVec2> {
        let door = self.items[item]
            .as_segment()
            .filter(|_| self.items[item].role == Role::Door && !self.items[item].opens_wall)?;
        let is_held = |end| self.meeting(item, end).any(|(other, _)| self.items[other].role == Role::Wall);
        door.vector().try_normalize().filter(|_| is_held(door.start) && is_held(door.end))
    }

    fn mapped(&self, DragTarget { item, handle }: DragTarget, map: impl Fn(DVec2) -> DVec2) -> Reshaped {
        let own = &self.items[item];
        let mut reshaped = Reshaped::new();
        let follows = |other: usize| match (own.role, self.items[other].role) {
            _ if other == item => own.role == Role::Wall,
            (Role::Door, Role::Line) => true,
            _ if own.opens_wall || self.items[other].opens_wall => false,
            (Role::Wall, Role::Wall) if own.form == Form::Box || self.items[other].form == Form::Box => false,
            (Role::Wall, Role::Wall) => handle.is_some(),
            (Role::Wall | Role::Door, Role::Wall | Role::Door | Role::Line) => true,
            _ => false,
        };
        let whole = |item: usize| (0..self.items[item].handles.len()).map(move |handle| (item, handle));
        let held: Vec<_> = handle
            .map_or_else(|| self.assembly(item).into_iter().flat_map(whole).collect(), |handle| vec![(item, handle)]);
        // An imported outline can have 100,000 corners, and each must find those that it meets.
        let others = (0..self.items.len()).filter(|&other| self.items[other].layer == own.layer && follows(other));
        let place = |(item, handle): (usize, usize)| self.items[item].handles[handle].at;
        let followers = others.flat_map(whole).map(|it| GeomWithData::new(place(it).to_array(), it));
        let followers = RTree::bulk_load(followers.collect());
        for (member, index) in held {
            let from = place((member, index));
            let joined = followers.locate_within_distance(from.to_array(), WELDED * WELDED).map(|it| it.data);
            for (other, handle) in joined.chain([(member, index)]) {
                reshaped.entry(other).or_insert_with(|| self.items[other].clone()).put(handle, map(from));
            }
        }
        self.keep_openings_in_walls(&mut reshaped);
        reshaped
    }

    pub fn moved(&self, grip: DragTarget, shift: DVec2) -> Reshaped {
        if grip.handle.is_none()
            && let Some(reshaped) = self.moved_to_wall(grip.item, shift)
        {
            return reshaped;
        }
        let own = &self.items[grip.item];
        let along_wall = own.as_segment().filter(|&span| grip.handle.is_some() && self.is_in_wall(own, span));
        let rail = self.rail(grip.item).or(along_wall.and_then(|span| span.vector().try_normalize()));
        let shift = rail.map_or(shift, |rail| rail * rail.dot(shift));
        self.mapped(grip, |at| at + shift)
    }

    /// Sets one of an item's [`Self::dimensions`]. A line keeps its middle, and anything else its south-west corner.
    pub fn resize(&mut self, item: usize, dimension: usize, size: f64) -> Result<(), EditError> {
        let reshaped = self.resized(item, dimension, size)?;
        self.check_shapes(item, &reshaped)?;
        match self.parameter_of_size(item, dimension) {
            Some(parameter) => self.change(&[Change::Set(parameter, "value".into(), metres(size))], None),
            None => self.reshape(item, &reshaped),
        }
    }

    pub(super) fn resized(&self, item: usize, dimension: usize, size: f64) -> Result<Reshaped, EditError> {
        let old = self.items.get(item).and_then(|_| self.dimensions(item).get(dimension).copied());
        let factor = old.map(|old| size / old).filter(|it| it.is_finite() && size >= 0.01);
        let mut factors = DVec2::ONE;
        factors[dimension] = factor.ok_or(EditError::TooSmall)?;
        let (pivot, factors) = self
            .lone_segment(item)
            .map_or((self.extent(item).min, factors), |it| (it.at(0.5), DVec2::splat(factors.x)));
        let grip = DragTarget { item, handle: None };
        let stretched = |at: DVec2| pivot + (at - pivot) * factors;
        let others = self.assembly(item).into_iter().skip(1).map(|member| &self.items[member]);
        let doors: Vec<Segment> = others.filter(|it| it.role == Role::Door).filter_map(Item::as_segment).collect();
        let mut reshaped = self.mapped(grip, |at| {
            let door = doors.iter().find(|door| door.start.distance(at).min(door.end.distance(at)) < WELDED);
            let middle = door.map_or(at, |door| door.at(0.5));
            stretched(middle) + ((at - middle) * factors).normalize_or_zero() * at.distance(middle)
        });
        // Doors keep their width if there is room for it.
        if reshaped.iter().any(|(&index, new)| self.items[index].is_folded_in(new)) {
            reshaped = self.mapped(grip, stretched);
        }
        reshaped.retain(|&index, new| *new != self.items[index]);
        Ok(reshaped)
    }

    fn check_shapes(&self, item: usize, reshaped: &Reshaped) -> Result<(), EditError> {
        for (&index, new) in reshaped {
            let old = &self.items[index];
            let folds_wall = self.items[item].role == Role::Door && old.role == Role::Wall && old.is_folded_in(new);
            let outgrows_wall = old.as_segment().zip(new.as_segment()).is_some_and(|(before, after)| {
                after.length() > before.length() + WELDED
                    && self.is_in_wall(old, before)
                    && !self.is_in_wall(old, after)
            });
            let bounds = new.bounds();
            if folds_wall
                || outgrows_wall
                || (index == item && self.rail(item).is_some() && reshaped.len() > 2 && old.is_folded_in(new))
            {
                return Err(EditError::WallTooShort);
            } else if !bounds.min.abs().max(bounds.max.abs()).cmple(DVec2::splat(WORLD_LIMIT)).all() {
                return Err(EditError::PastWorldLimit);
            }
        }
        Ok(())
    }

    /// Writes the new shapes into the text. `item` is the item that the user dragged or resized.
    pub fn reshape(&mut self, item: usize, reshaped: &Reshaped) -> Result<(), EditError> {
        self.check_shapes(item, reshaped)?;
        let mut changes = self.leaving_gap(item, reshaped);
        for (&index, new) in reshaped {
            if let Some(rewritten) = self.respanned(index, new) {
                changes.extend(rewritten);
                continue;
            }
            for Coordinate { part, name, from, to } in self.items[index].coordinates(new) {
                if metres(from) != metres(to) {
                    let written = self.node(part).attr(name).unwrap_or_default();
                    changes.push(Change::Set(part, name.into(), shifted(written, from, to)));
                }
            }
        }
        self.change(&changes, None)
    }

    /// Turns a box into a polygon with one more corner.
    fn add_corner_to_box(&mut self, item: usize, after: usize, at: DVec2) -> Result<(), EditError> {
        let own = &self.items[item];
        if !["Room", "People", "Smoke", "Storeys"].iter().any(|tag| self.node(own.part).is(tag)) {
            return Err(EditError::CannotAddCorner);
        }
        let mut corners: Vec<String> = own.handles.iter().map(|handle| vertex(handle.at)).collect();
        corners.insert(after + 1, vertex(at));
        let sides = [0, 2].into_iter().flat_map(|corner| own.handles[corner].names);
        let changes = sides
            .map(|name| Change::Unset(own.part, name.into()))
            .chain([Change::Append(own.part, corners.join("\n"))]);
        self.change(&changes.collect::<Vec<_>>(), None)
    }

    /// Adds a corner after a handle, if that handle is an element of its own.
    pub fn add_corner(&mut self, item: usize, after: usize, at: DVec2) -> Result<(), EditError> {
        let own = &self.items[item];
        if own.form == Form::Box {
            return self.add_corner_to_box(item, after, at);
        }
        let handle = &self.items[item].handles[after];
        let part =
            Some((own.part.0, handle.node)).filter(|&part| part != own.part).ok_or(EditError::CannotAddCorner)?;
        let xml = element(self.node(part).tag(), &[0, 1].map(|axis| (handle.names[axis], metres(at[axis]))), &[]);
        self.change(&[Change::After(part, xml)], None)
    }

    pub fn remove_corner(&mut self, item: usize, handle: usize) -> Result<(), EditError> {
        let own = &self.items[item];
        let fewest = match own.form {
            Form::Dots => 1,
            Form::Path => 2,
            _ => 3,
        };
        let part =
            Some((own.part.0, own.handles[handle].node)).filter(|&part| part != own.part && own.handles.len() > fewest);
        self.change(&[Change::Remove(part.ok_or(EditError::CannotRemoveCorner)?)], None)
    }
}
