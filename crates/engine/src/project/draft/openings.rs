//! Keeps doors, exits and lifts in their walls, and closes the gap that a door leaves behind.

use super::items::Reach;
use super::pieces::obstacle;
use super::reshaping::WELDED;
use super::{Change, Draft, Item, Reshaped, Role};
use glam::DVec2;
use throng_core::geom::{Segment, polygon};
use throng_formats::Figure;

/// A door that is dragged to within this many metres of a wall goes into it.
const SNAPPING: f64 = 1.0;
/// A door spans a gap if both its ends are within this many metres of a wall.
const JAMB: f64 = 0.1;

fn covers(edge: Segment, span: Segment) -> bool {
    edge.distance(span.start).max(edge.distance(span.end)) < WELDED
}

/// Returns the part of an edge that has this width and is nearest to a point. It keeps clear of corners if it can.
fn span_on(edge: Segment, near: DVec2, width: f64) -> Segment {
    let length = edge.length();
    let half = width.min(length) / 2.0;
    let room = (length / 2.0 - half).min(0.1) + half;
    let middle = edge.nearest(near).distance(edge.start).max(room).min(length - room);
    Segment::new(edge.at((middle - half) / length), edge.at((middle + half) / length))
}

impl Item {
    fn spanning(&self, span: Segment) -> Self {
        let mut new = self.clone();
        new.handles[0].at = span.start;
        new.handles[1].at = span.end;
        new
    }
}

impl Draft {
    fn having<'a>(&'a self, role: Role, layer: &'a str) -> impl Iterator<Item = &'a Item> {
        // A floor plan has the role of a floor, but its edge is no wall.
        self.items
            .iter()
            .filter(move |item| item.role == role && item.is_on(layer) && !self.node(item.part).is("FloorPlan"))
    }

    pub(super) fn lies_on(&self, span: Segment, layer: &str, role: Role) -> bool {
        self.having(role, layer)
            .flat_map(Item::edges)
            .any(|edge| edge.distance(span.at(0.5)) < WELDED && edge.side(span.start).abs() < WELDED * edge.length())
    }

    /// Says whether an item opens walls, and would lie wholly in one with this span.
    pub(super) fn is_in_wall(&self, item: &Item, span: Segment) -> bool {
        let edges = || {
            [Role::Wall, Role::Floor].into_iter().flat_map(|role| self.having(role, &item.layer)).flat_map(Item::edges)
        };
        let is_covered = |point: DVec2| edges().any(|edge| edge.distance(point) < WELDED);
        item.opens_wall && [span.start, span.at(0.5), span.end].into_iter().all(is_covered)
    }

