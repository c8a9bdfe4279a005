//! The menu bar.

use crate::draw::theme;
use crate::input::Severity;
use crate::viewer::app::App;
use crate::viewer::keymap::{Action, ENTRIES, Menu};
use crate::viewer::style::ink;
use egui::{Align, Button, Layout, RichText, Ui};

pub(super) fn show(app: &mut App, ui: &mut Ui) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        for menu in [Menu::File, Menu::Run, Menu::View, Menu::Camera, Menu::Agent, Menu::Help] {
            ui.menu_button(format!("{menu:?}"), |ui| entries(app, ui, menu));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some(worst) = app.problems.iter().map(|problem| problem.severity).max() {
                let (noun, color) =
                    if worst == Severity::Error { ("error", theme::ERROR) } else { ("warning", theme::WARNING) };
                let count = app.problems.iter().filter(|problem| problem.severity == worst).count();
                if ui.button(RichText::new(crate::frame::counted(count, noun)).color(ink(color))).clicked() {
                    app.act(Action::Problems);
                }
            }
            if let Some(errand) = &app.errand {
                ui.spinner();
                ui.add(egui::Label::new(RichText::new(&errand.label).weak()).truncate());
            }
        });
    });
}

fn entries(app: &mut App, ui: &mut Ui, menu: Menu) {
    ui.set_min_width(230.0);
    for entry in ENTRIES.iter().filter(|entry| entry.menu == menu) {
        let text = if app.is_on(entry.action) == Some(true) {
            format!("{}  ✓", entry.label)
        } else {
            entry.label.to_owned()
        };
        let keys = entry.keys.first().map(|keys| ui.ctx().format_shortcut(keys)).unwrap_or_default();
        if ui.add_enabled(app.allows(entry.action), Button::new(text).shortcut_text(keys)).clicked() {
            app.act(entry.action);
        }
        if entry.action == Action::TypePath && !app.recent.requests.is_empty() {
            ui.menu_button("Recent", |ui| super::gallery::recent_files(app, ui));
        }
    }
    let cameras =
        app.session.iter().flat_map(|session| &session.stage.staging.cameras).filter(|_| menu == Menu::Camera).take(9);
    for (index, name) in cameras.map(|camera| camera.name.clone()).enumerate().collect::<Vec<_>>() {
        if ui.add(Button::new(name).shortcut_text((index + 1).to_string())).clicked() {
            app.act(Action::Camera(index));
        }
    }
}
