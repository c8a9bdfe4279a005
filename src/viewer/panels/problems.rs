//! This panel lists the problems in the files, while the view keeps the last scene that could be opened.

use crate::viewer::action::{Action, Actions};
use crate::viewer::state::ViewerState;
use crate::viewer::style::ThemeColors;
use egui::{Align, Label, Layout, RichText, ScrollArea, Ui};
use throng_core::draw::theme;
use throng_core::input::{Diagnostic, Severity};

pub(super) fn colored(ui: &Ui, problem: &Diagnostic, text: &str) -> RichText {
    RichText::new(text).color(ui.themed(if problem.severity == Severity::Error {
        theme::ERROR
    } else {
        theme::WARNING
    }))
}

pub(in crate::viewer) fn show(state: &ViewerState, ui: &mut Ui, actions: &mut Actions) {
    ui.horizontal(|ui| {
        ui.heading("Problems");
        if state.session.is_some()
            && !state.in_gallery
            && state.problems.iter().any(|it| it.severity == Severity::Error)
        {
            ui.weak("The view shows the last scene that could be opened.");
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Close").clicked() {
                actions.push(Action::HideProblems);
            }
            if state.failed.is_some() && ui.button("Open it in the editor").clicked() {
                actions.push(Action::OpenFailedInEditor);
            }
        });
    });
    if state.problems.is_empty() {
        ui.weak("There are none.");
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for problem in state.problems.iter().rev() {
            // Someone who has drawn the scene has no use for its text.
            let is_drawn = state.editor.as_ref().is_some_and(|editor| editor.draft.can_undo(false));
            let text =
                if is_drawn { crate::viewer::editor::wording::plain_problem(problem) } else { problem.render(false) };
            let (title, excerpt) = text.split_once('\n').unwrap_or((&text, ""));
            ui.add(Label::new(colored(ui, problem, title)).wrap().selectable(true));
            if !excerpt.is_empty() {
                ui.add(Label::new(RichText::new(excerpt).monospace()).wrap().selectable(true));
            }
            ui.add_space(8.0);
        }
    });
}
