//! The picture in the middle, and what the pointer does in it.

use super::widgets::rendered;
use crate::draw::{InputEvent, theme};
use crate::viewer::app::{App, VIEW_TEXTURE};
use crate::viewer::keymap::Action;
use crate::viewer::session::Session;
use crate::viewer::stage::Stage;
use crate::viewer::style::ink;
use crate::viewer::tools::{Gesture, Tool};
use egui::emath::GuiRounding;
use egui::{Align2, FontId, PointerButton, Response, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};
use glam::DVec2;

fn planar(vector: egui::Vec2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

pub(super) fn show(app: &mut App, ui: &mut Ui) {
    let rect = ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point());
    let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "The scene"));
    let pointer = response.hover_pos().or(response.interact_pointer_pos()).map(|at| planar(at - rect.min));
    if let Some(session) = &mut app.session {
        session.stage.size = planar(rect.size()).max(DVec2::ONE);
        pointer.into_iter().for_each(|pointer| move_camera(&mut session.stage, ui, &response, pointer));
        session.stage.hovered = pointer
            .filter(|_| !response.dragged() && session.stage.tool.is_none())
            .and_then(|pointer| session.stage.pick(&session.shown, pointer));
        session
            .stage
            .tool
            .zip(pointer)
            .into_iter()
            .for_each(|(tool, pointer)| use_tool(session, tool, &response, pointer));
    }
    let has_tool = app.session.as_ref().is_some_and(|session| session.stage.tool.is_some());
    pointer.filter(|_| !has_tool).into_iter().for_each(|pointer| click(app, &response, pointer));

    let Some(session) = &mut app.session else { return };
    app.pictures.push((VIEW_TEXTURE, session.picture(ui.pixels_per_point().into())));
    rendered(ui, VIEW_TEXTURE, rect);
    if app.film.is_some() {
        ui.painter().rect_stroke(rect, 0.0, Stroke::new(3.0, ink(theme::ERROR)), StrokeKind::Inside);
    }
    if session.stage.hovered.is_some() {
        ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
    }
    if has_tool && response.hovered() {
        ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
    }
    let advice = match (session.stage.hovered, session.shown.step) {
        _ if app.dialogs.bare => "",
        _ if let Some(tool) = session.stage.tool => tool.advice(),
        _ if !app.panels => "U shows the panels",
        (Some(_), _) => "Click to inspect  ·  double click to follow",
        (None, 0) => "Space plays  ·  H lists the keys",
        _ => "Drag to pan  ·  right drag to orbit  ·  wheel to zoom",
    };
    ui.painter().text(
        rect.right_bottom() - vec2(14.0, 12.0),
        Align2::RIGHT_BOTTOM,
        advice,
        FontId::proportional(11.0),
        ink(theme::FAINT_TEXT),
    );
}

/// With a key held, a drag still moves the camera.
fn drags_tool(response: &Response) -> bool {
    response.dragged_by(PointerButton::Primary) && response.ctx.input(|input| input.modifiers.is_none())
}

fn use_tool(session: &mut Session, tool: Tool, response: &Response, pointer: DVec2) {
    let origin = response.ctx.input(|input| input.pointer.press_origin());
    if let Some(origin) = origin.filter(|_| drags_tool(response) && response.drag_started()) {
        session.stage.trace.clear();
        session.use_tool(tool, Gesture::Drag, planar(origin - response.rect.min));
    }
    let gestures = [
        (drags_tool(response), Gesture::Drag),
        (response.drag_stopped() && !session.stage.trace.is_empty(), Gesture::Release),
        (response.clicked_by(PointerButton::Primary), Gesture::Click),
        (response.clicked_by(PointerButton::Secondary), Gesture::RightClick),
    ];
    if let Some(&(_, gesture)) = gestures.iter().find(|(happened, _)| *happened) {
        session.use_tool(tool, gesture, pointer);
    }
}

fn move_camera(stage: &mut Stage, ui: &Ui, response: &Response, pointer: DVec2) {
    let (drag, keys) = (planar(response.drag_delta()), ui.input(|input| input.modifiers));
    let pivot = if stage.following { stage.size / 2.0 } else { pointer };
    if drag != DVec2::ZERO && !(stage.tool.is_some() && drags_tool(response)) {
        match (response.dragged_by(PointerButton::Secondary) || keys.command, keys.shift) {
            (true, false) => stage.camera.orbit(drag),
            (false, true) => stage.camera.zoom((-drag.y * 0.004).exp(), stage.size / 2.0, stage.size),
            _ => {
                stage.camera.pan(pointer - drag, pointer, stage.size);
                stage.following = false;
            }
        }
    }
    let (wheel, pinch) =
        ui.input(|input| (input.smooth_scroll_delta.x + input.smooth_scroll_delta.y, input.zoom_delta()));
    if response.hovered() && (wheel != 0.0 || pinch != 1.0) {
        stage.camera.zoom(f64::from((-wheel * 0.003).exp() / pinch), pivot, stage.size);
    }
}

fn click(app: &mut App, response: &Response, at: DVec2) {
    for (button, event) in
        [(PointerButton::Middle, InputEvent::MiddleClick(at)), (PointerButton::Secondary, InputEvent::RightClick(at))]
    {
        if response.clicked_by(button) {
            app.offer(event);
        }
    }
    if !response.clicked_by(PointerButton::Primary) || app.offer(InputEvent::LeftClick(at)) {
        return;
    }
    let Some(session) = &mut app.session else { return };
    let again = session.stage.hovered.is_some() && session.stage.hovered == session.stage.selected;
    session.select(session.stage.hovered);
    if response.double_clicked() && again && !session.stage.following {
        app.act(Action::Follow);
    }
}
