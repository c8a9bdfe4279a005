//! Buttons come in three looks, so that the eye can tell what a click will do.
//!
//! A mode is one of several in a sunken tray, and the chosen one is filled. A toggle has a light below its icon. An
//! action is a bare icon.

use super::widgets::hint;
use crate::viewer::action::{Action, Actions};
use crate::viewer::commands::Command;
use crate::viewer::state::ViewerState;
use crate::viewer::style::{ThemeColors, exact, icon_font};
use egui::{
    Align, Align2, Color32, FontId, Layout, Rect, Response, Role, Sense, Ui, UiBuilder, Vec2, WidgetInfo, vec2,
};
use lucide_icons::Icon;
use throng_core::draw::theme;

const ICON_SIZE: f32 = 16.0;
const BUTTON: Vec2 = vec2(30.0, 28.0);
/// A tray of modes has a rim of this many screen points.
const RIM: f32 = 2.0;

/// An `IconCommand` is a command with its icon, and with the short name that screen readers give it.
pub(super) type IconCommand = (Icon, &'static str, Command);

pub(super) fn paint_icon(ui: &Ui, icon: Icon, centre: egui::Pos2, size: f32, color: Color32) {
    ui.painter().text(centre, Align2::CENTER_CENTER, icon.unicode(), icon_font(size), color);
}

/// Allocates a button. Tab reaches it, and it is labelled for screen readers.
fn allocate(ui: &mut Ui, size: Vec2, name: &str, is_on: bool) -> (Rect, Response) {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), is_on, name));
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 5.0, ui.themed(theme::HOVERED));
    }
    (rect, response)
}

/// Shows a bare icon that does something once.
pub(super) fn icon_button(ui: &mut Ui, icon: Icon, name: &str, size: Vec2) -> Response {
    let (rect, response) = allocate(ui, size, name, false);
    paint_icon(ui, icon, rect.center(), ICON_SIZE.min(size.y - 8.0), ui.themed(theme::TEXT));
    response
}

/// Shows a button for a command, which is disabled while the command is not allowed.
fn for_command(
    state: &ViewerState,
    ui: &mut Ui,
    actions: &mut Actions,
    command: Command,
    button: impl FnOnce(&mut Ui) -> Response,
) {
    let response = ui.add_enabled(state.allows(command), button);
    let help = hint(ui, command);
    let response = match command {
        _ if help.is_empty() => response,
        Command::Follow(_) => {
            response.on_hover_text(&help).on_disabled_hover_text(format!("{help}: select an agent first"))
        }
        _ => response.on_hover_text(&help).on_disabled_hover_text(help),
    };
    if response.clicked() {
        actions.push(Action::Command(command));
    }
}

pub(super) fn action(state: &ViewerState, ui: &mut Ui, actions: &mut Actions, (icon, name, command): IconCommand) {
    for_command(state, ui, actions, command, |ui| icon_button(ui, icon, name, BUTTON));
}

pub(super) fn toggle(state: &ViewerState, ui: &mut Ui, actions: &mut Actions, (icon, name, command): IconCommand) {
    let is_on = state.is_on(command);
    for_command(state, ui, actions, command, |ui| {
        let (rect, response) = allocate(ui, BUTTON, name, is_on);
        let color = ui.themed(if is_on { theme::TEXT } else { theme::FAINT_TEXT });
        paint_icon(ui, icon, rect.center() - vec2(0.0, 2.0), ICON_SIZE, color);
        let light = Rect::from_center_size(rect.center_bottom() - vec2(0.0, 3.0), vec2(14.0, 2.5));
        ui.painter().rect_filled(
            light,
            1.25,
            if is_on { exact(theme::ACCENT.mix(theme::SELECTED, 0.15)) } else { ui.themed(theme::HOVERED) },
        );
        response
    });
}

/// Shows a sunken tray with room for modes of this size in all.
fn tray(ui: &mut Ui, size: Vec2, contents: impl FnOnce(&mut Ui)) {
    let (rect, _) = ui.allocate_exact_size(size + Vec2::splat(2.0 * RIM), Sense::hover());
    ui.painter().rect_filled(rect, 6.0, ui.themed(theme::BACKGROUND));
    let row = Layout::left_to_right(Align::Min);
    let mut inside = ui.new_child(UiBuilder::new().max_rect(rect.shrink(RIM)).layout(row));
    inside.spacing_mut().item_spacing = Vec2::ZERO;
    contents(&mut inside);
}

