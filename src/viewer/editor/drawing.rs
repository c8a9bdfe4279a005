//! This part of the editor turns clicks, drags and typed dimensions into new pieces.

use super::snapping::REACH;
use super::{Editor, EditorTool, PointerEvent, length};
use glam::{DVec2, dvec2};
use throng_core::geom::{Bounds, Segment, Shape};
use throng_engine::project::draft::{Draft, EditError, Item, Piece, Role, SpanKind};
use throng_formats::Figure;

/// A door or an exit that is placed by a click is this many metres wide, and a lift's door that many.
const DOOR: f64 = 1.0;
const LIFT_DOOR: f64 = 1.1;
/// A stair core needs this many metres of wall.
const STAIR_CORE: f64 = 2.5;
/// Nothing is drawn smaller than this many metres.
const SMALLEST: f64 = 0.01;

fn wall(corners: Vec<DVec2>, is_solid: bool) -> Piece {
    Piece::Walls(vec![Figure { corners, is_solid, layer: String::new() }])
}

impl Editor {
    pub(super) fn draw(&mut self, event: PointerEvent, at: DVec2) -> Result<(), EditError> {
        let cursor = if self.tool == EditorTool::Scale { at } else { self.snapped(at, None) };
        self.cursor = Some(cursor);
        match (event, self.is_drawing()) {
            (PointerEvent::RightClick, true) => self.escape(),
            (PointerEvent::Click, false) if let Some(piece) = self.at_one_click(at, cursor) => {
                self.draft.add(piece, &self.layer)
            }
            (PointerEvent::Click | PointerEvent::Press, false) => self.add_corner(cursor),
            (PointerEvent::Release, true) if self.tool == EditorTool::Wall && self.corners.len() == 1 => {
                self.add_corner(cursor).and_then(|()| self.finish())
            }
            (PointerEvent::Click | PointerEvent::DoubleClick | PointerEvent::Release, true) => self.add_corner(cursor),
            (PointerEvent::DoubleClick, false) if self.tool.draws_box() => self.add_corner(cursor),
            _ => Ok(()),
        }
    }

    /// Returns the piece that one click makes: something in the clicked wall, or a line across the clicked door.
    fn at_one_click(&self, at: DVec2, cursor: DVec2) -> Option<Piece> {
        let EditorTool::Span(kind) = self.tool else { return None };
        // A click on a block's corner, or where a wall ends, starts a door across a gap.
        let is_jamb = |wall: &Item| match wall.outline()[..] {
            [first, .., last] if !wall.is_filled() => first != last && (cursor == first || cursor == last),
            ref corners => corners.contains(&cursor),
        };
        let at_gap = self.items().any(|(_, item)| item.role == Role::Wall && is_jamb(item));
        let wall = self.draft.wall_near(at, &self.layer, REACH * self.metres_per_point).filter(|_| !at_gap);
        let span = match kind {
            SpanKind::Line => self.edge_near(at, Role::Door)?,
            SpanKind::Door | SpanKind::Exit => Draft::opening_in(wall?, cursor, DOOR),
            SpanKind::Lift => Draft::opening_in(wall?, cursor, LIFT_DOOR),
            SpanKind::Train => wall?,
            SpanKind::StairCore => {
                let front = Draft::opening_in(wall?, cursor, STAIR_CORE);
                Segment::new(front.at(0.5), front.at(0.5) + front.vector().perp())
            }
            _ => return None,
        };
        Some(Piece::Span(kind, span))
    }

    fn add_corner(&mut self, corner: DVec2) -> Result<(), EditError> {
        let is_repeated = self.corners.last().is_some_and(|last| last.distance(corner) < SMALLEST);
        self.typed.clear();
        self.corners.truncate(if self.tool == EditorTool::Scale { 1 } else { usize::MAX });
        if !is_repeated {
            self.corners.push(corner);
        }
        let is_whole = match self.tool {
            EditorTool::Wall => self.corners.len() > 1 && (is_repeated || corner == self.corners[0]),
            tool => tool != EditorTool::Scale && self.corners.len() == 2,
        };
        if is_whole { self.finish() } else { Ok(()) }
    }

    /// Returns the corner that the typed dimensions give, on the side where the pointer is.
    pub(super) fn typed_corner(&self) -> Option<DVec2> {
        let last = *self.corners.last()?;
        let sizes = self.typed.split(['x', 'X', '*', '×', ';']).map(length).collect::<Option<Vec<_>>>()?;
        let towards = self.cursor.map_or(DVec2::ZERO, |cursor| cursor - last);
        match (&sizes[..], self.tool.draws_box()) {
            (&[side], true) => Some(last + towards.signum() * side),
            (&[width, depth], true) => Some(last + towards.signum() * dvec2(width, depth)),
            (&[length], false) => Some(last + towards.normalize_or(DVec2::X) * length),
            _ => None,
        }
    }

    pub fn enter(&mut self) -> Result<(), EditError> {
        match (self.tool, &self.corners[..]) {
            (EditorTool::Scale, &[from, to]) => {
                let length = length(&self.typed).ok_or(EditError::LengthExpected)?;
                self.reset_interaction();
                self.tool = EditorTool::Select;
                self.draft.scale_plan(Segment::new(from, to), length)
            }
            (EditorTool::Scale, _) => Ok(()),
            _ if self.typed.is_empty() => self.finish(),
            _ => self.add_corner(self.typed_corner().ok_or(EditError::SizeExpected)?),
        }
    }

    pub(super) fn finish(&mut self) -> Result<(), EditError> {
        let corners = std::mem::take(&mut self.corners);
        let &[from, .., to] = &corners[..] else { return Ok(()) };
        let span = Segment::new(from, to);
        let area = Bounds::of([from, to]);
        if self.tool.draws_box() && area.size().min_element() < SMALLEST {
            return Err(EditError::FlatBox);
        }
        let ring = || Shape::aligned_box(area.min, area.max).outline().into_iter().chain([area.min]).collect();
        let piece = match self.tool {
            EditorTool::Select | EditorTool::Scale => return Ok(()),
            EditorTool::Wall => wall(corners, false),
            EditorTool::Block => wall(ring(), true),
            EditorTool::Span(kind) => Piece::Span(kind, span),
            EditorTool::Box(kind) => Piece::Box(kind, area),
        };
        self.draft.add(piece, &self.layer)
    }
}
