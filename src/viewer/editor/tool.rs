//! An [`EditorTool`] decides what the pointer draws in the editor.

use throng_core::draw::{Color, theme};
use throng_engine::project::draft::{BoxKind, SpanKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::viewer) enum EditorTool {
    Select,
    Wall,
    Block,
    Span(SpanKind),
    Box(BoxKind),
    Scale,
}

impl EditorTool {
    pub(super) fn draws_box(self) -> bool {
        matches!(self, Self::Block | Self::Box(_))
    }

    pub fn color(self) -> Color {
        match self {
            Self::Select | Self::Scale => theme::SELECTED,
            Self::Wall | Self::Block | Self::Box(BoxKind::Room) => theme::WALL_EDGE,
            Self::Span(SpanKind::Door | SpanKind::Gates | SpanKind::Lift) => theme::VELOCITY,
            Self::Box(BoxKind::Source | BoxKind::People | BoxKind::Seating) => theme::SOURCE,
            Self::Span(SpanKind::Exit | SpanKind::Counter)
            | Self::Box(BoxKind::Goal | BoxKind::Place | BoxKind::Refuge) => theme::GOAL,
            Self::Span(SpanKind::Line) | Self::Box(BoxKind::Area | BoxKind::Smoke) => theme::GAUGE,
            Self::Span(_) => theme::PREFERRED,
        }
    }

    pub fn usage_hint(self, is_drawing: bool) -> &'static str {
        match (self, is_drawing) {
            (Self::Select, _) => {
                "Click or drag round things to select  ·  drag to move  ·  right click for more  ·  right drag to pan"
            }
            (Self::Wall, false) => "Click each corner of a wall, or drag a straight one",
            (Self::Wall, true) => "Click the next corner, or type its length  ·  Enter or a double click ends",
            (Self::Block, false) => "Drag out a solid obstacle",
            (Self::Scale, false) => "Drag along something on the floor plan whose length you know",
            (Self::Scale, true) => "Mark its other end, then type its true length in metres and press Enter",
            (Self::Span(_), true) => "Click its other end, or type its length and press Enter",
            (_, true) => "Click the opposite corner, or type a size such as 8x5 and press Enter",
            (Self::Span(kind), false) => match kind {
                SpanKind::Door => "Click a wall to open a door of 1 m  ·  or drag along a wall, or across a gap",
                SpanKind::Exit => "Click an outer wall to open an exit of 1 m  ·  or drag along it",
                SpanKind::Gates => "Drag a line of ticket gates from wall to wall",
                SpanKind::StairCore => {
                    "Click an outer wall for stairs to every storey  ·  or drag from their door into them"
                }
                SpanKind::Flight => "Drag a straight flight or ramp from this storey to the next",
                SpanKind::Escalator => "Drag an escalator from this storey to the next, the way that it runs",
                SpanKind::Lift => {
                    "Click an outer wall for a lift to every storey  ·  or drag its door, with the car on the left"
                }
                SpanKind::Counter => "Drag from where people are served to the back of their queue",
                SpanKind::Train => "Click the platform's edge  ·  or drag along it, with the train on the left",
                SpanKind::Line => "Drag a line that counts people  ·  or click a door",
            },
            (Self::Box(kind), false) => match kind {
                BoxKind::Room => "Drag from one corner of the room to the opposite one",
                BoxKind::Goal => "Drag out the box that people walk to",
                BoxKind::Source => "Drag out the box in which people enter",
                BoxKind::People => "Drag out a box of people who are there from the start",
                BoxKind::Place => "Drag out a box that people can go to and wait in",
                BoxKind::Refuge => "Drag out a box in which those wait who cannot take stairs",
                BoxKind::Seating => "Drag out a block of seats, which comes with its audience",
                BoxKind::Smoke => "Drag out a zone that fills with smoke",
                BoxKind::Area => "Drag out a box that measures density",
            },
        }
    }
}
