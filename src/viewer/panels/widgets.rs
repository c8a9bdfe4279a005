//! Small pieces that several panels use.

use crate::draw::{Color, theme};
use crate::viewer::app::App;
use crate::viewer::keymap::{Action, Entry};
use crate::viewer::style::ink;
use egui::{Align, Button, Label, Layout, Rect, Response, RichText, Sense, Ui, pos2, vec2};

pub(super) fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(9.0);
    ui.label(RichText::new(text.to_uppercase()).size(10.5).extra_letter_spacing(0.8).weak());
}

/// A name on the left, and a value that wraps on the right.
pub(super) fn reading(ui: &mut Ui, name: &str, value: &str) -> Response {
    let row = ui.horizontal_top(|ui| {
        let width = (ui.available_width() * 0.42).round();
        ui.allocate_ui_with_layout(vec2(width, 0.0), Layout::left_to_right(Align::Min), |ui| {
            ui.set_width(width);
            ui.add(Label::new(RichText::new(name).weak()).truncate());
        });
        ui.add(Label::new(value).wrap());
    });
    row.response
}

pub(super) fn swatch(ui: &mut Ui, color: Color) {
    let (rect, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
    ui.painter().circle_filled(rect.center(), 4.5, ink(color));
}

/// A command's name and keys.
pub(super) fn hint(ui: &Ui, action: Action) -> String {
    Entry::of(action).map_or_else(String::new, |entry| match entry.shortcut(ui.ctx()).as_str() {
        "" => entry.label.to_owned(),
        keys => format!("{} ({keys})", entry.label),
    })
}

pub(super) fn command_button(app: &mut App, ui: &mut Ui, text: &str, action: Action) {
    let button = Button::new(text).selected(app.is_on(action) == Some(true));
    if ui.add(button).on_hover_text(hint(ui, action)).clicked() {
        app.act(action);
    }
}

/// Shows a texture that the painter fills. GL puts its bottom row first.
pub(super) fn rendered(ui: &Ui, texture: u64, rect: Rect) {
    ui.painter().image(
        egui::TextureId::User(texture),
        rect,
        Rect::from_min_max(pos2(0.0, 1.0), pos2(1.0, 0.0)),
        ink(theme::SELECTED),
    );
}
