//! This part of the app acts on the pointer in the central view: it moves the camera, picks agents and uses tools.

use super::App;
use crate::viewer::action::{Pointer, ViewInput};
use crate::viewer::commands::Command;
use crate::viewer::editor::{Editor, PointerEvent};
use crate::viewer::session::Session;
use crate::viewer::tools::{Gesture, Tool};
use crate::viewer::viewport::{FollowMode, Viewport};
use egui::{PointerButton, Response};
use glam::DVec2;
use throng_core::draw::{InputEvent, Storeys};

impl App {
    pub(super) fn point_in_view(&mut self, input: &ViewInput) {
        if std::mem::take(&mut self.inspector_changed) {
            self.with_session(|session| session.make_room_for_inspector(input.size.x));
        }
        self.with_viewport(|viewport| {
            viewport.size = input.size;
            viewport.hovered = None;
        });
        if self.state.editing { self.point_in_editor(input) } else { self.point_in_run(input) }
    }

    fn point_in_run(&mut self, input: &ViewInput) {
        let Some(session) = &mut self.state.session else { return };
        let Some(pointer) = input.pointer else { return };
        let response = &input.response;
        let tool = session.viewport.tool;
        if tool.is_none() || !input.drags_tool {
            drag_camera(&mut session.viewport, response, pointer.at, true);
        }
        zoom_camera(&mut session.viewport, response, pointer.at);
        if session.views() > 1 && (response.clicked() || (pointer.pressed_at.is_some() && tool.is_some())) {
            session.inspected = pointer.view;
        }
        if let Some(tool) = tool {
            return use_tool(session, tool, input, pointer);
        }
        if !response.dragged() {
            let viewport = &session.viewport;
            let mut runs = (0..session.runs.len()).rev().filter(|&run| viewport.is_overlaid || run == pointer.view);
            session.viewport.hovered =
                runs.find_map(|run| Some((run, viewport.pick(&session.runs[run].shown, pointer.at)?)));
        }
        self.click_in_run(response, pointer.at);
    }

    /// Offers a click to the contexts, and selects the agent under the pointer if none consumes it.
    fn click_in_run(&mut self, response: &Response, at: DVec2) {
        if response.clicked_by(PointerButton::Middle) {
            self.offer(InputEvent::MiddleClick(at));
        }
        if response.clicked_by(PointerButton::Secondary) {
            self.offer(InputEvent::RightClick(at));
        }
        if !response.clicked_by(PointerButton::Primary) || self.offer(InputEvent::LeftClick(at)) {
            return;
        }
        let Some(session) = &mut self.state.session else { return };
        let extends = response.ctx.input(|input| input.modifiers.shift);
        if !extends {
            session.clear_group();
        }
        let Some((run, id)) = session.viewport.hovered else {
            return session.select(session.viewport.selected.filter(|_| extends));
        };
        session.inspected = run;
        if extends {
            return session.toggle_selected(id);
        }
        let was_selected = session.viewport.selected == Some(id);
        session.select(Some(id));
        if response.double_clicked() && was_selected && session.viewport.following.is_none() {
            self.run_command(Command::Follow(FollowMode::Follow));
        }
    }

    fn point_in_editor(&mut self, input: &ViewInput) {
        let Some(Session { viewport, .. }) = &mut self.state.session else { return };
        let Some(editor) = &mut self.state.editor else { return };
        let response = &input.response;
        let height = editor.height();
        viewport.display.storey = (viewport.info.storeys.len() > 1).then(|| Storeys(&viewport.info.storeys).at(height));
        editor.grid = self.state.settings.snap;
        editor.extends = self.context.input(|input| input.modifiers.shift);
        editor.snaps = self.context.input(|input| !input.modifiers.alt);
        editor.metres_per_point =
            viewport.camera.projection(viewport.size).points_per_metre(viewport.camera.target).recip();
        let Some(pointer) = input.pointer else { return editor.leave_view() };
        let on_ground = |at: DVec2| viewport.on_level(at, height).map(|point| point.truncate());
        let pressed_at = pointer.pressed_at.and_then(on_ground);
        let at = on_ground(pointer.at);
        if let Some(at) = pressed_at {
            self.edit(|editor| editor.handle_pointer(PointerEvent::Press, at));
        }
        if let Some(at) = at {
            self.edit(|editor| editor.handle_pointer(editor_event(response), at));
        }
        let drags_in_editor = input.drags_tool && self.state.editor.as_ref().is_some_and(Editor::is_dragging);
        self.with_viewport(|viewport| {
            if !drags_in_editor {
                drag_camera(viewport, response, pointer.at, false);
            }
            zoom_camera(viewport, response, pointer.at);
        });
    }
}

fn editor_event(response: &Response) -> PointerEvent {
    if response.drag_stopped_by(PointerButton::Primary) {
        PointerEvent::Release
    } else if response.double_clicked() {
        PointerEvent::DoubleClick
    } else if response.clicked_by(PointerButton::Primary) {
        PointerEvent::Click
    } else if response.clicked_by(PointerButton::Secondary) {
        PointerEvent::RightClick
    } else {
        PointerEvent::Move
    }
}

fn use_tool(session: &mut Session, tool: Tool, input: &ViewInput, pointer: Pointer) {
    if let Some(origin) = pointer.pressed_at {
        session.viewport.trace.clear();
        session.use_tool(tool, Gesture::Drag, origin);
    }
    let gesture = if input.drags_tool {
        Gesture::Drag
    } else if input.response.drag_stopped() && !session.viewport.trace.is_empty() {
        Gesture::Release
    } else if input.response.clicked_by(PointerButton::Primary) {
        Gesture::Click
    } else if input.response.clicked_by(PointerButton::Secondary) {
        Gesture::RightClick
    } else {
        return;
    };
    session.use_tool(tool, gesture, pointer.at);
}

/// Orbits, zooms or pans the camera by a drag, as the button and the keys that are held decide.
fn drag_camera(viewport: &mut Viewport, response: &Response, pointer: DVec2, may_orbit: bool) {
    let drag = DVec2::new(response.drag_delta().x.into(), response.drag_delta().y.into());
    if drag == DVec2::ZERO || viewport.following == Some(FollowMode::Eyes) {
        return;
    }
    let keys = response.ctx.input(|input| input.modifiers);
    match (response.dragged_by(PointerButton::Secondary) || keys.command, keys.shift) {
        (true, false) if may_orbit => viewport.camera.orbit(drag),
        (false, true) => viewport.camera.zoom((-drag.y * 0.004).exp(), viewport.size / 2.0, viewport.size),
        _ => {
            viewport.camera.pan(pointer - drag, pointer, viewport.size);
            viewport.stop_following();
        }
    }
}

/// Zooms by the wheel or a pinch, towards the pointer or towards the agent that is being followed.
fn zoom_camera(viewport: &mut Viewport, response: &Response, pointer: DVec2) {
    let wheel = response.ctx.input(|input| input.smooth_scroll_delta.x + input.smooth_scroll_delta.y);
    let pinch = response.ctx.input(|input| input.zoom_delta());
    if response.hovered() && (wheel != 0.0 || pinch != 1.0) {
        let pivot = if viewport.following.is_some() { viewport.size / 2.0 } else { pointer };
        viewport.camera.zoom(f64::from((-wheel * 0.003).exp() / pinch), pivot, viewport.size);
    }
}
