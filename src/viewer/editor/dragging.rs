//! This part of the editor selects and drags the items of a draft.

use super::snapping::{REACH, nearest};
use super::{Editor, PointerEvent};
use glam::DVec2;
use std::collections::BTreeSet;
use throng_core::geom::{Bounds, polygon};
use throng_engine::project::draft::{DragTarget, EditError, Item, Reshaped, Role};

/// A `Drag` is a move or a marquee that is under way. The draft changes only when it ends.
pub(super) struct Drag {
    grip: Grip,
    from: DVec2,
    pub reshaped: Reshaped,
}

/// A `Grip` is what a drag holds.
enum Grip {
    One(DragTarget),
    Several(BTreeSet<usize>),
    /// The drag selects what lies between its start and this corner.
    Marquee(DVec2),
}

impl Drag {
    pub fn marquee(&self) -> Option<Bounds> {
        let Grip::Marquee(to) = self.grip else { return None };
        Some(Bounds::of([self.from, to]))
    }
}

/// A `Hit` is an item under the pointer. Hits sort with the likeliest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Hit {
    is_off_edge: bool,
    /// Hits on an edge are ordered by role, and the others by area.
    order: u64,
    index: usize,
}

impl Editor {
    fn is_on_edge(&self, item: &Item, at: DVec2) -> bool {
        item.edges().iter().any(|edge| edge.distance(at) <= REACH * self.metres_per_point)
    }

    /// Returns the items at a point, with the likeliest first: outlines before insides, and small before large.
    fn items_at(&self, at: DVec2) -> Vec<usize> {
        let rate = |(index, item): (usize, &Item)| {
            let is_on_edge = self.is_on_edge(item, at);
            // A floor would otherwise take every drag that is meant as a marquee.
            let is_open_to_it = item.role != Role::Floor || Some(item.part) == self.draft.selected();
            let is_inside = is_open_to_it && item.is_filled() && polygon::contains(&item.outline(), at);
            let size = item.bounds().size().element_product() as u64;
            let order = if is_on_edge { item.role as u64 } else { size };
            (is_on_edge || is_inside).then_some(Hit { is_off_edge: !is_on_edge, order, index })
        };
        let mut rated: Vec<_> = self.items().filter_map(rate).collect();
        rated.sort_unstable();
        rated.into_iter().map(|hit| hit.index).collect()
    }

    fn target_at(&self, at: DVec2) -> Option<DragTarget> {
        let items = self.items_at(at);
        let selected = self.draft.selected_item().filter(|&item| self.draft.items[item].is_on(&self.layer));
        if self.draft.selection.len() > 1 {
            return items.first().map(|&item| DragTarget { item, handle: None });
        }
        let handle_of = |item: usize| {
            let handles = self.draft.items[item].handles.iter().map(|handle| handle.at.distance(at)).zip(0..);
            Some(DragTarget { item, handle: Some(nearest(handles, REACH * self.metres_per_point)?) })
        };
        let is_on_edge = |&item: &usize| self.is_on_edge(&self.draft.items[item], at);
        // Of a door and the line across it, the selected one is meant.
        let top_is_door = items.first().is_some_and(|&first| self.draft.items[first].role == Role::Door);
        let kept = selected.filter(|it| is_on_edge(it) && (!top_is_door || self.draft.items[*it].role == Role::Line));
        let item = kept.or(items.first().copied());
        selected.and_then(handle_of).or(item.and_then(handle_of)).or(item.map(|item| DragTarget { item, handle: None }))
    }

    fn continue_drag(&mut self, mut drag: Drag, ends: bool, at: DVec2) -> Result<(), EditError> {
        let shift = self.on_grid(at - drag.from);
        let leader = match &mut drag.grip {
            &mut Grip::One(target) => {
                let corner = target.handle.map(|handle| self.draft.items[target.item].handles[handle].at);
                drag.reshaped = self.draft.moved(target, corner.map_or(shift, |it| self.snapped(at, Some(it)) - it));
                Some(target.item)
            }
            Grip::Several(items) => {
                drag.reshaped = self.draft.moved_together(items, shift);
                items.first().copied()
            }
            Grip::Marquee(corner) => {
                *corner = at;
                let area = Bounds::of([drag.from, at]);
                let is_inside = |item: &&Item| area.contains(item.bounds().min) && area.contains(item.bounds().max);
                self.draft.selection =
                    self.items().map(|(_, item)| item).filter(is_inside).map(|item| item.part).collect();
                None
            }
        };
        match leader {
            _ if !ends => self.drag = Some(drag),
            Some(item) => return self.draft.reshape(item, &drag.reshaped),
            None => {}
        }
        Ok(())
    }

