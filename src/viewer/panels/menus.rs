//! The menu bar offers every command, and shows the progress of loads and exports.

use crate::viewer::action::{Action, Actions};
use crate::viewer::commands::{Command, ENTRIES, Entry, Menu};
use crate::viewer::editor::EditorTool;
use crate::viewer::settings::Drawer;
use crate::viewer::state::ViewerState;
use crate::viewer::style::ThemeColors;
use egui::{Align, Button, Layout, RichText, Ui};
use throng_core::draw::{MapLayer, Overlay, theme};
use throng_core::input::Severity;

pub(in crate::viewer) fn show(state: &ViewerState, ui: &mut Ui, actions: &mut Actions) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        let height = ui.ctx().content_rect().height() - 60.0;
        let menus: &[Menu] = match state.editing {
            true => {
                &[Menu::File, Menu::Edit, Menu::Draw, Menu::Arrange, Menu::Run, Menu::View, Menu::Camera, Menu::Help]
            }
            false => {
                &[Menu::File, Menu::Edit, Menu::Run, Menu::View, Menu::Maps, Menu::Camera, Menu::Agent, Menu::Help]
            }
        };
        for &menu in menus {
            ui.menu_button(format!("{menu:?}"), |ui| {
                egui::ScrollArea::vertical()
                    .max_height(height)
                    .min_scrolled_height(height)
                    .show(ui, |ui| entries(state, ui, actions, menu))
            });
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some(worst) = state.problems.iter().map(|problem| problem.severity).max().filter(|_| !state.editing)
            {
                let noun = if worst == Severity::Error { "error" } else { "warning" };
                let color = if worst == Severity::Error { theme::ERROR } else { theme::WARNING };
                let count = state.problems.iter().filter(|problem| problem.severity == worst).count();
                if ui.button(RichText::new(throng_core::frame::counted(count, noun)).color(ui.themed(color))).clicked()
                {
                    actions.push(Action::Command(Command::Problems));
                }
            }
            if let Some([done, all]) = state.export.as_ref().map(|job| job.frames()) {
                if ui.button("Cancel the export").clicked() {
                    actions.push(Action::CancelExport);
                }
                ui.add(
                    egui::ProgressBar::new(done as f32 / all.max(1) as f32)
                        .desired_width(180.0)
                        .text(format!("Frame {done} of {all}")),
                );
            }
            if let Some([done, all]) = state.study.progress().filter(|_| !state.studying) {
                ui.add(
                    egui::ProgressBar::new(done as f32 / all.max(1) as f32)
                        .desired_width(180.0)
                        .text(format!("Study: {done} of {all} runs")),
                );
            }
            if let Some((label, _)) = &state.study.watched {
                if ui.button("Back to the scene").clicked() {
                    actions.push(Action::StopWatchingRun);
                }
                ui.add(egui::Label::new(format!("A run of the study: {label}")).truncate());
            }
            if let Some(share) = state.loading.as_ref().and_then(|it| it.solved_share()) {
                if ui.button("Cancel the solve").clicked() {
                    actions.push(Action::CancelLoading);
                }
                ui.add(egui::ProgressBar::new(share as f32).desired_width(180.0).text("Solving for the paths"));
            }
            if let Some(label) =
                state.loading.as_ref().map(|it| &it.label).or(state.choosing.as_ref().map(|it| &it.label))
            {
                ui.spinner();
                ui.add(egui::Label::new(RichText::new(label).weak()).truncate());
            }
        });
    });
}

fn button(state: &ViewerState, ui: &mut Ui, actions: &mut Actions, entry: &Entry) {
    let text = if state.is_on(entry.command) { format!("{}  ✓", entry.label) } else { entry.label.to_owned() };
    let keys = entry.keys.first().map(|keys| ui.ctx().format_shortcut(keys)).unwrap_or_default();
    if ui.add_enabled(state.allows(entry.command), Button::new(text).shortcut_text(keys)).clicked() {
        actions.push(Action::Command(entry.command));
    }
}

/// Shows the editor's context menu, which has the commands that apply to the selection.
pub(in crate::viewer) fn in_view(state: &ViewerState, view: &egui::Response, actions: &mut Actions) {
    if state.shown_editor().is_none_or(|editor| editor.is_drawing() || editor.tool != EditorTool::Select) {
        return;
    }
    let is_offered = |entry: &&Entry| match entry.command {
        Command::Nudge(_) => false,
        command => (entry.menu == Menu::Arrange || command == Command::Delete) && state.allows(command),
    };
    view.context_menu(|ui| {
        let offered = ENTRIES.iter().filter(is_offered);
        let (deleting, others): (Vec<_>, Vec<_>) = offered.partition(|entry| entry.command == Command::Delete);
        others.into_iter().chain(deleting).for_each(|entry| button(state, ui, actions, entry));
    });
}

fn entries(state: &ViewerState, ui: &mut Ui, actions: &mut Actions, menu: Menu) {
    ui.set_min_width(230.0);
    for entry in ENTRIES.iter().filter(|entry| entry.menu == menu) {
        if entry.command == Command::Quit && !state.recent.requests.is_empty() {
            ui.separator();
            ui.weak("Recent");
            super::gallery::recent_files(state, ui, actions);
        }
        if starts_group(entry.command) {
            ui.separator();
        }
        button(state, ui, actions, entry);
    }
    if menu == Menu::Camera
        && let Some(session) = &state.session
    {
        for (index, camera) in session.viewport.cameras().take(9).enumerate() {
            if ui.add(Button::new(&camera.name).shortcut_text((index + 1).to_string())).clicked() {
                actions.push(Action::Command(Command::Camera(index)));
            }
        }
    }
}

/// Returns whether a menu has a line above this command.
fn starts_group(command: Command) -> bool {
    matches!(
        command,
        Command::Save
            | Command::Export
            | Command::Quit
            | Command::AddStorey
            | Command::ImportWalls
            | Command::Turn(throng_engine::project::draft::Turn::Rotate)
            | Command::Nudge([-1, 0])
            | Command::Play
            | Command::Faster
            | Command::Compare
            | Command::Find
            | Command::StoreyAlone
            | Command::Grid
            | Command::Drawer(Drawer::Plots)
            | Command::LightTheme
            | Command::Quality(None)
            | Command::MapLayer(MapLayer::Density)
            | Command::LookAlong(0, false)
            | Command::PrintCamera
            | Command::Overlay(Overlay::Velocity)
    )
}
