//! The central view shows the pictures of the scene, and reports what the pointer does over them.

use super::widgets::rendered;
use crate::viewer::action::{Action, Actions, Pointer, ViewInput};
use crate::viewer::editor::EditorTool;
use crate::viewer::session::Session;
use crate::viewer::state::ViewerState;
use crate::viewer::style::ThemeColors;
use egui::emath::GuiRounding;
use egui::{
    Align2, CursorIcon, FontId, PointerButton, Pos2, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2,
};
use glam::DVec2;
use throng_core::draw::theme;

/// A `ViewArea` is the part of the window that the views take up.
pub(in crate::viewer) struct ViewArea {
    rect: Rect,
    /// Each of the views that stand side by side has this size.
    view_size: egui::Vec2,
    pub response: egui::Response,
}

fn to_dvec2(vector: egui::Vec2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

/// Divides the remaining space among some views, and pushes the pointer's input as an action.
pub(in crate::viewer) fn allocate(ui: &mut Ui, views: u64, actions: &mut Actions) -> ViewArea {
    let rect = ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point());
    let size =
        vec2((rect.width() / views as f32).round_to_pixels(ui.pixels_per_point()), rect.height()).max(vec2(1.0, 1.0));
    let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "The scene"));
    let drags_tool = response.dragged_by(PointerButton::Primary)
        && ui.input(|input| !input.modifiers.command && !input.modifiers.shift);
    let origin = ui.input(|input| input.pointer.press_origin());
    let pointer = response.hover_pos().or(response.interact_pointer_pos()).map(|at| {
        let view = usize::from(views > 1 && origin.unwrap_or(at).x >= rect.left() + size.x);
        let local = |at: Pos2| to_dvec2(at - rect.min - vec2(size.x * view as f32, 0.0));
        Pointer { view, at: local(at), pressed_at: origin.filter(|_| drags_tool && response.drag_started()).map(local) }
    });
    let area = ViewArea { rect, view_size: size, response: response.clone() };
    actions.push(Action::PointInView(ViewInput { size: to_dvec2(size), pointer, drags_tool, response }));
    area
}

/// Paints the textures of the views, sets the cursor, and writes in the corner what the pointer can do.
pub(in crate::viewer) fn paint(state: &ViewerState, ui: &Ui, area: &ViewArea, views: u64) {
    let Some(session) = &state.session else { return };
    let rect = area.rect;
    for view in 0..views {
        rendered(ui, view, Rect::from_min_size(rect.min + vec2(area.view_size.x * view as f32, 0.0), area.view_size));
    }
    if state.frame_dump.is_some() {
        ui.painter().rect_stroke(rect, 0.0, Stroke::new(3.0, ui.themed(theme::ERROR)), StrokeKind::Inside);
    }
    let editor = state.shown_editor();
    let has_tool = editor.map_or(session.viewport.tool.is_some(), |editor| editor.tool != EditorTool::Select);
    if area.response.hovered() {
        if has_tool {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        } else if editor.is_some_and(|editor| editor.hovered.is_some()) {
            ui.ctx().set_cursor_icon(CursorIcon::Move);
        } else if session.viewport.hovered.is_some() {
            ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
        }
    }
    let font = FontId::proportional(if has_tool { 12.5 } else { 11.0 });
    let color = ui.themed(if has_tool { theme::TEXT } else { theme::FAINT_TEXT });
    let corner = rect.right_bottom() - vec2(14.0, 12.0);
    ui.painter_at(rect).text(corner, Align2::RIGHT_BOTTOM, usage_hint(state, session), font, color);
}

fn usage_hint(state: &ViewerState, session: &Session) -> &'static str {
    if let Some(editor) = state.shown_editor() {
        editor.tool.usage_hint(editor.is_drawing())
    } else if let Some(tool) = session.viewport.tool {
        tool.usage_hint()
    } else if session.viewport.seen_through.is_some() {
        "Esc leaves this agent's view"
    } else if !state.shows_panels {
        "U shows the panels"
    } else if session.viewport.hovered.is_some() {
        "Click to inspect  ·  Shift+click to add  ·  double click to follow"
    } else if session.main().shown.step == 0 {
        "Space plays  ·  click an agent to inspect it  ·  H lists the keys"
    } else {
        "Drag to pan  ·  right drag to orbit  ·  wheel to zoom"
    }
}