/// Shows one mode, with an icon, a text or both.
fn mode(ui: &mut Ui, size: Vec2, name: &str, is_on: bool, icon: Option<Icon>, text: &str) -> Response {
    let (rect, response) = allocate(ui, size, name, is_on);
    if is_on {
        ui.painter().rect_filled(rect, 4.5, exact(theme::ACCENT));
    }
    let color = if is_on { Color32::WHITE } else { ui.themed(theme::TEXT) };
    let font = FontId::proportional(12.5);
    match icon {
        Some(icon) if text.is_empty() => paint_icon(ui, icon, rect.center(), ICON_SIZE, color),
        Some(icon) => {
            paint_icon(ui, icon, rect.left_center() + vec2(16.0, 0.0), ICON_SIZE - 1.0, color);
            ui.painter().text(rect.left_center() + vec2(30.0, 0.0), Align2::LEFT_CENTER, text, font, color);
        }
        None => _ = ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, font, color),
    }
    response
}

/// Shows a tray of modes as icons.
pub(super) fn icon_modes(state: &ViewerState, ui: &mut Ui, actions: &mut Actions, modes: &[IconCommand]) {
    let size = BUTTON - vec2(0.0, 2.0 * RIM);
    tray(ui, size * vec2(modes.len() as f32, 1.0), |ui| {
        for &(icon, name, command) in modes {
            let button = |ui: &mut Ui| mode(ui, size, name, state.is_on(command), Some(icon), "");
            for_command(state, ui, actions, command, button);
        }
    });
}

/// Shows a tray of named modes that fills the width.
pub(super) fn text_modes(state: &ViewerState, ui: &mut Ui, actions: &mut Actions, modes: &[(&str, Command)]) {
    let size = vec2((ui.available_width() - 2.0 * RIM) / modes.len() as f32, 22.0);
    tray(ui, size * vec2(modes.len() as f32, 1.0), |ui| {
        for &(name, command) in modes {
            for_command(state, ui, actions, command, |ui| mode(ui, size, name, state.is_on(command), None, name));
        }
    });
}

/// Shows a tray that fills the width, with two modes to a row, each with its icon and its name.
pub(super) fn mode_grid(state: &ViewerState, ui: &mut Ui, actions: &mut Actions, modes: &[IconCommand]) {
    let size = vec2(ui.available_width() / 2.0 - RIM, 25.0);
    let row = |ui: &mut Ui, actions: &mut Actions, pair: &[IconCommand]| {
        for &(icon, name, command) in pair {
            for_command(state, ui, actions, command, |ui| mode(ui, size, name, state.is_on(command), Some(icon), name));
        }
    };
    tray(ui, size * vec2(2.0, modes.len().div_ceil(2) as f32), |ui| {
        ui.vertical(|ui| modes.chunks(2).for_each(|pair| _ = ui.horizontal(|ui| row(ui, actions, pair))));
    });
}

/// Shows the switch between watching, editing and studying.
pub(super) fn workspace_switch(state: &ViewerState, ui: &mut Ui, actions: &mut Actions) {
    let back = if state.studying { Command::Study } else { Command::Edit };
    let modes = [
        (Icon::Play, "Watch", 78.0, !state.editing && !state.studying, back),
        (Icon::Pencil, "Edit scene", 100.0, state.editing, Command::Edit),
        (Icon::FlaskConical, "Study", 74.0, state.studying, Command::Study),
    ];
    let height = BUTTON.y - 2.0 * RIM;
    tray(ui, vec2(modes.iter().map(|mode| mode.2).sum(), height), |ui| {
        for (icon, name, width, is_on, command) in modes {
            let size = vec2(width, height);
            let response = mode(ui, size, name, is_on, Some(icon), name);
            if response.on_hover_text(hint(ui, command)).clicked() && !is_on {
                actions.push(Action::Command(command));
            }
        }
    });
}