    pub(super) fn select_or_drag(&mut self, event: PointerEvent, at: DVec2) -> Result<(), EditError> {
        if let Some(drag) = self.drag.take() {
            return self.continue_drag(drag, event == PointerEvent::Release, at);
        }
        self.hovered = self.target_at(at);
        let part = self.hovered.map(|target| self.draft.items[target.item].part);
        let is_selected = part.is_some_and(|part| self.draft.selection.contains(&part));
        match (event, self.hovered) {
            (PointerEvent::Press, target) => {
                let grip = match target {
                    Some(_) if is_selected && self.draft.selection.len() > 1 => {
                        Grip::Several(self.draft.with_attached(&self.draft.selected_items()))
                    }
                    _ => {
                        self.draft.select(part);
                        target.map_or(Grip::Marquee(at), Grip::One)
                    }
                };
                self.drag = Some(Drag { grip, from: at, reshaped: Reshaped::new() });
            }
            (PointerEvent::RightClick, target) => {
                self.context = target.map(|target| (target, at));
                if !is_selected {
                    self.draft.select(part.or(self.room_at(at)));
                }
            }
            (PointerEvent::Click | PointerEvent::DoubleClick, _) if self.extends => {
                self.draft.selection.retain(|&own| Some(own) != part);
                self.draft.selection.extend(part.filter(|_| !is_selected));
            }
            (PointerEvent::DoubleClick, Some(target)) if is_selected && self.edge_at(target, at).is_some() => {
                self.context = Some((target, at));
                return self.add_corner_at_context();
            }
            (PointerEvent::Click | PointerEvent::DoubleClick, _) => self.select_at(at),
            _ => {}
        }
        Ok(())
    }

    /// Returns the smallest room that holds a point.
    fn room_at(&self, at: DVec2) -> Option<throng_engine::project::Part> {
        let holds =
            |item: &&Item| item.role != Role::Floor && item.is_closed() && polygon::contains(&item.outline(), at);
        let rooms = self.items().map(|(_, item)| item).filter(holds);
        rooms.min_by_key(|item| item.bounds().size().element_product() as u64).map(|item| item.part)
    }

    /// Selects what is at a point. Of two in the same place, a second click takes the other.
    fn select_at(&mut self, at: DVec2) {
        let items = self.items_at(at);
        let selected = self.draft.selected_item();
        let is_alike = |&item: &usize| {
            items.first().is_some_and(|&top| self.draft.items[top].bounds() == self.draft.items[item].bounds())
        };
        let alike: Vec<usize> = items.iter().copied().filter(is_alike).collect();
        let next = alike.iter().position(|&item| Some(item) == selected).map_or(0, |own| (own + 1) % alike.len());
        self.draft.select(alike.get(next).map(|&item| self.draft.items[item].part).or(self.room_at(at)));
    }

    /// Returns the index of the edge at a point, and the place on it, if a corner could be added there.
    fn edge_at(&self, target: DragTarget, at: DVec2) -> Option<(usize, DVec2)> {
        let item =
            Some(&self.draft.items[target.item]).filter(|item| target.handle.is_none() && item.role != Role::Door)?;
        let edges = item.edges().into_iter().enumerate().map(|it| (it.1.distance(at), it));
        let (index, edge) = nearest(edges, REACH * self.metres_per_point).filter(|it| it.0 < item.handles.len())?;
        Some((index, edge.nearest(self.on_grid(at))))
    }

    /// Returns whether the context menu was opened on an edge, and whether on a corner.
    pub fn context_parts(&self) -> [bool; 2] {
        self.context.map_or([false; 2], |(target, at)| [self.edge_at(target, at).is_some(), target.handle.is_some()])
    }

    pub fn add_corner_at_context(&mut self) -> Result<(), EditError> {
        let place = self.context.and_then(|(target, at)| Some((target.item, self.edge_at(target, at)?)));
        place.map_or(Ok(()), |(item, (edge, at))| self.draft.add_corner(item, edge, at))
    }

    pub fn remove_corner_at_context(&mut self) -> Result<(), EditError> {
        match self.context {
            Some((DragTarget { item, handle: Some(handle) }, _)) => self.draft.remove_corner(item, handle),
            _ => Ok(()),
        }
    }
}