    /// Returns the nearest wall or edge of a floor within `reach` of a point, turned so that its outer side is on its left.
    pub fn wall_near(&self, at: DVec2, layer: &str, reach: f64) -> Option<Segment> {
        let turned = |item: &Item| {
            let is_inside_left =
                polygon::signed_area(&item.outline()) > 0.0 && !(item.role == Role::Wall && item.is_filled());
            item.edges().into_iter().map(move |edge| if is_inside_left { edge.reversed() } else { edge })
        };
        let edges = [Role::Wall, Role::Floor].into_iter().flat_map(|role| self.having(role, layer)).flat_map(turned);
        edges
            .filter(|edge| edge.length() > WELDED && edge.distance(at) <= reach)
            .min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)))
    }

    /// Returns an opening of this width, or what fits, in a wall.
    pub fn opening_in(wall: Segment, near: DVec2, width: f64) -> Segment {
        span_on(wall, near, width.min(0.8 * wall.length()))
    }

    /// Returns the counting lines that lie across a door.
    pub(super) fn lines_across(&self, door: usize) -> impl Iterator<Item = usize> {
        let own = &self.items[door];
        let is_across = move |&index: &usize| {
            let line = &self.items[index];
            let spans =
                line.as_segment().zip(own.as_segment()).filter(|_| line.role == Role::Line && line.layer == own.layer);
            spans.is_some_and(|(line, door)| covers(line, door) && covers(door, line))
        };
        (0..self.items.len()).filter(is_across)
    }

    /// Returns the doors and exits in a wall, each with the index of its edge. Lifts serve several storeys, and stay put.
    pub(super) fn openings_of(&self, wall: usize) -> Vec<(usize, usize)> {
        let own = &self.items[wall];
        let edges = if matches!(own.role, Role::Wall | Role::Floor) { own.edges() } else { Vec::new() };
        let hosted = |(index, item): (usize, &Item)| {
            let is_candidate =
                item.opens_wall && own.is_on(&item.layer) && (item.reach == Reach::Own || own.reach == Reach::All);
            let span = is_candidate.then(|| item.as_segment())??;
            Some((index, edges.iter().position(|&edge| covers(edge, span))?))
        };
        self.items.iter().enumerate().filter_map(hosted).collect()
    }

    fn put_door(&self, door: usize, span: Segment, reshaped: &mut Reshaped) {
        let old = self.items[door].handles[0].at;
        for index in self.lines_across(door).chain([door]) {
            let is_alike = self.items[index].handles[0].at.distance(old) < WELDED;
            reshaped.insert(index, self.items[index].spanning(if is_alike { span } else { span.reversed() }));
        }
    }

    /// Adds the openings of the reshaped walls. Each keeps its width, and moves no more than its wall makes it.
    pub(super) fn keep_openings_in_walls(&self, reshaped: &mut Reshaped) {
        for (wall, new_edges) in reshaped.iter().map(|(&index, new)| (index, new.edges())).collect::<Vec<_>>() {
            let old_edges = self.items[wall].edges();
            for (door, edge) in self.openings_of(wall) {
                let Some(span) = self.items[door].as_segment() else { continue };
                let [old, new] = [old_edges[edge], new_edges[edge]];
                let shift = new.start - old.start;
                let moved = if new.vector().abs_diff_eq(old.vector(), 1e-9) {
                    Segment::new(span.start + shift, span.end + shift)
                } else if covers(new, span) || new.length() < WELDED {
                    span
                } else {
                    let along = span_on(new, span.at(0.5), span.length());
                    if span.vector().dot(old.vector()) < 0.0 { along.reversed() } else { along }
                };
                self.put_door(door, moved, reshaped);
            }
        }
    }

    /// Returns a door that has been dragged near a wall, set in that wall. One in a gap stays there until it is dragged well away.
    pub(super) fn moved_to_wall(&self, door: usize, shift: DVec2) -> Option<Reshaped> {
        let own = &self.items[door];
        let span = own.as_segment()?;
        let is_loose =
            own.opens_wall || (self.node(own.part).is("Door") && self.rail(door)?.perp_dot(shift).abs() > SNAPPING);
        let middle = span.at(0.5) + shift;
        let wall =
            self.wall_near(middle, &own.layer, SNAPPING).filter(|wall| is_loose && wall.length() >= span.length())?;
        // What was outside stays outside, so that a lift's car and a one-way door keep their sides.
        let old_wall = self.wall_near(span.at(0.5), &own.layer, WELDED);
        let is_reversed =
            old_wall.map_or(own.role == Role::Door && !own.opens_wall, |old| old.vector().dot(span.vector()) < 0.0);
        let new = span_on(wall, middle, span.length());
        let mut reshaped = Reshaped::new();
        self.put_door(door, if is_reversed { new.reversed() } else { new }, &mut reshaped);
        Some(reshaped)
    }

    /// Returns the change that walls up the gap that a door spans, unless the walls beside it go too.
    pub(super) fn closing_gap(&self, door: usize, is_kept: impl Fn(&Item) -> bool) -> Option<Change> {
        let own = &self.items[door];
        let span = own.as_segment().filter(|_| self.node(own.part).is("Door") && !own.opens_wall)?;
        let jamb = |end: DVec2| {
            let is_beside = |wall: &&Item| {
                self.node(wall.part).is("Obstacle") && wall.edges().iter().any(|edge| edge.distance(end) < JAMB)
            };
            self.having(Role::Wall, &own.layer).filter(is_beside).find(|wall| is_kept(wall))
        };
        let wall = jamb(span.start).and(jamb(span.end))?;
        let figure = Figure { corners: vec![span.start, span.end], is_solid: false, layer: String::new() };
        Some(Change::After(wall.part, obstacle(&figure)))
    }

    /// Returns the changes that a door needs if it leaves its gap for another wall.
    pub(super) fn leaving_gap(&self, door: usize, reshaped: &Reshaped) -> Vec<Change> {
        let walls_follow = reshaped.keys().any(|&index| self.items[index].role == Role::Wall);
        if self.rail(door).is_none() || walls_follow || !reshaped.get(&door).is_some_and(|new| *new != self.items[door])
        {
            return Vec::new();
        }
        let opening = Change::Set(self.items[door].part, "opens_wall".into(), "1".into());
        self.closing_gap(door, |_| true).into_iter().chain([opening]).collect()
    }
}
